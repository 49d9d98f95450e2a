//! What a trial comes to.

use std::{collections::BTreeMap, fmt, io::Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;
use transom_core::Grant;

use super::round::{Move, Reply};
use crate::AppError;

/// How much of a text is shown before and after its first difference, in bytes.
const CONTEXT: usize = 160;

/// How the requests of a trial that passed were answered. Few successes mean a weak trial.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<String, Outcomes>);

/// How some requests were answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcomes {
    /// All of them.
    pub sent: usize,
    /// Those that succeeded.
    pub ok: usize,
    /// Those that got `bad_params`.
    pub malformed: usize,
}

/// Why a trial failed: what differed, the seed, and a few requests that lead there.
pub struct Breach(String);

/// Two things that should have been the same.
pub(super) struct Finding {
    what: &'static str,
    path: String,
    texts: [String; 2],
}

impl Tally {
    /// The outcomes of one method.
    pub fn of(&self, method: &str) -> Outcomes {
        self.0.get(method).copied().unwrap_or_default()
    }

    /// The outcomes of all.
    pub fn total(&self) -> Outcomes {
        self.0.values().fold(Outcomes::default(), |sum, each| Outcomes {
            sent: sum.sent + each.sent,
            ok: sum.ok + each.ok,
            malformed: sum.malformed + each.malformed,
        })
    }

    pub(super) fn count(&mut self, method: &str, reply: &Reply) {
        let outcomes = self.0.entry(method.to_owned()).or_default();
        outcomes.sent += 1;
        match reply {
            Ok(_) => outcomes.ok += 1,
            Err(fault) => outcomes.malformed += usize::from(fault.kind() == Some("bad_params")),
        }
    }
}

impl Breach {
    pub(super) fn found(grant: Grant, seed: u64, moves: &[Move], finding: &Finding) -> Self {
        let Finding { what, path, .. } = finding;
        let mut lines = vec![format!("for the grant `{grant}`, {what} {path}")];
        lines.extend(finding.excerpts().map(|text| format!("  {text}")));
        lines.push("after:".to_owned());
        lines.extend(moves.iter().map(|step| format!("  {step}")));
        lines.push(format!("TRANSOM_TRIAL_SEED={seed} repeats it"));
        Self(lines.join("\n"))
    }
}

impl Finding {
    pub(super) fn unless_same(what: &'static str, one: &str, other: &str) -> Result<(), Self> {
        if one == other {
            return Ok(());
        }
        Err(Self { what, path: String::new(), texts: [one, other].map(str::to_owned) })
    }

    /// Narrows a difference to the first member that has it.
    pub(super) fn unless_equal(what: &'static str, one: &Value, other: &Value) -> Result<(), Self> {
        let inside = |key: &dyn fmt::Display, one, other| {
            Self::unless_equal(what, one, other)
                .map_err(|found| Self { path: format!("/{key}{}", found.path), ..found })
        };
        match (one, other) {
            (Value::Object(one), Value::Object(other)) if one.keys().eq(other.keys()) => {
                one.iter().zip(other.values()).try_for_each(|((key, a), b)| inside(key, a, b))
            }
            (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
                one.iter().zip(other).enumerate().try_for_each(|(at, (a, b))| inside(&at, a, b))
            }
            _ => Self::unless_same(what, &one.to_string(), &other.to_string()),
        }
    }

    fn excerpts(&self) -> [String; 2] {
        let [one, other] = &self.texts;
        let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        self.texts.each_ref().map(|text| {
            if self.path.ends_with("/png") {
                return save(text).unwrap_or_else(|error| format!("(not saved: {error})"));
            }
            let ends = [same.saturating_sub(CONTEXT), same + CONTEXT];
            let [start, end] = ends.map(|at| text.floor_char_boundary(at));
            text.get(start..end).unwrap_or_default().to_owned()
        })
    }
}

/// Gives the path of the picture.
fn save(png: &str) -> Result<String, AppError> {
    let (mut file, path) =
        tempfile::Builder::new().prefix("twin-").suffix(".png").tempfile()?.keep()?;
    file.write_all(&STANDARD.decode(png.trim_matches('"'))?)?;
    Ok(path.display().to_string())
}

impl From<AppError> for Breach {
    fn from(error: AppError) -> Self {
        Self(format!("the trial did not start: {error}"))
    }
}

impl std::error::Error for Breach {}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// As its text, since that is how a test prints the error that it returns.
impl fmt::Debug for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = ("in all", self.total());
        let mut rows = self.0.iter().map(|(method, each)| (method.as_str(), *each)).chain([total]);
        rows.try_for_each(|(method, Outcomes { sent, ok, malformed })| {
            writeln!(f, "{method:<20} {sent:>7} sent {ok:>7} ok {malformed:>7} bad_params")
        })
    }
}
