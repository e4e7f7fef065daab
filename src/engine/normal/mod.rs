//! Answers in normal play, where a sum's value is the XOR of its components' values.
//!
//! Formulas and tables come first, then a look one move ahead in them, and only then a search.

mod moves;

use std::time::Duration;

use super::choose::choose_moves;
use super::lookahead::{Finding, Lookahead, if_known};
use super::{Answer, MoveChoice, Query};
use crate::budget::Stop;
use crate::error::Result;
use crate::games::{Component, Move, Oracle, Position};
use crate::ops::gap::{Gap, Remedy, limit_behind};
use crate::store::Kind;
use crate::tables::{Context, Source};
use crate::theory::{Fact, Outcome, Tally};

/// A first round gives the searches this long, so that a hopeless one cannot starve the rest.
const FIRST_ROUND: Duration = Duration::from_millis(200);
/// Once a winning move is known, a search for an earlier one gets this long.
const TIE_BREAK: Duration = Duration::from_millis(250);

pub fn answer(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let mut normal = Normal::new(oracle, context.without_search(), position, query)?;
    normal.evaluate()?;
    let (mut hurried, mut so_far) = (None, None);
    // A look ahead seldom gives a value, so where one is wanted it waits until search has failed.
    if !context.may_search()
        || normal.first_unknown.is_none()
        || normal.is_alone
        || query.outcome_only
    {
        let answer = normal.conclude()?;
        let is_first_best = query.moves != MoveChoice::Best || !answer.more_moves;
        if !context.may_search() || answer.gap.is_none() && is_first_best {
            return Ok(answer);
        }
        if answer.gap.is_none() {
            (hurried, so_far) = (Some(context.budget.at_most(TIE_BREAK)), Some(answer));
        }
    }
    let mut normal = Normal {
        context: context.with_budget(hurried.as_ref().unwrap_or(context.budget)),
        ..normal
    };
    normal.search()?;
    let answer = normal.conclude()?;
    Ok(so_far.filter(|_| answer.gap.is_some()).unwrap_or(answer))
}

/// A component of which something is not known.
#[derive(Clone, Copy)]
struct Unknown {
    index: usize,
    /// The limit that was met; `None` if search was not allowed.
    stop: Option<Stop>,
}

struct Normal<'a> {
    oracle: &'a mut Oracle,
    context: Context<'a>,
    position: &'a Position,
    query: &'a Query,
    stalling: Option<(usize, Move)>,
    /// Whether this is a lone component that needs only its outcome.
    is_alone: bool,
    /// What is known of each component.
    findings: Vec<Finding>,
    total: Tally,
    /// The first component that the last round left unknown.
    first_unknown: Option<Unknown>,
    lookahead: Lookahead,
    /// The winning moves of the component that was last asked for them, if they are all known.
    winning: Option<(usize, Option<Vec<Move>>)>,
    move_gap: Option<Gap>,
}

impl<'a> Normal<'a> {
    fn new(
        oracle: &'a mut Oracle,
        context: Context<'a>,
        position: &'a Position,
        query: &'a Query,
    ) -> Result<Self> {
        let components = position.components();
        let needs_only_outcome = |lone: &Component| {
            let traits = lone.traits();
            traits.has_cheap_outcome && (query.outcome_only || !traits.seeks_value_alone)
        };
        Ok(Self {
            stalling: oracle.stalling_move(context, components)?,
            is_alone: matches!(components, [lone] if needs_only_outcome(lone)),
            findings: vec![Finding::default(); components.len()],
            total: Tally::default(),
            first_unknown: None,
            lookahead: Lookahead::default(),
            winning: None,
            move_gap: None,
            oracle,
            context,
            position,
            query,
        })
    }

    fn component(&self, index: usize) -> &'a Component {
        &self.position.components()[index]
    }

    fn search(&mut self) -> Result<()> {
        if self.findings.len() > 1 && self.first_unknown.is_some() {
            let hurried = self.context.budget.at_most(FIRST_ROUND);
            self.evaluate_in(self.context.with_budget(&hurried))?;
        }
        (self.lookahead, self.winning) = Default::default();
        self.evaluate()
    }

    fn evaluate(&mut self) -> Result<()> {
        self.evaluate_in(self.context)
    }

    /// Asks for each component that is still unknown.
    fn evaluate_in(&mut self, context: Context<'_>) -> Result<()> {
        self.first_unknown = None;
        for index in 0..self.findings.len() {
            let fact = self.findings[index].fact;
            if fact.value().is_some() || self.is_alone && fact == Fact::Won {
                continue;
            }
            if let Err(stop) = context.budget.check_at(index as u64) {
                self.first_unknown.get_or_insert(Unknown { index, stop: Some(stop) });
                break;
            }
            let found = if self.is_alone {
                self.evaluate_alone(context)
            } else {
                self.oracle.value(context, self.component(index)).map(Finding::from)
            };
            match found {
                Ok(finding) => self.findings[index] = finding,
                Err(error) => {
                    self.first_unknown.get_or_insert(Unknown { index, stop: limit_behind(error)? });
                    self.settle_for_outcome(context, index)?;
                }
            }
        }
        Ok(())
    }

    /// A game may know a component's outcome though it does not know the value.
    fn settle_for_outcome(&mut self, context: Context<'_>, index: usize) -> Result<()> {
        let component = self.component(index);
        if component.traits().seeks_value_alone
            && let Some((outcome, source)) =
                if_known(self.oracle.outcome(context.without_search(), component))?
        {
            self.findings[index] = Finding { fact: outcome.into(), source: Some(source) };
        }
        Ok(())
    }

    fn evaluate_alone(&mut self, context: Context<'_>) -> Result<Finding> {
        let lone = self.component(0);
        let needs_no_table = self.query.moves == MoveChoice::None
            && lone.known_win().is_some_and(|win| win.step.is_none());
        let (outcome, source) = if needs_no_table {
            (Outcome::N, Source::Formula)
        } else {
            self.oracle.outcome(context, lone)?
        };
        if outcome == Outcome::N
            && !self.query.outcome_only
            && let Some(value) = self.oracle.stored_value(context, lone)?
        {
            return Ok((value, source.max(Source::Database)).into());
        }
        Ok(Finding { fact: outcome.into(), source: Some(source) })
    }

    /// Looks ahead from the components that are still unknown, and says whether it saw a win.
    fn look_ahead(&mut self) -> Result<bool> {
        // What one component turns out to be can decide the moves of another, so this may repeat.
        let mut has_learned = self.first_unknown.is_some();
        while std::mem::take(&mut has_learned) {
            for index in 0..self.findings.len() {
                let own = self.findings[index].fact;
                if own.value().is_some() || self.lookahead.is_spent() {
                    continue;
                }
                let (component, rest) = (self.component(index), self.rest(index));
                let (finding, wins) = self.lookahead.examine(
                    self.oracle,
                    self.context,
                    component,
                    rest,
                    self.is_alone,
                )?;
                if finding.fact != own && finding.fact != Fact::Unknown {
                    (self.findings[index], self.total) = (finding, rest.with(finding.fact));
                    has_learned = true;
                }
                if wins {
                    self.findings[index].source = self.findings[index].source.max(finding.source);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The answer from all that is known by now.
    fn conclude(&mut self) -> Result<Answer> {
        self.total =
            self.findings.iter().fold(Tally::default(), |total, known| total.with(known.fact));
        let is_won = self.look_ahead()?;
        let mut answer = Answer::unknown(self.findings.len(), self.stalling.is_none());
        answer.value = self.total.fact().value();
        answer.outcome = self.total.fact().outcome().or(is_won.then_some(Outcome::N));
        if answer.outcome.is_none()
            && let Some(unknown) = self.first_unknown
        {
            let (what, kind) = if self.is_alone {
                ("the outcome of", Kind::PPositions)
            } else {
                ("the value of", Kind::Values)
            };
            answer.gap = Some(self.gap(unknown, what, kind));
        }
        let (position, query, budget) = (self.position, self.query, self.context.budget);
        let stalling = self.stalling.clone();
        choose_moves(self, position, stalling, query, budget, &mut answer)?;
        for (known, finding) in answer.components.iter_mut().zip(&self.findings) {
            (known.value, known.source) = (finding.fact.value(), finding.source);
        }
        answer.source =
            answer.outcome.and(self.findings.iter().filter_map(|known| known.source).max());
        Ok(answer)
    }

    fn gap(&mut self, Unknown { index, stop }: Unknown, what: &str, kind: Kind) -> Gap {
        let component = self.component(index);
        let ruleset = component.ruleset();
        let search = self.oracle.search_cost(self.context, component, kind);
        let kind = if ruleset.tables().layout(kind).is_some() { kind } else { Kind::Values };
        let remedy = Remedy { ruleset, kind, to: component.bound() };
        Gap::about(what, component, stop).with_remedy(remedy).with_search(search)
    }

    /// What is known of the other components together.
    fn rest(&self, index: usize) -> Tally {
        self.total.without(self.findings[index].fact)
    }
}
