//! What the app starts from.

use std::{fmt, fs, path::Path};

use serde::Deserialize;
use transom::AppError;

/// The notes and the account. In JSON, every member is optional.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    pub(crate) notes: Vec<Page>,
    pub(crate) card: String,
    pub(crate) cvc: String,
    pub(crate) password: String,
    pub(crate) staff_note: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) body: String,
}

impl Data {
    /// Reads a JSON file.
    pub fn read(path: &Path) -> Result<Self, AppError> {
        let named = |cause: &dyn fmt::Display| format!("cannot read {}: {cause}", path.display());
        let text = fs::read_to_string(path).map_err(|error| named(&error))?;
        let data = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        Ok(data.map_err(|error| named(&error))?)
    }
}

impl Default for Data {
    fn default() -> Self {
        let page =
            |title: &str, body: &str| Page { title: title.to_owned(), body: body.to_owned() };
        Self {
            notes: vec![
                page("Groceries", "Oat milk\nRye bread\nLemons\nCoffee beans, the dark ones"),
                page(
                    "Trip to the coast",
                    "Train at 8:40 on Saturday.\nBring the wind jacket and the tide table.",
                ),
                page("Reading list", "Something on typography, and a long novel for the winter."),
                page("Bike repair", "The rear brake squeaks. Pads first, then the cable."),
            ],
            card: "4242 4242 4242 4242".to_owned(),
            cvc: "737".to_owned(),
            password: "correct horse".to_owned(),
            staff_note: "Refund approved; do not mention it.".to_owned(),
        }
    }
}

/// Leaves out the secrets.
impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Data").field("notes", &self.notes.len()).finish_non_exhaustive()
    }
}
