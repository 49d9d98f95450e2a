//! What a grant may do with each element, and which mark stands in its way.

use serde::{Deserialize, Serialize};

use crate::{
    Access, Element, Error, Grant, Quoted, Rect, Ref, Role, Tier, sight::Sight, tree::Node,
};

/// What one grant may do with the elements that a viewer sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rights {
    /// The grant in question, cut down to the viewer's own.
    pub grant: Grant,
    /// The elements of the viewer's outline, in its order.
    pub elements: Vec<ElementRights>,
}

/// What a grant and the marks allow. Whether the element is enabled or covered plays no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct ElementRights {
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: Ref,
    /// The id that its author gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What kind of thing it is.
    pub role: Role,
    /// Its name as the viewer sees it, or nothing.
    pub name: String,
    /// The name is one that its author gave it, and so is not content.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub named: bool,
    /// The nearest listed element around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Ref>,
    /// The part of it that is on screen, as the viewer sees it.
    pub rect: Rect,
    /// It is one row of a list, a tree or a table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub row: bool,
    /// A person operates it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    /// The tier of its content.
    pub tier: Tier,
    /// The tier of its name, if that comes from a label of a stricter tier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_tier: Option<Tier>,
    /// The grant can learn that it exists.
    pub listed: bool,
    /// The grant may read its content.
    pub read: bool,
    /// The grant may act on it.
    pub act: bool,
    /// Why it may not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_not_read: Option<Obstacle>,
    /// Why it may not act.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_not_act: Option<Obstacle>,
}

/// What stands between a grant and an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// What sort of thing it is.
    pub cause: Cause,
    /// What the grant lacks. It is empty if no grant would do.
    pub missing: Grant,
    /// The outermost listed element that bears the mark, which can be the element itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Ref>,
    /// All that in a line, for people.
    pub text: String,
}

/// The sorts of [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// No mark: the grant lacks `read` or `act`.
    Grant,
    /// A Protected mark.
    Protected,
    /// A Private mark, or a password field that the viewer cannot tell from one.
    Private,
    /// It is a password field.
    Password,
    /// An observe-only mark.
    ObserveOnly,
    /// It runs a command that needs more, or one of which the app says nothing.
    Command,
    /// The grant cannot name it, as it may not read what holds it.
    Unlisted,
}

impl ElementRights {
    /// An element of which a client knows no more than this, and so with no rights.
    pub fn new(reference: Ref, role: Role, tier: Tier) -> Self {
        Self {
            reference,
            id: None,
            role,
            name: String::new(),
            named: false,
            parent: None,
            rect: Rect::default(),
            row: false,
            interactive: false,
            tier,
            name_tier: None,
            listed: false,
            read: false,
            act: false,
            why_not_read: None,
            why_not_act: None,
        }
    }
}

impl Access {
    /// What `grant`, cut down to the caller's own, may do with each element that the caller sees.
    /// It leaves what the caller last saw as it is.
    pub async fn rights(&self, grant: Grant) -> Result<Rights, Error> {
        self.read(|sight| {
            let grant = grant & sight.grant;
            let listed = sight.view.elements().filter(|element| !element.is_structural());
            let elements = listed.map(|element| sight.rights(element, grant)).collect();
            Ok(Rights { grant, elements })
        })
        .await
    }
}

impl<'a> Sight<'a> {
    fn rights(&mut self, element: Element<'a>, grant: Grant) -> ElementRights {
        let tier = self.node(element).marks.tier;
        let listed_from = element.listed_from();
        let can_find = grant.covers(Grant::READER) || grant.covers(Grant::to_act(Tier::Open));
        let listed = can_find && self.tree.view_for(grant).element(element.index()).is_some();

        let why_not_read = self.tier_obstacle(element, Grant::to_read(tier) - grant);
        let why_not_act = (self.tier_obstacle(element, Grant::to_act(tier) - grant))
            .or_else(|| (!listed).then(|| unlisted(Grant::to_read(listed_from) - grant)))
            .or_else(|| self.observe_only(element))
            .or_else(|| self.command_obstacle(element, grant))
            .or_else(|| self.guard_obstacle(element, grant));
        let parent = element.parent();
        let starts_row = self.node(element).keyed && parent.is_none_or(|it| !self.node(it).keyed);
        ElementRights {
            reference: self.common.refs.of(element),
            id: element.id().map(str::to_owned),
            role: element.role(),
            name: element.name().unwrap_or_default().to_owned(),
            named: element.given_name().is_some(),
            parent: parent.map(|parent| self.common.refs.of(parent)),
            rect: element.rect(),
            row: starts_row
                || matches!(element.role(), Role::ListItem | Role::TreeItem | Role::Row),
            interactive: element.is_interactive(),
            tier,
            name_tier: (element.name().map(|_| element.shown_tier()))
                .filter(|&shown| shown > tier && element.given_name().is_none()),
            listed,
            read: why_not_read.is_none(),
            act: why_not_act.is_none(),
            why_not_read,
            why_not_act,
        }
    }

    fn tier_obstacle(&mut self, element: Element<'a>, missing: Grant) -> Option<Obstacle> {
        if missing == Grant::NOTHING {
            return None;
        }
        if Grant::OPERATOR.covers(missing) {
            let text = format!("the grant lacks {missing}");
            return Some(Obstacle { cause: Cause::Grant, missing, mark: None, text });
        }
        let tier = self.node(element).marks.tier;
        let bearer = self.bearer(element, |node| node.marks.tier == tier);
        // Whether a field hides its text can follow from content, as its class can.
        let (cause, what) = match (tier, bearer.withheld()) {
            (Tier::Open | Tier::Protected, _) => (Cause::Protected, "marked Protected"),
            (_, None) if bearer.traits().password => (Cause::Password, "a password field"),
            (_, Some(_)) if bearer.role().is_text_field() => {
                (Cause::Private, "marked Private, or is a password field")
            }
            _ => (Cause::Private, "marked Private"),
        };
        let text = format!("{bearer} is {what}; the grant lacks {missing}");
        Some(Obstacle { cause, missing, mark: Some(self.common.refs.of(bearer)), text })
    }

    fn observe_only(&mut self, element: Element<'a>) -> Option<Obstacle> {
        let is_marked = |node: &Node| node.marks.observe_only;
        let bearer = is_marked(self.node(element)).then(|| self.bearer(element, is_marked))?;
        Some(Obstacle {
            cause: Cause::ObserveOnly,
            missing: Grant::NOTHING,
            mark: Some(self.common.refs.of(bearer)),
            text: format!("{bearer} is marked observe-only"),
        })
    }

    fn command_obstacle(&mut self, element: Element<'a>, grant: Grant) -> Option<Obstacle> {
        let id = self.tree.text(self.node(element).command())?;
        let missing = self.catalog.command(id).map(|rule| rule.needs - grant);
        let command = match element.withheld() {
            Some(_) => "a command".to_owned(),
            None => format!("the command {}", Quoted(id)),
        };
        let text = match missing {
            Some(Grant::NOTHING) => return None,
            Some(missing) => format!("it runs {command}; the grant lacks {missing}"),
            None => format!("it runs {command}, which the app has not declared"),
        };
        let (missing, mark) = (missing.unwrap_or_default(), Some(self.common.refs.of(element)));
        Some(Obstacle { cause: Cause::Command, missing, mark, text })
    }

    fn guard_obstacle(&mut self, element: Element<'a>, grant: Grant) -> Option<Obstacle> {
        let node = self.node(element);
        let (remedy, reaches) = (self.tree.text(node.remedy())?, node.reaches());
        let (missing, what) = match Grant::to_act(reaches.tier) - grant {
            _ if reaches.bar_every_act() => (Grant::NOTHING, "what is only for the app's user"),
            Grant::NOTHING => return None,
            missing => (missing, "gated content"),
        };
        let text = format!("it could reach {what}; {remedy}");
        let mark = Some(self.common.refs.of(element));
        Some(Obstacle { cause: Cause::Command, missing, mark, text })
    }

    /// The outermost listed element, from this one up, that has the mark.
    fn bearer(&self, element: Element<'a>, has_mark: impl Fn(&Node) -> bool) -> Element<'a> {
        let outwards = std::iter::successors(element.parent(), |outer| outer.parent());
        outwards.take_while(|&outer| has_mark(self.node(outer))).last().unwrap_or(element)
    }

    fn node(&self, element: Element<'a>) -> &'a Node {
        self.tree.node(element.index())
    }
}

fn unlisted(missing: Grant) -> Obstacle {
    let text = format!("it is not listed, as the grant lacks {missing}");
    Obstacle { cause: Cause::Unlisted, missing, mark: None, text }
}
