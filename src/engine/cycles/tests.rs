//! Stored graphs with cycles, beside other games, against retrograde analysis of the whole sum.

use std::collections::{HashMap, HashSet};

use proptest::collection::vec;
use proptest::prelude::*;

use crate::testing::seeded;
use crate::{
    Answer, Database, Depth, GraphBuilder, Job, ListedMove, MoveChoice, Position, Query, Sources,
    Tablebase, Verdict,
};

/// For each node, the targets of its moves. Only the last node moves into sums, and no move leads
/// to it.
fn any_graph() -> impl Strategy<Value = Vec<Vec<Vec<usize>>>> {
    let split = vec(vec(0..6_usize, 1..3), 0..3);
    (vec(vec(vec(0..6_usize, 1), 0..4), 6), split).prop_map(|(mut nodes, split)| {
        nodes.push(split);
        nodes
    })
}

fn stored(graph: &[Vec<Vec<usize>>], database: &Database) -> Tablebase {
    let job = &mut Job::default();
    let mut builder = GraphBuilder::new(job);
    builder.allow_cycles(true);
    for (node, moves) in graph.iter().enumerate() {
        builder.add_node(&node.to_string()).unwrap();
        for target in moves {
            let names: Vec<String> = target.iter().map(usize::to_string).collect();
            builder.add_move(&node.to_string(), &names).unwrap();
        }
    }
    let solved = builder.solve(&"graph(g)".parse().unwrap(), job).unwrap();
    database.import(solved, false, job).unwrap();
    assert!(database.verify(Depth::Deep, job).unwrap().is_undamaged());
    database.tablebase().unwrap()
}

struct Reached {
    position: Position,
    /// The answer that lists all moves, and the key of what each leaves.
    answer: Answer,
    followers: Vec<String>,
}

/// The same text for every order of the components.
fn key(position: &Position) -> String {
    let mut parts: Vec<String> = position.components().iter().map(ToString::to_string).collect();
    parts.sort();
    parts.join(" + ")
}

fn ask(tablebase: &mut Tablebase, at: &Position, moves: MoveChoice, sources: Sources) -> Answer {
    tablebase.query(at, &Query { moves, sources, ..Query::default() }).unwrap()
}

fn retrograde(reached: &HashMap<String, Reached>) -> HashMap<&str, Verdict> {
    let mut verdicts: HashMap<&str, _> =
        reached.keys().map(|key| (&**key, Verdict::Draw)).collect();
    // Each pass decides at least one more position, or all that can be decided.
    for _ in 0..reached.len() {
        let before = verdicts.clone();
        for (key, Reached { followers, .. }) in reached {
            if followers.iter().any(|next| verdicts[&**next] == Verdict::Loss) {
                verdicts.insert(key, Verdict::Win);
            } else if followers.iter().all(|next| verdicts[&**next] == Verdict::Win) {
                verdicts.insert(key, Verdict::Loss);
            }
        }
        if verdicts == before {
            break;
        }
    }
    verdicts
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn answers_and_moves_agree_with_retrograde_analysis(
        graph in any_graph(),
        start in r"graph\(g\):[0-6](,[0-5])?( \+ (nim:[1-3]|kayles:3|chomp:2x2|fibonacci-nim:2,2))?",
        sources in prop_oneof![Just(Sources::Auto), Just(Sources::Search)],
    ) {
        let folder = tempfile::tempdir().unwrap();
        let tablebase = &mut stored(&graph, &Database::at(folder.path().join("games.db")));
        let (mut reached, mut stack) = (HashMap::new(), vec![start.parse::<Position>().unwrap()]);
        while let Some(position) = stack.pop() {
            reached.entry(key(&position)).or_insert_with(|| {
                let answer = ask(tablebase, &position, MoveChoice::All, sources);
                let moves = answer.moves.iter().flatten();
                let next: Vec<Position> = moves.map(|listed| listed.result(&position)).collect();
                let followers = next.iter().map(key).collect();
                stack.extend(next);
                Reached { position, answer, followers }
            });
        }
        let verdicts = retrograde(&reached);
        // For each won position, the lost one that its best move leaves.
        let mut replies = HashMap::new();
        for (own, Reached { position, answer, followers }) in &reached {
            let verdict = verdicts[&**own];
            prop_assert_eq!(answer.verdict(), Some(verdict), "{}", own);
            for (listed, next) in answer.moves.iter().flatten().zip(followers) {
                let expected = [Verdict::Loss, Verdict::Draw].map(|v| Some(verdicts[&**next] == v));
                prop_assert_eq!([listed.wins, listed.draws], expected, "{} to {}", own, next);
            }
            let mut results = |choice| -> Vec<String> {
                let result = |listed: &ListedMove| key(&listed.result(position));
                ask(tablebase, position, choice, sources).moves.unwrap().iter().map(result).collect()
            };
            let lost = followers.iter().filter(|next| verdicts[&***next] == Verdict::Loss);
            prop_assert_eq!(results(MoveChoice::Winning), lost.cloned().collect::<Vec<_>>());
            let best = results(MoveChoice::Best).pop();
            match verdict {
                Verdict::Win => _ = replies.insert(&**own, best.unwrap()),
                Verdict::Draw => prop_assert_eq!(verdicts[&*best.unwrap()], Verdict::Draw),
                Verdict::Loss => prop_assert_eq!(best.is_none(), followers.is_empty()),
            }
        }
        // A won game ends if every defence against the best move leaves one that ends.
        let mut ending: HashSet<&str> = HashSet::new();
        while ending.len() < replies.len() {
            let ends = |lost: &String| reached[lost].followers.iter().all(|won| ending.contains(&**won));
            let more: HashSet<&str> = replies.iter().filter(|(_, lost)| ends(lost)).map(|(won, _)| *won).collect();
            prop_assert!(more.len() > ending.len(), "the best moves go round");
            ending = more;
        }
    }
}
