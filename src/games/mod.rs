//! A folder for each family of games, and the types that stand for any of them.

#[macro_use]
mod dispatch;
mod component;
mod misere;
mod oracle;
mod parse;
mod part;
mod position;
mod ruleset;
pub mod saved;

pub use self::misere::{Quotients, Solved};
pub use self::oracle::Oracle;
pub use self::parse::parse_position;
#[cfg(feature = "cli")]
pub use self::parse::{forms, named_rulesets};
pub use self::part::{Part, PartMove};
pub use self::position::{AnyGame, Position};
pub use self::ruleset::Ruleset;

pub mod chomp;
pub mod fibonacci_nim;
pub mod graphs;
pub mod heaps;
pub mod placement;
pub mod wythoff;

// The only list of families. A line gives the type of a family's rulesets, and its variant of `Move`.
families! {
    /// Take from a heap, and perhaps split the rest.
    heaps::HeapRules => Heap(heaps::HeapMove),
    /// Bite a Chomp board.
    chomp::Chomp => Bite(chomp::Bite),
    /// Take this many from each heap of Wythoff's game.
    wythoff::Wythoff => Wythoff(wythoff::Pair),
    /// Move to the sum of these nodes.
    graphs::GraphRules => Graph(Vec<graphs::NodeName>),
    /// Take this many in Fibonacci Nim.
    fibonacci_nim::FibonacciNim => FibonacciNim(crate::Heap),
    /// Choose squares or vertices in Cram, Node Kayles or Arc Kayles.
    placement::Placement => Pick(placement::Pick),
}

/// The patterns of every family's small components.
#[cfg(test)]
pub fn samples() -> Vec<&'static str> {
    each_family!(|F| <F as crate::tables::Family>::SAMPLES).concat()
}
