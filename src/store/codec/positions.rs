//! Blocks of P-positions, in Elias-Fano form.
//!
//! Each rank's offset from the block's start is cut in two. The low parts are packed, and the i-th
//! high part h sets bit h + i. With 2 low bits, the offsets 1, 6, 7 have the low parts 1, 2, 3 and
//! the high parts 0, 1, 1, which set the bits 0, 2 and 3.

use std::hint::select_unpredictable;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bits::{self, Packed};
use crate::theory::Index as Rank;

/// Two such blocks just fill a page of the file.
const BLOCK_BITS: u64 = 15_920;

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    count: u16,
    low_width: u8,
    #[serde(serialize_with = "super::at_once")]
    lows: &'a [u8],
    #[serde(serialize_with = "super::at_once")]
    highs: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct PositionBlock {
    start: Rank,
    count: u64,
    lows: Packed,
    highs: Vec<u64>,
}

/// The fewest bits that these ranks can take, and the least low width that gives them.
fn smallest_form(start: Rank, ranks: &[Rank]) -> (u64, u32) {
    let (count, last) = (ranks.len() as u64, ranks.last().map_or(0, |last| last - start));
    // A further low bit costs `count` bits, and saves half of the clear high bits.
    let bits = |width: u32| count * u64::from(width + 1) + (last >> width);
    let width =
        (0..bits::WIDEST).find(|&width| bits(width + 1) >= bits(width)).unwrap_or(bits::WIDEST);
    (bits(width), width)
}

impl PositionBlock {
    pub const MOST_RANKS: usize = BLOCK_BITS as usize;

    /// How many of the ranks a block that begins at `start` takes.
    pub fn capacity(start: Rank, ranks: &[Rank]) -> usize {
        let (mut fits, mut too_many) = (0, ranks.len().min(Self::MOST_RANKS) + 1);
        while too_many - fits > 1 {
            let count = fits.midpoint(too_many);
            if smallest_form(start, &ranks[..count]).0 <= BLOCK_BITS {
                fits = count;
            } else {
                too_many = count;
            }
        }
        fits
    }

    pub fn encode(start: Rank, ranks: &[Rank]) -> Vec<u8> {
        let (size, width) = smallest_form(start, ranks);
        let count = ranks.len() as u64;
        let length = bits::bytes_for(size - count * u64::from(width), 1);
        let mut highs = vec![[0; 8]; length.div_ceil(8)];
        // The word stays in a register, so that no bit waits for the store of the one before.
        let (mut at, mut word) = (0, 0_u64);
        for (index, rank) in ranks.iter().enumerate() {
            let bit = ((rank - start) >> width) as usize + index;
            (at, word) =
                (bit / 64, select_unpredictable(bit / 64 == at, word, 0) | 1 << (bit % 64));
            highs[at] = word.to_le_bytes();
        }
        let lows = bits::pack(ranks.iter().map(|rank| rank - start), width);
        super::encode(&Record {
            count: count as u16,
            low_width: width as u8,
            lows: &lows,
            highs: &highs.as_flattened()[..length],
        })
    }

    pub fn decode(payload: &[u8], range: Range<Rank>) -> Option<Self> {
        let record: Record<'_> =
            super::decode(payload).filter(|_| payload.len() as u64 <= BLOCK_BITS)?;
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let block = Self {
            start: range.start,
            count: record.count.into(),
            lows: Packed::new(record.lows, record.count.into(), record.low_width.into())?,
            highs: record.highs.chunks(8).map(word).collect(),
        };
        if block.highs.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() != block.count {
            return None;
        }
        let Some(word) = block.highs.iter().rposition(|&word| word != 0) else {
            return Some(block);
        };
        let last_high = 64 * word as u64 + u64::from(block.highs[word].ilog2()) - (block.count - 1);
        let last =
            last_high.checked_mul(1 << block.lows.width())? | block.lows.get(block.count - 1);
        (last < range.end - range.start).then_some(block)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Every rank, unless they fail to ascend, as they can in a forged block.
    pub fn ascending_ranks(&self) -> Option<Vec<Rank>> {
        // The places of the set bits come first, so that the second loop has no branch.
        let mut ranks = Vec::with_capacity(self.count as usize);
        for (&word, first) in self.highs.iter().zip((0..).step_by(64)) {
            let mut bits = word;
            ranks.extend((0..word.count_ones()).map(|_| {
                let place = first + u64::from(bits.trailing_zeros());
                bits &= bits - 1;
                place
            }));
        }
        let (width, mut index) = (self.lows.width(), 0);
        self.lows.zip_with(0, &mut ranks, |rank, low| {
            *rank = self.start + ((*rank - index) << width | low);
            index += 1;
        });
        ranks.is_sorted_by(|a, b| a < b).then_some(ranks)
    }

    /// The ranks from a word of the high parts on; `index` of them lie before it.
    fn ranks_from(&self, mut word: usize, index: u64) -> impl Iterator<Item = Rank> + '_ {
        let mut bits = self.highs.get(word).copied().unwrap_or(0);
        (index..self.count).map(move |index| {
            while bits == 0 {
                word += 1;
                bits = self.highs[word];
            }
            let high = 64 * word as u64 + u64::from(bits.trailing_zeros()) - index;
            bits &= bits - 1;
            self.start + (high << self.lows.width() | self.lows.get(index))
        })
    }

    pub fn contains(&self, rank: Rank) -> bool {
        // A high part is the number of clear bits before its own, so whole words can be skipped.
        let high = (rank - self.start) >> self.lows.width();
        let (mut word, mut index) = (0, 0);
        while let Some(ones) = self.highs.get(word).map(|bits| u64::from(bits.count_ones()))
            && 64 * (word as u64 + 1) - (index + ones) < high
        {
            (word, index) = (word + 1, index + ones);
        }
        self.ranks_from(word, index).find(|&found| found >= rank) == Some(rank)
    }
}
