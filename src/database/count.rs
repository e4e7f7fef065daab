//! Counting the won and the lost sums of heaps.

use bytesize::ByteSize;

use super::{Database, Export, Job};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::limits::COMPONENTS;
use crate::engine::Gap;
use crate::games::Ruleset;
use crate::games::traits::View;
use crate::notation::{Bound, Cell};
use crate::theory::counting::{Counts, count_sums};
use crate::theory::{Heap, Nimber};

/// Which sums to count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The game.
    pub ruleset: Ruleset,
    /// The smallest heap; by default 0.
    pub from: Heap,
    /// The largest heap.
    pub to: Bound,
    /// How many heaps each sum has.
    pub heaps: u64,
    /// Whether sums that differ only in their order count once; by default they do not.
    pub unordered: bool,
}

impl Count {
    /// The ordered sums of so many heaps, from 0 to this size.
    pub fn new(ruleset: Ruleset, to: Bound, heaps: u64) -> Self {
        Self { ruleset, from: Heap(0), to, heaps, unordered: false }
    }
}

impl Database {
    /// Counts exactly how many sums are won and lost in normal play.
    ///
    /// ```
    /// use nimbase::{Bound, Count, Database, Heap, Job};
    ///
    /// let count = Count::new("nim".parse()?, Bound::Heap(Heap(7)), 3);
    /// let counts = Database::from_environment().count(&count, &mut Job::default())?;
    /// assert_eq!(counts.lost.to_string(), "64");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] unless the game is played on heaps, and [`Error::Unknown`] if the values or
    /// the counts are out of reach. It has the limits of an export.
    pub fn count(&self, count: &Count, job: &mut Job<'_>) -> Result<Counts> {
        let Count { ruleset, from, to, heaps, unordered } = count.clone();
        let ruleset = self.look_up(&ruleset)?;
        if !(1..=COMPONENTS as u64).contains(&heaps) {
            return Err(Error::input(format!("option `heaps` must be from 1 to {COMPONENTS}")));
        }
        if !ruleset.has_sequence() {
            return Err(Error::input(format!(
                "only sums of heaps are counted, and {ruleset} is no heap game"
            )));
        }
        let unknown = |stop| match stop {
            Stop::Interrupted => Error::Stopped(stop),
            _ => Error::Unknown(
                Gap::new(format!("the count for {ruleset} to {to}"), Some(stop)).to_string(),
            ),
        };
        let (view, limits) = (Some(View::Histogram), job.live_limits());
        let export =
            Export { view, from: Some(from), to: Some(to), ..Export::new(ruleset.clone()) };
        let (mut histogram, budget) = (Vec::new(), Budget::start(limits).cancelled_by(&job.cancel));
        self.export(&export)?.for_each(job, |cells| {
            if let [Cell::Number(value), Cell::Number(count)] = *cells {
                histogram.push((Nimber(value), count));
            }
            // The transform needs several times as much.
            budget.fits(ByteSize(5 * size_of_val(&histogram[..]) as u64)).map_err(unknown)
        })?;
        let used = ByteSize(size_of_val(&histogram[..]) as u64);
        count_sums(&histogram, heaps, unordered, &budget.less_memory(used)).map_err(unknown)
    }
}
