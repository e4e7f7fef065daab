//! Sets of small nimbers, with the operations that a mex needs.

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub struct ValueSet {
    words: Vec<u64>,
    /// This many words at the start are known to be full.
    full: usize,
}

impl ValueSet {
    pub fn clear(&mut self) {
        self.words.clear();
        self.full = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.words[..])
    }

    fn reach(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        let word = value as usize / WORD;
        self.reach(word + 1);
        self.words[word] |= 1 << (value as usize % WORD);
        while self.words.get(self.full) == Some(&u64::MAX) {
            self.full += 1;
        }
    }

    pub fn unite(&mut self, other: &Self) {
        self.unite_xor_words(other, 0);
    }

    /// Adds each member of `other`, XORed with 64 times `high`.
    pub fn unite_xor_words(&mut self, other: &Self, high: usize) {
        self.reach(if high == 0 {
            other.words.len()
        } else {
            other.words.len().max(high + 1).next_power_of_two()
        });
        for (index, word) in other.words.iter().enumerate() {
            self.words[index ^ high] |= word;
        }
    }

    /// XORs every member with `low`, which is below 64.
    pub fn xor_bits(&mut self, low: usize) {
        xor_members(&mut self.words, low as u32);
    }

    /// The least value in none of the sets.
    #[inline]
    pub fn mex<const N: usize>(sets: [&Self; N]) -> u32 {
        Self::mex_unless(sets.iter().copied(), |_| false)
    }

    /// The least value that is in none of the sets, and is not taken.
    #[inline]
    pub fn mex_unless<'a>(
        sets: impl Iterator<Item = &'a Self> + Clone,
        is_taken: impl Fn(u32) -> bool,
    ) -> u32 {
        let mut index = sets.clone().map(|set| set.full).max().unwrap_or(0);
        loop {
            let mut word =
                sets.clone().filter_map(|set| set.words.get(index)).fold(0, |all, word| all | word);
            while word != u64::MAX {
                let value = (index * WORD) as u32 + word.trailing_ones();
                if !is_taken(value) {
                    return value;
                }
                word |= word + 1;
            }
            index += 1;
        }
    }
}

/// Moves each bit i of each word to bit i XOR `low`, which is below 64.
#[inline]
pub fn xor_members(words: &mut [u64], low: u32) {
    const LOWER_HALVES: [u64; 6] = [
        u64::MAX / 3,
        u64::MAX / 5,
        u64::MAX / 17,
        u64::MAX / 257,
        u64::MAX / 65_537,
        u32::MAX as u64,
    ];
    for (bit, lower) in LOWER_HALVES.into_iter().enumerate().filter(|(bit, _)| low >> bit & 1 == 1)
    {
        for word in &mut *words {
            *word = (*word & lower) << (1 << bit) | (*word >> (1 << bit)) & lower;
        }
    }
}
