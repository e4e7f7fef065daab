use bytesize::ByteSize;

use super::super::formula::formula;
use super::*;
use crate::base::budget::{CancelToken, Stop};
use crate::testing::on_threads;
use crate::theory::Fact;

/// Asks for outcomes before the value, so that the search goes on from partial knowledge.
fn check(search: &mut NimberSearch, rules: &Rules, region: Region, rng: &mut Rng) {
    let (expected, budget) = (plain_value(rules, region), Budget::unlimited());
    for guess in [0; 3].map(|_| Nimber(rng.u64(..6))) {
        let is_equal = search.sum_equals(&rules.pieces(region), guess, &budget).unwrap();
        assert_eq!(is_equal, guess == expected, "{rules:?} {region:?}");
    }
    assert_eq!(searched_value(search, rules, region, &budget), expected, "{rules:?} {region:?}");
}

#[test]
fn random_boards_have_the_plain_values() {
    let mut rng = Rng::with_seed(1939);
    for rules in RULES.map(on_boards) {
        let mut search = NimberSearch::new(rules.clone());
        for case in 0..300 {
            if case % 4 == 0 {
                search.clear();
            }
            check(&mut search, &rules, random_board(&mut rng, 17), &mut rng);
        }
    }
}

#[test]
fn random_graphs_have_the_plain_values() {
    let mut rng = Rng::with_seed(1939);
    for rule in RULES.repeat(60) {
        let (rules, region) = random_graph(&mut rng, rule);
        check(&mut NimberSearch::new(rules.clone()), &rules, region, &mut rng);
    }
}

/// A strip of two columns with teeth on it is long but easy. The lengths reach every kind of frame.
#[test]
fn long_boards_have_the_plain_values() {
    let mut rng = Rng::with_seed(1939);
    for rules in RULES.map(on_boards) {
        for rows in [21, 22, 31, 32, 43, 44, 63, 86] {
            let teeth = [1, rng.u32(..rows), rows - 2].map(|row| 2 * row + 1);
            let places = Places::of((0..rows).map(|row| 2 * row).chain(teeth));
            let region = Region::on_grid(Grid::new(2), places);
            check(&mut NimberSearch::new(rules.clone()), &rules, region, &mut rng);
        }
    }
}

/// Turning a ring of vertices maps such a graph to itself.
#[test]
fn symmetric_graphs_have_the_plain_values() {
    let mut rng = Rng::with_seed(1939);
    for rule in RULES.repeat(25) {
        let (order, distances) =
            (rng.u32(5..=if rule == Rule::Arc { 11 } else { 24 }), rng.u32(..) & rng.u32(..));
        let (rules, all) =
            on_graph(rule, order, |a, b| distances >> (b - a).min(order + a - b) & 1 == 1);
        let mut search = NimberSearch::new(rules.clone());
        check(&mut search, &rules, all, &mut rng);
        let some = Places::of((0..order).filter(|_| rng.u8(..4) > 0));
        check(&mut search, &rules, Region::on_graph(some), &mut rng);
    }
}

/// In a dense graph, small pieces are searched without the table, unless they are too sparse.
#[test]
fn parts_of_a_dense_graph_have_the_plain_values() {
    let (mut rng, (rules, _)) = (Rng::with_seed(1939), queens(13));
    let mut search = NimberSearch::new(rules.clone());
    for count in 15..32 {
        let some = Places::of(rng.choose_multiple(0..169, count));
        check(&mut search, &rules, Region::on_graph(some), &mut rng);
    }
    let (rules, _) =
        on_graph(Rule::Node, 90, |a, b| b >= 21 || b == a + 1 || b == a + 5 && a % 4 == 0);
    check(
        &mut NimberSearch::new(rules.clone()),
        &rules,
        Region::on_graph(Places::first_n(21)),
        &mut rng,
    );
}

#[test]
fn formulas_agree_with_the_plain_values() {
    let mut rng = Rng::with_seed(1939);
    let mut partial = 0;
    for rules in RULES.map(on_boards) {
        let random = (0..600).map(|_| random_board(&mut rng, 14));
        let full = [(1, 35), (90, 1), (2, 7), (3, 3), (3, 4), (3, 5), (4, 4)];
        let regions = random.chain(full.map(|(rows, columns)| full_board(rows, columns)));
        for piece in regions.flat_map(|region| rules.pieces(region)) {
            let fact = formula(&rules, piece);
            if fact != Fact::NOTHING {
                partial += u32::from(fact.value().is_none());
                assert!(fact.and(Fact::Is(plain_value(&rules, piece))).is_some(), "{piece:?}");
            }
        }
    }
    assert!(partial > 4);
}

/// The values are Piotr Beling's for Cram, and those of OEIS A316632 and A344227 for Node Kayles.
#[test]
fn published_values_are_found_on_any_number_of_threads() {
    let board = |rule, rows, columns| (on_boards(rule), full_board(rows, columns));
    let cases = [
        (board(Rule::Arc, 3, 6), 4),
        (board(Rule::Arc, 4, 7), 3),
        (board(Rule::Arc, 5, 6), 2),
        (board(Rule::Node, 3, 12), 5),
        (board(Rule::Node, 3, 16), 3),
        (board(Rule::Node, 3, 21), 5),
        (queens(8), 3),
        (queens(11), 1),
    ];
    for ((rules, region), expected) in cases {
        for threads in [1, 3] {
            let mut search = NimberSearch::new(rules.clone());
            let value = || searched_value(&mut search, &rules, region, &Budget::unlimited());
            assert_eq!(on_threads(threads, value), Nimber(expected), "{region:?}");
        }
    }
}

#[test]
fn a_full_table_stays_within_the_limit_and_gives_the_same_value() {
    let rules = on_boards(Rule::Arc);
    let budget = Budget::start(Limits { time: Duration::MAX, memory: 200_000 });
    let mut search = NimberSearch::new(rules.clone());
    let value = || searched_value(&mut search, &rules, full_board(4, 7), &budget);
    assert_eq!(on_threads(2, value), Nimber(3));
    assert!(search.memory() <= ByteSize(200_000));
}

#[test]
fn a_stopped_search_can_go_on() {
    let (rules, token) = (on_boards(Rule::Arc), CancelToken::default());
    let (mut search, board) = (NimberSearch::new(rules), full_board(7, 4));
    token.cancel();
    let cancelled = Budget::unlimited().cancelled_by(&token);
    assert_eq!(search.value(board, &cancelled), Err(Stop::Interrupted));
    assert_eq!(
        search.value(board, &Budget::unlimited().for_at_most(Duration::ZERO)),
        Err(Stop::Time)
    );
    assert_eq!(search.value(board, &Budget::unlimited()), Ok(Nimber(3)));
}

#[test]
fn twins_make_complete_graphs_easy() {
    for order in [126, 128, 130] {
        let (rules, all) = on_graph(Rule::Arc, order, |_, _| true);
        let value = searched_value(
            &mut NimberSearch::new(rules.clone()),
            &rules,
            all,
            &Budget::unlimited(),
        );
        assert_eq!(value, Nimber(u64::from(order / 2 % 2)));
    }
}
