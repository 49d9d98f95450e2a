//! An app's interface with no window, display or GPU.

use std::{fmt, sync::Arc, time::Duration};

use egui::{
    Context, Event, FullOutput, Id, RawInput, Rect, Ui, Vec2, ViewportCommand, ViewportEvent,
    ViewportId,
};
use parking_lot::Mutex;
use tokio::sync::Notify;
use transom_core::Clock;

use crate::raster::Painter;

/// The time between the frames of an animation.
const FRAME: Duration = Duration::from_millis(16);

/// What a GPU takes. egui's own default is 2,048, and a debug build panics at a larger image.
const MAX_TEXTURE_SIDE: usize = 8192;

/// A host for a real egui context. Like a window, it runs frames only when there is a reason.
pub struct Headless {
    ctx: Context,
    size: Vec2,
    bell: Bell,
    hands: Hands,
    painter: Painter,
    requests: Arc<Requests>,
    /// The earliest time for a frame that only the app has asked for.
    paced: Duration,
    due: Duration,
    is_asked_to_close: bool,
}

/// The app's requests for a frame.
#[derive(Default)]
struct Requests {
    soonest: Mutex<Option<Duration>>,
    made: Notify,
}

impl Requests {
    fn add(&self, delay: Duration) {
        let mut soonest = self.soonest.lock();
        *soonest = Some(soonest.map_or(delay, |soonest| soonest.min(delay)));
        self.made.notify_one();
    }
}

/// The pointer and keyboard of a headless app's user, for tests. Clones share them.
#[derive(Clone)]
pub struct Hands {
    events: Arc<Mutex<Vec<Event>>>,
    bell: Bell,
}

/// Starts a frame at once. A repaint request would wait for an animation's next one.
#[derive(Clone, Default)]
pub(crate) struct Bell(Arc<Notify>);

impl Bell {
    pub(crate) fn ring(ctx: &Context) {
        if let Some(bell) = ctx.data(|data| data.get_temp::<Self>(Id::NULL)) {
            bell.0.notify_one();
        }
    }
}

impl Hands {
    /// Gives the next frame this input, as the person's.
    pub fn send(&self, events: impl IntoIterator<Item = Event>) {
        self.events.lock().extend(events);
        self.bell.0.notify_one();
    }
}

impl Headless {
    /// A host whose screen has this size, in points.
    pub fn new(size: impl Into<Vec2>) -> Self {
        let (ctx, bell) = (Context::default(), Bell::default());
        ctx.data_mut(|data| data.insert_temp(Id::NULL, bell.clone()));
        let hands = Hands { events: Arc::default(), bell: bell.clone() };
        let requests = Arc::<Requests>::default();
        let heard = requests.clone();
        ctx.set_request_repaint_callback(move |request| heard.add(request.delay));
        Self {
            ctx,
            size: size.into(),
            bell,
            hands,
            painter: Painter::default(),
            requests,
            paced: Duration::ZERO,
            due: Duration::ZERO,
            is_asked_to_close: false,
        }
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// The way to play the person.
    pub fn hands(&self) -> Hands {
        self.hands.clone()
    }

    /// Runs frames by `clock` until the app closes. It can be dropped, and called again to go on.
    pub async fn run(&mut self, clock: &dyn Clock, mut app: impl FnMut(&mut Ui)) {
        loop {
            if let Some(delay) = self.requests.soonest.lock().take() {
                self.due = self.due.min(clock.now().saturating_add(delay).max(self.paced));
            }
            // Always a real wait, so that an app that never rests lets other tasks run.
            let left = self.due.saturating_sub(clock.now()).max(Duration::from_millis(1));
            tokio::select! {
                biased;
                () = self.bell.0.notified() => {}
                () = self.requests.made.notified() => continue,
                () = async { clock.sleep(left).await }, if self.due != Duration::MAX => {}
            }
            let now = clock.now();
            (self.paced, self.due) = (now + FRAME, Duration::MAX);
            if !self.frame(now, &mut app) {
                return;
            }
        }
    }

    /// Says whether the app is still open.
    fn frame(&mut self, now: Duration, app: &mut impl FnMut(&mut Ui)) -> bool {
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                egui::Pos2::ZERO,
                self.size / self.ctx.zoom_factor(),
            )),
            time: Some(now.as_secs_f64()),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            events: std::mem::take(&mut self.hands.events.lock()),
            ..RawInput::default()
        };
        let is_closing = std::mem::take(&mut self.is_asked_to_close);
        let main = input.viewports.entry(ViewportId::ROOT).or_default();
        main.events.extend(is_closing.then_some(ViewportEvent::Close));
        // Nobody sees the caret, and its blinking would run frames for ever.
        if self.ctx.global_style().visuals.text_cursor.blink {
            self.ctx.global_style_mut(|style| style.visuals.text_cursor.blink = false);
        }

        let FullOutput {
            mut textures_delta, shapes, pixels_per_point, mut viewport_output, ..
        } = self.ctx.run_ui(input, |ui| {
            // What an earlier pass of this frame asked for, this one gives.
            self.requests.soonest.lock().take();
            app(ui);
        });
        self.painter.upload(&textures_delta);
        let (mut commands, delay) = (viewport_output.remove(&ViewportId::ROOT))
            .map_or((Vec::new(), Duration::MAX), |main| (main.commands, main.repaint_delay));
        self.requests.add(delay);

        let is_open = !is_closing || commands.contains(&ViewportCommand::CancelClose);
        self.is_asked_to_close = commands.contains(&ViewportCommand::Close);
        commands.retain(|command| matches!(command, ViewportCommand::Screenshot(_)));
        if !commands.is_empty() {
            let size = self.ctx.viewport_rect().size();
            let image = Arc::new(self.painter.paint(&self.ctx, shapes, size, pixels_per_point));
            for command in commands {
                if let ViewportCommand::Screenshot(callback) = command {
                    callback.complete(image.clone());
                }
            }
        }
        self.painter.free(&textures_delta);
        textures_delta.clear();
        is_open
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("size", &self.size).finish_non_exhaustive()
    }
}

impl fmt::Debug for Hands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hands").finish_non_exhaustive()
    }
}
