//! The moves, on a board or on a graph alike.

use std::cmp::Reverse;
use std::sync::Arc;

use super::graph::Graph;
use super::grid::Grid;
use super::{PLACES, Places};
use crate::base::bits::Bits;

/// What a move removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Two neighbours. This is Arc Kayles, which on a board is Cram.
    Arc,
    /// One place and all its neighbours. This is Node Kayles.
    Node,
}

/// The free places of a position. A *piece* is a region that is connected and in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region<B = Places> {
    /// The width of the board, or 0 in a graph.
    pub columns: u16,
    pub places: B,
}

impl<B: Bits> Region<B> {
    pub fn on_grid(grid: Grid, places: B) -> Self {
        Self { columns: grid.columns() as u16, places }
    }

    pub fn on_graph(places: B) -> Self {
        Self { columns: 0, places }
    }

    /// The board of a region that is on one.
    pub fn grid(self) -> Grid {
        Grid::new(self.columns.into())
    }

    pub fn size(self) -> u32 {
        self.places.count()
    }

    /// The same region in narrower sets, if they have room for it and for one more row.
    pub fn narrowed<C: Bits>(self) -> Option<Region<C>> {
        let is_low = || {
            (self.places.resized::<C>() | C::single(0)).last() + u32::from(self.columns)
                < C::CAPACITY
        };
        (self.places.fits::<C>() && is_low()).then(|| self.resized())
    }

    pub fn resized<C: Bits>(self) -> Region<C> {
        Region { columns: self.columns, places: self.places.resized() }
    }
}

/// Evaluates an expression with the region in the narrowest sets that hold it.
macro_rules! narrowest {
    ($region:ident, $expression:expr) => {
        if let Some($region) = $region.narrowed::<u64>() {
            $expression
        } else if let Some($region) = $region.narrowed::<u128>() {
            $expression
        } else {
            $expression
        }
    };
}
pub(super) use narrowest;

/// A move, as the set of the one or two places that the player chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice<B = Places>(pub B);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub rule: Rule,
    /// Without a graph, the game is played on boards.
    pub graph: Option<Arc<Graph>>,
}

impl Rules {
    /// The free places that touch one of `places`.
    pub fn neighbours<B: Bits>(&self, region: Region<B>, places: B) -> B {
        let touching = match &self.graph {
            Some(graph) => graph.neighbours(places),
            None => region.grid().neighbours(places),
        };
        touching & region.places
    }

    /// How many neighbours each place has.
    pub fn degrees<B: Bits>(&self, region: Region<B>) -> impl Iterator<Item = u32> {
        region.places.members().map(move |place| self.neighbours(region, B::single(place)).count())
    }

    /// Every move, in the order of its first place and then of its second.
    pub fn moves<B: Bits>(&self, region: Region<B>) -> impl Iterator<Item = Choice<B>> {
        region.places.members().flat_map(move |place| {
            let chosen = B::single(place);
            let partners = match self.rule {
                Rule::Arc => self.neighbours(region, chosen) & !B::first_n(place),
                Rule::Node => chosen,
            };
            partners.members().map(move |partner| Choice(chosen | B::single(partner)))
        })
    }

    pub fn after<B: Bits>(&self, region: Region<B>, Choice(chosen): Choice<B>) -> Region<B> {
        let removed = match self.rule {
            Rule::Arc => chosen,
            Rule::Node => chosen | self.neighbours(region, chosen),
        };
        Region { places: region.places & !removed, ..region }
    }

    /// The connected parts of a region, as pieces.
    pub fn parts<B: Bits>(&self, region: Region<B>) -> impl Iterator<Item = Region> {
        let mut rest = region.places;
        std::iter::from_fn(move || {
            let places = rest.flood(|reached| self.neighbours(region, reached));
            rest = rest ^ places;
            (!places.is_empty()).then(|| self.canonical(Region { places, ..region }).resized())
        })
    }

    /// The pieces whose sum has the value of the region, the largest first. Two equal pieces add
    /// up to 0, so such pairs are left out.
    pub fn pieces(&self, region: Region) -> Vec<Region> {
        narrowest!(region, self.unpaired_parts(region))
    }

    fn unpaired_parts<B: Bits>(&self, region: Region<B>) -> Vec<Region> {
        let mut pieces = Vec::new();
        for piece in self.parts(region) {
            match pieces.iter().position(|&other| other == piece) {
                Some(twin) => drop(pieces.swap_remove(twin)),
                None => pieces.push(piece),
            }
        }
        pieces.sort_unstable_by_key(|&piece| (Reverse(piece.size()), piece));
        pieces
    }

    /// The pieces that each move leaves, in the order of the moves.
    pub fn options(&self, region: Region) -> Box<dyn Iterator<Item = Vec<Region>> + '_> {
        narrowest!(region, {
            let pieces = move |choice| self.unpaired_parts(self.after(region, choice));
            Box::new(self.moves(region).map(pieces))
        })
    }

    /// Whether this is a piece of this game. Any bits may be asked about.
    pub fn is_piece(&self, region: Region) -> bool {
        let columns = u32::from(region.columns);
        let places = match &self.graph {
            Some(graph) => (columns == 0).then_some(graph.order()),
            None => (1..=PLACES).contains(&columns).then(|| PLACES / columns * columns),
        };
        places.is_some_and(|count| (region.places & !Places::first_n(count)).is_empty())
            && self.pieces(region) == [region]
    }

    /// The one form of a region, which is not empty, among its images.
    pub fn canonical<B: Bits>(&self, region: Region<B>) -> Region<B> {
        match &self.graph {
            Some(graph) => Region::on_graph(graph.canonical(region.places)),
            None => {
                let (grid, places) = region.grid().canonical(region.places);
                Region::on_grid(grid, places)
            }
        }
    }
}
