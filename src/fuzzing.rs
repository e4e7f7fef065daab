//! What the targets in `fuzz/` run. The tests run it too, on seeded noise and on past findings.

use std::io::Write;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::base::budget::{Budget, Limits};
use crate::base::progress::Silent;
use crate::database::plan::read_plan;
use crate::database::position_list::PositionList;
use crate::games::graphs::solve::{Cycles, solve};
use crate::games::graphs::{Graph, NodeName};
use crate::games::rule::Rule;
use crate::games::rule::plain::check_table;
use crate::games::traits::Notation;
use crate::games::{Position, Ruleset, with_component};
use crate::input::Lines;
use crate::input::edges::{EdgeFormat, read_edges};
use crate::notation::{Measure, TypedMove};
use crate::play::Referee;
use crate::store::Store;
use crate::store::codec::{
    NodeCodec, PositionBlock, SectionBlock, ValueBlock, decode_elements, decode_solved,
};
use crate::{Database, Export, Job, Play, Tablebase};

/// Small enough that no input makes a run slow.
fn limits() -> Limits {
    Limits { time: Duration::from_millis(50), memory: 16 << 20 }
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Whatever is accepted prints as something that reads back the same.
pub fn notation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (text, typed_move) = text.split_once('|').unwrap_or((&text, ""));
    if let Ok(position) = text.parse::<Position>() {
        assert_eq!(position.to_string().parse::<Position>().ok().as_ref(), Some(&position));
        with_component!(&position.components()[0], |rules, state| drop(
            rules.read_move(state, &TypedMove::new(typed_move))
        ));
        if !typed_move.is_empty() {
            let referee =
                Referee::new(Tablebase::starter().unwrap().into(), Play::Normal, limits());
            let _ = referee.set_up(&position).and_then(|start| referee.read(&start, typed_move));
        }
    }
    for ruleset in Ruleset::matching(text).into_iter().flatten().take(8) {
        assert_eq!(ruleset.to_string().parse::<Ruleset>().ok(), Some(ruleset));
    }
    for measure in [Measure::Heap, Measure::Box] {
        if let Ok(bound) = measure.parse(text) {
            assert_eq!(measure.parse(&bound.to_string()).ok(), Some(bound));
        }
    }
}

/// Any rule that is accepted gives a table and a search that agree with the plain evaluator.
pub fn rules(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(rule) = Rule::of_text(&text) {
        assert_eq!(Rule::of_text(rule.text().unwrap()).unwrap().canonical(), rule.canonical());
        check_table(&text, 150);
    }
}

/// No file upsets a reader of graphs, and every node of an accepted graph can be asked for.
pub fn graphs(bytes: &[u8]) {
    let lines = || Lines::new(Box::new(bytes));
    let budget = &Budget::start(limits());
    for format in EdgeFormat::ALL.map(Some).into_iter().chain([None]) {
        let graph =
            read_edges(lines(), format, budget).and_then(|list| Ok(Graph::new(list, budget)?));
        let Ok(solved) = graph.and_then(|graph| solve(graph, Cycles::Drawn, budget)) else {
            continue;
        };
        for id in solved.graph.moves.ids().take(100) {
            let name = solved.graph.names.get(id);
            let position = format!("graph(g):{}", NodeName::new(name).unwrap());
            assert_eq!(position.parse::<Position>().unwrap().to_string(), position);
        }
    }
}

/// No file upsets the readers of positions, rulesets, plans and tables to compare.
pub fn lists(bytes: &[u8]) {
    let lines = || Lines::new(Box::new(bytes));
    for is_counted in [false, true] {
        if let Ok(mut list) = PositionList::new(lines(), "nim".parse().ok(), is_counted) {
            while let Ok(Some(_)) = list.next(&mut || Ok(())) {}
        }
    }
    let _ = read_plan(lines());
    let file = file_of(bytes);
    let _ = Ruleset::read_list(&file, &mut Silent);
    let database = Database::at(concat!(env!("CARGO_MANIFEST_DIR"), "/data/starter.db"));
    let mut job = Job::default();
    (job.time_limit, job.memory_limit) = (Some(limits().time), Some(limits().memory));
    let ruleset = ["nim", "wythoff", "chomp"][bytes.len() % 3].parse().unwrap();
    let _ = database.compare(&Export::new(ruleset), &file, &mut job);
}

/// A payload that decodes can be read everywhere.
pub fn blocks(bytes: &[u8]) {
    let Some((&[low, high], payload)) = bytes.split_first_chunk() else { return };
    let count = u64::from(u16::from_le_bytes([low, high]));
    if let Some(block) = ValueBlock::decode(payload, count) {
        (0..count).for_each(|index| _ = block.get(index));
    }
    let range = 7..8 + (count << (high % 48));
    if let Some(block) = PositionBlock::decode(payload, range.clone())
        && let Some(ranks) = block.ascending_ranks()
    {
        assert!(ranks.into_iter().all(|rank| range.contains(&rank) && block.contains(rank)));
    }
    for codec in [NodeCodec::Grundy, NodeCodec::Smith] {
        for record in codec.decode(payload, count).into_iter().flatten() {
            assert!(record.moves().flatten().all(|id| u64::from(id.0) < count));
        }
    }
    if let Some(block) = SectionBlock::decode(payload) {
        assert_eq!(SectionBlock::decode(&block.clone().encode()), Some(block));
    }
    decode_elements(payload, low.into(), high.into());
    decode_solved(payload, count);
}

/// No file upsets the reader of SQLite's pages, with which a repair starts.
pub fn pages(bytes: &[u8]) {
    let (file, budget) = (file_of(bytes), Budget::start(limits()));
    let kept = NamedTempFile::new().unwrap();
    let _ = Store::rewrite(file.path(), kept.path(), &budget, &mut Silent, |_, _, _| Ok(()));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn noise_breaks_no_reader(
            text in "(nim|chomp|sub|graph|0\\.|4\\.|from,to|[-+*:,;^xe_.\"#()\\[\\] \n|]|[0-9]{1,3}|é){0,14}",
            bytes in proptest::collection::vec(prop_oneof![0..5_u8, any::<u8>()], 0..12),
        ) {
            super::notation(text.as_bytes());
            for bytes in [text.as_bytes(), &bytes] {
                super::graphs(bytes);
                super::lists(bytes);
                super::blocks(bytes);
                super::pages(bytes);
            }
        }

        #[test]
        fn noise_breaks_no_rule(
            text in r"(n -> |\(n, k\) -> )(n|k|1|2\^62| for k in | if |min\(|\.\.|[-+*/%^<,;()\[\]{}]|é){1,7}",
        ) {
            super::rules(text.as_bytes());
        }

        #[test]
        fn noise_breaks_no_reader_of_graphs(
            dot in r#"(digraph \{)?(->|--|subgraph|/\*|\*/|[-{}\[\]<>=;,:.+"\\ \nab1é]){0,14}\}?"#,
            json in r#"\{("nodes":|"links":|"id":|"source":|"target":|"é"|1|[\[\]{},:]){0,14}\}"#,
            xml in r#"<graphml><graph>(<node id="|<edge source="a" target="|"/?>|</node>|&|#|;|é|<!){0,8}(</graph></graphml>)?"#,
        ) {
            [dot, json, xml].iter().for_each(|text| super::graphs(text.as_bytes()));
        }
    }
}
