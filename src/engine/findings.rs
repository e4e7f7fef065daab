//! What queries have found and `--save` has yet to store, and the check of what it has stored.

use std::any::Any;
use std::fmt::Write;

use bytesize::ByteSize;
use indexmap::IndexMap;

use super::evaluator::Evaluator;
use super::{Context, Lookup, MoveChoice, Query, Session, Sources};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::traits::{OutcomeCost, Question};
use crate::games::{Component, Member, Move, Position, Ruleset};
use crate::store::codec::{MoveRecords, SolvedRecord};
use crate::store::{DatabaseList, SolvedSet, Store, Stored};
use crate::tables::{Builder, PositionsLayout};
use crate::theory::{Fact, Nimber, Outcome, Play};

/// A larger record would not fit in a block beside others.
const LARGEST_RECORD: usize = 4 << 20;

/// A search that may hold a whole table.
pub trait Unsaved: Any + Send {
    fn memory(&self) -> ByteSize;

    /// Stores its tables, unless the file has as much, and lists them.
    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>>;
}

impl<G: Member> Unsaved for Evaluator<G> {
    fn memory(&self) -> ByteSize {
        Self::memory(self)
    }

    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        Self::save(self, builder)
    }
}

/// They stay until they are saved, whatever else the session forgets.
#[derive(Default)]
pub struct Findings {
    /// Solved positions, by the ruleset whose table they belong in.
    positions: IndexMap<Ruleset, SolvedSet>,
    /// The searches that the session has no more room for.
    searches: Vec<Box<dyn Unsaved>>,
    /// The answers that it has taken, some of which may be the same.
    pub count: usize,
    pub memory: ByteSize,
}

impl Findings {
    pub fn note(&mut self, sum: &[Component], play: Play, fact: Fact, moves: Option<MoveRecords>) {
        // An answer that has no record counts too, since its search may have a table to save.
        self.count += 1;
        let Some((state, outcome)) = saved_text(sum).zip(fact.outcome()) else { return };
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
            _ = self.positions.entry(sum[0].ruleset()).or_default().add(record);
        }
    }

    pub fn keep(&mut self, searches: impl Iterator<Item = Box<dyn Unsaved>>) {
        // Without a finding since the last save, they have nothing new.
        for search in searches.filter(|search| self.count > 0 && search.memory().0 > 0) {
            self.memory += search.memory();
            self.searches.push(search);
        }
    }

    /// Stores the tables of its own searches and of the `current` ones, and then the positions that
    /// the file still cannot answer. After an error it keeps them all for another try.
    pub fn save<'a>(
        &mut self,
        current: impl Iterator<Item = &'a mut dyn Unsaved>,
        builder: &mut Builder<'_>,
    ) -> Result<Vec<Stored>> {
        let mut written = Vec::new();
        for search in &mut self.searches {
            written.extend(search.save(builder)?);
        }
        for search in current {
            written.extend(search.save(builder)?);
        }
        let files = DatabaseList::new(builder.store.clone());
        files.cache.limit_to(builder.budget.memory_limit().0);
        let context = Context::new(Sources::Database, builder.budget);
        for (ruleset, found) in &self.positions {
            let mut file = Session::new(files.clone(), Sources::Database);
            let (layout, mut new) = (PositionsLayout(ruleset.clone()), Vec::new());
            for record in found.records() {
                builder.budget.check()?;
                if record.is_misere
                    || !knows(
                        &mut file,
                        context,
                        &layout.position(record)?.components()[0],
                        record,
                    )?
                {
                    new.push(record);
                }
            }
            written.extend(layout.add(new, &files, builder.budget)?);
        }
        *self = Self::default();
        Ok(written)
    }
}

/// The text under which a sum is stored in the table of its first component's ruleset. There is
/// none if a game's rules are in the database, since they may be replaced.
pub fn saved_text(sum: &[Component]) -> Option<String> {
    let mut text = String::new();
    for (index, component) in sum.iter().enumerate() {
        if component.has_stored_rules() {
            return None;
        }
        if index > 0 {
            write!(text, " + {}:", component.ruleset().canonical()).ok()?;
        }
        write!(text, "{}", component.state()).ok()?;
    }
    Some(text)
}

/// The stored moves of a list, each with the index of its component; `None` if one is not legal.
pub fn read_moves(
    sum: &[Component],
    list: &MoveRecords,
    budget: &Budget,
) -> Result<Option<Vec<(usize, Move)>>> {
    let read = |(index, text): &(u32, String)| {
        let Some(component) = sum.get(*index as usize) else { return Ok(None) };
        Ok(component.read_legal_move(text, budget)?.map(|step| (*index as usize, step)))
    };
    list.moves.iter().map(read).collect()
}

/// Whether queries would find all that a record of normal play says, without a search.
fn knows(
    session: &mut Session,
    context: Context<'_>,
    of: &Component,
    record: &SolvedRecord,
) -> Result<bool> {
    // A component that needs only its outcome shows its value only if that is stored.
    let shows_value = of.outcome_cost() == OutcomeCost::MuchLower && record.value > Some(0);
    Ok((!shows_value || session.stored_value(context, of)?.is_some())
        && confirms(session, context, of, record)?)
}

/// Whether the session finds all that a record of normal play says.
fn confirms(
    session: &mut Session,
    context: Context<'_>,
    component: &Component,
    record: &SolvedRecord,
) -> Result<bool> {
    let question = if record.value > Some(0) { Question::Value } else { Question::OUTCOME };
    let finding = session.find(context, component, question)?;
    finding.stop.map_or(Ok(()), Err)?;
    if finding.fact.and(record.fact()) != Some(finding.fact) {
        return Ok(false);
    }
    for list in &record.lists {
        let mut found = Vec::new();
        let listed = session.moves_to(context, component, Nimber(list.target), &mut |step| {
            found.push((0, step));
            found.len() < list.moves.len() + usize::from(list.is_whole)
        })?;
        if let Lookup::Unknown(stop) = listed {
            return stop.map_or(Ok(false), |stop| Err(stop.into()));
        }
        if Some(found) != read_moves(std::slice::from_ref(component), list, context.budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a search gives all that a record of misère play says.
fn confirms_misere(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    record: &SolvedRecord,
) -> Result<bool> {
    let list = record.lists.first();
    let count = list.filter(|list| !list.is_whole).map(|list| list.moves.len());
    let moves = list.map_or(MoveChoice::None, |_| MoveChoice::Winning);
    let query = Query { play: Play::Misere, moves, move_limit: count, ..Query::default() };
    let answer = session.answer(context, position, &query)?;
    answer.gap.and_then(|gap| gap.stop()).map_or(Ok(()), Err)?;
    let found = answer.moves.into_iter().flatten().map(|listed| (listed.component, listed.step));
    let stored = match list {
        Some(list) => read_moves(position.components(), list, context.budget)?,
        None => Some(Vec::new()),
    };
    Ok(answer.outcome == Some(Outcome::lost_if(record.is_lost))
        && stored == Some(found.take(count.unwrap_or(usize::MAX)).collect()))
}

/// Solves each position of a table again. A wrong one is reported as damage.
pub fn check_saved_positions(stored: &Stored, budget: &Budget) -> Result<()> {
    let layout = PositionsLayout(stored.table.key.ruleset.parse()?);
    let mut session = Session::new(DatabaseList::new(Store::scratch()?), Sources::Search);
    let context = Context::new(Sources::Search, budget);
    for (index, record) in (0..).zip(stored.solved_records(budget)) {
        let record = &record?;
        session.shrink_to(ByteSize(budget.memory().0 / 4));
        let confirmed = layout.position(record).and_then(|position| match position.components() {
            _ if record.is_misere => confirms_misere(&mut session, context, &position, record),
            [component] => confirms(&mut session, context, component, record),
            _ => Ok(false),
        });
        if matches!(confirmed, Ok(false) | Err(Error::Input(_))) {
            let problem = format!("{} is not what the game gives", layout.place(record));
            return Err(stored.damage(index..index + 1, &problem));
        }
        confirmed?;
    }
    Ok(())
}
