//! Naming an element so that another run of the app finds it: by id, else by role and name.

use transom_core::{Point, Target};

use super::Recording;
use crate::{
    listing::{Listed, Listing, has_open_name},
    script::words::quote,
};

/// An element, in a script's words.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub(super) target: String,
    /// What tells it from others that the target fits.
    pub(super) options: Vec<String>,
    /// A target that a `wait` could take.
    pub(super) is_named: bool,
}

impl Place {
    /// Gives `None` if it has no id, no name and no place on screen.
    pub(super) fn of(element: &Listed, listing: &Listing, script: &mut Recording) -> Option<Self> {
        let Some(target) = target_of(element) else { return Self::at(element) };
        let word = open_word(element).unwrap_or_else(|| {
            format!("{}={}", element.role, script.new_variable(element, "name"))
        });
        let options = tell_apart(element, &listing.matches(&target), listing);
        Some(Self { target: word, options: options.into_iter().collect(), is_named: true })
    }

    /// Has a replay scroll the list that the element is in, and says whether there is one.
    pub(super) fn seek(&mut self, element: &Listed, listing: &Listing) -> bool {
        let around = listing.outwards(element).skip_while(|it| !it.row);
        let list = around.filter(|it| !it.row).find_map(open_word).filter(|_| self.is_named);
        list.map(|list| self.options.push(format!("--seek {list}"))).is_some()
    }

    fn at(element: &Listed) -> Option<Self> {
        let Point { x, y } = element.rect.center();
        let target = format!("{x:.0},{y:.0}");
        // A withheld element has its scope's rect.
        (element.read && element.rect.has_area()).then(|| Self { target, ..Self::default() })
    }
}

/// The element's target, if that gives no gated content away.
pub(super) fn open_word(element: &Listed) -> Option<String> {
    match target_of(element)? {
        Target::Id(id) => Some(format!("id={}", quote(&id))),
        _ => has_open_name(element).then(|| format!("{}={}", element.role, quote(&element.name))),
    }
}

fn target_of(element: &Listed) -> Option<Target> {
    let Listed { id, role, name, .. } = element;
    let is_named = !name.trim().is_empty();
    let named = || is_named.then(|| Target::Text { text: name.clone(), role: Some(*role) });
    id.clone().filter(|id| !id.is_empty() && id.trim() == id).map(Target::Id).or_else(named)
}

fn tell_apart(element: &Listed, matches: &[&Listed], listing: &Listing) -> Option<String> {
    let position = matches.iter().position(|it| it.reference == element.reference)?;
    // Another run can have more rows, though this one has only one.
    let is_in_row = listing.outwards(element).skip(1).any(|it| it.row);
    if matches.len() == 1 && !(is_in_row && element.id.is_some()) {
        return None;
    }
    let singles_out = |landmark: &&Listed| {
        has_open_name(landmark)
            && matches.iter().filter(|it| listing.is_near(it, &landmark.name)).count() == 1
    };
    Some(match listing.landmarks(element).into_iter().find(singles_out) {
        Some(landmark) => format!("--near {}", quote(&landmark.name)),
        None => format!("--nth {}", position + 1),
    })
}
