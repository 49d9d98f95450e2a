//! `/mcp`, on a real socket.

use std::{net::SocketAddr, sync::Arc};

use bytes::Bytes;
use http::{Request, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::{net::TcpStream, task::JoinSet};
use transom_core::Grant;
use transom_mcp::{Server, ToolSet};
use transom_wire::{HttpPort, Limits, Service};

use crate::{
    app::App,
    clients::{CURRENT, OLDER, endless_wait, handshake, older_request, request, soon},
};

/// An app whose tokens are the names of grants.
struct Site {
    app: Arc<App>,
    address: SocketAddr,
}

struct Response {
    status: StatusCode,
    session: Option<String>,
    body: String,
}

impl Site {
    fn open() -> Self {
        Self::under(Limits::default())
    }

    fn under(limits: Limits) -> Self {
        let app = App::under(|request: &transom_core::Request| {
            request.peer.token.as_deref().and_then(|it| it.parse().ok()).unwrap_or(Grant::NOTHING)
        });
        let service = Service::new(app.clone()).with_limits(limits);
        let server = Server::new(Arc::new(service.clone()), ToolSet::All);
        let port = HttpPort::bind(0).unwrap().with_mcp(server.http_handler());
        let address = port.address();
        tokio::spawn(port.serve(service));
        Self { app, address }
    }

    async fn send(
        &self,
        method: &str,
        token: &str,
        headers: &[(&str, &str)],
        body: String,
    ) -> Response {
        let mut request = (Request::builder().method(method).uri("/mcp"))
            .header("host", self.address.to_string())
            .header("authorization", format!("Bearer {token}"))
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json");
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let stream = TokioIo::new(TcpStream::connect(self.address).await.unwrap());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        let _closes_on_drop: JoinSet<_> = [connection].into_iter().collect();
        let response = sender.send_request(request.body(Full::<Bytes>::from(body)).unwrap());
        let (head, body) = soon(response).await.unwrap().into_parts();
        let body = soon(body.collect()).await.unwrap().to_bytes();
        Response {
            status: head.status,
            session: head.headers.get("mcp-session-id").map(|id| id.to_str().unwrap().to_owned()),
            body: String::from_utf8(body.into()).unwrap(),
        }
    }

    async fn call(&self, token: &str, tool: &str, arguments: Value) -> Response {
        let headers =
            [("mcp-protocol-version", CURRENT), ("mcp-method", "tools/call"), ("mcp-name", tool)];
        let call = request(1, "tools/call", json!({ "name": tool, "arguments": arguments }));
        self.send("POST", token, &headers, call.to_string()).await
    }

    async fn open_session(&self, token: &str) -> String {
        self.send("POST", token, &[], handshake(OLDER).to_string()).await.session.unwrap()
    }

    async fn click_in(&self, session: &str, token: &str) -> Response {
        let click = json!({ "name": "ui_click", "arguments": { "id": "add" } });
        let click = older_request(1, "tools/call", &click).to_string();
        self.send("POST", token, &[("mcp-session-id", session)], click).await
    }
}

#[tokio::test]
async fn each_current_request_is_judged_by_its_own_credential() {
    let site = Site::open();
    let click = |token| site.call(token, "ui_click", json!({ "id": "add" }));
    let done = click("operator").await;
    assert!(done.body.contains("Untitled") && done.session.is_none());
    assert_eq!(site.app.calls.lock().pop().unwrap().request.peer.client, None);
    assert!(click("reader").await.body.contains("needs_grant"));
    assert_eq!(click("stranger").await.status, StatusCode::UNAUTHORIZED);
    assert_eq!(site.app.notes().len(), 1);
}

#[tokio::test]
async fn a_session_answers_only_to_the_credential_that_opened_it() {
    let site = Site::open();
    let session = site.open_session("operator").await;
    let (other, headers) = ("protected_operator", [("mcp-session-id", session.as_str())]);
    let (taken, made_up) = (site.click_in(&session, other).await, site.click_in("1", other).await);
    assert_eq!((taken.status, taken.body), (StatusCode::NOT_FOUND, made_up.body));
    for method in ["GET", "DELETE"] {
        assert_eq!(
            site.send(method, other, &headers, String::new()).await.status,
            StatusCode::NOT_FOUND
        );
    }

    assert!(site.click_in(&session, "operator").await.body.contains("Untitled"));
    assert_eq!(site.app.calls.lock().pop().unwrap().request.peer.client.unwrap(), "veteran");
    let ended = site.send("DELETE", "operator", &headers, String::new()).await;
    assert_eq!(ended.status, StatusCode::NO_CONTENT);
    assert_eq!(site.click_in(&session, "operator").await.status, StatusCode::NOT_FOUND);
    assert_eq!(site.app.notes().len(), 1);
}

#[tokio::test]
async fn past_the_cap_the_session_that_was_used_longest_ago_ends() {
    let site = Site::open();
    let mut sessions = Vec::new();
    for _ in 0..64 {
        sessions.push(site.open_session("reader").await);
    }
    assert_eq!(site.click_in(&sessions[0], "reader").await.status, StatusCode::OK);
    sessions.push(site.open_session("reader").await);

    for (index, session) in sessions.iter().enumerate() {
        let has_ended = site.click_in(session, "reader").await.status == StatusCode::NOT_FOUND;
        assert_eq!(has_ended, index == 1, "session {index}");
    }
}

#[tokio::test]
async fn a_process_past_its_share_gets_429_and_nothing_runs_until_a_call_ends() {
    let mut limits = Limits::default();
    limits.max_calls = 1;
    let site = Site::under(limits);
    let click = || site.call("operator", "ui_click", json!({ "id": "add" }));
    let refused = tokio::select! {
        refused = async { site.app.until_called("ui.wait").await; click().await } => refused,
        _ = site.call("reader", "ui_wait", endless_wait()) => unreachable!("the wait has ended"),
    };
    assert_eq!(refused.status, StatusCode::TOO_MANY_REQUESTS);
    assert!(refused.body.contains("at most 1 calls under way"), "{}", refused.body);
    assert!(site.app.notes().is_empty());

    site.app.until_under_way(0).await;
    assert!(click().await.body.contains("Untitled"));
}

#[tokio::test]
async fn hanging_up_cancels_a_current_call() {
    let site = Site::open();
    tokio::select! {
        biased;
        () = site.app.until_called("ui.wait") => {}
        _ = site.call("reader", "ui_wait", endless_wait()) => unreachable!("the wait has ended"),
    }
    site.app.until_under_way(0).await;
}
