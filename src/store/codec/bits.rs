//! Numbers of one width, packed from the lowest bit of the first byte on.

/// A field and its offset within a byte must fit one load.
pub const WIDEST: u32 = 56;

pub fn bytes_for(count: u64, width: u32) -> usize {
    (count * u64::from(width)).div_ceil(8) as usize
}

pub fn pack(fields: impl ExactSizeIterator<Item = u64>, width: u32) -> Vec<u8> {
    let length = bytes_for(fields.len() as u64, width);
    let mut bytes = vec![0; length + 8];
    let (mut at, mut word, mut filled) = (0, 0_u64, 0);
    for field in fields {
        word |= (field & ((1 << width) - 1)) << filled;
        filled += width;
        bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        at += filled as usize / 8;
        word >>= filled & !7;
        filled %= 8;
    }
    bytes.truncate(length);
    bytes
}

#[derive(Clone, Debug)]
pub struct Packed {
    /// With eight bytes to spare, so that any field is one load.
    bytes: Vec<u8>,
    width: u32,
}

impl Packed {
    /// `None` unless the bytes are just those of `count` fields.
    pub fn new(bytes: &[u8], count: u64, width: u32) -> Option<Self> {
        (width <= WIDEST && bytes.len() == bytes_for(count, width))
            .then(|| Self { bytes: [bytes, &[0; 8]].concat(), width })
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// Visits each item with a field, from that at `first` on. That is quicker than a `get` for each.
    #[inline]
    pub fn zip_with<T>(&self, first: u64, items: &mut [T], mut visit: impl FnMut(&mut T, u64)) {
        const AT_ONCE: usize = 4;
        let (mut index, mask) = (first, (1 << self.width) - 1);
        if AT_ONCE as u32 * self.width <= WIDEST {
            for items in items.as_chunks_mut::<AT_ONCE>().0 {
                let mut word = self.word_at(index);
                for item in items {
                    visit(item, word & mask);
                    word >>= self.width;
                }
                index += AT_ONCE as u64;
            }
        }
        for (item, index) in items[(index - first) as usize..].iter_mut().zip(index..) {
            visit(item, self.get(index));
        }
    }

    #[inline]
    pub fn get(&self, index: u64) -> u64 {
        self.word_at(index) & ((1 << self.width) - 1)
    }

    /// At least `WIDEST` bits, from the start of a field on.
    #[inline]
    fn word_at(&self, index: u64) -> u64 {
        let bit = index * u64::from(self.width);
        let word = self.bytes[bit as usize / 8..]
            .first_chunk()
            .map_or(0, |bytes| u64::from_le_bytes(*bytes));
        word >> (bit % 8)
    }
}
