//! The text that stands for an element in outlines and diffs.

use std::fmt::{self, Write};

use crate::{Element, Quoted, Ref};

const FOCUSED: &str = " [focused]";
const OFFSCREEN: &str = " [offscreen]";

/// Writes one line, without its indent, bullet or end: `button "Save" [ref=e5] [disabled]`.
pub(super) fn write_line(out: &mut String, element: Element<'_>, reference: Ref, class: bool) {
    // Writing to a `String` cannot fail.
    let _ = try_write_line(out, element, reference, class);
}

fn try_write_line(
    out: &mut String,
    element: Element<'_>,
    reference: Ref,
    class: bool,
) -> fmt::Result {
    out.push_str(element.role().name());
    if let Some(name) = element.name() {
        out.push(' ');
        Quoted(name).write_to(out)?;
    }
    write!(out, " [ref=e{}]", reference.0)?;
    for (key, word) in [(" [id=", element.id()), (" [class=", element.class().filter(|_| class))] {
        let Some(word) = word else { continue };
        out.push_str(key);
        if is_bare(word) {
            out.push_str(word);
        } else {
            Quoted(word).write_to(out)?;
        }
        out.push(']');
    }
    if let Some(value) = element.value().shown() {
        out.push_str(" [value=");
        Quoted(value).write_to(out)?;
        out.push(']');
    }
    out.extend(flags(element).into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)));
    let mut edited = element.edited().peekable();
    if edited.peek().is_some() {
        out.push_str(" [edited:");
        edited.try_for_each(|(property, value)| write!(out, " {property}={value}"))?;
        out.push(']');
    }
    Ok(())
}

/// Whether the two would get the same line, were their texts not cut.
pub(super) fn look_the_same(one: Element<'_>, other: Element<'_>) -> bool {
    say_the_same(one, other)
        && (one.is_focused(), one.is_visible()) == (other.is_focused(), other.is_visible())
}

/// Whether they differ at most in having the keyboard and in being on screen.
pub(super) fn say_the_same(one: Element<'_>, other: Element<'_>) -> bool {
    let state = |element: Element<'_>| {
        flags(element).map(|(is_set, flag)| is_set && !matches!(flag, FOCUSED | OFFSCREEN))
    };
    one.role() == other.role()
        && one.name() == other.name()
        && one.value() == other.value()
        && state(one) == state(other)
        && one.edited().eq(other.edited())
}

fn flags(element: Element<'_>) -> [(bool, &'static str); 10] {
    let toggles = element.toggles().shown().unwrap_or_default();
    [
        (element.withheld().is_some(), " [withheld]"),
        (!element.is_enabled(), " [disabled]"),
        (element.is_read_only(), " [readonly]"),
        (element.is_focused(), FOCUSED),
        (toggles.selected == Some(true), " [selected]"),
        (toggles.checked == Some(true), " [checked]"),
        (toggles.checked == Some(false), " [unchecked]"),
        (toggles.expanded == Some(true), " [expanded]"),
        (toggles.expanded == Some(false), " [collapsed]"),
        (!element.is_visible(), OFFSCREEN),
    ]
}

/// An id can be made of app text, and must not be able to close its bracket.
fn is_bare(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-:/".contains(&byte))
}
