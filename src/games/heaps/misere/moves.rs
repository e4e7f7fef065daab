//! The winning moves of a heap of any size, from a quotient that covers it.

use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{HeapMove, HeapRules, Removal};
use crate::theory::misere::{Element, Quotient};
use crate::theory::{Heap, Outcome, Period};

/// Visits in order the moves that leave a lost sum beside `others`, while `visit` wants more.
pub fn winning_moves(
    rules: &HeapRules,
    quotient: &Quotient,
    heap: Heap,
    others: Element,
    budget: &Budget,
    visit: &mut dyn FnMut(HeapMove) -> bool,
) -> Result<(), Stop> {
    let mut scan = Scan { quotient, budget, unchecked: 0, visit, is_done: false };
    for removal in rules.removals(heap) {
        if let Some(period) = quotient.period()
            && removal.rest > 0
            && removal.digit.allows_any_sizes()
        {
            scan.split(removal, period, &mut Vec::new(), others)?;
        } else {
            for step in removal.moves() {
                if scan.is_lost(others, step.leave())? && !scan.offer(step) {
                    break;
                }
            }
        }
        if scan.is_done {
            break;
        }
    }
    Ok(())
}

struct Scan<'a> {
    quotient: &'a Quotient,
    budget: &'a Budget,
    unchecked: usize,
    visit: &'a mut dyn FnMut(HeapMove) -> bool,
    is_done: bool,
}

impl Scan<'_> {
    fn times(&mut self, product: Element, heaps: &[Heap]) -> Result<Element, Stop> {
        self.unchecked += 1 + heaps.len();
        self.budget.check_if_due(&mut self.unchecked)?;
        let image = self.quotient.image_of_sum(heaps.iter().copied());
        let image = image.expect("a quotient that covers a heap covers all smaller ones");
        Ok(self.quotient.monoid().product(product, image))
    }

    fn is_lost(&mut self, product: Element, heaps: &[Heap]) -> Result<bool, Stop> {
        Ok(self.quotient.monoid().outcome(self.times(product, heaps)?) == Outcome::P)
    }

    fn offer(&mut self, step: HeapMove) -> bool {
        self.is_done = !(self.visit)(step);
        !self.is_done
    }

    /// Tries the moves whose smallest heaps are `parts`, and returns whether any of them wins.
    ///
    /// A win with a part past the preperiod is also a win with one period of counters moved from
    /// that part to the largest. So after a whole period of sizes without a win, none follows.
    fn split(
        &mut self,
        removal: Removal,
        period: Period,
        parts: &mut Vec<u64>,
        product: Element,
    ) -> Result<bool, Stop> {
        let rest = removal.rest - parts.iter().sum::<u64>();
        let least = parts.last().copied().unwrap_or(1);
        let mut after_last_win = least;
        let placed = parts.len() as u64;
        if let Some(fewest) = removal.digit.counts().least_above(placed + 1) {
            for part in least..=rest / (fewest - placed) {
                if self.is_done || part >= after_last_win.max(period.preperiod.0) + period.length {
                    break;
                }
                let product = self.times(product, &[Heap(part)])?;
                parts.push(part);
                if self.split(removal, period, parts, product)? {
                    after_last_win = part + 1;
                }
                parts.pop();
            }
        }
        let wins_unsplit = !self.is_done
            && removal.digit.leaves(parts.len() + 1)
            && self.is_lost(product, &[Heap(rest)])?;
        if wins_unsplit {
            self.offer(HeapMove::new(removal.take, &[parts, &[rest][..]].concat()));
        }
        Ok(wins_unsplit || after_last_win > least)
    }
}
