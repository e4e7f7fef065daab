//! Rows and boards of coins, as pictures and as text.

use itertools::Itertools;

use super::coin_set::CoinSet;
use super::notation::letter;
use super::row::{CoinGame, Row};
use crate::games::prelude::*;
use crate::picture::{Colour, Figure, Pixels, Point, Spot, Text, layout, too_large};

const MOST_COINS: u64 = 300;
const PER_LINE: u64 = 20;
const SPACING: Pixels = 36.0;

/// Draws a coin in a square of this side, with a ring if the move turns it.
pub fn draw_coin(
    drawing: &mut Drawing,
    centre: Point,
    side: Pixels,
    is_head: bool,
    is_turned: bool,
) {
    let disc = Figure::Circle(centre, 0.4 * side);
    let (face, ink) =
        if is_head { (Colour::PIECE, Colour::PAPER) } else { (Colour::GRID, Colour::FAINT_INK) };
    drawing.fill(face, [disc.clone()]);
    if is_turned {
        drawing.stroke(Colour::HIGHLIGHT, side / 9.0, [disc]);
    }
    if side >= 18.0 {
        drawing
            .write(centre, Text::new(letter(is_head)).sized(0.42 * side).coloured(ink).centred());
    }
}

impl Row {
    /// How many coins are shown; `None` if that is too many.
    fn shown(&self) -> Option<u64> {
        Some(self.letters.unwrap_or(self.heads.last())).filter(|&count| count <= MOST_COINS)
    }
}

impl Board<Self> for CoinGame {
    fn picture(&self, row: &Row, marked: Option<&CoinSet>) -> Result<Drawing> {
        let count =
            row.shown().ok_or_else(|| too_large(format_args!("{MOST_COINS} coins in a row")))?;
        let clicked = marked.map(|coins| self.turns.clicked(coins)).unwrap_or_default();
        let coin = |coin| {
            let (mut drawing, centre) =
                (Drawing::new(SPACING, SPACING + 20.0), Point::new(SPACING / 2.0, SPACING / 2.0));
            let is_turned = marked.is_some_and(|coins| coins.contains(coin));
            draw_coin(&mut drawing, centre, SPACING, row.heads.contains(coin), is_turned);
            drawing.write(centre.moved(0.0, SPACING / 2.0 + 8.0), Text::label(coin));
            drawing.click(clicked.contains(&coin).then(|| Spot::square(centre, SPACING)));
            drawing
        };
        Ok(layout::rows((1..=count).map(coin), 0.0, PER_LINE as Pixels * SPACING))
    }

    fn lines(&self, row: &Row) -> Vec<String> {
        let count = row.shown().unwrap_or(0);
        let width = count.to_string().len();
        let lines = (1..=count).step_by(PER_LINE as usize).flat_map(|first| {
            let coins = first..=count.min(first + PER_LINE - 1);
            let mut letters =
                coins.clone().map(|coin| format!("{:>width$}", letter(row.heads.contains(coin))));
            [letters.join(" "), coins.map(|coin| format!("{coin:>width$}")).join(" ")]
        });
        lines.collect()
    }
}
