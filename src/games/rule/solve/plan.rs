//! Choosing how each clause is solved: as a window, as rays, or by listing its moves.

use arrayvec::ArrayVec;

use super::rays::Rays;
use super::windows::Windows;
use crate::base::limits::RULE_NUMBERS;
use crate::games::rule::language::{Clause, Expression, Program, next_permutation};
use crate::games::rule::shape::Shape;

/// A rule whose patterns match in more ways than this is left to the plain evaluator.
const MOST_MATCHES: usize = 6000;

/// For each of some things, the place in the state of the number that it goes with.
pub type Order = ArrayVec<usize, RULE_NUMBERS>;

/// One way in which a clause's pattern matches a state.
pub struct Match {
    pub clause: usize,
    /// The place of each variable of the pattern.
    pub order: Order,
    /// For each step, a bit for each variable that is read after it.
    pub live: Vec<u32>,
}

pub struct Plan {
    /// The clauses whose moves are listed; `None` if they match in too many ways.
    pub matches: Option<Vec<Match>>,
    pub windows: Windows,
    pub rays: Rays,
}

impl Plan {
    pub fn new(program: &Program) -> Self {
        let (mut matches, mut windows, mut rays) =
            (Vec::new(), Windows::default(), Rays::default());
        for (index, clause) in program.clauses.iter().enumerate() {
            let is_served = match program.shape.numbers() {
                1 => windows.serve(index, clause),
                _ => rays.serve(program.shape, clause),
            };
            if !is_served && matches.len() <= MOST_MATCHES {
                let (live, idle) = (live_variables(clause), idle_variables(program.shape, clause));
                // Idle variables can trade places without changing the result.
                let is_needed =
                    |order: &Order| idle.iter().map(|&variable| order[variable]).is_sorted();
                let orders = orders(program.shape).filter(is_needed);
                matches.extend(orders.map(|order| Match {
                    clause: index,
                    order,
                    live: live.clone(),
                }));
            }
        }
        Self { matches: (matches.len() <= MOST_MATCHES).then_some(matches), windows, rays }
    }
}

/// Every order in which a pattern of this shape matches.
pub fn orders(shape: Shape) -> impl Iterator<Item = Order> {
    std::iter::successors(Some((0..shape.numbers()).collect()), move |order: &Order| {
        let mut next = order.clone();
        (shape.is_unordered() && next_permutation(&mut next)).then_some(next)
    })
}

fn live_variables(clause: &Clause) -> Vec<u32> {
    let mut read = Expression::variables_of(&clause.result);
    let mut live = vec![0; clause.steps.len()];
    for (live, step) in live.iter_mut().zip(&clause.steps).rev() {
        *live = read;
        read |= step.variables();
    }
    live
}

/// The variables of the pattern that only pass unchanged into each state of the result.
fn idle_variables(shape: Shape, clause: &Clause) -> Vec<usize> {
    let is_idle = |&variable: &usize| {
        let passes = |state: &[Expression]| {
            let readers = state.iter().filter(|number| number.variables() >> variable & 1 == 1);
            readers.eq([&Expression::Variable(variable)])
        };
        clause.result.chunks(shape.numbers()).all(passes)
            && clause.required.iter().all(|&(required, _)| required != variable)
            && clause.steps.iter().all(|step| step.variables() >> variable & 1 == 0)
    };
    (0..shape.numbers()).filter(is_idle).collect()
}
