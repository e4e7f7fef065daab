//! Chomp: bite a corner off a bar of chocolate whose top left square is poisoned.

mod board;
mod export;
mod first_bites;
mod game;
mod notation;
mod picture;
mod plot;
mod rank;
mod search;
mod shape;
pub mod solve;
mod subbox;
mod table;
#[cfg(test)]
mod testing;
mod text_board;

pub use board::Board;
pub use game::Chomp;
pub use rank::{BoxRanks, Rank, next_shape};
pub use shape::{Bite, Run, Shape};

/// The length of a row in a box that is small enough to solve.
pub type Length = usize;
