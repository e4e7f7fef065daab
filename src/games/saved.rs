//! Solved positions of any game: those that `--save` has stored, and those that it has yet to.

use std::fmt::Write;

use bytesize::ByteSize;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Component, Move, Ruleset};
use crate::error::{Error, Result};
use crate::notation::Measure;
use crate::store::codec::{MoveRecords, SolvedRecord};
use crate::store::{Kind, SolvedSet, SolvedTable, Stored};
use crate::tables::{Context, Visit};
use crate::theory::{Fact, Nimber, Outcome, Play};

/// A larger record would not fit in a block beside others.
const LARGEST_RECORD: usize = 4 << 20;

/// The text under which a sum is stored in the table of its first component's ruleset. There is
/// none if a game's rules are in the database, since they may be replaced.
fn state_of(sum: &[Component]) -> Option<String> {
    let mut text = String::new();
    for (index, component) in sum.iter().enumerate() {
        let ruleset = component.ruleset();
        if ruleset.tables().measure() == Measure::Whole {
            return None;
        }
        if index > 0 {
            write!(text, " + {}:", ruleset.canonical()).ok()?;
        }
        write!(text, "{}", component.state()).ok()?;
    }
    Some(text)
}

/// The stored positions of the rulesets that have been asked for.
#[derive(Default)]
pub struct Saved(FxHashMap<Ruleset, Vec<SolvedTable>>);

impl Saved {
    /// All that the files say of a sum; `None` if that is nothing.
    pub fn find(
        &mut self,
        context: Context<'_>,
        sum: &[Component],
        play: Play,
    ) -> Result<Option<SolvedRecord>> {
        if !context.may_read() {
            return Ok(None);
        }
        let ruleset = sum[0].ruleset();
        let tables = match self.0.get_mut(&ruleset) {
            Some(tables) => tables,
            None => {
                let tables = open_tables(context, &ruleset)?;
                self.0.entry(ruleset).or_insert(tables)
            }
        };
        let Some(state) = (!tables.is_empty()).then(|| state_of(sum)).flatten() else {
            return Ok(None);
        };
        let mut known = SolvedSet::default();
        for table in tables {
            if let Some(record) = table.find((play == Play::Misere, &state))?
                && !known.add(record)
            {
                return Err(Error::Conflict(format!("the databases disagree on {}", sum[0])));
            }
        }
        Ok(known.records().next().cloned())
    }
}

fn open_tables(context: Context<'_>, ruleset: &Ruleset) -> Result<Vec<SolvedTable>> {
    let mut tables = Vec::new();
    for store in context.shelf.files() {
        for table in store.tables_of(&ruleset.canonical())? {
            if table.is_readable() && table.key.kind() == Some(Kind::Positions) {
                tables.push(SolvedTable::new(Stored { store: store.clone(), table }));
            }
        }
    }
    Ok(tables)
}

/// The stored moves of a list, each with the index of its component; `None` if one is not legal.
pub fn read_moves(sum: &[Component], list: &MoveRecords) -> Option<Vec<(usize, Move)>> {
    let read = |(index, text): &(u32, String)| {
        let component = sum.get(*index as usize)?;
        let step = component.read_move(text)?;
        let is_legal =
            component.allows(&step).unwrap_or_else(|| component.moves().any(|legal| legal == step));
        is_legal.then_some((*index as usize, step))
    };
    list.moves.iter().map(read).collect()
}

/// Visits the stored moves of one component to a value, and says whether that sufficed.
pub fn replay(
    record: &SolvedRecord,
    of: &Component,
    target: Nimber,
    visit: Visit<'_, Move>,
) -> bool {
    let Some(list) = record.lists.iter().find(|list| list.target == target.0) else { return false };
    let Some(moves) = read_moves(std::slice::from_ref(of), list) else { return false };
    !moves.into_iter().all(|(_, step)| visit(step)) || list.is_whole
}

/// What has been found out since the last save, by the ruleset whose table it belongs in.
#[derive(Default)]
pub struct Journal {
    pub sets: IndexMap<Ruleset, SolvedSet>,
    /// The answers that it has taken, some of which may be the same.
    pub length: usize,
    pub memory: ByteSize,
}

impl Journal {
    pub fn note(&mut self, sum: &[Component], play: Play, fact: Fact, moves: Option<MoveRecords>) {
        // An answer that has no record counts too, since its probe may have a table to save.
        self.length += 1;
        let Some((state, outcome)) = state_of(sum).zip(fact.outcome()) else { return };
        let record = SolvedRecord {
            is_misere: play == Play::Misere,
            state,
            is_lost: outcome == Outcome::P,
            value: fact.value().filter(|_| play == Play::Normal).map(|value| value.0),
            lists: moves.into_iter().collect(),
        };
        if record.weight() <= LARGEST_RECORD {
            self.memory += record.memory();
            // Answers from one process agree, unless a file is forged; the first then stands.
            _ = self.sets.entry(sum[0].ruleset()).or_default().add(record);
        }
    }
}

pub fn move_records<'a>(
    target: Nimber,
    is_whole: bool,
    moves: impl Iterator<Item = (usize, &'a Move)>,
) -> MoveRecords {
    let moves = moves.map(|(index, step)| (index as u32, step.to_string())).collect();
    MoveRecords { target: target.0, is_whole, moves }
}
