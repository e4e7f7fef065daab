//! `/api/query`

use std::cell::RefCell;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::Uri;
use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::lanes::Task;
use super::reply::{Failure, Reply};
use super::{App, Shared, parameters};
use crate::{Error, MoveChoice, Order, Play, Position, Query, Report, Result, Sources, Stop};

const MOST_POSITIONS: usize = 10_000;
/// A shorter position with few moves is looked up without a change of thread.
const SHORT_POSITION: usize = 200;
/// A list that takes longer than this, even without a search, queues with the searches.
const QUICK_LIST: Duration = Duration::from_secs(1);
/// When a list has used up its time, its other positions are still looked up for this long.
const LATE_LOOKUPS: Duration = Duration::from_secs(5);

/// An unknown name is refused, since a misspelt `misere` would give a wrong answer.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    position: Option<String>,
    positions: Option<Vec<String>>,
    #[serde(with = "MoveChoiceName")]
    moves: MoveChoice,
    limit: Option<usize>,
    #[serde(with = "OrderName")]
    order: Order,
    #[serde(with = "SourcesName")]
    source: Sources,
    misere: bool,
    remoteness: bool,
    explain: bool,
}

#[derive(Deserialize)]
#[serde(remote = "MoveChoice", rename_all = "lowercase")]
pub enum MoveChoiceName {
    None,
    Best,
    Winning,
    All,
}

#[derive(Deserialize)]
#[serde(remote = "Order", rename_all = "lowercase")]
enum OrderName {
    Usual,
    Best,
}

#[derive(Deserialize)]
#[serde(remote = "Sources", rename_all = "lowercase")]
enum SourcesName {
    Auto,
    Database,
    Search,
}

pub fn play(is_misere: bool) -> Play {
    if is_misere { Play::Misere } else { Play::Normal }
}

impl Request {
    fn query(&self, usual: Query) -> Query {
        Query {
            play: play(self.misere),
            moves: self.moves,
            move_limit: self.limit.or(usual.move_limit).filter(|&limit| limit > 0),
            order: self.order,
            sources: self.source,
            remoteness: self.remoteness,
            explain: self.explain,
            ..usual
        }
    }
}

pub async fn one(State(app): Shared, uri: Uri) -> Reply {
    let request: Request = parameters::of_url(&uri)?;
    let Some(text) = &request.position else {
        return Err(Failure::bad_input("give a position, as in /api/query?position=nim:3,4,5"));
    };
    let position: Position = parameters::notation(&uri, "position", text)?;
    if text.len() <= SHORT_POSITION && matches!(request.moves, MoveChoice::None | MoveChoice::Best)
    {
        let query = request.query(Query { limits: app.lanes.lookups.limits, ..Query::default() });
        if let Some(found) = app.tablebase.instant_report(&position, &query).transpose() {
            return found.and_then(|report| app.json(&report)).map_err(|error| app.failure(error));
        }
    }
    app.look_up_or_search(move |app, task| {
        let query = request.query(task.query());
        app.json(&app.tablebase.report_if(task.may_search, position.clone(), &query)?)
    })
    .await
}

pub async fn many(State(app): Shared, body: Bytes) -> Reply {
    let mut request: Request = parameters::of_body(&body)?;
    let (None, Some(positions)) = (&request.position, request.positions.take()) else {
        return Err(Failure::bad_input(r#"give a list, as in {"positions": ["nim:3,4,5"]}"#));
    };
    if positions.len() > MOST_POSITIONS {
        return Err(Failure::too_much(format!("a list may have {MOST_POSITIONS} positions")));
    }
    let reply = app.look_up_or_search(move |app, task| {
        let (query, started) = (request.query(task.query()), Instant::now());
        let failure = RefCell::default();
        let list = List { app, task, query, positions: &positions, started, failure };
        app.json(&list).map_err(|too_long| list.failure.take().unwrap_or(too_long))
    });
    // The body counts towards the memory limit in place of the positions that were read from it.
    let reply = reply.await;
    drop(body);
    reply
}

/// Answers that are written as they are found, so that only their text takes memory.
struct List<'a> {
    app: &'a App,
    task: Task,
    query: Query,
    positions: &'a [String],
    started: Instant,
    /// What has ended the whole list.
    failure: RefCell<Option<Error>>,
}

impl List<'_> {
    /// All searches of a list share one time limit.
    fn report(&self, text: &str) -> Result<Report> {
        let (tablebase, spent) = (&self.app.tablebase, self.started.elapsed());
        if self.task.cancel.is_cancelled() || !self.task.may_search && spent > QUICK_LIST {
            return Err(Stop::Interrupted.into());
        }
        let position: Position = text.parse()?;
        let within = |time: Duration| {
            let mut query = self.query.clone();
            query.limits.time = time.saturating_sub(spent);
            query
        };
        let time = self.query.limits.time;
        match tablebase.instant_report(&position, &within(time.saturating_add(LATE_LOOKUPS)))? {
            Some(report) => Ok(report),
            None if self.task.may_search => tablebase.report(position, &within(time)),
            None => Err(Stop::Interrupted.into()),
        }
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.positions.len()))?;
        for text in self.positions {
            match self.report(text) {
                Ok(report) => list.serialize_element(&report)?,
                Err(error @ (Error::Input(_) | Error::Stopped(Stop::Time | Stop::Memory))) => {
                    list.serialize_element(&self.app.failure(error))?;
                }
                Err(error) => {
                    self.failure.replace(Some(error));
                    return Err(S::Error::custom("the list has failed"));
                }
            }
        }
        list.end()
    }
}
