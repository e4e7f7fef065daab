//! A range of takes from one heap, such as `n - k for k in 1..n/2`.
//!
//! Its options are a window on the table. The ends of the window move little from one heap to the
//! next, so counts of the values in it are kept up to date in constant time.

use std::ops::Range;

use super::memo::Value;
use crate::games::rule::language::{Clause, Program, Sequence, Step};
use crate::theory::divisors::gcd;

/// A fixed range of fewer takes is quicker to list.
const SHORTEST: i64 = 16;
/// Windows that skip heaps need a set of counts for each residue, and this many are allowed.
const MOST_RESIDUES: usize = 12;

#[derive(Default)]
pub struct Windows {
    /// Each clause that is served, with the distance between the heaps that it leaves.
    clauses: Vec<(usize, usize)>,
    /// One for each residue of the heap, modulo a multiple of every distance.
    residues: Vec<Residue>,
}

#[derive(Clone, Default)]
struct Residue {
    /// For each clause, the heaps that are counted. The end is one distance past the last.
    windows: Vec<Range<usize>>,
    counts: Counts,
}

impl Windows {
    /// Takes the clause on, if it is such a range.
    pub fn serve(&mut self, index: usize, clause: &Clause) -> bool {
        let Some(distance) = distance(clause) else { return false };
        let period = self.residues.len().max(1);
        let period = period * distance / gcd(period as u64, distance as u64) as usize;
        if period <= MOST_RESIDUES {
            self.clauses.push((index, distance));
            let windows = vec![0..0; self.clauses.len()];
            self.residues = vec![Residue { windows, counts: Counts::default() }; period];
        }
        period <= MOST_RESIDUES
    }

    pub fn is_used(&self) -> bool {
        !self.clauses.is_empty()
    }

    /// What its counts take for each value up to the largest.
    pub fn bytes_for_a_value(&self) -> usize {
        self.residues.len() * size_of::<u32>()
    }

    pub fn bytes(&self) -> usize {
        self.residues.iter().map(|residue| size_of_val(&residue.counts.counts[..])).sum()
    }

    /// The least value that is in no window of the heap after those of `values`, and is not taken.
    /// It gives `None` if the plain evaluator must decide.
    pub fn mex(
        &mut self,
        program: &Program,
        values: &[Value],
        is_taken: impl Fn(Value) -> bool,
        work: &mut usize,
    ) -> Option<Value> {
        let (heap, period) = (values.len(), self.residues.len());
        let Residue { windows, counts } = &mut self.residues[heap % period];
        for (&(clause, distance), old) in self.clauses.iter().zip(windows) {
            let clause = &program.clauses[clause];
            let new = window(clause, heap as i64, distance as i64)?;
            let is_aligned = distance == 1 || old.start % distance == new.start % distance;
            let mut count_outside = |window: &Range<usize>, other: &Range<usize>, change| {
                let other = if is_aligned { other.clone() } else { 0..0 };
                let outside = [
                    window.start..window.end.min(other.start),
                    window.start.max(other.end)..window.end,
                ];
                for heaps in outside {
                    *work += clause.weight + heaps.len() / 8;
                    heaps.step_by(distance).for_each(|heap| counts.change(values[heap], change));
                }
            };
            count_outside(&new, old, 1);
            count_outside(old, &new, -1);
            *old = new;
        }
        let mut mex = counts.absent_from(0);
        while is_taken(mex) {
            mex = counts.absent_from(mex + 1);
        }
        Some(mex)
    }
}

/// How far apart the heaps are that the clause leaves, if they are evenly spaced.
fn distance(clause: &Clause) -> Option<usize> {
    let mut loops = clause.steps.iter().filter(|step| matches!(step, Step::For(..)));
    let (Some(Step::For(take, Sequence::Range(low, high))), None) = (loops.next(), loops.next())
    else {
        return None;
    };
    let is_short = low
        .constant()
        .zip(high.constant())
        .is_some_and(|(low, high)| high.saturating_sub(low) < SHORTEST);
    let tests_take = clause.steps.iter().any(|step| step.variables() >> take & 1 == 1);
    let [heap] = &clause.result[..] else { return None };
    let distance = heap.slope(*take)?.unsigned_abs();
    let is_window = !is_short && !tests_take && clause.required.is_empty();
    (is_window && (1..=MOST_RESIDUES as u64).contains(&distance)).then_some(distance as usize)
}

/// The heaps that the clause leaves; `None` if something is undefined or a heap is no smaller. What
/// is linear cannot overflow between two ends at which it does not.
fn window(clause: &Clause, heap: i64, distance: i64) -> Option<Range<usize>> {
    let mut takes = [0; 2];
    for step in &clause.steps {
        match step {
            Step::If(condition) if !condition.holds(&[heap]).ok()? => return Some(0..0),
            Step::For(_, Sequence::Range(low, high)) => {
                takes = [low.value(&[heap]).ok()?, high.value(&[heap]).ok()?];
            }
            _ => {}
        }
    }
    if takes[0] > takes[1] {
        return Some(0..0);
    }
    let left = |take| clause.result[0].value(&[heap, take]).ok();
    let (one, other) = (left(takes[0])?, left(takes[1])?);
    let (least, most) = (one.min(other), one.max(other));
    if most < 0 {
        return Some(0..0);
    }
    let least = if least < 0 { most % distance } else { least };
    (most < heap).then(|| least as usize..(most + distance) as usize)
}

/// How often each value occurs, with a tree of bits that finds one that does not.
#[derive(Clone, Default)]
struct Counts {
    counts: Vec<u32>,
    /// A bit of the first level is set if its value occurs, and one of a later level if its word in
    /// the level before is full.
    levels: [Vec<u64>; 6],
}

impl Counts {
    #[inline]
    fn change(&mut self, value: Value, change: i32) {
        let mut index = value as usize;
        if index >= self.counts.len() {
            self.counts.resize(index + 64, 0);
            for (level, words) in (1..).zip(&mut self.levels) {
                words.resize((self.counts.len() as u64 >> (6 * level)) as usize + 1, 0);
            }
        }
        let before = self.counts[index];
        self.counts[index] = before.wrapping_add_signed(change);
        if before != 0 && self.counts[index] != 0 {
            return;
        }
        for words in &mut self.levels {
            let (word, bit) = (&mut words[index / 64], 1 << (index % 64));
            *word ^= bit;
            if *word | bit != u64::MAX {
                break;
            }
            index /= 64;
        }
    }

    /// The least value from this one on that does not occur.
    #[inline]
    fn absent_from(&self, first: Value) -> Value {
        let word = |level: usize, index: usize| self.levels[level].get(index).copied().unwrap_or(0);
        let (mut level, mut index) = (0, first as usize);
        loop {
            let clear = !word(level, index / 64) >> (index % 64);
            if clear != 0 {
                index += clear.trailing_zeros() as usize;
                break;
            }
            (level, index) = (level + 1, index / 64 + 1);
        }
        let descend = |index, level| index * 64 + word(level, index).trailing_ones() as usize;
        (0..level).rev().fold(index, descend) as Value
    }
}
