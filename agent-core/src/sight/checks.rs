//! Whether a caller may use an element, and whether input would really reach it.

use std::fmt;

use super::Sight;
use crate::{
    Element, Error, Grant, PAINT_MARGIN, Point, Quoted, Rect, Role, Target, Tier, Version, Window,
    tree::{Node, Region},
};

/// Where on an element the pointer is tried, as fractions of its size, best first.
const ACROSS: [f32; 5] = [0.5, 0.25, 0.75, 0.08, 0.92];
const DOWN: [f32; 3] = [0.5, 0.2, 0.8];

/// How far below a window's top its title bar is tried, in points.
const TITLE_DEPTH: f32 = 12.0;

/// What input is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// To see more of the app, as scrolling does.
    Look,
    /// To change it.
    Act,
}

/// How the pointer gets to an element.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    At(Point),
    /// It has to be scrolled into view first.
    Offscreen,
}

impl<'a> Sight<'a> {
    /// The grant and the marks allow this use of the element, and it takes input.
    pub(crate) fn may_use(&self, element: Element<'a>, purpose: Use) -> Result<(), Error> {
        let node = self.tree.node(element.index());
        self.allows(node, purpose, element)?;
        if purpose == Use::Act && node.traits.disabled {
            return Err(Error::not_actionable(format!(
                "{element} is disabled; do what it needs first, or wait for it to be enabled"
            )));
        }
        self.is_before_modal(element)
    }

    /// Scrolling to an element shows no more of it than a snapshot does, even if it is withheld.
    pub(crate) fn may_scroll_to(&self, element: Element<'a>) -> Result<(), Error> {
        self.grant.require(Grant::READER, "scrolling")?;
        self.is_before_modal(element)
    }

    /// The layer that lies over the middle of the element.
    pub(crate) fn layer_over(&self, element: Element<'a>) -> Option<usize> {
        let top = self.layer_at(element.window(), element.rect().center());
        (element.is_visible() && top > self.tree.node(element.index()).layer()).then_some(top)
    }

    /// A point where the pointer gets to the element, and to nothing that the caller may not use.
    pub(crate) fn reach(&self, element: Element<'a>, purpose: Use) -> Result<Reach, Error> {
        self.reach_among(element, purpose, spread(self.tree.node(element.index()).rect))
    }

    /// Where to take hold of a window or a clickable area itself. In its middle, the pointer would
    /// get to what it holds.
    pub(crate) fn grip(&self, element: Element<'a>) -> Result<Option<Point>, Error> {
        let Node { rect, role, traits, .. } = *self.tree.node(element.index());
        let is_window = role == Role::Window;
        if !(is_window || (role == Role::Generic && traits.focusable)) {
            return Ok(None);
        }
        let title = ACROSS.map(|across| rect.at(across, (TITLE_DEPTH / rect.height()).min(0.5)));
        let is_content = |it: &Element<'_>| it.name().is_some() || !it.is_structural();
        let contents: Vec<_> =
            element.subtree().skip(1).filter(is_content).map(Element::rect).collect();
        let free = (title.into_iter().filter(|_| is_window).chain(spread(rect)))
            .filter(|&point| !contents.iter().any(|content| content.contains(point)));
        Ok(match self.reach_among(element, Use::Act, free)? {
            Reach::At(point) => Some(point),
            Reach::Offscreen => None,
        })
    }

    fn reach_among(
        &self,
        element: Element<'a>,
        purpose: Use,
        points: impl Iterator<Item = Point>,
    ) -> Result<Reach, Error> {
        let node = self.tree.node(element.index());
        if !node.rect.has_area() {
            return Ok(Reach::Offscreen);
        }
        let barriers = self.barriers(node.window(), purpose);
        let mut first_refusal = None;
        for point in points {
            let top = self.layer_at(node.window(), point);
            // On a tooltip, the pointer gets to the layer below it.
            if top < node.layer() && self.tree.modal_layer(node.window()) == Some(top) {
                self.may_use_modal(node.window(), purpose)?;
            }
            let in_the_way = barriers
                .iter()
                .find(|bar| bar.blocks(point, node.layer()) || bar.blocks(point, top));
            let refusal = match in_the_way {
                _ if top > node.layer() => self.covered(element, node.window(), top),
                Some(barrier) => self.refusal_at(barrier.node, purpose).unwrap_or_else(|| {
                    Error::not_actionable(format!(
                        "{element} is covered; ask the user to uncover it"
                    ))
                }),
                None => return Ok(Reach::At(point)),
            };
            first_refusal.get_or_insert(refusal);
        }
        first_refusal.map_or(Ok(Reach::Offscreen), Err)
    }

    /// The pointer gets to nothing at this point of the main window that the caller may not use.
    pub(crate) fn may_point_at(&self, point: Point, purpose: Use) -> Result<(), Error> {
        self.may_find()?;
        if self.is_veiled(point) {
            return Err(user_is_needed());
        }
        let nothing_there = || self.not_found(&Target::Point(point));
        let element = self.view.find_point(point);
        if !self.tree.window(0).rect.contains(point) || (self.tree.marked_only && element.is_none())
        {
            return Err(nothing_there());
        }
        let layer = self.tree.layer_at(0, point);
        if let Some(barrier) = self.barriers(0, purpose).iter().find(|bar| bar.blocks(point, layer))
        {
            return Err(self.refusal_at(barrier.node, purpose).unwrap_or_else(nothing_there));
        }
        self.grant.require(self.needs(&Node::default(), purpose), "using the pointer")?;
        self.may_use_modal(0, purpose)?;
        element.map_or(Ok(()), |element| self.may_use(element, purpose))
    }

    /// While a modal is open, all input is its input: a click beside it or Escape closes it.
    pub(crate) fn may_use_modal(&self, window: usize, purpose: Use) -> Result<(), Error> {
        let root = self.tree.modal_layer(window).and_then(|top| self.tree.layer_root(window, top));
        match root.filter(|&root| self.bars(self.tree.node(root), purpose)) {
            Some(root) => Err(self.refusal_at(root, purpose).unwrap_or_else(user_is_needed)),
            None => Ok(()),
        }
    }

    /// The field is as the write expects: at `base`, or else as the caller last saw it.
    pub(crate) fn is_unchanged(
        &mut self,
        field: Element<'a>,
        base: Option<Version>,
    ) -> Result<(), Error> {
        let base = base.or_else(|| self.memory.bases.get(&field.identity()).copied());
        let Some(base) = base.filter(|_| field.role().is_text_field()) else {
            return Ok(());
        };
        let version = self.common.versions.current(self.tree, field.index());
        if version == base {
            return Ok(());
        }
        // The error shows the caller the field, so a retry is an informed one.
        self.memory.bases.insert(field.identity(), version);
        let text = field.value().shown().map(str::to_owned);
        Err(Error::VersionConflict { field: field.to_string(), version, text })
    }

    /// Names what lies on top, as far as the caller may know it.
    pub(crate) fn cover(&self, window: usize, layer: usize) -> Option<Element<'a>> {
        let root = self.view.element(self.tree.layer_root(window, layer)?)?;
        Some(root.subtree().find(|element| !element.is_structural()).unwrap_or(root))
    }

    /// Whether a menu that is withheld from the caller counts as covering this point of the main
    /// window.
    pub(super) fn is_veiled(&self, point: Point) -> bool {
        self.veil(0) >= Some(self.tree.layer_at(0, point))
    }

    /// A withheld menu covers all its window, as the points that it really covers tell its size.
    fn veil(&self, window: usize) -> Option<usize> {
        let veils = self.veils.get_or_init(|| {
            let is_withheld = |menu: &&Node| {
                let opens = [Grant::to_read, Grant::to_act].map(|to| to(menu.marks.tier));
                menu.marks.excluded || !opens.into_iter().any(|needs| self.grant.covers(needs))
            };
            let menus = self.tree.popups().filter(|popup| self.tree.is_in_menu(popup));
            menus.filter(is_withheld).map(|menu| (menu.window(), menu.layer())).collect()
        });
        veils.iter().filter(|(own, _)| *own == window).map(|&(_, layer)| layer).max()
    }

    fn layer_at(&self, window: usize, point: Point) -> usize {
        self.tree.layer_at(window, point).max(self.veil(window).unwrap_or(0))
    }

    fn is_before_modal(&self, element: Element<'a>) -> Result<(), Error> {
        let node = self.tree.node(element.index());
        match self.tree.modal_layer(node.window()).filter(|&modal| modal > node.layer()) {
            Some(modal) => Err(self.covered(element, node.window(), modal)),
            None => Ok(()),
        }
    }

    fn covered(&self, element: Element<'a>, window: usize, layer: usize) -> Error {
        self.cover(window, layer).map_or_else(user_is_needed, |cover| {
            let words = cover.subtree().find_map(Element::name).filter(|_| cover.name().is_none());
            let words =
                words.map(|words| format!(" that says {}", Quoted(words))).unwrap_or_default();
            let own = element.frame().filter(|own| [own.role(), cover.role()] == [Role::Window; 2]);
            let or_raise =
                own.map(|own| format!(", or click {own} to raise it")).unwrap_or_default();
            Error::not_actionable(format!(
                "{element} is covered by {cover}{words}; close that first{or_raise}"
            ))
        })
    }

    fn needs(&self, node: &Node, purpose: Use) -> Grant {
        let command = self.tree.text(node.command()).and_then(|id| self.catalog.command(id));
        match purpose {
            Use::Look => Grant::to_read(node.marks.tier),
            Use::Act => {
                Grant::to_act(node.marks.tier) | command.map_or(Grant::NOTHING, |rule| rule.needs)
            }
        }
    }

    fn allows(&self, node: &Node, purpose: Use, name: impl fmt::Display) -> Result<(), Error> {
        let verb = if purpose == Use::Act { "acting on" } else { "looking at" };
        self.grant.require(self.needs(node, purpose), format_args!("{verb} {name}"))?;
        if purpose == Use::Act && node.marks.observe_only {
            let cause = format!("{name} is observe-only; leave it to the user");
            return Err(Error::not_actionable(cause));
        }
        if let Some(id) = self.undeclared_command(node, purpose) {
            return Err(Error::not_actionable(format!(
                "{name} runs {}, which the app has not declared; tell the app's author",
                Quoted(id)
            )));
        }
        self.passes_guard(node, purpose, name)
    }

    fn passes_guard(
        &self,
        node: &Node,
        purpose: Use,
        name: impl fmt::Display,
    ) -> Result<(), Error> {
        if !self.is_guarded(node, purpose) {
            return Ok(());
        }
        let remedy = self.tree.text(node.remedy()).unwrap_or_default();
        if node.reaches().bar_every_act() {
            return Err(Error::not_actionable(format!(
                "{name} could reach what is only for the app's user ({remedy}); leave it to them"
            )));
        }
        let doing = format_args!("acting on {name}, which could reach gated content ({remedy}),");
        self.grant.require(Grant::to_act(node.reaches().tier), doing)
    }

    /// Whether the node's guard stops this caller.
    pub(crate) fn is_guarded(&self, node: &Node, purpose: Use) -> bool {
        let reaches = node.reaches();
        let is_gated = reaches.tier > Tier::Open && !self.grant.covers(Grant::to_act(reaches.tier));
        purpose == Use::Act && (is_gated || reaches.bar_every_act())
    }

    /// An open menu takes the keys of every window, so a key that picks could pick any of its items,
    /// unless it is known to be on `holder`.
    pub(crate) fn may_pick_by_key(&self, holder: Option<Element<'a>>) -> Result<(), Error> {
        let is_item = |node: &Node| self.tree.is_in_menu(node);
        let is_known = holder.is_some_and(|it| {
            it.is_focused() && it.role().is_control() && is_item(self.tree.node(it.index()))
        });
        let is_barred = |node: &Node| is_item(node) && self.is_guarded(node, Use::Act);
        if is_known || !self.tree.nodes().iter().any(is_barred) {
            return Ok(());
        }
        Err(Error::not_actionable(
            "this key could pick a gated item of the open menu; click an item, or press Escape",
        ))
    }

    /// Nothing says what such a command needs, so a slip of the author's must not open it.
    fn undeclared_command(&self, node: &Node, purpose: Use) -> Option<&'a str> {
        let id = self.tree.text(node.command()).filter(|_| purpose == Use::Act);
        id.filter(|id| self.catalog.command(id).is_none())
    }

    /// Whether input must stay away from the node.
    fn bars(&self, node: &Node, purpose: Use) -> bool {
        node.marks.excluded
            || (!node.exposed && node.traits.focusable)
            || (purpose == Use::Act && node.marks.observe_only)
            || !self.grant.covers(self.needs(node, purpose))
            || self.undeclared_command(node, purpose).is_some()
            || self.is_guarded(node, purpose)
    }

    /// Why the node at `index` bars input, unless the caller may not know that it is there.
    fn refusal_at(&self, index: usize, purpose: Use) -> Option<Error> {
        let node = self.tree.node(index);
        let known = self.view.element(index).filter(|element| !element.is_structural());
        let name = known.map_or_else(|| "what is there".to_owned(), |known| known.to_string());
        self.allows(node, purpose, name).err().filter(|_| node.exposed)
    }

    fn barriers(&self, window: usize, purpose: Use) -> Vec<Barrier> {
        let Window { pointer_reach, layers, .. } = self.tree.window(window);
        let bars = |node: &Node| self.bars(node, purpose);
        // A widget can be put outside the scope that it belongs to.
        let strays = self.tree.nodes().iter().enumerate().filter_map(|(index, node)| {
            (node.window() == window && node.traits.focusable && bars(node)).then_some(Region {
                node: index,
                layer: node.layer(),
                rect: node.rect,
            })
        });
        // Widgets can reach into a scope's margin, and whether they do is withheld.
        let scopes = self.tree.regions(window, bars).map(|region| {
            let Node { marks, traits, .. } = self.tree.node(region.node);
            let has_margin = (marks.excluded || marks.tier > Tier::Open) && !traits.focusable;
            Region {
                rect: region.rect.expand(if has_margin { PAINT_MARGIN } else { 0.0 }),
                ..region
            }
        });
        (scopes.chain(strays))
            .map(|Region { node, layer, rect }| {
                let takes_pointer = layers.get(layer).is_none_or(|layer| layer.rect.has_area());
                Barrier { node, layer, takes_pointer, rect: rect.expand(*pointer_reach) }
            })
            .collect()
    }
}

/// Where the pointer would get to something that the caller may not use.
struct Barrier {
    node: usize,
    layer: usize,
    /// The pointer does not pass through its layer, as it does through a tooltip.
    takes_pointer: bool,
    rect: Rect,
}

impl Barrier {
    fn blocks(&self, point: Point, layer: usize) -> bool {
        (self.layer == layer || (self.layer > layer && self.takes_pointer))
            && self.rect.contains(point)
    }
}

fn spread(rect: Rect) -> impl Iterator<Item = Point> {
    DOWN.into_iter().flat_map(move |down| ACROSS.map(|across| rect.at(across, down)))
}

fn user_is_needed() -> Error {
    Error::not_actionable(
        "something that is only for the app's user is in the way; ask them to answer or close it",
    )
}
