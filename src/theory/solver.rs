//! The solver for a game that the library's user defines.

use super::{ImpartialGame, Nimber, Outcome, Play, Remoteness, TreeSearch};
use crate::base::budget::{Budget, CancelToken, Limits};
use crate::base::error::Result;

/// Solves any [`ImpartialGame`] by search, and remembers what it finds.
///
/// It keeps its own stack, so a game may be millions of moves deep.
pub struct Solver<G: ImpartialGame> {
    search: TreeSearch<G>,
    limits: Limits,
    cancel: CancelToken,
}

impl<G: ImpartialGame> Solver<G> {
    /// A solver with the default [`Limits`].
    pub fn new(game: G) -> Self {
        Self::with_limits(game, Limits::default())
    }

    /// A solver whose every call has this time, and whose memory stays within this size.
    pub fn with_limits(game: G, limits: Limits) -> Self {
        Self { search: TreeSearch::new(game), limits, cancel: CancelToken::default() }
    }

    /// The Grundy value: the mex of the options' values.
    pub fn value(&mut self, position: &G::Position) -> Result<Nimber> {
        self.search.value(position, &self.budget())
    }

    /// Who wins a sum. This searches the whole game tree and uses no XOR, so it holds in misère
    /// play too. In normal play, adding [`value`](Self::value)s is far quicker.
    /// A game with a cycle ends at the limits.
    pub fn outcome(&mut self, sum: &[G::Position], play: Play) -> Result<Outcome> {
        self.search.outcome(sum, play, &self.budget())
    }

    /// Every winning move in a sum: the index of a component, and what it becomes.
    pub fn winning_moves(
        &mut self,
        sum: &[G::Position],
        play: Play,
    ) -> Result<Vec<(usize, Vec<G::Position>)>> {
        let budget = self.budget();
        let mut winning = Vec::new();
        for (index, component) in sum.iter().enumerate() {
            for option in self.search.options(component, &budget)? {
                let after = [&sum[..index], &option, &sum[index + 1..]].concat();
                if self.search.outcome(&after, play, &budget)? == Outcome::P {
                    winning.push((index, option));
                }
            }
        }
        Ok(winning)
    }

    /// Makes later calls end when this token is cancelled.
    pub fn cancel_by(&mut self, token: &CancelToken) {
        self.cancel = token.clone();
    }

    /// The budget of one public call.
    fn budget(&self) -> Budget {
        Budget::start(self.limits).cancelled_by(&self.cancel)
    }

    /// How many moves a sum lasts when the winner hurries and the loser delays.
    ///
    /// This searches the whole game tree. The game may have cycles, and the result is `None` if
    /// best play goes on for ever.
    ///
    /// ```
    /// use nimbase::{ImpartialGame, Play, Remoteness, Solver};
    ///
    /// struct TakeOneOrTwo;
    ///
    /// impl ImpartialGame for TakeOneOrTwo {
    ///     type Position = u32;
    ///
    ///     fn options(&self, heap: &u32) -> impl Iterator<Item = Vec<u32>> {
    ///         (heap.saturating_sub(2)..*heap).map(|rest| vec![rest])
    ///     }
    /// }
    ///
    /// let mut solver = Solver::new(TakeOneOrTwo);
    /// assert_eq!(solver.remoteness(&[10], Play::Normal)?, Some(Remoteness(7)));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`](crate::Error::Stopped) if the tree is too large for the solver's limits.
    pub fn remoteness(&mut self, sum: &[G::Position], play: Play) -> Result<Option<Remoteness>> {
        self.search.remoteness(sum, play, &self.budget())
    }
}
