//! Search results, as lines like those of an outline.

use serde::Deserialize;
use transom_core::Quoted;

#[derive(Deserialize)]
pub(super) struct Found {
    elements: Vec<Element>,
    more: Option<usize>,
}

#[derive(Deserialize)]
struct Element {
    r#ref: String,
    id: Option<String>,
    role: String,
    name: String,
    value: Option<String>,
    withheld: Option<String>,
    enabled: bool,
    visible: bool,
    focused: bool,
    selected: Option<bool>,
    checked: Option<bool>,
    expanded: Option<bool>,
}

pub(super) fn lines(Found { elements, more }: Found) -> String {
    let rest = more.map(|more| format!("… {more} more; narrow the search, or raise limit"));
    let lines: Vec<_> = elements.iter().map(Element::line).chain(rest).collect();
    if lines.is_empty() { "nothing matches".to_owned() } else { lines.join("\n") }
}

impl Element {
    fn line(&self) -> String {
        let either = |state: Option<bool>, on, off| state.map(|is_on| if is_on { on } else { off });
        let flags = [
            self.withheld.as_ref().map(|_| "withheld"),
            (!self.enabled).then_some("disabled"),
            self.focused.then_some("focused"),
            (self.selected == Some(true)).then_some("selected"),
            either(self.checked, "checked", "unchecked"),
            either(self.expanded, "expanded", "collapsed"),
            (!self.visible).then_some("offscreen"),
        ];
        let parts = [
            Some(self.role.clone()),
            (!self.name.is_empty()).then(|| Quoted(&self.name).to_string()),
            Some(format!("[ref={}]", self.r#ref)),
            self.id.as_deref().map(id),
            self.value.as_deref().map(|value| format!("[value={}]", Quoted(value))),
        ];
        let flags = flags.into_iter().flatten().map(|flag| format!("[{flag}]"));
        parts.into_iter().flatten().chain(flags).collect::<Vec<_>>().join(" ")
    }
}

/// An id can be made of app text.
fn id(id: &str) -> String {
    if id.chars().all(|c| c.is_ascii_alphanumeric() || "._-:/".contains(c)) {
        format!("[id={id}]")
    } else {
        format!("[id={}]", Quoted(id))
    }
}
