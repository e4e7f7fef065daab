//! What every layer needs: errors, limits, budgets, threads and text.

pub mod bits;
pub mod budget;
pub mod error;
pub mod huge_pages;
pub mod limits;
pub mod memory;
pub mod progress;
pub mod race;
pub mod text;
pub mod threads;
pub mod vectors;
