//! The pictures of a Chomp box.

mod openings;
mod p_positions;

use self::openings::Opening;
use self::p_positions::{MOST_ROWS, PPositionPlot};
use super::table::board_of;
use super::{Bite, Board, Chomp};
use crate::base::error::{Error, Result};
use crate::games::traits::{ExportContext, Selection, View, for_numbers};
use crate::picture::value_grid::ValueGrid;
use crate::picture::{Page, Picture};

pub fn plot(selection: &Selection, context: &mut ExportContext<'_>) -> Result<Option<Picture>> {
    let within = board_of(selection.to)?;
    let mut for_rows =
        |visit: &mut dyn FnMut(&[u64])| for_numbers(&Chomp, selection, context, visit);
    let picture = match selection.view {
        View::Openings => {
            let mut openings = Vec::new();
            for_rows(&mut |row| {
                let (board, bite) = (Board::new(row[0], row[1]), Bite::new(row[2], row[3]));
                openings.push(Opening { board, bite });
            })?;
            openings::picture(within, &openings)
        }
        View::PPositions if (2..=MOST_ROWS).contains(&within.rows) => {
            let mut plot = PPositionPlot::new(within);
            for_rows(&mut |lengths| plot.add(lengths))?;
            plot.finish()
        }
        View::PPositions => {
            let cause = format!("the picture of Chomp's P-positions needs 2 to {MOST_ROWS} rows");
            return Err(Error::with_example(cause, "option `to=3x200`"));
        }
        View::Values if within.rows == 2 => {
            let side = |name| (name, 0..=within.columns);
            let mut grid = ValueGrid::new(side("length of row 1"), side("length of row 2"));
            for_rows(&mut |row| grid.add(row[0], row[1], row[2]))?;
            grid.finish(Page::new(format!("Grundy values of Chomp within {within}")))
        }
        View::Values => {
            let mut grid =
                ValueGrid::new(("columns", 1..=within.columns), ("rows", 1..=within.rows));
            for_rows(&mut |row| {
                let (lengths, value) = row.split_at(row.len() - 1);
                let rows = lengths.partition_point(|&length| length > 0);
                if lengths[rows - 1] == lengths[0] {
                    grid.add(lengths[0], rows as u64, value[0]);
                }
            })?;
            grid.finish(Page::new(format!("Grundy values of full Chomp boards to {within}")))
        }
        _ => return Ok(None),
    };
    Ok(Some(picture))
}
