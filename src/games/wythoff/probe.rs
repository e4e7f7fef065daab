//! Wythoff pairs, by formula, stored table or live grid.

use bytesize::ByteSize;

use super::solve::{Grid, winning_moves};
use super::{Pair, Wythoff};
use crate::budget::Cost;
use crate::error::Result;
use crate::notation::Bound;
use crate::store::{Kind, Stored};
use crate::tables::{
    Builder, Context, Probe, Reason, Sink, Source, StoredValues, Stretch, Visit, store_solved,
};
use crate::theory::{Heap, Nimber, Outcome, triangle};

const THEOREM: &str = "Wythoff's theorem: the lost pairs are floor(k*phi), floor(k*phi)+k, where \
    phi is the golden ratio";

pub struct PairProbe {
    stored: StoredValues<Wythoff>,
    live: Grid,
}

impl PairProbe {
    pub fn new() -> Self {
        Self { stored: StoredValues::new(&Wythoff), live: Grid::default() }
    }

    /// The value from a table that also holds every option of the pair.
    fn tabled_value(&mut self, context: Context<'_>, pair: Pair) -> Result<(Nimber, Source)> {
        if let Some(value) = self.stored.get(context, &pair)? {
            return Ok((value, Source::Database));
        }
        loop {
            if let Some(value) = self.live.get(pair) {
                return Ok((value, Source::Search));
            }
            context.allow_search()?;
            // The old grid is freed first, so that the two are never in memory together.
            self.live = Grid::default();
            self.live = Grid::solve(pair, context.budget)?;
        }
    }
}

impl Probe<Wythoff> for PairProbe {
    fn rules(&self) -> &Wythoff {
        &Wythoff
    }

    fn value(&mut self, context: Context<'_>, pair: &Pair) -> Result<(Nimber, Source)> {
        if winning_moves(*pair).is_empty() {
            return Ok((Nimber::ZERO, Source::Formula));
        }
        self.tabled_value(context, *pair)
    }

    fn outcome(&mut self, _: Context<'_>, pair: &Pair) -> Result<(Outcome, Source)> {
        Ok((Outcome::lost_if(winning_moves(*pair).is_empty()), Source::Formula))
    }

    fn stored_value(&mut self, context: Context<'_>, pair: &Pair) -> Result<Option<Nimber>> {
        self.stored.get(context, pair)
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        pair: &Pair,
        target: Nimber,
        visit: Visit<'_, Pair>,
    ) -> Result<Source> {
        if target == Nimber::ZERO {
            winning_moves(*pair).into_iter().all(visit);
            return Ok(Source::Formula);
        }
        let (_, source) = self.tabled_value(context, *pair)?;
        for take in pair.moves() {
            if self.tabled_value(context, pair.less(take))?.0 == target && !visit(take) {
                break;
            }
        }
        Ok(source)
    }

    fn reason(
        &mut self,
        _: Context<'_>,
        _: &Pair,
        source: Option<Source>,
        is_alone: bool,
    ) -> Result<Option<Reason>> {
        Ok((is_alone || source == Some(Source::Formula)).then_some(Reason::Formula(THEOREM)))
    }

    /// A grid is a table as far as its smaller heap.
    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let Some(last) = self.live.smaller_heap() else { return Ok(Vec::new()) };
        let push = |sink: &mut dyn Sink| {
            for (larger, values) in (0..=last.0).map(Heap).zip(self.live.shells()) {
                sink.push(Stretch::Values { start: triangle::rank(larger, Heap(0)), values })?;
            }
            Ok(None)
        };
        Ok(store_solved(&Wythoff, Kind::Values, Bound::Heap(last), builder, push)?
            .into_iter()
            .collect())
    }

    fn search_cost(&mut self, pair: &Pair, _: Kind) -> Option<Cost> {
        let least = Grid::cost(*pair);
        Some(Cost { least_seconds: 10.0 * least.least_seconds, ..least })
    }

    fn memory(&self) -> ByteSize {
        self.live.memory()
    }
}
