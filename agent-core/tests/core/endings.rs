//! An act whose request has ended never runs.

use std::{cell::Cell, time::Duration};

use proptest::prelude::*;
use tokio::time::timeout;
use transom_core::{Act, Error, Grant, Outcome};

use crate::{
    app::{App, Change, on_paused_clock},
    random::{self, check},
    requests::{self, Request, order},
    scene::WINDOW,
};

type Reply = Result<String, Error>;
type Sent<'a> = std::pin::Pin<Box<dyn Future<Output = Reply> + 'a>>;

const MOMENT: Duration = Duration::from_millis(5);

#[test]
fn a_cancelled_act_never_becomes_a_permit() {
    end_while_a_step_waits(&async |_, sent, _| drop(sent));
}

#[test]
fn an_act_that_timed_out_never_becomes_a_permit_and_says_whether_any_of_it_ran() {
    end_while_a_step_waits(&async |_, sent, has_begun| {
        let wanted = Some(if has_begun { Outcome::Unknown } else { Outcome::NotRun });
        let reply = sent.await;
        assert!(
            matches!(reply, Err(Error::Timeout { outcome, .. }) if outcome == wanted),
            "{reply:?}"
        );
    });
}

#[test]
fn a_revoked_act_ends_at_once_and_never_becomes_a_permit() {
    end_while_a_step_waits(&async |app, sent, _| {
        app.change(&Change::Grant(Grant::NOTHING));
        app.announce_grant();
        assert_eq!(timeout(MOMENT, sent).await, Ok(Err(Error::Revoked)));
        app.change(&Change::Grant(Grant::EVERYTHING));
    });
}

#[test]
fn an_act_is_refused_at_delivery_if_its_revocation_was_not_announced() {
    end_while_a_step_waits(&async |app, sent, _| {
        app.change(&Change::Grant(Grant::NOTHING));
        assert!(app.feed.next_permit(WINDOW).is_none());
        assert_eq!(sent.await, Err(Error::Revoked));
    });
}

#[test]
fn an_act_that_is_cancelled_or_revoked_while_it_waits_its_turn_never_runs() {
    check(100, (random::scene(), requests::effect(), any::<bool>()), |(scene, second, cancel)| {
        on_paused_clock(async {
            let app = App::new(scene, Grant::EVERYTHING);
            let (owner, caller) = (app.owner(), app.caller());
            let mut first = Box::pin(owner.quit(false));
            let mut second = Some(Box::pin(second.send(&caller)));
            assert!(timeout(MOMENT, &mut first).await.is_err());
            if timeout(MOMENT, second.as_mut().unwrap()).await.is_ok() || cancel {
                second = None;
            }
            app.change(&Change::Grant(if cancel { Grant::EVERYTHING } else { Grant::NOTHING }));

            assert_eq!(app.serve(first, &[]).await, Ok(true));
            if let Some(second) = second {
                // A list of commands has the refusal as its first result.
                assert!(format!("{:?}", app.serve(second, &[]).await).contains("Err(Revoked)"));
            }
            app.deliver();
            assert_eq!(app.deliveries.borrow().len(), 1);
        });
    });
}

#[test]
fn commands_do_not_run_if_their_request_ends_between_the_permit_and_the_apps_turn() {
    check(20, (random::scene(), any::<bool>()), |(scene, cancel)| {
        on_paused_clock(async {
            let app = App::new(scene, Grant::EVERYTHING);
            let caller = app.caller();
            let mut sent = Box::pin(caller.orders(vec![Ok(order("add")), Ok(order("pay"))], true));
            assert!(timeout(MOMENT, &mut sent).await.is_err());
            let permit = app.feed.next_permit(WINDOW).unwrap();
            if cancel {
                drop(sent);
            } else {
                app.change(&Change::Grant(Grant::READER));
            }
            app.carry_out(permit);
            assert_eq!(app.deliveries.borrow()[0].commands, [""; 0]);
        });
    });
}

/// Lets a random request run for some steps, and has `end` end it while the next one waits. `end`
/// is told whether any step has run.
fn end_while_a_step_waits(end: &impl AsyncFn(&App, Sent<'_>, bool)) {
    let tabs = Request::Act("Press", Act::Press { keys: "Tab Tab Tab".parse().unwrap() });
    let runs = prop_oneof![(requests::effect(), 0..2_usize), (Just(tabs), 0..3_usize)];
    let ended = [Cell::new(0), Cell::new(0)];
    check(300, (random::scene(), runs), |(scene, (request, steps))| {
        on_paused_clock(async {
            let app = App::new(scene, Grant::EVERYTHING);
            let caller = app.caller();
            let mut sent: Sent<'_> = Box::pin(request.send(&caller));
            for step in 0..=steps {
                tokio::select! {
                    biased;
                    _ = &mut sent => return,
                    () = app.until_a_step_waits() => {}
                }
                if step < steps {
                    app.deliver();
                }
            }
            end(&app, sent, steps > 0).await;
            assert!(app.feed.waiting().is_none() && app.feed.next_permit(WINDOW).is_none());
            assert_eq!(app.serve(app.owner().quit(false), &[]).await, Ok(true), "it is stuck");
            ended[usize::from(steps > 0)].update(|count| count + 1);
        });
    });
    assert!(ended.iter().all(|count| count.get() > 30), "too few acts were ended: {ended:?}");
}
