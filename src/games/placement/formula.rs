//! The pieces whose value or outcome needs no search.

use std::sync::LazyLock;

use super::PLACES;
use super::bits::Bits;
use super::grid::Symmetry;
use super::rules::{Region, Rule, Rules};
use crate::theory::{Fact, Nimber};

/// The values of Dawson's Kayles, 0.07, which is Arc Kayles on a path.
static DAWSON: LazyLock<Vec<Nimber>> = LazyLock::new(|| {
    let mut values = vec![Nimber::ZERO; 2];
    for left in 0..PLACES as usize {
        values.push(Nimber::mex((0..=left).map(|part| values[part] + values[left - part])));
    }
    values
});

pub fn formula(rules: &Rules, piece: Region) -> Fact {
    if is_path(rules, piece) {
        // Node Kayles on a path is Dawson's chess, 0.137: Dawson's Kayles with one pin more.
        let pins = piece.size() + u32::from(rules.rule == Rule::Node);
        return Fact::Is(DAWSON[pins as usize]);
    }
    if rules.graph.is_some() {
        return Fact::NOTHING;
    }
    match (piece.grid().symmetry(piece.places), rules.rule) {
        // The second player copies every move, as on a full board with even sides.
        (Symmetry::Free, _) => Fact::Is(Nimber::ZERO),
        // The first player takes the centre, and then copies.
        (Symmetry::AboutDomino, Rule::Arc) | (Symmetry::AboutSquare, Rule::Node) => {
            Fact::is_not(Nimber::ZERO)
        }
        _ => Fact::NOTHING,
    }
}

/// A path may bend. It is a connected graph with no fork that is not a cycle.
fn is_path(rules: &Rules, piece: Region) -> bool {
    let degree = |place| rules.neighbours(piece, u128::single(place)).count();
    let degrees = || piece.places.members().map(degree);
    degrees().all(|degree| degree <= 2) && degrees().any(|degree| degree < 2)
}
