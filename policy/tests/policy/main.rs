//! The policies, through their public API and a real surface, on a clock that is moved by hand.

#![cfg(test)]

mod activity;
mod approvals;
mod combinators;
mod consent;
mod controls;
mod copies;
mod fixture;
mod issuer;
mod jwt;
mod jwt_keys;
mod more_access;
mod panics;
