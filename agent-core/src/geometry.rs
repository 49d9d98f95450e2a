//! Places in a window, in logical points from its top left corner.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A position, or a distance along both axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

/// A rectangle. It serialises as `[x, y, width, height]`, to a tenth of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Rect {
    /// The rectangle with this top left corner and size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Point { x, y }, max: Point { x: x + width, y: y + height } }
    }

    /// The horizontal extent.
    pub fn width(self) -> f32 {
        self.max.x - self.min.x
    }

    /// The vertical extent.
    pub fn height(self) -> f32 {
        self.max.y - self.min.y
    }

    /// Whether it covers any area.
    pub fn has_area(self) -> bool {
        self.width() > 0.0 && self.height() > 0.0
    }

    /// Whether the point is inside or on the edge. A rectangle without area contains nothing.
    pub fn contains(self, point: Point) -> bool {
        self.has_area()
            && (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
    }

    /// Grown by `margin` on every side, if it has any area.
    pub fn expand(self, margin: f32) -> Self {
        if !self.has_area() {
            return self;
        }
        let (width, height) = (self.width() + 2.0 * margin, self.height() + 2.0 * margin);
        Self::new(self.min.x - margin, self.min.y - margin, width, height)
    }

    /// The smallest rectangle around both. One without area adds nothing.
    pub fn union(self, other: Self) -> Self {
        match (self.has_area(), other.has_area()) {
            (true, true) => Self {
                min: Point { x: self.min.x.min(other.min.x), y: self.min.y.min(other.min.y) },
                max: Point { x: self.max.x.max(other.max.x), y: self.max.y.max(other.max.y) },
            },
            (true, false) => self,
            (false, _) => other,
        }
    }

    /// The part of it that is inside `bounds`.
    pub fn within(self, bounds: Self) -> Self {
        let part = Self {
            min: Point { x: self.min.x.max(bounds.min.x), y: self.min.y.max(bounds.min.y) },
            max: Point { x: self.max.x.min(bounds.max.x), y: self.max.y.min(bounds.max.y) },
        };
        if part.has_area() { part } else { Self::default() }
    }

    /// The point at these fractions of the width and height.
    pub fn at(self, across: f32, down: f32) -> Point {
        Point { x: self.min.x + across * self.width(), y: self.min.y + down * self.height() }
    }

    /// The middle.
    pub fn center(self) -> Point {
        self.at(0.5, 0.5)
    }
}

impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.min.x, self.min.y, self.width(), self.height()]
            .map(|length| (length * 10.0).round() / 10.0)
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [x, y, width, height] = Deserialize::deserialize(deserializer)?;
        Ok(Self::new(x, y, width, height))
    }
}
