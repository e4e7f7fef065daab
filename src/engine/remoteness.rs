//! Answers that also say how long the game lasts, and whose best move is the fastest one.

use std::cmp::Reverse;

use bytesize::ByteSize;

use super::{
    Answer, Context, Gap, ListedMove, Lookup, MoveChoice, Order, Query, Session, Source, order,
};
use crate::base::error::Result;
use crate::games::traits::LoneRemoteness;
use crate::games::{Component, Move, Position, erase_remoteness, with_component};
use crate::theory::remoteness::NimRemoteness;
use crate::theory::{Nimber, Play, Remoteness};

/// To put the fastest moves first, so many are timed before the limit cuts their list.
const TIMED_MOVES: usize = 100_000;

enum Timing {
    Nim(NimRemoteness),
    /// The game's own way, for a component that is played alone.
    Lone(LoneRemoteness<Move>, Source),
    /// A search of the whole game tree, which the session remembers.
    Search,
}

struct Timer<'a> {
    session: &'a mut Session,
    context: Context<'a>,
    position: &'a Position,
    query: &'a Query,
    method: Timing,
}

/// Where the remoteness is out of reach, the answer keeps all that it has, and gains a gap.
pub fn answer(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let sorts = query.order == Order::Best && query.moves != MoveChoice::Best;
    let limit = query.move_limit.unwrap_or(usize::MAX).max(1);
    let longer = Query { move_limit: Some(limit.max(TIMED_MOVES)), ..query.clone() };
    let mut answer =
        order::answer(session, context, position, if sorts { &longer } else { query })?;
    if answer.verdict().is_some() {
        let timed = Timing::choose(session, context, position, query.play).and_then(|method| {
            let Some(method) = method else { return Ok(Lookup::Unknown(None)) };
            Timer { session, context, position, query, method }
                .fill_in(&mut answer)
                .map(Lookup::Found)
        });
        if let Lookup::Unknown(stop) = timed.or_else(Lookup::stopped_by)? {
            answer.gap.get_or_insert_with(|| Gap::about("the remoteness of", position, stop));
        }
    }
    if let Some(moves) = answer.moves.as_mut().filter(|_| sorts) {
        moves.sort_by_key(|listed| {
            let length = listed.remoteness.map(|remoteness| remoteness.0);
            let fastest_first = length.filter(|_| listed.wins == Some(true)).unwrap_or(u128::MAX);
            (listed.standing(), fastest_first, Reverse(length))
        });
        answer.more_moves |= moves.len() > limit;
        moves.truncate(limit);
    }
    Ok(answer)
}

impl Timing {
    /// `None` if it would take a search, and none is allowed.
    fn choose(
        session: &mut Session,
        context: Context<'_>,
        position: &Position,
        play: Play,
    ) -> Result<Option<Self>> {
        let components = position.components();
        if let Some(heaps) = components.iter().map(Component::nim_heap).collect() {
            return Ok(Some(Self::Nim(NimRemoteness::new(heaps, play))));
        }
        let lone = if let ([lone], Play::Normal) = (components, play) { Some(lone) } else { None };
        if let Some(own) = lone.and_then(Component::remoteness_by_formula) {
            return Ok(Some(Self::Lone(own, Source::Formula)));
        }
        if !context.may_search() {
            return Ok(None);
        }
        context.begin_search()?;
        let Some(lone) = lone else { return Ok(Some(Self::Search)) };
        let own = with_component!(lone, |rules, state| {
            let own = session.ask(rules, context, |evaluator, context| {
                evaluator.searcher().remoteness(state, context.budget)
            })?;
            own.map(|own| erase_remoteness(rules, own))
        });
        Ok(Some(own.map_or(Self::Search, |own| Self::Lone(own, Source::Search))))
    }
}

impl Timer<'_> {
    fn fill_in(&mut self, answer: &mut Answer) -> Result<()> {
        let (remoteness, source) = match &self.method {
            Timing::Nim(nim) => (Some(nim.remoteness()), Source::Formula),
            Timing::Lone(own, source) => (Some(own.remoteness), *source),
            Timing::Search => (self.search(self.position.components())?, Source::Search),
        };
        (answer.remoteness, answer.source) = (remoteness, answer.source.max(Some(source)));
        let leads = self.query.moves == MoveChoice::Best
            || self.query.order == Order::Best && answer.more_moves;
        if let (true, Some(remoteness), Some(moves)) = (leads, remoteness, &mut answer.moves) {
            self.lead_with_best_move(remoteness, moves)?;
        }
        for ListedMove { component, step, remoteness, .. } in answer.moves.iter_mut().flatten() {
            *remoteness = self.after(*component, step)?;
        }
        Ok(())
    }

    /// Makes sure that a list which starts with a move of the best group holds the best move.
    fn lead_with_best_move(
        &mut self,
        remoteness: Remoteness,
        moves: &mut Vec<ListedMove>,
    ) -> Result<()> {
        let Some(usual) = moves.first().cloned() else { return Ok(()) };
        let after_usual = self.after(usual.component, &usual.step)?;
        if self.query.keeps_usual_move && after_usual.is_some_and(|it| remoteness.is_kept_by(it)) {
            return Ok(());
        }
        let Some((component, step)) = self.best_move(remoteness)? else { return Ok(()) };
        if moves.iter().all(|listed| (listed.component, &listed.step) != (component, &step)) {
            // It wins or loses as the usual move does.
            let value = usual.value.filter(|_| usual.wins == Some(true));
            if self.query.moves == MoveChoice::Best {
                moves.clear();
            }
            moves.push(ListedMove { component, step, value, ..usual });
        }
        Ok(())
    }

    fn search(&mut self, sum: &[Component]) -> Result<Option<Remoteness>> {
        let others = self.session.memory().0 - self.session.remoteness.memory().0;
        let budget = self.context.budget.less_memory(ByteSize(others));
        self.session.remoteness.remoteness(sum, self.query.play, &budget)
    }

    /// The remoteness of what a move leaves; `None` for a draw.
    fn after(&mut self, index: usize, step: &Move) -> Result<Option<Remoteness>> {
        self.context.budget.check_limits()?;
        Ok(match &self.method {
            Timing::Nim(nim) => {
                let left = self.position.components()[index].after(step)[0].nim_heap();
                left.map(|rest| nim.after(index, rest))
            }
            Timing::Lone(own, _) => Some((own.after)(step)),
            Timing::Search => self.search(&self.position.components_after(index, step))?,
        })
    }

    /// The first of the fastest wins, or of the longest resistances.
    fn best_move(&mut self, remoteness: Remoteness) -> Result<Option<(usize, Move)>> {
        let components = self.position.components();
        match &self.method {
            Timing::Nim(nim) => {
                let Some((index, rest)) = nim.best_move() else { return Ok(None) };
                // A Nim heap's value is its size, so this finds the move without a walk.
                let mut best = None;
                self.session.moves_to(
                    self.context,
                    &components[index],
                    Nimber(rest.0),
                    &mut |step| {
                        best = Some((index, step));
                        false
                    },
                )?;
                Ok(best)
            }
            Timing::Lone(own, _) => Ok(own.best.clone().map(|step| (0, step))),
            Timing::Search => {
                for (index, component) in components.iter().enumerate() {
                    for step in component.moves(self.context.budget) {
                        let step = step?;
                        if self.after(index, &step)?.is_some_and(|it| remoteness.is_kept_by(it)) {
                            return Ok(Some((index, step)));
                        }
                    }
                }
                Ok(None)
            }
        }
    }
}
