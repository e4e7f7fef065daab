//! A Chomp position as a picture: a bar of chocolate, with its poison.

use super::{Bite, Chomp, Shape, text_board};
use crate::base::error::Result;
use crate::games::traits;
use crate::picture::squares::{Numbering, Squares};
use crate::picture::{Colour, Drawing, Figure};

const CHOCOLATE: Colour = Colour(0xb98b64);
pub const POISON: Colour = Colour(0x111111);

impl traits::Board<Self> for Chomp {
    fn picture(&self, shape: &Shape, marked: Option<&Bite>) -> Result<Drawing> {
        draw(shape, marked.copied())
    }

    fn lines(&self, shape: &Shape) -> Vec<String> {
        text_board::lines(shape, None)
    }

    fn answer_lines(&self, shape: &Shape, marked: Option<&Bite>) -> Vec<String> {
        text_board::lines(shape, marked.copied())
    }
}

fn draw(shape: &Shape, bite: Option<Bite>) -> Result<Drawing> {
    let board = shape.bounding_box();
    let squares = Squares::new(board.rows, board.columns, Numbering::FromTopLeft)?;
    let within = |shape: &Shape| -> Vec<Figure> {
        let is_in_shape = |&(row, column): &(u64, u64)| column <= shape.length_of(row);
        squares.all().filter(is_in_shape).map(|(row, column)| squares.square(row, column)).collect()
    };
    let mut drawing = squares.numbered();
    match bite {
        None => drawing.fill(CHOCOLATE, within(shape)),
        Some(bite) => {
            drawing.fill(Colour::PALE_HIGHLIGHT, within(shape));
            drawing.fill(CHOCOLATE, within(&shape.bitten(bite)));
            let cross = Figure::cross(squares.centre(bite.row, bite.column), 0.55 * squares.side());
            drawing.stroke(Colour::HIGHLIGHT, squares.side() / 9.0, cross);
            drawing.click([squares.spot(bite.row, bite.column)]);
        }
    }
    drawing.fill(POISON, [squares.square(1, 1)]);
    draw_skull(&mut drawing, squares);
    drawing.stroke(Colour::PAPER, 1.5, within(shape));
    Ok(drawing)
}

fn draw_skull(drawing: &mut Drawing, squares: Squares) {
    let (centre, side) = (squares.centre(1, 1), squares.side());
    let at = |right: f64, down: f64| centre.moved(right * side, down * side);
    drawing.fill(Colour::PAPER, [Figure::Circle(at(0.0, -0.07), 0.27 * side)]);
    let tooth = |left| Figure::Rectangle(at(left, 0.1), 0.08 * side, 0.22 * side);
    drawing.fill(Colour::PAPER, [-0.15, -0.04, 0.07].map(tooth));
    drawing.fill(POISON, [-0.11, 0.11].map(|right| Figure::Circle(at(right, -0.05), 0.07 * side)));
}
