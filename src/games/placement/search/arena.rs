//! What the search needs to know about a game.

use bytesize::ByteSize;

use crate::base::bits::Bits;

/// How many options are split at once, so that the compiler can use vector instructions.
pub const LANES: usize = 8;

/// Which sets of places are the same game. The defaults suit a game whose pieces never move.
pub trait Symmetries {
    type Set: Bits;

    /// Sets with the same canonical form are the same game. The set is not empty.
    fn canonical(&self, set: Self::Set) -> Self::Set;

    /// The canonical form, or the empty set for a piece that is known to have the value 0.
    #[inline(always)]
    fn key(&self, piece: Self::Set) -> Self::Set {
        self.canonical(piece)
    }

    /// A piece that has this key.
    fn piece_of(&self, key: Self::Set) -> Self::Set {
        key
    }

    /// A cheap form of the set that has its value and does not depend on where it lies.
    #[inline(always)]
    fn aligned(&self, set: Self::Set) -> Self::Set {
        set
    }

    /// Calls `visit` with the aligned form of each mirror image of the piece.
    fn orientations(&self, piece: Self::Set, mut visit: impl FnMut(Self::Set)) {
        visit(piece);
    }
}

/// The ground on which a game is played. A position is the set of its free places, a move removes
/// some of them, and a *piece* is a connected position.
///
/// The defaults suit an arena that has no shortcuts.
pub trait Arena: Symmetries + Send + Sync {
    /// Calls `visit` with the places that each move leaves.
    fn options(&self, piece: Self::Set, visit: impl FnMut(Self::Set));

    /// The piece that holds the first place of the set. The empty set gives itself.
    fn first_piece(&self, set: Self::Set) -> Self::Set;

    /// Replaces each set with its first piece.
    #[inline(always)]
    fn first_pieces(&self, sets: &mut [Self::Set; LANES]) {
        for set in sets {
            *set = self.first_piece(*set);
        }
    }

    /// A subset and a Nim heap whose sum has the value of `set`.
    #[inline(always)]
    fn simplify(&self, set: Self::Set) -> (Self::Set, u32) {
        (set, 0)
    }

    /// Whether the piece is mostly searched sooner than it is looked up, so that it gets no key.
    #[inline(always)]
    fn is_tiny(&self, _piece: Self::Set) -> bool {
        false
    }

    /// Whether a tiny piece has this value, unless that takes more `steps` than are left.
    fn tiny_equals(&self, _piece: Self::Set, _value: u32, _steps: &mut usize) -> Option<bool> {
        None
    }

    /// Grows with the logarithm of the work that a piece is likely to need.
    fn difficulty(&self, piece: Self::Set) -> u32;

    /// Whether the piece is so hard that ordering its options well is worth a ply of search.
    fn is_hard(&self, _piece: Self::Set) -> bool {
        false
    }

    /// The memory that it has gathered during the search.
    fn memory(&self) -> ByteSize {
        ByteSize(0)
    }
}
