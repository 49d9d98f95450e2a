//! An empty app whose `/mcp` is open to this user's processes, for test suites that send no
//! credential. It prints its URL, and runs until its standard input ends.

use std::{error::Error, io, sync::Arc};

use transom_core::{Backend, Feed, Grant, Handle, Surface, Terms};
use transom_protocol::{App, Dispatcher};
use transom_server::{Options, Runtime};

struct EmptyWindow {
    _feed: Feed,
}

impl Backend for EmptyWindow {
    fn wake(&self, _: Option<Handle>) {}
}

fn main() -> Result<(), Box<dyn Error>> {
    let runtime = Runtime::new()?;
    let terms = Terms::new(transom_policy::everybody(Grant::READER));
    let surface = Surface::new(runtime.clock(), terms, |feed| {
        feed.publish(Arc::default());
        EmptyWindow { _feed: feed }
    });
    let endpoint = Arc::new(Dispatcher::new(surface, App::new("open")));
    let server = runtime.serve("open", endpoint, Options::new().http(0))?;

    let url = server.endpoints().http.as_deref().unwrap_or_default();
    io::Write::write_all(&mut io::stdout(), format!("{url}/mcp\n").as_bytes())?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(())
}
