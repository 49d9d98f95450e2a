//! `transom mcp`, with an MCP client on its pipes.

use serde_json::json;
use transom::{Builder, Grant};
use transom_mcp::client::Client;

use crate::fixture::{User, assert_has};

async fn bridge(user: &User, options: &str) -> Client {
    Client::spawn("test", user.command(&format!("mcp {options}"))).await.unwrap()
}

#[tokio::test]
async fn the_bridge_starts_before_the_app_and_then_drives_it() {
    let user = User::new();
    let client = bridge(&user, "--app notes --dev").await;
    assert!(client.call("ui_snapshot", json!({})).await.unwrap().is_error);

    user.start(Builder::new("notes").control_port(0, Grant::OPERATOR));
    let answer = client.call("ui_click", json!({ "target": "id=notes.add" })).await.unwrap();
    assert_has(&answer.text, "Untitled");
    client.close().await.unwrap();
}

/// Node gives a child sockets in place of pipes.
#[cfg(unix)]
#[tokio::test]
async fn the_bridge_speaks_on_sockets_and_ends_with_them() {
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let user = User::with_notes(Grant::OPERATOR);
    let [(to_bridge, input), (from_bridge, output)] = [(); 2].map(|()| {
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_nonblocking(true).unwrap();
        (tokio::net::UnixStream::from_std(ours).unwrap(), OwnedFd::from(theirs))
    });
    let mut bridge = user.command("mcp --dev").stdin(input).stdout(output).spawn().unwrap();
    let client = Client::connect("test", from_bridge, to_bridge).await.unwrap();
    let answer = client.call("ui_click", json!({ "target": "id=notes.add" })).await.unwrap();
    assert_has(&answer.text, "Untitled");
    client.close().await.unwrap();
    assert!(bridge.wait().unwrap().success());
}

#[tokio::test]
async fn without_dev_the_bridge_does_not_show_the_key() {
    let user = User::with_notes(Grant::OPERATOR);
    let answer = bridge(&user, "--as editor").await.call("ui_snapshot", json!({})).await.unwrap();
    assert!(answer.is_error, "{}", answer.text);
    assert!(user.path("transom/pairing-notes@editor.json").exists());
}

#[tokio::test]
async fn tools_chooses_the_list() {
    let user = User::with_notes(Grant::OPERATOR);
    let mut counts = Vec::new();
    for tools in ["core", "all", "per-command"] {
        let client = bridge(&user, &format!("--dev --tools {tools}")).await;
        counts.push(client.tools().await.unwrap().len());
    }
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
}
