//! An element as a platform reports it, before any rule is applied.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use transom_core::{Error, Handle, Rect, Role, Toggles, Traits};

use crate::error::declined;

/// The most elements in an app.
pub(crate) const MAX_NODES: usize = 20_000;

/// The deepest that they nest.
pub(crate) const MAX_DEPTH: usize = 100;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Node {
    pub(crate) handle: Handle,
    pub(crate) role: Role,
    /// The platform's own word for its role.
    pub(crate) class: &'static str,
    pub(crate) name: Option<String>,
    pub(crate) labelled_by: Option<Handle>,
    /// Never the text of a password.
    pub(crate) value: Option<String>,
    pub(crate) limits: Option<(f64, f64)>,
    pub(crate) toggles: Toggles,
    pub(crate) traits: Traits,
    /// It is an entry that is named like a secret, or whose toolkit does not say if it hides its text.
    pub(crate) may_be_secret: bool,
    pub(crate) focused: bool,
    /// The selected characters, if it has the keyboard.
    pub(crate) selection: Range<usize>,
    /// On the screen, before clipping.
    pub(crate) rect: Rect,
    /// What it holds shows only inside its rect.
    pub(crate) clips: bool,
    pub(crate) plane: Plane,
    pub(crate) children: Vec<Node>,
}

impl Node {
    /// Whether it is a text field of one line.
    pub(crate) fn is_entry(&self) -> bool {
        self.role.is_text_field() && !self.traits.multiline
    }
}

/// How a node lies relative to the one that holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Plane {
    /// Inside it, or else it is an ordinary window.
    #[default]
    Same,
    /// Above it, like a list of completions.
    Floating,
    /// Above it, taking all input until a click elsewhere closes it.
    Menu,
    /// It is a window that keeps input from all the others.
    Modal,
}

pub(crate) fn handle_of(address: impl Hash) -> Handle {
    let mut hasher = DefaultHasher::new();
    address.hash(&mut hasher);
    Handle(hasher.finish())
}

#[expect(clippy::cast_precision_loss, reason = "screens are far smaller than 2^24 pixels")]
pub(crate) fn rect_of(x: i32, y: i32, width: i32, height: i32) -> Rect {
    // Toolkits put what is not on screen at the least coordinate.
    if x.min(y) == i32::MIN {
        return Rect::default();
    }
    Rect::new(x as f32, y as f32, width as f32, height as f32)
}

pub(crate) fn moved(rect: Rect, x: f32, y: f32) -> Rect {
    Rect::new(rect.min.x + x, rect.min.y + y, rect.width(), rect.height())
}

pub(crate) fn too_big() -> Error {
    Error::limit(format!(
        "the app shows more than {MAX_NODES} elements, or nests them over {MAX_DEPTH} deep; close \
         some of its views"
    ))
}

pub(crate) fn vanished() -> Error {
    declined("keep that element")
}
