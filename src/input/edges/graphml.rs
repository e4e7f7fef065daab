//! GraphML, as networkx, igraph, Gephi and yEd write it.
//!
//! The parser knows only XML's five own entities, so no other is expanded and no file is fetched.

use std::borrow::Cow;
use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::aliases::{self, Aliases};
use super::{Direction, DocumentError, EdgeListBuilder, line_at, too_deep};
use crate::base::error::{Error, Result};
use crate::base::limits::NESTING;
use crate::base::text::{quoted, shortened};
use crate::theory::NodeId;

/// An element that is open.
#[derive(Clone, Copy)]
enum Scope {
    Root,
    /// A graph or an edge of it, with the direction of edges that state none.
    Graph(Direction),
    Node(Direction, NodeId),
    /// The `name` or the `label` of a node.
    Alias(NodeId, &'static str),
    /// Data for other programs, whose elements may have any name.
    Ignored,
}

struct Parser<'a> {
    builder: &'a mut EdgeListBuilder,
    open: Vec<Scope>,
    /// The default direction of the outermost graph, once that has been opened.
    outermost: Option<Direction>,
    /// The keys that stand for `name` or `label`, by their ids.
    alias_keys: HashMap<String, &'static str>,
    aliases: Aliases,
    /// The text so far of the alias that is open.
    alias: String,
}

pub fn read(text: &str, builder: &mut EdgeListBuilder) -> Result<(), DocumentError> {
    let mut reader = Reader::from_str(text);
    let (open, alias_keys, aliases, alias) = Default::default();
    let mut parser = Parser { builder, open, outermost: None, alias_keys, aliases, alias };
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(bad_xml);
        match event.and_then(|event| parser.take(&event)) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => return Err((line_at(text, offset), error)),
        }
    }
}

fn bad_xml(error: impl std::fmt::Display) -> Error {
    Error::input(format!("this is not valid XML: {}", shortened(&error.to_string(), 200)))
}

impl Parser<'_> {
    /// Gives whether the file goes on.
    fn take(&mut self, event: &Event<'_>) -> Result<bool> {
        self.builder.step()?;
        let is_in_alias = matches!(self.open.last(), Some(Scope::Alias(..)));
        match event {
            Event::Start(_) if self.open.len() == NESTING => return Err(too_deep()),
            Event::Start(element) => {
                let scope = self.element(element)?;
                self.open.push(scope);
            }
            Event::Empty(element) => _ = self.element(element)?,
            Event::End(_) => {
                if let Some(Scope::Alias(id, key)) = self.open.pop() {
                    self.aliases.note(id, key, &std::mem::take(&mut self.alias), self.builder);
                }
            }
            Event::Text(text) if is_in_alias => self.alias += text,
            Event::CData(text) if is_in_alias => self.alias += text,
            Event::GeneralRef(entity) if is_in_alias => {
                self.alias +=
                    &quick_xml::escape::unescape(&format!("&{};", &**entity)).map_err(bad_xml)?;
            }
            Event::Eof if !self.open.is_empty() => return Err(Error::input("the file is cut off")),
            Event::Eof => {
                let direction =
                    self.outermost.ok_or_else(|| Error::input("the file has no <graph>"))?;
                if self.builder.list().sources.is_empty() {
                    self.builder.note_direction(direction);
                }
                std::mem::take(&mut self.aliases).apply(Some("n"), self.builder)?;
                return Ok(false);
            }
            _ => {}
        }
        Ok(true)
    }

    fn element(&mut self, element: &BytesStart<'_>) -> Result<Scope> {
        let name = element.local_name();
        Ok(match (self.open.last().copied(), name.as_ref()) {
            (None, "graphml") => Scope::Root,
            (None, other) => {
                return Err(Error::input(format!("{} is not GraphML's root", quoted(other))));
            }
            (Some(Scope::Root), "graph") => {
                let direction = direction(element, "edgedefault", Direction::Unstated)?;
                if self.outermost.replace(direction).is_some() {
                    return Err(Error::input("the file has more than one graph"));
                }
                Scope::Graph(direction)
            }
            (Some(Scope::Root), "key") => {
                let name = attribute(element, "attr.name")?.unwrap_or_default().to_lowercase();
                if let Some(key) = aliases::KEYS.into_iter().find(|&key| key == name) {
                    self.alias_keys.insert(required(element, "id")?.into(), key);
                }
                Scope::Ignored
            }
            (Some(Scope::Node(_, id)), "data") => {
                let key = self.alias_keys.get(&*attribute(element, "key")?.unwrap_or_default());
                key.map_or(Scope::Ignored, |key| Scope::Alias(id, key))
            }
            (Some(Scope::Graph(outer) | Scope::Node(outer, _)), "graph") => {
                Scope::Graph(direction(element, "edgedefault", outer)?)
            }
            (Some(Scope::Graph(default)), "node") => {
                let id = self.builder.node_in_document(&required(element, "id")?)?;
                self.builder.declare_once(id)?;
                Scope::Node(default, id)
            }
            (Some(scope @ Scope::Graph(default)), "edge") => {
                let from = self.builder.node_in_document(&required(element, "source")?)?;
                let to = self.builder.node_in_document(&required(element, "target")?)?;
                self.builder.edge(from, &[to])?;
                self.builder.note_direction(direction(element, "directed", default)?);
                scope
            }
            (Some(Scope::Ignored), _) => Scope::Ignored,
            (_, other @ ("hyperedge" | "locator" | "node" | "edge")) => {
                return Err(Error::input(format!("<{other}> cannot be read here")));
            }
            _ => Scope::Ignored,
        })
    }
}

/// The direction that an attribute states, or else the default.
fn direction(element: &BytesStart<'_>, name: &str, default: Direction) -> Result<Direction> {
    let Some(value) = attribute(element, name)? else { return Ok(default) };
    match Direction::of_attribute("directed", value.trim()) {
        Direction::Unstated => Err(Error::input(format!("`{name}` cannot be {}", quoted(&value)))),
        stated => Ok(stated),
    }
}

fn required<'a>(element: &'a BytesStart<'_>, name: &str) -> Result<Cow<'a, str>> {
    attribute(element, name)?.ok_or_else(|| {
        Error::input(format!("the <{}> has no `{name}`", element.local_name().as_ref()))
    })
}

fn attribute<'a>(element: &'a BytesStart<'_>, name: &str) -> Result<Option<Cow<'a, str>>> {
    let Some(found) = element.try_get_attribute(name).map_err(bad_xml)? else { return Ok(None) };
    found.normalized_value(XmlVersion::Implicit1_0).map(Some).map_err(|_| {
        Error::input(format!(
            "{} has an entity, and only XML's own are expanded; write `&amp;` for an `&`",
            quoted(&found.value)
        ))
    })
}
