//! Which moves win in normal play: those that a component's game lists, or else those that a look
//! ahead can judge.

use super::{Normal, Unknown};
use crate::engine::MoveChoice;
use crate::engine::choose::Judge;
use crate::engine::lookahead::Lookahead;
use crate::error::Result;
use crate::games::Move;
use crate::ops::gap::{Gap, limit_behind};
use crate::store::Kind;
use crate::tables::{Steps, Visit};
use crate::theory::Nimber;

impl Normal<'_> {
    /// Asks the component's own game for its winning moves. Gives the gap if it does not know them.
    fn ask_for_winning_moves(
        &mut self,
        index: usize,
        visit: Visit<'_, Move>,
    ) -> Result<Option<Gap>> {
        let target = self.rest(index).fact().value();
        let unknown = match (target, self.first_unknown) {
            (None, first) => first.unwrap_or(Unknown { index, stop: None }),
            // The search for its value has just failed, and this one would be the same.
            (_, Some(first)) if first.index == index && self.context.may_search() => first,
            (Some(target), _) => {
                match self.oracle.moves_to(self.context, self.component(index), target, visit) {
                    Ok(source) => {
                        let known = &mut self.findings[index].source;
                        *known = (*known).max(Some(source));
                        return Ok(None);
                    }
                    Err(error) => Unknown { index, stop: limit_behind(error)? },
                }
            }
        };
        let kind = if target == Some(Nimber::ZERO) { Kind::PPositions } else { Kind::Values };
        let what = if self.query.moves == MoveChoice::Best {
            "the winning move in"
        } else {
            "the list of winning moves in"
        };
        Ok(Some(self.gap(unknown, what, kind)))
    }
}

impl<'a> Judge<'a> for Normal<'a> {
    fn moves(&mut self, index: usize) -> Result<Steps<'a, Move>> {
        self.oracle.moves(self.context, self.component(index))
    }

    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        let (component, rest) = (self.component(index), self.rest(index));
        let mut gap = None;
        if component.traits().has_cheap_outcome
            && self.winning.as_ref().is_none_or(|(at, _)| *at != index)
        {
            let mut winning = Vec::new();
            gap = self.ask_for_winning_moves(index, &mut |step| {
                winning.push(step);
                true
            })?;
            self.winning = Some((index, gap.is_none().then_some(winning)));
        }
        if let Some((_, Some(winning))) = self.winning.as_ref().filter(|(at, _)| *at == index) {
            return Ok(Some(winning.contains(step)));
        }
        let (_, wins) = Lookahead::judge(self.oracle, self.context, component, step, rest)?;
        if wins.is_none() && self.move_gap.is_none() {
            self.move_gap = match gap {
                None => self.ask_for_winning_moves(index, &mut |_| false)?,
                known => known,
            };
        }
        Ok(wins)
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
        let mut visited = 0;
        let gap = self.ask_for_winning_moves(index, &mut |step| {
            visited += 1;
            visit(step)
        })?;
        let Some(gap) = gap else { return Ok(()) };
        let mut is_whole = false;
        if visited == 0 {
            let source;
            (source, is_whole) =
                self.lookahead.winning_moves(self.oracle, self.context, component, rest, visit)?;
            self.findings[index].source = self.findings[index].source.max(source);
        }
        if !is_whole {
            self.move_gap.get_or_insert(gap);
        }
        Ok(())
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.move_gap.take()
    }
}
