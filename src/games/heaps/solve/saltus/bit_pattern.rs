//! The numbers that one of two or three terms can be, given their sum and their XOR.

/// Residues modulo an odd number below this one fit in the bits of one word.
pub const ODD_PART_LIMIT: u64 = 64;

/// The numbers that have every `forced` bit, any of the `free` ones, and no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitPattern {
    forced: u64,
    free: u64,
}

/// The bits that at least two of the terms have: the sum is the XOR plus twice these.
fn shared_bits(sum: u128, xor: u128) -> Option<(u64, u64)> {
    let twice = sum.checked_sub(xor).filter(|twice| twice.is_multiple_of(2))?;
    Some(((twice / 2).try_into().ok()?, xor.try_into().ok()?))
}

impl BitPattern {
    pub fn one_of_two(sum: u128, xor: u128) -> Option<Self> {
        let (shared, xor) = shared_bits(sum, xor)?;
        (shared & xor == 0).then_some(Self { forced: shared, free: xor })
    }

    pub fn one_of_three(sum: u128, xor: u128) -> Option<Self> {
        let (shared, xor) = shared_bits(sum, xor)?;
        Some(Self { forced: shared & xor, free: shared ^ xor })
    }

    /// The least member among `first`, `first + step`, `first + 2 step` and so on.
    ///
    /// If the odd part of `step` is not below [`ODD_PART_LIMIT`], this is only a lower bound.
    pub fn least_from(self, first: u64, step: u64) -> Option<u64> {
        // The even part of the step fixes the low bits.
        let low = (1 << step.trailing_zeros()) - 1;
        if (first ^ self.forced) & low & !self.free != 0 {
            return None;
        }
        let modulus =
            Some(step >> step.trailing_zeros()).filter(|&odd| odd < ODD_PART_LIMIT).unwrap_or(1);
        let mut search =
            PatternSearch { first, modulus, free: self.free & !low, residues: [1; 65] };
        for bit in 0..64 {
            let (below, shift) = (search.residues[bit], (search.free & 1 << bit) % modulus);
            search.residues[bit + 1] =
                (below | below << shift | below >> (modulus - shift)) & ((1 << modulus) - 1);
        }
        search.least(self.forced | first & low, 64)
    }
}

struct PatternSearch {
    first: u64,
    modulus: u64,
    free: u64,
    /// By a number of low bits: the set of residues that the free ones among them can add.
    residues: [u64; 65],
}

impl PatternSearch {
    /// The least fitting number that adds only free bits below `bits` to `chosen`.
    fn least(&self, chosen: u64, bits: u32) -> Option<u64> {
        let open = self.free & !u64::MAX.unbounded_shl(bits);
        let lacking =
            (self.first % self.modulus + self.modulus - chosen % self.modulus) % self.modulus;
        if chosen | open < self.first || self.residues[bits as usize] >> lacking & 1 == 0 {
            return None;
        }
        let Some(top) = open.checked_ilog2() else { return Some(chosen) };
        self.least(chosen, top).or_else(|| self.least(chosen | 1 << top, top))
    }
}
