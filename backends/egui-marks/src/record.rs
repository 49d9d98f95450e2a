//! What the marks of one pass come to. It is for Transom's own backend, and is no stable API.

use egui::{
    Context, Id, Rect, ViewportId,
    accesskit::{NodeId, Role},
};
use rustc_hash::FxHashMap;

/// How sensitive content is. Later tiers are stricter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Not marked.
    #[default]
    Open,
    /// [`Mark::protected`](crate::Mark::protected).
    Protected,
    /// [`Mark::private`](crate::Mark::private).
    Private,
}

/// What a mark takes away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restriction {
    /// Its tier.
    pub tier: Tier,
    /// [`Mark::excluded`](crate::Mark::excluded).
    pub excluded: bool,
    /// [`Mark::observe_only`](crate::Mark::observe_only).
    pub observe_only: bool,
}

impl Restriction {
    /// The stricter of the two, in each respect.
    #[must_use]
    pub fn strictest(self, other: Self) -> Self {
        Self {
            tier: self.tier.max(other.tier),
            excluded: self.excluded || other.excluded,
            observe_only: self.observe_only || other.observe_only,
        }
    }

    pub(crate) fn hides(self) -> bool {
        self.excluded || self.tier > Tier::Open
    }
}

/// What the author has said of one node.
#[derive(Clone, Debug, Default)]
pub struct Note {
    /// Its id.
    pub id: Option<String>,
    /// Its given name.
    pub name: Option<String>,
    /// Its role.
    pub role: Option<Role>,
    /// The command that it runs.
    pub command: Option<String>,
    /// It is a keyed row.
    pub is_row: bool,
    /// It is a row's scope, and another row in the same `Ui` has its key.
    pub shares_key: bool,
    /// That of all the scopes that it was made in.
    pub restriction: Restriction,
    /// For a restricted scope, the part of it that is on screen, in its layer's coordinates.
    pub rect: Option<Rect>,
}

/// The marks of one pass of one viewport.
#[derive(Debug, Default)]
pub struct Records {
    /// By node.
    pub notes: FxHashMap<NodeId, Note>,
    /// The viewports that were shown from restricted scopes, if the pass's input knew of them.
    pub viewports: Vec<(ViewportId, Restriction)>,
    /// In a pictured pass, what restricted scopes painted on other layers.
    pub strays: Vec<(Rect, Restriction)>,
    /// The scopes that are being shown, outermost first.
    pub(crate) open: Vec<Restriction>,
    pub(crate) is_pictured: bool,
}

impl Records {
    pub(crate) fn note(&mut self, id: Id) -> &mut Note {
        self.notes.entry(id.accesskit_id()).or_default()
    }
}

/// Collects marks. It is a plugin so that an app that clears egui's memory does not clear these.
#[derive(Debug, Default)]
pub struct Recorder {
    /// The pass of an immediate viewport runs inside its parent's.
    passes: Vec<Records>,
}

impl Recorder {
    /// Adds the recorder. Marks cost next to nothing until a pass is [begun](Self::begin).
    pub fn install(ctx: &Context) {
        ctx.add_plugin(Self::default());
    }

    /// Starts on a pass, and gives the restriction of the scopes that it is run from.
    pub fn begin(ctx: &Context, is_pictured: bool) -> Restriction {
        let inherited = ctx.with_plugin(|Self { passes }: &mut Self| {
            passes.push(Records { is_pictured, ..Records::default() });
            let open = passes.iter().flat_map(|pass| &pass.open);
            open.copied().fold(Restriction::default(), Restriction::strictest)
        });
        inherited.unwrap_or_default()
    }

    /// Ends the pass that was begun last. Gives `None` if its records cannot be trusted, as a
    /// panic has been caught outside a restricted scope that was still open.
    pub fn end(ctx: &Context) -> Option<Records> {
        let records = ctx.with_plugin(|recorder: &mut Self| recorder.passes.pop()).flatten();
        records.filter(|records| records.open.is_empty())
    }

    /// Excludes the node of a `Ui` that has no parent, and so can be in no marked scope.
    pub fn exclude(ui: &egui::Ui) {
        Self::write(ui.ctx(), |records| records.note(ui.unique_id()).restriction.excluded = true);
    }

    pub(crate) fn write<T>(ctx: &Context, write: impl FnOnce(&mut Records) -> T) -> Option<T> {
        ctx.with_plugin(|recorder: &mut Self| recorder.passes.last_mut().map(write)).flatten()
    }
}

impl egui::Plugin for Recorder {
    fn debug_name(&self) -> &'static str {
        "transom marks"
    }
}
