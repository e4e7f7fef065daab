//! The work behind an answer, as a textbook would show it. This file finds the facts, and the
//! others word them.

mod cycles;
mod misere;
mod normal;

use super::words::{SHOWN_PARTS, rules};
use crate::base::error::Result;
use crate::engine::{Answer, Context, Lookup, Session, Source, quotient_work};
use crate::games::traits::{Question, Reason};
use crate::games::{Component, Move, Position};
use crate::theory::cycles::SmithValue;
use crate::theory::{Nimber, Play};

/// The mex is shown for a lone component with at most this many moves.
const SHOWN_OPTIONS: usize = 24;

/// What is being explained.
struct Case<'a> {
    position: &'a Position,
    answer: &'a Answer,
}

/// The facts behind an answer in normal play.
struct Working {
    /// For the first components.
    reasons: Vec<Option<Reason>>,
    /// Each move of a small lone component, with the values of what it leaves.
    options: Option<Vec<(Move, Vec<Nimber>)>>,
    /// The values of what the first winning move leaves.
    after_move: Option<Vec<Nimber>>,
}

/// It also finds the value of a lone component that needed only its outcome, if the limits allow.
pub fn explain(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    play: Play,
    answer: &mut Answer,
) -> Result<String> {
    let mut text = rules(position, play).join("\n") + "\n";
    let Some(position) = &Lookup::within_limits(session.attach(context, position))?.found() else {
        return Ok(text);
    };
    let written = if play == Play::Misere {
        let work = quotient_work(session, context, position, answer)?;
        misere::write(&mut text, &Case { position, answer }, work.as_ref())
    } else if let Some(values) = &answer.smith_values {
        let label =
            |part: &Component| Ok(session.label(context, part)?.found().map(|it| it.0.value));
        let sum = |(step, parts): (Move, Vec<SmithValue>)| (step, parts.iter().sum());
        let options: Option<Vec<_>> =
            options(position, context, label)?.map(|all| all.into_iter().map(sum).collect());
        cycles::explain(&mut text, &Case { position, answer }, values, options.as_deref())
    } else {
        let working = working(session, context, position, answer)?;
        normal::write(&mut text, &Case { position, answer }, &working)
    };
    written.expect("a string takes any text");
    Ok(text)
}

fn working(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    answer: &mut Answer,
) -> Result<Working> {
    let (components, mut reasons) = (position.components(), Vec::new());
    for (component, known) in components.iter().zip(&answer.components).take(SHOWN_PARTS) {
        reasons.push(if known.source == Some(Source::Period) {
            session
                .period_behind(context, component)?
                .and_then(|period| normal::period_argument(component, period))
        } else {
            component
                .reason()
                .filter(|_| components.len() == 1 || known.source == Some(Source::Formula))
        });
    }
    if let ([lone], Some(_), None) = (components, answer.outcome, answer.value) {
        let finding = session.find(context, lone, Question::Value)?;
        if let Some(value) = finding.fact.value() {
            (answer.value, answer.source) = (Some(value), answer.source.max(finding.source));
            (answer.components[0].value, answer.components[0].source) =
                (answer.value, answer.source);
        }
    }
    if answer.value.is_none() {
        return Ok(Working { reasons, options: None, after_move: None });
    }
    let mut value =
        |part: &Component| Ok(session.find(context, part, Question::Value)?.fact.value());
    let left = answer.first_winning_move().map(|it| components[it.component].after(&it.step));
    let after_move = left.map_or(Ok(None), |parts| of_each(&parts, &mut value))?;
    Ok(Working { reasons, after_move, options: options(position, context, value)? })
}

/// Each move, with the values of what it leaves.
type ValuedOptions<V> = Vec<(Move, Vec<V>)>;

/// The options of a lone component; `None` if there are too many to show, or if a value is unknown.
fn options<V>(
    position: &Position,
    context: Context<'_>,
    mut value: impl FnMut(&Component) -> Result<Option<V>>,
) -> Result<Option<ValuedOptions<V>>> {
    let [lone] = position.components() else { return Ok(None) };
    let moves: Result<Vec<Move>> = lone.moves(context.budget).take(SHOWN_OPTIONS + 1).collect();
    let moves = Lookup::within_limits(moves)?.found().filter(|moves| moves.len() <= SHOWN_OPTIONS);
    let option =
        |step: &Move| Ok(of_each(&lone.after(step), &mut value)?.map(|it| (step.clone(), it)));
    moves.map_or(Ok(None), |moves| of_each(&moves, option))
}

/// Something about each item; `None` as soon as that is unknown for one.
fn of_each<T, V>(items: &[T], find: impl FnMut(&T) -> Result<Option<V>>) -> Result<Option<Vec<V>>> {
    items.iter().map(find).map(Result::transpose).collect::<Option<Result<_>>>().transpose()
}
