//! Pick, in the app's own windows. It makes no widget, so it is in no tree and covers nothing.

use egui::{
    Context, CursorIcon, Event, Key, LayerId, PointerButton, Pos2, RawInput, ViewportId,
    emath::TSTransform,
};
use transom_core::Ref;

use crate::{
    Link,
    element::Element,
    outline::Outline,
    pointer::{self, Aim, Pointer},
};

#[derive(Default)]
pub(crate) struct Pick {
    pub(crate) is_on: bool,
    /// The person's pointer, and whether they have clicked there.
    at: Option<(ViewportId, Pos2, bool)>,
    pointer: Pointer,
}

impl Pick {
    /// Keeps the person's clicks from the app. `own` is the layer of a panel inside this window.
    pub(crate) fn look_at_input(
        &mut self,
        ctx: &Context,
        input: &mut RawInput,
        own: Option<LayerId>,
    ) {
        let viewport = input.viewport_id;
        let is_on_app = |at| own.is_none() || ctx.layer_id_at(at) != own;
        input.events.retain(|event| {
            let has_clicked = self.at.is_some_and(|(.., has_clicked)| has_clicked);
            match *event {
                _ if !self.is_on => {}
                Event::PointerButton { pos, button, pressed, .. } if is_on_app(pos) => {
                    if pressed && button == PointerButton::Primary {
                        self.at = Some((viewport, pos, true));
                    }
                    return false;
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => {
                    self.stop();
                    return false;
                }
                _ if has_clicked => {}
                Event::PointerMoved(pos) => {
                    self.at = is_on_app(pos).then_some((viewport, pos, false));
                }
                Event::PointerGone => self.at = None,
                _ => {}
            }
            true
        });
    }

    pub(crate) fn stop(&mut self) {
        *self = Self::default();
    }

    /// Outlines what the person points at in this window, or else the tree's `hovered` row. Gives
    /// the element that they have picked.
    pub(crate) fn paint(
        &mut self,
        (ctx, link): (&Context, &Link),
        (outline, changes): (&Outline, u64),
        hovered: Option<Ref>,
    ) -> Option<Element> {
        let here = ctx.viewport_id();
        let aim = match (&mut self.at, hovered.and_then(|row| outline.node(row))) {
            (Some((viewport, at, has_clicked)), _) => {
                (*viewport == here).then_some(())?;
                ctx.set_cursor_icon(CursorIcon::Crosshair);
                let aim = Aim::point(outline, window(ctx, outline, here), *at);
                if std::mem::take(has_clicked) {
                    self.pointer.click(aim.clone());
                }
                Some(aim)
            }
            (None, Some(node)) => {
                (viewport_of(ctx, outline, &node.element) == here).then_some(())?;
                Some(Aim::element(node.element.reference))
            }
            (None, None) => None,
        };
        let pointed = self.pointer.follow((ctx, link), aim, changes)?;
        if pointed.is_picked {
            self.stop();
            return Some(pointed.element);
        }
        pointer::outline(&ctx.debug_painter(), TSTransform::IDENTITY, &pointed.element);
        None
    }
}

/// The element that stands for a viewport. It has that viewport's title for its name.
fn window<'a>(ctx: &Context, outline: &'a Outline, viewport: ViewportId) -> Option<&'a Element> {
    let title = ctx.viewport_for(viewport, |state| state.builder.title.clone());
    outline.window_named(&title.filter(|_| viewport != ViewportId::ROOT)?)
}

fn viewport_of(ctx: &Context, outline: &Outline, element: &Element) -> ViewportId {
    let own = outline.window_of(element).map(|window| &window.reference);
    let is_it = |&viewport: &ViewportId| {
        window(ctx, outline, viewport).is_some_and(|window| Some(&window.reference) == own)
    };
    viewports(ctx).into_iter().find(is_it).unwrap_or(ViewportId::ROOT)
}

pub(crate) fn viewports(ctx: &Context) -> Vec<ViewportId> {
    ctx.input(|input| input.raw.viewports.keys().copied().collect())
}
