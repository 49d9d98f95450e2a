//! An app with a policy and an empty window, its callers and its clock.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
    time::Duration,
};

use tokio::sync::watch;
use transom_core::{
    Access, Backend, BoxFuture, Channel, Clock, Condition, Error, Feed, Grant, MAX_WAIT, Peer,
    Policy, Process, Request, Surface, Terms,
};
use transom_policy::{
    Agent, Answer, Consent, ConsentOptions, FirstOf, Oversight, PairingToken, Prompt, Term,
};

pub(crate) const SECOND: Duration = Duration::from_secs(1);
pub(crate) const MINUTE: Duration = Duration::from_mins(1);
pub(crate) const ALLOW: Answer = Answer::ReadAndAct(Term::ThisRun);
pub(crate) const REMEMBER: Answer = Answer::ReadAndAct(Term::Remembered);

#[derive(Default)]
pub(crate) struct HandClock(watch::Sender<Duration>);

impl HandClock {
    pub(crate) fn advance(&self, by: Duration) {
        self.0.send_modify(|now| *now += by);
    }
}

impl Clock for HandClock {
    fn now(&self) -> Duration {
        *self.0.borrow()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let (end, mut time) = (self.now() + duration, self.0.subscribe());
        Box::pin(async move { drop(time.wait_for(|&now| now >= end).await) })
    }
}

pub(crate) struct App {
    pub(crate) clock: Arc<HandClock>,
    pub(crate) oversight: Oversight,
    surface: Surface,
    frames: Arc<Counter>,
}

impl App {
    /// Admits nobody unasked, and remembers nothing.
    pub(crate) fn asking() -> Self {
        Self::with(FirstOf::new(), ConsentOptions::new())
    }

    pub(crate) fn remembering(file: &Path) -> Self {
        Self::with(FirstOf::new(), ConsentOptions::new().remember_in(file))
    }

    pub(crate) fn with(inner: impl Policy, options: ConsentOptions) -> Self {
        Self::new(|clock| Oversight::asking(inner, clock, options))
    }

    pub(crate) fn headless(inner: impl Policy) -> Self {
        Self::new(|clock| Oversight::new(inner, clock))
    }

    pub(crate) fn new(policy: impl FnOnce(Arc<HandClock>) -> Oversight) -> Self {
        let clock = Arc::<HandClock>::default();
        let oversight = policy(clock.clone());
        let frames = Arc::<Counter>::default();
        let waker = Waker::from(frames.clone());
        oversight.on_change(move || waker.wake_by_ref());
        let terms = Terms { ceiling: Grant::EVERYTHING, ..Terms::new(oversight.clone()) };
        let surface = Surface::new(clock.clone(), terms, |feed| {
            feed.publish(Arc::default());
            EmptyWindow { _feed: feed }
        });
        Self { clock, oversight, surface, frames }
    }

    pub(crate) fn access(&self, peer: &Peer, method: &str) -> Access {
        self.surface.access(Request::new(peer.clone(), method))
    }

    pub(crate) fn call(&self, peer: &Peer) -> Result<Grant, Error> {
        self.access(peer, "ui.snapshot").grant()
    }

    pub(crate) fn greets(&self, peer: &Peer) -> bool {
        self.access(peer, "app.version").greet().is_ok()
    }

    /// A wait for text that never shows, already under way.
    pub(crate) fn wait(&self, peer: &Peer) -> Running<()> {
        let access = self.access(peer, "ui.wait");
        let never = [Condition::Text { text: "never".to_owned(), scope: None }];
        let mut wait = Running::start(async move { access.wait(&never, MAX_WAIT).await.map(drop) });
        assert_eq!(wait.outcome(), None);
        wait
    }

    /// A request for `wanted`, which waits a minute for the answer.
    pub(crate) fn ask_for(&self, peer: &Peer, wanted: &str) -> Running<Grant> {
        let (access, wanted) = (self.access(peer, "agent.grant"), grant(wanted));
        Running::start(async move { access.ask_for(wanted, MINUTE).await })
    }

    pub(crate) fn consent(&self) -> &Consent {
        self.oversight.consent().unwrap()
    }

    #[track_caller]
    pub(crate) fn prompt(&self) -> Prompt {
        only(self.consent().prompts())
    }

    #[track_caller]
    pub(crate) fn agent(&self) -> Agent {
        only(self.oversight.agents())
    }

    #[track_caller]
    pub(crate) fn answer(&self, answer: Answer) {
        assert!(self.consent().answer(self.prompt().id, answer));
    }

    /// Has a stranger call, and answers its prompt.
    #[track_caller]
    pub(crate) fn meet(&self, peer: &Peer, answer: Answer) {
        assert_eq!(self.call(peer), Err(Error::ConsentPending));
        self.answer(answer);
    }

    /// Has a new caller approved for good.
    #[track_caller]
    pub(crate) fn remember(&self, name: &str) -> Peer {
        self.clock.advance(MINUTE);
        let peer = paired(name);
        self.meet(&peer, REMEMBER);
        peer
    }

    pub(crate) fn sync(&self) -> bool {
        self.consent().sync(MINUTE)
    }

    /// How often the view has been woken since this was last asked.
    pub(crate) fn frames(&self) -> usize {
        self.frames.take()
    }
}

/// A request that, as under a real executor, only moves on when something wakes it.
pub(crate) struct Running<T> {
    future: BoxFuture<'static, Result<T, Error>>,
    outcome: Option<Result<T, Error>>,
    wakes: Arc<Counter>,
}

impl<T: Clone> Running<T> {
    fn start(future: impl Future<Output = Result<T, Error>> + Send + 'static) -> Self {
        let wakes = Arc::new(Counter(1.into()));
        let mut running = Self { future: Box::pin(future), outcome: None, wakes };
        running.outcome();
        running
    }

    pub(crate) fn outcome(&mut self) -> Option<Result<T, Error>> {
        let waker = Waker::from(self.wakes.clone());
        while self.outcome.is_none() && self.wakes.take() > 0 {
            if let Poll::Ready(done) = self.future.as_mut().poll(&mut Context::from_waker(&waker)) {
                self.outcome = Some(done);
            }
        }
        self.outcome.clone()
    }
}

/// A client with a pairing token of its own.
pub(crate) fn paired(name: &str) -> Peer {
    let mut peer = bearer(PairingToken::generate().as_str());
    peer.client = Some(name.to_owned());
    peer
}

pub(crate) fn bearer(token: &str) -> Peer {
    with_token(Peer::new(Channel::Http), token)
}

pub(crate) fn with_token(mut peer: Peer, token: &str) -> Peer {
    peer.token = Some(token.to_owned());
    peer
}

pub(crate) fn key_holder() -> Peer {
    let mut peer = Peer::new(Channel::ControlPort);
    peer.has_key = true;
    peer
}

/// A client that is known only by its process.
pub(crate) fn process(pid: u32) -> Peer {
    let mut peer = Peer::new(Channel::UnixSocket);
    peer.client = Some("assistant".to_owned());
    peer.process = Some(Arc::new(Process {
        pid,
        started: 1,
        program: "/usr/bin/transom".to_owned(),
        parent_program: Some("/opt/editor".to_owned()),
    }));
    peer
}

pub(crate) fn grant(text: &str) -> Grant {
    text.parse().unwrap()
}

#[track_caller]
pub(crate) fn only<T: std::fmt::Debug>(items: Vec<T>) -> T {
    let [item] = items.try_into().expect("there should be exactly one");
    item
}

struct EmptyWindow {
    _feed: Feed,
}

impl Backend for EmptyWindow {
    fn wake(&self, _: Option<transom_core::Handle>) {}
}

#[derive(Default)]
struct Counter(AtomicUsize);

impl Counter {
    fn take(&self) -> usize {
        self.0.swap(0, Ordering::SeqCst)
    }
}

impl Wake for Counter {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }
}
