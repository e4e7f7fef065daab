//! A position is lost exactly when each binary column sums to a multiple of k + 1 (E. H. Moore,
//! "A generalization of the game called Nim", Annals of Mathematics 11, 1910).
//!
//! Once the k heaps of a move are chosen, the others fix how many ones each column must get from
//! them. So the winning moves are found column by column, for each choice of heaps.

use std::array::from_fn;
use std::cmp::Reverse;

use bytesize::ByteSize;
use itertools::Itertools;

use super::{Moore, less};
use crate::base::budget::Work;
use crate::base::text::joined;
use crate::games::common::HeapList;
use crate::games::prelude::*;

const BITS: usize = 63;
/// With more choices of heaps than this work can try, only Moore's own move is known.
const ORDERING_WORK: Work = Work::millis(500);
const SHOWN_HEAPS: usize = 16;

/// A count of ones for each binary column, the lowest first.
type Columns = [u64; BITS];

fn columns(heaps: impl IntoIterator<Item = u64>) -> Columns {
    let mut sums = [0; BITS];
    for mut heap in heaps {
        while heap > 0 {
            sums[heap.trailing_zeros() as usize] += 1;
            heap &= heap - 1;
        }
    }
    sums
}

impl Moore {
    /// How many more ones make a column's sum a multiple of k + 1.
    fn lacking(self, sum: u64) -> u64 {
        self.k - (sum + self.k) % (self.k + 1)
    }
}

/// Whether numbers within these bounds can have just so many ones in each column. Giving the ones
/// to the largest bounds leaves the most freedom for the lower columns.
fn can_supply(mut bounds: Vec<u64>, ones: &Columns) -> bool {
    for (bit, &count) in ones.iter().enumerate().rev() {
        let one = 1 << bit;
        if bounds.iter().filter(|&&bound| bound >= one).count() < count as usize {
            return false;
        }
        if count > 0 {
            bounds.select_nth_unstable_by_key(count as usize - 1, |&bound| Reverse(bound));
        }
        for (place, bound) in (0..).zip(&mut bounds) {
            *bound = (*bound - if place < count { one } else { 0 }).min(one - 1);
        }
    }
    true
}

/// A winning move in the making, in one choice of heaps.
#[derive(Clone)]
struct Partial {
    /// What is left of the chosen heaps so far. The last lacks its `open_bits`.
    left: Vec<u64>,
    open_bits: usize,
    /// The most that those bits may make, and then the chosen heaps that are still to come.
    bounds: Vec<u64>,
    ones: Columns,
}

impl Partial {
    /// Decides the highest open bit; `None` if the heap or the column has no room for that.
    fn with_bit(mut self, is_set: bool) -> Option<Self> {
        self.open_bits -= 1;
        let one = 1 << self.open_bits;
        if is_set {
            self.ones[self.open_bits] = self.ones[self.open_bits].checked_sub(1)?;
            self.bounds[0] = self.bounds[0].checked_sub(one)?;
            *self.left.last_mut()? += one;
        }
        self.bounds[0] = self.bounds[0].min(one - 1);
        Some(self)
    }

    /// Every way to finish it, the largest heaps first.
    fn completions(self, budget: &Budget) -> impl Iterator<Item = Result<Vec<u64>>> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let mut work = 0;
            while let Some(mut partial) = stack.pop() {
                work += BITS * partial.bounds.len() / 8;
                if let Err(stop) = budget.check_if_due(&mut work) {
                    stack.clear();
                    return Some(Err(stop.into()));
                }
                if !can_supply(partial.bounds.clone(), &partial.ones) {
                    continue;
                }
                if partial.open_bits > 0 {
                    stack.extend(
                        [false, true]
                            .map(|bit| partial.clone().with_bit(bit))
                            .into_iter()
                            .flatten(),
                    );
                    continue;
                }
                partial.bounds.remove(0);
                let Some(next) = partial.bounds.first() else { return Some(Ok(partial.left)) };
                partial.left.push(0);
                stack.push(Self { open_bits: next.ilog2() as usize + 1, ..partial });
            }
            None
        })
    }
}

impl Formula<Self> for Moore {
    fn fact(&self, heaps: &HeapList, _: &Budget) -> Result<Fact> {
        if self.k == 1 {
            return Ok(Fact::Is(heaps.sizes().map(Nimber).sum()));
        }
        Ok(Outcome::lost_if(columns(heaps.sizes()).iter().all(|&sum| self.lacking(sum) == 0))
            .into())
    }

    fn reason(&self, heaps: &HeapList) -> Option<Reason> {
        let (sums, largest) = (columns(heaps.sizes()), heaps.sizes().max().unwrap_or(0));
        let (bits, digits) = (format!("{largest:b}").len(), largest.to_string().len().max(4));
        let width = heaps.0.len().to_string().len();
        let row = |label: &dyn fmt::Display, cell: &dyn Fn(usize) -> u64| {
            let cells = (0..bits).rev().map(|bit| format!("{:>width$}", cell(bit)));
            format!("\n  {label:>digits$}  {}", joined(cells, " "))
        };
        let shown = heaps.sizes().take(SHOWN_HEAPS).map(|heap| row(&heap, &|bit| heap >> bit & 1));
        Some(Reason::Argument(format!(
            "By Moore's theorem, a position is lost exactly when each binary column sums to a multiple of {}.{}{}{}",
            self.k + 1,
            shown.collect::<String>(),
            if heaps.0.len() > SHOWN_HEAPS { "\n  ..." } else { "" },
            row(&"sums", &|bit| sums[bit]),
        )))
    }

    fn moves_to(
        &self,
        heaps: &HeapList,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, HeapList>,
    ) -> Result<bool> {
        if target != Nimber::ZERO {
            return Ok(false);
        }
        let (sums, ordering) = (columns(heaps.sizes()), budget.at_most(ORDERING_WORK));
        let places: Vec<usize> = heaps.sizes().positions(|heap| heap > 0).collect();
        let count = places.len().min(self.k.try_into().unwrap_or(usize::MAX));
        let (mut lists, mut work, mut bytes) = (Vec::new(), 0, 0);
        for chosen in places.into_iter().combinations(count) {
            work += 16 * (count + 1);
            ordering.check_if_due(&mut work)?;
            let sizes = chosen.iter().map(|&place| heaps.0[place].0);
            let own = columns(sizes.clone());
            let ones = from_fn(|bit| self.lacking(sums[bit] - own[bit]));
            if !can_supply(sizes.clone().collect(), &ones) {
                continue;
            }
            // The first move of each list takes about this much work and memory.
            let decisions = sizes.clone().map(|heap| heap.ilog2() as usize + 1).sum::<usize>();
            work += heaps.0.len() + decisions * (count + 1) * 8;
            ordering.spend(Work::millis((work / 40_000) as u64))?;
            work %= 40_000;
            bytes += heaps.bytes() + (decisions + 2) * (size_of::<Partial>() + 16 * count);
            budget.fits(ByteSize(bytes as u64))?;
            let bounds = [0].into_iter().chain(sizes).collect();
            let start = Partial { left: Vec::new(), open_bits: 0, bounds, ones };
            lists.push(start.completions(budget).map_ok(move |left| {
                let mut takes = vec![0; heaps.0.len()];
                chosen
                    .iter()
                    .zip(left)
                    .for_each(|(&place, left)| takes[place] = heaps.0[place].0 - left);
                takes
            }));
        }
        let in_order = lists.into_iter().kmerge_by(|a, b| a.as_ref().ok() < b.as_ref().ok());
        in_order.process_results(|moves| {
            let moves = moves.dedup().filter(|takes| takes.iter().any(|&take| take > 0));
            moves.map(HeapList::from_iter).all(visit)
        })?;
        Ok(true)
    }

    /// Moore's own move. From the top column down, a heap that has been lowered may take any bit.
    fn some_winning_move(&self, heaps: &HeapList) -> Option<HeapList> {
        let (mut left, mut lowered) = (heaps.sizes().collect_vec(), Vec::new());
        for one in (0..BITS).rev().map(|bit| 1 << bit) {
            let sum = left.iter().filter(|&&heap| heap & one != 0).count() as u64;
            if let Some(raised) = lowered.get(..self.lacking(sum) as usize) {
                raised.iter().for_each(|&place: &usize| left[place] |= one);
                continue;
            }
            let surplus = left.iter_mut().enumerate().filter(|(_, heap)| **heap & one != 0);
            for (place, heap) in surplus.take((sum % (self.k + 1)) as usize) {
                *heap &= !(2 * one - 1);
                lowered.push(place);
            }
        }
        (!lowered.is_empty()).then(|| less(heaps, &left.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::games::Component;
    use crate::testing::{moves_by_formula, plain_solver, seeded};

    fn wins(rules: Moore, heaps: &HeapList, takes: &HeapList) -> bool {
        rules.allows(heaps, takes) == Some(true)
            && rules.fact(&less(heaps, takes), &Budget::unlimited()).unwrap() == Fact::LOST
    }

    #[test]
    fn the_theorem_agrees_with_the_plain_solver() {
        let mut plain = plain_solver();
        for (k, code) in (1..=3).cartesian_product(0..256_u64) {
            let (rules, heaps) = (Moore { k }, (0..4).map(|heap| code >> (2 * heap) & 3).collect());
            let fact = rules.fact(&heaps, &Budget::unlimited()).unwrap();
            let value = plain.value(&Component::Moore(rules, heaps)).unwrap();
            assert_eq!(fact, if k == 1 { Fact::Is(value) } else { value.outcome().into() });
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn the_winning_moves_are_those_of_a_walk(k in 1..=3_u64, sizes in vec(0..12_u64, 1..6)) {
            let (rules, heaps) = (Moore { k }, sizes.into_iter().collect());
            let mut right = rules.moves(&heaps, &Budget::unlimited()).map(Result::unwrap).collect_vec();
            right.retain(|takes| wins(rules, &heaps, takes));
            prop_assert_eq!(&moves_by_formula(&rules, &heaps, Nimber::ZERO, usize::MAX), &right);
            prop_assert!(rules.some_winning_move(&heaps).map_or(right.is_empty(), |own| right.contains(&own)));
        }

        #[test]
        fn huge_heaps_have_winning_moves(k in 1..=3_u64, sizes in vec(1..=Heap::MAX.0, 1..5)) {
            let (rules, heaps) = (Moore { k }, sizes.into_iter().collect());
            let listed = moves_by_formula(&rules, &heaps, Nimber::ZERO, 3);
            prop_assert!(!listed.is_empty() && listed.is_sorted());
            let own = rules.some_winning_move(&heaps).unwrap();
            prop_assert!(listed[0] <= own);
            prop_assert!(listed.iter().chain([&own]).all(|takes| wins(rules, &heaps, takes)));
        }
    }
}
