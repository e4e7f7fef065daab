//! Making a game of an edge list: each edge is a move.

use std::hash::BuildHasher;

use bytesize::ByteSize;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use super::solve::{Cycles, solve};
use super::{Graph, GraphRules};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::edges::{Direction, EdgeList};
use crate::progress::Progress;
use crate::tables::Prepared;
use crate::text::{counted, joined, quoted};
use crate::theory::NodeId;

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
