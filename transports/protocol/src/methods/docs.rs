//! `docs.*`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::Error;

use super::{Context, Handler, Refusal};
use crate::{
    Library,
    docs::{Page, PagePath},
    params::Parsed,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Categories {
    category: Option<String>,
}

impl Handler for Categories {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let prefix = prefix(self.category.as_deref());
        let mut counts = BTreeMap::<_, usize>::new();
        for page in library(&context)?.pages() {
            let below = page.path.strip_prefix(&prefix).and_then(|rest| rest.split_once('/'));
            if let Some((name, _)) = below {
                *counts.entry(format!("{prefix}{name}")).or_default() += 1;
            }
        }
        let categories =
            counts.into_iter().map(|(path, n)| json!({ "category": path, "pages": n }));
        Ok(json!({ "categories": categories.collect::<Vec<_>>() }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {
    category: Option<String>,
    query: Option<String>,
    recursive: Option<bool>,
}

impl Handler for List {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let prefix = prefix(self.category.as_deref());
        let query = self.query.unwrap_or_default().to_lowercase();
        let is_inside = |page: &Page| match self.recursive {
            Some(false) => page.category() == prefix.trim_end_matches('/'),
            _ => page.path.starts_with(&prefix),
        };
        let pages = library(&context)?.pages().into_iter();
        let pages = pages.filter(|page| is_inside(page) && page.mentions(&query));
        Ok(json!({ "pages": pages.map(Page::without_content).collect::<Vec<_>>() }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Read {
    path: Parsed<PagePath>,
}

impl Handler for Read {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(library(&context)?.read(&self.path.0)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    path: Parsed<PagePath>,
    content: String,
    #[serde(default)]
    replace_builtin: bool,
}

impl Handler for Save {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let path = self.path.0;
        library(&context)?.save(&path, &self.content, self.replace_builtin, &context.access)?;
        Ok(json!({ "path": path.to_string() }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Append {
    path: Parsed<PagePath>,
    text: String,
}

impl Handler for Append {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        library(&context)?.append(&self.path.0, &self.text, &context.access)?;
        Ok(json!({ "path": self.path.0.to_string() }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Delete {
    path: Parsed<PagePath>,
}

impl Handler for Delete {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let restored = library(&context)?.delete(&self.path.0, &context.access)?;
        Ok(json!({ "path": self.path.0.to_string(), "restored_builtin": restored }))
    }
}

fn library(context: &Context) -> Result<&Library, Error> {
    context.app.offer.docs.as_ref().ok_or_else(|| Error::unsupported("this app has no manual"))
}

/// What the paths of a category's pages start with.
fn prefix(category: Option<&str>) -> String {
    let category = category.map(|it| it.trim_matches('/')).filter(|it| !it.is_empty());
    category.map(|category| format!("{category}/")).unwrap_or_default()
}
