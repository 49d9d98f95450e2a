//! Assertions that the tests of several crates share.

#![expect(clippy::missing_panics_doc, reason = "that is what an assertion is for")]

/// Fails, and shows the text, unless it contains `part`.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Fails, and shows the text, if it contains `part`.
#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} in:\n{text}");
}
