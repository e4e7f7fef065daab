//! Checking the proofs in a table, and comparing two tables. Neither needs a search.

use rayon::prelude::*;

use super::boxes::boards_within;
use super::reader::Reader;
use super::saved::{fingerprint, only_section};
use super::section::Section;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::threads;
use crate::games::placement::state::Sides;
use crate::games::placement::{Placement, strategy};
use crate::store::{BlockCache, Stored};
use crate::theory::Fact;

pub fn check_proofs(game: &Placement, stored: &Stored, budget: &Budget) -> Result<()> {
    let (game, sections) = (game.in_table(stored)?, Section::all(stored)?);
    let has_right_sections = match Sides::of_bound(stored.table.bound) {
        Ok(bound) => {
            let boards = sections.iter().map(|section| Some(section.board()?.0));
            boards.eq(boards_within(bound).map(Some))
        }
        Err(_) => {
            let section = only_section(stored)?;
            section.subject == game.subject()
                && fingerprint(&section.copy(stored, budget)?) == stored.table.key.scope
        }
    };
    if !has_right_sections {
        return Err(stored.damage(0..stored.table.extent, "its contents do not match its scope"));
    }
    let rules = game.rules();
    for section in sections {
        let book = section.book(stored, budget)?;
        for facts in book.sorted().chunks(256) {
            budget.check()?;
            let follows = |&(piece, fact): &_| {
                budget.check_limits().is_ok()
                    && rules.is_piece(piece)
                    && book.implies(&rules, piece, fact)
            };
            if !threads::run(|| facts.par_iter().all(follows)) {
                budget.check_limits()?;
                return Err(
                    section.damage(stored, "a fact does not follow from those of its options")
                );
            }
        }
        if let Some((board, value)) = section.board() {
            let (start, known) =
                (board.full_board(), |pieces: &[_]| book.about_sum(&rules, pieces));
            let is_complete = strategy::tasks(&rules, start, value, budget)?
                .iter()
                .all(|task| task.is_done(known));
            if known(&rules.pieces(start)) != Fact::Is(value) || !is_complete {
                return Err(section.damage(stored, "the board's value or strategy is not proved"));
            }
        }
    }
    Ok(())
}

/// Where two undamaged tables contradict each other, if they do.
pub fn conflict(
    game: &Placement,
    one: &Stored,
    other: &Stored,
    budget: &Budget,
) -> Result<Option<String>> {
    let game = game.in_table(one)?;
    if game.subject() != game.in_table(other)?.subject() {
        return Ok(Some("they are different graphs".into()));
    }
    let (mut reader, others) = (
        Reader::new(other.clone(), &BlockCache::new(budget.memory_limit().0)),
        Section::all(other)?,
    );
    for section in Section::all(one)? {
        if let Some((board, value)) = section.board()
            && others
                .iter()
                .filter_map(Section::board)
                .any(|twin| twin.0 == board && twin.1 != value)
        {
            return Ok(Some(format!("they differ on {game}:{}x{}", board.rows, board.columns)));
        }
        for index in section.start + 1..section.end() {
            budget.check()?;
            for (piece, fact) in section.facts(one, index)? {
                if reader.narrow(&game, piece, Fact::NOTHING)?.and(fact).is_none() {
                    return Ok(Some(format!("they differ on a position in block {index}")));
                }
            }
        }
    }
    Ok(None)
}
