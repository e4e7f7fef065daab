//! Generalised digits, subtraction games and formulas, each against a plain method.

use proptest::prelude::*;

use super::formula::HeapFormula;
use super::general_moves::MoveSearch;
use super::*;
use crate::base::budget::Limits;
use crate::games::heaps::{HeapMove, SubtractionSet};
use crate::testing::{heap_rules, seeded};
use crate::theory::Period;

pub fn solved(rules: &HeapRules, last: u64) -> HeapSolver {
    let mut solver = HeapSolver::new(rules, Values::default());
    solver.extend_to(Heap(last), &Budget::unlimited()).unwrap();
    solver
}

pub fn sequence(solver: &HeapSolver, last: u64) -> Vec<u64> {
    (0..=last).map(|heap| solver.value(Heap(heap)).unwrap().0).collect()
}

pub fn value_after(values: &[u64], step: &HeapMove) -> Nimber {
    step.leave().iter().map(|heap| Nimber(values[heap.0 as usize])).sum()
}

/// The mex of every legal move, heap by heap.
pub fn by_definition(rules: &HeapRules, last: u64) -> Vec<u64> {
    let mut values = Vec::new();
    for heap in 0..=last {
        let options = rules.moves(Heap(heap)).map(|step| value_after(&values, &step));
        values.push(Nimber::mex(options).0);
    }
    values
}

/// The values, computed in two runs that meet at `resumed_at`.
fn resumed(rules: &HeapRules, resumed_at: u64, last: u64) -> Vec<u64> {
    let mut solver = HeapSolver::new(rules, solved(rules, resumed_at).values().clone());
    solver.extend_to(Heap(last), &Budget::unlimited()).unwrap();
    sequence(&solver, last)
}

fn any_generalised_code() -> impl Strategy<Value = HeapRules> {
    let digit = "([0-9A-F*][!?=]?|\\{[0-3],[2-6]\\+?\\}[!?=]?|\\{[0-4][!?=]?,[2-5][!?=]?\\+?\\})";
    let whole = "(0|0|[48C][!?=]?|\\{[2-4]\\+?\\}[!?=]?)";
    let code = format!("{whole}\\.{digit}{{1,2}}(\\[{digit}{{1,2}}\\])?");
    proptest::string::string_regex(&code).unwrap().prop_map(|code| heap_rules(&code))
}

/// Every ascending list of parts, each at least `least`, in lexicographic order.
fn partitions(total: u64, least: u64) -> Vec<Vec<u64>> {
    if total == 0 {
        return vec![Vec::new()];
    }
    let starting_with = |first| {
        partitions(total - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    (least..=total).flat_map(starting_with).collect()
}

fn moves_found(
    rules: &HeapRules,
    solver: &HeapSolver,
    heap: u64,
    target: Nimber,
    most: usize,
) -> Vec<HeapMove> {
    let HeapRules::Generalised(code) = rules else { panic!("{rules} is an ordinary code") };
    let budget = Budget::start(Limits::default());
    let search = MoveSearch {
        code,
        values: solver.values(),
        period: solver.exact_period(),
        budget: &budget,
    };
    let mut found = Vec::new();
    let mut visit = |step| {
        found.push(step);
        found.len() < most
    };
    search.moves_to(Heap(heap), target, &mut visit).unwrap();
    found
}

#[test]
fn signs_mean_what_the_manual_says() {
    let moves = |code: &str, heap| {
        let steps: Vec<String> =
            heap_rules(code).moves(Heap(heap)).map(|step| step.to_string()).collect();
        steps.join(" ").replace(&format!("{heap} -> "), "")
    };
    assert_eq!(moves("8.0", 6), "1+1+4 1+2+3 2+2+2");
    assert_eq!(moves("8?.0", 6), "1+1+4 1+2+3");
    assert_eq!(moves("8!.0", 6), "1+2+3");
    assert_eq!(moves("8=.0", 6), "2+2+2");
    assert_eq!(moves("0.6=", 5), "2+2 4");
    assert_eq!(moves("0.{1,3+}", 5), "1+1+1+1 1+1+2 4");
    assert_eq!(moves("{2+}!.0", 6), "1+2+3 1+5 2+4");
    assert_eq!(moves("0.{0,2}!", 1), "0");
    assert_eq!(moves("C=.0", 6 << 50).split(' ').count(), 2);
}

#[test]
fn counts_past_the_named_ones_belong_to_an_open_range() {
    let rules = heap_rules("{62,63+}.0");
    assert_eq!(sequence(&solved(&rules, 80), 80), by_definition(&rules, 80));
    // Taking 1 from each part leaves a partition of 4 or less.
    assert_eq!(rules.moves(Heap(66)).count(), 5 + 3 + 2 + 1 + 1);
}

#[test]
fn the_knapsack_widens_with_the_values() {
    // With the first digit alone the knapsack is used, and the second makes the values grow.
    let rules = heap_rules("8!.[3]");
    let values = sequence(&solved(&rules, 150), 150);
    assert!(values.contains(&130));
    assert_eq!(values, by_definition(&rules, 150));
}

#[test]
fn only_digits_of_bounded_counts_and_any_sizes_get_a_period() {
    for code in ["0.6=", "0.3F!", "0.{1,3+}", "{2+}=.0", "0.3!3{2}?"] {
        assert_eq!(solved(&heap_rules(code), 300).periodicity(), None, "{code}");
    }
    let period = solved(&heap_rules("{2,4}.0"), 300).exact_period();
    assert_eq!(period, Some(Period { preperiod: Heap(1), length: 2 }));
}

#[test]
fn subtracting_a_prime_matches_trying_every_prime() {
    let rules = heap_rules("sub(primes)");
    let mut expected = Values::default();
    let set = std::sync::Arc::new(SubtractionSet::Primes);
    members::Members::new(&set, crate::base::vectors::level())
        .extend(&mut expected, 40_000, &Budget::unlimited())
        .unwrap();
    assert!(*solved(&rules, 39_999).values() == expected);
    assert_eq!(resumed(&rules, 700, 2000), by_definition(&rules, 2000));
}

#[test]
fn thin_sets_match_the_definition_from_any_start() {
    for name in ["sub(squares)", "sub(triangular)", "sub(cubes)", "sub(fibonacci)"] {
        let rules = heap_rules(name);
        let expected = by_definition(&rules, 3000);
        for resumed_at in [0, 93, 1023, 1500, 2995] {
            assert_eq!(resumed(&rules, resumed_at, 3000), expected, "{name}");
        }
    }
}

#[test]
fn ranges_hold_at_the_largest_sizes() {
    let top = Heap::MAX.0;
    for (name, value) in
        [("sub(1..)", top), ("sub(2^63-1)", 1), ("sub(1..2^63-1)", top), ("sub(2^62..)", 1)]
    {
        let formula = HeapFormula::of(&heap_rules(name)).unwrap();
        assert_eq!(formula.value(Heap::MAX), Nimber(value), "{name}");
        assert!(formula.moves_to(Heap::MAX, Nimber::ZERO).next().is_some(), "{name}");
        assert_eq!(
            formula.histogram(Heap::MAX..=Heap::MAX).collect::<Vec<_>>(),
            [(Nimber(value), 1)]
        );
    }
    let counts = HeapFormula::ProperDivisors.histogram(Heap(0)..=Heap::MAX).map(|(_, count)| count);
    assert_eq!(counts.sum::<u64>(), top + 1);
}

#[test]
fn no_method_holds_more_memory_than_its_budget() {
    let memory = 300_000;
    for name in [
        "sub(1,3000000)",
        "sub(1..9000000,1e7)",
        "sub(primes)",
        "allbut(9000000)",
        "nim",
        "{40+}.[3]",
    ] {
        let budget = Budget::start(Limits { memory, ..Limits::default() });
        let mut solver = HeapSolver::new(&heap_rules(name), Values::default());
        let stop = (1..).find_map(|step| solver.extend_to(Heap(step * 500), &budget).err());
        assert_eq!(stop, Some(Stop::Memory), "{name}");
        let values = match solver.values() {
            Values::Narrow(values) => memory::held(values),
            Values::Wide(values) => memory::held(values),
        };
        assert!((values + solver.method.memory()).0 <= memory + memory / 8, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_moves_of_a_code_are_the_partitions_that_it_allows(rules in any_generalised_code(), heap in 0..16_u64) {
        let every = (0..=heap).flat_map(|take| {
            partitions(heap - take, 1).into_iter().map(move |parts| HeapMove::new(take, &parts))
        });
        let allowed: Vec<HeapMove> = every.filter(|step| rules.allows(step)).collect();
        prop_assert_eq!(rules.moves(Heap(heap)).collect::<Vec<_>>(), allowed);
        prop_assert_eq!(heap_rules(&rules.to_string()), rules);
    }

    #[test]
    fn generalised_codes_match_the_definition(rules in any_generalised_code(), resumed_at in 0..22_u64) {
        let values = by_definition(&rules, 22);
        prop_assert_eq!(&resumed(&rules, resumed_at, 22), &values);
        prop_assume!(matches!(rules, HeapRules::Generalised(_)));
        let solver = solved(&rules, 22);
        for target in [0, 1, values[21], values[22] + 1].map(Nimber) {
            let walked = rules.moves(Heap(22)).filter(|step| value_after(&values, step) == target);
            prop_assert_eq!(moves_found(&rules, &solver, 22, target, usize::MAX), walked.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_period_of_many_heaps_holds_and_cuts_no_move_from_the_walk(
        code in "(0|\\{2,4\\})\\.\\{[01],2,4\\}[0-7]{0,2}",
        target in 0..4_u64,
    ) {
        let rules = heap_rules(&code);
        let solver = solved(&rules, 36);
        if solver.exact_period().is_some() {
            let values = by_definition(&rules, 48);
            prop_assert_eq!(&sequence(&solver, 48), &values);
            let walked = rules.moves(Heap(48)).filter(|step| value_after(&values, step).0 == target);
            prop_assert_eq!(moves_found(&rules, &solver, 48, Nimber(target), usize::MAX), walked.collect::<Vec<_>>());
            let own = solver.value(Heap::MAX).unwrap();
            prop_assert_eq!(moves_found(&rules, &solver, Heap::MAX.0, own, 1), []);
        }
    }

    #[test]
    fn formulas_match_the_definition(
        name in "nim|lasker|sub\\((proper-divisors|powers-of-2|[1-9]|[1-5]\\.\\.([5-9]|1[0-9])?)\\)",
        first in 0..70_u64,
        last in 0..70_u64,
        target in 0..8_u64,
    ) {
        let rules = heap_rules(&name);
        let (formula, values) = (HeapFormula::of(&rules).unwrap(), by_definition(&rules, 70));
        let value = |heap: u64| Nimber(values[heap as usize]);
        prop_assert!((0..=70).all(|heap| formula.value(Heap(heap)) == value(heap)));
        let is_shown = |heap: &Heap| heap.0 <= 70;
        let lost = (first..=70).filter(|&heap| value(heap) == Nimber::ZERO);
        prop_assert!(lost.map(Heap).eq(formula.p_positions(Heap(first)).take_while(is_shown)));
        let records = (first..=70).filter(|&heap| (0..heap).all(|less| value(less) < value(heap)));
        prop_assert!(records.map(Heap).eq(formula.records(Heap(first)).take_while(is_shown)));
        let mut counts = std::collections::BTreeMap::new();
        (first..=last).for_each(|heap| *counts.entry(value(heap)).or_insert(0) += 1);
        prop_assert!(formula.histogram(Heap(first)..=Heap(last)).eq(counts));
        let walked = rules.moves(Heap(last)).filter(|step| value_after(&values, step).0 == target);
        prop_assert!(formula.moves_to(Heap(last), Nimber(target)).eq(walked));
    }
}
