//! What a quotient needs to know of a game.

use crate::base::budget::Stop;
use crate::theory::Heap;

/// One or many options of a heap.
#[derive(Clone, Copy, Debug)]
pub enum OptionGroup<'a> {
    /// The move that leaves these heaps.
    One(&'a [Heap]),
    /// Every move that leaves `parts` positive heaps whose numbers add up to `total`.
    Splits { total: Heap, parts: usize },
}

/// Takes the heaps that one move leaves. An error ends the listing.
pub type VisitOption<'a> = &'a mut dyn FnMut(&[Heap]) -> Result<(), Stop>;

/// Takes a group of options. An error ends the listing.
pub type VisitGroup<'a> = &'a mut dyn FnMut(OptionGroup<'_>) -> Result<(), Stop>;

/// A game whose components are numbered from 0 so that a move leaves only lower numbers.
///
/// They are called heaps, but may be the nodes of any acyclic graph.
pub trait HeapGame {
    fn visit_options(&self, heap: Heap, visit: VisitOption<'_>) -> Result<(), Stop>;

    /// The same options in groups. The work for a group of splits is done once for all heaps.
    fn visit_groups(&self, heap: Heap, visit: VisitGroup<'_>) -> Result<(), Stop> {
        self.visit_options(heap, &mut |option| visit(OptionGroup::One(option)))
    }
}
