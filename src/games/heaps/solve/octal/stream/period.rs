//! Proves a period of a stored table, reading it in chunks.
//!
//! A period that can be proved holds throughout the later half of the table. So a short run of
//! values from there, the needle, rules out nearly every length, and a direct comparison decides
//! the others. When a comparison fails, the needle moves to the place of the failure. That keeps a
//! long, nearly periodic stretch from being compared again and again.

use super::{CHUNK, Index, Streamer, ValueSource, read};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::heaps::solve::period::Theorem;
use crate::theory::{Heap, Period};

/// The length of the needle. It is less than half of any table that is streamed.
const NEEDLE: Index = 512;
/// So much of the needle is compared first, in one instruction.
const TIP: usize = 8;

impl Streamer {
    /// The least period and preperiod, if the stored values suffice to prove them.
    pub fn prove_period(
        theorem: Theorem,
        table: &mut dyn ValueSource,
        budget: &Budget,
    ) -> Result<Option<Period>> {
        let count = table.count();
        let period = |preperiod: Index, length: Index| Period {
            preperiod: Heap(preperiod as u64),
            length: length as u64,
        };
        let is_proved = |period| theorem.values_needed(period) <= count as u64;
        let (mut needle_at, mut shift) = (count - NEEDLE, 1);
        while is_proved(period(0, shift)) {
            budget.check()?;
            let needle = read(table, needle_at..needle_at + NEEDLE)?;
            let nearest = needle_at - shift;
            let earlier = read(table, nearest.saturating_sub(CHUNK)..nearest + NEEDLE)?;
            let mut runs = earlier.windows(NEEDLE).rev();
            match runs.position(|run| run[..TIP] == needle[..TIP] && run == needle) {
                None => shift += earlier.len() + 1 - NEEDLE,
                Some(further) => {
                    let length = shift + further;
                    let preperiod = repeats_from(table, length, budget)?;
                    if is_proved(period(preperiod, length)) {
                        return Ok(Some(period(preperiod, length)));
                    }
                    needle_at = (preperiod + length - 1).min(count - NEEDLE);
                    shift = length + 1;
                }
            }
        }
        Ok(None)
    }
}

/// The least heap from which every stored value equals the one `length` later, if that is stored.
fn repeats_from(table: &mut dyn ValueSource, length: Index, budget: &Budget) -> Result<Index> {
    let mut end = table.count() - length;
    while end > 0 {
        budget.check()?;
        let first = end.saturating_sub(CHUNK);
        let (early, late) = (read(table, first..end)?, read(table, first + length..end + length)?);
        if let Some(at) = early.iter().zip(&late).rposition(|(early, late)| early != late) {
            return Ok(first + at + 1);
        }
        end = first;
    }
    Ok(0)
}
