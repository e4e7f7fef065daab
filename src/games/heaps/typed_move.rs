//! Moves in a heap of counters, as players say them.

use super::{HeapMove, HeapRules};
use crate::notation::TypedMove;
use crate::theory::Heap;

/// Words which show that a move is meant for another game of a sum.
const OTHER_GAMES: [&str; 9] =
    ["bite", "pin", "pawn", "column", "both", "first", "second", "left ", "down"];

/// The move that the player means. It may not be legal.
pub fn read(rules: &HeapRules, Heap(heap): Heap, typed: &TypedMove<'_>) -> Option<HeapMove> {
    if OTHER_GAMES.iter().any(|word| typed.says(word)) {
        return None;
    }
    let leaving = |left: &[u64]| {
        let mut left = left.to_vec();
        left.sort_unstable();
        let take = left.iter().try_fold(heap, |rest, &part| rest.checked_sub(part))?;
        Some(HeapMove::new(take, &left))
    };
    let is_take = typed.says("take") || typed.says("remove");
    match typed.numbers[..] {
        [] => None,
        [_] if typed.says(">") => None,
        [number] => {
            let rest = heap.checked_sub(number)?;
            let taking = leaving(&[rest]);
            // Where that many cannot be taken, a bare number splits them off.
            if is_take || taking.as_ref().is_some_and(|step| rules.allows(step)) {
                taking
            } else {
                leaving(&[number, rest])
            }
        }
        [take, ref left @ ..] if is_take && typed.says("leav") && !typed.says("from") => {
            leaving(left).filter(|step| step.take() == Heap(take))
        }
        [take, from, ref left @ ..] if is_take || typed.says("from") => {
            let step =
                if left.is_empty() { leaving(&[heap.checked_sub(take)?]) } else { leaving(left) };
            step.filter(|step| from == heap && step.take() == Heap(take))
        }
        ref parts
            if typed.says("+") && !typed.says(">") && !typed.says("=") && !typed.says("into") =>
        {
            leaving(parts)
        }
        [from, ref left @ ..] if from == heap => leaving(left),
        ref parts if !typed.says(">") => leaving(parts).filter(|step| step.take() == Heap(0)),
        _ => None,
    }
}
