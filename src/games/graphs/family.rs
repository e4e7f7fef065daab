//! Users' graphs as a family.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;

use super::misere::NumberedGraph;
use super::probe::NodeProbe;
use super::{Graph, GraphName, NodeName, SolvedGraph};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::notation::{Bound, Cursor, TypedMove, eat_keyword, is_space, open_bracket, read_name};
use crate::store::Store;
use crate::tables::{Family, Form, Numbering, Probe, Style};
use crate::text::{joined, quoted};

/// Rough bytes for a node's name in a move, apart from its text.
const NAME_BYTES: usize = 48;

/// A graph by its name. Its nodes are in the database.
#[derive(Clone, Debug)]
pub struct GraphRules {
    pub(super) name: GraphName,
    /// All of the graph, once a search of the whole game tree has needed it.
    pub(super) loaded: Option<Arc<SolvedGraph>>,
}

impl PartialEq for GraphRules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for GraphRules {}

impl Hash for GraphRules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for GraphRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "graph({})", self.name)
    }
}

impl Family for GraphRules {
    type State = NodeName;
    /// The nodes whose sum the move leads to.
    type Step = Vec<NodeName>;

    const STYLE: Style = Style { has_named_states: true, step_shows_result: true, ..Style::PLAIN };
    const MAY_HAVE_CYCLES: bool = true;
    const MOVE_HELP: &'static str = "Write the node to move to, or a sum such as `a + b`.";
    #[cfg(test)]
    const SAMPLES: &'static [&'static str] = &[r"graph\(g\):n[0-7]"];

    fn forms() -> Vec<Form> {
        let help = "graph(fib):start, graph(fib):a,b,c
    Your own game, from an edge list: nimbase build 'graph(fib)' --edges moves.csv";
        vec![Form { keyword: Some(("graph", "'graph(fib):start'")), help: help.into() }]
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        if !eat_keyword(cursor, "graph") {
            return Ok(None);
        }
        let refuse = || {
            let example = "'graph(fib):start' or graph-fib:start";
            Error::with_example("a graph needs its name in brackets", example)
        };
        let close = open_bracket(cursor).ok_or_else(refuse)?;
        let name = read_name(cursor, |c| c == ':' || Some(c) == close)?;
        if close.is_some_and(|close| !cursor.eat(close)) {
            return Err(refuse());
        }
        Ok(Some(Self { name: GraphName::new(&name)?, loaded: None }))
    }

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(NodeName) -> Result<()>,
    ) -> Result<()> {
        loop {
            push(NodeName::new(&read_name(cursor, |c| "+,;".contains(c))?)?)?;
            let is_spaced = cursor.touching().is_some_and(is_space);
            if matches!(cursor.peek(), None | Some('+')) {
                return Ok(());
            }
            if cursor.eat_any(&[',', ';']).is_none() && !(is_spaced && starts_node(*cursor)) {
                let cause = format!(
                    "{} follows a node; a second game needs a `+` before it, and a name with \
                    spaces or signs goes in double quotes",
                    quoted(cursor.rest())
                );
                return Err(Error::with_example(cause, "'graph(fib):\"3, 4\",start + nim:3'"));
            }
        }
    }

    fn read_step(&self, _: &NodeName, typed: &TypedMove<'_>) -> Option<Vec<NodeName>> {
        let text = typed.text.trim();
        let text = text.strip_prefix("move to ").unwrap_or(text);
        if !text.contains('"') {
            return text.split(" + ").map(|name| NodeName::new(name.trim()).ok()).collect();
        }
        let (mut cursor, mut nodes) = (Cursor::new(text), Vec::new());
        while nodes.is_empty() || cursor.eat('+') {
            nodes.push(NodeName::new(&read_name(&mut cursor, |c| c == '+').ok()?).ok()?);
        }
        cursor.at_end().then_some(nodes)
    }

    fn write_step(nodes: &Vec<NodeName>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "move to {}", joined(nodes, " + "))
    }

    fn step_bytes(nodes: &Vec<NodeName>) -> usize {
        nodes.iter().map(|name| NAME_BYTES + name.as_str().len()).sum()
    }

    fn step_fields(nodes: &Vec<NodeName>) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields<'a> {
            to: Vec<&'a str>,
        }
        Fields { to: nodes.iter().map(NodeName::as_str).collect() }
    }

    fn in_words(&self) -> String {
        "follow one edge of the graph that you loaded".into()
    }

    fn moves(&self, node: &NodeName) -> impl Iterator<Item = Vec<NodeName>> {
        let solved = self.loaded.as_deref().expect("a graph is loaded before its tree is searched");
        let Graph { names, moves } = &solved.graph;
        let targets = solved.find(node.as_str()).into_iter().flat_map(|id| moves.moves(id));
        targets.map(|ids| ids.iter().map(|&id| NodeName::stored(names.get(id))).collect())
    }

    fn after(&self, _: &NodeName, nodes: &Vec<NodeName>) -> Vec<NodeName> {
        nodes.clone()
    }

    fn bound(&self, _: &NodeName) -> Bound {
        Bound::Whole
    }

    fn numbering(
        &self,
        files: &[Store],
        budget: &Budget,
    ) -> Result<Option<Box<dyn Numbering<Self>>>> {
        let graph = NumberedGraph::read(&self.table_in(files)?, budget)?;
        Ok(graph.map(|graph| Box::new(graph) as _))
    }

    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(NodeProbe::new(self))
    }
}

/// Whether the word after a space is another token, and neither another game nor an option.
fn starts_node(mut cursor: Cursor<'_>) -> bool {
    let word = cursor.take_while(|c| !is_space(c) && !"+,;".contains(c));
    word.starts_with('"') || !word.contains([':', '(', '*']) && !word.starts_with("--")
}
