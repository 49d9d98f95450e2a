//! What a grant can read and do in an app, as text to keep beside its code. It holds only the
//! author's ids and names, so it stays the same while the app's content changes.

mod file;

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use transom_core::{Grant, Role, Tier};
use transom_protocol::Fault;

use crate::{
    Driver,
    listing::{Listed, Listing, Routine},
    script::words::quote,
};

/// What a grant can read and do in the interface that an app shows now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exposure {
    grant: Grant,
    /// How many things each line stands for. In a list, that is the most in any one row.
    counts: BTreeMap<Entry, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// `None` for the app's routines, and for elements that nothing with an id or name holds.
    within: Option<Scope>,
    /// A role, or `command` or `method`.
    kind: String,
    /// `id=…`, `name=…` or a routine's name, quoted. With none, all of the kind count together.
    name: Option<String>,
    tier: Tier,
    right: Right,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Scope {
    name: String,
    /// The entry is in the scope's rows, which are content.
    rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Right {
    /// To learn that it exists.
    See,
    Read,
    Act,
    Run,
}

/// The name of the scope of rows that nothing with an id or name holds.
const WHOLE_APP: &str = "app";

impl Exposure {
    /// Asks the app. It fails if the caller's own grant does not cover `grant`, as the answer
    /// would then leave things out.
    pub async fn of(driver: &Driver, grant: Grant) -> Result<Self, Fault> {
        let listing = Listing::of(driver, Some(grant)).await?;
        if listing.grant != grant {
            let missing = grant - listing.grant;
            return Err(Fault::of_kind(
                "too_narrow",
                format!(
                    "this caller lacks {missing}, so it cannot tell what {grant} gets; give the \
                     app's key or token at least that grant"
                ),
            ));
        }

        let mut in_each_row = HashMap::<_, BTreeMap<_, usize>>::new();
        for element in listing.elements.iter().filter(|it| it.listed) {
            let row = listing.outwards(element).find(|it| is_row(it)).map(|row| row.reference);
            for entry in entries_of(element, &listing) {
                *in_each_row.entry(row).or_default().entry(entry).or_default() += 1;
            }
        }
        let mut counts = BTreeMap::new();
        for (entry, count) in in_each_row.into_values().flatten() {
            counts.entry(entry).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }

        let commands = listing.commands.iter().map(|it| ("command", it));
        let methods =
            listing.custom_methods.iter().chain(&listing.methods).map(|it| ("method", it));
        counts.extend(commands.chain(methods).flat_map(routine_entries).map(|entry| (entry, 1)));
        Ok(Self { grant, counts })
    }

    /// The grant that it is about.
    pub fn grant(&self) -> Grant {
        self.grant
    }

    /// The lines of this one that read or do more than `accepted` allows for. That a withheld
    /// element is seen to exist is not among them, or each new mark would be.
    pub fn beyond(&self, accepted: &Self) -> Vec<String> {
        let is_new = |(entry, _): &(&Entry, _)| {
            entry.right != Right::See
                && self.total(entry) > accepted.total(entry)
                && !accepted.had_no_rows(entry)
        };
        self.counts.iter().filter(is_new).map(|(entry, &count)| file::line(entry, count)).collect()
    }

    /// How many such things it lists. An element counts under a laxer mark too, as giving it a
    /// stricter one exposes nothing.
    fn total(&self, entry: &Entry) -> usize {
        let is_element = entry.kind.parse::<Role>().is_ok();
        let tiers = [Tier::Open, Tier::Protected, Tier::Private].into_iter();
        let tiers = tiers.filter(|&tier| tier == entry.tier || (is_element && tier < entry.tier));
        let counts = tiers.filter_map(|tier| self.counts.get(&Entry { tier, ..entry.clone() }));
        counts.fold(0, |total, &count| total.saturating_add(count))
    }

    /// Whether the entry is in the rows of a list that was readable, and empty at the time.
    fn had_no_rows(&self, entry: &Entry) -> bool {
        let Some(scope) = entry.within.as_ref().filter(|scope| scope.rows) else { return false };
        let is_the_list = |it: &Entry| {
            it.name.as_ref() == Some(&scope.name)
                && it.right == Right::Read
                && it.tier >= entry.tier
        };
        self.counts.keys().any(is_the_list)
            && self.counts.keys().all(|it| it.within != entry.within)
    }
}

fn entries_of(element: &Listed, listing: &Listing) -> impl Iterator<Item = Entry> + use<> {
    let outermost_row = listing.outwards(element).filter(|it| is_row(it)).last();
    let mut around = listing.outwards(outermost_row.unwrap_or(element)).skip(1);
    let holder = around.find_map(authors_name);
    let (within, name) = if outermost_row.is_some() {
        // Rows are named after their content, and what is in them often by their number.
        let id = element.id.as_deref().filter(|_| !is_row(element));
        let name = holder.unwrap_or_else(|| WHOLE_APP.to_owned());
        (Some(Scope { name, rows: true }), id.map(|id| format!("id={}", quote(&unnumbered(id)))))
    } else {
        // What has an id is the same thing wherever it moves.
        let holder = holder.filter(|_| element.id.is_none());
        (holder.map(|name| Scope { name, rows: false }), authors_name(element))
    };
    let (kind, tier) = (element.role.to_string(), element.tier);
    let rights = [
        (Right::See, !element.read),
        (Right::Read, element.read),
        (Right::Act, element.act && element.interactive),
    ];
    rights.into_iter().filter(|&(_, has)| has).map(move |(right, _)| Entry {
        within: within.clone(),
        kind: kind.clone(),
        name: name.clone(),
        tier,
        right,
    })
}

fn routine_entries((kind, routine): (&str, &Routine)) -> impl Iterator<Item = Entry> {
    let rights =
        [(Right::Read, routine.read, routine.returns), (Right::Run, routine.run, Tier::Open)];
    rights.into_iter().filter(|&(_, has, _)| has).map(move |(right, _, tier)| Entry {
        within: None,
        kind: kind.to_owned(),
        name: Some(quote(&routine.name)),
        tier,
        right,
    })
}

/// Some toolkits put a table's cells straight into it.
fn is_row(element: &Listed) -> bool {
    element.row || element.role == Role::Cell
}

fn authors_name(element: &Listed) -> Option<String> {
    let id = element.id.as_ref().map(|id| format!("id={}", quote(id)));
    id.or_else(|| element.named.then(|| format!("name={}", quote(&element.name))))
}

fn unnumbered(id: &str) -> String {
    let mut chars: Vec<_> = id.chars().map(|c| if c.is_ascii_digit() { '*' } else { c }).collect();
    chars.dedup_by(|one, other| (*one, *other) == ('*', '*'));
    chars.into_iter().collect()
}

impl fmt::Display for Exposure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "grant {}", self.grant)?;
        self.counts
            .iter()
            .try_for_each(|(entry, &count)| writeln!(f, "{}", file::line(entry, count)))
    }
}
