//! Wythoff's game as a queen on a board. Her column is the first heap, and her row the second.

use super::{Pair, Wythoff};
use crate::base::error::Result;
use crate::games::traits::Board;
use crate::picture::squares::{Numbering, Squares};
use crate::picture::{Colour, Drawing, Figure, Point, Spot, Text};

const DARK_SQUARE: Colour = Colour(0xe3e8ec);
/// The right half of a crown.
const QUEEN: [(f64, f64); 8] = [
    (0.0, -0.36),
    (0.08, -0.02),
    (0.2, -0.31),
    (0.21, 0.02),
    (0.39, -0.2),
    (0.24, 0.22),
    (0.29, 0.26),
    (0.29, 0.36),
];

impl Board<Self> for Wythoff {
    fn picture(&self, pair: &Pair, marked: Option<&Pair>) -> Result<Drawing> {
        draw(*self, *pair, marked.copied())
    }

    fn lines(&self, pair: &Pair) -> Vec<String> {
        lines(*pair)
    }
}

fn board(Pair(first, second): Pair) -> Result<Squares> {
    Squares::new(second.0 + 1, first.0 + 1, Numbering::FromBottomLeft)
}

fn draw(rules: Wythoff, pair: Pair, take: Option<Pair>) -> Result<Drawing> {
    let squares = board(pair)?;
    let side = squares.side();
    let centre = |Pair(first, second): Pair| squares.centre(second.0, first.0);
    let square = |(row, column)| squares.square(row, column);
    let mut drawing = squares.numbered();
    let dark = squares.all().filter(|(row, column)| (row + column).is_multiple_of(2));
    drawing.fill(DARK_SQUARE, dark.map(square));
    drawing.stroke(Colour::GRID, 1.0, squares.all().map(square));
    if let Some(take) = take {
        let (from, to) = (centre(pair), centre(pair.less(take)));
        drawing.fill(Colour::PALE_HIGHLIGHT, [Figure::square(to, side)]);
        drawing.click([Spot::square(to, side)]);
        // The shaft ends within the arrow's head, to leave its tip sharp.
        let short = 0.3 * side / (from.x - to.x).hypot(from.y - to.y);
        let end = Point::new(to.x + short * (from.x - to.x), to.y + short * (from.y - to.y));
        drawing.stroke(Colour::HIGHLIGHT, side / 10.0, [Figure::Line(from, end)]);
        drawing.fill(Colour::HIGHLIGHT, [Figure::arrowhead(from, to, 0.5 * side)]);
    }
    drawing.stroke(
        Colour::PIECE,
        side / 16.0,
        [Figure::Circle(centre(Pair::new(0, 0)), 0.3 * side)],
    );
    drawing.fill(Colour::PIECE, [Figure::silhouette(centre(pair), side, &QUEEN)]);
    let note = match rules.a {
        1 => "The queen goes left, down or diagonally, to the ring.",
        _ => "The queen goes left, down or nearly diagonally, to the ring.",
    };
    drawing.place(Point::new(0.0, drawing.height + 2.0), Text::label(note).into());
    Ok(drawing)
}

fn lines(pair: Pair) -> Vec<String> {
    let symbol = |row, column| match Pair::new(column, row) {
        square if square == pair => 'Q',
        _ if row + column == 0 => '*',
        _ => '.',
    };
    let Some(mut lines) = board(pair).ok().and_then(|squares| squares.lines(symbol)) else {
        return Vec::new();
    };
    lines.push("Q the queen, * her goal; her column and row are the two heaps".into());
    lines
}
