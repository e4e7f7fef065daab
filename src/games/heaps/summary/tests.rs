use super::*;
use crate::games::heaps::solve::{HeapSolver, Values};
use crate::testing::heap_rules;
use crate::theory::Heap;

/// The summary of the values up to `last`, as if no period had been proved.
fn summary(name: &str, last: u64) -> Summary {
    let (rules, budget) = (heap_rules(name), Budget::unlimited());
    let mut solver = HeapSolver::new(&rules, Values::default());
    solver.extend_to(Heap(last), &budget).unwrap();
    let mut read = |heaps: Range<u64>| {
        Ok(heaps.map(|heap| solver.value(Heap(heap)).unwrap().0 as u32).collect())
    };
    summarise(Some(&rules), last + 1, None, &budget, &mut read).unwrap()
}

fn apparent(name: &str, last: u64) -> Option<[u64; 3]> {
    let summary = summary(name, last);
    Some([summary.apparent_period?, summary.apparent_preperiod?, summary.apparent_saltus?])
}

#[test]
fn officers_has_its_published_figures() {
    // From Achim Flammenkamp's table.
    let officers = summary("officers", 30_000);
    assert_eq!((officers.losing, officers.last_losing), (14, 408));
    assert_eq!((officers.rare, officers.last_rare), (Some(1584), Some(20_627)));
    assert_eq!((officers.mask, officers.mask_parity), (Some(0b1_1110_1110), None));
    assert_eq!(officers.apparent_period, None);
}

#[test]
fn the_largest_value_is_placed_where_it_first_occurs() {
    // Kayles first has its largest value, 8, at heap 27.
    let kayles = summary("kayles", 500);
    assert_eq!((kayles.largest, kayles.largest_at, kayles.losing), (8, 27, 1));
}

#[test]
fn the_parity_of_a_heap_can_be_part_of_the_mask() {
    let summary = summary("0.127", 9000);
    assert!(summary.mask_parity.is_some() && summary.rare.is_some_and(|rare| rare < 900));
}

#[test]
fn apparent_periods_need_two_whole_rounds_and_are_traced_to_their_start() {
    assert_eq!(apparent("kayles", 140), Some([12, 71, 0]));
    assert_eq!(apparent("kayles", 60), None);
    assert_eq!(apparent("grundy", 3000), None);
    assert_eq!(apparent("nim", 100), Some([1, 0, 1]));
    // This one breaks at heap 1,929.
    assert_eq!(apparent("0.F6", 1900), Some([43, 604, 32]));
    assert_eq!(apparent("0.F6", 1940), None);
    // These start long before the values that are searched.
    assert_eq!(apparent("kayles", 50_000), Some([12, 71, 0]));
    assert_eq!(apparent("0.9C", 50_000), Some([36, 28, 16]));
    // The short period within each round must not hide the long one.
    assert_eq!(apparent("sub(1,1000)", 2900), Some([1001, 0, 0]));
    assert_eq!(apparent("nim", 0), None);
}
