//! A sieve over the shapes within one shape, for those that fill little of their bounding box.
//!
//! The shapes are numbered so that every bite lowers the number. The lowest unmarked one is a
//! P-position, and each shape that can move to it is marked in turn. This is plain retrograde analysis
//! (K. Thompson, "Retrograde analysis of certain endgames", ICCA Journal 9, 1986).

use fixedbitset::FixedBitSet;

use crate::base::budget::{Budget, Cost, Stop};
use crate::games::chomp::{Length, Rank, Shape};
use crate::theory::{Kind, Nimber};

fn area(shape: &Shape) -> f64 {
    shape.runs().iter().map(|run| run.rows as f64 * run.length as f64).sum()
}

/// The cost of a shape that has `count` shapes within it.
pub fn cost(shape: &Shape, count: f64, kind: Kind) -> Cost {
    let marks_per_shape = if kind == Kind::Values { area(shape) / 4.0 } else { 1.0 };
    Cost::new(count / 4.0 + 80.0 * area(shape), count * marks_per_shape * 4e-9)
}

/// Numbers the shapes within a shape in lexicographic order.
pub struct Subshapes {
    /// `shorter[row][length]` counts the ways to fill this row, shorter than `length`, and those below.
    shorter: Vec<Vec<Rank>>,
}

impl Subshapes {
    pub fn new(shape: &Shape) -> Self {
        let lengths = shape.lengths();
        let mut shorter: Vec<Vec<Rank>> = Vec::with_capacity(lengths.len());
        for length in lengths.into_iter().rev() {
            let mut counts = Vec::with_capacity(length + 2);
            counts.push(0);
            for cut in 0..=length {
                let below = shorter.last().map_or(1, |below| below[(cut + 1).min(below.len() - 1)]);
                counts.push(below.saturating_add(counts[cut]));
            }
            shorter.push(counts);
        }
        shorter.reverse();
        Self { shorter }
    }

    /// How many there are, the empty one included. It saturates.
    pub fn count(&self) -> u64 {
        self.shorter[0][self.shorter[0].len() - 1]
    }

    /// What a row of this length adds to the rank.
    pub fn weight(&self, row: usize, length: Length) -> Rank {
        self.shorter[row][length]
    }

    /// Calls `found` with each P-position, then, if the kind is values, with each later value.
    pub fn sieve(
        &self,
        kind: Kind,
        budget: &Budget,
        mut found: impl FnMut(Rank, Nimber),
    ) -> Result<(), Stop> {
        let count = self.count() as usize;
        let mut valued = FixedBitSet::with_capacity(count);
        valued.insert(0);
        let (mut lengths, mut stack, mut work) = (vec![0; self.shorter.len()], Vec::new(), 0);
        for value in (0..).map(Nimber) {
            let mut marks = valued.clone();
            for word in 0..marks.as_slice().len() {
                while let rank =
                    word * usize::BITS as usize + marks.as_slice()[word].trailing_ones() as usize
                    && marks.as_slice()[word] != usize::MAX
                    && rank < count
                {
                    found(rank as Rank, value);
                    marks.insert(rank);
                    valued.insert(rank);
                    self.unrank(rank as Rank, &mut lengths);
                    work += lengths.len()
                        + self.for_each_parent(rank as Rank, &lengths, &mut stack, |parent| {
                            marks.insert(parent as usize)
                        });
                    if work > 1 << 16 {
                        work = 0;
                        budget.check()?;
                    }
                }
            }
            budget.check()?;
            if kind == Kind::PPositions || valued.is_full() {
                break;
            }
        }
        Ok(())
    }

    pub fn unrank(&self, mut rank: Rank, lengths: &mut [Length]) {
        for (shorter, length) in self.shorter.iter().zip(lengths) {
            *length = shorter.partition_point(|&count| count <= rank) - 1;
            rank -= shorter[*length];
        }
    }

    /// Visits the rank of each shape that one bite turns into this one, and counts them.
    /// A parent lengthens the first row of a run of equal rows, and perhaps the next ones of it.
    pub fn for_each_parent(
        &self,
        rank: Rank,
        lengths: &[Length],
        stack: &mut Vec<(usize, Length, Rank)>,
        mut visit: impl FnMut(Rank),
    ) -> usize {
        let room = |row: usize| if row == 0 { Length::MAX } else { lengths[row - 1] };
        stack.extend(
            (0..lengths.len())
                .filter(|&row| lengths[row] < room(row))
                .map(|row| (row, room(row), rank)),
        );
        let mut marked = 0;
        while let Some((row, room, rank)) = stack.pop() {
            let (shorter, cut) = (&self.shorter[row], lengths[row]);
            let run_goes_on =
                lengths.get(row + 1) == Some(&cut) && self.shorter[row + 1].len() > cut + 2;
            for length in cut + 1..=room.min(shorter.len() - 2) {
                let parent = rank - shorter[cut] + shorter[length];
                visit(parent);
                marked += 1;
                if run_goes_on {
                    stack.push((row + 1, length, parent));
                }
            }
        }
        marked
    }
}
