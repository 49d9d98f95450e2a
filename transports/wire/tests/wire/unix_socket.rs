//! The Unix socket, where a caller's process is its credential.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use serde_json::json;
use tokio::net::UnixStream;
use transom_core::Channel;

use crate::{
    app::App,
    talker::{Talker, unauthorized},
};

async fn connect(app: &App) -> Talker {
    Talker::new(UnixStream::connect(app.socket_path()).await.unwrap())
}

#[tokio::test]
async fn the_socket_is_owner_only() {
    let app = App::start();
    assert_eq!(fs::metadata(app.socket_path()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_caller_with_no_credential_is_known_by_its_process_as_on_tcp() {
    let app = App::start();
    connect(&app).await.assert_served().await;
    let peer = app.probe.last_peer();
    assert_eq!((peer.channel, peer.has_key), (Channel::UnixSocket, false));
    let process = peer.process.unwrap();
    assert_eq!(process.pid, std::process::id());
    assert_eq!(Path::new(&process.program), std::env::current_exe().unwrap());
    assert!(process.parent_program.is_some());

    app.authenticated().await;
    assert_eq!(app.probe.last_peer().process, Some(process));
}

#[tokio::test]
async fn the_key_works_and_a_wrong_one_never_reaches_the_endpoint() {
    let app = App::start();
    let mut talker = connect(&app).await;
    talker.ask(json!({ "method": "ping", "key": app.key.as_str() })).await;
    assert!(app.probe.last_peer().has_key);
    talker.send("{\"method\":\"other\",\"key\":\"wrong\"}\n").await;
    assert_eq!(talker.last_reply().await, unauthorized());
    assert_eq!(app.probe.methods(), ["ping"]);
}

#[tokio::test]
async fn a_half_close_keeps_a_call_and_a_later_close_cancels_the_next() {
    let app = App::start();
    let mut talker = connect(&app).await;
    talker.send("{\"method\":\"hold\"}\n{\"method\":\"hold\"}\n").await;
    talker.stop_sending().await;
    connect(&app).await.assert_served().await;
    app.probe.release(1);
    assert_eq!(talker.line().await, "{\"ok\":true,\"result\":\"released\"}\n");

    connect(&app).await.assert_served().await;
    app.probe.until_held(1).await;
    drop(talker);
    app.probe.until_held(0).await;
}
