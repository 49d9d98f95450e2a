//! The Rust that would make a sheet's edits: a function for each marked scope, which takes the
//! app's own mark and so keeps its restrictions.
//!
//! Text from apps and clients is only ever written quoted, and so on one line.

use std::{collections::HashSet, fmt::Write};

use transom_core::edit::{Key, Kind, Part, Property, Sheet};

/// The most of an id that goes into a function's name.
const MAX_NAME_CHARS: usize = 40;

pub(crate) fn code_for(sheet: &Sheet) -> String {
    let mut code = Code { sheet, text: String::new(), depth: 0, names: HashSet::new() };
    for part in sheet.parts().iter().filter(|part| !part.kind.is_inserted()) {
        code.marked(part);
    }
    code.text.trim_start().to_owned()
}

struct Code<'a> {
    sheet: &'a Sheet,
    text: String,
    depth: usize,
    names: HashSet<String>,
}

impl Code<'_> {
    fn marked(&mut self, part: &Part) {
        let mark = match &part.name {
            Some(name) => format!("the mark {name:?}"),
            None => format!("the mark of {part} alone"),
        };
        if part.is_removed {
            return self.line(&format!("\n// Delete {mark}, with all that it shows."));
        }
        if part.settings.is_empty() && part.start.is_empty() && part.end.is_empty() {
            return;
        }
        let (name, sized) = (self.name_for(part), sized("mark", part));
        let is_scope = part.kind == Kind::Scope;
        let (method, generics, param, result) = if is_scope {
            ("show", "<R>", "contents: impl FnOnce(&mut egui::Ui) -> R,", "egui::InnerResponse<R>")
        } else {
            ("add", "", "widget: impl egui::Widget,", "egui::Response")
        };

        self.line(&format!("\n// Call this in place of `{method}` on {mark}."));
        self.block(&format!("fn {name}{generics}("), &format!(") -> {result} {{"), |code| {
            code.lines(&["mark: transom::Mark<'_>,", "ui: &mut egui::Ui,", param]);
        });
        self.block("", "}", |code| {
            code.block(&format!("{sized}.{method}(ui, |ui: &mut egui::Ui| {{"), "})", |code| {
                code.giving(part, if is_scope { "contents(ui)" } else { "ui.add(widget)" });
            });
        });
    }

    fn inserted(&mut self, keys: &[Key]) {
        let sheet = self.sheet;
        for part in keys.iter().filter_map(|&key| sheet.part(key)) {
            let id = part.name.as_deref().unwrap_or_default();
            let mark = sized(&format!("transom::mark({id:?})"), part);
            let widget = match part.kind {
                Kind::Label => format!("egui::Label::new({:?})", part.text()),
                Kind::Button => format!("egui::Button::new({:?})", part.text()),
                Kind::Separator => "egui::Separator::default()".to_owned(),
                Kind::Group | Kind::Scope | Kind::Widget => {
                    self.group(&mark, part);
                    continue;
                }
            };
            if dressing(part).is_empty() {
                self.line(&format!("{mark}.add(ui, {widget});"));
            } else {
                self.block(&format!("{mark}.add(ui, |ui: &mut egui::Ui| {{"), "});", |code| {
                    code.giving(part, &format!("ui.add({widget})"));
                });
            }
        }
    }

    fn group(&mut self, mark: &str, part: &Part) {
        self.block(&format!("{mark}.show(ui, |ui| {{"), "});", |code| {
            code.lines(&dressing(part));
            match [&*part.start, &*part.end].concat().as_slice() {
                [] => code.line("ui.group(|_| {});"),
                keys => code.block("ui.group(|ui| {", "});", |code| code.inserted(keys)),
            }
            code.lines(background(part).as_slice());
        });
    }

    /// The body of a mark's closure, which gives what `contents` does.
    fn giving(&mut self, part: &Part, contents: &str) {
        self.lines(&dressing(part));
        self.inserted(&part.start);
        let background = background(part);
        if part.end.is_empty() && background.is_none() {
            return self.line(contents);
        }
        self.line(&format!("let inner = {contents};"));
        self.inserted(&part.end);
        self.lines(background.as_slice());
        self.line("inner");
    }

    fn name_for(&mut self, part: &Part) -> String {
        let id: String = part.name.iter().flat_map(|it| it.chars()).take(MAX_NAME_CHARS).collect();
        let words = id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let stem = ["edited"].into_iter().chain(words).collect::<Vec<_>>().join("_").to_lowercase();
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    fn block(&mut self, open: &str, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(close);
    }

    fn lines(&mut self, lines: &[impl AsRef<str>]) {
        for line in lines {
            self.line(line.as_ref());
        }
    }

    fn line(&mut self, line: &str) {
        if !line.is_empty() {
            // Writing to a `String` cannot fail.
            let _ = writeln!(self.text, "{:indent$}{line}", "", indent = 4 * self.depth);
        }
    }
}

fn sized(mark: &str, part: &Part) -> String {
    let call = |property| Some(format!(".{property}({:?})", part.number(property)?));
    let calls = [Property::Width, Property::Height].into_iter().filter_map(call);
    calls.fold(mark.to_owned(), |mark, call| mark + &call)
}

/// What comes first in the closure.
fn dressing(part: &Part) -> Vec<String> {
    let mut lines = Vec::new();
    if part.is_off(Property::Visible) {
        lines.push("ui.set_invisible();".to_owned());
    }
    if part.is_off(Property::Enabled) {
        lines.push("ui.disable();".to_owned());
    }
    if let Some(spacing) = part.number(Property::Spacing) {
        lines.push(format!("ui.spacing_mut().item_spacing = egui::Vec2::splat({spacing:?});"));
    }
    if let Some(opacity) = part.number(Property::Opacity) {
        lines.push(format!("ui.multiply_opacity({opacity:?});"));
    }
    if let Some(color) = color(part, Property::TextColor) {
        lines.push(format!("ui.visuals_mut().override_text_color = Some({color});"));
    }
    if let Some(color) = color(part, Property::FillColor) {
        lines.extend([
            format!("let fill = {color};"),
            "ui.visuals_mut().widgets.inactive.weak_bg_fill = fill;".to_owned(),
            "ui.visuals_mut().widgets.inactive.bg_fill = fill;".to_owned(),
            "ui.visuals_mut().text_edit_bg_color = Some(fill);".to_owned(),
        ]);
    }
    if part.color(Property::BackgroundColor).is_some() {
        let size = [Property::Width, Property::Height].map(|it| part.number(it));
        if size != [None; 2] {
            let [width, height] = size.map(Option::unwrap_or_default);
            lines.push(format!("ui.set_min_size(egui::vec2({width:?}, {height:?}));"));
        }
        lines.push("let background = ui.painter().add(egui::Shape::Noop);".to_owned());
    }
    lines
}

/// What comes last, once the size is known.
fn background(part: &Part) -> Option<String> {
    let color = color(part, Property::BackgroundColor)?;
    let shape = format!("egui::Shape::rect_filled(ui.min_rect(), 0.0, {color})");
    Some(format!("ui.painter().set(background, {shape});"))
}

fn color(part: &Part, property: Property) -> Option<String> {
    Some(match part.color(property)? {
        [r, g, b, u8::MAX] => format!("egui::Color32::from_rgb({r}, {g}, {b})"),
        [r, g, b, a] => format!("egui::Color32::from_rgba_unmultiplied({r}, {g}, {b}, {a})"),
    })
}
