//! The misère quotient as a kind of table. A new heap can split any element, so the table is always
//! written whole.

use std::slice;

use bytesize::ByteSize;

use super::build::Build;
use super::growth::Growth;
use super::stored::{self, Contents};
use super::{Numbering, no_misere_tables};
use crate::budget::{Budget, Cost};
use crate::error::{Error, Result};
use crate::notation::{Bound, Measure};
use crate::store::{Block, Damage, Digest, Key, Kind, Store, Stored, Table};
use crate::tables::{Builder, Estimate, Family, Layout};
use crate::text::{counted, shell_word};
use crate::theory::misere::{Flaw, Monoid, Quotient};
use crate::theory::{Heap, Periodicity};

pub struct QuotientLayout<F> {
    rules: F,
}

impl<F: Family> QuotientLayout<F> {
    pub fn boxed(rules: &F) -> Box<dyn Layout> {
        Box::new(Self { rules: rules.clone() })
    }

    fn game_in(&self, store: &Store, budget: &Budget) -> Result<Box<dyn Numbering<F>>> {
        let game = self.rules.numbering(slice::from_ref(store), budget)?;
        game.ok_or_else(|| no_misere_tables(&self.rules))
    }

    fn is_finite(&self) -> bool {
        self.rules.measure() == Measure::Whole
    }

    /// The quotient that the file has for these very rules, unless it is damaged.
    fn held(&self, key: &Key, builder: &mut Builder<'_>) -> Result<Option<(Table, Quotient)>> {
        let tables = self.tables_in(builder.store)?;
        let Some(held) = tables.into_iter().find(|held| held.table.key == *key) else {
            return Ok(None);
        };
        if !self.damage(&held, builder.budget)?.is_empty() {
            return Ok(None);
        }
        let quotient = stored::read(&held, builder.budget)?;
        Ok(Some((held.table, quotient)))
    }
}

impl<F: Family> Layout for QuotientLayout<F> {
    fn name(&self) -> String {
        self.rules.to_string()
    }

    fn ruleset(&self) -> String {
        self.rules.canonical()
    }

    fn kind(&self) -> Kind {
        Kind::MisereQuotient
    }

    fn is_consistent(&self, table: &Table) -> bool {
        let bound_fits = match table.bound {
            Bound::Heap(last) => last.0.checked_add(1) == Some(table.entries),
            bound => bound == Bound::Whole && self.is_finite() && table.entries > 0,
        };
        let period_fits = table.period.is_none_or(|period| {
            let is_plain = period.exact().is_some() && period.length() > 0;
            is_plain && !self.is_finite() && period.span() == table.entries
        });
        let scope = &table.key.scope;
        let scope_fits =
            if self.is_finite() { Digest::parse(scope).is_some() } else { scope.is_empty() };
        let order_fits = (1..=Monoid::MAX_ORDER as u64).contains(&stored::order(table));
        bound_fits && period_fits && scope_fits && order_fits
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64> {
        match stored::decode(table, block)? {
            Contents::Images(images) => Some(images.len() as u64),
            Contents::Elements(_) => Some(0),
        }
    }

    fn describe(&self, table: &Table) -> String {
        let (order, nodes) = (stored::order(table), counted(table.entries, "node"));
        match (table.period, table.bound) {
            (Some(period), _) => format!(
                "of every heap: order {order}, proved period {} from heap {}",
                period.length(),
                period.preperiod()
            ),
            (None, Bound::Whole) => format!("({nodes}, order {order})"),
            (None, _) if self.is_finite() => {
                format!("of the {nodes} nearest the end (order {order})")
            }
            (None, last) => format!("to {last} (order {order})"),
        }
    }

    fn details(&self, stored: &Stored) -> Result<Vec<(&'static str, u64)>> {
        let mut details = vec![("order", stored::order(&stored.table))];
        match stored::count_lost(stored) {
            Ok(lost) => details.push(("p_size", lost)),
            // A damaged table is still listed.
            Err(error) => drop(error.into_damage()?),
        }
        Ok(details)
    }

    /// The order of a quotient cannot be foreseen, and a period may end the work at any heap.
    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Ok(Estimate { cost: Cost::new(0.0, 0.0), file: ByteSize(0) })
    }

    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        let game = self.game_in(builder.store, builder.budget)?;
        let key = Key::new(self.ruleset(), self.kind(), game.scope());
        let (saved, quotient) = self.held(&key, builder)?.unzip();
        let growth = quotient.filter(|_| !builder.replace).map(Growth::resume).unwrap_or_default();
        let count = game.count_within(bound);
        let task = format!("the misère quotient of {}", self.rules);
        builder.progress.begin(&task, growth.heaps(), count);
        let mut build = Build { builder, game: &*game, key, growth, saved };
        match build.grow(count) {
            Ok(()) => build.write(),
            Err(Error::Stopped(stop)) => {
                build.save_if_further()?;
                if let Some(table) = &build.saved {
                    let kept =
                        format!("{} {}", table.key.title(&self.name()), self.describe(table));
                    build.builder.progress.note(&format!("kept {kept}"));
                }
                Err(stop.into())
            }
            Err(failure) => Err(failure),
        }
    }

    fn bound_to_restore(&self, table: &Table) -> Bound {
        let Some(period) = table.period.and_then(Periodicity::exact) else { return table.bound };
        let game = self.rules.numbering(&[], &Budget::unlimited()).ok().flatten();
        let needed = game.and_then(|game| game.heaps_to_prove(period));
        needed.map_or(table.bound, |count| Bound::Heap(Heap(count - 1).min(Heap::MAX)))
    }

    fn build_arguments(&self, bound: Bound) -> String {
        let to = if self.is_finite() { String::new() } else { format!(" --to {bound}") };
        format!("{} --misere{to}", shell_word(&self.name()))
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        let table = &stored.table;
        let wrong = |problem: &str| Err(stored.damage(0..table.extent, problem));
        let game = match self.game_in(&stored.store, budget) {
            Err(Error::Input(_)) => return wrong("the file lacks the game that it belongs to"),
            game => game?,
        };
        let is_whole = game.count() == Some(table.entries);
        if game.scope() != table.key.scope
            || game.count_within(table.bound) != table.entries
            || is_whole != (table.bound == Bound::Whole)
        {
            return wrong("it belongs to another game of that name");
        }
        let quotient = stored::read(stored, budget)?;
        let needed =
            quotient.period().map_or(Some(table.entries), |period| game.heaps_to_prove(period));
        let Some(needed) = needed else { return wrong("no theorem proves a period for this game") };
        match quotient.verify(&*game, needed, budget)? {
            None => Ok(()),
            Some(Flaw::WrongOutcome(heap)) if let Some(name) = game.name(heap) => {
                wrong(&format!("the quotient gives a wrong outcome for a sum with node {name}"))
            }
            Some(flaw) => wrong(&flaw.to_string()),
        }
    }

    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>> {
        if one.table.key != other.table.key {
            return Ok(Some("they belong to different games of that name".into()));
        }
        let partial = [&one.table, &other.table].into_iter().filter(|table| table.period.is_none());
        let Some(common) = partial.map(|table| table.entries).min() else {
            return Ok(Some("they are different quotients of all heaps".into()));
        };
        let cut = |whole| Ok::<_, Error>(stored::read(whole, budget)?.restricted(common, budget)?);
        let differ = cut(one)? != cut(other)?;
        Ok(differ.then(|| format!("their quotients of the first {common} heaps differ")))
    }

    fn copy_part(&self, source: &Stored, part: Bound, copy: &Store, budget: &Budget) -> Result<()> {
        let quotient = stored::read(source, budget)?.restricted(part.last_heap()?.0 + 1, budget)?;
        stored::write(copy, source.table.key.clone(), &quotient, None).map(drop)
    }

    fn damage(&self, stored: &Stored, budget: &Budget) -> Result<Vec<Damage>> {
        let count = |block: &Block| self.count_entries(&stored.table, block);
        let mut damage = stored.check(Some(&count), budget)?;
        if damage.is_empty()
            && let Err(error) = stored::read(stored, budget)
        {
            damage.push(error.into_damage()?);
        }
        // Without its graph, it could be merged into a file that has another of that name.
        let Table { key, extent, .. } = &stored.table;
        let graph = Key::new(self.ruleset(), Kind::Values, key.scope.clone());
        if self.is_finite() && stored.store.table(&graph)?.is_none() {
            let lacking = stored.damage(0..*extent, "the file lacks the game that it belongs to");
            damage.push(lacking.into_damage()?);
        }
        Ok(damage)
    }
}
