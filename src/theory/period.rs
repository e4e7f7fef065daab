//! Periods of value sequences.

use super::{Heap, Nimber};
use crate::base::error::{Error, Result};

/// G(n + length) = G(n) for every heap n from `preperiod` on. Only proved periods get this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: Heap,
    pub length: u64,
}

impl Period {
    /// How many heaps the preperiod and one period hold.
    pub fn span(self) -> u64 {
        self.preperiod.0 + self.length
    }

    /// The least heap that the period ties to `heap`.
    pub fn reduce(self, heap: Heap) -> Heap {
        match heap.0.checked_sub(self.preperiod.0) {
            Some(past) => Heap(self.preperiod.0 + past % self.length),
            None => heap,
        }
    }
}

/// G(n + length) = G(n) + saltus for every heap n from `preperiod` on, where the saltus is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArithmeticPeriod {
    pub preperiod: Heap,
    pub length: u64,
    pub saltus: u64,
}

/// A proved rule that gives every value from the first few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Periodicity {
    Exact(Period),
    Arithmetic(ArithmeticPeriod),
}

impl Periodicity {
    pub fn new(preperiod: Heap, length: u64, saltus: u64) -> Self {
        if saltus == 0 {
            Self::Exact(Period { preperiod, length })
        } else {
            Self::Arithmetic(ArithmeticPeriod { preperiod, length, saltus })
        }
    }

    /// The period, if the values themselves repeat.
    pub fn exact(self) -> Option<Period> {
        match self {
            Self::Exact(period) => Some(period),
            Self::Arithmetic(_) => None,
        }
    }

    /// The period of the values once the saltus is taken off.
    fn pattern(self) -> Period {
        Period { preperiod: self.preperiod(), length: self.length() }
    }

    pub fn preperiod(self) -> Heap {
        match self {
            Self::Exact(period) => period.preperiod,
            Self::Arithmetic(period) => period.preperiod,
        }
    }

    pub fn length(self) -> u64 {
        match self {
            Self::Exact(period) => period.length,
            Self::Arithmetic(period) => period.length,
        }
    }

    pub fn saltus(self) -> u64 {
        match self {
            Self::Exact(_) => 0,
            Self::Arithmetic(period) => period.saltus,
        }
    }

    /// How many heaps the preperiod and one period hold.
    pub fn span(self) -> u64 {
        self.pattern().span()
    }

    /// The value of any heap, given those of the heaps within the span.
    #[inline]
    pub fn value(self, heap: Heap, early: impl FnOnce(Heap) -> Result<Nimber>) -> Result<Nimber> {
        let twin = self.pattern().reduce(heap);
        let value = early(twin)?;
        let Self::Arithmetic(period) = self else { return Ok(value) };
        let rise = ((heap.0 - twin.0) / period.length).checked_mul(period.saltus);
        rise.and_then(|rise| value.0.checked_add(rise)).map(Nimber).ok_or_else(|| {
            Error::input(format!("the value of heap {heap} is past the limit of 2^64-1"))
        })
    }
}
