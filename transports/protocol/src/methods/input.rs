//! The methods that do what a person could.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use transom_core::{Act, Button, Chord, Error, Keys, Point, Version};

use super::{Context, Done, Handler, Refusal};
use crate::params::{ModifiersParam, Parsed, SettingParam, TargetParam};

/// The furthest that one call scrolls, in points.
const MAX_SCROLL: f32 = 1e8;

/// Params that come down to one act.
pub(crate) trait Input: serde::de::DeserializeOwned + JsonSchema + Send + 'static {
    const HAS_TARGET: bool = true;

    fn act(self) -> Result<Act, Error>;
}

impl<T: Input> Handler for T {
    const HAS_TARGET: bool = <T as Input>::HAS_TARGET;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        context.access.act(self.act()?).await?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Click {
    target: TargetParam,
    button: Option<ButtonParam>,
    count: Option<u64>,
    /// Such as Mod+Shift
    #[serde(default)]
    modifiers: ModifiersParam,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ButtonParam {
    #[serde(alias = "left")]
    Primary,
    #[serde(alias = "right")]
    Secondary,
    Middle,
}

impl Input for Click {
    fn act(self) -> Result<Act, Error> {
        let button = match self.button {
            None | Some(ButtonParam::Primary) => Button::Primary,
            Some(ButtonParam::Secondary) => Button::Secondary,
            Some(ButtonParam::Middle) => Button::Middle,
        };
        let count = self.count.unwrap_or(1).try_into().unwrap_or(u8::MAX);
        let click = transom_core::Click { button, count, modifiers: self.modifiers.0 };
        Ok(Act::Click { target: self.target.0, click })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fill {
    target: Option<TargetParam>,
    text: String,
    /// Then press Enter
    #[serde(default)]
    submit: bool,
    base_version: Option<u64>,
}

impl Input for Fill {
    fn act(self) -> Result<Act, Error> {
        let Self { target, text, submit, base_version } = self;
        Ok(Act::Fill {
            target: target.map(|it| it.0),
            text,
            submit,
            base: base_version.map(Version),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Type {
    target: Option<TargetParam>,
    text: String,
    base_version: Option<u64>,
}

impl Input for Type {
    fn act(self) -> Result<Act, Error> {
        let Self { target, text, base_version } = self;
        Ok(Act::Type { target: target.map(|it| it.0), text, base: base_version.map(Version) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Press {
    /// Such as Enter, Mod+Z, or Tab Tab
    #[serde(alias = "key")]
    keys: Parsed<Keys>,
}

impl Input for Press {
    const HAS_TARGET: bool = false;

    fn act(self) -> Result<Act, Error> {
        Ok(Act::Press { keys: self.keys.0 })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Key {
    key: Parsed<transom_core::Key>,
    #[serde(default)]
    modifiers: ModifiersParam,
}

impl Input for Key {
    const HAS_TARGET: bool = false;

    fn act(self) -> Result<Act, Error> {
        Ok(Act::Press { keys: Chord::new(self.key.0, self.modifiers.0).into() })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetValue {
    target: TargetParam,
    /// A number, true, false, or an option's name
    value: SettingParam,
    /// For a text field
    #[schemars(extend("unlisted" = true))]
    base_version: Option<u64>,
}

impl Input for SetValue {
    fn act(self) -> Result<Act, Error> {
        let base = self.base_version.map(Version);
        Ok(Act::SetValue { target: self.target.0, value: self.value.0, base })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetCaret {
    target: TargetParam,
    /// In characters
    at: usize,
    length: Option<usize>,
}

impl Input for SetCaret {
    fn act(self) -> Result<Act, Error> {
        Ok(Act::SetCaret { target: self.target.0, at: self.at, length: self.length.unwrap_or(0) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Focus {
    target: TargetParam,
}

impl Input for Focus {
    fn act(self) -> Result<Act, Error> {
        Ok(Act::Focus { target: self.target.0 })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hover {
    target: TargetParam,
}

impl Input for Hover {
    fn act(self) -> Result<Act, Error> {
        Ok(Act::Hover { target: self.target.0 })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drag {
    from: TargetParam,
    to: TargetParam,
    steps: Option<u64>,
    #[serde(default)]
    modifiers: ModifiersParam,
}

impl Input for Drag {
    const HAS_TARGET: bool = false;

    fn act(self) -> Result<Act, Error> {
        let steps = self.steps.unwrap_or(8).try_into().unwrap_or(u16::MAX);
        Ok(Act::Drag { from: self.from.0, to: self.to.0, steps, modifiers: self.modifiers.0 })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scroll {
    target: Option<TargetParam>,
    dx: Option<f32>,
    dy: Option<f32>,
}

impl Input for Scroll {
    fn act(self) -> Result<Act, Error> {
        if (self.dx, self.dy) == (None, None) {
            return Err(Error::bad_params("give dx or dy, in points; dy > 0 scrolls down"));
        }
        let [x, y] = [self.dx, self.dy].map(|by| by.unwrap_or(0.0).clamp(-MAX_SCROLL, MAX_SCROLL));
        Ok(Act::Scroll { target: self.target.map(|it| it.0), by: Point { x, y } })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScrollIntoView {
    target: TargetParam,
}

impl Input for ScrollIntoView {
    fn act(self) -> Result<Act, Error> {
        Ok(Act::ScrollIntoView { target: self.target.0 })
    }
}
