//! An app's manual: built-in pages, and over them a folder of the user's own.

mod folder;
mod page;

use std::{borrow::Cow, collections::BTreeMap, path::PathBuf};

use folder::Folder;
pub(crate) use page::{Page, PagePath, Source};
use transom_core::{Access, Capability, Clearance, Error, Grant};

/// Markdown pages in folders, which are their categories. A page's front matter gives its `title`
/// and `description`.
#[derive(Clone, Debug, Default)]
pub struct Library {
    built_in: BTreeMap<String, Cow<'static, str>>,
    folder: Option<Folder>,
}

impl Library {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a built-in page, at a path such as `guides/start.md`.
    #[must_use]
    pub fn page(mut self, path: &str, content: impl Into<Cow<'static, str>>) -> Self {
        self.built_in.insert(path.to_owned(), content.into());
        self
    }

    /// Lets callers with `act` keep pages in this folder. It is made when the first is saved.
    #[must_use]
    pub fn user_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(Folder::new(folder.into())), ..self }
    }

    pub(crate) fn has_user_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// Every page, by path.
    pub(crate) fn pages(&self) -> Vec<Page> {
        let built_in =
            self.built_in.iter().map(|(path, text)| Page::new(path, text, Source::Builtin));
        let own = self.folder.iter().flat_map(Folder::pages);
        let pages: BTreeMap<_, _> = built_in.chain(own).map(|it| (it.path.clone(), it)).collect();
        pages.into_values().collect()
    }

    pub(crate) fn read(&self, path: &PagePath) -> Result<Page, Error> {
        let own = self.folder.as_ref().map(|folder| folder.read(path)).transpose()?.flatten();
        let own = own.map(|text| Page::new(path.as_str(), &text, Source::User));
        let built_in = self.built_in.get(path.as_str());
        (own.or_else(|| built_in.map(|text| Page::new(path.as_str(), text, Source::Builtin))))
            .ok_or_else(|| Error::bad_params(format!("there is no page {path}; list the pages")))
    }

    pub(crate) fn save(
        &self,
        path: &PagePath,
        content: &str,
        replace_built_in: bool,
        access: &Access,
    ) -> Result<(), Error> {
        let clearance = self.may_change(path, access)?;
        if self.is_built_in(path) && !replace_built_in {
            let cause = format!("{path} is built in; pick another path, or set replace_builtin");
            return Err(Error::bad_params(cause));
        }
        self.folder()?.update(clearance, path, |_| content.to_owned())
    }

    /// A built-in page is copied first, and a missing one is started.
    pub(crate) fn append(&self, path: &PagePath, text: &str, access: &Access) -> Result<(), Error> {
        let clearance = self.may_change(path, access)?;
        let built_in = self.built_in.get(path.as_str()).map(Cow::to_string);
        self.folder()?.update(clearance, path, |own| {
            let old = own.or(built_in).unwrap_or_default();
            let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
            format!("{old}{gap}{text}")
        })
    }

    /// Says whether a built-in page shows again.
    pub(crate) fn delete(&self, path: &PagePath, access: &Access) -> Result<bool, Error> {
        let clearance = self.may_change(path, access)?;
        self.folder()?.delete(clearance, path).map(|()| self.is_built_in(path))
    }

    /// Other agents take a built-in page for the author's word.
    fn may_change(&self, path: &PagePath, access: &Access) -> Result<Clearance, Error> {
        let act = Grant::of(Capability::Act);
        if self.is_built_in(path) {
            let needs = act.with(Capability::EditTree);
            return access.clear(needs, format_args!("changing the built-in page {path}"));
        }
        access.clear(act, format_args!("changing the page {path}"))
    }

    /// Some file systems ignore case.
    fn is_built_in(&self, path: &PagePath) -> bool {
        self.built_in.keys().any(|known| known.eq_ignore_ascii_case(path.as_str()))
    }

    fn folder(&self) -> Result<&Folder, Error> {
        self.folder
            .as_ref()
            .ok_or_else(|| Error::unsupported("this app keeps no pages of the user's"))
    }
}
