//! Whether a build can fit in memory and on the disk, judged before it starts.

use std::path::Path;

use bytesize::ByteSize;

use super::{FindTables, Layout};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::traits::Estimate;
use crate::notation::Bound;
use crate::store::Store;
use crate::store::atomic_file::folder_of;

/// What the program, SQLite and the unsaved blocks of a large table take, under a tight limit.
const WRITING_MEMORY: ByteSize = ByteSize::mib(16);

/// Refuses a table that cannot fit. `existing` is the database at `path`, if there is one yet;
/// without a path, the table goes into memory too.
pub fn check_room(
    existing: Option<&Store>,
    path: Option<&Path>,
    layout: &dyn Layout,
    bound: Bound,
    budget: &Budget,
) -> Result<()> {
    let Some(shortage) = shortage(existing, path, layout, bound, budget)? else { return Ok(()) };
    let Some(advice) = layout.when_too_large(bound, budget)? else { return Ok(()) };
    Err(Error::NoRoom(format!("{} to {bound} would need {shortage}; {advice}", layout.name())))
}

/// What a table would need and cannot have, in words.
pub fn shortage(
    existing: Option<&Store>,
    path: Option<&Path>,
    layout: &dyn Layout,
    bound: Bound,
    budget: &Budget,
) -> Result<Option<String>> {
    if let Some(store) = existing
        && layout.holder(store, bound)?.is_some()
    {
        return Ok(None);
    }
    let Estimate { cost, mut file } = layout.estimate(bound)?;
    let beside_solver = if path.is_none() { file } else { file.min(WRITING_MEMORY) };
    let memory = ByteSize(cost.memory.0.saturating_add(beside_solver.0));
    let free = path
        .and_then(|path| folder_of(path).ancestors().find_map(|it| fs4::available_space(it).ok()))
        .map_or(ByteSize(u64::MAX), ByteSize);
    // Counting what is already written reads all of it, so that is done only where it matters.
    if let Some(store) = existing.filter(|_| file > free) {
        file = ByteSize(file.0.saturating_sub(store.bytes_of(&layout.key(bound))?.0));
    }
    Ok(if budget.fits(memory).is_err() {
        Some(format!("about {memory} of memory, and {} is available", budget.memory()))
    } else {
        (file > free).then(|| format!("about {file} on the disk, and {free} is free"))
    })
}
