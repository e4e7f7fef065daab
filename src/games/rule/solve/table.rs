//! The mex of each state in turn, from its listed moves, its windows and its rays.

use std::sync::Arc;

use bytesize::ByteSize;

use super::batch::{Batch, MoveList};
use super::memo::{Memo, NO_VALUE, UNKNOWN, Value};
use super::rays::Rays;
use super::windows::Windows;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::rule::language::{Program, Walk};
use crate::games::rule::shape::{Numbers, Rank, UNRANKED};

/// An option is kept by rank if that is at most this many times the rank that is being solved.
const REACH: usize = 8;

pub struct Table {
    pub program: Arc<Program>,
    pub memo: Memo,
    /// The ranks below this one have their values, and the rays know them.
    pub solved: Rank,
    /// The state of that rank, if there are rays.
    state: Numbers,
    windows: Windows,
    rays: Rays,
    /// For each value, the last attempt at a mex in which an option had it.
    seen_in: Vec<u32>,
    attempt: u32,
    unchecked: usize,
}

impl Table {
    pub fn new(program: &Arc<Program>, windows: Windows, rays: Rays) -> Self {
        let (memo, state) = (Memo::new(program.shape), program.shape.unrank(0));
        let (program, (solved, seen_in, attempt, unchecked)) =
            (Arc::clone(program), Default::default());
        Self { program, memo, solved, state, windows, rays, seen_in, attempt, unchecked }
    }

    pub fn adopt(&mut self, values: &[Value], budget: &Budget) -> Result<()> {
        self.make_room(self.solved as usize + values.len(), budget)?;
        for &value in values {
            // The sets grow with the values, and a forged file may have any.
            if value & NO_VALUE != 0 {
                return Err(Stop::Memory.into());
            } else if value > u16::MAX.into() {
                let bytes = 8 + self.windows.bytes_for_a_value() + self.rays.bytes_for_a_value();
                let sets = ByteSize(u64::from(value) * bytes as u64);
                budget.fits(self.memo.memory() + self.memory_beside_memo() + sets)?;
            }
            self.enter();
            self.record(value);
            budget.check_if_due(&mut self.unchecked)?;
        }
        Ok(())
    }

    pub fn memory_beside_memo(&self) -> ByteSize {
        ByteSize((self.windows.bytes() + self.rays.bytes() + size_of_val(&self.seen_in[..])) as u64)
    }

    /// Lets the memo hold this many ranks.
    fn make_room(&mut self, ranks: usize, budget: &Budget) -> Result<(), Stop> {
        let added = ranks.saturating_sub(self.memo.ranked.len());
        let added_bytes = ByteSize((added * size_of::<Value>()) as u64);
        budget.fits(self.memo.memory() + self.memory_beside_memo() + added_bytes)?;
        self.memo
            .ranked
            .try_reserve(added)
            .or_else(|_| self.memo.ranked.try_reserve_exact(added))
            .map_err(|_| Stop::Memory)?;
        self.memo.ranked.resize(self.memo.ranked.len() + added, UNKNOWN);
        Ok(())
    }

    pub fn solve(&mut self, batch: &Batch, budget: &Budget) -> Result<()> {
        self.make_room(batch.ranks.end as usize, budget)?;
        let program = Arc::clone(&self.program);
        let mut walk = Walk::new(&program, &[], &budget.less_memory(self.memory_beside_memo()));
        let lists = batch.lists.as_deref();
        let is_listed = !self.windows.is_used() && !self.rays.is_used();
        let simple =
            lists.and_then(|lists| lists.iter().map(MoveList::simple).collect::<Option<Vec<_>>>());
        let done = simple
            .filter(|_| is_listed)
            .map_or(0, |lists| self.solve_while_small(&lists, batch.ranks.len()));
        for index in done..batch.ranks.len() {
            self.enter();
            let value = match lists.and_then(|lists| self.mex(lists, index)) {
                Some(value) => value,
                None => self.search(lists, index, &mut walk, budget)?,
            };
            self.record(value);
            budget.check_if_due(&mut self.unchecked)?;
        }
        Ok(())
    }

    /// The commonest case as one tight loop: each move leaves one known state, whose value fits in a
    /// word of bits. It gives the number of states for which that held.
    fn solve_while_small(&mut self, lists: &[(&[u32], &[Rank])], states: usize) -> usize {
        let (first, values, mut all_bits) =
            (self.solved as usize, &mut self.memo.ranked[..], self.memo.all_bits);
        let mut index = 0;
        while index < states && all_bits < u64::BITS {
            let (mut seen, mut read) = (0_u64, 0);
            for (starts, ranks) in lists {
                for &rank in &ranks[starts[index] as usize..starts[index + 1] as usize] {
                    let value = values.get(rank as usize).copied().unwrap_or(UNKNOWN);
                    (seen, read) = (seen | 1_u64.wrapping_shl(value), read | value);
                }
            }
            if read & NO_VALUE != 0 {
                break;
            }
            values[first + index] = seen.trailing_ones();
            (all_bits, index) = (all_bits | seen.trailing_ones(), index + 1);
        }
        (self.memo.all_bits, self.solved) = (all_bits, (first + index) as Rank);
        index
    }

    #[inline]
    fn enter(&mut self) {
        self.unchecked += 1;
        if self.rays.is_used() {
            self.unchecked += self.rays.enter(&self.state);
        }
    }

    #[inline]
    fn record(&mut self, value: Value) {
        self.memo.ranked[self.solved as usize] = value;
        self.memo.all_bits |= value;
        self.solved += 1;
        if self.rays.is_used() {
            self.rays.record(value);
            self.program.shape.advance(&mut self.state);
        }
    }

    /// The value of the next state; `None` if some option is not known.
    #[inline(always)]
    fn mex(&mut self, lists: &[MoveList], index: usize) -> Option<Value> {
        let (values, mut read) = (&self.memo.ranked[..], 0);
        if lists.is_empty() || self.memo.all_bits < u64::BITS {
            let mut seen = 0_u64;
            for list in lists {
                read |= list.visit(index, values, |value| seen |= 1 << (value % u64::BITS));
            }
            if read & NO_VALUE != 0 {
                return None;
            }
            if !self.windows.is_used() && !self.rays.is_used() {
                return Some(seen.trailing_ones());
            }
            return self
                .least_free(|_, value| seen.checked_shr(value).is_some_and(|bits| bits & 1 == 1));
        }
        // No sum of values has a bit outside this mask.
        let mask = Value::MAX >> self.memo.all_bits.leading_zeros();
        self.attempt = self.attempt.wrapping_add(1);
        if self.seen_in.len() <= mask as usize || self.attempt == 0 {
            (self.seen_in, self.attempt) = (vec![0; mask as usize + 1], 1);
        }
        let (seen_in, attempt) = (&mut self.seen_in[..=mask as usize], self.attempt);
        for list in lists {
            read |= list.visit(index, values, |value| seen_in[(value & mask) as usize] = attempt);
        }
        if read & NO_VALUE != 0 {
            return None;
        }
        self.least_free(|seen_in, value| seen_in.get(value as usize) == Some(&attempt))
    }

    /// The least value that no window or ray has, and that is not taken by a listed move.
    #[inline]
    fn least_free(&mut self, is_taken: impl Fn(&[u32], Value) -> bool) -> Option<Value> {
        let is_taken = |value| is_taken(&self.seen_in, value);
        if self.windows.is_used() {
            let values = &self.memo.ranked[..self.solved as usize];
            self.windows.mex(&self.program, values, is_taken, &mut self.unchecked)
        } else if self.rays.is_used() {
            Some(self.rays.mex(is_taken))
        } else {
            (0..).find(|&value| !is_taken(value))
        }
    }

    /// Finds the options that are not known, or failing that the next state itself, by search.
    #[cold]
    fn search(
        &mut self,
        lists: Option<&[MoveList]>,
        index: usize,
        walk: &mut Walk<'_>,
        budget: &Budget,
    ) -> Result<Value> {
        let (shape, reach) = (self.program.shape, REACH * (self.solved as usize + 512));
        for rank in lists.into_iter().flatten().flat_map(|list| list.targets(index)) {
            if self.memo.ranked.get(rank as usize).is_some_and(|&value| value != UNKNOWN) {
                continue;
            }
            if rank == UNRANKED
                || rank as usize > reach
                || self.make_room(rank as usize + 1, budget).is_err()
            {
                break;
            }
            self.memo.ranked[rank as usize] = self.memo.search(walk, &shape.unrank(rank))?;
        }
        match lists.and_then(|lists| self.mex(lists, index)) {
            Some(value) => Ok(value),
            None => self.memo.search(walk, &shape.unrank(self.solved)),
        }
    }
}
