//! The core through its public API: random apps, grants and requests, judged by an oracle that
//! shares no code with it. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a run longer or another.

#![cfg(test)]

mod app;
mod corners;
mod endings;
mod oracle;
mod parsers;
mod permits;
mod random;
mod requests;
mod scene;
mod threads;
mod twins;
mod views;
