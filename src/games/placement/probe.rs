//! Values from formulas, from stored proofs, and by search.

use bytesize::ByteSize;

use super::Placement;
use super::book::Book;
use super::cost::{least_seconds, likely_cost};
use super::fact::Fact;
use super::formula::formula;
use super::pick::Pick;
use super::rules::{Region, Rules};
use super::search::Search;
use super::state::State;
use super::table::Reader;
use crate::budget::Cost;
use crate::error::Result;
use crate::store::{Kind, Stored};
use crate::tables::{Builder, Context, Family, Probe, Reason, Source, TableCache, Visit};
use crate::theory::{Nimber, Outcome};

pub struct PieceProbe {
    /// It has its graph, if any, from the first question on.
    game: Placement,
    rules: Rules,
    tables: TableCache<Reader>,
    search: Search,
    /// The answers that searches have given.
    found: Book,
}

impl PieceProbe {
    pub fn new(game: &Placement) -> Self {
        let game = game.with_graph(None);
        Self {
            rules: game.rules(),
            tables: TableCache::new(Box::new(game.clone()), Reader::new),
            search: Search::new(game.rules()),
            found: Book::default(),
            game,
        }
    }

    fn region(&mut self, context: Context<'_>, state: &State) -> Result<Region> {
        if self.game.graph_name.is_some() && self.game.loaded.is_none() {
            let game = self.game.in_table(&self.game.graph_table(context.shelf)?)?;
            (self.rules, self.search) = (game.rules(), Search::new(game.rules()));
            self.game = game;
        }
        self.game.region(state)
    }

    /// Adds what one source says about a piece to what is known of it.
    fn narrow(
        &mut self,
        context: Context<'_>,
        source: Source,
        piece: Region,
        known: Fact,
    ) -> Result<Fact> {
        match source {
            _ if known.value().is_some() => Ok(known),
            Source::Formula | Source::Period => Ok(formula(&self.rules, piece)),
            Source::Database => {
                self.tables.position(context, |_| false)?;
                let mut readers = self.tables.readers().iter_mut();
                readers.try_fold(known, |known, reader| reader.narrow(&self.game, piece, known))
            }
            Source::Search => {
                let found = self.found.get(piece).unwrap_or(known);
                Ok(found.and(known).unwrap_or(found))
            }
        }
    }

    /// Answers a question about a sum of pieces from the first sources that suffice. If none do,
    /// it gives what is known of each piece.
    fn recall<T>(
        &mut self,
        context: Context<'_>,
        pieces: &[Region],
        question: impl Fn(Fact) -> Option<T>,
    ) -> Result<Result<(T, Source), Vec<Fact>>> {
        let mut facts = vec![Fact::NOTHING; pieces.len()];
        for source in [Source::Formula, Source::Database, Source::Search] {
            for (&piece, fact) in pieces.iter().zip(&mut facts) {
                *fact = self.narrow(context, source, piece, *fact)?;
            }
            if let Some(answer) = question(facts.iter().copied().sum()) {
                return Ok(Ok((answer, source)));
            }
        }
        Ok(Err(facts))
    }

    /// Searches for the values that are not known yet, and adds them all.
    fn search_values(
        &mut self,
        context: Context<'_>,
        pieces: &[Region],
        facts: &[Fact],
    ) -> Result<Nimber> {
        let mut sum = Nimber::ZERO;
        for (&piece, fact) in pieces.iter().zip(facts) {
            let mut value = Nimber::ZERO;
            if fact.value().is_none() {
                context.budget.affords(Cost::new(0.0, least_seconds(&self.rules, piece)))?;
                // Going value by value keeps the outcome if the time runs out.
                while fact.equals(value) == Some(false)
                    || !self.search_equals(context, piece, value)?
                {
                    value.0 += 1;
                }
            }
            sum = sum + fact.value().unwrap_or(value);
        }
        Ok(sum)
    }

    fn search_equals(
        &mut self,
        context: Context<'_>,
        piece: Region,
        value: Nimber,
    ) -> Result<bool> {
        context.budget.check()?;
        let budget = context.budget.beside(self.found.memory());
        let is_equal = self.search.equals(piece, value, &budget)?;
        self.found.add(piece, if is_equal { Fact::Is(value) } else { Fact::is_not(value) });
        Ok(is_equal)
    }

    fn equals(
        &mut self,
        context: Context<'_>,
        region: Region,
        value: Nimber,
    ) -> Result<(bool, Source)> {
        let mut pieces = self.rules.pieces(region);
        let mut facts = match self.recall(context, &pieces, |fact| fact.equals(value))? {
            Ok(known) => return Ok(known),
            Err(facts) => facts,
        };
        context.allow_search()?;
        let hardest = facts.iter().position(|fact| fact.value().is_none()).unwrap_or(0);
        let (piece, _) = (pieces.remove(hardest), facts.remove(hardest));
        let heap = self.search_values(context, &pieces, &facts)?;
        Ok((self.search_equals(context, piece, value + heap)?, Source::Search))
    }
}

impl Probe<Placement> for PieceProbe {
    fn rules(&self) -> &Placement {
        &self.game
    }

    fn value(&mut self, context: Context<'_>, state: &State) -> Result<(Nimber, Source)> {
        let region = self.region(context, state)?;
        let pieces = self.rules.pieces(region);
        match self.recall(context, &pieces, Fact::value)? {
            Ok(known) => Ok(known),
            Err(facts) => {
                context.allow_search()?;
                Ok((self.search_values(context, &pieces, &facts)?, Source::Search))
            }
        }
    }

    fn outcome(&mut self, context: Context<'_>, state: &State) -> Result<(Outcome, Source)> {
        let region = self.region(context, state)?;
        let (is_lost, source) = self.equals(context, region, Nimber::ZERO)?;
        Ok((Outcome::lost_if(is_lost), source))
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        state: &State,
        target: Nimber,
        visit: Visit<'_, Pick>,
    ) -> Result<Source> {
        let (region, rules) = (self.region(context, state)?, self.rules.clone());
        let mut source = Source::Formula;
        for choice in rules.moves(region) {
            let (is_equal, from) = self.equals(context, rules.after(region, choice), target)?;
            source = source.max(from);
            if is_equal && !visit(self.game.pick(state, region, choice)) {
                break;
            }
        }
        Ok(source)
    }

    fn stored_moves(&mut self, context: Context<'_>, state: &State) -> Result<Option<Vec<Pick>>> {
        self.region(context, state)?;
        Ok(self.game.loaded.is_some().then(|| self.game.moves(state).collect()))
    }

    fn load(&mut self, context: Context<'_>, state: &State) -> Result<(Placement, State)> {
        self.region(context, state)?;
        Ok((self.game.clone(), state.clone()))
    }

    fn reason(
        &mut self,
        _: Context<'_>,
        _: &State,
        source: Option<Source>,
        _: bool,
    ) -> Result<Option<Reason>> {
        let rule = "the formulas: a path is a heap of Dawson's Kayles or Dawson's chess, and a \
            player wins by making the position symmetric and then copying every move";
        Ok((source == Some(Source::Formula)).then_some(Reason::Formula(rule)))
    }

    fn search_cost(&mut self, state: &State, _: Kind) -> Option<Cost> {
        let State::Board(board) = state else { return None };
        likely_cost(&self.rules, *self.rules.pieces(board.region()).first()?)
    }

    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let saved = self.game.save_proofs(&self.found, &mut self.search, builder)?;
        Ok(saved.into_iter().collect())
    }

    fn memory(&self) -> ByteSize {
        self.search.memory() + self.found.memory()
    }
}
