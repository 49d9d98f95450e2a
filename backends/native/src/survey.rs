//! What works with an app on this desktop, written as a rules file to start from.

use std::fmt;

use transom_core::{Ability, Quoted};

use crate::{Profile, Rules, pane::Pane};

/// One look at an app. It displays as a rules file whose comments say what works.
#[derive(Clone, Debug)]
pub struct Survey {
    profile: Profile,
    elements: usize,
    passwords: usize,
    tally: Vec<(usize, usize)>,
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
struct Field {
    name: Option<String>,
    window: Option<String>,
    is_closed: bool,
}

impl Survey {
    pub(crate) fn new(profile: Profile, panes: &[Pane], rules: &Rules) -> Self {
        let (mut elements, mut passwords, mut fields) = (0, 0, Vec::new());
        for pane in panes {
            elements += pane.items.len();
            for (item, ruling) in pane.items.iter().zip(rules.apply(pane)) {
                if item.node.traits.password {
                    passwords += 1;
                } else if item.node.role.is_text_field() {
                    fields.push(Field {
                        name: pane.name_of(item).map(str::to_owned),
                        window: pane.around(item).last().and_then(|top| top.node.name.clone()),
                        is_closed: item.node.may_be_secret && !ruling.opens,
                    });
                }
            }
        }
        Self { profile, elements, passwords, tally: rules.tally(panes), fields }
    }

    /// The lines of the rules that match nothing that the app shows now.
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
        for (number, Field { name, window, is_closed }) in (1..).zip(&self.fields) {
            writeln!(f, "\n[[rule]]\nrole = \"textbox\"")?;
            match (name, window) {
                (Some(name), _) => writeln!(f, "name = {}", literal(name))?,
                (None, Some(title)) => writeln!(f, "name = \"\"\nwindow = {}", literal(title))?,
                (None, None) => writeln!(f, "name = \"\"")?,
            }
            writeln!(f, "id = \"field.{number}\"")?;
            if *is_closed {
                writeln!(f, "# Private, as it may hide its text. If it never holds a secret:")?;
                writeln!(f, "# tier = \"open\"")?;
            }
        }
        Ok(())
    }
}

fn literal(text: &str) -> toml::Value {
    text.replace(|c: char| c.is_control() || transom_core::is_invisible_control(c), "*").into()
}
