//! Arithmetic on a column of numbers at once, as in a vectorised query engine (Boncz, Zukowski and
//! Nes, "MonetDB/X100", CIDR 2005).
//!
//! Each column carries bounds on its numbers. Where those rule out an overflow, the loop has no
//! checks and the compiler vectorises it.

use std::borrow::Cow;
use std::rc::Rc;

use super::sieve::Sieve;
use crate::games::rule::language::{Binary, Comparison, Unary};

/// A row's index within its block.
pub type Row = u32;

/// No number of the column is outside these.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub fn of(numbers: &[i64]) -> Self {
        let widen = |Self { low, high }, &number: &i64| Self {
            low: low.min(number),
            high: high.max(number),
        };
        numbers.iter().fold(Self { low: i64::MAX, high: i64::MIN }, widen)
    }

    /// The bounds of an operation whose extremes lie at the corners; `None` if it may overflow.
    fn at_corners(operator: Binary, a: Self, b: Self) -> Option<Self> {
        let at = |a, b| operator.apply(a, b).ok();
        Some(Self::of(&[
            at(a.low, b.low)?,
            at(a.low, b.high)?,
            at(a.high, b.low)?,
            at(a.high, b.high)?,
        ]))
    }

    fn is_small_from(self, least: i64) -> bool {
        self.low >= least && self.high <= i32::MAX.into()
    }
}

#[derive(Clone)]
pub enum Column {
    /// One number for all rows, as an outer variable is in a long inner loop.
    Same(i64),
    Each(Rc<Vec<i64>>, Bounds),
}

impl Column {
    pub fn each(numbers: Vec<i64>, bounds: Bounds) -> Self {
        Self::Each(numbers.into(), bounds)
    }

    pub fn counting(low: i64, rows: usize) -> Self {
        let bounds = Bounds { low, high: low + (rows as i64 - 1) };
        Self::each((0..rows).map(move |row| low.wrapping_add(row as i64)).collect(), bounds)
    }

    pub fn measured(numbers: Vec<i64>) -> Self {
        let bounds = Bounds::of(&numbers);
        if bounds.low == bounds.high { Self::Same(bounds.low) } else { Self::each(numbers, bounds) }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Same(number) => Bounds { low: number, high: number },
            Self::Each(_, bounds) => bounds,
        }
    }

    #[inline]
    pub fn at(&self, row: usize) -> i64 {
        match self {
            Self::Same(number) => *number,
            Self::Each(numbers, _) => numbers[row],
        }
    }

    pub fn numbers(&self, rows: usize) -> Cow<'_, [i64]> {
        match self {
            Self::Same(number) => vec![*number; rows].into(),
            Self::Each(numbers, _) => numbers[..].into(),
        }
    }

    pub fn take(&self, rows: &[Row]) -> Self {
        let Self::Each(numbers, bounds) = self else { return self.clone() };
        Self::each(gather(numbers, rows), *bounds)
    }

    pub fn has_negative(&self) -> bool {
        match self {
            Self::Same(number) => *number < 0,
            Self::Each(numbers, bounds) => {
                bounds.low < 0 && numbers.iter().fold(0, |all, n| all | n) < 0
            }
        }
    }

    /// `None` if the operation is undefined in some row.
    pub fn unary(&self, operator: Unary) -> Option<Self> {
        let Self::Each(numbers, Bounds { low, high }) = self else {
            return operator.apply(self.at(0)).ok().map(Self::Same);
        };
        match operator {
            Unary::Negate => Self::Same(0).binary(Binary::Subtract, self),
            Unary::Abs => self.binary(Binary::Max, &self.unary(Unary::Negate)?),
            Unary::Isqrt if self.bounds().is_small_from(0) => {
                let roots = numbers.iter().map(|&number| f64::from(number as i32).sqrt() as i64);
                Some(Self::each(roots.collect(), Bounds { low: low.isqrt(), high: high.isqrt() }))
            }
            Unary::Isqrt | Unary::Popcount => {
                self.checked(&Self::Same(0), |a, _| operator.apply(a).ok())
            }
        }
    }

    /// `None` if the operation is undefined in some row.
    pub fn binary(&self, operator: Binary, other: &Self) -> Option<Self> {
        if let (Self::Same(a), Self::Same(b)) = (self, other) {
            return operator.apply(*a, *b).ok().map(Self::Same);
        }
        if let Some(column) = self.unchecked(operator, other) {
            return Some(column);
        }
        // Bounds grow wider than the numbers, so the true ones may still do.
        let [a, b] = [self, other].map(|column| match column {
            Self::Each(numbers, _) => Self::Each(Rc::clone(numbers), Bounds::of(numbers)),
            Self::Same(_) => column.clone(),
        });
        a.unchecked(operator, &b).or_else(|| a.checked(&b, |a, b| operator.apply(a, b).ok()))
    }

    /// `None` unless the bounds show that no row needs a check.
    fn unchecked(&self, operator: Binary, other: &Self) -> Option<Self> {
        let (a, b) = (self.bounds(), other.bounds());
        let corners = || Bounds::at_corners(operator, a, b);
        let is_small_division = a.is_small_from(0) && b.is_small_from(1);
        let (bounds, numbers) = match operator {
            Binary::Add => (corners()?, self.zip(other, i64::wrapping_add)),
            Binary::Subtract => (corners()?, self.zip(other, i64::wrapping_sub)),
            Binary::Multiply => (corners()?, self.zip(other, i64::wrapping_mul)),
            Binary::Min => (corners()?, self.zip(other, i64::min)),
            Binary::Max => (corners()?, self.zip(other, i64::max)),
            Binary::Xor if a.low >= 0 && b.low >= 0 => (
                Bounds { low: 0, high: a.high.checked_add(b.high)? },
                self.zip(other, |a, b| a ^ b),
            ),
            Binary::Divide if is_small_division => (corners()?, self.divided(other, |_, _, q| q)),
            Binary::Remainder if is_small_division => {
                let remainder = |a, b, quotient: u32| a - quotient * b;
                (Bounds { low: 0, high: b.high - 1 }, self.divided(other, remainder))
            }
            Binary::Power if matches!(other, Self::Same(2)) => {
                return self.unchecked(Binary::Multiply, self);
            }
            Binary::Power if matches!(self, Self::Same(2)) && b.low >= 0 => {
                (corners()?, self.zip(other, |_, exponent| 1 << exponent))
            }
            _ => return None,
        };
        Some(Self::each(numbers, bounds))
    }

    /// Divides numbers below 2^31. A shared divisor becomes a multiplication (Granlund and
    /// Montgomery, "Division by invariant integers using multiplication", PLDI 1994).
    #[inline]
    fn divided(&self, other: &Self, finish: impl Fn(u32, u32, u32) -> u32) -> Vec<i64> {
        let finish = |a: i64, b: i64, quotient| finish(a as u32, b as u32, quotient).into();
        let Self::Same(divisor) = *other else {
            return self.zip(other, |a, b| finish(a, b, a as u32 / (b as u32).max(1)));
        };
        let shift = 31 + (divisor as u64).next_power_of_two().ilog2();
        let factor = (1_u64 << shift).div_ceil(divisor as u64) as u32;
        self.zip(other, |a, b| {
            finish(a, b, ((u64::from(a as u32) * u64::from(factor)) >> shift) as u32)
        })
    }

    fn checked(&self, other: &Self, apply: impl Fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let mut is_defined = true;
        let numbers: Vec<i64> = self.zip(other, |a, b| {
            let number = apply(a, b);
            is_defined &= number.is_some();
            number.unwrap_or(0)
        });
        is_defined.then(|| Self::measured(numbers))
    }

    pub fn compare(&self, comparison: Comparison, other: &Self, rows: usize) -> Vec<bool> {
        if let (Self::Same(a), Self::Same(b)) = (self, other) {
            return vec![comparison.holds(*a, *b); rows];
        }
        let is_narrow = [self, other].iter().all(|it| it.bounds().is_small_from(i32::MIN.into()));
        // Every processor can compare vectors of 32-bit numbers.
        match comparison {
            Comparison::Less if is_narrow => self.zip(other, |a, b| (a as i32) < b as i32),
            Comparison::AtMost if is_narrow => self.zip(other, |a, b| a as i32 <= b as i32),
            Comparison::Equal if is_narrow => self.zip(other, |a, b| a as i32 == b as i32),
            Comparison::Unequal if is_narrow => self.zip(other, |a, b| a as i32 != b as i32),
            Comparison::AtLeast => other.compare(Comparison::AtMost, self, rows),
            Comparison::Greater => other.compare(Comparison::Less, self, rows),
            _ => self.zip(other, |a, b| comparison.holds(a, b)),
        }
    }

    pub fn are_prime(&self, rows: usize) -> Vec<bool> {
        let sieve = Sieve::reaching(self.bounds().high);
        self.numbers(rows).iter().map(|&number| sieve.is_prime(number)).collect()
    }

    /// At least one of the columns has a number for each row.
    #[inline(always)]
    fn zip<T>(&self, other: &Self, mut apply: impl FnMut(i64, i64) -> T) -> Vec<T> {
        match (self, other) {
            (Self::Each(a, _), Self::Each(b, _)) => {
                a.iter().zip(&b[..]).map(move |(&a, &b)| apply(a, b)).collect()
            }
            (Self::Each(a, _), &Self::Same(b)) => a.iter().map(move |&a| apply(a, b)).collect(),
            (&Self::Same(a), Self::Each(b, _)) => b.iter().map(move |&b| apply(a, b)).collect(),
            (Self::Same(_), Self::Same(_)) => unreachable!("two shared numbers need no loop"),
        }
    }
}

fn gather(numbers: &[i64], rows: &[Row]) -> Vec<i64> {
    rows.iter().map(|&row| numbers[row as usize]).collect()
}

/// The rows at which the mask is as wanted.
pub fn rows_where(mask: &[bool], wanted: bool) -> Vec<Row> {
    let (mut rows, mut count) = (vec![0; mask.len()], 0);
    for (row, &is_set) in (0..).zip(mask) {
        rows[count] = row;
        count += usize::from(is_set == wanted);
    }
    rows.truncate(count);
    rows
}
