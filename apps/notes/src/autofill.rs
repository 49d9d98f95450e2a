//! An agent inside the app: it fills in a saved card, once the person has agreed.

use transom::{
    Agents, Error, Grant, Pending,
    session::{Act, Target},
};

use crate::state::State;

/// A card network's test number.
const SAVED_CARD: &str = "5555 5555 5555 4444";

pub(crate) enum Autofill {
    Idle,
    Asking,
    Filling(Pending<Result<(), Error>>),
}

impl Autofill {
    /// The session gets Protected access for this one job, and never the Private CVC.
    pub(crate) fn approved(agents: &Agents<State>) -> Self {
        let session = agents.session("Autofill", Grant::PROTECTED_OPERATOR);
        Self::Filling(
            session.spawn(async |app| {
                app.act(Act::fill(Target::id("billing.card"), SAVED_CARD)).await
            }),
        )
    }

    pub(crate) fn advance(&mut self) {
        if let Self::Filling(filling) = self
            && filling.take().is_some()
        {
            *self = Self::Idle;
        }
    }
}
