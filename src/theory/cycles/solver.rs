//! Smith's values for a game that is defined in code.

use bytesize::ByteSize;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Descent, LabelError, Labels, LazySum, SmithValue, Verdict};
use crate::base::budget::{Budget, CancelToken, Limits, Stop};
use crate::base::error::{Error, Result};
use crate::theory::{ImpartialGame, MoveGraph, NodeId};

/// Rough bytes for an entry in the table of positions, with the slack of a growing table.
const ENTRY_BYTES: usize = 64;

/// A move in a sum: the index of a component, and what it becomes.
type SumMove<G> = (usize, Vec<<G as ImpartialGame>::Position>);

/// Solves an [`ImpartialGame`] whose play may return to a position. Endless play is a draw.
///
/// It lists every position that can be reached, so there must be finitely many. Its calls fail at
/// the [`Limits`], and if a cycle passes through a move into a sum.
///
/// ```
/// use nimbase::{CyclicSolver, ImpartialGame, Verdict};
///
/// /// A token steps left or right on the squares 0 to 3, and stays on square 0.
/// struct Walk;
///
/// impl ImpartialGame for Walk {
///     type Position = u32;
///
///     fn options(&self, &square: &u32) -> impl Iterator<Item = Vec<u32>> {
///         (0..=3).filter(move |to| square > 0 && square.abs_diff(*to) == 1).map(|to| vec![to])
///     }
/// }
///
/// let mut solver = CyclicSolver::new(Walk);
/// assert_eq!(solver.value(&[1])?.verdict(), Verdict::Win);
/// assert_eq!(solver.best_move(&[1])?, Some((0, vec![0])));
/// assert_eq!(solver.value(&[2])?.verdict(), Verdict::Draw);
/// # Ok::<(), nimbase::Error>(())
/// ```
pub struct CyclicSolver<G: ImpartialGame> {
    game: G,
    limits: Limits,
    cancel: CancelToken,
    positions: IndexSet<G::Position, FxBuildHasher>,
    graph: MoveGraph,
    labels: Labels,
}

impl<G: ImpartialGame> CyclicSolver<G> {
    /// A solver with the default [`Limits`].
    pub fn new(game: G) -> Self {
        Self::with_limits(game, Limits::default())
    }

    /// A solver whose every call has this time, and whose memory stays within this size.
    pub fn with_limits(game: G, limits: Limits) -> Self {
        let (cancel, positions, graph, labels) = Default::default();
        Self { game, limits, cancel, positions, graph, labels }
    }

    /// Makes later calls end when this token is cancelled.
    pub fn cancel_by(&mut self, token: &CancelToken) {
        self.cancel = token.clone();
    }

    /// The value of a sum of positions.
    pub fn value(&mut self, sum: &[G::Position]) -> Result<SmithValue> {
        let tokens = self.solve(sum)?;
        Ok(self.labels.sum(&tokens).value())
    }

    /// Every move that leaves the opponent a lost position: the index of a component, and what it
    /// becomes. Some of them may make no progress; [`best_move`](Self::best_move) does.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<SumMove<G>>> {
        let tokens = self.solve(sum)?;
        Ok(self.moves_leaving(&tokens, Verdict::Loss).map(|found| self.spelled(found)).collect())
    }

    /// A move that keeps a win or a draw, or in a lost position any move; `None` if there is none.
    /// Playing it again and again ends a won game, against any defence.
    pub fn best_move(&mut self, sum: &[G::Position]) -> Result<Option<SumMove<G>>> {
        let tokens = self.solve(sum)?;
        let counter = |id: &NodeId| self.labels.get(*id).counter;
        let descent = |(index, target): (usize, &[NodeId])| Descent {
            from: counter(&tokens[index]),
            to: target.iter().map(counter).collect(),
        };
        let best = match self.labels.sum(&tokens).verdict() {
            Verdict::Win => self.moves_leaving(&tokens, Verdict::Loss).reduce(|best, other| {
                if descent(other).is_steeper_than(&descent(best)) { other } else { best }
            }),
            Verdict::Draw => self.moves_leaving(&tokens, Verdict::Draw).next(),
            Verdict::Loss => self.moves_leaving(&tokens, Verdict::Win).next(),
        };
        Ok(best.map(|found| self.spelled(found)))
    }

    fn moves_leaving<'a>(
        &'a self,
        tokens: &'a [NodeId],
        wanted: Verdict,
    ) -> impl Iterator<Item = (usize, &'a [NodeId])> {
        let value = |id: &NodeId| &self.labels.get(*id).value;
        let others = LazySum::of_the_others(tokens.iter().map(value));
        tokens.iter().zip(others).enumerate().flat_map(move |(index, (&token, others))| {
            let leaves = move |to: &[NodeId]| to.iter().map(value).fold(others, LazySum::plus);
            let moves = self.graph.moves(token);
            moves.filter(move |to| leaves(to).verdict() == wanted).map(move |to| (index, to))
        })
    }

    fn spelled(&self, (index, target): (usize, &[NodeId])) -> SumMove<G> {
        (index, target.iter().map(|id| self.positions[id.index()].clone()).collect())
    }

    /// Labels all that can be reached from these positions, and gives their ids.
    fn solve(&mut self, sum: &[G::Position]) -> Result<Vec<NodeId>> {
        let known = self.positions.len();
        let tokens = sum.iter().map(|position| id(&mut self.positions, position.clone())).collect();
        let Err(error) = self.explore_and_label() else { return Ok(tokens) };
        // What was left half done must not stand in the way of the next call.
        self.positions.truncate(known);
        self.graph.truncate(known);
        Err(match error {
            LabelError::Stopped(stop) => stop.into(),
            LabelError::CycleThroughSum { .. } => Error::input(
                "a cycle passes through a move into a sum, so its parts could multiply for ever",
            ),
        })
    }

    fn explore_and_label(&mut self) -> Result<(), LabelError> {
        let budget = Budget::start(self.limits).cancelled_by(&self.cancel);
        let position_bytes = ENTRY_BYTES + 2 * size_of::<G::Position>();
        let mut steps = 0;
        while let Some(position) = self.positions.get_index(self.graph.node_count()).cloned() {
            let (mut moves, mut bytes) = (Vec::new(), self.graph.bytes());
            for option in self.game.options(&position) {
                let ids = option.into_iter().map(|part| id(&mut self.positions, part));
                let target: Vec<NodeId> = ids.collect();
                bytes += ENTRY_BYTES + size_of_val(&target[..]);
                if bytes > u32::MAX as usize {
                    return Err(Stop::Memory.into());
                }
                budget.fits(ByteSize((bytes + position_bytes * self.positions.len()) as u64))?;
                budget.check_at(steps)?;
                steps += 1;
                moves.push(target);
            }
            self.graph.push(moves);
        }
        let used = self.graph.bytes() + position_bytes * self.positions.len();
        self.labels.extend(&self.graph, &budget.less_memory(ByteSize(used as u64)))
    }
}

fn id<P: Eq + std::hash::Hash>(positions: &mut IndexSet<P, FxBuildHasher>, position: P) -> NodeId {
    NodeId(positions.insert_full(position).0 as u32)
}
