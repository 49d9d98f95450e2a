//! What Transom adds to an app's pass. Twin apps take turns, each drawing a change in every pass.

use std::time::{Duration, Instant};

use eframe::egui::{Context, Pos2, RawInput, Rect};
use transom::{
    Agents, AppError, Builder, Folders, Grant, Session,
    session::{Filter, Property, SnapshotQuery, Target},
};

use crate::{
    Options, median, millis,
    rows::{HUGE, Rows, SIZE, SIZES},
    table_head,
};

/// An app that is run pass by pass.
pub(crate) struct Stepped {
    ctx: Context,
    rows: Rows,
    agents: Option<Agents>,
}

pub(crate) fn run(options: &Options) -> Result<(), AppError> {
    let columns = [
        "Pass, ms",
        "No caller yet",
        "With AccessKit, ms",
        "Caller and subscriber",
        "In-app get, µs",
    ];
    table_head("Nodes", &columns);
    for (nodes, rows) in sizes(options, "Passes") {
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        let [waiting, serving] =
            folders.each_ref().map(|it| Stepped::open(rows, Folders::at(it.path())));
        let mut apps = [Stepped::plain(rows), waiting?, Stepped::accessible(rows), serving?];
        let session = apps[3].admit()?;

        let mut times = [const { Vec::new() }; 4];
        for round in 0..(options.rounds * 100_000 / nodes).min(options.rounds * 200) {
            // Each comes after each other as often.
            for turn in [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]][round % 4] {
                times[turn].push(apps[turn].pass());
            }
        }
        let [plain, waiting, accessible, serving] = times.map(|times| millis(median(times)));
        let get = apps[3].run(&session, time_reads)?.as_secs_f64() * 1e6;
        let [waiting, serving] =
            [waiting / plain, serving / accessible].map(|it| it * 100.0 - 100.0);
        println!(
            "| {nodes} | {plain:.2} | {waiting:+.1}% | {accessible:.2} | {serving:+.1}% | {get:.1} |"
        );
    }
    Ok(())
}

/// The nodes and rows of each app that is wanted.
pub(crate) fn sizes(options: &Options, topic: &str) -> Vec<(usize, usize)> {
    let is_wanted = |(nodes, _): &_| options.wants(&format!("{topic}, {nodes} nodes"));
    SIZES.into_iter().chain([HUGE]).filter(is_wanted).collect()
}

impl Stepped {
    /// With no marks, and no Transom.
    pub(crate) fn plain(rows: usize) -> Self {
        Self { ctx: Context::default(), rows: Rows::unmarked(rows), agents: None }
    }

    /// The same, as a screen reader would have it.
    pub(crate) fn accessible(rows: usize) -> Self {
        let app = Self::plain(rows);
        app.ctx.enable_accesskit();
        app
    }

    /// As an app is shipped: it listens, and would ask its user.
    pub(crate) fn open(rows: usize, folders: Folders) -> Result<Self, AppError> {
        let ctx = Context::default();
        let agents = Builder::new("cost").ask_user().folders(folders).start(&ctx)?;
        Ok(Self { ctx, rows: Rows::new(rows), agents: Some(agents) })
    }

    /// Lets in a caller, which subscribes to every event and takes a snapshot.
    pub(crate) fn admit(&mut self) -> Result<Session, AppError> {
        let session = self.agents.as_ref().ok_or("it is closed")?.session("bench", Grant::OPERATOR);
        self.run(&session, async |it| Ok(it.subscribe(Filter::default()).await?))?;
        self.snapshot(&session)?;
        Ok(session)
    }

    pub(crate) fn snapshot(&mut self, session: &Session) -> Result<(), AppError> {
        self.pass();
        self.run(session, async |it| Ok(it.snapshot(&SnapshotQuery::default()).await.map(drop)?))
    }

    pub(crate) fn pass(&mut self) -> Duration {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, SIZE.into()));
        self.rows.count += 1;
        let began = Instant::now();
        let input = RawInput { screen_rect, ..RawInput::default() };
        self.ctx.run_ui(input, |ui| self.rows.show(ui)).drop_without_applying_deltas();
        began.elapsed()
    }

    /// Runs a pass now and then until `work` is done, as the first read needs one.
    fn run<T, F>(
        &mut self,
        session: &Session,
        work: impl FnOnce(Session) -> F,
    ) -> Result<T, AppError>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, AppError>> + Send + 'static,
    {
        let mut pending = session.spawn(work);
        loop {
            std::thread::sleep(Duration::from_millis(100));
            if let Some(result) = pending.take() {
                return result;
            }
            self.pass();
        }
    }
}

async fn time_reads(session: Session) -> Result<Duration, AppError> {
    let mut times = Vec::new();
    for _ in 0..1001 {
        let began = Instant::now();
        session.get(&Target::id("count"), Property::Text).await?;
        times.push(began.elapsed());
    }
    Ok(median(times))
}
