//! Nodes of a stored graph.

use std::sync::Arc;

use bytesize::ByteSize;

use super::solve::{Cycles, solve};
use super::stored::{GraphTable, has_cycle, whole_graph};
use super::{GraphRules, NodeName, SolvedGraph};
use crate::advice;
use crate::error::{Error, Result};
use crate::input::edges::spellings;
use crate::tables::{Context, Probe, Source, Visit};
use crate::text::{quoted, shell_word};
use crate::theory::cycles::{Label, SmithValue};
use crate::theory::{Nimber, NodeId};

pub struct NodeProbe {
    rules: GraphRules,
    nodes: Option<GraphTable>,
    /// The whole graph with its values computed again, for search.
    solved: Option<Arc<SolvedGraph>>,
}

impl NodeProbe {
    pub fn new(rules: &GraphRules) -> Self {
        Self { rules: rules.clone(), nodes: None, solved: None }
    }

    fn nodes(&mut self, context: Context<'_>) -> Result<&mut GraphTable> {
        Ok(match &mut self.nodes {
            Some(nodes) => nodes,
            unread => {
                unread.insert(GraphTable::new(self.rules.table(context.shelf)?, context.budget))
            }
        })
    }

    fn id(&mut self, context: Context<'_>, name: &NodeName) -> Result<NodeId> {
        let nodes = self.nodes(context)?;
        for spelling in spellings(name.as_str()) {
            if let Some(id) = nodes.find(&spelling?)? {
                return Ok(id);
            }
        }
        let (rules, name) = (&self.rules, quoted(name.as_str()));
        let list = format!("; `nimbase export {}` lists them", shell_word(&rules.to_string()));
        Err(Error::input(format!(
            "{rules} has no node {name}; names compare exactly, and one with a space or a comma \
            goes in double quotes{}",
            advice::only(&list)
        )))
    }

    fn solved(&mut self, context: Context<'_>) -> Result<&Arc<SolvedGraph>> {
        let solved = match self.solved.take() {
            Some(solved) => solved,
            None => {
                let nodes = self.nodes(context)?;
                let budget = &context.budget.beside(nodes.memory());
                Arc::new(solve(whole_graph(&nodes.stored, budget)?, Cycles::Drawn, budget)?)
            }
        };
        Ok(self.solved.insert(solved))
    }

    fn value_of(&mut self, context: Context<'_>, id: NodeId) -> Result<SmithValue> {
        if context.may_read() {
            Ok(self.nodes(context)?.get(id)?.value.clone())
        } else {
            Ok(self.solved(context)?.value(id))
        }
    }

    fn targets(&mut self, context: Context<'_>, name: &NodeName) -> Result<Vec<Vec<NodeId>>> {
        let id = self.id(context, name)?;
        Ok(self.nodes(context)?.get(id)?.moves().map(<[NodeId]>::to_vec).collect())
    }

    fn names(&mut self, context: Context<'_>, target: &[NodeId]) -> Result<Vec<NodeName>> {
        let nodes = self.nodes(context)?;
        target.iter().map(|&id| Ok(NodeName::stored(&nodes.get(id)?.name))).collect()
    }
}

fn source(context: Context<'_>) -> Source {
    if context.may_read() { Source::Database } else { Source::Search }
}

impl Probe<GraphRules> for NodeProbe {
    fn rules(&self) -> &GraphRules {
        &self.rules
    }

    fn value(&mut self, context: Context<'_>, node: &NodeName) -> Result<(Nimber, Source)> {
        let id = self.id(context, node)?;
        let value = self.value_of(context, id)?.finite();
        let infinite = || Error::Unknown(format!("{}:{node} has no finite value", self.rules));
        Ok((value.ok_or_else(infinite)?, source(context)))
    }

    fn has_cycle(&mut self, context: Context<'_>) -> Result<bool> {
        Ok(has_cycle(&self.nodes(context)?.stored.table))
    }

    fn label(&mut self, context: Context<'_>, node: &NodeName) -> Result<(Label, Source)> {
        let id = self.id(context, node)?;
        let counter = if context.may_read() {
            self.nodes(context)?.get(id)?.counter
        } else {
            self.solved(context)?.counter(id)
        };
        Ok((Label { value: self.value_of(context, id)?, counter }, source(context)))
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        node: &NodeName,
        wanted: Nimber,
        visit: Visit<'_, Vec<NodeName>>,
    ) -> Result<Source> {
        for (count, target) in (0..).zip(self.targets(context, node)?) {
            context.budget.check_at(count)?;
            let values = target.iter().map(|&id| Ok(self.value_of(context, id)?.finite()));
            let value = values.sum::<Result<Option<Nimber>>>()?;
            if value == Some(wanted) && !visit(self.names(context, &target)?) {
                break;
            }
        }
        Ok(source(context))
    }

    fn stored_moves(
        &mut self,
        context: Context<'_>,
        node: &NodeName,
    ) -> Result<Option<Vec<Vec<NodeName>>>> {
        let targets = self.targets(context, node)?;
        targets.iter().map(|target| self.names(context, target)).collect::<Result<_>>().map(Some)
    }

    fn load(&mut self, context: Context<'_>, node: &NodeName) -> Result<(GraphRules, NodeName)> {
        let (id, solved) = (self.id(context, node)?, Arc::clone(self.solved(context)?));
        let name = NodeName::stored(solved.graph.names.get(id));
        Ok((GraphRules { loaded: Some(solved), ..self.rules.clone() }, name))
    }

    fn memory(&self) -> ByteSize {
        let cached = self.nodes.as_ref().map_or(ByteSize(0), GraphTable::memory);
        cached + ByteSize(self.solved.as_ref().map_or(0, |solved| solved.bytes()) as u64)
    }
}
