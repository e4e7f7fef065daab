//! Making a game of an edge list: each edge is a move.

use std::hash::BuildHasher;

use bytesize::ByteSize;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::{counted, joined, quoted};
use crate::games::graphs::solve::{Cycles, solve};
use crate::games::graphs::{Graph, GraphRules};
use crate::input::edges::{Direction, EdgeList};
use crate::tables::Prepared;
use crate::theory::lists::Lists;
use crate::theory::{MoveGraph, NodeId};

/// The least that a value and a place in the order by name take.
const SOLVED_NODE_BYTES: usize = 12;
/// Nodes without moves that are listed by name.
const LISTED_ENDS: usize = 20;

/// Two nodes whose names differ only in letter case or width.
fn look_alikes(graph: &Graph, budget: &Budget) -> Result<Option<[NodeId; 2]>> {
    let names = &graph.names;
    if names.iter().all(|name| name.is_ascii() && !name.contains(char::is_uppercase)) {
        return Ok(None);
    }
    let folded = |id| names.get(id).nfkc().collect::<String>().to_lowercase();
    let mut hashed = Vec::with_capacity(names.len());
    for id in graph.moves.ids() {
        budget.check_at(id.0.into())?;
        hashed.push((FxBuildHasher.hash_one(folded(id)), id));
    }
    hashed.sort_unstable();
    let same_hash = hashed.array_windows().filter(|[one, other]| one.0 == other.0);
    Ok(same_hash
        .map(|pair| pair.map(|(_, id)| id))
        .find(|&[one, other]| folded(one) == folded(other)))
}

impl GraphRules {
    pub(super) fn import(
        &self,
        mut list: EdgeList,
        cycles: Cycles,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        if matches!(list.direction, Direction::Undirected | Direction::Mixed) {
            return Err(Error::input(
                "the graph has undirected edges, but a move goes one way, and along such an edge \
                it could always be taken back; give each move as a directed edge",
            ));
        }
        let declared = std::mem::take(&mut list.declared);
        let graph = Graph::new(list, budget)?;
        // What could not be stored is refused before it is solved. Its blocks are about its size.
        budget
            .fits(ByteSize((2 * graph.bytes() + SOLVED_NODE_BYTES * graph.names.len()) as u64))?;
        if let Some(ids) = look_alikes(&graph, budget)? {
            let [one, other] = ids.map(|id| quoted(graph.names.get(id)));
            progress.note(&format!("{one} and {other} are different nodes; check for typos"));
        }
        let solved = solve(graph, cycles, budget)?;
        for (is_declared, description) in [
            (true, "declared with no moves (lost)"),
            (false, "with no moves (lost) and no row of its own; check for typos"),
        ] {
            let Graph { names, moves } = &solved.graph;
            let ends = moves.ids().filter(|&id| moves.successors(id).is_empty());
            let ends = ends.filter(|id| declared[id.index()] == is_declared);
            let listed = ends.clone().take(LISTED_ENDS).map(|id| quoted(names.get(id)));
            let count = ends.count();
            if count > 0 {
                let more = if count > LISTED_ENDS { ", ..." } else { "" };
                let count = counted(count as u64, "node");
                progress.note(&format!("{count} {description}: {}{more}", joined(listed, ", ")));
            }
        }
        let rules = self.clone();
        Ok(Box::new(move |builder| rules.store(&solved, builder)))
    }
}

/// Rough bytes for a move in the set that finds the repeated moves of one node.
const SET_ENTRY_BYTES: usize = 56;

impl Graph {
    /// Each edge is a move, and one that is written twice is one move.
    pub fn new(list: EdgeList, budget: &Budget) -> Result<Self, Stop> {
        let (nodes, edges) = (list.names.len(), list.sources.len());
        let bytes = list.bytes() + list.targets.bytes() + size_of::<u32>() * (2 * nodes + edges);
        budget.fits(ByteSize(bytes as u64))?;
        let sources = list.sources.iter().map(|from| from.index());
        let edges_from = Lists::grouped(nodes, sources.zip(0_u32..));
        let mut moves = MoveGraph::default();
        for node in 0..nodes {
            budget.check_at(node as u64)?;
            let edges = edges_from.get(node);
            budget.fits(ByteSize((bytes + SET_ENTRY_BYTES * edges.len()) as u64))?;
            let mut seen = std::collections::HashSet::new();
            let targets = edges.iter().map(|&edge| list.targets.get(edge as usize));
            moves.push(targets.filter(|&target| edges.len() == 1 || seen.insert(target)));
        }
        Ok(Self { names: list.names, moves })
    }
}
