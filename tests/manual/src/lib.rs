//! The manual's Rust blocks, as doctests. `test_blocks.py` runs those in other languages.
#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
mod readme {}

#[doc = include_str!("../../../docs/backends.md")]
mod backends {}

#[doc = include_str!("../../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../../docs/transports.md")]
mod transports {}
