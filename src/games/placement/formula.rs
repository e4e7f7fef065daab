//! The pieces whose value or outcome needs no search.

use std::sync::LazyLock;

use super::PLACES;
use super::grid::Symmetry;
use super::rules::{Region, Rule, Rules, narrowest};
use crate::base::bits::Bits;
use crate::theory::{Fact, Nimber};

/// The values of Dawson's Kayles, 0.07, which is Arc Kayles on a path. They have the period 34 from
/// heap 53 on (Guy and Smith, "The G-values of various games", 1956).
static DAWSON: LazyLock<Vec<Nimber>> = LazyLock::new(|| {
    let mut values = vec![Nimber::ZERO; 2];
    for left in 0..PLACES as usize {
        let mex = || Nimber::mex((0..=left).map(|part| values[part] + values[left - part]));
        values.push(if values.len() < 53 + 34 { mex() } else { values[values.len() - 34] });
    }
    values
});

pub fn formula(rules: &Rules, piece: Region) -> Fact {
    narrowest!(piece, by_shape(rules, piece))
}

fn by_shape<B: Bits>(rules: &Rules, piece: Region<B>) -> Fact {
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
pub fn is_path<B: Bits>(rules: &Rules, piece: Region<B>) -> bool {
    rules.degrees(piece).all(|degree| degree <= 2) && rules.degrees(piece).any(|degree| degree < 2)
}
