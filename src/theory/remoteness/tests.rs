use std::collections::HashMap;

use super::{NimRemoteness, Remoteness};
use crate::base::budget::{Budget, Limits, Stop};
use crate::base::error::Error;
use crate::theory::{Heap, ImpartialGame, Outcome, Play, Solver, TreeSearch};

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

struct Takeaway;

impl ImpartialGame for Takeaway {
    type Position = Heap;

    fn options(&self, heap: &Heap) -> impl Iterator<Item = Vec<Heap>> {
        (0..heap.0).rev().map(|rest| vec![Heap(rest)])
    }
}

/// The nodes that each node moves to.
#[derive(Clone, Debug)]
struct Digraph(Vec<Vec<usize>>);

impl ImpartialGame for Digraph {
    type Position = usize;

    fn options(&self, node: &usize) -> impl Iterator<Item = Vec<usize>> {
        self.0[*node].iter().map(|&next| vec![next])
    }
}

/// The remoteness of each pair of tokens, by labelling one round for each number of moves.
fn by_rounds(graph: &Digraph, play: Play) -> HashMap<[usize; 2], Remoteness> {
    let nodes = graph.0.len();
    let mut known: HashMap<[usize; 2], Remoteness> = HashMap::new();
    for round in 0..(nodes * nodes) as u128 {
        let earlier = known.clone();
        for [a, b] in (0..nodes * nodes).map(|pair| [pair / nodes, pair % nodes]) {
            let options =
                graph.0[a].iter().map(|&a| [a, b]).chain(graph.0[b].iter().map(|&b| [a, b]));
            let outcomes: Vec<_> =
                options.map(|option| earlier.get(&option).map(|it| it.outcome(play))).collect();
            if outcomes.contains(&Some(Outcome::P)) || !outcomes.contains(&None) {
                known.entry([a, b]).or_insert(Remoteness(round));
            }
        }
    }
    known
}

#[test]
fn search_agrees_with_labelling_by_rounds_on_graphs_with_cycles() {
    let mut random = fastrand::Rng::with_seed(15);
    let (mut draws, mut longest) = (0, Remoteness(0));
    for _ in 0..300 {
        let nodes = random.usize(1..8);
        let mut moves = || (0..random.usize(0..4)).map(|_| random.usize(..nodes)).collect();
        let graph = Digraph((0..nodes).map(|_| moves()).collect());
        let mut solver = Solver::new(graph.clone());
        for play in PLAYS {
            let expected = by_rounds(&graph, play);
            for pair in (0..nodes * nodes).map(|pair| [pair / nodes, pair % nodes]) {
                let found = solver.remoteness(&pair, play).unwrap();
                assert_eq!(found, expected.get(&pair).copied(), "{graph:?} {pair:?} {play:?}");
                draws += usize::from(found.is_none());
                longest = longest.max(found.unwrap_or_default());
            }
        }
    }
    assert!(draws > 100 && longest > Remoteness(6), "{draws} draws, at most {longest} moves");
}

#[test]
fn the_formula_for_nim_agrees_with_search() {
    let mut solver = Solver::new(Takeaway);
    let mut random = fastrand::Rng::with_seed(15);
    for (round, play) in (0..3000).zip(PLAYS.into_iter().cycle()) {
        let largest = random.u64(1..10);
        let mut heaps: Vec<Heap> =
            (0..random.usize(1..5)).map(|_| Heap(random.u64(..=largest))).collect();
        // Lost positions are rare, so half of the rounds make the XOR zero.
        if round % 4 < 2 {
            heaps.push(Heap(heaps.iter().fold(0, |xor, heap| xor ^ heap.0)));
        }
        let nim = NimRemoteness::new(heaps.clone(), play);
        assert_eq!(Some(nim.remoteness()), solver.remoteness(&heaps, play).unwrap());
        let mut best = None;
        for (index, heap) in heaps.iter().enumerate() {
            for rest in (0..heap.0).rev().map(Heap) {
                let after = [&heaps[..index], &[rest], &heaps[index + 1..]].concat();
                let expected = solver.remoteness(&after, play).unwrap().unwrap();
                assert_eq!(nim.after(index, rest), expected, "{after:?} {play:?}");
                best = best.or(nim.remoteness().is_kept_by(expected).then_some((index, rest)));
            }
        }
        assert_eq!(nim.best_move(), best, "{heaps:?} {play:?}");
    }
}

#[test]
fn huge_nim_heaps_last_more_than_2_to_the_64_moves() {
    let nim = NimRemoteness::new(vec![Heap::MAX; 4], Play::Normal);
    assert_eq!(nim.remoteness(), Remoteness((1 << 65) - 4));
    assert_eq!(nim.best_move(), Some((0, Heap(Heap::MAX.0 - 1))));
}

#[test]
fn a_search_that_was_stopped_leaves_no_false_draw() {
    let mut solver = TreeSearch::new(Takeaway);
    let heaps = [9, 10, 11, 12].map(Heap);
    let tight = Budget::start(Limits { memory: 50_000, ..Limits::default() });
    assert!(matches!(
        solver.remoteness(&heaps, Play::Normal, &tight),
        Err(Error::Stopped(Stop::Memory))
    ));
    let expected = NimRemoteness::new(heaps.to_vec(), Play::Normal).remoteness();
    assert_eq!(
        solver.remoteness(&heaps, Play::Normal, &Budget::unlimited()).unwrap(),
        Some(expected)
    );
}
