//! Pictures of the app, with everything painted over that the caller may not read.

use super::may_read;
use crate::{
    Access, Effect, Element, Error, Picture, Rect, Ref, Target,
    act::{Plan, Turn},
    sight::Sight,
};

/// What a screenshot is to show.
#[derive(Clone, Debug, Default)]
pub struct ScreenshotQuery {
    /// The element to find the place of, for a crop. It is scrolled into view, and its window is
    /// the one that is pictured.
    pub target: Option<Target>,
    /// Another element to find the place of.
    pub highlight: Option<Target>,
    /// Find the places of all the controls.
    pub annotate: bool,
}

/// A window as a caller may see it, with places taken from the same frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Screenshot {
    /// The whole window, masked.
    pub picture: Picture,
    /// Where the target is.
    pub target: Option<Rect>,
    /// Where the element to highlight is.
    pub highlight: Option<Rect>,
    /// Where the controls are.
    pub annotations: Vec<(Ref, Rect)>,
}

impl Access {
    /// Takes a picture of the app.
    pub async fn screenshot(&self, query: ScreenshotQuery) -> Result<Screenshot, Error> {
        may_read(self.grant()?)?;
        let turn = Turn::take(self.clone()).await?;
        if let Some(target) = &query.target
            && !turn.look(|sight| Ok(sight.find(target)?.is_visible())).await?
        {
            turn.scroll_into_view(target.clone()).await?;
        }

        let wanted = query.clone();
        let performed = turn.perform(move |sight| {
            may_read(sight.grant)?;
            let (target, highlight) = find_both(sight, &wanted)?;
            let window = target.or(highlight).map_or(0, Element::window);
            Ok(Plan { window, ..Plan::new(Effect::Capture) })
        });
        let performed = performed.await?;
        drop(turn);
        let no_picture = || Error::unsupported("this app gives no pictures; take a snapshot");
        let (mut picture, trees) = performed.report.capture.ok_or_else(no_picture)?;

        let tree = trees.last().ok_or_else(no_picture)?;
        let window = tree.window_index(picture.window).ok_or_else(no_picture)?;
        let (grant, target, highlight, annotations) = self.look(tree, |sight| {
            may_read(sight.grant)?;
            let (target, highlight) = find_both(sight, &query)?;
            let is_here =
                |element: &Element<'_>| element.window() == window && element.is_visible();
            let annotations = (sight.view.elements().filter(|_| query.annotate))
                .filter(|element| is_here(element) && element.role().is_control())
                .filter(|element| element.withheld().is_none())
                .filter(|&element| sight.layer_over(element).is_none())
                .collect::<Vec<_>>();
            let annotations =
                annotations.into_iter().map(|it| (sight.show(it), it.rect())).collect();
            let place = |element: Option<Element<'_>>| element.filter(is_here).map(Element::rect);
            Ok((sight.grant, place(target), place(highlight), annotations))
        })?;
        let mask = |picture: &mut Picture| {
            trees.iter().try_for_each(|tree| {
                tree.window_index(picture.window).map(|window| picture.mask(tree, window, grant))
            })
        };
        mask(&mut picture).ok_or_else(no_picture)?;
        for (mut overlay, at) in performed.report.overlays {
            let shows: Vec<_> = overlay.pixels.iter().map(|&[.., alpha]| alpha > 0).collect();
            if mask(&mut overlay).is_some() {
                picture.lay(&overlay, at, &shows);
            }
        }
        Ok(Screenshot { picture, target, highlight, annotations })
    }
}

fn find_both<'a>(
    sight: &Sight<'a>,
    query: &ScreenshotQuery,
) -> Result<(Option<Element<'a>>, Option<Element<'a>>), Error> {
    let find = |target: &Option<Target>| target.as_ref().map(|it| sight.find(it)).transpose();
    Ok((find(&query.target)?, find(&query.highlight)?))
}
