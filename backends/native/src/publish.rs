//! From panes and rules to the core's tree.

use transom_core::{
    Exposure, Guard, Marks, NodeSpec, Quoted, Role, Tier, Traits, Tree, TreeBuilder, Window,
};

use crate::{
    Rules,
    pane::{Item, Pane},
    rules::Ruling,
};

/// `window` has the facts that hold for all the panes.
pub(crate) fn tree(panes: &[Pane], rules: &Rules, window: &Window) -> Tree {
    let trees: Vec<_> = panes.iter().map(|pane| build(pane, rules, window.clone())).collect();
    Tree::join(&trees.iter().collect::<Vec<_>>(), 0)
}

fn build(pane: &Pane, rules: &Rules, window: Window) -> Tree {
    let rulings = rules.apply(pane);
    let mut builder = TreeBuilder::new(pane.handle(), Exposure::All, pane.items.len());
    let (mut open, mut selection) = (Vec::new(), 0..0);
    // The list of a combo box can hold what its entry has held.
    let secret_combos: Vec<_> = (pane.items.iter().zip(&rulings))
        .filter(|(item, ruling)| ruling.is_secret(item))
        .filter_map(|(entry, _)| Some((pane.combo_around(entry)?, entry.layer)))
        .collect();
    let focus = pane.focus().map(|item| item.node.handle);

    for (index, (item, ruling)) in pane.items.iter().zip(&rulings).enumerate() {
        while open.last().is_some_and(|&outer| Some(outer) != item.parent) {
            open.pop();
            builder.close();
        }
        let node = &item.node;
        let is_secret = ruling.is_secret(item);
        if focus == Some(node.handle) && !is_secret {
            selection.clone_from(&node.selection);
        }
        let lists_secrets = (secret_combos.iter())
            .any(|&(combo, layer)| item.layer > layer && pane.combo_around(item) == Some(combo));
        let tier = if lists_secrets { Tier::Private } else { ruling.marks.tier };
        let is_guarded = item.reaches != Marks::default() && !ruling.is_vouched_for;
        let remedy = is_guarded.then(|| remedy(item, ruling));
        builder.open(&NodeSpec {
            handle: node.handle,
            role: node.role,
            class: Some(node.class),
            id: ruling.id,
            given_name: is_secret.then(|| open_name(pane, &rulings, item)).flatten(),
            name: node.name.as_deref(),
            labelled_by: node.labelled_by,
            value: node.value.as_deref().filter(|_| !is_secret && node.role != Role::Scrollbar),
            limits: node.limits,
            toggles: node.toggles,
            traits: Traits { password: is_secret, ..node.traits },
            rect: pane.local(item.shown),
            layer: item.layer,
            marks: Marks { tier, ..ruling.marks },
            guard: remedy.as_deref().map(|remedy| Guard { marks: item.reaches, remedy }),
            ..NodeSpec::default()
        });
        open.push(index);
    }
    builder.finish(Window {
        handle: pane.handle(),
        rect: pane.local(pane.bounds()),
        layers: pane.core_layers(),
        focus,
        selection,
        ..window
    })
}

/// The rule that would open a command. Any caller may be told, so it has no withheld name.
fn remedy(command: &Item, ruling: &Ruling<'_>) -> String {
    let name = command.node.name.as_deref().filter(|_| ruling.marks.tier == Tier::Open);
    let name = name.map_or_else(|| "its name".to_owned(), |it| format!("name = {}", Quoted(it)));
    format!("a rule with {name} and tier = \"open\" would open it")
}

/// What a secret field is called, unless a rule withholds its surroundings or its label.
fn open_name<'p>(pane: &'p Pane, rulings: &[Ruling<'_>], field: &'p Item) -> Option<&'p str> {
    let is_open = |index: usize| {
        let Some(Marks { tier, excluded, .. }) = rulings.get(index).map(|it| it.marks) else {
            return false;
        };
        tier == Tier::Open && !excluded
    };
    let label = field.node.labelled_by;
    let label = pane.items.iter().position(|item| Some(item.node.handle) == label);
    field.parent.into_iter().chain(label).all(is_open).then(|| pane.name_of(field))?
}
