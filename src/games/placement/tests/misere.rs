use rustc_hash::FxHashMap;

use super::super::search::MisereValueSearch;
use super::*;
use crate::testing::on_threads;
use crate::theory::Heap;

/// The Nim heap beside which these places are lost, from the definition and with no splitting.
fn plain_misere_value(
    game: &impl ImpartialGame<Position = Vec<u32>>,
    places: Vec<u32>,
    memo: &mut FxHashMap<Vec<u32>, Nimber>,
) -> Nimber {
    if let Some(&value) = memo.get(&places) {
        return value;
    }
    let mut values = Vec::new();
    for option in game.options(&places) {
        let mut left = option.concat();
        left.sort_unstable();
        values.push(plain_misere_value(game, left, memo));
    }
    let value = if values.is_empty() { Nimber(1) } else { Nimber::mex(values) };
    memo.insert(places, value);
    value
}

fn misere_value(search: &mut MisereValueSearch, region: Region) -> Option<Nimber> {
    let mut is_lost = |heap| search.is_lost(region, Heap(heap), &Budget::unlimited()).unwrap();
    is_lost(0)?;
    (0..).find(|&heap| is_lost(heap).unwrap()).map(Nimber)
}

#[test]
fn random_positions_have_the_plain_misere_values() {
    let (mut rng, mut compared) = (Rng::with_seed(1939), 0);
    for rule in RULES.repeat(12) {
        let (order, edges) =
            (rng.u32(8..=17), [0; 17].map(|_| rng.u32(..) & rng.u32(..) & rng.u32(..)));
        let graph = on_graph(rule, order, |a, b| edges[a as usize] >> b & 1 == 1);
        let (rows, columns) = rng.choice([(4, 5), (3, 7), (2, 10), (6, 4), (2, 28)]).unwrap();
        for (rules, whole) in [graph, (on_boards(rule), full_board(rows, columns))] {
            let (mut search, mut memo) =
                (MisereValueSearch::new(rules.clone()), FxHashMap::default());
            for _ in 0..4 {
                let places = whole.places.members().filter(|_| rng.u32(..whole.size()) < 17);
                let region = Region { places: Places::of(places), ..whole };
                let Some(found) = misere_value(&mut search, region) else { continue };
                let places = region.places.members().collect();
                assert_eq!(
                    found,
                    plain_misere_value(&definition(&rules, region), places, &mut memo),
                    "{region:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 150);
}

/// The values are those of Schneider, and of Lemoine and Viennot.
#[test]
fn published_misere_values_of_cram_are_found() {
    for (rows, columns, value) in
        [(3, 10, 0), (3, 11, 0), (3, 12, 1), (4, 9, 1), (5, 7, 1), (6, 6, 1)]
    {
        let mut search = MisereValueSearch::new(on_boards(Rule::Arc));
        let found = on_threads(2, || misere_value(&mut search, full_board(rows, columns)));
        assert_eq!(found, Some(Nimber(value)), "{rows}x{columns}");
    }
}
