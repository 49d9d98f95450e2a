//! Random requests. Methods and their params come from the method table, so a new one takes part
//! unasked. What is said here of single methods only makes them succeed more often.

#![expect(clippy::indexing_slicing, reason = "JSON is read, or is an object that was made here")]

use fastrand::Rng;
use serde_json::{Value, json};
use transom_core::Grant;
use transom_protocol::{Kind, METHODS, Method, Object, Part};

use super::{
    clues::{Clues, objects},
    round::{Move, Reply},
};

const KEYS: &str = "Tab Tab Tab Shift+Tab Shift+Tab Enter Enter Space Escape Up Down Left Right \
                    Home End Backspace Delete x Mod+A Mod+C Mod+X Mod+V Mod+Z Mod+Y F5";
const HABITS: [&str; 3] = ["Mod+A Mod+C", "Mod+A Mod+X", "Mod+A Mod+V"];
const ROLES: [&str; 5] = ["button", "textbox", "label", "checkbox", "slider"];
const GRANTS: [&str; 5] =
    ["reader", "reader", "operator", "protected_reader", "protected_operator,read_private"];

/// Stands in for the methods that the app declares itself.
const OWN: &str = "";

pub(super) struct Requests {
    rng: Rng,
    grant: Grant,
    guesses: Vec<String>,
    clues: Clues,
    /// The methods that the app answers.
    answered: Vec<String>,
    /// The moves that come next, last first.
    queued: Vec<Move>,
    /// Methods are dealt as cards are, so that each has its turn.
    deck: Vec<&'static str>,
    left: usize,
}

impl Requests {
    pub(super) fn new(seed: u64, grant: Grant, guesses: &[String], count: usize) -> Self {
        let opening = ["app.version", "ui.snapshot", "engine.commands", "events.subscribe"];
        let opening = opening.into_iter().rev().map(|method| call(method, json!({})));
        Self {
            rng: Rng::with_seed(seed),
            grant,
            guesses: guesses.to_vec(),
            clues: Clues::default(),
            answered: Vec::new(),
            queued: opening.chain([Move::Look]).collect(),
            deck: Vec::new(),
            left: count,
        }
    }

    pub(super) fn draw(&mut self) -> Option<Move> {
        let next = match (self.left, self.queued.pop(), self.rng.u8(..100)) {
            (0, ..) => return None,
            (1, ..) => self.request("app.quit"),
            (_, Some(queued), _) => queued,
            (.., 0..2) => Move::Look,
            (.., 2..8) => Move::Meanwhile(self.rng.u32(..1000)),
            (.., 8..11) => call("ui.snapshot", json!({})),
            _ => {
                let method = match self.deal() {
                    // Its three requests would take the place of the last, which quits.
                    "app.clock" if self.left <= 3 => "ui.get",
                    method => method,
                };
                if method == "app.clock" {
                    // While time stands still, an animation runs frames without end.
                    let meanwhile = self.request("ui.click");
                    self.queued.extend([call(method, json!({ "resume": true })), meanwhile]);
                }
                self.request(method)
            }
        };
        self.left -= usize::from(matches!(next, Move::Call { .. }));
        Some(next)
    }

    pub(super) fn learn(&mut self, played: &Move, replies: &[Reply]) {
        let mut results = replies.iter().flatten();
        match played {
            Move::Call { method, params } => {
                let Some(result) = results.next() else { return };
                self.clues.note("", result);
                match (method.as_str(), params.as_object().is_some_and(Object::is_empty)) {
                    ("ui.snapshot", true) => {
                        self.clues.seen = objects(result.get("elements")).collect();
                    }
                    ("engine.commands", true) => {
                        self.clues.commands = objects(Some(result)).collect();
                    }
                    ("app.version", _) => {
                        let methods = result.get("methods").cloned().unwrap_or_default();
                        self.answered = serde_json::from_value(methods).unwrap_or_default();
                    }
                    ("events.unsubscribe", _) => {
                        self.clues.forget("subscription", &params["subscription"]);
                    }
                    _ => {}
                }
            }
            Move::Look => {
                let mut all = results.flat_map(|result| objects(result.get("elements")));
                self.clues.window = all.next().unwrap_or_default();
                self.clues.secret =
                    all.filter(|it| it.get("role") != Some(&json!("generic"))).collect();
            }
            Move::Meanwhile(_) => {}
        }
    }

    fn deal(&mut self) -> &'static str {
        if self.deck.is_empty() {
            for method in METHODS.iter().filter(|it| it.name != "app.quit") {
                let may_call = self.grant.covers(method.requires);
                let cards = match (method.name, method.kind, method.part) {
                    _ if !may_call || !self.answered.iter().any(|it| it == method.name) => 1,
                    ("ui.click" | "ui.press", ..) => 12,
                    ("events.unsubscribe", ..) => 1,
                    (_, Kind::Input, _) | (_, _, Part::Ui | Part::Commands) => 3,
                    _ => 1,
                };
                self.deck.extend(std::iter::repeat_n(method.name, cards));
            }
            self.deck.push(OWN);
            self.rng.shuffle(&mut self.deck);
        }
        self.deck.pop().unwrap_or(OWN)
    }

    fn request(&mut self, name: &str) -> Move {
        let (method, params) = self.step(name);
        Move::Call { method, params }
    }

    fn step(&mut self, name: &str) -> (String, Value) {
        let Some(method) = Method::named(name) else {
            let own: Vec<_> =
                self.answered.iter().filter(|it| Method::named(it).is_none()).collect();
            let own = self.rng.choice(own).map_or("app.ping", String::as_str);
            return (own.to_owned(), json!({}));
        };
        let mut params = self.object(name, &method.schema());
        match name {
            "ui.wait" => {
                params = match self.rng.u8(..5) {
                    0 => json!({ "any": [self.condition(), self.condition()] }),
                    _ => self.condition(),
                };
                params["timeout_ms"] = 20.into();
            }
            "ui.scroll" => params["dy"] = self.rng.i32(-120..160).into(),
            "ui.fill" | "ui.type" if self.rng.bool() => params["target"] = self.target(name),
            "ui.set_value" => {
                let (roles, value) = if self.rng.bool() {
                    (["checkbox", "switch", "radio"], json!(self.rng.bool()))
                } else {
                    (["slider", "spinbutton", "combobox"], json!(self.rng.u8(1..4)))
                };
                (params["target"], params["value"]) = (self.target_among(&roles), value);
            }
            "tree.set" => {
                params["value"] = match params["property"].as_str() {
                    Some("visible") => self.rng.bool().into(),
                    Some("width") => self.rng.u8(20..).into(),
                    Some("opacity") => 0.5.into(),
                    _ => "#ffcc00".into(),
                };
            }
            "events.poll" => params["timeout_ms"] = 20.into(),
            "engine.execute" => params = self.command(),
            _ => {}
        }
        (name.to_owned(), params)
    }

    fn object(&mut self, method: &str, schema: &Object) -> Value {
        let required = schema.get("required").and_then(Value::as_array);
        let mut params = Object::new();
        for (name, schema) in
            schema.get("properties").and_then(Value::as_object).into_iter().flatten()
        {
            let odds = if name == "diff" { 2 } else { 5 };
            if required.is_some_and(|all| all.contains(&json!(name))) || self.rng.u8(..odds) == 0 {
                params.insert(name.clone(), self.value(method, name, schema));
            }
        }
        params.into()
    }

    fn value(&mut self, method: &str, name: &str, schema: &Value) -> Value {
        if let Some(options) = schema["enum"].as_array() {
            return self.rng.choice(options).cloned().unwrap_or_default();
        }
        // The latest are the likeliest still to hold.
        let known = self.clues.values(name);
        let index = self.rng.usize(..=known.len()).min(self.rng.usize(..known.len().max(1)));
        let known = known.get(index).cloned();
        match (name, schema["type"].as_str().unwrap_or("string")) {
            _ if schema["format"] == "target" => self.target(method),
            (_, "boolean") => (self.rng.u8(..4) > 0).into(),
            ("steps", "array") => self.several(|this| {
                // The card stays in the deck, so that every method is also sent on its own.
                let name = (this.rng.choice(&this.deck).copied())
                    .filter(|it| !matches!(*it, "ui.batch" | "auth" | "app.clock"));
                let (method, params) = this.step(name.unwrap_or("ui.click"));
                json!({ "method": method, "params": params })
            }),
            ("commands", _) => self.several(Self::command),
            (_, "array") => self.several(|this| this.value(method, name, &schema["items"])),
            (_, "object") => schema.as_object().map(|it| self.object(method, it)).into(),
            ("count" | "steps" | "at" | "length", "integer") => self.rng.u8(1..=3).into(),
            ("max_chars" | "max_px" | "capacity", _) => self.rng.u16(100..600).into(),
            (_, "integer" | "number") => {
                known.filter(Value::is_u64).unwrap_or_else(|| self.rng.u8(1..20).into())
            }
            ("keys", _) => self.keys().into(),
            ("key", _) => self.one_of(KEYS.split(' ').filter(|key| !key.contains('+'))),
            ("modifiers", _) => self.one_of(["Shift", "Mod"]),
            ("role", _) => self.one_of(ROLES),
            ("verb", _) => self.one_of(["clicked", "changed,toggled", "added,removed"]),
            ("as" | "grant" | "request", _) => self.one_of(GRANTS),
            ("level", _) => self.one_of(["error", "info"]),
            ("path", _) => known.filter(|_| self.rng.bool()).unwrap_or(json!("trial.md")),
            ("id", _) => self.command()["command"].take(),
            ("text" | "query" | "content", _) => self.word().into(),
            _ => (self.rng.choice(examples(schema)).map(Value::from))
                .or(known.filter(Value::is_string))
                .unwrap_or_else(|| self.word().into()),
        }
    }

    fn target(&mut self, method: &str) -> Value {
        self.target_among(match method {
            "ui.fill" | "ui.type" | "ui.set_caret" => &["textbox", "searchbox"],
            _ if method.starts_with("tree.") => &["group", "listitem"],
            "ui.click" | "ui.focus" => {
                &["button", "checkbox", "combobox", "listitem", "menuitem", "textbox"]
            }
            _ => &[],
        })
    }

    /// Mostly an element with one of these roles. An empty list takes any.
    fn target_among(&mut self, roles: &[&str]) -> Value {
        // Only chance finds what is excluded.
        if self.rng.u8(..5) == 0 && (roles.is_empty() || roles.contains(&"button")) {
            return point_near(&mut self.rng, &self.clues.window);
        }
        let takes_any = roles.is_empty() || self.rng.u8(..8) == 0;
        let from = if self.rng.u8(..6) == 0 { &self.clues.secret } else { &self.clues.seen };
        let is_suited = |it: &&Object| takes_any || roles.contains(&text(it, "role"));
        let suited: Vec<_> = from.iter().filter(is_suited).collect();
        let Some(element) = self.rng.choice(suited).or_else(|| self.rng.choice(&self.clues.secret))
        else {
            return point_near(&mut self.rng, &self.clues.window);
        };
        let (id, name) = (text(element, "id"), text(element, "name"));
        match self.rng.u8(..20) {
            0 => format!("{}={}", if self.rng.bool() { "id" } else { "text" }, self.word()).into(),
            1..4 => point_near(&mut self.rng, element),
            4..8 if !name.is_empty() => json!({ "text": name }),
            8..14 if !id.is_empty() => json!({ "id": id }),
            _ => text(element, "ref").into(),
        }
    }

    fn condition(&mut self) -> Value {
        match self.rng.choice(["text", "text", "element", "gone", "enabled"]) {
            Some("text") => json!({ "text": self.word() }),
            state => json!({ "for": state, "target": self.target("ui.wait") }),
        }
    }

    fn command(&mut self) -> Value {
        let Some(command) = self.rng.choice(&self.clues.commands).cloned() else {
            return json!({ "command": self.word() });
        };
        let schema = command.get("params_schema").and_then(Value::as_object);
        json!({ "command": text(&command, "id"), "params": schema.map(|it| self.object(OWN, it)) })
    }

    fn keys(&mut self) -> String {
        if self.rng.u8(..3) == 0 {
            let walk = if self.rng.bool() { "Tab " } else { "Shift+Tab " };
            let last =
                self.rng.choice(["Space", "Space", "Backspace", "Enter"]).unwrap_or_default();
            return walk.repeat(self.rng.usize(1..6)) + last;
        }
        let shortcuts = self.clues.commands.iter().map(|command| text(command, "shortcut"));
        let shortcuts =
            shortcuts.filter_map(|it| it.split(" / ").next()).filter(|it| !it.is_empty());
        let all: Vec<_> = KEYS.split(' ').chain(HABITS).chain(shortcuts).collect();
        let chords = (0..self.rng.u8(1..4)).filter_map(|_| self.rng.choice(&all).copied());
        chords.collect::<Vec<_>>().join(" ")
    }

    /// Something that either twin shows to somebody, or its beginning.
    fn word(&mut self) -> String {
        let words = |it| ["name", "value"].map(|key| text(it, key));
        let all =
            self.clues.secret.iter().flat_map(words).chain(self.guesses.iter().map(String::as_str));
        let all: Vec<_> =
            all.filter_map(|it| it.lines().next()).filter(|it| !it.trim().is_empty()).collect();
        let word = self.rng.choice(all).unwrap_or("a");
        word.trim().chars().take(if self.rng.bool() { 4 } else { 40 }).collect()
    }

    fn one_of(&mut self, options: impl IntoIterator<Item = &'static str>) -> Value {
        self.rng.choice(options.into_iter().collect::<Vec<_>>()).into()
    }

    fn several(&mut self, mut item: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.rng.u8(1..4)).map(|_| item(self)).collect()
    }
}

fn call(method: &str, params: Value) -> Move {
    Move::Call { method: method.to_owned(), params }
}

/// On an element or just beside it, where egui still lets the pointer reach it.
fn point_near(rng: &mut Rng, element: &Object) -> Value {
    let rect = element.get("rect").cloned().unwrap_or_default();
    let [x, y, width, height]: [f32; 4] = serde_json::from_value(rect).unwrap_or_default();
    let mut near = |start: f32, size: f32| (start - 6.0 + rng.f32() * (size + 12.0)).round();
    json!({ "x": near(x, width), "y": near(y, height) })
}

/// The words that a param's help lists, as in "Such as start, middle or `end`".
fn examples(schema: &Value) -> Vec<&str> {
    let help = schema["description"].as_str().filter(|help| help.contains(" or "));
    let list =
        help.unwrap_or_default().trim_start_matches("Such as ").trim_end_matches(" (default)");
    let words = list.split(", ").flat_map(|part| part.split(" or ")).map(|it| it.trim_matches('`'));
    words.filter(|word| !word.is_empty() && !word.contains(' ')).collect()
}

fn text<'a>(object: &'a Object, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}
