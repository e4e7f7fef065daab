//! What the misère quotient of a heap game needs.
//!
//! The periodicity theorems of normal play hold for the images of the heaps too (Plambeck and
//! Siegel, "Misère quotients for impartial games"). Under their conditions, the options of each
//! later heap have the same images as those of the heap one period before it. The proof of a
//! quotient sees no more of a heap than that, so it extends to all heaps.

mod lost_heaps;
mod moves;
#[cfg(test)]
mod tests;

use std::iter::successors;

use self::lost_heaps::lost_heaps_in_words;
use super::solve::Values;
use super::solve::period::Theorem;
use super::{HeapMove, HeapRules};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::traits::{Numbered, Numbering, Visit};
use crate::theory::misere::{Element, HeapGame, OptionGroup, Quotient, VisitGroup, VisitOption};
use crate::theory::{Heap, Nimber, Period};

impl HeapGame for HeapRules {
    fn visit_options(&self, heap: Heap, visit: VisitOption<'_>) -> Result<(), Stop> {
        self.moves(heap).try_for_each(|step| visit(step.leave()))
    }

    fn visit_groups(&self, heap: Heap, visit: VisitGroup<'_>) -> Result<(), Stop> {
        for removal in self.removals(heap) {
            let counts = removal.digit.counts();
            if counts.least_above(1).is_some() && !removal.digit.allows_any_sizes() {
                removal.moves().try_for_each(|step| visit(OptionGroup::One(step.leave())))?;
                continue;
            }
            if let Some(step) = removal.unsplit() {
                visit(OptionGroup::One(step.leave()))?;
            }
            let splits = successors(counts.least_above(1), |&parts| counts.least_above(parts));
            for parts in splits.take_while(|&parts| parts <= removal.rest) {
                visit(OptionGroup::Splits { total: Heap(removal.rest), parts: parts as usize })?;
            }
        }
        Ok(())
    }
}

impl Numbered for HeapRules {
    fn heaps_to_prove(&self, period: Period) -> Option<u64> {
        Theorem::of(self).map(|theorem| theorem.values_needed(period))
    }

    fn prove_period(&self, images: &[Element]) -> Option<Period> {
        let theorem = Theorem::of(self)?;
        theorem.prove(&images.iter().map(|image| Nimber(image.0.into())).collect::<Values>())
    }

    fn lost_in_words(&self, quotient: &Quotient) -> Option<String> {
        Some(lost_heaps_in_words(quotient))
    }
}

impl Numbering<Self> for HeapRules {
    fn number(&self, heap: &Heap) -> Option<Heap> {
        Some(*heap)
    }

    fn state(&self, heap: Heap) -> Heap {
        heap
    }

    fn winning_moves(
        &self,
        _: &Self,
        heap: &Heap,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, HeapMove>,
    ) -> Result<()> {
        self.check_moves_fit(*heap, budget)?;
        Ok(moves::winning_moves(self, quotient, *heap, others, budget, visit)?)
    }
}
