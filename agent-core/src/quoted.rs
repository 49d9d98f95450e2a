//! Text from apps and clients, made safe to put in a line.

use std::fmt::{self, Write};

/// Displays text in double quotes, cut at 80 characters, with everything escaped that could end
/// the quotation, break the line, steer a terminal or reorder what follows.
///
/// ```
/// assert_eq!(transom_core::Quoted("a\"\n\u{202e}").to_string(), r#""a\"\n\u{202e}""#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

const MAX_CHARS: usize = 80;

impl Quoted<'_> {
    /// Outlines call this directly: going through a formatter doubles their cost.
    pub(crate) fn write_to(self, out: &mut impl Write) -> fmt::Result {
        let text = self.0;
        out.write_char('"')?;
        if text.len() <= MAX_CHARS && text.bytes().all(is_plain) {
            out.write_str(text)?;
        } else {
            let mut chars = text.chars();
            for c in chars.by_ref().take(MAX_CHARS) {
                if matches!(c, '"' | '\\') || is_invisible_control(c) {
                    write!(out, "{}", c.escape_default())?;
                } else {
                    out.write_char(c)?;
                }
            }
            if chars.next().is_some() {
                out.write_char('…')?;
            }
        }
        out.write_char('"')
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(f)
    }
}

/// Whether the character steers a terminal, breaks a line or changes the direction of text.
pub fn is_invisible_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')
}
