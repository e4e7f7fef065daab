//! Tables small enough for the library's plain solver, with the games straight from their rules.

use std::time::Duration;

use clap::ValueEnum;
use nimbase::{ImpartialGame, Limits, Solver};

use crate::Result;

const LAST_HEAP: u32 = 4000;
const BOARD_SIDE: u8 = 9;

#[derive(Clone, Copy, ValueEnum)]
pub enum Work {
    Grundy,
    Officers,
    Chomp,
}

impl Work {
    pub fn case(self) -> &'static str {
        match self {
            Self::Grundy => "plain-grundy",
            Self::Officers => "plain-officers",
            Self::Chomp => "plain-chomp",
        }
    }

    /// The arguments of the `build` that does the same work.
    pub fn order(self) -> String {
        match self {
            Self::Grundy => format!("grundy --to {LAST_HEAP}"),
            Self::Officers => format!("officers --to {LAST_HEAP}"),
            Self::Chomp => format!("chomp --to {BOARD_SIDE}x{BOARD_SIDE} --values"),
        }
    }

    pub fn solve(self) -> Result<()> {
        match self {
            Self::Grundy => solve(Grundy, 0..=LAST_HEAP),
            Self::Officers => solve(Officers, 0..=LAST_HEAP),
            Self::Chomp => solve(Chomp, [[BOARD_SIDE; BOARD_SIDE as usize]]),
        }
    }
}

fn solve<G: ImpartialGame>(
    game: G,
    positions: impl IntoIterator<Item = G::Position>,
) -> Result<()> {
    let mut limits = Limits::default();
    limits.time = Duration::MAX;
    let mut solver = Solver::with_limits(game, limits);
    for position in positions {
        std::hint::black_box(solver.value(&position)?);
    }
    Ok(())
}

struct Grundy;

impl ImpartialGame for Grundy {
    type Position = u32;

    fn options(&self, &heap: &u32) -> impl Iterator<Item = Vec<u32>> {
        (1..heap.div_ceil(2)).map(move |part| vec![part, heap - part])
    }
}

struct Officers;

impl ImpartialGame for Officers {
    type Position = u32;

    fn options(&self, &heap: &u32) -> impl Iterator<Item = Vec<u32>> {
        let parts = if heap < 2 { 0..0 } else { 0..heap.div_ceil(2) };
        parts.map(move |part| vec![part, heap - 1 - part])
    }
}

struct Chomp;

impl ImpartialGame for Chomp {
    type Position = [u8; BOARD_SIDE as usize];

    fn options(&self, &rows: &Self::Position) -> impl Iterator<Item = Vec<Self::Position>> {
        let squares =
            (0..rows.len()).flat_map(move |row| (0..rows[row]).map(move |cut| (row, cut)));
        // The first square is the poison.
        squares.skip(1).map(move |(row, cut)| {
            let mut bitten = rows;
            bitten[row..].iter_mut().for_each(|length| *length = cut.min(*length));
            vec![bitten]
        })
    }
}
