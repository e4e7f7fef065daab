//! Quotients, periods and genera of heap games, against the plain solver and published results.

use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::base::budget::Limits;
use crate::games::heaps::notation;
use crate::notation::Cursor;
use crate::theory::misere::{GenusSolver, QuotientBuilder};
use crate::theory::{Outcome, Play, Solver};

fn rules(text: &str) -> HeapRules {
    notation::read(&mut Cursor::new(text)).unwrap().unwrap()
}

fn random_rules(rng: &mut Rng) -> HeapRules {
    let base = if rng.u8(..4) == 0 { 16 } else { 8 };
    let digits: String = (0..rng.usize(1..=4)).map(|_| rng.digit(base)).collect();
    rules(&match rng.u8(..10) {
        0 => format!("sub({},{})", rng.u8(1..4), rng.u8(4..9)),
        1 => format!("0.{}[{digits}]", rng.digit(8)),
        2 => format!("4.{digits}"),
        3 => format!("0.{digits}{}", rng.choice(["{1,4}", "{0,3+}", "F!", "6=", "{2,4}"]).unwrap()),
        _ => format!("0.{digits}"),
    })
}

/// The quotient of the first heaps, or of as many as fit the memory, with its period if it has one.
fn quotient(rules: &HeapRules, heaps: u64, memory: u64) -> Quotient {
    let mut builder = QuotientBuilder::default();
    let ended =
        builder.extend(rules, heaps, &Budget::start(Limits { time: Duration::MAX, memory }));
    assert!(matches!(ended, Ok(()) | Err(Stop::Memory)));
    match rules.prove_period(builder.quotient().images()) {
        Some(period) => builder.quotient().clone().with_period(period),
        None => builder.quotient().clone(),
    }
}

fn sizes(quotient: &Quotient) -> (usize, usize) {
    (quotient.monoid().order(), quotient.monoid().p_portion().count())
}

/// The figures are from Aaron Siegel's MisereSolver.
#[test]
fn solved_games_have_the_published_quotients() {
    for (code, order, lost, length, preperiod) in [
        ("0.77", 40, 9, 12, 71),
        ("0.123", 20, 5, 5, 5),
        ("0.71", 36, 9, 6, 3),
        ("0.115", 42, 12, 14, 92),
        ("4.74", 8, 2, 2, 8),
        ("0.1232", 46, 12, 6, 6),
    ] {
        let solved = quotient(&rules(code), 250, u64::MAX);
        let period = Some(Period { preperiod: Heap(preperiod), length });
        assert_eq!((sizes(&solved), solved.period()), ((order, lost), period), "{code}");
    }
}

/// The figures are Aaron Siegel's.
#[test]
fn the_quotient_of_dawsons_kayles_grows_as_published() {
    let whole = quotient(&rules("0.07"), 34, u64::MAX);
    for (last, order, lost) in [(24, 24, 5), (25, 144, 23), (32, 552, 93), (33, 638, 109)] {
        let part = whole.restricted(last + 1, &Budget::unlimited()).unwrap();
        assert_eq!(sizes(&part), (order, lost), "to heap {last}");
    }
}

#[test]
fn quotients_give_the_plain_outcomes_and_moves() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let rules = random_rules(&mut rng);
        let solved = quotient(&rules, 40, 300_000);
        let largest = (0..14).rfind(|&heap| solved.image(Heap(heap)).is_some()).unwrap();
        let mut plain = Solver::new(rules.clone());
        for _ in 0..8 {
            let sum: Vec<Heap> = (0..rng.usize(1..=3)).map(|_| Heap(rng.u64(..=largest))).collect();
            let outcome = plain.outcome(&sum, Play::Misere).ok();
            assert_eq!(solved.outcome(sum.iter().copied()), outcome, "{rules}: {sum:?}");
            let mut expected = plain.winning_moves(&sum, Play::Misere).unwrap();
            expected.retain(|(component, _)| *component == 0);
            let others = solved.image_of_sum(sum[1..].iter().copied()).unwrap();
            let found = listed(&rules, &solved, sum[0], others);
            let found: Vec<_> = found.iter().map(|step| (0, step.leave().to_vec())).collect();
            assert_eq!(found, expected, "{rules}: {sum:?}");
        }
    }
}

fn listed(rules: &HeapRules, solved: &Quotient, heap: Heap, others: Element) -> Vec<HeapMove> {
    let mut found = Vec::new();
    let visit = &mut |step| {
        found.push(step);
        true
    };
    moves::winning_moves(rules, solved, heap, others, &Budget::unlimited(), visit).unwrap();
    found
}

#[test]
fn periods_hold_far_past_their_proofs_and_miss_no_move() {
    let (mut periodic, mut in_three) = (0, 0);
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let rules = random_rules(&mut rng);
        let solved = quotient(&rules, 60, 200_000);
        if solved.period().is_none() {
            continue;
        }
        assert_eq!(solved.verify(&rules, 300, &Budget::unlimited()), Ok(None), "{rules}");
        let heap = Heap(rng.u64(40..70));
        let others = Element(rng.u16(..solved.monoid().order() as u16));
        let wins = |step: &HeapMove| {
            let image = solved.image_of_sum(step.leave().iter().copied()).unwrap();
            solved.monoid().outcome(solved.monoid().product(others, image)) == Outcome::P
        };
        let expected: Vec<HeapMove> = rules.moves(heap).filter(wins).collect();
        assert_eq!(listed(&rules, &solved, heap, others), expected, "{rules}: {heap}");
        periodic += 1;
        in_three += usize::from(expected.iter().any(|step| step.leave().len() == 3));
    }
    assert!(periodic > 50 && in_three > 0, "{periodic} periods, {in_three} with three parts");
}

/// The genera are from CGSuite.
#[test]
fn kayles_has_the_published_genera() {
    let mut solver = GenusSolver::new(rules("0.77"));
    for (heap, genus) in [(5, "4^146"), (9, "4^046"), (25, "1^731"), (27, "8^(8,10)")] {
        assert_eq!(solver.genus(&[Heap(heap)], &Budget::unlimited()).unwrap().to_string(), genus);
    }
}

/// Heaps of a game beside Nim heaps.
struct WithNim(HeapRules);

impl crate::theory::ImpartialGame for WithNim {
    type Position = (bool, Heap);

    fn options(&self, &(is_nim, heap): &(bool, Heap)) -> impl Iterator<Item = Vec<(bool, Heap)>> {
        let rules = if is_nim { &HeapRules::Nim } else { &self.0 };
        rules.moves(heap).map(move |step| step.leave().iter().map(|&part| (is_nim, part)).collect())
    }
}

#[test]
fn each_term_of_a_genus_makes_a_lost_sum() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (rules, heap) = (random_rules(&mut rng), Heap(rng.u64(8..17)));
        let genus = GenusSolver::new(rules.clone()).genus(&[heap], &Budget::unlimited()).unwrap();
        let mut plain = Solver::new(WithNim(rules.clone()));
        assert_eq!(genus.value(), plain.value(&(false, heap)).unwrap());
        for twos in 0..5 {
            let mut sum = vec![(false, heap), (true, Heap(genus.term(twos).0))];
            sum.extend(vec![(true, Heap(2)); twos]);
            assert_eq!(plain.outcome(&sum, Play::Misere).unwrap(), Outcome::P, "{rules}: {heap}");
        }
    }
}
