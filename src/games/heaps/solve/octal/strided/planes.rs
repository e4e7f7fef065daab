//! One bitmap for each value, over a window of recent heaps: bit n of plane v says G(n) = v.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::{Index, STRIDE, Small};

/// Bytes that loads may touch past the newest heap: two strides and a vector.
const AHEAD: usize = 2 * STRIDE / 8 + 64;

pub struct Planes {
    bytes: Vec<u8>,
    /// By value: where its plane starts, or 0, where no plane does, if it has not occurred.
    starts: Vec<Load>,
    /// Bytes of history that every plane keeps.
    window: usize,
    /// Bytes from one plane to the next: an odd number of cache lines, to spread them over the cache.
    pitch: usize,
    /// The next heap, and the byte of each plane that it will go in.
    end: Index,
    cursor: usize,
}

/// The planes as one heap sees them: their bytes from `window` heaps before it in the first one.
#[derive(Clone, Copy)]
pub struct View<'a>(pub &'a [u8]);

/// A byte of a view at which a vector is read.
pub type Load = u32;

impl Planes {
    /// The number of `values` and the `window` are multiples of 8.
    pub fn new(values: &[Small], window: Index, ceiling: usize) -> Self {
        let pitch = Self::pitch(window);
        let mut planes = Self {
            bytes: vec![0; pitch],
            starts: vec![0; ceiling],
            window: window / 8,
            pitch,
            end: 0,
            cursor: 0,
        };
        planes.refill(values);
        planes
    }

    /// The size of one plane in bytes.
    pub fn pitch(window: Index) -> usize {
        // One stride more is kept, since the stride before the newest is read too.
        ((2 * (window + STRIDE) / 8 + AHEAD).div_ceil(64) | 1) * 64
    }

    /// Starts again from the end of `values`, with planes only for the values that occur there.
    pub fn renew(&mut self, values: &[Small]) {
        self.bytes.truncate(self.pitch);
        self.starts.fill(0);
        self.refill(values);
    }

    /// Starts again from the end of `values`. Each value keeps its plane.
    pub fn refill(&mut self, values: &[Small]) {
        let kept = 8 * self.window + STRIDE;
        for plane in self.bytes.chunks_exact_mut(self.pitch) {
            plane[..self.cursor].fill(0);
        }
        let first = values.len().saturating_sub(kept);
        let cursor = (kept - (values.len() - first)) / 8;
        (self.end, self.cursor) = (first, cursor);
        self.append(&values[first..]);
        // Heap 0 is no part of any move.
        if first == 0 {
            self.bytes[self.starts[0] as usize + cursor] &= !1;
        }
    }

    /// The number of `values` is a multiple of 8.
    pub fn append(&mut self, values: &[Small]) {
        if self.cursor + values.len() / 8 + AHEAD > self.pitch {
            self.slide();
        }
        for eight in values.as_chunks::<8>().0 {
            for (bit, &value) in eight.iter().enumerate() {
                let start = &mut self.starts[usize::from(value)];
                if *start == 0 {
                    *start = self.bytes.len() as Load;
                    self.bytes.resize(self.bytes.len() + self.pitch, 0);
                }
                self.bytes[*start as usize + self.cursor] |= 1 << bit;
            }
            self.cursor += 1;
        }
        self.end += values.len();
    }

    fn slide(&mut self) {
        let kept = self.window + STRIDE / 8;
        for plane in self.bytes.chunks_exact_mut(self.pitch) {
            plane.copy_within(self.cursor - kept..self.cursor, 0);
            plane[kept..self.cursor].fill(0);
        }
        self.cursor = kept;
    }

    /// Where a value's plane starts, if the value has occurred. It never moves.
    pub fn start(&self, value: Small) -> Option<Load> {
        Some(self.starts[usize::from(value)]).filter(|&start| start != 0)
    }

    /// How many values have occurred.
    pub fn count(&self) -> usize {
        self.bytes.len() / self.pitch - 1
    }

    /// The values that occurred after the first `count` did, and where their planes start.
    pub fn newer_than(&self, count: usize) -> impl Iterator<Item = (Small, Load)> {
        let starts = if count < self.count() { &self.starts[..] } else { &[] };
        let last_old = (count * self.pitch) as Load;
        (0..).zip(starts.iter().copied()).filter(move |&(_, start)| start > last_old)
    }

    /// `heap` is a multiple of 8, within a stride of the next heap.
    pub fn view(&self, heap: Index) -> View<'_> {
        let at = self.cursor + heap / 8 - self.end / 8 - self.window;
        View(&self.bytes[at..])
    }
}

/// ORs in the bits that start at a byte.
#[inline(always)]
pub fn unite<S: Simd, const N: usize>(
    simd: S,
    lanes: &mut [u64x8<S>; N],
    View(bytes): View<'_>,
    load: Load,
) {
    let bytes = &bytes[load as usize..load as usize + 64 * N];
    for (lanes, bytes) in lanes.iter_mut().zip(bytes.chunks_exact(64)) {
        let words: u64x8<S> = u8x64::from_slice(simd, bytes).bitcast();
        *lanes |= if cfg!(target_endian = "big") { words.swap_bytes() } else { words };
    }
}
