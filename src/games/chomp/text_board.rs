//! A Chomp board, drawn to be read without colour.

use crate::games::chomp::{Bite, Shape};

const MOST_ROWS: u64 = 22;
const MOST_WIDTH: u64 = 72;

/// The rows or columns to show: all, or the ends and those around the bite. `None` is a gap.
fn shown(count: u64, most: u64, focus: Option<u64>) -> Vec<Option<u64>> {
    let near = |line: u64| {
        line <= (most / 3).max(3)
            || line + 1 >= count
            || focus.is_some_and(|focus| line.abs_diff(focus) <= 1)
    };
    let around = focus.into_iter().flat_map(|focus| focus - 1..=focus + 1);
    let mut lines: Vec<u64> = (1..=most).chain(around).chain([count - 1, count]).collect();
    lines.retain(|&line| (1..=count).contains(&line) && (count <= most || near(line)));
    lines.sort_unstable();
    lines.dedup();
    let with_gaps = lines
        .chunk_by(|a, b| a + 1 == *b)
        .flat_map(|run| [None].into_iter().chain(run.iter().copied().map(Some)));
    with_gaps.skip(1).collect()
}

fn mark(square: Bite, bite: Option<Bite>) -> &'static str {
    match bite {
        _ if square == Bite::POISON => "P",
        Some(bite) if square == bite => "X",
        Some(bite) if square.row >= bite.row && square.column >= bite.column => "x",
        _ => "#",
    }
}

pub fn lines(shape: &Shape, bite: Option<Bite>) -> Vec<String> {
    let board = shape.bounding_box();
    let digits = |number: u64| number.ilog10() as usize + 1;
    let rows = shown(board.rows, MOST_ROWS, bite.map(|bite| bite.row));
    let most_columns = MOST_WIDTH / (digits(board.columns) as u64 + 1);
    let columns = shown(board.columns, most_columns, bite.map(|bite| bite.column));
    let is_whole = board.columns <= most_columns;
    let line = |label: String, cell: &mut dyn FnMut(Option<u64>) -> String| {
        let mut line = format!("{label:>width$}", width = digits(board.rows).max(2));
        for &column in &columns {
            let width =
                column.map_or(2, |column| digits(if is_whole { board.columns } else { column }));
            line += &format!(" {:>width$}", cell(column));
        }
        line.trim_end().to_owned()
    };
    let mut lines = vec![line(String::new(), &mut |column| {
        column.map_or("..".into(), |column| column.to_string())
    })];
    let mut above = 0;
    for &row in &rows {
        above = row.unwrap_or(above + 1);
        let (length, mut left) = (shape.length_of(above), 0);
        lines.push(line(row.map_or(":".into(), |row| row.to_string()), &mut |column| {
            left = column.unwrap_or(left + 1);
            let mark = match (row, column) {
                _ if left > length => "",
                (None, None) => "",
                (Some(_), None) => "..",
                (None, Some(_)) => ":",
                (Some(row), Some(column)) => mark(Bite::new(row, column), bite),
            };
            mark.into()
        }));
    }
    let marks = if bite.is_some() { ", X the bite, x eaten with it" } else { "" };
    lines.push(format!("P poison, # chocolate{marks}"));
    lines
}
