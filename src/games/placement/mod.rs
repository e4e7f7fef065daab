//! Cram, Node Kayles and Arc Kayles: games in which a move uses up a few neighbouring places.
//!
//! A place is a square of a board or a vertex of a graph. `search` finds values, `proof` writes
//! down why they are true. Their tables store those proofs.

pub mod book;
pub mod cost;
mod export;
mod formula;
mod game;
mod graph;
mod grid;
mod pick;
mod picture;
pub mod proof;
pub mod rules;
pub mod search;
pub mod state;
pub mod strategy;
#[cfg(test)]
pub mod tests;
mod values;
pub mod vertices;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use self::pick::Pick;
use self::rules::{Rule, Rules};
pub use self::values::{PieceSearch, Proofs};
use self::vertices::{Name, NamedGraph};
use crate::base::bits::{Bits, Wide};

/// A set of squares or vertices.
pub type Places = Wide<8>;
/// The most squares of a board, or vertices of a graph.
pub const PLACES: u32 = Places::CAPACITY;

/// One of the games, on boards or on a graph that is in the database.
#[derive(Clone)]
pub struct Placement {
    rule: Rule,
    pub graph_name: Option<Name>,
    /// The graph itself, once it has been read.
    pub loaded: Option<Arc<NamedGraph>>,
    /// What the files have proved, unless that is to be ignored.
    pub proofs: Option<Arc<dyn Proofs>>,
}

impl Placement {
    pub const fn on_boards(rule: Rule) -> Self {
        Self { rule, graph_name: None, loaded: None, proofs: None }
    }

    pub fn with_graph(&self, graph: Option<NamedGraph>) -> Self {
        Self { loaded: graph.map(Arc::new), ..self.clone() }
    }

    /// The moves on boards, or on the graph if it has been read.
    pub fn rules(&self) -> Rules {
        Rules { rule: self.rule, graph: self.loaded.as_ref().map(|named| named.graph()) }
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        (self.rule, &self.graph_name) == (other.rule, &other.graph_name)
    }
}

impl Eq for Placement {}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.rule, &self.graph_name).hash(state);
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.rule, &self.graph_name) {
            (Rule::Arc, None) => f.write_str("cram"),
            (Rule::Node, None) => f.write_str("node-kayles"),
            (Rule::Arc, Some(name)) => write!(f, "arc-kayles({name})"),
            (Rule::Node, Some(name)) => write!(f, "node-kayles({name})"),
        }
    }
}
