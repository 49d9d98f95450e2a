//! What an app has, and so which methods it answers.

use serde::{Deserialize, Serialize};
use transom_core::{Error, Grant, Quoted, Surface};

use crate::{
    Fault, Library, Logs, METHODS, Manifest, Method, PROTOCOL, Part,
    commands::{SET_VIEW, suggestions},
    methods::devtools::UnderWay,
};

/// What an app has to offer besides its surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct App {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// It has an interface, and not only commands.
    pub has_ui: bool,
    /// It has the inspector built in.
    pub has_inspector: bool,
    /// Its commands and its own methods.
    pub manifest: Manifest,
    /// Its manual.
    pub docs: Option<Library>,
    /// Its recent log lines.
    pub logs: Option<Logs>,
    /// For an app whose user cannot be asked for more: the next step for a caller that lacks a
    /// capability.
    pub advice: Option<Advice>,
    /// The next step once it has closed, if starting it again is not enough.
    pub once_gone: Option<&'static str>,
}

/// Gives a next step, if there is one.
type Advice = fn(method: &str, missing: Grant, ceiling: Grant) -> Option<String>;

impl App {
    /// An app with an interface and nothing else.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: String::new(),
            has_ui: true,
            has_inspector: false,
            manifest: Manifest::default(),
            docs: None,
            logs: None,
            advice: None,
            once_gone: None,
        }
    }
}

/// The result of `app.version`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionInfo {
    /// The app's name.
    pub name: String,
    /// The app's version.
    pub version: String,
    /// [`PROTOCOL`].
    pub protocol: u32,
    /// Every method that the app answers.
    pub methods: Vec<String>,
}

pub(crate) struct Served {
    pub(crate) surface: Surface,
    pub(crate) offer: App,
    pub(crate) under_way: UnderWay,
}

impl Served {
    pub(crate) fn version(&self) -> VersionInfo {
        let ceiling = self.surface.ceiling();
        let standard = METHODS.iter().filter(|it| self.answers(it) && ceiling.covers(it.requires));
        let methods = standard.map(|method| method.name).chain(self.offer.manifest.own_methods());
        VersionInfo {
            name: self.offer.name.clone(),
            version: self.offer.version.clone(),
            protocol: PROTOCOL,
            methods: methods.map(str::to_owned).collect(),
        }
    }

    pub(crate) fn answers(&self, method: &Method) -> bool {
        self.has(method.part) && method.ability.is_none_or(|ability| self.surface.can(ability))
    }

    fn has(&self, part: Part) -> bool {
        let App { has_ui, manifest, docs, logs, .. } = &self.offer;
        match part {
            Part::App => true,
            Part::Ui => *has_ui,
            Part::Commands => !manifest.commands.is_empty(),
            Part::View => *has_ui && manifest.routine(SET_VIEW).is_some(),
            Part::Scenes => *has_ui && !manifest.scenes.is_empty(),
            Part::Inspector => *has_ui && self.offer.has_inspector,
            Part::Panels => !manifest.panels.is_empty(),
            Part::Instruments => self.surface.has_instruments(),
            Part::Logs => logs.is_some(),
            Part::Docs => docs.is_some(),
            Part::UserDocs => docs.as_ref().is_some_and(Library::has_user_folder),
        }
    }

    /// The refusal with the app's own next step. As nobody can be asked, a lack is `forbidden`.
    pub(crate) fn advised(&self, method: &str, error: Error) -> Error {
        let App { advice, once_gone, .. } = self.offer;
        match error {
            Error::AppGone { outcome, next_step: None } => {
                Error::AppGone { outcome, next_step: once_gone.map(str::to_owned) }
            }
            Error::NeedsGrant { ref doing, missing }
            | Error::Forbidden { ref doing, missing, .. } => {
                match advice.and_then(|advice| advice(method, missing, self.surface.ceiling())) {
                    None => error,
                    next_step => Error::Forbidden { doing: doing.clone(), missing, next_step },
                }
            }
            _ => error,
        }
    }

    pub(crate) fn lacks(&self, method: &Method) -> Error {
        let hint = match method.part {
            Part::Ui | Part::View | Part::Scenes | Part::Instruments if !self.offer.has_ui => {
                "it has no interface here; use engine.commands and engine.execute, or attach to \
                 its window"
            }
            Part::Inspector => "build it with the inspector feature, or run transom inspect",
            _ => "app.version lists the methods that it has",
        };
        Error::unsupported(format!("this app does not answer {}: {hint}", method.name))
    }

    pub(crate) fn unknown(&self, name: &str) -> Fault {
        let known = self.version().methods;
        let hint = match suggestions(name, known.iter().map(String::as_str)).as_slice() {
            [] => "app.version lists the methods".to_owned(),
            some => format!("did you mean {}?", some.join(" or ")),
        };
        Fault::new(format!("unknown method {}; {hint}", Quoted(name)))
            .with("kind", "unknown_method")
    }
}
