//! Who gets what under each flag, and what the app starts from.

use std::time::{SystemTime, UNIX_EPOCH};

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};

use crate::{
    clients::{Carrier, Pass, SOCKETS, tool_call},
    user::{Serving, User, assert_has},
};

/// The line break is part of it, as the file's bytes are the secret.
const SECRET: &[u8] = b"0123456789abcdef0123456789abcdef\n";

fn token(algorithm: Algorithm, secret: &[u8], claims: &Value) -> String {
    let key = EncodingKey::from_secret(secret).unwrap();
    jsonwebtoken::encode(&Header::new(algorithm), claims, &key).unwrap()
}

fn in_seconds(seconds: i64) -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
    now.as_secs().saturating_add_signed(seconds)
}

#[track_caller]
fn assert_grant_everywhere(app: &Serving, pass: Pass<'_>, wanted: &[&str]) {
    for way in SOCKETS {
        assert_eq!(
            app.call(way, pass, "agent.grant", &json!({}))["result"]["grant"],
            json!(wanted)
        );
    }
}

#[track_caller]
fn assert_refused_everywhere(app: &Serving, ways: &[&str], pass: Pass<'_>) {
    let refusal = json!({ "ok": false, "error": "unauthorized" });
    for way in ways {
        for method in ["app.ping", "ui.snapshot"] {
            assert_eq!(app.call(way, pass, method, &json!({})), refusal, "{method} on {way}");
        }
    }
    assert_eq!(app.connect("/mcp", pass).exchange(tool_call("ui_snapshot", &json!({}))), refusal);
}

#[test]
fn a_headless_app_refuses_whoever_has_no_key_or_jwt() {
    let (user, wrong_key) = (User::new(), "0".repeat(64));
    let pairing = transom::policy::PairingToken::generate();
    let claims = json!({ "aud": "notes", "exp": in_seconds(600), "scope": "operator" });
    let jwt = token(Algorithm::HS256, SECRET, &claims);
    for (flags, ways) in [("", &SOCKETS[1..]), ("--control 0", SOCKETS)] {
        let app = user.headless(flags);
        for pass in
            [Pass::None, Pass::Key(&wrong_key), Pass::Token(pairing.as_str()), Pass::Token(&jwt)]
        {
            assert_refused_everywhere(&app, ways, pass);
        }
    }
}

#[test]
fn the_key_and_the_pipe_get_operator_or_what_grant_says() {
    let all = "read act read_protected act_protected read_private act_private edit_tree";
    let everything = "--grant 'protected_operator, read_private act_private,edit_tree'";
    for (flag, wanted) in [("", "read act"), ("--grant reader", "read"), (everything, all)] {
        let (user, wanted) = (User::new(), wanted.split(' ').collect::<Vec<_>>());
        let app = user.headless(&format!("--control 0 {flag}"));
        assert_grant_everywhere(&app, app.own_key(), &wanted);

        let piped = user.pipe(&format!("serve {flag}"), r#"{"method":"agent.grant"}"#);
        assert_eq!(piped.result()["grant"], json!(wanted));
        let reply =
            user.start(&format!("mcp {flag}")).exchange(tool_call("agent_grant", &json!({})));
        assert_eq!(reply["result"]["content"][0]["text"], json!({ "grant": wanted }).to_string());
    }
}

#[test]
fn a_misspelt_grant_is_a_usage_error_that_lists_the_words() {
    User::new().run("--headless --grant operater").complains(2, "use nothing, reader, operator");
}

#[test]
fn a_jwt_gets_its_scope_and_not_the_grant_of_the_key() {
    let user = User::new();
    user.write("secret", SECRET);
    let app = user.headless("--control 0 --grant reader --jwt-secret-file secret");
    for (scope, wanted) in [
        ("protected_reader", &["read", "read_protected"][..]),
        ("act edit_tree profile", &["act", "edit_tree"]),
    ] {
        let claims = json!({ "aud": "notes", "exp": in_seconds(600), "scope": scope });
        assert_grant_everywhere(
            &app,
            Pass::Token(&token(Algorithm::HS256, SECRET, &claims)),
            wanted,
        );
    }
}

#[test]
fn a_jwt_is_refused_unless_all_of_it_is_right() {
    let user = User::new();
    user.write("secret", SECRET);
    let app = user.headless("--control 0 --jwt-secret-file secret");
    let good = json!({ "aud": "notes", "exp": in_seconds(600), "scope": "reader" });
    let changed = |member: &str, value: Option<Value>| {
        let mut claims = good.as_object().unwrap().clone();
        claims.remove(member);
        claims.extend(value.map(|value| (member.to_owned(), value)));
        token(Algorithm::HS256, SECRET, &claims.into())
    };
    assert_grant_everywhere(&app, Pass::Token(&changed("sub", None)), &["read"]);
    for bad in [
        changed("exp", Some(in_seconds(-600).into())),
        changed("exp", None),
        changed("aud", Some("mail".into())),
        changed("aud", None),
        changed("scope", None),
        token(Algorithm::HS512, SECRET, &good),
        token(Algorithm::HS256, SECRET.trim_ascii(), &good),
    ] {
        assert_refused_everywhere(&app, SOCKETS, Pass::Token(&bad));
    }
}

#[test]
fn an_unfit_secret_or_a_taken_port_stops_the_app_with_the_cause() {
    let user = User::new();
    user.write("short", "hunter2");
    user.run("--headless --jwt-secret-file short").complains(1, "HS256 needs 32");
    user.run("--headless --jwt-secret-file absent").complains(1, "cannot read absent");

    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    user.run(&format!("--headless --control {port}")).complains(1, &port);
    assert_eq!(user.runtime_files(), [""; 0]);
}

#[test]
fn data_gives_the_notes_and_the_secrets() {
    let user = User::new();
    let data = json!({
        "notes": [{ "title": "Café", "body": "one\ntwo" }],
        "card": "4111 9876",
        "cvc": "123",
        "password": "open sesame",
        "staff_note": "never shown",
    });
    user.write("data.json", data.to_string());
    let mut app = user.start("serve --data data.json --grant protected_reader,read_private");
    for (id, wanted) in [
        ("notes.title", "Café"),
        ("notes.body", "one\ntwo"),
        ("billing.card", "4111 9876"),
        ("billing.summary", "Card ending 9876"),
        ("billing.cvc", "123"),
    ] {
        let reply = app.exchange(json!({ "method": "ui.get", "params": { "id": id } }));
        assert_eq!(reply["result"]["value"], wanted, "{id}");
    }
    let all = app.exchange(json!({ "method": "ui.snapshot", "params": { "full": true } }));
    assert_has(&all.to_string(), "account.password");
    assert!(!all.to_string().contains("never shown"));
}

#[test]
fn each_member_of_the_data_is_optional_however_the_file_was_saved() {
    let user = User::new();
    let usual = user.run("exec notes.list").result();
    for (text, wanted) in [
        ("{}", &usual),
        (r#"{"cvc": "1"}"#, &usual),
        (r#"{"notes": []}"#, &json!([])),
        ("\u{feff}{\r\n\t\"notes\": [{\"title\": \"Café\"}]\r\n}\r\n\r\n", &json!(["Café"])),
    ] {
        user.write("data.json", text);
        assert_eq!(&user.run("exec notes.list --data data.json").result(), wanted, "{text:?}");
    }
}

#[test]
fn unusable_data_is_named_with_the_cause_and_the_place() {
    let user = User::new();
    for (text, cause) in [
        (&b"{\n\"note\": []}"[..], "unknown field `note`, expected one of `notes`"),
        (b"{\n\"cvc\": 123}", "expected a string at line 2"),
        (b"{\"cvc\": \"1\",}", "trailing comma at line 1"),
        (b"\xff\xfe{\0}\0", "UTF-8"),
    ] {
        user.write("data.json", text);
        let ran = user.run("--headless --data data.json");
        ran.complains(1, "cannot read data.json");
        ran.complains(1, cause);
        user.run("exec notes.list --data data.json").failure(1, cause);
    }
}
