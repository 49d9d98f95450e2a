//! The sample as its users meet it: the real program, with a folder of its own for each test.

#![cfg(test)]

mod calls;
mod clients;
mod files;
mod flags;
mod hosting;
mod limits;
mod scenario;
mod serve;
mod user;
mod verbs;
