//! The arena of misère play.
//!
//! Values do not add there, but just one Nim heap makes a position lost beside it. Its size, the
//! *misère Grundy value*, is again the mex of the options' values, except that a position without a
//! move has the value 1. A heap of 1 still flips the lowest bit. So the usual search serves, if it
//! treats the whole position as one piece.
//!
//! Small pieces leave the board as soon as they are cut off, and are kept as a sum of canonical
//! forms. Equal games then share one entry: J. Lemoine and S. Viennot, "Analysis of misere Sprouts
//! game with reduced canonical trees", arXiv:0908.4407.

use std::sync::{Arc, Mutex};

use bytesize::ByteSize;
use smallvec::SmallVec;

use super::arena::{Arena, LANES, Symmetries};
use crate::base::bits::Bits;
use crate::base::threads::locked;
use crate::theory::ImpartialGame;
use crate::theory::misere::{NumberedSum, Sums};

/// The forms of larger pieces take longer to find than they save.
const MOST_IN_A_SMALL_PIECE: u32 = 12;
/// Marks an option that has a heap of 1 beside it.
const ODD: u128 = 1 << 127;

/// A position has the places of its large pieces in its low bits, and above them its `Sums` number.
pub struct MisereArena<A: Arena<Set = u64>> {
    board: Arc<A>,
    /// The bits that the places take.
    bits: u32,
    sums: Mutex<Sums<SmallPieces<A>>>,
}

struct SmallPieces<A>(Arc<A>);

fn pieces<A: Arena>(board: &A, mut set: A::Set) -> impl Iterator<Item = A::Set> {
    std::iter::from_fn(move || {
        let piece = (!set.is_empty()).then(|| board.first_piece(set))?;
        set = set ^ piece;
        Some(piece)
    })
}

impl<A: Arena<Set = u64>> ImpartialGame for SmallPieces<A> {
    /// A canonical form, or 0 for a heap of 1.
    type Position = u64;

    fn options(&self, &form: &u64) -> impl Iterator<Item = Vec<u64>> {
        let (board, mut options) = (&*self.0, Vec::new());
        if form == 0 {
            return vec![Vec::new()].into_iter();
        }
        board.options(board.piece_of(form), |set| {
            let (set, heap) = board.simplify(set);
            let forms = pieces(board, set).map(|piece| board.canonical(piece));
            options.push(forms.chain((heap == 1).then_some(0)).collect());
        });
        options.into_iter()
    }
}

impl<A: Arena<Set = u64>> MisereArena<A> {
    pub fn new(board: A, bits: u32) -> Self {
        let board = Arc::new(board);
        Self { sums: Sums::new(SmallPieces(Arc::clone(&board))).into(), board, bits }
    }

    #[inline(always)]
    fn places(&self, position: u128) -> u64 {
        position as u64 & u64::first_n(self.bits)
    }

    #[inline(always)]
    fn with_places(&self, position: u128, places: u64) -> u128 {
        position ^ u128::from(self.places(position) ^ places)
    }

    #[inline(always)]
    fn position(&self, places: u64, NumberedSum { number, is_odd }: NumberedSum) -> u128 {
        u128::from(places) | u128::from(number) << self.bits | (ODD * u128::from(is_odd))
    }
}

impl<A: Arena<Set = u64>> Symmetries for MisereArena<A> {
    type Set = u128;

    #[inline(always)]
    fn canonical(&self, position: u128) -> u128 {
        match self.places(position) {
            0 => position,
            places => self.with_places(position, self.board.canonical(places)),
        }
    }

    fn piece_of(&self, key: u128) -> u128 {
        self.with_places(key, self.board.piece_of(self.places(key)))
    }

    #[inline(always)]
    fn aligned(&self, position: u128) -> u128 {
        self.with_places(position, self.board.aligned(self.places(position)))
    }

    #[inline(always)]
    fn orientations(&self, position: u128, mut visit: impl FnMut(u128)) {
        match self.places(position) {
            0 => visit(position),
            places => self.board.orientations(places, |it| visit(self.with_places(position, it))),
        }
    }
}

impl<A: Arena<Set = u64>> Arena for MisereArena<A> {
    #[inline(always)]
    fn options(&self, position: u128, mut visit: impl FnMut(u128)) {
        let (board, places, number) =
            (&*self.board, self.places(position), (position >> self.bits) as u32);
        // The work on the board comes first, so that the lock is held only briefly.
        let (mut options, mut small) = (SmallVec::<[_; 64]>::new(), SmallVec::<[_; 64]>::new());
        board.options(places, |set| options.push(board.simplify(set)));
        for (chunk, options) in options.chunks_mut(LANES).enumerate() {
            let mut firsts = [0; LANES];
            firsts.iter_mut().zip(&*options).for_each(|(first, (set, _))| *first = *set);
            board.first_pieces(&mut firsts);
            for (lane, (set, _)) in options.iter_mut().enumerate().filter(|(_, it)| it.0 != 0) {
                let all = [firsts[lane]].into_iter().chain(pieces(board, *set ^ firsts[lane]));
                for piece in all.filter(|piece| piece.count() <= MOST_IN_A_SMALL_PIECE) {
                    *set ^= piece;
                    small.push((chunk * LANES + lane, board.canonical(piece)));
                }
            }
        }
        let (mut sums, mut small) = (locked(&self.sums), small.into_iter().peekable());
        for (index, (set, heap)) in options.into_iter().enumerate() {
            let mut sum = NumberedSum { number, is_odd: heap == 1 };
            while let Some((_, form)) = small.next_if(|&(owner, _)| owner == index) {
                sum = sums.add(sum, form);
            }
            visit(self.position(set, sum));
        }
        sums.options(number).iter().for_each(|&sum| visit(self.position(places, sum)));
    }

    #[inline(always)]
    fn first_piece(&self, position: u128) -> u128 {
        position
    }

    #[inline(always)]
    fn simplify(&self, option: u128) -> (u128, u32) {
        let position = option & !ODD;
        (position, u32::from((option != position) != (position == 0)))
    }

    #[inline(always)]
    fn difficulty(&self, position: u128) -> u32 {
        // Simple sums are met first, and so have low numbers.
        let rest = (1 + (position >> self.bits) as u32).ilog2();
        self.board.difficulty(self.places(position)) + 8 * rest
    }

    #[inline(always)]
    fn is_hard(&self, position: u128) -> bool {
        self.board.is_hard(self.places(position))
    }

    fn memory(&self) -> ByteSize {
        locked(&self.sums).memory()
    }
}
