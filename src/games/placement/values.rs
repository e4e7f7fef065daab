//! The value of a position from those of its pieces: by formula, from stored proofs, and by search.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use bytesize::ByteSize;

use super::book::Book;
use super::cost::{least_seconds, likely_cost};
use super::formula::formula;
use super::rules::{Region, Rules};
use super::search::NimberSearch;
use super::state::{Sides, State};
use super::{Pick, Placement};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::traits::{
    Formula, OwnTable, Question, RankedStates, Reason, Searcher, TableValues, Visit,
};
use crate::notation::{Bound, Measure};
use crate::theory::{Fact, Index, Nimber};

/// The facts about pieces that the files have proved.
pub trait Proofs: Send + Sync + RefUnwindSafe {
    /// Adds what they say about a piece to what is known of it.
    fn narrow(&self, piece: Region, known: Fact) -> Result<Fact>;

    /// All that has been proved on a graph.
    fn book(&self, budget: &Budget) -> Result<Book>;
}

impl Placement {
    /// What the formulas and the files say about a piece.
    fn stored(&self, rules: &Rules, piece: Region) -> Result<Fact> {
        match (formula(rules, piece), &self.proofs) {
            (partial @ Fact::IsNot(_), Some(proofs)) => proofs.narrow(piece, partial),
            (known, _) => Ok(known),
        }
    }

    /// Visits the moves that leave this value, up to the first whose pieces are not well enough
    /// `known`. Says whether there was none such.
    fn known_moves(
        &self,
        state: &State,
        target: Nimber,
        known: impl Fn(&Rules, Region) -> Result<Fact>,
        visit: Visit<'_, Pick>,
    ) -> Result<bool> {
        let (region, rules) = (self.region(state)?, self.rules());
        for choice in rules.moves(region) {
            let pieces = rules.pieces(rules.after(region, choice)).into_iter();
            match pieces.map(|piece| known(&rules, piece)).sum::<Result<Fact>>()?.equals(target) {
                None => return Ok(false),
                Some(true) if !visit(self.pick(state, region, choice)) => break,
                Some(_) => {}
            }
        }
        Ok(true)
    }
}

impl Formula<Self> for Placement {
    fn fact(&self, state: &State, _: &Budget) -> Result<Fact> {
        let rules = self.rules();
        Ok(rules.pieces(self.region(state)?).into_iter().map(|piece| formula(&rules, piece)).sum())
    }

    fn reason(&self, state: &State) -> Option<Reason> {
        let rule = "the formulas: a path is a heap of Dawson's Kayles or Dawson's chess, and a \
            player wins by making the position symmetric and then copying every move";
        Formula::fact(self, state, &Budget::unlimited())
            .ok()?
            .outcome()
            .map(|_| Reason::Theorem(rule))
    }

    fn moves_to(
        &self,
        state: &State,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Pick>,
    ) -> Result<bool> {
        self.known_moves(state, target, |rules, piece| Ok(formula(rules, piece)), visit)
    }
}

impl OwnTable<Self> for Placement {
    fn measure(&self) -> Measure {
        if self.graph_name.is_some() { Measure::Whole } else { Measure::Box }
    }

    /// A box holds the full boards for certain, but of the others only those that proofs need.
    fn bound(&self, state: &State) -> Bound {
        match state {
            State::Board(board) if board.free == board.sides.squares() => board.sides.into(),
            _ => Bound::Whole,
        }
    }

    /// The full boards, row by row, as an export lists them.
    fn states_within(&self, bound: Bound) -> Result<Option<RankedStates>> {
        if self.graph_name.is_some() {
            return Ok(None);
        }
        let Sides { rows, columns } = Sides::of_bound(bound)?;
        let (rows, columns) = (u64::from(rows), u64::from(columns));
        let state = Box::new(move |rank: Index| {
            Bound::Box { rows: rank / columns + 1, columns: rank % columns + 1 }.to_string()
        });
        Ok(Some(RankedStates { ranks: 0..rows * columns, state }))
    }

    fn resolve(&self, state: &State) -> Result<State> {
        self.region(state).map(|_| state.clone())
    }

    fn moves_to(
        &self,
        state: &State,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Pick>,
    ) -> Result<bool> {
        self.known_moves(state, target, |rules, piece| self.stored(rules, piece), visit)
    }

    fn fact(&self, state: &State) -> Result<Fact> {
        let rules = self.rules();
        rules.pieces(self.region(state)?).into_iter().map(|piece| self.stored(&rules, piece)).sum()
    }
}

pub struct PieceSearch {
    pub game: Placement,
    rules: Rules,
    pub search: NimberSearch,
    /// The answers that searches have given.
    pub found: Book,
}

impl PieceSearch {
    pub fn new(game: &Placement) -> Self {
        let (rules, search) = (game.rules(), NimberSearch::new(game.rules()));
        Self { game: game.clone(), rules, search, found: Book::default() }
    }

    /// The pieces of a position, and what is known of each.
    fn pieces(&self, state: &State) -> Result<(Vec<Region>, Vec<Fact>)> {
        let pieces = self.rules.pieces(self.game.region(state)?);
        let known = |&piece: &Region| {
            let stored = self.game.stored(&self.rules, piece)?;
            Ok(self.found.get(piece).map_or(stored, |found| found.and(stored).unwrap_or(found)))
        };
        let facts = pieces.iter().map(known).collect::<Result<_>>()?;
        Ok((pieces, facts))
    }

    /// Searches for the values that are not known yet, and adds them all.
    fn search_values(
        &mut self,
        budget: &Budget,
        pieces: &[Region],
        facts: &[Fact],
    ) -> Result<Nimber> {
        let mut sum = Nimber::ZERO;
        for (&piece, fact) in pieces.iter().zip(facts) {
            let mut value = Nimber::ZERO;
            if fact.value().is_none() {
                budget.affords(Cost::new(0.0, least_seconds(&self.rules, piece)))?;
                // Going value by value keeps the outcome if the time runs out.
                while fact.equals(value) == Some(false)
                    || !self.search_equals(budget, piece, value)?
                {
                    value.0 += 1;
                }
            }
            sum = sum + fact.value().unwrap_or(value);
        }
        Ok(sum)
    }

    fn search_equals(&mut self, budget: &Budget, piece: Region, value: Nimber) -> Result<bool> {
        budget.check()?;
        let budget = budget.less_memory(self.found.memory());
        let is_equal = self.search.equals(piece, value, &budget)?;
        self.found.add(piece, if is_equal { Fact::Is(value) } else { Fact::is_not(value) });
        Ok(is_equal)
    }
}

impl Searcher<Placement> for PieceSearch {
    fn recall(&self, state: &State) -> Result<Fact> {
        Ok(self.pieces(state)?.1.into_iter().sum())
    }

    fn search(
        &mut self,
        state: &State,
        question: Question,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        let (mut pieces, mut facts) = self.pieces(state)?;
        match (question, facts.iter().position(|fact| fact.value().is_none())) {
            (Question::Equals(value), Some(hardest)) if Fact::is_not(value) != Fact::NOTHING => {
                let (piece, _) = (pieces.remove(hardest), facts.remove(hardest));
                let heap = self.search_values(budget, &pieces, &facts)?;
                let is_equal = self.search_equals(budget, piece, value + heap)?;
                Ok(if is_equal { Fact::Is(value) } else { Fact::is_not(value) })
            }
            _ => self.search_values(budget, &pieces, &facts).map(Fact::Is),
        }
    }

    fn memory(&self) -> ByteSize {
        self.search.memory() + self.found.memory()
    }

    fn values_options(&self) -> bool {
        false
    }

    fn cost(&self, state: &State, _: Question, _: f64) -> Option<Cost> {
        let State::Board(board) = state else { return None };
        likely_cost(&self.rules, *self.rules.pieces(board.region()).first()?)
    }
}
