//! Finding the moves to a given value, in order, where digits are generalised.
//!
//! A heap can have exponentially many splits, so the walk over them is cut short in two ways. With
//! a period, a part stops growing once a whole period of its sizes has had no hit. Without one, a
//! long walk builds the knapsack, which tells when the counters that are left cannot help.

use super::knapsack::{Knapsack, equal_splits};
use super::{Index, Values};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{Code, GeneralDigit, HeapMove, Partitions, Removal, Visit};
use crate::theory::{Heap, Nimber, Period};

/// Most walks end sooner than this, and the knapsack would cost more than it saves.
const STEPS_BEFORE_KNAPSACK: u64 = if cfg!(test) { 40 } else { 1 << 20 };

/// The values that the search reads: up to the heap, or through one period.
pub struct MoveSearch<'a> {
    pub code: &'a Code<GeneralDigit>,
    pub values: &'a Values,
    pub period: Option<Period>,
    pub budget: &'a Budget,
}

/// The state of the walk for the part in one place of a split.
#[derive(Clone, Copy)]
struct Place {
    /// The value that this part and the later ones must have together.
    wanted: Nimber,
    /// No size from this one on has had a hit.
    no_hit_from: u64,
}

impl MoveSearch<'_> {
    /// Calls `visit` with each move, until it returns `false`.
    pub fn moves_to(
        &self,
        heap: Heap,
        target: Nimber,
        visit: &mut dyn FnMut(HeapMove) -> bool,
    ) -> Result<(), Stop> {
        let many_heaps = self.code.any_digit().distinct.least_above(3).is_some();
        let can_use_knapsack = many_heaps && self.period.is_none();
        let (mut steps, mut unchecked) = (0, 0);
        let mut knapsack = None;
        for (take, digit) in self.code.takes(heap) {
            let removal = Removal::new(heap, take, digit);
            let mut walk = Partitions::new(removal);
            let mut places = vec![Place { wanted: target, no_hit_from: 1 }];
            while let Some(found) = walk.advance() {
                steps += 1;
                unchecked += if let Visit::Split(step) = &found { step.leave().len() } else { 1 };
                self.budget.check_if_due(&mut unchecked)?;
                if steps >= STEPS_BEFORE_KNAPSACK && knapsack.is_none() && can_use_knapsack {
                    knapsack = Some(self.knapsack(heap)?);
                }
                match found {
                    Visit::Prefix => self.enter(&mut walk, &mut places, digit, knapsack.as_ref()),
                    Visit::Split(step) if self.value_after(&step) == target => {
                        for (place, size) in places.iter_mut().zip(walk.parts()) {
                            place.no_hit_from = size + 1;
                        }
                        if !visit(step) {
                            return Ok(());
                        }
                    }
                    Visit::Split(_) => {}
                }
            }
            unchecked += 1;
            self.budget.check_if_due(&mut unchecked)?;
            if removal
                .unsplit()
                .is_some_and(|step| self.value_after(&step) == target && !visit(step))
            {
                break;
            }
        }
        Ok(())
    }

    /// Notes the part that the walk has just placed, or has the walk skip it.
    fn enter(
        &self,
        walk: &mut Partitions,
        places: &mut Vec<Place>,
        digit: GeneralDigit,
        knapsack: Option<&Knapsack>,
    ) {
        let placed = walk.parts().len();
        places.truncate(placed);
        let (place, size) = (places[placed - 1], walk.parts()[placed - 1]);
        // A hit here would also be one with a period's worth of this part moved to the largest.
        let is_exhausted =
            |period: Period| size >= place.no_hit_from.max(period.preperiod.0) + period.length;
        let wanted = place.wanted + self.value(size);
        if self.period.is_some_and(is_exhausted) {
            walk.skip_larger();
        } else if knapsack.is_some_and(|knapsack| !self.can_finish(knapsack, digit, walk, wanted)) {
            walk.skip();
        } else {
            places.push(Place { wanted, no_hit_from: size });
        }
    }

    /// Whether the counters that are left can have this value, if they may be in parts of any size.
    fn can_finish(
        &self,
        knapsack: &Knapsack,
        digit: GeneralDigit,
        walk: &Partitions,
        wanted: Nimber,
    ) -> bool {
        let (placed, left) = (walk.parts().len() as u64, walk.left() as Index);
        let mut equal =
            equal_splits(digit.varied.after(placed), left, |heap| self.values.get(heap));
        self.values.nimber(left) == wanted
            || knapsack.has(digit, placed, left, wanted.0)
            || equal.any(|value| u64::from(value) == wanted.0)
    }

    fn knapsack(&self, heap: Heap) -> Result<Knapsack, Stop> {
        let mut knapsack =
            Knapsack::new(self.code.fixed().iter().chain(self.code.cycle()).copied());
        knapsack.reach(heap.0 as Index, |heap| self.values.get(heap), self.budget)?;
        Ok(knapsack)
    }

    fn value(&self, heap: u64) -> Nimber {
        let heap = self.period.map_or(heap, |period| period.reduce(Heap(heap)).0);
        self.values.nimber(heap as Index)
    }

    fn value_after(&self, step: &HeapMove) -> Nimber {
        step.leave().iter().map(|heap| self.value(heap.0)).sum()
    }
}
