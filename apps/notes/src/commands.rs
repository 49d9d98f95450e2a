//! What the app can do. Its menus, its shortcuts, its buttons and agents all run these.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use transom::{Command, Commands, Needs, NoParams, Tier};

use crate::{
    data::Page,
    notebook::Notebook,
    state::{State, Theme},
};

const ACT: Needs = Needs::to_act(Tier::Open);

#[derive(Deserialize, JsonSchema)]
struct AddNote {
    /// By default "Untitled"
    title: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct SetView {
    theme: Option<Theme>,
}

pub(crate) fn all() -> Commands<State> {
    let add = Command::new("notes.add", "New Note", ACT, |app: &mut State, AddNote { title }| {
        let title = title.unwrap_or_else(|| "Untitled".to_owned());
        app.report(format!("Added: {title}"));
        app.search.clear();
        app.notebook.add(title.clone());
        Ok(json!({ "title": title }))
    });
    let delete =
        Command::new("notes.delete", "Delete Note", ACT, |app: &mut State, NoParams {}| {
            let title = app.notebook.delete().ok_or("no note is selected")?;
            app.report(format!("Deleted: {title}"));
            Ok(json!({ "title": title }))
        });
    let list = Command::new(
        "notes.list",
        "List Notes",
        Needs::to_read(Tier::Open),
        |app: &mut State, NoParams {}| {
            Ok(app.notebook.notes().iter().map(|note| note.title.clone()).collect::<Vec<_>>())
        },
    );
    let undo = Command::new("edit.undo", "Undo", ACT, |app: &mut State, NoParams {}| {
        app.notebook.undo();
        app.report("Undone");
        Ok(json!({}))
    });
    let preview =
        Command::new("view.preview", "Preview Window", ACT, |app: &mut State, NoParams {}| {
            app.shows_preview ^= true;
            Ok(json!({ "open": app.shows_preview }))
        });
    let pay = Command::new(
        "billing.pay",
        "Pay",
        Needs::to_act(Tier::Protected),
        |app: &mut State, NoParams {}| {
            app.report("Paid");
            Ok(json!({ "paid": true }))
        },
    );

    Commands::new()
        .command(add.menu("File").shortcut("Mod+N"))
        .command(list.menu("File"))
        .command(delete.menu("File").after_separator().enabled_if(has_note, "no note is selected"))
        .command(
            undo.menu("Edit").shortcut("Mod+Z").enabled_if(can_undo, "there is nothing to undo"),
        )
        .command(preview.menu("View").checked_if(|app| app.shows_preview))
        .command(pay.menu("Account").shortcut("Mod+Enter"))
        .view(
            |app| json!({ "theme": app.theme }),
            |app, SetView { theme }| {
                app.theme = theme.unwrap_or(app.theme);
                Ok(())
            },
        )
        .panel("Undo history", Tier::Open, |app| app.notebook.history())
        .scene("empty", |app| app.notebook = Notebook::default())
        .scene("many", |app| {
            let page = |n| Page { title: format!("Note {n}"), body: String::new() };
            app.notebook = Notebook::new((1..=1000).map(page).collect());
        })
}

fn has_note(app: &State) -> bool {
    app.notebook.current().is_some()
}

fn can_undo(app: &State) -> bool {
    app.notebook.can_undo()
}
