//! From a line to its words, and back.
//!
//! Quoting is a shell's, with differences that the format fixes: outside quotes a backslash is
//! itself, as in a Windows path; inside double quotes `\n`, `\t` and `\u{…}` are escapes; and only
//! `${name}` is a variable.

use std::{fmt::Write, str::Chars};

use transom_core::is_invisible_control;

use crate::variables::{CLOSE, OPEN};

/// What editors and chat programs make of an opening quote.
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '‚', '«'];

/// Each variable comes as a [marker](crate::variables).
pub(crate) fn split(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        let could_open_quote = word.as_ref().is_none_or(|word| word.ends_with('='));
        match c {
            '#' if word.is_none() => break,
            '"' | '\'' => quoted(&mut chars, c, word.get_or_insert_default())?,
            '$' if chars.as_str().starts_with('{') => {
                variable(&mut chars, word.get_or_insert_default())?;
            }
            c if c.is_whitespace() => words.extend(word.take()),
            c if could_open_quote && CURLY_QUOTES.contains(&c) => {
                return Err(format!(
                    "{c} is a typographic quote; use \" or ', or put it inside those if it is text"
                ));
            }
            c => push(word.get_or_insert_default(), c),
        }
    }
    words.extend(word);
    Ok(words)
}

/// The word that [`split`] reads as exactly this text.
pub(crate) fn quote(text: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "._-:/*".contains(c);
    if !text.is_empty() && text.chars().all(is_bare) {
        return text.to_owned();
    }
    let mut word = String::from('"');
    for (at, c) in text.char_indices() {
        match c {
            '\n' => word.push_str("\\n"),
            '\t' => word.push_str("\\t"),
            '"' | '\\' => word.extend(['\\', c]),
            '$' if text.get(at..).is_some_and(|rest| rest.starts_with("${")) => {
                word.push_str("\\$");
            }
            c if is_invisible_control(c) => _ = write!(word, "{}", c.escape_unicode()),
            c => word.push(c),
        }
    }
    word + "\""
}

fn quoted(chars: &mut Chars<'_>, quote: char, word: &mut String) -> Result<(), String> {
    let unclosed = || format!("the quote {quote} is not closed on this line");
    loop {
        let c = match chars.next().ok_or_else(unclosed)? {
            c if c == quote => return Ok(()),
            '$' if quote == '"' && chars.as_str().starts_with('{') => {
                variable(chars, word)?;
                continue;
            }
            '\\' if quote == '"' => match chars.next().ok_or_else(unclosed)? {
                'n' => '\n',
                't' => '\t',
                'u' if chars.as_str().starts_with('{') => braced(chars)
                    .and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?))
                    .ok_or(r"write a character's number as in \u{202e}")?,
                c if c.is_alphanumeric() => {
                    return Err(format!(
                        "\\{c} is not an escape; write \\\\ for a backslash, or use single quotes"
                    ));
                }
                c => c,
            },
            c => c,
        };
        push(word, c);
    }
}

fn variable(chars: &mut Chars<'_>, word: &mut String) -> Result<(), String> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let name = braced(chars).filter(is_name).ok_or(
        "a variable is written ${name}, with letters, digits and _; put it in single quotes if it \
         is text",
    )?;
    _ = write!(word, "{OPEN}{}{CLOSE}", name.to_ascii_lowercase());
    Ok(())
}

fn braced<'a>(chars: &mut Chars<'a>) -> Option<&'a str> {
    let (inside, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
    *chars = rest.chars();
    Some(inside)
}

fn push(word: &mut String, c: char) {
    word.push(c);
    word.extend((c == OPEN).then_some(CLOSE));
}
