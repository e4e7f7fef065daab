//! The table of solved positions, which every ruleset can have.

use super::{Buildable, FindTables, TableList};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::{counted, shortened};
use crate::games::traits::Estimate;
use crate::games::{Position, Ruleset};
use crate::notation::Bound;
use crate::store::codec::{SolvedRecord, decode_solved};
use crate::store::{
    Block, BlockReader, DatabaseList, Digest, Records, SolvedSet, Store, Stored, Table, United,
    union,
};
use crate::tables::{Builder, Layout};
use crate::theory::{Kind, Play};

pub struct PositionsLayout(pub Ruleset);

impl PositionsLayout {
    /// The position that a record is about.
    pub fn position(&self, record: &SolvedRecord) -> Result<Position> {
        format!("{}:{}", self.ruleset(), record.state).parse()
    }

    /// Adds positions to the file's table. Gives the new table, unless it had them all.
    pub fn add<'a>(
        &self,
        new: impl Fn() -> Records<'a>,
        store: &Store,
        budget: &Budget,
    ) -> Result<Option<Stored>> {
        let held = self.holder(store, Bound::Whole)?;
        let old = || -> Records<'_> {
            Box::new(held.iter().flat_map(|held| held.solved_records(budget)))
        };
        if !adds_to(old(), new())? {
            return Ok(None);
        }
        let agreed = |united| match united? {
            United::Kept(record) | United::Gained(record) => Ok(record),
            United::Contradicted(record) => {
                let (path, place) = (store.path().display(), self.place(&record));
                Err(Error::Conflict(format!("{path} has a different result for {place}")))
            }
        };
        store.write_solved(self.ruleset(), || Box::new(union(old(), new()).map(agreed))).map(Some)
    }

    pub fn place(&self, record: &SolvedRecord) -> String {
        shortened(&format!("{}:{}", self.0, record.state), 100).into_owned()
    }

    fn is_not_built(&self) -> Error {
        Error::input(format!("the solved positions of {} come from saved queries", self.0))
    }
}

/// Whether the new records say anything that the old ones do not.
fn adds_to<'a>(old: Records<'a>, new: Records<'a>) -> Result<bool> {
    let first = union(old, new).find(|united| !matches!(united, Ok(United::Kept(_))));
    Ok(first.transpose()?.is_some())
}

impl Buildable for PositionsLayout {
    fn name(&self) -> String {
        self.0.to_string()
    }

    fn ruleset(&self) -> String {
        self.0.canonical()
    }

    fn kind(&self) -> Kind {
        Kind::Positions
    }

    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Err(self.is_not_built())
    }

    fn build(&self, _: Bound, _: &mut Builder<'_>) -> Result<Table> {
        Err(self.is_not_built())
    }
}

impl Layout for PositionsLayout {
    fn is_consistent(&self, table: &Table) -> bool {
        table.bound == Bound::Whole
            && table.period.is_none()
            && table.extent > 0
            && Digest::parse(&table.key.scope).is_some()
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64> {
        decode_solved(&block.payload, block.len()).filter(|_| block.range.end <= table.extent)?;
        Some(block.len())
    }

    fn describe(&self, table: &Table) -> String {
        format!("({})", counted(table.entries, "solved position"))
    }

    /// Only the engine can solve its positions again, so `verify` asks that.
    fn check_contents(&self, _: &Stored, _: &Budget) -> Result<()> {
        Err(self.is_not_built())
    }

    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>> {
        for united in union(one.solved_records(budget), other.solved_records(budget)) {
            if let United::Contradicted(record) = united? {
                return Ok(Some(format!("they differ on {}", self.place(&record))));
            }
        }
        Ok(None)
    }

    fn includes(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<bool> {
        Ok(!adds_to(one.solved_records(budget), other.solved_records(budget))?)
    }

    fn copy(&self, source: &Stored, target: &Store, budget: &Budget) -> Result<()> {
        self.add(|| source.solved_records(budget), target, budget).map(drop)
    }
}

/// The solved positions that the files have for one ruleset.
pub struct SavedPositions {
    ruleset: Ruleset,
    tables: TableList<BlockReader<Vec<SolvedRecord>>>,
}

impl SavedPositions {
    pub fn new(ruleset: Ruleset, files: &DatabaseList) -> Self {
        let layout = Box::new(PositionsLayout(ruleset.clone()));
        Self { ruleset, tables: TableList::new(layout, &files.without_starter(), BlockReader::new) }
    }

    /// All that the files say of a position. Its text is made only if they have a table.
    pub fn find(
        &mut self,
        play: Play,
        text: impl FnOnce() -> Option<String>,
    ) -> Result<Option<SolvedRecord>> {
        let tables = self.tables.all()?;
        let Some(state) = (!tables.is_empty()).then(text).flatten() else { return Ok(None) };
        let mut known = SolvedSet::default();
        for table in tables {
            if let Some(record) = table.find((play == Play::Misere, &state))?
                && !known.add(record)
            {
                return Err(Error::Conflict(format!(
                    "the databases disagree on {}:{state}",
                    self.ruleset
                )));
            }
        }
        Ok(known.records().next().cloned())
    }
}
