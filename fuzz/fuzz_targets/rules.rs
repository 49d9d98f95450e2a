//! Rules mean the same however their TOML is spelt or saved, and an error names a line that exists.

#![no_main]

use transom_fuzz::{as_on_windows, assert_is_one_line};
use transom_native::Rules;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = text.parse::<Rules>();
    if !text.contains(['\r', '\u{feff}']) {
        assert_eq!(as_on_windows(text).parse::<Rules>().ok(), rules.clone().ok());
    }
    match rules {
        Ok(rules) => {
            let respelt = format!("# Respelt\n{}", text.parse::<toml::Table>().unwrap());
            assert_eq!(meaning(&respelt.parse().unwrap()), meaning(&rules));
        }
        Err(error) => {
            assert_is_one_line(&error);
            let line = error.to_string().split([' ', ':']).nth(1).unwrap().parse().unwrap();
            assert!((1..=text.split('\n').count()).contains(&line));
        }
    }
});

/// All but the lines that the rules are on.
fn meaning(rules: &Rules) -> Vec<String> {
    let fields = format!("{rules:#?}");
    fields.lines().filter(|it| !it.trim_start().starts_with("line: ")).map(str::to_owned).collect()
}
