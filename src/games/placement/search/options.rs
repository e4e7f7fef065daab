//! The options of a piece, worked out in two stages.
//!
//! Three searches in four end at an option whose value is in the cache. So the first stage only
//! splits the options, and keys and table entries wait for the second.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::arena::{Arena, LANES};
use super::candidates::Candidates;
use super::worker::{Halt, Worker};
use crate::base::bits::Bits;

/// An option as its largest part, plus a Nim heap that equals all the rest of it.
#[derive(Clone, Copy)]
pub struct Couple<B> {
    pub part: B,
    /// What is yet to be split into pieces, before the second stage.
    loose: B,
    pub heap: u32,
    pub key: B,
    pub candidates: Candidates,
}

impl<B: Bits> Couple<B> {
    /// Whether the option may have this value.
    #[inline(always)]
    pub fn may_equal(&self, value: u32) -> bool {
        self.candidates.contains(value ^ self.heap)
    }
}

impl<A: Arena> Worker<'_, A> {
    /// The first stage: pushes the options, and rules out the values that the cache gives for them.
    /// If that rules out the value that is `asked` for, it ends at once and lists no option.
    #[inline(always)]
    pub fn push_options(
        &mut self,
        piece: A::Set,
        asked: Option<u32>,
    ) -> Result<(Range<usize>, Candidates), Halt> {
        let (round, arena, start) = (self.round, self.round.arena, self.options.len());
        self.positions.clear();
        arena.options(piece, |position| self.positions.push(position));
        let (count, mut candidates) = (self.positions.len(), Candidates::ANY);
        self.count_options(count)?;
        if let Some(&filler) = self.positions.first() {
            self.positions.extend([filler; LANES - 1]);
        }
        for positions in self.positions.as_chunks::<LANES>().0 {
            let (mut sets, mut heaps) = (*positions, [0; LANES]);
            for (set, heap) in sets.iter_mut().zip(&mut heaps) {
                (*set, *heap) = arena.simplify(*set);
            }
            let mut parts = sets;
            arena.first_pieces(&mut parts);
            for lane in 0..LANES {
                let loose = sets[lane] ^ parts[lane];
                let (one, other) = (round.cached(parts[lane]), round.cached(loose));
                let other = select_unpredictable(loose.is_empty(), 0, other);
                let is_known = one.max(other) < Candidates::LARGE;
                let value =
                    select_unpredictable(is_known, one ^ other ^ heaps[lane], Candidates::LARGE);
                candidates = candidates.without(value);
            }
            if asked.is_some_and(|value| !candidates.contains(value)) {
                return Ok((start..start, candidates));
            }
            self.options.extend((0..LANES).map(|lane| Couple {
                part: parts[lane],
                loose: sets[lane] ^ parts[lane],
                heap: heaps[lane],
                key: A::Set::EMPTY,
                candidates: Candidates::ANY,
            }));
        }
        self.options.truncate(start + count);
        Ok((start..start + count, candidates))
    }

    /// Takes an option whose `part` is one piece and whose `loose` holds the other pieces. Solving
    /// the smaller side costs little beside solving the larger.
    #[inline(always)]
    fn solve_smaller_part(&mut self, index: usize) -> Result<(), Halt> {
        let Couple { part, loose, .. } = self.options[index];
        let (smaller, larger, loose) = if loose.count() > part.count() {
            (part, loose, loose)
        } else {
            (loose, part, A::Set::EMPTY)
        };
        let value = match self.round.cached(smaller) {
            Candidates::LARGE => self.value(smaller)?,
            value => value,
        };
        let option = &mut self.options[index];
        (option.part, option.loose) = (larger, loose);
        option.heap ^= value;
        Ok(())
    }

    /// The second stage: leaves one piece of each option, and looks it up. Returns the values that
    /// no option is known to have.
    #[inline(always)]
    pub fn look_up(&mut self, options: Range<usize>) -> Result<Candidates, Halt> {
        let round = self.round;
        for index in options.clone() {
            if !self.options[index].loose.is_empty() {
                self.solve_smaller_part(index)?;
            }
            while !self.options[index].loose.is_empty() {
                let option = &mut self.options[index];
                option.part = round.arena.first_piece(option.loose);
                option.loose = option.loose ^ option.part;
                if !option.loose.is_empty() {
                    self.solve_smaller_part(index)?;
                }
            }
            let option = &mut self.options[index];
            if round.arena.is_tiny(option.part) {
                option.key = option.part;
            } else if !option.part.is_empty() {
                option.key = round.arena.key(option.part);
                round.table.prefetch(option.key);
            }
        }
        let mut candidates = Candidates::ANY;
        for option in &mut self.options[options] {
            option.candidates = round.known(option.key);
            if let Some(value) = option.candidates.value() {
                candidates = candidates.without(value ^ option.heap);
            }
        }
        Ok(candidates)
    }
}
