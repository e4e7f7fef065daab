//! Value sequences of heap games. `HeapSolver` picks the method and looks for a period.

pub mod cost;
pub mod formula;
mod general;
pub mod general_moves;
mod knapsack;
mod members;
mod memory;
mod method;
mod octal;
pub mod period;
mod primes;
#[cfg(test)]
mod rule_tests;
pub mod saltus;
mod splits;
mod subtraction;
#[cfg(test)]
mod tests;
mod values;

use bytesize::ByteSize;
use fearless_simd::Level;

use self::method::Method;
pub use self::octal::{Census, Streamer, ValueSource};
use self::period::Theorem;
use self::saltus::SaltusTheorem;
pub use self::values::Values;
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::HeapRules;
use crate::theory::{Heap, Nimber, Periodicity};

/// A heap, as an index into a table in memory.
type Index = usize;
/// A Grundy value in the width that the vector kernels use.
type Small = u16;

/// A period, and how many values it took to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub periodicity: Periodicity,
    pub values_needed: u64,
}

/// A growing table of one game's values, each of them certain.
pub struct HeapSolver {
    rules: HeapRules,
    method: Method,
    vectors: Level,
    values: Values,
    theorem: Option<Theorem>,
    saltus_theorem: Option<SaltusTheorem>,
    proof: Option<Proof>,
    /// The table had this length when a period was last looked for.
    searched: Index,
}

impl HeapSolver {
    /// Resumes from the `known` values.
    pub fn new(rules: &HeapRules, known: Values) -> Self {
        Self::with_vectors(rules, known, crate::base::vectors::level())
    }

    fn with_vectors(rules: &HeapRules, values: Values, vectors: Level) -> Self {
        Self {
            rules: rules.clone(),
            method: Method::fastest(rules, vectors),
            vectors,
            values,
            theorem: Theorem::of(rules),
            saltus_theorem: SaltusTheorem::of(rules),
            proof: None,
            searched: 0,
        }
    }

    /// No period of this game can be proved before this heap; `None` if no theorem covers it.
    pub fn earliest_proof(rules: &HeapRules) -> Option<Heap> {
        let exact = Theorem::of(rules).map(Theorem::earliest_proof);
        exact.or_else(|| Some(SaltusTheorem::of(rules)?.earliest_proof()))
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn proof(&self) -> Option<Proof> {
        self.proof
    }

    pub fn periodicity(&self) -> Option<Periodicity> {
        self.proof.map(|proof| proof.periodicity)
    }

    /// The period, if the values repeat without a saltus.
    #[cfg(test)]
    pub fn exact_period(&self) -> Option<crate::theory::Period> {
        self.periodicity().and_then(Periodicity::exact)
    }

    pub fn memory(&self) -> ByteSize {
        self.values.memory_at(self.values.len()) + self.method.memory()
    }

    /// The value of a heap that the table or its period reaches.
    #[inline]
    pub fn value(&self, heap: Heap) -> Option<Nimber> {
        if heap.0 < self.values.len() as u64 {
            return Some(self.values.nimber(heap.0 as Index));
        }
        self.periodicity()?.value(heap, |early| Ok(self.values.nimber(early.0 as Index))).ok()
    }

    /// Computes up to `last`, or until a period is proved. After a `Stop` it can be called again.
    pub fn extend_to(&mut self, last: Heap, budget: &Budget) -> Result<(), Stop> {
        let wanted = usize::try_from(last.0 + 1).unwrap_or(usize::MAX);
        let may_be_periodic = self.theorem.is_some() || self.saltus_theorem.is_some();
        loop {
            let length = self.values.len();
            // Looking again after each sixteenth keeps both the search and the overshoot small.
            let next_search = self.searched + self.searched / 16 + 64;
            if self.proof.is_none() && length > self.searched && length >= next_search.min(wanted) {
                self.proof = self.prove(budget)?;
                self.searched = length;
                continue;
            }
            if self.proof.is_some() || length >= wanted {
                return Ok(());
            }
            let count = wanted.min(if may_be_periodic { next_search } else { length + (1 << 22) });
            self.compute(count, budget)?;
        }
    }

    fn prove(&self, budget: &Budget) -> Result<Option<Proof>, Stop> {
        if let Some(theorem) = self.theorem
            && let Some(period) = theorem.prove(&self.values)
        {
            let values_needed = theorem.values_needed(period);
            return Ok(Some(Proof { periodicity: Periodicity::Exact(period), values_needed }));
        }
        self.saltus_theorem.as_ref().map_or(Ok(None), |theorem| theorem.prove(&self.values, budget))
    }

    fn compute(&mut self, count: Index, budget: &Budget) -> Result<(), Stop> {
        self.method.extend(&mut self.values, count, budget)?;
        if self.values.len() < count {
            // The values have outgrown the vector kernels.
            self.method = Method::general(&self.rules, self.vectors);
        }
        Ok(())
    }
}
