use proptest::prelude::*;

use super::bit_pattern::BitPattern;
use super::*;
use crate::base::budget::Limits;
use crate::games::heaps::HeapMove;
use crate::games::heaps::solve::HeapSolver;
use crate::games::heaps::solve::rule_tests::{by_definition, sequence, solved, value_after};
use crate::testing::{heap_rules, seeded};
use crate::theory::Nimber;

fn saltus_of(solver: &HeapSolver) -> Option<ArithmeticPeriod> {
    match solver.periodicity()? {
        Periodicity::Arithmetic(period) => Some(period),
        Periodicity::Exact(_) => None,
    }
}

/// The solver of a game with a saltus, and its values computed to `last` without the period.
fn with_true_values(
    rules: &HeapRules,
    mut solver: HeapSolver,
    last: u64,
) -> (HeapSolver, Vec<u64>) {
    let claimed = sequence(&solver, last);
    solver.compute(last as Index + 1, &Budget::unlimited()).unwrap();
    assert!(sequence(&solver, last) == claimed, "{rules} leaves its period");
    (solver, claimed)
}

fn moves_found(
    rules: &HeapRules,
    solver: &HeapSolver,
    heap: u64,
    target: Nimber,
    most: usize,
) -> Vec<HeapMove> {
    let progression = Progression::new(saltus_of(solver).unwrap(), solver.values());
    let mut found = Vec::new();
    let mut visit = |step| {
        found.push(step);
        found.len() < most
    };
    let stop = progression.moves_to(
        rules,
        Heap(heap),
        target,
        &Budget::start(Limits::default()),
        &mut visit,
    );
    assert_eq!(stop, Ok(()), "{rules}:{heap} to {target}");
    found
}

/// Ruleset, period, saltus and preperiod.
const KNOWN: [(&str, u64, u64, u64); 11] = [
    ("0.08", 4, 1, 1),
    ("0.1B", 2, 1, 5),
    ("0.28", 53, 16, 1),
    ("0.9C", 36, 16, 28),
    ("0.9F", 3, 2, 4),
    ("0.B8", 7, 4, 9),
    ("0.F8", 6, 4, 7),
    ("0.3F", 6, 3, 0),
    ("allbut(2,3,7)", 4, 2, 0),
    ("0.3003330[3]", 4, 2, 0),
    ("allbut(4,9,26,30)", 13_014, 4702, 243),
];

#[test]
fn known_periods_are_proved_by_just_the_values_that_they_need() {
    for (name, length, saltus, preperiod) in KNOWN {
        let rules = heap_rules(name);
        let solver = solved(&rules, 20_000);
        let expected = ArithmeticPeriod { preperiod: Heap(preperiod), length, saltus };
        assert_eq!(saltus_of(&solver), Some(expected), "{name}");
        let proof = solver.proof().unwrap();
        assert_eq!(solved(&rules, proof.values_needed - 1).proof(), Some(proof), "{name}");
        assert_eq!(solved(&rules, proof.values_needed - 2).proof(), None, "{name}");
    }
}

#[test]
fn a_pattern_that_breaks_late_is_never_claimed() {
    // From heap 604 it follows period 43 and saltus 32, up to heap 1,929.
    let rules = heap_rules("0.F6");
    let theorem = SaltusTheorem::of(&rules).unwrap();
    let early = solved(&rules, 1928);
    assert_eq!(theorem.candidate(early.values()).map(|period| period.length), Some(43));
    assert_eq!(early.periodicity(), None);
    let late = solved(&rules, 2500);
    assert_eq!((late.periodicity(), late.value(Heap(1929))), (None, Some(Nimber(326))));
}

#[test]
fn every_saltus_of_a_short_code_holds_far_past_its_proof() {
    let mut proved = 0;
    for digits in (0..256).filter(|digits| digits & 0x88 != 0) {
        let rules = heap_rules(&format!("0.{digits:02X}"));
        let solver = solved(&rules, 500);
        if let (Some(_), Some(proof)) = (saltus_of(&solver), solver.proof()) {
            with_true_values(&rules, solver, (3 * proof.values_needed).max(600));
            proved += 1;
        }
    }
    // Austin's own test passes 68 of them.
    assert_eq!(proved, 71);
}

#[test]
fn huge_heaps_have_moves_to_smaller_values_and_none_to_their_own() {
    let mut random = fastrand::Rng::with_seed(1976);
    for (name, ..) in KNOWN {
        let rules = heap_rules(name);
        let solver = solved(&rules, 20_000);
        for heap in [10_u64.pow(18), 1 << 62, Heap::MAX.0, random.u64(1 << 20..1 << 63)] {
            let own = solver.value(Heap(heap)).unwrap();
            assert_eq!(moves_found(&rules, &solver, heap, own, 1), []);
            for target in [0, own.0 - 1, own.0 / 2, random.u64(..own.0)].map(Nimber) {
                let moves = moves_found(&rules, &solver, heap, target, 5);
                assert!(!moves.is_empty() && moves.is_sorted(), "{name}:{heap} to {target}");
                for step in moves {
                    let left = step.leave().iter().map(|&part| solver.value(part).unwrap());
                    assert!(rules.allows(&step) && step.heap() == Heap(heap));
                    assert_eq!(left.sum::<Nimber>(), target);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_saltus_holds_and_finds_the_same_moves_as_walking(
        name in "[048C]\\.[0-9A-F]{0,2}[89A-F]|0\\.(3F|28|9C|B8)|allbut\\(([1-9],){0,3}1?[1-9]\\)|sub\\([1-4],[2-9]\\.\\.\\)",
        heap in 0..330_u64,
        target in 0..200_u64,
    ) {
        let rules = heap_rules(&name);
        let solver = solved(&rules, 700);
        if let (Some(period), Some(proof)) = (saltus_of(&solver), solver.proof()) {
            let (solver, values) = with_true_values(&rules, solver, (3 * proof.values_needed).max(330));
            prop_assert_eq!(&values[..=60], by_definition(&rules, 60));
            let before = period.preperiod.0.checked_sub(1).map(|heap| heap as usize);
            prop_assert!(before.is_none_or(|heap| values[heap] + period.saltus != values[heap + period.length as usize]));
            let mut counts = std::collections::BTreeMap::new();
            (target..=heap).for_each(|heap| *counts.entry(Nimber(values[heap as usize])).or_insert(0) += 1);
            let (progression, budget) = (Progression::new(period, solver.values()), Budget::unlimited());
            prop_assert!(progression.histogram(Heap(target)..=Heap(heap), &budget).unwrap().eq(counts));
            let target = Nimber(target % (values[heap as usize] + 4));
            let walked = rules.moves(Heap(heap)).filter(|step| value_after(&values, step) == target);
            prop_assert_eq!(moves_found(&rules, &solver, heap, target, usize::MAX), walked.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_bit_pattern_gives_the_least_term_that_fits(
        (a, b, c) in (0..60_u64, 0..60_u64, 0..60_u64),
        first in 0..60_u64,
        step in 1..13_u64,
    ) {
        let (sum, xor) = (a + b + c, a ^ b ^ c);
        let fits = |&term: &u64| (0..=sum - term).any(|other| term ^ other ^ (sum - term - other) == xor);
        let pattern = BitPattern::one_of_three(sum.into(), xor.into()).unwrap();
        prop_assert_eq!(pattern.least_from(first, step), (first..=sum).step_by(step as usize).find(fits));
    }
}
