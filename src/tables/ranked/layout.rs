//! The layout that follows from a ranking.

use super::{MexSolver, StoredRanks, recompute, sample};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::text::{counted, shell_word};
use crate::games::Member;
use crate::games::traits::{
    Entries, Estimate, InOrder, Known, Ranking, Ranks, TableSolver, TableSpec, Values,
};
use crate::notation::Bound;
use crate::store::{Block, Coverage, Store, Stored, Table, TableWriter};
use crate::tables::{Buildable, Builder, FindTables, Layout};
use crate::theory::{Heap, Index, Kind, Periodicity};

pub struct RankedLayout<G> {
    pub(super) rules: G,
    pub(super) spec: TableSpec,
    pub(super) kind: Kind,
}

impl<G: Member> RankedLayout<G> {
    /// `None` unless the game has a ranking, and tables of this kind.
    pub fn new(rules: &G, kind: Kind) -> Option<Self> {
        let spec = rules.extras().ranking?.spec();
        spec.kinds.contains(&kind).then(|| Self { rules: rules.clone(), spec, kind })
    }

    pub(super) fn ranking(&self) -> &dyn Ranking<G> {
        self.rules.extras().ranking.expect("the layout was made for a game with a ranking")
    }

    pub(super) fn with_solver<T>(&self, work: impl FnOnce(&dyn TableSolver) -> T) -> T {
        work(self.rules.extras().table_solver.unwrap_or(&MexSolver(&self.rules)))
    }

    pub(super) fn extent(&self, bound: Bound) -> Result<Index> {
        self.ranking().within(bound)?;
        self.ranking()
            .extent(bound)
            .ok_or_else(|| self.rules.clone().into_ruleset().too_large(bound))
    }

    pub(super) fn coverage(&self, bound: Bound, period: Option<Periodicity>) -> Result<Coverage> {
        let unused = if self.kind == Kind::Values { self.spec.unused_ranks } else { 0 };
        Ok(Coverage { bound, extent: self.extent(bound)?, period, unused })
    }

    /// The entries of a table that lie within a smaller bound, with their ranks in that bound.
    fn entries_within<'a>(&self, table: &'a StoredRanks, part: Bound) -> Result<Entries<'a>> {
        let ranks = Ranks::new(&self.rules, table.stored.table.bound)?;
        ranks.get().entries_within((table as &dyn Known).entries(), part)
    }
}

/// A periodic table is compared with all that the other one stores.
fn first_different_heap(tables: [&StoredRanks; 2], budget: &Budget) -> Result<Option<Index>> {
    let [one, other] = tables.map(|table| table.period().map_or(table.end, |_| Index::MAX));
    let end = one.min(other).min(tables[0].end.max(tables[1].end));
    let [left, right] = tables.map(|table| {
        let mut values = InOrder::new(table);
        (0..end).map(move |heap| Ok((heap, values.value(heap)?)))
    });
    recompute::first_difference(left, right, budget)
}

impl<G: Member> Buildable for RankedLayout<G> {
    fn name(&self) -> String {
        self.rules.to_string()
    }

    fn ruleset(&self) -> String {
        self.rules.canonical()
    }

    fn kind(&self) -> Kind {
        self.kind
    }

    fn estimate(&self, bound: Bound) -> Result<Estimate> {
        self.with_solver(|solver| solver.estimate(self.kind, bound.normalised()))
    }

    fn when_too_large(&self, bound: Bound, budget: &Budget) -> Result<Option<&'static str>> {
        self.with_solver(|solver| solver.when_too_large(bound, budget))
    }

    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        self.fill_gaps(bound, builder)
    }

    fn bound_to_restore(&self, table: &Table) -> Bound {
        let proof = table.period.and_then(|period| self.with_solver(|it| it.period_proof(period)));
        proof.map_or(table.bound, |(_, values)| Bound::Heap(Heap(values - 1).min(Heap::MAX)))
    }

    fn build_arguments(&self, bound: Bound) -> String {
        let values = if self.kind == self.spec.kinds[0] { "" } else { " --values" };
        format!("{} --to {bound}{values}", shell_word(&self.name()))
    }
}

impl<G: Member> Layout for RankedLayout<G> {
    fn is_consistent(&self, table: &Table) -> bool {
        let period_fits = table.period.is_none_or(|period| {
            self.spec.ranks_are_heaps && period.length() > 0 && period.span() == table.extent
        });
        period_fits
            && table.bound.measure() == self.spec.measure
            && table.bound == table.bound.normalised()
            && table.key.scope == self.key(table.bound).scope
            && self.ranking().extent(table.bound) == Some(table.extent)
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64> {
        if self.kind == Kind::PPositions {
            return block.ranks(table).map(|ranks| ranks.len() as u64);
        }
        let unused = self.spec.unused_ranks.saturating_sub(block.range.start);
        block.values(table).map(|_| block.len().saturating_sub(unused))
    }

    fn describe(&self, table: &Table) -> String {
        let count = counted(table.entries, self.spec.unit);
        match table.period {
            Some(period) => {
                let saltus = match period {
                    Periodicity::Exact(_) => String::new(),
                    Periodicity::Arithmetic(period) => format!(" with saltus {}", period.saltus),
                };
                let (length, preperiod) = (period.length(), period.preperiod());
                format!("of every heap: proved period {length}{saltus} from heap {preperiod}")
            }
            None if self.spec.grows() => format!("to {} ({count})", table.bound),
            None => format!("({count})"),
        }
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        sample::check_sample(self, stored, budget)?;
        recompute::check_all(self, stored, budget)
    }

    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>> {
        let both = one.table.bound.overlap(other.table.bound);
        let [one, other] = &[one, other].map(|stored| StoredRanks::whole(stored.clone()));
        if self.spec.ranks_are_heaps {
            return Ok(match first_different_heap([one, other], budget)? {
                Some(heap) => Some(format!("they differ at heap {heap}")),
                None => {
                    one.period().zip(other.period()).map(|_| "they have different periods".into())
                }
            });
        }
        let Some(both) = both else { return Ok(None) };
        let (left, right) = (self.entries_within(one, both)?, self.entries_within(other, both)?);
        let ranks = Ranks::new(&self.rules, both)?;
        Ok(recompute::first_difference(left, right, budget)?
            .map(|rank| format!("they differ on {}:{}", self.rules, ranks.get().unrank(rank))))
    }

    fn copy_part(&self, source: &Stored, part: Bound, copy: &Store, budget: &Budget) -> Result<()> {
        let (mut writer, source) =
            (TableWriter::new(copy, self.key(part))?, StoredRanks::whole(source.clone()));
        for (count, entry) in (0_u64..).zip(self.entries_within(&source, part)?) {
            let (rank, value) = entry?;
            if self.kind == Kind::PPositions {
                writer.push_ranks(&[rank]);
            } else {
                writer.push_values(rank, [value.0 as u32]);
            }
            budget.check_at(count)?;
            if count.is_multiple_of(1 << 16) && writer.is_due() {
                writer.checkpoint(Index::MAX)?;
            }
        }
        writer.publish(self.coverage(part, None)?).map(drop)
    }
}
