//! Users' graphs as the engine sees them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::misere::NumberedGraph;
use super::{GraphName, NodeName, Nodes};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::{joined, quoted};
use crate::games::traits::{Extras, Family, Field, Fields, Form, Game, Misere, Notation, Style};
use crate::notation::{Cursor, TypedMove, eat_keyword, is_space, open_bracket, read_name};
use crate::theory::NodeId;

/// Rough bytes for a node's name in a move, apart from its text.
const NAME_BYTES: usize = 48;

/// A graph by its name. Its nodes are in the database.
#[derive(Clone)]
pub struct GraphRules {
    name: GraphName,
    /// The engine attaches them before it asks for any move.
    pub nodes: Option<Arc<dyn Nodes>>,
}

impl fmt::Debug for GraphRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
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

impl Game for GraphRules {
    type State = NodeName;
    /// The nodes whose sum the move leads to.
    type Move = Vec<NodeName>;

    fn moves(&self, node: &NodeName, _: &Budget) -> impl Iterator<Item = Result<Vec<NodeName>>> {
        let (targets, failure) = match self.id(node).and_then(|id| self.nodes().targets(id)) {
            Ok(targets) => (targets, None),
            Err(failure) => (Vec::new(), Some(Err(failure))),
        };
        let names =
            |target: Vec<NodeId>| target.into_iter().map(|id| self.nodes().name(id)).collect();
        failure.into_iter().chain(targets.into_iter().map(names))
    }

    fn after(&self, _: &NodeName, nodes: &Vec<NodeName>) -> Vec<NodeName> {
        nodes.clone()
    }

    fn move_bytes(nodes: &Vec<NodeName>) -> usize {
        nodes.iter().map(|name| NAME_BYTES + name.as_str().len()).sum()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            has_stored_rules: true,
            own_table: Some(self),
            exporter: Some(|rules| Box::new(rules.clone())),
            misere: Misere::ByQuotient(|rules, budget| {
                Ok(NumberedGraph::read(rules.nodes(), budget)?.map(|graph| Box::new(graph) as _))
            }),
            ..Extras::NONE
        }
    }
}

impl Notation for GraphRules {
    const FAMILY: Family<Self> = Family {
        named: &[],
        forms: &[Form {
            keyword: Some("graph"),
            examples: &["graph(fib):start", "graph(fib):a,b,c"],
            help: "Your own game, from an edge list: nimbase build 'graph(fib)' --edges moves.csv",
        }],
        style: Style { has_named_states: true, move_shows_result: true, ..Style::PLAIN },
        samples: &[r"graph\(g\):n[0-7]"],
    };

    fn in_words(&self) -> String {
        "follow one edge of the graph that you loaded".into()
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
        Ok(Some(Self { name: GraphName::new(&name)?, nodes: None }))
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

    fn write_move(nodes: &Vec<NodeName>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "move to {}", joined(nodes, " + "))
    }

    fn read_move(&self, _: &NodeName, typed: &TypedMove<'_>) -> Option<Vec<NodeName>> {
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

    fn move_fields(nodes: &Vec<NodeName>) -> Fields {
        vec![("to", Field::list(nodes.iter().map(NodeName::as_str)))]
    }

    fn move_help(&self) -> &'static str {
        "Write the node to move to, or a sum such as `a + b`."
    }

    fn example_state(&self) -> &'static str {
        "start"
    }
}

/// Whether the word after a space is another token, and neither another game nor an option.
fn starts_node(mut cursor: Cursor<'_>) -> bool {
    let word = cursor.take_while(|c| !is_space(c) && !"+,;".contains(c));
    word.starts_with('"') || !word.contains([':', '(', '*']) && !word.starts_with("--")
}
