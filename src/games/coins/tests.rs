//! The lone heads against published values and the definition, and the moves against a walk.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::CoinGame;
use super::lone_heads::LoneHeads;
use super::solve::{Tables, Turning};
use crate::games::prelude::*;
use crate::games::traits::{Question, Searcher};
use crate::games::{Component, Position};
use crate::testing::{moves_by_formula, plain_solver, seeded};

const GAMES: &[&str] = &[
    "coins(1)",
    "turning-turtles",
    "twins",
    "triplets",
    "mock-turtles",
    "ruler",
    "runs(1..2)",
    "runs(1..5)",
    "turnips",
    "grunt",
    "coins(2,3)",
    "coins(4)",
    "coins(1,4)",
    "runs(2..)",
    "runs(triangular)",
    "runs(2,5)",
];

fn component(text: &str) -> Component {
    text.parse::<Position>().unwrap().components()[0].clone()
}

fn lone_heads(name: &str, last: u64) -> (CoinGame, LoneHeads) {
    let Component::CoinGame(rules, _) = component(&format!("{name}:H")) else { panic!("{name}") };
    let mut lone = LoneHeads::new(&rules.turns);
    lone.extend_to(last, &Budget::unlimited()).unwrap();
    (rules, lone)
}

/// Most of the figures are those that CGSuite tests.
#[test]
fn lone_heads_have_their_published_values() {
    for line in include_str!("lone_heads.txt").lines() {
        let (name, values) = line.split_once(' ').unwrap();
        let (count, lone) = (values.split(' ').count() as u64, lone_heads(name, 20).1);
        assert_eq!((1..=count).map(|coin| lone.value(coin)).join(" "), values, "{name}");
    }
}

#[test]
fn each_head_is_the_mex_of_its_moves_and_knows_those_of_each_worth() {
    let wide = [
        ("moebius", 13),
        ("coins(1..)", 8),
        ("coins(primes)", 10),
        ("turnips", 100),
        ("runs(1..5)", 90),
    ];
    for (name, last) in GAMES.iter().map(|&name| (name, 22)).chain(wide) {
        let (rules, lone) = lone_heads(name, last);
        for head in 1..=last {
            let moves =
                rules.turns.ending_at(head).map(|coins| (lone.worth(&coins), coins)).collect_vec();
            assert!(moves.is_sorted_by(|a, b| a.1 < b.1), "{name}:{head}");
            assert!(
                moves.iter().all(|(_, coins)| rules.turns.allows(coins) && coins.last() == head)
            );
            assert_eq!(moves.is_empty(), head < rules.turns.first_head());
            let value = lone.value(head);
            assert_eq!(
                Nimber::mex(moves.iter().map(|(worth, _)| *worth + value)),
                value,
                "{name}:{head}"
            );
            for worth in (1..70).map(Nimber) {
                let right = moves
                    .iter()
                    .filter(|(own, _)| *own == worth)
                    .map(|(_, coins)| coins.clone())
                    .collect_vec();
                assert!(right.is_empty() || lone.first_head_worth(worth) <= head);
                assert_eq!(
                    lone.moves(head, worth, &mut 0).collect_vec(),
                    right,
                    "{name}:{head} {worth}"
                );
            }
        }
    }
}

#[test]
fn a_histogram_by_formula_is_that_of_a_walk() {
    for (name, last) in ["ruler", "runs(1..5)", "turnips"].into_iter().cartesian_product(0..100) {
        let lone = lone_heads(name, last).1;
        let mut counts = lone.law().unwrap().histogram(last).unwrap();
        counts.retain(|(_, count)| *count > 0);
        let walked = (1..=last).map(|coin| lone.value(coin)).sorted().dedup_with_count();
        assert_eq!(counts, walked.map(|(count, value)| (value, count as u64)).collect_vec());
    }
}

fn value<G: Turning>(tables: &mut Tables, state: &G::State) -> Nimber {
    let fact = Searcher::<G>::search(tables, state, Question::Value, &[], &Budget::unlimited());
    fact.unwrap().value().unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_huge_head_can_move_to_each_smaller_value(
        name in select(&GAMES[..9]),
        head in prop_oneof![1..=Heap::MAX.0, (2..63_u32).prop_map(|bit| 1 << bit), Just(Heap::MAX.0)],
        draw: u64,
    ) {
        let Component::CoinGame(rules, row) = component(&format!("{name}:{head}")) else { panic!() };
        let tables = &mut Tables::new(&rules);
        if let Some(target) = draw.checked_rem(value::<CoinGame>(tables, &row).0).map(Nimber) {
            let moves = moves_by_formula(&rules, &row, target, 3);
            prop_assert!(!moves.is_empty() && moves.is_sorted());
            for coins in moves {
                prop_assert_eq!(rules.allows(&row, &coins), Some(true));
                prop_assert_eq!(value::<CoinGame>(tables, &rules.after(&row, &coins)[0]), target);
            }
        }
    }

    #[test]
    fn small_boards_agree_with_the_plain_solver(down in select(GAMES), across in select(&GAMES[..8]), board in "[HT]{2}(/[HT]{2}){2,3}") {
        let both = component(&format!("tartan({down},{across}):{board}"));
        let Component::Tartan(rules, grid) = &both else { panic!() };
        prop_assert_eq!(value::<super::Tartan>(&mut Tables::new(rules), grid), plain_solver().value(&both).unwrap());
    }

    #[test]
    fn the_moves_to_a_value_on_a_board_are_those_of_a_walk(down in select(GAMES), across in select(GAMES), board in "[HT]{5}(/[HT]{5}){5}") {
        let Component::Tartan(rules, grid) = component(&format!("tartan({down},{across}):{board}")) else { panic!() };
        let (tables, budget) = (&mut Tables::new(&rules), &Budget::unlimited());
        let moves = rules.moves(&grid, budget).map(Result::unwrap);
        let moves = moves.map(|step| (value::<super::Tartan>(tables, &rules.after(&grid, &step)[0]), step)).collect_vec();
        for target in (0..20).map(Nimber) {
            let mut listed = Vec::new();
            let visit = &mut |step| {
                listed.push(step);
                true
            };
            prop_assert!(Searcher::<super::Tartan>::moves_to(tables, &grid, target, &[], budget, visit).unwrap());
            let right = moves.iter().filter(|(value, _)| *value == target).map(|(_, step)| step.clone());
            prop_assert_eq!(listed, right.collect_vec());
        }
    }
}
