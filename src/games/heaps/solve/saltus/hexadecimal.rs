//! Proving a period with a saltus for a hexadecimal game.
//!
//! This follows the idea of Austin's theorem (thesis, Calgary, 1976), which needs the saltus to be
//! a power of two. The test here takes any saltus s = q·2^e with q odd, such as the 3 of 0.3F.
//! `docs/periods.md` has the proof in full. Let H be the conjectured sequence, and let the game
//! agree with it below a heap N. By induction it always does, if every heap n ≥ N
//!
//! 1. has no option of value H(n), and
//! 2. has an option of each smaller value.
//!
//! H is nearly linear, so the parts of an option of value H(n) share only bits below a small power
//! of two, the *block*. Their higher bits can be replaced by a few that keep the residues modulo q,
//! which gives an option that breaks 1 below N. So 1 only needs N to be large enough.
//!
//! For 2, we check one long period. An option in which all parts but one have a small XOR *lifts*:
//! that part can grow by a long period, and the value grows with it. An option y + z + z also stays
//! an option of every larger heap of the same parity, since z can grow.

use bytesize::ByteSize;
use fixedbitset::FixedBitSet;

use super::Progression;
use super::bit_pattern::ODD_PART_LIMIT;
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::solve::{Index, memory};
use crate::games::heaps::{Code, Digit};

/// Lifting is tried with the block, and with this many doublings of it.
const DOUBLINGS: u32 = 6;

/// How many of the game's values must follow `sequence` to prove that all do. It is `None` if that
/// is more than `most`, or if the test fails.
pub fn values_needed(
    code: &Code,
    sequence: Progression<'_>,
    most: u64,
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let odd_part = sequence.saltus >> sequence.saltus.trailing_zeros();
    // Each value is some heap's if the proof succeeds, so values cannot outgrow the heaps.
    if odd_part >= ODD_PART_LIMIT || sequence.saltus > sequence.length {
        return Ok(None);
    }
    let block = block(code, sequence);
    let bits_for_each_part = odd_part.ilog2() + 1;
    let no_equal_option = sequence.all_reach(block << (3 * bits_for_each_part));
    // The candidate is found once it fills the later half of the table.
    let least = no_equal_option.max(2 * sequence.span() + 1).max(code.fixed().len() as u64);
    for small in (0..=DOUBLINGS).map(|doublings| block << doublings) {
        let rise = small * u128::from(odd_part);
        let needed = least.max(sequence.all_reach(2 * rise + block));
        if needed > most {
            break;
        }
        let length = (rise / u128::from(sequence.saltus)) as u64 * sequence.length;
        let long_period =
            LongPeriod { length: length as Index, rise: rise as Index, small: small as Index };
        if length.is_multiple_of(2)
            && long_period.has_every_option(code, sequence, needed as Index, budget)?
        {
            return Ok(Some(needed));
        }
    }
    Ok(None)
}

/// The least power of two that is a multiple of the saltus's even part, lies above the shared bits,
/// and from which on every value that fits a class of periodic heaps is had by that class alone.
fn block(code: &Code, sequence: Progression<'_>) -> u128 {
    let (length, saltus) = (i128::from(sequence.length), i128::from(sequence.saltus));
    // How far a value lies above the straight line, times the period.
    let excess = |heap: u64| sequence.value(heap) as i128 * length - i128::from(heap) * saltus;
    let highest = (1..=sequence.span()).map(excess).max().unwrap_or(0);
    let lowest = (sequence.preperiod..sequence.span()).map(excess).min().unwrap_or(0);
    // The sum of the parts' values, less their XOR, is twice the bits that they share.
    let shared = (0..).zip(code.fixed()).flat_map(|(take, digit)| {
        let counts = (2..=3_u8).filter(|&heaps| digit.leaves(heaps.into()));
        counts
            .map(move |heaps| (i128::from(heaps) * highest - take * saltus - lowest) / (2 * length))
    });
    let irregular = (0..sequence.preperiod).map(|heap| sequence.value(heap) as i128);
    let before_first =
        (sequence.preperiod..sequence.span()).map(|heap| sequence.value(heap) as i128 - saltus);
    let largest = shared.chain(irregular).chain(before_first).fold(0, i128::max) as u128;
    (largest + 1).next_power_of_two().max(1 << saltus.trailing_zeros())
}

/// An even multiple of the period, over which the values rise by a multiple of `small`.
struct LongPeriod {
    length: Index,
    rise: Index,
    /// A power of two. An option lifts if all its parts but one have an XOR below this.
    small: Index,
}

impl LongPeriod {
    /// Whether each heap of the long period from `start` reaches every smaller value: by y + z + z,
    /// or, for the values within one rise of its own, by any option that lifts.
    fn has_every_option(
        &self,
        code: &Code,
        sequence: Progression<'_>,
        start: Index,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let end = start + self.length;
        let mut values = memory::filled(0, end, budget)?;
        (0..).zip(&mut values).for_each(|(heap, value)| *value = sequence.value(heap) as Index);
        let reached_from = first_twin_splits(code, &values, budget)?;
        let small_end = (sequence.all_reach(self.small as u128) as Index).min(end);
        let pairs = self.small_pairs(&values[..small_end], budget)?;
        for heap in start..end {
            budget.check()?;
            for value in (0..values[heap]).filter(|&value| reached_from[value][heap % 2] > heap) {
                let lifts = |(take, &digit): (Index, &Digit)| {
                    self.lifts(&values[..heap], &pairs, heap - take, digit, value)
                };
                if value + self.rise < values[heap] || !(0..).zip(code.fixed()).any(lifts) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// By number of counters: the XORs below `small` of two of these heaps.
    fn small_pairs(&self, values: &[Index], budget: &Budget) -> Result<Vec<FixedBitSet>, Stop> {
        let totals = 2 * values.len();
        budget.fits(ByteSize(totals as u64 * (self.small as u64 / 8 + 64)))?;
        let mut pairs = vec![FixedBitSet::with_capacity(self.small); totals];
        for larger in 1..values.len() {
            budget.check()?;
            for smaller in 1..=larger {
                let xor = values[smaller] ^ values[larger];
                if xor < self.small {
                    pairs[smaller + larger].insert(xor);
                }
            }
        }
        Ok(pairs)
    }

    /// Whether `rest` counters can be left with this value, as one large part and a small XOR.
    ///
    /// The value is at least `small`, so the large part's is too, and it is periodic.
    fn lifts(
        &self,
        values: &[Index],
        pairs: &[FixedBitSet],
        rest: Index,
        digit: Digit,
        value: Index,
    ) -> bool {
        let is_hit = |(others, pair): (Index, &FixedBitSet)| {
            let Some(large) = values.get(rest - others) else { return false };
            let xor = large ^ value;
            if others == 0 {
                return digit.leaves(1) && xor == 0;
            }
            xor < self.small
                && (digit.leaves(2) && values[others] == xor
                    || digit.leaves(3) && pair.contains(xor))
        };
        digit != Digit::NONE && (0..rest).zip(pairs).any(is_hit)
    }
}

/// By value and then by parity: the first heap that has an option y + z + z, or z + z, of that value.
fn first_twin_splits(
    code: &Code,
    values: &[Index],
    budget: &Budget,
) -> Result<Vec<[Index; 2]>, Stop> {
    let largest = values.iter().max().copied().unwrap_or(0);
    let mut firsts = memory::filled([Index::MAX; 2], largest + 1, budget)?;
    let mut note =
        |value: Index, heap: Index| firsts[value][heap % 2] = firsts[value][heap % 2].min(heap);
    for parity in 0..2 {
        let least_take = |heaps| {
            (parity..code.fixed().len()).step_by(2).find(|&take| code.fixed()[take].leaves(heaps))
        };
        if let Some(take) = least_take(2) {
            note(0, take + 2);
        }
        if let Some(take) = least_take(3) {
            (1..values.len()).for_each(|part| note(values[part], take + part + 2));
        }
    }
    Ok(firsts)
}
