//! Choosing the algorithm that computes a heap game's values, and running it within the budget.

use bytesize::ByteSize;
use fearless_simd::Level;

use super::formula::HeapFormula;
use super::general::General;
use super::members::Members;
use super::octal::Octal;
use super::primes::Primes;
use super::splits::Splits;
use super::subtraction::Window;
use super::{Index, Small, Values, memory};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{Code, HeapRules, Span, SubtractionSet};
use crate::theory::Heap;

/// The octal kernels go through the splits for each take, and the general method once for all.
const MOST_SPLITTING_TAKES: usize = 32;

pub enum Method {
    Formula(HeapFormula),
    Octal(Box<Octal>),
    General(Box<General>),
    Window(Window),
    Primes(Primes),
    Members(Members),
}

impl Method {
    pub fn fastest(rules: &HeapRules, vectors: Level) -> Self {
        if let Some(formula) = HeapFormula::of(rules) {
            Self::Formula(formula)
        } else if let Some(splits) = Splits::of(rules, vectors)
            && splitting_takes(rules) <= MOST_SPLITTING_TAKES
        {
            Self::Octal(Box::new(Octal::new(splits)))
        } else {
            Self::general(rules, vectors)
        }
    }

    /// The method that needs neither a formula nor the octal kernels. Every ruleset must be named here.
    pub fn general(rules: &HeapRules, vectors: Level) -> Self {
        let general = |code| Self::General(Box::new(General::new(code)));
        match rules {
            HeapRules::Nim => Self::Formula(HeapFormula::Nim),
            HeapRules::Grundy => general(Code::grundy()),
            HeapRules::Code(code) => general(code.generalised()),
            HeapRules::Generalised(code) => general(code.generalised()),
            HeapRules::Subtraction(set) => match &**set {
                SubtractionSet::Finite(spans) => Self::Window(Window::new(spans.clone())),
                SubtractionSet::Cofinite { excluded, .. } => {
                    Self::Window(Window::new(Span::complement(excluded).collect()))
                }
                SubtractionSet::Primes => Self::Primes(Primes::default()),
                SubtractionSet::ProperDivisors => Self::Formula(HeapFormula::ProperDivisors),
                SubtractionSet::Squares
                | SubtractionSet::Triangular
                | SubtractionSet::Cubes
                | SubtractionSet::Fibonacci
                | SubtractionSet::PowersOfTwo => Self::Members(Members::new(set, vectors)),
            },
        }
    }

    /// The memory that grows with the table, apart from the values themselves.
    pub fn memory(&self) -> ByteSize {
        match self {
            Self::Formula(_) | Self::Members(_) => ByteSize(0),
            Self::Octal(octal) => octal.memory(),
            Self::General(general) => general.memory(),
            Self::Window(window) => window.memory(),
            Self::Primes(primes) => primes.memory(),
        }
    }

    /// Brings `values` to `count` entries. The vector kernels stop short if they outgrow them.
    pub fn extend(
        &mut self,
        values: &mut Values,
        count: Index,
        budget: &Budget,
    ) -> Result<(), Stop> {
        reserve(values, count, &budget.less_memory(self.memory()))?;
        match self {
            Self::Formula(formula) => push_each(values, count, budget, |values, _| {
                let value = formula.value(Heap(values.len() as u64));
                u32::try_from(value.0).map_err(|_| Stop::Memory)
            }),
            Self::Octal(octal) => match values {
                Values::Narrow(narrow) => octal.extend(narrow, count, budget),
                Values::Wide(_) => Ok(()),
            },
            Self::General(general) => {
                push_each(values, count, budget, |values, budget| general.next(values, budget))
            }
            Self::Window(window) => {
                push_each(values, count, budget, |values, budget| window.next(values, budget))
            }
            Self::Primes(primes) => {
                push_each(values, count, budget, |values, budget| primes.next(values, budget))
            }
            Self::Members(members) => members.extend(values, count, budget),
        }
    }
}

fn splitting_takes(rules: &HeapRules) -> usize {
    rules.removals(Heap::MAX).filter(|removal| removal.digit.leaves(2)).count()
}

fn reserve(values: &mut Values, count: Index, budget: &Budget) -> Result<(), Stop> {
    match values {
        Values::Narrow(values) => memory::reserve(values, count, budget),
        Values::Wide(values) => memory::reserve(values, count, budget),
    }
}

/// Appends what `next` says of each heap in turn. It gets the budget that the values leave.
#[inline]
fn push_each(
    values: &mut Values,
    count: Index,
    budget: &Budget,
    mut next: impl FnMut(&Values, &Budget) -> Result<u32, Stop>,
) -> Result<(), Stop> {
    let mut spare = budget.less_memory(values.memory_at(count));
    for heap in values.len()..count {
        let value = next(values, &spare)?;
        if value > Small::MAX.into()
            && let Values::Narrow(narrow) = values
        {
            let mut wide = Vec::new();
            memory::reserve(&mut wide, count, &spare)?;
            wide.extend(narrow.iter().map(|&value| u32::from(value)));
            *values = Values::Wide(wide);
            spare = budget.less_memory(values.memory_at(count));
        }
        values.push(value);
        if heap % 256 == 0 {
            budget.check()?;
        }
    }
    Ok(())
}
