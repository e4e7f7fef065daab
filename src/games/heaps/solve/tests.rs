use proptest::prelude::*;

use super::formula::HeapFormula;
use super::*;
use crate::testing::{any_heap_rules, heap_rules, seeded};
use crate::theory::{Period, Solver};

fn solved(rules: &HeapRules, known: Values, last: u64, vectors: Level) -> HeapSolver {
    let mut solver = HeapSolver::with_vectors(rules, known, vectors);
    solver.extend_to(Heap(last), &Budget::unlimited()).unwrap();
    solver
}

fn sequence(solver: &HeapSolver, last: u64) -> Vec<u64> {
    (0..=last).map(|heap| solver.value(Heap(heap)).unwrap().0).collect()
}

#[test]
fn grundys_game_starts_as_published() {
    let solver = solved(&HeapRules::Grundy, Values::default(), 13, Level::new());
    assert_eq!(sequence(&solver, 13), [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3]);
}

#[test]
fn long_periods_are_proved_as_published() {
    // From Achim Flammenkamp's table.
    for (name, preperiod, length) in [
        ("0.127", 46_578, 4),
        ("0.56", 326_640, 144),
        ("0.16", 105_351, 149_459),
        ("0.376", 2_268_248, 4),
        ("0.4", 54, 34),
        ("kayles", 71, 12),
    ] {
        let solver = solved(&heap_rules(name), Values::default(), 1 << 40, Level::new());
        assert_eq!(
            solver.exact_period(),
            Some(Period { preperiod: Heap(preperiod), length }),
            "{name}"
        );
    }
}

#[test]
fn a_period_that_only_seems_to_hold_is_not_claimed() {
    for (name, last) in [("0.4", 2), ("kayles", 166), ("sub(1,2,1000)", 999), ("grundy", 2)] {
        assert_eq!(
            solved(&heap_rules(name), Values::default(), last, Level::new()).exact_period(),
            None,
            "{name}"
        );
    }
    assert!(
        solved(&heap_rules("kayles"), Values::default(), 167, Level::new())
            .exact_period()
            .is_some()
    );
}

#[test]
fn formulas_list_the_same_heaps_as_walking() {
    for formula in [HeapFormula::Nim, HeapFormula::Lasker, HeapFormula::ProperDivisors] {
        let value = |heap| formula.value(Heap(heap));
        for first in 0..20 {
            let is_shown = |heap: &Heap| heap.0 < 70;
            let lost = (first..70).filter(|&heap| value(heap) == Nimber::ZERO);
            assert!(lost.map(Heap).eq(formula.p_positions(Heap(first)).take_while(is_shown)));
            let records =
                (first..70).filter(|&heap| (0..heap).all(|less| value(less) < value(heap)));
            assert!(records.map(Heap).eq(formula.records(Heap(first)).take_while(is_shown)));
        }
    }
}

#[test]
fn values_pass_65535() {
    for name in ["sub(1..70000)", "0.3[32]"] {
        let solver = solved(&heap_rules(name), Values::default(), 140_000, Level::new());
        assert!(sequence(&solver, 140_000).contains(&66_000), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_ruleset_matches_the_plain_solver_from_any_start(
        rules in any_heap_rules(),
        resumed_at in 0..90_u64,
    ) {
        let mut plain = Solver::new(rules.clone());
        let expected: Vec<u64> = (0..=90).map(|heap| plain.value(&Heap(heap)).unwrap().0).collect();
        let start = solved(&rules, Values::default(), resumed_at, Level::new());
        prop_assert_eq!(
            sequence(&solved(&rules, start.values().clone(), 90, Level::new()), 90),
            expected
        );
    }

    #[test]
    fn a_proved_period_is_least_and_holds_far_past_its_proof(rules in any_heap_rules()) {
        let mut solver = solved(&rules, Values::default(), 300, Level::new());
        if let Some(period) = solver.exact_period() {
            solver.compute(1200, &Budget::unlimited()).unwrap();
            let value = |heap: u64| solver.values().get(heap as usize);
            let (from, length) = (period.preperiod.0, period.length);
            prop_assert!((from..1200 - length).all(|heap| value(heap) == value(heap + length)));
            prop_assert!(from == 0 || value(from - 1) != value(from - 1 + length));
            prop_assert!(
                (1..length)
                    .all(|shift| (from..from + length)
                        .any(|heap| value(heap) != value(heap + shift)))
            );
        }
    }

    #[test]
    fn formulas_find_the_same_moves_as_walking(heap in 0..200_u64, target in 0..260_u64) {
        for rules in ["nim", "lasker", "sub(proper-divisors)"].map(heap_rules) {
            let formula = HeapFormula::of(&rules).unwrap();
            for target in [target, target % 8].map(Nimber) {
                let value = |step: &crate::HeapMove| {
                    step.leave().iter().map(|&part| formula.value(part)).sum::<Nimber>()
                };
                let walked: Vec<_> =
                    rules.moves(Heap(heap)).filter(|step| value(step) == target).collect();
                prop_assert_eq!(formula.moves_to(Heap(heap), target).collect::<Vec<_>>(), walked);
            }
        }
    }
}
