//! What can be exported and plotted of a heap game.

use super::sequence::Sequence;
use super::solve::formula::HeapFormula;
use super::{HeapRules, plot, rows, summary};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{
    ExportContext, Exporter, InOrder, Known, Notation, Rows, Selection, Summary, Values, View,
    ViewSpec,
};
use crate::picture::Picture;
use crate::theory::{Fact, Heap, Index, Kind, Periodicity};

const VIEWS: [ViewSpec; 4] = [
    ViewSpec::sequence(View::Values),
    ViewSpec::sequence(View::PPositions),
    ViewSpec::of(View::Histogram),
    ViewSpec::of(View::Records),
];

impl Exporter for HeapRules {
    fn name(&self) -> &'static str {
        "heap"
    }

    fn views(&self) -> Vec<ViewSpec> {
        let has_formula = HeapFormula::of(self).is_some();
        VIEWS.map(|view| ViewSpec { has_formula, ..view }).into()
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["heap".into()])
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        rows::with_sequence(
            self,
            selection.to.last_heap()?,
            context.host,
            context.live,
            |sequence| rows::write(sequence, selection, context, rows),
        )
    }

    fn summary(&self, table: &dyn Known, budget: &Budget) -> Result<Option<Summary>> {
        summary::of_table(self.canonical(), Some(self), table, budget).map(Some)
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        let period = |context: &ExportContext<'_>, last| plot::proved_period(self, last, context);
        plot::plot(self, &plot::name(self), period, selection, context)
    }
}

/// Gives the same rows, summary and plot to a game of another family whose ranks are heaps.
pub struct HeapTable {
    pub name: String,
    pub canonical: String,
    /// The value of any heap, if a formula gives it.
    pub formula: Option<Box<ValueOfHeap>>,
}

type ValueOfHeap = dyn Fn(Heap, &Budget) -> Result<Fact>;

struct ByFormula<'a>(&'a ValueOfHeap, &'a Budget);

impl Values for ByFormula<'_> {
    fn fact(&mut self, rank: Index) -> Result<Fact> {
        self.0(Heap(rank), self.1)
    }

    fn period(&self) -> Option<Periodicity> {
        None
    }
}

impl Exporter for HeapTable {
    fn name(&self) -> &'static str {
        "heap"
    }

    fn views(&self) -> Vec<ViewSpec> {
        VIEWS.into()
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["heap".into()])
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        if let Some(formula) = &self.formula
            && selection.from > Heap(0)
        {
            let values = &mut ByFormula(formula, context.live);
            return rows::write(Sequence::Stored(values), selection, context, rows);
        }
        // From heap 0 on, a table is quicker.
        let table = context.table(Kind::Values, selection.to)?;
        rows::write(Sequence::Stored(&mut InOrder::new(&*table)), selection, context, rows)
    }

    fn summary(&self, table: &dyn Known, budget: &Budget) -> Result<Option<Summary>> {
        summary::of_table(self.canonical.clone(), None, table, budget).map(Some)
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        plot::plot(self, &self.name, |_, _| None, selection, context)
    }
}
