//! The games. `traits/` says what a game is, `any/` stands for any of them, `common/` has what several
//! share, and each family has a file or a folder. Nothing here uses the store, a file or the clock.

#[macro_use]
mod any;
pub mod common;
mod prelude;
pub mod traits;

pub mod chomp;
pub mod coins;
pub mod euclid;
pub mod fibonacci_nim;
pub mod graphs;
pub mod hackenbush;
pub mod heaps;
pub mod moore;
pub mod placement;
pub mod rule;
pub mod staircase;
pub mod wythoff;

pub use self::any::*;
pub use self::heaps::row::Places;

// The only list of families. A line gives the type of a family's rulesets, and its variant of `Move`.
// A variant with `#[doc(hidden)]` in place of a comment keeps the type of its moves private.
families! {
    /// Take from a heap, and perhaps split the rest: a [`HeapMove`](crate::HeapMove).
    heaps::HeapRules => Heap,
    /// [Bite](crate::Bite) a Chomp board.
    chomp::Chomp => Bite,
    /// Take this [`Pair`](crate::Pair) from the heaps of Wythoff's game.
    wythoff::Wythoff => Wythoff,
    /// Move to the sum of these nodes: a `Vec` of [`NodeName`](crate::NodeName).
    graphs::GraphRules => Graph,
    /// Take a [`Heap`](crate::Heap) of this many in Fibonacci Nim.
    fibonacci_nim::FibonacciNim => FibonacciNim,
    /// [Pick](crate::Pick) squares or vertices in Cram, Node Kayles or Arc Kayles.
    placement::Placement => Pick,
    #[doc(hidden)]
    rule::Rule => Rule,
    #[doc(hidden)]
    euclid::Euclid => Euclid,
    #[doc(hidden)]
    staircase::Staircase => Staircase,
    #[doc(hidden)]
    moore::Moore => Moore,
    #[doc(hidden)]
    hackenbush::Hackenbush => Hackenbush,
    #[doc(hidden)]
    coins::CoinGame => Coins,
    #[doc(hidden)]
    coins::Tartan => Tartan,
}

/// The patterns of every family's small components.
#[cfg(test)]
pub fn samples() -> Vec<&'static str> {
    each_family!(|G| <G as traits::Notation>::FAMILY.samples).concat()
}
