//! Pure computation: rules in, values out. `docs/algorithms.md` explains the methods.

pub mod chomp;
pub mod graph;
pub mod heap;
pub mod misere;
mod plain;
mod value_set;
pub mod wythoff;

pub use plain::Solver;
