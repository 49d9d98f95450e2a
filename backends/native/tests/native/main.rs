//! What needs no desktop. The suite in `tests/native` at the root runs real apps.

mod rules;
