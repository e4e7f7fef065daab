//! Choosing the moves that an answer lists, in normal and in misère play alike.

use bytesize::ByteSize;

use super::{Answer, ListedMove, MoveChoice, Query};
use crate::budget::{Budget, Stop};
use crate::error::Result;
use crate::games::{Move, Position};
use crate::ops::Gap;
use crate::tables::{Steps, Visit};
use crate::theory::Outcome;

/// Knows which moves of one position win.
pub trait Judge<'a> {
    /// Every legal move of a component.
    fn moves(&mut self, index: usize) -> Result<Steps<'a, Move>>;

    /// Whether a move wins; `None` if that is not known.
    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>>;

    /// Visits, in order, the moves of a component that are known to win.
    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()>;

    /// Why a move has gone unjudged, if one has.
    fn take_gap(&mut self) -> Option<Gap>;
}

/// Fills in the moves of an answer that has its outcome, as far as that is known.
pub fn choose_moves<'a>(
    judge: &mut impl Judge<'a>,
    position: &Position,
    stalling: Option<(usize, Move)>,
    query: &Query,
    budget: &Budget,
    answer: &mut Answer,
) -> Result<()> {
    let mut list = MoveList::new(query, budget);
    let indices = 0..position.components().len();
    match (query.moves, answer.outcome) {
        (MoveChoice::None, _) | (MoveChoice::Best | MoveChoice::Winning, None) => return Ok(()),
        (MoveChoice::Winning, Some(Outcome::P)) => {}
        (MoveChoice::Best, Some(Outcome::P)) => {
            if let Some((index, step)) = stalling {
                list.push(index, step, Some(false));
            }
        }
        (MoveChoice::Best | MoveChoice::Winning, Some(Outcome::N)) => {
            for index in indices {
                if list.wants_more() {
                    judge.winning_moves(index, &mut |step| list.push(index, step, Some(true)))?;
                }
            }
        }
        (MoveChoice::All, outcome) => {
            'listing: for index in indices {
                for step in judge.moves(index)? {
                    let is_lost = outcome == Some(Outcome::P);
                    let wins = if is_lost { Some(false) } else { judge.wins(index, &step)? };
                    if !list.push(index, step, wins) {
                        break 'listing;
                    }
                }
            }
        }
    }
    list.finish(answer, position, judge.take_gap())
}

/// The moves so far, up to the query's limit and within its budget.
struct MoveList<'a> {
    moves: Vec<ListedMove>,
    /// The memory of the moves, with the room that their list has to grow.
    bytes: usize,
    /// The work since the budget was last checked.
    unchecked: usize,
    choice: MoveChoice,
    limit: usize,
    budget: &'a Budget,
    is_cut: bool,
    stopped: Option<Stop>,
}

impl<'a> MoveList<'a> {
    fn new(query: &Query, budget: &'a Budget) -> Self {
        let limit = query.move_limit.unwrap_or(usize::MAX).max(1);
        let (moves, choice) = (Vec::new(), query.moves);
        Self { moves, bytes: 0, unchecked: 0, choice, limit, budget, is_cut: false, stopped: None }
    }

    fn wants_more(&self) -> bool {
        !self.is_cut && (self.choice != MoveChoice::Best || self.moves.is_empty())
    }

    /// Says whether more are wanted.
    fn push(&mut self, component: usize, step: Move, wins: Option<bool>) -> bool {
        let in_time = self.budget.check_if_due(&mut self.unchecked);
        self.stopped = in_time.and_then(|()| self.budget.fits(ByteSize(self.bytes as u64))).err();
        self.is_cut = self.moves.len() == self.limit || self.stopped.is_some();
        if !self.is_cut {
            self.bytes += 2 * size_of::<ListedMove>() + step.heap_bytes();
            self.unchecked += 1 + step.heap_bytes() / 1024;
            self.moves.push(ListedMove::new(component, step, wins));
        }
        self.wants_more()
    }

    /// With a gap, some moves could not be judged.
    fn finish(self, answer: &mut Answer, position: &Position, mut gap: Option<Gap>) -> Result<()> {
        let lacks_moves = gap.is_some() && self.choice != MoveChoice::All;
        let has_moves = !self.moves.is_empty();
        if let Some(stop) = self.stopped {
            gap = Some(Gap::left_by(stop.into(), "the whole list of moves in", position)?);
        } else if self.choice == MoveChoice::Best && has_moves {
            // One winning move is all that was asked for, though an unjudged one may come first.
            gap = None;
        }
        answer.more_moves = self.is_cut || lacks_moves && has_moves;
        answer.moves = (has_moves || gap.is_none()).then_some(self.moves);
        answer.gap = answer.gap.take().or(gap);
        Ok(())
    }
}
