//! A box that live search has solved, or if a limit stopped that, its first ranks.

use std::sync::Arc;

use bytesize::ByteSize;

use super::memory_table::MemoryTable;
use super::options::{Options, ranks_in_box};
use super::solve_box;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::chomp::{BoxRanks, Rank, Shape};
use crate::games::traits::{Known, SharedKnown, SolvedTable};
use crate::theory::{Kind, Nimber};

/// The shapes that it is asked about have rows ≤ columns.
pub struct SolvedBox {
    pub ranking: BoxRanks,
    pub kind: Kind,
    pub memory: ByteSize,
    table: MemoryTable,
}

impl SolvedBox {
    /// What was solved, and whether that went on to the end.
    pub fn solve(
        ranking: BoxRanks,
        kind: Kind,
        known: SharedKnown,
        budget: &Budget,
    ) -> (Self, Result<()>) {
        let mut table = MemoryTable::new(&ranking, kind);
        let budget =
            budget.less_memory(ByteSize(MemoryTable::expected_bytes(&ranking, kind) as u64));
        let ended = solve_box(&ranking, kind, known, &budget, &mut table);
        let memory = ByteSize(table.contents().bytes() as u64);
        (Self { ranking, kind, memory, table }, ended)
    }

    pub fn end(&self) -> Rank {
        self.table.end()
    }

    pub fn prefix(&self) -> SharedKnown {
        Arc::new(self.table.clone())
    }

    pub fn as_table(&self) -> SolvedTable<'_> {
        SolvedTable { kind: self.kind, bound: self.ranking.board().into(), known: &self.table }
    }

    /// Whether it says as much of the shape and its options as a table of this kind would.
    pub fn serves(&self, shape: &Shape, kind: Kind) -> bool {
        (self.kind == kind || self.kind == Kind::Values)
            && self.ranking.board().holds(shape.bounding_box())
            && self.ranking.rank(&shape.lengths()) < self.end()
    }

    /// Whether it has all that the other one has.
    pub fn supersedes(&self, other: &Self) -> bool {
        let has_same_ranks = self.ranking.rows() == other.ranking.rows();
        self.kind == other.kind
            && (has_same_ranks && self.end() >= other.end()
                || self.serves(&Shape::full(other.ranking.board()), other.kind))
    }

    /// `None` is a win whose value the box does not have.
    pub fn value(&self, shape: &Shape) -> Option<Nimber> {
        self.table.contents().value(self.ranking.rank(&shape.lengths()))
    }

    pub fn options(&self, shape: &Shape, kind: Kind) -> Options {
        let contents = self.table.contents();
        let ranks = ranks_in_box(shape, &self.ranking).into_iter();
        let options = ranks.filter_map(|(rank, bite)| Some((bite, contents.value(rank)?)));
        options.filter(|&(_, value)| kind == Kind::Values || value == Nimber::ZERO).collect()
    }
}
