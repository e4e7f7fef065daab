//! Misère play, in which the last player to move loses and Grundy values do not add.
//!
//! A [`Quotient`] answers every sum of the heaps that it covers. Other sums go to [`MisereSearch`],
//! which walks the game tree after canonical forms have shrunk it.

mod forms;
mod genus;
mod meter;
mod nim;
mod parts;
mod quotient;
mod search;
mod sums;
#[cfg(test)]
mod tests;

pub use self::genus::GenusSolver;
pub use self::nim::MisereNim;
pub use self::quotient::{
    Element, Flaw, HeapGame, Monoid, OptionGroup, Quotient, QuotientBuilder, VisitGroup,
    VisitOption,
};
pub use self::search::MisereSearch;
pub use self::sums::{NumberedSum, Sums};
