//! The P-positions of Wythoff's game, by the golden ratio, and those of `wythoff(a)`.
//!
//! A. S. Fraenkel, "How to beat your Wythoff games' opponent on three fronts", American
//! Mathematical Monthly 89, 1982.

use super::{Pair, Wythoff, remoteness};
use crate::games::prelude::*;
use crate::games::traits::LoneRemoteness;

const THEOREM: &str = "Wythoff's theorem: the lost pairs are floor(k*phi), floor(k*phi)+k, where \
    phi is the golden ratio";
const GENERAL_THEOREM: &str = "Fraenkel's theorem: the lost pairs of wythoff(a) are floor(k*r), \
    floor(k*r)+a*k, where r = (2 - a + sqrt(a^2 + 4))/2";

impl Wythoff {
    /// P-position number k, smaller heap first; `None` if it is past every heap.
    pub(super) fn p_position(self, k: u64) -> Option<Pair> {
        let difference = self.a.checked_mul(k).filter(|&difference| difference <= Heap::MAX.0)?;
        let (k, gap) = (u128::from(k), u128::from(difference));
        let root = (gap * gap).checked_add(4 * k * k)?.isqrt();
        let large = u64::try_from((2 * k + gap).midpoint(root)).ok()?;
        (large <= Heap::MAX.0).then(|| Pair::new(large - difference, large))
    }

    /// The one heap that makes a P-position beside this one. It may be past `Heap::MAX`.
    fn partner(self, heap: Heap) -> u64 {
        // The lower and upper heaps are complementary sequences. If k of the upper ones are at most
        // `heap`, then either it is the last of those, or it is lower heap number heap - k.
        let (mut k, mut past) = (0, heap.0 + 1);
        while past - k > 1 {
            let middle = k.midpoint(past);
            if self.p_position(middle).is_some_and(|Pair(_, upper)| upper <= heap) {
                k = middle;
            } else {
                past = middle;
            }
        }
        match self.p_position(k) {
            Some(Pair(lower, upper)) if upper == heap => lower.0,
            _ => heap.0.saturating_add(self.a.saturating_mul(heap.0 - k)),
        }
    }

    /// What each move to a P-position takes, in ascending order.
    pub(super) fn winning_moves(self, pair: Pair) -> Vec<Pair> {
        let Pair(first, second) = pair;
        // A take from both heaps changes their difference by less than a.
        let below = first.0.abs_diff(second.0) / self.a;
        let near = [below, below + 1].into_iter().filter_map(|k| self.p_position(k));
        let lost = near
            .map(|Pair(Heap(x), Heap(y))| if first <= second { (x, y) } else { (y, x) })
            .chain([(first.0, self.partner(first)), (self.partner(second), second.0)]);
        let takes = lost.filter_map(|(first, second)| pair.taking_to(first, second));
        let mut takes: Vec<Pair> = takes.filter(|&take| self.may_take(pair, take)).collect();
        takes.sort_unstable();
        takes.dedup();
        takes
    }
}

impl Formula<Self> for Wythoff {
    fn fact(&self, state: &Pair, _: &Budget) -> Result<Fact> {
        let k = state.0.0.abs_diff(state.1.0) / self.a;
        Ok(Outcome::lost_if(self.p_position(k) == Some(state.sorted())).into())
    }

    fn reason(&self, _: &Pair) -> Option<Reason> {
        Some(Reason::Theorem(if *self == Self::CLASSIC { THEOREM } else { GENERAL_THEOREM }))
    }

    fn moves_to(
        &self,
        state: &Pair,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Pair>,
    ) -> Result<bool> {
        if target == Nimber::ZERO {
            self.winning_moves(*state).into_iter().all(visit);
        }
        Ok(target == Nimber::ZERO)
    }

    fn remoteness(&self, pair: &Pair) -> Option<LoneRemoteness<Pair>> {
        (*self == Self::CLASSIC).then(|| remoteness::lone(*pair))
    }
}
