//! The misère quotient as a kind of table. A new heap can split any element, so the table is always
//! written whole.

use bytesize::ByteSize;

use super::build::Build;
use super::growth::Growth;
use super::stored::{self, Contents};
use crate::base::budget::{Budget, Cost};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, shell_word};
use crate::games::traits::Estimate;
use crate::games::{AnyNumbering, Ruleset};
use crate::notation::{Bound, Measure};
use crate::store::{Block, Damage, DatabaseList, Digest, Key, Store, Stored, Table};
use crate::tables::{Buildable, Builder, FindTables, Layout, attach};
use crate::theory::misere::{Flaw, Monoid, Quotient};
use crate::theory::{Heap, Kind, Periodicity};

pub struct QuotientLayout(pub Ruleset);

impl QuotientLayout {
    fn numbering_in(&self, store: &Store, budget: &Budget) -> Result<Box<dyn AnyNumbering>> {
        let attached = attach(&self.0, &DatabaseList::new(store.clone()), true, budget)?;
        attached.numbering(budget)?.ok_or_else(|| self.0.no_misere_tables())
    }

    fn is_finite(&self) -> bool {
        matches!(self.0.measure(), Ok(Measure::Whole))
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

impl Buildable for QuotientLayout {
    fn name(&self) -> String {
        self.0.to_string()
    }

    fn ruleset(&self) -> String {
        self.0.canonical()
    }

    fn kind(&self) -> Kind {
        Kind::MisereQuotient
    }

    /// The order of a quotient cannot be foreseen, and a period may end the work at any heap.
    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Ok(Estimate { cost: Cost::new(0.0, 0.0), file: ByteSize(0) })
    }

    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        let numbering = self.numbering_in(builder.store, builder.budget)?;
        let game = numbering.game();
        let key = Key::new(self.ruleset(), self.kind(), game.scope());
        let (saved, quotient) = self.held(&key, builder)?.unzip();
        let growth = quotient.filter(|_| !builder.replace).map(Growth::resume).unwrap_or_default();
        let count = game.count_within(bound);
        let task = format!("the misère quotient of {}", self.0);
        builder.progress.begin(&task, growth.heaps(), count);
        let mut build = Build { builder, game, key, growth, saved };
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
        let game = self.0.numbering(&Budget::unlimited()).ok().flatten();
        let needed = game.and_then(|numbering| numbering.game().heaps_to_prove(period));
        needed.map_or(table.bound, |count| Bound::Heap(Heap(count - 1).min(Heap::MAX)))
    }

    fn build_arguments(&self, bound: Bound) -> String {
        let to = if self.is_finite() { String::new() } else { format!(" --to {bound}") };
        format!("{} --misere{to}", shell_word(&self.name()))
    }
}

impl Layout for QuotientLayout {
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

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        let table = &stored.table;
        let wrong = |problem: &str| Err(stored.damage(0..table.extent, problem));
        let numbering = match self.numbering_in(&stored.store, budget) {
            Err(Error::Input(_)) => return wrong("the file lacks the game that it belongs to"),
            numbering => numbering?,
        };
        let game = numbering.game();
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
        match quotient.verify(game, needed, budget)? {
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
