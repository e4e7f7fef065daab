//! Proves that a monoid and images give the right outcome for every sum, in polynomial time.
//!
//! By induction on the game tree, two things must hold (Plambeck and Siegel, "Misère quotients for
//! impartial games"). No sum that is called lost has a move to another. Every other sum that has a
//! move has one to a sum that is called lost.
//!
//! The first is a test on each heap. For the second, say that a sum is *stuck* beside an element z
//! if its product with z is called won, but none of its moves makes that product lost. X + h is
//! stuck beside z exactly when X is stuck beside Φ(h)z and h is stuck beside Φ(X)z. This depends on
//! X only through Φ(X), so it is enough to collect the pairs (Φ(X), z) by a graph search. The proof
//! fails if some sum is stuck beside the identity.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Element, HeapGame, Monoid, OptionGroup};
use crate::base::budget::{Budget, Stop};
use crate::theory::Heap;
use crate::theory::misere::meter::{ENTRY_BYTES, Meter};

/// A set of elements.
pub type Elements = FixedBitSet;

/// The proof for the heaps that have been admitted so far, in any order.
pub struct Proof {
    order: usize,
    /// The whole multiplication table, row by row.
    products: Vec<Element>,
    /// For each element, the factors that make it lost.
    lost_beside: Vec<Elements>,
    /// For each element, the factors beside which some heap with that image is stuck.
    stuck_heaps: Vec<Elements>,
    /// The same for sums of one or more heaps.
    stuck_sums: Vec<Elements>,
    /// For each element, the ways to write it as the image of a stuck heap times a factor.
    factorings: Vec<Vec<(Element, Element)>>,
    in_factorings: Elements,
    /// The images of the splits of a total into a number of parts.
    splits: FxHashMap<(Heap, usize), Elements>,
    pub meter: Meter,
}

impl Proof {
    pub fn new(monoid: &Monoid, budget: &Budget) -> Result<Self, Stop> {
        let order = monoid.order();
        let mut meter = Meter::new(budget);
        meter.keep(order * (order * size_of::<Element>() + 3 * order / 8 + 3 * ENTRY_BYTES))?;
        let mut products = Vec::with_capacity(order * order);
        products.extend(monoid.elements());
        for (rest, last) in monoid.elements().filter_map(|element| monoid.factors(element)) {
            meter.work(order)?;
            let (start, action) = (products.len(), monoid.action(last));
            products.extend_from_within(rest.index() * order..(rest.index() + 1) * order);
            products[start..].iter_mut().for_each(|product| *product = action[product.index()]);
        }
        let empty = Elements::with_capacity(order);
        let mut lost = empty.clone();
        lost.extend(monoid.p_portion().map(Element::index));
        let mut lost_beside = vec![empty.clone(); order];
        for (factors, row) in lost_beside.iter_mut().zip(products.chunks(order)) {
            meter.work(order)?;
            factors.extend((0..order).filter(|&factor| lost[row[factor].index()]));
        }
        Ok(Self {
            order,
            products,
            lost_beside,
            stuck_heaps: vec![empty.clone(); order],
            stuck_sums: vec![empty.clone(); order],
            factorings: vec![Vec::new(); order],
            in_factorings: empty,
            splits: FxHashMap::default(),
            meter,
        })
    }

    /// Admits the heaps from 0 on with these images, and returns the first that is refused.
    pub fn first_refused(
        &mut self,
        game: &dyn HeapGame,
        images: &[Element],
    ) -> Result<Option<Heap>, Stop> {
        for heap in (0..images.len() as u64).map(Heap) {
            if !self.admit(game, heap, images)? {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    /// Adds a heap to the proof. If its image is wrong, the proof stays as it was.
    pub fn admit(
        &mut self,
        game: &dyn HeapGame,
        heap: Heap,
        images: &[Element],
    ) -> Result<bool, Stop> {
        let image = images[heap.0 as usize];
        match self.winning_factors(game, heap, images)? {
            Some(winning) => self.admit_as(image, &winning),
            None => Ok(image == Element::IDENTITY),
        }
    }

    /// Adds the heap after those that have images, if some element can be its image.
    pub fn admit_next(
        &mut self,
        game: &dyn HeapGame,
        images: &[Element],
    ) -> Result<Option<Element>, Stop> {
        let Some(winning) = self.winning_factors(game, Heap(images.len() as u64), images)? else {
            return Ok(Some(Element::IDENTITY));
        };
        self.meter.work(self.order)?;
        for image in (0..self.order as u16).map(Element) {
            if self.admit_as(image, &winning)? {
                return Ok(Some(image));
            }
        }
        Ok(None)
    }

    /// The factors beside which the heap has a winning move, or `None` if it has no move at all.
    fn winning_factors(
        &mut self,
        game: &dyn HeapGame,
        heap: Heap,
        images: &[Element],
    ) -> Result<Option<Elements>, Stop> {
        let mut options = Elements::with_capacity(self.order);
        game.visit_groups(heap, &mut |group| {
            match group {
                OptionGroup::One(parts) => {
                    let times =
                        |product, part: &Heap| self.row(product)[images[part.0 as usize].index()];
                    options.insert(parts.iter().fold(Element::IDENTITY, times).index());
                }
                OptionGroup::Splits { total, parts } => {
                    options.union_with(self.split_images(total, parts, images)?);
                }
            }
            self.meter.work(1)
        })?;
        let mut winning = Elements::with_capacity(self.order);
        options.ones().for_each(|option| winning.union_with(&self.lost_beside[option]));
        Ok((!options.is_clear()).then_some(winning))
    }

    fn split_images(
        &mut self,
        total: Heap,
        parts: usize,
        images: &[Element],
    ) -> Result<&Elements, Stop> {
        if !self.splits.contains_key(&(total, parts)) {
            let size = total.0 as usize;
            let mut occurs = vec![false; self.order];
            for first in 1..=size / parts {
                if parts == 2 {
                    occurs[self.row(images[first])[images[size - first].index()].index()] = true;
                    continue;
                }
                let rest = Heap((size - first) as u64);
                let others = self.split_images(rest, parts - 1, images)?.clone();
                let row = self.row(images[first]);
                others.ones().for_each(|other| occurs[row[other].index()] = true);
                self.meter.work(self.order / 8)?;
            }
            self.meter.work(size)?;
            self.meter.keep(ENTRY_BYTES + self.order / 8)?;
            let found = (0..self.order).filter(|&element| occurs[element]).collect();
            self.splits.insert((total, parts), found);
        }
        Ok(&self.splits[&(total, parts)])
    }

    fn row(&self, element: Element) -> &[Element] {
        &self.products[element.index() * self.order..][..self.order]
    }

    fn admit_as(&mut self, image: Element, winning: &Elements) -> Result<bool, Stop> {
        if !winning.is_disjoint(&self.lost_beside[image.index()]) {
            return Ok(false);
        }
        // Where a known sum with this image is stuck as well, the heap brings nothing new.
        let mut stuck = winning | &self.lost_beside[image.index()];
        stuck.union_with(&self.stuck_sums[image.index()]);
        stuck.toggle_range(..);
        if stuck.is_clear() {
            return Ok(true);
        }
        // Most wrong images already fail in a sum that holds the heap once.
        if stuck.ones().any(|factor| self.stuck_sums[factor][image.index()]) {
            return Ok(false);
        }
        self.list_factorings(image)?;
        let mut added: Vec<_> =
            stuck.ones().map(|factor| (image, Element(factor as u16))).collect();
        self.stuck_heaps[image.index()].union_with(&stuck);
        self.stuck_sums[image.index()].union_with(&stuck);
        let admitted = self.extend_stuck_sums(&mut added);
        if admitted != Ok(true) {
            self.stuck_heaps[image.index()].difference_with(&stuck);
            for (sum, factor) in added {
                self.stuck_sums[sum.index()].remove(factor.index());
            }
        }
        admitted
    }

    fn list_factorings(&mut self, image: Element) -> Result<(), Stop> {
        if !self.in_factorings[image.index()] {
            self.meter.keep(2 * self.order * size_of::<(Element, Element)>())?;
            self.in_factorings.insert(image.index());
            for factor in 0..self.order {
                let product = self.row(image)[factor];
                self.factorings[product.index()].push((image, Element(factor as u16)));
            }
        }
        Ok(())
    }

    /// Adds heaps to the newly stuck sums in every way, and returns whether the proof still holds.
    ///
    /// Older sums need not be extended, since any sum with the new heap can be written from it on.
    fn extend_stuck_sums(&mut self, added: &mut Vec<(Element, Element)>) -> Result<bool, Stop> {
        let mut done = 0;
        while let Some(&(sum, beside)) = added.get(done) {
            if beside == Element::IDENTITY {
                return Ok(false);
            }
            done += 1;
            let factorings = &self.factorings[beside.index()];
            self.meter.work(factorings.len())?;
            self.meter.has_room(2 * size_of_val(&added[..]))?;
            let row = &self.products[sum.index() * self.order..][..self.order];
            for &(heap, factor) in factorings {
                let longer = row[heap.index()];
                if self.stuck_heaps[heap.index()][row[factor.index()].index()]
                    && !self.stuck_sums[longer.index()].put(factor.index())
                {
                    added.push((longer, factor));
                }
            }
        }
        Ok(true)
    }
}
