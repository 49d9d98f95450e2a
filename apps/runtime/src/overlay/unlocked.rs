//! Making widgets from a plugin.
//!
//! egui locks a plugin while its hook runs. In a debug build it also locks every plugin for each
//! widget that is made under the pointer, so a hook that makes such a widget hangs the app. But
//! egui drops its root `Ui` after the last hook and before it ends the pass, with no lock held.

use egui::{Context, Ui, style::NumberFormatter};

/// Calls `show` later in this pass. `root` is what `on_end_pass` was given.
pub(super) fn after_plugins(root: &mut Ui, show: impl Fn(&Context) + Send + Sync + 'static) {
    let errand = OnDrop(root.ctx().clone(), show);
    // The formatter is the one part of a `Ui` that can be given a value to own.
    let formatter = &mut root.style_mut().number_formatter;
    let usual = formatter.clone();
    *formatter = NumberFormatter::new(move |value, decimals| {
        let _owned = &errand;
        usual.format(value, decimals)
    });
}

struct OnDrop<F: Fn(&Context)>(Context, F);

impl<F: Fn(&Context)> Drop for OnDrop<F> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.1(&self.0);
        }
    }
}
