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
mod automorphisms;
mod cache;
mod candidates;
mod engine;
mod frame;
mod images;
mod lattice;
mod misere;
mod network;
mod options;
mod order;
mod round;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use bytesize::ByteSize;

use self::arena::Arena;
use self::engine::{Engine, Solve};
use self::frame::Frame;
use self::lattice::Lattice;
use self::misere::MisereArena;
use self::network::Network;
use super::graph::Graph;
use super::rules::{Region, Rule, Rules};
use super::{PLACES, Places};
use crate::base::bits::{Bits, Wide};
use crate::base::budget::{Budget, Stop};
use crate::theory::{Heap, Nimber};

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

/// The same for misère play.
pub struct MisereValueSearch {
    rules: Rules,
    current: Option<Site>,
}

impl MisereValueSearch {
    pub fn new(rules: Rules) -> Self {
        Self { rules, current: None }
    }

    /// Whether the region is lost beside this Nim heap; `None` if it has no move, or does not fit
    /// in one word.
    pub fn is_lost(
        &mut self,
        region: Region,
        heap: Heap,
        budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        if self.rules.moves(region).next().is_none() {
            return Ok(None);
        }
        let region = self.rules.canonical(region);
        if !self.current.as_ref().is_some_and(|site| site.holds(region)) {
            self.current = Site::for_misere(&self.rules, region, budget).transpose()?;
        }
        let Some(site) = &mut self.current else { return Ok(None) };
        // A value is at most the number of moves, so it is far below this.
        let heap = heap.0.min(u16::MAX.into()) as u32;
        site.engine.equals(site.embed(region), heap, budget).map(Some)
    }

    pub fn memory(&self) -> ByteSize {
        self.current.as_ref().map_or(ByteSize(0), |site| site.engine.memory())
    }
}

/// An engine, and how the squares of a board lie in its sets.
struct Site {
    engine: Box<dyn Solve>,
    /// A graph has none.
    frame: Option<Frame>,
}

impl Site {
    fn new(rules: &Rules, piece: Region, budget: &Budget) -> Result<Self, Stop> {
        if let Some(graph) = &rules.graph {
            return Ok(Self { engine: on_graph(rules.rule, graph, budget)?, frame: None });
        }
        let on_lattices =
            [Self::on_lattice::<u64>, Self::on_lattice::<u128>, Self::on_lattice::<Wide<4>>];
        if let Some(site) = on_lattices.iter().find_map(|new| new(rules.rule, piece, budget)) {
            return site;
        }
        // The largest boards leave no room for gaps between their rows.
        let (grid, frame) = (piece.grid(), Frame::without_gaps(piece));
        let squares = Places::first_n(PLACES / grid.columns() * grid.columns());
        let neighbours = squares.members().map(|it| grid.neighbours(Places::single(it)) & squares);
        Ok(Self {
            engine: on_graph(rules.rule, &Graph::new(neighbours.collect()), budget)?,
            frame: Some(frame),
        })
    }

    /// `None` if the piece does not fit in such sets.
    fn on_lattice<B: Bits>(
        rule: Rule,
        piece: Region,
        budget: &Budget,
    ) -> Option<Result<Self, Stop>> {
        let frame = Frame::with_gaps(piece, B::CAPACITY)?;
        let engine = boxed(Lattice::<B>::new(rule, frame), budget);
        Some(engine.map(|engine| Self { engine, frame: Some(frame) }))
    }

    fn for_misere(rules: &Rules, region: Region, budget: &Budget) -> Option<Result<Self, Stop>> {
        let (engine, frame) = match &rules.graph {
            Some(graph) if graph.order() > u64::BITS => return None,
            Some(graph) => {
                let arena = MisereArena::new(Network::new(rules.rule, graph), graph.order());
                (boxed(arena, budget), None)
            }
            None => {
                let frame = Frame::with_gaps(region, u64::BITS)?.cut_to(region);
                let arena = MisereArena::new(
                    Lattice::new(rules.rule, frame),
                    frame.rows * frame.stride - 1,
                );
                (boxed(arena, budget), Some(frame))
            }
        };
        Some(engine.map(|engine| Self { engine, frame }))
    }

    fn holds(&self, piece: Region) -> bool {
        self.frame.is_none_or(|frame| frame.holds(piece))
    }

    fn embed(&self, piece: Region) -> Places {
        self.frame.map_or(piece.places, |frame| frame.embed(piece))
    }
}

fn on_graph(rule: Rule, graph: &Graph, budget: &Budget) -> Result<Box<dyn Solve>, Stop> {
    match graph.order() {
        ..=64 => boxed(Network::<u64>::new(rule, graph), budget),
        65..=128 => boxed(Network::<u128>::new(rule, graph), budget),
        129..=256 => boxed(Network::<Wide<4>>::new(rule, graph), budget),
        _ => boxed(Network::<Places>::new(rule, graph), budget),
    }
}

fn boxed(arena: impl Arena + 'static, budget: &Budget) -> Result<Box<dyn Solve>, Stop> {
    Ok(Box::new(Engine::new(arena, budget)?))
}
