//! Misère answers that `--save` keeps. Values do not add, so each is kept for its whole sum.

use super::solve;
use crate::base::error::Result;
use crate::engine::choose::{Judge, choose_moves};
use crate::engine::findings::read_moves;
use crate::engine::{Answer, Context, Gap, Judgement, MoveChoice, Query, Session, Source};
use crate::games::traits::Visit;
use crate::games::{Component, Move, Position};
use crate::store::codec::MoveRecords;
use crate::theory::{Outcome, Play};

/// The saved answer if that suffices, and otherwise a new one, which is noted for the next save.
pub fn answer(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    position.components().iter().try_for_each(Component::check_misere)?;
    let recalled = match recall(session, context, position, query)? {
        Some(whole) if whole.gap.is_none() => return Ok(whole),
        partial => partial,
    };
    let answer = solve(session, context, position, query)?;
    note(session, position, query, &answer);
    if session.findings.is_some() && answer.more_moves && answer.source != Some(Source::Formula) {
        // To give a cut list again, it must be known whether more winning moves follow.
        let move_limit = query.move_limit.map(|limit| limit.saturating_add(1));
        let further = Query { moves: MoveChoice::Winning, move_limit, ..query.clone() };
        let more = solve(session, context, position, &further)?;
        note(session, position, &further, &more);
    }
    Ok(recalled.filter(|_| answer.outcome.is_none()).unwrap_or(answer))
}

/// The stored answer, if there is one. It has a gap if it lacks moves that are asked for.
fn recall(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Option<Answer>> {
    let sum = position.components();
    let Some(record) = session.saved_misere(context, sum)? else { return Ok(None) };
    let mut judge =
        Recalled { position, winning: Vec::new(), is_whole: false, passed: 0, lacks_moves: false };
    if let Some(list) = record.lists.first()
        && let Some(winning) = read_moves(sum, list, context.budget)?
    {
        (judge.winning, judge.is_whole) = (winning, list.is_whole);
    }
    let stalling = position.stalling_move(context.budget)?;
    let mut answer = Answer::unknown(sum.len(), stalling.is_none());
    answer.set_outcome(Outcome::lost_if(record.is_lost), Source::Database);
    choose_moves(&mut judge, position, stalling, query, context.budget, &mut answer)?;
    Ok(Some(answer))
}

/// Notes an answer for the next save.
fn note(session: &mut Session, position: &Position, query: &Query, answer: &Answer) {
    let Some((findings, outcome)) = session.findings.as_mut().zip(answer.outcome) else { return };
    if answer.source == Some(Source::Formula) {
        return;
    }
    let list = answer.moves.as_ref().filter(|_| answer.gap.is_none()).map(|moves| {
        let winning = moves.iter().filter(|listed| listed.wins == Some(true));
        let moves = winning.map(|listed| (listed.component as u32, listed.step.to_string()));
        let is_whole = answer.ended
            || outcome == Outcome::P
            || query.moves != MoveChoice::Best && !answer.more_moves;
        MoveRecords { target: 0, is_whole, moves: moves.collect() }
    });
    findings.note(position.components(), Play::Misere, outcome.into(), list);
}

struct Recalled<'a> {
    position: &'a Position,
    /// The first winning moves, or all of them.
    winning: Vec<(usize, Move)>,
    is_whole: bool,
    /// How many of them a listing of all moves has come past.
    passed: usize,
    lacks_moves: bool,
}

impl Judge for Recalled<'_> {
    fn judge(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        let wins = match self.winning.get(self.passed) {
            Some((at, next)) => Some((*at, next) == (index, step)),
            None => self.is_whole.then_some(false),
        };
        self.passed += usize::from(wins == Some(true));
        self.lacks_moves |= wins.is_none();
        Ok(Judgement { wins, ..Judgement::UNKNOWN })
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
