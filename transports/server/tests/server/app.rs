//! An endpoint made of a closure, and a plain connection to it.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
    sync::Arc,
    time::Duration,
};

use serde_json::{Value, json};
use transom_core::BoxFuture;
use transom_protocol::{Call, Endpoint, Reply, reply};
use transom_server::{Folders, Options, Server};

struct Answering<F>(F);

impl<F, R> Endpoint for Answering<F>
where
    F: Fn(Call) -> R + Send + Sync + 'static,
    R: Future<Output = Reply> + Send + 'static,
{
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(self.0(call))
    }
}

pub(crate) fn answering<R: Future<Output = Reply> + Send + 'static>(
    answer: impl Fn(Call) -> R + Send + Sync + 'static,
) -> Arc<dyn Endpoint> {
    Arc::new(Answering(answer))
}

/// Answers with the caller's channel, and whether it has the key.
pub(crate) fn mirror() -> Arc<dyn Endpoint> {
    answering(|call| async move {
        reply(&format!("{:?} {}", call.request.peer.channel, call.request.peer.has_key))
    })
}

pub(crate) fn port_in(folder: &Path) -> Options {
    Options::new().folders(Folders::at(folder)).control_port(0)
}

/// Sends a request with the key, and leaves its reply unread.
pub(crate) fn send(server: &Server, folder: &Path) -> TcpStream {
    let address = server.endpoints().tcp.unwrap();
    let key = Folders::at(folder).control_key(address.port()).unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    writeln!(stream, "{}", json!({ "method": "app.quit", "key": key.as_str() })).unwrap();
    stream
}

pub(crate) fn reply_on(stream: TcpStream) -> Value {
    serde_json::from_str(&BufReader::new(stream).lines().next().unwrap().unwrap()).unwrap()
}

pub(crate) fn file_count(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}
