//! The nodes of an acyclic graph as the heaps of a misère quotient.

use bytesize::ByteSize;

use super::{Graph, GraphRules, NodeName, Nodes};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::games::traits::{Numbered, Numbering};
use crate::theory::cycles::for_each_component;
use crate::theory::misere::{HeapGame, VisitOption};
use crate::theory::{Heap, NodeId};

/// Bytes for a node's place in the three orders, its height, and its state in the search.
const NODE_BYTES: usize = 16 + 4 + 20;

/// The nodes are numbered by the longest path from them, and then by id. So a move leads to lower
/// numbers, and a quotient of only the first heaps covers the simplest nodes.
pub struct NumberedGraph {
    graph: Graph,
    fingerprint: String,
    by_heap: Vec<NodeId>,
    by_name: Vec<NodeId>,
    /// The heap of each node.
    heaps: Vec<Heap>,
}

impl NumberedGraph {
    /// `None` for a graph that was loaded with its cycles.
    pub fn read(nodes: &dyn Nodes, budget: &Budget) -> Result<Option<Self>> {
        if nodes.has_cycle() {
            return Ok(None);
        }
        let forged = || nodes.damage("the graph has a cycle");
        let graph = nodes.whole(budget)?;
        let count = graph.moves.node_count();
        budget.fits(ByteSize((graph.bytes() + NODE_BYTES * count) as u64))?;
        let mut heights: Vec<Option<u32>> = vec![None; count];
        for_each_component(&graph.moves, 0, |component| {
            for &node in &*component {
                budget.check_at(node.0.into())?;
                let mut targets = graph.moves.successors(node).iter();
                let above =
                    |height: u32, target: &NodeId| Some(height.max(heights[target.index()]? + 1));
                // Only on a cycle does a node come before one of its targets.
                heights[node.index()] = Some(targets.try_fold(0, above).ok_or_else(forged)?);
            }
            Ok::<(), Error>(())
        })?;
        let mut by_heap: Vec<NodeId> = graph.moves.ids().collect();
        let mut by_name = by_heap.clone();
        by_heap.sort_by_key(|node| heights[node.index()]);
        by_name.sort_unstable_by_key(|&node| graph.names.get(node));
        let mut heaps = vec![Heap(0); count];
        for (heap, node) in (0..).zip(&by_heap) {
            heaps[node.index()] = Heap(heap);
        }
        let fingerprint = nodes.fingerprint();
        Ok(Some(Self { graph, fingerprint, by_heap, by_name, heaps }))
    }

    fn node(&self, heap: Heap) -> NodeId {
        self.by_heap[heap.0 as usize]
    }
}

impl HeapGame for NumberedGraph {
    fn visit_options(&self, heap: Heap, visit: VisitOption<'_>) -> Result<(), Stop> {
        let mut option = Vec::new();
        self.graph.moves.moves(self.node(heap)).try_for_each(|target| {
            option.clear();
            option.extend(target.iter().map(|node| self.heaps[node.index()]));
            visit(&option)
        })
    }
}

impl Numbered for NumberedGraph {
    fn count(&self) -> Option<u64> {
        Some(self.heaps.len() as u64)
    }

    fn scope(&self) -> String {
        self.fingerprint.clone()
    }

    fn export_order(&self) -> Option<&[Heap]> {
        Some(&self.heaps)
    }

    fn name(&self, heap: Heap) -> Option<&str> {
        Some(self.graph.names.get(self.node(heap)))
    }
}

impl Numbering<GraphRules> for NumberedGraph {
    fn number(&self, name: &NodeName) -> Option<Heap> {
        let name_of = |&node: &NodeId| self.graph.names.get(node);
        let place = self.by_name.binary_search_by_key(&name.as_str(), name_of).ok()?;
        Some(self.heaps[self.by_name[place].index()])
    }

    fn state(&self, heap: Heap) -> NodeName {
        NodeName::stored(self.graph.names.get(self.node(heap)), self.node(heap))
    }
}
