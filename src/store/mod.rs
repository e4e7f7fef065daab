//! The only code that knows SQL, bincode or the file format. `docs/format.md` describes the file.

mod about;
pub mod atomic_file;
mod blocks;
mod cache;
mod catalogue;
mod checkpoints;
mod checks;
pub mod codec;
mod connection;
mod frame;
mod hashes;
mod list;
mod lock;
#[cfg_attr(not(unix), path = "locking/windows.rs")]
mod locking;
mod lookup;
mod migrate;
mod open;
mod overwrite;
mod pages;
mod plain_rows;
mod record;
mod removal;
mod reports;
mod restore;
mod rewrite;
mod runs;
mod schema;
mod solved;
mod solved_records;
pub mod sql;
mod table;
mod user_tables;
mod watch;
mod writer;

pub use about::{About, Credit};
pub use blocks::{Block, Stored};
pub use cache::{BlockCache, BlockReader, Decoded, Lookups};
pub use checks::Damage;
pub use connection::Store;
#[cfg(feature = "cli")]
pub use connection::report_waits_to;
pub use frame::is_nimbase_file;
pub use list::DatabaseList;
pub use lock::WriteLock;
pub use locking::{SharedFile, is_same_file};
pub use lookup::RankedBlock;
pub use open::NewFile;
pub use plain_rows::PlainRows;
pub use solved::SolvedSet;
pub use solved_records::{Records, United, union};
pub use table::{Digest, Fingerprint, Key, Table};
pub use user_tables::Losses;
pub use writer::{Coverage, TableWriter};
