//! What is known of a sum in normal play, as `order.rs` finds it out step by step.

mod moves;

use super::choose::choose_moves;
use super::lookahead::{self, Lookahead};
use super::{Answer, Context, Effort, Finding, Gap, MoveChoice, Query, Remedy, Session, Source};
use crate::base::budget::{Stop, Work};
use crate::base::error::Result;
use crate::games::traits::{OutcomeCost, Question};
use crate::games::{Component, Move, Position};
use crate::theory::{Fact, Outcome, Tally};

/// A first round gives the searches this much, so that a hopeless one cannot starve the rest.
const FIRST_ROUND: Work = Work::millis(200);
/// Once a winning move is known, an earlier one is sought only if that is estimated to take at most
/// this many seconds.
const TIE_BREAK_SECONDS: f64 = 1.0;

pub struct Sum<'a> {
    session: &'a mut Session,
    context: Context<'a>,
    position: &'a Position,
    query: &'a Query,
    stalling: Option<(usize, Move)>,
    /// What is asked of each component: the value, or of a lone one perhaps only the outcome.
    question: Question,
    findings: Vec<Finding>,
    total: Tally,
    /// The first component whose question the last round left open.
    first_unknown: Option<usize>,
    lookahead: Lookahead,
    /// Whether a look ahead has seen a winning move.
    is_won: bool,
    /// The winning moves of the component that was last asked for them, if they are all known.
    winning: Option<(usize, Option<Vec<Move>>)>,
    move_gap: Option<Gap>,
}

impl<'a> Sum<'a> {
    pub fn new(
        session: &'a mut Session,
        context: Context<'a>,
        position: &'a Position,
        query: &'a Query,
    ) -> Result<Self> {
        let needs_only_outcome = match position.components() {
            [lone] if query.outcome_only => lone.outcome_cost() != OutcomeCost::SameAsValue,
            [lone] => lone.outcome_cost() == OutcomeCost::MuchLower,
            _ => false,
        };
        Ok(Self {
            stalling: position.stalling_move(context.budget)?,
            question: if needs_only_outcome { Question::OUTCOME } else { Question::Value },
            findings: vec![Finding::default(); position.components().len()],
            total: Tally::default(),
            first_unknown: None,
            lookahead: Lookahead::default(),
            is_won: false,
            winning: None,
            move_gap: None,
            session,
            context,
            position,
            query,
        })
    }

    fn component(&self, index: usize) -> &'a Component {
        &self.position.components()[index]
    }

    /// What is known of the other components together.
    fn rest(&self, index: usize) -> Tally {
        self.total.without(self.findings[index].fact)
    }

    /// Whether a look ahead may give an answer that no search would follow. It seldom gives a value.
    pub fn may_do_without_search(&mut self) -> Result<bool> {
        let Some(index) = self.first_unknown else { return Ok(true) };
        if self.question == Question::Value {
            return Ok(self.query.outcome_only);
        }
        // A move that it cannot judge may be the first that wins, which a quick search then decides.
        Ok(self.query.moves == MoveChoice::None
            || lookahead::judges_until_a_win(self.session, self.context, self.component(index))?
            || !self.is_search_quick()?)
    }

    /// Whether a search could complete the answer, or would soon find an earlier best move.
    pub fn is_worth_a_search(&mut self, answer: &Answer) -> Result<bool> {
        if answer.gap.is_some() || self.query.moves != MoveChoice::Best || !answer.more_moves {
            return Ok(answer.gap.is_some());
        }
        self.is_search_quick()
    }

    fn is_search_quick(&mut self) -> Result<bool> {
        let mut seconds = 0.0;
        for (index, component) in self.position.components().iter().enumerate() {
            if self.findings.len() == 1 || self.findings[index].fact.value().is_none() {
                let cost = self.session.search_cost(self.context, component, self.question)?;
                seconds += cost.map_or(f64::INFINITY, |cost| cost.least_seconds);
            }
        }
        Ok(seconds <= TIE_BREAK_SECONDS)
    }

    pub fn search(&mut self) -> Result<()> {
        self.context = self.context.with(Effort::Search);
        (self.lookahead, self.winning) = Default::default();
        if self.findings.len() > 1 && self.first_unknown.is_some() {
            self.evaluate_in(self.context.within(&self.context.budget.at_most(FIRST_ROUND)))?;
        }
        self.evaluate()
    }

    pub fn evaluate(&mut self) -> Result<()> {
        self.evaluate_in(self.context)
    }

    /// Asks about each component that is still unknown.
    fn evaluate_in(&mut self, context: Context<'_>) -> Result<()> {
        self.first_unknown = None;
        for index in 0..self.findings.len() {
            if self.question.is_answered_by(self.findings[index].fact) {
                continue;
            }
            if let Err(stop) = context.budget.check_at(index as u64) {
                self.findings[index].stop = Some(stop);
                self.first_unknown.get_or_insert(index);
                break;
            }
            self.findings[index] = self.find(context, self.component(index))?;
            if !self.question.is_answered_by(self.findings[index].fact) {
                self.first_unknown.get_or_insert(index);
            }
        }
        self.total = self.findings.iter().fold(Tally::default(), |all, one| all.with(one.fact));
        Ok(())
    }

    fn find(&mut self, context: Context<'_>, component: &Component) -> Result<Finding> {
        let finding = self.session.find(context, component, self.question)?;
        if self.question == Question::Value || finding.fact.outcome() != Some(Outcome::N) {
            return Ok(finding);
        }
        // A value that costs nothing is shown. One that an earlier query happened to find is not.
        let stored =
            (!self.query.outcome_only).then(|| self.session.stored_value(context, component));
        Ok(match stored.transpose()?.flatten() {
            Some(value) => Finding::new(Fact::Is(value), Source::Database),
            None => Finding { fact: Fact::WON, ..finding },
        })
    }

    /// Looks one move ahead from the components that are still unknown.
    pub fn look_ahead(&mut self) -> Result<()> {
        // What one component turns out to be can decide the moves of another, so this may repeat.
        let mut has_learned = self.first_unknown.is_some() && !self.is_won;
        while std::mem::take(&mut has_learned) {
            for index in 0..self.findings.len() {
                let (own, rest) = (self.findings[index], self.rest(index));
                if self.question.is_answered_by(own.fact) || self.lookahead.is_spent() {
                    continue;
                }
                let (component, question) = (self.component(index), self.question);
                let (finding, wins) = self.lookahead.examine(
                    self.session,
                    self.context,
                    component,
                    rest,
                    question,
                )?;
                if let Some(both) = own.and(finding).filter(|both| both.fact != own.fact) {
                    self.findings[index] = Finding { stop: own.stop, ..both };
                    (self.total, has_learned) = (rest.with(both.fact), true);
                }
                if wins {
                    self.findings[index].source = self.findings[index].source.max(finding.source);
                    self.is_won = true;
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The answer from all that is known by now, with the moves that it asks for.
    pub fn conclude(&mut self) -> Result<Answer> {
        let mut answer = Answer::unknown(self.findings.len(), self.stalling.is_none());
        answer.value = self.total.fact().value();
        answer.outcome = self.total.fact().outcome().or(self.is_won.then_some(Outcome::N));
        if let (None, Some(index)) = (answer.outcome, self.first_unknown) {
            let what =
                if self.question == Question::Value { "the value of" } else { "the outcome of" };
            answer.gap = Some(self.gap(what, index, self.findings[index].stop, self.question)?);
        }
        let (position, query, budget) = (self.position, self.query, self.context.budget);
        let stalling = self.stalling.clone();
        choose_moves(self, position, stalling, query, budget, &mut answer)?;
        for (known, finding) in answer.components.iter_mut().zip(&self.findings) {
            (known.value, known.source) = (finding.fact.value(), finding.source);
        }
        answer.source = answer.outcome.and(self.findings.iter().filter_map(|it| it.source).max());
        Ok(answer)
    }

    fn gap(
        &mut self,
        what: &str,
        index: usize,
        stop: Option<Stop>,
        question: Question,
    ) -> Result<Gap> {
        let component = self.component(index);
        let search = self.session.search_cost(self.context, component, question)?;
        let remedy = Remedy::for_component(component, question.kind());
        Ok(Gap::about(what, component, stop).with_remedy(remedy).with_search(search))
    }
}
