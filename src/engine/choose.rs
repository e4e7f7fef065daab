//! Choosing the moves that an answer lists, in normal and in misère play alike.

use bytesize::ByteSize;

use super::{Answer, Gap, ListedMove, MoveChoice, Order, Query};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::traits::Visit;
use crate::games::{Component, Move, Position};
use crate::theory::{Nimber, Outcome, Play};

/// What is known of the position that a move leaves.
#[derive(Clone, Copy)]
pub struct Judgement {
    pub wins: Option<bool>,
    pub draws: Option<bool>,
    pub value: Option<Nimber>,
}

impl Judgement {
    /// In a game without cycles.
    pub const UNKNOWN: Self = Self { wins: None, draws: Some(false), value: None };
    pub const LOSES: Self = Self { wins: Some(false), ..Self::UNKNOWN };
    pub const DRAWS: Self = Self { draws: Some(true), ..Self::LOSES };
    pub const WINS: Self = Self { wins: Some(true), value: Some(Nimber::ZERO), ..Self::UNKNOWN };
}

/// Knows which moves of one position win.
pub trait Judge {
    fn judge(&mut self, index: usize, step: &Move) -> Result<Judgement>;

    /// Judges a move that is known to lose, without a search.
    fn judge_losing(&mut self, _index: usize, _step: &Move) -> Result<Judgement> {
        Ok(Judgement::LOSES)
    }

    /// Visits, in order, the moves of a component that are known to win.
    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()>;

    /// Why a move has gone unjudged, if one has.
    fn take_gap(&mut self) -> Option<Gap>;
}

/// Fills in the moves of an answer that has its outcome, as far as that is known.
pub fn choose_moves(
    judge: &mut dyn Judge,
    position: &Position,
    stalling: Option<(usize, Move)>,
    query: &Query,
    budget: &Budget,
    answer: &mut Answer,
) -> Result<()> {
    let mut list = MoveList::new(position, query, budget);
    match (query.moves, answer.outcome) {
        (MoveChoice::None, _) | (MoveChoice::Best | MoveChoice::Winning, None) => return Ok(()),
        (MoveChoice::Winning, Some(Outcome::P)) => {}
        (MoveChoice::Best, Some(Outcome::P)) => {
            if let Some((index, step)) = stalling {
                let judgement = judge.judge_losing(index, &step)?;
                list.push(index, step, judgement);
            }
        }
        (MoveChoice::Best | MoveChoice::Winning, Some(Outcome::N)) => {
            list.add_winning(judge, position)?;
        }
        (MoveChoice::All, outcome)
            if query.order == Order::Usual || outcome == Some(Outcome::P) =>
        {
            for_moves(position, budget, |index, step| {
                let is_lost = outcome == Some(Outcome::P);
                let judge =
                    if is_lost { Judge::judge_losing } else { Judge::judge }(judge, index, &step);
                Ok(list.push(index, step, judge?))
            })?;
        }
        (MoveChoice::All, outcome) => list.add_best_first(judge, position, outcome)?,
    }
    list.finish(answer, position, judge.take_gap())
}

/// Visits every legal move, with the index of its component, while `visit` wants more.
fn for_moves(
    position: &Position,
    budget: &Budget,
    mut visit: impl FnMut(usize, Move) -> Result<bool>,
) -> Result<()> {
    for (index, component) in position.components().iter().enumerate() {
        for step in component.moves(budget) {
            if !visit(index, step?)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The moves so far, up to the query's limit and within its budget.
struct MoveList<'a> {
    moves: Vec<ListedMove>,
    /// The memory of the moves, with the room that their list has to grow.
    bytes: usize,
    /// The work since the budget was last checked.
    unchecked: usize,
    /// The work of one move, which is more in a large state.
    move_work: usize,
    query: &'a Query,
    limit: usize,
    budget: &'a Budget,
    is_cut: bool,
    stopped: Option<Stop>,
}

impl<'a> MoveList<'a> {
    fn new(position: &Position, query: &'a Query, budget: &'a Budget) -> Self {
        let limit = query.move_limit.unwrap_or(usize::MAX).max(1);
        let largest = position.components().iter().map(Component::state_bytes).max();
        Self {
            move_work: 1 + largest.unwrap_or(0) / 64,
            moves: Vec::new(),
            bytes: 0,
            unchecked: 0,
            query,
            limit,
            budget,
            is_cut: false,
            stopped: None,
        }
    }

    fn wants_more(&self) -> bool {
        !self.is_cut && (self.query.moves != MoveChoice::Best || self.moves.is_empty())
    }

    /// Says whether more are wanted.
    fn push(&mut self, component: usize, step: Move, judgement: Judgement) -> bool {
        self.is_cut = self.moves.len() == self.limit;
        if !self.is_cut {
            self.keep(component, step, judgement);
        }
        self.wants_more()
    }

    /// Adds a move whatever the limit, unless the budget has ended.
    fn keep(&mut self, component: usize, step: Move, judgement: Judgement) {
        let in_time = self.budget.check_if_due(&mut self.unchecked);
        self.stopped = in_time.and_then(|()| self.budget.fits(ByteSize(self.bytes as u64))).err();
        self.is_cut |= self.stopped.is_some();
        if self.stopped.is_none() {
            self.unchecked += self.move_work + step.heap_bytes() / 1024;
            self.bytes += 2 * size_of::<ListedMove>() + step.heap_bytes();
            let value = judgement.value.filter(|_| self.query.play == Play::Normal);
            self.moves.push(ListedMove::new(component, step, Judgement { value, ..judgement }));
        }
    }

    fn add_winning(&mut self, judge: &mut dyn Judge, position: &Position) -> Result<()> {
        for index in 0..position.components().len() {
            if self.wants_more() {
                judge.winning_moves(index, &mut |step| self.push(index, step, Judgement::WINS))?;
            }
        }
        Ok(())
    }

    /// The winning moves are asked for first, since they may lie anywhere among 2^63 others. Those
    /// are then judged in turn, until no later one could come before the limit.
    fn add_best_first(
        &mut self,
        judge: &mut dyn Judge,
        position: &Position,
        outcome: Option<Outcome>,
    ) -> Result<()> {
        if outcome == Some(Outcome::N) {
            self.add_winning(judge, position)?;
        }
        let has_every_win = outcome == Some(Outcome::N) && judge.take_gap().is_none();
        let best_to_come =
            match (position.components().iter().any(Component::has_cycle), has_every_win) {
                (true, _) => Standing::Draws,
                (false, false) => Standing::Unknown,
                (false, true) => Standing::Loses,
            };
        let (winning, mut passed) = (self.moves.len(), 0);
        let mut counts = [winning, 0, 0, 0];
        for_moves(position, self.budget, |index, step| {
            self.unchecked += self.move_work + step.heap_bytes() / 1024;
            self.stopped = self.stopped.or(self.budget.check_if_due(&mut self.unchecked).err());
            let ahead_of = |standing: Standing, counts: &[usize]| {
                counts[..=standing as usize].iter().sum::<usize>()
            };
            if self.stopped.is_some() || ahead_of(best_to_come, &counts) > self.limit || self.is_cut
            {
                return Ok(false);
            }
            let next = self.moves[..winning].get(passed);
            if next.is_some_and(|listed| (listed.component, &listed.step) == (index, &step)) {
                passed += 1;
                return Ok(true);
            }
            let judgement = if best_to_come == Standing::Loses {
                judge.judge_losing(index, &step)?
            } else {
                judge.judge(index, &step)?
            };
            let standing = Standing::of(judgement.wins, judgement.draws);
            if ahead_of(standing, &counts) <= self.limit {
                counts[standing as usize] += 1;
                self.keep(index, step, judgement);
            }
            Ok(true)
        })?;
        self.moves.sort_by_key(ListedMove::standing);
        self.is_cut |= self.moves.len() > self.limit || self.stopped.is_some();
        self.moves.truncate(self.limit);
        Ok(())
    }

    /// With a gap, some moves could not be judged.
    fn finish(self, answer: &mut Answer, position: &Position, mut gap: Option<Gap>) -> Result<()> {
        let lacks_moves = gap.is_some() && self.query.moves != MoveChoice::All;
        let has_moves = !self.moves.is_empty();
        if self.stopped.is_some() {
            gap = Some(Gap::about("the whole list of moves in", position, self.stopped));
        } else if self.query.moves == MoveChoice::Best && has_moves {
            // One winning move is all that was asked for, though an unjudged one may come first.
            gap = None;
        }
        answer.more_moves = self.is_cut || lacks_moves && has_moves;
        answer.moves = (has_moves || gap.is_none()).then_some(self.moves);
        answer.gap = answer.gap.take().or(gap);
        Ok(())
    }
}

/// The groups of [`Order::Best`], in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Wins,
    Draws,
    Unknown,
    Loses,
}

impl Standing {
    pub fn of(wins: Option<bool>, draws: Option<bool>) -> Self {
        match (wins, draws) {
            (Some(true), _) => Self::Wins,
            (_, Some(true)) => Self::Draws,
            (Some(false), Some(false)) => Self::Loses,
            _ => Self::Unknown,
        }
    }
}
