//! Answers for sums in which some game has a cycle, so that play may go on for ever.
//!
//! The components' values are Smith's. Those of the games without a cycle are all finite.

mod judge;
#[cfg(test)]
mod tests;

use self::judge::SumJudge;
use super::choose::{Judge, choose_moves};
use super::{Answer, Context, Effort, Judgement, ListedMove, MoveChoice, Query, Session};
use crate::base::error::{Error, Result};
use crate::games::Position;
use crate::theory::cycles::{LazySum, SmithValue, Verdict};
use crate::theory::{Nimber, Play};

pub fn answer(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    if query.play == Play::Misere {
        return Err(Error::input("misère play is not solved for a graph with a cycle"));
    }
    // Some sums are drawn whatever the other components are, and those need no search.
    let answer = answer_in(session, context.with(Effort::Stored), position, query)?;
    if answer.gap.is_some() && context.may_search() {
        return answer_in(session, context, position, query);
    }
    Ok(answer)
}

fn answer_in(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let components = position.components();
    let stalling = position.stalling_move(context.budget)?;
    let mut answer = Answer::unknown(components.len(), stalling.is_none());
    let mut judge = SumJudge::new(session, context, position);
    let values = judge.evaluate()?;
    let zero = SmithValue::Finite(Nimber::ZERO);
    let terms = values.iter().map(|value| value.as_ref().unwrap_or(&zero));
    let total = LazySum::of(terms.clone());
    let verdict = verdict_of(total, judge.unknown > 0);
    if verdict.is_some() {
        answer.value = total.finite();
        answer.finite_options = total.value().finite_options().map(<[Nimber]>::to_vec);
    }
    answer.outcome = verdict.and_then(Verdict::outcome);
    answer.is_draw = verdict == Some(Verdict::Draw);
    answer.gap = judge.lacks.clone().filter(|_| verdict.is_none());

    judge.others = LazySum::of_the_others(terms).collect();
    match (query.moves, verdict) {
        (MoveChoice::Best, Some(verdict @ (Verdict::Win | Verdict::Draw))) => {
            let is_won = verdict == Verdict::Win;
            let best = if is_won { judge.win(&values)? } else { judge.draw(&values)? };
            match best {
                Some((index, step)) => {
                    let judgement = if is_won { Judgement::WINS } else { Judgement::DRAWS };
                    answer.moves = Some(vec![ListedMove::new(index, step, judgement)]);
                }
                None => answer.gap = judge.take_gap(),
            }
        }
        (MoveChoice::Winning, Some(Verdict::Draw)) => answer.moves = Some(Vec::new()),
        _ => choose_moves(&mut judge, position, stalling, query, context.budget, &mut answer)?,
    }
    for ((known, value), source) in answer.components.iter_mut().zip(&values).zip(&judge.sources) {
        (known.value, known.source) = (value.as_ref().and_then(SmithValue::finite), *source);
    }
    answer.source = verdict.and(judge.sources.into_iter().flatten().max());
    answer.smith_values = Some(values);
    Ok(answer)
}

/// The verdict on a sum, to which some unknown values may still have to be added.
fn verdict_of(sum: LazySum<'_>, lacks_terms: bool) -> Option<Verdict> {
    (!lacks_terms || sum.is_always_drawn()).then(|| sum.verdict())
}
