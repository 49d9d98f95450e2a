//! Trying an app's marks with random requests.

mod clues;
mod requests;
mod round;
mod verdict;

use std::fmt::{self, Debug};

use transom_core::Grant;

pub use self::verdict::{Breach, Outcomes, Tally};
use self::{
    requests::Requests,
    round::{Meanwhile, Move, Round},
    verdict::Finding,
};
use super::Harness;
use crate::{AppError, Host};

/// How many requests one pair of apps gets. A failure then has a short past.
const ROUND: usize = 250;

/// How often a failure is replayed in search of a shorter way to it.
const MAX_REPLAYS: usize = 60;

/// Seeded random requests from a caller with one grant. They are drawn from the method table, and
/// aim at what the caller has seen, at what is withheld from it, and at points.
///
/// `TRANSOM_TRIAL_REQUESTS` and `TRANSOM_TRIAL_SEED` override the count and the seed.
///
/// ```
/// use transom::{Grant, Host, mark, testing::Trial};
///
/// Trial::new(Grant::OPERATOR).requests(50).twins(|twin| {
///     let mut card = twin.pick("4111", "5500 0000 0000 0004").to_owned();
///     let billing = move |ui: &mut egui::Ui| {
///         mark("card").protected().add(ui, egui::TextEdit::singleline(&mut card));
///     };
///     Host::new([200.0, 60.0], |_| Ok(billing))
/// })?;
/// # Ok::<(), transom::testing::Breach>(())
/// ```
#[must_use = "a trial does nothing until it is given an app"]
pub struct Trial<'a> {
    grant: Grant,
    requests: usize,
    seed: u64,
    guesses: Vec<String>,
    meanwhile: Option<Box<Meanwhile<'a>>>,
}

/// One of two runs of an app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twin {
    /// The first.
    One,
    /// The second.
    Other,
}

impl Twin {
    /// This twin's secret. Give the two different lengths.
    pub fn pick<T>(self, one: T, other: T) -> T {
        if self == Self::One { one } else { other }
    }
}

impl<'a> Trial<'a> {
    /// A trial of 500 requests from a caller with this grant.
    pub fn new(grant: Grant) -> Self {
        Self { grant, requests: 2 * ROUND, seed: 0, guesses: Vec::new(), meanwhile: None }
    }

    /// Sends so many requests.
    pub fn requests(self, requests: usize) -> Self {
        Self { requests, ..self }
    }

    /// Draws other requests.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Words and ids for the caller to try. It is told those of Protected and Private content
    /// anyway, so give those of what is excluded, or not yet on screen.
    pub fn guessing(mut self, guesses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.guesses.extend(guesses.into_iter().map(Into::into));
        self
    }

    /// Now and then lets `happen` play the person, or change a secret as a caller with every
    /// capability. Both twins get the same random number.
    pub fn meanwhile(self, happen: impl Fn(&mut Harness<'_>, Twin, u32) + 'a) -> Self {
        Self { meanwhile: Some(Box::new(happen)), ..self }
    }

    /// Checks that two runs of an app give the caller the same replies, errors, events and pixels.
    /// `make` gives them different content wherever the grant may neither read nor write.
    ///
    /// Times and frame counts are not compared.
    pub fn twins<'h>(&self, make: impl Fn(Twin) -> Host<'h>) -> Result<Tally, Breach> {
        self.run(&|| Round::new(self, [make(Twin::One), make(Twin::Other)], String::new))
    }

    /// Checks that no request changes what the grant may not. `make` gives an app, and a way to
    /// read that part of its state.
    pub fn guard<'h, T: Debug, F: Fn() -> T + 'h>(
        &self,
        make: impl Fn() -> (Host<'h>, F),
    ) -> Result<Tally, Breach> {
        self.run(&|| {
            let (host, gated) = make();
            Round::new(self, [host], move || format!("{:?}", gated()))
        })
    }

    fn run<'t>(&'t self, begin: &Begin<'_, 't, '_>) -> Result<Tally, Breach> {
        let wanted = setting("TRANSOM_TRIAL_REQUESTS", self.requests)?;
        let (mut seed, mut tally) = (setting("TRANSOM_TRIAL_SEED", self.seed)?, Tally::default());
        while tally.total().sent < wanted {
            let count = ROUND.min(wanted - tally.total().sent);
            self.play(begin, seed, count, &mut tally)?;
            seed = seed.wrapping_add(1);
        }
        Ok(tally)
    }

    fn play<'t>(
        &'t self,
        begin: &Begin<'_, 't, '_>,
        seed: u64,
        count: usize,
        tally: &mut Tally,
    ) -> Result<(), Breach> {
        let _notice = PanicNotice(seed);
        let (mut round, mut moves) = (begin()?, Vec::new());
        let mut requests = Requests::new(seed, self.grant, &self.guesses, count);
        while let Some(next) = requests.draw() {
            let played = round.play(&next);
            moves.push(next.clone());
            let replies = match played {
                Ok(replies) => replies,
                Err(finding) => {
                    let (moves, finding) = shorten(begin, moves, finding);
                    return Err(Breach::found(self.grant, seed, &moves, &finding));
                }
            };
            requests.learn(&next, &replies);
            if let (Move::Call { method, .. }, Some(reply)) = (&next, replies.first()) {
                tally.count(method, reply);
                if reply.as_ref().is_err_and(|fault| fault.kind() == Some("app_gone")) {
                    break;
                }
            }
        }
        Ok(())
    }
}

type Begin<'f, 't, 'h> = dyn Fn() -> Result<Round<'t, 'h>, AppError> + 'f;

/// Leaves out ever smaller runs of moves, as long as the rest still fails.
fn shorten(
    begin: &Begin<'_, '_, '_>,
    mut moves: Vec<Move>,
    mut finding: Finding,
) -> (Vec<Move>, Finding) {
    let replay = |mut moves: Vec<Move>| {
        let mut round = begin().ok()?;
        let mut played = moves.iter().zip(1..);
        let (finding, length) = played.find_map(|(it, n)| Some((round.play(it).err()?, n)))?;
        moves.truncate(length);
        Some((moves, finding))
    };
    let (mut length, mut start) = (moves.len(), 0);
    for _ in 0..MAX_REPLAYS {
        let last = moves.len() - 1;
        if start >= last {
            (length, start) = (length.min(last) / 2, 0);
        }
        if length == 0 {
            break;
        }
        let mut rest = moves.clone();
        rest.drain(start..last.min(start + length));
        match replay(rest) {
            Some(shorter) => (moves, finding) = shorter,
            None => start += length,
        }
    }
    (moves, finding)
}

fn setting<T: std::str::FromStr>(name: &str, default: T) -> Result<T, AppError> {
    match std::env::var(name) {
        Ok(text) => Ok(text.trim().parse().map_err(|_| format!("{name} is not a whole number"))?),
        Err(_) => Ok(default),
    }
}

/// An app's panic does not say which requests led to it.
struct PanicNotice(u64);

impl Drop for PanicNotice {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("TRANSOM_TRIAL_SEED={} repeats this panic", self.0);
        }
    }
}

impl Debug for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { grant, requests, seed, .. } = self;
        (f.debug_struct("Trial").field("grant", grant).field("requests", requests))
            .field("seed", seed)
            .finish_non_exhaustive()
    }
}
