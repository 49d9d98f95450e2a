//! The surface, narrowed to one caller. Every read and every act starts here.

use std::{
    future::pending,
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::{
    Admission, Caller, Clock, Deed, Error, Grant, Request, Surface, Tree,
    relay::{self, Resume},
    sight::Sight,
};

/// What one caller can do with a [`Surface`]. It holds no grant, but finds the current one at each
/// use, so it cannot outlive a revocation.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) surface: Surface,
    pub(crate) relay: Option<Weak<dyn Resume>>,
    call: Arc<Call>,
}

#[derive(Debug)]
struct Call {
    request: Request,
    caller: Caller,
    /// The most of the caller's grant that counts.
    limit: Grant,
    admitted: AtomicBool,
    /// What it turned out to be about, for the record.
    subject: OnceLock<String>,
}

impl Call {
    fn new(request: Request, caller: Caller, limit: Grant) -> Arc<Self> {
        let (admitted, subject) = Default::default();
        Arc::new(Self { request, caller, limit, admitted, subject })
    }
}

impl Access {
    pub(crate) fn new(surface: Surface, request: Request) -> Self {
        let caller = request.peer.caller();
        Self { surface, relay: None, call: Call::new(request, caller, Grant::EVERYTHING) }
    }

    /// The same caller, calling another method: a step of a batch is a request of its own.
    #[must_use]
    pub fn for_method(&self, method: &str) -> Self {
        let request = Request::new(self.call.request.peer.clone(), method);
        Self { call: Call::new(request, self.call.caller.clone(), self.call.limit), ..self.clone() }
    }

    /// The same caller with only the capabilities that `grant` has too. What it is shown this way
    /// is remembered apart, so its own refs, text versions and `since` stay as they were.
    #[must_use]
    pub fn viewing_as(&self, grant: Grant) -> Self {
        let Call { request, limit, .. } = &*self.call;
        let onlooker = Caller::Onlooker(Box::new(request.peer.caller()));
        Self { call: Call::new(request.clone(), onlooker, grant & *limit), ..self.clone() }
    }

    /// The caller's grant, now. Only [`Self::viewing_as`] can make it empty.
    pub fn grant(&self) -> Result<Grant, Error> {
        Ok(self.admission()?.grant & self.call.limit)
    }

    /// Refuses a caller that has no grant and could not be given one. It raises no prompt.
    pub fn greet(&self) -> Result<(), Error> {
        let greets = self.surface.ask_policy(|policy| policy.greets(&self.call.request));
        (greets == Some(true)).then_some(()).ok_or(Error::Unauthorized)
    }

    /// What the caller holds without the user's say. It raises no prompt.
    pub fn standing(&self) -> Grant {
        let decided =
            self.surface.decide(&Request { is_survey: true, ..self.call.request.clone() });
        decided.map_or(Grant::NOTHING, |admission| admission.grant & self.surface.0.ceiling)
    }

    /// Gets the caller `wanted` on top of what it has, if the user agrees within `patience`.
    pub async fn ask_for(&self, wanted: Grant, patience: Duration) -> Result<Grant, Error> {
        let doing = "this request";
        let mut changes = self.surface.0.policy_changes.subscribe();
        let ask = || {
            let grant = self.grant()?;
            if grant.covers(wanted) {
                return Ok(grant);
            }
            if !self.surface.0.ceiling.covers(wanted) {
                return Err(Error::forbidden(doing, wanted - grant));
            }
            let asked =
                self.surface.ask_policy(|policy| policy.ask_for(&self.call.request, wanted));
            asked.unwrap_or(Err(Error::Unauthorized))?;
            let grant = self.grant()?;
            grant.require(wanted, doing).map(|()| grant)
        };
        let answer = async {
            loop {
                match ask() {
                    Err(Error::ConsentPending) if changes.changed().await.is_ok() => {}
                    answer => return answer,
                }
            }
        };
        self.clock().within(patience, answer).await.unwrap_or(Err(Error::ConsentPending))
    }

    /// Tells the policy what came of this request. `refusal` is the kind of its error.
    pub fn record(&self, read_only: bool, refusal: Option<&str>) {
        let request = &self.call.request;
        let deed = Deed {
            method: request.method.clone(),
            subject: self.call.subject.get().cloned(),
            read_only,
            refusal: refusal.map(str::to_owned),
        };
        self.surface.ask_policy(|policy| policy.record(request, deed));
    }

    /// What the policy has recorded of this caller, oldest first.
    pub fn history(&self) -> Vec<Deed> {
        self.surface.ask_policy(|policy| policy.history(&self.call.request)).unwrap_or_default()
    }

    /// Runs several acts so that they can share a frame. `steps` must use the access that it is
    /// given, and must not block: the UI thread runs it between one act and the next.
    pub async fn in_one_frame<T, F>(&self, steps: impl FnOnce(Self) -> F) -> T
    where
        T: Send + 'static,
        F: Future<Output = T> + Send + 'static,
    {
        if self.relay.is_some() {
            return steps(self.clone()).await;
        }
        relay::run(|relay| steps(Self { relay: Some(relay), ..self.clone() })).await
    }

    /// Whether it is inside [`Self::in_one_frame`], and so may be running on the UI thread.
    pub fn shares_a_frame(&self) -> bool {
        self.relay.is_some()
    }

    /// The time that the surface goes by.
    pub fn clock(&self) -> &dyn Clock {
        &**self.surface.clock()
    }

    /// Who is calling.
    pub fn caller(&self) -> &Caller {
        &self.call.caller
    }

    /// Notes what the request is about, unless that is known already.
    pub(crate) fn is_about(&self, subject: &str) {
        self.call.subject.get_or_init(|| subject.to_owned());
    }

    /// Runs `read` on `tree` as the caller may see it now.
    pub(crate) fn look<T>(
        &self,
        tree: &Tree,
        read: impl FnOnce(&mut Sight<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (grant, shared) = (self.grant()?, &self.surface.0);
        let mut ledger = shared.ledger.lock();
        let call = &self.call;
        read(&mut Sight::new(
            tree,
            grant,
            &shared.catalog,
            &mut ledger,
            &call.caller,
            &call.subject,
        ))
    }

    /// Completes with the refusal, once the caller has no grant any more. Before that it calls
    /// `on_change` whenever the grant may have changed.
    pub(crate) async fn until_refused(&self, mut on_change: impl FnMut()) -> Error {
        let mut changes = self.surface.0.policy_changes.subscribe();
        loop {
            let expires_in = match self.admission() {
                Ok(admission) => admission.expires_in,
                Err(refusal) => return refusal,
            };
            let expiry = async {
                match expires_in {
                    // A policy that rounds down must not make this spin.
                    Some(left) => self.clock().sleep(left.max(Duration::from_millis(20))).await,
                    None => pending().await,
                }
            };
            tokio::select! {
                _ = changes.changed() => {}
                () = expiry => {}
            }
            on_change();
        }
    }

    fn admission(&self) -> Result<Admission, Error> {
        let decided = self.surface.decide(&self.call.request);
        let admitted = &self.call.admitted;
        match decided.map(|all| Admission { grant: all.grant & self.surface.0.ceiling, ..all }) {
            Ok(admission) if admission.grant != Grant::NOTHING => {
                admitted.store(true, Ordering::Relaxed);
                Ok(admission)
            }
            Ok(_) | Err(Error::Unauthorized | Error::ConsentPending)
                if admitted.load(Ordering::Relaxed) =>
            {
                Err(Error::Revoked)
            }
            Ok(_) => Err(Error::Unauthorized),
            Err(refusal) => Err(refusal),
        }
    }
}
