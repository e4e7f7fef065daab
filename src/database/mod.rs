//! What users do, as library calls. Nothing here prints, and nothing names a game.

mod build;
mod compare;
mod count;
mod digests;
mod export;
mod files;
mod import;
mod info;
mod job;
mod merge;
mod names;
mod pack;
pub mod plan;
mod plot;
#[cfg(any(feature = "cli", test, fuzzing))]
pub mod position_list;
mod remove;
mod repair;
mod sample;
mod save;
mod sql;
mod summary;
mod survey;
mod verify;

pub use self::build::{Build, BuildReport};
pub use self::compare::{Comparison, Difference};
pub use self::count::Count;
pub use self::export::{Export, ExportFormat, TableRows};
pub use self::files::Database;
pub use self::import::{EdgeFile, GraphBuilder, Import};
pub use self::info::{Info, TableInfo};
pub use self::job::Job;
pub use self::pack::Pack;
pub use self::remove::{Removal, Remove};
pub use self::sample::Sample;
pub use self::sql::SqlRows;
pub use self::survey::Survey;
pub use self::verify::{Depth, TableReport, Verification};
