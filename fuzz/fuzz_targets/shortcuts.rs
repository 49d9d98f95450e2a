//! Keys read back as they print, in any case.

#![no_main]

use transom_core::{Chord, Keys, MAX_CHORDS};
use transom_fuzz::assert_is_one_line;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let alternatives = Keys::alternatives(text);
    assert_eq!(Keys::alternatives(&text.to_ascii_uppercase()).ok(), alternatives.clone().ok());
    for keys in alternatives.map_err(assert_is_one_line).unwrap_or_default() {
        assert!((1..=MAX_CHORDS).contains(&keys.chords().len()));
        assert_is_one_line(&keys);
        assert_eq!(keys.to_string().parse(), Ok(keys));
    }
    match text.parse::<Chord>() {
        Ok(chord) => assert_eq!(chord.to_string().parse(), Ok(chord)),
        Err(error) => assert_is_one_line(error),
    }
});
