//! The text that stands for an element in outlines and diffs.

use std::fmt::{self, Write};

use crate::{Element, Quoted, Ref, Role, Toggles};

/// One line, without its indent, bullet or end: `button "Save" [ref=e5] [disabled]`.
pub(super) struct Line<'a> {
    pub(super) role: Role,
    pub(super) name: Option<&'a str>,
    pub(super) reference: Ref,
    pub(super) id: Option<&'a str>,
    pub(super) class: Option<&'a str>,
    pub(super) value: Option<&'a str>,
    pub(super) state: State,
}

/// What a line's flags say.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(super) struct State {
    pub(super) withheld: bool,
    pub(super) enabled: bool,
    pub(super) read_only: bool,
    pub(super) focused: bool,
    pub(super) visible: bool,
    pub(super) toggles: Toggles,
}

/// Writes an element's [`Line`], and what has been edited on it.
pub(super) fn write_line(out: &mut String, element: Element<'_>, reference: Ref, class: bool) {
    let line = Line {
        role: element.role(),
        name: element.name(),
        reference,
        id: element.id(),
        class: element.class().filter(|_| class),
        value: element.value().shown(),
        state: State::of(element),
    };
    // Writing to a `String` cannot fail.
    let _ = line.write_to(out);
    let mut edited = element.edited().peekable();
    if edited.peek().is_some() {
        out.push_str(" [edited:");
        let _ = edited.try_for_each(|(property, value)| write!(out, " {property}={value}"));
        out.push(']');
    }
}

/// Whether the two would get the same line, were their texts not cut.
pub(super) fn look_the_same(one: Element<'_>, other: Element<'_>) -> bool {
    say_the_same(one, other)
        && (one.is_focused(), one.is_visible()) == (other.is_focused(), other.is_visible())
}

/// Whether they differ at most in having the keyboard and in being on screen.
pub(super) fn say_the_same(one: Element<'_>, other: Element<'_>) -> bool {
    let state = |element| {
        State { focused: false, visible: true, ..State::of(element) }
            .table()
            .map(|(is_set, _)| is_set)
    };
    one.role() == other.role()
        && one.name() == other.name()
        && one.value() == other.value()
        && state(one) == state(other)
        && one.edited().eq(other.edited())
}

impl Line<'_> {
    pub(super) fn write_to(&self, out: &mut impl Write) -> fmt::Result {
        out.write_str(self.role.name())?;
        if let Some(name) = self.name {
            out.write_char(' ')?;
            Quoted(name).write_to(out)?;
        }
        write!(out, " [ref=e{}]", self.reference.0)?;
        for (key, word) in [(" [id=", self.id), (" [class=", self.class)] {
            let Some(word) = word else { continue };
            out.write_str(key)?;
            if is_bare(word) { out.write_str(word) } else { Quoted(word).write_to(out) }?;
            out.write_char(']')?;
        }
        if let Some(value) = self.value {
            out.write_str(" [value=")?;
            Quoted(value).write_to(out)?;
            out.write_char(']')?;
        }
        self.state.flags().flat_map(|flag| [" [", flag, "]"]).try_for_each(|it| out.write_str(it))
    }
}

impl State {
    fn of(element: Element<'_>) -> Self {
        Self {
            withheld: element.withheld().is_some(),
            enabled: element.is_enabled(),
            read_only: element.is_read_only(),
            focused: element.is_focused(),
            visible: element.is_visible(),
            toggles: element.toggles().shown().unwrap_or_default(),
        }
    }

    pub(super) fn flags(self) -> impl Iterator<Item = &'static str> {
        self.table().into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag))
    }

    fn table(self) -> [(bool, &'static str); 10] {
        let Toggles { checked, selected, expanded } = self.toggles;
        [
            (self.withheld, "withheld"),
            (!self.enabled, "disabled"),
            (self.read_only, "readonly"),
            (self.focused, "focused"),
            (selected == Some(true), "selected"),
            (checked == Some(true), "checked"),
            (checked == Some(false), "unchecked"),
            (expanded == Some(true), "expanded"),
            (expanded == Some(false), "collapsed"),
            (!self.visible, "offscreen"),
        ]
    }
}

/// An id can be made of app text, and must not be able to close its bracket.
fn is_bare(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-:/".contains(&byte))
}
