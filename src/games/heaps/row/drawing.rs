//! A row of pins, or the pawns of Dawson's chess, as a picture.

use super::{Pieces, Row, Stretch};
use crate::base::error::Result;
use crate::picture::{Colour, Drawing, Figure, Pixels, Point, Spot, Text, layout, too_large};

const MOST_PLACES: u64 = 300;
/// A longer row goes on in the next line.
const PER_LINE: u64 = 30;
const SPACING: Pixels = 28.0;
const PIN_HEIGHT: Pixels = 48.0;
const DARK_SQUARE: Colour = Colour(0xe3e8ec);
/// The right half of each piece.
const PIN: [(f64, f64); 12] = [
    (0.03, -0.5),
    (0.08, -0.47),
    (0.1, -0.4),
    (0.09, -0.33),
    (0.06, -0.24),
    (0.07, -0.15),
    (0.12, -0.04),
    (0.17, 0.08),
    (0.185, 0.19),
    (0.17, 0.31),
    (0.13, 0.43),
    (0.1, 0.5),
];
const PAWN: [(f64, f64); 10] = [
    (0.05, -0.38),
    (0.12, -0.33),
    (0.14, -0.25),
    (0.09, -0.14),
    (0.17, -0.08),
    (0.08, -0.04),
    (0.1, 0.12),
    (0.17, 0.23),
    (0.26, 0.28),
    (0.26, 0.37),
];

impl Row {
    /// Draws the row, with a move at some place marked in it.
    pub fn picture(&self, move_at: Option<Stretch>) -> Result<Drawing> {
        let length = self.length.0;
        if length > MOST_PLACES {
            return Err(too_large(format_args!("a row of {MOST_PLACES}")));
        }
        if length == 0 {
            return Ok(Text::new("an empty row").coloured(Colour::FAINT_INK).into());
        }
        let piece = |number| match (self.pieces, self.stands(number)) {
            (Pieces::Pins, true) => pin(number, self.falls(number, move_at)),
            (Pieces::Pins, false) => numbered(number, PIN_HEIGHT),
            (Pieces::Pawns, true) => {
                pawns(number, self.falls(number, move_at), move_at == Some(Stretch::single(number)))
            }
            (Pieces::Pawns, false) => numbered(number, 3.0 * SPACING),
        };
        // A move is clicked at its two ends.
        let place = |number| {
            let mut drawing = piece(number);
            let Drawing { width, height, .. } = drawing;
            let spot = Spot { centre: Point::new(width / 2.0, height / 2.0), width, height };
            drawing.click(move_at.filter(|at| [at.first, at.last].contains(&number)).map(|_| spot));
            drawing
        };
        let line = |first: u64| {
            let places = first..=length.min(first + PER_LINE - 1);
            layout::rows(places.map(place), 0.0, Pixels::INFINITY)
        };
        Ok(layout::column((1..=length).step_by(PER_LINE as usize).map(line), 10.0))
    }
}

/// An empty place of this height, above its number.
fn numbered(number: u64, height: Pixels) -> Drawing {
    let mut drawing = Drawing::new(SPACING, height + 18.0);
    drawing.write(Point::new(SPACING / 2.0, height + 10.0), Text::label(number));
    drawing
}

fn pin(number: u64, is_taken: bool) -> Drawing {
    let (mut drawing, centre) =
        (numbered(number, PIN_HEIGHT), Point::new(SPACING / 2.0, PIN_HEIGHT / 2.0));
    let colour = if is_taken { Colour::PALE_HIGHLIGHT } else { Colour::PIECE };
    drawing.fill(colour, [Figure::silhouette(centre, PIN_HEIGHT, &PIN)]);
    if is_taken {
        drawing.stroke(Colour::HIGHLIGHT, 2.5, Figure::cross(centre.moved(0.0, 6.0), 18.0));
    }
    drawing
}

fn pawns(number: u64, is_cleared: bool, is_advanced: bool) -> Drawing {
    let mut drawing = numbered(number, 3.0 * SPACING);
    let centre = |rank: u64| Point::new(SPACING / 2.0, (rank as Pixels + 0.5) * SPACING);
    let square = |rank| Figure::square(centre(rank), SPACING);
    if is_cleared {
        drawing.fill(Colour::PALE_HIGHLIGHT, (0..3).map(square));
    } else {
        drawing.fill(DARK_SQUARE, (0..3).filter(|rank| (rank + number) % 2 == 1).map(square));
    }
    drawing.stroke(Colour::GRID, 1.0, (0..3).map(square));
    let [black, white] = [0, 2].map(|rank| Figure::silhouette(centre(rank), SPACING, &PAWN));
    drawing.fill(Colour::PIECE, [black]);
    drawing.fill(Colour::PAPER, [white.clone()]);
    drawing.stroke(Colour::PIECE, 1.2, [white]);
    if is_advanced {
        let (tail, tip) = (centre(1).moved(0.0, 15.0), centre(1).moved(0.0, -9.0));
        drawing.stroke(Colour::HIGHLIGHT, 3.0, [Figure::Line(tail, centre(1))]);
        drawing.fill(Colour::HIGHLIGHT, [Figure::arrowhead(tail, tip, 14.0)]);
    }
    drawing
}
