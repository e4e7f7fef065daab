//! The value of a rooted graph, from one depth-first search.
//!
//! By the fusion principle, the vertices of a cycle may be fused, so each part that no single cut
//! divides becomes one vertex with a loop for each edge. The bridges then form a tree, in which a
//! branch is worth 1 more than the XOR of what it carries (Winning Ways, chapter 7).

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Edge, Label};
use crate::theory::Nimber;

/// Vertices count from 0, which is the root.
pub type Vertex = usize;
pub type EdgeIndex = usize;

pub const ROOT: Vertex = 0;
const LOOP: Nimber = Nimber(1);

pub struct Graph {
    pub labels: IndexSet<Label, FxBuildHasher>,
    pub ends: Vec<[Vertex; 2]>,
    /// Each vertex's edges with their other ends, from its place in `starts` to the next one's.
    incident: Vec<(EdgeIndex, Vertex)>,
    starts: Vec<usize>,
}

/// How the search came to a vertex.
#[derive(Clone, Copy)]
pub struct Branch {
    pub below: Vertex,
    pub edge: EdgeIndex,
    pub top: Vertex,
    pub is_bridge: bool,
}

pub struct Fusion {
    /// Each comes after the one that carries it.
    pub branches: Vec<Branch>,
    /// For the root and for the top of a bridge, the value of all that stands on it.
    pub carried: Vec<Nimber>,
}

impl Fusion {
    /// What a bridge is worth, with all that it carries.
    pub fn worth(&self, bridge: &Branch) -> Nimber {
        Nimber(self.carried[bridge.top].0 + 1)
    }

    /// For each vertex, the lowest vertex of the part that it is fused with.
    pub fn feet(&self) -> Vec<Vertex> {
        let mut feet: Vec<Vertex> = (0..self.carried.len()).collect();
        for branch in self.branches.iter().filter(|branch| !branch.is_bridge) {
            feet[branch.top] = feet[branch.below];
        }
        feet
    }
}

impl Graph {
    pub fn new(root: Label, edges: impl Iterator<Item = Edge>) -> Self {
        let mut labels = IndexSet::from_iter([root]);
        let ends: Vec<[Vertex; 2]> =
            edges.map(|Edge(a, b)| [a, b].map(|label| labels.insert_full(label).0)).collect();
        // A loop is listed only once.
        let arcs = ends.iter().enumerate().flat_map(|(edge, &[a, b])| {
            [(a, edge, b), (b, edge, a)].into_iter().take(1 + usize::from(a != b))
        });
        let mut starts = vec![0; labels.len() + 1];
        arcs.clone().for_each(|(from, ..)| starts[from] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut incident = vec![(0, 0); starts[labels.len()]];
        for (from, edge, to) in arcs {
            starts[from] -= 1;
            incident[starts[from]] = (edge, to);
        }
        Self { labels, ends, incident, starts }
    }

    /// The edges at a vertex with their other ends, the last typed first.
    pub fn edges_at(&self, vertex: Vertex) -> &[(EdgeIndex, Vertex)] {
        &self.incident[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// For each edge, whether it is joined to the root once one is cut.
    pub fn standing(&self, cut: Option<EdgeIndex>) -> Vec<bool> {
        let mut is_reached = vec![false; self.labels.len()];
        is_reached[ROOT] = true;
        self.fuse_without(cut, self.no_loads())
            .branches
            .iter()
            .for_each(|it| is_reached[it.top] = true);
        self.ends
            .iter()
            .enumerate()
            .map(|(edge, ends)| Some(edge) != cut && is_reached[ends[0]])
            .collect()
    }

    pub fn no_loads(&self) -> Vec<Nimber> {
        vec![Nimber::ZERO; self.labels.len()]
    }

    pub fn fuse(&self) -> Fusion {
        self.fuse_without(None, self.no_loads())
    }

    /// Each vertex starts with a load: the value of whatever else stands on it.
    pub fn fuse_without(&self, cut: Option<EdgeIndex>, mut carried: Vec<Nimber>) -> Fusion {
        const UNSEEN: usize = usize::MAX;
        let mut depth = vec![UNSEEN; self.labels.len()];
        // The least depth that an edge leads back to, from the vertex or from above it.
        let mut lowest = depth.clone();
        let mut branches = Vec::with_capacity(self.labels.len());
        let mut stack = vec![(ROOT, None::<(EdgeIndex, Vertex)>)];
        while let Some((top, arrival)) = stack.pop() {
            if depth[top] != UNSEEN {
                continue;
            }
            depth[top] = arrival.map_or(0, |(_, below)| depth[below] + 1);
            branches.extend(arrival.map(|(edge, below)| Branch {
                below,
                edge,
                top,
                is_bridge: false,
            }));
            for &(edge, other) in self.edges_at(top) {
                if Some(edge) == cut || arrival == Some((edge, other)) {
                    continue;
                }
                if depth[other] == UNSEEN {
                    stack.push((other, Some((edge, top))));
                } else {
                    lowest[top] = lowest[top].min(depth[other]);
                    carried[top] = carried[top] + LOOP;
                }
            }
        }
        for Branch { below, top, is_bridge, .. } in branches.iter_mut().rev() {
            *is_bridge = lowest[*top] >= depth[*top];
            lowest[*below] = lowest[*below].min(lowest[*top]);
            let worth = if *is_bridge { Nimber(carried[*top].0 + 1) } else { carried[*top] + LOOP };
            carried[*below] = carried[*below] + worth;
        }
        Fusion { branches, carried }
    }

    /// A number for each edge, which two edges share if cutting both divides the graph. Others
    /// share one only by chance.
    pub fn cut_classes(&self, fusion: &Fusion) -> Vec<u64> {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut classes: Vec<u64> = self.ends.iter().map(|_| rng.u64(..)).collect();
        fusion.branches.iter().for_each(|branch| classes[branch.edge] = 0);
        // A branch gets the XOR of the other edges whose cycles pass through it.
        let mut passing = vec![0; self.labels.len()];
        for (ends, class) in self.ends.iter().zip(&classes) {
            ends.iter().for_each(|&end| passing[end] ^= class);
        }
        for branch in fusion.branches.iter().rev() {
            classes[branch.edge] = passing[branch.top];
            passing[branch.below] ^= passing[branch.top];
        }
        classes
    }
}
