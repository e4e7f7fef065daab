//! A graph whose vertices have names.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::graph::Graph;
use super::{PLACES, Places};
use crate::base::bits::Bits;
use crate::base::error::Result;
use crate::notation::node_names::spellings;
use crate::notation::{check_name, typed_name};

/// The name of a vertex or of a graph. It displays as it is typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name(Arc<str>);

impl Name {
    pub fn new(name: &str) -> Result<Self> {
        check_name(name).map(|()| Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Bare, these two words stand for sets of vertices.
        if ["all", "none"].iter().any(|word| self.0.eq_ignore_ascii_case(word)) {
            write!(f, "\"{}\"", self.0)
        } else {
            typed_name(&self.0).fmt(f)
        }
    }
}

#[derive(Debug)]
pub struct NamedGraph {
    names: IndexSet<Name>,
    graph: Arc<Graph>,
}

impl NamedGraph {
    /// Takes each vertex's name and neighbours; `None` if they are not an undirected graph.
    pub fn new(vertices: &[(String, Places)]) -> Option<Self> {
        let names = vertices.iter().map(|(name, _)| Name::new(name).ok());
        let names: IndexSet<Name> = names.collect::<Option<_>>()?;
        let is_mutual = |vertex: u32, other: u32| {
            other != vertex
                && vertices.get(other as usize).is_some_and(|(_, back)| back.contains(vertex))
        };
        let is_valid = (1..=PLACES as usize).contains(&vertices.len())
            && names.len() == vertices.len()
            && (0..).zip(vertices).all(|(vertex, (_, neighbours))| {
                neighbours.members().all(|other| is_mutual(vertex, other))
            });
        let neighbours = || vertices.iter().map(|&(_, neighbours)| neighbours).collect();
        is_valid.then(|| Self { names, graph: Arc::new(Graph::new(neighbours())) })
    }

    /// Each vertex's name and neighbours, as [`new`](Self::new) takes them.
    pub fn vertices(&self) -> Vec<(String, Places)> {
        let vertex =
            |(vertex, name): (u32, &Name)| (name.as_str().into(), self.graph.neighbours_of(vertex));
        (0..).zip(&self.names).map(vertex).collect()
    }

    pub fn graph(&self) -> Arc<Graph> {
        Arc::clone(&self.graph)
    }

    pub fn all(&self) -> Places {
        Places::first_n(self.graph.order())
    }

    pub fn names(&self, vertices: Places) -> impl Iterator<Item = &Name> {
        vertices.members().map(|vertex| &self.names[vertex as usize])
    }

    /// The vertex that a typed name means.
    pub fn find(&self, typed: &Name) -> Option<u32> {
        let respelled = || {
            let mut names =
                spellings(typed.as_str()).filter_map(|name| Name::new(&name.ok()?).ok());
            names.find_map(|name| self.names.get_index_of(&name))
        };
        self.names.get_index_of(typed).or_else(respelled).map(|vertex| vertex as u32)
    }
}
