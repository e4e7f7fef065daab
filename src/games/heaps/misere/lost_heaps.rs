//! Which single heaps lose in misère play, in plain words.

use crate::base::text::joined;
use crate::theory::misere::Quotient;
use crate::theory::{Heap, Outcome};

const SHOWN_HEAPS: usize = 20;
/// So many heaps of a repeating pattern let a reader go on with it.
const FEWEST_OF_A_PATTERN: usize = 4;

/// A sentence about all the heaps that the quotient of a heap game covers.
pub fn lost_heaps_in_words(quotient: &Quotient) -> String {
    let is_lost = |heap: &u64| quotient.outcome([Heap(*heap)]) == Some(Outcome::P);
    let covered = quotient.images().len() as u64;
    let mut lost: Vec<u64> = (0..covered).filter(is_lost).collect();
    let has_lost_heap = |from: Heap| lost.last().is_some_and(|&last| last >= from.0);
    if let Some(period) = quotient.period().filter(|period| has_lost_heap(period.preperiod)) {
        let later = lost.iter().filter(|&&heap| heap >= period.preperiod.0).count();
        lost.extend((covered..).filter(is_lost).take(later.max(FEWEST_OF_A_PATTERN - 1)));
        lost.truncate(SHOWN_HEAPS);
        return format!(
            "Played alone, the heaps {} and so on lose, and the others win.\n\
             From heap {} on, that pattern repeats every {}.",
            joined(&lost, ", "),
            period.preperiod,
            period.length
        );
    }
    let losers = match &lost[..] {
        [] => "no heap loses".into(),
        [heap] => format!("only heap {heap} loses"),
        [first @ .., last] if lost.len() <= SHOWN_HEAPS => {
            format!("only the heaps {} and {last} lose", joined(first, ", "))
        }
        _ => {
            let first = joined(&lost[..SHOWN_HEAPS], ", ");
            format!("the heaps {first} and {} more lose", lost.len() - SHOWN_HEAPS)
        }
    };
    match quotient.period() {
        Some(_) => format!("Played alone, {losers}."),
        None => format!("Played alone, and up to heap {}, {losers}.", covered - 1),
    }
}
