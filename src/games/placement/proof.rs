//! Writes down why the search's answers are true, as a closed [`Book`].
//!
//! A piece has the value n if it has an option of each smaller value and none of value n. The
//! search is asked only questions that have one true answer, and they are asked in a fixed order.
//! So the book does not depend on the threads, the memory or the luck of the search.

use bytesize::ByteSize;

use super::book::Book;
use super::rules::{Region, Rules, narrowest};
use super::search::NimberSearch;
use super::strategy::Task;
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::theory::{Fact, Nimber};

pub struct Prover<'a> {
    rules: &'a Rules,
    search: &'a mut NimberSearch,
    book: &'a mut Book,
    budget: &'a Budget,
    /// What the book said before each fact of this task was written.
    journal: Vec<(Region, Option<Fact>)>,
    has_written: bool,
}

impl<'a> Prover<'a> {
    pub fn new(
        rules: &'a Rules,
        search: &'a mut NimberSearch,
        book: &'a mut Book,
        budget: &'a Budget,
    ) -> Self {
        Self { rules, search, book, budget, journal: Vec::new(), has_written: false }
    }

    /// Whether a task has added to the book.
    pub fn has_written(&self) -> bool {
        self.has_written
    }

    /// The value of a position, without its proof.
    pub fn find_value(&mut self, region: Region) -> Result<Nimber> {
        let pieces = self.rules.pieces(region);
        pieces.into_iter().map(|piece| self.piece_value(piece)).sum()
    }

    /// A task that fails leaves the book as it was, so doing it later gives the same book as
    /// doing it at once.
    pub fn perform(&mut self, task: &Task) -> Result<()> {
        let done = match task {
            Task::Value(pieces) => self.prove_sum(pieces).map(drop),
            Task::Compare(pieces, value) => self.compare(pieces, *value),
        };
        let journal = std::mem::take(&mut self.journal);
        self.has_written |= done.is_ok() && !journal.is_empty();
        if done.is_err() {
            journal.into_iter().rev().for_each(|(piece, fact)| self.book.restore(piece, fact));
        }
        done
    }

    fn compare(&mut self, pieces: &[Region], value: Nimber) -> Result<()> {
        if self.book.about_sum(self.rules, pieces).equals(value).is_some() {
            return Ok(());
        }
        let budget = self.search_budget()?;
        if self.search.sum_equals(pieces, value, &budget)? {
            self.prove_sum(pieces).map(drop)
        } else {
            self.refute_sum(pieces, value)
        }
    }

    fn piece_value(&mut self, piece: Region) -> Result<Nimber> {
        if let Fact::Is(value) = self.book.about(self.rules, piece) {
            return Ok(value);
        }
        let budget = self.search_budget()?;
        Ok(self.search.value(piece, &budget)?)
    }

    /// Finds the value of a sum of pieces, and proves it.
    fn prove_sum(&mut self, pieces: &[Region]) -> Result<Nimber> {
        pieces.iter().try_fold(Nimber::ZERO, |sum, &piece| Ok(sum + self.prove_value(piece)?))
    }

    fn prove_value(&mut self, piece: Region) -> Result<Nimber> {
        if let Fact::Is(value) = self.book.about(self.rules, piece) {
            return Ok(value);
        }
        let value = self.piece_value(piece)?;
        let options = self.easiest_first(piece)?;
        for smaller in (0..value.0).map(Nimber) {
            require(self.prove_option(&options, smaller)?)?;
        }
        for option in &options {
            self.refute_sum(option, value)?;
        }
        self.write(piece, Fact::Is(value))?;
        Ok(value)
    }

    fn refute_sum(&mut self, pieces: &[Region], value: Nimber) -> Result<()> {
        match pieces.split_first() {
            Some((&largest, others)) if Fact::is_not(value) != Fact::NOTHING => {
                let heap = self.prove_sum(others)?;
                self.refute(largest, value + heap)
            }
            _ => require(self.prove_sum(pieces)? != value),
        }
    }

    /// Proves that the piece does not have this value.
    fn refute(&mut self, piece: Region, value: Nimber) -> Result<()> {
        if let Some(is_equal) = self.book.about(self.rules, piece).equals(value) {
            return require(!is_equal);
        }
        let fact = Fact::is_not(value);
        if fact != Fact::NOTHING && self.is_reached(piece, value)? {
            self.write(piece, fact)
        } else {
            require(self.prove_value(piece)? != value)
        }
    }

    fn is_reached(&mut self, piece: Region, value: Nimber) -> Result<bool> {
        let rules = self.rules;
        // Mostly the book has such an option already, and then the others are not worked out.
        let is_known = |option: Vec<Region>| self.book.about_sum(rules, &option) == Fact::Is(value);
        Ok(rules.options(piece).any(is_known)
            || self.prove_option(&self.easiest_first(piece)?, value)?)
    }

    /// Proves that one of the options has this value, if one has.
    fn prove_option(&mut self, options: &[Vec<Region>], value: Nimber) -> Result<bool> {
        let known = |option: &Vec<Region>| self.book.about_sum(self.rules, option).equals(value);
        let known: Vec<Option<bool>> = options.iter().map(known).collect();
        if known.contains(&Some(true)) {
            return Ok(true);
        }
        let budget = self.search_budget()?;
        for (option, known) in options.iter().zip(known) {
            if known.is_none() && self.search.sum_equals(option, value, &budget)? {
                self.prove_sum(option)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The distinct options, those first whose largest piece has the fewest places and edges.
    fn easiest_first(&self, piece: Region) -> Result<Vec<Vec<Region>>, Stop> {
        let difficulty = |&piece: &Region| -> u32 {
            narrowest!(piece, self.rules.degrees(piece).map(|degree| 2 + degree).sum())
        };
        let ranked = |option: Vec<Region>| (option.first().map_or(0, difficulty), option);
        let mut options = Vec::new();
        for (count, option) in (0..).zip(self.rules.options(piece)) {
            self.budget.check_at(count)?;
            options.push(ranked(option));
        }
        options.sort_unstable();
        options.dedup();
        Ok(options.into_iter().map(|(_, option)| option).collect())
    }

    /// The search gets at most half of the memory, so that the book has room to grow.
    fn search_budget(&mut self) -> Result<Budget, Stop> {
        self.budget.check()?;
        let book = self.book.memory() + ByteSize(2 * size_of_val(&self.journal[..]) as u64);
        if self.budget.fits(book + self.search.memory()).is_err() {
            self.search.clear();
            self.budget.fits(book)?;
        }
        let half = ByteSize(self.budget.memory().0 / 2);
        Ok(self.budget.less_memory(book.max(half)))
    }

    fn write(&mut self, piece: Region, fact: Fact) -> Result<()> {
        self.journal.push((piece, self.book.get(piece)));
        require(self.book.add(piece, fact))
    }
}

/// This fails only if the book came from a forged file.
fn require(is_consistent: bool) -> Result<()> {
    let cause =
        "the search contradicts the saved part of the table; build it with option `replace`";
    if is_consistent { Ok(()) } else { Err(Error::Conflict(cause.into())) }
}
