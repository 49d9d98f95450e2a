//! Checks on a request's head, which keep web pages out.

use http::{
    HeaderMap, Request, StatusCode,
    header::{AUTHORIZATION, AsHeaderName, CONTENT_TYPE, HOST, ORIGIN},
};
use transom_core::{Error, Peer};
use transom_protocol::Fault;

use super::Rejection;
use crate::{ControlKey, credentials::bounded_token};

/// Refuses a name that was rebound to this machine, and whatever a page of another origin sends.
pub(super) fn check_site<B>(request: &Request<B>, port: u16) -> Result<(), Rejection> {
    let is_ours = |authority: &str| {
        authority.rsplit_once(':').is_some_and(|(name, digits)| {
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
                && digits.parse() == Ok(port)
        })
    };
    let refuse = |cause: &str| {
        Err(Rejection::new(StatusCode::FORBIDDEN, Fault::of_kind("forbidden", cause)))
    };

    let headers = request.headers();
    if !header(headers, HOST).is_some_and(is_ours)
        || !request.uri().authority().is_none_or(|target| is_ours(target.as_str()))
    {
        return refuse(&format!("this is not the app's host; use 127.0.0.1:{port}"));
    }
    let own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_ours);
    // A browser sends no origin for an image or a link, but it does say whose page asked.
    let own_site = |site| matches!(site, "same-origin" | "none");
    if !header(headers, ORIGIN).is_none_or(own_origin)
        || !header(headers, "sec-fetch-site").is_none_or(own_site)
    {
        return refuse("web pages may not call this app; use a local client");
    }
    Ok(())
}

/// A page cannot send JSON without asking first, and we never say yes.
pub(super) fn check_content_type(headers: &HeaderMap) -> Result<(), Rejection> {
    let media_type = header(headers, CONTENT_TYPE).and_then(|value| value.split(';').next());
    if media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json")) {
        return Ok(());
    }
    let error = Error::bad_params("the body must be JSON; send Content-Type: application/json");
    Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, error))
}

/// A bearer that is not the key is a token, which the endpoint judges.
pub(super) fn with_bearer(
    mut peer: Peer,
    headers: &HeaderMap,
    key: Option<&ControlKey>,
) -> Result<Peer, Error> {
    let Some(authorization) = header(headers, AUTHORIZATION) else { return Ok(peer) };
    let bearer = match authorization.split_once(' ') {
        Some((scheme, bearer)) if scheme.eq_ignore_ascii_case("bearer") => bearer.trim(),
        _ => return Err(Error::Unauthorized),
    };
    if key.is_some_and(|key| key.matches(bearer)) {
        peer.has_key = true;
    } else {
        peer.token = Some(bounded_token(bearer.to_owned())?);
    }
    Ok(peer)
}

/// A header that is repeated or is not text reads as empty, which passes no check.
fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).into_iter();
    let first = values.next()?.to_str().ok();
    Some(first.filter(|_| values.next().is_none()).unwrap_or_default())
}
