//! Finding the values of one ruleset, by formula, from tables or by search.

use bytesize::ByteSize;

use super::{Builder, Context, Family, Source};
use crate::budget::Cost;
use crate::error::Result;
use crate::store::{Kind, Stored};
use crate::theory::cycles::Label;
use crate::theory::{Nimber, Outcome};

/// Takes a move, and says whether it wants more.
pub type Visit<'a, Step> = &'a mut dyn FnMut(Step) -> bool;

/// The theorem that an answer rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Completes "For this position, use ...".
    Formula(&'static str),
    /// Whole sentences about this very component.
    Argument(String),
}

/// Answers questions about one ruleset, and owns the caches that serve them.
///
/// A question that needs a search fails with the error of [`Context::allow_search`] if none may
/// start, and with [`Stop`](crate::Stop) at a limit. A probe is only ever given contexts with the
/// same files and the same sources.
pub trait Probe<F: Family>: Send {
    fn rules(&self) -> &F;

    fn value(&mut self, context: Context<'_>, state: &F::State) -> Result<(Nimber, Source)>;

    /// A family with a [cheap outcome](Family::HAS_CHEAP_OUTCOME) overrides this.
    fn outcome(&mut self, context: Context<'_>, state: &F::State) -> Result<(Outcome, Source)> {
        let (value, source) = self.value(context, state)?;
        Ok((value.outcome(), source))
    }

    /// The value if a table has it. It is shown beside a cheap outcome, since it costs nothing.
    fn stored_value(&mut self, _context: Context<'_>, _state: &F::State) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// Whether play can go on for ever. Some states may then have no [`value`](Self::value).
    fn has_cycle(&mut self, _context: Context<'_>) -> Result<bool> {
        Ok(false)
    }

    /// Smith's value, and the counter that shows progress. A game with a cycle overrides this.
    fn label(&mut self, context: Context<'_>, state: &F::State) -> Result<(Label, Source)> {
        let (value, source) = self.value(context, state)?;
        Ok((Label::from(value), source))
    }

    /// Visits, in order, the moves that leave this value.
    fn moves_to(
        &mut self,
        context: Context<'_>,
        state: &F::State,
        target: Nimber,
        visit: Visit<'_, F::Step>,
    ) -> Result<Source> {
        walk_moves_to(self, context, state, target, visit)
    }

    /// The legal moves, if the rules are in the database and not in the ruleset itself.
    fn stored_moves(
        &mut self,
        _context: Context<'_>,
        _state: &F::State,
    ) -> Result<Option<Vec<F::Step>>> {
        Ok(None)
    }

    /// The component with all that [`Family::moves`] needs, for a search of the whole game tree.
    fn load(&mut self, _context: Context<'_>, state: &F::State) -> Result<(F, F::State)> {
        Ok((self.rules().clone(), state.clone()))
    }

    /// Why the answer from this source is right. `is_alone` says that there is no other component.
    fn reason(
        &mut self,
        _context: Context<'_>,
        _state: &F::State,
        _source: Option<Source>,
        _is_alone: bool,
    ) -> Result<Option<Reason>> {
        Ok(None)
    }

    /// What a search would take that tells as much of the state as a table of this kind.
    /// `None` says that it would take as much as building that table.
    fn search_cost(&mut self, _state: &F::State, _kind: Kind) -> Option<Cost> {
        None
    }

    /// Stores the tables that its searches have computed, and lists them. What they do not cover
    /// is then saved as single positions.
    fn save(&mut self, _builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        Ok(Vec::new())
    }

    /// The memory that the results of its searches take. It is asked often, so it must be quick.
    fn memory(&self) -> ByteSize {
        ByteSize(0)
    }
}

/// Finds the moves to a value by looking up the value of each option.
pub fn walk_moves_to<F: Family>(
    probe: &mut (impl Probe<F> + ?Sized),
    context: Context<'_>,
    state: &F::State,
    target: Nimber,
    visit: Visit<'_, F::Step>,
) -> Result<Source> {
    let rules = probe.rules().clone();
    let mut source = Source::Formula;
    for (count, step) in (0..).zip(rules.moves(state)) {
        context.budget.check_at(count)?;
        let mut total = Nimber::ZERO;
        for part in rules.after(state, &step) {
            let (value, from) = probe.value(context, &part)?;
            (total, source) = (total + value, source.max(from));
        }
        if total == target && !visit(step) {
            break;
        }
    }
    Ok(source)
}
