//! Reading a smaller box out of a stored one.

use super::BoxRanks;
use crate::games::traits::{Entries, Entry};

/// The entries of the shapes in the inner box, with their ranks in that box. It must fit in the
/// stored box, the outer one, without being turned.
pub fn entries_within(
    entries: Entries<'_>,
    outer: BoxRanks,
    inner: BoxRanks,
) -> impl Iterator<Item = Entry> + '_ {
    // The shapes that are narrow enough come first.
    let end = outer.count(outer.rows(), inner.columns());
    let narrow = entries.take_while(move |entry| !matches!(entry, Ok((rank, _)) if *rank >= end));
    let (mut lengths, mut last) = (vec![0; outer.rows()], 0);
    narrow.filter_map(move |entry| match entry {
        Ok((rank, value)) if outer.rows() > inner.rows() => {
            outer.advance(&mut lengths, rank - last);
            last = rank;
            (lengths[inner.rows()] == 0).then(|| Ok((inner.rank(&lengths), value)))
        }
        same_rank => Some(same_rank),
    })
}
