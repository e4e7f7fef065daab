//! Smith's values against retrograde analysis, which knows nothing of values or sums.

use std::collections::{HashMap, HashSet};

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::base::budget::{Limits, Stop};
use crate::base::error::Error;
use crate::testing::seeded;
use crate::theory::{ImpartialGame, Nimber};

/// For each node, the targets of its moves.
#[derive(Clone, Debug)]
struct Game(Vec<Vec<Vec<usize>>>);

impl ImpartialGame for Game {
    type Position = usize;

    fn options(&self, node: &usize) -> impl Iterator<Item = Vec<usize>> {
        self.0[*node].iter().cloned()
    }
}

/// The nodes on which the tokens stand, sorted.
type Tokens = Vec<usize>;

fn after(tokens: &[usize], index: usize, target: &[usize]) -> Tokens {
    let mut after = [&tokens[..index], target, &tokens[index + 1..]].concat();
    after.sort_unstable();
    after
}

impl Game {
    fn followers(&self, tokens: &[usize]) -> Vec<Tokens> {
        let moves = |index: usize| self.0[tokens[index]].iter().map(move |to| (index, to));
        (0..tokens.len()).flat_map(moves).map(|(index, to)| after(tokens, index, to)).collect()
    }

    /// The verdict on every position that can be reached, found backwards from the ends.
    fn retrograde(&self, start: &[usize]) -> HashMap<Tokens, Verdict> {
        let (mut followers, mut stack) = (HashMap::new(), vec![start.to_vec()]);
        while let Some(tokens) = stack.pop() {
            followers.entry(tokens).or_insert_with_key(|tokens| {
                let next = self.followers(tokens);
                stack.extend(next.clone());
                next
            });
        }
        let mut verdicts: HashMap<Tokens, Verdict> =
            followers.keys().map(|tokens| (tokens.clone(), Verdict::Draw)).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (tokens, next) in &followers {
                let verdict = if next.iter().any(|next| verdicts[next] == Verdict::Loss) {
                    Verdict::Win
                } else if next.iter().all(|next| verdicts[next] == Verdict::Win) {
                    Verdict::Loss
                } else {
                    Verdict::Draw
                };
                changed |= verdicts.insert(tokens.clone(), verdict) != Some(verdict);
            }
        }
        verdicts
    }
}

/// Nodes 0 to 3 are Nim heaps, and 4 to 9 move freely among all those. Nodes 10 to 12 also move
/// among themselves, and into sums of the earlier ones.
fn any_game() -> impl Strategy<Value = Game> {
    let heaps = (0..4).map(|heap| (0..heap).map(|less| vec![less]).collect::<Vec<_>>());
    let lower = vec(vec(vec(0..10_usize, 1), 0..4), 6);
    let upper = vec(vec(prop_oneof![vec(8..13_usize, 1), vec(0..10_usize, 0..3)], 0..4), 3);
    (lower, upper)
        .prop_map(move |(lower, upper)| Game(heaps.clone().chain(lower).chain(upper).collect()))
}

/// Fails if the loser can bring about a position of `path` again.
fn assert_win_ends(
    game: &Game,
    solver: &mut CyclicSolver<Game>,
    tokens: &Tokens,
    path: &mut Vec<Tokens>,
    ended: &mut HashSet<Tokens>,
) {
    assert!(!path.contains(tokens), "{game:?} goes round: {path:?}");
    if ended.contains(tokens) {
        return;
    }
    path.push(tokens.clone());
    let (index, target) = solver.best_move(tokens).unwrap().expect("the winner has a move");
    for reply in game.followers(&after(tokens, index, &target)) {
        assert_win_ends(game, solver, &reply, path, ended);
    }
    ended.extend(path.pop());
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sums_agree_with_retrograde_analysis(game in any_game(), start in vec(2..13_usize, 1..4)) {
        let mut solver = CyclicSolver::new(game.clone());
        let verdicts = game.retrograde(&start);
        for (tokens, &verdict) in &verdicts {
            prop_assert_eq!(solver.value(tokens).unwrap().verdict(), verdict);
            let leaves = |(index, to): (usize, Vec<usize>)| verdicts[&after(tokens, index, &to)];
            let lost = game.followers(tokens).into_iter().filter(|to| verdicts[to] == Verdict::Loss);
            let winning: Vec<_> = solver.winning_moves(tokens).unwrap().into_iter().map(leaves).collect();
            prop_assert_eq!(winning, vec![Verdict::Loss; lost.count()]);
            if verdict == Verdict::Draw {
                prop_assert_eq!(solver.best_move(tokens).unwrap().map(leaves), Some(Verdict::Draw));
            }
        }
    }

    #[test]
    fn a_value_says_how_a_node_adds_to_each_nim_heap(game in any_game(), node in 4..13_usize) {
        let value = CyclicSolver::new(game.clone()).value(&[node]).unwrap();
        let verdicts = game.retrograde(&[3, node]);
        for heap in 0..4 {
            prop_assert_eq!(value.verdict_beside(Nimber(heap as u64)), verdicts[&vec![heap, node]]);
        }
    }

    #[test]
    fn the_best_move_ends_a_won_game_against_any_defence(
        game in any_game(),
        start in vec(2..13_usize, 1..4),
    ) {
        let (mut solver, mut ended) = (CyclicSolver::new(game.clone()), HashSet::new());
        let mut positions: Vec<_> = game.retrograde(&start).into_iter().collect();
        positions.sort_by(|a, b| a.0.cmp(&b.0));
        for (tokens, _) in positions.iter().filter(|(_, verdict)| *verdict == Verdict::Win) {
            assert_win_ends(&game, &mut solver, tokens, &mut Vec::new(), &mut ended);
        }
    }
}

#[test]
fn a_cycle_through_a_sum_is_refused_and_spoils_no_later_call() {
    let game = Game(vec![vec![], vec![vec![0]], vec![vec![1, 3]], vec![vec![2]], vec![vec![1]]]);
    let mut solver = CyclicSolver::new(game);
    assert_eq!(solver.value(&[0]).unwrap(), SmithValue::Finite(Nimber(0)));
    assert!(solver.value(&[3]).unwrap_err().to_string().contains("into a sum"));
    assert_eq!(solver.value(&[4, 1]).unwrap(), SmithValue::Finite(Nimber(1)));
}

#[test]
fn an_endless_game_stops_at_the_memory_limit() {
    struct Upwards;
    impl ImpartialGame for Upwards {
        type Position = u64;
        fn options(&self, from: &u64) -> impl Iterator<Item = Vec<u64>> {
            (from + 1..).map(|to| vec![to])
        }
    }
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    let stopped = CyclicSolver::with_limits(Upwards, limits).value(&[0]);
    assert!(matches!(stopped, Err(Error::Stopped(Stop::Memory))));
}
