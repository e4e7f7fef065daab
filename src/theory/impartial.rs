//! The definition of an impartial game.

use std::hash::Hash;

use crate::base::budget::Budget;
use crate::base::error::Result;

/// A finite game in which both players have the same moves.
///
/// Implement this, and [`Solver`](crate::Solver) finds values, outcomes and winning moves.
pub trait ImpartialGame {
    /// One component of a sum.
    type Position: Clone + Eq + Hash;

    /// Every move from `position`, each as the components that it leaves: none, one or several.
    ///
    /// Play may return to a position only for [`CyclicSolver`](crate::CyclicSolver) and
    /// [`Solver::remoteness`](crate::Solver::remoteness).
    fn options(&self, position: &Self::Position) -> impl Iterator<Item = Vec<Self::Position>>;
}

/// A game as the searches see it. Unlike an [`ImpartialGame`], it may fail to list its options.
pub trait GameTree {
    type Node: Clone + Eq + Hash;

    /// Every move from a node, each as the components that it leaves.
    fn branches<'a>(
        &'a self,
        node: &'a Self::Node,
        budget: &'a Budget,
    ) -> impl Iterator<Item = Result<Vec<Self::Node>>>;

    /// The memory that a node holds beyond its own size.
    fn node_bytes(&self, _node: &Self::Node) -> usize {
        0
    }
}

impl<G: ImpartialGame> GameTree for G {
    type Node = G::Position;

    fn branches<'a>(
        &'a self,
        node: &'a G::Position,
        _: &'a Budget,
    ) -> impl Iterator<Item = Result<Vec<G::Position>>> {
        self.options(node).map(Ok)
    }
}
