//! Running a user's statement, with virtual tables and functions that read the games.
//!
//! This is all of it that knows SQLite. What the tables and functions hold comes from [`Games`].

mod functions;
mod interval;
mod native;
mod statement;

use std::sync::Mutex;

use rusqlite::types::ValueRef;

pub use self::interval::Interval;
#[cfg(feature = "cli")]
pub use self::native::allocate_on_demand;
pub use self::statement::Statement;
use crate::base::error::{Error, Result};
use crate::base::threads::locked;
use crate::theory::cycles::Verdict;
use crate::theory::{Index, Nimber};

/// A cell or a parameter of an SQL statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SqlValue<'a> {
    /// `NULL`.
    Null,
    /// A whole number.
    Integer(i64),
    /// A floating-point number.
    Real(f64),
    /// Text.
    Text(&'a str),
    /// Bytes, or text that is not UTF-8.
    Blob(&'a [u8]),
}

impl<'a> SqlValue<'a> {
    fn from_sqlite(value: ValueRef<'a>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Real(number) => Self::Real(number),
            ValueRef::Text(bytes) => str::from_utf8(bytes).map_or(Self::Blob(bytes), Self::Text),
            ValueRef::Blob(bytes) => Self::Blob(bytes),
        }
    }

    fn to_sqlite(self) -> ValueRef<'a> {
        match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(number),
            Self::Real(number) => ValueRef::Real(number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Blob(bytes) => ValueRef::Blob(bytes),
        }
    }
}

/// A virtual table. Its argument is a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    HeapValues,
    PositionValues,
    PPositions,
}

impl Relation {
    const ALL: [Self; 3] = [Self::HeapValues, Self::PositionValues, Self::PPositions];

    pub fn name(self) -> &'static str {
        match self {
            Self::HeapValues => "heap_values",
            Self::PositionValues => "position_values",
            Self::PPositions => "p_positions",
        }
    }
}

/// The rows that one pass over a virtual table wants.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub heaps: Interval,
    /// Whether a `LIMIT` will end the pass, so that the rows need no end of their own.
    pub is_limited: bool,
}

/// A position's index, which in a heap game is the heap, and its value if that is finite.
pub type ScannedRow = (Index, Option<Nimber>);

/// A pass over a virtual table, in constant memory.
pub trait Scan {
    /// Adds the next few rows, which may be none. False if it is at its end.
    fn read(&mut self, rows: &mut Vec<ScannedRow>) -> Result<bool>;

    /// The position of one of the rows that it gave last, as it is typed.
    fn position(&self, index: Index) -> Result<String>;
}

/// What a statement can ask about games. `None` means unknown.
pub trait Games: Send + Sync {
    fn scan(&self, relation: Relation, ruleset: &str, wanted: Wanted) -> Result<Box<dyn Scan>>;

    fn outcome(&self, position: &str) -> Result<Option<Verdict>>;

    fn value(&self, position: &str) -> Result<Option<Nimber>>;

    /// The position after the best move.
    fn best_move(&self, position: &str) -> Result<Option<String>>;
}

/// What the tables and functions of one statement share.
struct Callbacks {
    games: Box<dyn Games>,
    /// SQLite carries only the text of an error, so the error itself waits here.
    failure: Mutex<Option<Error>>,
}

impl Callbacks {
    #[inline]
    fn report<T>(&self, result: Result<T>) -> rusqlite::Result<T> {
        result.map_err(|error| {
            let message = error.to_string();
            *locked(&self.failure) = Some(error);
            rusqlite::Error::ModuleError(message)
        })
    }
}

fn integer(value: Nimber) -> Result<i64> {
    let too_large =
        |_| Error::input(format!("SQLite has no integer as large as the value {}", value.0));
    value.0.try_into().map_err(too_large)
}

/// An argument as text; `None` for NULL.
fn text_argument<'a>(function: &str, value: ValueRef<'a>) -> Result<Option<&'a str>> {
    match SqlValue::from_sqlite(value) {
        SqlValue::Null => Ok(None),
        SqlValue::Text(text) => Ok(Some(text)),
        _ => Err(Error::input(format!("{function}() takes text, in single quotes"))),
    }
}

/// The number that SQLite takes a text for, where it expects one. Other values stay as they are.
fn numeric(value: ValueRef<'_>) -> SqlValue<'_> {
    let value = SqlValue::from_sqlite(value);
    let SqlValue::Text(text) = value else { return value };
    let text = text.trim();
    let real = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(SqlValue::Real);
    text.parse().ok().map(SqlValue::Integer).or_else(real).unwrap_or(value)
}
