//! Reading users' files as people save them: position lists, edge lists and plans.

mod cells;
mod edges;
mod lines;
mod plan;
mod positions;
mod rows;
mod spreadsheet;
#[cfg(test)]
mod tests;

pub use edges::read_edges;
pub use lines::{LineNumber, Lines};
pub use plan::{Order, parse_plan, read_plan};
pub use positions::PositionList;
