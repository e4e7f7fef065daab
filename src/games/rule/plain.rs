//! The plain way to a rule's values, which the tests and the fuzzer hold every fast way to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::language::{Program, Walk, parse};
use super::shape::Rank;
use super::solve::Solver;
use super::{RuleSearch, State};
use crate::base::budget::{Budget, Work};
use crate::base::error::{Error, Result};
use crate::games::traits::{Question, Searcher};
use crate::theory::{Fact, Nimber};

/// Recursion straight from the definition. It gives up on a state that is very deep.
struct Plain<'a> {
    program: &'a Program,
    values: FxHashMap<Vec<i64>, Option<u32>>,
    budget: Budget,
}

impl<'a> Plain<'a> {
    fn new(program: &'a Program, work: Work) -> Self {
        Self { program, values: FxHashMap::default(), budget: Budget::unlimited().at_most(work) }
    }

    fn value(&mut self, state: &[i64], depth: usize) -> Result<u32> {
        if let Some(known) = self.values.get(state) {
            return known.ok_or_else(|| Error::input("a cycle"));
        }
        if depth > 300 {
            return Err(crate::Stop::Memory.into());
        }
        self.budget.check_at(self.values.len() as u64 * 63)?;
        self.values.insert(state.to_vec(), None);
        let (mut walk, mut options) = (Walk::new(self.program, state, &self.budget), Vec::new());
        while let Some(left) = walk.next()? {
            let part = |part| self.value(part, depth + 1).map(|value| Nimber(value.into()));
            options.push(left.chunks(state.len()).map(part).sum::<Result<Nimber>>()?);
        }
        let value = Nimber::mex(options).0 as u32;
        self.values.insert(state.to_vec(), Some(value));
        Ok(value)
    }
}

/// The solver gives the plain values, also when it resumes, and fails where the plain one does.
pub fn check_table(text: &str, states: Rank) {
    let program = Arc::new(parse(text).unwrap());
    let (mut plain, mut right) = (Plain::new(&program, Work::millis(30)), Vec::new());
    let fault = (0..states).find_map(|rank| {
        plain.value(&program.shape.unrank(rank), 0).map(|value| right.push(value)).err()
    });
    let (budget, end) = (Budget::unlimited(), right.len() as Rank);
    for resumed in [0, right.len() / 2] {
        let mut solver = Solver::new(&program);
        solver.adopt(&right[..resumed], &budget).unwrap();
        solver.extend_to(end, &budget, |_| Ok(())).unwrap();
        assert_eq!(solver.values(), right, "{text}");
        if let Some(Error::Input(_)) = fault {
            let limited = budget.at_most(Work::millis(30));
            assert!(solver.extend_to(end + 1, &limited, |_| Ok(())).is_err(), "{text}");
        }
    }
    if let Some(&last) = right.last() {
        let state = State(program.shape.unrank(end - 1)[..].into());
        let found = RuleSearch::new(&program).search(&state, Question::Value, &[], &budget);
        assert_eq!(found.unwrap(), Fact::Is(Nimber(last.into())), "{text}");
    }
}
