//! Collecting nodes and edges, within the limits, for the reader of any format.

use std::hash::BuildHasher;

use bytesize::ByteSize;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Direction, EdgeList};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::limits::{GRAPH_SIZE, NODE_TARGETS};
use crate::base::text::quoted;
use crate::notation::check_name;
use crate::notation::node_names::{composed, whole_number};
use crate::theory::NodeId;

/// Bytes for a node in a hash table of ids, just after the table has doubled.
const INDEX_BYTES: usize = 12;
/// The least that a node takes, with a name of one byte.
const NODE_BYTES: usize = INDEX_BYTES + 11;

/// The end of an edge, and so the column of a table.
#[derive(Clone, Copy)]
pub enum End {
    From,
    To,
}

pub struct EdgeListBuilder {
    list: EdgeList,
    /// The ids, hashed by their names.
    index: HashTable<NodeId>,
    /// For each node, how many nodes its edges name.
    target_counts: Vec<u32>,
    /// For each node, in which of two ways the file first spelled it.
    spellings: Vec<Option<bool>>,
    /// The first number that a table has both with and without a decimal point.
    spelled_twice: Option<NodeId>,
    /// For each column of a table, whether it has floats, and whether it has other names.
    has_floats: [bool; 2],
    has_others: [bool; 2],
    budget: Budget,
    /// Memory that the reader holds beside the list.
    pub(super) other_bytes: usize,
    steps: u64,
}

impl EdgeListBuilder {
    pub fn new(budget: &Budget) -> Self {
        Self {
            list: EdgeList::default(),
            index: HashTable::new(),
            target_counts: Vec::new(),
            spellings: Vec::new(),
            spelled_twice: None,
            has_floats: [false; 2],
            has_others: [false; 2],
            budget: budget.clone(),
            other_bytes: 0,
            steps: 0,
        }
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(super) fn list(&mut self) -> &mut EdgeList {
        &mut self.list
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.index
            .find(FxBuildHasher.hash_one(name), |&id| self.list.names.get(id) == name)
            .copied()
    }

    /// The node of exactly this name, which is added if it is new.
    pub fn node(&mut self, name: &str) -> Result<NodeId> {
        self.step()?;
        if let Some(id) = self.find(name) {
            return Ok(id);
        }
        check_name(name)?;
        check_size(self.list.names.len() as u64 + 1)?;
        let id = self.list.names.push(name).ok_or(Stop::Memory)?;
        self.add_to_index(id);
        self.list.declared.push(false);
        self.target_counts.push(0);
        self.spellings.push(None);
        Ok(id)
    }

    fn add_to_index(&mut self, id: NodeId) {
        let mut missing = id.0..=id.0;
        // Filling a new table reads the names in order, where growing this one would jump about.
        if self.index.len() == self.index.capacity() {
            self.index = HashTable::with_capacity(2 * id.index());
            missing = 0..=id.0;
        }
        let hash = |&id: &NodeId| FxBuildHasher.hash_one(self.list.names.get(id));
        for id in missing.map(NodeId) {
            self.index.insert_unique(hash(&id), id, hash);
        }
    }

    /// The node that a document names.
    pub(super) fn node_in_document(&mut self, written: &str) -> Result<NodeId> {
        self.node(&composed(written))
    }

    /// The node that a table names, where `12.0` is how programs write `12`.
    pub(super) fn node_in_table(&mut self, written: &str, end: End) -> Result<NodeId> {
        let id = self.node_in_document(whole_number(written)?.as_deref().unwrap_or(written))?;
        // Whether a program writes an exponent depends on the number, and says nothing of its column.
        if !written.contains('+') {
            let is_float = written.contains('.') && written.parse::<f64>().is_ok();
            self.has_floats[end as usize] |= is_float;
            self.has_others[end as usize] |= !is_float;
            if self.is_spelled_both_ways(id, is_float) {
                self.spelled_twice.get_or_insert(id);
            }
        }
        Ok(id)
    }

    /// Notes in which of two ways a node is spelled here, and tells if it was first in the other.
    pub(super) fn is_spelled_both_ways(&mut self, id: NodeId, way: bool) -> bool {
        *self.spellings[id.index()].get_or_insert(way) != way
    }

    /// Declares a node in a format that lists each once, so that a second is another node.
    pub(super) fn declare_once(&mut self, id: NodeId) -> Result<()> {
        if std::mem::replace(&mut self.list.declared[id.index()], true) {
            return Err(Error::input(format!(
                "the node {} is listed twice; list one node once, and give two nodes two names",
                quoted(self.list.names.get(id))
            )));
        }
        Ok(())
    }

    /// Notes that the node is meant to be there, even if it has no edge.
    pub fn declare(&mut self, id: NodeId) {
        self.list.declared[id.index()] = true;
    }

    pub fn edge(&mut self, from: NodeId, target: &[NodeId]) -> Result<()> {
        self.step()?;
        let count = self.target_counts[from.index()] as usize + target.len();
        if count > NODE_TARGETS {
            return Err(Error::input(format!(
                "the moves of one node name more than the limit of {NODE_TARGETS} nodes"
            )));
        }
        check_size((self.list.targets.items().len() + target.len()) as u64)?;
        self.target_counts[from.index()] = count as u32;
        self.list.sources.push(from);
        self.list.targets.push(target);
        Ok(())
    }

    /// Notes what the file says of one edge, or of all.
    pub(super) fn note_direction(&mut self, direction: Direction) {
        self.list.direction = match (self.list.direction, direction) {
            (Direction::Unstated, stated) | (stated, Direction::Unstated) => stated,
            (earlier, later) if earlier == later => earlier,
            _ => Direction::Mixed,
        };
    }

    /// Refuses at once a number of nodes that cannot be held.
    pub(super) fn expect_nodes(&self, count: u64) -> Result<()> {
        check_size(count)?;
        Ok(self.budget.fits(ByteSize(count * NODE_BYTES as u64))?)
    }

    /// Checks the limits, once in so many calls.
    pub(super) fn step(&mut self) -> Result<(), Stop> {
        self.steps += 1;
        if !self.steps.is_multiple_of(256) {
            return Ok(());
        }
        self.budget.check()?;
        self.budget.fits(ByteSize(self.bytes() as u64))
    }

    fn bytes(&self) -> usize {
        let per_node = INDEX_BYTES + size_of::<u32>() + size_of::<Option<bool>>();
        self.list.bytes() + per_node * self.list.names.len() + self.other_bytes
    }

    pub fn finish(self) -> Result<EdgeList> {
        // pandas writes a whole column as floats if it has an empty cell, but never part of one.
        let is_mixed = |column: usize| self.has_floats[column] && self.has_others[column];
        if let Some(id) = self.spelled_twice.filter(|_| (0..2).any(is_mixed)) {
            let name = self.list.names.get(id);
            return Err(Error::input(format!(
                "are `{name}` and `{name}.0` one node? Write one node in one way, and give two \
                nodes names that are not the same number"
            )));
        }
        Ok(self.list)
    }
}

fn check_size(count: u64) -> Result<()> {
    if count > GRAPH_SIZE {
        let cause = format!("the graph has more than the limit of {GRAPH_SIZE} nodes or edges");
        return Err(Error::input(cause));
    }
    Ok(())
}
