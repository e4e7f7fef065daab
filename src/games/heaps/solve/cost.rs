//! What computing a heap game's values costs.

use super::formula::HeapFormula;
use super::period::Theorem;
use crate::base::budget::Cost;
use crate::games::heaps::{HeapRules, SubtractionSet};
use crate::theory::Heap;

/// The time for n heaps is about `seconds` times n to the `power`.
struct Growth {
    seconds: f64,
    power: f64,
}

/// A search that went from one number of values to another, and how long that took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    pub from: u64,
    pub to: u64,
    pub seconds: f64,
}

/// The least that it costs to go from `known` values to `last`, if no period turns up.
pub fn least(rules: &HeapRules, known: u64, last: Heap) -> Cost {
    let count = last.0 as f64 + 1.0;
    let new = (count - known as f64).max(0.0);
    let (bytes, seconds) = match (HeapFormula::of(rules), rules) {
        (Some(HeapFormula::Nim | HeapFormula::Lasker), _) => (4.0, 1e-9),
        (_, HeapRules::Grundy) => (2.0, 2e-8),
        (_, HeapRules::Subtraction(set)) => match **set {
            SubtractionSet::Squares | SubtractionSet::Triangular => (2.0, count.sqrt() * 2e-11),
            SubtractionSet::Primes => (6.0, 1e-8),
            _ => (2.0, 1e-9),
        },
        _ if tries_every_split(rules) => (2.0, count * 2e-10),
        _ => (2.0, 1e-9),
    };
    Cost::new(count * bytes, new * seconds)
}

/// Repeating and generalised digits get no help from a sparse space, and mostly none from a period.
fn tries_every_split(rules: &HeapRules) -> bool {
    match rules {
        HeapRules::Code(code) => !code.cycle().is_empty() && code.most_heaps_left() > 1,
        HeapRules::Generalised(code) => {
            code.any_digit().distinct.least_above(1).is_some() && Theorem::of(rules).is_none()
        }
        HeapRules::Nim | HeapRules::Grundy | HeapRules::Subtraction(_) => false,
    }
}

/// What would probably be enough to reach `last`. A search that fell short tells the real speed.
pub fn enough(rules: &HeapRules, last: Heap, pace: Pace) -> Cost {
    let Growth { mut seconds, power } = growth(rules);
    let work = |from: u64, to: u64| (to as f64).powf(power) - (from as f64).powf(power);
    if pace.seconds >= 0.05 && pace.to > pace.from {
        seconds = pace.seconds / work(pace.from, pace.to);
    }
    let memory = least(rules, 0, last).memory.0 as f64 * 1.25;
    Cost::new(memory, seconds * work(pace.from.min(last.0), last.0 + 1))
}

/// Rough figures for one core, and for a game that shows neither a period nor a sparse space.
fn growth(rules: &HeapRules) -> Growth {
    let (seconds, power) = match rules {
        HeapRules::Nim => (5e-9, 1.0),
        HeapRules::Grundy => (2e-7, 1.0),
        HeapRules::Subtraction(set) => match &**set {
            SubtractionSet::Squares | SubtractionSet::Triangular => (7e-10, 1.5),
            SubtractionSet::Cubes => (1e-9, 4.0 / 3.0),
            SubtractionSet::Finite(spans) | SubtractionSet::Cofinite { excluded: spans, .. } => {
                (2e-8 + 3e-9 * spans.len() as f64, 1.0)
            }
            _ => (6e-8, 1.0),
        },
        HeapRules::Code(code) => match code.most_heaps_left() {
            1 => (1e-7, 1.0),
            2 => (2e-10, 2.0),
            _ => (2e-12, 3.0),
        },
        HeapRules::Generalised(code) if code.any_digit().distinct.least_above(2).is_none() => {
            (1e-9, 2.0)
        }
        HeapRules::Generalised(_) => (2e-10, 3.0),
    };
    Growth { seconds, power }
}
