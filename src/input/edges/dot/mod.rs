//! Graphviz's DOT language. The graph is the one that Graphviz would draw.
//!
//! The crates that parse DOT are under the GPL, or fail on `a -> {b c}` and on names outside ASCII,
//! and they build a tree of the whole file. So the grammar is followed here, by recursive descent.

mod tokens;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use self::tokens::{Token, Tokens};
use super::aliases::Aliases;
use super::{Direction, DocumentError, EdgeListBuilder, line_at, too_deep};
use crate::base::error::{Error, Result};
use crate::base::limits::NESTING;
use crate::base::text::quoted;
use crate::theory::NodeId;

/// Rough bytes for remembering a subgraph.
const SUBGRAPH_BYTES: usize = 512;
/// The attributes that bear on the graph.
const READ_ATTRIBUTES: [&str; 6] = ["name", "label", "style", "color", "arrowhead", "dir"];
/// Ports that every node has.
const COMPASS_POINTS: [&str; 10] = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "c", "_"];

/// The values of those of `READ_ATTRIBUTES` that are given.
type Attributes = BTreeMap<&'static str, Rc<str>>;

struct Parser<'a, 'b> {
    tokens: Tokens<'a>,
    /// The token that comes next.
    token: Token<'a>,
    builder: &'b mut EdgeListBuilder,
    /// The nodes that the current outermost statement has named. Each end of an edge is a range.
    named: Vec<NodeId>,
    /// The named subgraphs, each with the defaults for its edges.
    subgraphs: HashMap<Cow<'a, str>, Attributes>,
    /// How often a subgraph has been opened again, so that not all its nodes are in its range.
    reopened: usize,
    /// `->` or `--`, once the file has shown which it uses.
    arrow: Option<&'static str>,
    /// What `edge [..]` has set for the current subgraph.
    edge_defaults: Attributes,
    aliases: Aliases,
    /// Whether the graph is `strict`, as those of networkx are. It writes a colon in a name bare.
    is_strict: bool,
    /// Whether a label could define ports, as a record or an HTML table does.
    has_ports: bool,
    /// The first `a:b` that needs such a label, and where it stands.
    first_port: Option<(usize, String)>,
}

pub fn read(text: &str, builder: &mut EdgeListBuilder) -> Result<(), DocumentError> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        token: Token::End,
        builder,
        named: Vec::new(),
        subgraphs: HashMap::new(),
        reopened: 0,
        arrow: None,
        edge_defaults: Attributes::new(),
        aliases: Aliases::default(),
        is_strict: false,
        has_ports: false,
        first_port: None,
    };
    parser.file().map_err(|error| (line_at(text, parser.tokens.offset), error))?;
    parser.builder.note_direction(match parser.arrow {
        Some("->") => Direction::Directed,
        Some(_) => Direction::Undirected,
        None => Direction::Unstated,
    });
    if let Some((offset, name)) = parser.first_port.filter(|_| !parser.has_ports) {
        let cause = "one name, or a node and its port? Quote the name, or delete the port";
        return Err((line_at(text, offset), Error::input(format!("is {} {cause}", quoted(&name)))));
    }
    parser.aliases.apply(Some(""), parser.builder).map_err(|error| (1, error))
}

impl<'a> Parser<'a, '_> {
    fn advance(&mut self) -> Result<Token<'a>> {
        self.builder.step()?;
        Ok(std::mem::replace(&mut self.token, self.tokens.next()?))
    }

    fn is_at(&self, symbol: &'static str) -> bool {
        self.token == Token::Symbol(symbol)
    }

    fn eat(&mut self, symbol: &'static str) -> Result<bool> {
        Ok(self.is_at(symbol) && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, symbol: &'static str) -> Result<()> {
        if self.eat(symbol)? { Ok(()) } else { Err(self.unexpected(&quoted(symbol))) }
    }

    fn optional_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::Name(name) = &mut self.token else { return Ok(None) };
        let name = std::mem::take(name);
        self.advance().map(|_| Some(name))
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        self.optional_name()?.ok_or_else(|| self.unexpected("a name"))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = match &self.token {
            Token::Name(name) => quoted(name),
            Token::Symbol(symbol) => quoted(symbol),
            Token::End => "the end of the file".into(),
        };
        Error::with_example(format!("expected {wanted}, not {found}"), "digraph { a -> b; }")
    }

    /// One graph, or only its statements if the first is an edge like `4 -> 3;`.
    fn file(&mut self) -> Result<()> {
        self.advance()?;
        if matches!(self.token, Token::Name(_)) {
            self.statement(0)?;
            if self.arrow.is_none() {
                return Err(self.unexpected("`digraph` at the start, or an arrow"));
            }
            self.eat(";")?;
            self.statements(0)?;
        } else if self.token != Token::End {
            self.is_strict = self.eat("strict")?;
            let is_directed = !self.eat("graph")?;
            if is_directed {
                self.expect("digraph")?;
            }
            self.arrow = Some(if is_directed { "->" } else { "--" });
            self.optional_name()?;
            self.block(0)?;
            self.eat(";")?;
        }
        if self.token == Token::End { Ok(()) } else { Err(self.unexpected("the end of the file")) }
    }

    fn block(&mut self, depth: usize) -> Result<()> {
        if depth > NESTING {
            return Err(too_deep());
        }
        self.expect("{")?;
        self.statements(depth)?;
        self.expect("}")
    }

    fn statements(&mut self, depth: usize) -> Result<()> {
        while !self.is_at("}") && self.token != Token::End {
            self.statement(depth)?;
            self.eat(";")?;
            if depth == 0 {
                self.builder.other_bytes -= size_of_val(&self.named[..]);
                self.named.clear();
            }
        }
        Ok(())
    }

    fn statement(&mut self, depth: usize) -> Result<()> {
        if let Token::Symbol(kind @ ("graph" | "node" | "edge")) = self.token {
            self.advance()?;
            if !self.is_at("[") {
                return Err(self.unexpected("`[`"));
            }
            match (kind, self.attributes()?) {
                ("node", attributes) => self.describe_nodes(0..0, &attributes)?,
                ("edge", attributes) => self.edge_defaults.extend(attributes),
                _ => {}
            }
            return Ok(());
        }
        let first = self.optional_name()?;
        if first.is_some() && self.eat("=")? {
            return self.name().map(drop);
        }
        let (reopened, is_list) = (self.reopened, first.is_some());
        let first = self.end_of_edge(first, depth)?;
        if !self.is_at("->") && !self.is_at("--") {
            let nodes = if is_list { first } else { 0..0 };
            self.named[nodes.clone()].iter().for_each(|&id| self.builder.declare(id));
            return self.attributes().and_then(|own| self.describe_nodes(nodes, &own));
        }
        let mut ends = vec![first];
        while let Token::Symbol(arrow @ ("->" | "--")) = self.token {
            if *self.arrow.get_or_insert(arrow) != arrow {
                return Err(Error::input("a `digraph` has only `->`, and a `graph` only `--`"));
            }
            self.advance()?;
            let first = self.optional_name()?;
            ends.push(self.end_of_edge(first, depth)?);
            if self.reopened != reopened {
                let cause = "a subgraph that is opened twice cannot be the end of an edge here";
                return Err(Error::input(cause));
            }
        }
        self.edges(&ends)
    }

    /// Reads the attributes of a chain of edges, and adds the edges if they are drawn.
    fn edges(&mut self, ends: &[Range<usize>]) -> Result<()> {
        let own = self.attributes()?;
        let get = |key| own.get(key).or(self.edge_defaults.get(key)).map_or("", |value| &**value);
        if get("style").contains("invis") || ["transparent", "invis"].contains(&get("color")) {
            return Ok(());
        } else if get("dir") == "back" && self.arrow == Some("->") {
            let cause = "with `dir=back`, which way is the move? Write it that way, without `dir`";
            return Err(Error::input(cause));
        } else if ["both", "none"].contains(&get("dir")) || get("arrowhead") == "none" {
            self.builder.note_direction(Direction::Undirected);
        }
        for (tails, heads) in ends.iter().zip(&ends[1..]) {
            for &from in &self.named[tails.clone()] {
                self.builder.step()?;
                let mut heads = self.named[heads.clone()].iter();
                heads.try_for_each(|&to| self.builder.edge(from, &[to]))?;
            }
        }
        Ok(())
    }

    /// A subgraph, or the nodes like `a, b:port` that start with `first`.
    fn end_of_edge(&mut self, first: Option<Cow<'a, str>>, depth: usize) -> Result<Range<usize>> {
        let start = self.named.len();
        match first {
            Some(first) => {
                self.node(&first)?;
                while self.eat(",")? {
                    let name = self.name()?;
                    self.node(&name)?;
                }
            }
            None => {
                if !self.is_at("{") && !self.eat("subgraph")? {
                    return Err(self.unexpected("a node"));
                }
                self.subgraph(depth + 1)?;
            }
        }
        Ok(start..self.named.len())
    }

    fn subgraph(&mut self, depth: usize) -> Result<()> {
        let (name, outer) = (self.optional_name()?, self.edge_defaults.clone());
        if let Some(own) = name.as_ref().and_then(|name| self.subgraphs.remove(name)) {
            self.reopened += 1;
            self.edge_defaults.extend(own);
        }
        self.block(depth)?;
        let own = std::mem::replace(&mut self.edge_defaults, outer);
        self.builder.other_bytes += name.as_ref().map_or(0, |name| SUBGRAPH_BYTES + name.len());
        self.subgraphs.extend(name.map(|name| (name, own)));
        Ok(())
    }

    fn node(&mut self, name: &str) -> Result<()> {
        self.named.push(self.builder.node_in_document(name)?);
        self.builder.other_bytes += size_of::<NodeId>();
        while self.eat(":")? {
            let (offset, port) = (self.tokens.offset, self.name()?);
            let whole = format!("{name}:{port}");
            let is_port = !self.is_strict && COMPASS_POINTS.contains(&&*port);
            if !is_port || self.builder.find(&whole).is_some() {
                self.first_port.get_or_insert((offset, whole));
            }
        }
        Ok(())
    }

    fn describe_nodes(&mut self, nodes: Range<usize>, attributes: &Attributes) -> Result<()> {
        for (&key, value) in attributes {
            if key == "style" && value.contains("invis") {
                return Err(Error::input("is an invisible node a position? Delete it, or show it"));
            }
            self.has_ports |= key == "label" && value.contains('<');
            for &id in &self.named[nodes.clone()] {
                self.builder.step()?;
                self.aliases.note(id, key, &value.replace(r"\\", r"\"), self.builder);
            }
        }
        Ok(())
    }

    fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::new();
        while self.eat("[")? {
            while !self.eat("]")? {
                let (key, (), value) = (self.name()?, self.expect("=")?, self.name()?);
                let key = READ_ATTRIBUTES.into_iter().find(|&own| own == key);
                attributes.extend(key.map(|key| (key, value.into())));
                if !self.eat(",")? {
                    self.eat(";")?;
                }
            }
        }
        Ok(attributes)
    }
}
