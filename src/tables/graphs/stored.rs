//! Stored graphs. Each node's record also names one node of the order by name, for lookups.

use std::cmp::Ordering;

use bytesize::ByteSize;

use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::games::graphs::{Graph, NodeName, Nodes, SolvedGraph};
use crate::store::codec::{NodeCodec, NodeRecord};
use crate::store::{Block, BlockReader, Decoded, Digest, Stored, Table};
use crate::theory::NodeId;
use crate::theory::cycles::{Label, SmithValue};

/// A block ends with the node that brings its rough size to this.
const BLOCK_BYTES: usize = 8000;
/// What the scope of a graph with a cycle has before its fingerprint.
const CYCLES: &str = "cycles:";

/// The graph's blocks: how many nodes each has, and its payload.
pub fn payloads(solved: &SolvedGraph) -> impl Iterator<Item = (u64, Vec<u8>)> + '_ {
    let Graph { names, moves } = &solved.graph;
    let mut ids = moves.ids().peekable();
    std::iter::from_fn(move || {
        let (mut records, mut bytes) = (Vec::new(), 0);
        while let Some(id) = ids.next_if(|_| bytes < BLOCK_BYTES) {
            bytes += 8 + names.get(id).len() + moves.moves(id).len();
            bytes += 4 * moves.successors(id).len();
            let (value, counter) = (solved.value(id), solved.counter(id));
            let by_name = solved.by_name()[id.index()];
            records.push(NodeRecord::new(names.get(id), moves.moves(id), value, counter, by_name));
        }
        (!records.is_empty()).then(|| (records.len() as u64, codec_for(solved).encode(&records)))
    })
}

pub fn codec_for(solved: &SolvedGraph) -> NodeCodec {
    if solved.has_cycle() { NodeCodec::Smith } else { NodeCodec::Grundy }
}

/// The scope of a graph's table, given its fingerprint. It tells the graph from any other.
pub fn scope(codec: NodeCodec, fingerprint: Digest) -> String {
    match codec {
        NodeCodec::Grundy => fingerprint.to_string(),
        NodeCodec::Smith => format!("{CYCLES}{fingerprint}"),
    }
}

/// `None` if the table's scope is not that of a graph.
pub fn codec_of(table: &Table) -> Option<NodeCodec> {
    match table.key.scope.strip_prefix(CYCLES) {
        Some(fingerprint) => Digest::parse(fingerprint).map(|_| NodeCodec::Smith),
        None => Digest::parse(&table.key.scope).map(|_| NodeCodec::Grundy),
    }
}

pub fn has_cycle(table: &Table) -> bool {
    table.key.scope.starts_with(CYCLES)
}

pub fn decode_block(table: &Table, block: &Block) -> Option<Vec<NodeRecord>> {
    let records = codec_of(table)?.decode(&block.payload, table.extent)?;
    (records.len() as u64 == block.len() && block.range.end <= table.extent).then_some(records)
}

/// Visits the nodes of a graph, in the order of their ids.
pub fn for_nodes(stored: &Stored, mut visit: impl FnMut(NodeRecord) -> Result<()>) -> Result<()> {
    for block in stored.blocks() {
        let block = block?;
        let records = stored.decoded(&block, decode_block(&stored.table, &block))?;
        records.into_iter().try_for_each(&mut visit)?;
    }
    Ok(())
}

/// The names and the moves, without the values.
pub fn whole_graph(stored: &Stored, budget: &Budget) -> Result<Graph> {
    let mut graph = Graph::default();
    for_nodes(stored, |record| {
        let id = graph.names.push(&record.name).ok_or(Stop::Memory)?;
        graph.moves.push(record.moves());
        budget.check_at(id.0.into())?;
        Ok(budget.fits(ByteSize(graph.bytes() as u64))?)
    })?;
    Ok(graph)
}

impl Decoded for Vec<NodeRecord> {
    fn decode(table: &Table, block: &Block) -> Option<Self> {
        decode_block(table, block)
    }

    fn bytes(&self, _: &Block) -> usize {
        self.iter().map(NodeRecord::bytes).sum()
    }
}

pub struct StoredNodes {
    pub blocks: BlockReader<Vec<NodeRecord>>,
    /// The values computed again, if the stored ones are to be ignored.
    pub solved: Option<SolvedGraph>,
}

impl StoredNodes {
    fn read<T>(&self, id: NodeId, read: impl FnOnce(&NodeRecord) -> T) -> Result<T> {
        let mut lookups = self.blocks.lookups();
        let (first, records) = lookups.block(id.0.into())?;
        Ok(read(&records[id.index() - first as usize]))
    }
}

impl Nodes for StoredNodes {
    fn count(&self) -> u64 {
        self.blocks.stored.table.extent
    }

    fn has_cycle(&self) -> bool {
        has_cycle(&self.blocks.stored.table)
    }

    fn fingerprint(&self) -> String {
        self.blocks.stored.table.key.scope.clone()
    }

    fn find(&self, name: &str) -> Result<Option<NodeId>> {
        let mut places = 0..self.count();
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            let id = self.read(NodeId(middle as u32), |record| record.by_name)?;
            match self.read(id, |record| (*record.name).cmp(name))? {
                Ordering::Less => places.start = middle + 1,
                Ordering::Greater => places.end = middle,
                Ordering::Equal => return Ok(Some(id)),
            }
        }
        Ok(None)
    }

    fn name(&self, id: NodeId) -> Result<NodeName> {
        self.read(id, |record| NodeName::stored(&record.name, id))
    }

    fn label(&self, id: NodeId) -> Result<Label> {
        match &self.solved {
            Some(solved) => Ok(Label { value: solved.value(id), counter: solved.counter(id) }),
            None => self
                .read(id, |record| Label { value: record.value.clone(), counter: record.counter }),
        }
    }

    fn targets(&self, id: NodeId) -> Result<Vec<Vec<NodeId>>> {
        self.read(id, |record| record.moves().map(<[NodeId]>::to_vec).collect())
    }

    fn for_each(&self, visit: &mut dyn FnMut(&str, &SmithValue) -> Result<()>) -> Result<()> {
        for_nodes(&self.blocks.stored, |record| visit(&record.name, &record.value))
    }

    fn whole(&self, budget: &Budget) -> Result<Graph> {
        whole_graph(&self.blocks.stored, budget)
    }

    fn damage(&self, problem: &str) -> Error {
        self.blocks.stored.damage(0..self.count(), problem)
    }

    fn memory(&self) -> ByteSize {
        ByteSize(self.solved.as_ref().map_or(0, SolvedGraph::bytes) as u64)
    }
}
