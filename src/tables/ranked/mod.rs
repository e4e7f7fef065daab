//! The tables of a game that has a [`Ranking`]: a value for each rank, or a list of P-positions.

mod build;
mod layout;
mod lookup;
mod mex;
mod recompute;
mod sample;
mod stored;

pub use self::layout::RankedLayout;
pub use self::lookup::RankedTables;
pub use self::mex::MexSolver;
pub use self::stored::{RankedTable, StoredRanks};
