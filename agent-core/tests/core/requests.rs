//! Everything that a caller can ask of the core, at random.

use std::{fmt::Debug, time::Duration};

use proptest::{
    collection::vec,
    option::{of as maybe, weighted},
    prelude::*,
    sample::select,
};
use transom_core::{
    Access, Act, Button, Click, Condition, Detail, Error, Filter, Modifiers, Order, Point,
    Property, Ref, Role, ScreenshotQuery, Search, Setting, SnapshotQuery, Subscription, Target,
    Task, TimeChange, Version,
};

use crate::{
    oracle::COMMANDS,
    random::{WIDGETS, word},
    scene::Scene,
};

/// Keys that move about or edit text, and so need only what their recipient needs.
pub(crate) const EDITING_KEYS: &str = "Tab Shift+Tab Enter Escape Space Left Backspace";
/// Keys that mean something only to a text field.
pub(crate) const TEXT_KEYS: &str = "g Mod+A Mod+Z Mod+C Mod+X Mod+V Alt+Left";
/// The one chord that the app's author lets agents press.
pub(crate) const LISTED_KEY: &str = "F5";

#[derive(Clone, Debug)]
pub(crate) enum Request {
    Snapshot(SnapshotQuery),
    Find(Search),
    Get(Target, Property),
    HitTest(Target),
    Wait(Vec<Condition>),
    Subscribe(Filter),
    Poll(Subscription),
    Screenshot(ScreenshotQuery),
    /// The name is for failures and tallies, as an act does not print its kind.
    Act(&'static str, Act),
    Highlight(Target),
    Commands(Vec<&'static str>, bool),
    SetTime,
    Quit(bool),
}

impl Request {
    /// The whole of the reply, as text.
    pub(crate) async fn send(self, app: &Access) -> Result<String, Error> {
        let patience = Duration::from_millis(20);
        match self {
            Self::Snapshot(query) => app.snapshot(&query).await.map(text),
            Self::Find(search) => app.find(&search).await.map(text),
            Self::Get(target, property) => app.get(&target, property).await.map(text),
            Self::HitTest(target) => app.hit_test(&target).await.map(text),
            Self::Wait(any) => app.wait(&any, patience).await.map(text),
            Self::Subscribe(filter) => app.subscribe(filter).await.map(text),
            Self::Poll(subscription) => app.poll(subscription, patience, 50, None).await.map(text),
            Self::Screenshot(query) => app.screenshot(query).await.map(|shot| {
                let mut pixels = std::hash::DefaultHasher::new();
                std::hash::Hasher::write(&mut pixels, shot.picture.pixels.as_flattened());
                text((shot, std::hash::Hasher::finish(&pixels)))
            }),
            Self::Act(_, act) => app.act(act).await.map(text),
            Self::Highlight(target) => app.highlight(target, patience).await.map(text),
            Self::Commands(ids, keep_going) => {
                app.orders(ids.into_iter().map(order).map(Ok).collect(), keep_going).await.map(text)
            }
            Self::SetTime => app.set_time(TimeChange::Pause).await.map(text),
            Self::Quit(discard) => app.quit(discard).await.map(text),
        }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::Act(name, _) => (*name).to_owned(),
            other => text(other).split('(').next().unwrap().to_owned(),
        }
    }
}

impl Scene {
    /// What a caller that knew the widget would do with it, the likeliest first.
    pub(crate) fn requests_that_suit(&self, index: usize) -> Vec<Request> {
        let [id, _] = self.authors_words(index);
        let target = id.map_or_else(|| Target::Point(self.rect(index).center()), Target::Id);
        let set = |value| {
            Request::Act("SetValue", Act::SetValue { target: target.clone(), value, base: None })
        };
        match self.widgets[index].kind.role {
            Role::Slider | Role::SpinButton => vec![set(Setting::Number(3.0))],
            Role::Checkbox => vec![set(Setting::Checked(true))],
            Role::Textbox => {
                let stale =
                    Act::Type { target: None, text: "x".to_owned(), base: Some(Version(99)) };
                let copy = Act::Press { keys: "Mod+C Mod+V".parse().unwrap() };
                let fill = set(Setting::Text("mine".to_owned()));
                vec![fill, Request::Act("Type", stale), Request::Act("Press", copy)]
            }
            _ => vec![Request::Act("Click", Act::click(target))],
        }
    }
}

pub(crate) fn order(command: &str) -> Order {
    Order { task: Task::Command(command.to_owned()), params: "{}".to_owned() }
}

fn text(reply: impl Debug) -> String {
    format!("{reply:?}")
}

/// A request that the core answers by itself.
pub(crate) fn read() -> BoxedStrategy<Request> {
    use Property::{Checked, Element, Enabled, Name, Rect, Text, Value, Visible};
    let property = select(&[Text, Name, Value, Rect, Enabled, Visible, Checked, Element]);
    let search = (maybe(word()), role(), weighted(0.2, target()), maybe(0..4_usize)).prop_map(
        |(text, role, scope, limit)| {
            let text = text.map(str::to_owned);
            Search { text, role, scope, limit, with_id: false }
        },
    );
    let filter = (maybe(target()), maybe(1..4_usize)).prop_map(|(target, capacity)| Filter {
        target,
        capacity,
        ..Filter::default()
    });
    prop_oneof![
        3 => snapshot_query().prop_map(Request::Snapshot),
        2 => search.prop_map(Request::Find),
        3 => (target(), property).prop_map(|(target, property)| Request::Get(target, property)),
        2 => target().prop_map(Request::HitTest),
        2 => vec(condition(), 1..3).prop_map(Request::Wait),
        1 => filter.prop_map(Request::Subscribe),
        2 => (1..3_u64).prop_map(|number| Request::Poll(Subscription(number))),
    ]
    .boxed()
}

/// A request that takes a permit.
pub(crate) fn effect() -> BoxedStrategy<Request> {
    let picture = (weighted(0.3, target()), weighted(0.2, target()), any::<bool>())
        .prop_map(|(target, highlight, annotate)| ScreenshotQuery { target, highlight, annotate });
    let commands = vec(select(COMMANDS.map(|(id, ..)| id).to_vec()), 1..4);
    prop_oneof![
        40 => act().prop_map(|(name, act)| Request::Act(name, act)),
        3 => picture.prop_map(Request::Screenshot),
        2 => target().prop_map(Request::Highlight),
        2 => (commands, any::<bool>()).prop_map(|(ids, goes_on)| Request::Commands(ids, goes_on)),
        1 => Just(Request::SetTime),
        1 => any::<bool>().prop_map(Request::Quit),
    ]
    .boxed()
}

fn act() -> impl Strategy<Value = (&'static str, Act)> {
    let right = Click { button: Button::Secondary, ..Click::default() };
    let click = select(vec![Click::default(), right]);
    let writing = || {
        let base = weighted(0.2, (1..3_u64).prop_map(Version));
        (weighted(0.7, target()), word().prop_map(str::to_owned), base)
    };
    let setting = prop_oneof![
        (0..8_u8).prop_map(|number| Setting::Number(number.into())),
        any::<bool>().prop_map(Setting::Checked),
        name().prop_map(Setting::Text),
    ];
    let (by, modifiers) = (Point { x: 0.0, y: 10.0 }, Modifiers::NONE);
    prop_oneof![
        3 => (target(), click).prop_map(|(target, click)| ("Click", Act::Click { target, click })),
        1 => target().prop_map(|target| ("Hover", Act::Hover { target })),
        2 => (target(), target())
            .prop_map(move |(from, to)| ("Drag", Act::Drag { from, to, steps: 2, modifiers })),
        1 => maybe(target()).prop_map(move |target| ("Scroll", Act::Scroll { target, by })),
        1 => target().prop_map(|target| ("ScrollIntoView", Act::ScrollIntoView { target })),
        2 => target().prop_map(|target| ("Focus", Act::Focus { target })),
        3 => (writing(), any::<bool>()).prop_map(|((target, text, base), submit)| {
            ("Fill", Act::Fill { target, text, submit, base })
        }),
        2 => writing().prop_map(|(target, text, base)| ("Type", Act::Type { target, text, base })),
        2 => (target(), 0..9_usize)
            .prop_map(|(target, at)| ("SetCaret", Act::SetCaret { target, at, length: 1 })),
        4 => (target(), setting)
            .prop_map(|(target, value)| ("SetValue", Act::SetValue { target, value, base: None })),
        5 => keys().prop_map(|keys| ("Press", Act::Press { keys: keys.parse().unwrap() })),
    ]
}

fn keys() -> impl Strategy<Value = String> {
    let chords = EDITING_KEYS.split(' ').chain(TEXT_KEYS.split(' '));
    let others = [LISTED_KEY, "Mod+Q", "F1", "Mod+C Mod+V", "Mod+X Mod+V"];
    let all: Vec<_> = chords.chain(others).chain(COMMANDS.map(|(.., keys)| keys)).collect();
    vec(select(all), 1..4).prop_map(|keys| keys.join(" "))
}

fn target() -> BoxedStrategy<Target> {
    let coordinate = || (-2..100_i8).prop_map(f32::from);
    prop_oneof![
        3 => (1..12_u64).prop_map(|number| Target::Ref(Ref(number))),
        3 => WIDGETS.prop_map(|number| Target::id(format!("w{number}"))),
        2 => (name(), role()).prop_map(|(text, role)| Target::Text { text, role }),
        3 => (coordinate(), coordinate()).prop_map(|(x, y)| Target::Point(Point { x, y })),
    ]
    .boxed()
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof![
        word().prop_map(str::to_owned),
        WIDGETS.prop_map(|index| format!("n{index}")),
        (word(), WIDGETS).prop_map(|(word, index)| format!("{word} n{index}")),
    ]
}

fn role() -> impl Strategy<Value = Option<Role>> {
    weighted(0.2, select(&[Role::Button, Role::Textbox]))
}

fn condition() -> impl Strategy<Value = Condition> {
    prop_oneof![
        target().prop_map(Condition::Element),
        target().prop_map(Condition::Gone),
        target().prop_map(Condition::Enabled),
        (name(), maybe(target())).prop_map(|(text, scope)| Condition::Text { text, scope }),
    ]
}

fn snapshot_query() -> impl Strategy<Value = SnapshotQuery> {
    let detail = select(&[Detail::Normal, Detail::Full, Detail::Compact, Detail::Interactive]);
    let limits = (weighted(0.2, 0..3_usize), weighted(0.3, 100..500_usize));
    (detail, weighted(0.2, target()), maybe(1..4_u64), limits).prop_map(
        |(detail, scope, since, (depth, max_chars))| SnapshotQuery {
            detail,
            scope,
            depth,
            since,
            max_chars,
            elements: true,
        },
    )
}
