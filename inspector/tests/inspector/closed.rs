//! Closed, the inspector costs nothing.

use std::time::Duration;

use allocation_counter::measure;
use egui::{Context, RawInput, Ui};
use serde_json::json;
use transom::{Builder, Host, testing::Harness};

fn app(ui: &mut Ui) {
    let _ = ui.button("Save");
}

fn allocations_in_ten_frames(ctx: &Context) -> u64 {
    let frames = || {
        for _ in 0..10 {
            ctx.run_ui(RawInput::default(), app).drop_without_applying_deltas();
        }
    };
    frames();
    measure(frames).count_total
}

#[test]
fn a_frame_allocates_what_it_would_with_no_transom_at_all() {
    let (bare, inspectable) = (Context::default(), Context::default());
    let _agents = Builder::new("test").no_sockets().start(&inspectable).unwrap();
    let usual = allocations_in_ten_frames(&bare);
    assert!(usual > 0, "nothing is counting");
    assert_eq!(allocations_in_ten_frames(&inspectable), usual);
    assert!(!inspectable.has_requested_repaint());
}

/// The frames and the allocations of ten minutes with nothing to do. All runs on this thread.
fn cost_of_rest(app: &mut Harness<'_>) -> (u64, u64) {
    app.pass(Duration::from_secs(2));
    let before = app.context().cumulative_frame_nr();
    let allocations = measure(|| app.pass(Duration::from_mins(10))).count_total;
    (app.context().cumulative_frame_nr() - before, allocations)
}

fn cost_of_a_frame(app: &mut Harness<'_>) -> u64 {
    let mut frame = || measure(|| app.person([])).count_total;
    frame();
    frame()
}

#[test]
fn once_closed_again_it_leaves_no_frame_and_no_allocation() {
    let mut app = Harness::new(Host::new([1200.0, 800.0], |_| Ok(app))).unwrap();
    app.call("ui.snapshot", json!({})).unwrap();
    let (at_rest, a_frame) = (cost_of_rest(&mut app), cost_of_a_frame(&mut app));
    assert_eq!(at_rest.0, 0);

    app.call("devtools.toggle", json!({ "open": true })).unwrap();
    assert_eq!(cost_of_rest(&mut app).0, 0, "open, it runs frames with nothing to show");
    assert!(cost_of_a_frame(&mut app) > a_frame);

    app.call("devtools.toggle", json!({ "open": false })).unwrap();
    assert_eq!(cost_of_rest(&mut app), at_rest);
    assert_eq!(cost_of_a_frame(&mut app), a_frame);
}
