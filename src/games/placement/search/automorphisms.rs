//! The symmetries of a graph, by backtracking with forward checking.
//!
//! Each automorphism that is found lets the search treat more pieces alike. One that is missed
//! costs only time, so the work is limited.

use crate::base::bits::{Bits, Words};
use crate::games::placement::Places;
use crate::games::placement::graph::Graph;

const MOST_MAPS: usize = 128;
/// How often the images of one vertex may be narrowed.
const MOST_STEPS: usize = 1 << 21;

struct MapSearch<'a> {
    graph: &'a Graph,
    maps: Vec<Vec<u32>>,
    steps: usize,
}

/// Some automorphisms other than the identity, each as the image of every vertex. Twins are
/// interchangeable anyway, so the k-th of a class goes only to the k-th of a class.
pub fn automorphisms(graph: &Graph) -> Vec<Vec<u32>> {
    let vertices = 0..graph.order();
    let look = |vertex| {
        let neighbours = graph.neighbours_of(vertex);
        let around: u32 = neighbours.members().map(|it| graph.neighbours_of(it).count()).sum();
        (neighbours.count(), around, graph.earlier_twins(vertex))
    };
    let looks: Vec<_> = vertices.clone().map(look).collect();
    let alike = |look| Places::of(vertices.clone().filter(|&other| looks[other as usize] == look));
    let mut search = MapSearch { graph, maps: Vec::new(), steps: 0 };
    search.extend(looks.iter().copied().map(alike).collect(), Places::first_n(graph.order()));
    search.maps
}

impl MapSearch<'_> {
    /// `images` has the images that each vertex may still have. Only `open` ones are not fixed.
    fn extend(&mut self, images: Vec<Places>, open: Places) {
        let Some(vertex) = open.members().min_by_key(|&it| images[it as usize].count()) else {
            let map: Vec<u32> = images.iter().map(|image| image.first()).collect();
            return self.maps.extend((!map.is_sorted()).then_some(map));
        };
        let (open, neighbours) = (open ^ Places::single(vertex), self.graph.neighbours_of(vertex));
        for image in images[vertex as usize].members() {
            self.steps += images.len();
            if self.steps > MOST_STEPS || self.maps.len() == MOST_MAPS {
                return;
            }
            let (mut narrowed, beside) = (images.clone(), self.graph.neighbours_of(image));
            narrowed[vertex as usize] = Places::single(image);
            let apart = !(beside | Places::single(image));
            for other in open.members() {
                let allowed = if neighbours.contains(other) { beside } else { apart };
                narrowed[other as usize] = narrowed[other as usize] & allowed;
            }
            self.extend(narrowed, open);
        }
    }
}
