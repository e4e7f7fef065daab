//! Where in a row a move can be made, as numbers and in words.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::Stretch;
use crate::base::text::JsonNumber;
use crate::games::heaps::{HeapMove, HeapRules};

/// A code with repeating digits can take any number of pins, and JSON lists no more than this.
const MOST_LISTED_PINS: u64 = 10_000;

/// What stands at each place of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pieces {
    Pins,
    /// Dawson's chess: a column with two pawns that face each other.
    Pawns,
}

impl Pieces {
    /// `None` if the game is played with heaps of counters.
    pub fn of(rules: &HeapRules) -> Option<Self> {
        let HeapRules::Code(code) = rules else { return None };
        match code.name() {
            Some("dawsons-chess") => Some(Self::Pawns),
            Some("officers") => None,
            _ => code.is_row_game().then_some(Self::Pins),
        }
    }

    /// What a move at this place removes from a run: the pins, or a column and its neighbours.
    pub(super) fn cleared(self, run: Stretch, place: Stretch) -> Stretch {
        match self {
            Self::Pins => place,
            Self::Pawns => Stretch {
                first: (place.first - 1).max(run.first),
                last: (place.last + 1).min(run.last),
            },
        }
    }
}

/// Every place in a row where one move can be made, such as pin 2 and its mirror image.
///
/// It displays in the words of its game, and serialises as `places` in the program's JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Places {
    pub(super) pieces: Pieces,
    pub(super) ascending: Vec<Stretch>,
}

impl Places {
    /// The places of a legal move in a run.
    pub(crate) fn new(pieces: Pieces, run: Stretch, step: &HeapMove) -> Self {
        let mut ascending = Vec::new();
        for taken in run.taken_by(step) {
            match pieces {
                Pieces::Pins => ascending.push(taken),
                Pieces::Pawns => {
                    let columns = taken.places().map(Stretch::single);
                    ascending.extend(columns.filter(|&at| pieces.cleared(run, at) == taken));
                }
            }
        }
        ascending.sort_unstable();
        ascending.dedup();
        Self { pieces, ascending }
    }

    /// For each place, from left to right, the pins that fall, or in Dawson's chess the one column.
    /// They count from 1.
    pub fn iter(&self) -> impl Iterator<Item = RangeInclusive<u64>> + '_ {
        self.ascending.iter().map(|place| place.places())
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Stretch { first, last }) in self.ascending.iter().enumerate() {
            f.write_str(match (index, self.pieces) {
                (0, Pieces::Pins) => "take ",
                (0, Pieces::Pawns) => "advance the pawn in ",
                _ if first == last => " or ",
                _ => ", or ",
            })?;
            match (self.pieces, last - first) {
                (Pieces::Pawns, _) => write!(f, "column {first}"),
                (Pieces::Pins, 0) => write!(f, "pin {first}"),
                (Pieces::Pins, 1) => write!(f, "pins {first} and {last}"),
                (Pieces::Pins, _) => write!(f, "pins {first} to {last}"),
            }?;
        }
        Ok(())
    }
}

impl Serialize for Places {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.ascending.iter().any(|place| place.length().0 > MOST_LISTED_PINS) {
            return serializer.serialize_none();
        }
        serializer.collect_seq(self.iter().map(|pins| Vec::from_iter(pins.map(JsonNumber))))
    }
}
