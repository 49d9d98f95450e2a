//! From a line to its words.
//!
//! Quoting is a shell's, with two differences that the format fixes: outside quotes a backslash is
//! itself, as in a Windows path, and inside double quotes `\n` and `\t` are a line feed and a tab.

use std::str::Chars;

/// What editors and chat programs make of an opening quote.
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '‚', '«'];

pub(super) fn split(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        let could_open_quote = word.as_ref().is_none_or(|word| word.ends_with('='));
        match c {
            '#' if word.is_none() => break,
            '"' | '\'' => quoted(&mut chars, c, word.get_or_insert_default())?,
            c if c.is_whitespace() => words.extend(word.take()),
            c if could_open_quote && CURLY_QUOTES.contains(&c) => {
                return Err(format!(
                    "{c} is a typographic quote; use \" or ', or put it inside those if it is text"
                ));
            }
            c => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    Ok(words)
}

fn quoted(chars: &mut Chars<'_>, quote: char, word: &mut String) -> Result<(), String> {
    let unclosed = || format!("the quote {quote} is not closed on this line");
    loop {
        word.push(match chars.next().ok_or_else(unclosed)? {
            c if c == quote => return Ok(()),
            '\\' if quote == '"' => match chars.next().ok_or_else(unclosed)? {
                'n' => '\n',
                't' => '\t',
                c if c.is_alphanumeric() => {
                    return Err(format!(
                        "\\{c} is not an escape; write \\\\ for a backslash, or use single quotes"
                    ));
                }
                c => c,
            },
            c => c,
        });
    }
}
