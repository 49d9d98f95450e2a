//! No permit is made without the capabilities that its effect needs at that moment.

use std::{cell::RefCell, collections::BTreeSet};

use proptest::{collection::vec, prelude::*};
use transom_core::{
    Capability::{Act, EditTree, Read},
    Chord, Detail, Effect, Grant, Handle, Keys, Point, Role, SnapshotQuery,
};

use crate::{
    app::{App, Change, Delivery, any_change, on_paused_clock},
    oracle::{holds, may_run},
    random::{self, WIDGETS, check},
    requests::{self, EDITING_KEYS, LISTED_KEY, TEXT_KEYS},
    scene::{Scene, index_of},
};

const EFFECTS: usize = 17;
const REQUESTS: usize = 16;

#[test]
fn no_permit_is_made_without_its_capabilities() {
    all_permits_are_earned(&Just(Vec::new()));
}

#[test]
fn a_permit_answers_to_the_tree_and_the_grant_at_delivery_and_not_at_the_request() {
    all_permits_are_earned(&vec(any_change(), 1..4));
}

fn all_permits_are_earned(meanwhile: &impl Strategy<Value = Vec<Change>>) {
    let (effects, requests) = (RefCell::new(BTreeSet::new()), RefCell::new(BTreeSet::new()));
    let steps =
        vec((requests::effect(), proptest::option::weighted(0.3, WIDGETS), meanwhile), 0..60);
    check(200, (random::scene(), random::grant(), steps), |(scene, grant, steps)| {
        on_paused_clock(async {
            let app = App::new(scene, grant);
            // Refs are everybody's, so the caller can guess those that another was shown.
            let all = SnapshotQuery { detail: Detail::Full, ..SnapshotQuery::default() };
            app.owner().snapshot(&all).await.unwrap();
            for (mut request, aim, mut meanwhile) in steps {
                // Few random acts suit their target, and few random changes are to that target.
                if let Some(index) = aim {
                    request = app.scene.borrow().requests_that_suit(index).swap_remove(0);
                    if let Some(Change::Marks(at, _) | Change::Replacement(at, _)) =
                        meanwhile.first_mut()
                    {
                        *at = index;
                    }
                }
                let name = request.name();
                let reply = app.serve(request.send(&app.caller()), &meanwhile).await;
                requests.borrow_mut().insert((name.clone(), reply.is_ok()));
                for delivery in app.deliveries.take() {
                    assert!(delivery.is_earned(), "{name} led to {delivery:#?}");
                    effects.borrow_mut().insert(format!("{:?}", delivery.effect));
                }
            }
        });
    });
    assert_eq!(effects.take().len(), EFFECTS, "an effect was never permitted");
    assert_eq!(requests.take().len(), 2 * REQUESTS, "some request never had both outcomes");
}

impl Delivery {
    fn is_earned(&self) -> bool {
        let Self { effect, commands, scene, grant } = self;
        let grant = *grant;
        let may_point_at = |point: &Point| {
            holds(grant, &[Act]) && scene.under(*point).iter().all(|&at| scene.may_touch(grant, at))
        };
        let may_use = |node: &Handle| scene.may_use(grant, index_of(*node));
        let is_earned = match effect {
            Effect::Activate { node, at } => {
                may_use(node) && may_point_at(at) && scene.rect(index_of(*node)).contains(*at)
            }
            Effect::Click { at, .. } | Effect::Hover { at } => may_point_at(at),
            Effect::Drag { from, to, .. } => may_point_at(from) && may_point_at(to),
            Effect::Scroll { at, .. } => {
                let may_look = |&at: &usize| {
                    // The wheel does nothing to a modal that it is not over.
                    scene.may_look_at(grant, at) || Some(at) == scene.modal()
                };
                holds(grant, &[Read]) && scene.under(*at).iter().all(may_look)
            }
            Effect::Reveal { node } => {
                scene.is_exposed(index_of(*node)) && (holds(grant, &[Read]) || may_use(node))
            }
            Effect::Focus { node } | Effect::Select { node, .. } => may_use(node),
            Effect::SetText { node, .. }
            | Effect::InsertText { node, .. }
            | Effect::SetNumber { node, .. } => {
                may_use(node) && !scene.widgets[index_of(*node)].state.is_read_only
            }
            Effect::Press { focus, chord, onward } => {
                scene.may_press(grant, focus.map(index_of), *chord) && onward.iter().all(may_use)
            }
            Effect::Highlight { .. } | Effect::Capture => holds(grant, &[Read]),
            Effect::Errand { .. } => grant != Grant::NOTHING,
            Effect::SetTime(_) | Effect::ShowInspector(_) | Effect::Edit(_) => {
                holds(grant, &[EditTree])
            }
            Effect::Quit { discard: false } => holds(grant, &[Act]),
            Effect::Quit { discard: true } => holds(grant, &[Act, EditTree]),
            _ => panic!("there is no rule for {effect:?}"),
        };
        let may_have_commands = matches!(effect, Effect::Errand { .. });
        is_earned && commands.iter().all(|id| may_have_commands && may_run(grant, id))
    }
}

impl Scene {
    fn may_use(&self, grant: Grant, index: usize) -> bool {
        self.present().any(|at| at == index)
            && self.is_exposed(index)
            && self.may_touch(grant, index)
            && !self.widgets[index].state.is_disabled
            && !self.is_behind_modal(index)
    }

    fn may_press(&self, grant: Grant, holder: Option<usize>, chord: Chord) -> bool {
        let is_among = |keys: &str| keys.parse::<Keys>().unwrap().chords().contains(&chord);
        let kind = holder.map(|at| &self.widgets[at].kind);
        let is_in_text =
            kind.is_some_and(|kind| matches!(kind.role, Role::Textbox | Role::SpinButton));
        // The clipboard of the system is out of reach, and a command is run and never pressed.
        let is_ours_to_handle =
            (is_in_text && is_among("Mod+C Mod+X Mod+V")) || is_among("Mod+L Mod+N Mod+Enter F9");
        let is_harmless =
            is_among(EDITING_KEYS) || is_among(LISTED_KEY) || (is_in_text && is_among(TEXT_KEYS));

        holds(grant, &[Act])
            && !is_ours_to_handle
            && (is_harmless || holds(grant, &[EditTree]))
            && self.modal().is_none_or(|modal| self.may_touch(grant, modal))
            && holder.is_none_or(|holder| self.may_use(grant, holder))
    }
}
