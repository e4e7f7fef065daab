//! Adding to an answer how long the game lasts, and making its best move the fastest one.

use super::{Answer, ListedMove, MoveChoice, Query};
use crate::error::Result;
use crate::games::{AnyGame, Component, Move, Oracle, Position};
use crate::ops::Gap;
use crate::tables::{Context, LoneRemoteness, Source};
use crate::theory::remoteness::NimRemoteness;
use crate::theory::{Nimber, Play, Remoteness, Solver};

enum Method {
    Nim(NimRemoteness),
    /// The family's own way, for a component that is played alone.
    Lone(LoneRemoteness<Move>),
    /// With the components as the solver needs them.
    Search(Box<Solver<AnyGame>>, Vec<Component>),
}

struct Finder<'a> {
    context: Context<'a>,
    components: &'a [Component],
    play: Play,
    method: Method,
}

/// Where the remoteness is out of reach, the answer keeps all that it has, and gains a gap.
pub fn add(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    query: &Query,
    answer: &mut Answer,
) -> Result<()> {
    if answer.verdict().is_none() {
        return Ok(());
    }
    let finder = Finder::new(oracle, context, position.components(), query.play);
    if let Err(error) = finder.and_then(|mut finder| finder.fill_in(oracle, query, answer)) {
        let gap = Gap::left_by(error, "the remoteness of", position)?;
        answer.gap.get_or_insert(gap);
    }
    Ok(())
}

impl<'a> Finder<'a> {
    fn new(
        oracle: &mut Oracle,
        context: Context<'a>,
        components: &'a [Component],
        play: Play,
    ) -> Result<Self> {
        let method = if let Some(heaps) = components.iter().map(Component::nim_heap).collect() {
            Method::Nim(NimRemoteness::new(heaps, play))
        } else if let ([lone], Play::Normal) = (components, play)
            && let Some(own) = lone.lone_remoteness(context)?
        {
            Method::Lone(own)
        } else {
            context.allow_search()?;
            let sum = components.iter().map(|component| oracle.load(context, component));
            Method::Search(Box::new(Solver::new(AnyGame)), sum.collect::<Result<_>>()?)
        };
        Ok(Self { context, components, play, method })
    }

    fn fill_in(&mut self, oracle: &mut Oracle, query: &Query, answer: &mut Answer) -> Result<()> {
        let (remoteness, source) = match &mut self.method {
            Method::Nim(nim) => (Some(nim.remoteness()), Source::Formula),
            Method::Lone(own) => (Some(own.remoteness), own.source),
            Method::Search(solver, sum) => {
                (solver.remoteness_within(sum, self.play, self.context.budget)?, Source::Search)
            }
        };
        (answer.remoteness, answer.source) = (remoteness, answer.source.max(Some(source)));
        if let (MoveChoice::Best, Some(remoteness), Some([best])) =
            (query.moves, remoteness, answer.moves.as_deref_mut())
        {
            let usual = self.after(best.component, &best.step)?;
            let is_kept =
                query.keeps_usual_move && usual.is_some_and(|after| remoteness.is_kept_by(after));
            if !is_kept && let Some(fastest) = self.best_move(oracle, remoteness)? {
                // It wins or loses as the move that it replaces does.
                (best.component, best.step) = fastest;
            }
        }
        for ListedMove { component, step, remoteness, .. } in answer.moves.iter_mut().flatten() {
            *remoteness = self.after(*component, step)?;
        }
        Ok(())
    }

    /// The remoteness of what a move leaves; `None` for a draw.
    fn after(&mut self, index: usize, step: &Move) -> Result<Option<Remoteness>> {
        let budget = self.context.budget;
        budget.check()?;
        Ok(match &mut self.method {
            Method::Nim(nim) => {
                self.components[index].after(step)[0].nim_heap().map(|rest| nim.after(index, rest))
            }
            Method::Lone(own) => Some((own.after)(step)),
            Method::Search(solver, sum) => {
                let after = [&sum[..index], &sum[index].after(step), &sum[index + 1..]].concat();
                solver.remoteness_within(&after, self.play, budget)?
            }
        })
    }

    /// The first of the fastest wins, or of the longest resistances.
    fn best_move(
        &mut self,
        oracle: &mut Oracle,
        remoteness: Remoteness,
    ) -> Result<Option<(usize, Move)>> {
        match &self.method {
            Method::Nim(nim) => {
                let Some((index, rest)) = nim.best_move() else { return Ok(None) };
                // A Nim heap's value is its size, so this finds the move without a walk.
                let mut best = None;
                oracle.moves_to(
                    self.context,
                    &self.components[index],
                    Nimber(rest.0),
                    &mut |step| {
                        best = Some((index, step));
                        false
                    },
                )?;
                Ok(best)
            }
            Method::Lone(own) => Ok(own.best.clone().map(|step| (0, step))),
            Method::Search(..) => {
                for (index, component) in self.components.iter().enumerate() {
                    for step in oracle.moves(self.context, component)? {
                        if self
                            .after(index, &step)?
                            .is_some_and(|after| remoteness.is_kept_by(after))
                        {
                            return Ok(Some((index, step)));
                        }
                    }
                }
                Ok(None)
            }
        }
    }
}
