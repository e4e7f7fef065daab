use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::super::formula::{SolvedShape, known_win};
use super::*;
use crate::base::budget::Limits;
use crate::games::Component;
use crate::games::chomp::testing::any_shape;
use crate::games::chomp::{Board, Chomp};
use crate::games::traits::nothing_known;
use crate::testing::{on_threads, plain_solver, seeded};

fn within_memory(memory: u64) -> Budget {
    Budget::start(Limits { time: Duration::MAX, memory })
}

fn ask(search: &mut LiveSearch, shape: &Shape, kind: Kind) -> Options {
    search.options(shape, kind, |_| nothing_known(), &Budget::unlimited()).unwrap()
}

fn winning_bites(shape: &Shape) -> Options {
    ask(&mut LiveSearch::default(), shape, Kind::PPositions)
}

fn kept_boxes(search: &LiveSearch) -> Vec<Board> {
    search.complete_boxes().map(|solved| solved.ranking.board()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn live_search_and_formulas_match_the_plain_solver(shape in any_shape(7)) {
        let mut plain = plain_solver();
        let mut value = |shape: Shape| plain.value(&Component::Chomp(Chomp, shape)).unwrap();
        let options: Options =
            shape.bites().map(|bite| (bite, value(shape.bitten(bite)))).collect();
        let winning: Options =
            options.iter().copied().filter(|(_, value)| *value == Nimber::ZERO).collect();
        prop_assert_eq!(&ask(&mut LiveSearch::default(), &shape, Kind::Values), &options);
        prop_assert_eq!(&winning_bites(&shape), &winning);
        prop_assert!(known_win(&shape).is_none() || !winning.is_empty());
        if let Some(family) = SolvedShape::of(&shape) {
            prop_assert_eq!(
                Vec::from_iter(family.winning_bite().map(|bite| (bite, Nimber::ZERO))),
                winning
            );
            prop_assert!(family.value().is_none_or(|formula| formula == value(shape.clone())));
        }
        prop_assert_eq!(shape.transposed().transposed(), shape);
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn what_a_search_keeps_changes_no_answer(queries in vec((any_shape(10), 0..4), 150)) {
        let mut search = LiveSearch::default();
        for (shape, kind) in queries {
            let kind = if kind == 0 { Kind::Values } else { Kind::PPositions };
            let alone = ask(&mut LiveSearch::default(), &shape, kind);
            prop_assert_eq!(&ask(&mut search, &shape, kind), &alone);
            if let Some(value) = search.kept_value(&shape, kind) {
                let mex = Nimber::mex(alone.iter().map(|(_, value)| *value));
                prop_assert_eq!(value == Some(Nimber::ZERO), mex == Nimber::ZERO);
                prop_assert!(kind == Kind::PPositions || value == Some(mex));
            }
        }
        prop_assert!(!kept_boxes(&search).is_empty());
    }
}

#[test]
fn a_box_is_solved_once_the_shapes_in_it_have_cost_as_much() {
    let shape = Shape::from_lengths(&[14, 12, 9, 6, 4, 3, 2, 1]);
    let mut search = LiveSearch::default();
    let first = ask(&mut search, &shape, Kind::PPositions);
    assert_eq!(kept_boxes(&search), []);
    for _ in 0..100 {
        assert_eq!(ask(&mut search, &shape, Kind::PPositions), first);
    }
    assert_eq!(kept_boxes(&search), [Board::new(8, 14)]);
}

#[test]
fn a_search_starts_from_a_stored_box() {
    // The second box is too thin for tiles, and with little memory it is not kept.
    for (rows, columns, memory) in [(10, 13, u64::MAX), (3, 900, u64::MAX), (3, 900, 300_000)] {
        let stored = solved(&ranking(rows, columns - 1), Kind::PPositions);
        let shape = Shape::full(Board::new(columns, rows));
        let (mut search, known) = (LiveSearch::default(), Arc::new(stored.clone()) as SharedKnown);
        let options = on_threads(2, || {
            search.options(&shape, Kind::PPositions, |_| known, &within_memory(memory))
        });
        assert_eq!(options.unwrap(), winning_bites(&shape));
        assert!(stored.reads() > 0);
        assert_eq!(kept_boxes(&search).len(), usize::from(memory == u64::MAX));
    }
}

#[test]
fn kept_boxes_give_way_to_a_search_that_needs_their_memory() {
    let (mut search, budget) = (LiveSearch::default(), within_memory(1_500_000));
    for board in [Board::new(4, 200), Board::new(3, 1700)] {
        let none = |_: &BoxRanks| nothing_known();
        search.options(&Shape::full(board), Kind::PPositions, none, &budget).unwrap();
        assert_eq!(kept_boxes(&search), [board]);
    }
}

#[test]
fn a_shape_with_long_arms_costs_only_what_it_holds() {
    // Its bounding box has more than 10^100 shapes.
    let shape = Shape::from_lengths(&[&[200, 4, 3][..], &[1; 196]].concat());
    let (none, budget) = (|_: &BoxRanks| nothing_known(), within_memory(200_000));
    let winning = LiveSearch::default().options(&shape, Kind::PPositions, none, &budget).unwrap();
    assert!(!winning.is_empty());
    let turned = winning_bites(&shape.transposed());
    for (bite, zero) in winning {
        assert_eq!(winning_bites(&shape.bitten(bite)), []);
        assert!(turned.contains(&(bite.transposed(), zero)));
    }
}

#[test]
fn a_shape_that_is_out_of_reach_is_refused_untried_with_a_larger_estimate() {
    let shape = Shape::from_lengths(&[&[40][..], &[16; 15]].concat());
    let (budget, start) = (Budget::start(Limits::default()), |_: &BoxRanks| unreachable!());
    let refused = LiveSearch::default().options(&shape, Kind::PPositions, start, &budget);
    assert!(refused.is_err() && budget.check().is_ok());
    assert!((30.0..1000.0).contains(&search_cost(&shape, Kind::PPositions).least_seconds));
}
