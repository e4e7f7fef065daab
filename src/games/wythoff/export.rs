//! The rows of Wythoff's game.

use super::plot::plot;
use super::table::RANKING;
use super::{Pair, Wythoff};
use crate::base::error::Result;
use crate::games::traits::{ExportContext, Exporter, Histogram, Rows, Selection, View, ViewSpec};
use crate::notation::{Bound, Cell};
use crate::picture::Picture;
use crate::theory::{Heap, Kind, triangle};

impl Exporter for Wythoff {
    fn name(&self) -> &'static str {
        RANKING.spec().name
    }

    fn views(&self) -> Vec<ViewSpec> {
        let lost = ViewSpec { has_formula: true, ..ViewSpec::of(View::PPositions) };
        vec![ViewSpec::sequence(View::Values), lost, ViewSpec::of(View::Histogram)]
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(RANKING.spec().columns.iter().map(ToString::to_string).collect())
    }

    /// The rows go by antidiagonals.
    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let Heap(last) = selection.to.last_heap()?;
        if selection.view == View::PPositions {
            return p_positions(*self, Heap(last), context, rows);
        }
        let stored = context.table(Kind::Values, selection.to)?;
        let (mut values, mut histogram) = (stored.values(), Histogram::default());
        context.progress.begin("exporting", 0, (last + 1).pow(2));
        let pairs = (0..=2 * last)
            .flat_map(|sum| (sum.saturating_sub(last)..=sum.min(last)).map(move |a| (a, sum - a)));
        for (done, (a, b)) in (0..).zip(pairs) {
            context.tick(done)?;
            let value = values.value(RANKING.rank(&Pair::new(a, b)))?;
            if selection.view == View::Histogram {
                histogram.add(value, 1);
            } else {
                rows(&[a, b, value.0].map(Cell::Number))?;
            }
        }
        histogram.write(rows)
    }

    /// The whole antidiagonals, numbered from 0, as OEIS A004481 has them.
    fn terms(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let Heap(last) = selection.to.last_heap()?;
        let stored = context.table(Kind::Values, selection.to)?;
        let mut values = stored.values();
        context.progress.begin("exporting", 0, (last + 1) * (last + 2) / 2);
        let pairs = (0..=last).flat_map(|sum| (0..=sum).map(move |a| Pair::new(a, sum - a)));
        for (index, pair) in (0..).zip(pairs) {
            context.tick(index)?;
            rows(&[index, values.value(RANKING.rank(&pair))?.0].map(Cell::Number))?;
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
        plot(self, selection, context)
    }
}

fn p_positions(
    rules: Wythoff,
    last: Heap,
    context: &mut ExportContext<'_>,
    rows: Rows<'_>,
) -> Result<()> {
    let a = rules.a as f64;
    context.progress.begin("exporting", 0, (2.0 * last.0 as f64 / (2.0 + a + a.hypot(2.0))) as u64);
    let pairs = (0..).map_while(|k| rules.p_position(k).filter(|pair| pair.1 <= last));
    for (done, Pair(Heap(small), Heap(large))) in (0..).zip(pairs) {
        context.tick(done)?;
        rows(&[small, large].map(Cell::Number))?;
        if small < large {
            rows(&[large, small].map(Cell::Number))?;
        }
    }
    Ok(())
}
