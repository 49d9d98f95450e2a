//! The private pipe, which forgives.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use transom_core::Channel;
use transom_wire::Service;

use crate::app::{Probe, limits, soon};

const MAX_LINE: usize = 40;
const PING: &str = r#"{"method":"ping"}"#;

/// The result or kind of error of each reply to `input`, which arrives `chunk` bytes at a time.
async fn outcomes(input: &[u8], chunk: usize) -> Vec<Value> {
    let limits = limits(|it| it.max_line = MAX_LINE);
    let service = Service::new(Probe::new()).with_limits(limits);
    let ((mut sender, receiver), mut output) = (tokio::io::duplex(chunk), Vec::new());
    let send = async move { sender.write_all(input).await };
    soon(async { tokio::try_join!(send, service.serve_pipe(receiver, &mut output)) })
        .await
        .unwrap();

    let replies = str::from_utf8(&output).unwrap().lines().map(serde_json::from_str::<Value>);
    let outcome = |reply: Value| reply.get("result").unwrap_or(&reply["detail"]["kind"]).clone();
    replies.map(|reply| outcome(reply.unwrap())).collect()
}

#[tokio::test]
async fn a_bad_or_long_line_gets_an_error_and_the_stream_goes_on() {
    let input = format!("junk\n{PING}\n{}\n{PING}\n", "x".repeat(100_000));
    assert_eq!(outcomes(input.as_bytes(), 4096).await, ["bad_params", "pong", "limit", "pong"]);
}

#[tokio::test]
async fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let input = format!("\u{feff}{PING}\r\n\r\n \t\r\n\t{PING} ");
    assert_eq!(outcomes(input.as_bytes(), 1).await, ["pong", "pong"]);
}

#[tokio::test]
async fn the_end_of_the_input_waits_for_a_call_under_way() {
    let (probe, mut output) = (Probe::new(), Vec::new());
    let service = Service::new(probe.clone());
    let input = br#"{"method":"hold","key":"ignored"}"#;
    let (served, ()) = tokio::join!(service.serve_pipe(&input[..], &mut output), async {
        probe.until_held(1).await;
        probe.release(1);
    });
    served.unwrap();
    assert_eq!(output, b"{\"ok\":true,\"result\":\"released\"}\n");
    assert_eq!((probe.last_peer().channel, probe.last_peer().has_key), (Channel::Stdio, false));
}

/// A line without its ending, and what it gets.
fn line() -> impl Strategy<Value = (Vec<u8>, Option<&'static str>)> {
    let junk = any::<u8>().prop_filter("no line ending", |byte| !b"\r\n".contains(byte));
    let unless_long = |line: Vec<u8>, outcome| {
        let outcome = if line.len() > MAX_LINE { Some("limit") } else { outcome };
        (line, outcome)
    };
    prop_oneof![
        (0..50usize).prop_map(move |n| unless_long(vec![b' '; n], None)),
        (0..50usize).prop_map(move |n| unless_long(format!("{PING:n$}").into(), Some("pong"))),
        prop::collection::vec(junk, 0..150)
            .prop_map(move |junk| unless_long([b"{?", &junk[..]].concat(), Some("bad_params"))),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_line_gets_its_reply_however_the_bytes_arrive(
        lines in prop::collection::vec(line(), 0..12),
        ending in prop::sample::select(&["\n", "\r\n"][..]),
        chunk in 1..200usize,
    ) {
        let (lines, expected): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let outcomes = runtime.block_on(outcomes(&lines.join(ending.as_bytes()), chunk));
        prop_assert_eq!(outcomes, expected.into_iter().flatten().collect::<Vec<_>>());
    }
}
