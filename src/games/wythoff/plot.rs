//! The pictures of Wythoff's table.

use super::Wythoff;
use crate::base::error::Result;
use crate::base::text::grouped;
use crate::games::traits::{ExportContext, Selection, View, for_numbers};
use crate::picture::chart::scatter;
use crate::picture::raster::Raster;
use crate::picture::value_grid::ValueGrid;
use crate::picture::{Page, Picture};
use crate::theory::Heap;

const AXES: [&str; 2] = ["first heap", "second heap"];

pub fn plot(
    rules: &Wythoff,
    selection: &Selection,
    context: &mut ExportContext<'_>,
) -> Result<Option<Picture>> {
    let Heap(last) = selection.to.last_heap()?;
    let name = if *rules == Wythoff::CLASSIC { "Wythoff's game".into() } else { rules.to_string() };
    let page = |what| Page::new(format!("{what} of {name}, heaps to {}", grouped(last)));
    match selection.view {
        View::PPositions => {
            let mut raster = Raster::new(0..=last, 360);
            for_numbers(rules, selection, context, |row| raster.add(row[0], row[1]))?;
            let series = [("the player to move loses".into(), raster)];
            Ok(Some(scatter(page("P-positions"), AXES, [560.0; 2], &series)))
        }
        View::Values => {
            let mut grid = ValueGrid::new((AXES[0], 0..=last), (AXES[1], 0..=last));
            for_numbers(rules, selection, context, |row| grid.add(row[0], row[1], row[2]))?;
            Ok(Some(grid.finish(page("Grundy values"))))
        }
        _ => Ok(None),
    }
}
