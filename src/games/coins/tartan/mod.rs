//! The tartan product of two coin games: turn the coins where the rows of a move in the first cross
//! the columns of a move in the second.

mod notation;
mod products;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::iproduct;

use super::Coin;
use super::board::draw_coin;
use super::coin_set::CoinSet;
use super::notation::letter;
use super::row::CoinGame;
use super::solve::Tables;
use crate::games::prelude::*;
use crate::picture::squares::{Numbering, Squares};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tartan {
    /// The game of the rows, and that of the columns.
    games: Arc<[CoinGame; 2]>,
    name: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    rows: u64,
    columns: u64,
    /// Row after row.
    heads: FixedBitSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crossing {
    rows: CoinSet,
    columns: CoinSet,
}

impl Grid {
    fn index(&self, row: Coin, column: Coin) -> usize {
        ((row - 1) * self.columns + column - 1) as usize
    }

    fn is_head(&self, row: Coin, column: Coin) -> bool {
        (1..=self.rows).contains(&row)
            && (1..=self.columns).contains(&column)
            && self.heads[self.index(row, column)]
    }

    fn heads_in(&self, row: Coin) -> impl Iterator<Item = Coin> {
        (1..=self.columns).filter(move |&column| self.heads[self.index(row, column)])
    }

    fn squares(&self) -> Result<Squares> {
        Squares::new(self.rows, self.columns, Numbering::FromTopLeft)
    }
}

impl Game for Tartan {
    type State = Grid;
    type Move = Crossing;

    fn moves(&self, grid: &Grid, _: &Budget) -> impl Iterator<Item = Result<Crossing>> {
        let [down, across] = self.games.each_ref().map(|game| &game.turns);
        let heads =
            move |row| grid.heads_in(row).skip_while(move |&column| column < across.first_head());
        let last_rows =
            (down.first_head()..=grid.rows).filter(move |&row| heads(row).next().is_some());
        last_rows.flat_map(|row| down.ending_at(row)).flat_map(move |rows| {
            let moves = heads(rows.last()).flat_map(|column| across.ending_at(column));
            moves.map(move |columns| Ok(Crossing { rows: rows.clone(), columns }))
        })
    }

    fn after(&self, grid: &Grid, Crossing { rows, columns }: &Crossing) -> Vec<Grid> {
        let mut after = grid.clone();
        for (row, column) in iproduct!(rows.iter(), columns.iter()) {
            after.heads.toggle(grid.index(row, column));
        }
        vec![after]
    }

    fn allows(&self, grid: &Grid, Crossing { rows, columns }: &Crossing) -> Option<bool> {
        let [down, across] = &*self.games;
        Some(
            grid.is_head(rows.last(), columns.last())
                && down.turns.allows(rows)
                && across.turns.allows(columns),
        )
    }

    fn state_bytes(grid: &Grid) -> usize {
        grid.heads.len() / 8
    }

    fn move_bytes(Crossing { rows, columns }: &Crossing) -> usize {
        rows.bytes() + columns.bytes()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            formula: Some(self),
            searcher: Some(|rules| Box::new(Tables::new(rules))),
            board: Some(self),
            ..Extras::NONE
        }
    }
}

impl Board<Self> for Tartan {
    fn picture(&self, grid: &Grid, marked: Option<&Crossing>) -> Result<Drawing> {
        let squares = grid.squares()?;
        let mut drawing = squares.numbered();
        for (row, column) in squares.all() {
            let is_turned =
                marked.is_some_and(|it| it.rows.contains(row) && it.columns.contains(column));
            draw_coin(
                &mut drawing,
                squares.centre(row, column),
                squares.side(),
                grid.is_head(row, column),
                is_turned,
            );
        }
        if let Some(Crossing { rows, columns }) = marked {
            let clicked =
                iproduct!(self.games[0].turns.clicked(rows), self.games[1].turns.clicked(columns));
            drawing.click(clicked.map(|(row, column)| squares.spot(row, column)));
        }
        Ok(drawing)
    }

    fn lines(&self, grid: &Grid) -> Vec<String> {
        let lines =
            |squares: Squares| squares.lines(|row, column| letter(grid.is_head(row, column)));
        grid.squares().ok().and_then(lines).unwrap_or_default()
    }
}
