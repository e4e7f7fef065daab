//! The theory of impartial games, for any game: values, outcomes, periods and the plain solver.

pub mod cycles;
pub mod divisors;
mod fact;
mod heap;
mod impartial;
pub mod lists;
pub mod misere;
mod move_graph;
mod nimber;
mod outcome;
mod period;
mod plain;
pub mod remoteness;
pub mod triangle;
pub mod value_set;

pub use self::fact::{Fact, Tally};
pub use self::heap::Heap;
pub use self::impartial::ImpartialGame;
pub use self::move_graph::{MoveGraph, NodeId};
pub use self::nimber::Nimber;
pub use self::outcome::{Outcome, Play};
pub use self::period::{ArithmeticPeriod, Period, Periodicity};
pub use self::plain::Solver;
pub use self::remoteness::Remoteness;
