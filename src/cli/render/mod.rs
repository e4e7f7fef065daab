//! Reports as text for people, and as CSV and letters for programs.

pub mod csv;
pub mod json;
pub mod letter;
pub mod rows;
pub mod text;
