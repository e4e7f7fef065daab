//! Rows against a game that is played out on real pins, with no theory of runs.

use std::collections::{BTreeMap, HashMap};

use proptest::prelude::*;

use crate::{MoveChoice, Play, Position, Query, Tablebase};

/// For each place where a move can be made, the row that it leaves.
type Moves = BTreeMap<Vec<u64>, String>;

fn cleared(row: &str, places: impl Iterator<Item = usize>) -> String {
    let mut row = row.as_bytes().to_vec();
    places.for_each(|place| row[place] = b'X');
    String::from_utf8(row).unwrap()
}

/// The moves of Dawson's chess, or of the octal game with these digits after its point.
fn plain_moves(game: &str, row: &str) -> Moves {
    let stands = |place: usize| row.as_bytes().get(place) == Some(&b'I');
    let mut moves = Moves::new();
    for first in (0..row.len()).filter(|&first| stands(first)) {
        let Some(digits) = game.strip_prefix("0.") else {
            let near = first.saturating_sub(1)..(first + 2).min(row.len());
            moves.insert(vec![first as u64 + 1], cleared(row, near));
            continue;
        };
        for (end, digit) in (first + 1..).zip(digits.bytes()) {
            let sides = u8::from(stands(first.wrapping_sub(1))) + u8::from(stands(end));
            if (first..end).all(stands) && (digit - b'0') >> sides & 1 == 1 {
                moves.insert((first as u64 + 1..=end as u64).collect(), cleared(row, first..end));
            }
        }
    }
    moves
}

fn is_won(game: &str, row: &str, play: Play, known: &mut HashMap<String, bool>) -> bool {
    if let Some(&is_won) = known.get(row) {
        return is_won;
    }
    let moves = plain_moves(game, row);
    let wins = moves.is_empty() && play == Play::Misere
        || moves.values().any(|after| !is_won(game, after, play, known));
    known.insert(row.into(), wins);
    wins
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn places_and_results_are_those_of_a_real_row(
        game in r"dawsons-chess|0\.77|0\.07|0\.[0-7]{0,2}[4-7]",
        row in "[IIIX]I{0,5}[IX]{0,4}I{0,4}",
        play in prop_oneof![Just(Play::Normal), Just(Play::Misere)],
    ) {
        let position: Position = format!("{game}:{row}").parse().unwrap();
        prop_assert_eq!(position.to_string(), format!("{game}:{row}"));
        let (tablebase, known) = (Tablebase::starter().unwrap(), &mut HashMap::new());
        let mut expected = plain_moves(&game, &row);
        for moves in [MoveChoice::All, MoveChoice::Winning] {
            let answer = tablebase.query(&position, &Query { play, moves, ..Query::default() });
            let mut found = Vec::new();
            for listed in answer.unwrap().moves.unwrap() {
                let places = listed.places(&position).unwrap();
                let places: Vec<Vec<u64>> = places.iter().map(Vec::from_iter).collect();
                prop_assert!(places.is_sorted());
                let result: Position = format!("{game}:{}", expected[&places[0]]).parse().unwrap();
                prop_assert_eq!(listed.result(&position), result);
                for place in places {
                    let wins = !is_won(&game, &expected[&place], play, known);
                    prop_assert_eq!(listed.wins, Some(wins));
                    found.push(place);
                }
            }
            found.sort();
            prop_assert_eq!(found, Vec::from_iter(expected.keys().cloned()));
            expected.retain(|_, after| !is_won(&game, after, play, known));
        }
    }
}
