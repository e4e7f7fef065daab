//! Moves in a row, as players say them.

use super::{Pieces, Row, Stretch};
use crate::games::heaps::typed_move;
use crate::notation::TypedMove;

impl Row {
    /// The place of the legal move that a player means, if there is one.
    pub fn read_move(&self, typed: &str) -> Option<Stretch> {
        // A move may also be written as answers write it, by the lengths of the runs.
        if typed.contains('>') || typed.contains("from") {
            let typed = TypedMove::new(typed);
            return self.runs.iter().enumerate().find_map(|(index, run)| {
                let step = typed_move::read(&self.rules, run.length(), &typed)?;
                self.rules.allows(&step).then(|| self.each_place(index, &step)[0])
            });
        }
        let place = self.pointed_at(&TypedMove::new(&with_ranges_spelled_out(typed)))?;
        let (index, cleared) = self.cleared_at(place)?;
        self.rules.allows(&self.runs[index].step_taking(cleared)).then_some(place)
    }

    /// The place that a player points at, whether or not a move can be made there.
    fn pointed_at(&self, typed: &TypedMove<'_>) -> Option<Stretch> {
        let mut places = typed.numbers.clone();
        places.sort_unstable();
        match (self.pieces, &places[..]) {
            _ if typed.says("bite") || typed.says("heap") || typed.says(" or ") => None,
            (Pieces::Pawns, &[column]) if !typed.says("pin") => Some(Stretch::single(column)),
            (Pieces::Pawns, _) => None,
            (Pieces::Pins, _) if typed.says("pawn") || typed.says("column") => None,
            (Pieces::Pins, &[first, last]) if typed.says(" to ") => Some(Stretch { first, last }),
            (Pieces::Pins, _) => {
                let are_neighbours = places.array_windows().all(|[a, b]| a + 1 == *b);
                are_neighbours.then_some(Stretch { first: *places.first()?, last: *places.last()? })
            }
        }
    }
}

/// Turns `4-5` into `4 to 5`. Without a number before it, a dash stays a minus sign.
fn with_ranges_spelled_out(typed: &str) -> String {
    match typed.split_once(['-', '–']) {
        Some((first, last)) if first.trim_end().ends_with(|c: char| c.is_ascii_digit()) => {
            format!("{first} to {last}")
        }
        _ => typed.into(),
    }
}
