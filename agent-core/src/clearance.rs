//! Effects that never reach the UI thread, such as writing a page of the manual.

use std::{fmt, marker::PhantomData};

use crate::{Access, Error, Grant};

/// What a [`Permit`](crate::Permit) is to input: proof that the caller's current grant covers an
/// effect. It is not `Send`, so a request cannot keep one while it waits.
#[derive(Debug)]
#[must_use = "the effect has to consume this"]
pub struct Clearance(PhantomData<*const ()>);

impl Access {
    /// Clears an effect that `needs` this grant, and is carried out at once.
    pub fn clear(&self, needs: Grant, doing: impl fmt::Display) -> Result<Clearance, Error> {
        self.grant()?.require(needs, doing).map(|()| Clearance(PhantomData))
    }
}
