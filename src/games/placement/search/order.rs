//! The order in which options are tried, which decides the speed but never the answer.
//!
//! Showing that an option has the wanted value costs far more than showing that it has not, so the
//! options whose proofs look shortest come first. The weights were fitted on Cram boards of 30 to
//! 45 squares, by the number of positions that their searches took.

use std::ops::Range;

use super::arena::Arena;
use super::options::Couple;
use super::worker::{Halt, Worker};

/// An option that waits to be tried. The least rank comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(u64);

impl Ranked {
    fn new(rank: u32, index: usize) -> Self {
        Self(u64::from(rank) << 32 | index as u64)
    }

    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl<A: Arena> Worker<'_, A> {
    /// Queues the options of `piece` that may have the value `target`.
    #[inline(always)]
    pub fn enqueue(
        &mut self,
        piece: A::Set,
        options: Range<usize>,
        target: u32,
    ) -> Result<(), Halt> {
        let start = self.queue.len();
        let is_hard = self.round.arena.is_hard(piece);
        for index in options {
            let option = self.options[index];
            if option.may_equal(target) {
                let wanted = target ^ option.heap;
                let rank = if is_hard {
                    self.rank_by_replies(&option, wanted)?
                } else {
                    self.rank_by_shape(&option, wanted)
                };
                self.queue.push(Ranked::new(rank, index));
            }
        }
        self.queue[start..].sort_unstable();
        Ok(())
    }

    /// Prefers small pieces, and those that earlier searches have been through.
    #[inline(always)]
    fn rank_by_shape(&self, option: &Couple<A::Set>, wanted: u32) -> u32 {
        let unfamiliar = 4_u32.saturating_sub(option.candidates.ruled_out());
        let difficulty = self.round.arena.difficulty(option.part);
        difficulty + 28 * unfamiliar + 8 * option.candidates.count_below(wanted)
    }

    /// Prefers the options that have few replies left to refute, as proof-number search does.
    #[inline(always)]
    fn rank_by_replies(&mut self, option: &Couple<A::Set>, wanted: u32) -> Result<u32, Halt> {
        if option.candidates.value().is_some() {
            return Ok(0);
        }
        let (replies, _) = self.push_options(option.part, None)?;
        let candidates = option.candidates.and(self.look_up(replies.clone())?);
        let mut work = 0.0;
        for reply in self.options[replies.clone()].iter().filter(|reply| reply.may_equal(wanted)) {
            work += power_of_two(self.round.arena.difficulty(reply.part) as f32 / 180.0);
        }
        self.options.truncate(replies.start);
        if candidates != option.candidates {
            self.record(option.part, option.key, candidates);
        }
        Ok((320.0 * (work + 1.0).log2()) as u32 + 100 * candidates.count_below(wanted))
    }
}

/// Within 6%, by writing the exponent and the fraction straight into a float.
#[inline(always)]
fn power_of_two(exponent: f32) -> f32 {
    f32::from_bits(((127.0 + exponent.min(100.0)) * (1 << 23) as f32) as u32)
}
