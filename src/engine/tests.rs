use proptest::prelude::*;

use super::session::FRESH_FOR;
use super::*;
use crate::Build;
use crate::base::budget::{Budget, Work};
use crate::base::progress::Silent;
use crate::games::{Component, Move, Position};
use crate::store::{DatabaseList, Store};
use crate::tables::Builder;
use crate::testing::{any_heap_rules, plain_solver, seeded};
use crate::theory::{Heap, Nimber, Play, Remoteness};

/// A database that holds every component of the position.
fn holding(position: &Position) -> Tablebase {
    let store = Store::scratch().unwrap();
    let budget = &Budget::unlimited();
    let mut builder = Builder { store: &store, budget, progress: &mut Silent, replace: false };
    for component in position.components() {
        for layout in Build::of(component.ruleset(), component.bound().unwrap()).layouts() {
            builder.build(&*layout, component.bound().unwrap()).unwrap();
        }
    }
    Tablebase::new(DatabaseList::new(store))
}

type Listed = Vec<(usize, Move, Option<bool>)>;

fn listed(
    tablebase: &mut Tablebase,
    position: &Position,
    query: &Query,
    moves: MoveChoice,
) -> (Answer, Listed) {
    let answer =
        tablebase.query(position, &Query { moves, move_limit: None, ..query.clone() }).unwrap();
    assert!(answer.gap.is_none(), "{position}: {:?}", answer.gap);
    let moves = answer
        .moves
        .iter()
        .flatten()
        .map(|listed| (listed.component, listed.step.clone(), listed.wins))
        .collect();
    (answer, moves)
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn misere_nim_by_formula_matches_search(heaps in proptest::collection::vec(0..5_u64, 1..6)) {
        let position: Position =
            format!("nim:{}", crate::base::text::joined(&heaps, ",")).parse().unwrap();
        let query = Query { play: Play::Misere, ..Query::default() };
        let (answer, moves) = listed(
            &mut Tablebase::new(DatabaseList::new(Store::scratch().unwrap())),
            &position,
            &query,
            MoveChoice::Winning,
        );
        let mut plain = plain_solver();
        prop_assert_eq!(
            (answer.outcome, answer.source),
            (plain.outcome(position.components(), Play::Misere).ok(), Some(Source::Formula))
        );
        let moves: Vec<_> = moves
            .iter()
            .map(|(index, step, _)| (*index, position.components()[*index].after(step)))
            .collect();
        prop_assert_eq!(moves, plain.winning_moves(position.components(), Play::Misere).unwrap());
    }

    #[test]
    fn a_period_cuts_no_winning_move_short(
        rules in any_heap_rules(),
        heap in 150..260_u64,
        target in 0..9_u64,
    ) {
        let position: Position = format!("{rules}:{heap} + *{target}").parse().unwrap();
        let mut tablebase = holding(&position);
        let value = |heap: Heap| {
            let alone = Position::new(vec![Component::HeapRules(rules.clone(), heap)]);
            tablebase
                .query(&alone, &Query { moves: MoveChoice::None, ..Query::default() })
                .unwrap()
                .value
                .unwrap()
        };
        let values: Vec<Nimber> = (0..=heap).map(|heap| value(Heap(heap))).collect();
        let leaves_target = |step: &crate::HeapMove| {
            step.leave().iter().map(|part| values[part.0 as usize]).sum::<Nimber>()
                == Nimber(target)
        };
        let walked: Vec<Move> =
            rules.moves(Heap(heap)).filter(leaves_target).map(Move::Heap).collect();
        let found = listed(&mut tablebase, &position, &Query::default(), MoveChoice::Winning).1;
        prop_assert!(
            found.into_iter().filter(|(index, ..)| *index == 0).map(|(_, step, _)| step).eq(walked)
        );
    }
}

#[test]
fn splits_that_are_compared_in_runs_are_those_of_a_walk() {
    // Long enough for runs that cross the end of a block.
    for heaps in ["grundy:4159,8300,9001", "0.6:4200,8257", "0.007:4161 + *9"] {
        let position: Position = heaps.parse().unwrap();
        let [stored, walked] = [Sources::Database, Sources::Search].map(|sources| {
            let query = Query { sources, ..Query::default() };
            listed(&mut holding(&position), &position, &query, MoveChoice::Winning).1
        });
        assert!(stored.len() > 10 && stored == walked, "{position}");
    }
}

#[test]
fn findings_are_still_kept_once_the_file_has_been_written() {
    let folder = tempfile::tempdir().unwrap();
    let (database, job) =
        (crate::Database::at(folder.path().join("games.db")), &mut crate::Job::default());
    database.create(job).unwrap();
    let mut tablebase = database.tablebase().unwrap();
    tablebase.keep_findings();
    let stored = Query { sources: Sources::Database, ..Query::default() };
    for text in ["0.007:3000", "0.014:3000"] {
        let position: Position = text.parse().unwrap();
        let searched = tablebase.query(&position, &Query::default()).unwrap();
        database.save(&mut tablebase, job).unwrap();
        let again = database.tablebase().unwrap().query(&position, &stored).unwrap();
        assert!(again.value.is_some() && again.value == searched.value, "{text}");
        std::thread::sleep(2 * FRESH_FOR);
    }
}

#[test]
fn a_search_for_remoteness_serves_later_queries() {
    let (tablebase, query) =
        (Tablebase::starter().unwrap(), Query { remoteness: true, ..Query::default() });
    let remoteness = |heap: u32, work| {
        let position = format!("sub(1):{heap}").parse().unwrap();
        tablebase.query(&position, &Query { work, ..query.clone() }).unwrap().remoteness
    };
    let little = Some(Work::millis(1));
    assert_eq!(remoteness(200_000, little), None);
    assert_eq!(remoteness(200_000, None), Some(Remoteness(200_000)));
    assert_eq!(remoteness(199_999, little), Some(Remoteness(199_999)));
}

#[test]
fn a_look_ahead_spares_the_search_only_if_it_judges_each_earlier_move() {
    let tablebase = Tablebase::new(DatabaseList::new(Store::scratch().unwrap()));
    let best = |shape: &str, work| {
        let position = format!("chomp:{shape}").parse().unwrap();
        let answer = tablebase.query(&position, &Query { work, ..Query::default() }).unwrap();
        (answer.first_winning_move().unwrap().step.to_string(), answer.source.unwrap())
    };
    assert_eq!(best("5,4,2,1", None), ("bite row 1, column 3".into(), Source::Formula));
    // With no work left for a search, the bite that leaves two rows is still found.
    let late = best("61,60,50", Some(Work::millis(0)));
    assert_eq!(late, ("bite row 3, column 1".into(), Source::Formula));
    assert_eq!(best("5,4,3", None).1, Source::Search);
    // What that search has left in memory changes nothing.
    assert_eq!(best("5,4,2,1", None).1, Source::Formula);
}
