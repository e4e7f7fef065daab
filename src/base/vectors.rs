//! The vector instructions that the kernels use.

use std::sync::LazyLock;

use fearless_simd::Level;

use crate::base::text::quoted;

/// Names an instruction set to use in place of the best one, so that machines can be compared.
const VARIABLE: &str = "NIMBASE_SIMD";

static CHOICE: LazyLock<Result<Level, String>> =
    LazyLock::new(|| choose(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy()));

/// The instruction set that the environment names, or else the best that the processor has.
pub fn level() -> Level {
    CHOICE.clone().unwrap_or_else(|_| Level::new())
}

/// Runs scalar code that counts and shifts bits, compiled for AVX2 and its companions if the level
/// has them. Only what is inlined into the closure gains.
#[inline(always)]
pub fn with_bit_instructions<T>(level: Level, work: impl FnOnce() -> T) -> T {
    match level {
        #[cfg(target_arch = "x86_64")]
        _ if let Some(avx2) = level.as_avx2() => fearless_simd::Simd::vectorize(avx2, work),
        _ => work(),
    }
}

/// Starts to fetch an item into the processor's cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Refuses a name that [`level`] has to ignore.
#[cfg(feature = "cli")]
pub fn check_environment() -> crate::Result<()> {
    CHOICE.clone().map(drop).map_err(crate::Error::input)
}

/// The instruction sets that this processor has, by name. The first is the one that every processor
/// of its kind has.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        Some(("portable", Level::baseline())),
        #[cfg(target_arch = "x86_64")]
        best.as_sse2().map(|simd| ("sse2", Level::Sse2(simd))),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(|simd| ("sse4.2", Level::Sse4_2(simd))),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))),
        #[cfg(target_arch = "x86_64")]
        best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))),
        #[cfg(target_arch = "aarch64")]
        best.as_neon().map(|simd| ("neon", Level::Neon(simd))),
    ];
    levels.into_iter().flatten().collect()
}

fn choose(wanted: &str) -> Result<Level, String> {
    if wanted.is_empty() {
        return Ok(Level::new());
    }
    let levels = available();
    let named = levels.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    named.map(|&(_, level)| level).ok_or_else(|| {
        let names: Vec<&str> = levels.iter().map(|&(name, _)| name).collect();
        format!("{VARIABLE} is {}, but this processor offers {}", quoted(wanted), names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_chooses_its_own_instruction_set() {
        for (name, level) in available() {
            let chosen = choose(&name.to_uppercase()).unwrap();
            assert_eq!(std::mem::discriminant(&chosen), std::mem::discriminant(&level));
        }
        assert!(choose("mmx").unwrap_err().contains("offers portable"));
    }
}
