//! Where each shape of a box lies in a bitset, and the tables that the sieve needs.
//!
//! Box(k, w) is box(k, w-1) followed by the shapes with a first row of w, a copy of box(k-1, w).
//! That goes on down to the *leaves*, boxes of at most 512 shapes, each of which starts a word.

use std::collections::BTreeMap;

use super::word_ranks::WordRanks;
use crate::games::chomp::{BoxRanks, Length, Rank, next_shape};

pub const LINE_WORDS: usize = 8;
const LINE_BITS: usize = 64 * LINE_WORDS;
/// A single row must fit in a leaf.
pub const WIDEST: Length = LINE_BITS - 1;

/// A shape's bit: its rank, with each leaf padded to whole words.
pub type Slot = u64;

/// A set of a leaf's shapes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Line(pub [u64; LINE_WORDS]);

#[inline]
pub fn insert(words: &mut [u64], slot: Slot) {
    words[slot as usize / 64] |= 1 << (slot % 64);
}

/// Makes a word of its own bits under `kept`, and the bits under `mask` of an earlier word, rotated.
#[derive(Clone, Debug)]
pub struct BitCopy {
    pub to: usize,
    pub from: usize,
    pub rotation: u32,
    pub mask: u64,
    pub kept: u64,
}

/// The tables for boxes of one number of rows.
#[derive(Debug, Default)]
pub struct Level {
    pub leaf_width: Length,
    /// By width: how many words the box takes.
    pub words: Vec<usize>,
    /// By width: the bits of a line that are no shapes of that leaf.
    pub padding: Vec<Line>,
    /// By width: how many shapes of the leaf are narrower.
    pub narrower: Vec<usize>,
    /// For each shape of the widest leaf: itself, and the shapes there that can move to it.
    pub parents: Vec<Line>,
    /// For each such shape: those there that it is the clip of. At the end comes an empty line.
    pub extensions: Vec<Line>,
    /// For each such shape: the lower rows of the wider shapes that can move to it. It covers their
    /// first slice, or their widest leaf if that is more, in `handover_lines` lines.
    pub handover: Vec<Line>,
    pub handover_lines: usize,
    /// By width: how a leaf is widened by one.
    pub widening: Vec<Vec<BitCopy>>,
    /// By width: the most rows, up to this level's, with which the box is a leaf.
    pub leaf_rows: Vec<usize>,
    /// For the widest tile with this many free rows.
    pub word_ranks: WordRanks,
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
            layout.add_handover(ranking, rows);
            layout.add_widening(ranking, rows);
            let mut firsts = Vec::new();
            layout.push_first_ranks(ranking, rows, width, 0, &mut firsts);
            layout.levels[rows].word_ranks = WordRanks::new(firsts, ranking.count(rows, width));
        }
        layout
    }

    /// The levels, without their tables.
    fn sizes(ranking: &BoxRanks) -> Vec<Level> {
        let mut levels: Vec<Level> = Vec::new();
        for rows in 0..=ranking.rows() {
            let mut level = Level::default();
            for width in 0..=ranking.columns() {
                let shapes = ranking.count(rows, width);
                if shapes <= LINE_BITS as u64 {
                    level.leaf_width = width;
                    level.words.push(shapes.div_ceil(64) as usize);
                    level.leaf_rows.push(rows);
                } else {
                    level.words.push(level.words[width - 1] + levels[rows - 1].words[width]);
                    level.leaf_rows.push(levels[rows - 1].leaf_rows[width]);
                }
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
                64 * level.words[first - 1] as Slot + self.slot(ranking, rows - 1, rest)
            }
            _ => ranking.rank_among(rows, shape.iter().copied()),
        }
    }

    /// How many slots box(rows, width) takes. A leaf may share its last word with later shapes.
    pub fn slots(&self, ranking: &BoxRanks, rows: usize, width: Length) -> Slot {
        let level = &self.levels[rows];
        if width <= level.leaf_width {
            ranking.count(rows, width)
        } else {
            64 * level.words[width] as Slot
        }
    }

    fn add_leaf_tables(&mut self, ranking: &BoxRanks, rows: usize) {
        let level = &mut self.levels[rows];
        let rank = |shape: &[Length], row, cut| {
            ranking.rank_among(rows, clipped(shape, row, cut)) as usize
        };
        let size = ranking.count(rows, level.leaf_width) as usize;
        (level.parents, level.extensions) =
            (vec![Line::default(); size], vec![Line::default(); size + 1]);
        for_shapes(rows, 0..=level.leaf_width, |shape| {
            let own = rank(shape, 0, shape[0]);
            insert(&mut level.parents[own].0, own as Slot);
            for (row, &length) in shape.iter().enumerate() {
                (0..length).for_each(|cut| {
                    insert(&mut level.parents[rank(shape, row, cut)].0, own as Slot)
                });
            }
            (0..shape[0])
                .for_each(|cut| insert(&mut level.extensions[rank(shape, 0, cut)].0, own as Slot));
        });
        for width in 0..=level.leaf_width {
            let shapes = ranking.count(rows, width) as usize;
            let unused =
                |word: usize| u64::MAX.unbounded_shl(shapes.saturating_sub(64 * word) as u32);
            level.padding.push(Line(std::array::from_fn(unused)));
            level.narrower.push(shapes - ranking.count(rows - 1, width) as usize);
        }
    }

    fn add_handover(&mut self, ranking: &BoxRanks, rows: usize) {
        let (leaf_width, below) = (self.levels[rows].leaf_width, &self.levels[rows - 1]);
        if leaf_width == ranking.columns() {
            return;
        }
        let width = below.leaf_width.max(leaf_width + 1);
        let lines = below.words[width].div_ceil(LINE_WORDS);
        let mut handover = vec![Line::default(); ranking.count(rows, leaf_width) as usize * lines];
        for_shapes(rows, width..=width, |shape| {
            let slot = self.slot(ranking, rows - 1, &shape[1..]) as usize;
            for cut in 0..=leaf_width {
                let child = ranking.rank_among(rows, clipped(shape, 0, cut)) as usize;
                insert(
                    &mut handover[child * lines + slot / LINE_BITS].0,
                    (slot % LINE_BITS) as Slot,
                );
            }
        });
        (self.levels[rows].handover, self.levels[rows].handover_lines) = (handover, lines);
    }

    /// A new shape copies the bit of its clip. Runs of them are the same distance from their clips.
    fn add_widening(&mut self, ranking: &BoxRanks, rows: usize) {
        for width in 0..(self.levels[rows].leaf_width + 1).min(ranking.columns()) {
            let mut masks = BTreeMap::new();
            for_shapes(rows, width + 1..=width + 1, |shape| {
                let slot = self.slot(ranking, rows, shape) as usize;
                let clip = ranking.rank_among(rows, clipped(shape, 0, width)) as usize;
                *masks.entry((slot / 64, clip / 64, (slot - clip) as u32 % 64)).or_insert(0) |=
                    1 << (slot % 64);
            });
            let mut words = self.levels[rows].words[width];
            let copy = |((to, from, rotation), mask)| {
                let kept = if to < words { u64::MAX } else { 0 };
                words = to + 1;
                BitCopy { to, from, rotation, mask, kept }
            };
            let copies = masks.into_iter().map(copy).collect();
            self.levels[rows].widening.push(copies);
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
        let level = &self.levels[rows];
        ranks.extend((first as u32..).step_by(64).take(level.words[width.min(level.leaf_width)]));
        for length in level.leaf_width + 1..=width {
            let slice = first + ranking.count(rows, length - 1);
            self.push_first_ranks(ranking, rows - 1, length, slice, ranks);
        }
    }
}
