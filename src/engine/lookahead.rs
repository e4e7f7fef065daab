//! Looking one move ahead: what the known options of a component say of it. It never searches.

use std::time::Duration;

use super::{Context, Finding, Lookup, Session, Source};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Question, Visit};
use crate::games::{Component, Move};
use crate::theory::{Fact, Nimber, Outcome, Tally};

/// The most moves that one answer looks at, since a heap may have 2^63 of them.
const MOST_MOVES: u64 = 400_000;
/// A move takes longer in a long state, so it counts once more for each so many characters.
const CHARACTERS_PER_MOVE: usize = 64;
/// It may follow a search that used up the time limit, so it gets at least this long.
const GRACE: Duration = Duration::from_millis(300);

/// How much one answer has looked ahead.
#[derive(Default)]
pub struct Lookahead {
    moves: u64,
    budget: Option<Budget>,
}

/// What is known of the components that a move leaves, together.
pub fn find_option(
    session: &mut Session,
    context: Context<'_>,
    component: &Component,
    step: &Move,
    question: Question,
) -> Result<Finding> {
    let parts = component.after(step);
    let question = if parts.len() == 1 { question } else { Question::Value };
    let mut option = Finding { fact: Fact::LOST, ..Finding::default() };
    for part in &parts {
        let found = session.find(context, part, question)?;
        option.fact = option.fact + found.fact;
        (option.source, option.stop) =
            (option.source.max(found.source), option.stop.or(found.stop));
    }
    Ok(option)
}

/// Whether a lone component's moves can be judged up to the first that wins, or else to the last.
pub fn judges_until_a_win(
    session: &mut Session,
    context: Context<'_>,
    component: &Component,
) -> Result<bool> {
    let mut last = Some(Outcome::N);
    Lookahead::default().for_options(
        session,
        context,
        component,
        Tally::default(),
        |_, option| {
            last = option.fact.outcome();
            last == Some(Outcome::N)
        },
    )?;
    Ok(last.is_some())
}

impl Lookahead {
    pub fn is_spent(&self) -> bool {
        self.moves >= MOST_MOVES
    }

    /// Visits each move with what is known of its option, while `visit` wants more and the count
    /// allows. It says whether it came to the end.
    fn for_options(
        &mut self,
        session: &mut Session,
        context: Context<'_>,
        component: &Component,
        rest: Tally,
        mut visit: impl FnMut(Move, Finding) -> bool,
    ) -> Result<bool> {
        let budget = self.budget.get_or_insert_with(|| context.budget.extended_to(GRACE)).clone();
        let context = context.without_search().within(&budget);
        let question = if rest.fact() == Fact::LOST { Question::OUTCOME } else { Question::Value };
        let weight = 1 + (component.state().to_string().len() / CHARACTERS_PER_MOVE) as u64;
        for step in component.moves(&budget) {
            let before = self.moves;
            // A move that holds memory of its own may leave any number of components.
            self.moves += weight + step.as_ref().map_or(0, |step| step.heap_bytes() / 64) as u64;
            if before / 256 != self.moves / 256 && budget.check().is_err() {
                self.moves = MOST_MOVES;
            }
            let Some(step) = Lookup::within_limits(step)?.found().filter(|_| !self.is_spent())
            else {
                return Ok(false);
            };
            let option = find_option(session, context, component, &step, question)?;
            if !visit(step, option) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What its options say of a component, and whether one of its moves wins beside the `rest`.
    pub fn examine(
        &mut self,
        session: &mut Session,
        context: Context<'_>,
        component: &Component,
        rest: Tally,
        question: Question,
    ) -> Result<(Finding, bool)> {
        let (mut options, mut source, mut is_won) = (Vec::new(), Source::Formula, false);
        let mut may_give_value = question == Question::Value;
        let mut has_stopped = false;
        let has_all = self.for_options(session, context, component, rest, |_, option| {
            has_stopped = is_won && !may_give_value;
            if !has_stopped {
                options.push(option.fact);
                source = source.max(option.source.unwrap_or(source));
                is_won |= rest.with(option.fact).fact() == Fact::LOST;
                may_give_value &= option.fact.value().is_some();
            }
            !has_stopped
        })?;
        let fact = match Fact::from_options(&options, has_all) {
            Fact::Is(value) if question == Question::OUTCOME => value.outcome().into(),
            fact => fact,
        };
        Ok((Finding { fact, source: Some(source), ..Finding::default() }, is_won))
    }

    /// Visits the moves that are known to win beside the `rest`. Gives what that rests on, and
    /// whether no move was passed over unjudged.
    pub fn winning_moves(
        &mut self,
        session: &mut Session,
        context: Context<'_>,
        component: &Component,
        rest: Tally,
        visit: Visit<'_, Move>,
    ) -> Result<(Option<Source>, bool)> {
        let (mut source, mut has_judged_all, mut wants_more) = (None, true, true);
        // The moves that `examine` has seen must not count twice.
        *self = Self { moves: self.moves / 2, budget: None };
        let has_all = self.for_options(session, context, component, rest, |step, option| {
            let wins = rest.with(option.fact).fact().equals(Nimber::ZERO);
            has_judged_all &= wins.is_some();
            if wins == Some(true) {
                source = source.max(option.source);
                wants_more = visit(step);
            }
            // Beside a rest without a value, no move can be seen to win.
            wants_more && (has_judged_all || rest.fact().value().is_some())
        })?;
        // A theorem may name a move that lies beyond all that could be looked at.
        if let Some(step) = component.some_winning_move()
            && source.is_none()
            && rest.fact() == Fact::LOST
        {
            visit(step);
        }
        Ok((source, has_judged_all && (has_all || !wants_more)))
    }
}
