//! The rows of Wythoff's game.

use std::f64::consts::GOLDEN_RATIO;

use super::plot::plot;
use super::solve::p_position;
use super::{Pair, Wythoff};
use crate::error::Result;
use crate::notation::Bound;
use crate::picture::Picture;
use crate::store::{Cell, Kind, ValueTable};
use crate::tables::{
    ExportContext, Histogram, Layout, Ranked, RankedLayout, Rows, Selection, Tables, View,
};
use crate::theory::{Heap, triangle};

impl Tables for Wythoff {
    fn family_name(&self) -> &'static str {
        "wythoff"
    }

    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>> {
        (kind == Kind::Values).then(|| RankedLayout::boxed(self, kind))
    }

    fn has_formula(&self, view: View) -> bool {
        view == View::PPositions
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["a".into(), "b".into()])
    }

    /// The rows go by antidiagonals.
    fn export(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let Heap(last) = selection.to.last_heap()?;
        if selection.view == View::PPositions {
            return p_positions(Heap(last), context, rows);
        }
        let stored = context.table(&*RankedLayout::boxed(self, Kind::Values), selection.to)?;
        let (mut values, mut histogram) = (ValueTable::new(stored), Histogram::default());
        context.progress.begin("exporting", 0, (last + 1).pow(2));
        let pairs = (0..=2 * last)
            .flat_map(|sum| (sum.saturating_sub(last)..=sum.min(last)).map(move |a| (a, sum - a)));
        for (done, (a, b)) in (0..).zip(pairs) {
            context.tick(done)?;
            let value = values.get(self.rank(&(), &Pair::new(a, b)))?;
            if selection.view == View::Histogram {
                histogram.add(value, 1);
            } else {
                rows(&[a, b, value.0].map(Cell::Number))?;
            }
        }
        histogram.write(rows)
    }

    fn is_sequence(&self, view: View) -> bool {
        view == View::Values
    }

    /// The whole antidiagonals, numbered from 0, as OEIS A004481 has them.
    fn export_sequence(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let Heap(last) = selection.to.last_heap()?;
        let stored = context.table(&*RankedLayout::boxed(self, Kind::Values), selection.to)?;
        let mut values = ValueTable::new(stored);
        context.progress.begin("exporting", 0, (last + 1) * (last + 2) / 2);
        let pairs = (0..=last).flat_map(|sum| (0..=sum).map(move |a| Pair::new(a, sum - a)));
        for (index, pair) in (0..).zip(pairs) {
            context.tick(index)?;
            rows(&[index, values.get(self.rank(&(), &pair))?.0].map(Cell::Number))?;
        }
        Ok(())
    }

    fn key_of_term(&self, view: View, index: u64) -> Option<Vec<u64>> {
        let (Heap(sum), Heap(a)) = triangle::unrank(index);
        (view == View::Values).then(|| vec![a, sum - a])
    }

    fn default_plot(&self, _: Bound) -> View {
        View::PPositions
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        plot(selection, context)
    }
}

fn p_positions(last: Heap, context: &mut ExportContext<'_>, rows: Rows<'_>) -> Result<()> {
    context.progress.begin("exporting", 0, (last.0 as f64 / GOLDEN_RATIO.powi(2)) as u64);
    let pairs = (0..).map_while(|k| p_position(k).filter(|pair| pair.1 <= last));
    for (done, Pair(Heap(small), Heap(large))) in (0..).zip(pairs) {
        context.tick(done)?;
        rows(&[small, large].map(Cell::Number))?;
        if small < large {
            rows(&[large, small].map(Cell::Number))?;
        }
    }
    Ok(())
}
