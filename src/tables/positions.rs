//! The tables of solved positions, which every ruleset can have.
//!
//! A table is sorted and written once. So a save adds a small one, and unites it only with those of
//! about its own size, as a log-structured merge tree does. `pack` and `merge` unite them all.

use std::iter::empty;

use super::{Buildable, FindTables, TableList};
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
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

/// A table this small is rewritten by every save, so that most files have only one.
const SMALL_TABLE: u64 = 4096;
/// Any other table stays as it is if it is more than this many times as large as the new one.
const TIER_RATIO: u64 = 2;

pub struct PositionsLayout(pub Ruleset);

impl PositionsLayout {
    /// The position that a record is about.
    pub fn position(&self, record: &SolvedRecord) -> Result<Position> {
        format!("{}:{}", self.ruleset(), record.state).parse()
    }

    /// Adds positions, given by ascending key. Gives the new table, unless the file had them all.
    pub fn add<'a>(
        &self,
        records: impl IntoIterator<Item = &'a SolvedRecord>,
        files: &DatabaseList,
        budget: &Budget,
    ) -> Result<Option<Stored>> {
        let (store, mut saved) = (files.main(), SavedPositions::new(self.0.clone(), files));
        let mut new = Vec::new();
        for record in records {
            budget.check()?;
            let play = if record.is_misere { Play::Misere } else { Play::Normal };
            let known = saved.find(play, || Some(record.state.clone()))?;
            match known.map(|known| United::of(known, record.clone())) {
                Some(United::Kept(_)) => {}
                Some(United::Contradicted(_)) => return Err(self.contradiction(store, record)),
                Some(United::Gained(_)) | None => new.push(record),
            }
        }
        if new.is_empty() {
            return Ok(None);
        }
        let (mut absorbed, mut size) = (Vec::new(), new.len() as u64);
        for stored in self.tables_in(store)? {
            if stored.table.extent <= SMALL_TABLE.max(size.saturating_mul(TIER_RATIO)) {
                size += stored.table.extent;
                absorbed.push(stored);
            }
        }
        let records = || {
            let new = Box::new(new.iter().map(|&record| Ok(record.clone())));
            self.united(new, &absorbed, store, budget)
        };
        store.write_solved(self.ruleset(), records, &absorbed).map(Some)
    }

    /// The union of some records and some tables. `target` is the file that it is meant for.
    fn united<'a>(
        &'a self,
        first: Records<'a>,
        tables: &'a [Stored],
        target: &'a Store,
        budget: &'a Budget,
    ) -> Records<'a> {
        let agreed = move |united| match united? {
            United::Kept(record) | United::Gained(record) => Ok(record),
            United::Contradicted(record) => Err(self.contradiction(target, &record)),
        };
        tables.iter().fold(first, |records, table| {
            Box::new(union(records, table.solved_records(budget)).map(agreed))
        })
    }

    fn contradiction(&self, store: &Store, record: &SolvedRecord) -> Error {
        let (path, place) = (store.path().display(), self.place(record));
        Error::Conflict(format!("{path} has a different result for {place}"))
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

    /// Unites all the ruleset's tables of both files, so that the result is written once and does
    /// not depend on the saves that made them.
    fn copy(&self, source: &Stored, target: &Store, budget: &Budget) -> Result<()> {
        let (new, held) = (self.tables_in(&source.store)?, self.tables_in(target)?);
        if new.is_empty() {
            return Err(source.store.fault(Fault::Changed));
        }
        let new = || self.united(Box::new(empty()), &new, target, budget);
        if let [only] = &held[..]
            && !adds_to(only.solved_records(budget), new())?
        {
            return Ok(());
        }
        let records = || self.united(new(), &held, target, budget);
        target.write_solved(self.ruleset(), records, &held).map(drop)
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

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn layout() -> PositionsLayout {
        PositionsLayout("nim".parse().unwrap())
    }

    /// The keys are scattered, so that every save has some among those of every other.
    fn records(numbers: Range<u64>) -> SolvedSet {
        let mut set = SolvedSet::default();
        for number in numbers {
            let state = (number * 7919 % 1_000_003).to_string();
            let lists = Vec::new();
            let record =
                SolvedRecord { is_misere: true, state, is_lost: false, value: None, lists };
            assert!(set.add(record));
        }
        set
    }

    /// Saves, and counts the records that were written.
    fn save(store: &Store, set: &SolvedSet) -> Result<u64> {
        let files = DatabaseList::new(store.clone());
        let written = layout().add(set.records(), &files, &Budget::unlimited())?;
        Ok(written.map_or(0, |stored| stored.table.entries))
    }

    #[test]
    fn a_save_rewrites_only_tables_of_about_its_own_size() {
        let store = Store::scratch().unwrap();
        let saves = (0..32).map(|turn| records(turn * 1500..(turn + 1) * 1500));
        let written: u64 = saves.map(|set| save(&store, &set).unwrap()).sum();
        // Rewriting one table would take 792,000.
        assert!(written < 4 * 48_000, "{written}");
        let tables = layout().tables_in(&store).unwrap();
        assert!((2..=4).contains(&tables.len()));
        assert_eq!(tables.iter().map(|stored| stored.table.entries).sum::<u64>(), 48_000);

        assert!(save(&store, &records(48_000..48_001)).unwrap() <= SMALL_TABLE + 1);
        assert_eq!(save(&store, &records(0..48_001)).unwrap(), 0);
    }

    #[test]
    fn a_copy_is_one_table_whatever_the_saves_were() {
        let copy_after = |saves: &[Range<u64>]| {
            let (store, copy) = (Store::scratch().unwrap(), Store::scratch().unwrap());
            saves.iter().for_each(|range| _ = save(&store, &records(range.clone())).unwrap());
            let tables = layout().tables_in(&store).unwrap();
            assert_eq!(tables.len(), saves.len());
            for table in &tables {
                layout().copy(table, &copy, &Budget::unlimited()).unwrap();
            }
            let copied = layout().tables_in(&copy).unwrap();
            copied.iter().map(|stored| stored.table.digest).collect::<Vec<_>>()
        };
        let whole = 0..5010;
        assert_eq!(copy_after(&[10..5010, 0..10]), copy_after(&[whole]));
    }

    #[test]
    fn a_record_that_contradicts_a_large_table_is_refused() {
        let store = Store::scratch().unwrap();
        save(&store, &records(0..5000)).unwrap();
        let mut wrong = SolvedSet::default();
        let known = records(7..8).records().next().unwrap().clone();
        assert!(wrong.add(SolvedRecord { is_lost: true, ..known }));
        assert!(matches!(save(&store, &wrong), Err(Error::Conflict(_))));
    }
}
