//! Whether the app took what was written. It may reformat or round what it is given, so only a
//! value that stays as it was, or a text that is cut short, counts as refused.

use std::ops::Range;

use super::{Plan, Turn};
use crate::{Effect, Element, Error, Quoted, sight::Sight};

impl Turn {
    /// Carries out a plan that writes a text or a number, and sees that the app took it.
    pub(super) async fn write_value<P>(&self, plan: P) -> Result<(), Error>
    where
        P: Fn(&mut Sight<'_>) -> Result<Plan, Error> + Send + Sync + 'static,
    {
        let tree_before = self.access().any_tree().await?;
        let Plan { effect, subject, .. } = self.perform(plan).await?.plan;
        let refusal = |sight: &Sight<'_>| {
            let before = tree_before.view_for(sight.grant).by_identity(subject?)?;
            refusal(&effect, before, sight.view.by_identity(subject?)?)
        };
        let refusal = self.look(|sight| Ok(refusal(sight))).await.unwrap_or_default();
        refusal.map_or(Ok(()), |cause| Err(Error::not_actionable(cause)))
    }
}

/// It goes by the caller's view, as the length of a withheld text is withheld too.
fn refusal(effect: &Effect, before: Element<'_>, field: Element<'_>) -> Option<String> {
    let (old, new) = (before.value().shown()?, field.value().shown()?);
    let (text, taken) = match effect {
        &Effect::SetNumber { value, .. } if old == new && !is_number(new, value) => {
            return Some(format!("{field} stayed at {}; it does not take {value}", Quoted(new)));
        }
        Effect::SetText { text, .. } => (text, new),
        Effect::InsertText { text, at_end, .. } if field.role().is_text_field() => {
            // A backend that does not know the selection reports none, at the start.
            let selection = before.selection().filter(|it| !at_end && *it != (0..0));
            if !at_end && selection.is_none() && could_hold_somewhere(field, new, text) {
                return None;
            }
            (text, typed_over(selection.unwrap_or(usize::MAX..usize::MAX), old, new)?)
        }
        _ => return None,
    };
    let [given, kept] = [text, taken].map(|text| text.chars().count());
    // A password field shows a dot for each character, so it tells no more than the length.
    let (is_whole, is_cut) = if field.traits().password {
        (kept == given, kept < given)
    } else {
        (taken == text, is_cut(text, taken))
    };
    if old == new && !is_whole {
        return Some(format!("{field} kept its old text; it is full, or does not take this one"));
    }
    is_cut.then(|| {
        format!("{field} took only {kept} of the {given} characters; fill it with a shorter text")
    })
}

fn could_hold_somewhere(field: Element<'_>, shown: &str, text: &str) -> bool {
    shown.contains(text)
        || (field.traits().password && shown.chars().count() >= text.chars().count())
}

/// What stands in `new` where these characters of `old` were, if all around them is as it was.
fn typed_over<'t>(characters: Range<usize>, old: &str, new: &'t str) -> Option<&'t str> {
    let offset = |at| old.char_indices().nth(at).map_or(old.len(), |(offset, _)| offset);
    let (head, tail) = (old.get(..offset(characters.start))?, old.get(offset(characters.end)..)?);
    new.strip_prefix(head)?.strip_suffix(tail)
}

/// Dropping final spaces, or the zeros that end a fraction, is only reformatting.
fn is_cut(text: &str, taken: &str) -> bool {
    let is_same_number = text.contains('.') && text.parse().is_ok_and(|it| is_number(taken, it));
    text.strip_prefix(taken).is_some_and(|rest| !rest.trim().is_empty()) && !is_same_number
}

/// Most sliders hold an `f32`.
fn is_number(text: &str, number: f64) -> bool {
    let is_near = |own: f64| (own - number).abs() <= number.abs() * f64::from(f32::EPSILON);
    text.parse().is_ok_and(is_near)
}
