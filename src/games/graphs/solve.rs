//! The values of all nodes of a graph.
//!
//! Without a cycle, a depth-first search gives each node the mex of its options (Sprague 1935,
//! Grundy 1939), in time linear in the size of the graph. With one, the values are Smith's.

use bytesize::ByteSize;

use super::graph::{Graph, NodeValues, SolvedGraph};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, joined, quoted, shortened};
use crate::notation::typed_name;
use crate::theory::cycles::{LabelError, Labels};
use crate::theory::{MoveGraph, Nimber, NodeId};

/// Bytes for a node's value, its state in the search, its place on the path and in the order by name.
const NODE_BYTES: usize = 8 + 1 + 8 + 4;
/// The most nodes of a cycle that a message names.
const NAMED_NODES: usize = 100;

/// What to do with a graph that has a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycles {
    Refused,
    /// Endless play is a draw.
    Drawn,
}

pub fn solve(graph: Graph, cycles: Cycles, budget: &Budget) -> Result<SolvedGraph> {
    let budget = budget.less_memory(ByteSize(graph.bytes() as u64));
    let values = match grundy_values(&graph.moves, &budget)? {
        Ok(values) => NodeValues::Grundy(values),
        Err(cycle) if cycles == Cycles::Refused => return Err(refuse_cycle(&graph, &cycle)),
        Err(cycle) => {
            drop(cycle);
            NodeValues::Smith(smith_values(&graph, &budget)?)
        }
    };
    Ok(SolvedGraph::new(graph, values))
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    OnPath,
    Valued,
}

/// The nodes of a cycle, in order.
type Cycle = Vec<NodeId>;

fn grundy_values(graph: &MoveGraph, budget: &Budget) -> Result<Result<Vec<Nimber>, Cycle>, Stop> {
    budget.fits(ByteSize((NODE_BYTES * graph.node_count()) as u64))?;
    let mut values = vec![Nimber::ZERO; graph.node_count()];
    let mut visits = vec![Mark::Unseen; graph.node_count()];
    // Each node of the current path, with the number of its successors that have been tried.
    let mut path: Vec<(NodeId, u32)> = Vec::new();
    let mut steps = 0;
    for root in graph.ids() {
        if visits[root.index()] == Mark::Unseen {
            path.push((root, 0));
        }
        while let Some((id, tried)) = path.last_mut() {
            budget.check_at(steps)?;
            steps += 1;
            visits[id.index()] = Mark::OnPath;
            let Some(&next) = graph.successors(*id).get(*tried as usize) else {
                let total =
                    |target: &[NodeId]| target.iter().map(|part| values[part.index()]).sum();
                values[id.index()] = Nimber::mex(graph.moves(*id).map(total));
                visits[id.index()] = Mark::Valued;
                path.pop();
                continue;
            };
            *tried += 1;
            match visits[next.index()] {
                Mark::Unseen => path.push((next, 0)),
                Mark::Valued => {}
                Mark::OnPath => {
                    let on_path = path.iter().map(|&(id, _)| id);
                    return Ok(Err(on_path.skip_while(|&id| id != next).collect()));
                }
            }
        }
    }
    Ok(Ok(values))
}

fn smith_values(graph: &Graph, budget: &Budget) -> Result<Labels> {
    let mut labels = Labels::default();
    match labels.extend(&graph.moves, budget) {
        Ok(()) => Ok(labels),
        Err(LabelError::Stopped(stop)) => Err(stop.into()),
        Err(LabelError::CycleThroughSum { from, back }) => {
            let [from, back] = [from, back].map(|id| quoted(graph.names.get(id)));
            Err(Error::input(format!(
                "a cycle passes through a move into a sum, so tokens could multiply for ever: \
                {from} moves to a sum with {back}, from which play can return to {from}"
            )))
        }
    }
}

fn refuse_cycle(graph: &Graph, cycle: &[NodeId]) -> Error {
    // The middle of a long cycle is cut from the message anyway.
    let (head, rest) = cycle.split_at(cycle.len().min(NAMED_NODES));
    let tail = &rest[rest.len().saturating_sub(NAMED_NODES)..];
    let ids = head.iter().chain(tail).chain(&cycle[..1]);
    let round = joined(ids.map(|&id| typed_name(graph.names.get(id))), " -> ").to_string();
    Error::input(format!(
        "the game never ends: it has a cycle of {}: {}; with option `cycles`, endless play is a draw",
        counted(cycle.len() as u64, "move"),
        shortened(&round, 300),
    ))
}
