//! Games played on heaps of counters.

mod board;
mod code;
mod counts;
mod digit;
mod export;
mod game;
mod misere;
mod moves;
mod names;
mod notation;
mod partitions;
mod plot;
pub mod row;
mod rows;
mod scan;
mod search;
mod sequence;
pub mod solve;
mod streaming;
mod subtraction;
mod summary;
mod table;
mod typed_move;

use std::fmt;
use std::sync::Arc;

pub use code::{Code, CodeDigit, Digit};
pub use counts::Counts;
pub use digit::{GeneralDigit, Sizes};
pub use export::HeapTable;
pub use moves::{HeapMove, Removal};
pub use notation::{SetWording, read_set};
use partitions::{Partitions, Visit};
pub use subtraction::{Span, SubtractionSet};

use crate::theory::{Heap, ImpartialGame};

/// The rules of a heap game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeapRules {
    Nim,
    /// Split a heap into two unequal heaps.
    Grundy,
    /// An octal or hexadecimal code.
    Code(Arc<Code>),
    /// A code that hexadecimal digits cannot express, other than Grundy's game.
    Generalised(Arc<Code<GeneralDigit>>),
    Subtraction(Arc<SubtractionSet>),
}

impl HeapRules {
    /// The simplest form of a code, so that all spellings of a game share their tables.
    pub fn from_code(code: Code<GeneralDigit>) -> Self {
        match code.ordinary() {
            Some(ordinary) => Self::Code(Arc::new(ordinary)),
            None if code == Code::grundy() => Self::Grundy,
            None => Self::Generalised(Arc::new(code)),
        }
    }

    /// The ways to remove counters from `heap`, by ascending number taken.
    pub fn removals(&self, heap: Heap) -> Box<dyn Iterator<Item = Removal> + '_> {
        let plain = move |take| Removal::new(heap, take, Digit::TAKE);
        match self {
            Self::Nim => Box::new((1..=heap.0).map(plain)),
            Self::Grundy => {
                let unequal = GeneralDigit::new(Counts::exactly(2), Sizes::Distinct);
                Box::new([Removal::new(heap, 0, unequal)].into_iter())
            }
            Self::Code(code) => {
                Box::new(code.takes(heap).map(move |(take, digit)| Removal::new(heap, take, digit)))
            }
            Self::Generalised(code) => {
                Box::new(code.takes(heap).map(move |(take, digit)| Removal::new(heap, take, digit)))
            }
            Self::Subtraction(set) => Box::new(set.takes(heap).map(plain)),
        }
    }

    /// Every legal move, by number taken and then by the heaps left.
    pub fn moves(&self, heap: Heap) -> impl Iterator<Item = HeapMove> + '_ {
        self.removals(heap).flat_map(Removal::moves)
    }

    /// Whether a move is legal, without walking through the moves of a huge heap.
    pub fn allows(&self, step: &HeapMove) -> bool {
        let (take, left) = (step.take().0, step.leave());
        match self {
            Self::Nim => take > 0 && left.len() < 2,
            Self::Grundy => take == 0 && matches!(left, [small, large] if small < large),
            Self::Code(code) => GeneralDigit::from(code.digit(take)).allows(left),
            Self::Generalised(code) => code.digit(take).allows(left),
            Self::Subtraction(set) => left.len() < 2 && set.allows(take, step.heap()),
        }
    }

    /// The numbers that may not be taken, if a move takes any other number and never splits.
    pub fn excluded_takes(&self) -> Option<Vec<Span>> {
        match self {
            Self::Code(code) => {
                let only_takes =
                    code.fixed().iter().all(|digit| [Digit::NONE, Digit::TAKE].contains(digit));
                let takes = 1..code.fixed().len() as u64;
                let excluded = takes.filter(|&take| code.digit(take) == Digit::NONE);
                (only_takes && code.cycle() == [Digit::TAKE])
                    .then(|| Span::merged(excluded.map(Span::single).collect()))
            }
            Self::Subtraction(set) => match &**set {
                SubtractionSet::Cofinite { excluded, .. } => Some(excluded.clone()),
                _ => None,
            },
            Self::Nim => Some(Vec::new()),
            Self::Grundy | Self::Generalised(_) => None,
        }
    }

    /// No move from this heap leaves more heaps than this.
    pub fn most_heaps_left(&self, heap: Heap) -> u64 {
        match self {
            Self::Generalised(code) if code.any_digit().counts().is_endless() => heap.0,
            Self::Generalised(_) => Counts::LIMIT,
            Self::Nim | Self::Grundy | Self::Code(_) | Self::Subtraction(_) => 3,
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Nim => "take any number from one heap".into(),
            Self::Grundy => "split one heap into two unequal heaps".into(),
            Self::Code(code) => {
                code.name().and_then(names::rules_of).map_or_else(|| code.in_words(), String::from)
            }
            Self::Generalised(code) => code.in_words(),
            Self::Subtraction(set) => set.in_words(),
        }
    }
}

impl ImpartialGame for HeapRules {
    type Position = Heap;

    fn options(&self, heap: &Heap) -> impl Iterator<Item = Vec<Heap>> {
        self.moves(*heap).map(|step| step.leave().to_vec())
    }
}

impl fmt::Display for HeapRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim => f.write_str("nim"),
            Self::Grundy => f.write_str("grundy"),
            Self::Code(code) => match code.name() {
                Some(name) => f.write_str(name),
                None => code.fmt(f),
            },
            Self::Generalised(code) => code.fmt(f),
            Self::Subtraction(set) => set.fmt(f),
        }
    }
}
