//! Infinite sets of sums of heaps, as decision diagrams whose branches end in a cycle.
//!
//! A set of sums of the heaps 1 to k is a sequence of slices. Slice c is the set of sums of the
//! heaps 1 to k - 1 that belong to it together with c copies of heap k. Only sequences that end in
//! a cycle can be held. Equal sets share a number, as in a binary decision diagram (R. Bryant,
//! "Graph-based algorithms for Boolean function manipulation", 1986).

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::budget::Stop;
use crate::theory::misere::meter::{ENTRY_BYTES, Meter};

/// A set of sums, by its number within its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(pub u32);

impl Set {
    /// Below the first level there is only the empty sum, and so there are two sets.
    pub const NOTHING: Self = Self(0);
    pub const EMPTY_SUM: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a sequence starts to repeat, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    pub start: usize,
    pub length: usize,
}

impl Cycle {
    pub const CONSTANT: Self = Self { start: 0, length: 1 };

    /// The cycle in which two sequences repeat together.
    pub fn join(self, other: Self) -> Self {
        let (mut divisor, mut remainder) = (self.length, other.length);
        while remainder > 0 {
            (divisor, remainder) = (remainder, divisor % remainder);
        }
        let length = (self.length / divisor).saturating_mul(other.length);
        Self { start: self.start.max(other.start), length }
    }
}

/// A sequence of slices that repeats from `start` on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slices {
    slices: Box<[Set]>,
    start: usize,
}

impl Slices {
    /// The shortest spelling of the sequence, so that equal sets compare equal.
    pub fn new(mut slices: Vec<Set>, mut start: usize) -> Self {
        let cycle = &slices[start..];
        let repeats = |&unit: &usize| cycle.chunks(unit).all(|chunk| chunk == &cycle[..unit]);
        slices.truncate(start + (1..cycle.len()).find(repeats).unwrap_or(cycle.len()));
        while start > 0 && slices.last() == Some(&slices[start - 1]) {
            slices.pop();
            start -= 1;
        }
        Self { slices: slices.into(), start }
    }

    pub fn cycle(&self) -> Cycle {
        Cycle { start: self.start, length: self.slices.len() - self.start }
    }

    #[inline]
    pub fn at(&self, copies: usize) -> Set {
        match self.slices.get(copies) {
            Some(&slice) => slice,
            None => self.slices[self.start + (copies - self.start) % self.cycle().length],
        }
    }
}

/// The sets of sums of the heaps up to one heap.
#[derive(Default)]
pub struct Level {
    sets: IndexSet<Slices, FxBuildHasher>,
    /// For each set and each heap, the result of [`shift`].
    shifts: Vec<Option<Set>>,
    /// For each set and each earlier or equal set, the result of [`are_disjoint`].
    disjoint: Vec<Vec<Option<bool>>>,
}

impl Level {
    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    pub fn slices(&self, set: Set) -> &Slices {
        &self.sets[set.index()]
    }
}

/// The number of a set in the last of the levels.
pub fn intern(levels: &mut [Level], slices: Slices, meter: &mut Meter) -> Result<Set, Stop> {
    let heaps = levels.len();
    let level = &mut levels[heaps - 1];
    if let Some(known) = level.sets.get_index_of(&slices) {
        return Ok(Set(known as u32));
    }
    let set = Set(u32::try_from(level.sets.len()).map_err(|_| Stop::Memory)?);
    meter.keep(
        2 * (ENTRY_BYTES + heaps * size_of::<Option<Set>>()) + size_of_val(&*slices.slices),
    )?;
    level.sets.insert(slices);
    level.shifts.resize(level.sets.len() * heaps, None);
    level.disjoint.push(Vec::new());
    Ok(set)
}

/// The sums that are in the set once a copy of the heap at level `heap` is added to them.
pub fn shift(levels: &mut [Level], set: Set, heap: usize, meter: &mut Meter) -> Result<Set, Stop> {
    let place = set.index() * levels.len() + heap;
    let Some((level, below)) = levels.split_last_mut() else { return Ok(set) };
    if let Some(known) = level.shifts[place] {
        return Ok(known);
    }
    let old = level.slices(set);
    meter.work(8 * old.slices.len())?;
    let slices = if heap == below.len() {
        (1..=old.slices.len()).map(|copies| old.at(copies)).collect()
    } else {
        old.slices
            .iter()
            .map(|&slice| shift(below, slice, heap, meter))
            .collect::<Result<_, _>>()?
    };
    let slices = Slices::new(slices, old.start);
    let shifted = intern(levels, slices, meter)?;
    levels[levels.len() - 1].shifts[place] = Some(shifted);
    Ok(shifted)
}

pub fn are_disjoint(levels: &mut [Level], a: Set, b: Set, meter: &mut Meter) -> Result<bool, Stop> {
    let Some((level, below)) = levels.split_last_mut() else {
        return Ok(a == Set::NOTHING || b == Set::NOTHING);
    };
    let (early, late) = (a.min(b).index(), a.max(b).index());
    if let Some(&Some(known)) = level.disjoint[late].get(early) {
        return Ok(known);
    }
    let (a, b) = (level.slices(a), level.slices(b));
    let cycle = a.cycle().join(b.cycle());
    let mut disjoint = true;
    for copies in 0..cycle.start.saturating_add(cycle.length) {
        meter.work(1)?;
        if !are_disjoint(below, a.at(copies), b.at(copies), meter)? {
            disjoint = false;
            break;
        }
    }
    if level.disjoint[late].is_empty() {
        meter.keep(late + 1)?;
        level.disjoint[late] = vec![None; late + 1];
    }
    level.disjoint[late][early] = Some(disjoint);
    Ok(disjoint)
}

pub fn has_empty_sum(levels: &[Level], set: Set) -> bool {
    levels.iter().rev().fold(set, |set, level| level.slices(set).at(0)) == Set::EMPTY_SUM
}
