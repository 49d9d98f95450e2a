//! One page, and the paths that pages can have.

use std::{fmt, str::FromStr};

use serde::Serialize;
use transom_core::{Error, Quoted};

const MAX_PATH_BYTES: usize = 240;
pub(super) const MAX_DEPTH: usize = 8;

/// A path that stays inside the library.
#[derive(Clone, Debug)]
pub(crate) struct PagePath(String);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    Builtin,
    User,
}

#[derive(Debug, Serialize)]
pub(crate) struct Page {
    pub(crate) path: String,
    title: String,
    description: String,
    source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

impl PagePath {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PagePath {
    type Err = Error;

    fn from_str(path: &str) -> Result<Self, Error> {
        let is_plain = |part: &str| {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
            !part.is_empty() && !part.starts_with('.') && part.bytes().all(is_allowed)
        };
        let is_markdown =
            path.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case("md"));
        let is_small = path.len() <= MAX_PATH_BYTES && path.split('/').count() <= MAX_DEPTH;
        if is_markdown && is_small && path.split('/').all(is_plain) {
            return Ok(Self(path.to_owned()));
        }
        Err(Error::bad_params(format!(
            "{} is not a page's path; use up to {MAX_DEPTH} parts of letters, digits, '.', '_' and \
             '-', with no leading dot, as in tips/export.md",
            Quoted(path)
        )))
    }
}

impl fmt::Display for PagePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Page {
    pub(super) fn new(path: &str, content: &str, source: Source) -> Self {
        let content = content.trim_start_matches('\u{feff}');
        let heading = || content.lines().find_map(|line| line.strip_prefix("# ")).map(str::trim);
        Self {
            path: path.to_owned(),
            title: front_matter(content, "title").or_else(heading).unwrap_or(path).to_owned(),
            description: front_matter(content, "description").unwrap_or_default().to_owned(),
            source,
            content: Some(content.to_owned()),
        }
    }

    /// The folder that it is in.
    pub(crate) fn category(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(category, _)| category)
    }

    /// `query` is in lower case.
    pub(crate) fn mentions(&self, query: &str) -> bool {
        self.content.iter().chain([&self.path]).any(|text| text.to_lowercase().contains(query))
    }

    pub(crate) fn without_content(self) -> Self {
        Self { content: None, ..self }
    }
}

fn front_matter<'a>(content: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = content.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.next().filter(|&first| first == "---")?;
    let mut entries = lines.take_while(|&line| line != "---").filter_map(|it| it.split_once(':'));
    let value = entries.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?.1.trim();
    let unquoted = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    Some(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(value))
}
