//! A developer's edits, as marks are told of them. It is for Transom's own backend, and is no stable
//! API.

use std::{any::Any, collections::HashMap, sync::Arc};

use egui::{Color32, Context, Id, PanelState, Ui, UiKind, Vec2, ViewportIdMap};

/// How edit points are to be shown.
#[derive(Debug, Default)]
pub struct Sheet {
    /// By [`Site::key`].
    pub looks: HashMap<u64, Arc<Look>>,
    /// Some of that moves the layout. Meanwhile a scope that hides something keeps its size, or
    /// edits could be used to measure what it hides.
    pub moves_layout: bool,
}

/// How one edit point is to be shown.
#[derive(Debug, Default)]
pub struct Look {
    /// Whether it is painted.
    pub presence: Presence,
    /// It takes no input.
    pub is_disabled: bool,
    /// As [`Mark::width`](crate::Mark::width).
    pub width: Option<f32>,
    /// As [`Mark::height`](crate::Mark::height).
    pub height: Option<f32>,
    /// The gap between its widgets.
    pub spacing: Option<f32>,
    /// From 0 to 1.
    pub opacity: Option<f32>,
    /// Of its text.
    pub text_color: Option<Color32>,
    /// Of its widgets at rest.
    pub fill_color: Option<Color32>,
    /// Behind it.
    pub background_color: Option<Color32>,
    /// What comes before its contents.
    pub start: Vec<Inserted>,
    /// What comes after them.
    pub end: Vec<Inserted>,
}

/// How much there is of an edit point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    /// All of it.
    #[default]
    Shown,
    /// Its space.
    Hidden,
    /// Nothing.
    Removed,
}

/// An element that the app's code does not make.
#[derive(Debug)]
pub struct Inserted {
    /// Its [`Site::key`].
    pub key: u64,
    /// Its id.
    pub id: String,
    /// What it is.
    pub element: Element,
}

/// What can be inserted.
#[derive(Debug)]
pub enum Element {
    /// A label with this text.
    Label(String),
    /// A button with this text.
    Button(String),
    /// A line.
    Separator,
    /// A frame around what is inserted into it.
    Group,
}

/// An edit point, as one pass has shown it.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// It follows the mark's place in the code, its id, its row key and its restrictions.
    pub key: u64,
    /// What stands for it: `scope`, or the one widget in that.
    pub node: Id,
    /// The `Ui` of all that it has made.
    pub scope: Id,
    /// Whether it was painted.
    pub presence: Presence,
    /// If it hides something, the size of what is on screen of it: all that a caller is told.
    pub(crate) size: Option<Vec2>,
}

/// Hands edits to marks, and collects their sites.
#[derive(Debug, Default)]
pub struct Editor {
    sheet: Sheet,
    /// What the backend made the sheet from.
    source: Option<Arc<dyn Any + Send + Sync>>,
    viewports: ViewportIdMap<Shown>,
    /// How wide each side panel around an edit was when the sheet came into force.
    panels: HashMap<Id, f32>,
    /// One of them is wider now.
    has_stretched: bool,
}

#[derive(Debug, Default)]
struct Shown {
    /// Of the latest pass. Each comes after those inside it.
    sites: Vec<Site>,
    /// Of the last pass whose layout was the app's own.
    sizes: HashMap<u64, Vec2>,
}

/// What a mark is told before it is shown.
pub(crate) struct Brief {
    pub(crate) look: Option<Arc<Look>>,
    pub(crate) moves_layout: bool,
    pub(crate) own_size: Option<Vec2>,
}

impl Editor {
    /// Adds the editor.
    pub fn install(ctx: &Context) {
        ctx.add_plugin(Self::default());
    }

    /// Puts `sheet` in force. [`Self::finish`] gives `source` back.
    pub fn set(ctx: &Context, sheet: Sheet, source: Arc<dyn Any + Send + Sync>) {
        let has_stretched = ctx.with_plugin(|editor: &mut Self| {
            (editor.sheet, editor.source) = (sheet, Some(source));
            editor.panels.clear();
            std::mem::take(&mut editor.has_stretched)
        });
        // A side panel never shrinks by itself, so it would outlast an undo and narrow the room of
        // withheld content. egui does not say which state is its own.
        if has_stretched == Some(true) {
            ctx.data_mut(egui::util::IdTypeMap::remove_by_type::<PanelState>);
        }
    }

    /// Gives the sites of a viewport's finished pass, and the source of the sheet.
    pub fn finish(
        ctx: &Context,
        viewport: egui::ViewportId,
    ) -> (Vec<Site>, Option<Arc<dyn Any + Send + Sync>>) {
        let finish = |Self { sheet, source, viewports, .. }: &mut Self| {
            let Shown { sites, sizes } = viewports.entry(viewport).or_default();
            if !sheet.moves_layout {
                sizes.clear();
                // The marks of a loop's rounds can share a key.
                for (key, size) in sites.iter().filter_map(|site| Some((site.key, site.size?))) {
                    sizes.entry(key).and_modify(|most| *most = most.max(size)).or_insert(size);
                }
            }
            (std::mem::take(sites), source.clone())
        };
        ctx.with_plugin(finish).unwrap_or_default()
    }

    pub(crate) fn brief(ctx: &Context, key: u64) -> Option<Brief> {
        let viewport = ctx.viewport_id();
        ctx.with_plugin(|Self { sheet, viewports, .. }: &mut Self| Brief {
            look: sheet.looks.get(&key).cloned(),
            moves_layout: sheet.moves_layout,
            own_size: viewports.get(&viewport).and_then(|shown| shown.sizes.get(&key)).copied(),
        })
    }

    /// Notes the side panels around something that has been edited.
    pub(crate) fn watch_panels(ui: &Ui) {
        let is_side = |kind| matches!(kind, Some(UiKind::LeftPanel | UiKind::RightPanel));
        ui.with_plugin(|editor: &mut Self| {
            for panel in ui.stack().iter().filter(|outer| is_side(outer.kind())) {
                let width = panel.max_rect.width();
                let first = *editor.panels.entry(panel.scope_id).or_insert(width);
                editor.has_stretched |= editor.sheet.moves_layout && width > first;
            }
        });
    }

    pub(crate) fn note(ctx: &Context, site: Site) {
        let viewport = ctx.viewport_id();
        ctx.with_plugin(|editor: &mut Self| {
            editor.viewports.entry(viewport).or_default().sites.push(site);
        });
    }
}

impl egui::Plugin for Editor {
    fn debug_name(&self) -> &'static str {
        "transom edits"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        if self.viewports.len() > 1 {
            ui.input(|input| self.viewports.retain(|id, _| input.raw.viewports.contains_key(id)));
        }
        if let Some(shown) = self.viewports.get_mut(&ui.viewport_id()) {
            shown.sites.clear();
        }
    }
}
