//! Large tables on huge pages.
//!
//! A table that is read at random misses the processor's cache of addresses at nearly every read.
//! Many Linux systems avoid that only for memory that asks for it.

use crate::base::budget::Stop;

/// An empty vector with room for this many items, on huge pages where the system offers them.
pub fn with_capacity<T>(count: usize) -> Result<Vec<T>, Stop> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| Stop::Memory)?;
    #[cfg(target_os = "linux")]
    advise(items.spare_capacity_mut());
    Ok(items)
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no crate gives this advice for the memory of a vector")]
fn advise<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: The range lies within `memory`, and this advice changes none of its contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
