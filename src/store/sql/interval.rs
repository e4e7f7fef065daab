//! The heaps, or the Grundy values, that a statement's conditions leave.

use super::SqlValue;
use crate::theory::Index;

/// The whole numbers from `start` up to, but not including, `end`, if there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub start: Index,
    pub end: Option<Index>,
}

/// How a condition compares a column with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Comparison {
    Equal = b'=',
    Less = b'<',
    AtMost = b'[',
    Greater = b'>',
    AtLeast = b']',
}

impl Comparison {
    pub const ALL: [Self; 5] =
        [Self::Equal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn bounds_above(self) -> bool {
        matches!(self, Self::Equal | Self::Less | Self::AtMost)
    }
}

impl Interval {
    /// One more than SQLite's largest integer.
    pub const LIMIT: Index = 1 << 63;

    #[inline]
    pub(super) fn contains(self, number: Index) -> bool {
        number >= self.start && self.end.is_none_or(|end| number < end)
    }

    /// Keeps the numbers that meet a condition.
    pub(super) fn narrow(&mut self, comparison: Comparison, value: SqlValue<'_>) {
        // These are the first number that is not below the value, and the first that is above it.
        let (from, above) = match value {
            SqlValue::Null => return self.end = Some(0),
            SqlValue::Integer(number) => (number.into(), i128::from(number) + 1),
            SqlValue::Real(number) => {
                (number.ceil() as i128, (number.floor() as i128).saturating_add(1))
            }
            // In SQL, any text or blob is above every number.
            SqlValue::Text(_) | SqlValue::Blob(_) => (i128::MAX, i128::MAX),
        };
        let [from, above] = [from, above].map(|bound| bound.clamp(0, Self::LIMIT.into()) as Index);
        let (start, end) = match comparison {
            Comparison::Equal => (from, Some(above)),
            Comparison::Less => (0, Some(from)),
            Comparison::AtMost => (0, Some(above)),
            Comparison::Greater => (above, None),
            Comparison::AtLeast => (from, None),
        };
        self.start = self.start.max(start);
        self.end = self.end.into_iter().chain(end).min();
    }
}
