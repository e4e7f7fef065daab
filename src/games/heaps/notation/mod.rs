//! Reading the heap rulesets that have no name: take-and-break codes and subtraction sets.

mod code;
mod set;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::code::starts as starts_code;
pub use self::set::{SetWording, read as read_set};
use super::HeapRules;
use crate::base::error::{Error, Result};
use crate::games::rule::starts_range_of_takes;
use crate::notation::{Cursor, eat_keyword};

pub fn read(cursor: &mut Cursor<'_>) -> Result<Option<HeapRules>> {
    let subtraction = |set| Some(HeapRules::Subtraction(Arc::new(set)));
    if starts_code(*cursor) {
        code::read(cursor).map(Some)
    } else if starts_range_of_takes(*cursor) {
        Ok(None)
    } else if eat_keyword(cursor, "sub") || eat_keyword(cursor, "s") {
        set::read(cursor, set::SUBTRACTION).map(subtraction)
    } else if eat_keyword(cursor, "allbut") {
        set::read_all_but(cursor).map(subtraction)
    } else if eat_keyword(cursor, "treblecross") {
        let cause = "Treblecross has no name here: an empty strip of n cells is heap n+2 of 0.007";
        Err(Error::with_example(cause, "0.007:12 for 10 cells"))
    } else {
        Ok(None)
    }
}
