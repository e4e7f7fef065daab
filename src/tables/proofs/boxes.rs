//! The table of a box: a section for each full board that fits in it.
//!
//! A section depends on its board alone, so a build copies those that the file has in any box.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::section::{Encoded, Section};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Silent;
use crate::games::placement::book::Book;
use crate::games::placement::proof::Prover;
use crate::games::placement::search::NimberSearch;
use crate::games::placement::state::Sides;
use crate::games::placement::{Placement, strategy};
use crate::store::codec::SectionSubject;
use crate::store::{Store, Stored, Table, TableWriter};
use crate::tables::{Builder, FindTables};
use crate::theory::Nimber;

const SAVE_AFTER: Duration = Duration::from_secs(1);

/// The boards within a box, each with rows ≤ columns, in the order of their sections.
pub fn boards_within(bound: Sides) -> impl Iterator<Item = Sides> {
    let Sides { rows, columns } = bound.normalised();
    (1..=rows).flat_map(move |rows| (rows..=columns).map(move |columns| Sides { rows, columns }))
}

impl Section {
    /// The board and its value, if this section is of a board.
    pub fn board(&self) -> Option<(Sides, Nimber)> {
        let SectionSubject::Board { rows, columns, value } = self.subject else { return None };
        Some((Sides::new(rows.into(), columns.into()).ok()?, Nimber(value.into())))
    }
}

fn encode(Sides { rows, columns }: Sides, value: Nimber, book: &Book) -> Encoded {
    Encoded::new(SectionSubject::Board { rows, columns, value: value.0 as u16 }, book)
}

/// The boards that are done.
pub struct Boards<'a> {
    game: &'a Placement,
    sections: BTreeMap<Sides, Encoded>,
}

impl<'a> Boards<'a> {
    pub fn new(game: &'a Placement) -> Self {
        Self { game, sections: BTreeMap::new() }
    }

    /// Takes the boards within the bound from a table.
    pub fn copy_from(&mut self, stored: &Stored, bound: Sides, budget: &Budget) -> Result<()> {
        for section in Section::all(stored)? {
            let board = section.board().map(|(board, _)| board);
            if let Some(board) = board.filter(|&board| bound.holds(board)) {
                self.sections.insert(board, section.copy(stored, budget)?);
            }
        }
        Ok(())
    }

    pub fn publish(&self, bound: Sides, store: &Store) -> Result<Table> {
        let missing = || Error::Conflict(format!("a table of {} lacks a board", self.game));
        let sections =
            boards_within(bound).map(|board| self.sections.get(&board).ok_or_else(missing));
        let sections = sections.collect::<Result<Vec<_>>>()?;
        super::publish(store, self.game.key(bound.into()), bound.normalised().into(), &sections)
    }

    pub fn build(mut self, bound: Sides, builder: &mut Builder<'_>) -> Result<Table> {
        if !builder.replace {
            for stored in self.game.tables_in(builder.store)? {
                // What comes before any damage has been kept, and the rest is made again.
                if let Err(error) = self.copy_from(&stored, bound, builder.budget) {
                    error.into_damage()?;
                }
            }
        }
        let total = boards_within(bound).count() as u64;
        builder.progress.begin(&format!("{} boards", self.game), self.sections.len() as u64, total);
        let (mut saved_at, mut done) = (Instant::now(), None);
        for board in boards_within(bound) {
            if !self.sections.contains_key(&board) {
                if saved_at.elapsed() > SAVE_AFTER {
                    self.publish_through(done, bound, builder.store)?;
                    saved_at = Instant::now();
                }
                match BoardBuild::new(self.game, board, builder)?.finish(builder) {
                    Ok(section) => drop(self.sections.insert(board, section)),
                    Err(error @ Error::Stopped(_)) => {
                        self.publish_through(done, bound, builder.store)?;
                        return Err(error);
                    }
                    Err(error) => return Err(error),
                }
                builder.progress.advance(self.sections.len() as u64);
            }
            done = Some(board);
        }
        self.publish(bound, builder.store)
    }

    /// Publishes the boards up to `last`. They make two boxes: the whole rows, and the last row.
    fn publish_through(&self, last: Option<Sides>, bound: Sides, store: &Store) -> Result<()> {
        let Some(last) = last else { return Ok(()) };
        let whole_rows = Sides { rows: last.rows - 1, columns: bound.normalised().columns };
        for part in [last, whole_rows] {
            if part.rows > 0 && self.game.holder(store, part.into())?.is_none() {
                self.publish(part, store)?;
            }
        }
        Ok(())
    }
}

/// The work on one board. Its book so far is saved as an unfinished table of the board's own box.
struct BoardBuild<'a> {
    game: &'a Placement,
    board: Sides,
    value: Option<Nimber>,
    book: Book,
}

impl<'a> BoardBuild<'a> {
    fn new(game: &'a Placement, board: Sides, builder: &Builder<'_>) -> Result<Self> {
        let mut build = Self { game, board, value: None, book: Book::default() };
        if build.may_checkpoint(builder.store)? {
            // The progress that is shown stays that of all the boards.
            let mut silent = Builder { progress: &mut Silent, ..*builder };
            let unfinished = silent.writer(game, game.key(board.into()))?.resumed();
            // Without a valid checkpoint, the board starts from nothing.
            if let Err(error) = build.resume(&unfinished, builder.budget) {
                error.into_damage()?;
            }
        }
        Ok(build)
    }

    /// The blocks of a table that is being repaired or replaced stay until the new ones are ready.
    fn may_checkpoint(&self, store: &Store) -> Result<bool> {
        Ok(store.table(&self.game.key(self.board.into()))?.is_none())
    }

    fn resume(&mut self, unfinished: &Stored, budget: &Budget) -> Result<()> {
        if let [section] = &Section::all(unfinished)?[..]
            && let Some((board, value)) = section.board()
            && board == self.board
        {
            (self.book, self.value) = (section.book(unfinished, budget)?, Some(value));
        }
        Ok(())
    }

    fn finish(mut self, builder: &Builder<'_>) -> Result<Encoded> {
        let (rules, budget) = (&self.game.rules(), builder.budget);
        let region = self.board.full_board();
        let search = &mut NimberSearch::new(rules.clone());
        let value = match self.value {
            Some(value) => value,
            None => Prover::new(rules, search, &mut self.book, budget).find_value(region)?,
        };
        let mut saved_at = Instant::now();
        for task in strategy::tasks(rules, region, value, budget)? {
            let done = Prover::new(rules, search, &mut self.book, budget).perform(&task);
            if done.is_err() || saved_at.elapsed() > SAVE_AFTER {
                self.checkpoint(value, builder.store)?;
                saved_at = Instant::now();
            }
            done?;
        }
        Ok(encode(self.board, value, &self.book))
    }

    fn checkpoint(&self, value: Nimber, store: &Store) -> Result<()> {
        if self.may_checkpoint(store)? {
            let mut writer = TableWriter::new(store, self.game.key(self.board.into()))?;
            encode(self.board, value, &self.book).write(&mut writer);
            writer.checkpoint(writer.end())?;
        }
        Ok(())
    }
}
