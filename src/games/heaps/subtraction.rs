//! Subtraction games: take a member of a set from a heap.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::{once, successors};

use crate::base::text::joined;
use crate::theory::Heap;
use crate::theory::divisors::{divisors, is_prime};

/// The numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub first: u64,
    pub last: u64,
}

impl Span {
    pub fn single(number: u64) -> Self {
        Self { first: number, last: number }
    }

    /// The same numbers, as ascending spans that neither overlap nor touch.
    pub fn merged(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let touches = next.first <= kept.last + 1;
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        spans
    }

    /// The numbers from 1 to the largest heap that are in none of the merged `spans`.
    pub fn complement(spans: &[Self]) -> impl Iterator<Item = Self> + Clone + '_ {
        let firsts = once(1).chain(spans.iter().map(|span| span.last + 1));
        let lasts = spans.iter().map(|span| span.first - 1).chain([Heap::MAX.0]);
        let gaps = firsts.zip(lasts).map(|(first, last)| Self { first, last });
        gaps.filter(|gap| gap.first <= gap.last)
    }

    fn any_contains(spans: &[Self], number: u64) -> bool {
        let next = spans.partition_point(|span| span.last < number);
        spans.get(next).is_some_and(|span| span.first <= number)
    }
}

/// How a set that lacks only finitely many numbers was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// By what it lacks: `allbut(2,3)`.
    AllBut,
    /// By what it holds: `sub(1,4..)`.
    OpenRange,
}

/// The numbers that may be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubtractionSet {
    /// Ascending spans that neither overlap nor touch.
    Finite(Vec<Span>),
    /// Every positive number but those in the merged spans.
    Cofinite {
        excluded: Vec<Span>,
        spelling: Spelling,
    },
    Squares,
    Triangular,
    Cubes,
    Primes,
    Fibonacci,
    PowersOfTwo,
    /// The divisors of the heap itself, other than the whole heap.
    ProperDivisors,
}

impl SubtractionSet {
    /// The named sets: name, set, and one member in words.
    pub const NAMED: [(&str, Self, &str); 7] = [
        ("squares", Self::Squares, "a square (1, 4, 9, ...)"),
        ("triangular", Self::Triangular, "a triangular number (1, 3, 6, ...)"),
        ("cubes", Self::Cubes, "a cube (1, 8, 27, ...)"),
        ("primes", Self::Primes, "a prime (2, 3, 5, ...)"),
        ("fibonacci", Self::Fibonacci, "a Fibonacci number (1, 2, 3, 5, ...)"),
        ("powers-of-2", Self::PowersOfTwo, "a power of 2 (1, 2, 4, ...)"),
        ("proper-divisors", Self::ProperDivisors, "a proper divisor of its size"),
    ];

    pub fn finite(spans: Vec<Span>) -> Self {
        Self::Finite(Span::merged(spans))
    }

    /// The numbers in `spans`, and every number from `first` on.
    pub fn open_ended(mut spans: Vec<Span>, first: u64) -> Self {
        spans.push(Span { first, last: Heap::MAX.0 });
        let excluded = Span::complement(&Span::merged(spans)).collect();
        Self::Cofinite { excluded, spelling: Spelling::OpenRange }
    }

    pub fn all_but(spans: Vec<Span>) -> Self {
        Self::Cofinite { excluded: Span::merged(spans), spelling: Spelling::AllBut }
    }

    /// Whether `take` may be taken from a heap that has at least so many counters.
    pub fn allows(&self, take: u64, heap: Heap) -> bool {
        match self {
            _ if take == 0 => false,
            Self::Finite(spans) => Span::any_contains(spans, take),
            Self::Cofinite { excluded, .. } => !Span::any_contains(excluded, take),
            Self::Squares => take.isqrt().pow(2) == take,
            Self::Triangular => {
                let square = 8 * u128::from(take) + 1;
                square.isqrt().pow(2) == square
            }
            Self::Primes => is_prime(take),
            Self::ProperDivisors => take < heap.0 && heap.0.is_multiple_of(take),
            Self::Cubes | Self::Fibonacci | Self::PowersOfTwo => {
                self.takes(Heap(take)).last() == Some(take)
            }
        }
    }

    /// The numbers that can be taken from `heap`, ascending.
    pub fn takes(&self, heap: Heap) -> impl Iterator<Item = u64> + '_ {
        let members: Box<dyn Iterator<Item = u64>> = match self {
            Self::Finite(spans) => Box::new(spans.iter().flat_map(|span| span.first..=span.last)),
            Self::Cofinite { excluded, .. } => {
                Box::new(Span::complement(excluded).flat_map(|span| span.first..=span.last))
            }
            Self::Squares => Box::new((1_u64..).map_while(|root| root.checked_pow(2))),
            Self::Triangular => Box::new((1..).scan(0_u64, |sum, side| {
                *sum = sum.checked_add(side)?;
                Some(*sum)
            })),
            Self::Cubes => Box::new((1_u64..).map_while(|root| root.checked_pow(3))),
            Self::Primes => Box::new((2..).filter(|&n| is_prime(n))),
            Self::Fibonacci => {
                let pairs = successors(Some((1_u64, 2)), |&(a, b)| Some((b, a.checked_add(b)?)));
                Box::new(pairs.map(|(a, _)| a))
            }
            Self::PowersOfTwo => Box::new((0..u64::BITS).map(|power| 1 << power)),
            Self::ProperDivisors => Box::new(divisors(heap.0).filter(move |&d| d < heap.0)),
        };
        members.take_while(move |&take| take <= heap.0)
    }

    fn name_and_words(&self) -> Option<(&'static str, &'static str)> {
        Self::NAMED
            .into_iter()
            .find(|(_, set, _)| set == self)
            .map(|(name, _, words)| (name, words))
    }

    pub fn in_words(&self) -> String {
        match (self, self.name_and_words()) {
            (_, Some((_, member))) => format!("take from one heap {member}"),
            (Self::Cofinite { spelling: Spelling::AllBut, .. }, _) => {
                format!("take from one heap any number that is not in {{{}}}", self.contents())
            }
            _ => format!("take from one heap a number in {{{}}}", self.contents()),
        }
    }

    /// What is written between the brackets.
    pub fn contents(&self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Finite(spans)
            | Self::Cofinite { excluded: spans, spelling: Spelling::AllBut } => {
                write!(f, "{}", joined(spans, ","))
            }
            Self::Cofinite { excluded, spelling: Spelling::OpenRange } => {
                Span::complement(excluded).try_for_each(|span| {
                    if span.last == Heap::MAX.0 {
                        write!(f, "{}..", span.first)
                    } else {
                        write!(f, "{span},")
                    }
                })
            }
            named => f.write_str(named.name_and_words().map_or("", |(name, _)| name)),
        })
    }
}

/// Hashes the ends only, so that looking up each heap of a sum does not walk a large set.
impl Hash for SubtractionSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        if let Self::Finite(spans) | Self::Cofinite { excluded: spans, .. } = self {
            (spans.len(), &spans[..spans.len().min(8)], spans.last()).hash(state);
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last - self.first {
            0 => write!(f, "{}", self.first),
            1 => write!(f, "{},{}", self.first, self.last),
            _ => write!(f, "{}..{}", self.first, self.last),
        }
    }
}

impl fmt::Display for SubtractionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cofinite { spelling: Spelling::AllBut, .. } => {
                write!(f, "allbut({})", self.contents())
            }
            _ => write!(f, "sub({})", self.contents()),
        }
    }
}
