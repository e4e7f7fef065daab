//! The plain evaluator: the moves of one state, one at a time and in order, straight from the
//! tree. Every faster way is tested against it, and leaves all errors to it.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::arithmetic::Undefined;
use super::{Program, Sequence, Step, Variable};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::{RULE_LOOPS, RULE_NUMBERS};
use crate::base::text::{joined, shortened};
use crate::games::rule::shape::Numbers;

/// The steps of work that are counted for factoring a number, for each of its bits.
const FACTORING_WORK: usize = 64;

pub struct Walk<'a> {
    program: &'a Program,
    pub budget: Budget,
    state: Numbers,
    clause: usize,
    /// Whether the first variables hold an order of the state that this clause has tried.
    has_started: bool,
    variables: [i64; RULE_NUMBERS + RULE_LOOPS],
    loops: Vec<Loop>,
    result: Vec<i64>,
    unchecked: usize,
}

/// A loop that is running, with the step that comes after it.
struct Loop {
    variable: Variable,
    next_step: usize,
    items: Items,
}

enum Items {
    Range(RangeInclusive<i64>),
    List(smallvec::IntoIter<[i64; 8]>),
}

impl<'a> Walk<'a> {
    pub fn new(program: &'a Program, state: &[i64], budget: &Budget) -> Self {
        let budget = budget.clone();
        let (variables, loops, result) = Default::default();
        let state = state.iter().copied().collect();
        let (clause, has_started, unchecked) = (0, false, 0);
        Self { program, budget, state, clause, has_started, variables, loops, result, unchecked }
    }

    /// Turns to another state.
    pub fn restart(&mut self, state: &[i64]) {
        (self.state, self.clause, self.has_started) = (state.iter().copied().collect(), 0, false);
        self.loops.clear();
    }

    /// The index of the clause that gave the last move.
    pub fn clause(&self) -> usize {
        self.clause
    }

    /// The numbers of the states that the next move leaves. A result may come more than once.
    pub fn next(&mut self) -> Result<Option<&[i64]>> {
        while let Some(clause) = self.program.clauses.get(self.clause) {
            self.unchecked += clause.weight;
            self.budget.check_if_due(&mut self.unchecked)?;
            if let Some(step) = self.bind_next()
                && self.run_from(step).map_err(|cause| self.error(cause))?
            {
                return Ok(Some(&self.result));
            }
        }
        Ok(None)
    }

    /// An error that names the state and the clause.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        let clause = shortened(&self.program.clauses[self.clause].text, 200);
        let state = joined(&self.state, ",");
        Error::input(format!("in state {state}, the clause `{clause}` leads to {cause}"))
    }

    /// Moves the innermost loop on, or else the match. If that binds something, it gives the step
    /// from which to go on.
    #[inline]
    fn bind_next(&mut self) -> Option<usize> {
        if let Some(innermost) = self.loops.last_mut() {
            let item = match &mut innermost.items {
                Items::Range(items) => items.next(),
                Items::List(items) => items.next(),
            };
            let Some(item) = item else { return self.loops.pop().and(None) };
            self.variables[innermost.variable] = item;
            return Some(innermost.next_step);
        }
        let matched = &mut self.variables[..self.state.len()];
        if !std::mem::replace(&mut self.has_started, true) {
            matched.copy_from_slice(&self.state);
        } else if !(self.program.shape.is_unordered() && next_permutation(matched)) {
            (self.clause, self.has_started) = (self.clause + 1, false);
            return None;
        }
        let required = &self.program.clauses[self.clause].required;
        required.iter().all(|&(variable, number)| matched[variable] == number).then_some(0)
    }

    /// Runs until a condition fails or a loop starts, or else says whether the result is a move.
    #[inline]
    fn run_from(&mut self, first: usize) -> Result<bool, Undefined> {
        let clause = &self.program.clauses[self.clause];
        for (next_step, step) in (first + 1..).zip(&clause.steps[first..]) {
            match step {
                Step::If(condition) if condition.holds(&self.variables)? => {}
                Step::If(_) => return Ok(false),
                Step::For(variable, sequence) => {
                    let items = self.items(sequence)?;
                    self.loops.push(Loop { variable: *variable, next_step, items });
                    return Ok(false);
                }
            }
        }
        self.result.clear();
        for number in &clause.result {
            self.result.push(number.value(&self.variables)?);
        }
        let shape = self.program.shape;
        if shape.is_unordered() {
            self.result.chunks_mut(shape.numbers()).for_each(<[i64]>::sort_unstable);
        }
        Ok(self.result.iter().all(|&number| number >= 0))
    }

    fn items(&mut self, sequence: &Sequence) -> Result<Items, Undefined> {
        let variables = &self.variables;
        let list: SmallVec<_> = match sequence {
            Sequence::Range(low, high) => {
                return Ok(Items::Range(low.value(variables)?..=high.value(variables)?));
            }
            Sequence::List(items) => {
                items.iter().map(|item| item.value(variables)).collect::<Result<_, _>>()?
            }
            Sequence::Of(listing, number) => {
                let number = number.value(variables)?;
                self.unchecked += FACTORING_WORK * (64 - number.leading_zeros() as usize);
                listing.items(number)?.into()
            }
        };
        Ok(Items::List(list.into_iter()))
    }
}

/// Goes on to the next order of the items, lexicographically, unless this is the last.
pub fn next_permutation<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = items.array_windows().rposition(|[a, b]| a < b) else { return false };
    let larger = items[pivot + 1..].partition_point(|item| *item > items[pivot]);
    items.swap(pivot, pivot + larger);
    items[pivot + 1..].reverse();
    true
}
