//! What can be exported and plotted of a heap game.

use super::plot::plot;
use super::solve::formula::HeapFormula;
use super::{HeapRules, rows, summary};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{
    ExportContext, Exporter, Known, Rows, Selection, Summary, View, ViewSpec,
};
use crate::picture::Picture;

impl Exporter for HeapRules {
    fn name(&self) -> &'static str {
        "heap"
    }

    fn views(&self) -> Vec<ViewSpec> {
        let has_formula = HeapFormula::of(self).is_some();
        let sequences = [View::Values, View::PPositions].map(ViewSpec::sequence).into_iter();
        let views = sequences.chain([View::Histogram, View::Records].map(ViewSpec::of));
        views.map(|view| ViewSpec { has_formula, ..view }).collect()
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
        rows::write(self, selection, context, rows)
    }

    fn summary(&self, table: &dyn Known, budget: &Budget) -> Result<Option<Summary>> {
        summary::of_table(self, table, budget).map(Some)
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        plot(self, selection, context)
    }
}
