//! A script means the same however it was saved, and any quoted text reaches the app as it is.
//!
//! The fuzzer's own scripts are only parsed, as running one could write files.

#![no_main]

use transom_fuzz::{as_on_windows, assert_is_one_line, params_of};
use transom_script::Script;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let script = Script::parse("fuzz", text);
    if let Err(failure) = &script {
        failure.to_string().split('\n').for_each(assert_is_one_line);
        assert!(failure.to_string().lines().count() <= 2);
    }
    if text.contains(['\r', '\0']) {
        return;
    }
    assert_eq!(format!("{script:?}"), format!("{:?}", Script::parse("fuzz", &as_on_windows(text))));

    let quoted =
        text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('$', r"\$");
    assert_eq!(params_of(&format!("fill id=field -- \"{quoted}\""))["text"], text);
});
