//! Block payloads. This is the only module that uses bincode, whose wire format is frozen.

mod bits;
mod credit;
mod facts;
mod monoid;
mod nodes;
mod positions;
mod solved;
#[cfg(test)]
mod tests;
mod values;

use bincode::config;
use serde::{Deserialize, Serialize, Serializer};

pub use self::credit::{CreditRecord, decode_credit, encode_credit};
pub use self::facts::{SectionBlock, SectionSubject};
pub use self::monoid::{ELEMENTS_PER_BLOCK, ElementRecord, decode_elements, encode_elements};
pub use self::nodes::{NodeCodec, NodeRecord};
pub use self::positions::PositionBlock;
pub use self::solved::{MoveRecords, SolvedRecord, decode_solved, encode_solved};
pub use self::values::{VALUES_PER_BLOCK, ValueBlock};

/// Names this module's encodings in the catalogue.
pub const CODEC: i64 = 1;

/// Room for one node with the most moves that an edge list may give it.
pub const LARGEST_PAYLOAD: usize = 16 << 20;

fn encode(record: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(record, config::standard())
        .expect("numbers and slices always encode")
}

/// Writes bytes as a list of them would be written, but not one by one.
fn at_once<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

fn decode<'a, T: Deserialize<'a>>(payload: &'a [u8]) -> Option<T> {
    // The limit counts decoded widths, and one byte can stand for eight.
    let limited = config::standard().with_limit::<{ 8 * LARGEST_PAYLOAD }>();
    let (record, length) = bincode::serde::borrow_decode_from_slice(payload, limited).ok()?;
    (length == payload.len()).then_some(record)
}
