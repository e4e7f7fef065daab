//! Growing a solver's vectors within the budget.
//!
//! A vector that doubles by itself can pass the limit, and aborts if the system refuses it.

use bytesize::ByteSize;

use crate::base::budget::{Budget, Stop};

/// The memory that a vector holds.
pub fn held<T>(vector: &Vec<T>) -> ByteSize {
    ByteSize((vector.capacity() * size_of::<T>()) as u64)
}

/// Makes room for `count` items in all. The `budget` is for this vector alone.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, count: usize, budget: &Budget) -> Result<(), Stop> {
    if count <= vector.capacity() {
        return Ok(());
    }
    let bytes = |count: usize| ByteSize((count as u64).saturating_mul(size_of::<T>() as u64));
    budget.fits(bytes(count))?;
    let roomy = count.max(vector.capacity() + vector.capacity() / 8 + 16);
    let count = if budget.fits(bytes(roomy)).is_ok() { roomy } else { count };
    vector.try_reserve_exact(count - vector.len()).map_err(|_| Stop::Memory)
}

/// A vector of `count` copies of `item`.
pub fn filled<T: Clone>(item: T, count: usize, budget: &Budget) -> Result<Vec<T>, Stop> {
    let mut vector = Vec::new();
    reserve(&mut vector, count, budget)?;
    vector.resize(count, item);
    Ok(vector)
}
