//! One caller's look at one tree: its view, and what it remembers.

mod checks;
mod neighbours;

use std::{
    cell::OnceCell,
    sync::{Arc, OnceLock},
};

pub(crate) use checks::{Reach, Use};
pub(crate) use neighbours::Neighbours;

use crate::{
    Caller, Capability, Catalog, Element, Error, Grant, Quoted, Ref, Role, Target, Tree, Version,
    View,
    ledger::{Common, Ledger, Memory, Seen},
};

/// How many candidates an `ambiguous` error lists.
const MAX_CANDIDATES: usize = 8;

pub(crate) struct Sight<'a> {
    /// Only for checks that refuse. Whatever is said to the caller comes from `view`.
    pub(crate) tree: &'a Tree,
    pub(crate) view: View<'a>,
    pub(crate) grant: Grant,
    pub(crate) catalog: &'a Catalog,
    pub(crate) caller: &'a Caller,
    pub(crate) common: &'a mut Common,
    pub(crate) memory: &'a mut Memory,
    subject: &'a OnceLock<String>,
    neighbours: OnceCell<Vec<Neighbours>>,
    /// The windows and layers of the open menus that are withheld from the caller.
    veils: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Sight<'a> {
    pub(crate) fn new(
        tree: &'a Tree,
        grant: Grant,
        catalog: &'a Catalog,
        ledger: &'a mut Ledger,
        caller: &'a Caller,
        subject: &'a OnceLock<String>,
    ) -> Self {
        let (common, memory) = ledger.open(caller, tree);
        let (view, neighbours, veils) = (tree.view_for(grant), OnceCell::new(), OnceCell::new());
        Self { tree, view, grant, catalog, caller, common, memory, subject, neighbours, veils }
    }

    /// The element that a read is about: the first that fits.
    pub(crate) fn find(&self, target: &Target) -> Result<Element<'a>, Error> {
        self.may_find()?;
        let found = match target {
            Target::Ref(reference) => return self.by_ref(*reference),
            Target::Id(id) => self.view.find_id(id),
            Target::Text { text, role } => self.view.find_text(text, *role).first().copied(),
            Target::Point(point) => {
                self.view.find_point(*point).filter(|_| !self.is_veiled(*point))
            }
        };
        found.ok_or_else(|| self.not_found(target))
    }

    /// The element that an act is about. It has to be the only one, and still what the caller saw.
    pub(crate) fn aim(&mut self, target: &Target) -> Result<Element<'a>, Error> {
        let element = self.find(target)?;
        match target {
            Target::Ref(reference) => self.still_as_seen(*reference, element)?,
            Target::Text { text, role } => self.only_match(text, *role)?,
            Target::Id(_) | Target::Point(_) => {}
        }
        // Only the author's words go on record: a displayed name can be what somebody has typed.
        self.subject.get_or_init(|| match element.id().or(element.given_name()) {
            Some(words) => words.to_owned(),
            None => format!("{} @{}", element.role(), self.common.refs.of(element)),
        });
        Ok(element)
    }

    /// Notes that the caller is being shown the element, and gives its ref.
    pub(crate) fn show(&mut self, element: Element<'a>) -> Ref {
        self.note_shown(element);
        self.common.refs.of(element)
    }

    pub(crate) fn note_shown(&mut self, element: Element<'a>) {
        let neighbours = self.neighbours_of(element);
        self.remember(element, neighbours);
        // An onlooker writes nothing. One that follows every change would make versions count keys.
        if !matches!(self.caller, Caller::Onlooker(_)) {
            self.show_version(element);
        }
    }

    /// Notes that the caller is being shown a field's text, and gives its version.
    pub(crate) fn show_version(&mut self, element: Element<'a>) -> Option<Version> {
        let versions = &mut self.common.versions;
        let version =
            element.is_versioned().then(|| versions.current(self.tree, element.index()))?;
        self.memory.bases.insert(element.identity(), version);
        Some(version)
    }

    /// The caller's own act may have renamed the element. If that act has moved another row into
    /// its place instead, its neighbours still tell.
    pub(crate) fn accept_renaming(&mut self, element: Element<'a>) {
        if let Some(seen) = self.memory.seen.get(&element.identity()) {
            self.remember(element, seen.neighbours);
        }
    }

    /// Gives a snapshot of `tree` its generation, by which a later one can name it.
    pub(crate) fn number_snapshot(&mut self, tree: Arc<Tree>) -> u64 {
        self.memory.generation += 1;
        self.common.keep(self.caller, self.grant, self.memory.generation, tree);
        self.memory.generation
    }

    pub(crate) fn not_found(&self, target: &Target) -> Error {
        let cause = match target {
            Target::Point(_) => format!("there is no element at {target}"),
            _ => format!("no element matches {target}"),
        };
        Error::NotFound { cause, generation: self.memory.generation }
    }

    /// Even a refusal can tell what is where, which is not for a caller that neither reads nor acts.
    fn may_find(&self) -> Result<(), Error> {
        if self.grant.has(Capability::Act) {
            return Ok(());
        }
        self.grant.require(Grant::READER, "finding an element")
    }

    fn by_ref(&self, reference: Ref) -> Result<Element<'a>, Error> {
        let identity = self.common.refs.identity(reference);
        (identity.and_then(|identity| self.view.by_identity(identity)))
            .ok_or_else(|| self.stale(reference, "is gone".to_owned()))
    }

    fn still_as_seen(&self, reference: Ref, element: Element<'a>) -> Result<(), Error> {
        let Some(seen) = self.memory.seen.get(&element.identity()) else {
            return Ok(());
        };
        // A change of grant shows or hides names, but changes no element.
        let comparable = seen.withheld == element.withheld().is_some();
        if seen.role != element.role() || (comparable && seen.name.as_deref() != element.name()) {
            let (role, name) = (seen.role, Quoted(seen.name.as_deref().unwrap_or_default()));
            Err(self.stale(reference, format!("was {role} {name} and is now {element}")))
        } else if comparable && seen.neighbours.tell_apart(self.neighbours_of(element)) {
            let change = format!("is one {element} of several, and the text beside it has changed");
            Err(self.stale(reference, change))
        } else {
            Ok(())
        }
    }

    fn only_match(&mut self, text: &str, role: Option<Role>) -> Result<(), Error> {
        let matches = self.view.find_text(text, role);
        if matches.len() <= 1 {
            return Ok(());
        }
        let candidates = (matches.iter().take(MAX_CANDIDATES))
            .map(|&element| {
                let neighbours = self.neighbours_of(element);
                self.remember(element, neighbours);
                let reference = self.common.refs.of(element);
                match (element.label_before(), element.frame()) {
                    (Some(label), _) => format!("@{reference} {element} after {}", Quoted(label)),
                    (None, Some(frame)) => format!("@{reference} {element} in {frame}"),
                    (None, None) => format!("@{reference} {element}"),
                }
            })
            .collect();
        Err(Error::Ambiguous { count: matches.len(), candidates })
    }

    fn remember(&mut self, element: Element<'a>, neighbours: Neighbours) {
        let (role, name, withheld) = (element.role(), element.name(), element.withheld().is_some());
        let fresh = || Seen { role, name: name.map(Box::from), withheld, neighbours };
        let seen = self.memory.seen.entry(element.identity()).or_insert_with(fresh);
        if seen.name.as_deref() != name {
            seen.name = name.map(Box::from);
        }
        (seen.role, seen.withheld, seen.neighbours) = (role, withheld, neighbours);
    }

    fn neighbours_of(&self, element: Element<'a>) -> Neighbours {
        if !element.goes_by_position() {
            return Neighbours::default();
        }
        let all = self.neighbours.get_or_init(|| Neighbours::in_view(self.view));
        all.get(element.index()).copied().unwrap_or_default()
    }

    fn stale(&self, reference: Ref, change: String) -> Error {
        Error::StaleRef { reference, change, generation: self.memory.generation }
    }
}
