//! Queries. A stored answer takes less time than starting a thread, so each is first tried in place.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nimbase::{CancelToken, Database, MoveChoice, Position, Query, Sources};
use pyo3::prelude::*;

use crate::answer::{Answer, Reply};
use crate::errors::{argument, choice, exception, guarded};
use crate::files::Files;
use crate::job::Options;
use crate::reports::Picture;
use crate::solver::play;

/// A query that needs longer than this moves to a thread, so that Ctrl-C can stop it.
const IN_PLACE: Duration = Duration::from_millis(20);

const MOVES: [(&str, MoveChoice); 4] = [
    ("best", MoveChoice::Best),
    ("winning", MoveChoice::Winning),
    ("all", MoveChoice::All),
    ("none", MoveChoice::None),
];
const SOURCES: [(&str, Sources); 3] =
    [("auto", Sources::Auto), ("database", Sources::Database), ("search", Sources::Search)];

#[pyclass(frozen, module = "nimbase._native")]
pub struct Tablebase {
    database: Database,
    inner: Mutex<nimbase::Tablebase>,
}

#[pymethods]
impl Tablebase {
    #[new]
    fn new(files: &Files) -> PyResult<Self> {
        let inner = guarded(|| files.0.tablebase().map_err(exception))?;
        Ok(Self { database: files.0.clone(), inner: inner.into() })
    }

    #[expect(clippy::too_many_arguments, reason = "a tuple of them would slow every query")]
    fn query(
        &self,
        position: &Bound<'_, PyAny>,
        moves: &Bound<'_, PyAny>,
        source: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        misere: bool,
        remoteness: bool,
        options: &Options,
    ) -> PyResult<Answer> {
        let mut query = Query::default();
        query.moves = choice("moves", moves, &MOVES)?;
        query.sources = choice("source", source, &SOURCES)?;
        let limit: Option<usize> = argument(limit, "`limit` must be a count or None")?;
        query.move_limit = limit.filter(|&limit| limit > 0);
        (query.play, query.remoteness, query.limits) = (play(misere), remoteness, options.limits());
        guarded(|| self.answer(position.py(), parse(position)?, &query, options))
    }

    fn keep_findings(&self, py: Python<'_>) {
        py.detach(|| self.lock().keep_findings());
    }

    fn save(&self, py: Python<'_>, options: &Options) -> PyResult<()> {
        options.run(py, |job| {
            let mut tablebase = self.lock();
            let has_findings = tablebase.unsaved_findings() > 0;
            let saved = has_findings.then(|| self.database.save(&mut tablebase, job)).transpose();
            tablebase.drop_findings();
            saved.map(drop)
        })
    }

    fn picture(
        &self,
        position: &Bound<'_, PyAny>,
        winning: bool,
        misere: bool,
        options: &Options,
    ) -> PyResult<Picture> {
        let (py, position, mut query) = (position.py(), parse(position)?, Query::default());
        (query.moves, query.play, query.limits) =
            (MoveChoice::Winning, play(misere), options.limits());
        options.run(py, |job| {
            let tablebase = self.lock_for(&job.cancel);
            let drawn = if winning {
                tablebase.answer_picture(&position, &query)
            } else {
                tablebase.picture(&position)
            };
            drawn.map(Picture)
        })
    }
}

fn parse(position: &Bound<'_, PyAny>) -> PyResult<Position> {
    match position.extract::<&str>() {
        Ok(text) => text.parse().map_err(exception),
        Err(_) => argument::<String>(position, "a position must be text such as 'nim:3,4,5'")?
            .parse()
            .map_err(exception),
    }
}

impl Tablebase {
    fn lock(&self) -> MutexGuard<'_, nimbase::Tablebase> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_for(&self, cancel: &CancelToken) -> MutexGuard<'_, nimbase::Tablebase> {
        let mut tablebase = self.lock();
        tablebase.cancel_by(cancel);
        tablebase
    }

    fn answer(
        &self,
        py: Python<'_>,
        position: Position,
        query: &Query,
        options: &Options,
    ) -> PyResult<Answer> {
        let mut hurried = query.clone();
        hurried.limits.time = query.limits.time.min(IN_PLACE);
        let quick = py.detach(|| self.lock_for(&CancelToken::default()).query(&position, &hurried));
        // More time could fill a gap, find an earlier best move, or find the remoteness.
        let is_final = |answer: &nimbase::Answer| {
            answer.gap.is_none()
                && !(query.moves == MoveChoice::Best && answer.more_moves)
                && (answer.value.is_some()
                    || answer.components.len() == 1
                    || query.play != nimbase::Play::Normal)
                && (answer.remoteness.is_some() || !query.remoteness)
        };
        let answer = match quick.ok().filter(is_final) {
            Some(answer) => answer,
            None => options.run(py, |job| self.lock_for(&job.cancel).query(&position, query))?,
        };
        let unknown = answer.gap.as_ref().map(|gap| self.database.advise(gap));
        Ok(Answer(Arc::new(Reply { position, play: query.play, answer, unknown })))
    }
}
