//! One thread's depth-first search.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use bytesize::ByteSize;

use super::arena::Arena;
use super::candidates::Candidates;
use super::options::Couple;
use super::order::Ranked;
use super::round::Round;
use crate::base::bits::Bits;
use crate::base::budget::Stop;
use crate::base::vectors::with_bit_instructions;

/// How many options a worker generates between two looks at the clock and at the other workers.
const POLL_INTERVAL: usize = 2048;
/// Smaller pieces are solved so fast that workers do not tell each other about them.
const SHARED_SIZE: u32 = 18;

/// A tiny piece that takes more steps than this is split and searched like any other.
const TINY_STEPS: usize = 1 << 12;
/// A thread may have only 2 MiB of stack. No search that goes this deep has a hope of ending.
const MOST_STACK: usize = 3 << 19;
/// Few options have a value from this one on, so seeking one takes long. It is quicker to show that
/// the piece has some smaller value.
const LEAST_RARE: u32 = 4;

/// Why a worker gave up its search.
pub enum Halt {
    Stopped(Stop),
    /// The table is due to grow, or another worker has the answer.
    RoundOver,
}

pub struct Worker<'a, A: Arena> {
    pub round: &'a Round<'a, A>,
    /// The options of every piece on the current path.
    pub options: Vec<Couple<A::Set>>,
    /// The options that each piece on the path has yet to try.
    pub queue: Vec<Ranked>,
    /// Room for the options of one piece before they are split.
    pub positions: Vec<A::Set>,
    options_since_poll: usize,
    new_entries: u64,
    stack_start: usize,
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

impl<'a, A: Arena> Worker<'a, A> {
    pub fn new(round: &'a Round<'a, A>) -> Self {
        let (options, queue, positions) = Default::default();
        Self {
            round,
            options,
            queue,
            positions,
            options_since_poll: 0,
            new_entries: 0,
            stack_start: stack_address(),
        }
    }

    pub fn value(&mut self, position: A::Set) -> Result<u32, Halt> {
        let arena = self.round.arena;
        let (mut rest, mut sum) = arena.simplify(position);
        while !rest.is_empty() {
            let piece = arena.first_piece(rest);
            sum ^= self.piece_value(piece, arena.key(piece))?;
            rest = rest ^ piece;
        }
        self.round.cache.insert(arena.aligned(position), sum);
        Ok(sum)
    }

    fn piece_value(&mut self, piece: A::Set, key: A::Set) -> Result<u32, Halt> {
        let mut candidates = self.round.known(key);
        loop {
            if let Some(value) = candidates.value() {
                return Ok(value);
            }
            if candidates.least() == Candidates::LARGE {
                return self.large_value(piece);
            }
            candidates = self.decide(piece, key, candidates, candidates.least())?;
        }
    }

    /// The table cannot tell large values apart, so they come from the definition.
    #[cold]
    fn large_value(&mut self, piece: A::Set) -> Result<u32, Halt> {
        let (options, _) = self.push_options(piece, None)?;
        self.look_up(options.clone())?;
        let mut values = Vec::new();
        for index in options.clone() {
            let option = self.options[index];
            values.push(self.piece_value(option.part, option.key)? ^ option.heap);
        }
        self.options.truncate(options.start);
        Ok((0..).take_while(|value| values.contains(value)).count() as u32)
    }

    #[inline(always)]
    pub fn equals(&mut self, piece: A::Set, key: A::Set, value: u32) -> Result<bool, Halt> {
        let candidates = self.round.known(key);
        match candidates.decide(value) {
            Some(answer) => Ok(answer),
            None if value >= Candidates::LARGE => Ok(self.piece_value(piece, key)? == value),
            None => Ok(self.decide(piece, key, candidates, value)?.contains(value)),
        }
    }

    /// Narrows the candidates until `value` is the only one or is not among them.
    fn decide(
        &mut self,
        piece: A::Set,
        key: A::Set,
        candidates: Candidates,
        value: u32,
    ) -> Result<Candidates, Halt> {
        if self.stack_start.abs_diff(stack_address()) > MOST_STACK {
            return Err(Halt::Stopped(Stop::Memory));
        }
        with_bit_instructions(
            self.round.vectors,
            #[inline(always)]
            || self.narrow(piece, key, candidates, value),
        )
    }

    #[inline(always)]
    fn narrow(
        &mut self,
        piece: A::Set,
        key: A::Set,
        candidates: Candidates,
        value: u32,
    ) -> Result<Candidates, Halt> {
        if self.round.arena.is_tiny(piece) {
            let mut steps = TINY_STEPS;
            let is_equal = self.round.arena.tiny_equals(piece, value, &mut steps);
            self.count_options((TINY_STEPS - steps) / 2)?;
            match is_equal {
                Some(true) => return Ok(Candidates::only(value)),
                Some(false) => return Ok(candidates.without(value)),
                None => {}
            }
        }
        let (options, cached) = self.push_options(piece, Some(value))?;
        let mut candidates = candidates.and(cached);
        if candidates.decide(value).is_none() {
            candidates = candidates.and(self.look_up(options.clone())?);
        }
        while candidates.decide(value).is_none() {
            let is_sought = value < LEAST_RARE && candidates.greatest() > value;
            let target = if is_sought { value } else { candidates.least() };
            let queued = self.queue.len();
            self.enqueue(piece, options.clone(), target)?;
            candidates = candidates.and(self.seek(key, queued..self.queue.len(), target)?);
            self.queue.truncate(queued);
        }
        self.options.truncate(options.start);
        self.record(piece, key, candidates);
        Ok(candidates)
    }

    /// Looks among the queued options for one of value `target`. If there is one, the piece with
    /// this key has another value. If there is none, its value is at most `target`.
    #[inline(always)]
    fn seek(&mut self, key: A::Set, queued: Range<usize>, target: u32) -> Result<Candidates, Halt> {
        let round = self.round;
        let mut next = queued.start;
        while let Some(&entry) = self.queue.get(next) {
            let is_first_turn = queued.contains(&next);
            next += 1;
            let Couple { part, key: part_key, heap, .. } = self.options[entry.index()];
            let is_equal = if round.threads > 1 && part.count() >= SHARED_SIZE {
                let found = round.known(key);
                if !found.contains(target) || found.greatest() == target {
                    return Ok(found);
                }
                if is_first_turn && round.claims.is_claimed(part_key) {
                    self.queue.push(entry);
                    continue;
                }
                round.claims.holding(part_key, || self.equals(part, part_key, target ^ heap))
            } else {
                self.equals(part, part_key, target ^ heap)
            };
            if is_equal? {
                return Ok(Candidates::ANY.without(target));
            }
        }
        Ok(Candidates::up_to(target))
    }

    #[inline(always)]
    pub fn record(&mut self, piece: A::Set, key: A::Set, candidates: Candidates) {
        let Round { arena, table, cache, .. } = self.round;
        if let Some(value) = candidates.value() {
            arena.orientations(piece, |image| cache.insert(image, value));
        }
        self.new_entries += u64::from(table.narrow(key, candidates));
    }

    #[inline(always)]
    pub fn count_options(&mut self, count: usize) -> Result<(), Halt> {
        self.options_since_poll += count;
        if self.options_since_poll < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    fn poll(&mut self) -> Result<(), Halt> {
        let round = self.round;
        let polls = std::mem::take(&mut self.options_since_poll) / POLL_INTERVAL;
        // A large, dense graph has so many options that those on the path take gigabytes.
        let path =
            2 * round.threads * (size_of_val(&self.options[..]) + size_of_val(&self.queue[..]));
        let tables = round.table.bytes() + round.cache.bytes();
        let held = round.arena.memory() + ByteSize(tables + path as u64);
        let spent = (0..polls).try_for_each(|_| round.budget.check());
        spent.and(round.budget.fits(held)).map_err(Halt::Stopped)?;
        let entries = round.entries.fetch_add(std::mem::take(&mut self.new_entries), Relaxed);
        if entries >= round.entry_limit || round.is_over.load(Relaxed) {
            return Err(Halt::RoundOver);
        }
        Ok(())
    }
}

impl<A: Arena> Drop for Worker<'_, A> {
    fn drop(&mut self) {
        self.round.entries.fetch_add(self.new_entries, Relaxed);
    }
}
