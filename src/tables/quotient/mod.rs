//! The misère quotients of any game that can number its components.

mod build;
mod growth;
mod layout;
mod stored;
#[cfg(test)]
mod tests;

pub use self::growth::Growth;
pub use self::layout::QuotientLayout;
pub use self::stored::{covers, read, write};
