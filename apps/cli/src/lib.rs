//! The transom program.
