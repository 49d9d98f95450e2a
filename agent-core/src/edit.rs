//! Editing a running interface, behind `edit_tree`.
//!
//! An immediate-mode toolkit keeps no tree to change. So edits are kept here as a log, which comes
//! to a [`Sheet`] that the backend applies to marked scopes in every pass. A permit hands the
//! backend the next log, and each published tree says which log it shows.

mod checks;
mod log;
mod property;
mod report;
mod sheet;
mod sites;

use std::sync::Arc;

pub use self::{
    log::{Edits, MAX_EDITS, MAX_NESTING},
    property::{MAX_TEXT_CHARS, Property, Type, Value},
    report::{EditPoint, Inspection, Journal},
    sheet::{End, Key, Kind, Part, Sheet},
    sites::{Presence, Site},
};
pub(crate) use sites::Sites;

use crate::{Access, Effect, Error, Ref, Setting, Target, act::Turn};

/// A change to the interface. Its targets are marked scopes and inserted elements.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's text names its fields")]
#[non_exhaustive]
pub enum Edit {
    /// Give the target's `property` a `value`.
    Set { target: Target, property: Property, value: Setting },
    /// Give one `property` of the target back to the app, or all of them.
    Reset { target: Target, property: Option<Property> },
    /// Put a new `element` `at` one end of the target. A label or a button shows `text`.
    Insert { target: Target, element: Kind, text: Option<String>, at: End },
    /// Take the target out of the interface.
    Remove { target: Target },
    /// Put an inserted element `at` one end of `parent`.
    Move { target: Target, parent: Target, at: End },
    /// Take back the latest edit, whoever made it.
    Undo,
}

/// What came of an [`Edit`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Edited {
    /// How many edits are in force now.
    pub edits: usize,
    /// The id of the element that was inserted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its ref, unless the scope that holds it is hidden.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
}

impl Access {
    /// Makes an edit. When this returns `Ok`, reads show its result.
    pub async fn edit(&self, edit: Edit) -> Result<Edited, Error> {
        checks::may_look(self.grant()?)?;
        let inserts = matches!(edit, Edit::Insert { .. });
        self.in_one_frame(move |access| async move {
            let turn = Turn::take(access).await?;
            let plan = turn.perform(move |sight| sight.plan_edit(&edit)).await?.plan;
            // The caller's ref stays good, though its edit has given the element other words.
            let accept = turn.look(|sight| {
                let subject = plan.subject.and_then(|subject| sight.view.by_identity(subject));
                if let Some(subject) = subject {
                    sight.accept_renaming(subject);
                }
                Ok(())
            });
            _ = accept.await;
            let edits = match plan.effect {
                Effect::Edit(edits) => edits,
                _ => Arc::default(),
            };
            let id = inserts.then(|| edits.last_inserted().inserted_id());
            let reference = match &id {
                Some(id) => {
                    let find = turn.look(|sight| Ok(sight.show(sight.find(&Target::id(id))?)));
                    find.await.ok()
                }
                None => None,
            };
            Ok(Edited { edits: edits.count(), id, reference })
        })
        .await
    }
}
