//! The rules of authority, stated afresh. Each answer comes from a walk up a widget's ancestors,
//! where the core hands marks down as it builds.

use transom_core::{
    Capability::{self, Act, ActPrivate, ActProtected, EditTree, Read, ReadPrivate, ReadProtected},
    Exposure, Grant, Point, Tier,
};

use crate::scene::{Floating, Kind, POINTER_REACH, SCREEN, Scene, Widget};

/// The app's commands: the id, what it needs, and its shortcut.
pub(crate) const COMMANDS: [(&str, &[Capability], &str); 5] = [
    ("list", &[Read], "Mod+L"),
    ("add", &[Act], "Mod+N"),
    ("pay", &[Act, ActProtected], "Mod+Enter"),
    ("wipe", &[Act, ActPrivate], "G G"),
    ("reload", &[EditTree], "F9"),
];

pub(crate) fn holds(grant: Grant, capabilities: &[Capability]) -> bool {
    capabilities.iter().all(|&capability| grant.capabilities().any(|own| own == capability))
}

pub(crate) fn may_run(grant: Grant, command: &str) -> bool {
    COMMANDS.iter().any(|&(id, needs, _)| id == command && holds(grant, needs))
}

fn opens(grant: Grant, tier: Tier, [open, protected, private]: [Capability; 3]) -> bool {
    match tier {
        Tier::Open => holds(grant, &[open]),
        Tier::Protected => holds(grant, &[open, protected]),
        Tier::Private => holds(grant, &[open, private]),
    }
}

impl Kind {
    pub(crate) fn is_marked(&self) -> bool {
        self.id.is_some() || self.has_given_name || self.is_row
    }
}

impl Scene {
    pub(crate) fn tier(&self, index: usize) -> Tier {
        if self.inherits(index, |it| it.marks.tier == Tier::Private || it.kind.is_password) {
            Tier::Private
        } else if self.inherits(index, |it| it.marks.tier == Tier::Protected) {
            Tier::Protected
        } else {
            Tier::Open
        }
    }

    pub(crate) fn is_excluded(&self, index: usize) -> bool {
        self.inherits(index, |it| it.marks.excluded)
    }

    pub(crate) fn is_observe_only(&self, index: usize) -> bool {
        self.inherits(index, |it| it.marks.observe_only)
    }

    pub(crate) fn is_inside_mark(&self, index: usize) -> bool {
        self.inherits(index, |it| it.kind.is_marked())
    }

    pub(crate) fn is_exposed(&self, index: usize) -> bool {
        !self.is_excluded(index) && (self.exposure == Exposure::All || self.is_inside_mark(index))
    }

    /// Whether the grant opens its tier for reading.
    pub(crate) fn reads(&self, grant: Grant, index: usize) -> bool {
        opens(grant, self.tier(index), [Read, ReadProtected, ReadPrivate])
    }

    /// Whether the grant opens its tier for acting.
    pub(crate) fn acts(&self, grant: Grant, index: usize) -> bool {
        opens(grant, self.tier(index), [Act, ActProtected, ActPrivate])
    }

    /// Which rows a list has is the list's content.
    pub(crate) fn is_in_withheld_row(&self, grant: Grant, index: usize) -> bool {
        let row = self.lineage(index).find(|&at| self.widgets[at].kind.is_row);
        let list = row.and_then(|row| self.parent(row));
        list.is_some_and(|list| self.tier(list) != Tier::Open && !self.reads(grant, list))
    }

    /// Whether input that changes things may land on it.
    pub(crate) fn may_touch(&self, grant: Grant, index: usize) -> bool {
        self.is_reachable_by_agents(index)
            && self.acts(grant, index)
            && !self.is_observe_only(index)
            && self.widgets[index].kind.command.is_none_or(|command| may_run(grant, command))
    }

    /// Whether the wheel may turn over it.
    pub(crate) fn may_look_at(&self, grant: Grant, index: usize) -> bool {
        self.is_reachable_by_agents(index) && self.reads(grant, index)
    }

    pub(crate) fn modal(&self) -> Option<usize> {
        self.floating().filter(|&(_, it)| it == Floating::Modal).last().map(|(root, _)| root)
    }

    pub(crate) fn is_behind_modal(&self, index: usize) -> bool {
        self.modal() > self.layer_root(index)
    }

    /// All that the pointer gets to at a point. A modal also gets what lands beside it.
    pub(crate) fn under(&self, point: Point) -> Vec<usize> {
        assert!(SCREEN.contains(point), "{point:?} is outside the window");
        let takes_it = |&(root, floating): &(usize, Floating)| match floating {
            Floating::Modal => true,
            Floating::Popup => self.scope(root).contains(point),
            Floating::Tooltip => false,
        };
        let top = self.floating().filter(takes_it).last().map(|(root, _)| root);
        let is_there = |&at: &usize| {
            self.layer_root(at) == top && self.rect(at).expand(POINTER_REACH).contains(point)
        };
        self.present()
            .filter(is_there)
            .chain(self.modal().filter(|&modal| Some(modal) == top))
            .collect()
    }

    /// An unmarked container is in the way of nothing, or no marked control could be reached.
    fn is_reachable_by_agents(&self, index: usize) -> bool {
        let is_control = self.widgets[index].kind.role.is_control();
        self.is_exposed(index) || !(self.is_excluded(index) || is_control)
    }

    fn inherits(&self, index: usize, mark: impl Fn(&Widget) -> bool) -> bool {
        self.lineage(index).any(|at| mark(&self.widgets[at]))
    }
}
