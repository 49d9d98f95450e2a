//! What a grant can read and do, and which changes to an app count as exposing more.

use transom::{AgentExt, Grant, mark, row, testing::Exposure};

use crate::fixture::{App, app, assert_has, assert_lacks, notes};

#[derive(Clone, Default)]
struct Bank {
    payees: Vec<&'static str>,
    balance: u32,
    is_unmarked: bool,
    has_column: bool,
    has_export: bool,
}

fn bank(state: Bank) -> App<Bank> {
    let app = app(state, |ui, bank| {
        ui.label(format!("{} payees", bank.payees.len()));
        let account = mark("account").height(40.0);
        (if bank.is_unmarked { account } else { account.protected() }).show(ui, |ui| {
            ui.label(format!("Balance {}", bank.balance));
        });
        mark("payees").show(ui, |ui| {
            for (number, payee) in bank.payees.iter().enumerate() {
                row(payee).show(ui, |ui| {
                    ui.label(*payee);
                    bank.has_column.then(|| ui.label("IBAN"));
                    ui.button(format!("Pay {payee}")).agent_id(format!("pay.{number}"));
                });
            }
        });
        bank.has_export.then(|| ui.button("Export"));
    });
    app.granted(Grant::EVERYTHING)
}

fn exposure<S>(mut app: App<S>, grant: Grant) -> Exposure {
    let driver = app.driver();
    app.block_on(Exposure::of(&driver, grant)).unwrap()
}

fn usual() -> Bank {
    Bank { payees: vec!["Ann"], balance: 5, ..Bank::default() }
}

fn new_in(now: Bank, accepted: Bank) -> Vec<String> {
    let [now, accepted] = [now, accepted].map(|state| exposure(bank(state), Grant::OPERATOR));
    now.beyond(&accepted)
}

#[test]
fn the_listing_holds_no_content_and_stays_the_same_when_that_changes() {
    let other = Bank { payees: vec!["Bo", "Cy", "Di"], balance: 1200, ..usual() };
    let [one, other] = [usual(), other].map(|it| exposure(bank(it), Grant::EVERYTHING).to_string());
    assert_eq!(one, other);
    assert_has(&one, "act button id=pay.* in rows of id=payees");
    assert_lacks(&one, "Ann");
}

#[test]
fn a_mark_that_is_lost_and_a_widget_or_a_column_that_is_added_are_new() {
    let lost = new_in(Bank { is_unmarked: true, ..usual() }, usual());
    assert_eq!(lost, ["read group id=account", "read label in id=account"]);
    assert_eq!(
        new_in(Bank { has_export: true, ..usual() }, usual()),
        ["read button", "act button"]
    );
    let column = new_in(Bank { has_column: true, ..usual() }, usual());
    assert_eq!(column, ["read label in rows of id=payees x2"]);
}

#[test]
fn what_is_taken_away_or_marked_and_the_first_rows_of_a_list_are_not_new() {
    let more = Bank { is_unmarked: true, has_column: true, has_export: true, ..usual() };
    assert_eq!(new_in(usual(), more.clone()), [""; 0]);
    let [now, accepted] = [usual(), more].map(|it| exposure(bank(it), Grant::PROTECTED_OPERATOR));
    assert_eq!(now.beyond(&accepted), [""; 0]);
    assert_eq!(new_in(usual(), Bank::default()), [""; 0]);
}

#[test]
fn the_listing_reads_back_as_it_was_however_it_was_saved() {
    let exposure = exposure(notes(), Grant::PROTECTED_OPERATOR);
    let text = exposure.to_string();
    for line in [
        "see private textbox id=billing.cvc",
        "act protected button id=billing.pay",
        "run command billing.pay",
    ] {
        assert_has(&text, &format!("\n{line}\n"));
    }
    let reversed: Vec<_> = text.lines().rev().collect();
    for saved in [
        text.clone(),
        format!("\u{feff}# Agreed\r\n{}", text.replace('\n', " \r\n\r\n")),
        text.replace("read ", "READ\t").replace("id=", "ID="),
        reversed.join("\n") + "\n" + &text,
    ] {
        assert_eq!(Exposure::read_from("file", saved.as_bytes()).unwrap(), exposure);
    }
    for (saved, cause) in [("grant reader\nread buton", "file:2: this is not"), ("", "no line")] {
        assert_has(&Exposure::read_from("file", saved.as_bytes()).unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_caller_that_lacks_part_of_the_grant_gets_no_listing() {
    let mut app = notes().granted(Grant::OPERATOR);
    let driver = app.driver();
    let fault = app.block_on(Exposure::of(&driver, Grant::PROTECTED_READER)).unwrap_err();
    assert_has(&fault.message, "lacks read_protected");
}
