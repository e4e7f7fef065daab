//! The values that are known, and the depth-first search that finds one more.

use std::hash::BuildHasher;

use bytesize::ByteSize;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::games::rule::language::Walk;
use crate::games::rule::shape::{Numbers, Shape};

/// A Grundy value, or one of the two marks that have the bit `NO_VALUE`.
pub type Value = u32;
pub const NO_VALUE: Value = 1 << 31;
pub const UNKNOWN: Value = Value::MAX;
/// The search is below this state, so a move to it closes a cycle.
const OPEN: Value = Value::MAX - 1;

/// A state puts off this many unknown options before it turns to them, and one more for each known
/// one. So the stack stays short, and yet no state is listed more than a few times.
const PUT_OFF: usize = 16;

pub struct Memo {
    shape: Shape,
    /// The values of the first states, by rank.
    pub ranked: Vec<Value>,
    /// Indices into `states` and `values`, for all other states.
    index: HashTable<u32>,
    states: Vec<i64>,
    values: Vec<Value>,
    /// The OR of all values, so no sum of them is larger.
    pub all_bits: Value,
}

impl Memo {
    pub fn new(shape: Shape) -> Self {
        let (ranked, index, states, values, all_bits) = Default::default();
        Self { shape, ranked, index, states, values, all_bits }
    }

    pub fn memory(&self) -> ByteSize {
        ByteSize((size_of_val(&self.ranked[..]) + self.unranked_bytes()) as u64)
    }

    fn unranked_bytes(&self) -> usize {
        self.index.allocation_size() + size_of_val(&self.states[..]) + size_of_val(&self.values[..])
    }

    pub fn forget_unranked(&mut self) {
        (self.index, self.states, self.values) = Default::default();
    }

    pub fn value(&self, state: &[i64]) -> Option<Value> {
        Some(self.entry(state)).filter(|value| value & NO_VALUE == 0)
    }

    #[inline]
    fn entry(&self, state: &[i64]) -> Value {
        match self.ranked.get(self.shape.rank(state) as usize) {
            Some(&value) if value != UNKNOWN => value,
            _ => self.find(state).map_or(UNKNOWN, |place| self.values[place]),
        }
    }

    #[inline]
    fn find(&self, state: &[i64]) -> Option<usize> {
        let is_same = |&place: &u32| {
            self.states[place as usize * state.len()..].iter().zip(state).all(|(a, b)| a == b)
        };
        self.index.find(hash(state), is_same).map(|&place| place as usize)
    }

    fn set(&mut self, state: &[i64], value: Value) {
        if let Some(entry) = self.ranked.get_mut(self.shape.rank(state) as usize) {
            *entry = value;
        } else if let Some(place) = self.find(state) {
            self.values[place] = value;
        } else {
            let (states, size) = (&self.states, state.len());
            let rehash = |&place: &u32| hash(&states[place as usize * size..][..size]);
            self.index.insert_unique(hash(state), self.values.len() as u32, rehash);
            self.states.extend_from_slice(state);
            self.values.push(value);
        }
    }

    /// Left to itself, a large index would grow for seconds without a look at the time limit.
    fn grow_index_if_full(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.index.len() < self.index.capacity() {
            return Ok(());
        }
        let mut index = HashTable::with_capacity(self.index.len() + 1);
        for (place, state) in (0..).zip(self.states.chunks_exact(self.shape.numbers())) {
            if place % (1 << 16) == 0
                && let Err(stop) = budget.check_limits()
            {
                // A full index that cannot grow in time would stop every later search too.
                self.forget_unranked();
                return Err(stop);
            }
            index.insert_unique(hash(state), place, |_| unreachable!("there is room for all"));
        }
        self.index = index;
        Ok(())
    }

    /// Finds a state's value, and those of all that it needs. It keeps its own stack, so a game may
    /// be millions of moves deep.
    pub fn search(&mut self, walk: &mut Walk<'_>, root: &[i64]) -> Result<Value> {
        let mut stack = root.to_vec();
        let searched = self.empty_stack(&mut stack, walk);
        for state in stack.chunks(root.len()) {
            if self.entry(state) == OPEN {
                self.set(state, UNKNOWN);
            }
        }
        searched.map(|()| self.entry(root))
    }

    fn empty_stack(&mut self, stack: &mut Vec<i64>, walk: &mut Walk<'_>) -> Result<()> {
        let (size, mut options) = (self.shape.numbers(), Vec::new());
        while let Some(top) = stack.len().checked_sub(size) {
            let state: Numbers = stack[top..].iter().copied().collect();
            let entry = self.entry(&state);
            if entry & NO_VALUE == 0 {
                stack.truncate(top);
                continue;
            }
            if entry == UNKNOWN {
                self.check_room(stack, &options, &walk.budget)?;
                self.grow_index_if_full(&walk.budget)?;
                self.set(&state, OPEN);
            }
            walk.restart(&state);
            self.list_options(walk, stack, &mut options)?;
            if stack.len() == top + size {
                let value = mex(&options);
                self.all_bits |= value;
                self.set(&state, value);
                stack.truncate(top);
            }
        }
        Ok(())
    }

    /// Lists the values of a state's options, and pushes some of the states that lack one.
    fn list_options(
        &self,
        walk: &mut Walk<'_>,
        stack: &mut Vec<i64>,
        options: &mut Vec<Value>,
    ) -> Result<()> {
        options.clear();
        let mut put_off = 0;
        while put_off < PUT_OFF + options.len().saturating_sub(put_off)
            && let Some(result) = walk.next()?
        {
            let mut option = 0;
            for part in result.chunks_exact(self.shape.numbers()) {
                match self.entry(part) {
                    OPEN => {
                        let cause = format!("a cycle: play can return to {}", joined(part, ","));
                        return Err(walk.error(cause));
                    }
                    UNKNOWN => {
                        stack.extend_from_slice(part);
                        put_off += 1;
                    }
                    value => option ^= value,
                }
            }
            options.push(option);
            if options.len().is_multiple_of(1 << 12) {
                self.check_room(stack, options, &walk.budget)?;
            }
        }
        Ok(())
    }

    /// What grows by doubling is counted twice.
    fn check_room(&self, stack: &[i64], options: &[Value], budget: &Budget) -> Result<(), Stop> {
        if self.values.len().max(options.len()) >= NO_VALUE as usize / 2 {
            return Err(Stop::Memory);
        }
        let growing = self.unranked_bytes() + size_of_val(stack) + size_of_val(options);
        budget.fits(ByteSize((size_of_val(&self.ranked[..]) + 2 * growing) as u64))
    }
}

#[inline]
fn hash(state: &[i64]) -> u64 {
    state.iter().fold(0, |hash, number| FxBuildHasher.hash_one((hash, number)))
}

fn mex(options: &[Value]) -> Value {
    if options.len() < 64 {
        let bit = |value: &Value| 1_u64.checked_shl(*value).unwrap_or(0);
        return options.iter().fold(0, |seen, value| seen | bit(value)).trailing_ones();
    }
    let mut is_seen = vec![false; options.len() + 1];
    options.iter().for_each(|&value| is_seen[options.len().min(value as usize)] = true);
    is_seen.iter().position(|is_seen| !is_seen).unwrap_or(options.len()) as Value
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::CancelToken;

    #[test]
    fn an_index_that_is_stopped_while_it_grows_leaves_room_for_the_next_search() {
        let program = crate::games::rule::language::parse("n -> n - 1").unwrap();
        let (mut memo, token) = (Memo::new(program.shape), CancelToken::default());
        let budget = Budget::unlimited().cancelled_by(&token);
        let fill = |memo: &mut Memo| {
            memo.grow_index_if_full(&budget).unwrap();
            while memo.index.len() < memo.index.capacity() {
                memo.set(&[memo.values.len() as i64], memo.values.len() as Value);
            }
        };
        (0..5).for_each(|_| fill(&mut memo));
        assert!(memo.values.len() > 30);
        assert!((0..memo.values.len()).all(|n| memo.value(&[n as i64]) == Some(n as Value)));
        token.cancel();
        assert_eq!(memo.grow_index_if_full(&budget), Err(Stop::Interrupted));
        assert_eq!((memo.value(&[3]), memo.grow_index_if_full(&budget)), (None, Ok(())));
    }
}
