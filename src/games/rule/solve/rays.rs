//! Any multiple of a fixed step, such as `(a - k, b - k) for k in 1..min(a, b)`.
//!
//! Its options are all the earlier states on a line. So each line keeps the set of its values, and
//! the mex is the first value in none of the sets of the lines through a state.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::memo::Value;
use super::plan::{Order, orders};
use crate::base::limits::RULE_NUMBERS;
use crate::games::rule::language::{Binary, Clause, Expression, Sequence, Step};
use crate::games::rule::shape::Shape;
use crate::theory::value_set::ValueSet;

/// Multiples of a step up to this cannot overflow in a table.
const LONGEST_STEP: i64 = 1 << 16;
/// Rough bytes for a line without its values, with the slack of growing tables.
const LINE_BYTES: usize = 64;

/// How much a step takes from each number.
type Takes = ArrayVec<i64, RULE_NUMBERS>;

#[derive(Default)]
pub struct Rays {
    directions: Vec<Direction>,
    lines: Vec<ValueSet>,
    /// The indices of the lines through the current state.
    crossing: Vec<usize>,
    bytes: usize,
}

struct Direction {
    takes: Takes,
    /// The ways to give the takes to a state's numbers. Equal takes get ascending numbers, so that
    /// all states on a line spell it alike.
    orders: Vec<Order>,
    /// The index of each line, by its first state.
    lines: FxHashMap<u64, usize>,
}

impl Rays {
    /// Takes the clause on, if it is such a ray.
    pub fn serve(&mut self, shape: Shape, clause: &Clause) -> bool {
        let Some(mut takes) = takes(shape, clause) else { return false };
        if shape.is_unordered() {
            takes.sort_by_key(|&take| Reverse(take));
        }
        if self.directions.iter().all(|direction| direction.takes != takes) {
            let is_needed = |order: &Order| {
                (1..takes.len()).all(|at| takes[at - 1] != takes[at] || order[at - 1] < order[at])
            };
            let orders = orders(shape).filter(is_needed).collect();
            self.directions.push(Direction { takes, orders, lines: FxHashMap::default() });
        }
        true
    }

    pub fn is_used(&self) -> bool {
        !self.directions.is_empty()
    }

    /// What the lines through one state take for each value up to the largest.
    pub fn bytes_for_a_value(&self) -> usize {
        self.directions.iter().map(|direction| direction.orders.len()).sum::<usize>().div_ceil(8)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Turns to the state of the next rank, and gives the number of lines through it.
    #[inline]
    pub fn enter(&mut self, state: &[i64]) -> usize {
        self.crossing.clear();
        // The numbers of a state that has a rank fit in this many bits each.
        let bits = 64 / state.len() as u32;
        for Direction { takes, orders, lines } in &mut self.directions {
            for order in orders {
                let pairs = order.iter().map(|&place| state[place]).zip(&takes[..]);
                let steps = pairs.clone().fold(i64::MAX, |steps, (number, &take)| match take {
                    0 => steps,
                    1 => steps.min(number),
                    _ => steps.min(number / take),
                });
                let first = pairs
                    .fold(0, |key, (number, take)| key << bits | (number - steps * take) as u64);
                self.crossing.push(*lines.entry(first).or_insert_with(|| {
                    self.lines.push(ValueSet::default());
                    self.bytes += LINE_BYTES;
                    self.lines.len() - 1
                }));
            }
        }
        self.crossing.len()
    }

    /// The least value that is on no line through the state, and is not taken.
    #[inline]
    pub fn mex(&self, is_taken: impl Fn(Value) -> bool) -> Value {
        ValueSet::mex_unless(self.crossing.iter().map(|&line| &self.lines[line]), is_taken)
    }

    /// Adds the state's value to its lines.
    #[inline]
    pub fn record(&mut self, value: Value) {
        for &line in &self.crossing {
            let line = &mut self.lines[line];
            let before = line.bytes();
            line.insert(value);
            // A set grows by doubling.
            self.bytes += (line.bytes() - before) * 3 / 2;
        }
    }
}

/// The clause's step, if its moves are exactly the multiples of one.
fn takes(shape: Shape, clause: &Clause) -> Option<Takes> {
    let [Step::For(times, Sequence::Range(low, high))] = &clause.steps[..] else { return None };
    if !clause.required.is_empty() || clause.result.len() != shape.numbers() {
        return None;
    }
    let times = &Expression::Variable(*times);
    // In `(k, b) for k in 0..a - 1` the loop gives what is left, not what is taken.
    let lowered =
        high.operands_of(Binary::Subtract).filter(|[_, one]| *one == Expression::Number(1));
    let lowered = lowered.map(|[number, _]| number).filter(|_| *low == Expression::Number(0));
    let take = |(variable, left): (usize, &Expression)| {
        let number = &Expression::Variable(variable);
        if lowered == Some(number) {
            return (left == times).then_some(1);
        }
        if left == number {
            return Some(0);
        }
        let [from, taken] = left.operands_of(Binary::Subtract).filter(|_| lowered.is_none())?;
        let take = match taken.operands_of(Binary::Multiply) {
            Some([factor, other] | [other, factor]) if other == times => factor.constant()?,
            _ => (taken == times).then_some(1)?,
        };
        (from == number && (1..=LONGEST_STEP).contains(&take)).then_some(take)
    };
    let takes: Takes = clause.result.iter().enumerate().map(take).collect::<Option<_>>()?;
    let is_whole =
        lowered.is_some() || *low == Expression::Number(1) && reaches_the_edge(high, &takes);
    (is_whole && takes.iter().any(|&take| take > 0)).then_some(takes)
}

/// Whether the expression is never less than the number of steps that a state allows. More do no
/// harm, since they leave a negative number.
fn reaches_the_edge(high: &Expression, takes: &[i64]) -> bool {
    let take_from = |number: &Expression| match number {
        Expression::Variable(variable) => takes[*variable],
        _ => 0,
    };
    match high {
        Expression::Binary(Binary::Min, operands) => {
            operands.iter().all(|it| reaches_the_edge(it, takes))
        }
        Expression::Binary(Binary::Divide, operands) => {
            operands[1].constant().is_some_and(|by| (1..=take_from(&operands[0])).contains(&by))
        }
        _ => take_from(high) > 0,
    }
}
