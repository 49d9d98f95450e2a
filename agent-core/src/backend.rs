//! What the core asks of a toolkit, and what it hands to one.
//!
//! A backend holds no policy. It publishes a tree whenever its app may have changed, and carries
//! out one permit at a time:
//!
//! 1. [`Backend::wake`] is called, or [`Feed::waiting`] names a window.
//! 2. With the published tree up to date, it takes the permit: [`Feed::next_permit`].
//! 3. It carries out the effect, lets the result show, and calls [`Feed::publish`].
//! 4. It reports with the [`Receipt`], and looks at [`Feed::waiting`] again: an act's next step is
//!    there at once, and comes with no call of `wake`.

use std::{fmt, sync::Arc};

use crate::{
    BoxFuture, Error, Handle, Instruments, Permit, Picture, Point, Tree,
    edit::Sheet,
    stage::{Delivery, Stage},
};

/// The half of a backend that other threads call. None of its methods may block.
pub trait Backend: Send + Sync + 'static {
    /// There is work in the [`Feed`]: a permit is waiting for `window`, or else a first tree is
    /// wanted.
    fn wake(&self, window: Option<Handle>);

    /// Its counters and its clock, if it runs the app's frames.
    fn instruments(&self) -> Option<&dyn Instruments> {
        None
    }

    /// A read or an act is about to begin. A backend that is not told of every change gives a
    /// future that ends once the published tree is up to date, or with the reason why it is not.
    fn refresh(&self) -> Option<BoxFuture<'static, Result<(), Error>>> {
        None
    }

    /// The tree with the items of its closed menus in it, if they can be read. It is not published.
    fn unfolded(&self) -> Option<BoxFuture<'static, Result<Arc<Tree>, Error>>> {
        None
    }

    /// Whether it can do this at all. The methods that need what it lacks are not offered.
    fn can(&self, _ability: Ability) -> bool {
        true
    }

    /// The code that would make these edits, if its trees can be [edited](Tree::edited).
    fn code_for(&self, _sheet: &Sheet) -> String {
        String::new()
    }
}

/// Something that not every backend can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ability {
    /// [`Effect::Press`](crate::Effect::Press).
    Press,
    /// Taking the keyboard from every widget, and moving it only to where a press says.
    Steer,
    /// [`Effect::Hover`](crate::Effect::Hover).
    Hover,
    /// [`Effect::Drag`](crate::Effect::Drag).
    Drag,
    /// [`Effect::Scroll`](crate::Effect::Scroll).
    Scroll,
    /// [`Effect::Highlight`](crate::Effect::Highlight).
    Highlight,
    /// [`Effect::Capture`](crate::Effect::Capture).
    Capture,
    /// [`Effect::Errand`](crate::Effect::Errand).
    Errand,
    /// [`Effect::Quit`](crate::Effect::Quit).
    Quit,
    /// Listing and running menu items: as commands with [`Self::Errand`], and else as widgets.
    Menus,
}

/// The half of the surface that a backend's own thread calls. Dropping it closes the surface.
#[derive(Debug)]
pub struct Feed(Arc<Stage>);

/// What is known of a permit before it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waiting {
    /// The [`Window::handle`](crate::Window::handle) of the window that it is for.
    pub window: Handle,
    /// Its effect [is input](crate::Effect::is_input).
    pub is_input: bool,
}

impl Feed {
    pub(crate) fn new(stage: Arc<Stage>) -> Self {
        Self(stage)
    }

    /// Whether any caller has asked for the tree yet. Until then, and once the surface has
    /// closed, a backend does no work.
    pub fn is_wanted(&self) -> bool {
        self.0.is_wanted()
    }

    /// Whether a wait or a subscription wants to hear of changes. Each begins with a
    /// [`Backend::refresh`].
    pub fn is_watched(&self) -> bool {
        self.0.shown.receiver_count() > 0 || self.0.subscribers.any(self.0.clock.now())
    }

    /// Makes this the tree that reads are answered from and permits are checked against.
    pub fn publish(&self, tree: Arc<Tree>) {
        self.0.publish(tree);
    }

    /// Shows that the app is running, though there is no tree to publish yet. Requests that get
    /// neither for a few seconds end with a timeout.
    pub fn pulse(&self) {
        self.0.pulse();
    }

    /// The permit that [`Self::next_permit`] would try to make.
    pub fn waiting(&self) -> Option<Waiting> {
        self.0.waiting()
    }

    /// Checks the effect that is waiting for `window`, and permits it or answers its caller.
    pub fn next_permit(&self, window: Handle) -> Option<Permit> {
        self.0.next_permit(window)
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// The way to answer the request behind a permit. Dropping it answers `app_gone`.
#[must_use = "a receipt that is dropped fails its request"]
pub struct Receipt(Delivery);

/// What came of an effect.
#[derive(Debug, Default)]
pub struct Report {
    /// What had the keyboard when the effect was over, before it was given back to the person.
    pub focus: Option<Handle>,
    /// For [`Effect::Capture`](crate::Effect::Capture): the picture, and the tree of every frame
    /// that it may show, oldest first. All of them are masked for.
    pub capture: Option<(Picture, Vec<Arc<Tree>>)>,
    /// The app's other windows that show in that picture, each with the place of its corner. They
    /// are see-through where they do not show.
    pub overlays: Vec<(Picture, Point)>,
    /// For [`Effect::Quit`](crate::Effect::Quit): the app chose to stay open.
    pub declined: bool,
    /// The app asked to paste the system's clipboard, and was given nothing.
    pub denied_paste: bool,
}

impl Receipt {
    pub(crate) fn new(delivery: Delivery) -> Self {
        Self(delivery)
    }

    /// The effect has happened, and the published tree shows it.
    pub fn done(self, report: Report) {
        self.0.conclude(Ok(report));
    }

    /// The effect could not be carried out.
    pub fn fail(self, error: Error) {
        self.0.conclude(Err(error));
    }
}

impl fmt::Debug for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receipt").finish_non_exhaustive()
    }
}
