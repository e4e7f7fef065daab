//! The database that callers ask. It lends each of them a session.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use bytesize::ByteSize;

use super::findings::Findings;
use super::{Answer, Context, Gap, Lookup, Query, Session, Sources, order, remoteness};
use crate::base::budget::{Budget, CancelToken, Work};
use crate::base::error::{Error, Fault, Result};
use crate::base::threads::locked;
use crate::games::{Component, Move, Position};
use crate::store::{DatabaseList, Store};
use crate::tables::catalogue::retry_if_changed;

/// So many threads can query at once. A further one waits.
const SESSIONS: usize = 64;
/// What a lookup may do before it counts as a search.
const INSTANT_WORK: Work = Work::millis(5);

thread_local! {
    /// The slot that this thread used last, so that it finds its own searches again.
    static USUAL_SLOT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A database to ask, with live search behind it. Threads may share it.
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
    /// The files as they were last opened. The first session shares these connections.
    files: Mutex<DatabaseList>,
    slots: Box<[Slot]>,
    /// The memory that all sessions keep between their queries.
    remembered: AtomicU64,
    keeps_findings: bool,
    cancel: Option<CancelToken>,
}

/// It has a cache line to itself, since each thread writes to its own all the time.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Option<Box<Session>>>);

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebase").field(&locked(&self.files).main().path()).finish()
    }
}

impl Tablebase {
    /// Opens a database file. It is only read, except to undo a write that was cut off by a kill.
    /// Each query sees what other processes have committed by then, even if they replace the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Store::open(path.as_ref(), &Budget::unlimited()).map(DatabaseList::new).map(Self::new)
    }

    /// The small database that is compiled into the library.
    pub fn starter() -> Result<Self> {
        Store::starter().map(DatabaseList::new).map(Self::new)
    }

    pub(crate) fn new(files: DatabaseList) -> Self {
        let slots = (0..SESSIONS).map(|_| Slot::default()).collect();
        Self {
            files: files.into(),
            slots,
            remembered: 0.into(),
            keeps_findings: false,
            cancel: None,
        }
    }

    /// Makes the searches of later queries end when this token is cancelled, unless a query has
    /// [its own](Query::cancel).
    pub fn cancel_by(&mut self, token: &CancelToken) {
        self.cancel = Some(token.clone());
    }

    /// Answers as much as can be known. What cannot is `None` in the answer, and no error.
    ///
    /// The answer depends only on the files and the query, unless one of its limits is met.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a position that cannot be asked, such as a node of an unknown graph, and
    /// [`Error::Database`] if a table that the answer needs is damaged.
    pub fn query(&self, position: &Position, query: &Query) -> Result<Answer> {
        self.with_session(query, |session, context| session.answer(context, position, query))
    }

    /// Whether a move is legal in the component of the position that has this index.
    ///
    /// # Errors
    ///
    /// Those of [`query`](Self::query).
    pub fn allows(&self, position: &Position, component: usize, step: &Move) -> Result<bool> {
        self.with_session(&Query::default(), |session, context| {
            let position = session.attach(context, position)?;
            let Some(component) = position.components().get(component) else { return Ok(false) };
            Ok(component.legal(step, context.budget)?.is_some())
        })
    }

    /// From now on, it remembers what its queries find, for [`Database::save`](crate::Database::save).
    pub fn keep_findings(&mut self) {
        self.keeps_findings = true;
    }

    /// A tablebase on the same files that [keeps its findings](Self::keep_findings), so that one
    /// thread can save while others go on asking this one. It takes this thread's searches along.
    #[doc(hidden)]
    pub fn split_off_for_saving(&self, cancel: &CancelToken) -> Result<Self> {
        let files = locked(&self.files).clone();
        let files = files.reopened(&Budget::unlimited().cancelled_by(cancel))?;
        let mut own = Self { keeps_findings: true, ..Self::new(files.clone()) };
        if let Some(session) = &mut *self.free_slot().1 {
            let taken = std::mem::replace(session, Session::new(files, Sources::Auto).into());
            self.account(taken.memory().0, session);
            own.account(0, &taken);
            own.files = taken.files.clone().into();
            own.slots[0] = Slot(Some(taken).into());
        }
        Ok(own)
    }

    /// Forgets the findings that wait to be saved, and remembers no more.
    pub fn drop_findings(&mut self) {
        self.keeps_findings = false;
        self.sessions().for_each(|session| session.findings = None);
    }

    /// How many findings wait to be saved. They take memory, so a long run should save now and then.
    pub fn unsaved_findings(&self) -> usize {
        self.sum_of_findings(|findings| findings.count as u64) as usize
    }

    /// The memory that those findings take.
    #[cfg(feature = "cli")]
    pub(crate) fn unsaved_memory(&self) -> ByteSize {
        ByteSize(self.sum_of_findings(|findings| findings.memory.0))
    }

    fn sum_of_findings(&self, measure: fn(&Findings) -> u64) -> u64 {
        let slots = if self.keeps_findings { &self.slots[..] } else { &[] };
        let of_slot =
            |slot: &Slot| Some(locked(&slot.0).as_ref()?.findings.as_ref().map_or(0, measure));
        // A thread takes the first free slot, so none is in use after an empty one.
        slots.iter().map_while(of_slot).sum()
    }

    pub(crate) fn sessions(&mut self) -> impl Iterator<Item = &mut Session> {
        self.slots.iter_mut().filter_map(|slot| slot.0.get_mut().ok()?.as_deref_mut())
    }

    /// The file that a build would write, if there is one.
    pub(crate) fn main_file(&self) -> Option<PathBuf> {
        locked(&self.files).main().file().map(Path::to_owned)
    }

    /// Runs some lookups with the sources and limits of a query.
    pub(crate) fn with_session<T>(
        &self,
        query: &Query,
        work: impl FnMut(&mut Session, Context<'_>) -> Result<T>,
    ) -> Result<T> {
        self.run(Context::new(query.sources, &self.budget(query)), query.sources, work)
    }

    /// Like `with_session`, but it gives `None` at once if the work would search, wait or take long.
    pub(crate) fn instantly<T>(
        &self,
        query: &Query,
        work: impl FnMut(&mut Session, Context<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut budget = self.budget(query).at_most(INSTANT_WORK);
        budget.is_instant = true;
        let done = self.run(Context::new(query.sources, &budget), query.sources, work);
        if budget.is_work_used_up() { Ok(None) } else { done.map(Some) }
    }

    fn budget(&self, query: &Query) -> Budget {
        let budget =
            query.work.iter().fold(Budget::start(query.limits), |all, &work| all.at_most(work));
        query.cancel.iter().chain(&self.cancel).take(1).fold(budget, Budget::cancelled_by)
    }

    /// Runs some lookups, and again if a builder replaces a table under them.
    fn run<T>(
        &self,
        context: Context<'_>,
        sources: Sources,
        mut work: impl FnMut(&mut Session, Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let (place, mut slot) = self.free_slot();
        let session = match &mut *slot {
            Some(session) => session,
            empty => empty.insert(self.new_session(place, sources, context.budget)?.into()),
        };
        if self.keeps_findings {
            session.findings.get_or_insert_default();
        }
        let before = session.memory().0;
        let done = self.make_room(session, sources, context.budget).and_then(|budget| {
            retry_if_changed(|| {
                let done = work(session, context.within(&budget));
                if let Err(Error::Database { fault: Fault::Changed, .. }) = done {
                    session.forget();
                }
                done
            })
        });
        self.account(before, session);
        done
    }

    fn free_slot(&self) -> (usize, MutexGuard<'_, Option<Box<Session>>>) {
        let usual = USUAL_SLOT.get();
        let if_free = |place: usize| match self.slots[place].0.try_lock() {
            Ok(slot) => Some((place, slot)),
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Poisoned(panicked)) => {
                // A panic may have left a search half done.
                self.slots[place].0.clear_poison();
                let mut slot = panicked.into_inner();
                slot.iter_mut().for_each(|session| session.forget());
                Some((place, slot))
            }
        };
        let found = if_free(usual).filter(|(_, slot)| slot.is_some());
        let found = found.or_else(|| (0..SESSIONS).find_map(if_free));
        let (place, slot) = found.unwrap_or_else(|| (usual, locked(&self.slots[usual].0)));
        USUAL_SLOT.set(place);
        (place, slot)
    }

    fn new_session(&self, place: usize, sources: Sources, budget: &Budget) -> Result<Session> {
        let files = locked(&self.files).clone();
        Ok(Session::new(if place == 0 { files } else { files.reopened(budget)? }, sources))
    }

    /// Leaves at least half of the memory to the query, and gives the budget that it has.
    fn make_room(
        &self,
        session: &mut Session,
        sources: Sources,
        budget: &Budget,
    ) -> Result<Budget> {
        let own = session.memory().0;
        if session.begin(sources, budget)? {
            *locked(&self.files) = session.files.clone();
        }
        let is_crowded = |bytes: u64| budget.fits(ByteSize(bytes.saturating_mul(4))).is_err();
        if is_crowded(self.remembered.load(Relaxed)) {
            for mut idle in self.slots.iter().filter_map(|slot| slot.0.try_lock().ok()) {
                if let Some(idle) = &mut *idle {
                    let before = idle.memory().0;
                    idle.forget();
                    self.account(before, idle);
                }
            }
            session.shrink_to(ByteSize(budget.memory().0 / 4));
        }
        let others = self.remembered.load(Relaxed).saturating_sub(own);
        Ok(budget.less_memory(ByteSize(others) + session.files.cache.memory()))
    }

    fn account(&self, before: u64, session: &Session) {
        let now = session.memory().0;
        if now != before {
            self.remembered.fetch_add(now.wrapping_sub(before), Relaxed);
        }
    }
}

impl Session {
    /// All that a query asks for, except the words of an explanation.
    pub fn answer(
        &mut self,
        context: Context<'_>,
        position: &Position,
        query: &Query,
    ) -> Result<Answer> {
        let answer = self.attach(context, position).and_then(|attached| {
            let mut answer = if query.remoteness {
                remoteness::answer(self, context, &attached, query)?
            } else {
                order::answer(self, context, &attached, query)?
            };
            if position.components().iter().any(Component::is_under_a_rule_name) {
                let attached = Arc::new(attached.into_owned());
                let moves = answer.moves.iter_mut().flatten();
                moves.for_each(|listed| listed.made_in = Some(Arc::clone(&attached)));
            }
            Ok(answer)
        });
        // Even the rules, or one move of a component, may be past the limits.
        Ok(match Lookup::within_limits(answer)? {
            Lookup::Found(answer) => answer,
            Lookup::Unknown(stop) => Answer {
                gap: Some(Gap::about("the answer for", position, stop)),
                ..Answer::unknown(position.components().len(), false)
            },
        })
    }
}
