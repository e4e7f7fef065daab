//! The strided kernel, for a sparse space in which rare heaps have stopped turning up.
//!
//! A heap's *guess* is the least common value that no split with a rare part reaches. That is its
//! value unless a smaller rare value is missing too. So heaps go by in strides, and while one
//! stride is guessed, the one before it is certified: a move is found to each smaller rare value.
//! Only certified values are kept.
//!
//! `mask.rs` explains common and rare values, and cites their source.

mod certify;
mod marked;
mod planes;
mod sliced;
mod witnesses;

use bytesize::ByteSize;

use self::certify::Certifier;
use self::marked::MarkedGuesser;
use self::planes::{Load, Planes};
use self::sliced::SlicedGuesser;
use super::marks::among;
use super::{Index, Mask, Part, Probe, Small, Space, Splits};
use crate::base::budget::Budget;
use crate::base::race::{Race, Stopwatch};
use crate::base::threads;

/// Heaps in one 512-bit vector, less two bytes that shifting uses up.
const BLOCK: Index = 496;
/// Vectors in a stride.
const BLOCKS: usize = 4;
const STRIDE: Index = BLOCKS * BLOCK;
/// How far back the planes reach.
const WINDOW: Index = 1 << 17;
/// The kernel keeps enough history for codes of this length.
const MOST_TAKEN: Index = 128;
/// The planes take memory for each value.
const LARGEST_CEILING: usize = 2048;
/// The kernel starts this many heaps after the last rare one. Rare heaps come in clusters, and a
/// false start costs about as much as doing so many in batches.
const QUIET: Index = STRIDE;
/// The kernel needs this much history.
const FIRST_HEAP: Index = 4 * STRIDE;

/// One bit for each heap of a stride.
type Lanes = [[u64; 8]; BLOCKS];

/// The two ways to guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuessMethod {
    Marked,
    Sliced,
}

enum Guesser {
    Marked(MarkedGuesser),
    Sliced(Box<SlicedGuesser>),
}

impl Guesser {
    fn guess(
        &mut self,
        space: &Space,
        values: &[Small],
        planes: &Planes,
    ) -> Result<&[Small], Index> {
        match self {
            Self::Marked(guesser) => guesser.guess(space, values),
            Self::Sliced(guesser) => guesser.guess(space, values, planes),
        }
    }
}

/// What is kept between calls, since it takes time to set up. It holds for one mask and ceiling.
pub struct Strided {
    planes: Planes,
    certifier: Certifier,
    guesser: Option<(GuessMethod, Guesser)>,
    /// The values that the last call computed past its result, and the heap of the first.
    /// `None` if the planes and the guesser are out of date.
    ahead: Option<(Index, Vec<Small>)>,
    /// The heaps before this one are certified.
    certified: Index,
}

impl Strided {
    /// Whether the kernel can go on from `heap` to `count`.
    pub fn can_start(space: &Space, heap: Index, count: Index) -> bool {
        let last_rare = space.rare.last().map_or(0, |part| part.heap);
        // Planes are addressed by bytes, hence the multiple of 8.
        heap.is_multiple_of(8)
            && heap >= FIRST_HEAP.max(last_rare + QUIET)
            && count - heap >= BLOCK
            && space.ceiling <= LARGEST_CEILING
            && space.splits.most_taken() <= MOST_TAKEN
    }

    /// About the most memory that the kernel takes.
    pub fn memory(space: &Space) -> ByteSize {
        let for_each_value = Planes::pitch(WINDOW) + witnesses::BYTES_A_VALUE;
        let loads = if SlicedGuesser::suits(space) { SlicedGuesser::loads(space) } else { 0 };
        ByteSize((space.ceiling * for_each_value + loads * size_of::<Load>()) as u64)
    }

    pub fn new(space: &Space, values: &[Small]) -> Self {
        let planes = Planes::new(values, WINDOW, space.ceiling);
        let certifier = Certifier::plan(space, values, &planes);
        let certified = values.len();
        Self { planes, certifier, guesser: None, ahead: Some((certified, Vec::new())), certified }
    }

    /// Whether the last call ended at `heap`, and met no obstacle.
    pub fn can_resume(&self, heap: Index) -> bool {
        self.ahead.as_ref().is_some_and(|(first, _)| *first == heap)
    }

    /// Appends certified values until there are `count`, or the budget ends.
    /// If a heap is in the way, as one with a rare value is, it stops before that and returns it.
    pub fn extend(
        &mut self,
        space: &Space,
        race: &mut Race<GuessMethod>,
        values: &mut Vec<Small>,
        count: Index,
        budget: &Budget,
    ) -> Option<Index> {
        // The guesses run past `count`, which must not make a large table double its capacity.
        values.reserve_exact(count - values.len() + 2 * STRIDE);
        match self.ahead.take() {
            Some((first, ahead)) if first == values.len() => values.extend(ahead),
            _ => {
                self.planes.refill(values);
                (self.guesser, self.certified) = (None, values.len());
            }
        }
        while self.certified < count && budget.check().is_ok() {
            if values.len() >= self.certifier.expires {
                // Values that have gone out of use lose their planes, and so cost no more loads.
                self.planes.renew(values);
                self.guesser = None;
                self.certifier = Certifier::plan(space, values, &self.planes);
            }
            if let Err(obstacle) = self.advance(space, race, values) {
                values.truncate(self.certified.min(count));
                return Some(obstacle);
            }
        }
        let end = self.certified.min(count);
        self.ahead = Some((end, values.split_off(end)));
        None
    }

    /// Certifies the last stride of `values` if need be, and appends a guess at the next.
    fn advance(
        &mut self,
        space: &Space,
        race: &mut Race<GuessMethod>,
        values: &mut Vec<Small>,
    ) -> Result<(), Index> {
        let Self { planes, certifier, guesser, certified, .. } = self;
        let method = if SlicedGuesser::suits(space) { race.runner() } else { GuessMethod::Marked };
        let clock = Stopwatch::start();
        guesser.take_if(|(current, _)| *current != method);
        let (_, guesser) = guesser.get_or_insert_with(|| match method {
            GuessMethod::Marked => (method, Guesser::Marked(MarkedGuesser::new(space, values))),
            GuessMethod::Sliced => {
                (method, Guesser::Sliced(SlicedGuesser::new(space, values, planes).into()))
            }
        });
        let certify = || {
            let is_guessed = *certified < values.len();
            is_guessed.then(|| certifier.first_unproved(space, values, planes, *certified))?
        };
        // Only the guess is timed, since the time to certify varies much and is the same for both.
        let ((stride, time), unproved) =
            threads::join(|| (guesser.guess(space, values, planes), clock.elapsed()), certify);
        race.record(time);
        *certified = unproved.unwrap_or(values.len());
        let stride = unproved.map_or(stride, Err)?;
        values.extend_from_slice(stride);
        planes.append(stride);
        Ok(())
    }
}
