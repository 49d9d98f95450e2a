//! What works with an app on this desktop, written as a rules file to start from.

use std::fmt;

use rustc_hash::FxHashSet;
use transom_core::{Ability, Quoted};

use crate::{Profile, Rules, pane::Pane, rules::Pattern};

/// One look at an app. It displays as a rules file whose comments say what works.
#[derive(Clone, Debug)]
pub struct Survey {
    profile: Profile,
    elements: usize,
    passwords: usize,
    tally: Vec<(usize, usize)>,
    starters: Vec<Starter>,
}

/// A rule to start from, for all the text fields that go by one name.
#[derive(Clone, Debug)]
struct Starter {
    name: String,
    /// The title of their window, if they share one.
    window: Option<String>,
    count: usize,
    is_closed: bool,
}

struct Field<'p> {
    name: Option<&'p str>,
    window: Option<&'p str>,
    is_password: bool,
    is_closed: bool,
}

impl Survey {
    pub(crate) fn new(
        profile: Profile,
        panes: &[Pane],
        rules: &Rules,
        tally: Vec<(usize, usize)>,
    ) -> Self {
        let (mut elements, mut passwords, mut fields) = (0, 0, Vec::new());
        for pane in panes {
            elements += pane.items.len();
            for (item, ruling) in pane.items.iter().zip(rules.apply(pane)) {
                let is_password = item.node.traits.password;
                passwords += usize::from(is_password);
                if item.node.role.is_text_field() {
                    fields.push(Field {
                        name: pane.name_of(item),
                        window: pane.around(item).last().and_then(|top| top.node.name.as_deref()),
                        is_password,
                        is_closed: item.node.may_be_secret && !ruling.opens && !is_password,
                    });
                }
            }
        }
        Self { profile, elements, passwords, tally, starters: Starter::all(&fields) }
    }

    /// The lines of the rules that match nothing that the app shows now, nor an item of a closed menu.
    pub fn unmatched(&self) -> impl Iterator<Item = usize> {
        self.tally.iter().filter(|&&(_, count)| count == 0).map(|&(line, _)| line)
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Profile { name, pid, toolkit, abilities, reports_changes } = &self.profile;
        let works = |ability| if abilities.contains(&ability) { "yes" } else { "no" };
        let changes =
            if *reports_changes { "reported by the app" } else { "found by reading again" };
        writeln!(f, "# {}, process {pid}, toolkit {}", Quoted(name), Quoted(toolkit))?;
        writeln!(f, "# elements showing: {}", self.elements)?;
        writeln!(f, "# password fields, always private: {}", self.passwords)?;
        writeln!(f, "# keys: {}", works(Ability::Press))?;
        writeln!(f, "# screenshots: {}", works(Ability::Capture))?;
        writeln!(f, "# changes: {changes}")?;
        for &(line, count) in &self.tally {
            match count {
                0 => writeln!(f, "# the rule on line {line} matches nothing")?,
                _ => writeln!(f, "# the rule on line {line} matches: {count}")?,
            }
        }
        if self.unmatched().next().is_some() {
            writeln!(f, "# closed dialogs are not searched, nor closed menus but on GTK 3 and Qt")?;
        }
        // Groups come first, so that a line taken out of its comment cannot join another rule.
        let (groups, singles): (Vec<_>, Vec<_>) = self.starters.iter().partition(|it| it.count > 1);
        for group in groups {
            writeln!(f, "\n# This rule matches {} fields, and would mark them all:", group.count)?;
            writeln!(f, "# [[rule]]\n# role = \"textbox\"\n# name = {}", literal(&group.name))?;
            group.offer(f)?;
        }
        for (number, single) in (1..).zip(singles) {
            writeln!(f, "\n[[rule]]\nrole = \"textbox\"\nname = {}", literal(&single.name))?;
            writeln!(f, "id = \"field.{number}\"")?;
            single.offer(f)?;
        }
        Ok(())
    }
}

impl Starter {
    /// One for each name among the fields that are not passwords.
    fn all(fields: &[Field<'_>]) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let starter = |field: &Field<'_>| {
            let name = printable(field.name.unwrap_or_default());
            let pattern = Pattern::new(&name);
            seen.insert(pattern.clone()).then(|| {
                let matched = || fields.iter().filter(|it| pattern.matches(it.name));
                let shares_window = matched().all(|it| it.window == field.window);
                Self {
                    window: field.window.filter(|_| shares_window).map(printable),
                    count: matched().count(),
                    is_closed: matched().any(|it| it.is_closed),
                    name,
                }
            })
        };
        fields.iter().filter(|field| !field.is_password).filter_map(starter).collect()
    }

    /// Titles change, so only opening is tied to one: that fails shut.
    fn offer(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_closed {
            return Ok(());
        }
        writeln!(
            f,
            "# Private, in case of a secret. If no field that this matches ever holds one:"
        )?;
        if let Some(title) = &self.window {
            writeln!(f, "# window = {}", literal(title))?;
        }
        writeln!(f, "# tier = \"open\"")
    }
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || transom_core::is_invisible_control(c), "*")
}

fn literal(text: &str) -> toml::Value {
    text.into()
}
