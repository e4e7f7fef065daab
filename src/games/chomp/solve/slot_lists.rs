//! The results of a tile, kept in two bytes a shape for later tiles to read.

use std::ops::Range;

use super::layout::{Slot, insert};

/// The slots that share all but their low 16 bits form a segment.
const SEGMENT: Slot = 1 << u16::BITS;
const SEGMENT_WORDS: usize = SEGMENT as usize / 64;

/// For each value from 0 on, the ascending slots of the shapes that have it.
#[derive(Clone, Debug)]
pub struct SlotLists {
    /// The low 16 bits of each slot.
    lows: Vec<u16>,
    /// Where each segment of each list starts in `lows`, and where the last ends.
    starts: Vec<u32>,
    segments_per_list: usize,
}

impl SlotLists {
    /// For a tile of this many slots.
    pub fn new(slots: Slot) -> Self {
        let segments_per_list = slots.div_ceil(SEGMENT) as usize;
        Self { lows: Vec::new(), starts: vec![0], segments_per_list }
    }

    /// Adds the ascending slots of the next value.
    pub fn push(&mut self, slots: &[Slot]) {
        let earlier = self.lows.len();
        self.lows.extend(slots.iter().map(|&slot| slot as u16));
        let ends = (1..=self.segments_per_list as Slot).map(|segments| {
            (earlier + slots.partition_point(|&slot| slot < segments * SEGMENT)) as u32
        });
        self.starts.extend(ends);
    }

    pub fn shrink_to_fit(&mut self) {
        self.lows.shrink_to_fit();
        self.starts.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.lows[..]) + size_of_val(&self.starts[..])
    }

    /// How many values have a list.
    pub fn count(&self) -> usize {
        (self.starts.len() - 1) / self.segments_per_list
    }

    #[inline]
    fn segment(&self, value: usize, segment: Slot) -> &[u16] {
        let index = value * self.segments_per_list + segment as usize;
        match self.starts.get(index..index + 2) {
            Some(&[start, end]) => &self.lows[start as usize..end as usize],
            _ => &[],
        }
    }

    pub fn contains(&self, value: usize, slot: Slot) -> bool {
        self.segment(value, slot / SEGMENT).binary_search(&(slot as u16)).is_ok()
    }

    /// The slots of one value, a segment at a time.
    pub fn slots(&self, value: usize) -> impl Iterator<Item = impl Iterator<Item = Slot>> {
        (0..self.segments_per_list as Slot).map(move |segment| {
            self.segment(value, segment).iter().map(move |&low| segment * SEGMENT + Slot::from(low))
        })
    }

    /// Marks the shapes of one value within a range of slots, which is moved to start at slot 0.
    #[inline(always)]
    pub fn scatter(&self, value: usize, slots: Range<Slot>, marks: &mut [u64]) {
        for segment in slots.start / SEGMENT..slots.end.div_ceil(SEGMENT) {
            let first = segment * SEGMENT;
            let mut lows = self.segment(value, segment);
            if slots.end < first + SEGMENT {
                lows = &lows[..lows.partition_point(|&low| low < slots.end as u16)];
            }
            if slots.start > first {
                lows = &lows[lows.partition_point(|&low| low < slots.start as u16)..];
            }
            let offset = first.wrapping_sub(slots.start);
            if let Some(words) = segment_at(marks, offset) {
                // Two runs side by side seldom wait for a store to the same word.
                let (early, late) = lows.split_at(lows.len() / 2);
                for (&one, &other) in early.iter().zip(late) {
                    insert(words, one.into());
                    insert(words, other.into());
                }
                late.last().into_iter().for_each(|&low| insert(words, low.into()));
            } else {
                lows.iter().for_each(|&low| insert(marks, offset.wrapping_add(low.into())));
            }
        }
    }
}

/// A whole segment of words, in which no slot needs a bounds check.
#[inline(always)]
fn segment_at(marks: &mut [u64], first: Slot) -> Option<&mut [u64; SEGMENT_WORDS]> {
    let words = marks.get_mut(first as usize / 64..)?.first_chunk_mut();
    words.filter(|_| first.is_multiple_of(64))
}
