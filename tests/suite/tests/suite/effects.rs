//! What each method does to the sample app.

use std::time::Duration;

use egui::Color32;
use serde_json::json;
use tracing_subscriber::prelude::*;
use transom::{AgentExt, Grant, Library, Logs, Tier};
use transom_protocol::METHODS;

use crate::fixture::{App, app, app_with, assert_has, assert_lacks, notes, terms};

/// One test for each method, and one that none is missing.
macro_rules! effects {
    ($($method:literal fn $name:ident($app:pat_param) $body:block)*) => {
        $(#[test] fn $name() { let $app = &mut notes(); $body })*

        #[test]
        fn every_method_has_a_test_of_its_effect() {
            let untested: Vec<_> = METHODS.iter().filter(|it| ![$($method),*].contains(&it.name)).collect();
            assert!(untested.is_empty(), "{untested:?}");
        }
    };
}

const HIGHLIGHT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x00);

fn with_manual() -> (App<()>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let terms = terms().docs(Library::new().user_folder(folder.path()));
    (app_with(terms, (), |_, ()| ()), folder)
}

effects! {
    "auth" fn auth_greets_a_known_caller(app) {
        assert_eq!(app.ok("auth", json!({})), json!({}));
    }

    "app.ping" fn ping_answers_pong(app) {
        assert_eq!(app.ok("app.ping", json!({})), "pong");
    }

    "app.version" fn version_lists_only_the_methods_that_the_app_has(app) {
        let version = app.ok("app.version", json!({}));
        assert_eq!((&version["name"], &version["protocol"]), (&json!("test"), &json!(1)));
        assert_has(&version["methods"].to_string(), "ui.scene");
        assert_lacks(&version["methods"].to_string(), "docs.save");
    }

    "agent.grant" fn grant_lists_the_callers_capabilities(_) {
        let grant = notes().granted(Grant::OPERATOR).ok("agent.grant", json!({}));
        assert_eq!(grant, json!({ "grant": ["read", "act"] }));
    }

    "agent.activity" fn activity_holds_acts_and_refusals_but_no_typed_text(_) {
        let mut app = notes().granted(Grant::OPERATOR);
        app.fill("id=notes.title", "a secret plan");
        app.click("listitem=a secret plan");
        app.refused("needs_grant", "ui.click", json!({ "id": "billing.pay" }));
        let activity = app.ok("agent.activity", json!({}))["activity"].take();
        assert_eq!(activity[0], json!({ "method": "ui.fill", "subject": "notes.title" }));
        assert_eq!(activity[2], json!({ "method": "ui.click", "subject": "billing.pay", "refusal": "needs_grant" }));
        assert_lacks(&activity.to_string(), "secret");
    }

    "ui.snapshot" fn snapshot_outlines_the_app_and_counts_generations(app) {
        let first = app.ok("ui.snapshot", json!({}));
        assert_has(first["tree"].as_str().unwrap(), r#"[id=notes.title] [value="Groceries"]"#);
        let title = first["elements"].as_array().unwrap().iter().find(|it| it["id"] == "notes.title").unwrap();
        assert_eq!((&title["role"], &title["name"]), (&json!("textbox"), &json!("Title")));
        assert_eq!(app.ok("ui.snapshot", json!({}))["generation"], 2);
    }

    "ui.access" fn access_says_what_a_grant_may_do_with_each_element(app) {
        let access = app.ok("ui.access", json!({ "as": "reader" }));
        let title = access["elements"].as_array().unwrap().iter().find(|it| it["id"] == "notes.title").unwrap();
        assert_eq!((&title["read"], &title["act"]), (&json!(true), &json!(false)));
    }

    "ui.find" fn find_gives_the_matches_and_how_many_more_there_are(app) {
        let found = app.ok("ui.find", json!({ "role": "listitem", "text": "R", "limit": 1 }));
        assert_eq!((&found["elements"][0]["name"], &found["more"]), (&json!("Groceries"), &json!(3)));
    }

    "ui.get" fn get_reads_every_property(app) {
        app.click("id=notes.pinned");
        app.ok("ui.focus", json!({ "id": "notes.title" }));
        for (target, what, value) in [
            ("id=notes.title", "text", json!("Groceries")),
            ("id=notes.add", "text", json!("New Note")),
            ("id=notes.title", "name", json!("Title")),
            ("id=notes.folder", "value", json!("Personal")),
            ("id=notes.add", "enabled", json!(true)),
            ("id=notes.add", "visible", json!(true)),
            ("id=notes.title", "focused", json!(true)),
            ("id=notes.pinned", "checked", json!(true)),
            ("listitem=Bike repair", "selected", json!(false)),
            ("text=Pinned", "role", json!("checkbox")),
        ] {
            assert_eq!(app.get(target, what), value, "{what} of {target}");
        }
        assert_eq!(app.get("id=notes.add", "element")["rect"], app.get("id=notes.add", "rect"));
    }

    "ui.wait" fn wait_follows_a_slow_job_in_every_form(app) {
        app.click("id=notes.sync");
        app.ok("ui.wait", json!({ "id": "notes.progress" }));
        let first = app.ok("ui.wait", json!({ "any": [{ "text": "Failed" }, { "text": "Synced" }] }));
        assert_eq!(first["matched"], 1);
        assert!(first["elapsed_ms"].as_u64().unwrap() > 1000);
        for state in ["idle", "gone", "enabled"] {
            app.click("id=notes.sync");
            let target = [("gone", "id=notes.progress"), ("enabled", "id=notes.sync")].into_iter().find(|it| it.0 == state);
            app.ok("ui.wait", json!({ "for": state, "target": target.map(|it| it.1) }));
            assert_eq!(app.text("id=notes.status"), "Synced", "{state}");
        }
    }

    "ui.hit_test" fn hit_test_names_what_is_in_the_way(app) {
        assert_eq!(app.ok("ui.hit_test", json!({ "id": "notes.add" }))["reachable"], true);
        app.click("id=notes.delete");
        let hit = app.ok("ui.hit_test", json!({ "id": "notes.add" }));
        assert_eq!((&hit["reachable"], &hit["covered_by"]["role"]), (&json!(false), &json!("dialog")));
    }

    "ui.inspect" fn inspect_gives_the_view_state_and_the_elements_with_ids(app) {
        let inspection = app.ok("ui.inspect", json!({}));
        assert_eq!(inspection["state"], json!({ "theme": "light" }));
        let elements = inspection["elements"].as_array().unwrap();
        assert!(elements.iter().any(|it| it["id"] == "notes.add" && it["label"] == "New Note"));
        assert!(elements.iter().all(|it| it["id"].is_string()));
    }

    "ui.screenshot" fn screenshot_crops_pads_annotates_and_highlights(app) {
        let accent = Color32::from_rgb(0x2f, 0x62, 0xd9);
        let whole = app.screenshot(json!({}));
        assert_eq!((whole.width, whole.pixels.len()), (1040, 1040 * 680));
        let button = app.screenshot(json!({ "id": "notes.add" }));
        assert!(button.has(accent) && button.width < 100 && !button.has(HIGHLIGHT));
        let padded = app.screenshot(json!({ "id": "notes.add", "pad": 10, "highlight": "id=notes.add" }));
        assert!(padded.has(HIGHLIGHT) && padded.width == button.width + 20);

        let annotated = app.ok("ui.screenshot", json!({ "id": "notes.add", "pad": 5, "annotate": true }));
        assert_eq!(annotated["annotations"][0]["ref"], app.reference("id=notes.add"));
        assert_eq!(annotated["annotations"][0]["rect"][0], 5.0);
        let small = app.ok("ui.screenshot", json!({ "max_px": 520 }));
        assert_eq!([&small["width"], &small["height"], &small["scale"]], [&json!(520), &json!(340), &json!(0.5)]);
    }

    "ui.highlight" fn highlight_shows_in_the_window_for_a_while(app) {
        let shown = app.ok("ui.highlight", json!({ "id": "notes.add", "ms": 400 }));
        assert_eq!(shown["rect"], app.get("id=notes.add", "rect"));
        assert!(app.screenshot(json!({})).has(HIGHLIGHT));
        app.pass(Duration::from_millis(500));
        assert!(!app.screenshot(json!({})).has(HIGHLIGHT));
    }

    "ui.click" fn click_takes_all_four_kinds_of_target(app) {
        let (reference, at) = (app.reference("id=notes.add"), app.center("id=notes.add"));
        for params in [
            json!({ "ref": reference }),
            json!({ "id": "notes.add" }),
            json!({ "target": { "text": "new note", "role": "button" } }),
            json!({ "x": at.x, "y": at.y }),
        ] {
            assert_eq!(app.ok("ui.click", params), json!({}));
        }
        assert_eq!(app.outline().matches(r#"listitem "Untitled""#).count(), 4);
    }

    "ui.fill" fn fill_replaces_the_text_and_submits(app) {
        app.ok("ui.fill", json!({ "id": "notes.title", "text": "Plans", "submit": true }));
        assert_eq!(app.text("id=notes.status"), "Saved: Plans");
        app.fill("id=notes.title", "");
        assert_eq!(app.text("id=notes.title"), "");
        app.ok("ui.fill", json!({ "text": "Again" }));
        assert_eq!(app.text("id=notes.title"), "Again");
    }

    "ui.type" fn type_adds_up(app) {
        app.ok("ui.type", json!({ "id": "notes.title", "text": " for" }));
        app.ok("ui.type", json!({ "text": " Friday" }));
        assert_eq!(app.text("id=notes.title"), "Groceries for Friday");
    }

    "ui.press" fn press_edits_and_runs_shortcuts(app) {
        app.ok("ui.focus", json!({ "id": "notes.title" }));
        app.press("Home Delete Shift+B End Backspace");
        assert_eq!(app.text("id=notes.title"), "Brocerie");
        app.press("Mod+N");
        assert_eq!(app.text("id=notes.status"), "Added: Untitled");
    }

    "ui.key" fn key_takes_modifiers_as_an_object(app) {
        app.ok("ui.key", json!({ "key": "Enter", "modifiers": { "command": true, "shift": false } }));
        assert_eq!(app.text("id=notes.status"), "Paid");
    }

    "ui.set_value" fn set_value_sets_sliders_checkboxes_and_combo_boxes(app) {
        for (id, value) in [("notes.text_size", json!(20)), ("notes.pinned", json!(true)), ("notes.pinned", json!(true)), ("notes.folder", json!("ideas"))] {
            app.ok("ui.set_value", json!({ "id": id, "value": value }));
        }
        assert_eq!(app.get("id=notes.text_size", "value"), "20");
        assert_eq!(app.get("id=notes.pinned", "checked"), true);
        assert_eq!(app.get("id=notes.folder", "value"), "Ideas");
    }

    "ui.set_caret" fn set_caret_selects_what_typing_replaces(app) {
        app.ok("ui.set_caret", json!({ "id": "notes.title", "at": 1, "length": 4 }));
        app.ok("ui.type", json!({ "text": "alle" }));
        assert_eq!(app.text("id=notes.title"), "Galleries");
    }

    "ui.focus" fn focus_gives_the_keyboard(app) {
        app.ok("ui.focus", json!({ "id": "notes.pinned" }));
        app.press("Space");
        assert_eq!(app.get("id=notes.pinned", "checked"), true);
        assert_eq!(app.ok("ui.snapshot", json!({}))["focused"], app.reference("id=notes.pinned"));
    }

    "ui.hover" fn hover_brings_up_a_tooltip(_) {
        let mut app = app((), |ui, ()| drop(ui.button("Help").on_hover_ui(|ui| drop(ui.label("Tip")))));
        app.ok("ui.hover", json!({ "target": "text=Help" }));
        app.ok("ui.wait", json!({ "text": "Tip" }));
    }

    "ui.move" fn move_leaves_the_pointer_at_a_point(_) {
        let mut app = app(None, |ui, at| *at = ui.pointer_hover_pos());
        app.ok("ui.move", json!({ "x": 30, "y": 40.5 }));
        assert_eq!(*app.state(), Some(egui::pos2(30.0, 40.5)));
    }

    "ui.drag" fn drag_drops_one_thing_on_another(_) {
        let mut app = app(None, |ui, dropped| {
            ui.dnd_drag_source(egui::Id::unique("card"), 7_u8, |ui| ui.label("Card"));
            ui.add_space(60.0);
            let (_, payload) = ui.dnd_drop_zone::<u8, _>(egui::Frame::default(), |ui| ui.label("Pile").agent_id("pile"));
            *dropped = payload.map(|it| *it).or(*dropped);
        });
        app.ok("ui.drag", json!({ "from": "text=Card", "to": { "id": "pile" } }));
        assert_eq!(*app.state(), Some(7));
    }

    "ui.scroll" fn scroll_reaches_a_far_row_of_a_lazy_list(app) {
        app.ok("ui.scene", json!({ "name": "many" }));
        app.ok("ui.scroll", json!({ "id": "notes.list", "dx": 0, "dy": 34 * 899 }));
        app.click("listitem=Note 900");
        assert_eq!(app.text("id=notes.title"), "Note 900");
        app.ok("ui.scroll", json!({ "id": "notes.list", "dy": -1e9 }));
        assert_eq!(app.get("listitem=Note 1", "visible"), true);
    }

    "ui.scroll_into_view" fn scroll_into_view_shows_what_was_off_screen(_) {
        let mut app = app((), |ui, ()| {
            egui::ScrollArea::vertical().show(ui, |ui| (0..200).for_each(|n| drop(ui.label(format!("Line {n}")))));
        });
        assert_eq!(app.get("text=Line 150", "visible"), false);
        app.ok("ui.scroll_into_view", json!({ "target": "text=Line 150" }));
        assert_eq!(app.get("text=Line 150", "visible"), true);
    }

    "ui.batch" fn batch_acts_waits_and_reads(app) {
        let done = app.ok("ui.batch", json!({ "diff": true, "steps": [
            { "method": "ui.click", "params": { "id": "notes.sync" } },
            { "method": "ui.wait", "params": { "text": "Synced" } },
            { "method": "ui.get", "params": { "id": "notes.status" } },
        ] }));
        assert_eq!(done["steps"][2], json!({ "method": "ui.get", "ok": true, "result": { "value": "Synced" } }));
        assert_has(done["diff"].as_str().unwrap(), r#"~ label "Synced""#);
    }

    "events.subscribe" fn subscribe_filters_by_target(app) {
        let subscription = app.ok("events.subscribe", json!({ "id": "notes.list", "verb": "added" }));
        app.click("id=notes.add");
        let events = app.ok("events.poll", subscription)["events"].take();
        assert_eq!((events.as_array().unwrap().len(), &events[0]["name"]), (1, &json!("Untitled")));
    }

    "events.poll" fn poll_waits_for_the_first_event(app) {
        app.click("id=notes.sync");
        let subscription = app.ok("events.subscribe", json!({ "id": "notes.status" }));
        let event = app.ok("events.poll", subscription)["events"][0].take();
        assert_eq!([&event["verb"], &event["name"], &event["by"]], ["changed", "Synced", "app"]);
    }

    "events.unsubscribe" fn unsubscribe_ends_a_subscription(app) {
        let subscription = app.ok("events.subscribe", json!({}));
        app.ok("events.unsubscribe", subscription.clone());
        app.refused("bad_params", "events.poll", subscription);
    }

    "engine.commands" fn commands_are_listed_with_schema_and_enablement(app) {
        let add = app.ok("engine.commands", json!({ "query": "NEW" }))[0].take();
        assert_eq!([&add["id"], &add["shortcut"], &add["params_text"]], ["notes.add", "Mod+N", "title?"]);
        assert_eq!(add["params_schema"]["additionalProperties"], false);
        assert_eq!(add["params_schema"]["properties"]["title"]["type"], "string");
        let undo = app.ok("engine.commands", json!({ "query": "edit" }))[0].take();
        assert_eq!((&undo["enabled"], &undo["disabled_reason"]), (&json!(false), &json!("there is nothing to undo")));
    }

    "engine.execute" fn execute_runs_a_command_and_shows_its_result(app) {
        let result = app.ok("engine.execute", json!({ "command": "notes.add", "params": { "title": "Ideas" } }));
        assert_eq!((result, app.text("id=notes.title")), (json!({ "title": "Ideas" }), "Ideas".to_owned()));
    }

    "engine.batch" fn engine_batch_runs_commands_in_order(app) {
        let steps = app.ok("engine.batch", json!({ "commands": [{ "command": "notes.delete" }, { "command": "notes.list" }] }));
        assert_eq!(steps[1], json!({ "command": "notes.list", "ok": true, "result": ["Trip to the coast", "Reading list", "Bike repair"] }));
    }

    "ui.menu.list" fn menu_list_gives_the_tree(app) {
        let menus = app.ok("ui.menu.list", json!({}))["menus"].take();
        assert_eq!((&menus[0]["label"], &menus[0]["children"][2]), (&json!("File"), &json!({ "type": "separator" })));
        assert_eq!(menus[1]["children"][0], json!({
            "type": "item", "id": "edit.undo", "label": "Undo", "accelerator": "Mod+Z",
            "enabled": false, "disabledReason": "there is nothing to undo",
        }));
        assert_eq!(menus[2]["children"][0]["checked"], false);
    }

    "ui.menu.invoke" fn menu_invoke_runs_the_items_command(app) {
        app.ok("ui.menu.invoke", json!({ "id": "view.preview" }));
        assert_eq!(app.text("id=preview.title"), "Groceries");
    }

    "ui.set" fn set_changes_the_view_state(app) {
        let light = app.screenshot(json!({ "id": "notes.body" }));
        assert_eq!(app.ok("ui.set", json!({ "theme": "dark" })), json!({}));
        assert!(light.has(Color32::WHITE) && !app.screenshot(json!({ "id": "notes.body" })).has(Color32::WHITE));
    }

    "app.quit" fn quit_closes_the_app_unless_it_declines(app) {
        assert_eq!(app.ok("app.quit", json!({})), json!({ "closing": true }));
        app.refused("app_gone", "ui.snapshot", json!({}));

        let mut stubborn = self::app((), |ui, ()| {
            if ui.input(|input| input.viewport().close_requested()) {
                ui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            }
        })
        .granted(Grant::EVERYTHING);
        assert_eq!(stubborn.ok("app.quit", json!({})), json!({ "closing": false }));
        assert_eq!(stubborn.ok("app.quit", json!({ "discard": true })), json!({ "closing": true }));
        stubborn.refused("app_gone", "ui.snapshot", json!({}));
    }

    "app.stats" fn stats_count_frames_and_passes(app) {
        app.ok("ui.wait", json!({ "for": "idle" }));
        app.ok("app.stats", json!({ "reset": true }));
        app.click("id=notes.pinned");
        let stats = app.ok("app.stats", json!({}));
        assert_eq!((&stats["frames"], &stats["passes"]), (&json!(1), &json!(2)));
    }

    "app.logs" fn logs_give_the_lines_of_declared_sources_by_tier(_) {
        let logs = Logs::of("shop", Tier::Open).and("vault", Tier::Private);
        let _listening = tracing_subscriber::registry().with(logs.clone()).set_default();
        // Not the sample's lines: `tracing` mutes one that another test's thread reaches first.
        let mut app = app_with(terms().logs(logs), (), |ui, ()| {
            if ui.button("Buy").clicked() {
                tracing::info!(target: "shop", "Bought");
            }
        })
        .granted(Grant::EVERYTHING);
        app.click("text=Buy");
        tracing::warn!(target: "vault::keys", pin = 1234, "opened");
        tracing::warn!(target: "vaulted", "not declared");

        let warnings = app.ok("app.logs", json!({ "level": "warn" }))["lines"].take();
        assert_eq!((warnings.as_array().unwrap().len(), &warnings[0]["message"]), (1, &json!("opened pin=1234")));
        let lines = app.granted("operator,edit_tree".parse().unwrap()).ok("app.logs", json!({ "limit": 1 }));
        assert_eq!([&lines["lines"][0]["level"], &lines["lines"][0]["message"]], ["info", "Bought"]);
    }

    "app.clock" fn clock_holds_an_animation_at_an_exact_moment(app) {
        let paused = app.ok("app.clock", json!({ "pause": true }));
        app.click("id=notes.sync");
        app.pass(Duration::from_secs(3));
        let stepped = app.ok("app.clock", json!({ "step_ms": 750 }));
        assert!((stepped["time"].as_f64().unwrap() - paused["time"].as_f64().unwrap() - 0.75).abs() < 1e-9);
        assert_eq!(app.get("id=notes.progress", "value"), "50");
        assert_eq!(app.ok("app.clock", json!({ "resume": true })), json!({ "paused": false, "time": stepped["time"] }));
        let left = app.ok("ui.wait", json!({ "text": "Synced" }))["elapsed_ms"].as_u64().unwrap();
        assert!((740..800).contains(&left), "{left}");
    }

    "ui.scene" fn scene_lists_and_enters_prepared_states(app) {
        assert_eq!(app.ok("ui.scene", json!({})), json!({ "scenes": ["empty", "many"] }));
        assert_eq!(app.ok("ui.scene", json!({ "name": "empty" })), json!({ "scene": "empty" }));
        assert_has(&app.outline(), "No notes yet.");
    }

    "devtools.toggle" fn toggle_opens_and_closes_the_inspector(app) {
        let asked = [json!({}), json!({ "open": true }), json!({}), json!({ "open": false })];
        assert_eq!(asked.map(|params| app.ok("devtools.toggle", params)["open"].take()), [true, true, false, false]);
    }

    "devtools.state" fn state_counts_the_callers_own_snapshots_and_waits(app) {
        let listed = app.ok("ui.find", json!({ "limit": 1000 }))["elements"].as_array().unwrap().len();
        app.outline();
        let own = app.driver();
        let other = app.act_as(&transom::testing::Caller::new(Grant::EVERYTHING)).driver();
        let ask = async |driver: &_, method, params| transom::testing::Driver::ask::<serde_json::Value>(driver, method, params).await;
        let wait = || json!({ "text": "never", "timeout_ms": 500 });
        let (.., state) = app.block_on(async {
            tokio::join!(ask(&own, "ui.wait", wait()), ask(&other, "ui.wait", wait()), ask(&other, "ui.snapshot", json!({})), ask(&own, "devtools.state", json!({})))
        });
        let pending = json!({ "input_frames": 0, "waits": 1, "screenshots": 0 });
        assert_eq!(state.unwrap(), json!({ "open": false, "generation": 1, "elements": listed, "pending": pending, "repaints_while_open": 0 }));
        assert_eq!(app.ok("devtools.state", json!({}))["pending"]["waits"], 0);
    }

    "devtools.panel" fn panel_lists_and_reads_the_apps_panels(app) {
        assert_eq!(app.ok("devtools.panel", json!({})), json!({ "panels": ["Undo history"] }));
        app.click("id=notes.add");
        assert_eq!(app.ok("devtools.panel", json!({ "title": "Undo history" })), json!({ "lines": ["Added a note"] }));
    }

    "tree.describe" fn describe_lists_the_marks_and_no_other_widget(app) {
        let points = app.ok("tree.describe", json!({})).to_string();
        assert_has(&points, r#""id":"billing.cvc""#);
        assert_lacks(&points, "notes.add");
    }

    "tree.inspect" fn tree_inspect_gives_the_verbs_of_an_edit_point(app) {
        assert_eq!(app.ok("tree.inspect", json!({ "id": "notes.list" }))["verbs"], json!(["set", "reset", "remove", "insert"]));
    }

    "tree.set" fn tree_set_sizes_a_scope(app) {
        app.ok("tree.set", json!({ "id": "notes.list", "property": "width", "value": 100 }));
        assert_eq!(app.get("id=notes.list", "rect")[2], 100.0);
    }

    "tree.reset" fn reset_gives_a_scope_back_to_the_app(app) {
        app.ok("tree.set", json!({ "id": "billing", "property": "enabled", "value": false }));
        assert_eq!(app.get("id=billing.pay", "enabled"), false);
        app.ok("tree.reset", json!({ "id": "billing" }));
        assert_eq!(app.get("id=billing.pay", "enabled"), true);
    }

    "tree.insert" fn insert_adds_an_element(app) {
        app.ok("tree.insert", json!({ "id": "notes.list", "element": "button", "text": "Sort", "at": "start" }));
        assert_eq!(app.text("id=inserted.1"), "Sort");
    }

    "tree.remove" fn remove_takes_a_scope_out(app) {
        app.ok("tree.remove", json!({ "id": "billing" }));
        app.refused("not_found", "ui.get", json!({ "id": "billing.card" }));
    }

    "tree.move" fn tree_move_takes_an_inserted_element_to_the_other_end(app) {
        app.ok("tree.insert", json!({ "id": "notes.list", "element": "label", "text": "Hint" }));
        app.ok("tree.move", json!({ "id": "inserted.1", "parent": "id=notes.list", "at": "start" }));
        assert!(app.center("id=inserted.1").y < app.center("listitem=Groceries").y);
    }

    "tree.undo" fn undo_brings_back_what_was_removed(app) {
        let before = app.outline();
        app.ok("tree.remove", json!({ "id": "notes.list" }));
        assert_eq!(app.ok("tree.undo", json!({})), json!({ "edits": 0 }));
        assert_eq!(app.outline(), before);
    }

    "tree.journal" fn journal_prints_rust(app) {
        app.ok("tree.set", json!({ "id": "notes.list", "property": "opacity", "value": 0.5 }));
        assert_has(app.ok("tree.journal", json!({}))["rust"].as_str().unwrap(), "ui.multiply_opacity(0.5);");
    }

    "tree.vocabulary" fn vocabulary_gives_each_propertys_range(app) {
        let opacity = app.ok("tree.vocabulary", json!({}))["properties"][5].take();
        assert_eq!([&opacity["name"], &opacity["type"], &opacity["max"]], [&json!("opacity"), &json!("number"), &json!(1.0)]);
    }

    "docs.categories" fn categories_count_their_pages(app) {
        assert_eq!(app.ok("docs.categories", json!({})), json!({ "categories": [{ "category": "guides", "pages": 1 }] }));
    }

    "docs.list" fn list_searches_the_pages(app) {
        let pages = app.ok("docs.list", json!({ "query": "BILLING" }))["pages"].take();
        assert_eq!([&pages[0]["title"], &pages[0]["source"]], ["Working with Notes", "builtin"]);
        assert_eq!(app.ok("docs.list", json!({ "query": "zebra" })), json!({ "pages": [] }));
    }

    "docs.read" fn read_gives_a_page(app) {
        assert_has(app.ok("docs.read", json!({ "path": "guides/agents.md" }))["content"].as_str().unwrap(), "Add a note");
    }

    "docs.save" fn save_writes_a_page(_) {
        let (mut app, folder) = with_manual();
        app.ok("docs.save", json!({ "path": "tips/one.md", "content": "# One" }));
        assert_eq!(std::fs::read_to_string(folder.path().join("tips/one.md")).unwrap(), "# One");
    }

    "docs.append" fn append_adds_a_line(_) {
        let (mut app, folder) = with_manual();
        for text in ["one", "two"] {
            app.ok("docs.append", json!({ "path": "log.md", "text": text }));
        }
        assert_eq!(std::fs::read_to_string(folder.path().join("log.md")).unwrap(), "one\ntwo");
    }

    "docs.delete" fn delete_removes_a_page(_) {
        let (mut app, folder) = with_manual();
        std::fs::write(folder.path().join("old.md"), "").unwrap();
        app.ok("docs.delete", json!({ "path": "old.md" }));
        assert!(!folder.path().join("old.md").exists());
    }
}
