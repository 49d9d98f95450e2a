//! Clicks and submissions, which a tree does not show.

use egui::{
    Context, Event, Id, Key,
    accesskit::{Action, NodeId},
    text_edit::TextEditState,
};
use transom_core::Gesture;

/// Those that the input of a pass makes without the pointer. `focus` has the keyboard.
pub(super) fn of_input(
    ctx: &Context,
    events: &[Event],
    focus: Option<Id>,
) -> Vec<(NodeId, Gesture)> {
    let gesture = |event: &Event| match event {
        Event::AccessKitActionRequest(request) if request.action == Action::Click => {
            Some((request.target_node, Gesture::Click))
        }
        Event::Key { key: key @ (Key::Enter | Key::Space), pressed: true, modifiers, .. } => {
            let focus = focus?;
            match TextEditState::load(ctx, focus) {
                Some(_) if modifiers.command || modifiers.ctrl => None,
                Some(_) => (*key == Key::Enter).then_some((focus.accesskit_id(), Gesture::Submit)),
                None => Some((focus.accesskit_id(), Gesture::Click)),
            }
        }
        _ => None,
    };
    events.iter().filter_map(gesture).collect()
}
