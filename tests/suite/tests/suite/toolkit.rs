//! What egui and its hosts really send and expect.

use std::{path::Path, sync::Arc};

use egui::{
    Color32, ColorImage, Context, DroppedFile, Event, Key, Modifiers, RawInput, Role,
    TextureOptions,
};
use serde_json::json;
use transom::{AgentExt, Command, Commands, Grant, Host, Needs, NoParams, Tier, testing::Harness};

use crate::fixture::{App, app, app_with, assert_has, assert_lacks, terms};

/// An app with a text field, whose state is the shortcuts that have run.
fn with_shortcuts(all: &[&'static str]) -> App<Vec<&'static str>> {
    let add = |commands: Commands<_>, (number, &keys): (usize, &&'static str)| {
        let run = move |ran: &mut Vec<_>, NoParams {}| {
            ran.push(keys);
            Ok(())
        };
        let command = Command::new(&format!("c{number}"), keys, Needs::to_act(Tier::Open), run);
        commands.command(command.shortcut(keys))
    };
    let commands = all.iter().enumerate().fold(Commands::new(), add);
    let mut text = String::from("a");
    app_with(terms().commands(commands), Vec::new(), move |ui, _| {
        ui.text_edit_singleline(&mut text).agent_id("field");
    })
}

fn stroke(key: Key, physical: Key, modifiers: Modifiers, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(physical), pressed, repeat: false, modifiers }
}

/// As `egui-winit` reports it: the press of the key is replaced, and its release is not.
fn clipboard_chord(event: Event, key: Key) -> [Event; 4] {
    let [down, up] = [Modifiers::COMMAND, Modifiers::NONE].map(Event::ModifiersChanged);
    [down, event, stroke(key, key, Modifiers::COMMAND, false), up]
}

#[test]
fn a_clipboard_key_runs_its_command_except_in_a_text_field() {
    let mut app = with_shortcuts(&["Mod+C", "Mod+X", "Mod+V"]);
    app.person(clipboard_chord(Event::Copy, Key::C));
    app.person(clipboard_chord(Event::Cut, Key::X));
    app.person(clipboard_chord(Event::Paste("b".into()), Key::V));
    app.press("Mod+C");
    assert_eq!(*app.state(), ["Mod+C", "Mod+X", "Mod+V", "Mod+C"]);

    app.ok("ui.focus", json!({ "id": "field" }));
    app.press("Mod+A Mod+C End Mod+V");
    app.person(clipboard_chord(Event::Paste("b".into()), Key::V));
    assert_eq!((app.text("id=field").as_str(), app.state().len()), ("aab", 4));
}

#[test]
fn a_copy_that_the_app_asks_its_host_for_runs_no_command() {
    let mut app = with_shortcuts(&["Mod+C"]);
    app.person([Event::Copy]);
    assert!(app.state().is_empty());
    app.person([Event::ModifiersChanged(Modifiers::COMMAND), Event::Copy]);
    app.person([Event::Copy]);
    assert_eq!(*app.state(), ["Mod+C"]);
}

#[test]
fn a_shortcut_on_a_sign_that_takes_shift_runs_by_either_name() {
    let mut app = with_shortcuts(&["Mod++", "Mod+Shift+1", "Mod+2", "Mod+Z"]);
    let held = Modifiers::COMMAND | Modifiers::SHIFT;
    for (key, physical) in [
        (Key::Plus, Key::Equals),
        (Key::Exclamationmark, Key::Num1),
        (Key::Num2, Key::Num2),
        (Key::Z, Key::Y),
    ] {
        app.person([true, false].map(|pressed| stroke(key, physical, held, pressed)));
    }
    assert_eq!(*app.state(), ["Mod++", "Mod+Shift+1"]);
}

#[test]
fn a_sign_that_egui_has_no_key_for_runs_its_command_or_is_typed_and_else_is_unsupported() {
    let mut app = with_shortcuts(&["Mod+*"]).granted(Grant::EVERYTHING);
    app.press("Mod+*");
    let fault = app.refused("unsupported", "ui.press", json!({ "keys": "Mod+@" }));
    assert_has(&fault.message, "egui has no key Mod+@");
    app.ok("ui.focus", json!({ "id": "field" }));
    app.press("End *");
    assert_eq!((app.text("id=field"), app.state().clone()), ("a*".to_owned(), vec!["Mod+*"]));
}

#[test]
fn a_dropped_file_is_the_persons_doing() {
    #[derive(Debug)]
    struct File;

    impl DroppedFile for File {
        fn path(&self) -> &Path {
            "a.txt".as_ref()
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            Ok(Vec::new())
        }
    }

    /// Plays the host, for which a drop is no event.
    struct Dropper(bool);

    impl egui::Plugin for Dropper {
        fn debug_name(&self) -> &'static str {
            "dropper"
        }

        fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
            if std::mem::take(&mut self.0) {
                input.dropped_files.push(Arc::new(File));
            }
        }
    }

    let host = Host::new([200.0, 100.0], |ctx| {
        ctx.add_plugin(Dropper(false));
        let (agents, mut files) = (terms().start(ctx)?, 0);
        Ok(move |ui: &mut egui::Ui| {
            agents.serve(&mut ());
            files += ui.input(|input| input.raw.dropped_files.len());
            ui.label(format!("{files} files"));
        })
    });
    let mut app = Harness::new(host).unwrap();
    let subscription = app.call("events.subscribe", json!({ "verb": "changed" })).unwrap();
    app.context().with_plugin(|dropper: &mut Dropper| dropper.0 = true);
    app.context().request_repaint();
    let polled = app.call("events.poll", subscription).unwrap();
    assert_eq!(polled["events"][0]["by"], "person", "{polled}");
}

#[test]
fn a_headless_app_takes_an_image_as_large_as_a_photo() {
    let mut app = app(None, |ui, photo| {
        let image = || ColorImage::filled([4000, 8], Color32::RED);
        let load = || ui.load_texture("photo", image(), TextureOptions::LINEAR);
        let id = photo.get_or_insert_with(load).id();
        ui.image((id, egui::vec2(40.0, 40.0)));
    });
    assert!(app.screenshot(json!({})).has(Color32::RED));
}

#[test]
fn a_field_that_its_author_calls_a_password_is_private_even_if_shown() {
    let mut app = app([String::from("hunter2"), String::new()], |ui, [password, phone]| {
        ui.text_edit_singleline(password).agent_id("password").agent_role(Role::PasswordInput);
        ui.text_edit_singleline(phone).agent_id("phone").agent_role(Role::PhoneNumberInput);
    });
    app.fill("id=phone", "555");
    app.refused("forbidden", "ui.get", json!({ "id": "password" }));
    let outline = app.outline();
    assert_lacks(&outline, "hunter2");
    assert_has(&outline, r#"[id=phone] [value="555"]"#);
}

#[test]
fn stats_count_the_frames_and_the_requests_of_each_reason() {
    let mut app = app(0, |ui, wanted| {
        (0..std::mem::take(wanted)).for_each(|_| ui.request_repaint_after_secs(0.001));
    })
    .granted(Grant::EVERYTHING);
    app.ok("ui.wait", json!({ "for": "idle" }));
    app.ok("app.stats", json!({ "reset": true }));
    app.change(|wanted| *wanted = 3);
    let stats = app.ok("app.stats", json!({}));
    let mut wakes = stats["wakes"].as_object().unwrap().iter();
    let own = wakes.find(|(place, _)| place.starts_with("toolkit.rs:")).map(|(_, own)| own);
    assert_eq!(own, Some(&json!({ "frames": 1, "requests": 3 })), "{stats}");
}

#[test]
fn a_screenshot_does_not_catch_a_menu_fading_in() {
    let mut app = app((), |ui, ()| {
        ui.menu_button("File", |ui| {
            let (_, rect) = ui.allocate_space(egui::vec2(40.0, 40.0));
            ui.painter().rect_filled(rect, 0.0, Color32::RED);
        });
    });
    app.click("text=File");
    assert!(app.screenshot(json!({})).has(Color32::RED));
}

#[test]
fn the_mask_of_a_window_leaves_what_is_beside_it() {
    let mut app = app(false, |ui, is_open| {
        ui.checkbox(is_open, "Statement");
        let corner = egui::Area::new(egui::Id::unique("corner")).order(egui::Order::Foreground);
        corner.fixed_pos([340.0, 280.0]).show(ui.ctx(), |ui| ui.label("Saved"));
        let beside = egui::Rect::from_min_size(egui::pos2(300.0, 250.0), egui::vec2(20.0, 20.0));
        ui.painter().rect_filled(beside, 0.0, Color32::RED);
        transom::mark("billing").protected().show(ui, |ui| {
            let window = egui::Window::new("Sums").fixed_size([160.0, 60.0]).open(is_open);
            window.default_pos([0.0, 100.0]).show(ui.ctx(), |ui| ui.label("4111"));
        });
    })
    .granted(Grant::OPERATOR);
    app.click("text=Statement");
    app.ok("ui.wait", json!({ "for": "idle" }));
    assert!(app.screenshot(json!({})).has(Color32::RED));
}
