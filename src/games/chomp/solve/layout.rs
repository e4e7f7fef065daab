//! Where each shape of a box lies in a bitset, and the tables that the sieve needs.
//!
//! Box(k, w) is box(k, w-1) followed by the shapes with a first row of w, a copy of box(k-1, w).
//! That goes on down to the *leaves*, boxes of at most 512 shapes, which get one line each.

use std::collections::BTreeMap;

use super::line_ranks::LineRanks;
use crate::games::chomp::{BoxRanks, Length, Rank, next_shape};

pub const LINE_BITS: usize = 512;
/// A single row must fit in a leaf.
pub const WIDEST: Length = LINE_BITS - 1;

/// A shape's bit: its rank, with each leaf padded to a whole line.
pub type Slot = u64;

/// One cache line of a set of shapes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Line(pub [u64; 8]);

#[inline]
pub fn insert(lines: &mut [Line], slot: Slot) {
    lines[slot as usize / LINE_BITS].0[slot as usize / 64 % 8] |= 1 << (slot % 64);
}

/// Copies the bits under `mask` into a line, from `from` bits into a source that is padded with
/// an empty line on each side.
#[derive(Clone, Debug)]
pub struct BitCopy {
    pub mask: Line,
    pub from: usize,
}

/// The tables for boxes of one number of rows. Those that are indexed, are indexed by width.
#[derive(Debug, Default)]
pub struct Level {
    pub leaf_width: Length,
    /// How many lines the box takes.
    pub lines: Vec<usize>,
    /// The bits of a leaf's line that are no shapes of it.
    pub padding: Vec<Line>,
    /// For each shape of the widest leaf: itself, and the shapes there that can move to it.
    pub parents: Vec<Line>,
    /// For each such shape: those of the first slice past the leaf that can move to it.
    pub handover: Vec<Line>,
    /// For each line, from a leaf's own on, how widening that leaf by one fills it.
    pub widening: Vec<Vec<Vec<BitCopy>>>,
    /// The most rows, up to this level's, with which the box is a leaf.
    pub leaf_rows: Vec<usize>,
    /// For the widest tile with this many free rows.
    pub line_ranks: LineRanks,
}

#[derive(Debug)]
pub struct SlotLayout {
    pub levels: Vec<Level>,
}

/// Calls `visit` with each shape of `rows` rows whose first row is within `first`.
fn for_shapes(
    rows: usize,
    first: std::ops::RangeInclusive<Length>,
    mut visit: impl FnMut(&[Length]),
) {
    let mut shape = vec![0; rows];
    shape[0] = *first.start();
    visit(&shape);
    while next_shape(&mut shape, *first.end()) {
        visit(&shape);
    }
}

/// The rows after a bite that cuts `row`, and those below it, to `width`.
pub fn clipped(shape: &[Length], row: usize, width: Length) -> impl Iterator<Item = Length> {
    shape
        .iter()
        .enumerate()
        .map(move |(index, &length)| if index < row { length } else { length.min(width) })
}

impl SlotLayout {
    /// For tiles that with k free rows are at most `tile_widths[k]` wide.
    pub fn new(ranking: &BoxRanks, tile_widths: &[Length]) -> Self {
        let mut layout = Self { levels: Self::sizes(ranking) };
        for (rows, &width) in tile_widths.iter().enumerate().skip(1) {
            layout.add_leaf_tables(ranking, rows);
            layout.add_widening(ranking, rows);
            let mut firsts = Vec::new();
            layout.push_first_ranks(ranking, rows, width, 0, &mut firsts);
            layout.levels[rows].line_ranks = LineRanks::new(firsts, ranking.count(rows, width));
        }
        layout
    }

    /// The levels, without their tables.
    fn sizes(ranking: &BoxRanks) -> Vec<Level> {
        let mut levels: Vec<Level> = Vec::new();
        for rows in 0..=ranking.rows() {
            let mut level = Level::default();
            for width in 0..=ranking.columns() {
                let is_leaf = ranking.count(rows, width) <= LINE_BITS as u64;
                level.leaf_width = if is_leaf { width } else { level.leaf_width };
                level.lines.push(if is_leaf {
                    1
                } else {
                    level.lines[width - 1] + levels[rows - 1].lines[width]
                });
                level.leaf_rows.push(if is_leaf {
                    rows
                } else {
                    levels[rows - 1].leaf_rows[width]
                });
            }
            levels.push(level);
        }
        levels
    }

    /// The slot of a shape among those of `rows` rows. Missing rows are empty.
    pub fn slot(&self, ranking: &BoxRanks, rows: usize, shape: &[Length]) -> Slot {
        let level = &self.levels[rows];
        match shape {
            [first, rest @ ..] if *first > level.leaf_width => {
                (level.lines[first - 1] * LINE_BITS) as Slot + self.slot(ranking, rows - 1, rest)
            }
            _ => ranking.rank_among(rows, shape.iter().copied()),
        }
    }

    /// How many slots box(rows, width) takes. A leaf may share its line with later shapes.
    pub fn slots(&self, ranking: &BoxRanks, rows: usize, width: Length) -> Slot {
        match self.levels[rows].lines[width] {
            1 => ranking.count(rows, width),
            lines => (lines * LINE_BITS) as Slot,
        }
    }

    fn add_leaf_tables(&mut self, ranking: &BoxRanks, rows: usize) {
        let width = self.levels[rows].leaf_width;
        let rank = |shape: &[Length], row, cut| {
            ranking.rank_among(rows, clipped(shape, row, cut)) as usize
        };
        let size = ranking.count(rows, width) as usize;
        let mut parents = vec![Line::default(); size];
        for_shapes(rows, 0..=width, |shape| {
            let parent = rank(shape, 0, width);
            let bites =
                (0..rows).flat_map(|row| (0..shape[row]).map(move |cut| rank(shape, row, cut)));
            bites.chain([parent]).for_each(|child| insert(&mut parents[child..], parent as Slot));
        });
        let mut handover = Vec::new();
        if width < ranking.columns() {
            let lines = self.levels[rows - 1].lines[width + 1];
            handover.resize(size * lines, Line::default());
            for_shapes(rows, width + 1..=width + 1, |shape| {
                let slot = self.slot(ranking, rows - 1, &shape[1..]);
                (0..=width)
                    .for_each(|cut| insert(&mut handover[rank(shape, 0, cut) * lines..], slot));
            });
        }
        let padding = |width| {
            let mut line = [Line::default()];
            (ranking.count(rows, width)..LINE_BITS as Slot)
                .for_each(|slot| insert(&mut line, slot));
            line[0]
        };
        let level = &mut self.levels[rows];
        (level.parents, level.handover, level.padding) =
            (parents, handover, (0..=width).map(padding).collect());
    }

    /// A new shape copies the bit of its clip. Runs of them are the same distance from their clips.
    fn add_widening(&mut self, ranking: &BoxRanks, rows: usize) {
        for width in 0..(self.levels[rows].leaf_width + 1).min(ranking.columns()) {
            let mut masks = vec![BTreeMap::new(); self.levels[rows].lines[width + 1]];
            for_shapes(rows, width + 1..=width + 1, |shape| {
                let slot = self.slot(ranking, rows, shape) as usize;
                let from = LINE_BITS + ranking.rank_among(rows, clipped(shape, 0, width)) as usize
                    - slot % LINE_BITS;
                let mask = masks[slot / LINE_BITS].entry(from).or_insert([Line::default()]);
                insert(mask, (slot % LINE_BITS) as Slot);
            });
            let copies = |masks: BTreeMap<_, _>| {
                masks
                    .into_iter()
                    .map(|(from, [mask]): (_, [_; 1])| BitCopy { mask, from })
                    .collect()
            };
            self.levels[rows].widening.push(masks.into_iter().map(copies).collect());
        }
    }

    fn push_first_ranks(
        &self,
        ranking: &BoxRanks,
        rows: usize,
        width: Length,
        first: Rank,
        ranks: &mut Vec<u32>,
    ) {
        ranks.push(first as u32);
        for length in self.levels[rows].leaf_width + 1..=width {
            let slice = first + ranking.count(rows, length - 1);
            self.push_first_ranks(ranking, rows - 1, length, slice, ranks);
        }
    }
}
