//! Smith's values of all nodes of a graph.
//!
//! The strongly connected components are labelled one at a time, so the moves that leave one have
//! known values, also where they lead into a sum. Within a component the finite values come first,
//! in ascending order, and the infinite ones last. The counters record that order.

use bytesize::ByteSize;

use super::components::for_each_component;
use super::rounds::{Clock, finite_values};
use super::{Counter, LazySum, SmithValue};
use crate::base::budget::{Budget, Stop};
use crate::theory::{MoveGraph, Nimber, NodeId};

/// Bytes for a node's label, its entries in the search for components, and its state in a round.
const NODE_BYTES: usize = 136;
/// Bytes for a move: its reverse or its value, and its share of the sets K.
const MOVE_BYTES: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub value: SmithValue,
    pub counter: Counter,
}

/// The label of a position in a game without cycles, which needs no counter.
impl From<Nimber> for Label {
    fn from(value: Nimber) -> Self {
        Self { value: SmithValue::Finite(value), counter: Counter::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelError {
    /// `from` has a move into a sum, from whose part `back` play can return to it.
    /// Tokens could then multiply without end.
    CycleThroughSum {
        from: NodeId,
        back: NodeId,
    },
    Stopped(Stop),
}

impl From<Stop> for LabelError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The labels of a graph's first nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    labels: Vec<Option<Label>>,
    given: u32,
    /// The bytes of the sets K.
    heap_bytes: usize,
}

impl Labels {
    pub fn get(&self, id: NodeId) -> &Label {
        self.labels[id.index()].as_ref().expect("a component is labelled after those it moves into")
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + self.heap_bytes
    }

    /// The value of a sum of nodes.
    pub fn sum(&self, nodes: &[NodeId]) -> LazySum<'_> {
        LazySum::of(nodes.iter().map(|&id| &self.get(id).value))
    }

    /// Labels the nodes that the graph has gained. After an error the labels are as they were.
    pub fn extend(&mut self, graph: &MoveGraph, budget: &Budget) -> Result<(), LabelError> {
        let bytes = NODE_BYTES * graph.node_count() + MOVE_BYTES * graph.move_count();
        budget.fits(ByteSize(bytes as u64))?;
        let (first, heap_bytes) = (self.labels.len(), self.heap_bytes);
        self.labels.resize(graph.node_count(), None);
        let mut clock = Clock::new(budget);
        let labelled = for_each_component(graph, first, |members| {
            members.sort_unstable();
            self.label_component(graph, members, &mut clock)
        });
        if labelled.is_err() {
            self.labels.truncate(first);
            (self.given, self.heap_bytes) = (first as u32, heap_bytes);
        }
        labelled
    }

    fn label_component(
        &mut self,
        graph: &MoveGraph,
        members: &[NodeId],
        clock: &mut Clock<'_>,
    ) -> Result<(), LabelError> {
        for (id, value) in finite_values(graph, members, self, clock)? {
            self.give(id, SmithValue::Finite(value));
        }
        for &id in members {
            if self.is_labelled(id) {
                continue;
            }
            let known = graph.moves(id).filter(|to| to.iter().all(|&to| self.is_labelled(to)));
            let value = SmithValue::infinite(known.filter_map(|target| self.sum(target).finite()));
            self.give(id, value);
        }
        Ok(())
    }

    pub(super) fn is_labelled(&self, id: NodeId) -> bool {
        self.labels[id.index()].is_some()
    }

    fn give(&mut self, id: NodeId, value: SmithValue) {
        self.heap_bytes += value.heap_bytes();
        self.labels[id.index()] = Some(Label { value, counter: Counter(self.given) });
        self.given += 1;
    }
}
