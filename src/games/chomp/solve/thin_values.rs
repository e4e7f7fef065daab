//! Grundy values of boxes with few, long rows, in the order of their ranks.
//!
//! The bites in one row of a shape lead to the shape that has this row one shorter, with the rows
//! below cut to fit, and to wherever that shape's bites in the same row lead. So each row keeps a
//! set of the values that its bites reach, for each choice of the rows below it. A shape's value is
//! the mex of one set for each row, and then joins those sets.

use super::layout::clipped;
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::chomp::{BoxRanks, Length, Rank, next_shape};
use crate::games::traits::{SharedKnown, Sink, Stretch};

/// Values that are passed on at once.
const BATCH: Rank = 1 << 14;
const WORD: usize = u64::BITS as usize;

/// The words of one set: a count of its leading full words, and then its bits.
fn words_in_set(ranking: &BoxRanks) -> usize {
    // No value is as large as the number of squares.
    2 + ranking.rows() * ranking.columns() / WORD
}

pub fn cost(ranking: &BoxRanks) -> Cost {
    let sets: f64 =
        (0..ranking.rows()).map(|below| ranking.count(below, ranking.columns()) as f64).sum();
    let words = words_in_set(ranking) as f64;
    let seconds_for_a_shape = 4e-9 + (ranking.rows() - 1) as f64 * words * 1e-10;
    Cost::new(8.0 * words * sets, ranking.total() as f64 * seconds_for_a_shape)
}

/// What the bites in one row reach, by the rank of the rows below it.
struct Reached {
    rows_below: usize,
    words_in_set: usize,
    words: Vec<u64>,
    /// Where the set of the next shape starts.
    next: usize,
}

impl Reached {
    /// For a row that is still empty.
    fn new(ranking: &BoxRanks, rows_below: usize) -> Self {
        let (sets, words_in_set) =
            (ranking.count(rows_below, ranking.columns()), words_in_set(ranking));
        let mut words = Vec::with_capacity(sets as usize * words_in_set);
        words.resize(words_in_set, 0);
        Self { rows_below, words_in_set, words, next: 0 }
    }

    /// A row above has grown, so this one is empty again.
    fn restart(&mut self) {
        self.words.truncate(self.words_in_set);
        self.words.fill(0);
        self.next = 0;
    }

    /// The row has grown to this length, so those below it may now be as long.
    fn grow(&mut self, ranking: &BoxRanks, length: Length) {
        self.next = 0;
        if self.rows_below == 0 {
            return;
        }
        let mut below = vec![0; self.rows_below];
        below[0] = length;
        loop {
            let cut = ranking.rank_among(self.rows_below, clipped(&below, 0, length - 1)) as usize;
            self.words.extend_from_within(cut * self.words_in_set..(cut + 1) * self.words_in_set);
            if !next_shape(&mut below, length) {
                return;
            }
        }
    }

    /// Adds the value of the next shape to its set, and moves on.
    #[inline]
    fn push(&mut self, value: u32) {
        let (full, bits) = self.words[self.next..][..self.words_in_set].split_at_mut(1);
        let word = value as usize / WORD;
        bits[word] |= 1 << (value as usize % WORD);
        if bits[word] == u64::MAX {
            full[0] += bits[full[0] as usize..].iter().take_while(|&&word| word == u64::MAX).count()
                as u64;
        }
        self.next += self.words_in_set;
    }
}

/// The least value that no bite of the next shape reaches.
#[inline]
fn mex(rows: &[Reached]) -> u32 {
    let mut word = rows.iter().map(|row| row.words[row.next]).max().unwrap_or(0) as usize;
    loop {
        let reached = rows.iter().fold(0, |reached, row| reached | row.words[row.next + 1 + word]);
        if reached != u64::MAX {
            return (word * WORD) as u32 + reached.trailing_ones();
        }
        word += 1;
    }
}

pub fn solve(
    ranking: &BoxRanks,
    known: &SharedKnown,
    budget: &Budget,
    output: &mut dyn Sink,
) -> Result<()> {
    let mut rows: Vec<Reached> =
        (0..ranking.rows()).rev().map(|below| Reached::new(ranking, below)).collect();
    let width = restore(&mut rows[0], ranking, known, budget)?;
    // The empty board has the value 0 in a table, but no move leads to it.
    output.push(Stretch::Values { start: 0, values: &[0] })?;
    let (mut lengths, mut values) = (vec![width; ranking.rows()], Vec::new());
    let mut start = ranking.count(ranking.rows(), width);
    while start < ranking.total() {
        budget.check()?;
        values.clear();
        while (values.len() as Rank) < BATCH && next_shape(&mut lengths, ranking.columns()) {
            let grown = lengths.iter().rposition(|&length| length > 0).unwrap_or(0);
            rows[grown].grow(ranking, lengths[grown]);
            rows[grown + 1..].iter_mut().for_each(Reached::restart);
            let value = mex(&rows);
            rows.iter_mut().for_each(|row| row.push(value));
            values.push(value);
        }
        output.push(Stretch::Values { start, values: &values })?;
        start += values.len() as Rank;
    }
    Ok(())
}

/// Fills the sets of the first row from the widest box that is known in full, and gives its width.
/// The other rows start again with each width.
fn restore(
    first: &mut Reached,
    ranking: &BoxRanks,
    known: &SharedKnown,
    budget: &Budget,
) -> Result<Length> {
    let end_of = |width| ranking.count(ranking.rows(), width);
    let widest = (1..=ranking.columns()).take_while(|&width| end_of(width) <= known.end()).count();
    for width in 1..=widest {
        first.grow(ranking, width);
        known.read(end_of(width - 1)..end_of(width), |stretch| {
            if let Stretch::Values { values, .. } = stretch {
                values.iter().for_each(|&value| first.push(value));
            }
            Ok(budget.check()?)
        })?;
    }
    Ok(widest)
}
