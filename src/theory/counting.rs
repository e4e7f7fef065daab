//! How many sums of so many components are lost, from how many components have each value.
//!
//! A sum has value 0 exactly when every parity check of its value is even. So the lost sums are the
//! mean, over all checks, of the even sums less the odd ones. For single components those
//! differences are the Walsh-Hadamard transform of the histogram.

use bytesize::ByteSize;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::Nimber;
use crate::base::budget::{Budget, Cost, Stop};

/// How many sums are won and lost for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The N-positions.
    pub won: BigUint,
    /// The P-positions.
    pub lost: BigUint,
}

/// Counts the sums of `size` components. If they are unordered, each multiset counts once.
pub fn count_sums(
    histogram: &[(Nimber, u64)],
    size: u64,
    is_unordered: bool,
    budget: &Budget,
) -> Result<Counts, Stop> {
    let total: i128 = histogram.iter().map(|&(_, count)| i128::from(count)).sum();
    let differences = transform(histogram, budget)?;
    let mut repeats = FxHashMap::<i128, u64>::default();
    for (done, &difference) in (0..).zip(&differences) {
        budget.check_at(done)?;
        *repeats.entry(difference).or_default() += 1;
    }
    let signed_sums = |difference| {
        if is_unordered {
            multisets(total, difference, size, budget)
        } else {
            tuples(difference, size, budget)
        }
    };
    let all = signed_sums(total)?;
    let mut lost = BigInt::ZERO;
    for (difference, checks) in repeats {
        lost += checks * if difference == total { all.clone() } else { signed_sums(difference)? };
    }
    let lost = lost / differences.len();
    Ok(Counts { won: (all - &lost).into_parts().1, lost: lost.into_parts().1 })
}

/// The bits that suffice to tell all XORs of the values apart. Values near 10^18 need only a few.
fn deciding_bits(histogram: &[(Nimber, u64)], budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut basis = [0; u64::BITS as usize];
    for (done, &(Nimber(mut value), _)) in (0..).zip(histogram) {
        budget.check_at(done)?;
        while let Some(top) = value.checked_ilog2() {
            let reducer = &mut basis[top as usize];
            *reducer = if *reducer == 0 { value } else { *reducer };
            value ^= *reducer;
        }
    }
    Ok((0..u64::BITS).filter(|&bit| basis[bit as usize] != 0).collect())
}

fn transform(histogram: &[(Nimber, u64)], budget: &Budget) -> Result<Vec<i128>, Stop> {
    let bits = deciding_bits(histogram, budget)?;
    // Each entry may also become a key of the table of repeats.
    budget.fits(ByteSize((2_f64.powi(bits.len() as i32) * 64.0) as u64))?;
    let mut entries = vec![0; 1 << bits.len()];
    for (done, &(Nimber(value), count)) in (0..).zip(histogram) {
        budget.check_at(done)?;
        let index = bits.iter().fold(0, |index, bit| index << 1 | value >> bit & 1);
        entries[index as usize] += i128::from(count);
    }
    for half in (0..bits.len()).map(|level| 1 << level) {
        for block in entries.chunks_mut(2 * half) {
            let (even, odd) = block.split_at_mut(half);
            even.iter_mut()
                .zip(odd)
                .for_each(|(even, odd)| (*even, *odd) = (*even + *odd, *even - *odd));
        }
        budget.check()?;
    }
    Ok(entries)
}

/// The even tuples less the odd ones.
fn tuples(difference: i128, size: u64, budget: &Budget) -> Result<BigInt, Stop> {
    // A power cannot be stopped halfway, and nor can writing it in decimal, which is quadratic.
    let words = size as f64 * (difference.unsigned_abs().max(1) as f64).log2() / 64.0;
    budget.check()?;
    if words > 1000.0 {
        budget.affords(Cost::new(100.0 * words, 2e-9 * words * words))?;
    }
    Ok(BigInt::from(difference).pow(size.try_into().map_err(|_| Stop::Memory)?))
}

/// The even multisets less the odd ones: the coefficient of x^size in 1 / (1-x)^even (1+x)^odd.
/// That function's derivative gives the recurrence.
fn multisets(total: i128, difference: i128, size: u64, budget: &Budget) -> Result<BigInt, Stop> {
    let (mut before, mut current, mut work) = (BigInt::ZERO, BigInt::from(1), 0);
    budget.check()?;
    for count in 0..i128::from(size) {
        let next = (&current * difference + before * (total + count - 1)) / (count + 1);
        (before, current) = (current, next);
        work += 4 + current.bits() as usize / 256;
        budget.check_if_due(&mut work)?;
    }
    Ok(current)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_counts_are_those_of_a_list(values in vec(0..9_u64, 0..8), size in 1..5_usize, is_high: bool, is_unordered: bool) {
            let values = values.iter().map(|value| Nimber(value + if is_high { (1 << 60) - 4 } else { 0 })).collect_vec();
            let histogram = values.iter().sorted().dedup_with_count().map(|(count, &value)| (value, count as u64)).collect_vec();
            let sums = if is_unordered {
                values.iter().copied().combinations_with_replacement(size).collect_vec()
            } else {
                vec![values; size].into_iter().multi_cartesian_product().collect_vec()
            };
            let lost = sums.iter().filter(|sum| sum.iter().copied().sum::<Nimber>() == Nimber::ZERO).count();
            let counts = count_sums(&histogram, size as u64, is_unordered, &Budget::unlimited()).unwrap();
            prop_assert_eq!(counts, Counts { won: (sums.len() - lost).into(), lost: lost.into() });
        }
    }
}
