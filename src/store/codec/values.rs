//! Blocks of values: a palette of those that occur, and each entry's place in it.
//!
//! The values 0, 5, 5, 2 have the palette 0, 2, 5, stored as the steps 0, 2, 3, and the two-bit
//! places 0, 2, 2, 1, which make the byte 0b01_10_10_00.

use serde::{Deserialize, Serialize};

use super::bits::{self, Packed};
use crate::theory::Nimber;

/// With the 7 bits a heap of Grundy's game, a block just fills a page of the file.
pub const VALUES_PER_BLOCK: u64 = 4096;

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    steps: Vec<u32>,
    #[serde(serialize_with = "super::at_once")]
    places: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct ValueBlock {
    /// Padded to a power of two, so that every place is in it.
    palette: Vec<u32>,
    places: Packed,
}

impl ValueBlock {
    pub fn palette_bytes(&self) -> usize {
        size_of_val(&self.palette[..])
    }

    pub fn encode(values: &[u32]) -> Vec<u8> {
        // Small values find their place through an array, and large ones by search.
        const SMALL: usize = 1024;
        let mut small = [None; SMALL];
        let mut palette = Vec::new();
        for &value in values {
            if small.get_mut(value as usize).is_none_or(|place| place.replace(0).is_none()) {
                palette.push(value);
            }
        }
        palette.sort_unstable();
        palette.dedup();
        for (place, &value) in
            (0_u16..).zip(&palette).take_while(|&(_, &value)| (value as usize) < SMALL)
        {
            small[value as usize] = Some(place);
        }
        let place = |&value: &u32| match small.get(value as usize) {
            Some(&Some(place)) => place.into(),
            _ => palette.partition_point(|&other| other < value) as u64,
        };
        let places =
            bits::pack(values.iter().map(place), palette.len().next_power_of_two().ilog2());
        let steps =
            palette.iter().scan(0, |last, &value| Some(value - std::mem::replace(last, value)));
        super::encode(&Record { steps: steps.collect(), places: &places })
    }

    pub fn decode(payload: &[u8], count: u64) -> Option<Self> {
        let Record { steps: mut palette, places } = super::decode(payload)?;
        if count > VALUES_PER_BLOCK || !(1..=count).contains(&(palette.len() as u64)) {
            return None;
        }
        for place in 1..palette.len() {
            palette[place] = palette[place].checked_add(palette[place - 1])?;
        }
        palette.resize(palette.len().next_power_of_two(), 0);
        Some(Self { places: Packed::new(places, count, palette.len().ilog2())?, palette })
    }

    #[inline]
    pub fn get(&self, index: u64) -> Nimber {
        Nimber(self.palette[self.places.get(index) as usize].into())
    }

    /// The values from this index on.
    #[inline]
    pub fn fill(&self, first: u64, values: &mut [u32]) {
        self.places.zip_with(first, values, |value, place| *value = self.palette[place as usize]);
    }
}
