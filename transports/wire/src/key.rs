//! The secret that opens the control port.

use std::{fmt, str::FromStr};

use subtle::ConstantTimeEq;

/// An app's control key: 32 random bytes, written as 64 hex digits.
#[derive(Clone)]
pub struct ControlKey(String);

impl ControlKey {
    /// A new random key.
    pub fn generate() -> Self {
        Self(hex::encode(rand::random::<[u8; 32]>()))
    }

    /// Whether `text` is this key. The time taken does not depend on where they differ.
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_bytes().ct_eq(text.as_bytes()).into()
    }

    /// The secret text, to send or store.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Ignores letter case, and the white space and byte order mark that an editor may add.
impl FromStr for ControlKey {
    type Err = NotAKey;

    fn from_str(text: &str) -> Result<Self, NotAKey> {
        let mut bytes = [0; 32];
        let digits = text.trim_start_matches('\u{feff}').trim();
        hex::decode_to_slice(digits, &mut bytes).map_err(|_| NotAKey)?;
        Ok(Self(hex::encode(bytes)))
    }
}

/// Leaves the key out.
impl fmt::Debug for ControlKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ControlKey(…)")
    }
}

/// Text that does not have the form of a [`ControlKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a control key is 64 hex digits; use the one that the running app wrote")]
#[non_exhaustive]
pub struct NotAKey;
