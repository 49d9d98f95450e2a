//! Scripts as people write and save them.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;
use transom_core::is_invisible_control;
use transom_script::Script;

use crate::fixture::Bench;

const CLEAN: &str = "# Save it\nfill id=title \"Buy milk\" --submit\nclock pause # now\nclick e3\n";

fn refusal(text: &str) -> String {
    Script::parse("test.ui", text).unwrap_err().to_string()
}

#[tokio::test(start_paused = true)]
async fn a_script_gives_the_same_calls_however_it_was_saved() {
    let bench = Bench::answering(Ok(json!({ "paused": true, "time": 0 })));
    bench.run(CLEAN).await.unwrap();
    let expected = bench.take_calls();
    assert_eq!(expected.len(), 3);

    for variant in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \t\n\n\t  "),
        CLEAN.replace(" id", "\tid").replace(" e3", "\u{a0}e3"),
        CLEAN.replace("fill id", "Fill ID").replace("clock pause", "CLOCK PAUSE"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
    ] {
        bench.run(&variant).await.unwrap();
        assert_eq!(bench.take_calls(), expected, "{variant:?}");
    }
}

#[test]
fn line_numbers_count_blank_lines_and_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["click e1", "", "# note", "clik e1"].join(end);
        assert_eq!(Script::parse("test.ui", &text).unwrap_err().line(), Some(4));
    }
}

#[tokio::test(start_paused = true)]
async fn a_mistake_on_the_last_line_keeps_the_first_from_running() {
    let bench = Bench::answering(Ok(json!({})));
    let failure = bench.run("click e1\npress Mod+Nope").await.unwrap_err();
    assert_eq!((failure.line(), failure.fault().kind()), (Some(2), Some("bad_script")));
    assert!(bench.take_calls().is_empty());
}

#[tokio::test(start_paused = true)]
async fn words_are_quoted_as_the_format_says() {
    for (written, meant) in [
        (r#"a"b c"d'e f'"#, "ab cde f"),
        (r##"a#b "#c" # d"##, "a#b #c"),
        (r#""a\nb\t\"\\" 'c\n'"#, "a\nb\t\"\\ c\\n"),
        (r"C:\shots\new $HOME", r"C:\shots\new $HOME"),
        ("it’s '“quoted”' --flag", "it’s “quoted” --flag"),
    ] {
        let texts = Bench::answering(Ok(json!({}))).run(&format!("echo {written}")).await;
        assert_eq!(texts.unwrap(), [meant]);
    }
}

#[test]
fn a_line_that_cannot_be_meant_gets_its_cause() {
    for (line, cause) in [
        ("fill id=title “Buy milk”", "typographic quote"),
        ("click text=‘Save’", "typographic quote"),
        ("fill id=title x —submit", "two hyphens"),
        ("type \"open", "not closed"),
        (r#"screenshot "C:\shots\a.png""#, "not an escape"),
        ("\u{200b}click e1", r#""\u{200b}click" is not a verb"#),
        ("launch ./app", "starts an app with open"),
        ("open ./app -- --pin=${pin}", "would show the variable's value"),
        ("screenshot pin=${pin}.png", "would show the variable's value"),
        ("connect notes", "invalid value"),
        ("click Save", "not a target"),
        ("click text=New Note", "unexpected argument 'Note'"),
        ("click e1 --help", "unexpected argument '--help'"),
        ("exec notes.add {\"title\":1}", "single quotes"),
        ("call ui.batch -", "no standard input"),
        ("sleep 1.5", "whole number of milliseconds"),
        ("wait 2s", "with no unit"),
        ("wait e1 --idle", "cannot be used with"),
        ("scroll e1 40", "not a direction"),
        ("scroll down --dy 4", "either a direction"),
        ("screenshot test.ui", "name a .png file"),
        ("assert", "requires a subcommand"),
        ("assert missing role=buton", "not a role"),
        ("assert missing text=Save", "not a filter"),
        ("assert count role=button >=1", "with spaces between"),
        ("assert count == 1", "write filters"),
    ] {
        let message = refusal(line);
        let headline = message.lines().next().unwrap();
        assert!(headline.starts_with("test.ui:1: ") && headline.contains(cause), "{message}");
    }
}

#[test]
fn a_file_that_is_no_script_gets_its_cause() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (bytes, cause) in [
        (utf16(&format!("\u{feff}{CLEAN}")), "save it as UTF-8"),
        (utf16(CLEAN), "save it as UTF-8"),
        (b"type caf\xe9".to_vec(), "save it as UTF-8"),
        (b"# nothing\n\n".to_vec(), "no steps"),
    ] {
        let failure = Script::read_from("test.ui", bytes.as_slice()).unwrap_err();
        assert!(failure.to_string().contains(cause), "{failure}");
    }
    let endless = Script::read_from("test.ui", std::io::repeat(b'\n')).unwrap_err();
    assert!(endless.to_string().contains("at most"), "{endless}");
    assert!(Script::read("absent.ui").unwrap_err().to_string().starts_with("absent.ui: "));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_line_is_parsed_or_refused_in_plain_text(
        verb in "(click|fill|scroll|wait|press|assert count|assert text|exec|clock|grant|)",
        rest in r#"( |-|--|=|"|'|\\|e1|id=|[0-9]|\x1b|\u{202e}|\PC){0,12}"#,
    ) {
        if let Err(failure) = Script::parse("test.ui", &format!("{verb} {rest}")) {
            let shown = failure.to_string();
            prop_assert!(shown.lines().count() <= 2);
            prop_assert!(!shown.replace('\n', "").contains(is_invisible_control));
        }
    }
}
