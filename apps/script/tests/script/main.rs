//! Verbs and scripts, through the public API and on virtual time.
#![cfg(test)]

mod assertions;
mod failures;
mod fixture;
mod reading;
mod recording;
mod verbs;
