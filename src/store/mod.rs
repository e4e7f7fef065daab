//! The only code that knows SQL, bincode or the file format. `docs/format.md` describes the file.

mod blocks;
mod catalogue;
mod checks;
pub mod codec;
mod connection;
mod frame;
mod graph;
mod lock;
mod lookup;
mod migrate;
mod plain_rows;
mod subbox;
mod table;
mod writer;

pub use checks::Damage;
pub use connection::{NewFile, Store};
pub use graph::{GraphTable, fingerprint};
pub use lock::WriteLock;
pub use lookup::{PositionTable, ValueTable};
pub use migrate::FORMAT_VERSION;
pub use plain_rows::{Cell, PlainRows};
pub use table::{Kind, Subject, Table};
pub use writer::TableWriter;

/// A place in a table: a heap, the rank of a Chomp shape or of a Wythoff pair, or a node's id.
pub type Index = u64;
