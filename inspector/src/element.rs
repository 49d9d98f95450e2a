//! Elements and rights, as the protocol's replies give them.

use egui::{Rect, pos2, vec2};
use serde::Deserialize;
use transom_core::Quoted;

#[derive(Clone, Deserialize)]
pub(crate) struct Element {
    pub(crate) r#ref: String,
    pub(crate) id: Option<String>,
    pub(crate) role: String,
    #[serde(default)]
    pub(crate) name: String,
    pub(crate) value: Option<String>,
    pub(crate) parent: Option<String>,
    pub(crate) withheld: Option<Tier>,
    pub(crate) visible: bool,
    enabled: bool,
    focused: bool,
    selected: Option<bool>,
    checked: Option<bool>,
    expanded: Option<bool>,
    rect: [f32; 4],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tier {
    #[default]
    Open,
    Protected,
    Private,
}

/// What the grant in question may do with an element.
#[derive(Deserialize)]
pub(crate) struct Rights {
    pub(crate) r#ref: String,
    pub(crate) tier: Tier,
    pub(crate) listed: bool,
    pub(crate) why_not_read: Option<Obstacle>,
    pub(crate) why_not_act: Option<Obstacle>,
}

#[derive(Deserialize)]
pub(crate) struct Obstacle {
    pub(crate) text: String,
    /// The element that bears the mark.
    pub(crate) mark: Option<String>,
}

impl Element {
    pub(crate) fn rect(&self) -> Rect {
        let [x, y, width, height] = self.rect;
        Rect::from_min_size(pos2(x, y), vec2(width, height))
    }

    pub(crate) fn place(&self) -> String {
        let [x, y, width, height] = self.rect;
        format!("{x}, {y}  {width} × {height}")
    }

    /// As a caller would name it.
    pub(crate) fn target(&self) -> String {
        format!("@{}", self.r#ref)
    }

    /// Its role and its name, in a line.
    pub(crate) fn title(&self) -> String {
        match self.name.as_str() {
            "" => self.role.clone(),
            name => format!("{} {}", self.role, Quoted(name)),
        }
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = &'static str> + use<> {
        let all = [
            (self.withheld.is_some(), "withheld"),
            (!self.enabled, "disabled"),
            (self.focused, "focused"),
            (self.selected == Some(true), "selected"),
            (self.checked == Some(true), "checked"),
            (self.checked == Some(false), "unchecked"),
            (self.expanded == Some(true), "expanded"),
            (self.expanded == Some(false), "collapsed"),
            (!self.visible, "offscreen"),
        ];
        all.into_iter().filter_map(|(holds, state)| holds.then_some(state))
    }
}

impl Tier {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Protected => "Protected",
            Self::Private => "Private",
        }
    }
}
