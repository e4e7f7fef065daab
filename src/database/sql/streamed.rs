//! The rows that a game can only give all in one go, as it does for an export.
//!
//! SQLite asks for one row at a time, so a thread makes them and waits while they are not wanted.

use std::mem::take;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashSet;

use super::games::Scanner;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Silent;
use crate::base::text::joined;
use crate::database::export::stored_bounds;
use crate::games::traits::{ExportContext, Rows, Selection, View};
use crate::games::{Member, Position, Ruleset, with_rules};
use crate::notation::{Bound, Cell};
use crate::store::DatabaseList;
use crate::store::sql::{Interval, Relation, Scan, ScannedRow};
use crate::tables::TableHost;
use crate::theory::{Heap, Index, Kind, Nimber};

const BATCH: usize = 1024;

/// Takes a position as it may be typed, and its value if that is finite.
type Emit<'a> = &'a mut dyn FnMut(String, Option<Nimber>) -> Result<()>;
/// An empty one is the last.
type Batch = Vec<(String, Option<Nimber>)>;

/// For a game whose tables have a format of their own.
pub fn scanner(
    ruleset: Ruleset,
    relation: Relation,
    files: &DatabaseList,
    budget: &Budget,
) -> Result<Scanner> {
    let bounds = stored_bounds(files, &ruleset, Kind::Values)?;
    let shared = Arc::new((ruleset, bounds, files.clone(), budget.clone()));
    Ok(Arc::new(move |_| {
        let shared = Arc::clone(&shared);
        StreamedScan::start(move |emit| {
            let (ruleset, bounds, files, budget) = &*shared;
            stored_rows(&TableHost { ruleset, files }, bounds, budget, &mut |position, value| {
                let is_wanted = relation != Relation::PPositions || value == Some(Nimber::ZERO);
                if is_wanted { emit(position, value) } else { Ok(()) }
            })
        })
    }))
}

fn stored_rows(
    host: &TableHost<'_>,
    bounds: &[Bound],
    budget: &Budget,
    emit: Emit<'_>,
) -> Result<()> {
    // Boxes overlap, but they have few boards.
    let mut seen = FxHashSet::default();
    for &bound in bounds {
        let ruleset = host.attached(bound, budget, &mut Silent)?;
        if let Some(states) = ruleset.states_within(bound)? {
            for state in states.ranks.map(states.state).filter(|state| seen.insert(state.clone())) {
                let position = format!("{ruleset}:{state}");
                let value = with_rules!(&ruleset, |rules| stored_value(rules, &position))?;
                emit(position, value)?;
            }
            continue;
        }
        let exporter = ruleset.exporter()?;
        export(
            &TableHost { ruleset: &ruleset, ..*host },
            View::Values,
            bound,
            budget,
            &mut |cells| {
                let [Cell::Text(key), value] = cells else {
                    return Err(Error::input(format!("the rows of {ruleset} are not positions")));
                };
                let value =
                    if let Cell::Number(value) = value { Some(Nimber(*value)) } else { None };
                emit(format!("{ruleset}:{}", exporter.state_of_row(key)), value)
            },
        )?;
    }
    Ok(())
}

/// Gives the state of a position that has one component, in this game.
fn with_state<G: Member, T>(
    position: &str,
    read: impl FnOnce(&G::State) -> Result<T>,
) -> Result<T> {
    let position: Position = position.parse()?;
    let own = position.components().first().and_then(G::own_component);
    read(own.expect("the position starts with the game's name").1)
}

fn stored_value<G: Member>(rules: &G, position: &str) -> Result<Option<Nimber>> {
    let Some(table) = rules.extras().own_table else { return Ok(None) };
    with_state::<G, _>(position, |state| Ok(table.fact(state)?.value()))
}

/// All the P-positions that a formula lists, in the spelling that a table would give them.
pub fn lost_by_formula<G: Member>(
    rules: &G,
    files: &DatabaseList,
    budget: &Budget,
) -> Result<Box<dyn Scan>> {
    let (rules, files, budget) = (rules.clone(), files.clone(), budget.clone());
    StreamedScan::start(move |emit| {
        let ranking = rules.extras().ranking.expect("only a game with a ranking asks for this");
        let host = TableHost { ruleset: &rules.clone().into_ruleset(), files: &files };
        let last = Bound::Heap(Heap(Interval::LIMIT - 1));
        export(&host, View::PPositions, last, &budget, &mut |cells| {
            let number =
                |cell: &Cell<'_>| if let Cell::Number(it) = *cell { Some(it) } else { None };
            let key: Vec<u64> = cells.iter().filter_map(number).collect();
            let position = format!("{rules}:{}", joined(&key, ","));
            // An export has both orders of two heaps, and a table only one.
            let is_as_ranked = |state: &G::State| {
                Ok(key.len() == 1 || ranking.key(&ranking.unrank(ranking.rank(state))) == key)
            };
            if with_state::<G, _>(&position, is_as_ranked)? {
                emit(position, Some(Nimber::ZERO))
            } else {
                Ok(())
            }
        })
    })
}

fn export(
    host: &TableHost<'_>,
    view: View,
    to: Bound,
    budget: &Budget,
    rows: Rows<'_>,
) -> Result<()> {
    let mut context =
        ExportContext { host, live: budget, streaming: budget, progress: &mut Silent };
    host.ruleset.exporter()?.rows(&Selection { view, from: Heap(0), to }, &mut context, rows)
}

struct StreamedScan {
    /// `None` once the last has come.
    batches: Option<Receiver<Result<Batch>>>,
    batch: Batch,
    thread: Option<JoinHandle<()>>,
}

impl StreamedScan {
    fn start(make: impl FnOnce(Emit<'_>) -> Result<()> + Send + 'static) -> Result<Box<dyn Scan>> {
        let (sender, batches) = sync_channel(1);
        let work = move || {
            let send = |batch| sender.send(Ok(batch)).map_err(|_| Error::Enough);
            // The batches start small, since a LIMIT may want only a few rows that are far apart.
            let (mut batch, mut size) = (Vec::new(), 1);
            let made = make(&mut |position, value| {
                batch.push((position, value));
                if batch.len() < size {
                    return Ok(());
                }
                size = BATCH.min(2 * size);
                send(take(&mut batch))
            });
            let sent = made.and_then(|()| if batch.is_empty() { Ok(()) } else { send(batch) });
            _ = sender.send(sent.map(|()| Vec::new()));
        };
        let thread = thread::Builder::new().spawn(work).map_err(Error::io("a new thread"))?;
        Ok(Box::new(Self { batches: Some(batches), batch: Vec::new(), thread: Some(thread) }))
    }
}

impl Scan for StreamedScan {
    fn read(&mut self, rows: &mut Vec<ScannedRow>) -> Result<bool> {
        let Some(batches) = &self.batches else { return Ok(false) };
        let cut_off = |_| Error::Unknown("the rows ended before their last".into());
        self.batch = batches.recv().map_err(cut_off)??;
        if self.batch.is_empty() {
            self.batches = None;
        }
        rows.extend((0..).zip(self.batch.iter().map(|&(_, value)| value)));
        Ok(true)
    }

    /// It is spelled as `best_move` would spell it, without needless quotes.
    fn position(&self, index: Index) -> Result<String> {
        Ok(self.batch[index as usize].0.parse::<Position>()?.to_string())
    }
}

impl Drop for StreamedScan {
    /// The thread ends at its next batch. It must, since it may keep the file locked.
    fn drop(&mut self) {
        self.batches = None;
        self.thread.take().map(JoinHandle::join);
    }
}
