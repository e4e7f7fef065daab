//! Smith's values, and how they add.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use crate::base::text::joined;
use crate::theory::{Nimber, Outcome};

/// What perfect play gives the player to move, in a game that may go on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// An N-position.
    Win,
    /// A P-position.
    Loss,
    /// Neither player can force the game to end in their favour.
    Draw,
}

impl Verdict {
    /// Who wins; `None` for a draw.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Win => Some(Outcome::N),
            Self::Loss => Some(Outcome::P),
            Self::Draw => None,
        }
    }

    pub(crate) fn letter(self) -> &'static str {
        self.outcome().map_or("D", Outcome::letter)
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::N => Self::Win,
            Outcome::P => Self::Loss,
        }
    }
}

/// `N`, `P` or `D`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.letter())
    }
}

/// The value of a position in a game that may have cycles.
///
/// ```
/// use nimbase::{Nimber, SmithValue, Verdict};
///
/// let cyclic = SmithValue::Infinite([Nimber(1), Nimber(2)].into());
/// assert_eq!(cyclic.verdict(), Verdict::Draw);
///
/// let sum = &cyclic + &SmithValue::Finite(Nimber(2));
/// assert_eq!(sum.to_string(), "inf(0,3)");
/// assert_eq!(sum.verdict(), Verdict::Win);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SmithValue {
    /// The position is equivalent to a Nim heap of this size.
    Finite(Nimber),
    /// It is equivalent to no Nim heap. These are the finite values of its options, ascending.
    Infinite(Box<[Nimber]>),
}

impl SmithValue {
    /// The infinite value with these finite options, which may come in any order and repeat.
    pub(crate) fn infinite(options: impl IntoIterator<Item = Nimber>) -> Self {
        let mut options: Vec<Nimber> = options.into_iter().collect();
        options.sort_unstable();
        options.dedup();
        Self::Infinite(options.into())
    }

    /// The Grundy value, if the position has one.
    pub fn finite(&self) -> Option<Nimber> {
        match self {
            Self::Finite(value) => Some(*value),
            Self::Infinite(_) => None,
        }
    }

    /// The K of an infinite value ∞(K).
    pub fn finite_options(&self) -> Option<&[Nimber]> {
        match self {
            Self::Finite(_) => None,
            Self::Infinite(options) => Some(options),
        }
    }

    /// What perfect play gives the player to move.
    pub fn verdict(&self) -> Verdict {
        self.verdict_beside(Nimber::ZERO)
    }

    /// The memory that the set K takes, with the cost of its allocation.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.finite_options()
            .filter(|options| !options.is_empty())
            .map_or(0, |k| 24 + size_of_val(k))
    }

    /// The verdict on the sum of this position and a Nim heap.
    pub(crate) fn verdict_beside(&self, heap: Nimber) -> Verdict {
        match self {
            Self::Finite(value) => (*value + heap).outcome().into(),
            Self::Infinite(options) if options.binary_search(&heap).is_ok() => Verdict::Win,
            Self::Infinite(_) => Verdict::Draw,
        }
    }
}

/// A sum of values that is not worked out, so that adding a term takes constant time.
#[derive(Clone, Copy, Debug, Default)]
pub struct LazySum<'a> {
    finite: Nimber,
    infinite: InfiniteTerms<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
enum InfiniteTerms<'a> {
    #[default]
    None,
    One(&'a SmithValue),
    Several,
}

impl<'a> LazySum<'a> {
    pub fn of(terms: impl IntoIterator<Item = &'a SmithValue>) -> Self {
        terms.into_iter().fold(Self::default(), Self::plus)
    }

    /// For each term, the sum of all the others.
    pub fn of_the_others(
        terms: impl Iterator<Item = &'a SmithValue> + Clone,
    ) -> impl Iterator<Item = Self> {
        let finite: Nimber = terms.clone().filter_map(SmithValue::finite).sum();
        // Without any one of three infinite terms, several are left. So no more are needed.
        let is_infinite = |(_, term): &(usize, &SmithValue)| term.finite().is_none();
        let infinite: Vec<_> = terms.clone().enumerate().filter(is_infinite).take(3).collect();
        terms.enumerate().map(move |(index, term)| {
            let others = infinite.iter().filter(|(other, _)| *other != index);
            Self::of(others.map(|(_, term)| *term))
                .plus_heap(finite + term.finite().unwrap_or_default())
        })
    }

    pub fn plus(self, term: &'a SmithValue) -> Self {
        match (term, self.infinite) {
            (SmithValue::Finite(value), _) => self.plus_heap(*value),
            (_, InfiniteTerms::None) => Self { infinite: InfiniteTerms::One(term), ..self },
            _ => Self { infinite: InfiniteTerms::Several, ..self },
        }
    }

    pub fn plus_heap(self, heap: Nimber) -> Self {
        Self { finite: self.finite + heap, ..self }
    }

    pub fn finite(self) -> Option<Nimber> {
        matches!(self.infinite, InfiniteTerms::None).then_some(self.finite)
    }

    pub fn verdict(self) -> Verdict {
        match self.infinite {
            InfiniteTerms::None => self.finite.outcome().into(),
            InfiniteTerms::One(term) => term.verdict_beside(self.finite),
            InfiniteTerms::Several => Verdict::Draw,
        }
    }

    /// Whether the sum is a draw whatever is added to it.
    pub fn is_always_drawn(self) -> bool {
        match self.infinite {
            InfiniteTerms::None => false,
            InfiniteTerms::One(term) => term.finite_options() == Some(&[]),
            InfiniteTerms::Several => true,
        }
    }

    pub fn value(self) -> SmithValue {
        match self.infinite {
            InfiniteTerms::None => SmithValue::Finite(self.finite),
            InfiniteTerms::One(term) => {
                let options = term.finite_options().unwrap_or_default();
                SmithValue::infinite(options.iter().map(|&option| option + self.finite))
            }
            // One move changes one term, and so leaves another that is infinite.
            InfiniteTerms::Several => SmithValue::infinite([]),
        }
    }
}

impl Add for &SmithValue {
    type Output = SmithValue;

    fn add(self, other: Self) -> SmithValue {
        [self, other].into_iter().sum()
    }
}

impl<'a> Sum<&'a SmithValue> for SmithValue {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        LazySum::of(terms).value()
    }
}

/// `3`, or `inf(0,2)` for ∞({0, 2}).
impl fmt::Display for SmithValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinite(options) => write!(f, "inf({})", joined(options, ",")),
        }
    }
}
