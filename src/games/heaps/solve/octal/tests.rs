//! Each kernel against the plain recurrence, at every vector level and on several threads.

use std::ops::Range;

use fearless_simd::Level;
use proptest::prelude::*;

use super::batched::Mode;
use super::strided::{GuessMethod, Strided};
use super::*;
use crate::base::error::Result;
use crate::base::race::Race;
use crate::games::heaps::solve::Values;
use crate::games::heaps::solve::period::Theorem;
use crate::testing::{every_vector_level, heap_rules, on_threads, seeded};
use crate::theory::Heap;

fn splits(name: &str, vectors: Level) -> Splits {
    Splits::of(&heap_rules(name), vectors).unwrap()
}

/// Extends the values by the definition, with the moves taken straight from the rules.
fn extend_plainly(name: &str, values: &mut Vec<Small>, count: Index) {
    let rules = heap_rules(name);
    for heap in values.len()..count {
        let mut seen = [false; 2 * LARGEST_CEILING];
        for removal in rules.removals(Heap(heap as u64)) {
            let rest = removal.rest as usize;
            if removal.unsplit().is_some() {
                seen[if rest > 0 { values[rest].into() } else { 0 }] = true;
            }
            for part in 1..=removal.largest_first_part() as usize {
                seen[usize::from(values[part] ^ values[rest - part])] = true;
            }
        }
        values.push(seen.iter().take_while(|&&seen| seen).count() as Small);
    }
}

fn by_recurrence(name: &str, count: Index) -> Vec<Small> {
    let mut values = Vec::new();
    extend_plainly(name, &mut values, count);
    values
}

/// The values from the kernels' own choices, in uneven steps.
fn solved(name: &str, count: Index, vectors: Level) -> Vec<Small> {
    let (mut octal, mut values) = (Octal::new(splits(name, vectors)), Vec::new());
    while values.len() < count {
        let next = count.min(values.len() + values.len() / 7 + 1);
        octal.extend(&mut values, next, &Budget::unlimited()).unwrap();
        assert_eq!(values.len(), next);
    }
    values
}

fn space_of(name: &str, values: &[Small], vectors: Level) -> Space {
    let mut octal = Octal::new(splits(name, vectors));
    octal.take_in(values);
    octal.space
}

fn at_every_level_and_thread_count(test: impl Fn(Level) + Sync) {
    for vectors in every_vector_level() {
        for threads in [1, 3] {
            on_threads(threads, || test(vectors));
        }
    }
}

fn in_batches(name: &str, mode: Mode, known: &[Small], count: Index, vectors: Level) -> Vec<Small> {
    let (mut space, mut values) = (space_of(name, known, vectors), known.to_vec());
    while values.len() < count {
        let first = values.len();
        batched::extend(&space, mode, &mut values, count);
        space.record(first, &values[first..]);
    }
    values
}

#[test]
fn the_batched_kernel_matches_the_recurrence() {
    // Unequal parts, no sparse space, several takes, a mask with parity, and takes far apart.
    let long = format!("4.{}4{}6", "7".repeat(20), "0".repeat(30));
    for name in ["grundy", "0.007", "0.76", "0.744", "0.127", &long] {
        let expected = by_recurrence(name, 6000);
        at_every_level_and_thread_count(|vectors| {
            for mode in [Mode::Dense, Mode::Sparse] {
                for heaps in [501..1600, 5603..6000] {
                    let values =
                        in_batches(name, mode, &expected[..heaps.start], heaps.end, vectors);
                    assert!(values == expected[..heaps.end], "{name} {mode:?} {vectors:?}");
                }
            }
        });
    }
}

#[test]
fn the_batched_kernel_matches_the_recurrence_for_values_of_every_width() {
    // The kernel is exact whatever came before, so made-up values can stand in for a long game.
    let mut rng = fastrand::Rng::with_seed(1939);
    for (bound, known) in [(16, 2000), (200, 2000), (1000, 16_000), (5000, 150_000)] {
        let mut expected: Vec<Small> = (0..known).map(|_| rng.u16(..bound)).collect();
        extend_plainly("0.6", &mut expected, known + 40);
        at_every_level_and_thread_count(|vectors| {
            let values = in_batches("0.6", Mode::Dense, &expected[..known], known + 40, vectors);
            assert!(values == expected, "{bound} {vectors:?}");
        });
    }
}

#[test]
fn the_strided_kernel_matches_the_recurrence() {
    // One take, several takes, takes too far apart to share, and a mask with parity.
    for (name, start) in [
        ("grundy", 40_000),
        ("0.6", 24_000),
        ("0.744", 16_000),
        ("0.64000000000004", 12_000),
        ("0.127", 60_000),
    ] {
        let mut expected = solved(name, start, Level::new());
        extend_plainly(name, &mut expected, start + 6000);
        at_every_level_and_thread_count(|vectors| {
            let space = space_of(name, &expected[..start], vectors);
            assert!(Strided::can_start(&space, start, expected.len()), "{name}");
            for method in [GuessMethod::Marked, GuessMethod::Sliced] {
                let mut values = expected[..start].to_vec();
                let mut kernel = Strided::new(&space, &values);
                let (mut race, budget) = (Race::new(method, method), Budget::unlimited());
                for count in [start + 3001, expected.len()] {
                    assert_eq!(kernel.extend(&space, &mut race, &mut values, count, &budget), None);
                    assert!(values == expected[..count], "{name} {method:?} {vectors:?}");
                }
            }
        });
    }
}

#[test]
fn the_strided_kernel_stops_before_the_published_rare_heap_of_grundys_game() {
    // Heap 82,860 has the value 108, and is rare heap 1,273 (Flammenkamp).
    let truth = solved("grundy", 90_000, Level::new());
    assert_eq!(truth[82_860], 108);
    assert_eq!(space_of("grundy", &truth, Level::new()).rare.len(), 1273);
    at_every_level_and_thread_count(|vectors| {
        for method in [GuessMethod::Marked, GuessMethod::Sliced] {
            let mut values = truth[..80_000].to_vec();
            let (space, mut race) =
                (space_of("grundy", &values, vectors), Race::new(method, method));
            let mut kernel = Strided::new(&space, &values);
            let stop = kernel.extend(&space, &mut race, &mut values, 90_000, &Budget::unlimited());
            assert_eq!(stop, Some(82_860));
            assert!(values == truth[..82_860]);
        }
    });
}

#[test]
fn long_tables_satisfy_the_recurrence_at_every_sampled_heap() {
    // These have rare heaps beyond the planes' window, and change kernels along the way.
    for name in ["0.364", "0.64"] {
        let values = solved(name, 300_000, Level::new());
        for heap in (1000..values.len()).step_by(499) {
            let mut expected = values[..heap].to_vec();
            extend_plainly(name, &mut expected, heap + 1);
            assert_eq!(values[heap], expected[heap], "{name}:{heap}");
        }
    }
}

impl ValueSource for Vec<Small> {
    fn count(&self) -> Index {
        self.len()
    }

    fn read(&mut self, heaps: Range<Index>, values: &mut Vec<Small>) -> Result<()> {
        values.extend_from_slice(&self[heaps]);
        Ok(())
    }
}

fn streamed(name: &str, known: &[Small], count: Index, horizon: Index) -> Option<Vec<Small>> {
    let (mut table, budget) = (known.to_vec(), Budget::unlimited());
    let mut streamer = Streamer::open(&heap_rules(name), &mut table, horizon, &budget).unwrap()?;
    while table.len() < count {
        let values = streamer.next_values(&mut table, count, &budget).unwrap();
        table.extend(values);
    }
    Some(table)
}

#[test]
fn streaming_gives_the_same_values_whatever_the_horizon() {
    // The first two meet new rare heaps, and the smaller horizon misses many witnesses.
    for (name, heaps) in
        [("grundy", 70_001..100_000), ("0.64", 150_003..180_000), ("0.127", 60_000..90_000)]
    {
        let expected = solved(name, heaps.end, Level::new());
        for horizon in [2048, 16_384] {
            let values = streamed(name, &expected[..heaps.start], heaps.end, horizon);
            assert!(values.unwrap() == expected, "{name} {horizon}");
        }
    }
}

#[test]
fn a_game_without_a_sparse_space_is_not_streamed() {
    assert_eq!(streamed("0.06", &solved("0.06", 10_000, Level::new()), 10_001, 2048), None);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_octal_games_match_the_recurrence(name in "[04]\\.[0-7]{2}[4-7]") {
        // This goes past any period, so the kernels also meet nearly constant stretches.
        let expected = by_recurrence(&name, 16_000);
        prop_assert!(solved(&name, 16_000, Level::new()) == expected);
        if let Some(values) = streamed(&name, &expected[..9001], 16_000, 2048) {
            prop_assert!(values == expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_stored_table_has_the_same_period_as_one_in_memory(
        pattern in prop::collection::vec(0..3_u16, 1..12),
        length in 1..1500_usize,
        preperiod in 0..1500_usize,
        surplus in -2..3_isize,
    ) {
        // A short pattern with one flaw in each period offers many false candidates.
        let theorem = Theorem::of(&heap_rules("0.6")).unwrap();
        let count = (2 * (preperiod + length) + 1).saturating_add_signed(surplus).max(2048);
        let value = |heap: Index| match heap.checked_sub(preperiod).map(|past| past % length) {
            None => 4 + (heap % 2) as Small,
            Some(0) => 3,
            Some(place) => pattern[place % pattern.len()],
        };
        let mut table: Vec<Small> = (0..count).map(value).collect();
        prop_assert_eq!(
            Streamer::prove_period(theorem, &mut table, &Budget::unlimited()).unwrap(),
            theorem.prove(&Values::Narrow(table))
        );
    }
}
