//! Assertions about how many elements fit some filters.

use std::fmt;

use clap::Args;
use serde::Deserialize;
use serde_json::json;
use transom_core::{Role, Target};
use transom_protocol::Fault;

use super::{
    failed,
    filter::{Field, Filter, Fit},
    undecidable,
};
use crate::{
    Driver,
    element::{Element, may_hide_others},
    parse_target,
    refined::Refine,
    target::optional,
};

#[derive(Clone, Debug, Args)]
pub struct Selection {
    /// role=, name=, id= or value=; with ~= a part is enough
    #[arg(required = true, value_name = "FILTER")]
    filters: Vec<Filter>,
    #[command(flatten)]
    within: Within,
}

#[derive(Clone, Debug, Args)]
struct Within {
    /// Only this element and what is inside it
    #[arg(long, value_name = "TARGET", value_parser = parse_target)]
    scope: Option<Target>,
}

#[derive(Clone, Debug)]
pub struct Count {
    selection: Selection,
    comparison: Comparison,
    number: usize,
}

#[derive(Debug, Args)]
pub struct Written {
    /// Filters as for exists, then == != < <= > or >=, then a number
    #[arg(required = true, value_names = ["FILTER", "OP", "N"], num_args = 1..)]
    words: Vec<String>,
    #[command(flatten)]
    within: Within,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

/// How many elements fit, as far as the caller can tell.
struct Census {
    least: usize,
    most: usize,
    /// An element that makes the two differ.
    doubt: Option<Element>,
}

impl Count {
    pub(super) async fn check(&self, driver: &Driver) -> Result<(), Fault> {
        self.selection.counts(driver, self.comparison, self.number).await
    }
}

impl Refine for Count {
    type Written = Written;

    fn refine(Written { words, within }: Written) -> Result<Self, String> {
        let form = "write filters, then one of == != < <= > >=, then a number, with spaces between";
        let [filters @ .., sign, number] = words.as_slice() else { return Err(form.to_owned()) };
        let (comparison, number) = (Comparison::of(sign).zip(number.parse().ok()))
            .filter(|_| !filters.is_empty())
            .ok_or(form)?;
        let filters = filters.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
        Ok(Self { selection: Selection { filters, within }, comparison, number })
    }
}

impl Selection {
    /// What a text target could match.
    pub(super) fn named(text: &str, role: Option<Role>) -> Self {
        let filter =
            |field, is_partial, text: &str| Filter { field, is_partial, text: text.into() };
        let role = role.map(|role| filter(Field::Role, false, role.name()));
        let filters = role.into_iter().chain([filter(Field::Name, true, text)]).collect();
        Self { filters, within: Within { scope: None } }
    }

    pub(super) async fn withholds_nothing(&self, driver: &Driver) -> Result<(), Fault> {
        let doubt = self.census(driver).await?.doubt;
        doubt.map_or(Ok(()), |doubt| Err(undecidable(&doubt, "name the element by its id")))
    }

    pub(super) async fn counts(
        &self,
        driver: &Driver,
        comparison: Comparison,
        number: usize,
    ) -> Result<(), Fault> {
        let Census { least, most, doubt } = self.census(driver).await?;
        // A comparison changes its answer only at its number.
        let answers =
            [least, number.clamp(least, most), most].map(|count| comparison.holds(count, number));
        match doubt {
            _ if !answers.contains(&false) => Ok(()),
            Some(doubt) if answers.contains(&true) => {
                Err(undecidable(&doubt, "narrow the assertion with --scope or id="))
            }
            _ => {
                let wanted = comparison.words();
                Err(failed(&format!("{wanted} {number} of {self}, and found {least}"), least))
            }
        }
    }

    async fn census(&self, driver: &Driver) -> Result<Census, Fault> {
        /// With no `max_chars` nothing is left out, and `elements` are never cut.
        #[derive(Deserialize)]
        struct Snapshot {
            elements: Vec<Element>,
        }

        let params = json!({ "scope": optional(self.within.scope.as_ref()), "elements": true });
        let Snapshot { elements } = driver.ask("ui.snapshot", params).await?;

        // A withheld scope lists only what has an id, so the rest could hold any text.
        let is_on = |field| self.filters.iter().any(|filter| filter.field == field);
        let seeks_text = (is_on(Field::Name) || is_on(Field::Value)) && !is_on(Field::Id);
        let is_inside_withheld = self.within.scope.is_some()
            && elements.first().is_some_and(|scope| scope.withheld.is_some());
        let expanded = |it: &Filter| Filter { text: driver.variables().expand(&it.text), ..*it };
        let filters: Vec<_> = self.filters.iter().map(expanded).collect();
        let mut census = Census { least: 0, most: 0, doubt: None };
        for element in elements {
            let fit = filters.iter().map(|it| it.fit(&element)).min().unwrap_or(Fit::Yes);
            let hides_more = (seeks_text || is_inside_withheld) && may_hide_others(&element);
            let possible = if hides_more { usize::MAX } else { usize::from(fit != Fit::No) };
            census.least += usize::from(fit == Fit::Yes);
            census.most = census.most.saturating_add(possible);
            if hides_more || fit == Fit::Withheld {
                census.doubt.get_or_insert(element);
            }
        }
        Ok(census)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scope = self.within.scope.iter().map(|scope| format!("in {scope}"));
        let words: Vec<_> = self.filters.iter().map(Filter::to_string).chain(scope).collect();
        f.write_str(&words.join(" "))
    }
}

impl Comparison {
    fn of(sign: &str) -> Option<Self> {
        Some(match sign {
            "==" | "=" => Self::Equal,
            "!=" => Self::Unequal,
            "<" => Self::Below,
            "<=" => Self::AtMost,
            ">" => Self::Above,
            ">=" => Self::AtLeast,
            _ => return None,
        })
    }

    fn holds(self, count: usize, number: usize) -> bool {
        match self {
            Self::Equal => count == number,
            Self::Unequal => count != number,
            Self::Below => count < number,
            Self::AtMost => count <= number,
            Self::Above => count > number,
            Self::AtLeast => count >= number,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Equal => "exactly",
            Self::Unequal => "other than",
            Self::Below => "fewer than",
            Self::AtMost => "at most",
            Self::Above => "more than",
            Self::AtLeast => "at least",
        }
    }
}
