//! Blocks of solved positions.

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use crate::theory::{Fact, Nimber, Outcome};

/// What a search found out about one position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolvedRecord {
    pub is_misere: bool,
    /// The position as it is typed after the table's ruleset and a colon.
    pub state: String,
    pub is_lost: bool,
    /// The Grundy value, if it is known. There is none in misère play.
    pub value: Option<u64>,
    /// By ascending target.
    pub lists: Vec<MoveRecords>,
}

/// The moves that leave one value, in order. In misère play the target is 0, and they are those
/// that win.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveRecords {
    pub target: u64,
    /// False if these are only the first of them.
    pub is_whole: bool,
    /// The index of each move's component, and the move as it is typed.
    pub moves: Vec<(u32, String)>,
}

impl SolvedRecord {
    pub fn fact(&self) -> Fact {
        self.value.map_or(Outcome::lost_if(self.is_lost).into(), |value| Fact::Is(Nimber(value)))
    }

    /// What the records of a table are sorted by.
    pub fn key(&self) -> (bool, &str) {
        (self.is_misere, &self.state)
    }

    /// Its rough size, which decides where blocks end.
    pub fn weight(&self) -> usize {
        let moves = self.lists.iter().flat_map(|list| &list.moves);
        8 + self.state.len() + moves.map(|(_, text)| 2 + text.len()).sum::<usize>()
    }

    /// In memory it takes several times its size in the file.
    pub fn memory(&self) -> ByteSize {
        ByteSize(200 + 4 * self.weight() as u64)
    }

    fn is_consistent(&self) -> bool {
        let value_fits = match self.value {
            Some(value) => !self.is_misere && self.is_lost == (value == 0),
            None => self.is_misere || !self.is_lost,
        };
        value_fits && self.lists.is_sorted_by(|a, b| a.target < b.target)
    }
}

pub fn encode_solved(records: &[SolvedRecord]) -> Vec<u8> {
    super::encode(&records)
}

/// `None` unless there are `count` consistent records, in order.
pub fn decode_solved(payload: &[u8], count: u64) -> Option<Vec<SolvedRecord>> {
    let records: Vec<SolvedRecord> = super::decode(payload)?;
    let is_valid = records.len() as u64 == count
        && records.is_sorted_by(|a, b| a.key() < b.key())
        && records.iter().all(SolvedRecord::is_consistent);
    is_valid.then_some(records)
}
