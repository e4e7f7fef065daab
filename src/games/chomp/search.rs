//! Live search for Chomp shapes, by a sieve.

use std::sync::Arc;

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::solve::{LiveSearch, Options, remoteness, search_cost};
use super::table::board_of;
use super::{Bite, BoxRanks, Chomp, Shape};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::traits::{
    LoneRemoteness, Question, Searcher, SolvedTable, TableValues, Visit, nothing_known,
};
use crate::theory::{Fact, Kind, Nimber};

/// Rough bytes for a shape in the table of those that were searched, apart from its options.
const SHAPE_BYTES: usize = 400;

#[derive(Default)]
pub struct ShapeSearch {
    live: LiveSearch,
    /// The options of the searched shapes that are in no box that `live` has kept.
    searched: FxHashMap<(Shape, Kind), Options>,
    searched_memory: ByteSize,
}

impl ShapeSearch {
    /// The options that an earlier search found, or else a new one.
    fn options(
        &mut self,
        shape: &Shape,
        kind: Kind,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Options> {
        let mut keys = [Kind::Values, kind].into_iter().map(|kind| (shape.clone(), kind));
        if let Some(options) = keys.find_map(|key| self.searched.get(&key)) {
            return Ok(options.clone());
        }
        // The ranks of a narrower box with the same rows are the first ranks of a wider one.
        let widest_start = |ranking: &BoxRanks| {
            let has_rows = |bound| board_of(bound).is_ok_and(|it| it.rows == ranking.board().rows);
            let starts =
                stored.iter().filter(|table| table.kind() == kind && has_rows(table.bound()));
            starts
                .max_by_key(|table| table.end())
                .map_or_else(nothing_known, |table| Arc::clone(table) as _)
        };
        let budget = budget.less_memory(self.searched_memory);
        let options = self.live.options(shape, kind, widest_start, &budget)?;
        if self.live.kept_value(shape, kind).is_none() {
            self.searched_memory += ByteSize((size_of_val(&options[..]) + SHAPE_BYTES) as u64);
            self.searched.insert((shape.clone(), kind), options.clone());
        }
        Ok(options)
    }
}

/// What the options from a sieve of this kind say of their shape.
fn fact_from(options: &Options, kind: Kind) -> Fact {
    let mex = Nimber::mex(options.iter().map(|(_, value)| *value));
    if kind == Kind::Values { Fact::Is(mex) } else { mex.outcome().into() }
}

impl Searcher<Chomp> for ShapeSearch {
    fn recall(&self, shape: &Shape) -> Result<Fact> {
        let known = |kind| match self.live.kept_value(shape, kind) {
            Some(value) => Some(value.map_or(Fact::WON, Fact::Is)),
            None if self.searched.is_empty() => None,
            None => Some(fact_from(self.searched.get(&(shape.clone(), kind))?, kind)),
        };
        Ok([Kind::Values, Kind::PPositions].into_iter().find_map(known).unwrap_or_default())
    }

    fn search(
        &mut self,
        shape: &Shape,
        question: Question,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        Ok(fact_from(&self.options(shape, question.kind(), stored, budget)?, question.kind()))
    }

    fn moves_to(
        &mut self,
        shape: &Shape,
        target: Nimber,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
        visit: Visit<'_, Bite>,
    ) -> Result<bool> {
        let options = self.options(shape, Question::Equals(target).kind(), stored, budget)?;
        options.iter().filter(|(_, value)| *value == target).map(|(bite, _)| *bite).all(visit);
        Ok(true)
    }

    fn memory(&self) -> ByteSize {
        self.searched_memory + self.live.memory()
    }

    fn values_options(&self) -> bool {
        false
    }

    fn cost(&self, shape: &Shape, question: Question, _: f64) -> Option<Cost> {
        Some(search_cost(shape, question.kind()))
    }

    fn remoteness(&self, shape: &Shape, budget: &Budget) -> Result<Option<LoneRemoteness<Bite>>> {
        remoteness::lone(shape, budget).map(Some)
    }

    fn tables(&self) -> Vec<SolvedTable<'_>> {
        self.live.complete_boxes().map(|solved| solved.as_table()).collect()
    }
}
