//! The tables of Cram, Node Kayles and Arc Kayles, which store proofs.
//!
//! A box of boards has a section for each board. A graph has one section, which holds the graph
//! and all that has been proved of it, and the saved searches of boards have one too. Those two
//! are written anew when they grow, under a fingerprint of their contents.

mod boxes;
mod check;
mod import;
mod reader;
mod saved;
mod section;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::Arc;

use bytesize::ByteSize;

use self::boxes::{Boards, boards_within};
use self::reader::StoredProofs;
use self::section::{Encoded, facts_in};
use super::{Buildable, FindTables, OwnFormat, Prepared};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::text::{counted, shell_word};
use crate::games::placement::book::Book;
use crate::games::placement::cost::likely_cost;
use crate::games::placement::state::Sides;
use crate::games::placement::{PieceSearch, Placement};
use crate::games::traits::Estimate;
use crate::games::{Member, Ruleset};
use crate::input::edges::EdgeList;
use crate::notation::Bound;
use crate::store::codec::SectionBlock;
use crate::store::{Block, Coverage, DatabaseList, Digest, Key, Store, Stored, Table, TableWriter};
use crate::tables::{Builder, Layout};
use crate::theory::Kind;

fn publish(store: &Store, key: Key, bound: Bound, sections: &[&Encoded]) -> Result<Table> {
    let mut writer = TableWriter::new(store, key)?;
    for section in sections {
        section.write(&mut writer);
    }
    let extent = writer.end();
    writer.publish(Coverage { bound, extent, period: None, unused: 0 })
}

impl Buildable for Placement {
    fn ruleset(&self) -> String {
        self.to_string()
    }

    fn kind(&self) -> Kind {
        Kind::Values
    }

    /// Proofs vary too much in size to be foretold, so this refuses only the hopeless.
    fn estimate(&self, bound: Bound) -> Result<Estimate> {
        self.require_boards()?;
        let (bound, rules) = (Sides::of_bound(bound)?, self.rules());
        let pieces = boards_within(bound).flat_map(|board| rules.pieces(board.full_board()));
        let costs = pieces.filter_map(|piece| likely_cost(&rules, piece));
        let facts = 1e5 * costs.map(|cost| cost.least_seconds).fold(0.0, f64::max);
        let cost = Cost::new(100.0 * facts, 2e-6 * facts);
        Ok(Estimate { cost, file: ByteSize((4.0 * facts) as u64) })
    }

    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        self.require_boards()?;
        Boards::new(self).build(Sides::of_bound(bound)?, builder)
    }

    fn build_arguments(&self, bound: Bound) -> String {
        let rest = match bound {
            _ if self.graph_name.is_some() => "--edges FILE".into(),
            Bound::Whole => "--to BOX".into(),
            _ => format!("--to {bound}"),
        };
        format!("{} {rest}", shell_word(&self.to_string()))
    }
}

impl Layout for Placement {
    fn is_consistent(&self, table: &Table) -> bool {
        let has_right_scope = match Sides::of_bound(table.bound) {
            Ok(_) => self.graph_name.is_none() && table.key == self.key(table.bound),
            Err(_) => table.bound == Bound::Whole && Digest::parse(&table.key.scope).is_some(),
        };
        has_right_scope && table.period.is_none() && table.extent > 0
    }

    fn count_entries(&self, _: &Table, block: &Block) -> Option<u64> {
        match SectionBlock::decode(&block.payload).filter(|_| block.len() == 1)? {
            SectionBlock::Header { .. } => Some(0),
            facts => Some(facts_in(facts)?.len() as u64),
        }
    }

    fn describe(&self, table: &Table) -> String {
        let positions = counted(table.entries, "solved position");
        match Sides::of_bound(table.bound) {
            Ok(sides) => {
                format!("({}, {positions})", counted(boards_within(sides).count() as u64, "board"))
            }
            Err(_) if self.graph_name.is_some() => format!("(the graph, {positions})"),
            Err(_) => format!("from saved searches ({positions})"),
        }
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        check::check_proofs(self, stored, budget)
    }

    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>> {
        check::conflict(self, one, other, budget)
    }

    fn includes(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<bool> {
        if [one, other].iter().any(|stored| stored.table.bound != Bound::Whole) {
            return Ok(one.table.supersedes(&other.table));
        }
        let (mut book, game) = (Book::default(), self.in_table(one)?);
        game.add_table(&mut book, one, budget)?;
        game.add_table(&mut book, other, budget).map(|has_grown| !has_grown)
    }

    /// Two tables of one section are united.
    fn copy(&self, source: &Stored, target: &Store, budget: &Budget) -> Result<()> {
        let held = self.holder(target, Bound::Whole)?;
        let Some(held) = held.filter(|_| source.table.bound == Bound::Whole) else {
            return target.copy_table(source, budget);
        };
        let (mut book, game) = (Book::default(), self.in_table(&held)?);
        game.add_table(&mut book, &held, budget)?;
        game.add_table(&mut book, source, budget)?;
        game.store_book(&book, target).map(drop)
    }

    fn copy_part(&self, source: &Stored, part: Bound, copy: &Store, budget: &Budget) -> Result<()> {
        let (mut boards, part) = (Boards::new(self), Sides::of_bound(part)?);
        boards.copy_from(source, part, budget)?;
        boards.publish(part, copy).map(drop)
    }
}

impl OwnFormat for Placement {
    fn layout(&self) -> Box<dyn Layout> {
        Box::new(self.clone())
    }

    fn attach(&self, files: &DatabaseList, reads_values: bool, _: &Budget) -> Result<Ruleset> {
        let table = self.graph_name.as_ref().map(|_| self.graph_table(files)).transpose()?;
        let mut game =
            table.as_ref().map_or_else(|| Ok(self.clone()), |table| self.in_table(table))?;
        game.proofs = None;
        game.proofs = reads_values.then(|| Arc::new(StoredProofs::new(&game, table, files)) as _);
        Ok(game.into_ruleset())
    }

    fn prepare(
        &self,
        edges: EdgeList,
        _: bool,
        _: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        self.on_graph(&edges, progress)
    }

    fn save_search(
        &self,
        searcher: &mut dyn Any,
        builder: &mut Builder<'_>,
    ) -> Result<Option<Stored>> {
        let Some(PieceSearch { game, found, search, .. }) = searcher.downcast_mut() else {
            return Ok(None);
        };
        game.save_proofs(found, search, builder)
    }
}
