//! What every request must pass: who may ask, and how much they may send.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{
    CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, RETRY_AFTER, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::OwnedSemaphorePermit;
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::reply::{Failure, Reply};
use super::{App, Shared};

const URL_BYTES: usize = 32 << 10;
const BODY_BYTES: usize = 1 << 20;
const BODY_TIME: Duration = Duration::from_secs(10);
/// A body up to this size is not counted, so that large ones never hold up a lookup.
const SMALL_BYTES: usize = 64 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// A site whose pages may call the server, as a browser names it, or `*`.
#[derive(Clone)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "*" {
            return Ok(Self(text.into()));
        }
        let uri = text.to_lowercase().parse::<Uri>().ok().filter(|uri| uri.path() == "/");
        let origin = uri.and_then(|uri| {
            let (scheme, host) = (uri.scheme_str()?, uri.host()?);
            Some(match (scheme, uri.port_u16()) {
                (_, None) | ("http", Some(80)) | ("https", Some(443)) => {
                    format!("{scheme}://{host}")
                }
                (_, Some(port)) => format!("{scheme}://{host}:{port}"),
            })
        });
        origin.map(Self).ok_or("give a site without a path, such as https://example.org, or *")
    }
}

fn allows(origins: &[Origin], origin: &str) -> bool {
    origins.iter().any(|allowed| allowed.0 == "*" || allowed.0 == origin)
}

pub fn cors(origins: &[Origin]) -> CorsLayer {
    let origins = origins.to_vec();
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| {
            origin.to_str().is_ok_and(|origin| allows(&origins, origin))
        }))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([CONTENT_TYPE])
        .expose_headers([RETRY_AFTER])
}

pub async fn check(State(app): Shared, request: Request, next: Next) -> Response {
    let mut response = answer(&app, request, next).await.into_response();
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn answer(app: &App, request: Request, next: Next) -> Reply {
    check_sender(app, &request)?;
    if request.uri().path_and_query().is_some_and(|url| url.as_str().len() > URL_BYTES) {
        return Err(Failure::too_much(format!("a URL may have {URL_BYTES} bytes; use POST")));
    }
    let (head, body) = request.into_parts();
    let body = if body.is_end_stream() { body } else { receive(app, body).await? };
    let (head, mut body) = next.run(Request::from_parts(head, body)).await.into_parts();
    // A large reply takes memory until a slow client has read it.
    if body.size_hint().exact().is_some_and(|size| size > SMALL_BYTES as u64) {
        let bytes = to_bytes(body, usize::MAX).await.map_err(Failure::internal)?;
        body = Counted { _room: room_for(app, bytes.len())?, bytes }.into();
    }
    Ok(Response::from_parts(head, body))
}

fn check_sender(app: &App, request: &Request) -> Result<(), Failure> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let refuse = |cause| Err(Failure::new(StatusCode::FORBIDDEN, cause));
    // Another site could give its own name this address, and so pass for the same origin.
    if app.address.ip().to_canonical().is_loopback() && !header("host").is_none_or(is_local) {
        return refuse("this server answers only as localhost; a proxy must send that as Host");
    }
    let is_own = match (header("sec-fetch-site"), header("origin")) {
        // A link from another site may lead here.
        (Some(site), origin) => {
            matches!(site, "same-origin" | "none")
                || origin.is_none() && header("sec-fetch-dest") == Some("document")
        }
        (None, Some(origin)) => {
            origin.split_once("://").is_some_and(|(_, host)| Some(host) == header("host"))
        }
        (None, None) => true,
    };
    if is_own || allows(&app.origins, header("origin").unwrap_or_default()) {
        return Ok(());
    }
    refuse("a page on another site may call this server only if --allow-origin names that site")
}

fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
    })
}

async fn receive(app: &App, body: Body) -> Result<Body, Failure> {
    let too_large = || Failure::too_much(format!("a body may have {BODY_BYTES} bytes"));
    let size = body.size_hint().upper().unwrap_or(BODY_BYTES as u64);
    if size > BODY_BYTES as u64 {
        return Err(too_large());
    }
    let room = room_for(app, size as usize)?;
    let Ok(bytes) = tokio::time::timeout(BODY_TIME, to_bytes(body, BODY_BYTES)).await else {
        let cause = format!("a body must arrive within {} s", BODY_TIME.as_secs());
        return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, cause));
    };
    Ok(Counted { bytes: bytes.map_err(|_| too_large())?, _room: room }.into())
}

fn room_for(app: &App, bytes: usize) -> Result<OwnedSemaphorePermit, Failure> {
    let kibibytes = if bytes > SMALL_BYTES { bytes / 1024 } else { 0 };
    let permits = kibibytes.try_into().unwrap_or(u32::MAX);
    Arc::clone(&app.buffers).try_acquire_many_owned(permits).map_err(|_| Failure::busy())
}

/// Bytes that count towards the memory limit for as long as anything holds them.
struct Counted {
    bytes: Bytes,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl From<Counted> for Body {
    fn from(counted: Counted) -> Self {
        Bytes::from_owner(counted).into()
    }
}
