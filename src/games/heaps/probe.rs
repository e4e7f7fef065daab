//! The values of one heap game, by formula, period, table or search.

use std::time::Instant;

use bytesize::ByteSize;

use super::sequence::Sequence;
use super::solve::cost::{self, Effort};
use super::solve::formula::Formula;
use super::solve::period::Theorem;
use super::solve::saltus::SaltusTheorem;
use super::solve::{HeapSolver, Values};
use super::table::push_from;
use super::{Counts, HeapMove, HeapRules};
use crate::budget::Cost;
use crate::error::Result;
use crate::notation::Bound;
use crate::store::{Kind, Stored, ValueTable};
use crate::tables::{
    Builder, Context, Probe, RankedLayout, Reason, Sink, Source, TableCache, Visit, store_solved,
};
use crate::text::{counted, shortened};
use crate::theory::{Heap, Nimber, Periodicity};

/// A list of moves is planned to take this much for each heap that one of them can leave.
const LIST_BYTES_FOR_A_HEAP: u64 = 2000 * size_of::<Heap>() as u64;

pub struct HeapProbe {
    rules: HeapRules,
    formula: Option<Formula>,
    earliest_proof: Option<Heap>,
    tables: TableCache<ValueTable>,
    live: Option<HeapSolver>,
    /// The work of `live` so far.
    effort: Effort,
}

impl HeapProbe {
    pub fn new(rules: &HeapRules) -> Self {
        let tables = TableCache::new(RankedLayout::boxed(rules, Kind::Values), ValueTable::new);
        Self {
            rules: rules.clone(),
            formula: Formula::of(rules),
            earliest_proof: HeapSolver::earliest_proof(rules),
            tables,
            live: None,
            effort: Effort::default(),
        }
    }

    /// A sequence that reaches this heap, and what the heap's value then rests on.
    #[inline]
    pub fn reaching(&mut self, context: Context<'_>, heap: Heap) -> Result<(Sequence<'_>, Source)> {
        if let Some(formula) = self.formula {
            return Ok((Sequence::Formula(formula), Source::Formula));
        }
        let reaches = |values: &ValueTable| {
            heap.0 < values.stored.table.extent || values.stored.table.period.is_some()
        };
        if let Some(place) = self.tables.position(context, reaches)? {
            let values = &mut self.tables.readers()[place];
            let is_stored = heap.0 < values.stored.table.extent;
            let source = if is_stored { Source::Database } else { Source::Period };
            return Ok((Sequence::Stored(values), source));
        }
        let solver = self.search(context, heap)?;
        let is_past_proof = solver.proof().is_some_and(|proof| heap.0 >= proof.values_needed);
        Ok((Sequence::Live(solver), if is_past_proof { Source::Period } else { Source::Search }))
    }

    /// The live solver, once it reaches this heap. It starts from the longest stored table.
    fn search(&mut self, context: Context<'_>, heap: Heap) -> Result<&HeapSolver> {
        if self.live.as_ref().is_none_or(|solver| solver.value(heap).is_none()) {
            context.allow_search()?;
        }
        let tables = self.tables.readers().iter().map(|values| &values.stored);
        let longest = tables.max_by_key(|stored| stored.table.extent);
        let known = match &self.live {
            Some(solver) => solver.values().len() as u64,
            None => longest.map_or(0, |stored| stored.table.extent),
        };
        let needed = self.earliest_proof.map_or(heap, |earliest| heap.min(earliest));
        if needed.0 >= known || self.live.is_none() {
            context.budget.affords(cost::least(&self.rules, known, needed.max(Heap(known))))?;
        }
        let solver = match &mut self.live {
            Some(solver) => solver,
            unstarted => {
                let values = longest.map_or(Ok(Values::default()), |stored| stored.values())?;
                self.effort.from = known;
                unstarted.insert(HeapSolver::new(&self.rules, values))
            }
        };
        if solver.value(heap).is_none() {
            let started = Instant::now();
            let outcome = solver.extend_to(heap, context.budget);
            self.effort.time += started.elapsed();
            self.effort.to = solver.values().len() as u64;
            outcome?;
        }
        Ok(solver)
    }

    /// How a proved period gives the value of this heap.
    fn argument(&self, heap: Heap, period: Periodicity) -> Option<String> {
        let name = format!("{}:{heap}", self.rules);
        let (name, from, length) = (shortened(&name, 40), period.preperiod(), period.length());
        let rounds = (heap.0 - from.0) / length;
        let twin = heap.0 - rounds * length;
        Some(match period {
            Periodicity::Exact(_) => format!(
                "From heap {from} on the values repeat every {length}, by {}.\n\
                 So {name} has the value of heap {twin}.",
                Theorem::of(&self.rules)?.name(),
            ),
            Periodicity::Arithmetic(period) => format!(
                "From heap {from} on the values repeat every {length}, each time {saltus} higher; \
                 that rise is called the saltus.\nThis is proved by {}.\n\
                 {name} lies {} past heap {twin}, so it has that heap's value plus {rounds} times \
                 {saltus}.",
                SaltusTheorem::of(&self.rules)?.name(),
                counted(rounds, "period"),
                saltus = period.saltus,
            ),
        })
    }

    /// Refuses a heap that could be split into more heaps than a list of its moves can hold.
    fn check_moves_fit(&self, context: Context<'_>, heap: Heap) -> Result<()> {
        let most = self.rules.most_heaps_left(heap);
        if most > Counts::LIMIT {
            context.budget.fits(ByteSize(most.saturating_mul(LIST_BYTES_FOR_A_HEAP)))?;
        }
        Ok(())
    }
}

impl Probe<HeapRules> for HeapProbe {
    fn rules(&self) -> &HeapRules {
        &self.rules
    }

    fn value(&mut self, context: Context<'_>, heap: &Heap) -> Result<(Nimber, Source)> {
        let (mut sequence, source) = self.reaching(context, *heap)?;
        Ok((sequence.value(*heap)?, source))
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        heap: &Heap,
        target: Nimber,
        visit: Visit<'_, HeapMove>,
    ) -> Result<Source> {
        let rules = self.rules.clone();
        let (mut sequence, source) = self.reaching(context, *heap)?;
        sequence.moves_to(&rules, *heap, target, context.budget, visit)?;
        Ok(source)
    }

    fn stored_moves(&mut self, context: Context<'_>, heap: &Heap) -> Result<Option<Vec<HeapMove>>> {
        self.check_moves_fit(context, *heap).map(|()| None)
    }

    fn load(&mut self, context: Context<'_>, heap: &Heap) -> Result<(HeapRules, Heap)> {
        self.check_moves_fit(context, *heap).map(|()| (self.rules.clone(), *heap))
    }

    fn reason(
        &mut self,
        context: Context<'_>,
        heap: &Heap,
        source: Option<Source>,
        _is_alone: bool,
    ) -> Result<Option<Reason>> {
        if source != Some(Source::Period) {
            return Ok(self.formula.map(|formula| Reason::Formula(formula.theorem())));
        }
        let period = self.reaching(context, *heap)?.0.periodicity();
        Ok(period.and_then(|period| self.argument(*heap, period)).map(Reason::Argument))
    }

    fn search_cost(&mut self, heap: &Heap, _: Kind) -> Option<Cost> {
        let last = match self.earliest_proof {
            // With a huge move, the obstacle is the first heap at which a proof could end.
            Some(earliest) if earliest.0 > self.effort.to.max(1 << 20) => {
                Heap(earliest.0 * 2).min(*heap)
            }
            // A period may turn up at any heap, so nobody can say how far a search must go.
            Some(_) if heap.0 > u32::MAX.into() => return None,
            _ => *heap,
        };
        Some(cost::enough(&self.rules, last, self.effort))
    }

    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let Some(solver) = self.live.as_ref().filter(|solver| solver.values().len() > 0) else {
            return Ok(Vec::new());
        };
        let period = solver.periodicity();
        let last = period.map_or(Heap(solver.values().len() as u64 - 1), |_| Heap::MAX);
        let push = |sink: &mut dyn Sink| push_from(solver, 0, sink).map(|_| period);
        let saved = store_solved(&self.rules, Kind::Values, Bound::Heap(last), builder, push)?;
        Ok(saved.into_iter().collect())
    }

    fn memory(&self) -> ByteSize {
        self.live.as_ref().map_or(ByteSize(0), HeapSolver::memory)
    }
}
