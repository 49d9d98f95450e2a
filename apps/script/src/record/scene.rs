//! The app's elements, as they were when an event happened.

use transom_core::{Event, Grant, Ref, Role, Tier};

use super::event::Told;
use crate::listing::{Listed, Listing};

/// The app before the events in hand, and after them.
pub(super) struct Scene {
    before: Listing,
    after: Option<Listing>,
}

impl Scene {
    pub(super) fn new(listing: Listing) -> Self {
        Self { before: listing, after: None }
    }

    /// `after` is the app after the next events, unless they change only words.
    pub(super) fn look_ahead(&mut self, after: Option<Listing>) {
        self.after = after;
    }

    /// The events in hand are done with.
    pub(super) fn advance(&mut self) {
        if let Some(after) = self.after.take() {
            self.before = after;
        }
    }

    /// Takes a new name from a `changed` event.
    pub(super) fn rename(&mut self, event: &Event) {
        let listed = event.reference.and_then(|it| self.before.get_mut(it));
        if let Some(listed) = listed.filter(|it| !event.calls_it(&it.name)) {
            (listed.name, listed.name_tier) = (event.known_name().to_owned(), event.tier);
        }
    }

    pub(super) fn earlier(&self, reference: Ref) -> Option<&Listed> {
        self.before.get(reference)
    }

    /// The event's element, as it was at the time. One that came and went is in no listing.
    pub(super) fn element(&self, event: &Event) -> Option<Listed> {
        let reference = event.reference?;
        let listings = std::iter::once(&self.before).chain(&self.after);
        let mut known = listings.filter_map(|listing| listing.get(reference));
        known.find(|it| event.calls_it(&it.name)).cloned().or_else(|| {
            let mut told = Listed::new(reference, event.role(), event.tier());
            (told.id, told.name) = (event.id.clone(), event.known_name().to_owned());
            told.read = self.may_read(told.tier);
            Some(told)
        })
    }

    /// The listing in which to tell the element from others.
    pub(super) fn around(&self, element: &Listed) -> &Listing {
        let is_new = self.earlier(element.reference).is_none();
        self.after.as_ref().filter(|_| is_new).unwrap_or(&self.before)
    }

    pub(super) fn may_read(&self, tier: Tier) -> bool {
        self.before.grant.covers(Grant::to_read(tier))
    }

    pub(super) fn has_command(&self, id: &str) -> bool {
        self.before.commands.iter().any(|command| command.name == id)
    }

    /// Whether it could have controls whose use the recorder is not told of.
    pub(super) fn is_partly_withheld(&self) -> bool {
        let is_unseen = |it: &Listed| !it.read && (it.interactive || it.role != Role::Label);
        self.before.elements.iter().any(is_unseen)
    }
}
