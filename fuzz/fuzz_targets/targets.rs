//! A target that is written out again reads back the same.

#![no_main]

use transom_core::Target;
use transom_fuzz::assert_is_one_line;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let target = match text.parse::<Target>() {
        Ok(target) => target,
        Err(error) => return assert_is_one_line(error),
    };
    assert_is_one_line(&target);
    // For people, names are displayed in quotes and cut short.
    let written = match &target {
        Target::Id(id) => format!("id={id}"),
        Target::Text { text, role: None } => format!("text={text}"),
        Target::Text { text, role: Some(role) } => format!("{role}={text}"),
        Target::Ref(_) | Target::Point(_) => target.to_string(),
    };
    assert_eq!(written.parse().as_ref(), Ok(&target));
    assert_eq!(format!(" {text}").parse().as_ref(), Ok(&target));
    if let Target::Text { text: name, .. } = &target {
        assert_eq!(text.split_once('=').map(|(_, rest)| rest), Some(&**name));
    }
});
