//! A bare connection, which sends whatever a test gives it.

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::app::soon;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

pub(crate) struct Talker(pub(crate) BufReader<Box<dyn Stream>>);

impl Talker {
    pub(crate) fn new(stream: impl Stream + 'static) -> Self {
        Self(BufReader::new(Box::new(stream)))
    }

    pub(crate) async fn to_port(port: u16) -> Self {
        Self::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap())
    }

    pub(crate) async fn send(&mut self, bytes: impl AsRef<[u8]>) {
        soon(self.0.write_all(bytes.as_ref())).await.unwrap();
    }

    pub(crate) async fn stop_sending(&mut self) {
        self.0.shutdown().await.unwrap();
    }

    pub(crate) async fn line(&mut self) -> String {
        let mut line = String::new();
        soon(self.0.read_line(&mut line)).await.unwrap();
        line
    }

    pub(crate) async fn reply(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    pub(crate) async fn ask(&mut self, request: Value) -> Value {
        self.send(format!("{request}\n")).await;
        self.reply().await
    }

    /// All that comes until the other end closes.
    pub(crate) async fn rest(&mut self) -> String {
        let mut rest = String::new();
        soon(self.0.read_to_string(&mut rest)).await.unwrap();
        rest
    }

    /// The one reply that comes before the other end closes.
    pub(crate) async fn last_reply(&mut self) -> Value {
        serde_json::from_str(&self.rest().await).unwrap()
    }

    pub(crate) async fn assert_served(&mut self) {
        assert_eq!(self.ask(json!({ "method": "ping" })).await["result"], "pong");
    }
}

pub(crate) fn unauthorized() -> Value {
    json!({ "ok": false, "error": "unauthorized" })
}
