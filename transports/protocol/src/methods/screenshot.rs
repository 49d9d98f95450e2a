//! `ui.screenshot`.

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use transom_core::{Error, Grant, Rect, Ref, ScreenshotQuery};

use super::{Context, Handler, Refusal, batch::leave_the_ui_thread, read::viewer};
use crate::{
    Fault, drawing,
    params::{List, TargetParam},
};

/// Many models take no picture with a longer side.
const DEFAULT_MAX_PX: usize = 2000;

/// Encoding a larger one would keep other callers waiting.
const MAX_PX: usize = 8192;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Screenshot {
    /// Crop to this element
    target: Option<TargetParam>,
    pad: Option<f32>,
    /// Label the controls with their refs
    #[serde(default)]
    annotate: bool,
    highlight: Option<TargetParam>,
    /// The longest side. Default 2000
    max_px: Option<std::num::NonZeroUsize>,
    /// Show what this grant would get, within your own
    #[schemars(extend("unlisted" = true))]
    r#as: Option<List<Grant>>,
    // No window is ever raised.
    #[serde(rename = "raise")]
    #[schemars(skip)]
    _raise: Option<bool>,
}

#[derive(Serialize)]
struct Taken {
    png: String,
    width: usize,
    height: usize,
    /// Pixels to a point.
    scale: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Vec<Annotation>>,
}

#[derive(Serialize)]
struct Annotation {
    r#ref: Ref,
    rect: Rect,
}

impl Handler for Screenshot {
    const HAS_TARGET: bool = true;

    async fn run(self, Context { access, .. }: Context) -> Result<impl Serialize, Refusal> {
        let Self { target, pad, annotate, highlight, max_px, r#as, .. } = self;
        let access = viewer(access, r#as);
        let max_px = max_px.map_or(DEFAULT_MAX_PX, usize::from);
        if max_px > MAX_PX {
            let cause = format!("max_px is at most {MAX_PX} pixels; ask for less");
            return Err(Error::limit(cause).into());
        }
        let is_cropped = target.is_some();
        let (target, highlight) = (target.map(|it| it.0), highlight.map(|it| it.0));
        let shot = access.screenshot(ScreenshotQuery { target, highlight, annotate }).await?;
        if access.shares_a_frame() {
            leave_the_ui_thread(&access).await;
        }

        let (mut picture, mut origin) = (shot.picture, transom_core::Point::default());
        if is_cropped {
            let area = shot.target.unwrap_or_default().expand(pad.unwrap_or(0.0).max(0.0));
            (picture, origin) = drawing::crop(picture, area);
        }
        if picture.pixels.is_empty() {
            let cause = "nothing of it is on screen; take a picture of the whole window";
            return Err(Error::not_actionable(cause).into());
        }
        let mut picture = drawing::shrink(picture, max_px);

        let place = |rect: Rect| {
            Rect::new(rect.min.x - origin.x, rect.min.y - origin.y, rect.width(), rect.height())
        };
        let mut annotations = Vec::new();
        for (reference, rect) in shot.annotations {
            if let Some(rect) = drawing::annotate(&mut picture, place(rect), reference) {
                annotations.push(Annotation { r#ref: reference, rect });
            }
        }
        if let Some(rect) = shot.highlight {
            drawing::highlight(&mut picture, place(rect));
        }

        let png = drawing::encode(&picture)
            .map_err(|error| Fault::new(format!("the picture could not be encoded: {error}")))?;
        Ok(Taken {
            png: STANDARD.encode(png),
            width: picture.width,
            height: picture.height(),
            scale: picture.scale,
            annotations: annotate.then_some(annotations),
        })
    }
}
