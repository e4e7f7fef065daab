//! Who wins a lone position, at any size.
//!
//! Every heap is, in one way only, a sum of Fibonacci numbers no two of which are neighbours. A
//! position is lost exactly when the smallest of these terms is more than may be taken (M. J.
//! Whinihan, "Fibonacci Nim", The Fibonacci Quarterly 1, 1963).

use std::iter::successors;

use super::{FibonacciNim, State};
use crate::games::prelude::*;

const THEOREM: &str = "Zeckendorf's theorem: write the heap as a sum of Fibonacci numbers, no \
    two of them neighbours; it is won exactly when the smallest of them may be taken";

/// The terms of the heap's Zeckendorf sum, ascending.
fn terms(Heap(mut rest): Heap) -> Vec<u64> {
    let pairs = successors(Some((1_u64, 2)), |&(a, b)| Some((b, a.checked_add(b)?)));
    let fibonacci: Vec<u64> = pairs.map(|(a, _)| a).take_while(|&term| term <= rest).collect();
    let mut terms = Vec::new();
    for term in fibonacci.into_iter().rev() {
        if term <= rest {
            rest -= term;
            terms.push(term);
        }
    }
    terms.reverse();
    terms
}

/// Every winning move, ascending. It takes the smallest few terms, if the opponent then cannot
/// take the next one.
fn winning_moves(state: State) -> Vec<Heap> {
    let terms = terms(state.heap);
    let mut winning = Vec::new();
    let mut take = 0;
    for (index, term) in terms.iter().enumerate() {
        take += term;
        if take <= state.limit.0 && terms.get(index + 1).is_none_or(|&next| 2 * take < next) {
            winning.push(Heap(take));
        }
    }
    winning
}

impl Formula<Self> for FibonacciNim {
    fn fact(&self, state: &State, _: &Budget) -> Result<Fact> {
        let smallest = terms(state.heap).first().copied();
        Ok(Outcome::lost_if(smallest.is_none_or(|term| term > state.limit.0)).into())
    }

    fn reason(&self, _: &State) -> Option<Reason> {
        Some(Reason::Theorem(THEOREM))
    }

    fn moves_to(
        &self,
        state: &State,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Heap>,
    ) -> Result<bool> {
        if target == Nimber::ZERO {
            winning_moves(*state).into_iter().all(visit);
        }
        Ok(target == Nimber::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_theorem_answers_at_any_size() {
        assert_eq!(winning_moves(State::opening(43)), [Heap(1), Heap(9)]);
        let largest_fibonacci = 7_540_113_804_746_346_429;
        assert_eq!(winning_moves(State::opening(largest_fibonacci)), []);
        assert_eq!(winning_moves(State::opening(largest_fibonacci + 2)), [Heap(2)]);
        let top = State::new(Heap::MAX.0, Heap::MAX.0);
        assert!(winning_moves(top).contains(&Heap::MAX));
        assert!(winning_moves(top).iter().all(|&take| winning_moves(top.after(take)).is_empty()));
    }
}
