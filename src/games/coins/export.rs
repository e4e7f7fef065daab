//! The values of lone heads, as rows and as a plot.

use super::law::Law;
use super::lone_heads::LoneHeads;
use super::row::CoinGame;
use crate::base::text::{grouped, shortened};
use crate::games::prelude::*;
use crate::games::traits::{
    ExportContext, Exporter, Histogram, Rows, Selection, View, ViewSpec, for_numbers,
};
use crate::notation::Cell;
use crate::picture::sequence::SequencePlot;
use crate::picture::{Page, Picture};

impl Exporter for CoinGame {
    fn name(&self) -> &'static str {
        "coin"
    }

    fn views(&self) -> Vec<ViewSpec> {
        let views = [
            ViewSpec::sequence(View::Values),
            ViewSpec::sequence(View::PPositions),
            ViewSpec::of(View::Histogram),
        ];
        views.map(|view| ViewSpec { has_formula: Law::of(&self.turns).is_some(), ..view }).into()
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["coin".into()])
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let (first, Heap(last)) = (selection.from.0.max(1), selection.to.last_heap()?);
        let (mut lone, mut histogram) = (LoneHeads::new(&self.turns), Histogram::default());
        lone.extend_to(last, context.live)?;
        let counts =
            |last| lone.law().filter(|_| selection.view == View::Histogram)?.histogram(last);
        if let Some((all, before)) = counts(last).zip(counts(first - 1)) {
            all.iter()
                .zip(before)
                .for_each(|(&(value, all), (_, before))| histogram.add(value, all - before));
            return histogram.write(rows);
        }
        context.progress.begin("exporting", 0, last + 1 - first);
        for coin in first..=last {
            context.tick(coin - first)?;
            match (selection.view, lone.value(coin)) {
                (View::Histogram, value) => {
                    histogram.add(value, 1);
                    context.live.check_at(coin)?;
                    context.live.fits(histogram.memory())?;
                }
                (View::Values, value) => rows(&[coin, value.0].map(Cell::Number))?,
                (_, Nimber::ZERO) => rows(&[Cell::Number(coin)])?,
                // Only the first two coins can be lost in such a game.
                _ if lone.law().is_some_and(|law| law != Law::Turnips) => break,
                _ => {}
            }
        }
        histogram.write(rows)
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        if selection.view != View::Values {
            return Ok(None);
        }
        let Heap(last) = selection.to.last_heap()?;
        let mut plot = SequencePlot::new("coin", selection.from.0..=last);
        for_numbers(self, selection, context, |row| plot.add(row[0], Some(row[1])))?;
        let name = self.to_string();
        let title = format!("Lone heads of {}, to coin {}", shortened(&name, 40), grouped(last));
        Ok(Some(plot.finish(Page::new(title), None)))
    }
}
