//! A developer's edits: from the core's sheet to the marks, and from their sites to the tree.

mod journal;

use std::sync::Arc;

use egui::{Color32, Context, ViewportId};
pub(crate) use journal::code_for;
use transom_core::{
    Tree,
    edit::{Edits, Key, Kind, Part, Presence, Property, Sheet, Site},
};
use transom_marks::edits::{self, Editor, Element, Inserted, Look};

use crate::{link::AT_ONCE, tree::Handles};

/// Puts the edits in force, from the pass that is about to begin.
pub(crate) fn apply(ctx: &Context, edits: &Arc<Edits>, viewports: &[ViewportId], own: ViewportId) {
    let sheet = edits.sheet();
    let looks = sheet.parts().iter().map(|part| (part.key.0, Arc::new(look(part, sheet))));
    let sheet = edits::Sheet { looks: looks.collect(), moves_layout: sheet.moves_layout() };
    Editor::set(ctx, sheet, edits.clone());
    for &other in viewports.iter().filter(|&&it| it != own) {
        ctx.request_repaint_after_for(AT_ONCE, other);
    }
}

/// The tree of a finished pass, with its edit points.
pub(crate) fn complete(ctx: &Context, viewport: ViewportId, tree: Tree) -> Tree {
    let (sites, edits) = Editor::finish(ctx, viewport);
    let handle = |id: egui::Id| Handles::of(viewport).node(id.accesskit_id());
    let site = |site: edits::Site| Site {
        key: Key(site.key),
        node: handle(site.node),
        scope: handle(site.scope),
        presence: match site.presence {
            edits::Presence::Shown => Presence::Shown,
            edits::Presence::Hidden => Presence::Hidden,
            edits::Presence::Removed => Presence::Removed,
        },
    };
    let edits = edits.and_then(|edits| edits.downcast().ok()).unwrap_or_default();
    tree.edited(edits, &sites.into_iter().map(site).collect::<Vec<_>>())
}

fn look(part: &Part, sheet: &Sheet) -> Look {
    let color = |property| {
        part.color(property).map(|[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a))
    };
    let all = |keys: &[Key]| keys.iter().filter_map(|&key| inserted(sheet.part(key)?)).collect();
    Look {
        presence: match (part.is_removed, part.is_off(Property::Visible)) {
            (true, _) => edits::Presence::Removed,
            (false, true) => edits::Presence::Hidden,
            (false, false) => edits::Presence::Shown,
        },
        is_disabled: part.is_off(Property::Enabled),
        width: part.number(Property::Width),
        height: part.number(Property::Height),
        spacing: part.number(Property::Spacing),
        opacity: part.number(Property::Opacity),
        text_color: color(Property::TextColor),
        fill_color: color(Property::FillColor),
        background_color: color(Property::BackgroundColor),
        start: all(&part.start),
        end: all(&part.end),
    }
}

fn inserted(part: &Part) -> Option<Inserted> {
    let element = match part.kind {
        Kind::Label => Element::Label(part.text().to_owned()),
        Kind::Button => Element::Button(part.text().to_owned()),
        Kind::Separator => Element::Separator,
        Kind::Group => Element::Group,
        Kind::Scope | Kind::Widget => return None,
    };
    Some(Inserted { key: part.key.0, id: part.name.clone()?, element })
}
