//! The table of a graph: all its nodes, with their moves and values.

mod check;
mod import;
mod stored;

use std::sync::Arc;

use bytesize::ByteSize;

use self::check::check_contents;
use self::stored::{
    StoredNodes, codec_for, codec_of, decode_block, has_cycle, payloads, scope, whole_graph,
};
use super::{Buildable, FindTables, OwnFormat, Prepared};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::{counted, shell_word};
use crate::games::graphs::solve::{Cycles, solve};
use crate::games::graphs::{GraphRules, SolvedGraph};
use crate::games::traits::Estimate;
use crate::games::{Member, Ruleset};
use crate::input::edges::EdgeList;
use crate::notation::Bound;
use crate::store::{
    Block, BlockReader, Coverage, DatabaseList, Fingerprint, Key, Store, Stored, Table, TableWriter,
};
use crate::tables::{Builder, Built, Layout};
use crate::theory::Kind;

impl GraphRules {
    /// The first file's table. Nothing is known of a graph that was never loaded, not even its rules.
    fn table_in(&self, files: &[Store]) -> Result<Stored> {
        self.first_holder(files, Bound::Whole)?.ok_or_else(|| {
            let path = files[0].path().display();
            Error::input(format!("{path} has no {self}; build it first, from option `edges=FILE`"))
        })
    }

    fn store(&self, solved: &SolvedGraph, builder: &mut Builder<'_>) -> Result<Built> {
        let (mut blocks, mut bytes) = (Vec::new(), solved.bytes());
        let mut fingerprint = Fingerprint::default();
        for (count, mut payload) in payloads(solved) {
            payload.shrink_to_fit();
            bytes += payload.len();
            builder.budget.check()?;
            builder.budget.fits(ByteSize(bytes as u64))?;
            fingerprint.add(&payload);
            blocks.push((count, payload));
        }
        // With the fingerprint in the key, no block of another graph of that name can pass for ours.
        let key =
            Key::new(self.ruleset(), Kind::Values, scope(codec_for(solved), fingerprint.finish()));
        match self.holder(builder.store, Bound::Whole)?.filter(|_| !builder.replace) {
            Some(stored) if stored.table.key != key => return Err(builder.name_is_taken(self)),
            Some(stored) if builder.is_undamaged(self, &stored)? => {
                return Ok(Built { stored, was_held: true });
            }
            _ => {}
        }
        let mut writer = TableWriter::new(builder.store, key)?;
        for (count, payload) in blocks {
            writer.seal(writer.end() + count, count, payload);
        }
        builder.budget.check()?;
        let (bound, extent) = (Bound::Whole, writer.end());
        let table = writer.publish(Coverage { bound, extent, period: None, unused: 0 })?;
        Ok(Built { stored: Stored { store: builder.store.clone(), table }, was_held: false })
    }
}

impl Buildable for GraphRules {
    fn ruleset(&self) -> String {
        self.to_string()
    }

    fn kind(&self) -> Kind {
        Kind::Values
    }

    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Err(Error::input("a graph is built from option `edges=FILE`"))
    }

    fn build(&self, _: Bound, _: &mut Builder<'_>) -> Result<Table> {
        Err(Error::input("a graph is built from option `edges=FILE`"))
    }

    fn build_arguments(&self, _: Bound) -> String {
        format!("{} --edges FILE", shell_word(&self.to_string()))
    }
}

impl Layout for GraphRules {
    fn is_consistent(&self, table: &Table) -> bool {
        table.bound == Bound::Whole
            && table.period.is_none()
            && (1..=u32::MAX.into()).contains(&table.extent)
            && codec_of(table).is_some()
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64> {
        decode_block(table, block).map(|_| block.len())
    }

    fn describe(&self, table: &Table) -> String {
        let cycles = if has_cycle(table) { ", with cycles" } else { "" };
        format!("({}{cycles})", counted(table.entries, "node"))
    }

    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()> {
        check_contents(stored, budget)
    }

    fn conflict(&self, _: &Stored, _: &Stored, _: &Budget) -> Result<Option<String>> {
        Ok(Some("they are different graphs".into()))
    }
}

impl OwnFormat for GraphRules {
    fn layout(&self) -> Box<dyn Layout> {
        Box::new(self.clone())
    }

    fn attach(&self, files: &DatabaseList, reads_values: bool, budget: &Budget) -> Result<Ruleset> {
        let stored = self.table_in(files.files())?;
        let solve_again = || solve(whole_graph(&stored, budget)?, Cycles::Drawn, budget);
        let solved = (!reads_values).then(solve_again).transpose()?;
        let mut attached = self.clone();
        attached.nodes =
            Some(Arc::new(StoredNodes { blocks: BlockReader::new(stored, &files.cache), solved }));
        Ok(attached.into_ruleset())
    }

    fn prepare(
        &self,
        edges: EdgeList,
        allows_cycles: bool,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        self.import(
            edges,
            if allows_cycles { Cycles::Drawn } else { Cycles::Refused },
            budget,
            progress,
        )
    }
}
