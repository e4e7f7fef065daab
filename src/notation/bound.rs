//! How far a table reaches.

use std::fmt;

use super::{Cursor, number, parse_number, whole};
use crate::base::error::{Error, Result};
use crate::theory::Heap;

/// The signs that may stand between the sides of a box.
pub const TIMES: [char; 3] = ['x', 'X', '×'];

/// How far a table reaches. [`Ruleset::bound`](crate::Ruleset::bound) reads one from text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// The positions in which no heap is larger than this one.
    Heap(Heap),
    /// The positions that fit in this box, turned if need be.
    Box {
        /// At least 1.
        rows: u64,
        /// At least 1.
        columns: u64,
    },
    /// The whole of a finite game.
    Whole,
}

impl Bound {
    /// Reads the bound of any game, as the catalogue writes it.
    pub(crate) fn from_reach(text: &str) -> Option<Self> {
        let bound = Measure::Heap.parse(text).or_else(|_| Measure::Box.parse(text));
        Some(bound.unwrap_or(Self::Whole)).filter(|bound| bound.to_string() == text)
    }

    pub(crate) fn measure(self) -> Measure {
        match self {
            Self::Heap(_) => Measure::Heap,
            Self::Box { .. } => Measure::Box,
            Self::Whole => Measure::Whole,
        }
    }

    /// The largest heap of a game that is measured in heaps.
    pub(crate) fn last_heap(self) -> Result<Heap> {
        match self {
            Self::Heap(last) => Ok(last),
            Self::Box { .. } | Self::Whole => Err(Error::input(format!("{self} is not a heap"))),
        }
    }

    /// The same bound as it is stored: a box has rows ≤ columns.
    pub(crate) fn normalised(self) -> Self {
        match self {
            Self::Box { rows, columns } if rows > columns => {
                Self::Box { rows: columns, columns: rows }
            }
            other => other,
        }
    }

    /// The largest bound that lies within both.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        match (self.normalised(), other.normalised()) {
            (Self::Heap(one), Self::Heap(other)) => Some(Self::Heap(one.min(other))),
            (Self::Box { rows, columns }, Self::Box { rows: height, columns: width }) => {
                Some(Self::Box { rows: rows.min(height), columns: columns.min(width) })
            }
            (Self::Whole, Self::Whole) => Some(Self::Whole),
            _ => None,
        }
    }

    /// Whether every position within `other` is within this bound.
    pub(crate) fn holds(self, other: Self) -> bool {
        self.overlap(other) == Some(other.normalised())
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Heap(last) => last.fmt(f),
            Self::Box { rows, columns } => write!(f, "{rows}x{columns}"),
            Self::Whole => f.write_str("all"),
        }
    }
}

/// Which sort of bound a game's tables have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Heap,
    Box,
    Whole,
}

impl Measure {
    pub fn parse(self, text: &str) -> Result<Bound> {
        match self {
            Self::Heap => parse_number(text).map(|last| Bound::Heap(Heap(last))),
            Self::Box => whole(text, &self.example(), read_box),
            Self::Whole => Err(Error::input("this game is stored whole, so it takes no bound")),
        }
    }

    /// A bound as the user would give it, for messages.
    pub fn example(self) -> String {
        format!("option `to={}`", if self == Self::Box { "8x10" } else { "1000" })
    }
}

fn read_box(cursor: &mut Cursor<'_>) -> Result<Bound> {
    let rows = number::read(cursor)?;
    let columns = cursor.eat_any(&TIMES).map(|_| number::read(cursor)).transpose()?;
    match columns {
        Some(columns) if rows > 0 && columns > 0 => Ok(Bound::Box { rows, columns }),
        _ => {
            Err(Error::with_example("a box is ROWSxCOLS, both at least 1", &Measure::Box.example()))
        }
    }
}
