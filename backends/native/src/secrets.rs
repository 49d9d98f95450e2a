//! A password that is shown in clear differs from a plain entry only in what it is called.

use transom_core::{Rect, Role};

use crate::pane::{Item, Pane};

/// These count only as whole words.
const WORDS: [&str; 12] = [
    "pin", "pwd", "passwd", "secret", "token", "otp", "cvv", "cvc", "senha", "hasło", "heslo",
    "şifre",
];

/// These count anywhere, as some languages join words or leave no spaces between them.
#[rustfmt::skip]
const STEMS: [&str; 23] = [
    "password", "passphrase", "passcode", "api key", "access key", "private key", "recovery key",
    "passwort", "kennwort", "wachtwoord", "mot de passe", "contraseña", "palavra-passe", "lösenord",
    "adgangskode", "passord", "salasana", "jelszó", "пароль", "密码", "密碼", "パスワード", "비밀번호",
];

pub(crate) fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', " ");
    STEMS.iter().any(|stem| name.contains(stem))
        || name.split(|it: char| !it.is_alphabetic()).any(|word| WORDS.contains(&word))
}

impl Pane {
    /// Whether an entry is called like a secret: by its label, or with none, by a label beside it.
    pub(crate) fn is_labelled_secret(&self, entry: &Item) -> bool {
        if let Some(name) = self.name_of(entry) {
            return names_a_secret(name);
        }
        let labels = self.items.iter().filter(|it| it.node.role == Role::Label);
        labels
            .filter(|label| label.layer == entry.layer && heads(label.node.rect, entry.node.rect))
            .any(|label| label.node.name.as_deref().is_some_and(names_a_secret))
    }
}

/// Whether a label is in an entry's row, or just above it.
fn heads(label: Rect, entry: Rect) -> bool {
    let above = Rect::new(entry.min.x, entry.min.y - entry.height(), entry.width(), entry.height());
    (entry.min.y..entry.max.y).contains(&label.center().y) || label.within(above).has_area()
}
