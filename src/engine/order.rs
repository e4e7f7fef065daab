//! The idea of nimbase: formula, period, table, one move ahead, search. The first that suffices
//! gives the answer, and if none does, the answer says why it is unknown.

use super::evaluator::{Ask, Evaluator, Resuming};
use super::sum::Sum;
use super::{Answer, Context, Effort, Finding, Lookup, Query, Session, Source, cycles, misere};
use crate::base::error::{Error, Result};
use crate::games::traits::{Game, Question, Visit};
use crate::games::{Component, Member, Position};
use crate::theory::{Nimber, Play};

/// Answers a position, whose rules are [attached](Session::attach).
pub fn answer(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    if position.components().iter().any(Component::has_cycle) {
        cycles::answer(session, context, position, query)
    } else if query.play == Play::Misere {
        misere::answer(session, context, position, query)
    } else {
        answer_in_normal_play(session, context, position, query)
    }
}

/// In normal play, a sum's value is the XOR of its components' values.
fn answer_in_normal_play(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let mut sum = Sum::new(session, context.with(Effort::Stored), position, query)?;
    sum.evaluate()?;
    let mut without_search = None;
    // A look ahead that can hardly spare the search waits until that has failed.
    if !context.may_search() || sum.may_do_without_search()? {
        sum.look_ahead()?;
        let answer = sum.conclude()?;
        if !context.may_search() || !sum.is_worth_a_search(&answer)? {
            return Ok(answer);
        }
        without_search = Some(answer).filter(|answer| answer.gap.is_none());
    }
    sum.search()?;
    sum.look_ahead()?;
    let answer = sum.conclude()?;
    Ok(without_search.filter(|_| answer.gap.is_some()).unwrap_or(answer))
}

impl<G: Member> Evaluator<G> {
    /// Finds out about one component, by each method in turn until the question is answered.
    #[inline]
    pub fn find(
        &mut self,
        state: &G::State,
        question: Question,
        context: Context<'_>,
    ) -> Result<Finding> {
        let methods: [Method<G>; 5] = [
            Self::by_formula,
            Self::in_table_or_its_period,
            Self::in_saved_positions,
            Self::by_a_known_winning_move,
            Self::by_search,
        ];
        let (ask, mut finding) = (Ask { state, question, context }, Finding::default());
        for method in methods {
            match method(self, ask) {
                Ok(more) => finding = finding.and(more).ok_or_else(|| self.contradiction(state))?,
                Err(Error::Stopped(stop)) => return self.salvage(ask, finding, stop),
                Err(failure) => return Err(failure),
            }
            if question.is_answered_by(finding.fact) {
                break;
            }
        }
        Ok(finding)
    }

    /// Visits, in order, the moves that leave this value. The methods come in the same order.
    pub fn moves_to(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Lookup<Source>> {
        let methods: [MoveMethod<G>; 4] = [
            Self::moves_by_formula,
            Self::moves_in_table,
            Self::moves_in_saved_positions,
            Self::moves_by_search,
        ];
        // A method may know only the first moves, and the next one must not repeat those.
        let mut visitor = Resuming::new(visit);
        for method in methods {
            match method(self, state, target, context, &mut visitor.again()) {
                Ok(None) => {}
                Ok(Some(source)) => return Ok(Lookup::Found(source)),
                Err(error) => return Lookup::stopped_by(error),
            }
        }
        self.try_each_move(state, target, context, &mut visitor.again())
    }
}

type Method<G> = fn(&mut Evaluator<G>, Ask<'_, G>) -> Result<Finding>;

/// It gives its source if it knew all the moves that were wanted.
type MoveMethod<G> = fn(
    &mut Evaluator<G>,
    &<G as Game>::State,
    Nimber,
    Context<'_>,
    Visit<'_, <G as Game>::Move>,
) -> Result<Option<Source>>;
