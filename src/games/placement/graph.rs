//! An undirected graph of at most 512 vertices.

use super::Places;
use crate::base::bits::Bits;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph<B = Places> {
    neighbours: Vec<B>,
    /// Classes of twins, which are vertices that have the same neighbours apart from each other.
    /// Entry k of a class is the set of its first k vertices.
    twins: Vec<Vec<B>>,
}

impl<B: Bits> Graph<B> {
    /// Takes the neighbours of each vertex. They must be mutual, and no vertex its own.
    pub fn new(neighbours: Vec<B>) -> Self {
        let vertices = 0..neighbours.len() as u32;
        let are_twins = |a: u32, b: u32| {
            ((neighbours[a as usize] ^ neighbours[b as usize]) & !B::of([a, b])).is_empty()
        };
        let classes = vertices.clone().filter_map(|vertex| {
            let class = B::of(vertices.clone().filter(|&other| are_twins(vertex, other)));
            (class.first() == vertex && class.count() > 1).then_some(class)
        });
        let prefixes = |class: B| {
            let ends = class.members().chain([B::CAPACITY]);
            ends.map(|end| class & B::first_n(end)).collect()
        };
        let twins = classes.map(prefixes).collect();
        Self { neighbours, twins }
    }

    /// The same graph in sets of another width, which holds all its vertices.
    pub fn resized<C: Bits>(&self) -> Graph<C> {
        let resized = |sets: &Vec<B>| sets.iter().map(|set| set.resized()).collect();
        Graph {
            neighbours: resized(&self.neighbours),
            twins: self.twins.iter().map(resized).collect(),
        }
    }

    pub fn order(&self) -> u32 {
        self.neighbours.len() as u32
    }

    #[inline(always)]
    pub fn neighbours_of(&self, vertex: u32) -> B {
        self.neighbours[vertex as usize]
    }

    /// Those of their neighbours that fit in such a set.
    #[inline(always)]
    pub fn neighbours<C: Bits>(&self, vertices: C) -> C {
        vertices.members().fold(C::EMPTY, |all, vertex| all | self.neighbours_of(vertex).resized())
    }

    /// How many twins come before the vertex.
    pub fn earlier_twins(&self, vertex: u32) -> usize {
        let place = |prefixes: &Vec<B>| prefixes.iter().position(|set| set.contains(vertex));
        self.twins.iter().find_map(place).map_or(0, |count| count - 1)
    }

    /// The same subgraph with twins swapped so that the first of each class are used. This makes
    /// stars and complete graphs easy.
    #[inline(always)]
    pub fn canonical<C: Bits>(&self, vertices: C) -> C {
        self.twins.iter().fold(vertices, |vertices, prefixes| {
            let class: C = prefixes[prefixes.len() - 1].resized();
            vertices & !class | prefixes[(vertices & class).count() as usize].resized()
        })
    }
}
