//! Reading the parameters of a URL, and the fields of a body.

use std::str::FromStr;

use axum::extract::Query;
use axum::http::Uri;
use serde::de::DeserializeOwned;

use super::reply::Failure;
use crate::Error;

const PLUS: &str = "in a URL, a bare + stands for a space, so write + as %2B";

pub fn of_url<T: DeserializeOwned>(uri: &Uri) -> Result<T, Failure> {
    let read = Query::try_from_uri(uri).map_err(|refusal| {
        let cause = std::error::Error::source(&refusal).map(ToString::to_string);
        Failure::bad_input(format!("bad parameter: {}", cause.unwrap_or_default()))
    });
    read.map(|Query(parameters)| parameters)
}

pub fn of_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(|cause| Failure::bad_input(format!("bad JSON: {cause}")))
}

/// Reads the position or ruleset that has arrived as `text` in the parameter `name`. It is refused
/// if a bare `+` in it would give another one as a plus than as a space.
pub fn notation<T>(uri: &Uri, name: &str, text: &str) -> Result<T, Failure>
where
    T: FromStr<Err = Error> + PartialEq,
{
    let with_plus = with_plus(uri, name).filter(|other| other != text);
    match (text.parse::<T>(), with_plus.and_then(|other| other.parse::<T>().ok())) {
        (Ok(one), Some(other)) if one != other => {
            Err(Failure::bad_input(format!("the {name} can be read in two ways; {PLUS}")))
        }
        (Ok(one), _) => Ok(one),
        (Err(cause), Some(_)) => Err(Failure::bad_input(format!("{cause}; {PLUS}"))),
        (Err(cause), None) => Err(Failure::bad_input(cause)),
    }
}

fn with_plus(uri: &Uri, name: &str) -> Option<String> {
    let query = uri.query().filter(|query| query.contains('+'))?;
    let escaped = format!("/?{}", query.replace('+', "%2B")).parse().ok()?;
    let pairs: Vec<(String, String)> = of_url(&escaped).ok()?;
    pairs.into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
}
