//! The method table. Dispatch, `app.version`, the MCP tools and the reference page come from it.

use std::fmt;

use transom_core::{Ability, BoxFuture, Capability, Error, Grant};

use crate::{
    Object,
    methods::{
        Answer, Context, Handler, agent, app, batch, devtools, docs, engine, events, input, menu,
        read, rights, screenshot, tree,
    },
    params, reply, schema,
};

const READ: Grant = Grant::READER;
const ACT: Grant = Grant::of(Capability::Act);
const DEVELOP: Grant = Grant::of(Capability::EditTree);
/// It depends on the params, or any grant will do.
const ANY: Grant = Grant::NOTHING;

/// Every method of the protocol.
#[rustfmt::skip]
pub static METHODS: &[Method] = {
    use Kind::{Effect, Greeting, Input, Petition, Read};
    use Part::{App, Commands, Docs, Inspector, Instruments, Logs, Panels, Scenes, Ui, UserDocs, View};
    &[
        Method::new::<app::Auth>("auth", Greeting, ANY, App, "Show a key or token once for the whole connection.").alone(),
        Method::new::<app::Ping>("app.ping", Greeting, ANY, App, "Check that the app is there."),
        Method::new::<app::Version>("app.version", Greeting, ANY, App, "The app's name, version and methods."),
        Method::new::<agent::GetGrant>("agent.grant", Petition, ANY, App, "Your capabilities. Can ask the user for more.").tool("agent_grant"),
        Method::new::<agent::Activity>("agent.activity", Read, ANY, App, "Your own acts and refusals."),

        Method::new::<read::Snapshot>("ui.snapshot", Read, READ, Ui, "Outline the UI, with a ref for each element.").tool("ui_snapshot"),
        Method::new::<read::Find>("ui.find", Read, READ, Ui, "Search for elements.").tool("ui_find"),
        Method::new::<read::Get>("ui.get", Read, READ, Ui, "Read one property of an element, uncut.").tool("ui_get"),
        Method::new::<read::Wait>("ui.wait", Read, READ, Ui, "Wait for a condition.").tool("ui_wait").waits(),
        Method::new::<read::HitTest>("ui.hit_test", Read, READ, Ui, "Whether the pointer could reach a target."),
        Method::new::<read::Inspect>("ui.inspect", Read, READ, Ui, "View state, and the elements that have ids.").tool("ui_inspect"),
        Method::new::<rights::Survey>("ui.access", Read, READ, Ui, "What a grant can read and do, and which mark stops it."),
        Method::new::<screenshot::Screenshot>("ui.screenshot", Read, READ, Ui, "A picture of the window, with what is withheld masked.").tool("screenshot").takes(Ability::Capture),
        Method::new::<read::Highlight>("ui.highlight", Read, READ, Ui, "Outline an element for the user.").tool("ui_highlight").takes(Ability::Highlight),

        Method::new::<input::Click>("ui.click", Input, ACT, Ui, "Click an element.").tool("ui_click"),
        Method::new::<input::Fill>("ui.fill", Input, ACT, Ui, "Replace a field's text.").tool("ui_fill"),
        Method::new::<input::Type>("ui.type", Input, ACT, Ui, "Type at a field's caret.").tool("ui_type"),
        Method::new::<input::Press>("ui.press", Input, ACT, Ui, "Press keys.").tool("ui_press").takes(Ability::Press),
        Method::new::<input::Key>("ui.key", Input, ACT, Ui, "Press one key.").tool("ui_key").takes(Ability::Press),
        Method::new::<input::SetValue>("ui.set_value", Input, ACT, Ui, "Set a slider, checkbox or combo box.").tool("ui_set_value"),
        Method::new::<input::SetCaret>("ui.set_caret", Input, ACT, Ui, "Place a field's caret, or select text.").tool("ui_set_caret"),
        Method::new::<input::Focus>("ui.focus", Input, ACT, Ui, "Give an element the keyboard.").tool("ui_focus"),
        Method::new::<input::Hover>("ui.hover", Input, ACT, Ui, "Move the pointer over an element.").tool("ui_hover").takes(Ability::Hover),
        Method::new::<input::Hover>("ui.move", Input, ACT, Ui, "Move the pointer to a point.").takes(Ability::Hover),
        Method::new::<input::Drag>("ui.drag", Input, ACT, Ui, "Drag from one target to another.").tool("ui_drag").takes(Ability::Drag),
        Method::new::<input::Scroll>("ui.scroll", Input, READ, Ui, "Scroll; dy > 0 is down.").tool("ui_scroll").takes(Ability::Scroll),
        Method::new::<input::ScrollIntoView>("ui.scroll_into_view", Input, READ, Ui, "Bring an element on screen.").tool("ui_scroll_into_view"),
        Method::new::<batch::Batch>("ui.batch", Input, ANY, Ui, "Run several methods in one call.").tool("ui_batch").alone(),

        Method::new::<events::Subscribe>("events.subscribe", Read, READ, Ui, "Start queueing UI events.").tool("events_subscribe"),
        Method::new::<events::Poll>("events.poll", Read, READ, Ui, "Take queued events, waiting for the first.").tool("events_poll"),
        Method::new::<events::Unsubscribe>("events.unsubscribe", Read, ANY, Ui, "End a subscription.").tool("events_unsubscribe"),

        Method::new::<engine::List>("engine.commands", Read, READ, App, "List the app's commands.").tool("list_commands"),
        Method::new::<engine::Execute>("engine.execute", Effect, ANY, Commands, "Run a command.").tool("execute"),
        Method::new::<engine::Batch>("engine.batch", Effect, ANY, Commands, "Run commands in order.").tool("batch"),
        Method::new::<menu::List>("ui.menu.list", Read, READ, Ui, "The menu tree.").tool("ui_menu_list").takes(Ability::Menus),
        Method::new::<menu::Invoke>("ui.menu.invoke", Effect, ANY, Ui, "Run a menu item.").tool("ui_menu_invoke").takes(Ability::Menus),
        Method::new::<engine::SetView>("ui.set", Effect, ACT, View, "Set the app's view state.").tool("ui_set"),

        Method::new::<app::Quit>("app.quit", Effect, ACT, App, "Ask the app to close.").takes(Ability::Quit),
        Method::new::<app::Stats>("app.stats", Read, DEVELOP, Instruments, "Frame counters.").tool("app_stats"),
        Method::new::<app::Logs>("app.logs", Read, DEVELOP, Logs, "Recent log lines.").tool("app_logs"),
        Method::new::<app::Clock>("app.clock", Effect, DEVELOP, Instruments, "Pause, step or resume the UI's time.").tool("ui_clock"),
        Method::new::<engine::Scene>("ui.scene", Effect, DEVELOP, Scenes, "Enter a prepared state, or list them.").tool("ui_scene"),
        Method::new::<devtools::Toggle>("devtools.toggle", Effect, DEVELOP, Inspector, "Open or close the inspector, for the user."),
        Method::new::<devtools::State>("devtools.state", Read, DEVELOP, Inspector, "Whether the inspector is open, and your calls under way."),
        Method::new::<devtools::Panel>("devtools.panel", Read, DEVELOP, Panels, "Read one of the app's inspector panels, or list them."),

        Method::new::<tree::Describe>("tree.describe", Read, DEVELOP, Inspector, "List the scopes that can be edited.").tool("tree_describe").for_editors(),
        Method::new::<tree::Inspect>("tree.inspect", Read, DEVELOP, Inspector, "How an element can be edited, or why not.").tool("tree_inspect").for_editors(),
        Method::new::<tree::Set>("tree.set", Effect, DEVELOP, Inspector, "Set a property of a marked scope.").tool("tree_set").for_editors(),
        Method::new::<tree::Reset>("tree.reset", Effect, DEVELOP, Inspector, "Give a scope's properties back to the app.").tool("tree_reset").for_editors(),
        Method::new::<tree::Insert>("tree.insert", Effect, DEVELOP, Inspector, "Put a new element into a scope.").tool("tree_insert").for_editors(),
        Method::new::<tree::Remove>("tree.remove", Effect, DEVELOP, Inspector, "Take a scope or an inserted element out.").tool("tree_remove").for_editors(),
        Method::new::<tree::Move>("tree.move", Effect, DEVELOP, Inspector, "Move an inserted element.").tool("tree_move").for_editors(),
        Method::new::<tree::Undo>("tree.undo", Effect, DEVELOP, Inspector, "Take back the latest edit.").tool("tree_undo").for_editors(),
        Method::new::<tree::Journal>("tree.journal", Read, DEVELOP, Inspector, "The Rust that would make the edits.").tool("tree_journal").for_editors(),
        Method::new::<tree::Vocabulary>("tree.vocabulary", Read, DEVELOP, Inspector, "The properties, elements and limits of edits.").tool("tree_vocabulary").for_editors(),

        Method::new::<docs::Categories>("docs.categories", Read, READ, Docs, "Categories of the app's manual.").tool("docs_categories"),
        Method::new::<docs::List>("docs.list", Read, READ, Docs, "List or search manual pages.").tool("list_docs"),
        Method::new::<docs::Read>("docs.read", Read, READ, Docs, "Read a manual page.").tool("read_doc"),
        Method::new::<docs::Save>("docs.save", Effect, ACT, UserDocs, "Write a page of the user's.").tool("save_doc"),
        Method::new::<docs::Append>("docs.append", Effect, ACT, UserDocs, "Add to a page of the user's.").tool("append_doc"),
        Method::new::<docs::Delete>("docs.delete", Effect, ACT, UserDocs, "Delete a page of the user's.").tool("delete_doc"),
    ]
};

/// One row of [`METHODS`].
#[non_exhaustive]
pub struct Method {
    /// Its name on the wire.
    pub name: &'static str,
    /// What sort of thing it does.
    pub kind: Kind,
    /// The least that it takes. A target or a command can take more.
    pub requires: Grant,
    /// What an app must have to answer it.
    pub part: Part,
    /// What its backend must be able to do.
    pub ability: Option<Ability>,
    /// One line on what it is for.
    pub help: &'static str,
    /// The name of its MCP tool, if it has one.
    pub tool: Option<&'static str>,
    /// `devtools.state` counts it among a caller's waits.
    pub(crate) is_wait: bool,
    /// It cannot be a step of a batch.
    pub(crate) stands_alone: bool,
    for_editors: bool,
    schema: fn() -> Object,
    start: fn(Context, Object) -> Result<BoxFuture<'static, Answer>, String>,
}

/// What sort of thing a method does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It is answered to a caller that could be given a grant, and raises no prompt.
    Greeting,
    /// It asks the user for access. A caller that is greeted can wait in it for its first grant.
    Petition,
    /// It changes nothing in the app.
    Read,
    /// It does what a person could. With `diff: true` its result says what changed.
    Input,
    /// It can change the app in another way.
    Effect,
}

/// Something that an app may or may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Every app has this.
    App,
    /// An interface, in a window or headless.
    Ui,
    /// Commands.
    Commands,
    /// View state that can be set.
    View,
    /// Scenes.
    Scenes,
    /// The inspector, built in.
    Inspector,
    /// Panels for an inspector.
    Panels,
    /// A backend that runs its frames.
    Instruments,
    /// [`Logs`](crate::Logs).
    Logs,
    /// A [`Library`](crate::Library).
    Docs,
    /// A library with a user folder.
    UserDocs,
}

impl Method {
    /// The method with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.name == name)
    }

    /// The JSON Schema of its params: a flat object, with no references or alternatives.
    pub fn schema(&self) -> Object {
        let mut schema = (self.schema)();
        if self.kind == Kind::Input {
            schema::add_flag(&mut schema, "diff");
        }
        schema
    }

    /// Its params in a line, such as `text, submit?, target?`, if it has any.
    pub fn params_text(&self) -> Option<String> {
        schema::summary(&self.schema())
    }

    /// Whether it changes nothing but what is scrolled into view.
    pub fn is_read_only(&self) -> bool {
        matches!(self.kind, Kind::Greeting | Kind::Petition | Kind::Read) || self.requires == READ
    }

    /// Whether it is listed only for a caller that holds `edit_tree`.
    pub fn is_for_editors(&self) -> bool {
        self.for_editors
    }

    /// Checks the params, and gives the work.
    pub(crate) fn start(
        &self,
        context: Context,
        params: Object,
    ) -> Result<BoxFuture<'static, Answer>, Error> {
        (self.start)(context, params).map_err(|cause| {
            let hint = self.params_text().unwrap_or_else(|| "no params".to_owned());
            Error::bad_params(format!("{cause}; {} takes {hint}", self.name))
        })
    }

    const fn new<H: Handler>(
        name: &'static str,
        kind: Kind,
        requires: Grant,
        part: Part,
        help: &'static str,
    ) -> Self {
        let schema = schema::flat::<H>;
        Self {
            name,
            kind,
            requires,
            part,
            ability: None,
            help,
            tool: None,
            is_wait: false,
            stands_alone: false,
            for_editors: false,
            schema,
            start: start::<H>,
        }
    }

    const fn takes(self, ability: Ability) -> Self {
        Self { ability: Some(ability), ..self }
    }

    const fn tool(self, tool: &'static str) -> Self {
        Self { tool: Some(tool), ..self }
    }

    const fn waits(self) -> Self {
        Self { is_wait: true, ..self }
    }

    const fn alone(self) -> Self {
        Self { stands_alone: true, ..self }
    }

    const fn for_editors(self) -> Self {
        Self { for_editors: true, ..self }
    }
}

fn start<H: Handler>(
    context: Context,
    mut params: Object,
) -> Result<BoxFuture<'static, Answer>, String> {
    if H::HAS_TARGET {
        params::gather_target(&mut params)?;
    }
    let handler: H = params::parse(params)?;
    Ok(Box::pin(async move { Ok(reply(&handler.run(context).await?)?) }))
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Method").field("name", &self.name).finish_non_exhaustive()
    }
}
