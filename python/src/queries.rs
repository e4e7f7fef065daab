//! Queries. A stored answer takes less time than starting a thread, so each is first tried in place.

use nimbase::{Database, MoveChoice, Order, Position, Query, Sources};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::errors::{argument, choice, exception, guarded};
use crate::files::Files;
use crate::job::Options;
use crate::reports::Picture;
use crate::solver::play;

/// Threads share it. Only `save` needs it alone, and is for one that `for_saving` has made.
#[pyclass(module = "nimbase._native")]
pub struct Tablebase {
    database: Database,
    inner: nimbase::Tablebase,
}

#[pymethods]
impl Tablebase {
    #[new]
    fn new(py: Python<'_>, files: &Files) -> PyResult<Self> {
        let inner = guarded(|| py.detach(|| files.0.tablebase()).map_err(exception))?;
        Ok(Self { database: files.0.clone(), inner })
    }

    #[expect(clippy::too_many_arguments, reason = "a tuple of them would slow every query")]
    fn query<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        moves: &Bound<'_, PyAny>,
        order: &Bound<'_, PyAny>,
        source: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        misere: bool,
        remoteness: bool,
        explain: bool,
        options: &Options,
    ) -> PyResult<Bound<'py, Answer>> {
        let (py, mut query) = (position.py(), Query::default());
        query.moves = choice("moves", moves, MoveChoice::NAMED)?;
        query.order = choice("order", order, Order::NAMED)?;
        query.sources = choice("source", source, Sources::NAMED)?;
        let limit: Option<usize> = argument(limit, "`limit` must be a count or None")?;
        query.move_limit = limit.filter(|&limit| limit > 0);
        (query.remoteness, query.explain) = (remoteness, explain);
        (query.play, query.limits) = (play(misere), options.limits());
        let report = guarded(|| {
            let position = parse(position)?;
            match py.detach(|| self.inner.instant_report(&position, &query)).map_err(exception)? {
                Some(report) => Ok(report),
                // On a thread of its own, Ctrl-C can stop it.
                None => options.run(py, |job| {
                    query.cancel = Some(job.cancel.clone());
                    self.inner.report(position, &query)
                }),
            }
        })?;
        Answer::of(py, report)
    }

    fn for_saving(&self, py: Python<'_>, options: &Options) -> PyResult<Self> {
        let inner = options.run(py, |job| self.inner.split_off_for_saving(&job.cancel))?;
        Ok(Self { database: self.database.clone(), inner })
    }

    fn save(&mut self, py: Python<'_>, options: &Options) -> PyResult<()> {
        if self.inner.unsaved_findings() > 0 {
            options.run(py, |job| self.database.save(&mut self.inner, job))?;
        }
        Ok(())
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
            query.cancel = Some(job.cancel.clone());
            let drawn = if winning {
                self.inner.answer_picture(&position, &query)
            } else {
                self.inner.picture(&position)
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
