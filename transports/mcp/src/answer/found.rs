//! Search results, as lines of an outline.

use serde::Deserialize;
use transom_core::Description;

#[derive(Deserialize)]
pub(super) struct Found {
    elements: Vec<Description>,
    more: Option<usize>,
}

pub(super) fn lines(Found { elements, more }: Found) -> String {
    let rest = more.map(|more| format!("… {more} more; narrow the search, or raise limit"));
    let lines: Vec<_> = elements.iter().map(Description::to_string).chain(rest).collect();
    if lines.is_empty() { "nothing matches".to_owned() } else { lines.join("\n") }
}
