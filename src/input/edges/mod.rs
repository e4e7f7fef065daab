//! Graph files as tools and contests write them, read into named nodes and edges.
//!
//! Nothing here knows what game will be played on the graph.

mod aliases;
mod builder;
mod csv;
mod dot;
mod doubts;
mod format;
mod graphml;
mod json;
mod lookalike;
mod plain;
#[cfg(test)]
mod tests;
mod words;

pub use self::builder::EdgeListBuilder;
pub use self::format::EdgeFormat;
use super::rows::Rows;
use super::{LineNumber, Lines};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::notation::node_names::Names;
use crate::theory::NodeId;
use crate::theory::lists::Lists;

/// What a file says about the direction of its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// It does not say, as a plain list of pairs does not.
    #[default]
    Unstated,
    Directed,
    Undirected,
    /// It has edges of both kinds.
    Mixed,
}

impl Direction {
    /// What a column or a key says, such as Gephi's `Type` or networkx's `directed`.
    fn of_attribute(key: &str, value: &str) -> Self {
        match (&*key.to_ascii_lowercase(), &*value.to_ascii_lowercase()) {
            ("directed", "true" | "yes" | "1") | (_, "directed") => Self::Directed,
            ("directed", "false" | "no" | "0")
            | ("undirected" | "bidirectional", "true" | "yes" | "1")
            | (_, "undirected" | "bidirectional") => Self::Undirected,
            _ => Self::Unstated,
        }
    }
}

/// A graph as its file gives it.
#[derive(Debug, Default)]
pub struct EdgeList {
    /// In the order in which the file first names them.
    pub names: Names,
    /// For each node, whether the file lists it, rather than only naming it in an edge.
    pub declared: Vec<bool>,
    /// Where each edge starts, in the order of the file. An edge may be repeated.
    pub sources: Vec<NodeId>,
    /// Where each edge ends: at one node, or at the several of a sum `a + b`.
    pub targets: Lists<NodeId>,
    pub direction: Direction,
    /// The lines that were passed over as a title.
    pub title: Vec<LineNumber>,
}

impl EdgeList {
    /// Each edge's start and end.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, &[NodeId])> + Clone {
        self.sources.iter().enumerate().map(|(edge, &from)| (from, self.targets.get(edge)))
    }

    pub fn bytes(&self) -> usize {
        let per_edge = size_of_val(&self.sources[..]) + self.targets.bytes();
        self.names.bytes() + self.declared.len() + per_edge
    }
}

/// Reads a graph. Without a `format`, the file's extension chooses one, and a file that looks like
/// another format is refused.
pub fn read_edges(
    lines: Lines<'_>,
    format: Option<EdgeFormat>,
    budget: &Budget,
) -> Result<EdgeList> {
    let name = lines.name().to_owned();
    let (lines, mut builder) = (lines.within(budget), EdgeListBuilder::new(budget));
    match format.map_or_else(|| EdgeFormat::of_path(&name), Ok)? {
        EdgeFormat::Csv => csv::read(lines, format.is_some(), &mut builder),
        EdgeFormat::Pairs => plain::read_pairs(&mut Rows::new(lines, &[])?, &mut builder),
        EdgeFormat::Counted => plain::read_counted(&mut Rows::new(lines, &[])?, &mut builder),
        EdgeFormat::Adjacency => plain::read_adjacency(&mut Rows::new(lines, &[])?, &mut builder),
        EdgeFormat::Dot => read_document(lines, &mut builder, dot::read),
        EdgeFormat::GraphMl => read_document(lines, &mut builder, graphml::read),
        EdgeFormat::Json => read_document(lines, &mut builder, json::read),
    }?;
    let list = builder.finish().map_err(|error| error.at(name.display()))?;
    if list.names.len() == 0 {
        return Err(Error::with_example(format!("{} has no moves", name.display()), csv::EXAMPLE));
    }
    Ok(list)
}

/// An error in a document, and its line.
type DocumentError = (LineNumber, Error);

/// Reads a format in which lines mean nothing, and one may be of any length.
fn read_document(
    mut lines: Lines<'_>,
    builder: &mut EdgeListBuilder,
    read: fn(&str, &mut EdgeListBuilder) -> Result<(), DocumentError>,
) -> Result<()> {
    let mut bytes = lines.whole_bytes(builder.budget())?;
    if str::from_utf8(&bytes).is_err() && declares_latin1(&bytes) {
        bytes = bytes.into_iter().map(char::from).collect::<String>().into();
    }
    let text = lines.checked_text(bytes).map_err(|error| error.at(lines.name().display()))?;
    builder.other_bytes = text.len();
    read(&text, builder).map_err(|(line, error)| error.at(lines.place(line)))
}

/// Whether a document says, as DOT or XML does, that each of its bytes is a character of Latin-1.
fn declares_latin1(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_lowercase().replace(['-', '_'], "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|pair| {
        matches!(pair, ("charset" | "encoding", "latin1" | "l1" | "iso88591" | "isoir100"))
    })
}

/// The line on which a byte of the text stands.
fn line_at(text: &str, offset: usize) -> LineNumber {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let count = |ending: u8| before.iter().filter(|&&byte| byte == ending).count();
    1 + count(b'\n').max(count(b'\r')) as LineNumber
}

fn too_deep() -> Error {
    Error::input(format!(
        "the nesting is deeper than the limit of {}",
        crate::base::limits::NESTING
    ))
}
