//! `transom watch`.

use transom::Grant;

use crate::fixture::{Ran, User};

const SUBSCRIBED: &str = "Watching";

#[test]
fn each_event_that_passes_the_filters_is_one_line() {
    let user = User::with_notes(Grant::OPERATOR);
    let watch = user.run_until("watch --verb toggled,submitted --role checkbox -n 2", SUBSCRIBED);
    user.ok("fill id=notes.title x --submit");
    user.ok("click id=notes.pinned");
    user.ok("click id=notes.pinned");

    let text = Ran::of(watch).text();
    let [on, off] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(on.starts_with(r#"toggled checkbox "Pinned" [ref=e"#), "{on}");
    assert!(on.ends_with(r#"[id=notes.pinned] [value="true"] by agent"#), "{on}");
    assert!(off.contains(r#"[value="false"]"#), "{off}");
}

#[test]
fn with_json_an_event_is_the_result_of_a_line() {
    let user = User::with_notes(Grant::OPERATOR);
    let watch = user.run_until("watch id=notes.body --verb changed -n 1 --json", SUBSCRIBED);
    user.ok("fill id=notes.title elsewhere");
    user.ok("fill id=notes.body 'one\ntwo'");
    assert_eq!(Ran::of(watch).json()["result"]["value"], "one\ntwo");
}

#[test]
fn an_early_end_fails_only_if_a_count_was_asked_for() {
    let user = User::with_notes(Grant::OPERATOR);
    assert_eq!(user.ok("watch --verb clicked --timeout 1"), "");
    user.run("watch --verb clicked --timeout 1 --count 1").fails(1, "timeout: ");

    let open_ended = user.run_until("watch", SUBSCRIBED);
    let counting = user.run_until("watch --verb toggled -n 1", SUBSCRIBED);
    user.ok("quit");
    assert_eq!(Ran::of(open_ended).code, 0);
    Ran::of(counting).fails(1, "app_gone");
}

#[test]
fn it_ends_quietly_once_nobody_reads() {
    let user = User::with_notes(Grant::OPERATOR);
    let mut watch = user.run_until("watch", SUBSCRIBED);
    watch.stdout = None;
    user.ok("click id=notes.pinned");
    let ran = Ran::of(watch);
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_subscription_back() {
    use rustix::process::{Pid, Signal, kill_process};

    let user = User::with_notes(Grant::READER);
    let first = user.result("call events.subscribe")["subscription"].as_u64().unwrap();
    let watch = user.run_until("watch", SUBSCRIBED);
    let poll = format!(r#"call events.poll '{{"subscription": {}, "timeout_ms": 0}}'"#, first + 1);
    user.ok(&poll);

    kill_process(Pid::from_child(&watch), Signal::INT).unwrap();
    assert_eq!(Ran::of(watch).code, 0);
    user.run(&poll).fails(1, "has ended");
}
