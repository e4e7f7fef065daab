//! JSON: a list of edges, alone or in an object, or an object from each node to a list of nodes.
//!
//! Values stay slices of the text until they are needed. A tree would take many times the memory of
//! the graph, and would lose how a number was written.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::aliases::{self, Aliases};
use super::doubts::HEADERS;
use super::{Direction, DocumentError, EdgeListBuilder, line_at, too_deep};
use crate::error::{Error, Result};
use crate::limits::{NAME_BYTES, NESTING};
use crate::text::{LARGEST_JSON_NUMBER, quoted, shortened};
use crate::theory::NodeId;

const EXAMPLE: &str = r#"{"a": ["b", "c"], "b": ["c"]}, or {"edges": [{"from": "a", "to": "b"}]}"#;
/// Rough bytes for holding one item of a list or an object.
const ITEM_BYTES: usize = 32;

/// The entries of an object in their order, with any that repeat a key.
#[derive(Default)]
struct Object<'a>(Vec<(String, &'a RawValue)>);

struct Reader<'a, 'b> {
    builder: &'b mut EdgeListBuilder,
    /// The value that is being read, for the line of a message.
    current: &'a str,
    /// Where the nodes are keys, the keys that read as numbers or truth values.
    keys: HashSet<String>,
    /// The first list that was read as the name of a node.
    first_list: Option<&'a str>,
}

pub fn read(text: &str, builder: &mut EdgeListBuilder) -> Result<(), DocumentError> {
    let text = without_python_floats(text);
    let root: &RawValue = serde_json::from_str(&text).map_err(|error| {
        let cause = format!("{} at column {}", cause_of(&error), error.column());
        (error.line() as u64, Error::with_example(cause, EXAMPLE))
    })?;
    builder.other_bytes += ITEM_BYTES * text.matches(',').count();
    let mut reader =
        Reader { builder, current: root.get(), keys: HashSet::new(), first_list: None };
    let read = reader.graph(root);
    read.map_err(|error| {
        (line_at(&text, reader.current.as_ptr().addr() - text.as_ptr().addr()), error)
    })
}

/// Puts `null` for the `NaN` and `Infinity` that Python writes, and that JSON does not have.
fn without_python_floats(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let mut in_string = false;
    let pieces = text.split_inclusive('"').map(|piece| {
        let before_quote = piece.strip_suffix('"').unwrap_or(piece);
        let backslashes = before_quote.len() - before_quote.trim_end_matches('\\').len();
        let was_in_string = in_string;
        in_string ^= backslashes.is_multiple_of(2);
        if was_in_string {
            return Cow::from(piece);
        }
        piece.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null").into()
    });
    pieces.collect::<String>().into()
}

fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    shortened(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause), 200).into()
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::with_example(cause_of(&error), EXAMPLE))
}

/// The first character in a list; `None` if the value is no list.
fn start_of_list(value: &RawValue) -> Option<char> {
    value.get().strip_prefix('[')?.trim_start().chars().next()
}

impl<'a> Reader<'a, '_> {
    fn graph(&mut self, root: &'a RawValue) -> Result<()> {
        self.builder.check_limits()?;
        if start_of_list(root).is_some() {
            return self.edges(root, false);
        }
        let object: Object<'a> = parse(root)?;
        let nodes = object.find(&["nodes", "states", "vertices"]);
        let nodes = nodes.filter(|nodes| start_of_list(nodes).is_some());
        let mut lists = object.0.iter().filter(|(key, value)| match start_of_list(value) {
            Some('{') if starts_with_edge(value) => true,
            Some(start) if key == "edges" || key == "links" => nodes.is_some() || start == '[',
            _ => false,
        });
        let Some(&(_, edges)) = lists.next() else { return self.adjacency(&object) };
        if let Some((key, _)) = lists.next() {
            return Err(Error::input(format!(
                "{} is a second list of edges; keep one",
                quoted(key)
            )));
        }
        self.note_direction(&object);
        // The nodes are read first, wherever they stand, so that every edge can be checked.
        let mut aliases = Aliases::default();
        for node in nodes.map_or(Ok(Vec::new()), parse)? {
            self.listed_node(node, &mut aliases)?;
        }
        self.edges(edges, nodes.is_some())?;
        aliases.apply(None, self.builder)
    }

    fn note_direction(&mut self, object: &Object<'_>) {
        for (key, value) in &object.0 {
            if !HEADERS.as_flattened().iter().any(|end| end.eq_ignore_ascii_case(key)) {
                self.builder
                    .note_direction(Direction::of_attribute(key, value.get().trim_matches('"')));
            }
        }
    }

    /// An object with an `id` or a `name`, or only a name.
    fn listed_node(&mut self, node: &'a RawValue, aliases: &mut Aliases) -> Result<()> {
        self.current = node.get();
        let object: Object<'a> =
            if node.get().starts_with('{') { parse(node)? } else { Object::default() };
        let id = self.node(object.find(&["id", "name"]).unwrap_or(node))?;
        for key in aliases::KEYS {
            if let Some(Ok(alias)) = object.find(&[key]).map(|value| self.name(value)) {
                aliases.note(id, key, &alias, self.builder);
            }
        }
        self.builder.declare_once(id)
    }

    fn edges(&mut self, list: &'a RawValue, has_node_list: bool) -> Result<()> {
        self.current = list.get();
        for edge in parse::<Vec<&RawValue>>(list)? {
            self.current = edge.get();
            let ends = if start_of_list(edge).is_some() {
                match parse::<Vec<&RawValue>>(edge)?[..] {
                    [from, to] => Some([from, to]),
                    [from, to, data] if data.get().starts_with('{') => Some([from, to]),
                    _ => None,
                }
            } else {
                let object: Object<'a> = parse(edge)?;
                self.note_direction(&object);
                object.ends()
            };
            let not_an_edge = || Error::with_example("an edge needs its two ends", EXAMPLE);
            let [from, to] = ends.ok_or_else(not_an_edge)?;
            let from = self.end_of_edge(from, has_node_list)?;
            if to.get() == "null" {
                self.builder.declare(from);
            } else {
                let to = self.end_of_edge(to, has_node_list)?;
                self.builder.edge(from, &[to])?;
            }
        }
        self.check_tuples()
    }

    fn end_of_edge(&mut self, value: &'a RawValue, must_be_listed: bool) -> Result<NodeId> {
        let id = self.node(value)?;
        if must_be_listed && !self.builder.list().declared[id.index()] {
            return Err(Error::input(format!("{} is not among the nodes", quoted(value.get()))));
        }
        Ok(id)
    }

    fn adjacency(&mut self, object: &Object<'a>) -> Result<()> {
        let length = |list| parse::<Vec<&RawValue>>(list).map_or(0, |items| items.len());
        if object.ends().is_some_and(|[from, to]| length(from) == length(to)) {
            let cause = "are these keys nodes, or the columns of a table? Write a list of edges";
            return Err(Error::with_example(cause, EXAMPLE));
        }
        let is_value = |key: &&String| key.parse::<f64>().is_ok() || key.parse::<bool>().is_ok();
        self.keys = object.0.iter().map(|(key, _)| key).filter(is_value).cloned().collect();
        for (key, list) in &object.0 {
            self.current = list.get();
            let from = self.builder.node_in_document(key)?;
            self.builder.declare_once(from)?;
            for item in parse::<Vec<&RawValue>>(list)? {
                let to = self.node(item)?;
                self.builder.edge(from, &[to])?;
            }
        }
        self.check_tuples()
    }

    /// Lists that are only ever moved to are more likely sums, pairs or weighted moves than nodes.
    fn check_tuples(&mut self) -> Result<()> {
        let list = self.builder.list();
        let is_tuple = |&id: &NodeId| list.names.get(id).starts_with('(');
        let declared =
            (0..).map(NodeId).zip(&list.declared).filter(|(_, is_declared)| **is_declared);
        let mut known = declared.map(|(id, _)| id).chain(list.sources.iter().copied());
        match self.first_list {
            Some(value) if !known.any(|id| is_tuple(&id)) => {
                self.current = value;
                Err(Error::with_example("is this list one node? Write a name as a string", EXAMPLE))
            }
            _ => Ok(()),
        }
    }

    fn node(&mut self, value: &'a RawValue) -> Result<NodeId> {
        self.current = value.get();
        let name = self.name(value)?;
        let id = self.builder.node_in_document(&name)?;
        if start_of_list(value).is_some() {
            self.first_list.get_or_insert(value.get());
        }
        if self.builder.is_spelled_both_ways(id, value.get().starts_with('"')) {
            return Err(Error::input(format!(
                "{} is written both with and without quotes; write one node in one way, and give \
                two nodes two names",
                quoted(&name)
            )));
        }
        Ok(id)
    }

    fn name(&self, value: &RawValue) -> Result<String> {
        let written = value.get();
        let whole = match written.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() <= LARGEST_JSON_NUMBER as f64 => {
                number.to_string()
            }
            _ if written.starts_with('"') => return parse(value),
            _ if written == "null" => return Err(Error::input("`null` and `NaN` are no nodes")),
            _ => python_repr(value, 0)?,
        };
        // A key is always a string, so Python writes the node 1.0 as "1.0" there.
        let as_key =
            [written, &whole, &format!("{whole}.0")].into_iter().find_map(|key| self.keys.get(key));
        Ok(as_key.cloned().unwrap_or(whole))
    }
}

/// A list is named `(0, 'a')`, as networkx names a tuple in every other format.
fn python_repr(value: &RawValue, depth: usize) -> Result<String> {
    Ok(match value.get() {
        _ if depth > NESTING => return Err(too_deep()),
        "true" => "True".into(),
        "false" => "False".into(),
        "null" => "None".into(),
        text if text.starts_with('"') => match parse::<String>(value)?.replace('\\', "\\\\") {
            text if text.contains('\'') && !text.contains('"') => format!("\"{text}\""),
            text => format!("'{}'", text.replace('\'', "\\'")),
        },
        text if text.starts_with(['[', '{']) => {
            let items: Vec<&RawValue> = parse(value)?;
            let parts = items.iter().take(NAME_BYTES).map(|item| python_repr(item, depth + 1));
            let parts = parts.collect::<Result<Vec<_>>>()?.join(", ");
            format!("({parts}{})", if items.len() == 1 { "," } else { "" })
        }
        number => number.into(),
    })
}

fn starts_with_edge(list: &RawValue) -> bool {
    let mut items = serde_json::Deserializer::from_str(&list.get()[1..]);
    Object::deserialize(&mut items).is_ok_and(|first| first.ends().is_some())
}

impl<'a> Object<'a> {
    /// The value of the first of these keys that the object has.
    fn find(&self, keys: &[&str]) -> Option<&'a RawValue> {
        let entry = |key: &&str| self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
        keys.iter().find_map(entry).map(|&(_, value)| value)
    }

    fn ends(&self) -> Option<[&'a RawValue; 2]> {
        HEADERS.iter().find_map(|&[from, to]| Some([self.find(&[from])?, self.find(&[to])?]))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
