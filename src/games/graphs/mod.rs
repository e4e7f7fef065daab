//! A user's own game, given as nodes and moves.

mod export;
mod game;
mod graph;
mod misere;
mod name;
mod nodes;
mod plot;
pub mod solve;

pub use self::game::GraphRules;
#[cfg(test)]
pub use self::graph::NodeValues;
pub use self::graph::{Graph, SolvedGraph};
pub use self::name::{GraphName, NodeName};
pub use self::nodes::Nodes;
