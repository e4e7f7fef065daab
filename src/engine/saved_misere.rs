//! Misère answers that `--save` keeps. Values do not add, so each is kept for its whole sum.

use super::choose::{Judge, choose_moves};
use super::{Answer, MoveChoice, Query, misere};
use crate::error::Result;
use crate::games::saved::{move_records, read_moves};
use crate::games::{Move, Oracle, Position};
use crate::ops::Gap;
use crate::tables::{Context, Source, Steps, Visit};
use crate::theory::{Nimber, Outcome, Play};

/// The saved answer if that suffices, and otherwise a new one, which is noted for the next save.
pub fn answer(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let recalled = match recall(oracle, context, position, query)? {
        Some(whole) if whole.gap.is_none() => return Ok(whole),
        partial => partial,
    };
    let answer = misere::answer(oracle, context, position, query)?;
    note(oracle, position, query, &answer);
    if oracle.journal.is_some() && answer.more_moves && answer.source != Some(Source::Formula) {
        // To give a cut list again, it must be known whether more winning moves follow.
        let move_limit = query.move_limit.map(|limit| limit.saturating_add(1));
        let further = Query { moves: MoveChoice::Winning, move_limit, ..*query };
        let more = misere::answer(oracle, context, position, &further)?;
        note(oracle, position, &further, &more);
    }
    Ok(recalled.filter(|_| answer.outcome.is_none()).unwrap_or(answer))
}

/// The stored answer, if there is one. It has a gap if it lacks moves that are asked for.
fn recall(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Option<Answer>> {
    let components = position.components();
    let Some(record) = oracle.saved.find(context, components, Play::Misere)? else {
        return Ok(None);
    };
    let list =
        record.lists.first().and_then(|list| Some((read_moves(components, list)?, list.is_whole)));
    let (winning, is_whole) = list.unwrap_or_default();
    let stalling = oracle.stalling_move(context, components)?;
    let mut answer = Answer::unknown(components.len(), stalling.is_none());
    answer.outcome = Some(Outcome::lost_if(record.is_lost));
    answer.source = Some(Source::Database);
    answer.components.iter_mut().for_each(|component| component.source = Some(Source::Database));
    let mut judge = Recalled { position, winning, is_whole, passed: 0, lacks_moves: false };
    choose_moves(&mut judge, position, stalling, query, context.budget, &mut answer)?;
    Ok(Some(answer))
}

/// Notes an answer for the next save.
fn note(oracle: &mut Oracle, position: &Position, query: &Query, answer: &Answer) {
    let Some((journal, outcome)) = oracle.journal.as_mut().zip(answer.outcome) else { return };
    if answer.source == Some(Source::Formula) {
        return;
    }
    let list = answer.moves.as_ref().filter(|_| answer.gap.is_none()).map(|moves| {
        let winning = moves.iter().filter(|listed| listed.wins == Some(true));
        let is_whole = answer.ended
            || outcome == Outcome::P
            || query.moves != MoveChoice::Best && !answer.more_moves;
        move_records(Nimber::ZERO, is_whole, winning.map(|listed| (listed.component, &listed.step)))
    });
    journal.note(position.components(), Play::Misere, outcome.into(), list);
}

struct Recalled<'a> {
    position: &'a Position,
    /// The first winning moves, or all of them.
    winning: Vec<(usize, Move)>,
    is_whole: bool,
    /// How many of them the listing has come past.
    passed: usize,
    lacks_moves: bool,
}

impl<'a> Judge<'a> for Recalled<'a> {
    fn moves(&mut self, index: usize) -> Result<Steps<'a, Move>> {
        Ok(self.position.components()[index].moves())
    }

    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        let Some((at, next)) = self.winning.get(self.passed) else {
            self.lacks_moves |= !self.is_whole;
            return Ok(self.is_whole.then_some(false));
        };
        let wins = (*at, next) == (index, step);
        self.passed += usize::from(wins);
        Ok(Some(wins))
    }

    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        while let Some((_, step)) = self.winning.get(self.passed).filter(|(at, _)| *at == index) {
            self.passed += 1;
            if !visit(step.clone()) {
                return Ok(());
            }
        }
        self.lacks_moves |= !self.is_whole && self.passed == self.winning.len();
        Ok(())
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.lacks_moves.then(|| Gap::about("the list of winning moves in", self.position, None))
    }
}
