//! The vocabulary: nimbers, outcomes, rulesets, positions, moves and their notation.

pub mod chomp;
pub mod graph;
pub mod heap;
mod impartial;
mod moves;
mod nimber;
pub mod notation;
mod outcome;
mod position;
mod ruleset;
pub mod wythoff;

pub use impartial::ImpartialGame;
pub use moves::Move;
pub use nimber::Nimber;
pub use outcome::{Outcome, Play};
pub use position::{Component, Position};
pub use ruleset::{Bound, Ruleset};
