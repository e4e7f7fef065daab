//! Every fast way against the plain evaluator, on random rules.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::language::parse;
use super::plain::check_table;
use super::shape::{Rank, Shape};
use super::solve::Solver;
use super::{Rule, State};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Formula, Game, Notation};
use crate::testing::seeded;
use crate::theory::{Fact, Nimber};
use crate::{Position, Ruleset};

fn number(names: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    let leaf = prop_oneof![
        30 => select(names).prop_map(String::from),
        20 => "[1-7]",
        1 => "0|2\\^31|2\\^62|-3",
    ];
    leaf.prop_recursive(3, 6, 2, |inner| {
        let (sign, function) = ("[-+*/%]|[-+/%]|\\^", "min|max|gcd|xor");
        prop_oneof![
            4 => (inner.clone(), sign, inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            2 => (function, inner.clone(), inner.clone()).prop_map(|(name, a, b)| format!("{name}({a}, {b})")),
            1 => ("abs|isqrt|popcount|-", inner).prop_map(|(name, a)| format!("{name}({a})")),
        ]
    })
}

fn condition(names: &'static [&'static str]) -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        5 => (number(names), "<|<=|==|!=|>=|>", number(names)).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
        1 => number(names).prop_map(|a| format!("is_prime({a})")),
        1 => number(names).prop_map(|a| format!("1 < {a} <= 9")),
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), "and|or|and not|or not", inner)
            .prop_map(|(a, word, b)| format!("({a} {word} {b})"))
    })
}

fn sequence(names: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop_oneof![
        4 => (number(names), number(names)).prop_map(|(low, high)| format!("{low}..{high}")),
        4 => number(names).prop_map(|high| format!("1..{high}")),
        2 => vec(number(names), 1..4).prop_map(|items| format!("{{{}}}", items.join(", "))),
        2 => ("divisors|prime_factors|digits", number(names)).prop_map(|(name, of)| format!("{name}({of})")),
    ]
}

/// In a template, each `#` becomes a number that is mostly positive. `names` ends with `k`.
fn rule(
    templates: &'static [&'static str],
    names: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let outer = &names[..names.len() - 1];
    let take = prop_oneof![4 => "k|2\\*k|3\\*k - 1|1", 3 => number(names).prop_map(|it| format!("(1 + abs({it}))")), 1 => number(names)];
    let steps = (
        prop::option::weighted(0.2, condition(outer)),
        sequence(outer),
        prop::option::weighted(0.4, condition(names)),
        r"( for j in 0\.\.k % 3)?",
    );
    let clause = (select(templates), vec(take, 3), steps).prop_map(
        |(template, takes, (before, items, after, inner))| {
            let head =
                takes.iter().fold(template.to_owned(), |text, take| text.replacen('#', take, 1));
            let [before, after] =
                [before, after].map(|it| it.map(|it| format!(" if {it}")).unwrap_or_default());
            format!("{head}{before} for k in {items}{after}{inner}")
        },
    );
    vec(clause, 1..4).prop_map(|clauses| clauses.join("; "))
}

fn any_shape() -> impl Strategy<Value = Shape> {
    (1..=8_usize, any::<bool>())
        .prop_map(|(numbers, is_unordered)| Shape::new(numbers, is_unordered))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn rules_on_one_number(text in rule(&["n -> n - #", "n -> n - #", "n -> [n - # - 1, (n - 1)/#]", "n -> [n - #, n - #, n/2 - #]", "n -> []"], &["n", "k"])) {
        check_table(&text, 400);
    }

    #[test]
    fn rules_on_two_numbers(text in rule(&["(a, b) -> (a - #, b)", "(a, b) -> (a - #, #)", "(a, b) -> [(a - #, b), (a - 1, b - #)]"], &["a", "b", "k"])) {
        check_table(&text, 400);
    }

    #[test]
    fn rules_on_unordered_numbers(text in rule(&["{a, b, c, d} -> {a - #, b, c, d}", "{a, b, 1, d} -> {a - #, b - #, 0, d}", "{c, a, d, b} -> [{a - #, c, d, b}, {d, c, 0, b - #}]"], &["a", "b", "k"])) {
        check_table(&text, 200);
    }

    #[test]
    fn windows(clauses in vec("n -> (n - k|n - [2-4]\\*k|n - 2\\*k - 1|k - 3|n/2 - k) (if n % 5 != 0 )?for k in (1|2|n/3 \\+ 1|n % 7 \\+ 1)\\.\\.(n/2|n|isqrt\\(n\\)|40|n % 90)|n -> n/3 if n > 0", 1..4)) {
        check_table(&clauses.join("; "), 500);
    }

    #[test]
    fn rays(
        clauses in vec(r"\(a, b, c\) -> \(a - (2\*)?k, b( - k| - k\*3)?, c( - k)?\) for k in [1112]\.\.(a|a/2|min\(a, b\)|min\(a, b/3, c\))|\(a, b, c\) -> \(a, k, c\) for k in 0\.\.[bbc] - 1|\(a, b, 1\) -> \(a/2, b, 0\)", 1..4),
        is_unordered: bool,
    ) {
        let unordered = |clause: &String| {
            let (head, rest) = clause.split_once(" for").map_or((&clause[..], String::new()), |(head, rest)| (head, format!(" for{rest}")));
            head.replace('(', "{").replace(')', "}") + &rest
        };
        let clauses: Vec<_> = clauses.iter().map(|it| if is_unordered { unordered(it) } else { it.clone() }).collect();
        check_table(&clauses.join("; "), 600);
    }

    #[test]
    fn a_rule_reads_back_as_it_is_shown_and_stored(text in rule(&["(x, y) -> (x - #, -#)"], &["x", "y", "k"])) {
        let rule: Ruleset = format!("rule({text})").parse().unwrap();
        prop_assert_eq!(&rule.to_string().parse::<Ruleset>().unwrap(), &rule);
        prop_assert_eq!(rule.canonical().parse::<Ruleset>().unwrap().to_string(), rule.canonical());
        let respelled = format!("rule(# a comment :)\n{};\n)", text.replace('y', "why").replace(", ", " ,").replace("; ", "\n"));
        prop_assert_eq!(respelled.parse::<Ruleset>().unwrap().canonical(), rule.canonical());
    }

    #[test]
    fn ranks_count_the_states_in_order(shape in any_shape(), start in prop_oneof![0..3000_u32, 0..1_u32 << 29]) {
        let mut state = shape.unrank(start);
        for rank in start..start + 50 {
            prop_assert_eq!((shape.rank(&state), &state), (rank, &shape.unrank(rank)));
            let largest = *state.iter().max().unwrap() as u64;
            prop_assert!((shape.count_below(largest)..shape.count_below(largest + 1)).contains(&rank.into()));
            shape.advance(&mut state);
        }
    }

    #[test]
    fn the_formula_agrees_with_the_table(parts in 1..12_i64, heap in 0..600_i64, target in 0..40_u64) {
        let rule = Rule::of_text(&format!("n -> n - k for k in 1..n/{parts}")).unwrap();
        let (formula, budget, state) = (rule.formula().unwrap(), Budget::unlimited(), State([heap][..].into()));
        let mut solver = Solver::new(rule.program().unwrap());
        solver.extend_to(heap as Rank + 1, &budget, |_| Ok(())).unwrap();
        let value = |state: &State| Nimber(solver.values()[state.0[0] as usize].into());
        prop_assert_eq!(formula.fact(&state, &budget).unwrap(), Fact::Is(value(&state)));
        let mut found = Vec::new();
        formula.moves_to(&state, Nimber(target), &budget, &mut |step| { found.push(step); true }).unwrap();
        let all = rule.moves(&state, &budget).map(Result::unwrap);
        prop_assert_eq!(found, all.filter(|step| value(&step.to[0]) == Nimber(target)).collect::<Vec<_>>());
    }
}

#[test]
fn values_past_the_first_words_of_bits_are_right() {
    let program = Arc::new(parse("n -> n - k for k in 1..n/2").unwrap());
    let (formula, budget) = (super::Fraction::of(&program).unwrap(), Budget::unlimited());
    let mut solver = Solver::new(&program);
    solver.extend_to(20_000, &budget, |_| Ok(())).unwrap();
    for (heap, &value) in (0..).zip(solver.values()) {
        let right = formula.fact(&State([heap][..].into()), &budget).unwrap();
        assert_eq!(Fact::Is(Nimber(value.into())), right);
    }
    check_table(
        "n -> n - k for k in 1..n if k != 3; n -> [k, n - k - 1] for k in 0..n/9 if n > 0",
        400,
    );
    check_table(
        "(a, b) -> (a - k, b) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b if k != 2",
        2500,
    );
}

fn listed(position: &str) -> Vec<String> {
    let position: Position = position.parse().unwrap();
    crate::testing::moves(&position.components()[0]).iter().map(ToString::to_string).collect()
}

#[test]
fn moves_come_by_clause_then_match_then_loop_and_each_once() {
    assert_eq!(
        listed(
            "rule({a, b} -> {a - k, b} for k in {2, 1, 2, 9}; {a, 3} -> [{a, a}, {0, 0}]; {a, b} -> []):3,2"
        ),
        [
            "(2,3) -> (0,3)",
            "(2,3) -> (1,3)",
            "(2,3) -> (1,2)",
            "(2,3) -> (2,2)",
            "(2,3) -> (0,0)+(2,2)",
            "(2,3) -> nothing"
        ]
    );
}

#[test]
fn expressions_work_as_in_python() {
    for (expression, value) in [
        ("-7/2", -4),
        ("-7 % 3", 2),
        ("7 % -3", -2),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("(-1)^1001 + 0^0", 0),
        ("7 - 2 - 1", 4),
        ("2*7/4*3", 9),
        ("gcd(-12, 18, 0) + xor(5, 6, -1)", 2),
        ("popcount(-7) + isqrt(2^62 - 1) - 2^31", 2),
        ("1e3 - 1_000", 0),
    ] {
        assert_eq!(
            listed(&format!("rule(n -> {expression} + 9):0")),
            [format!("0 -> {}", value + 9)]
        );
    }
    assert_eq!(listed("rule(n -> 1 if n == 0 or 1/n > 0; n -> 2 if 1 < n < 1/n):0"), ["0 -> 1"]);
    assert_eq!(
        listed("rule(n -> d for d in digits(n)):3013"),
        ["3013 -> 0", "3013 -> 1", "3013 -> 3"]
    );
    assert_eq!(listed("rule(n -> p for p in prime_factors(n)):12"), ["12 -> 2", "12 -> 3"]);
}

#[test]
fn the_key_of_a_table_never_changes() {
    let rule = Rule::of_text("(n,1,z)->[(n-2*k,-z,min(n,k)^2%3)]if not(n<=1e1)for k in 1 .. n/2\n(n,p,z)->[]for d in{1,+2}").unwrap();
    assert_eq!(
        rule.canonical(),
        "rule((a, 1, c) -> [(a - 2*d, -c, min(a, d)^2 % 3)] if not (a <= 10) for d in 1..a/2; (a, b, c) -> [] for d in {1, +2})"
    );
}
