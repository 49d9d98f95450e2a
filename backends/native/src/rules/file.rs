//! The TOML form of rules.

use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use transom_core::{Marks, Quoted, Role, Tier, is_invisible_control};

use super::{Pattern, Rule, Rules, Selector};

/// What is wrong with a rules file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RulesError {
    line: usize,
    cause: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    rule: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    role: Option<RoleName>,
    name: Option<String>,
    window: Option<String>,
    ancestor: Option<Ancestor>,
    id: Option<String>,
    tier: Option<TierName>,
    #[serde(default)]
    exclude: bool,
    #[serde(default)]
    observe_only: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ancestor {
    role: Option<RoleName>,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct RoleName(Role);

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct TierName(Tier);

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        // A file that has been cut short must not open what it used to gate.
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            let cause = "the file is empty; write a [[rule]], or go without it".to_owned();
            return Err(RulesError { line: 1, cause });
        }
        let line_at = |at: usize| text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        let file: File = toml::from_str(text).map_err(|error| RulesError {
            line: line_at(error.span().unwrap_or_default().start),
            cause: legible(error.message()),
        })?;
        let rule = |entry: Spanned<Entry>| {
            let line = line_at(entry.span().start);
            entry.into_inner().rule(line).map_err(|cause| RulesError { line, cause: cause.into() })
        };
        file.rule.into_iter().map(rule).collect::<Result<_, _>>().map(Self)
    }
}

impl Entry {
    fn rule(self, line: usize) -> Result<Rule, &'static str> {
        let Self { role, name, window, ancestor, id, tier, exclude, observe_only } = self;
        let tier = tier.map(|tier| tier.0);
        let rule = Rule {
            line,
            element: selector(role, name),
            window: window.as_deref().map(Pattern::new),
            ancestor: ancestor.map(|Ancestor { role, name }| selector(role, name)),
            id: id.map(|id| id.trim().to_owned()),
            marks: Marks { tier: tier.unwrap_or_default(), excluded: exclude, observe_only },
            opens: tier == Some(Tier::Open),
        };
        if rule.ancestor.as_ref().is_some_and(Selector::is_empty) {
            Err("this rule's ancestor is empty; give it a role or a name")
        } else if rule.element.is_empty() && rule.window.is_none() && rule.ancestor.is_none() {
            Err("this rule picks no element; give it a role, name, window or ancestor")
        } else if rule.id.is_none() && !rule.opens && rule.marks == Marks::default() {
            Err("this rule does nothing; give it an id, tier, exclude or observe_only")
        } else if rule.id.as_ref().is_some_and(|id| id.is_empty() || rule.element.is_empty()) {
            Err("an id names one element; give a word as the id, and a role or a name")
        } else {
            Ok(rule)
        }
    }
}

/// The parser's messages quote keys as they are.
fn legible(message: &str) -> String {
    message.replace(is_invisible_control, "\u{fffd}")
}

fn selector(role: Option<RoleName>, name: Option<String>) -> Selector {
    Selector { role: role.map(|role| role.0), name: name.map(|name| Pattern::new(&name)) }
}

impl TryFrom<String> for RoleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.trim().parse().map(Self).map_err(|error| match error {
            transom_core::Error::BadParams { cause } => cause,
            other => other.to_string(),
        })
    }
}

impl TryFrom<String> for TierName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "open" => Ok(Self(Tier::Open)),
            "protected" => Ok(Self(Tier::Protected)),
            "private" => Ok(Self(Tier::Private)),
            _ => Err(format!("{} is not a tier; use open, protected or private", Quoted(&name))),
        }
    }
}
