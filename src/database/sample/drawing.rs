//! The ways of drawing positions.
//!
//! Positions are drawn evenly, and those with the wrong outcome are thrown away. Where lost ones are
//! too rare for that, they come from the table's list of them, or by playing a winning move.

use bytesize::ByteSize;
use fastrand::Rng;
use indexmap::IndexSet;

use super::Sample;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::database::job::WordAdvice;
use crate::database::{Database, Export, Job};
use crate::engine::{MoveChoice, Query, Tablebase};
use crate::games::traits::{RankedStates, View};
use crate::games::{Position, parse_position};
use crate::notation::Cell;
use crate::theory::{Index, Outcome, Play};

/// After this many draws in a row without a new position, a way of drawing is given up.
const PATIENCE: u32 = 20_000;

pub struct Drawing<'a> {
    database: &'a Database,
    sample: &'a Sample,
    numbering: RankedStates,
    tablebase: Tablebase,
    query: Query,
    budget: Budget,
    word_advice: WordAdvice,
    rng: Rng,
    pub found: IndexSet<Position>,
}

impl<'a> Drawing<'a> {
    pub fn new(
        database: &'a Database,
        sample: &'a Sample,
        numbering: RankedStates,
        budget: Budget,
        job: &Job<'_>,
    ) -> Result<Self> {
        let mut tablebase = database.tablebase()?;
        tablebase.cancel_by(&job.cancel);
        let query = Query {
            moves: MoveChoice::None,
            play: sample.play,
            limits: job.live_limits(),
            ..Query::default()
        };
        let rng = sample.seed.map_or_else(Rng::new, Rng::with_seed);
        Ok(Self {
            database,
            sample,
            numbering,
            tablebase,
            query,
            budget,
            word_advice: job.word_advice.clone(),
            rng,
            found: IndexSet::new(),
        })
    }

    fn is_done(&self) -> bool {
        self.found.len() >= self.sample.count
    }

    /// The sum of the components with these ranks.
    fn position(&self, ranks: &[Index]) -> Result<Position> {
        let mut components = Vec::new();
        for &rank in ranks {
            let text = format!("{}:{}", self.sample.ruleset, (self.numbering.state)(rank));
            components.extend_from_slice(parse_position(&text, None)?.components());
        }
        Ok(in_order(Position::new(components)))
    }

    fn random_position(&mut self) -> Result<Position> {
        let ranks = (0..self.sample.heaps).map(|_| self.rng.u64(self.numbering.ranks.clone()));
        let ranks: Vec<Index> = ranks.collect();
        self.position(&ranks)
    }

    /// Keeps the position if it is new and has the wanted outcome, and says whether it did.
    fn offer(&mut self, position: Position) -> Result<bool> {
        self.budget.check()?;
        if self.sample.outcome.is_some() {
            let answer = self.tablebase.query(&position, &self.query)?;
            if let (None, false, Some(gap)) = (answer.outcome, answer.is_draw, &answer.gap) {
                self.budget.check()?;
                return Err(Error::Unknown((self.word_advice)(&self.database.advice_on(gap))));
            }
            if answer.outcome != self.sample.outcome {
                return Ok(false);
            }
        }
        Ok(self.found.insert(position))
    }

    /// Goes through every position, in a random order.
    pub fn try_all(&mut self) -> Result<()> {
        let (ranks, size) = (self.numbering.ranks.clone(), self.sample.heaps);
        let (mut all, mut next) = (Vec::new(), vec![ranks.start; size]);
        while !ranks.is_empty() {
            all.extend_from_slice(&next);
            self.budget.fits(ByteSize(3 * size_of_val(&all[..]) as u64))?;
            let Some(place) = next.iter().rposition(|&rank| rank + 1 < ranks.end) else { break };
            let rank = next[place] + 1;
            next[place..].fill(rank);
        }
        let mut order: Vec<&[Index]> = all.chunks(size).collect();
        self.rng.shuffle(&mut order);
        for ranks in order {
            if self.is_done() {
                break;
            }
            self.offer(self.position(ranks)?)?;
        }
        Ok(())
    }

    pub fn draw(&mut self, job: &mut Job<'_>) -> Result<()> {
        self.repeat(|drawing| drawing.random_position().map(Some))?;
        if !self.is_done() && self.sample.outcome == Some(Outcome::P) {
            let Sample { ruleset, heaps, play, .. } = self.sample;
            let has_list = *play == Play::Normal || ruleset.has_quotients();
            if *heaps == 1 && ruleset.is_heap_game() && has_list {
                return self.draw_from_list(job);
            }
            self.repeat(Self::after_a_winning_move)?;
        }
        if self.is_done() {
            return Ok(());
        }
        let found = counted(self.found.len() as u64, "such position");
        Err(Error::Unknown(format!("random draws found only {found}; there may be no more")))
    }

    fn repeat(&mut self, draw: impl Fn(&mut Self) -> Result<Option<Position>>) -> Result<()> {
        let mut misses = 0;
        while !self.is_done() && misses < PATIENCE {
            let is_new = draw(self)?.map(|position| self.offer(position)).transpose()?;
            misses = if is_new == Some(true) { 0 } else { misses + 1 };
        }
        Ok(())
    }

    /// A lost position, unless the move from a random one splits a component.
    fn after_a_winning_move(&mut self) -> Result<Option<Position>> {
        self.budget.check()?;
        let position = self.random_position()?;
        let query = Query { moves: MoveChoice::Best, ..self.query.clone() };
        let moves = self.tablebase.query(&position, &query)?.moves.unwrap_or_default();
        let result = moves.first().map(|best| in_order(best.result(&position)));
        Ok(result.filter(|result| result.components().len() == self.sample.heaps))
    }

    /// Chooses evenly among all the lost heaps, with one pass over their list.
    fn draw_from_list(&mut self, job: &mut Job<'_>) -> Result<()> {
        let (view, to) = (Some(View::PPositions), Some(self.sample.to));
        let lost =
            Export { view, to, play: self.sample.play, ..Export::new(self.sample.ruleset.clone()) };
        let (mut chosen, mut seen) = (Vec::new(), 0);
        let budget = self.budget.for_at_most(self.query.limits.time);
        self.database.export(&lost)?.for_each(job, |cells| {
            let [Cell::Number(heap)] = *cells else { return Ok(()) };
            seen += 1;
            if chosen.len() < self.sample.count {
                chosen.push(heap);
            } else if let Some(replaced) = chosen.get_mut(self.rng.u64(..seen) as usize) {
                *replaced = heap;
            }
            Ok(budget.check_at(seen)?)
        })?;
        self.rng.shuffle(&mut chosen);
        self.found =
            chosen.into_iter().map(|heap| self.position(&[heap])).collect::<Result<_>>()?;
        Ok(())
    }
}

/// The same sum with its components in one fixed order, so that equal sums are equal.
fn in_order(position: Position) -> Position {
    let mut components = position.components().to_vec();
    components.sort_by_cached_key(|component| {
        let state = component.state().to_string();
        (state.len(), state)
    });
    Position::new(components)
}
