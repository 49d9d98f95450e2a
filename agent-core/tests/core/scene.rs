//! A made-up interface, and the tree and the pixels that a backend would make of it.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
};

use transom_core::{
    Exposure, Gesture, Handle, Layer, Marks, NodeSpec, PAINT_MARGIN, Picture, Point, Rect, Role,
    Toggles, Traits, Tree, TreeBuilder, Window,
};

pub(crate) const WINDOW: Handle = Handle(1000);
pub(crate) const SCREEN: Rect = Rect { min: Point { x: 0., y: 0. }, max: Point { x: 96., y: 96. } };
pub(crate) const POINTER_REACH: f32 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// In document order. A widget's index is its handle.
    pub(crate) widgets: Vec<Widget>,
    pub(crate) exposure: Exposure,
    /// All that have had the keyboard. The last has it now.
    pub(crate) focused: Vec<usize>,
    pub(crate) selected_characters: usize,
}

#[derive(Clone)]
pub(crate) struct Widget {
    /// Its parent is the last widget before it that is less deep.
    pub(crate) depth: u8,
    pub(crate) kind: Kind,
    pub(crate) marks: Marks,
    pub(crate) content: Content,
    pub(crate) state: State,
    pub(crate) is_present: bool,
    /// Its scope, in fractions of its parent's rect.
    pub(crate) cell: Rect,
    /// Its rect, in fractions of its scope.
    pub(crate) inset: Rect,
}

/// What its author wrote.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Kind {
    pub(crate) role: Role,
    /// The number in its id. Two widgets can have the same.
    pub(crate) id: Option<usize>,
    pub(crate) has_given_name: bool,
    pub(crate) is_row: bool,
    pub(crate) is_password: bool,
    pub(crate) is_multiline: bool,
    pub(crate) command: Option<&'static str>,
    pub(crate) labelled_by: Option<usize>,
    pub(crate) piece_of: Option<usize>,
    /// It opens a layer of its own.
    pub(crate) floats: Option<Floating>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Floating {
    Popup,
    Modal,
    /// The pointer and what is below pass through it.
    Tooltip,
}

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Content {
    pub(crate) name: Option<&'static str>,
    pub(crate) value: Option<String>,
    pub(crate) class: &'static str,
    pub(crate) checked: Option<bool>,
    pub(crate) limit: Option<u8>,
    pub(crate) was_clicked: bool,
}

/// Content that nobody can keep from a caller who may act on it.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct State {
    pub(crate) is_disabled: bool,
    pub(crate) is_read_only: bool,
}

impl Scene {
    /// The widget, then each one around it.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&inner| self.parent(inner))
    }

    pub(crate) fn parent(&self, index: usize) -> Option<usize> {
        self.widgets[..index].iter().rposition(|outer| outer.depth < self.widgets[index].depth)
    }

    pub(crate) fn subtree(&self, index: usize) -> impl Iterator<Item = usize> {
        let is_inside = move |&at: &usize| self.widgets[at].depth > self.widgets[index].depth;
        std::iter::once(index).chain((index + 1..self.widgets.len()).take_while(is_inside))
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.widgets.len()).filter(|&at| self.lineage(at).all(|it| self.widgets[it].is_present))
    }

    /// The widget that opens each layer above the background, from the bottom.
    pub(crate) fn floating(&self) -> impl Iterator<Item = (usize, Floating)> {
        self.present().filter_map(|at| Some((at, self.widgets[at].kind.floats?)))
    }

    /// The widget that opens its layer. Higher layers compare as greater.
    pub(crate) fn layer_root(&self, index: usize) -> Option<usize> {
        self.lineage(index).find(|&at| self.widgets[at].kind.floats.is_some())
    }

    pub(crate) fn scope(&self, index: usize) -> Rect {
        let widget = &self.widgets[index];
        let parent = self.parent(index).filter(|_| widget.kind.floats.is_none());
        part(parent.map_or(SCREEN, |parent| self.rect(parent)), widget.cell)
    }

    pub(crate) fn rect(&self, index: usize) -> Rect {
        part(self.scope(index), self.widgets[index].inset)
    }

    /// Its name, its value and its class. Each tells whose it is.
    pub(crate) fn texts(&self, index: usize) -> [Option<String>; 3] {
        let Content { name, value, class, .. } = &self.widgets[index].content;
        [(*name, 'n'), (value.as_deref(), 'v'), (Some(*class), 'c')]
            .map(|(word, tag)| Some(format!("{} {tag}{index}", word?)))
    }

    /// Its id and the name that its author gave it.
    pub(crate) fn authors_words(&self, index: usize) -> [Option<String>; 2] {
        let kind = &self.widgets[index].kind;
        [kind.id.map(|id| format!("w{id}")), kind.has_given_name.then(|| format!("given {index}"))]
    }

    pub(crate) fn tree(&self) -> Tree {
        let mut builder = TreeBuilder::new(WINDOW, self.exposure, self.widgets.len());
        let roots: Vec<_> = self.floating().map(|(root, _)| Some(root)).collect();
        let mut open = Vec::new();
        for index in self.present() {
            while open.pop_if(|last| Some(*last) != self.parent(index)).is_some() {
                builder.close();
            }
            let layer = roots.iter().position(|&root| root == self.layer_root(index));
            self.open(&mut builder, index, layer.map_or(0, |above| above + 1));
            open.push(index);
        }

        let background = Layer { rect: SCREEN, painted: SCREEN, ..Layer::default() };
        let above = self.floating().map(|(root, floating)| self.layer(root, floating));
        let clicked = self.present().filter(|&at| self.widgets[at].content.was_clicked);
        builder.finish(Window {
            handle: WINDOW,
            rect: SCREEN,
            layers: std::iter::once(background).chain(above).collect(),
            pointer_reach: POINTER_REACH,
            focus: self.focused.last().copied().map(handle),
            selection: 0..self.selected_characters,
            at_rest: true,
            gestures: clicked.map(|at| (handle(at), Gesture::Click)).collect(),
            ..Window::default()
        })
    }

    /// Each widget stirs its content into every pixel that it may touch, so that it shows through
    /// all but an opaque layer.
    pub(crate) fn picture(&self) -> Picture {
        let (width, scale) = (72, 0.75);
        let mut picture =
            Picture { window: WINDOW, width, pixels: vec![[0; 4]; width * width], scale };
        let floating = self.floating().map(|(root, it)| (Some(root), self.layer(root, it).opaque));
        for (root, opaque) in std::iter::once((None, Rect::default())).chain(floating) {
            picture.rows_mut(picture.patch(opaque)).for_each(|row| row.fill([1; 4]));
            let in_layer = || self.present().filter(move |&at| self.layer_root(at) == root);
            // A mask cannot tell an unmarked widget from a marked one that it overlaps.
            for index in in_layer().filter(|&at| !self.is_inside_mark(at)) {
                self.paint(&mut picture, index);
            }
            if self.exposure == Exposure::MarkedOnly && (root.is_none() || opaque.has_area()) {
                for index in in_layer().filter(|&at| self.is_inside_mark(at)) {
                    let patch = picture.patch(self.scope(index));
                    picture.rows_mut(patch).for_each(|row| row.fill([2; 4]));
                }
            }
            for index in in_layer().filter(|&at| self.is_inside_mark(at)) {
                self.paint(&mut picture, index);
            }
        }
        picture
    }

    fn open(&self, builder: &mut TreeBuilder, index: usize, layer: usize) {
        let Widget { kind, marks, content, state, .. } = &self.widgets[index];
        let ([name, value, class], [id, given_name]) =
            (self.texts(index), self.authors_words(index));
        builder.open(&NodeSpec {
            handle: handle(index),
            role: kind.role,
            class: class.as_deref(),
            id: id.as_deref(),
            given_name: given_name.as_deref(),
            name: name.as_deref(),
            labelled_by: kind.labelled_by.map(handle),
            piece_of: kind.piece_of.map(handle),
            value: value.as_deref(),
            limits: content.limit.map(|limit| (0.0, limit.into())),
            command: kind.command,
            row: kind.is_row,
            toggles: Toggles { checked: content.checked, ..Toggles::default() },
            traits: Traits {
                disabled: state.is_disabled,
                focusable: kind.role.is_control(),
                read_only: state.is_read_only,
                multiline: kind.is_multiline,
                password: kind.is_password,
            },
            rect: self.rect(index),
            layer,
            marks: *marks,
            scope: Some(self.scope(index)),
            ..NodeSpec::default()
        });
    }

    fn layer(&self, root: usize, floating: Floating) -> Layer {
        let area = self.scope(root);
        let solid = if floating == Floating::Tooltip { Rect::default() } else { area };
        Layer {
            rect: solid,
            painted: area.expand(PAINT_MARGIN),
            opaque: solid,
            modal: floating == Floating::Modal,
            popup: floating == Floating::Popup,
        }
    }

    fn paint(&self, picture: &mut Picture, index: usize) {
        let mut hasher = DefaultHasher::new();
        (index, &self.widgets[index].content, self.widgets[index].state).hash(&mut hasher);
        let [a, b, c, d, ..] = hasher.finish().to_le_bytes();
        let ink = u32::from_le_bytes([a, b, c, d]);
        for row in picture.rows_mut(picture.patch(self.rect(index).expand(PAINT_MARGIN))) {
            for pixel in row {
                *pixel = (u32::from_le_bytes(*pixel) ^ ink).to_le_bytes();
            }
        }
    }
}

/// One line, with only what is set, so that a failing case can be read.
impl fmt::Debug for Widget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, kind, marks, content, state, is_present, cell, inset } = self;
        let facts = format!("{kind:?} {marks:?} {content:?} {state:?}");
        let facts = facts.split(['{', '}', ',']).map(str::trim).filter(|fact| {
            fact.contains(':') && !["None", "false", "Open"].iter().any(|it| fact.ends_with(it))
        });
        let [cell, inset] = [cell, inset].map(|it| [it.min.x, it.min.y, it.max.x, it.max.y]);
        let (facts, absent) = (facts.collect::<Vec<_>>().join(", "), ["absent ", ""]);
        write!(f, "{}depth {depth}, {facts}, {cell:?}, {inset:?}", absent[usize::from(*is_present)])
    }
}

pub(crate) fn handle(index: usize) -> Handle {
    Handle(index as u64)
}

pub(crate) fn index_of(handle: Handle) -> usize {
    handle.0.try_into().unwrap()
}

fn part(whole: Rect, fractions: Rect) -> Rect {
    let Rect { min, max } = fractions;
    Rect { min: whole.at(min.x, min.y), max: whole.at(max.x, max.y) }.within(whole)
}
