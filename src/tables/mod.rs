//! The kinds of table: how each is built, found, read, checked and merged. Nothing here prints.
//!
//! `ranked/` serves any game that has a ranking, `quotient/` any that has misère quotients, and
//! `positions.rs` any at all. `graphs/` and `proofs/` are the formats of the two families whose
//! tables are no list of values, and only `formats.rs` names those.

mod builder;
pub mod catalogue;
mod definitions;
mod formats;
mod graphs;
mod host;
mod layout;
mod list;
mod positions;
mod proofs;
pub mod quotient;
mod ranked;
mod room;

pub use self::builder::{Builder, Built, Prepared};
pub use self::definitions::DefinitionLayout;
pub use self::formats::{OwnFormat, attach, layout_of, own_format, save_search};
pub use self::host::TableHost;
pub use self::layout::{Buildable, FindTables, Layout};
pub use self::list::TableList;
pub use self::positions::{PositionsLayout, SavedPositions};
#[cfg(test)]
pub use self::ranked::MexSolver;
pub use self::ranked::{RankedTables, StoredRanks};
pub use self::room::{check_room, shortage};
