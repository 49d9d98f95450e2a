//! Variables in scripts: where their values come from, and where they never go.

use std::fs;

use transom::Grant;

use crate::fixture::{Ran, User, assert_has};

#[test]
fn a_value_comes_from_the_argument_or_else_from_the_environment_and_is_only_ever_text() {
    let user = User::with_notes(Grant::OPERATOR);
    let script = r#"
        exec notes.add '{"title": "'${title}'"}'
        assert exists role=listitem name=${TITLE}
        click listitem=${title} --nth 1
        fill id=notes.body ${body}
        assert text id=notes.body "${body}"
        fill id=notes.search '${body}'"\${title}"$title"#;
    user.write("a.ui", script);
    let mut command = user.command(r#"run a.ui --var 'Title=a "b" ${body}=c'"#);
    command.env("TRANSOM_VAR_TITLE", "ignored").env("TRANSOM_VAR_BODY", "--submit");
    assert_eq!(Ran::of(command.spawn().unwrap()).text(), "6 steps passed");

    assert_eq!(user.ok("get text id=notes.title"), r#"a "b" ${body}=c"#);
    assert_eq!(user.ok("get text id=notes.body"), "--submit");
    assert_eq!(user.ok("get text id=notes.search"), "${body}${title}$title");
}

#[test]
fn a_missing_value_is_named_before_any_step_runs() {
    let user = User::with_notes(Grant::OPERATOR);
    user.write("a.ui", "click id=notes.add\nfill id=notes.title ${home}${pin}");
    user.run("run a.ui")
        .fails(
            2,
            "a.ui:2: missing_variable: no step has run, as there is no value for ${home}, ${pin}",
        )
        .fails(2, "set TRANSOM_VAR_HOME, TRANSOM_VAR_PIN");
    let slip = user.run("run a.ui --var hunter2");
    assert!(!slip.fails(2, "which has home, pin").stderr.contains("hunter2"));
    assert_eq!(user.ok("get text id=notes.status"), "Ready");
}

#[test]
fn a_variable_where_no_text_goes_is_refused_as_it_is_written() {
    let user = User::new();
    for (line, cause) in [
        ("sleep ${ms}", "invalid value '${ms}'"),
        ("click ${target}", "stands only for text"),
        ("screenshot ${name}.png", "would show the variable's value"),
        ("type ${a b}", "a variable is written ${name}"),
    ] {
        user.pipe("run -", line).fails(2, cause);
    }
}

#[test]
fn no_output_and_no_evidence_shows_a_value() {
    let secret = format!("hunter\"2 {}", "hunter ".repeat(20));
    for (field, pictures) in [("notes.title", 0), ("billing.card", 2)] {
        for flags in ["--verbose", "--json"] {
            let user = User::with_notes(Grant::PROTECTED_OPERATOR);
            let script = format!(
                "trace start out\nfill id={field} ${{s}} --diff\necho ${{s}}\nget text id={field}\n\
                 snapshot\nassert text id={field} x${{s}}"
            );
            user.write("a.ui", script);
            let mut command = user.command(&format!("run a.ui --save-in out {flags}"));
            let ran = Ran::of(command.env("TRANSOM_VAR_S", &secret).spawn().unwrap());

            let folders = user.path("out").read_dir().unwrap();
            let files = folders.flat_map(|it| it.unwrap().path().read_dir().unwrap());
            let (outlines, others): (Vec<_>, Vec<_>) = (files.map(|it| it.unwrap().path()))
                .partition(|path| path.extension().is_some_and(|it| it == "txt"));
            assert_eq!((ran.code, outlines.len(), others.len()), (1, 2, pictures), "{ran:?}");
            let outlines: String =
                outlines.iter().map(|it| fs::read_to_string(it).unwrap()).collect();
            let all = format!("{}{}{outlines}", ran.stdout, ran.stderr);
            assert_has(&all, "assertion_failed");
            assert!(!all.contains("hunt") && !outlines.contains("Card ending"), "{all}");
        }
    }
}
