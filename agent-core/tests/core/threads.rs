//! A backend on a thread of its own.

use std::{sync::Arc, thread, time::Duration};

use tokio::time::Instant;
use transom_core::{
    Catalog, Channel, Exposure, Filter, Grant, Handle, NodeSpec, Peer, Property, Request, Role,
    Surface, Target, Terms, Tree, TreeBuilder, Value, Window,
};

use crate::app::{Bell, TokioClock};

fn status(text: &str) -> Arc<Tree> {
    let mut builder = TreeBuilder::new(Handle(0), Exposure::All, 1);
    let label = NodeSpec { handle: Handle(1), role: Role::Label, ..NodeSpec::default() };
    builder.open(&NodeSpec { id: Some("status"), name: Some(text), ..label });
    Arc::new(builder.finish(Window::default()))
}

#[tokio::test]
async fn a_read_after_an_event_shows_what_the_event_told_of() {
    // The backend's thread loses its core between telling one subscriber and the next.
    let callers = thread::current().id();
    let policy = Arc::new(move |_: &Request| {
        if thread::current().id() != callers {
            thread::sleep(Duration::from_millis(50));
        }
        Grant::READER
    });
    let terms = Terms { policy, ceiling: Grant::READER, catalog: Catalog::default() };
    let mut feed = None;
    let surface = Surface::new(Arc::new(TokioClock(Instant::now())), terms, |given| {
        given.publish(status("Ready"));
        feed = Some(Arc::new(given));
        Bell(Arc::default())
    });
    let caller = surface.access(Request::new(Peer::new(Channel::Stdio), "test"));
    let first = caller.subscribe(Filter::default()).await.unwrap();
    caller.subscribe(Filter::default()).await.unwrap();

    let backend = feed.clone().unwrap();
    let publishing = thread::spawn(move || backend.publish(status("Saved")));
    let polled = caller.poll(first, Duration::from_mins(1), 10, None).await.unwrap();
    let read = caller.get(&Target::id("status"), Property::Text).await.unwrap();
    publishing.join().unwrap();

    assert!(!polled.events.is_empty());
    assert_eq!(read.value, Value::Text("Saved".to_owned()));
}
