use super::arena::{Arena, Symmetries};
use super::candidates::Candidates;
use super::engine::{Engine, Solve};
use super::table::{Table, hash};
use crate::base::bits::Bits;
use crate::base::budget::Budget;
use crate::games::placement::Places;

/// A Nim heap, as that many low bits. Its values outgrow the candidates of the table.
struct Nim;

impl Symmetries for Nim {
    type Set = u64;

    fn canonical(&self, heap: u64) -> u64 {
        heap
    }
}

impl Arena for Nim {
    fn options(&self, heap: u64, visit: impl FnMut(u64)) {
        (1..=heap.count_ones()).map(|take| heap >> take).for_each(visit);
    }

    fn first_piece(&self, heap: u64) -> u64 {
        heap
    }

    fn difficulty(&self, heap: u64) -> u32 {
        heap.count_ones()
    }

    fn is_hard(&self, heap: u64) -> bool {
        heap.count_ones().is_multiple_of(2)
    }
}

#[test]
fn values_past_the_candidates_are_right() {
    let budget = Budget::unlimited();
    let mut engine = Engine::new(Nim, &budget).unwrap();
    for heap in (28..36).rev() {
        for guess in 28..36 {
            assert_eq!(engine.equals(Places::first_n(heap), guess, &budget), Ok(guess == heap));
        }
        assert_eq!(engine.value(Places::first_n(heap), &budget), Ok(heap));
    }
}

#[test]
fn threads_that_fight_over_one_bucket_never_read_the_entry_of_another_key() {
    let table = &Table::<u128>::new(128, &Budget::unlimited()).unwrap();
    let entry_of = |key: u128| Candidates((hash(key) >> 33) as u32);
    std::thread::scope(|scope| {
        for seed in 0..3 {
            scope.spawn(move || {
                let mut rng = fastrand::Rng::with_seed(seed);
                let mut key = || rng.u128(1..4) << 64 | rng.u128(1..4);
                let mut found = 0;
                for _ in 0..200_000 {
                    let (written, read) = (key(), key());
                    table.narrow(written, entry_of(written));
                    let entry = table.get(read);
                    assert!(entry == Candidates::ANY || entry == entry_of(read));
                    found += u32::from(entry != Candidates::ANY);
                }
                assert!(found > 0);
            });
        }
    });
}
