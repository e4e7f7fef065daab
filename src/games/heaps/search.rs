//! Live search for the values of one heap game.

use std::sync::Arc;

use bytesize::ByteSize;

use super::sequence::Sequence;
use super::solve::cost::Pace;
use super::solve::{HeapSolver, cost};
use super::table::read_values;
use super::{HeapMove, HeapRules};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::traits::{Known, Question, Searcher, SolvedTable, TableValues, Visit};
use crate::notation::Bound;
use crate::theory::{Fact, Heap, Kind, Nimber, Periodicity};

pub struct HeapSearch {
    rules: HeapRules,
    earliest_proof: Option<Heap>,
    solver: Option<HeapSolver>,
    /// How many values the solver took from a table.
    given: u64,
}

impl HeapSearch {
    pub fn new(rules: &HeapRules) -> Self {
        let earliest_proof = HeapSolver::earliest_proof(rules);
        Self { rules: rules.clone(), earliest_proof, solver: None, given: 0 }
    }

    /// The solver, once it reaches this heap. It starts from the longest stored table.
    pub fn reaching(
        &mut self,
        heap: Heap,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<&HeapSolver> {
        let longest = stored.iter().max_by_key(|table| table.end());
        let known = match &self.solver {
            Some(solver) if solver.value(heap).is_some() => u64::MAX,
            Some(solver) => solver.values().len() as u64,
            None => longest.map_or(0, |table| table.end()),
        };
        let needed = self.earliest_proof.map_or(heap, |earliest| heap.min(earliest));
        if needed.0 >= known || self.solver.is_none() {
            budget.affords(cost::least(&self.rules, known, needed.max(Heap(known))))?;
        }
        let solver = match &mut self.solver {
            Some(solver) => solver,
            unstarted => {
                let values =
                    longest.map(|table| read_values(&**table, heap, budget)).transpose()?;
                self.given = known;
                unstarted.insert(HeapSolver::new(&self.rules, values.unwrap_or_default()))
            }
        };
        if solver.value(heap).is_none() {
            solver.extend_to(heap, budget)?;
        }
        Ok(solver)
    }
}

impl Searcher<HeapRules> for HeapSearch {
    fn recall(&self, heap: &Heap) -> Result<Fact> {
        Ok(self
            .solver
            .as_ref()
            .and_then(|solver| solver.value(*heap))
            .map(Fact::Is)
            .unwrap_or_default())
    }

    fn search(
        &mut self,
        heap: &Heap,
        _: Question,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        self.reaching(*heap, stored, budget)?;
        self.recall(heap)
    }

    fn moves_to(
        &mut self,
        heap: &Heap,
        target: Nimber,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
        visit: Visit<'_, HeapMove>,
    ) -> Result<bool> {
        let rules = self.rules.clone();
        let mut sequence = Sequence::Live(self.reaching(*heap, stored, budget)?);
        sequence.moves_to(&rules, *heap, target, budget, visit).map(|()| true)
    }

    fn memory(&self) -> ByteSize {
        self.solver.as_ref().map_or(ByteSize(0), HeapSolver::memory)
    }

    fn period_behind(&self, heap: &Heap) -> Option<Periodicity> {
        let proof = self.solver.as_ref()?.proof()?;
        (heap.0 >= proof.values_needed).then_some(proof.periodicity)
    }

    fn cost(&self, heap: &Heap, _: Question, seconds: f64) -> Option<Cost> {
        let reached = self.solver.as_ref().map_or(0, |solver| solver.values().len() as u64);
        let last = match self.earliest_proof {
            // With a huge move, the obstacle is the first heap at which a proof could end.
            Some(earliest) if earliest.0 > reached.max(1 << 20) => Heap(earliest.0 * 2).min(*heap),
            // A period may turn up at any heap, so nobody can say how far a search must go.
            Some(_) if heap.0 > u32::MAX.into() => return None,
            _ => *heap,
        };
        Some(cost::enough(&self.rules, last, Pace { from: self.given, to: reached, seconds }))
    }

    fn tables(&self) -> Vec<SolvedTable<'_>> {
        let Some(solver) = self.solver.as_ref().filter(|solver| solver.end() > 0) else {
            return Vec::new();
        };
        let last = solver.periodicity().map_or(Heap(solver.end() - 1), |_| Heap::MAX);
        vec![SolvedTable { kind: Kind::Values, bound: Bound::Heap(last), known: solver }]
    }
}
