//! What the fuzz targets share.

use std::{
    fmt::Display,
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use tokio::runtime::{Builder, Runtime};
use transom_core::{BoxFuture, Channel, Clock, Peer, is_invisible_control};
use transom_protocol::{Call, Endpoint, Object, Reply, reply};
use transom_script::{Driver, Script};

/// An endpoint that keeps each call, and answers `{}`.
#[derive(Default)]
pub struct Recorder(Mutex<Vec<(String, Object)>>);

impl Recorder {
    /// The methods and params of the calls so far.
    pub fn calls(&self) -> Vec<(String, Object)> {
        self.0.lock().unwrap().clone()
    }
}

impl Endpoint for Recorder {
    fn call(&self, Call { request, params }: Call) -> BoxFuture<'_, Reply> {
        self.0.lock().unwrap().push((request.method, params));
        Box::pin(async { reply(&Object::new()) })
    }
}

struct Stopped;

impl Clock for Stopped {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _: Duration) -> BoxFuture<'static, ()> {
        Box::pin(std::future::pending())
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
    RUNTIME.block_on(future)
}

/// The params of the one call that this line of a script makes.
pub fn params_of(line: &str) -> Object {
    let recorder = Arc::<Recorder>::default();
    let driver = Driver::new(recorder.clone(), Peer::new(Channel::InApp), Arc::new(Stopped));
    block_on(Script::parse("fuzz", line).unwrap().run(&driver)).unwrap();
    let [(_, params)] = recorder.calls().try_into().unwrap();
    params
}

/// The text as an editor on Windows saves it.
pub fn as_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// An error may quote its input, but stays one line and steers no terminal.
#[track_caller]
pub fn assert_is_one_line(error: impl Display) {
    let text = error.to_string();
    assert!(!text.is_empty() && !text.contains(is_invisible_control), "{text:?}");
}
