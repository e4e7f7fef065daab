//! Generators and helpers that the unit tests share.

mod conformance;

use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::base::budget::Budget;
use crate::games::heaps::HeapRules;
use crate::games::traits::Game;
use crate::games::{Component, Move, Position, samples};
use crate::theory::{ImpartialGame, Nimber, Solver};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1939),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Every game, by its rules alone.
pub struct Rules;

impl ImpartialGame for Rules {
    type Position = Component;

    fn options(&self, component: &Component) -> impl Iterator<Item = Vec<Component>> {
        moves(component).into_iter().map(|step| component.after(&step))
    }
}

pub fn moves(component: &Component) -> Vec<Move> {
    component.moves(&Budget::unlimited()).map(Result::unwrap).collect()
}

/// The first moves that a game's formula gives to a value.
pub fn moves_by_formula<G: Game>(
    rules: &G,
    state: &G::State,
    target: Nimber,
    most: usize,
) -> Vec<G::Move> {
    let (formula, mut listed) = (rules.extras().formula.unwrap(), Vec::new());
    let visit = &mut |step| {
        listed.push(step);
        listed.len() < most
    };
    assert!(formula.moves_to(state, target, &Budget::unlimited(), visit).unwrap());
    listed
}

pub fn plain_solver() -> Solver<Rules> {
    let limits = crate::Limits { time: std::time::Duration::MAX, ..Default::default() };
    Solver::with_limits(Rules, limits)
}

/// The scalar fallback, and each instruction set that this machine has.
pub fn every_vector_level() -> Vec<Level> {
    let named =
        crate::base::vectors::available().into_iter().filter(|(name, _)| *name != "portable");
    [Level::fallback()].into_iter().chain(named.map(|(_, level)| level)).collect()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn heap_rules(name: &str) -> HeapRules {
    let position: Position = format!("{name}:0").parse().unwrap();
    let Component::HeapRules(rules, _) = &position.components()[0] else { panic!("{name}") };
    rules.clone()
}

pub fn any_heap_rules() -> impl Strategy<Value = HeapRules> {
    let names = prop_oneof![
        3 => "[04]\\.[0-7]{1,4}",
        2 => "[048C]\\.[0-9A-F]{1,3}",
        2 => "[04]\\.[0-7]{0,2}\\[[0-9A-F]{1,3}\\]",
        2 => "sub\\(([1-9],){0,3}([1-9]|1[0-9]|[1-4]\\.\\.[5-9])\\)",
        1 => "sub\\((squares|triangular|cubes|primes|fibonacci|powers-of-2|proper-divisors)\\)",
        1 => "nim|grundy|lasker",
    ];
    names.prop_map(|name| heap_rules(&name))
}

/// Sums of any games but graphs, small enough for a search of the whole game tree.
pub fn any_position() -> impl Strategy<Value = Position> {
    let without_files: Vec<_> =
        samples().into_iter().filter(|pattern| !pattern.contains(r"\(g\)")).collect();
    let component = prop_oneof![
        4 => (any_heap_rules(), 0..11_u64).prop_map(|(rules, heap)| format!("{rules}:{heap}")),
        1 => (0..6_u64).prop_map(|heap| format!("nim:{heap}")),
        4 => select(without_files).prop_flat_map(|pattern| pattern),
    ];
    vec(component, 1..=3).prop_map(|terms| terms.join(" + ").parse().unwrap())
}
