//! Answering "who wins, and with what move?": by formula, period, table or search, in that order.

mod answer;
mod choose;
mod cycles;
#[cfg(feature = "cli")]
mod explain;
mod lookahead;
mod misere;
mod normal;
mod picture;
#[cfg(any(feature = "cli", test, fuzzing))]
mod position_list;
mod remoteness;
mod saved_misere;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

pub use self::answer::{Answer, ComponentAnswer, ListedMove, MoveChoice, Query};
#[cfg(feature = "cli")]
pub use self::explain::Explanation;
#[cfg(feature = "cli")]
pub use self::misere::QuotientWork;
#[cfg(any(feature = "cli", test, fuzzing))]
pub use self::position_list::PositionList;
use crate::budget::{Budget, CancelToken, Stop};
use crate::error::{Error, Fault, Result};
use crate::games::saved::Journal;
use crate::games::{Move, Oracle, Position};
use crate::store::{Shelf, Store};
use crate::tables::{Context, Sources};
use crate::theory::Play;

/// Looking for other processes' commits costs as much as a lookup, so a batch does it only this often.
const FRESH_FOR: Duration = Duration::from_millis(1);

/// A database to ask, with live search behind it.
///
/// ```
/// use nimbase::{MoveChoice, Outcome, Query, Tablebase};
///
/// let mut query = Query::default();
/// query.moves = MoveChoice::Winning;
/// let answer = Tablebase::starter()?.query(&"nim:3,5,7".parse()?, &query)?;
///
/// assert_eq!(answer.outcome, Some(Outcome::N));
/// let moves: Vec<_> = answer.moves.unwrap().iter().map(|won| won.step.to_string()).collect();
/// assert_eq!(moves, ["3 -> 2", "5 -> 4", "7 -> 6"]);
/// # Ok::<(), nimbase::Error>(())
/// ```
pub struct Tablebase {
    shelf: Shelf,
    oracle: Oracle,
    /// The sources that all which the oracle remembers came from.
    sources: Sources,
    /// The state of the files that the oracle remembers, and when that was last looked at.
    seen: Option<(Vec<i64>, Instant)>,
    cancel: Option<CancelToken>,
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebase").field(&self.shelf.main().path()).finish()
    }
}

impl Tablebase {
    /// Opens a database file. It is only read, except to undo a write that was cut off by a kill.
    /// Each query sees what other processes have committed by then, even if they replace the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Store::open(path.as_ref(), &Budget::unlimited()).map(Shelf::new).map(Self::new)
    }

    /// The small database that is compiled into the library.
    pub fn starter() -> Result<Self> {
        Store::starter().map(Shelf::new).map(Self::new)
    }

    pub(crate) fn new(shelf: Shelf) -> Self {
        Self { shelf, oracle: Oracle::default(), sources: Sources::Auto, seen: None, cancel: None }
    }

    /// Makes the searches of later queries end when this token is cancelled.
    pub fn cancel_by(&mut self, token: &CancelToken) {
        self.cancel = Some(token.clone());
    }

    /// Answers as much as can be known. What cannot is `None` in the answer, and no error.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a position that cannot be asked, such as a node of an unknown graph, and
    /// [`Error::Database`] if a table that the answer needs is damaged.
    pub fn query(&mut self, position: &Position, query: &Query) -> Result<Answer> {
        let budget = self.budget(query);
        let mut answer = self.query_within(position, query, &budget)?;
        if query.remoteness {
            self.within(query.sources, &budget, |oracle, context| {
                remoteness::add(oracle, context, position, query, &mut answer)
            })?;
        }
        Ok(answer)
    }

    pub(crate) fn query_within(
        &mut self,
        position: &Position,
        query: &Query,
        budget: &Budget,
    ) -> Result<Answer> {
        let answer = self.within(query.sources, budget, |oracle, context| {
            if cycles::has_cycle(oracle, context, position)? {
                return cycles::answer(oracle, context, position, query);
            }
            match query.play {
                Play::Normal => normal::answer(oracle, context, position, query),
                Play::Misere => saved_misere::answer(oracle, context, position, query),
            }
        });
        match answer {
            // Even one move of a component may be too large to write down.
            Err(too_large @ Error::Stopped(Stop::Memory)) => {
                let gap = Some(crate::ops::Gap::left_by(too_large, "the answer for", position)?);
                Ok(Answer { gap, ..Answer::unknown(position.components().len(), false) })
            }
            answer => answer,
        }
    }

    /// From now on, it remembers what its queries find, for [`Database::save`](crate::Database::save).
    pub fn keep_findings(&mut self) {
        self.oracle.journal.get_or_insert_with(Journal::default);
    }

    /// Forgets the findings that wait to be saved, and remembers no more.
    pub fn drop_findings(&mut self) {
        self.oracle.journal = None;
    }

    /// How many findings wait to be saved. They take memory, so a long run should save now and then.
    pub fn unsaved_findings(&self) -> usize {
        self.oracle.journal.as_ref().map_or(0, |journal| journal.length)
    }

    /// The memory that the solved positions among those findings take.
    #[cfg(feature = "cli")]
    pub(crate) fn unsaved_memory(&self) -> bytesize::ByteSize {
        self.oracle.journal.as_ref().map(|journal| journal.memory).unwrap_or_default()
    }

    pub(crate) fn oracle(&mut self) -> &mut Oracle {
        &mut self.oracle
    }

    /// Whether a move is legal in the component of the position that has this index.
    ///
    /// # Errors
    ///
    /// Those of [`query`](Self::query).
    pub fn allows(&mut self, position: &Position, component: usize, step: &Move) -> Result<bool> {
        let Some(component) = position.components().get(component) else { return Ok(false) };
        if let Some(is_legal) = component.allows(step) {
            return Ok(is_legal);
        }
        self.with_context(&Query::default(), |oracle, context| {
            Ok(oracle.moves(context, component)?.any(|legal| legal == *step))
        })
    }

    /// A legal move that gives little away; `None` if the game has ended.
    pub(crate) fn stalling_move(&mut self, position: &Position) -> Result<Option<ListedMove>> {
        let stalling = self.with_context(&Query::default(), |oracle, context| {
            oracle.stalling_move(context, position.components())
        })?;
        Ok(stalling.map(|(component, step)| ListedMove::new(component, step, None)))
    }

    fn forget_if_stale(&mut self, budget: &Budget) -> Result<()> {
        if self.seen.as_ref().is_none_or(|(_, time)| time.elapsed() > FRESH_FOR) {
            if self.shelf.refresh(budget)? {
                self.oracle.forget();
            }
            // A file's times may be too coarse to show a commit.
            let versions =
                self.shelf.files().iter().map(Store::data_version).collect::<Result<_>>()?;
            if self.seen.as_ref().is_some_and(|(old, _)| *old != versions) {
                self.oracle.forget();
            }
            self.seen = Some((versions, Instant::now()));
        }
        Ok(())
    }

    /// Runs some lookups with the sources and limits of a query.
    pub(crate) fn with_context<T>(
        &mut self,
        query: &Query,
        work: impl FnMut(&mut Oracle, Context<'_>) -> Result<T>,
    ) -> Result<T> {
        self.within(query.sources, &self.budget(query), work)
    }

    fn budget(&self, query: &Query) -> Budget {
        let budget = Budget::start(query.limits);
        self.cancel.iter().fold(budget, Budget::cancelled_by)
    }

    /// Runs some lookups, and again if a builder replaces a table under them.
    fn within<T>(
        &mut self,
        sources: Sources,
        budget: &Budget,
        mut work: impl FnMut(&mut Oracle, Context<'_>) -> Result<T>,
    ) -> Result<T> {
        self.shelf.files().iter().for_each(|store| store.limit_by(budget));
        self.forget_if_stale(budget)?;
        if std::mem::replace(&mut self.sources, sources) != sources {
            self.oracle.forget();
        }
        self.oracle.trim(budget);
        let context = Context::new(&self.shelf, sources, budget);
        crate::ops::catalogue::retry_if_changed(|| {
            let done = work(&mut self.oracle, context);
            if let Err(Error::Database { fault: Fault::Changed, .. }) = done {
                self.oracle.forget();
            }
            done
        })
    }
}
