//! Guesses at what the search for a Cram value costs. There are none for the other games.

use super::rules::{Region, Rule, Rules};
use crate::base::bits::Bits;
use crate::base::budget::Cost;

/// The blocks of 2x2 free squares. They foretell the work better than the squares do.
fn blocks(rules: &Rules, piece: Region) -> Option<f64> {
    let is_cram = rules.graph.is_none() && rules.rule == Rule::Arc;
    let grid = is_cram.then(|| piece.grid()).filter(|grid| grid.columns() > 2)?;
    let pairs = piece.places & piece.places >> grid.columns();
    Some((pairs & grid.east_of(pairs)).count().into())
}

/// This is far too low, so that only the hopeless is refused untried.
pub fn least_seconds(rules: &Rules, piece: Region) -> f64 {
    blocks(rules, piece).map_or(0.0, |blocks| ((blocks - 42.0) / 2.0).exp2())
}

/// Enough for most boards of 35 to 51 squares, among which some take a hundredth of it.
pub fn likely_cost(rules: &Rules, piece: Region) -> Option<Cost> {
    let seconds = ((blocks(rules, piece)? - 24.0) * 0.9).exp2();
    Some(Cost::new(3e7 * seconds, seconds))
}
