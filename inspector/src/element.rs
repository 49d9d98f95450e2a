//! How an element is put to the person.

use egui::{Rect, pos2};
pub(crate) use transom_core::{Description as Element, ElementRights as Rights};
use transom_core::{Quoted, Tier};

pub(crate) trait Shown {
    fn area(&self) -> Rect;

    /// Its position and size, in a line.
    fn place(&self) -> String;

    /// As a caller would name it.
    fn target(&self) -> String;

    /// Its role and its name, in a line.
    fn title(&self) -> String;
}

impl Shown for Element {
    fn area(&self) -> Rect {
        let transom_core::Rect { min, max } = self.rect;
        Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y))
    }

    fn place(&self) -> String {
        let (area, tenths) = (self.area(), |length: f32| (length * 10.0).round() / 10.0);
        let [x, y, width, height] =
            [area.left(), area.top(), area.width(), area.height()].map(tenths);
        format!("{x}, {y}  {width} × {height}")
    }

    fn target(&self) -> String {
        format!("@{}", self.reference)
    }

    fn title(&self) -> String {
        match self.name.as_str() {
            "" => self.role.to_string(),
            name => format!("{} {}", self.role, Quoted(name)),
        }
    }
}

pub(crate) fn tier_name(tier: Tier) -> &'static str {
    match tier {
        Tier::Open => "Open",
        Tier::Protected => "Protected",
        Tier::Private => "Private",
    }
}
