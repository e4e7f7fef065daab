//! Heap games whose values and winning moves have a closed form.

mod lasker;
mod range;

use std::ops::RangeInclusive;

use self::range::TakeRange;
use crate::games::heaps::{Digit, HeapMove, HeapRules, Span, SubtractionSet};
use crate::theory::{Heap, Nimber};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapFormula {
    Nim,
    Lasker,
    ProperDivisors,
    Range(TakeRange),
    PowersOfTwo,
}

/// No power of 2 is a multiple of 3, so the powers have the values of taking 1 or 2.
const ONE_OR_TWO: TakeRange = TakeRange::new(Span { first: 1, last: 2 });

impl HeapFormula {
    pub fn of(rules: &HeapRules) -> Option<Self> {
        match rules {
            HeapRules::Nim => Some(Self::Nim),
            HeapRules::Code(code) => match (code.fixed(), code.cycle()) {
                ([Digit::NONE], [Digit::TAKE]) => Some(Self::Nim),
                ([Digit::SPLIT], [Digit::TAKE]) => Some(Self::Lasker),
                _ => None,
            },
            HeapRules::Subtraction(set) => match &**set {
                SubtractionSet::Finite(spans) => Self::of_one_range(spans.iter().copied()),
                SubtractionSet::Cofinite { excluded, .. } => {
                    Self::of_one_range(Span::complement(excluded))
                }
                SubtractionSet::PowersOfTwo => Some(Self::PowersOfTwo),
                SubtractionSet::ProperDivisors => Some(Self::ProperDivisors),
                _ => None,
            },
            HeapRules::Grundy | HeapRules::Generalised(_) => None,
        }
    }

    fn of_one_range(mut spans: impl Iterator<Item = Span>) -> Option<Self> {
        let span = spans.next()?;
        spans.next().is_none().then_some(Self::Range(TakeRange::new(span)))
    }

    pub fn theorem(self) -> &'static str {
        match self {
            Self::Nim => "Bouton's theorem: a Nim heap's value is its size",
            Self::Lasker => {
                "Sprague's solution of Lasker's Nim: the value is the size, with 4k+3 and 4k+4 \
                 swapped"
            }
            Self::ProperDivisors => {
                "the solution of the Aliquot game: the value is the number of times that 2 \
                 divides the size"
            }
            Self::Range(range) => range.theorem(),
            Self::PowersOfTwo => {
                "the rule for powers of 2: none is a multiple of 3, so the value is the size \
                 modulo 3"
            }
        }
    }

    #[inline]
    pub fn value(self, Heap(heap): Heap) -> Nimber {
        Nimber(match self {
            _ if heap == 0 => 0,
            Self::Nim => heap,
            Self::Lasker => lasker::swap(heap),
            Self::ProperDivisors => heap.trailing_zeros().into(),
            Self::Range(range) => range.value(heap),
            Self::PowersOfTwo => ONE_OR_TWO.value(heap),
        })
    }

    /// The heaps of value 0 from `first` on.
    pub fn p_positions(self, Heap(first): Heap) -> Box<dyn Iterator<Item = Heap>> {
        match self {
            Self::Nim | Self::Lasker => Box::new((first..1).map(Heap)),
            Self::ProperDivisors => Box::new((first..1).chain((first | 1..).step_by(2)).map(Heap)),
            Self::Range(range) => Box::new(range.p_positions(first).map(Heap)),
            Self::PowersOfTwo => Box::new(ONE_OR_TWO.p_positions(first).map(Heap)),
        }
    }

    /// The heaps from `first` on whose value is larger than all before them.
    pub fn records(self, Heap(first): Heap) -> Box<dyn Iterator<Item = Heap>> {
        match self {
            Self::Nim => Box::new((first..).map(Heap)),
            Self::Lasker => {
                Box::new((first..).filter(|&heap| heap == 0 || heap % 4 != 0).map(Heap))
            }
            Self::ProperDivisors => {
                let powers = (1..63).map(|power| 1 << power).filter(move |&heap| heap >= first);
                Box::new((first..1).chain(powers).map(Heap))
            }
            Self::Range(range) => Box::new(range.records(first).map(Heap)),
            Self::PowersOfTwo => Box::new(ONE_OR_TWO.records(first).map(Heap)),
        }
    }

    /// Each value that these heaps have, ascending, with how many of them have it.
    pub fn histogram(self, heaps: RangeInclusive<Heap>) -> impl Iterator<Item = (Nimber, u64)> {
        let (first, last) = (heaps.start().0, heaps.end().0);
        let candidates: Box<dyn Iterator<Item = u64>> = match self {
            _ if first > last => Box::new(std::iter::empty()),
            Self::Nim | Self::Lasker => Box::new(first.saturating_sub(1)..=last + 1),
            Self::ProperDivisors => Box::new(0..63),
            Self::Range(range) => Box::new(range.values_of(first, last)),
            Self::PowersOfTwo => Box::new(0..3),
        };
        let count = move |value| self.count_below(last + 1, value) - self.count_below(first, value);
        candidates.map(move |value| (Nimber(value), count(value))).filter(|&(_, count)| count > 0)
    }

    /// How many heaps below `end` have this value.
    fn count_below(self, end: u64, value: u64) -> u64 {
        match self {
            _ if end == 0 => 0,
            Self::Nim => (value < end).into(),
            Self::Lasker => (lasker::swap(value) < end).into(),
            // These are the odd multiples of a power of 2, and heap 0.
            Self::ProperDivisors => ((end - 1) >> value).div_ceil(2) + u64::from(value == 0),
            Self::Range(range) => range.count_below(end, value),
            Self::PowersOfTwo => ONE_OR_TWO.count_below(end, value),
        }
    }

    /// The moves that leave this value, in order, without walking through the others.
    pub fn moves_to(self, heap: Heap, target: Nimber) -> Box<dyn Iterator<Item = HeapMove>> {
        let leaving =
            move |rest: u64| (rest < heap.0).then(|| HeapMove::new(heap.0 - rest, &[rest]));
        let trying_each = |set: SubtractionSet| {
            let rests = set.takes(heap).map(|take| heap.0 - take);
            let hits = rests.filter(|&rest| self.value(Heap(rest)) == target);
            Box::new(hits.filter_map(leaving).collect::<Vec<_>>().into_iter())
        };
        match self {
            Self::Nim => Box::new(leaving(target.0).into_iter()),
            Self::Lasker => {
                Box::new(lasker::splits(heap, target).chain(leaving(lasker::swap(target.0))))
            }
            Self::ProperDivisors => trying_each(SubtractionSet::ProperDivisors),
            Self::Range(range) => Box::new(range.rests(heap.0, target.0).filter_map(leaving)),
            Self::PowersOfTwo => trying_each(SubtractionSet::PowersOfTwo),
        }
    }
}
