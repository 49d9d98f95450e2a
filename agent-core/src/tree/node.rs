//! One node of a tree. Each pass writes all of them and each search reads them, so a node is kept
//! small: what few nodes have is in its [`Particulars`].

use std::{num::NonZeroU32, ops::Range};

use super::{Handle, Identity, Toggles, Traits};
use crate::{Marks, Rect, Role, Tier};

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Node {
    pub(crate) handle: Handle,
    pub(crate) identity: Identity,
    /// How many nodes before it its parent is.
    pub(super) up: Option<NonZeroU32>,
    /// How many nodes there are inside it.
    pub(super) descendants: u32,
    pub(super) window: u16,
    pub(super) layer: u16,
    pub(crate) role: Role,
    pub(crate) class: Option<Span>,
    pub(crate) name: Option<Span>,
    /// The tier of the node that `name` was taken from.
    pub(crate) name_tier: Tier,
    /// It refers to a label for its name, so whether it has one can be withheld content.
    pub(crate) borrows_name: bool,
    pub(crate) value: Option<Span>,
    pub(crate) toggles: Toggles,
    pub(crate) traits: Traits,
    pub(crate) rect: Rect,
    /// Inherited marks included.
    pub(crate) marks: Marks,
    /// The tier that it takes to learn that it exists.
    pub(crate) listed_from: Tier,
    /// Neither excluded nor left out by the app's exposure.
    pub(crate) exposed: bool,
    /// Its author gave it an id, a name or a row key.
    pub(crate) marked: bool,
    /// It is a keyed row or inside one, so its handle does not follow its position.
    pub(crate) keyed: bool,
    /// It only repeats another node, or is a piece of one.
    pub(crate) echo: bool,
    pub(super) particulars: Option<Box<Particulars>>,
}

/// A rect that is `None` here is the node's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Particulars {
    pub(super) id: Option<Span>,
    pub(super) given_name: Option<Span>,
    pub(super) command: Option<Span>,
    pub(super) reaches: Marks,
    pub(super) remedy: Option<Span>,
    pub(super) limits: Option<(f64, f64)>,
    pub(super) scope: Option<Rect>,
    pub(super) protected_scope: Option<Rect>,
    pub(super) private_scope: Option<Rect>,
}

/// A piece of a tree's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    /// One more than its length, which leaves zero for `None`.
    extent: NonZeroU32,
}

impl Node {
    /// The index of its parent, given its own.
    pub(crate) fn parent(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.up?.get() as usize)
    }

    /// The indices of itself and all inside it, given its own.
    pub(crate) fn subtree(&self, index: usize) -> Range<usize> {
        index..index + 1 + self.descendants as usize
    }

    pub(crate) fn window(&self) -> usize {
        self.window.into()
    }

    pub(crate) fn layer(&self) -> usize {
        self.layer.into()
    }

    pub(crate) fn id(&self) -> Option<Span> {
        self.particulars.as_ref()?.id
    }

    pub(crate) fn given_name(&self) -> Option<Span> {
        self.particulars.as_ref()?.given_name
    }

    pub(crate) fn command(&self) -> Option<Span> {
        self.particulars.as_ref()?.command
    }

    /// The marks of its [`Guard`](crate::Guard).
    pub(crate) fn reaches(&self) -> Marks {
        self.particulars.as_ref().map(|it| it.reaches).unwrap_or_default()
    }

    pub(crate) fn remedy(&self) -> Option<Span> {
        self.particulars.as_ref()?.remedy
    }

    pub(crate) fn limits(&self) -> Option<(f64, f64)> {
        self.particulars.as_ref()?.limits
    }

    /// The rect of the scope that its own marks come from.
    pub(crate) fn scope(&self) -> Rect {
        self.particulars.as_ref().and_then(|it| it.scope).unwrap_or(self.rect)
    }

    /// The rect of the outermost scope around it that is Protected or stricter.
    pub(crate) fn protected_scope(&self) -> Rect {
        self.particulars.as_ref().and_then(|it| it.protected_scope).unwrap_or_else(|| self.scope())
    }

    /// The rect of the outermost Private scope around it.
    pub(crate) fn private_scope(&self) -> Rect {
        self.particulars.as_ref().and_then(|it| it.private_scope).unwrap_or_else(|| self.scope())
    }

    /// Leaves it and its scopes with no area.
    pub(super) fn take_off_screen(&mut self) {
        self.rect = Rect::default();
        if let Some(own) = &mut self.particulars {
            (own.scope, own.protected_scope, own.private_scope) = (None, None, None);
        }
    }

    /// The same node, in a tree that has so many windows and bytes of text before its own.
    pub(super) fn moved(&self, windows: usize, text: usize) -> Self {
        let moved = |span: Option<Span>| span.and_then(|span| span.moved(text));
        let particulars = self.particulars.as_deref().map(|own| Particulars {
            id: moved(own.id),
            given_name: moved(own.given_name),
            command: moved(own.command),
            remedy: moved(own.remedy),
            ..*own
        });
        Self {
            window: narrow(self.window() + windows),
            class: moved(self.class),
            name: moved(self.name),
            value: moved(self.value),
            particulars: particulars.map(Box::new),
            ..*self
        }
    }
}

impl Span {
    /// Gives `None` beyond 4 GiB.
    pub(super) fn new(start: usize, length: usize) -> Option<Self> {
        let extent = NonZeroU32::MIN.checked_add(length.try_into().ok()?)?;
        Some(Self { start: start.try_into().ok()?, extent })
    }

    pub(super) fn range(self) -> Range<usize> {
        let start = self.start as usize;
        start..start + (self.extent.get() - 1) as usize
    }

    fn moved(self, by: usize) -> Option<Self> {
        Self::new(self.range().start + by, self.range().len())
    }
}

/// The index of a window or a layer. Any beyond the greatest counts as that one, which is on top.
pub(super) fn narrow(index: usize) -> u16 {
    index.try_into().unwrap_or(u16::MAX)
}
