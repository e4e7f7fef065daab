//! The Grundy values of Wythoff's game, which have no formula.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use bytesize::ByteSize;

use super::Wythoff;
use crate::base::budget::{Budget, Cost, Stop};
use crate::base::error::Result;
use crate::games::traits::{Chunk, Known, Question, Searcher, SolvedTable, TableValues, Visit};
use crate::games::wythoff::Pair;
use crate::notation::Bound;
use crate::theory::value_set::ValueSet;
use crate::theory::{Fact, Heap, Index, Kind, Nimber, triangle};

/// Yields, for each larger heap in turn, the values beside each smaller heap up to a width.
pub struct Shells {
    width: Heap,
    larger: u64,
    /// By heap: the values of the pairs so far that hold it.
    lines: Vec<ValueSet>,
    /// By smaller heap: the values so far on the diagonal through the next shell.
    diagonals: VecDeque<ValueSet>,
}

impl Shells {
    pub fn new(width: Heap) -> Self {
        Self { width, larger: 0, lines: Vec::new(), diagonals: VecDeque::new() }
    }

    /// The cost of all pairs within this one, without keeping their values.
    pub fn cost(pair: Pair) -> Cost {
        let Pair(Heap(small), Heap(large)) = pair.sorted();
        let (small, large) = (small as f64 + 1.0, large as f64 + 1.0);
        Cost::new(small * large, (small * 2e-9 + large * 1e-12) * large)
    }

    /// The next shell. It starts with the `known` values.
    pub fn next(&mut self, known: &[Nimber]) -> Vec<Nimber> {
        let count = self.larger.min(self.width.0) as usize + 1;
        self.diagonals.push_front(ValueSet::default());
        self.diagonals.truncate(count);
        self.lines.resize_with(count, ValueSet::default);
        let mut own_line = ValueSet::default();
        let mut shell = Vec::with_capacity(count);
        for (smaller, (line, diagonal)) in
            self.lines.iter_mut().zip(&mut self.diagonals).enumerate()
        {
            let given = known.get(smaller).map(|value| value.0.min(2 * self.larger) as u32);
            let value = given.unwrap_or_else(|| ValueSet::mex([line, diagonal, &own_line]));
            [line, diagonal, &mut own_line].into_iter().for_each(|set| set.insert(value));
            shell.push(Nimber(value.into()));
        }
        if self.larger <= self.width.0 {
            self.lines[count - 1] = own_line;
        }
        self.larger += 1;
        shell
    }
}

/// The values of a pair and of all pairs within it.
#[derive(Debug, Default)]
pub struct Grid {
    /// By larger heap, then by smaller heap.
    shells: Vec<Box<[u32]>>,
}

impl Grid {
    fn least_cost(pair: Pair) -> Cost {
        let cost = Shells::cost(pair);
        Cost::new(cost.memory.0 as f64 * 5.0 + pair.sorted().1.0 as f64 * 48.0, cost.least_seconds)
    }

    pub fn solve(pair: Pair, budget: &Budget) -> Result<Self, Stop> {
        let Pair(small, large) = pair.sorted();
        let mut shells = Shells::new(small);
        let next = |_| {
            budget.check().map(|()| shells.next(&[]).iter().map(|value| value.0 as u32).collect())
        };
        Ok(Self { shells: (0..=large.0).map(next).collect::<Result<_, _>>()? })
    }

    /// The smaller heap of the pair that it was solved for.
    pub fn smaller_heap(&self) -> Option<Heap> {
        self.shells.last().map(|shell| Heap(shell.len() as u64 - 1))
    }

    pub fn get(&self, pair: Pair) -> Option<Nimber> {
        let Pair(small, large) = pair.sorted();
        let shell = self.shells.get(usize::try_from(large.0).ok()?)?;
        shell.get(small.0 as usize).map(|&value| Nimber(value.into()))
    }
}

impl Searcher<Wythoff> for Grid {
    fn recall(&self, pair: &Pair) -> Result<Fact> {
        Ok(self.get(*pair).map(Fact::Is).unwrap_or_default())
    }

    fn search(
        &mut self,
        pair: &Pair,
        _: Question,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        if self.get(*pair).is_none() {
            budget.affords(Self::least_cost(*pair))?;
            // The old grid is freed first, so that the two are never in memory together.
            *self = Self::default();
            *self = Self::solve(*pair, budget)?;
        }
        self.recall(pair)
    }

    fn moves_to(
        &mut self,
        pair: &Pair,
        target: Nimber,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
        visit: Visit<'_, Pair>,
    ) -> Result<bool> {
        self.search(pair, Question::Value, stored, budget)?;
        Wythoff::CLASSIC
            .takes(*pair)
            .filter(|&take| self.get(pair.less(take)) == Some(target))
            .all(visit);
        Ok(true)
    }

    fn memory(&self) -> ByteSize {
        let width = self.shells.last().map_or(0, |shell| size_of_val(&**shell) + 48);
        ByteSize((width * self.shells.len()) as u64)
    }

    fn cost(&self, pair: &Pair, _: Question, _: f64) -> Option<Cost> {
        let least = Self::least_cost(*pair);
        Some(Cost { least_seconds: 10.0 * least.least_seconds, ..least })
    }

    fn tables(&self) -> Vec<SolvedTable<'_>> {
        let table =
            |last| SolvedTable { kind: Kind::Values, bound: Bound::Heap(last), known: self };
        self.smaller_heap().map(table).into_iter().collect()
    }
}

/// A grid is a table as far as its smaller heap.
impl Known for Grid {
    fn end(&self) -> Index {
        self.smaller_heap().and_then(triangle::count_to).unwrap_or(0)
    }

    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>> {
        let (larger, _) = triangle::unrank(wanted.start);
        let values = self.shells[larger.0 as usize].to_vec();
        Ok(vec![Chunk::Values { start: triangle::rank(larger, Heap(0)), values }])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Component;
    use crate::testing::plain_solver;

    fn winning_moves(pair: Pair) -> Vec<Pair> {
        Wythoff::CLASSIC.winning_moves(pair)
    }

    #[test]
    fn formula_and_grid_match_the_plain_solver() {
        for (a, width, height) in [(1, 40, 70), (2, 30, 30), (3, 24, 24), (7, 20, 20)] {
            let (rules, mut plain) = (Wythoff { a }, plain_solver());
            let mut value = |pair| plain.value(&Component::Wythoff(rules, pair)).unwrap();
            for pair in (0..width).flat_map(|x| (0..height).map(move |y| Pair::new(x, y))) {
                if rules == Wythoff::CLASSIC {
                    let grid = Grid::solve(pair, &Budget::unlimited()).unwrap();
                    assert_eq!(grid.get(pair), Some(value(pair)));
                }
                let wins = |&take: &Pair| value(pair.less(take)) == Nimber::ZERO;
                let winning: Vec<_> = rules.takes(pair).filter(wins).collect();
                assert_eq!(rules.winning_moves(pair), winning, "{rules}:{pair}");
            }
        }
    }

    #[test]
    fn a_huge_parameter_does_not_overflow() {
        for a in [2, 1_000_000_007, Heap::MAX.0 - 1, Heap::MAX.0] {
            let (rules, top) = (Wythoff { a }, Pair::new(Heap::MAX.0 / 3, Heap::MAX.0));
            let winning = rules.winning_moves(top);
            assert!(!winning.is_empty());
            assert!(winning.iter().all(|&take| rules.winning_moves(top.less(take)).is_empty()));
        }
    }

    #[test]
    fn the_formula_is_exact_at_the_top_of_the_range() {
        // The Fibonacci numbers F(2k), F(2k+1) are a P-position, and so are F(2k+1) - 1, F(2k+2) - 1.
        let (f90, f91, f92) = (2880067194370816120, 4660046610375530309, 7540113804746346429);
        assert_eq!(winning_moves(Pair::new(f90, f91)), []);
        assert_eq!(winning_moves(Pair::new(f91 - 1, f92 - 1)), []);
        assert_eq!(winning_moves(Pair::new(0, Heap::MAX.0)), [Pair::new(0, Heap::MAX.0)]);
        let top = Pair(Heap::MAX, Heap::MAX);
        assert!(winning_moves(top).contains(&top));
        assert!(winning_moves(top).iter().all(|&take| winning_moves(top.less(take)).is_empty()));
    }
}
