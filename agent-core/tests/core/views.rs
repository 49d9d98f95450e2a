//! What a view holds.

use std::collections::BTreeSet;

use transom_core::{Content, Grant, Tier, View};

use crate::{
    random::{check, grant, scene, usual_grant},
    scene::Scene,
};

fn all_text(view: View<'_>) -> BTreeSet<String> {
    let texts = view.elements().flat_map(|it| [it.id(), it.name(), it.value().shown(), it.class()]);
    texts.flatten().map(str::to_owned).collect()
}

/// The widgets that `grant` may know of by their author's words.
fn known(scene: &Scene, grant: Grant) -> impl Iterator<Item = usize> {
    scene.present().filter(move |&at| scene.is_exposed(at) && !scene.is_in_withheld_row(grant, at))
}

#[test]
fn a_view_holds_no_text_that_is_withheld() {
    check(500, (scene(), grant()), |(scene, grant)| {
        let readable = scene.present().filter(|&at| scene.is_exposed(at) && scene.reads(grant, at));
        let allowed: BTreeSet<_> = (readable.flat_map(|at| scene.texts(at)))
            .chain(known(&scene, grant).flat_map(|at| scene.authors_words(at)))
            .flatten()
            .collect();
        let shown = all_text(scene.tree().view_for(grant));
        assert!(shown.is_subset(&allowed), "{:?}", shown.difference(&allowed).collect::<Vec<_>>());
    });
}

#[test]
fn a_view_holds_every_authors_word_and_all_that_the_grant_opens() {
    check(500, (scene(), usual_grant()), |(scene, grant)| {
        let shown = all_text(scene.tree().view_for(grant));
        for index in known(&scene, grant) {
            let ([id, given_name], [name, value, class]) =
                (scene.authors_words(index), scene.texts(index));
            let content = [name.filter(|_| given_name.is_none()), value, class];
            let content = content.into_iter().filter(|_| scene.reads(grant, index));
            for text in [id, given_name].into_iter().chain(content).flatten() {
                assert!(shown.contains(&text), "{text} is missing");
            }
        }
    });
}

#[test]
fn a_withheld_element_tells_its_strictest_tier_and_the_rect_of_its_scope_and_no_state() {
    check(500, (scene(), grant()), |(mut scene, grant)| {
        for (index, widget) in scene.widgets.iter_mut().enumerate() {
            widget.kind.id = Some(index);
        }
        let (tree, grant) = (scene.tree(), grant | Grant::READER);
        for index in known(&scene, grant) {
            let element = tree.view_for(grant).find_id(&format!("w{index}")).unwrap();
            let by_app = scene.widgets[index].state.is_read_only && scene.reads(grant, index);
            let is_read_only = by_app || scene.is_observe_only(index);
            assert_eq!(element.is_read_only(), is_read_only && element.is_interactive());
            if scene.reads(grant, index) {
                assert_eq!((element.withheld(), element.rect()), (None, scene.rect(index)));
                continue;
            }
            let tier = scene.tier(index);
            assert_ne!(tier, Tier::Open);
            assert_eq!(element.withheld(), Some(tier));
            assert_eq!(element.value(), Content::Withheld(tier));
            assert_eq!(element.toggles(), Content::Withheld(tier));
            assert!(element.is_enabled());
            let scope = scene.lineage(index).filter(|&at| !scene.reads(grant, at)).last().unwrap();
            assert_eq!(element.rect(), scene.scope(scope));
        }
    });
}
