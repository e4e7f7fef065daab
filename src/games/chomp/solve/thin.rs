//! P-positions of boxes with few, long rows.
//!
//! Each choice of all rows but the last has at most one P-position, since the last row can be cut
//! to any length. It is the lowest clear bit of one bitset for each row above, which holds the
//! last rows that win by a bite in that row. For three rows, this takes cubic time, like the algorithm
//! of Brouwer, Horváth, Molnár-Sáska and Szabó, "On three-rowed Chomp", Integers 5 (2005), G07.

use std::iter::from_fn;
use std::sync::mpsc::sync_channel;

use super::layout::clipped;
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::base::threads;
use crate::games::chomp::{BoxRanks, Length, Rank, next_shape};
use crate::games::traits::{Chunk, SharedKnown, Sink, Stretch};

pub fn cost(ranking: &BoxRanks) -> Cost {
    let (rows, columns) = (ranking.rows(), ranking.columns());
    let steps = ranking.count(rows - 1, columns) as f64;
    let sheets =
        if rows > 2 { steps / 7.0 + 20.0 * ranking.count(rows - 2, columns) as f64 } else { 0.0 };
    Cost::new(sheets + 16.0 * columns as f64, steps * 3e-9)
}

/// A set of lengths of the last row is a count of its full words, then its words.
fn set(line: &mut [u64], bit: Length) {
    let word = 1 + bit / 64;
    line[word] |= 1 << (bit % 64);
    while (line[0] as usize) < word && line[1 + line[0] as usize] == u64::MAX {
        line[0] += 1;
    }
}

/// Lets the last row grow past `length`: the new shape is a member if its clip is.
fn widen_row(line: &mut [u64], length: Length) {
    if line[1 + length / 64] >> (length % 64) & 1 == 1 {
        set(line, length + 1);
    }
}

/// A set of choices of the last two rows: for each length of the upper, a bitset of the lower.
#[derive(Clone)]
struct Sheet {
    words: Vec<u64>,
    /// So many of its first lines are known to be full.
    full_lines: Length,
}

impl Sheet {
    fn start(upper: Length) -> usize {
        (upper / 64 + 1) * (32 * (upper / 64) + upper % 64) + upper
    }

    /// How many of the first `lines` lines come before one that has a gap.
    fn count_full_lines(&mut self, lines: Length) -> Length {
        let is_full = |upper: Length| {
            let line = &self.words[Self::start(upper)..Self::start(upper + 1)];
            first_open(line, &[]).is_none_or(|lower| lower > upper)
        };
        self.full_lines += (self.full_lines..lines).take_while(|&upper| is_full(upper)).count();
        self.full_lines
    }

    fn widen(&mut self, width: Length) {
        self.words.extend_from_within(Self::start(width)..);
        self.words.resize(Self::start(width + 2), 0);
        widen_row(&mut self.words[Self::start(width + 1)..], width);
    }
}

/// P-positions that are passed on at once.
const BATCH: usize = 1 << 14;

struct Thin<'a> {
    ranking: &'a BoxRanks,
    /// All rows but the last two.
    fixed: Vec<Length>,
    /// For each fixed row, by the rank of the fixed rows below it: what wins by a bite in that row.
    sheets: Vec<Vec<Sheet>>,
    /// The first rank that is not solved yet.
    end: Rank,
}

pub fn solve(
    ranking: &BoxRanks,
    known: &SharedKnown,
    budget: &Budget,
    output: &mut dyn Sink,
) -> Result<()> {
    let Some(fixed_rows) = ranking.rows().checked_sub(2) else {
        return output.push(Stretch::PPositions { ranks: &[1], end: ranking.total() });
    };
    let (fixed, sheets) = (vec![0; fixed_rows], vec![Vec::new(); fixed_rows]);
    let mut thin = Thin { ranking, fixed, sheets, end: 0 };
    thin.restore(known, budget)?;
    let mut batches = from_fn(move || thin.next_batch(budget).transpose());
    let mut store = |batch: Result<Chunk>| output.push(batch?.stretch());
    if threads::count() > 1 {
        // The recurrence is sequential, but it need not wait for its results to be stored.
        let stored = std::thread::scope(|scope| {
            let ((sender, receiver), batches) = (sync_channel(16), &mut batches);
            let solve = move || batches.all(|batch| sender.send(batch).is_ok());
            std::thread::Builder::new().spawn_scoped(scope, solve).ok()?;
            Some(receiver.into_iter().try_for_each(&mut store))
        });
        if let Some(stored) = stored {
            return stored;
        }
    }
    batches.try_for_each(store)
}

impl Thin<'_> {
    /// The next P-positions, or `None` at the end.
    fn next_batch(&mut self, budget: &Budget) -> Result<Option<Chunk>> {
        let (start, mut ranks) = (self.end, Vec::new());
        while self.end < self.ranking.total() && ranks.len() < BATCH {
            budget.check()?;
            // With the number of sheets fixed, the loops over them are unrolled.
            self.next_sheet(|lines, sheets| match sheets {
                [only] => lines.solve([&mut **only], &mut ranks),
                [first, second] => lines.solve([&mut **first, &mut **second], &mut ranks),
                sheets => lines.solve(sheets, &mut ranks),
            });
        }
        Ok((self.end > start).then_some(Chunk::PPositions { ranks, end: self.end }))
    }

    /// Enters the P-positions of the sheets that are known in full, without solving them again.
    fn restore(&mut self, known: &SharedKnown, budget: &Budget) -> Result<()> {
        let (mut start, mut found) = (0, Vec::new());
        let known_end = known.end();
        while self.sheet_end() <= known_end {
            budget.check()?;
            found.clear();
            known.read(
                std::mem::replace(&mut start, self.sheet_end())..self.sheet_end(),
                |stretch| {
                    if let Stretch::PPositions { ranks, .. } = stretch {
                        found.extend_from_slice(ranks);
                    }
                    Ok(())
                },
            )?;
            self.next_sheet(|lines, sheets| lines.restore(sheets, &found));
        }
        Ok(())
    }

    /// The longest that the last two rows of the next sheet can be.
    fn widest(&self) -> Length {
        self.fixed.last().copied().unwrap_or(self.ranking.columns())
    }

    fn sheet_end(&self) -> Rank {
        self.end + self.ranking.count(2, self.widest())
    }

    /// The last non-empty fixed row has just grown by one, and those below it start again.
    fn prepare_sheets(&mut self) {
        let grown = self.fixed.iter().take_while(|&&length| length > 0).count();
        self.sheets[grown..].fill(vec![Sheet { words: vec![0; 2], full_lines: 0 }]);
        let Some(row) = grown.checked_sub(1) else { return };
        let (width, sheets) = (self.fixed[row] - 1, &mut self.sheets[row]);
        let mut below = vec![0; self.fixed.len() - grown];
        let Some(first) = below.first_mut() else { return sheets[0].widen(width) };
        *first = width + 1;
        loop {
            let mut sheet = sheets
                [self.ranking.rank_among(below.len(), clipped(&below, 0, width)) as usize]
                .clone();
            if below.last() > Some(&width) {
                sheet.widen(width);
            }
            sheets.push(sheet);
            if !next_shape(&mut below, width + 1) {
                return;
            }
        }
    }

    /// Lets `fill` enter the P-positions of the next choice of the fixed rows in its sheets.
    fn next_sheet(&mut self, fill: impl FnOnce(Lines, &mut [&mut [u64]])) {
        self.prepare_sheets();
        let mut lines = Lines { first: self.end, widest: self.widest(), full: 0 };
        let mut sheets: Vec<&mut [u64]> = Vec::with_capacity(self.fixed.len());
        for (row, level) in self.sheets.iter_mut().enumerate() {
            let below = &self.fixed[row + 1..];
            let rank = self.ranking.rank_among(below.len(), below.iter().copied());
            let sheet = &mut level[rank as usize];
            lines.full = lines.full.max(sheet.count_full_lines(lines.widest));
            sheets.push(&mut sheet.words);
        }
        fill(lines, &mut sheets);
        self.end = self.sheet_end();
        next_shape(&mut self.fixed, self.ranking.columns());
    }
}

/// The walk over one sheet, a length of the second last row at a time.
struct Lines {
    first: Rank,
    widest: Length,
    /// So many of the first lines are full in some sheet, and so have no P-position.
    full: Length,
}

impl Lines {
    /// Inlined into its caller, this loop would run out of registers.
    #[inline(never)]
    fn solve<'a>(&self, mut sheets: impl AsMut<[&'a mut [u64]]>, found: &mut Vec<Rank>) {
        let sheets = sheets.as_mut();
        // What wins by a bite in the second last row.
        let mut line = vec![0; self.widest / 64 + 3];
        let mut rank = self.first + (self.full * (self.full + 1) / 2) as Rank;
        skip_words(sheets, Sheet::start(self.full));
        // Once a P-position has equal last rows, every last row that is as long can bite to it.
        let mut open_words = usize::MAX;
        for upper in self.full..self.widest + 1 {
            let words = upper / 64 + 1;
            let lower = first_open(&line[..=words.min(open_words)], sheets);
            // Rank 0 is the empty board, which is no position.
            if let Some(lower) = lower.filter(|&lower| lower <= upper && rank > 0) {
                found.push(rank + lower as Rank);
                set(&mut line, lower);
                sheets.iter_mut().for_each(|sheet| set(sheet, lower));
                if lower == upper {
                    open_words = words;
                }
            }
            if words <= open_words {
                widen_row(&mut line, upper);
            } else if line[0] as usize >= open_words {
                return;
            }
            rank += upper as Rank + 1;
            skip_words(sheets, 1 + words);
        }
    }

    fn restore(&self, sheets: &mut [&mut [u64]], found: &[Rank]) {
        let (mut line_rank, mut upper) = (self.first, 0);
        for &rank in found {
            while rank > line_rank + upper as Rank {
                upper += 1;
                line_rank += upper as Rank;
            }
            let (start, lower) = (Sheet::start(upper), (rank - line_rank) as Length);
            sheets.iter_mut().for_each(|sheet| set(&mut sheet[start..], lower));
        }
    }
}

#[inline(always)]
fn skip_words(sheets: &mut [&mut [u64]], count: usize) {
    sheets.iter_mut().for_each(|sheet| *sheet = &mut std::mem::take(sheet)[count..]);
}

/// The least length of the last row that is neither in `line` nor in the first line of a sheet.
#[inline(always)]
fn first_open(line: &[u64], sheets: &[&mut [u64]]) -> Option<Length> {
    let full = sheets.iter().fold(line[0], |full, sheet| full.max(sheet[..line.len()][0]));
    (1 + full as usize..line.len()).find_map(|word| {
        let marks = sheets.iter().fold(line[word], |marks, sheet| marks | sheet[word]);
        (marks != u64::MAX).then(|| 64 * (word - 1) + marks.trailing_ones() as Length)
    })
}
