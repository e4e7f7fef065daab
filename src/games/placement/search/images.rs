//! Mirror images of a bitboard, by table look-up.

use crate::base::bits::Bits;

/// Four symmetries, as a table of what they make of each byte of a word.
pub struct Images<B>(Vec<[[B; 4]; 256]>);

impl<B: Bits> Images<B> {
    /// `images_of` gives the four places that a bit goes to, or `None` if the bit is never used.
    pub fn new(images_of: impl Fn(u32) -> Option<[u32; 4]>) -> Self {
        let mut tables = vec![[[B::EMPTY; 4]; 256]; size_of::<B>()];
        for (first_bit, table) in (0..).step_by(8).zip(&mut tables) {
            for byte in 1..256_usize {
                let bits = images_of(first_bit + byte.trailing_zeros());
                let images = bits.map_or([B::EMPTY; 4], |bits| bits.map(B::single));
                table[byte] = union(table[byte & (byte - 1)], images);
            }
        }
        Self(tables)
    }

    /// The images of a set that is not empty, each shifted down to bit 0.
    #[inline(always)]
    pub fn of(&self, set: B) -> [B; 4] {
        let mut images = [B::EMPTY; 4];
        for (tables, word) in self.0.as_chunks::<8>().0[..B::WORDS].iter().zip(set.words()) {
            if B::WORDS > 1 && word == 0 {
                continue;
            }
            for (table, byte) in tables.iter().zip(word.to_le_bytes()) {
                images = union(images, table[usize::from(byte)]);
            }
        }
        let [a, b, c, d] = images;
        [a >> a.first(), b >> b.first(), c >> c.first(), d >> d.first()]
    }
}

#[inline(always)]
pub fn union<B: Bits>(left: [B; 4], right: [B; 4]) -> [B; 4] {
    [left[0] | right[0], left[1] | right[1], left[2] | right[2], left[3] | right[3]]
}
