//! The remoteness of any sum, by searching its whole tree.
//!
//! The remoteness of a sum does not follow from that of its parts. A depth-first search settles
//! each sum after its options, which is all that a game without cycles needs. A sum that can reach
//! a cycle stays open. Retrograde analysis then settles the open sums in order of remoteness, as in
//! Dijkstra's algorithm, and those that it never reaches are draws.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Remoteness;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::theory::tree_search::{ENTRY_BYTES, Sum, Trial};
use crate::theory::{GameTree, Outcome, Play, TreeSearch};

/// A sum's place in the table.
type Place = usize;
/// A remoteness that search has found. It is less than the number of sums, which fit in memory.
type Moves = u32;

/// Rough bytes for a move between two open sums, with its place in the queue.
const OPEN_MOVE_BYTES: usize = 64;

/// What is known of each sum that has been searched, under one convention of play.
#[derive(Default)]
pub struct RemotenessTable(IndexMap<Sum, Status, FxBuildHasher>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Open,
    Drawn,
    Lasts(Moves),
}

/// What the options of one sum have shown so far.
#[derive(Clone, Copy, Default)]
struct Options {
    fastest_win: Option<Moves>,
    slowest_loss: Moves,
    /// Options that are open or drawn.
    unsettled: usize,
}

impl Options {
    fn add(&mut self, after: Moves, play: Play) {
        if Remoteness(after.into()).outcome(play) == Outcome::P {
            self.fastest_win = Some(self.fastest_win.unwrap_or(Moves::MAX).min(after + 1));
        } else {
            self.slowest_loss = self.slowest_loss.max(after + 1);
        }
    }

    /// The remoteness, if no unsettled option turns out to win faster.
    fn best(self) -> Option<Moves> {
        self.fastest_win.or((self.unsettled == 0).then_some(self.slowest_loss))
    }
}

/// A sum on the stack of the depth-first search.
struct Frame {
    index: Place,
    trial: Trial,
    options: Options,
    has_open_option: bool,
}

/// The sums that the depth-first search left open, and the moves to them.
#[derive(Default)]
struct OpenSums {
    options: FxHashMap<Place, Options>,
    parents: FxHashMap<Place, Vec<Place>>,
}

impl<G: GameTree> TreeSearch<G> {
    pub fn remoteness(
        &mut self,
        sum: &[G::Node],
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Remoteness>> {
        let root = self.sum_of(sum.to_vec(), budget)?;
        let mut table = std::mem::take(&mut self.remoteness[play as usize]);
        let status = match table.0.get(&root) {
            Some(&status) => Ok(status),
            None => self.search(root, &mut table, play, budget),
        };
        if status.is_err() {
            table.0.retain(|_, status| *status != Status::Open);
        }
        self.remoteness[play as usize] = table;
        Ok(match status? {
            Status::Lasts(moves) => Some(Remoteness(moves.into())),
            Status::Drawn | Status::Open => None,
        })
    }

    fn search(
        &mut self,
        root: Sum,
        table: &mut RemotenessTable,
        play: Play,
        budget: &Budget,
    ) -> Result<Status> {
        let mut stack = vec![table.open(root)];
        let root = stack[0].index;
        let (mut open, mut after) = (OpenSums::default(), Vec::new());
        while let Some(frame) = stack.last_mut() {
            self.spend(frame.trial.sum.len(), 0, budget)?;
            if !self.next_on_trial(&mut frame.trial, &mut after, budget)? {
                if frame.has_open_option {
                    open.options.insert(frame.index, frame.options);
                } else {
                    table.0[frame.index] =
                        frame.options.best().map_or(Status::Drawn, Status::Lasts);
                }
                stack.pop();
                continue;
            }
            let Some((option, _, &status)) = table.0.get_full(&after[..]) else {
                self.spend(0, ENTRY_BYTES + 2 * size_of_val(&after[..]), budget)?;
                stack.push(table.open(after[..].into()));
                continue;
            };
            frame.trial.option += 1;
            match status {
                Status::Lasts(moves) => frame.options.add(moves, play),
                Status::Drawn => frame.options.unsettled += 1,
                Status::Open => {
                    self.spend(0, OPEN_MOVE_BYTES, budget)?;
                    frame.options.unsettled += 1;
                    frame.has_open_option = true;
                    open.parents.entry(option).or_default().push(frame.index);
                }
            }
        }
        open.settle(table, play, budget)?;
        Ok(table.0[root])
    }
}

impl RemotenessTable {
    fn open(&mut self, sum: Sum) -> Frame {
        let (index, _) = self.0.insert_full(sum.clone(), Status::Open);
        Frame { index, trial: Trial::new(sum), options: Options::default(), has_open_option: false }
    }
}

impl OpenSums {
    fn settle(mut self, table: &mut RemotenessTable, play: Play, budget: &Budget) -> Result<()> {
        let entry = |index: Place, options: &Options| Some(Reverse((options.best()?, index)));
        let mut queue: BinaryHeap<_> =
            self.options.iter().filter_map(|(&index, options)| entry(index, options)).collect();
        let mut steps = 0;
        while let Some(Reverse((moves, index))) = queue.pop() {
            if self.options.remove(&index).is_none() {
                continue;
            }
            table.0[index] = Status::Lasts(moves);
            for parent in self.parents.remove(&index).unwrap_or_default() {
                steps += 1;
                budget.check_at(steps)?;
                if let Some(options) = self.options.get_mut(&parent) {
                    options.unsettled -= 1;
                    options.add(moves, play);
                    queue.extend(entry(parent, options));
                }
            }
        }
        for index in self.options.into_keys() {
            table.0[index] = Status::Drawn;
        }
        Ok(())
    }
}
