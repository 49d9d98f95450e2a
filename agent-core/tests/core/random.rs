//! Random scenes and grants, and the runner that draws them.

use std::{fmt::Debug, ops::Range};

use proptest::{
    bool::weighted as chance,
    collection::vec,
    option::weighted as maybe,
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed, TestRunner, contextualize_config},
};
use transom_core::{Capability, Exposure, Grant, Marks, Rect, Role, Tier};

use crate::{
    oracle::COMMANDS,
    scene::{Content, Floating, Kind, Scene, State, Widget},
};

pub(crate) const WIDGETS: Range<usize> = 0..10;
pub(crate) const WHOLE: Rect = Rect {
    min: transom_core::Point { x: 0.0, y: 0.0 },
    max: transom_core::Point { x: 1.0, y: 1.0 },
};

/// Holds `property` to `cases` values, the same ones in every run.
pub(crate) fn check<T: Debug>(cases: u32, values: impl Strategy<Value = T>, property: impl Fn(T)) {
    let seeded = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 20_000,
        max_shrink_iters: 100_000,
        ..Config::default()
    };
    let outcome = TestRunner::new(contextualize_config(seeded)).run(&values, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub(crate) fn word() -> impl Strategy<Value = &'static str> {
    select(&["oak", "Oak", "elm", "7", "a longer secret"])
}

pub(crate) fn usual_grant() -> impl Strategy<Value = Grant> {
    select(&[
        Grant::READER,
        Grant::OPERATOR,
        Grant::PROTECTED_READER,
        Grant::PROTECTED_OPERATOR,
        Grant::EVERYTHING,
    ])
}

pub(crate) fn grant() -> impl Strategy<Value = Grant> {
    let any = || subsequence(Capability::ALL.to_vec(), 0..=7).prop_map(Grant::from_iter);
    prop_oneof![2 => usual_grant(), 2 => any().prop_map(|more| Grant::OPERATOR | more), 1 => any()]
}

pub(crate) fn scene() -> impl Strategy<Value = Scene> {
    let exposure = prop_oneof![3 => Just(Exposure::All), 1 => Just(Exposure::MarkedOnly)];
    (widgets(), exposure, vec(WIDGETS, 0..=1), 0..4_usize).prop_map(
        |(widgets, exposure, focused, selected_characters)| Scene {
            widgets,
            exposure,
            focused,
            selected_characters,
        },
    )
}

pub(crate) fn widgets() -> impl Strategy<Value = Vec<Widget>> {
    WIDGETS.map(widget).collect::<Vec<_>>()
}

pub(crate) fn widget(index: usize) -> BoxedStrategy<Widget> {
    let inset = prop_oneof![3 => Just(WHOLE), 1 => cell()];
    (0..4_u8, kind(index), marks(), content(), state(), chance(0.93), cell(), inset)
        .prop_map(|(depth, kind, marks, content, state, is_present, cell, inset)| Widget {
            depth,
            kind,
            marks,
            content,
            state,
            is_present,
            cell,
            inset,
        })
        .boxed()
}

fn kind(index: usize) -> impl Strategy<Value = Kind> {
    use Role::{Button, Checkbox, Combobox, Dialog, Generic, Group, Label, Slider, Textbox};
    let role = prop_oneof![
        3 => select(&[Group, Generic, Label, Label, Dialog]),
        4 => select(&[Button, Button, Checkbox, Combobox, Slider, Role::SpinButton]),
        3 => Just(Textbox),
    ];
    let id = maybe(0.55, prop_oneof![9 => Just(index), 1 => WIDGETS]);
    let flags = (chance(0.15), chance(0.15), chance(0.15), chance(0.3));
    let command = maybe(0.1, select(COMMANDS.map(|(id, ..)| id).to_vec()));
    let floats = maybe(0.1, select(&[Floating::Popup, Floating::Modal, Floating::Tooltip]));
    let links = (maybe(0.5, WIDGETS), maybe(0.15, WIDGETS));
    (role, id, flags, command, links, floats).prop_map(
        |(role, id, flags, command, links, floats)| {
            let ((has_given_name, is_row, is_password, is_multiline), is_field) =
                (flags, role == Textbox);
            Kind {
                role,
                id,
                has_given_name,
                is_row,
                is_password: is_password && is_field,
                is_multiline: is_multiline && is_field,
                command,
                labelled_by: links.0,
                piece_of: links.1,
                floats,
            }
        },
    )
}

fn marks() -> impl Strategy<Value = Marks> {
    let tier =
        prop_oneof![15 => Just(Tier::Open), 3 => Just(Tier::Protected), 2 => Just(Tier::Private)];
    (tier, chance(0.06), chance(0.04)).prop_map(|(tier, excluded, observe_only)| Marks {
        tier,
        excluded,
        observe_only,
    })
}

fn content() -> impl Strategy<Value = Content> {
    let value = maybe(0.6, word().prop_map(str::to_owned));
    (maybe(0.6, word()), value, word(), any::<Option<bool>>(), maybe(0.5, 5..20_u8), chance(0.1))
        .prop_map(|(name, value, class, checked, limit, was_clicked)| Content {
            name,
            value,
            class,
            checked,
            limit,
            was_clicked,
        })
}

fn state() -> impl Strategy<Value = State> {
    (chance(0.1), chance(0.1))
        .prop_map(|(is_disabled, is_read_only)| State { is_disabled, is_read_only })
}

/// A part of a whole. An empty one is off screen.
fn cell() -> impl Strategy<Value = Rect> {
    let eighths = |range: Range<u8>| range.prop_map(|eighths| f32::from(eighths) / 8.0);
    let on_screen = (eighths(0..6), eighths(0..6), eighths(2..6), eighths(2..6))
        .prop_map(|(x, y, width, height)| Rect::new(x, y, width, height));
    prop_oneof![15 => on_screen, 1 => Just(Rect::default())]
}
