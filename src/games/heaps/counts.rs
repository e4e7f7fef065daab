//! The numbers of heaps that a move may leave.

use std::fmt;
use std::ops::BitOr;

use super::Digit;
use crate::base::text::joined;

/// A set of numbers of heaps. Bit k stands for k heaps, and the top bit for 63 or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(u64);

impl Counts {
    pub const NONE: Self = Self(0);
    /// A count can be named on its own only if it is below this one.
    pub const LIMIT: u64 = 63;

    /// `count` is below [`LIMIT`](Self::LIMIT).
    pub fn exactly(count: u64) -> Self {
        Self(1 << count)
    }

    /// `count` is at most [`LIMIT`](Self::LIMIT).
    pub fn at_least(count: u64) -> Self {
        Self(u64::MAX << count)
    }

    /// The hexadecimal digit with these counts, if none of them is above three.
    pub fn digit(self) -> Option<Digit> {
        (self.0 < 16).then_some(Digit(self.0 as u8))
    }

    pub fn contains(self, count: u64) -> bool {
        self.0 >> count.min(Self::LIMIT) & 1 == 1
    }

    pub fn is_endless(self) -> bool {
        self.contains(Self::LIMIT)
    }

    /// The least member that is greater than `count`.
    pub fn least_above(self, count: u64) -> Option<u64> {
        let later = self.0 >> (count + 1).min(Self::LIMIT);
        (later != 0).then(|| count + 1 + u64::from(later.trailing_zeros()))
    }

    /// The least count from which all are members, or none are.
    pub fn settled_from(self) -> u64 {
        let alike = if self.is_endless() { self.0.leading_ones() } else { self.0.leading_zeros() };
        (u64::BITS - alike).into()
    }

    /// How many more heaps are allowed once there are `placed` of them.
    pub fn after(self, placed: u64) -> Self {
        Self((self.0.cast_signed() >> placed.min(Self::LIMIT)).cast_unsigned())
    }

    /// The members that are at most `count`.
    pub fn up_to(self, count: u64) -> Self {
        Self(self.0 & !Self::at_least(count + 1).0)
    }
}

impl BitOr for Counts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Digit> for Counts {
    fn from(digit: Digit) -> Self {
        Self(digit.0.into())
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(digit) = self.digit() {
            return digit.fmt(f);
        }
        let last = self.settled_from();
        let members = (0..=last).filter(|&count| self.contains(count));
        write!(f, "{{{}{}}}", joined(members, ","), if self.is_endless() { "+" } else { "" })
    }
}
