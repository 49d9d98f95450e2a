//! The lines of an exposure file: `RIGHT [TIER] KIND [NAME] [in [rows of] SCOPE] [xCOUNT]`.

use std::{collections::BTreeMap, io::Read, path::Path};

use transom_core::{Quoted, Role, Tier};

use super::{Entry, Exposure, Right, Scope};
use crate::{
    Failure,
    script::words::{quote, split},
    source::{numbered_lines, open, read_text},
    variables::as_written,
};

const RIGHTS: [(&str, Right); 4] =
    [("see", Right::See), ("read", Right::Read), ("act", Right::Act), ("run", Right::Run)];

/// An open thing has no word for it.
const TIERS: [(&str, Tier); 2] = [("protected", Tier::Protected), ("private", Tier::Private)];

const ROUTINES: [&str; 2] = ["command", "method"];

impl Exposure {
    /// Reads the text that it displays as, from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Failure> {
        let (name, file) = open(path.as_ref())?;
        Self::read_from(&name, file)
    }

    /// The same, from any source. Failures call it `name`.
    pub fn read_from(name: &str, source: impl Read) -> Result<Self, Failure> {
        let (mut grant, mut counts) = (None, BTreeMap::new());
        for (number, text) in numbered_lines(&read_text(name, source)?) {
            let mut take = |words: Vec<String>| {
                match words.split_first() {
                    None => {}
                    Some((first, rest)) if first.eq_ignore_ascii_case("grant") => {
                        let this = rest.join(" ").parse().map_err(|cause| format!("{cause}"))?;
                        if *grant.get_or_insert(this) != this {
                            return Err("a file is about one grant; keep one for each".to_owned());
                        }
                    }
                    // Files of several screens can be joined.
                    Some(_) => {
                        let (entry, count) = parse(&words).ok_or(FORM)?;
                        let most = counts.entry(entry).or_default();
                        *most = count.max(*most);
                    }
                }
                Ok(())
            };
            let taken = split(text).and_then(&mut take);
            taken.map_err(|cause| Failure::unreadable(name, cause).at(number, text))?;
        }
        let cause = format!("it has no line {}; make it anew", Quoted("grant …"));
        Ok(Self { grant: grant.ok_or_else(|| Failure::unreadable(name, cause))?, counts })
    }
}

const FORM: &str = "this is not a line of an exposure file, such as `read textbox id=notes.title`; \
                    mend it, or make the file anew";

pub(super) fn line(Entry { within, kind, name, tier, right }: &Entry, count: usize) -> String {
    let scope =
        |Scope { name, rows }: &Scope| format!("in {}{name}", if *rows { "rows of " } else { "" });
    let words = [
        word_for(&RIGHTS, right),
        word_for(&TIERS, tier),
        Some(kind.clone()),
        name.clone(),
        within.as_ref().map(scope),
        (count > 1).then(|| format!("x{count}")),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn parse(words: &[String]) -> Option<(Entry, usize)> {
    let mut words = words.iter().map(|word| as_written(word)).peekable();
    let is = |wanted: &'static str| move |word: &String| word.eq_ignore_ascii_case(wanted);
    let right = meaning(&RIGHTS, &words.next()?)?;
    let tier = meaning(&TIERS, words.peek()?).inspect(|_| drop(words.next())).unwrap_or_default();
    let kind = words.next()?.to_ascii_lowercase();
    let name = if ROUTINES.contains(&kind.as_str()) {
        Some(quote(&words.next()?))
    } else {
        kind.parse::<Role>().ok()?;
        words.peek().and_then(|word| name_in(word)).inspect(|_| drop(words.next()))
    };
    let mut within = None;
    if words.next_if(is("in")).is_some() {
        let rows = words.next_if(is("rows")).is_some() && words.next_if(is("of")).is_some();
        let word = words.next()?;
        let whole = is(super::WHOLE_APP)(&word).then(|| super::WHOLE_APP.to_owned());
        within = Some(Scope { name: name_in(&word).or(whole)?, rows });
    }
    let count = words.next().map_or(Some(1), |it| it.strip_prefix(['x', 'X'])?.parse().ok())?;
    words.next().is_none().then_some((Entry { within, kind, name, tier, right }, count))
}

/// `id=…` or `name=…`, as an [`Entry`] spells it.
fn name_in(word: &str) -> Option<String> {
    let (key, text) = word.split_once('=')?;
    let key = ["id", "name"].into_iter().find(|known| known.eq_ignore_ascii_case(key))?;
    Some(format!("{key}={}", quote(text)))
}

fn meaning<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, meaning)| meaning)
}

fn word_for<T: PartialEq>(words: &[(&str, T)], meaning: &T) -> Option<String> {
    words.iter().find(|(_, known)| known == meaning).map(|&(word, _)| word.to_owned())
}
