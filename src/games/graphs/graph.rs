//! A user's own game, given as nodes and moves.

use crate::notation::node_names::Names;
use crate::theory::cycles::{Counter, Labels, SmithValue};
use crate::theory::{MoveGraph, Nimber, NodeId};

/// Nodes in the order in which the edge list first names them. Every move leads to some of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub names: Names,
    pub moves: MoveGraph,
}

impl Graph {
    pub fn bytes(&self) -> usize {
        self.names.bytes() + self.moves.bytes()
    }
}

#[derive(Clone, Debug)]
pub enum NodeValues {
    /// The graph has no cycle.
    Grundy(Vec<Nimber>),
    Smith(Labels),
}

/// A graph with the value of each node.
#[derive(Clone, Debug)]
pub struct SolvedGraph {
    pub graph: Graph,
    values: NodeValues,
    by_name: Vec<NodeId>,
}

impl SolvedGraph {
    pub fn new(graph: Graph, values: NodeValues) -> Self {
        let mut by_name: Vec<NodeId> = graph.moves.ids().collect();
        by_name.sort_unstable_by_key(|&id| graph.names.get(id));
        Self { graph, values, by_name }
    }

    pub fn has_cycle(&self) -> bool {
        matches!(self.values, NodeValues::Smith(_))
    }

    pub fn value(&self, id: NodeId) -> SmithValue {
        match &self.values {
            NodeValues::Grundy(values) => SmithValue::Finite(values[id.index()]),
            NodeValues::Smith(labels) => labels.get(id).value.clone(),
        }
    }

    /// It is 0 in a graph without a cycle, where every move brings the end nearer.
    pub fn counter(&self, id: NodeId) -> Counter {
        match &self.values {
            NodeValues::Grundy(_) => Counter::default(),
            NodeValues::Smith(labels) => labels.get(id).counter,
        }
    }

    pub fn bytes(&self) -> usize {
        let values = match &self.values {
            NodeValues::Grundy(values) => size_of_val(&values[..]),
            NodeValues::Smith(labels) => labels.bytes(),
        };
        self.graph.bytes() + values + size_of_val(&self.by_name[..])
    }

    /// The nodes in the order of their names.
    pub fn by_name(&self) -> &[NodeId] {
        &self.by_name
    }
}
