//! Whether a caller may make an edit, and whether it can be made.

use std::sync::Arc;

use super::{
    Edit, Edits, End, Key, Kind, Part, Property, Value,
    log::{Change, Entry},
    property::short,
    sheet::not_insertable,
};
use crate::{
    Capability, Effect, Element, Error, Grant, Quoted, Target, Tier, act::Plan, sight::Sight,
};

pub(super) fn may_look(grant: Grant) -> Result<(), Error> {
    grant.require(Grant::READER.with(Capability::EditTree), "editing the interface")
}

/// `edit_tree` opens no tier: changing content takes the right to read and use it.
fn needs(tier: Tier) -> Grant {
    Grant::to_read(tier) | Grant::to_act(tier)
}

impl<'a> Sight<'a> {
    pub(super) fn plan_edit(&mut self, edit: &Edit) -> Result<Plan, Error> {
        let edits = self.edits()?;
        let (element, subject, change) = match edit {
            Edit::Undo => return self.plan_undo(edits),
            Edit::Set { target, property, value } => {
                let (element, subject) = self.aim_edit(target)?;
                let value = property.read(value)?;
                can_set(element, &subject, *property, &value)?;
                (element, subject, Change::Set(*property, value))
            }
            Edit::Reset { target, property } => {
                let (element, subject) = self.aim_edit(target)?;
                (element, subject, Change::Reset(*property))
            }
            Edit::Remove { target } => {
                let (element, subject) = self.aim_edit(target)?;
                (element, subject, Change::Remove)
            }
            Edit::Insert { target, element: kind, text, at } => {
                let (element, parent) = self.aim_parent(target)?;
                let subject = inserted(edits, *kind, text.as_deref(), parent.tier)?;
                (element, subject, Change::Insert { parent, at: *at })
            }
            Edit::Move { target, parent, at } => self.movement(target, parent, *at)?,
        };
        let window = self.tree.window(element.window()).handle;
        let next = edits.with(Entry { subject, window, change })?;
        Ok(Plan::on(element, Effect::Edit(Arc::new(next))))
    }

    /// The edits that the tree shows, for a caller that may know of edits.
    pub(super) fn edits(&self) -> Result<&'a Edits, Error> {
        may_look(self.grant)?;
        if self.tree.marked_only {
            return Err(Error::unsupported(
                "this app exposes only its marked elements, and an edit could uncover or measure \
                 the rest; run it with all elements exposed",
            ));
        }
        let edits = self.tree.sites.as_ref().map(|sites| &*sites.edits);
        edits.ok_or_else(|| Error::unsupported("this app has no edit points"))
    }

    /// The edit point that the element is, if the caller may change it.
    pub(super) fn may_edit(&self, element: Element<'a>) -> Result<Part, Error> {
        let marks = self.tree.node(element.index()).marks;
        self.grant.require(needs(marks.tier), format_args!("editing {element}"))?;
        if marks.observe_only {
            let cause = format!("{element} is observe-only; leave it to the user");
            return Err(Error::not_actionable(cause));
        }
        let (key, kind) = element.edit_point().ok_or_else(|| no_edit_point(element))?;
        let name = element.id().or(element.given_name()).map(str::to_owned);
        // Whoever may read the part's tier may read this.
        let element = self.tree.view_for(Grant::to_read(marks.tier)).element(element.index());
        let whereabouts = element.filter(|_| name.is_none()).map(whereabouts);
        Ok(Part { whereabouts, ..Part::new(key, kind, name, marks.tier) })
    }

    fn aim_edit(&mut self, target: &Target) -> Result<(Element<'a>, Part), Error> {
        let element = self.aim(target)?;
        Ok((element, self.may_edit(element)?))
    }

    fn aim_parent(&mut self, target: &Target) -> Result<(Element<'a>, Part), Error> {
        let (element, parent) = self.aim_edit(target)?;
        if !parent.kind.holds_elements() {
            let cause =
                format!("{element} is one widget, and holds no others; use a scope or group");
            return Err(Error::unsupported(cause));
        }
        Ok((element, parent))
    }

    fn movement(
        &mut self,
        target: &Target,
        parent: &Target,
        at: End,
    ) -> Result<(Element<'a>, Part, Change), Error> {
        let (element, subject) = self.aim_edit(target)?;
        let (destination, parent) = self.aim_parent(parent)?;
        if !subject.kind.is_inserted() {
            return Err(Error::unsupported(format!(
                "the app's code draws {element} where it stands; only inserted elements move"
            )));
        }
        if subject.tier != parent.tier {
            return Err(Error::unsupported(format!(
                "no edit changes a tier, and {destination} has another; insert a new element there"
            )));
        }
        Ok((destination, subject, Change::Move { parent, at }))
    }

    fn plan_undo(&self, edits: &Edits) -> Result<Plan, Error> {
        let last = edits.entries().next_back();
        let last = last.ok_or_else(|| Error::not_actionable("there is no edit to undo"))?;
        self.grant.require(needs(last.subject.tier), "undoing the latest edit")?;
        let window = self.tree.window_index(last.window).unwrap_or(0);
        Ok(Plan { window, ..Plan::new(Effect::Edit(Arc::new(edits.without_last()))) })
    }
}

fn can_set(element: Element<'_>, on: &Part, property: Property, to: &Value) -> Result<(), Error> {
    if !on.kind.has(property) {
        return Err(Error::unsupported(format!(
            "{element} has no text to set: only inserted labels and buttons do, as the app's code \
             gives its own widgets theirs in every frame"
        )));
    }
    let is_ours = |part: &Part| part.is_off(Property::Enabled) || part.is_off(Property::Visible);
    let enables = property == Property::Enabled && *to == Value::Boolean(true);
    if enables && !element.is_enabled() && !element.edited_part().is_some_and(is_ours) {
        return Err(Error::unsupported(format!(
            "{element} is disabled by the app's code or by a scope around it, which nothing inside \
             can take back"
        )));
    }
    Ok(())
}

fn whereabouts(element: Element<'_>) -> String {
    let mut around = std::iter::successors(element.parent(), |outer| outer.parent());
    let inside = around.find_map(Element::id).map(|id| format!(" in {}", Quoted(id)));
    let words = element.subtree().find_map(Element::name).map(|name| format!(" {}", Quoted(name)));
    format!("the {}{}{}", element.role(), words.unwrap_or_default(), inside.unwrap_or_default())
}

fn inserted(edits: &Edits, kind: Kind, text: Option<&str>, tier: Tier) -> Result<Part, Error> {
    if !kind.is_inserted() {
        return Err(not_insertable(kind.name()));
    }
    let text = short(text.unwrap_or_default().to_owned())?;
    if text.is_empty() == kind.has(Property::Text) {
        let rule = if text.is_empty() { "needs a" } else { "takes no" };
        return Err(Error::bad_params(format!("a {} {rule} text", kind.name())));
    }
    let key = Key(edits.last_inserted().0 + 1);
    Ok(Part { text, ..Part::new(key, kind, Some(key.inserted_id()), tier) })
}

fn no_edit_point(element: Element<'_>) -> Error {
    let next_step = match element.edit_point_around().and_then(Element::id) {
        Some(id) => format!("edit id={} around it, or put a mark on it", Quoted(id)),
        None => "put a mark on it in the app's code".to_owned(),
    };
    Error::unsupported(format!(
        "{element} is no edit point: the app draws it anew in every frame, and only marked scopes \
         can be changed; {next_step}"
    ))
}
