//! Reading a rules file.

use transom_native::Rules;

const CLEAN: &str = "[[rule]]\nrole = \"textbox\"\nname = \"Card\"\ntier = \"private\"\n";

fn refusal(text: &str) -> String {
    text.parse::<Rules>().err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_misspelt_key_is_an_error_with_its_line() {
    for (text, start) in [
        (CLEAN.replace("tier", "teir"), "line 4: unknown field `teir`"),
        (CLEAN.replace("tier", r#""\u001b[2J""#), "line 4: unknown field `\u{fffd}[2J`"),
        (CLEAN.replace("[[rule]]", "[[rules]]"), "line 1: unknown field `rules`"),
        (format!("{CLEAN}ancestor = {{ nmae = \"x\" }}"), "line 5: unknown field `nmae`"),
        (CLEAN.replace("textbox", "entry"), "line 2: \"entry\" is not a role; use button"),
        (CLEAN.replace("private", "secret"), "line 4: \"secret\" is not a tier; use open"),
    ] {
        assert!(refusal(&text).starts_with(start), "{}", refusal(&text));
    }
}

#[test]
fn an_empty_file_is_refused() {
    for empty in [" \n", "\u{feff}", "\u{feff}\r\n"] {
        assert!(refusal(empty).contains("the file is empty"), "{empty:?}");
    }
}

#[test]
fn a_rule_has_to_pick_something_and_say_something() {
    for (rule, cause) in [
        ("exclude = true", "picks no element"),
        ("name = \"Card\"", "does nothing"),
        ("ancestor = {}\nexclude = true", "ancestor is empty"),
        ("window = \"Bank\"\nid = \"bank\"", "an id names one element"),
    ] {
        let refusal = refusal(&format!("{CLEAN}\n[[rule]]\n{rule}"));
        assert!(refusal.starts_with("line 6: ") && refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = CLEAN.parse::<Rules>().unwrap();
    for text in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}\n\n"),
        CLEAN.replace("textbox", "TextBox ").replace("Card", " CARD").replace("priv", "Priv"),
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn shortcuts_are_allowed_until_a_rule_gates_something() {
    let allows = |rules: &str, chord: &str| {
        rules.parse::<Rules>().unwrap().catalog().chords.contains(&chord.parse().unwrap())
    };
    assert!(allows("# No rules", "Mod+Shift+S"));
    assert!(allows(&CLEAN.replace("private", "open"), "F5"));
    assert!(!allows(CLEAN, "Mod+Shift+S"));
    for pastes in ["Mod+V", "Mod+Shift+V", "Shift+Insert"] {
        assert!(!allows("# No rules", pastes));
    }
}
