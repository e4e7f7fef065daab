//! Reading numbers, names and lists as people type them.
//!
//! Whatever could mean two things is refused, with the cause and a correct example.

mod bound;
mod cell;
mod cursor;
mod list;
mod name;
pub mod node_names;
pub mod number;
pub mod spreadsheet;
mod typed;

pub use self::bound::{Bound, Measure, TIMES};
pub use self::cell::Cell;
pub use self::cursor::{Cursor, is_space};
pub use self::list::{Spelling, read_list, read_numbers, refuse_thousands};
pub use self::name::{
    check_name, eat_keyword, nearest, open_bracket, read_name, read_parameter, read_word,
    typed_name, unquote,
};
pub use self::number::parse_number;
pub use self::typed::TypedMove;
use crate::base::error::{Error, Result};
use crate::base::text::quoted;

/// Reads all of `text` with one reader.
pub fn whole<T>(
    text: &str,
    example: &str,
    read: impl FnOnce(&mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    let mut cursor = Cursor::new(text);
    let value = read(&mut cursor)?;
    if cursor.at_end() {
        return Ok(value);
    }
    let cause = format!("cannot read {} in {}", quoted(cursor.rest()), quoted(text));
    Err(Error::with_example(cause, example))
}
