//! `assert`, against a real dispatcher.

use transom_core::Grant;

use crate::fixture::{Bench, ROWS};

/// The kind of the assertion's failure, or "passes".
async fn verdict(grant: Grant, assertion: &str) -> String {
    match Bench::granting(grant).run(&format!("assert {assertion}")).await {
        Ok(_) => "passes".to_owned(),
        Err(failure) => failure.fault().kind().unwrap().to_owned(),
    }
}

#[tokio::test(start_paused = true)]
async fn each_form_passes_when_it_holds_and_fails_when_it_does_not() {
    let pairs = [
        ("text id=title Groceries", "text id=title groceries"),
        ("text id=save Save", "text id=save Sav"),
        ("text id=padded 'two words'", "text id=padded 'two  words'"),
        ("value id=title ' Groceries '", "contains id=title ' Groceries '"),
        ("text heading=Summary Summary", "text heading=Summary Save"),
        ("value id=title Groceries", "value id=title Title"),
        ("value id=save ''", "value id=title ''"),
        ("contains id=title ocer", "contains id=title OCER"),
        ("visible id=save", "visible id=far"),
        ("hidden id=far", "hidden id=save"),
        ("hidden id=nowhere", "hidden text=Save"),
        ("hidden text=Nowhere", "hidden button=Save"),
        ("enabled id=save", "enabled id=undo"),
        ("disabled id=undo", "disabled id=save"),
        ("focused id=title", "focused id=body"),
        ("checked id=on", "checked id=off"),
        ("unchecked id=off", "unchecked id=on"),
        ("unchecked checkbox=Off", "unchecked id=save"),
        ("selected id=tab", "selected id=save"),
        ("exists role=Button name=Save", "exists role=checkbox name=Save"),
        ("exists value~=ocer id~=tit", "exists value=ocer"),
        ("missing name=Sav", "missing name~=Sav"),
        ("missing name=Save --scope id=rows", "missing name=Save --scope id=form"),
        ("count role=checkbox == 3", "count role=checkbox = 2"),
        ("count role=checkbox != 2", "count role=checkbox != 3"),
        ("count role=checkbox < 4", "count role=checkbox < 3"),
        ("count role=checkbox <= 3", "count role=checkbox <= 2"),
        ("count role=checkbox > 2", "count role=checkbox > 3"),
        ("count role~=check >= 3", "count role=checkbox >= 4"),
    ];
    for (true_one, false_one) in pairs {
        assert_eq!(verdict(Grant::EVERYTHING, true_one).await, "passes", "{true_one}");
        assert_eq!(verdict(Grant::EVERYTHING, false_one).await, "assertion_failed", "{false_one}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_false_does_not_pass_because_it_is_withheld() {
    for assertion in [
        "value id=card ''",
        "text id=card ''",
        "enabled id=pay",
        "unchecked id=renew",
        "visible id=refund",
        "hidden text=Overdue",
        "hidden button=Pay",
        "missing value=4242",
        "missing id=card value~=42",
        "missing name=Overdue",
        "missing role=label name~=due",
        "missing role=label --scope id=billing",
        "count name=Pay == 0",
        "count value~=4 < 1 --scope id=billing",
    ] {
        assert_eq!(verdict(Grant::EVERYTHING, assertion).await, "assertion_failed", "{assertion}");
        let withheld = verdict(Grant::READER, assertion).await;
        assert!(["withheld", "needs_grant"].contains(&&*withheld), "{assertion}: {withheld}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_withheld_content_cannot_change_is_still_decided() {
    for (assertion, expected) in [
        ("exists name=Save", "passes"),
        ("exists id=card", "passes"),
        ("missing id=nowhere", "passes"),
        ("missing id=title value=4242", "passes"),
        ("missing name=Overdue --scope id=form", "passes"),
        ("count name~=Row >= 2", "passes"),
        ("count role=listitem == 600", "passes"),
        ("visible id=billing", "passes"),
        ("missing name=Save", "assertion_failed"),
    ] {
        assert_eq!(verdict(Grant::READER, assertion).await, expected, "{assertion}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_undecidable_assertion_names_the_element_and_the_capability() {
    let failure = Bench::granting(Grant::READER).run("assert missing value=1").await.unwrap_err();
    let message = &failure.fault().message;
    assert!(message.contains("[id=billing]") && message.contains("read_protected"), "{message}");
}

#[tokio::test(start_paused = true)]
async fn assertions_see_past_the_cuts_of_an_outline() {
    let last_row = format!("missing 'name=Row {ROWS}'");
    for assertion in [&last_row, "missing value~=xend", "text id=body x"] {
        assert_eq!(verdict(Grant::EVERYTHING, assertion).await, "assertion_failed", "{assertion}");
    }
    assert_eq!(verdict(Grant::EVERYTHING, "contains id=body xend").await, "passes");
}

#[tokio::test(start_paused = true)]
async fn a_difference_that_cannot_be_seen_is_located() {
    let assertion = format!("assert text id=body {}END", "x".repeat(200));
    let failure = Bench::granting(Grant::READER).run(&assertion).await.unwrap_err();
    assert!(failure.fault().message.ends_with("they differ from character 201"), "{failure}");

    let bench = Bench::granting(Grant::READER);
    let failure = bench.run("assert text 'text=Row 7' 'Row\u{a0}7'").await.unwrap_err();
    assert!(failure.fault().message.ends_with("character 4 (U+00A0)"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn absence_is_not_read_into_a_refusal_or_a_reply_with_no_elements() {
    let outline_only = Bench::answering(Ok(serde_json::json!({ "generation": 1, "tree": "" })));
    assert!(outline_only.run("assert missing role=button").await.is_err());
    assert!(Bench::granting(Grant::NOTHING).run("assert hidden id=save").await.is_err());
    assert_eq!(verdict(Grant::READER, "missing role=tab --scope id=nowhere").await, "not_found");
}
