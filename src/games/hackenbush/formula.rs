//! The moves to a value, and the fused tree as the books show it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fusion::{EdgeIndex, Fusion, Graph, ROOT, Vertex};
use super::{Bush, Edge, GROUND, Hackenbush};
use crate::base::text::{counted, joined, shortened};
use crate::games::prelude::*;

const SHOWN_BRANCHES: usize = 24;

/// A bush as a tree of fused parts. A part is known by its foot.
struct Tree<'a> {
    bush: &'a Bush,
    graph: Graph,
    fusion: Fusion,
    feet: Vec<Vertex>,
    /// The edges within each part that has any, ascending.
    inner: FxHashMap<Vertex, Vec<EdgeIndex>>,
}

impl<'a> Tree<'a> {
    fn new(bush: &'a Bush) -> Self {
        let graph = Graph::new(GROUND, bush.0.iter().copied());
        let fusion = graph.fuse();
        let (feet, mut inner) = (fusion.feet(), FxHashMap::<_, Vec<_>>::default());
        for (edge, &[a, b]) in graph.ends.iter().enumerate() {
            if feet[a] == feet[b] {
                inner.entry(feet[a]).or_default().push(edge);
            }
        }
        Self { bush, graph, fusion, feet, inner }
    }

    /// A part as a graph of its own, with the loads of its vertices.
    fn part(&self, foot: Vertex, loads: &[Nimber]) -> (Graph, Vec<Nimber>) {
        let edges = self.inner[&foot].iter().map(|&edge| self.bush.0[edge]);
        let part = Graph::new(self.graph.labels[foot], edges);
        let vertices = part.labels.iter().filter_map(|label| self.graph.labels.get_index_of(label));
        let loads = vertices.map(|vertex| loads[vertex]).collect();
        (part, loads)
    }

    fn moves_to(&self, target: Nimber, budget: &Budget, visit: Visit<'_, Edge>) -> Result<()> {
        let Self { bush, graph, fusion, feet, inner } = self;
        // The value that each part must be left with, if a cut in it or above it is to do.
        let mut wanted = vec![None; feet.len()];
        wanted[ROOT] = Some(target);
        let (mut is_wanted_bridge, mut loads) = (vec![false; bush.0.len()], graph.no_loads());
        for bridge in fusion.branches.iter().filter(|branch| branch.is_bridge) {
            let (foot, worth) = (feet[bridge.below], fusion.worth(bridge));
            loads[bridge.below] = loads[bridge.below] + worth;
            if let Some(needed) = wanted[foot].map(|value| value + fusion.carried[foot] + worth) {
                is_wanted_bridge[bridge.edge] = needed == Nimber::ZERO;
                wanted[bridge.top] = needed.0.checked_sub(1).map(Nimber);
            }
        }
        let classes = graph.cut_classes(fusion);
        let shared: FxHashSet<u64> = classes
            .iter()
            .copied()
            .sorted_unstable()
            .tuple_windows()
            .filter(|(a, b)| a == b)
            .map(|(a, _)| a)
            .collect();
        let (mut parts, mut work) = (FxHashMap::default(), 0);
        for (index, edge) in bush.distinct() {
            let [foot, other_foot] = graph.ends[index].map(|end| feet[end]);
            let is_wanted = match wanted[foot] {
                _ if foot != other_foot => is_wanted_bridge[index],
                None => false,
                // Unless the cut makes a bridge, it only takes away a loop.
                Some(value) if !shared.contains(&classes[index]) => {
                    value == fusion.carried[foot] + Nimber(1)
                }
                Some(value) => {
                    let (part, loads) =
                        parts.entry(foot).or_insert_with(|| self.part(foot, &loads));
                    work += part.ends.len();
                    let cut = inner[&foot].binary_search(&index).ok();
                    part.fuse_without(cut, loads.clone()).carried[ROOT] == value
                }
            };
            if is_wanted && !visit(edge) {
                break;
            }
            work += 1;
            budget.check_if_due(&mut work)?;
        }
        Ok(())
    }

    /// A part, and how its value comes about.
    fn part_in_words(&self, foot: Vertex) -> String {
        let vertices =
            self.feet.iter().positions(|&own| own == foot).map(|vertex| self.graph.labels[vertex]);
        let vertices = vertices.sorted_unstable().collect_vec();
        let loops = self.inner.get(&foot).map_or(0, Vec::len) as u64;
        let bridges =
            self.fusion.branches.iter().filter(|it| it.is_bridge && self.feet[it.below] == foot);
        let loops_term = (loops > 0).then(|| format!("{} ({})", loops % 2, counted(loops, "loop")));
        let terms = loops_term
            .into_iter()
            .chain(bridges.map(|it| self.fusion.worth(it).to_string()))
            .collect_vec();
        let (list, value) = (joined(&vertices, ",").to_string(), self.fusion.carried[foot]);
        let name = match vertices.len() {
            1 => format!("vertex {list}"),
            _ => format!("vertices {}, fused,", shortened(&list, 30)),
        };
        match &terms[..] {
            [] => format!("{name} with nothing: 0"),
            [term] => format!("{name} with {term}"),
            _ => format!("{name} with {} = {value}", shortened(&terms.join(" xor "), 40)),
        }
    }

    fn in_words(&self) -> String {
        let mut text = format!(
            "Fuse the vertices of each cycle, so that its edges become loops, each worth 1. In the tree\n\
             that is left, a branch is worth 1 more than the XOR of what it carries.\n  \
             the ground is {}",
            self.part_in_words(ROOT)
        );
        let mut depths = FxHashMap::from_iter([(ROOT, 1)]);
        let mut bridges = self.fusion.branches.iter().filter(|branch| branch.is_bridge);
        for bridge in bridges.by_ref().take(SHOWN_BRANCHES) {
            let depth = depths[&self.feet[bridge.below]] + 1;
            depths.insert(bridge.top, depth);
            let (edge, worth) = (self.bush.0[bridge.edge], self.fusion.worth(bridge));
            let carried = self.part_in_words(bridge.top);
            text +=
                &format!("\n{}{edge} is worth {worth}: it carries {carried}", "  ".repeat(depth));
        }
        if let hidden @ 1.. = bridges.count() {
            text += &format!("\n  and {} more", counted(hidden as u64, "edge"));
        }
        text
    }
}

impl Formula<Self> for Hackenbush {
    fn fact(&self, bush: &Bush, _: &Budget) -> Result<Fact> {
        Ok(Fact::Is(Graph::new(GROUND, bush.0.iter().copied()).fuse().carried[ROOT]))
    }

    fn reason(&self, bush: &Bush) -> Option<Reason> {
        Some(Reason::Argument(Tree::new(bush).in_words()))
    }

    fn moves_to(
        &self,
        bush: &Bush,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, Edge>,
    ) -> Result<bool> {
        Tree::new(bush).moves_to(target, budget, visit).map(|()| true)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::games::Component;
    use crate::testing::{moves_by_formula, plain_solver, seeded};

    /// Each edge starts at a vertex that an earlier one has reached, and one in two grows a new one.
    fn any_bush(most_edges: usize) -> impl Strategy<Value = Bush> {
        vec(any::<(u64, u64, bool)>(), 0..=most_edges).prop_map(|draws| {
            let mut count = 1;
            let edge = |(from, to, grows): (u64, u64, bool)| {
                let edge = Edge(from % count, if grows { count } else { to % count });
                count += u64::from(grows);
                edge
            };
            Bush(draws.into_iter().map(edge).collect())
        })
    }

    fn value(bush: &Bush) -> Nimber {
        Hackenbush.fact(bush, &Budget::unlimited()).unwrap().value().unwrap()
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn fusion_agrees_with_the_plain_solver(bush in any_bush(9)) {
            prop_assert_eq!(value(&bush), plain_solver().value(&Component::Hackenbush(Hackenbush, bush)).unwrap());
        }

        #[test]
        fn the_moves_to_a_value_are_those_of_a_walk(bush in any_bush(40)) {
            let edges = bush.distinct().map(|(_, edge)| edge);
            let options = edges.map(|edge| (edge, value(&Hackenbush.after(&bush, &edge)[0]))).collect_vec();
            for target in (0..16).map(Nimber) {
                let right = options.iter().filter(|(_, value)| *value == target).map(|(edge, _)| *edge);
                prop_assert_eq!(moves_by_formula(&Hackenbush, &bush, target, usize::MAX), right.collect_vec());
            }
        }
    }

    #[test]
    fn a_deep_stalk_needs_no_deep_stack() {
        let stalk = Bush((0..200_000).map(|vertex| Edge(vertex, vertex + 1)).collect());
        assert_eq!(value(&stalk), Nimber(200_000));
        assert_eq!(
            moves_by_formula(&Hackenbush, &stalk, Nimber(199_990), 9),
            [Edge(199_990, 199_991)]
        );
    }
}
