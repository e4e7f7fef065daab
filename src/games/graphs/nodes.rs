//! The nodes of a graph, which are both its rules and its table.

use std::panic::RefUnwindSafe;

use bytesize::ByteSize;

use super::{Graph, GraphRules, NodeName};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::games::traits::{OwnTable, Visit};
use crate::notation::Measure;
use crate::notation::node_names::spellings;
use crate::theory::cycles::{Label, SmithValue};
use crate::theory::{Fact, Nimber, NodeId};

/// A solved graph that is read one node at a time.
pub trait Nodes: Send + Sync + RefUnwindSafe {
    fn count(&self) -> u64;

    fn has_cycle(&self) -> bool;

    /// What tells it from any other graph.
    fn fingerprint(&self) -> String;

    fn find(&self, name: &str) -> Result<Option<NodeId>>;

    fn name(&self, id: NodeId) -> Result<NodeName>;

    fn label(&self, id: NodeId) -> Result<Label>;

    /// For each move from the node, the nodes that it leaves.
    fn targets(&self, id: NodeId) -> Result<Vec<Vec<NodeId>>>;

    /// Visits the name and the value of each node, in the order of their ids.
    fn for_each(&self, visit: &mut dyn FnMut(&str, &SmithValue) -> Result<()>) -> Result<()>;

    /// The names and the moves, without the values.
    fn whole(&self, budget: &Budget) -> Result<Graph>;

    /// The error for contents that cannot be true.
    fn damage(&self, problem: &str) -> Error;

    /// The memory that it holds, apart from blocks of a file.
    fn memory(&self) -> ByteSize;
}

impl GraphRules {
    pub(super) fn nodes(&self) -> &dyn Nodes {
        self.nodes.as_deref().expect("a graph is attached before it is asked about")
    }

    pub(super) fn id(&self, name: &NodeName) -> Result<NodeId> {
        let nodes = self.nodes();
        if let Some(id) = name.likely_id().filter(|id| u64::from(id.0) < nodes.count())
            && nodes.name(id)? == *name
        {
            return Ok(id);
        }
        for spelling in spellings(name.as_str()) {
            if let Some(id) = nodes.find(&spelling?)? {
                return Ok(id);
            }
        }
        Err(Error::input(format!(
            "{self} has no node {}; names compare exactly, and one with a space or a comma goes \
            in double quotes; an export of the graph lists them",
            quoted(name.as_str())
        )))
    }
}

impl OwnTable<Self> for GraphRules {
    fn measure(&self) -> Measure {
        Measure::Whole
    }

    fn resolve(&self, name: &NodeName) -> Result<NodeName> {
        self.nodes().name(self.id(name)?)
    }

    fn fact(&self, name: &NodeName) -> Result<Fact> {
        Ok(self.nodes().label(self.id(name)?)?.value.finite().map(Fact::Is).unwrap_or_default())
    }

    /// An option without a finite value is never the target.
    fn moves_to(
        &self,
        name: &NodeName,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, Vec<NodeName>>,
    ) -> Result<bool> {
        let nodes = self.nodes();
        for (count, option) in (0..).zip(nodes.targets(self.id(name)?)?) {
            budget.check_at(count)?;
            let values = option.iter().map(|&id| Ok(nodes.label(id)?.value.finite()));
            if values.sum::<Result<Option<Nimber>>>()? == Some(target)
                && !visit(option.iter().map(|&id| nodes.name(id)).collect::<Result<_>>()?)
            {
                break;
            }
        }
        Ok(true)
    }

    fn memory(&self) -> ByteSize {
        self.nodes.as_ref().map_or(ByteSize(0), |nodes| nodes.memory())
    }

    fn has_cycle(&self) -> bool {
        self.nodes().has_cycle()
    }

    fn label(&self, name: &NodeName) -> Result<Option<Label>> {
        self.nodes().label(self.id(name)?).map(Some)
    }
}
