//! Answers "who wins, and with what move?" for any game. Read `order.rs` first.
//!
//! A [`Tablebase`] lends each caller a [`Session`], which has an [`Evaluator`](evaluator::Evaluator)
//! for each ruleset that it has met. What earlier queries have searched only ever saves time: it is
//! used where this query would otherwise search, so it cannot change an answer.

mod answer;
mod choose;
mod context;
mod cycles;
mod evaluator;
mod findings;
mod gap;
mod lookahead;
mod misere;
mod order;
mod remoteness;
mod session;
mod sum;
mod tablebase;
#[cfg(test)]
mod tests;

pub use self::answer::{Answer, ComponentAnswer, ListedMove, MoveChoice, Order, Query};
pub use self::choose::Judgement;
pub use self::context::{Context, Effort, Finding, Lookup, Source, Sources};
pub use self::findings::check_saved_positions;
pub use self::gap::{Gap, Remedy};
pub use self::misere::{MisereSolver, QuotientWork, Quotients, Solved, quotient_work};
pub use self::session::Session;
pub use self::tablebase::Tablebase;
