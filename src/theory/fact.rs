//! Partial knowledge of a Grundy value, and what follows from it for a sum.

use std::iter::Sum;
use std::ops::Add;

use super::{Nimber, Outcome};

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Is(Nimber),
    /// The value is none of those whose bits are set.
    IsNot(u64),
}

impl Default for Fact {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Fact {
    pub const NOTHING: Self = Self::IsNot(0);
    pub const LOST: Self = Self::Is(Nimber::ZERO);
    /// The value is not 0, but is otherwise unknown.
    pub const WON: Self = Self::IsNot(1);

    /// Says that the value is another one. Of values from 64 on, that cannot be said.
    pub fn is_not(value: Nimber) -> Self {
        Self::IsNot(if value.0 < 64 { 1 << value.0 } else { 0 })
    }

    /// What follows for a position from its options. `has_all` says that none is left out.
    pub fn from_options(options: &[Self], has_all: bool) -> Self {
        let values: Option<Vec<Nimber>> = options.iter().map(|option| option.value()).collect();
        let all_are_won = options.iter().all(|option| option.outcome() == Some(Outcome::N));
        match values {
            Some(values) if has_all => Self::Is(Nimber::mex(values)),
            _ if has_all && all_are_won => Self::LOST,
            _ if options.contains(&Self::LOST) => Self::WON,
            _ => Self::NOTHING,
        }
    }

    pub fn value(self) -> Option<Nimber> {
        match self {
            Self::Is(value) => Some(value),
            Self::IsNot(_) => None,
        }
    }

    /// Whether the value is this one, if that is known.
    pub fn equals(self, value: Nimber) -> Option<bool> {
        match self {
            Self::Is(known) => Some(known == value),
            Self::IsNot(others) => (value.0 < 64 && others >> value.0 & 1 == 1).then_some(false),
        }
    }

    pub fn outcome(self) -> Option<Outcome> {
        self.equals(Nimber::ZERO).map(Outcome::lost_if)
    }

    /// Both facts about one position together, or `None` if they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::IsNot(these), Self::IsNot(those)) => Some(Self::IsNot(these | those)),
            (Self::Is(value), fact) | (fact, Self::Is(value)) => {
                (fact.equals(value) != Some(false)).then_some(Self::Is(value))
            }
        }
    }

    /// The values that are ruled out without the value being known.
    pub fn exclusions(self) -> impl Iterator<Item = Nimber> {
        let mut excluded = if let Self::IsNot(excluded) = self { excluded } else { 0 };
        std::iter::from_fn(move || {
            let least = (excluded != 0).then(|| Nimber(excluded.trailing_zeros().into()))?;
            excluded &= excluded - 1;
            Some(least)
        })
    }
}

impl From<Outcome> for Fact {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::P => Self::LOST,
            Outcome::N => Self::WON,
        }
    }
}

/// What follows for the sum of two positions.
impl Add for Fact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Is(left), Self::Is(right)) => Self::Is(left + right),
            (Self::Is(value), partial) | (partial, Self::Is(value)) => {
                let excluded = partial.exclusions().map(|excluded| Self::is_not(excluded + value));
                excluded.fold(Self::NOTHING, |all, one| all.and(one).unwrap_or(all))
            }
            _ => Self::NOTHING,
        }
    }
}

impl Sum for Fact {
    fn sum<I: Iterator<Item = Self>>(facts: I) -> Self {
        facts.fold(Self::LOST, Add::add)
    }
}

/// The facts of the components of a sum, in a form from which one can be taken out again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    values: Nimber,
    /// How many components have no known value.
    unknown: usize,
    /// The XOR of what those exclude, which for a single one is just what it excludes.
    excluded: u64,
}

impl Tally {
    pub fn with(self, fact: Fact) -> Self {
        match fact {
            Fact::Is(value) => Self { values: self.values + value, ..self },
            Fact::IsNot(values) => {
                Self { unknown: self.unknown + 1, excluded: self.excluded ^ values, ..self }
            }
        }
    }

    pub fn without(self, fact: Fact) -> Self {
        let unknown = self.unknown - usize::from(fact.value().is_none());
        Self { unknown, ..self.with(fact) }
    }

    /// What is known of the whole sum.
    pub fn fact(self) -> Fact {
        match self.unknown {
            0 => Fact::Is(self.values),
            1 => Fact::Is(self.values) + Fact::IsNot(self.excluded),
            _ => Fact::NOTHING,
        }
    }
}
