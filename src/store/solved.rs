//! Putting together what several records say of a solved position.

use std::collections::BTreeMap;

use super::codec::{MoveRecords, SolvedRecord};

/// Solved positions in memory, each with all that its records say.
#[derive(Debug, Default)]
pub struct SolvedSet {
    records: BTreeMap<(bool, String), SolvedRecord>,
}

impl SolvedSet {
    pub fn records(&self) -> impl Iterator<Item = &SolvedRecord> {
        self.records.values()
    }

    /// Adds what a record says. False if it contradicts what the set has.
    #[must_use]
    pub fn add(&mut self, record: SolvedRecord) -> bool {
        let key = (record.is_misere, record.state.clone());
        let Some(known) = self.records.get_mut(&key) else {
            self.records.insert(key, record);
            return true;
        };
        add_record(known, record)
    }
}

/// Adds what another record of the same position says. False if they contradict each other.
pub(super) fn add_record(known: &mut SolvedRecord, record: SolvedRecord) -> bool {
    let values_differ = known.value.zip(record.value).is_some_and(|(a, b)| a != b);
    if values_differ || known.is_lost != record.is_lost {
        return false;
    }
    known.value = known.value.or(record.value);
    record.lists.into_iter().all(|list| add_list(&mut known.lists, list))
}

/// Keeps the longer of two lists of moves to one value. False if neither starts the other.
fn add_list(lists: &mut Vec<MoveRecords>, mut list: MoveRecords) -> bool {
    match lists.binary_search_by_key(&list.target, |known| known.target) {
        Err(place) => {
            lists.insert(place, list);
            true
        }
        Ok(place) => {
            let known = &mut lists[place];
            if (list.moves.len(), list.is_whole) > (known.moves.len(), known.is_whole) {
                std::mem::swap(known, &mut list);
            }
            known.moves.starts_with(&list.moves) && (!list.is_whole || list == *known)
        }
    }
}
