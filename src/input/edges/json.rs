//! JSON: a list of edges, alone or in an object, or an object from each node to a list of nodes.
//!
//! Values stay slices of the text until they are needed. A tree would take many times the memory of
//! the graph, and would lose how a number was written.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use bytesize::ByteSize;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::aliases::{self, Aliases};
use super::doubts::HEADERS;
use super::{Direction, DocumentError, EdgeListBuilder, line_at, too_deep};
use crate::base::error::{Error, Result};
use crate::base::limits::{NAME_BYTES, NESTING};
use crate::base::text::{LARGEST_JSON_NUMBER, quoted, shortened};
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
    has_node_list: bool,
}

pub fn read(text: &str, builder: &mut EdgeListBuilder) -> Result<(), DocumentError> {
    let text = without_python_floats(text);
    let root: &RawValue = serde_json::from_str(&text).map_err(|error| {
        let cause = format!("{} at column {}", cause_of(&error), error.column());
        (error.line() as u64, Error::with_example(cause, EXAMPLE))
    })?;
    builder.other_bytes += ITEM_BYTES * text.matches(',').count();
    let mut reader = Reader { builder, current: &text, keys: HashSet::new(), has_node_list: false };
    let read = reader.graph(root);
    let offset = reader.current.as_ptr().addr() - text.as_ptr().addr();
    read.map_err(|error| (line_at(&text, offset), error))
}

/// Puts `null` for the `NaN` and `Infinity` that Python writes, and that JSON does not have.
fn without_python_floats(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut plain, mut in_string) = (String::new(), false);
    for piece in text.split_inclusive('"') {
        let nan = || piece.replace("Infinity", "NaN").replace("-NaN", "NaN");
        plain += &if in_string { piece.to_owned() } else { nan().replace("NaN", "null") };
        let backslashes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        in_string ^= backslashes.is_multiple_of(2);
    }
    plain.into()
}

fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    shortened(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause), 200).into()
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::with_example(cause_of(&error), EXAMPLE))
}

fn items(list: &RawValue) -> Result<Vec<&RawValue>> {
    parse(list)
}

/// The first character in a list; `None` if the value is no list.
fn start_of_list(value: &RawValue) -> Option<char> {
    value.get().strip_prefix('[')?.trim_start().chars().next()
}

impl<'a> Reader<'a, '_> {
    fn graph(&mut self, root: &'a RawValue) -> Result<()> {
        self.builder.budget().fits(ByteSize(self.builder.other_bytes as u64))?;
        if start_of_list(root).is_some() {
            return self.edges(root);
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
        if lists.next().is_some() {
            return Err(Error::input("the file has more than one list of edges; keep one"));
        }
        self.note_direction(&object);
        // The nodes are read first, wherever they stand, so that every edge can be checked.
        let mut aliases = Aliases::default();
        for node in nodes.map_or(Ok(Vec::new()), parse)? {
            self.listed_node(node, &mut aliases)?;
        }
        self.has_node_list = nodes.is_some();
        self.edges(edges)?;
        aliases.apply(None, self.builder)
    }

    fn note_direction(&mut self, object: &Object<'_>) {
        let is_end = |key| HEADERS.as_flattened().iter().any(|end| end.eq_ignore_ascii_case(key));
        for (key, value) in object.0.iter().filter(|(key, _)| !is_end(key)) {
            let stated = Direction::of_attribute(key, value.get().trim_matches('"'));
            self.builder.note_direction(stated);
        }
    }

    /// An object with an `id` or a `name`, or only a name.
    fn listed_node(&mut self, node: &'a RawValue, aliases: &mut Aliases) -> Result<()> {
        self.current = node.get();
        let object = if node.get().starts_with('{') { parse(node)? } else { Object::default() };
        let id = self.node(object.find(&["id", "name"]).unwrap_or(node))?;
        for key in aliases::KEYS {
            if let Some(Ok(alias)) = object.find(&[key]).map(|value| self.name(value)) {
                aliases.note(id, key, &alias, self.builder);
            }
        }
        self.builder.declare_once(id)
    }

    fn edges(&mut self, list: &'a RawValue) -> Result<()> {
        self.current = list.get();
        for edge in items(list)? {
            self.current = edge.get();
            let ends = if start_of_list(edge).is_some() {
                match items(edge)?[..] {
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
            let from = self.node(from)?;
            if to.get() == "null" { self.builder.declare(from) } else { self.edge(from, to)? }
        }
        Ok(())
    }

    fn edge(&mut self, from: NodeId, target: &'a RawValue) -> Result<()> {
        let to = self.node(target)?;
        // Unless tuples are known to be nodes, a list is more likely a sum or a weighted move.
        let has_tuples = self.has_node_list || self.builder.list().names.get(from).starts_with('(');
        if start_of_list(target).is_some() && !has_tuples {
            return Err(Error::input("is this list one node? Write a name as a string"));
        }
        self.builder.edge(from, &[to])
    }

    fn adjacency(&mut self, object: &Object<'a>) -> Result<()> {
        let length = |list| items(list).map_or(0, |items| items.len());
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
            items(list)?.into_iter().try_for_each(|item| self.edge(from, item))?;
        }
        Ok(())
    }

    fn node(&mut self, value: &'a RawValue) -> Result<NodeId> {
        self.current = value.get();
        let name = self.name(value)?;
        let id = self.builder.node_in_document(&name)?;
        let fault = if self.has_node_list && !self.builder.list().declared[id.index()] {
            "is not among the nodes"
        } else if self.builder.is_spelled_both_ways(id, value.get().starts_with('"')) {
            "stands with and without quotes; write one node in one way, and give two nodes two names"
        } else {
            return Ok(id);
        };
        Err(Error::input(format!("{} {fault}", quoted(&name))))
    }

    fn name(&self, value: &RawValue) -> Result<String> {
        let written = value.get();
        let whole = match written.parse::<f64>() {
            Ok(_) if !written.contains(['.', 'e', 'E']) => written.to_owned(),
            Ok(number) if number.fract() == 0.0 && number.abs() <= LARGEST_JSON_NUMBER as f64 => {
                number.to_string()
            }
            _ if written.starts_with('"') => return parse(value),
            _ if written == "null" => return Err(Error::input("`null` and `NaN` are no nodes")),
            _ => python_repr(value, 0)?,
        };
        // A key is always a string, so Python writes the node 1.0 as "1.0" there.
        let key = self.keys.get(written).or(self.keys.get(&whole));
        Ok(key.or_else(|| self.keys.get(&(whole.clone() + ".0"))).cloned().unwrap_or(whole))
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
            let items = items(value)?;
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
