//! The solver that any ranking gives: the mex of each state's options, in rank order.

use bytesize::ByteSize;

use crate::base::budget::{Budget, Cost};
use crate::base::error::{Error, Result};
use crate::games::traits::{Estimate, Game, Ranks, SharedKnown, Sink, Stretch, TableSolver};
use crate::notation::Bound;
use crate::theory::value_set::ValueSet;
use crate::theory::{Index, Kind, Periodicity};

pub struct MexSolver<'a, G>(pub &'a G);

impl<G: Game> MexSolver<'_, G> {
    fn extent(&self, bound: Bound) -> Index {
        self.0.extras().ranking.and_then(|ranking| ranking.extent(bound)).unwrap_or(Index::MAX)
    }
}

impl<G: Game> TableSolver for MexSolver<'_, G> {
    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let states = self.extent(bound);
        Ok(Estimate {
            cost: Cost::new(4.0 * states as f64, 2e-8 * states as f64),
            file: ByteSize(states),
        })
    }

    fn solve(
        &self,
        kind: Kind,
        bound: Bound,
        known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let (rules, ranks, extent) = (self.0, Ranks::new(self.0, bound)?, self.extent(bound));
        let (ranking, mut values, mut steps) = (ranks.get(), Vec::<u32>::new(), 0);
        budget.fits(ByteSize(extent.saturating_mul(4)))?;
        values.reserve_exact(extent as usize);
        for (rank, entry) in (0..extent).zip(known.entries()).filter(|_| kind == Kind::Values) {
            budget.check_at(rank)?;
            values.push(entry?.1.0 as u32);
        }
        for rank in values.len() as Index..extent {
            let (is_state, mut reached) =
                (rank >= ranking.spec().unused_ranks, ValueSet::default());
            let state = is_state.then(|| ranking.unrank(rank));
            for (state, step) in state
                .iter()
                .flat_map(|state| rules.moves(state, budget).map(move |step| (state, step)))
            {
                let mut option = 0;
                for part in rules.after(state, &step?) {
                    let rises = || {
                        Error::input(format!("a move from {rules}:{state} does not lower its rank"))
                    };
                    option ^= values.get(ranking.rank(&part) as usize).ok_or_else(rises)?;
                }
                reached.insert(option);
                steps += 1;
                budget.check_at(steps)?;
            }
            let value = [ValueSet::mex([&reached])];
            values.extend(value);
            let lost = (is_state && value == [0]).then_some(rank);
            sink.push(match kind {
                Kind::Values => Stretch::Values { start: rank, values: &value },
                _ => Stretch::PPositions { ranks: lost.as_slice(), end: rank + 1 },
            })?;
            budget.check_at(rank)?;
        }
        Ok(None)
    }
}
