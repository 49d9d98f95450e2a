//! Starting and stopping.

use std::{
    io::{self, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, mpsc},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use transom_core::{Channel, Peer};
use transom_protocol::{Call, Endpoint, Object, reply, result_of};
use transom_server::{Folders, Options, Runtime, Server, StartError};
use transom_wire::{Address, Client, Selector};

use crate::{
    app::{answering, file_count, mirror, port_in, reply_on, send},
    mcp::request,
};

fn serve(endpoint: Arc<dyn Endpoint>, options: Options) -> Result<Server, StartError> {
    Runtime::new()?.serve("notes", endpoint, options)
}

#[test]
fn a_launcher_finds_the_app_and_its_key_works_on_every_socket() {
    let folder = tempfile::tempdir().unwrap();
    let options = port_in(folder.path()).unix_socket().http(0);
    let server = serve(mirror(), options).unwrap();

    let folders = Folders::at(folder.path());
    let found = folders.find(&Selector::Id("notes".into())).unwrap().endpoints;
    assert_eq!(&found, server.endpoints());
    let (tcp, url) = (found.tcp.unwrap(), found.http.as_deref().unwrap());
    let shown = server.to_string();
    assert!(shown.starts_with(&format!("tcp {tcp}, ")) && shown.ends_with(&format!("http {url}")));

    let key = folders.control_key(tcp.port()).unwrap();
    let ask = |address| -> String {
        let client = Client::new(address).with_key(key.clone());
        let call = Call::new(Peer::new(Channel::InApp), "ping", Object::new());
        result_of(server.runtime().block_on(client.call(call))).unwrap()
    };
    assert_eq!(ask(Address::Port(tcp.port())), "ControlPort true");
    #[cfg(unix)]
    assert_eq!(ask(found.address().unwrap()), "UnixSocket true");

    let (host, key) = (url.strip_prefix("http://").unwrap(), key.as_str());
    let post = |path, headers: &str, body: Value| {
        let (mut stream, body) = (TcpStream::connect(host).unwrap(), body.to_string());
        let head = format!("Host: {host}\r\nAuthorization: Bearer {key}\r\nConnection: close");
        let content = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST {path} HTTP/1.1\r\n{head}\r\n{headers}{content}\r\n\r\n{body}")
            .unwrap();
        io::read_to_string(stream).unwrap()
    };
    assert!(post("/rpc", "", json!({ "method": "x" })).contains("Http true"));
    let headers = "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\n\
                   Mcp-Method: tools/call\r\nMcp-Name: ui_inspect\r\n";
    let call = request("tools/call", json!({ "name": "ui_inspect" }));
    assert!(post("/mcp", headers, call).contains("Http true"));
}

#[test]
fn dropping_the_server_removes_its_files_and_lets_go_of_the_endpoint() {
    let (folder, endpoint) = (tempfile::tempdir().unwrap(), mirror());
    let server = serve(endpoint.clone(), port_in(folder.path()).unix_socket()).unwrap();
    assert_eq!(file_count(folder.path()), if cfg!(unix) { 3 } else { 2 });
    let (runtime, ended) = (server.runtime().clone(), server.stdio_ended());

    drop(server);
    assert_eq!((file_count(folder.path()), Arc::strong_count(&endpoint)), (0, 1));
    runtime.block_on(ended);
}

#[test]
fn a_start_that_fails_says_why_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let error = serve(mirror(), port_in(folder.path()).unix_socket().http(port)).unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot listen on 127.0.0.1:{port}: ")));
    assert_eq!(file_count(folder.path()), 0);

    let bad_id = Runtime::new().unwrap().serve("../notes", mirror(), port_in(folder.path()));
    assert!(matches!(bad_id, Err(StartError::AppId(_))));
}

#[cfg(unix)]
#[test]
fn a_folder_too_deep_for_a_socket_is_named_as_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let deep = folder.path().join("x".repeat(120));
    let error = serve(mirror(), port_in(&deep).unix_socket()).unwrap_err();
    assert!(error.to_string().contains("short path"), "{error}");
}

#[test]
fn the_reply_to_a_quit_leaves_though_the_app_drops_the_server_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (to_app, requests) = mpsc::channel();
    let endpoint = answering(move |_| {
        let (answer, answered) = oneshot::channel();
        to_app.send(answer).unwrap();
        async { reply(&answered.await.unwrap()) }
    });
    let server = serve(endpoint, port_in(folder.path())).unwrap();
    let stream = send(&server, folder.path());

    requests.recv().unwrap().send("closing").unwrap();
    drop(server);
    // What has not arrived by now would be lost when the process exits.
    stream.set_nonblocking(true).unwrap();
    assert_eq!(reply_on(stream)["result"], "closing");
}

#[test]
fn dropping_returns_though_the_endpoint_blocks_the_thread() {
    let folder = tempfile::tempdir().unwrap();
    let ((entered, inside), (_release, gate)) = (mpsc::channel(), mpsc::channel::<()>());
    let gate = Mutex::new(gate);
    let endpoint = answering(move |_| {
        entered.send(()).unwrap();
        _ = gate.lock().recv();
        async { reply(&()) }
    });
    let server = serve(endpoint, port_in(folder.path())).unwrap();
    let _stream = send(&server, folder.path());
    inside.recv().unwrap();

    drop(server);
    assert_eq!(file_count(folder.path()), 0);
}

#[test]
fn a_call_may_drop_the_server_that_it_came_through() {
    let folder = tempfile::tempdir().unwrap();
    let slot = Arc::new(Mutex::new(None::<Server>));
    let shared = slot.clone();
    let endpoint = answering(move |_| {
        let server = shared.lock().take();
        async move { reply(&server.is_some()) }
    });
    let stream =
        send(slot.lock().insert(serve(endpoint, port_in(folder.path())).unwrap()), folder.path());
    assert_eq!(reply_on(stream)["result"], true);
    assert_eq!(file_count(folder.path()), 0);
}

#[tokio::test]
async fn an_app_with_a_runtime_of_its_own_can_start_and_drop_a_server() {
    let folder = tempfile::tempdir().unwrap();
    let server = serve(mirror(), port_in(folder.path())).unwrap();
    assert_eq!(reply_on(send(&server, folder.path()))["result"], "ControlPort true");
    drop(server);
}
