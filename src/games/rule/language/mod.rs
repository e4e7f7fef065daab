//! The language of rules: what a text means, and how it is read.

mod arithmetic;
mod parser;
mod spelling;
mod tokens;
mod tree;
mod walk;

pub use self::arithmetic::{Binary, Comparison, Listing, Unary};
pub use self::parser::parse;
pub use self::tree::{Clause, Condition, Expression, Program, Sequence, Step, Variable};
pub use self::walk::{Walk, next_permutation};
