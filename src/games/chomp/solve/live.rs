//! Live search: solving one shape after another, and keeping the boxes that were solved for them.

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::options::{Options, WinningBites, sieve_within};
use super::plan::Plan;
use super::solve_box;
use super::solved_box::SolvedBox;
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::base::threads;
use crate::games::chomp::{Board, BoxRanks, Shape};
use crate::games::traits::{SharedKnown, nothing_known};
use crate::theory::{Kind, Nimber};

/// What the sieve within a shape spends on its tables, in the optimistic seconds of a `Cost`.
const SHAPE_SETUP_SECONDS: f64 = 1e-5;
/// One thread copies a stored box about ten times as fast as one solves it, so more would win.
const MOST_THREADS_TO_READ: usize = 8;
/// The most bounding boxes whose spending is remembered.
const MOST_ACCOUNTS: usize = 1 << 10;

#[derive(Default)]
pub struct LiveSearch {
    /// The oldest first.
    boxes: Vec<SolvedBox>,
    /// The estimated seconds that went on sieves within shapes, by their bounding box.
    spent: FxHashMap<(Board, Kind), f64>,
}

impl LiveSearch {
    /// The options of a shape, by row and column. `stored` gives what the files know of a box.
    pub fn options(
        &mut self,
        shape: &Shape,
        kind: Kind,
        stored: impl FnOnce(&BoxRanks) -> SharedKnown,
        budget: &Budget,
    ) -> Result<Options> {
        let turned = shape.landscape();
        let mut options = match self.kept(&turned, kind) {
            Some(solved) => solved.options(&turned, kind),
            None => self.solve(&turned, kind, stored, budget)?,
        };
        if shape.bounding_box().is_tall() {
            options.iter_mut().for_each(|(bite, _)| *bite = bite.transposed());
        }
        options.sort_unstable();
        Ok(options)
    }

    /// What a kept box says of the shape, if one says as much as a table of this kind. The inner
    /// `None` is a win whose value the box does not have.
    pub fn kept_value(&self, shape: &Shape, kind: Kind) -> Option<Option<Nimber>> {
        let turned = shape.landscape();
        self.kept(&turned, kind).map(|solved| solved.value(&turned))
    }

    /// The boxes that were solved to their end.
    pub fn complete_boxes(&self) -> impl Iterator<Item = &SolvedBox> {
        self.boxes.iter().filter(|solved| solved.end() == solved.ranking.total())
    }

    pub fn memory(&self) -> ByteSize {
        ByteSize(self.boxes.iter().map(|solved| solved.memory.0).sum())
    }

    fn kept(&self, shape: &Shape, kind: Kind) -> Option<&SolvedBox> {
        self.boxes.iter().find(|solved| solved.serves(shape, kind))
    }

    fn solve(
        &mut self,
        shape: &Shape,
        kind: Kind,
        stored: impl FnOnce(&BoxRanks) -> SharedKnown,
        budget: &Budget,
    ) -> Result<Options> {
        let (plan, cost) =
            Plan::choose(shape, kind, self.spent_within(shape.bounding_box(), kind), budget)?;
        match plan {
            Plan::KeepBox(ranking) => {
                let is_worth_reading = threads::count() <= MOST_THREADS_TO_READ;
                let stored = if is_worth_reading { stored(&ranking) } else { nothing_known() };
                let known = self.furthest_start(&ranking, kind, stored);
                let budget = self.make_room(remaining(cost, &ranking, &known), budget)?;
                let (solved, ended) = SolvedBox::solve(ranking, kind, known, &budget);
                let options = ended.map(|()| solved.options(shape, kind));
                self.boxes.retain(|old| !solved.supersedes(old));
                self.boxes.push(solved);
                options
            }
            Plan::StreamBox(ranking) => {
                let known = stored(&ranking);
                let budget = self.make_room(remaining(cost, &ranking, &known), budget)?;
                let mut winning = WinningBites::new(shape, &ranking);
                solve_box(&ranking, kind, known, &budget, &mut winning)?;
                Ok(winning.found)
            }
            Plan::Within(within) => {
                let budget = self.make_room(cost, budget)?;
                if self.spent.len() == MOST_ACCOUNTS {
                    self.spent.clear();
                }
                let spent = self.spent.entry((shape.bounding_box(), kind)).or_default();
                *spent += cost.least_seconds + SHAPE_SETUP_SECONDS;
                sieve_within(shape, &within, kind, &budget)
            }
        }
    }

    fn spent_within(&self, board: Board, kind: Kind) -> f64 {
        let is_within = |(own, own_kind): &(Board, Kind)| *own_kind == kind && board.holds(*own);
        self.spent.iter().filter(|(key, _)| is_within(key)).map(|(_, seconds)| seconds).sum()
    }

    /// A narrower box with the same rows is a start too, since its ranks are the first of these.
    fn furthest_start(&self, ranking: &BoxRanks, kind: Kind, stored: SharedKnown) -> SharedKnown {
        let has_same_ranks =
            |solved: &&SolvedBox| solved.kind == kind && solved.ranking.rows() == ranking.rows();
        match self.boxes.iter().filter(has_same_ranks).max_by_key(|solved| solved.end()) {
            Some(solved) if solved.end() >= stored.end() => solved.prefix(),
            _ => stored,
        }
    }

    /// Forgets the oldest boxes until the work fits beside the rest, and returns what is left.
    fn make_room(&mut self, cost: Cost, budget: &Budget) -> Result<Budget> {
        budget.affords(cost)?;
        while budget.less_memory(self.memory()).fits(cost.memory).is_err() {
            self.boxes.remove(0);
        }
        Ok(budget.less_memory(self.memory()))
    }
}

/// The cost of the part of a box that is not known.
fn remaining(cost: Cost, ranking: &BoxRanks, known: &SharedKnown) -> Cost {
    let unknown_share = 1.0 - known.end() as f64 / ranking.total() as f64;
    Cost { least_seconds: cost.least_seconds * unknown_share, ..cost }
}
