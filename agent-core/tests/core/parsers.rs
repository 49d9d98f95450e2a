//! Grants, keys and targets, as people write them.

use std::{fmt::Debug, str::FromStr};

use proptest::{collection::vec, prelude::*, sample::select};
use transom_core::{
    Capability::{self, Act, ActProtected, EditTree, Read, ReadProtected},
    Chord, Grant, Key, Keys, MAX_CHORDS, Modifiers, Point, Ref, Role, Target, is_invisible_control,
};

use crate::random::{check, grant};

const NONE: Modifiers = Modifiers::NONE;
const MOD: Modifiers = Modifiers { command: true, ..NONE };

#[track_caller]
fn assert_reads<T: FromStr<Err: Debug> + PartialEq + Debug>(texts: &[&str], wanted: &T) {
    for text in texts {
        assert_eq!(&text.parse::<T>().unwrap(), wanted, "{text:?}");
    }
}

#[track_caller]
fn assert_refused<T: FromStr<Err: ToString> + Debug>(texts: &[&str], words: &str) {
    for text in texts {
        let refusal = text.parse::<T>().expect_err(text).to_string();
        assert!(refusal.contains(words), "{text:?}: {refusal}");
    }
}

#[test]
fn no_preset_holds_a_private_capability_or_edit_tree() {
    let presets: [(_, &[Capability]); 5] = [
        ("nothing", &[]),
        ("reader", &[Read]),
        ("operator", &[Read, Act]),
        ("protected_reader", &[Read, ReadProtected]),
        ("protected_operator", &[Read, Act, ReadProtected, ActProtected]),
    ];
    for (name, wanted) in presets {
        assert_eq!(name.parse::<Grant>().unwrap().capabilities().collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn a_grant_is_a_list_split_by_commas_or_spaces_in_any_case() {
    let forms = ["operator,edit_tree", "read act\tedit_tree", " Edit_Tree , OPERATOR,,read\r\n"];
    assert_reads(&forms, &Grant::from_iter([Read, Act, EditTree]));
    assert_reads(&["", " , "], &Grant::NOTHING);
    let all = "read,act,read_protected,act_protected,read_private,act_private,edit_tree";
    assert_reads(&[all], &Grant::EVERYTHING);
}

#[test]
fn a_grant_reads_back_as_it_prints() {
    check(300, grant(), |grant| assert_reads(&[&grant.to_string()], &grant));
}

#[test]
fn one_unknown_word_fails_a_grant_and_the_known_ones_are_listed() {
    assert_refused::<Grant>(&["reader,admin"], r#""admin" is not a preset or a capability"#);
    assert_refused::<Grant>(&["everything", "*", "read-private", "read;act"], "protected_operator");
}

#[test]
fn modifiers_have_all_their_names_in_any_case() {
    let names: [(&[_], _); 4] = [
        (&["Mod", "cmd", "Command", "CmdOrCtrl", "PRIMARY", "Meta", "Super", "⌘"], MOD),
        (&["Ctrl", "control", "⌃"], Modifiers { ctrl: true, ..NONE }),
        (&["Alt", "Option", "opt", "⌥"], Modifiers { alt: true, ..NONE }),
        (&["SHIFT", "⇧"], Modifiers { shift: true, ..NONE }),
    ];
    for (names, modifiers) in names {
        for name in names {
            assert_reads(&[&format!("{name}+S")], &Chord::new(Key::Char('s'), modifiers));
        }
    }
    let both = Chord::new(Key::Char('s'), Modifiers { shift: true, ..MOD });
    assert_reads(&["Mod+Shift+S", "shift+mod+s", "⌘⇧S", "⇧Mod+S"], &both);
}

#[test]
fn mod_is_ctrl_everywhere_but_on_macos() {
    assert_eq!("Mod+S".parse::<Chord>() != "Ctrl+S".parse(), cfg!(target_os = "macos"));
}

#[test]
fn keys_have_all_their_names_in_any_case() {
    let names: [(&[_], _); 20] = [
        (&["a", "A"], Key::Char('a')),
        (&["é"], Key::Char('é')),
        (&["F1", "f1"], Key::Function(1)),
        (&["F24"], Key::Function(24)),
        (&["Plus", "+"], Key::Char('+')),
        (&["minus", "-"], Key::Char('-')),
        (&["Space"], Key::Char(' ')),
        (&["Up", "ArrowUp"], Key::Up),
        (&["down", "arrowdown"], Key::Down),
        (&["Left", "ArrowLeft"], Key::Left),
        (&["Right", "ArrowRight"], Key::Right),
        (&["Home"], Key::Home),
        (&["End"], Key::End),
        (&["PageUp"], Key::PageUp),
        (&["PAGEDOWN"], Key::PageDown),
        (&["Enter", "Return"], Key::Enter),
        (&["Tab"], Key::Tab),
        (&["Backspace"], Key::Backspace),
        (&["Delete", "Del"], Key::Delete),
        (&["Escape", "Esc"], Key::Escape),
    ];
    for (names, key) in names.into_iter().chain([(&["Insert"][..], Key::Insert)]) {
        assert_reads(names, &Chord::from(key));
        assert_reads(&[&Chord::new(key, MOD).to_string()], &Chord::new(key, MOD));
    }
    assert_reads(&["Mod+S"], &Chord::new(Key::Char('S'), MOD));
    assert_reads(&["Mod++", "Mod+Plus", "⌘+"], &Chord::new(Key::Char('+'), MOD));
}

#[test]
fn what_is_no_key_or_no_modifier_is_named_with_examples() {
    assert_refused::<Chord>(&["F0", "F25", "Mod+", "Mod", "ab", "\u{7}", ""], "is not a key; use");
    assert_refused::<Chord>(&["Mod+⇧", "+⌘", "Mod+\u{202e}"], "is not a key; use");
    assert_refused::<Chord>(&["Hyper+S"], r#""Hyper" is not a modifier; use Mod"#);
}

#[test]
fn white_space_separates_up_to_64_chords() {
    let chords = |text: &str| text.parse::<Keys>().unwrap().chords().to_vec();
    assert_eq!(chords(" G\tMod+g\n"), [Key::Char('g').into(), Chord::new(Key::Char('g'), MOD)]);
    assert_eq!((MAX_CHORDS, chords(&"a ".repeat(64)).len()), (64, 64));
    assert_refused::<Keys>(&[&"a ".repeat(65)], "bad_params: a sequence has at most 64 chords");
    assert_refused::<Keys>(&["", " "], "no keys were given");
}

#[test]
fn a_spaced_slash_separates_alternatives_and_a_bare_one_is_a_key() {
    let printed = |text| Keys::alternatives(text).unwrap().into_iter().map(|it| it.to_string());
    assert!(printed("mod+y / mod+shift+z / g g").eq(["Mod+Y", "Mod+Shift+Z", "G G"]));
    assert!(printed("Mod+/ / /").eq(["Mod+/", "/"]));
}

#[test]
fn a_target_is_a_ref_an_id_a_text_a_role_or_a_point() {
    assert_reads(&["@e3", "e3", "E3", "3", " @e3 ", "ref=e3"], &Target::Ref(Ref(3)));
    assert_reads(&["id=notes.add", "ID = notes.add "], &Target::id("notes.add"));
    assert_reads(&["text=a=b, c"], &Target::text("a=b, c"));
    let button = Target::Text { text: "Save".to_owned(), role: Some(Role::Button) };
    assert_reads(&["button=Save", "Button=Save"], &button);
    assert_reads(&["120,40.5", " 120 , 40.5 "], &Target::Point(Point { x: 120.0, y: 40.5 }));
}

#[test]
fn what_is_no_target_is_refused_with_each_form_that_is() {
    let texts = ["", "Save", "id=", "text= ", "widget=Save", "1,2,3", "NaN,1", "1,inf", "e-1", "@"];
    assert_refused::<Target>(&texts, "is not a target; use a ref (@e3), id=notes.add, text=Save");
}

#[test]
fn no_text_panics_a_parser_or_steers_the_terminal_that_shows_its_error() {
    let pieces = &["+", "⌘", "Mod", " ", "=", ",", "@e", "id", "F", "1", "İ", "\u{1b}", "\u{202e}"];
    check(2000, vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat()), |text| {
        let refusals = [
            text.parse::<Grant>().err().map(|error| error.to_string()),
            text.parse::<Keys>().err().map(|error| error.to_string()),
            text.parse::<Target>().err().map(|error| error.to_string()),
        ];
        assert!(refusals.iter().flatten().all(|it| !it.contains(is_invisible_control)));
    });
}
