//! Blocks of graph nodes.

use serde::{Deserialize, Serialize};

use crate::notation::check_name;
use crate::theory::cycles::{Counter, SmithValue};
use crate::theory::{Nimber, NodeId};

/// What an allocation costs beyond its contents.
const ALLOCATION_BYTES: usize = 24;

/// A record as it is encoded, where `V` is the form of its value.
#[derive(Serialize, Deserialize)]
struct Record<'a, V> {
    name: &'a str,
    value: V,
    by_name: u32,
    /// For each move: how many nodes it leads to, then their ids.
    moves: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct SmithRecord {
    counter: u32,
    /// 0 for an infinite value, and otherwise one more than the value.
    value: u64,
    /// The K of an infinite value, ascending. It is empty for a finite one.
    finite_options: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeRecord {
    pub name: Box<str>,
    /// Laid out as in the payload, so a count stands here as if it were an id.
    moves: Box<[NodeId]>,
    pub value: SmithValue,
    /// It is 0 in a graph without a cycle.
    pub counter: Counter,
    /// In the record of node i: the node whose name comes i-th.
    pub by_name: NodeId,
}

impl NodeRecord {
    pub fn new<'a>(
        name: &str,
        moves: impl Iterator<Item = &'a [NodeId]>,
        value: SmithValue,
        counter: Counter,
        by_name: NodeId,
    ) -> Self {
        let counted =
            |to: &'a [NodeId]| [NodeId(to.len() as u32)].into_iter().chain(to.iter().copied());
        Self {
            name: name.into(),
            moves: moves.flat_map(counted).collect(),
            value,
            counter,
            by_name,
        }
    }

    /// The target of each move.
    pub fn moves(&self) -> impl Iterator<Item = &[NodeId]> {
        let mut rest = &self.moves[..];
        std::iter::from_fn(move || {
            let count = rest.split_off_first()?.index();
            rest.split_off(..count)
        })
    }

    pub fn bytes(&self) -> usize {
        let contents = self.name.len() + size_of_val(&*self.moves) + self.value.heap_bytes();
        size_of::<Self>() + 2 * ALLOCATION_BYTES + contents
    }

    fn is_valid(&self, node_count: u64) -> bool {
        let is_node = |id: &NodeId| u64::from(id.0) < node_count;
        let valid = self.moves().take_while(|to| !to.is_empty() && to.iter().all(is_node));
        valid.map(|to| 1 + to.len()).sum::<usize>() == self.moves.len()
            && is_node(&self.by_name)
            && check_name(&self.name).is_ok()
    }
}

/// The two forms of a block of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeCodec {
    /// For a graph without a cycle, all of whose values are finite.
    Grundy,
    Smith,
}

impl NodeCodec {
    pub fn encode(self, nodes: &[NodeRecord]) -> Vec<u8> {
        match self {
            Self::Grundy => encode(nodes, |node| node.value.finite().unwrap_or_default().0),
            Self::Smith => encode(nodes, |node| SmithRecord {
                counter: node.counter.0,
                value: node.value.finite().map_or(0, |value| value.0 + 1),
                finite_options: node
                    .value
                    .finite_options()
                    .into_iter()
                    .flatten()
                    .map(|k| k.0)
                    .collect(),
            }),
        }
    }

    /// Every id must be below `node_count`.
    pub fn decode(self, payload: &[u8], node_count: u64) -> Option<Vec<NodeRecord>> {
        match self {
            Self::Grundy => decode(payload, node_count, |value: u64| {
                Some((SmithValue::Finite(Nimber(value)), Counter::default()))
            }),
            Self::Smith => decode(payload, node_count, |record: SmithRecord| {
                let options = record.finite_options;
                let value = match record.value.checked_sub(1) {
                    Some(value) if options.is_empty() => SmithValue::Finite(Nimber(value)),
                    None if options.is_sorted_by(|a, b| a < b) => {
                        SmithValue::Infinite(options.into_iter().map(Nimber).collect())
                    }
                    _ => return None,
                };
                Some((value, Counter(record.counter)))
            }),
        }
    }
}

fn encode<V: Serialize>(nodes: &[NodeRecord], value: impl Fn(&NodeRecord) -> V) -> Vec<u8> {
    let records = nodes.iter().map(|node| Record {
        name: &node.name,
        value: value(node),
        by_name: node.by_name.0,
        moves: node.moves.iter().map(|id| id.0).collect(),
    });
    super::encode(&records.collect::<Vec<_>>())
}

fn decode<'a, V: Deserialize<'a>>(
    payload: &'a [u8],
    node_count: u64,
    value: impl Fn(V) -> Option<(SmithValue, Counter)>,
) -> Option<Vec<NodeRecord>> {
    let convert = |record: Record<'_, V>| {
        let (value, counter) = value(record.value)?;
        let (moves, by_name) =
            (record.moves.into_iter().map(NodeId).collect(), NodeId(record.by_name));
        let node = NodeRecord { name: record.name.into(), moves, value, counter, by_name };
        node.is_valid(node_count).then_some(node)
    };
    super::decode::<Vec<Record<'_, V>>>(payload)?.into_iter().map(convert).collect()
}
