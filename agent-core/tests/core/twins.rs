//! Two apps that differ only in what is withheld from a grant look the same to it.

use std::{cell::Cell, rc::Rc};

use proptest::{collection::vec, prelude::*};
use transom_core::{Detail, Effect, Error, Filter, Grant, Role, SnapshotQuery, Subscription};

use crate::{
    app::{App, Change, content_change, on_paused_clock},
    random::{self, check},
    requests::{self, Request},
    scene::{Content, Scene, Widget},
};

#[derive(Clone, Debug)]
struct Step {
    request: Request,
    meanwhile: Vec<Change>,
    /// A caller that may see everything looks first, like this.
    owner_looks: Option<SnapshotQuery>,
}

/// What a step showed its caller, and did to the app.
#[derive(Debug, PartialEq)]
struct Seen {
    reply: Result<String, Error>,
    diff: Result<String, Error>,
    effects: Vec<Effect>,
}

#[test]
fn twins_give_the_same_snapshots_finds_gets_waits_diffs_events_and_errors() {
    twins_agree(150, &requests::read());
}

#[test]
fn twins_give_the_same_answers_to_acts_and_take_the_same_input() {
    twins_agree(150, &prop_oneof![1 => requests::read(), 5 => requests::effect()].boxed());
}

#[test]
fn the_refs_that_anothers_snapshot_has_issued_tell_nothing() {
    check(300, (random::scene(), random::widgets(), 0..600_usize), |(scene, secrets, budget)| {
        let twin = scene.twin(Grant::READER, &secrets);
        let [one, other] = [scene, twin].map(|scene| {
            on_paused_clock(async {
                let app = App::new(scene, Grant::READER);
                let within = SnapshotQuery { max_chars: Some(budget), ..SnapshotQuery::default() };
                app.serve(app.owner().snapshot(&within), &[]).await.unwrap();
                app.caller().snapshot(&SnapshotQuery::default()).await.unwrap().tree
            })
        });
        assert_eq!(one, other);
    });
}

#[test]
fn twins_give_the_same_pixels() {
    let (differing, worlds) = (Cell::new(0), (random::scene(), random::grant(), random::widgets()));
    check(400, worlds, |(scene, grant, secrets)| {
        let twin = scene.twin(grant | Grant::READER, &secrets);
        differing.set(differing.get() + usize::from(scene.picture() != twin.picture()));
        let [one, other] = [scene, twin].map(|scene| masked_pixels(scene, grant | Grant::READER));
        assert!(one == other, "a secret shows");
    });
    assert!(differing.get() > 100, "too few twins differ before they are masked");
}

#[test]
fn a_picture_with_nothing_to_withhold_is_not_masked() {
    check(50, random::scene(), |mut scene| {
        scene.exposure = transom_core::Exposure::All;
        scene.widgets.iter_mut().for_each(|widget| widget.marks.excluded = false);
        assert!(scene.picture().pixels == masked_pixels(scene, Grant::EVERYTHING));
    });
}

fn masked_pixels(scene: Scene, grant: Grant) -> Vec<transom_core::Pixel> {
    on_paused_clock(async {
        let (app, query) = (App::new(scene, grant), transom_core::ScreenshotQuery::default());
        app.serve(app.caller().screenshot(query), &[]).await.unwrap().picture.pixels
    })
}

fn twins_agree(cases: u32, request: &BoxedStrategy<Request>) {
    let budgeted =
        (0..1000_usize).prop_map(|it| SnapshotQuery { max_chars: Some(it), ..Default::default() });
    let look = proptest::option::weighted(0.3, prop_oneof![Just(in_full()), budgeted]);
    let step = (request, vec(content_change(), 0..3), look)
        .prop_map(|(request, meanwhile, owner_looks)| Step { request, meanwhile, owner_looks });
    let worlds = (random::scene(), random::grant(), random::widgets(), vec(step, 0..30));
    check(cases, worlds, |(scene, grant, secrets, mut steps)| {
        let plainly = |request| Step { request, meanwhile: Vec::new(), owner_looks: None };
        let opening = [Request::Subscribe(Filter::default()), Request::Snapshot(in_full())];
        let suited = scene.present().flat_map(|index| scene.requests_that_suit(index));
        steps.splice(..0, opening.into_iter().chain(suited).map(plainly));
        steps.push(plainly(Request::Poll(Subscription(1))));

        // The twin's secrets are others in every frame, so they also change at other times.
        let frames = Rc::new(Cell::new(0));
        let disguise = move |scene: &Scene| {
            let mut secrets = secrets.clone();
            secrets.rotate_left(frames.replace(frames.get() + 1) % scene.widgets.len());
            scene.twin(grant, &secrets)
        };
        let one = on_paused_clock(async { run(&App::new(scene.clone(), grant), &steps).await });
        let other =
            on_paused_clock(async { run(&App::disguised(scene, grant, disguise), &steps).await });
        for ((one, other), step) in one.iter().zip(&other).zip(&steps) {
            assert_eq!(one, other, "{:?}", step.request);
        }
    });
}

async fn run(app: &App, steps: &[Step]) -> Vec<Seen> {
    let mut seen = Vec::new();
    for Step { request, meanwhile, owner_looks } in steps {
        if let Some(query) = owner_looks {
            app.owner().snapshot(query).await.unwrap();
        }
        let (caller, before) = (app.caller(), app.caller().moment().await);
        let reply = app.serve(request.clone().send(&caller), meanwhile).await;
        let diff = async { caller.diff(&before?).await }.await;
        let effects = app.deliveries.take().into_iter().map(|it| it.effect).collect();
        seen.push(Seen { reply, diff, effects });
    }
    seen
}

fn in_full() -> SnapshotQuery {
    SnapshotQuery { detail: Detail::Full, elements: true, ..SnapshotQuery::default() }
}

impl Scene {
    /// This scene, with all that is withheld from `grant` taken from `secrets`.
    fn twin(&self, grant: Grant, secrets: &[Widget]) -> Self {
        let mut twin = self.clone();
        for (index, (widget, secret)) in twin.widgets.iter_mut().zip(secrets).enumerate() {
            let is_exposed = self.is_exposed(index);
            if is_exposed && self.reads(grant, index) {
                continue;
            }
            if is_exposed && self.acts(grant, index) {
                // Who may write a field may learn when it changes, so this changes at the same times.
                let value = widget.content.value.as_ref().map(|value| format!("more {value}"));
                widget.content = Content { value, ..secret.content.clone() };
                continue;
            }
            (widget.content, widget.state) = (secret.content.clone(), secret.state);
            if self.is_excluded(index) && !self.focused.iter().any(|&at| self.is_excluded(at)) {
                widget.kind.id = secret.kind.id;
            }
            if self.is_sealed(grant, index) {
                widget.inset = secret.inset;
            }
            // A mask shows where something is hidden, so only what is inside one can move or go.
            let is_inside = self.parent(index).is_some_and(|parent| self.is_sealed(grant, parent));
            if is_inside && widget.kind.floats.is_none() {
                widget.cell = secret.cell;
            }
            if is_inside && !self.subtree(index).any(|at| self.shows_that_it_exists(grant, at)) {
                widget.is_present = secret.is_present;
            }
        }
        if self.focused.last().is_some_and(|&at| !(self.is_exposed(at) && self.reads(grant, at))) {
            twin.selected_characters = 3 - self.selected_characters;
        }
        twin
    }

    /// Whether `grant` can neither read nor use anything in it.
    fn is_sealed(&self, grant: Grant, index: usize) -> bool {
        let is_open = |at| self.reads(grant, at) || self.acts(grant, at);
        self.subtree(index).all(|at| self.is_excluded(at) || !is_open(at))
    }

    /// It is listed by its author's words or its role, covers others, or has swallowed keys.
    fn shows_that_it_exists(&self, grant: Grant, index: usize) -> bool {
        let kind = &self.widgets[index].kind;
        let is_listed = kind.is_marked() || kind.is_password || kind.role == Role::Dialog;
        (is_listed && !self.is_excluded(index) && !self.is_in_withheld_row(grant, index))
            || kind.floats.is_some()
            || self.focused.contains(&index)
    }
}
