//! The operations of the language. They work as Python's do, within 64 bits.

use crate::theory::divisors::{divisors, gcd, prime_factors};

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("an overflow past 64 bits")]
    Overflow,
    #[error("a division by zero")]
    DivisionByZero,
    #[error("a negative exponent")]
    NegativeExponent,
    #[error("the square root of a negative number")]
    NegativeRoot,
    #[error("the divisors, factors or digits of a negative number")]
    NegativeListing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Isqrt,
    Popcount,
}

impl Unary {
    #[inline]
    pub fn apply(self, number: i64) -> Result<i64, Undefined> {
        match self {
            Self::Negate => number.checked_neg().ok_or(Undefined::Overflow),
            Self::Abs => number.checked_abs().ok_or(Undefined::Overflow),
            Self::Isqrt => number.checked_isqrt().ok_or(Undefined::NegativeRoot),
            Self::Popcount => Ok(number.unsigned_abs().count_ones().into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Xor,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Undefined> {
        // Python rounds a quotient down, and Rust towards zero.
        let rounds_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let value = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return Err(Undefined::DivisionByZero),
            Self::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounds_up())),
            Self::Remainder => Some(a.wrapping_rem(b) + if rounds_up() { b } else { 0 }),
            Self::Power if b < 0 => return Err(Undefined::NegativeExponent),
            // From 64 on, only the parity of the exponent can matter.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::Xor => Some(a ^ b),
        };
        value.ok_or(Undefined::Overflow)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    #[inline]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }
}

/// A sequence that belongs to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Divisors,
    PrimeFactors,
    Digits,
}

impl Listing {
    /// Its items, ascending and without repeats.
    pub fn items(self, number: i64) -> Result<Vec<i64>, Undefined> {
        let number = u64::try_from(number).map_err(|_| Undefined::NegativeListing)?;
        let mut items: Vec<u64> = match self {
            _ if number == 0 => Vec::new(),
            Self::Divisors => divisors(number).collect(),
            Self::PrimeFactors => prime_factors(number),
            Self::Digits => (0..=number.ilog10()).map(|at| number / 10_u64.pow(at) % 10).collect(),
        };
        items.sort_unstable();
        items.dedup();
        Ok(items.into_iter().map(u64::cast_signed).collect())
    }
}
