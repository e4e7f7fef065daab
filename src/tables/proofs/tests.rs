use std::path::Path;
use std::time::Duration;

use fastrand::Rng;

use crate::base::budget::Budget;
use crate::games::placement::book::Book;
use crate::games::placement::proof::Prover;
use crate::games::placement::rules::Rule;
use crate::games::placement::search::NimberSearch;
use crate::games::placement::state::Sides;
use crate::games::placement::tests::{full_board, on_boards};
use crate::games::placement::{Placement, strategy};
use crate::store::{NewFile, Store};
use crate::theory::{Fact, Nimber};
use crate::{Build, Database, Depth, Error, Job, MoveChoice, Outcome, Position, Query, Sources};

fn built(path: &Path, ruleset: &str, to: &str) -> Database {
    let database = Database::at(path);
    database.build(&[Build::new(ruleset, to).unwrap()], &mut Job::default()).unwrap();
    database
}

/// One player opens at random. Whoever can then win takes each move from the file alone.
#[test]
fn a_game_is_won_from_the_file_after_any_first_move() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1939));
    let (rules, sides) = (on_boards(Rule::Arc), Sides::new(3, 9).unwrap());
    assert!(
        strategy::tasks(&rules, sides.full_board(), Nimber(1), &Budget::unlimited()).unwrap().len()
            > 42,
        "not all is stored"
    );
    let database = built(&folder.path().join("games.db"), "cram", "3x9");
    let tablebase = database.tablebase().unwrap();
    let ask = |position: &Position, sources, moves| {
        let answer = tablebase.query(position, &Query { sources, moves, ..Query::default() });
        let answer = answer.unwrap();
        let results = answer.moves.iter().flatten().map(|listed| listed.result(position));
        (answer.outcome, results.collect::<Vec<Position>>())
    };
    for start in ["cram:3x9", "cram:9x3", "cram:8x3", "cram:8x8"].repeat(15) {
        let (_, openings) = ask(&start.parse().unwrap(), Sources::Database, MoveChoice::All);
        let mut position = rng.choice(openings).unwrap();
        let (mut outcome, _) = ask(&position, Sources::Database, MoveChoice::None);
        loop {
            let is_won = outcome.expect("the file knows who wins") == Outcome::N;
            let choice = if is_won { MoveChoice::Best } else { MoveChoice::All };
            let Some(next) = rng.choice(ask(&position, Sources::Database, choice).1) else {
                assert!(!is_won, "{position} has no stored move");
                break;
            };
            (outcome, position) = (ask(&next, Sources::Database, MoveChoice::None).0, next);
            assert_eq!(outcome, Some(Outcome::lost_if(is_won)), "{position}");
        }
    }
}

#[test]
fn a_task_that_is_stopped_leaves_the_book_as_it_was() {
    let (rules, start) = (&on_boards(Rule::Arc), full_board(3, 9));
    let book_with_first_limit = |first_limit: Duration| {
        let (mut search, mut book, mut stops) =
            (NimberSearch::new(rules.clone()), Book::default(), 0);
        for task in strategy::tasks(rules, start, Nimber(1), &Budget::unlimited()).unwrap() {
            let hurried = Budget::unlimited().for_at_most(first_limit);
            stops += u32::from(
                Prover::new(rules, &mut search, &mut book, &hurried).perform(&task).is_err(),
            );
            Prover::new(rules, &mut search, &mut book, &Budget::unlimited())
                .perform(&task)
                .unwrap();
        }
        (book, stops)
    };
    let (interrupted, stops) = book_with_first_limit(Duration::from_micros(500));
    assert!(stops > 0);
    assert_eq!(interrupted, book_with_first_limit(Duration::from_secs(3600)).0);
}

#[test]
fn a_false_fact_with_right_checksums_fails_a_deep_check_and_a_merge() {
    let folder = tempfile::tempdir().unwrap();
    let honest = built(&folder.path().join("honest.db"), "cram", "3x4");
    let (path, mut book) = (folder.path().join("forged.db"), Book::default());
    book.add(full_board(4, 3), Fact::Is(Nimber(2)));
    let game = Placement::on_boards(Rule::Arc);
    Store::create(&path, NewFile::Empty, &crate::base::budget::Budget::unlimited(), |store| {
        game.store_book(&book, store).map(drop)
    })
    .unwrap();

    let (forged, job) = (Database::at(&path), &mut Job::default());
    assert!(forged.verify(Depth::Checksums, job).unwrap().is_undamaged());
    assert!(!forged.verify(Depth::Deep, job).unwrap().is_undamaged());
    assert!(matches!(honest.merge(&[&path], job), Err(Error::Conflict(_))));
}
