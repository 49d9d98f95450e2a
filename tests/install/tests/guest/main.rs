//! Transom is a guest in the app's process. What is looked at here is set once for a whole process,
//! so this test has one to itself.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use eframe::egui::Context;
use tracing::{dispatcher, subscriber::NoSubscriber};
use transom::{Builder, Folders, Grant, Request};

#[test]
fn serving_a_caller_leaves_the_logger_and_the_runtime_to_the_app() {
    let folder = tempfile::tempdir().unwrap();
    let agents = Builder::new("shop")
        .folders(Folders::at(folder.path().join("transom")))
        .control_port(0, Grant::READER)
        .policy(|_: &Request| Grant::READER)
        .start(&Context::default())
        .unwrap();

    let mut caller = TcpStream::connect(agents.endpoints().tcp.unwrap()).unwrap();
    writeln!(caller, r#"{{"token": "any", "method": "app.version"}}"#).unwrap();
    let reply = BufReader::new(caller).lines().next().unwrap().unwrap();
    assert!(reply.contains(r#""ok":true"#), "{reply}");

    assert!(tokio::runtime::Handle::try_current().is_err());
    dispatcher::set_global_default(NoSubscriber::new().into()).unwrap();
    // The default logger drops everything, and stands in for the app's.
    log::set_logger(log::logger()).unwrap();
}
