//! The layout that follows from a ranking: a table of values, or a list of P-positions.

use super::{Ranked, build, recompute, sample};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::notation::Bound;
use crate::store::{Block, Coverage, Index, Kind, Store, Stored, Table, TableWriter, ValueTable};
use crate::tables::{Builder, Estimate, Layout, RankedStates};
use crate::text::{counted, shell_word};
use crate::theory::{Heap, Periodicity};

#[derive(Clone)]
pub struct RankedLayout<F> {
    pub(super) rules: F,
    pub(super) kind: Kind,
}

impl<F: Ranked> RankedLayout<F> {
    /// `kind` is values or P-positions.
    pub fn boxed(rules: &F, kind: Kind) -> Box<dyn Layout> {
        Box::new(Self { rules: rules.clone(), kind })
    }

    pub(super) fn extent(&self, bound: Bound) -> Result<Index> {
        self.rules.ranking(bound)?;
        self.rules.extent(bound).ok_or_else(|| {
            Error::input(format!("{} to {bound} has too many positions to store", self.rules))
        })
    }

    pub(super) fn coverage(&self, bound: Bound, period: Option<Periodicity>) -> Result<Coverage> {
        let unused = if self.kind == Kind::Values { F::UNUSED_RANKS } else { 0 };
        Ok(Coverage { bound, extent: self.extent(bound)?, period, unused })
    }

    /// A periodic table is compared with all that the other one stores.
    fn first_different_heap(
        one: &Stored,
        other: &Stored,
        budget: &Budget,
    ) -> Result<Option<Index>> {
        let covered = |table: &Table| table.period.map_or(table.extent, |_| Index::MAX);
        let end = covered(&one.table).min(covered(&other.table));
        let end = end.min(one.table.extent.max(other.table.extent));
        let [left, right] = [one, other].map(|stored| {
            let mut values = ValueTable::new(stored.clone());
            values.stream();
            (0..end).map(move |heap| Ok((heap, values.of_heap(Heap(heap))?)))
        });
        recompute::first_difference(left, right, budget)
    }
}

impl<F: Ranked> Layout for RankedLayout<F> {
    fn name(&self) -> String {
        self.rules.to_string()
    }

    fn ruleset(&self) -> String {
        self.rules.canonical()
    }

    fn kind(&self) -> Kind {
        self.kind
    }

    fn is_consistent(&self, table: &Table) -> bool {
        let period_fits = table.period.is_none_or(|period| {
            self.rules.ranks_are_heaps() && period.length() > 0 && period.span() == table.extent
        });
        period_fits
            && table.bound.measure() == self.rules.measure()
            && table.bound == table.bound.normalised()
            && table.key.scope == self.key(table.bound).scope
            && self.rules.extent(table.bound) == Some(table.extent)
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64> {
        if self.kind == Kind::PPositions {
            return block.ranks(table).map(|ranks| ranks.len() as u64);
        }
        let unused = F::UNUSED_RANKS.saturating_sub(block.range.start);
        block.values(table).map(|_| block.len().saturating_sub(unused))
    }

    fn describe(&self, table: &Table) -> String {
        let count = counted(table.entries, F::UNIT);
        match table.period {
            Some(period) => {
                let saltus = match period {
                    Periodicity::Exact(_) => String::new(),
                    Periodicity::Arithmetic(period) => format!(" with saltus {}", period.saltus),
                };
                let (length, preperiod) = (period.length(), period.preperiod());
                format!("of every heap: proved period {length}{saltus} from heap {preperiod}")
            }
            None if self.rules.grows() => format!("to {} ({count})", table.bound),
            None => format!("({count})"),
        }
    }

    fn numbering(&self, bound: Bound) -> Result<Option<RankedStates>> {
        let (rules, ranking) = (self.rules.clone(), self.rules.ranking(bound)?);
        let state = Box::new(move |rank| rules.unrank(&ranking, rank).to_string());
        Ok(Some(RankedStates { ranks: F::UNUSED_RANKS..self.extent(bound)?, state }))
    }

    fn estimate(&self, bound: Bound) -> Result<Estimate> {
        self.rules.estimate(self.kind, bound.normalised())
    }

    fn when_too_large(&self, bound: Bound, budget: &Budget) -> Result<Option<&'static str>> {
        self.rules.when_too_large(bound, budget)
    }

    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        let budget = builder.budget;
        build::build(self, bound, builder, |known, sink| {
            self.rules.solve(self.kind, bound, known, budget, sink)
        })
    }

    fn bound_to_restore(&self, table: &Table) -> Bound {
        self.rules.bound_to_restore(table)
    }

    fn build_arguments(&self, bound: Bound) -> String {
        let is_extra = !self.rules.kinds_to_build(false).contains(&self.kind);
        let values = if is_extra { " --values" } else { "" };
        format!("{} --to {bound}{values}", shell_word(&self.name()))
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        sample::check_sample(self, stored, budget)?;
        recompute::check_all(self, stored, budget)
    }

    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>> {
        if self.rules.ranks_are_heaps() {
            let periods = one.table.period.zip(other.table.period);
            return Ok(match Self::first_different_heap(one, other, budget)? {
                Some(heap) => Some(format!("they differ at heap {heap}")),
                None => periods.map(|_| "they have different periods".into()),
            });
        }
        let Some(both) = one.table.bound.overlap(other.table.bound) else { return Ok(None) };
        let (left, right) =
            (self.rules.entries_within(one, both)?, self.rules.entries_within(other, both)?);
        let ranking = self.rules.ranking(both)?;
        Ok(recompute::first_difference(left, right, budget)?.map(|rank| {
            format!("they differ on {}:{}", self.rules, self.rules.unrank(&ranking, rank))
        }))
    }

    fn copy_part(&self, source: &Stored, part: Bound, copy: &Store, budget: &Budget) -> Result<()> {
        let mut writer = TableWriter::new(copy, self.key(part))?;
        for (count, entry) in (0_u64..).zip(self.rules.entries_within(source, part)?) {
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
