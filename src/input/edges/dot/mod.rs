//! Graphviz's DOT language. The graph is the one that Graphviz would draw.
//!
//! The crates that parse DOT are under the GPL, or fail on `a -> {b c}` and on names outside ASCII,
//! and they build a tree of the whole file. So the grammar is followed here, by recursive descent.

mod tokens;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use self::tokens::{Token, Tokens};
use super::aliases::Aliases;
use super::{Direction, DocumentError, EdgeListBuilder, line_at, too_deep};
use crate::error::{Error, Result};
use crate::limits::NESTING;
use crate::text::quoted;
use crate::theory::NodeId;

/// Rough bytes for remembering the name of a subgraph.
const SUBGRAPH_BYTES: usize = 96;

/// The attributes that bear on the graph.
const READ_ATTRIBUTES: [&str; 6] = ["name", "label", "style", "color", "arrowhead", "dir"];
/// Ports that every node has.
const COMPASS_POINTS: [&str; 10] = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "c", "_"];

/// What the attributes of an edge say about whether and how it is a move.
#[derive(Clone, Copy, Default, PartialEq)]
struct EdgeStyle {
    is_invisible: bool,
    is_transparent: bool,
    points_back: bool,
    points_both_ways_or_none: bool,
    has_no_head: bool,
}

impl EdgeStyle {
    fn set(&mut self, key: &str, value: &str) {
        match key {
            "style" => self.is_invisible = value.contains("invis"),
            "color" => self.is_transparent = matches!(value, "transparent" | "invis" | "none"),
            "arrowhead" => self.has_no_head = value == "none",
            "dir" => {
                self.points_back = value == "back";
                self.points_both_ways_or_none = matches!(value, "both" | "none");
            }
            _ => {}
        }
    }
}

type Attributes<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

struct Parser<'a, 'b> {
    tokens: Tokens<'a>,
    /// The token that comes next.
    token: Token<'a>,
    builder: &'b mut EdgeListBuilder,
    /// The nodes that the current outermost statement has named. Each end of an edge is a range.
    named: Vec<NodeId>,
    /// The named subgraphs, each with the style of its edges if it has set its own.
    subgraphs: HashMap<Cow<'a, str>, Option<EdgeStyle>>,
    /// How often a subgraph has been opened again, so that not all its nodes are in its range.
    reopened: usize,
    /// `->` or `--`, once the file has shown which it uses.
    arrow: Option<&'static str>,
    /// The style that `edge [..]` has set for the current subgraph.
    style: EdgeStyle,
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
        style: EdgeStyle::default(),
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
        let cause = format!(
            "is {} one name, or a node and its port? Put a name in double quotes, or delete the port",
            quoted(&name)
        );
        return Err((line_at(text, offset), Error::input(cause)));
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
            match kind {
                "node" => self.node_attributes(0..0)?,
                "edge" => self.style = self.edge_style()?,
                _ => _ = self.attributes()?,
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
            return self.node_attributes(nodes);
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
        let style = self.edge_style()?;
        if style.is_invisible || style.is_transparent {
            return Ok(());
        }
        if style.points_back && self.arrow == Some("->") {
            return Err(Error::input(
                "with `dir=back`, the edge is written one way and drawn the other; write it in \
                the direction of the move, without `dir`",
            ));
        }
        if style.points_both_ways_or_none || style.has_no_head {
            self.builder.note_direction(Direction::Undirected);
        }
        for (tails, heads) in ends.iter().zip(&ends[1..]) {
            for &from in &self.named[tails.clone()] {
                self.builder.step()?;
                self.named[heads.clone()]
                    .iter()
                    .try_for_each(|&to| self.builder.edge(from, &[to]))?;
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
        let (name, outer) = (self.optional_name()?, self.style);
        if let Some(own) = name.as_ref().and_then(|name| self.subgraphs.get(name)) {
            self.reopened += 1;
            self.style = own.unwrap_or(outer);
        }
        self.block(depth)?;
        let own = std::mem::replace(&mut self.style, outer);
        if let Some(name) = name {
            self.builder.other_bytes += SUBGRAPH_BYTES + name.len();
            self.subgraphs.insert(name, Some(own).filter(|&own| own != outer));
        }
        Ok(())
    }

    fn node(&mut self, name: &str) -> Result<()> {
        self.named.push(self.builder.node_in_document(name)?);
        self.builder.other_bytes += size_of::<NodeId>();
        while self.eat(":")? {
            let (offset, port) = (self.tokens.offset, self.name()?);
            let whole = format!("{name}:{port}");
            if self.is_strict
                || !COMPASS_POINTS.contains(&&*port)
                || self.builder.find(&whole).is_some()
            {
                self.first_port.get_or_insert((offset, whole));
            }
        }
        Ok(())
    }

    fn node_attributes(&mut self, nodes: Range<usize>) -> Result<()> {
        for (key, value) in self.attributes()? {
            if key == "style" && value.contains("invis") {
                let cause =
                    "is an invisible node a position? Delete it, or remove its `style=invis`";
                return Err(Error::input(cause));
            }
            self.has_ports |= key == "label" && value.contains('<');
            for &id in &self.named[nodes.clone()] {
                self.builder.step()?;
                self.aliases.note(id, &key, &value.replace("\\\\", "\\"), self.builder);
            }
        }
        Ok(())
    }

    fn edge_style(&mut self) -> Result<EdgeStyle> {
        let mut style = self.style;
        self.attributes()?.iter().for_each(|(key, value)| style.set(key, value));
        Ok(style)
    }

    fn attributes(&mut self) -> Result<Attributes<'a>> {
        let mut attributes = Vec::new();
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name()?;
                self.expect("=")?;
                let value = self.name()?;
                // Of a key that is given again, the last value counts.
                if READ_ATTRIBUTES.contains(&&*key) {
                    attributes.retain(|(own, _)| *own != key);
                    attributes.push((key, value));
                }
                if !self.eat(",")? {
                    self.eat(";")?;
                }
            }
        }
        Ok(attributes)
    }
}
