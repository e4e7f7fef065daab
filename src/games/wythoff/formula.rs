//! Wythoff's P-positions, by the golden ratio.

use super::{Pair, Wythoff, remoteness};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Formula, LoneRemoteness, Reason, Visit};
use crate::theory::{Fact, Heap, Nimber, Outcome};

const THEOREM: &str = "Wythoff's theorem: the lost pairs are floor(k*phi), floor(k*phi)+k, where \
    phi is the golden ratio";

/// The smaller heap of P-position number k, floor(k * phi); `None` if it is past every heap.
fn lower(k: u64) -> Option<u64> {
    let k = u128::from(k);
    let root = (k * k).checked_mul(5)?.isqrt();
    u64::try_from(k.midpoint(root)).ok().filter(|&heap| heap <= Heap::MAX.0)
}

/// P-position number k, smaller heap first.
pub fn p_position(k: u64) -> Option<Pair> {
    lower(k).map(|small| Pair::new(small, small + k))
}

/// The one heap that makes a P-position beside this one. It may be past `Heap::MAX`.
fn partner(heap: Heap) -> u64 {
    // The lower and upper heaps are complementary sequences. If k of the lower ones are at most
    // `heap`, then either it is the last of those, or it is upper heap number heap - k.
    let (mut k, mut past) = (0, heap.0 + 1);
    while past - k > 1 {
        let middle = k.midpoint(past);
        if lower(middle).is_some_and(|small| small <= heap.0) {
            k = middle;
        } else {
            past = middle;
        }
    }
    if lower(k) == Some(heap.0) { heap.0 + k } else { k }
}

/// What each move to a P-position takes, in ascending order.
pub fn winning_moves(pair: Pair) -> Vec<Pair> {
    let Pair(first, second) = pair;
    let both =
        lower(first.0.abs_diff(second.0)).and_then(|small| first.min(second).0.checked_sub(small));
    let moves = [
        second.0.checked_sub(partner(first)).map(|take| Pair::new(0, take)),
        first.0.checked_sub(partner(second)).map(|take| Pair::new(take, 0)),
        both.map(|take| Pair::new(take, take)),
    ];
    let mut moves: Vec<Pair> =
        moves.into_iter().flatten().filter(|&take| take != Pair::new(0, 0)).collect();
    moves.sort_unstable();
    moves
}

impl Formula<Self> for Wythoff {
    fn fact(&self, state: &Pair, _: &Budget) -> Result<Fact> {
        let Pair(Heap(small), Heap(large)) = state.sorted();
        Ok(Outcome::lost_if(lower(large - small) == Some(small)).into())
    }

    fn reason(&self, _: &Pair) -> Option<Reason> {
        Some(Reason::Theorem(THEOREM))
    }

    fn moves_to(
        &self,
        state: &Pair,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Pair>,
    ) -> Result<bool> {
        if target == Nimber::ZERO {
            winning_moves(*state).into_iter().all(visit);
        }
        Ok(target == Nimber::ZERO)
    }

    fn remoteness(&self, pair: &Pair) -> Option<LoneRemoteness<Pair>> {
        Some(remoteness::lone(*pair))
    }
}
