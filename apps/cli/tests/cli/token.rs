//! `transom token`, and showing what it mints.

use transom::{
    Builder,
    policy::jwt::{Algorithm, Jwt},
};

use crate::fixture::{Ran, User};

const SECRET: &str = "0123456789abcdef0123456789abcdef\n";

/// The first Ed25519 test vector of RFC 8032.
const ED25519: [&str; 2] = [
    "MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g",
    "MCowBQYDK2VwAyEA11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=",
];

fn pem(label: &str, base64: &str) -> String {
    format!("-----BEGIN {label} KEY-----\n{base64}\n-----END {label} KEY-----\n")
}

/// Mints a token with these options, and asks an app that trusts `key` what it gives.
fn grant_of(user: &User, options: &str, algorithm: Algorithm, key: &str) -> Ran {
    let jwt = Jwt::new(algorithm, key.as_bytes(), "notes").unwrap();
    user.start(Builder::new("notes").policy(jwt).control_port(0, transom::Grant::EVERYTHING));
    let token = user.ok(&format!("token {options}"));
    Ran::of(user.command("grant").env("TRANSOM_TOKEN", token).spawn().unwrap())
}

#[test]
fn a_token_from_a_secret_gives_its_grant_in_place_of_the_keys() {
    let user = User::new();
    user.write("secret", SECRET);
    let options =
        "--app notes --secret-file secret --grant operator,read_protected --expires-in 5m";
    assert_eq!(
        grant_of(&user, options, Algorithm::Hs256, SECRET).text(),
        "read act read_protected"
    );
}

#[test]
fn a_token_from_a_private_key_gives_only_read_by_default() {
    let user = User::new();
    user.write("key.pem", pem("PRIVATE", ED25519[0]).replace('\n', "\r\n"));
    let options = "--app notes --key-file key.pem --algorithm eddsa";
    assert_eq!(
        grant_of(&user, options, Algorithm::EdDsa, &pem("PUBLIC", ED25519[1])).text(),
        "read"
    );
}

#[test]
fn a_token_for_another_app_is_refused() {
    let user = User::new();
    user.write("secret", SECRET);
    grant_of(&user, "--app diary --secret-file secret", Algorithm::Hs256, SECRET)
        .fails(1, "unauthorized");
}

#[test]
fn a_token_that_could_not_work_is_not_minted() {
    let user = User::new();
    user.write("secret", SECRET);
    user.write("short", "hunter2");
    user.write("huge", vec![b'x'; 1 << 20]);
    for (options, code, cause) in [
        ("--secret-file secret", 2, "--app"),
        ("--app notes", 2, "--secret-file"),
        ("--app notes --key-file secret", 2, "--algorithm"),
        ("--app notes --secret-file secret --grant nothing", 2, "no app would admit"),
        ("--app notes --secret-file secret --grant root", 2, "not a preset"),
        ("--app notes --secret-file secret --expires-in 60", 2, "unit"),
        ("--app notes --secret-file short", 1, "7 bytes long"),
        ("--app notes --secret-file huge", 1, "at most"),
        ("--app notes --key-file secret --algorithm ES256", 1, "not a private key"),
    ] {
        assert_eq!(user.run(&format!("token {options}")).fails(code, cause).stdout, "");
    }
}
