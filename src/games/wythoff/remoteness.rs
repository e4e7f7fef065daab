//! The remoteness of Wythoff's game, at any size.
//!
//! The heaps of P-position number k differ by k. Every win leads to an earlier P-position, so it
//! lasts at most 2k moves. It does last that long: once the loser has taken one counter from the
//! larger heap, the only winning reply leads to P-position number k - 1.

use super::{Pair, Wythoff};
use crate::games::traits::LoneRemoteness;
use crate::theory::Remoteness;

pub fn lone(pair: Pair) -> LoneRemoteness<Pair> {
    let mut candidates = Wythoff::CLASSIC.winning_moves(pair);
    if candidates.is_empty() {
        // Taking one or two from the second heap always resists as long as any move does.
        candidates.extend(Wythoff::CLASSIC.takes(pair).take(2));
    }
    let after = move |take: &Pair| remoteness(pair.less(*take));
    LoneRemoteness::new(remoteness(pair), candidates, after)
}

fn remoteness(pair: Pair) -> Remoteness {
    let if_lost = |Pair(first, second): Pair| 2 * u128::from(first.0.abs_diff(second.0));
    let wins =
        Wythoff::CLASSIC.winning_moves(pair).into_iter().map(|take| 1 + if_lost(pair.less(take)));
    Remoteness(wins.min().unwrap_or(if_lost(pair)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::{ImpartialGame, Play, Solver};

    struct Rules;

    impl ImpartialGame for Rules {
        type Position = Pair;

        fn options(&self, pair: &Pair) -> impl Iterator<Item = Vec<Pair>> {
            Wythoff::CLASSIC.takes(*pair).map(|take| vec![pair.less(take)])
        }
    }

    #[test]
    fn the_formula_agrees_with_search() {
        let mut solver = Solver::new(Rules);
        for pair in (0..40 * 40).map(|index| Pair::new(index / 40, index % 40)) {
            let expected = solver.remoteness(&[pair], Play::Normal).unwrap();
            assert_eq!(Some(remoteness(pair)), expected, "{pair}");
            let is_best = |take: &Pair| remoteness(pair).is_kept_by(remoteness(pair.less(*take)));
            assert_eq!(lone(pair).best, Wythoff::CLASSIC.takes(pair).find(is_best), "{pair}");
        }
    }
}
