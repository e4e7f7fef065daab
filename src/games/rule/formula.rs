//! Taking at most a K-th of the heap, `sub(1..n/K)`, at any size.
//!
//! G(n) = n/K where K divides n, and otherwise G(n - n/K - 1). So the options of a heap have
//! different values (L. Levine, "Fractal sequences and restricted Nim", Ars Combinatoria 80, 2006).

use super::language::{Binary, Expression, Program, Sequence, Step};
use super::{Rule, RuleMove, State};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Formula, Reason, Visit};
use crate::theory::{Fact, Nimber};

#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    /// K, which is 1 in Nim.
    parts: u64,
}

impl Fraction {
    pub fn of(program: &Program) -> Option<Self> {
        let [clause] = &program.clauses[..] else { return None };
        let [Step::For(1, Sequence::Range(Expression::Number(1), most))] = &clause.steps[..] else {
            return None;
        };
        let parts = match most.operands_of(Binary::Divide) {
            Some([Expression::Variable(0), parts]) => parts.constant()?,
            _ => (*most == Expression::Variable(0)).then_some(1)?,
        };
        let takes = Expression::Binary(Binary::Subtract, [0, 1].map(Expression::Variable).into());
        let parts = u64::try_from(parts).ok().filter(|&parts| parts > 0)?;
        (clause.required.is_empty() && clause.result == [takes]).then_some(Self { parts })
    }

    fn least_option(&self, heap: u64) -> u64 {
        heap - heap / self.parts
    }

    pub fn allows(&self, state: &State, step: &RuleMove) -> bool {
        let (heap, [State(left)]) = (state.0[0].cast_unsigned(), &step.to[..]) else {
            return false;
        };
        let options = self.least_option(heap)..heap;
        step.from == *state && options.contains(&left[0].cast_unsigned())
    }
}

impl Formula<Rule> for Fraction {
    fn fact(&self, state: &State, budget: &Budget) -> Result<Fact> {
        let (mut heap, mut steps) = (state.0[0].cast_unsigned(), 0);
        loop {
            // Steps of one size are taken together.
            let (most, rest) = (heap / self.parts, heap % self.parts);
            match rest % (most + 1) {
                0 => return Ok(Fact::Is(Nimber(most))),
                rest => heap = most * self.parts + rest - (most + 1),
            }
            steps += 1;
            budget.check_at(steps)?;
        }
    }

    fn reason(&self, _: &State) -> Option<Reason> {
        Some(Reason::Theorem(
            "Levine's theorem on taking at most n/K: the value is n/K where K divides n, and \
             otherwise that of heap n - n/K - 1",
        ))
    }

    /// Runs the recurrence backwards, from the first heap that has the value.
    fn moves_to(
        &self,
        state: &State,
        Nimber(target): Nimber,
        budget: &Budget,
        visit: Visit<'_, RuleMove>,
    ) -> Result<bool> {
        let heap = state.0[0].cast_unsigned();
        let (least, mut left, mut steps) =
            (self.least_option(heap), target.saturating_mul(self.parts), 0);
        while left < least {
            let size = left / (self.parts - 1) + 1;
            let end_of_size = least.min(size.saturating_mul(self.parts - 1));
            left += (end_of_size - left).div_ceil(size) * size;
            steps += 1;
            budget.check_at(steps)?;
        }
        if left < heap {
            visit(RuleMove::new(state, &[left.cast_signed()], 0));
        }
        Ok(true)
    }
}
