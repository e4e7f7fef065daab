//! Live search for the values of pieces.
//!
//! A value is not computed as the mex of all options. The search asks only whether a piece has the
//! value n, that is whether the piece plus a Nim heap of n is lost, and one option of value n
//! settles that. A position that falls apart is searched as its largest piece plus the heap that
//! equals the others. Threads share a table, and each puts off the pieces that another is in.
//!
//! The method is that of J. Lemoine and S. Viennot, "Nimbers are inevitable" (2012). Keeping sets
//! of possible values follows P. Beling and M. Rogalski, "On pruning search trees of impartial
//! games" (2020), and sharing the work follows J.-C. Weill's ABDADA (1996).

mod arena;
mod cache;
mod candidates;
mod engine;
mod images;
mod lattice;
mod network;
mod options;
mod order;
mod round;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use bytesize::ByteSize;

use self::engine::{Engine, Solve};
use self::lattice::Lattice;
use self::network::Network;
use super::PLACES;
use super::bits::Bits;
use super::graph::Graph;
use super::grid::Grid;
use super::rules::{Region, Rules};
use crate::base::budget::{Budget, Stop};
use crate::theory::Nimber;

/// Answers questions about canonical pieces, and remembers its work for as long as they fit the
/// same arena.
pub struct NimberSearch {
    rules: Rules,
    current: Option<Site>,
}

impl NimberSearch {
    pub fn new(rules: Rules) -> Self {
        Self { rules, current: None }
    }

    pub fn value(&mut self, piece: Region, budget: &Budget) -> Result<Nimber, Stop> {
        let site = self.site_for(piece, budget)?;
        let value = site.engine.value(site.embed(piece), budget)?;
        Ok(Nimber(value.into()))
    }

    pub fn equals(&mut self, piece: Region, value: Nimber, budget: &Budget) -> Result<bool, Stop> {
        // A value is at most the number of moves, so it is far below this.
        let Ok(value) = u16::try_from(value.0) else { return Ok(false) };
        let site = self.site_for(piece, budget)?;
        site.engine.equals(site.embed(piece), value.into(), budget)
    }

    /// Whether the sum of these pieces, the largest first, has this value.
    pub fn sum_equals(
        &mut self,
        pieces: &[Region],
        value: Nimber,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Some((&largest, others)) = pieces.split_first() else {
            return Ok(value == Nimber::ZERO);
        };
        let heap: Result<Nimber, Stop> =
            others.iter().map(|&piece| self.value(piece, budget)).sum();
        self.equals(largest, value + heap?, budget)
    }

    pub fn memory(&self) -> ByteSize {
        self.current.as_ref().map_or(ByteSize(0), |site| site.engine.memory())
    }

    /// Frees the memory, and with it all that was learnt.
    pub fn clear(&mut self) {
        self.current = None;
    }

    fn site_for(&mut self, piece: Region, budget: &Budget) -> Result<&mut Site, Stop> {
        let site = match self.current.take().filter(|site| site.holds(piece)) {
            Some(site) => site,
            None => Site::new(&self.rules, piece, budget)?,
        };
        Ok(self.current.insert(site))
    }
}

/// An engine, and how the squares of a board lie in its sets.
struct Site {
    engine: Box<dyn Solve>,
    /// A graph has none.
    frame: Option<Frame>,
}

#[derive(Clone, Copy)]
struct Frame {
    rows: u32,
    columns: u32,
    stride: u32,
}

impl Site {
    fn new(rules: &Rules, piece: Region, budget: &Budget) -> Result<Self, Stop> {
        let rule = rules.rule;
        let network = |graph| Engine::<_, 2>::new(Network { rule, graph }, budget).map(Box::new);
        if let Some(graph) = &rules.graph {
            return Ok(Self { engine: network(Graph::clone(graph))?, frame: None });
        }
        let grid = piece.grid();
        let (height, columns) = (grid.height(piece.places), grid.columns());
        let (narrow, wide) = (Lattice::<u64>::rows(columns), Lattice::<u128>::rows(columns));
        let (engine, rows, stride): (Box<dyn Solve>, _, _) = if height <= narrow {
            let lattice = Lattice::<u64>::new(rule, columns);
            (Box::new(Engine::<_, 1>::new(lattice, budget)?), narrow, columns + 1)
        } else if height <= wide {
            let lattice = Lattice::<u128>::new(rule, columns);
            (Box::new(Engine::<_, 2>::new(lattice, budget)?), wide, columns + 1)
        } else {
            // The largest boards leave no room for gaps between their rows.
            (network(graph_of(grid))?, PLACES / columns, columns)
        };
        Ok(Self { engine, frame: Some(Frame { rows, columns, stride }) })
    }

    fn holds(&self, piece: Region) -> bool {
        self.frame.is_none_or(|frame| {
            let grid = piece.grid();
            grid.columns() <= frame.columns && grid.height(piece.places) <= frame.rows
        })
    }

    fn embed(&self, piece: Region) -> u128 {
        match self.frame {
            Some(frame) => piece.grid().with_stride(piece.places, frame.stride),
            None => piece.places,
        }
    }
}

fn graph_of(grid: Grid) -> Graph {
    Graph::new((0..PLACES).map(|square| grid.neighbours(u128::single(square))).collect())
}
