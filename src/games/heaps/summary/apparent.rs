//! A period that the end of a table seems to follow. It is a conjecture, and answers no query.

use super::{CHUNK, Read, chunks};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::heaps::solve::saltus::repeat_in_differences;
use crate::theory::{Heap, Periodicity};

/// The period is sought among this many of the last values.
const MOST_VALUES: u64 = if cfg!(test) { 1 << 12 } else { 1 << 23 };
/// A repeat of fewer values than this is taken for chance.
const LEAST_REPEAT: usize = 16;

/// The least period by which the last half of the values repeat earlier ones, or else the last
/// quarter, or the last eighth. It must have occurred twice in full.
pub fn period(count: u64, budget: &Budget, read: Read<'_>) -> Result<Option<Periodicity>> {
    let start = count.saturating_sub(MOST_VALUES);
    budget.fits(bytesize::ByteSize((count - start) * size_of::<u32>() as u64))?;
    let mut tail = Vec::new();
    tail.try_reserve_exact((count - start) as usize).map_err(|_| Stop::Memory)?;
    for heaps in chunks(start..count) {
        tail.extend(read(heaps)?);
    }
    let differences = tail.len() - 1;
    let windows = [2, 4, 8]
        .map(|part| differences / part)
        .into_iter()
        .filter(|&window| window >= LEAST_REPEAT);
    let mut candidates = windows.filter_map(|window| {
        repeat_in_differences(differences - window..differences, |heap| tail[heap])
    });
    let Some(found) =
        candidates.find(|period| period.span() + period.length() <= tail.len() as u64)
    else {
        return Ok(None);
    };
    let preperiod = trace_back(found, start + found.preperiod().0, read)?;
    Ok(Some(Periodicity::new(preperiod, found.length(), found.saltus())))
}

/// The first heap from which the period holds, given that it does from `from` on.
fn trace_back(period: Periodicity, mut from: u64, read: Read<'_>) -> Result<Heap> {
    while from > 0 {
        let start = from.saturating_sub(CHUNK);
        let (early, late) =
            (read(start..from)?, read(start + period.length()..from + period.length())?);
        let breaks =
            |(&early, &late): (&u32, &u32)| u64::from(early) + period.saltus() != u64::from(late);
        if let Some(place) = early.iter().zip(&late).rposition(breaks) {
            return Ok(Heap(start + place as u64 + 1));
        }
        from = start;
    }
    Ok(Heap(0))
}
