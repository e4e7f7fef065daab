//! The remoteness of every shape within one shape.
//!
//! This is the sieve for P-positions, with a number of moves in place of each mark. In rank order,
//! a shape that nothing has marked is a P-position, and lasts one move longer than its slowest
//! option. It then offers that number, plus one, to each shape that can be bitten down to it, and
//! those keep the least offer. Only P-positions cost any work, and they are rare.

use super::options::option_ranks;
use super::subshapes::Subshapes;
use crate::base::budget::{Budget, Cost, Stop};
use crate::base::error::Result;
use crate::games::chomp::{Bite, Board, Length, Rank, Shape};
use crate::games::traits::LoneRemoteness;
use crate::theory::Remoteness;

/// A longer game needs two arms of over 32,000 squares, and so more than 10^9 shapes.
type Moves = u16;

const UNMARKED: Moves = Moves::MAX;

pub fn lone(shape: &Shape, budget: &Budget) -> Result<LoneRemoteness<Bite>> {
    let sieve = RemotenessSieve::new(shape, budget)?;
    let (remoteness, whole) = (sieve.of(shape), shape.clone());
    let after = move |bite: &Bite| sieve.of(&whole.bitten(*bite));
    Ok(LoneRemoteness::new(remoteness, shape.bites(), after))
}

/// The remoteness of a shape, and of each shape that bites can make of it.
struct RemotenessSieve {
    is_transposed: bool,
    within: Subshapes,
    by_rank: Vec<Moves>,
}

fn cost(shapes: f64) -> Cost {
    Cost::new(shapes * size_of::<Moves>() as f64, shapes * 2e-9)
}

impl RemotenessSieve {
    fn new(shape: &Shape, budget: &Budget) -> Result<Self, Stop> {
        let turned = shape.landscape();
        // A rectangle within the shape bounds its cost from below, before anything is allocated.
        let (mut rows, mut squares) = (0, 0.0);
        for run in turned.runs() {
            rows += run.rows;
            squares += run.rows as f64 * run.length as f64;
            let inside = Board::new(rows, run.length).shape_count().ok_or(Stop::Memory)?;
            budget.affords(cost(inside as f64 + 8.0 * squares))?;
        }
        let within = Subshapes::new(&turned);
        budget.affords(cost(within.count() as f64 + 8.0 * squares))?;
        let by_rank = vec![UNMARKED; within.count() as usize];
        let mut sieve = Self { is_transposed: shape.bounding_box().is_tall(), within, by_rank };
        sieve.fill(rows as usize, budget)?;
        Ok(sieve)
    }

    /// The remoteness of a shape within the one that was sieved.
    fn of(&self, shape: &Shape) -> Remoteness {
        let lengths =
            if self.is_transposed { shape.transposed().lengths() } else { shape.lengths() };
        let weights =
            lengths.iter().enumerate().map(|(row, &length)| self.within.weight(row, length));
        Remoteness(self.by_rank[weights.sum::<Rank>() as usize].into())
    }

    fn fill(&mut self, rows: usize, budget: &Budget) -> Result<(), Stop> {
        let Self { within, by_rank, .. } = self;
        let (mut lengths, mut stack): (Vec<Length>, _) = (vec![0; rows], Vec::new());
        // Rank 0 is the empty board, which no move leaves.
        for rank in 1..by_rank.len() {
            budget.check_at(rank as u64)?;
            if by_rank[rank] != UNMARKED {
                continue;
            }
            within.unrank(rank as Rank, &mut lengths);
            let options = option_ranks(&Shape::from_lengths(&lengths), |row, length| {
                within.weight(row, length)
            });
            let slowest = options.iter().map(|&(option, _)| by_rank[option as usize] + 1).max();
            let moves = slowest.unwrap_or(0);
            if moves >= UNMARKED - 1 {
                return Err(Stop::Memory);
            }
            by_rank[rank] = moves;
            within.for_each_parent(rank as Rank, &lengths, &mut stack, |parent| {
                let fastest = &mut by_rank[parent as usize];
                *fastest = (*fastest).min(moves + 1);
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Limits;
    use crate::theory::{ImpartialGame, Play, Solver};

    struct Rules;

    impl ImpartialGame for Rules {
        type Position = Shape;

        fn options(&self, shape: &Shape) -> impl Iterator<Item = Vec<Shape>> {
            shape.bites().map(|bite| vec![shape.bitten(bite)])
        }
    }

    #[test]
    fn the_sieve_agrees_with_search() {
        let (mut solver, mut random) = (Solver::new(Rules), fastrand::Rng::with_seed(15));
        for _ in 0..200 {
            let mut lengths: Vec<Length> =
                (0..random.usize(1..8)).map(|_| random.usize(1..8)).collect();
            lengths.sort_unstable_by(|a, b| b.cmp(a));
            let shape = Shape::from_lengths(&lengths);
            let sieve = RemotenessSieve::new(&shape, &Budget::unlimited()).unwrap();
            for part in shape.bites().map(|bite| shape.bitten(bite)).chain([shape.clone()]) {
                let expected =
                    solver.remoteness(std::slice::from_ref(&part), Play::Normal).unwrap();
                assert_eq!(Some(sieve.of(&part)), expected, "{part} within {shape}");
            }
        }
    }

    #[test]
    fn a_huge_board_is_refused_before_anything_is_allocated() {
        for board in [Board::new(30, 30), Board::new(1, 1 << 60), Board::new(1 << 40, 1 << 40)] {
            let sieve =
                RemotenessSieve::new(&Shape::full(board), &Budget::start(Limits::default()));
            assert_eq!(sieve.err(), Some(Stop::Memory));
        }
    }
}
