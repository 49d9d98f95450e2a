//! A small endpoint that tells what reaches it, served on every socket.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use http_body_util::{BodyExt, Full, channel::Channel as StreamBody};
use parking_lot::Mutex;
use serde_json::{json, value::RawValue};
use tokio::{
    sync::{Semaphore, watch},
    task::JoinSet,
};
use transom_core::{BoxFuture, Error, Peer};
use transom_protocol::{Call, Endpoint, Object, Reply, reply};
use transom_wire::{ControlKey, ControlPort, HttpPort, HttpResponse, Limits, Service};

use crate::talker::Talker;

/// A token that has a grant.
pub(crate) const GRANTED: &str = "granted";
/// A token that is greeted, and waits for the user's consent.
pub(crate) const PENDING: &str = "pending";

/// Turns a hang into a failure.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(20), future).await.unwrap()
}

pub(crate) struct Probe {
    calls: Mutex<Vec<Call>>,
    /// How many `hold` calls are under way.
    held: watch::Sender<usize>,
    releases: Semaphore,
}

struct Holding<'a>(&'a watch::Sender<usize>);

impl Drop for Holding<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|held| *held -= 1);
    }
}

impl Probe {
    pub(crate) fn new() -> Arc<Self> {
        let (calls, held) = Default::default();
        Arc::new(Self { calls, held, releases: Semaphore::new(0) })
    }

    pub(crate) fn methods(&self) -> Vec<String> {
        self.calls.lock().iter().map(|call| call.request.method.clone()).collect()
    }

    pub(crate) fn last_call(&self) -> Call {
        self.calls.lock().last().unwrap().clone()
    }

    pub(crate) fn last_peer(&self) -> Peer {
        self.last_call().request.peer
    }

    pub(crate) async fn until_held(&self, count: usize) {
        soon(self.held.subscribe().wait_for(|&held| held == count)).await.unwrap();
    }

    pub(crate) fn release(&self, count: usize) {
        self.releases.add_permits(count);
    }

    async fn answer(&self, call: Call) -> Reply {
        self.calls.lock().push(call.clone());
        match (call.request.peer.token.as_deref(), call.request.method.as_str()) {
            (None | Some(GRANTED | PENDING), "auth") => reply(&json!({})),
            (Some(PENDING), "agent.grant") | (None | Some(GRANTED), "hold") => {
                self.held.send_modify(|held| *held += 1);
                let _holding = Holding(&self.held);
                self.releases.acquire().await.unwrap().forget();
                reply(&"released")
            }
            (Some(PENDING), _) => Err(Error::ConsentPending.into()),
            (Some(token), _) if token != GRANTED => Err(Error::Unauthorized.into()),
            (_, "echo") => reply(&call.params),
            (_, "null") => reply(&()),
            (_, "raw") => {
                Ok(RawValue::from_string("{\r\n \"z\": 1.50,\n \"a\": 1e400}".into()).unwrap())
            }
            (_, "fail") => Err(Error::Busy.into()),
            (_, "panic") => panic!("a bug in the app"),
            (_, "toil") => {
                std::thread::sleep(Duration::from_millis(2));
                reply(&())
            }
            _ => reply(&"pong"),
        }
    }
}

impl Endpoint for Probe {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(self.answer(call))
    }
}

pub(crate) fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

pub(crate) struct App {
    pub(crate) probe: Arc<Probe>,
    pub(crate) service: Service,
    pub(crate) key: ControlKey,
    pub(crate) port: u16,
    pub(crate) http: u16,
    /// What reached the handler of `/mcp`.
    pub(crate) mcp: Arc<Mutex<Vec<http::Request<Bytes>>>>,
    #[cfg(unix)]
    pub(crate) folder: tempfile::TempDir,
    pub(crate) tasks: JoinSet<()>,
}

impl App {
    pub(crate) fn start() -> Self {
        Self::with(Limits::default())
    }

    pub(crate) fn with(limits: Limits) -> Self {
        let (probe, key) = (Probe::new(), ControlKey::generate());
        let service = Service::new(probe.clone()).with_key(key.clone()).with_limits(limits);
        let mcp = Arc::<Mutex<Vec<_>>>::default();
        let (seen, holder) = (mcp.clone(), service.clone());
        let handler = move |request: http::Request<Bytes>| {
            let response = mcp_response(&request, holder.clone());
            seen.lock().push(request);
            async { response }
        };
        let port = ControlPort::bind(0).unwrap();
        let http = HttpPort::bind(0).unwrap().with_mcp(Arc::new(handler));
        let mut app = Self {
            probe,
            service: service.clone(),
            key,
            port: port.address().port(),
            http: http.address().port(),
            mcp,
            #[cfg(unix)]
            folder: tempfile::tempdir().unwrap(),
            tasks: JoinSet::new(),
        };
        #[cfg(unix)]
        {
            let socket = transom_wire::UnixSocket::bind(&app.socket_path()).unwrap();
            app.tasks.spawn(socket.serve(service.clone()));
        }
        app.tasks.spawn(port.serve(service.clone()));
        app.tasks.spawn(http.serve(service));
        app
    }

    #[cfg(unix)]
    pub(crate) fn socket_path(&self) -> std::path::PathBuf {
        self.folder.path().join("app.sock")
    }

    pub(crate) async fn connect(&self) -> Talker {
        Talker::to_port(self.port).await
    }

    /// A connection to the control port that has shown the key.
    pub(crate) async fn authenticated(&self) -> Talker {
        let mut talker = self.connect().await;
        let auth = json!({ "method": "auth", "params": { "key": self.key.as_str() } });
        assert_eq!(talker.ask(auth).await, json!({ "ok": true, "result": {} }));
        talker
    }

    pub(crate) async fn stop(&mut self) {
        self.service.stop();
        soon(std::mem::take(&mut self.tasks).join_all()).await;
    }
}

/// Echoes a POST. A GET streams one line, and a second once a `hold` is released. A caller
/// that may not hold gets a stream that never ends.
fn mcp_response(request: &http::Request<Bytes>, service: Service) -> HttpResponse {
    if request.method() == http::Method::POST {
        return HttpResponse::new(Full::new(request.body().clone()).boxed());
    }
    let hold = Call::new(request.extensions().get().cloned().unwrap(), "hold", Object::new());
    let (mut sender, body) = StreamBody::new(1);
    tokio::spawn(async move {
        sender.send_data(Bytes::from("first\n")).await.unwrap();
        if service.call(hold).await.is_err() {
            std::future::pending::<()>().await;
        }
        _ = sender.send_data(Bytes::from("second\n")).await;
    });
    HttpResponse::new(body.boxed())
}
