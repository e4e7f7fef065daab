//! Looking one move ahead: what the known options of a component say of it. It never searches.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::games::{Component, Move, Oracle};
use crate::tables::{Context, Source, Visit};
use crate::theory::{Fact, Nimber, Outcome, Tally};

/// The most moves that one answer looks at, since a heap may have 2^63 of them.
const MOST_MOVES: u64 = 400_000;
/// It may follow a search that used up the time limit, so it has this much time of its own.
const MOST_TIME: Duration = Duration::from_millis(300);

/// What is known of a component, and where that came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    pub fact: Fact,
    pub source: Option<Source>,
}

impl From<(Nimber, Source)> for Finding {
    fn from((value, source): (Nimber, Source)) -> Self {
        Self { fact: Fact::Value(value), source: Some(source) }
    }
}

/// `None` for what is unknown within the limits.
pub fn if_known<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Stopped(_) | Error::Unknown(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// How much one answer has looked ahead.
#[derive(Default)]
pub struct Lookahead {
    moves: u64,
    started: Option<Instant>,
}

impl Lookahead {
    pub fn is_spent(&self) -> bool {
        self.moves >= MOST_MOVES
    }

    /// Counts a move, and says whether it may be looked at.
    fn spend(&mut self, step: &Move) -> bool {
        self.moves += 1;
        // A move that holds memory of its own may leave any number of components.
        if (self.moves % 256 == 1 || step.heap_bytes() > 0)
            && self.started.get_or_insert_with(Instant::now).elapsed() > MOST_TIME
        {
            self.moves = MOST_MOVES;
        }
        !self.is_spent()
    }

    /// What is known of the option that a move leaves, and whether the move wins beside the `rest`.
    pub fn judge(
        oracle: &mut Oracle,
        context: Context<'_>,
        component: &Component,
        step: &Move,
        rest: Tally,
    ) -> Result<(Finding, Option<bool>)> {
        let parts = component.after(step);
        let needs_value = parts.len() > 1 || rest.fact() != Fact::Value(Nimber::ZERO);
        let (mut option, mut whole, mut source) = (Tally::default(), rest, None);
        for part in &parts {
            let found = look_up(oracle, context.without_search(), part, needs_value)?;
            (option, whole) = (option.with(found.fact), whole.with(found.fact));
            source = source.max(found.source);
        }
        let wins = whole.fact().outcome().map(|outcome| outcome == Outcome::P);
        Ok((Finding { fact: option.fact(), source }, wins))
    }

    /// What its options say of a component, and whether one of its moves wins beside the `rest`.
    pub fn examine(
        &mut self,
        oracle: &mut Oracle,
        context: Context<'_>,
        component: &Component,
        rest: Tally,
        needs_only_outcome: bool,
    ) -> Result<(Finding, bool)> {
        let is_known_win = component.known_win().is_some();
        if is_known_win && rest.fact() == Fact::Value(Nimber::ZERO) {
            return Ok((Finding { fact: Fact::Won, source: Some(Source::Formula) }, true));
        }
        let (mut options, mut source, mut is_won, mut has_all) = (Vec::new(), None, false, true);
        let mut has_all_values = !needs_only_outcome;
        let Some(moves) = if_known(oracle.moves(context, component))? else {
            return Ok((Finding::default(), false));
        };
        for step in moves {
            has_all = (!is_won || has_all_values) && self.spend(&step);
            if !has_all {
                break;
            }
            let (option, wins) = Self::judge(oracle, context, component, &step, rest)?;
            options.push(option.fact);
            source = source.max(option.source);
            is_won |= wins == Some(true);
            has_all_values &= option.fact.value().is_some();
        }
        let fact = match Fact::from_options(&options, has_all) {
            Fact::Value(value) if needs_only_outcome => value.outcome().into(),
            fact => fact,
        };
        Ok((Finding { fact, source: source.or(Some(Source::Formula)) }, is_won))
    }

    /// Visits the moves that are known to win beside the `rest`. Gives what that rests on, and
    /// whether no move was passed over unjudged.
    pub fn winning_moves(
        &mut self,
        oracle: &mut Oracle,
        context: Context<'_>,
        component: &Component,
        rest: Tally,
        visit: Visit<'_, Move>,
    ) -> Result<(Option<Source>, bool)> {
        if rest.fact() == Fact::Unknown {
            return Ok((None, false));
        }
        let (mut source, mut is_whole, mut has_visited) = (None, true, false);
        // The moves that `examine` has seen must not count twice.
        *self = Self { moves: self.moves / 2, started: None };
        let Some(moves) = if_known(oracle.moves(context, component))? else {
            return Ok((None, false));
        };
        for step in moves {
            if !self.spend(&step) {
                is_whole = false;
                break;
            }
            let (option, wins) = Self::judge(oracle, context, component, &step, rest)?;
            is_whole &= wins.is_some();
            if wins == Some(true) {
                (source, has_visited) = (source.max(option.source), true);
                if !visit(step) {
                    break;
                }
            }
        }
        // A theorem may name a move that lies beyond all that could be looked at.
        if let Some(step) = component.known_win().and_then(|win| win.step)
            && !has_visited
            && rest.fact() == Fact::Value(Nimber::ZERO)
        {
            visit(step);
        }
        Ok((source, is_whole))
    }
}

/// What is known of one component without a search.
fn look_up(
    oracle: &mut Oracle,
    context: Context<'_>,
    component: &Component,
    needs_value: bool,
) -> Result<Finding> {
    let has_cheap_outcome = component.traits().has_cheap_outcome;
    if (needs_value || !has_cheap_outcome)
        && let Some(known) = if_known(oracle.value(context, component))?
    {
        return Ok(known.into());
    }
    if has_cheap_outcome
        && let Some((outcome, source)) = if_known(oracle.outcome(context, component))?
    {
        return Ok(Finding { fact: outcome.into(), source: Some(source) });
    }
    let won = |_| Finding { fact: Fact::Won, source: Some(Source::Formula) };
    Ok(component.known_win().map(won).unwrap_or_default())
}
