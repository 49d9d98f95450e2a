//! Each line gets one reply however it arrives, and a request reaches the endpoint as it was sent.

#![no_main]

use std::sync::Arc;

use serde_json::Value;
use tokio::io::AsyncWriteExt;
use transom_fuzz::{Recorder, block_on};
use transom_protocol::Object;
use transom_wire::{Limits, Service};

const MAX_LINE: usize = 300;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (output, calls) = serve(input, 4096);
    assert_eq!(serve(input, 1 + input.len() % 13), (output.clone(), calls.clone()));

    let lines = input.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let lines: Vec<_> =
        lines.filter(|line| line.len() > MAX_LINE || !bare(line).is_empty()).collect();
    assert_eq!(output.lines().count(), lines.len());

    let mut calls = calls.into_iter();
    for (line, reply) in lines.into_iter().zip(output.lines()) {
        let ran = reply.ends_with(r#""ok":true,"result":{}}"#).then(|| calls.next().unwrap());
        if line.len() > MAX_LINE {
            assert!(ran.is_none() && reply.contains("limit: "));
        } else if let Ok(request) = serde_json::from_slice::<Value>(bare(line)) {
            check(&request, ran, &serde_json::from_str(reply).unwrap());
        }
    }
    assert_eq!(calls.next(), None);
});

fn check(request: &Value, ran: Option<(String, Object)>, reply: &Value) {
    let Some((method, params)) = ran else {
        assert!(reply["ok"] == false && reply["error"].is_string());
        return;
    };
    assert_eq!((request.get("id"), request["method"].as_str()), (reply.get("id"), Some(&*method)));
    let sent = request["params"].as_object().filter(|_| method != "auth");
    assert_eq!(params, sent.cloned().unwrap_or_default());
}

fn bare(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// The replies and the calls that come of `input`, when it arrives `chunk` bytes at a time.
fn serve(input: &[u8], chunk: usize) -> (String, Vec<(String, Object)>) {
    let recorder = Arc::<Recorder>::default();
    let mut limits = Limits::default();
    limits.max_line = MAX_LINE;
    let service = Service::new(recorder.clone()).with_limits(limits);
    let ((mut near, far), mut output) = (tokio::io::duplex(chunk), Vec::new());
    let sending = async move { near.write_all(input).await };
    block_on(async { tokio::try_join!(sending, service.serve_pipe(far, &mut output)) }).unwrap();
    (String::from_utf8(output).unwrap(), recorder.calls())
}
