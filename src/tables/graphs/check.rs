//! Checking a stored graph against the rules.

use bytesize::ByteSize;

use super::stored::{codec_for, for_nodes, has_cycle, payloads, scope, whole_graph};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::graphs::solve::{Cycles, solve};
use crate::store::{Fingerprint, Stored};
use crate::theory::cycles::{LazySum, SmithValue, Verdict};
use crate::theory::{MoveGraph, Nimber, NodeId};

pub fn check_contents(stored: &Stored, budget: &Budget) -> Result<()> {
    let whole = |problem| Err(stored.damage(0..stored.table.extent, problem));
    let graph = whole_graph(stored, budget)?;
    check_values(stored, &graph.moves, &budget.less_memory(ByteSize(graph.bytes() as u64)))?;

    // On a cycle, wrong values can agree with each other, so the graph is also solved again.
    let cycles = if has_cycle(&stored.table) { Cycles::Drawn } else { Cycles::Refused };
    let solved = match solve(graph, cycles, budget) {
        Err(Error::Input(_)) => return whole("the graph has a cycle that it may not have"),
        solved => solved?,
    };
    let (mut fingerprint, mut blocks) = (Fingerprint::default(), stored.blocks());
    for (_, payload) in payloads(&solved) {
        budget.check()?;
        if blocks.next().transpose()?.is_none_or(|block| block.payload != payload) {
            return whole("the values or the index of names are wrong");
        }
        fingerprint.add(&payload);
    }
    let name = |id: &NodeId| solved.graph.names.get(*id);
    let names_differ = solved.by_name().is_sorted_by(|a, b| name(a) < name(b));
    if !names_differ || stored.table.key.scope != scope(codec_for(&solved), fingerprint.finish()) {
        return whole("the fingerprint or the index of names is wrong");
    }
    Ok(())
}

/// Checks each value against those of its options. This is the definition, so it rests on no solver.
fn check_values(stored: &Stored, graph: &MoveGraph, budget: &Budget) -> Result<()> {
    let mut bytes = graph.node_count() * size_of::<SmithValue>();
    budget.fits(ByteSize(bytes as u64))?;
    let mut values = Vec::with_capacity(graph.node_count());
    for_nodes(stored, |record| {
        bytes += record.value.heap_bytes();
        values.push(record.value);
        budget.check_at(values.len() as u64)?;
        Ok(budget.fits(ByteSize(bytes as u64))?)
    })?;
    for id in graph.ids() {
        let index = u64::from(id.0);
        budget.check_at(index)?;
        let options =
            graph.moves(id).map(|to| LazySum::of(to.iter().map(|id| &values[id.index()])));
        if value_from(options) != values[id.index()] {
            let problem = "the stored entry contradicts those of its options";
            return Err(stored.damage(index..index + 1, problem));
        }
    }
    Ok(())
}

/// The mex of the finite options, if from each infinite one a move leads back to it.
fn value_from<'a>(mut options: impl Iterator<Item = LazySum<'a>> + Clone) -> SmithValue {
    let finite = options.clone().filter_map(LazySum::finite);
    let mex = Nimber::mex(finite.clone());
    if options.all(|option| option.plus_heap(mex).verdict() == Verdict::Win) {
        SmithValue::Finite(mex)
    } else {
        SmithValue::infinite(finite)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::progress::Silent;
    use crate::games::Member;
    use crate::games::graphs::{Graph, GraphRules, NodeValues, SolvedGraph};
    use crate::input::Lines;
    use crate::input::edges::read_edges;
    use crate::store::Store;
    use crate::tables::Builder;
    use crate::theory::cycles::Labels;

    #[test]
    fn the_values_of_another_graph_are_found_out() {
        let budget = &Budget::unlimited();
        let graph = |edges: &str| {
            let list = read_edges(Lines::new(Box::new(edges.as_bytes())), None, budget);
            Graph::new(list.unwrap(), budget).unwrap()
        };
        let rules = "graph(g)".parse().unwrap();
        let rules = GraphRules::own_ruleset(&rules).unwrap();
        // Round the cycle, the values 1 and 0 are each the mex of the other, but both nodes draw.
        for (other, problem) in [("a,b", "the values or the index"), ("a,a\nb,", "contradicts")] {
            let mut labels = Labels::default();
            labels.extend(&graph(other).moves, budget).unwrap();
            let forged = SolvedGraph::new(graph("a,b\nb,a"), NodeValues::Smith(labels));
            let store = &Store::scratch().unwrap();
            let mut builder = Builder { store, budget, progress: &mut Silent, replace: false };
            let stored = rules.store(&forged, &mut builder).unwrap().stored;
            let message = check_contents(&stored, budget).unwrap_err().to_string();
            assert!(message.contains(problem), "{message}");
        }
    }
}
