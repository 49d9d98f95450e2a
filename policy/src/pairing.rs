//! The token with which a client introduces itself.

use std::{fmt, str::FromStr};

const PREFIX: &str = "transom_pair_";

/// A random token that a client makes for itself. It opens nothing until the user approves it, and
/// is the only unknown token that may raise a prompt.
///
/// ```
/// use transom_policy::PairingToken;
///
/// let token = PairingToken::generate();
/// assert!(PairingToken::recognises(token.as_str()));
/// ```
#[derive(Clone)]
pub struct PairingToken(String);

impl PairingToken {
    /// A new token of 256 random bits.
    pub fn generate() -> Self {
        Self(format!("{PREFIX}{}", hex::encode(rand::random::<[u8; 32]>())))
    }

    /// Whether `text` is `transom_pair_`, then 32 to 128 ASCII letters, digits, `-` or `_`.
    pub fn recognises(text: &str) -> bool {
        text.strip_prefix(PREFIX).is_some_and(|random| {
            (32..=128).contains(&random.len())
                && random.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        })
    }

    /// The secret text, to send or store.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Ignores the white space and byte order mark that an editor may put around a stored token.
impl FromStr for PairingToken {
    type Err = NotAPairingToken;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_start_matches('\u{feff}').trim();
        Self::recognises(text).then(|| Self(text.to_owned())).ok_or(NotAPairingToken)
    }
}

/// Leaves the token out.
impl fmt::Debug for PairingToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PairingToken(…)")
    }
}

/// Text that does not have the form of a [`PairingToken`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a pairing token; use {PREFIX} followed by 32 to 128 random letters, digits, - or _")]
#[non_exhaustive]
pub struct NotAPairingToken;
