//! Grows a quotient heap by heap, and keeps it proved at every step.
//!
//! Most heaps act like an element that is already there, and only have to pass the proof. For any
//! other heap the monoid is computed again. The exact solver is too slow for thousands of heaps, so
//! it gets only a *core* of them. In the core's options every other heap is replaced by the word of
//! its old image. That is a guess, so the result must pass the proof for all heaps. Those that fail
//! join the core, and the solver runs again.

use std::collections::BTreeSet;

use bytesize::ByteSize;
use rustc_hash::FxHashSet;

use super::proof::Proof;
use super::solver::{Options, Solver, Unsolved};
use super::{Element, HeapGame, Monoid, Quotient};
use crate::base::budget::{Budget, Stop};
use crate::theory::Heap;
use crate::theory::misere::meter::{ENTRY_BYTES, Meter};

/// A wrong guess can have an infinite quotient where the game has a finite one. So a guess is
/// dropped after this many slices. Then the limit doubles, and fewer heaps are guessed.
const FIRST_SLICE_LIMIT: usize = 32;

/// Computes quotients of more and more heaps. After any error it can go on where it was.
pub struct QuotientBuilder {
    quotient: Quotient,
    /// `None` until the heaps of the quotient have been admitted.
    proof: Option<Proof>,
    core: BTreeSet<Heap>,
    /// No heap below this is guessed.
    exact_below: Heap,
    solver: Solver,
}

impl Default for QuotientBuilder {
    fn default() -> Self {
        Self::resume(Quotient { monoid: Monoid::trivial(), images: Vec::new(), period: None })
    }
}

impl QuotientBuilder {
    /// Resumes from a quotient. It is checked first, and dropped if it is wrong.
    pub fn resume(quotient: Quotient) -> Self {
        Self {
            core: quotient.generator_heaps().into_iter().collect(),
            quotient: Quotient { period: None, ..quotient },
            proof: None,
            exact_below: Heap(0),
            solver: Solver::default(),
        }
    }

    /// The quotient of the heaps that have been added.
    pub fn quotient(&self) -> &Quotient {
        &self.quotient
    }

    /// Roughly how much memory it holds.
    pub fn memory(&self) -> ByteSize {
        self.solver.meter.used() + self.proof_memory()
    }

    fn proof_memory(&self) -> ByteSize {
        self.proof.as_ref().map_or(ByteSize(0), |proof| proof.meter.used())
    }

    /// Adds heaps until there are `heaps` of them. With an infinite quotient only the budget ends it.
    pub fn extend(&mut self, game: &dyn HeapGame, heaps: u64, budget: &Budget) -> Result<(), Stop> {
        while (self.quotient.images.len() as u64) < heaps {
            let beside_solver = budget.less_memory(self.solver.meter.used());
            let Some(proof) = &mut self.proof else {
                self.prove_resumed(game, &beside_solver)?;
                continue;
            };
            proof.meter.renew(&beside_solver);
            proof.meter.keep(2 * size_of::<Element>())?;
            match proof.admit_next(game, &self.quotient.images)? {
                Some(image) => self.quotient.images.push(image),
                None => self.solve_with_next(game, budget)?,
            }
        }
        Ok(())
    }

    fn prove_resumed(&mut self, game: &dyn HeapGame, budget: &Budget) -> Result<(), Stop> {
        let reduced = self.quotient.restricted(u64::MAX, budget)?;
        let mut proof = Proof::new(&reduced.monoid, budget)?;
        if reduced == self.quotient && proof.first_refused(game, &reduced.images)?.is_none() {
            self.proof = Some(proof);
        } else {
            *self = Self::default();
        }
        Ok(())
    }

    /// Adds a heap that acts like no element of the monoid.
    fn solve_with_next(&mut self, game: &dyn HeapGame, budget: &Budget) -> Result<(), Stop> {
        let budget = &budget.less_memory(self.proof_memory());
        let next = Heap(self.quotient.images.len() as u64);
        self.core.insert(next);
        loop {
            let exact = (0..next.min(self.exact_below).0).map(Heap);
            self.core.extend(exact.filter(|&heap| has_move(game, heap)));
            let core: Vec<Heap> = self.core.iter().copied().collect();
            let guess = Guess::new(&self.quotient, &core);
            let is_exact = next <= self.exact_below;
            let slice_limit = FIRST_SLICE_LIMIT.max(2 * self.exact_below.0 as usize);
            let max_slices = if is_exact { Monoid::MAX_ORDER } else { slice_limit };
            let options = guess.options(game, &budget.less_memory(self.solver.meter.used()))?;
            let (monoid, core_images) = match self.solver.quotient(options, max_slices, budget) {
                Ok(solved) => solved,
                Err(Unsolved::Stopped(stop)) => return Err(stop),
                Err(Unsolved::NoCycle) if is_exact => return Err(Stop::Memory),
                Err(Unsolved::NoCycle) => {
                    self.exact_below = Heap(slice_limit as u64);
                    continue;
                }
            };
            let images = guess.images(&monoid, &core_images);
            let mut proof = Proof::new(&monoid, &budget.less_memory(self.solver.meter.used()))?;
            let refused = self.refused_heaps(game, &mut proof, &images)?;
            if refused.is_empty() {
                self.quotient = Quotient { monoid, images, period: None };
                self.proof = Some(proof);
                return Ok(());
            }
            self.core.extend(refused);
        }
    }

    /// The first few heaps outside the core that were guessed wrong.
    fn refused_heaps(
        &self,
        game: &dyn HeapGame,
        proof: &mut Proof,
        images: &[Element],
    ) -> Result<Vec<Heap>, Stop> {
        for &heap in &self.core {
            assert!(proof.admit(game, heap, images)?, "the solver's own heaps pass the proof");
        }
        let mut refused = Vec::new();
        for heap in (0..images.len() as u64).map(Heap).filter(|heap| !self.core.contains(heap)) {
            if !proof.admit(game, heap, images)? {
                refused.push(heap);
                // Later heaps may fail only because of these.
                if refused.len() > self.core.len() / 2 {
                    break;
                }
            }
        }
        Ok(refused)
    }
}

/// An error ends the listing at the first option.
fn has_move(game: &dyn HeapGame, heap: Heap) -> bool {
    game.visit_options(heap, &mut |_| Err(Stop::Interrupted)).is_err()
}

/// The game of the core alone, in which every other heap is taken to be a sum of core heaps.
struct Guess<'a> {
    old: &'a Quotient,
    /// Ascending. The last is the new heap.
    core: &'a [Heap],
    /// The place in the core of each old generator.
    generators: Vec<usize>,
}

impl<'a> Guess<'a> {
    fn new(old: &'a Quotient, core: &'a [Heap]) -> Self {
        let place = |heap| core.partition_point(|&other| other < heap);
        Self { old, core, generators: old.generator_heaps().into_iter().map(place).collect() }
    }

    /// Appends the places of the core heaps that stand for `heap`. None of them is larger than it.
    fn spell(&self, heap: Heap, places: &mut Vec<usize>) {
        if let Ok(place) = self.core.binary_search(&heap) {
            places.push(place);
        } else {
            let letters = self.old.monoid.letters(self.old.images[heap.0 as usize]);
            places.extend(letters.map(|letter| self.generators[letter.0]));
        }
    }

    fn options(&self, game: &dyn HeapGame, budget: &Budget) -> Result<Vec<Options>, Stop> {
        let mut meter = Meter::new(budget);
        let options_of = |&heap: &Heap| {
            let (mut distinct, mut places) = (FxHashSet::default(), Vec::new());
            game.visit_options(heap, &mut |parts| {
                places.clear();
                parts.iter().for_each(|&part| self.spell(part, &mut places));
                places.sort_unstable();
                if !distinct.contains(&places) {
                    meter.keep(ENTRY_BYTES + size_of_val(&places[..]))?;
                    distinct.insert(places.clone());
                }
                meter.work(places.len())
            })?;
            let mut options: Options = distinct.into_iter().collect();
            options.sort_unstable();
            Ok(options)
        };
        self.core.iter().map(options_of).collect()
    }

    /// The images of the old heaps and the new one, given those of the core.
    fn images(&self, monoid: &Monoid, core_images: &[Element]) -> Vec<Element> {
        let mut places = Vec::new();
        let image = |heap| {
            places.clear();
            self.spell(Heap(heap), &mut places);
            monoid.product_of(places.iter().map(|&place| core_images[place]))
        };
        (0..=self.old.images.len() as u64).map(image).collect()
    }
}
