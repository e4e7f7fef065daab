//! A whole game as one page, which plays without a server.

use bytesize::ByteSize;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::boards::{Board, MOST_SHAPES};
use super::game::fate;
use super::page;
use crate::base::budget::Budget;
use crate::base::text::grouped;
use crate::picture::pool::ShapePool;
use crate::play::{Choice, Referee, Tabletop};
use crate::report::words::{rules, short_position, short_value};
use crate::{Error, Play, Position, Result};

const MOST_POSITIONS: usize = 20_000;
const MOST_MOVES: usize = 1_000_000;

#[derive(Serialize)]
struct WholeGame {
    misere: bool,
    rules: Vec<String>,
    #[serde(flatten)]
    pool: ShapePool,
    boards: Vec<Board>,
    /// The start comes first.
    positions: Vec<Solved>,
}

#[derive(Serialize)]
struct Solved {
    name: String,
    boards: Vec<usize>,
    /// The position that each move leads to, board by board.
    next: Vec<usize>,
    fate: &'static str,
    value: Option<String>,
    /// The computer's move, as it is typed.
    best: Option<String>,
    hint: String,
}

/// Every position that can arise.
#[derive(Default)]
struct Tree {
    tabletops: IndexSet<Tabletop>,
    /// Each part that occurs, with its moves.
    parts: IndexMap<Tabletop, Vec<Choice>>,
    /// For each tabletop, its parts and what its moves lead to.
    links: Vec<(Vec<usize>, Vec<usize>)>,
}

fn too_large(most: usize, things: &str) -> Error {
    Error::input(format!(
        "this game has more than {} {things}, too many for one file; `nimbase serve` plays it",
        grouped(most as u64)
    ))
}

impl Tree {
    fn grow(referee: &Referee, start: Tabletop, budget: &Budget) -> Result<Self> {
        let (mut tree, mut moves) = (Self::default(), 0);
        tree.tabletops.insert(start);
        while let Some(tabletop) = tree.tabletops.get_index(tree.links.len()).cloned() {
            let (mut parts, mut next) = (Vec::new(), Vec::new());
            for (place, lone) in tabletop.each_part().enumerate() {
                let part = tree.number_of(referee, lone)?;
                parts.push(part);
                for choice in &tree.parts[part] {
                    budget.check()?;
                    let after = tabletop.after_in(place, choice);
                    // A copy of a large sum is work and memory too.
                    moves += after.part_count().div_ceil(16);
                    next.push(tree.tabletops.insert_full(after).0);
                    if tree.tabletops.len() > MOST_POSITIONS {
                        return Err(too_large(MOST_POSITIONS, "positions"));
                    } else if moves > MOST_MOVES {
                        return Err(too_large(MOST_MOVES, "moves"));
                    }
                }
            }
            tree.links.push((parts, next));
        }
        Ok(tree)
    }

    fn number_of(&mut self, referee: &Referee, lone: Tabletop) -> Result<usize> {
        if let Some(known) = self.parts.get_index_of(&lone) {
            return Ok(known);
        }
        let choices = referee.legal_moves(&lone, MOST_POSITIONS + 1)?;
        if choices.len() > MOST_POSITIONS {
            return Err(too_large(MOST_POSITIONS, "moves from one position"));
        }
        Ok(self.parts.insert_full(lone, choices).0)
    }
}

/// The HTML of a page that holds every position that can arise from this one.
pub fn game_as_page(referee: &Referee, start: &Position, budget: &Budget) -> Result<String> {
    let Tree { tabletops, parts, links } = Tree::grow(referee, referee.set_up(start)?, budget)?;
    let mut positions = Vec::new();
    for (tabletop, (boards, next)) in tabletops.iter().zip(links) {
        budget.check()?;
        let (position, advice) = (tabletop.position(), referee.advise_with_remoteness(tabletop)?);
        if let Err(Some(gap)) = &advice.best {
            return Err(Error::Unknown(gap.to_string()));
        }
        positions.push(Solved {
            name: short_position(&position),
            boards,
            next,
            fate: fate(advice.verdict),
            value: referee.value(tabletop)?.as_ref().map(short_value),
            best: advice.best.as_ref().ok().map(Choice::typed),
            hint: advice.to_string(),
        });
    }
    let (mut pool, mut boards, mut bytes) = (ShapePool::default(), Vec::new(), 0);
    for (lone, choices) in parts {
        let board = Board::new(referee, &lone, &choices, false, MOST_SHAPES, &mut pool)?;
        // It is held as it is, as JSON and in the page.
        bytes += 4 * board.bytes() as u64;
        budget.check().and(budget.fits(ByteSize(bytes)))?;
        boards.push(board);
    }
    let (misere, rules) = (referee.play() == Play::Misere, rules(start, referee.play()));
    let game = WholeGame { misere, rules, pool, boards, positions };
    Ok(page::standalone(&serde_json::to_string(&game).expect("JSON can hold numbers and text")))
}
