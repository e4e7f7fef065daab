//! The tartan theorem: a lone head is worth the nim product of its row's and its column's values,
//! and so a move is worth the product of what its rows and its columns are worth.

use bytesize::ByteSize;
use itertools::Itertools;

use super::{Crossing, Grid, Tartan};
use crate::games::coins::Coin;
use crate::games::coins::lone_heads::LoneHeads;
use crate::games::coins::row::CoinGame;
use crate::games::coins::solve::Turning;
use crate::games::prelude::*;

/// The table of products shows this many rows and columns.
const SHOWN_SIDE: u64 = 16;

/// A worth of rows, with the columns at which a move ends that makes up the wanted product.
struct Factor {
    worth: Nimber,
    columns: Vec<Coin>,
}

impl Turning for Tartan {
    fn dimensions(&self) -> &[CoinGame] {
        &*self.games
    }

    fn extent(grid: &Grid) -> Vec<Coin> {
        vec![grid.rows, grid.columns]
    }

    fn value(lone: &[LoneHeads], grid: &Grid) -> Nimber {
        let row_value =
            |row| lone[0].value(row) * grid.heads_in(row).map(|column| lone[1].value(column)).sum();
        (1..=grid.rows).map(row_value).sum()
    }

    fn moves_worth(
        lone: &[LoneHeads],
        grid: &Grid,
        worth: Nimber,
        budget: &Budget,
        visit: Visit<'_, Crossing>,
    ) -> Result<()> {
        let (down, across) = (&lone[0], &lone[1]);
        // No move is worth as much as the next power of 2 above its coins' values.
        let ceiling = |Nimber(value)| (value + 1).next_power_of_two();
        let across_ceiling = (1..=grid.columns).map(|column| ceiling(across.value(column))).max();
        // The factors are known for the worths below `tried`, which suffice up to `tried_row`.
        let (mut factors, mut tried, mut tried_row) = (Vec::<Factor>::new(), 1, 1);
        let (mut work, mut bytes) = (0, 0);
        for row in (1..=grid.rows).filter(|&row| grid.heads_in(row).next().is_some()) {
            let down_ceiling =
                (tried_row..=row).map(|row| ceiling(down.value(row))).fold(tried, u64::max);
            tried_row = row;
            for own in (std::mem::replace(&mut tried, down_ceiling)..down_ceiling).map(Nimber) {
                let other = worth / own;
                let candidates = (1..=grid.columns).take_while(|_| Some(other.0) < across_ceiling);
                let columns = candidates
                    .filter(|&column| across.moves(column, other, &mut work).next().is_some())
                    .collect_vec();
                if !columns.is_empty() {
                    bytes += 8 * size_of::<Factor>() + 2 * size_of_val(&columns[..]);
                    budget.fits(ByteSize(bytes as u64))?;
                    factors.push(Factor { worth: own, columns });
                }
                work += 64;
                budget.check_if_due(&mut work)?;
            }
            let heads = |factor: &Factor| {
                factor
                    .columns
                    .iter()
                    .copied()
                    .filter(|&column| grid.is_head(row, column))
                    .collect_vec()
            };
            let mut lists = Vec::new();
            for factor in &factors {
                work += factor.columns.len();
                budget.check_if_due(&mut work)?;
                if !heads(factor).is_empty() {
                    lists.push(
                        down.moves(row, factor.worth, &mut work).map(move |rows| (rows, factor)),
                    );
                }
            }
            for (rows, factor) in lists.into_iter().kmerge_by(|a, b| a.0 < b.0) {
                let other = worth / factor.worth;
                let mut moves = heads(factor)
                    .into_iter()
                    .flat_map(|column| across.moves(column, other, &mut work));
                if !moves.all(|columns| visit(Crossing { rows: rows.clone(), columns })) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn argument(&self, lone: &[LoneHeads], grid: &Grid) -> String {
        let (rows, columns) = (1..=grid.rows.min(SHOWN_SIDE), 1..=grid.columns.min(SHOWN_SIDE));
        let top = columns.clone().map(|column| format!("{} ", lone[1].value(column)));
        let mut table = vec![[String::new()].into_iter().chain(top).collect_vec()];
        for row in rows {
            let cell = |column| {
                let product = lone[0].value(row) * lone[1].value(column);
                if grid.is_head(row, column) {
                    format!("[{product}]")
                } else {
                    format!("{product} ")
                }
            };
            table.push(
                [format!("{} |", lone[0].value(row))]
                    .into_iter()
                    .chain(columns.clone().map(cell))
                    .collect(),
            );
        }
        let width = table.iter().flatten().map(String::len).max().unwrap_or(0);
        let line = |cells: &Vec<String>| {
            format!("  {}", cells.iter().map(|cell| format!("{cell:>width$}")).join(" ").trim_end())
        };
        let [down, across] = &*self.games;
        format!(
            "By the tartan theorem, a lone head is worth the nim product of its row's value in {down}\n\
             and its column's value in {across}. The heads are in brackets{}:\n{}\n\
             The XOR of all the heads is {}.",
            if grid.rows.max(grid.columns) > SHOWN_SIDE {
                ", in this corner of the board"
            } else {
                ""
            },
            table.iter().map(line).join("\n"),
            Self::value(lone, grid)
        )
    }
}
