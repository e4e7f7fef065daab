//! A heap of counters in groups of five, as a picture and as text.

use super::{Colour, Drawing, Figure, Pixels, Point, Spot, Text, layout, too_large};
use crate::base::error::Result;
use crate::theory::Heap;

const MOST_COUNTERS: u64 = 500;
const MOST_HEAPS: usize = 32;
const PER_ROW: u64 = 25;
const MOST_IN_TEXT: u64 = 200;
const PER_LINE: usize = 50;
const SPACING: Pixels = 24.0;
const RADIUS: Pixels = 9.0;
/// The further room after each group of five.
const GROUP_GAP: Pixels = 8.0;

/// The centre of a counter, counted from 0.
fn centre(counter: u64) -> Point {
    let (row, column) = (counter / PER_ROW, counter % PER_ROW);
    let x = (column as Pixels + 0.5) * SPACING + (column / 5) as Pixels * GROUP_GAP;
    Point::new(x, (row as Pixels + 0.5) * (SPACING + 4.0))
}

/// Draws a heap. After a move, `left` holds the heaps that it leaves: bars stand between them, and
/// the other counters are crossed out. The move is clicked at the first counter that it takes, and
/// at the one before each bar.
pub fn draw(Heap(size): Heap, left: Option<&[Heap]>) -> Result<Drawing> {
    if size > MOST_COUNTERS {
        return Err(too_large(format_args!("{MOST_COUNTERS} counters in a heap")));
    }
    if size == 0 {
        return Ok(Text::new("no counters").coloured(Colour::FAINT_INK).into());
    }
    let width = centre(size.min(PER_ROW) - 1).x + SPACING / 2.0;
    let mut drawing = Drawing::new(width, centre(size - 1).y + centre(0).y);
    let mut ends = Vec::new();
    for heap in left.unwrap_or(&[Heap(size)]) {
        ends.push(ends.last().unwrap_or(&0) + heap.0);
    }
    let kept = ends.pop().unwrap_or(0);
    let disc = |counter| Figure::Circle(centre(counter), RADIUS);
    drawing.fill(Colour::PIECE, (0..kept).map(disc));
    drawing.fill(Colour::PALE_HIGHLIGHT, (kept..size).map(disc));
    let crosses = (kept..size).flat_map(|counter| Figure::cross(centre(counter), 1.4 * RADIUS));
    drawing.stroke(Colour::HIGHLIGHT, 2.0, crosses);
    let clicked = ends.iter().map(|end| end - 1).chain((kept < size).then_some(kept));
    drawing.click(clicked.map(|counter| Spot::square(centre(counter), SPACING)));
    let bar = |end: u64| {
        let gap = if end.is_multiple_of(5) { GROUP_GAP } else { 0.0 };
        let middle = centre(end - 1).moved((SPACING + gap) / 2.0, 0.0);
        Figure::Line(middle.moved(0.0, -14.0), middle.moved(0.0, 14.0))
    };
    drawing.stroke(Colour::HIGHLIGHT, 3.0, ends.into_iter().map(bar));
    Ok(drawing)
}

/// The heap as lines of text. A heap that is too large has none.
pub fn lines(Heap(size): Heap) -> Vec<String> {
    if size > MOST_IN_TEXT {
        return Vec::new();
    }
    let groups: Vec<String> =
        (0..size).step_by(5).map(|done| "o".repeat((size - done).min(5) as usize)).collect();
    groups.chunks(PER_LINE / 5).map(|line| line.join(" ")).collect()
}

/// Draws the heaps of one component, each beside the noun and its number. After a move, `left`
/// holds what stays of each.
pub fn draw_several(noun: &str, heaps: &[Heap], left: Option<&[Heap]>) -> Result<Drawing> {
    if heaps.len() > MOST_HEAPS {
        return Err(too_large(format_args!("{MOST_HEAPS} {noun}s")));
    }
    let row = |(index, &heap): (usize, &Heap)| {
        let caption = Text::label(format_args!("{noun} {}", index + 1));
        Ok((caption.into(), draw(heap, left.map(|left| &left[index..=index]))?))
    };
    Ok(layout::captioned(heaps.iter().enumerate().map(row).collect::<Result<_>>()?, 6.0))
}

/// Those heaps as lines of text. Too many have none.
pub fn lines_of_several(noun: &str, heaps: &[Heap]) -> Vec<String> {
    let line = |(number, &heap): (usize, &Heap)| match &lines(heap)[..] {
        [counters] => format!("{noun} {number}: {counters} ({heap})"),
        _ => format!("{noun} {number}: ({heap})"),
    };
    if heaps.len() > MOST_HEAPS { Vec::new() } else { (1..).zip(heaps).map(line).collect() }
}
