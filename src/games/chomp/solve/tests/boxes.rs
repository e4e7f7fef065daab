use proptest::prelude::*;

use super::*;
use crate::base::error::Error;
use crate::games::Component;
use crate::games::chomp::{Chomp, next_shape};
use crate::games::traits::{Chunk, Known, nothing_known};
use crate::testing::{every_vector_level, on_threads, plain_solver, seeded};

fn plainly_solved(ranking: &BoxRanks, kind: Kind) -> Entries {
    let (mut plain, mut lengths) = (plain_solver(), vec![0; ranking.rows()]);
    let mut entries = vec![(0, Nimber::ZERO)];
    while next_shape(&mut lengths, ranking.columns()) {
        assert_eq!(ranking.rank(&lengths), entries.len() as Rank);
        let value = plain.value(&Component::Chomp(Chomp, Shape::from_lengths(&lengths))).unwrap();
        entries.push((entries.len() as Rank, value));
    }
    entries.retain(|&(rank, value)| kind == Kind::Values || rank > 0 && value == Nimber::ZERO);
    entries
}

fn run(
    method: BoxSolver,
    ranking: &BoxRanks,
    known: SharedKnown,
    output: &mut PlainTable,
) -> Result<()> {
    // A sink starts with only what it has saved.
    *output = output.cut_to(output.end - output.end % BLOCK);
    solve_by(method, Level::new(), ranking, output.kind, known, &Budget::unlimited(), output)
}

#[test]
fn every_method_tile_size_and_vector_level_matches_the_plain_solver() {
    for (rows, columns) in [(1, 1), (1, 9), (2, 70), (3, 34), (5, 11), (8, 8)] {
        let ranking = ranking(rows, columns);
        for (kind, other) in
            [(Kind::PPositions, BoxSolver::Thin), (Kind::Values, BoxSolver::ThinValues)]
        {
            let expected = plainly_solved(&ranking, kind);
            let tiles = |most_shapes| BoxSolver::Tiles { most_shapes, cache_bytes: usize::MAX };
            for method in [1, 40, 700, 5000, 1 << 20].map(tiles).into_iter().chain([other]) {
                for vectors in every_vector_level() {
                    let (mut table, budget) = (PlainTable::new(kind), Budget::unlimited());
                    solve_by(method, vectors, &ranking, kind, nothing_known(), &budget, &mut table)
                        .unwrap();
                    assert!(
                        table.entries == expected && table.end == ranking.total(),
                        "{rows}x{columns} {kind:?} {method:?} {vectors:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn values_past_the_widest_tile_match_the_sieve_within_the_full_board() {
    let ranking = ranking(2, 530);
    let mut expected = vec![(0, Nimber::ZERO)];
    let within = Subshapes::new(&Shape::full(ranking.board()));
    within
        .sieve(Kind::Values, &Budget::unlimited(), |rank, value| expected.push((rank, value)))
        .unwrap();
    expected.sort_unstable();
    assert!(solved(&ranking, Kind::Values).entries == expected);
}

#[test]
fn published_counts_are_reproduced_and_expected() {
    // From the chomp-fast and ProofPlaygrond repositories, and A. Garg, arXiv:2604.25952.
    for (rows, columns, count) in [(6, 13, 895), (8, 8, 322), (4, 500, 4_316_097)] {
        let ranking = ranking(rows, columns);
        assert_eq!(solved(&ranking, Kind::PPositions).entries.len(), count);
        let ratio = expected_p_positions(ranking.board()) / count as f64;
        assert!((0.95..1.1).contains(&ratio), "{rows}x{columns}: {ratio}");
    }
}

#[test]
fn a_small_cache_reads_tiles_back_and_a_large_one_does_not() {
    let ranking = ranking(11, 12);
    let expected = solved(&ranking, Kind::PPositions);
    assert_eq!(expected.reads(), 0);
    for threads in [1, 3] {
        let mut table = PlainTable::new(Kind::PPositions);
        let method = BoxSolver::Tiles { most_shapes: 9000, cache_bytes: 10_000 };
        on_threads(threads, || run(method, &ranking, nothing_known(), &mut table)).unwrap();
        assert!(table.entries == expected.entries);
        assert!(table.reads() > ranking.total() / BLOCK);
    }
}

#[test]
fn a_resumed_box_reads_only_the_tiles_that_it_needs() {
    let ranking = ranking(11, 12);
    let whole = solved(&ranking, Kind::PPositions);
    let mut table = whole.cut_to(ranking.total() - 1);
    let known = Arc::new(table.clone());
    run(
        BoxSolver::Tiles { most_shapes: 2000, cache_bytes: usize::MAX },
        &ranking,
        known,
        &mut table,
    )
    .unwrap();
    assert!(table.entries == whole.entries);
    assert!(table.reads() < ranking.total() / BLOCK / 2);
}

#[test]
fn a_failed_read_ends_every_thread_with_its_error() {
    struct Unreadable(Rank);

    impl Known for Unreadable {
        fn end(&self) -> Rank {
            self.0
        }

        fn chunks(&self, _: std::ops::Range<Rank>) -> Result<Vec<Chunk>> {
            Err(Error::input("unreadable"))
        }
    }

    let ranking = ranking(9, 10);
    let mut table = solved(&ranking, Kind::PPositions).cut_to(ranking.total() / 2);
    let known = Arc::new(Unreadable(table.end));
    let method = BoxSolver::Tiles { most_shapes: 2000, cache_bytes: usize::MAX };
    let failed = on_threads(3, || run(method, &ranking, known, &mut table));
    assert_eq!(failed.unwrap_err().to_string(), "unreadable");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_resumed_box_equals_a_fresh_one_with_any_cache(
        (rows, columns) in prop_oneof![(3..5_u64, 50..70_u64), (7..10_u64, 10..13_u64)],
        values: bool,
        tile_bits in 8..19_u32,
        cache_bytes in prop_oneof![Just(usize::MAX), 2_000..200_000_usize],
        threads in 1..4_usize,
        (known_share, pushed_share) in (0.0..1.0, 0.0..1.0),
    ) {
        let ranking = ranking(if values { rows.min(8) - 1 } else { rows }, columns);
        let fresh = solved(&ranking, if values { Kind::Values } else { Kind::PPositions });
        let cut = |share: f64| fresh.cut_to((ranking.total() as f64 * share) as Rank);
        let method = if tile_bits < 11 {
            if values { BoxSolver::ThinValues } else { BoxSolver::Thin }
        } else {
            BoxSolver::Tiles { most_shapes: 1_u64 << tile_bits, cache_bytes }
        };
        let (known, mut table) = (Arc::new(cut(known_share)), cut(pushed_share));
        on_threads(threads, || run(method, &ranking, known, &mut table)).unwrap();
        prop_assert!(table.entries == fresh.entries && table.end == fresh.end);
    }
}
