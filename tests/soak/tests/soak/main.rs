//! Sixteen callers on every socket, while the app restarts: no panic, no lost or doubled act, and
//! no growth in memory, threads or descriptors.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "tests")]
#![expect(clippy::print_stdout, reason = "it reports its figures")]

mod app;
mod caller;
mod link;

use std::{
    collections::{BTreeMap, HashMap},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use crate::{
    app::{App, Footprint},
    caller::Caller,
};

const CALLERS: usize = 16;

/// Room for fragmentation, and for code that is paged in late.
const MEMORY_SLACK_KIB: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Restart {
    /// A new process.
    Kill,
    /// A new surface in the same process.
    Quit,
    No,
}

/// The restart in the middle of each round. Kills come first, as they would hide a leak. Then
/// come quits, for leaks across surfaces, and last one long life, for leaks within one.
const ROUNDS: [Restart; 12] = {
    use Restart::{Kill, No, Quit};
    [Kill, Kill, Kill, Quit, Quit, Quit, Quit, Quit, No, No, No, No]
};

/// The first round after which the app has run each path in its last process.
const WARM: usize = 3;

#[test]
fn a_short_soak_loses_and_leaks_nothing() {
    soak(Duration::from_secs(18));
}

#[test]
#[ignore = "it takes ten minutes"]
fn a_ten_minute_soak_loses_and_leaks_nothing() {
    soak(Duration::from_mins(10));
}

fn soak(time: Duration) {
    let (mut app, round) = (App::start(), time / u32::try_from(ROUNDS.len()).unwrap());
    let mut callers: Vec<_> = (0..CALLERS).map(|it| Caller::new(it, app.directory())).collect();
    let mut owner = Caller::new(CALLERS, app.directory());
    let mut footprints = Vec::new();
    until("the app has started", || app.starts() > 0);
    for restart in ROUNDS {
        let (end, starts) = (Instant::now() + round, app.starts());
        thread::scope(|scope| {
            for caller in &mut callers {
                scope.spawn(move || caller.work_until(end));
            }
            sleep(round / 2);
            match restart {
                Restart::Kill => app.kill_and_start(),
                Restart::Quit => until("it quits", || app.starts() > starts || owner.ask_to_quit()),
                Restart::No => return,
            }
            until("the app has restarted", || app.starts() > starts);
        });
        app.assert_alive();
        if let Some(warm) = footprints.get(WARM) {
            until_it_is_back_to(warm, &app);
        } else {
            sleep(Duration::from_millis(300));
        }
        println!("{restart:?}: {:?}", app.footprint());
        footprints.push(app.footprint());
    }
    check_journal(&app.journal(), &callers);
    let growth =
        footprints[ROUNDS.len() - 1].resident_kib.saturating_sub(footprints[WARM].resident_kib);
    assert!(growth < MEMORY_SLACK_KIB, "memory has grown by {growth} KiB");
}

fn until_it_is_back_to(warm: &Footprint, app: &App) {
    until(&format!("threads and descriptors are back to {warm:?}"), || {
        let now = app.footprint();
        now.threads <= warm.threads && now.descriptors <= warm.descriptors
    });
}

fn check_journal(journal: &str, callers: &[Caller]) {
    let mut found = HashMap::<_, usize>::new();
    for line in journal.lines() {
        *found.entry(line).or_default() += 1;
    }
    let mut counts = BTreeMap::from([("lines in the journal", journal.lines().count())]);
    for caller in callers {
        for (line, allowed) in &caller.lines {
            let times = found.remove(line.as_str()).unwrap_or_default();
            assert!(allowed.contains(&times), "{line} ran {times} times, not {allowed:?}");
        }
        assert!(caller.counts.contains_key("acts that ran"), "a caller never got a turn");
        for (what, count) in &caller.counts {
            *counts.entry(what).or_default() += count;
        }
    }
    println!("{counts:#?}");
    assert!(found.is_empty(), "nobody sent {found:?}");
    for what in ["reads", "junk", "drips", "disconnects mid-act", "disconnects mid-request"] {
        assert!(counts.contains_key(what), "there were no {what}");
    }
}

fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let end = Instant::now() + Duration::from_mins(1);
    while !holds() {
        assert!(Instant::now() < end, "still waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}
