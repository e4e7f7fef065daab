//! Generalised digits: how many heaps a move may leave, and how their sizes must compare.
//!
//! The notation is that of Aaron Siegel's CGSuite: `6!`, `{1,3+}`, `{2=,3?+}`.

use std::fmt;
use std::ops::BitOr;

use super::{Counts, Digit};
use crate::base::text::joined;
use crate::theory::Heap;

/// How the sizes of the heaps that a move leaves must compare. A lone heap meets every rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    Any,
    Distinct,
    NotAllEqual,
    Equal,
}

impl Sizes {
    pub const ALL: [Self; 4] = [Self::Any, Self::Distinct, Self::NotAllEqual, Self::Equal];

    /// The sign that is written after a digit.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::Distinct => "!",
            Self::NotAllEqual => "?",
            Self::Equal => "=",
        }
    }
}

/// What a move may leave, as the allowed numbers of heaps for each way that sizes can compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GeneralDigit {
    /// Heaps of which no two are equal. This includes the counts of `varied`.
    pub distinct: Counts,
    /// Any heaps that are not all equal.
    pub varied: Counts,
    pub equal: Counts,
}

impl GeneralDigit {
    pub const NONE: Self =
        Self { distinct: Counts::NONE, varied: Counts::NONE, equal: Counts::NONE };

    /// Rules that allow the same moves compare equal: `!` and `?` do not differ on two heaps.
    pub fn new(counts: Counts, sizes: Sizes) -> Self {
        let lone = counts.up_to(1);
        let (distinct, varied, equal) = match sizes {
            Sizes::Any => (counts, counts, counts),
            Sizes::Distinct => (counts, counts.up_to(2), lone),
            Sizes::NotAllEqual => (counts, counts, lone),
            Sizes::Equal => (lone, lone, counts),
        };
        Self { distinct, varied, equal }
    }

    pub fn counts(self) -> Counts {
        self.distinct | self.equal
    }

    /// Whether this many heaps may be left, of some sizes.
    pub fn leaves(self, heaps: usize) -> bool {
        self.counts().contains(heaps as u64)
    }

    /// Whether these heaps, in ascending order, may be left.
    pub fn allows(self, heaps: &[Heap]) -> bool {
        let counts = if heaps.first() == heaps.last() {
            self.equal
        } else if heaps.is_sorted_by(|small, large| small < large) {
            self.distinct
        } else {
            self.varied
        };
        counts.contains(heaps.len() as u64)
    }

    pub fn allows_any_sizes(self) -> bool {
        self == Self::new(self.counts(), Sizes::Any)
    }

    /// The same rule, for no more heaps than `count`, which is below [`Counts::LIMIT`].
    pub fn up_to(self, count: u64) -> Self {
        let [distinct, varied, equal] =
            [self.distinct, self.varied, self.equal].map(|counts| counts.up_to(count));
        Self { distinct, varied, equal }
    }

    /// The hexadecimal digit that means the same, if there is one.
    pub fn ordinary(self) -> Option<Digit> {
        self.counts().digit().filter(|_| self.allows_any_sizes())
    }

    /// The least number of heaps from which the rule is the same for every larger number.
    pub fn settled_from(self) -> u64 {
        let [distinct, varied, equal] =
            [self.distinct, self.varied, self.equal].map(Counts::settled_from);
        distinct.max(varied).max(equal)
    }

    /// The rules for each allowed number of heaps, in the fewest terms.
    fn terms(self) -> Vec<Term> {
        let last = self.settled_from().clamp(2, Counts::LIMIT);
        let mut terms = Vec::new();
        for count in 0..=last {
            let [distinct, varied, equal] =
                [self.distinct, self.varied, self.equal].map(|counts| counts.contains(count));
            let rules: &[Sizes] = match (distinct, varied, equal) {
                (_, true, true) => &[Sizes::Any],
                (_, true, false) if count == 2 && count < last => &[Sizes::Distinct],
                (_, true, false) => &[Sizes::NotAllEqual],
                (true, false, true) => &[Sizes::Distinct, Sizes::Equal],
                (true, false, false) => &[Sizes::Distinct],
                (false, false, true) => &[Sizes::Equal],
                (false, false, false) => &[],
            };
            terms.extend(rules.iter().map(|&sizes| Term { count, sizes, or_more: count == last }));
        }
        terms
    }

    /// The rule on sizes, if one serves for every number of heaps.
    fn common_sizes(self) -> Option<Sizes> {
        Sizes::ALL.into_iter().find(|&sizes| self == Self::new(self.counts(), sizes))
    }

    pub fn in_words(self) -> String {
        joined(self.terms().iter().map(Term::in_words), " or ").to_string()
    }
}

impl BitOr for GeneralDigit {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            distinct: self.distinct | other.distinct,
            varied: self.varied | other.varied,
            equal: self.equal | other.equal,
        }
    }
}

impl From<Digit> for GeneralDigit {
    fn from(digit: Digit) -> Self {
        Self::new(digit.into(), Sizes::Any)
    }
}

/// One entry between the braces of a digit.
#[derive(Clone, Copy)]
struct Term {
    count: u64,
    sizes: Sizes,
    or_more: bool,
}

impl Term {
    fn in_words(&self) -> String {
        let count = match self.count {
            0 => return "nothing".into(),
            1 => return "one heap".into(),
            2 => "two".into(),
            3 => "three".into(),
            count => count.to_string(),
        };
        let heaps = match self.sizes {
            Sizes::Any => "heaps",
            Sizes::Distinct if self.count == 2 && !self.or_more => "unequal heaps",
            Sizes::NotAllEqual => "heaps that are not all equal",
            Sizes::Distinct => "heaps that all differ",
            Sizes::Equal => "equal heaps",
        };
        format!("{count}{} {heaps}", if self.or_more { " or more" } else { "" })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.count, self.sizes.sign(), if self.or_more { "+" } else { "" })
    }
}

/// Tables are stored under this spelling, so it must never change.
impl fmt::Display for GeneralDigit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.common_sizes() {
            Some(sizes) => write!(f, "{}{}", self.counts(), sizes.sign()),
            None => write!(f, "{{{}}}", joined(self.terms(), ",")),
        }
    }
}
