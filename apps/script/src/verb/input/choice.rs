//! Choosing one of several elements that a target fits, as the rows of a list hold.

use std::num::NonZeroUsize;

use clap::Args;
use serde::de::IgnoredAny;
use serde_json::json;
use transom_core::{Quoted, Ref, Target};
use transom_protocol::Fault;

use crate::{
    Driver,
    element::{Element, Reading},
    listing::{Listed, Listing},
    parse_target,
    target::target_param,
};

/// How much of a list's height one step of a search scrolls.
const PAGE: f32 = 0.8;

/// A list that loads more at its end may never end.
const MAX_PAGES: usize = 1000;

#[derive(Clone, Debug, Args)]
pub(super) struct Choice {
    /// Of several matches, the one in the row, dialog or group with this name, or after this label
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    near: Option<String>,
    /// Of several matches, this one, counted from 1
    #[arg(long, value_name = "N")]
    nth: Option<NonZeroUsize>,
    /// Scroll this list until it has built the element
    #[arg(long, value_name = "LIST", value_parser = parse_target)]
    seek: Option<Target>,
}

impl Choice {
    /// The ref of the chosen element, or `None` if the app is to find the target itself.
    pub(super) async fn make(
        &self,
        driver: &Driver,
        target: &Target,
    ) -> Result<Option<Ref>, Fault> {
        if self.near.is_none() && self.nth.is_none() && self.seek.is_none() {
            return Ok(None);
        }
        let variables = driver.variables();
        let whole = match target {
            Target::Id(id) => Target::Id(variables.expand(id)),
            Target::Text { text, role } => {
                Target::Text { text: variables.expand(text), role: *role }
            }
            _ => {
                return Err(Fault::of_kind(
                    "bad_params",
                    "--near, --nth and --seek go with an id or a name",
                ));
            }
        };
        let near = self.near.as_ref().map(|near| variables.expand(near));
        let pick = |listing: &Listing| self.pick(listing, &whole, near.as_deref());

        let mut found = pick(&Listing::of(driver, None).await?)?;
        if let (None, Some(list)) = (&found, &self.seek) {
            found = seek(driver, list, pick).await?;
        }
        if found.is_none() {
            let awaited = match &self.near {
                Some(text) => json!({ "text": text }),
                None => json!({ "target": target_param(target) }),
            };
            // Whether or not it comes, the second look says what is wrong.
            _ = driver.call("ui.wait", awaited).await;
            found = pick(&Listing::of(driver, None).await?)?;
        }
        let reference = found.ok_or_else(|| self.not_found(target))?;
        // The caller may have seen this ref under another name, which would make it stale.
        driver.ask::<IgnoredAny>("ui.get", json!({ "ref": reference, "what": "element" })).await?;
        Ok(Some(reference))
    }

    fn pick(
        &self,
        listing: &Listing,
        target: &Target,
        near: Option<&str>,
    ) -> Result<Option<Ref>, Fault> {
        let mut matches = listing.matches(target);
        matches.retain(|it| near.is_none_or(|text| listing.is_near(it, text)));
        match (self.nth, matches.len()) {
            (None, count @ 2..) => Err(Fault::of_kind(
                "ambiguous",
                format!("{count} elements match {target}; add --nth"),
            )),
            (nth, _) => Ok(matches.get(nth.map_or(0, |nth| nth.get() - 1)).map(|it| it.reference)),
        }
    }

    fn not_found(&self, target: &Target) -> Fault {
        let nth = self.nth.map(|nth| format!(" number {nth}")).unwrap_or_default();
        let near = self.near.as_ref().map(|it| format!(" near {}", Quoted(it))).unwrap_or_default();
        let next_step = "give the whole name, as a snapshot shows it";
        Fault::of_kind("not_found", format!("there is no {target}{nth}{near}; {next_step}"))
    }
}

/// Scrolls down to the list's end, and then up to its start.
async fn seek(
    driver: &Driver,
    list: &Target,
    pick: impl Fn(&Listing) -> Result<Option<Ref>, Fault>,
) -> Result<Option<Ref>, Fault> {
    let params = json!({ "target": target_param(list), "what": "element" });
    let Reading::<Element> { value: list } = driver.ask("ui.get", params).await?;
    let look = |listing: &Listing| -> Vec<_> {
        let is_inside = |it: &&Listed| listing.is_within(it, list.reference);
        listing.elements.iter().filter(is_inside).map(|it| (it.name.clone(), it.rect)).collect()
    };
    let mut before = look(&Listing::of(driver, None).await?);
    let height = before.first().map_or(0.0, |(_, rect)| rect.height());
    for dy in [height * PAGE, -height * PAGE] {
        for _ in 0..MAX_PAGES {
            driver.call("ui.scroll", json!({ "ref": list.reference, "dy": dy })).await?;
            let listing = Listing::of(driver, None).await?;
            if let Some(found) = pick(&listing)? {
                return Ok(Some(found));
            }
            if std::mem::replace(&mut before, look(&listing)) == before {
                break;
            }
        }
    }
    Ok(None)
}
