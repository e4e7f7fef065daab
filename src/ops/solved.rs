//! The table of solved positions, which every ruleset can have.

use crate::budget::Budget;
use crate::engine::{MoveChoice, Query, Tablebase};
use crate::error::{Error, Result};
use crate::games::saved::read_moves;
use crate::games::{Component, Oracle, Position, Ruleset};
use crate::notation::Bound;
use crate::store::codec::{SolvedRecord, decode_solved};
use crate::store::{Block, Digest, Kind, Records, Shelf, Store, Stored, Table, United, union};
use crate::tables::{Builder, Context, Estimate, Layout, Sources};
use crate::text::{counted, shortened};
use crate::theory::{Nimber, Outcome, Play};

pub struct SolvedLayout(pub Ruleset);

impl SolvedLayout {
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

    fn place(&self, record: &SolvedRecord) -> String {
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

/// Whether the oracle gives all that a record of normal play says.
pub fn confirms(
    oracle: &mut Oracle,
    context: Context<'_>,
    component: &Component,
    record: &SolvedRecord,
) -> Result<bool> {
    let agrees = match record.value.filter(|_| !record.is_lost) {
        Some(value) => oracle.value(context, component)?.0 == Nimber(value),
        None => oracle.outcome(context, component)?.0 == Outcome::lost_if(record.is_lost),
    };
    for list in record.lists.iter().filter(|_| agrees) {
        let mut found = Vec::new();
        oracle.moves_to(context, component, Nimber(list.target), &mut |step| {
            found.push((0, step));
            found.len() < list.moves.len() + usize::from(list.is_whole)
        })?;
        if Some(found) != read_moves(std::slice::from_ref(component), list) {
            return Ok(false);
        }
    }
    Ok(agrees)
}

/// Whether a search gives all that a record of misère play says.
fn confirms_misere(
    tablebase: &mut Tablebase,
    position: &Position,
    record: &SolvedRecord,
    budget: &Budget,
) -> Result<bool> {
    let list = record.lists.first();
    let query = Query {
        play: Play::Misere,
        sources: Sources::Search,
        moves: list.map_or(MoveChoice::None, |_| MoveChoice::Winning),
        move_limit: list.filter(|list| !list.is_whole).map(|list| list.moves.len()),
        ..Query::default()
    };
    let answer = tablebase.query_within(position, &query, budget)?;
    if let Some(stop) = answer.gap.and_then(|gap| gap.stop()) {
        return Err(stop.into());
    }
    let found = answer.moves.into_iter().flatten().map(|listed| (listed.component, listed.step));
    let count = list.filter(|list| !list.is_whole).map_or(usize::MAX, |list| list.moves.len());
    let stored = list.map_or(Some(Vec::new()), |list| read_moves(position.components(), list));
    Ok(answer.outcome == Some(Outcome::lost_if(record.is_lost))
        && stored == Some(found.take(count).collect()))
}

impl Layout for SolvedLayout {
    fn name(&self) -> String {
        self.0.to_string()
    }

    fn ruleset(&self) -> String {
        self.0.canonical()
    }

    fn kind(&self) -> Kind {
        Kind::Positions
    }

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

    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Err(self.is_not_built())
    }

    fn build(&self, _: Bound, _: &mut Builder<'_>) -> Result<Table> {
        Err(self.is_not_built())
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        let shelf = Shelf::new(Store::scratch()?);
        let (mut oracle, mut tablebase) =
            (Oracle::default(), Tablebase::new(Shelf::new(Store::scratch()?)));
        let context = Context::new(&shelf, Sources::Search, budget);
        for (index, record) in (0..).zip(stored.solved_records(budget)) {
            let record = &record?;
            oracle.trim(budget);
            let confirmed =
                self.position(record).and_then(|position| match position.components() {
                    _ if record.is_misere => {
                        confirms_misere(&mut tablebase, &position, record, budget)
                    }
                    [component] => confirms(&mut oracle, context, component, record),
                    _ => Ok(false),
                });
            if matches!(confirmed, Ok(false) | Err(Error::Input(_))) {
                let problem = format!("{} is not what the game gives", self.place(record));
                return Err(stored.damage(index..index + 1, &problem));
            }
            confirmed?;
        }
        Ok(())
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
