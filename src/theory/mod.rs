//! The theory of impartial games, for any game: values, outcomes, periods and the plain solver.

pub mod counting;
pub mod cycles;
pub mod divisors;
mod fact;
mod heap;
mod impartial;
mod kind;
pub mod lists;
pub mod misere;
mod move_graph;
mod nim_product;
mod nimber;
mod outcome;
mod period;
pub mod remoteness;
mod solver;
mod tree_search;
pub mod triangle;
pub mod value_set;

pub use self::fact::{Fact, Tally};
pub use self::heap::Heap;
pub use self::impartial::{GameTree, ImpartialGame};
pub use self::kind::{Index, Kind};
pub use self::move_graph::{MoveGraph, NodeId};
pub use self::nimber::Nimber;
pub use self::outcome::{Outcome, Play};
pub use self::period::{ArithmeticPeriod, Period, Periodicity};
pub use self::remoteness::Remoteness;
pub use self::solver::Solver;
pub use self::tree_search::TreeSearch;
