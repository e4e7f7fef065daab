//! The arena of a graph.

use arrayvec::ArrayVec;

use super::arena::{Arena, Symmetries};
use super::automorphisms::automorphisms;
use super::images::union;
use crate::base::bits::Bits;
use crate::games::placement::graph::Graph;
use crate::games::placement::rules::Rule;

/// No more vertices than this are searched without the table.
const MOST_TINY: u32 = 21;
/// A set of them is a `u32`.
const TINY_BITS: usize = 32;

pub struct Network<B> {
    rule: Rule,
    graph: Graph<B>,
    /// For each four automorphisms, where they take each vertex.
    images: Vec<Vec<[B; 4]>>,
    /// The images of a smaller piece would take longer to find than they save.
    least_mapped: u32,
    /// Where vertices have many neighbours, small pieces seldom recur, and have few followers.
    most_tiny: u32,
}

impl<B: Bits> Network<B> {
    pub fn new(rule: Rule, graph: &Graph) -> Self {
        let maps = automorphisms(graph);
        let images = |maps: &[Vec<u32>]| {
            let image = |vertex: usize, index: usize| B::single(maps[index % maps.len()][vertex]);
            let of_vertex = |vertex| std::array::from_fn(|index| image(vertex, index));
            (0..graph.order() as usize).map(of_vertex).collect()
        };
        let least_mapped = graph.order() / 8;
        let degrees: u32 = (0..graph.order()).map(|it| graph.neighbours_of(it).count()).sum();
        let most_tiny =
            if rule == Rule::Node { (degrees / graph.order() / 2).min(MOST_TINY) } else { 0 };
        Self {
            rule,
            graph: graph.resized(),
            images: maps.chunks(4).map(images).collect(),
            least_mapped,
            most_tiny,
        }
    }
}

impl<B: Bits> Symmetries for Network<B> {
    type Set = B;

    #[inline(always)]
    fn canonical(&self, piece: B) -> B {
        let mut least = self.graph.canonical(piece);
        if piece.count() >= self.least_mapped {
            for images in &self.images {
                let mut mapped = [B::EMPTY; 4];
                for vertex in piece.members() {
                    mapped = union(mapped, images[vertex as usize]);
                }
                for image in mapped {
                    least = least.min(self.graph.canonical(image));
                }
            }
        }
        least
    }
}

impl<B: Bits> Arena for Network<B> {
    #[inline(always)]
    fn options(&self, piece: B, mut visit: impl FnMut(B)) {
        let mut later = piece;
        for vertex in piece.members() {
            let (chosen, neighbours) = (B::single(vertex), self.graph.neighbours_of(vertex));
            later = later ^ chosen;
            match self.rule {
                Rule::Node => visit((piece ^ chosen) & !neighbours),
                Rule::Arc => {
                    for partner in (later & neighbours).members() {
                        visit(piece ^ chosen ^ B::single(partner));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn first_piece(&self, set: B) -> B {
        let mut unreached = set.without_first();
        let mut frontier = set ^ unreached;
        while !frontier.is_empty() && !unreached.is_empty() {
            let reached = self.graph.neighbours_of(frontier.first()) & unreached;
            (frontier, unreached) = (frontier.without_first() | reached, unreached ^ reached);
        }
        set ^ unreached
    }

    #[inline(always)]
    fn is_tiny(&self, piece: B) -> bool {
        piece.count() <= self.most_tiny
    }

    #[inline(always)]
    fn tiny_equals(&self, piece: B, value: u32, steps: &mut usize) -> Option<bool> {
        let vertices: ArrayVec<u32, TINY_BITS> = piece.members().collect();
        let mut apart = [0; TINY_BITS];
        for (one, &vertex) in vertices.iter().enumerate() {
            let neighbours = self.graph.neighbours_of(vertex);
            for (other, &earlier) in vertices[..one].iter().enumerate() {
                let is_apart = u32::from(!neighbours.contains(earlier));
                apart[one] |= is_apart << other;
                apart[other] |= is_apart << one;
            }
        }
        is_lost(&apart, (1 << vertices.len()) - 1, value, steps)
    }

    #[inline(always)]
    fn difficulty(&self, piece: B) -> u32 {
        12 * piece.count()
    }
}

/// Whether these vertices are lost in Node Kayles beside a Nim heap, by plain backtracking. `apart`
/// has what each vertex leaves.
fn is_lost(apart: &[u32; TINY_BITS], vertices: u32, heap: u32, steps: &mut usize) -> Option<bool> {
    *steps = steps.checked_sub(1)?;
    for vertex in u64::from(vertices).members() {
        let left = vertices & apart[vertex as usize % TINY_BITS];
        let is_won = match left & left.wrapping_sub(1) {
            0 => u32::from(left != 0) == heap,
            _ => is_lost(apart, left, heap, steps)?,
        };
        if is_won {
            return Some(false);
        }
    }
    for smaller in 0..heap {
        if is_lost(apart, vertices, smaller, steps)? {
            return Some(false);
        }
    }
    Some(true)
}
