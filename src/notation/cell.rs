//! The fields of an exported row.

/// One field of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// A heap, a value, a count or a coordinate.
    Number(u64),
    /// A name.
    Text(&'a str),
    /// No value.
    Empty,
}
