//! The arguments of `scroll`, of which the first can be left out as well as the last.

use clap::Args;
use serde_json::{Value, json};
use transom_core::{Quoted, Target};

use crate::{parse_target, refined::Refine, target::optional};

const DEFAULT_POINTS: f64 = 100.0;

const DIRECTIONS: [(&str, [f64; 2]); 4] =
    [("up", [0.0, -1.0]), ("down", [0.0, 1.0]), ("left", [-1.0, 0.0]), ("right", [1.0, 0.0])];

#[derive(Clone, Debug)]
pub struct Scroll {
    target: Option<Target>,
    by: [f64; 2],
}

#[derive(Debug, Args)]
pub struct Written {
    /// A target, then up, down, left or right, then points [default: down 100]
    #[arg(value_names = ["TARGET", "DIRECTION", "POINTS"], num_args = 0..=3)]
    words: Vec<String>,
    /// Points to the right, in place of a direction
    #[arg(long, allow_negative_numbers = true, value_parser = points)]
    dx: Option<f64>,
    /// Points down, in place of a direction
    #[arg(long, allow_negative_numbers = true, value_parser = points)]
    dy: Option<f64>,
}

impl Scroll {
    pub(super) fn params(&self) -> Value {
        let [dx, dy] = self.by;
        json!({ "target": optional(self.target.as_ref()), "dx": dx, "dy": dy })
    }
}

impl Refine for Scroll {
    type Written = Written;

    fn refine(Written { words, dx, dy }: Written) -> Result<Self, String> {
        let (target, rest) = match words.split_first() {
            Some((first, rest)) if direction(first).is_err() => {
                let cause = |cause| format!("{cause}, or a direction (up, down, left, right)");
                (Some(parse_target(first).map_err(cause)?), rest)
            }
            _ => (None, words.as_slice()),
        };
        let towards = |word, length: f64| direction(word).map(|unit| unit.map(|it| it * length));
        let by = match (rest, dx.or(dy)) {
            ([], Some(_)) => [dx, dy].map(Option::unwrap_or_default),
            ([], None) => [0.0, DEFAULT_POINTS],
            ([word], None) => towards(word, DEFAULT_POINTS)?,
            ([word, length], None) => towards(word, points(length)?)?,
            _ => return Err("give either a direction and points, or --dx and --dy".to_owned()),
        };
        Ok(Self { target, by })
    }
}

fn direction(word: &str) -> Result<[f64; 2], String> {
    let known = DIRECTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    known
        .map(|&(_, unit)| unit)
        .ok_or_else(|| format!("{} is not a direction; use up, down, left or right", Quoted(word)))
}

fn points(word: &str) -> Result<f64, String> {
    let points = word.parse().ok().filter(|points: &f64| points.is_finite());
    points.ok_or_else(|| format!("{} is not a number of points", Quoted(word)))
}
