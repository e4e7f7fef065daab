//! Which moves win in normal play: those that a component's game lists, or else those that a look
//! ahead can judge.

use super::Sum;
use crate::base::error::Result;
use crate::engine::choose::Judge;
use crate::engine::evaluator::Resuming;
use crate::engine::lookahead::find_option;
use crate::engine::{Effort, Finding, Gap, Judgement, Lookup, MoveChoice};
use crate::games::Move;
use crate::games::traits::{OutcomeCost, Question, Visit};
use crate::theory::Nimber;

/// With winning moves that take more memory than this, each move is judged on its own.
const MOST_WINNING_BYTES: usize = 1 << 16;

impl Sum<'_> {
    /// Asks the component's own game for its winning moves. Gives the gap if it does not know them.
    fn ask_for_winning_moves(
        &mut self,
        index: usize,
        visit: Visit<'_, Move>,
    ) -> Result<Option<Gap>> {
        let target = self.rest(index).fact().value();
        let (unknown, stop) = match (target, self.first_unknown) {
            (None, Some(first)) => (first, self.findings[first].stop),
            (None, None) => (index, None),
            // The search for its value has just failed, and this one would be the same.
            (_, Some(first)) if first == index && self.findings[index].stop.is_some() => {
                (index, self.findings[index].stop)
            }
            (Some(target), _) => {
                match self.session.moves_to(self.context, self.component(index), target, visit)? {
                    Lookup::Found(source) => {
                        self.findings[index].source = self.findings[index].source.max(Some(source));
                        return Ok(None);
                    }
                    Lookup::Unknown(stop) => (index, stop),
                }
            }
        };
        let question =
            if target == Some(Nimber::ZERO) { Question::OUTCOME } else { Question::Value };
        let what = if self.query.moves == MoveChoice::Best {
            "the winning move in"
        } else {
            "the list of winning moves in"
        };
        self.gap(what, unknown, stop, question).map(Some)
    }

    /// Whether a move is among its component's winning moves, if the game lists them all at once.
    fn is_listed_as_winning(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        if self.winning.as_ref().is_none_or(|(listed, _)| *listed != index) {
            let (mut winning, mut bytes) = (Vec::new(), 0);
            let gap = self.ask_for_winning_moves(index, &mut |step| {
                bytes += size_of::<Move>() + step.heap_bytes();
                winning.push(step);
                bytes <= MOST_WINNING_BYTES
            })?;
            let is_whole = gap.is_none() && bytes <= MOST_WINNING_BYTES;
            self.winning = Some((index, is_whole.then_some(winning)));
        }
        Ok(self.winning.as_ref().and_then(|(_, winning)| Some(winning.as_ref()?.contains(step))))
    }

    /// What is known of the whole position that a move leaves, with this effort.
    fn after(&mut self, index: usize, step: &Move, effort: Effort) -> Result<Finding> {
        let (context, component) = (self.context.with(effort), self.component(index));
        let option = find_option(self.session, context, component, step, Question::Value)?;
        Ok(Finding { fact: self.rest(index).with(option.fact).fact(), ..option })
    }

    /// The effort with which the values of a component's options are at hand.
    fn at_hand(&mut self, index: usize) -> Result<Effort> {
        let is_recalled = self.findings[index].is_searched
            && self.question == Question::Value
            && self.session.search_values_options(self.context, self.component(index))?;
        Ok(if is_recalled { Effort::Recall } else { Effort::Stored })
    }
}

impl Judge for Sum<'_> {
    fn judge(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        let has_failed = self.move_gap.is_some() || self.first_unknown.is_some();
        let mut effort = self.context.effort;
        if has_failed {
            effort = effort.min(Effort::Recall);
        }
        if self.component(index).outcome_cost() != OutcomeCost::SameAsValue {
            match self.is_listed_as_winning(index, step)? {
                Some(true) => return Ok(Judgement::WINS),
                Some(false) => return self.judge_losing(index, step),
                None => effort = effort.min(Effort::Recall),
            }
        }
        let after = self.after(index, step, effort)?;
        let wins = after.fact.equals(Nimber::ZERO);
        if wins.is_none() && self.move_gap.is_none() {
            let gap = self.ask_for_winning_moves(index, &mut |_| true)?;
            let own = |sum: &mut Self| {
                sum.gap("the result of a move in", index, after.stop, Question::Value)
            };
            self.move_gap = Some(gap.map_or_else(|| own(self), Ok)?);
        }
        Ok(Judgement { wins, value: after.fact.value(), ..Judgement::UNKNOWN })
    }

    fn judge_losing(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        if self.query.outcome_only {
            return Ok(Judgement::LOSES);
        }
        let effort = self.at_hand(index)?;
        Ok(Judgement { value: self.after(index, step, effort)?.fact.value(), ..Judgement::LOSES })
    }

    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        let (component, rest) = (self.component(index), self.rest(index));
        // A value with the XOR's top bit can always be lowered to its target, so the best move is
        // sought only there.
        let values = rest.fact().value().zip(self.findings[index].fact.value());
        if self.query.moves == MoveChoice::Best && values.is_some_and(|(target, own)| target >= own)
        {
            return Ok(());
        }
        let mut visitor = Resuming::new(visit);
        let Some(gap) = self.ask_for_winning_moves(index, &mut visitor.again())? else {
            return Ok(());
        };
        let visit = &mut visitor.again();
        let (source, is_whole) =
            self.lookahead.winning_moves(self.session, self.context, component, rest, visit)?;
        self.findings[index].source = self.findings[index].source.max(source);
        if !is_whole {
            self.move_gap.get_or_insert(gap);
        }
        Ok(())
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.move_gap.take()
    }
}
