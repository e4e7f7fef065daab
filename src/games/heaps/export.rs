//! What can be built, exported and plotted of a heap game.

use super::plot::plot;
use super::solve::formula::Formula;
use super::{HeapRules, rows, summary};
use crate::error::Result;
use crate::picture::Picture;
use crate::store::Kind;
use crate::tables::{
    ExportContext, Layout, QuotientLayout, RankedLayout, Rows, Selection, Summariser, Tables, View,
};

impl Tables for HeapRules {
    fn family_name(&self) -> &'static str {
        "heap"
    }

    fn canonical(&self) -> String {
        if let Self::Code(code) = self { code.to_string() } else { self.to_string() }
    }

    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>> {
        match kind {
            Kind::Values => Some(RankedLayout::boxed(self, kind)),
            Kind::MisereQuotient => Some(QuotientLayout::boxed(self)),
            _ => None,
        }
    }

    fn views(&self) -> &'static [View] {
        &[View::Values, View::PPositions, View::Histogram, View::Records]
    }

    fn has_heap_rows(&self) -> bool {
        true
    }

    fn is_sequence(&self, view: View) -> bool {
        matches!(view, View::Values | View::PPositions)
    }

    fn has_formula(&self, view: View) -> bool {
        self.views().contains(&view) && Formula::of(self).is_some()
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["heap".into()])
    }

    fn export(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        rows::write(self, selection, context, rows)
    }

    fn summariser(&self) -> Option<Summariser<'_>> {
        Some(Box::new(|stored, budget| summary::of_table(self, stored, budget)))
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        plot(self, selection, context)
    }
}
