//! The facts behind an answer, for showing the work.

use super::lookahead::if_known;
use super::{Answer, Query, Tablebase};
use crate::error::Result;
use crate::games::{Component, Move, Oracle, Position};
use crate::tables::{Context, Reason};
use crate::theory::cycles::SmithValue;
use crate::theory::{Nimber, Play};

/// The mex is shown for a lone component with at most this many moves.
const SHOWN_OPTIONS: usize = 24;
/// Reasons are given for this many components of a long sum.
const SHOWN_COMPONENTS: usize = 12;

#[derive(Debug, Default)]
pub struct Explanation {
    /// For the first components.
    pub reasons: Vec<Option<Reason>>,
    /// Each move of a small lone component, with the values of what it leaves.
    pub options: Option<Vec<(Move, Vec<Nimber>)>>,
    /// The values of what the first listed move leaves, if it wins.
    pub after_move: Option<Vec<Nimber>>,
    /// In misère play, the quotient that gave the answer.
    pub quotient: Option<super::QuotientWork>,
    /// In a game with a cycle, each move of a small lone component with the value that it leaves.
    pub smith_options: Option<Vec<(Move, SmithValue)>>,
}

impl Tablebase {
    /// Also computes the value of a lone component that needed only its outcome, if the limits allow.
    pub(crate) fn explain(
        &mut self,
        position: &Position,
        query: &Query,
        answer: &mut Answer,
    ) -> Result<Explanation> {
        if query.play == Play::Misere {
            let work = |oracle: &mut _, context: Context<'_>| {
                super::misere::explain(oracle, context, position, answer)
            };
            let quotient = self.with_context(query, work)?;
            return Ok(Explanation { quotient, ..Explanation::default() });
        }
        self.with_context(query, |oracle, context| {
            let components = position.components();
            let mut explanation = Explanation::default();
            if answer.smith_values.is_some() {
                if let [lone] = components {
                    explanation.smith_options =
                        if_known(smith_options(oracle, context, lone))?.flatten();
                }
                return Ok(explanation);
            }
            for (component, known) in
                components.iter().zip(&answer.components).take(SHOWN_COMPONENTS)
            {
                let is_alone = components.len() == 1;
                explanation.reasons.push(oracle.reason(
                    context,
                    component,
                    known.source,
                    is_alone,
                )?);
            }
            if let ([lone], Some(_)) = (components, answer.outcome) {
                if answer.value.is_none()
                    && let Some((value, source)) = if_known(oracle.value(context, lone))?
                {
                    (answer.value, answer.source) = (Some(value), answer.source.max(Some(source)));
                    answer.components[0].value = answer.value;
                    answer.components[0].source = answer.source;
                }
                let moves: Vec<Move> =
                    oracle.moves(context, lone)?.take(SHOWN_OPTIONS + 1).collect();
                if moves.len() <= SHOWN_OPTIONS && answer.value.is_some() {
                    let option = |step: Move| {
                        values_after(oracle, context, lone, &step).map(|values| (step, values))
                    };
                    explanation.options = if_known(moves.into_iter().map(option).collect())?;
                }
            }
            let winning = answer.moves.iter().flatten().find(|listed| listed.wins == Some(true));
            if let Some(listed) = winning.filter(|_| answer.value.is_some()) {
                let component = &components[listed.component];
                explanation.after_move =
                    if_known(values_after(oracle, context, component, &listed.step))?;
            }
            Ok(explanation)
        })
    }
}

/// `None` if there are too many moves to show.
fn smith_options(
    oracle: &mut Oracle,
    context: Context<'_>,
    component: &Component,
) -> Result<Option<Vec<(Move, SmithValue)>>> {
    let mut options = Vec::new();
    for step in oracle.moves(context, component)? {
        if options.len() == SHOWN_OPTIONS {
            return Ok(None);
        }
        let parts = component.after(&step);
        let values = parts.iter().map(|part| Ok(oracle.label(context, part)?.0.value));
        options.push((step, values.collect::<Result<Vec<_>>>()?.iter().sum()));
    }
    Ok(Some(options))
}

fn values_after(
    oracle: &mut Oracle,
    context: Context<'_>,
    component: &Component,
    step: &Move,
) -> Result<Vec<Nimber>> {
    component.after(step).iter().map(|part| Ok(oracle.value(context, part)?.0)).collect()
}
