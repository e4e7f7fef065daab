//! The formats of graph files.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use self::EdgeFormat::{Adjacency, Counted, Csv, Dot, GraphMl, Json, Pairs};
use crate::base::error::{Error, Result};
use crate::base::text::{joined, quoted};

/// How a file lists a graph's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeFormat {
    /// Rows of `from,to`, perhaps under a header and beside other columns.
    Csv,
    /// `from to` on each line. Weights and attributes after them are ignored.
    Pairs,
    /// A line `n m`, then m pairs of the nodes 1 to n, or 0 to n-1.
    Counted,
    /// On each line a node, perhaps a colon, then the nodes that it has edges to.
    Adjacency,
    /// Graphviz's DOT language.
    Dot,
    /// GraphML.
    GraphMl,
    /// A list of edges, as in the node-link form of networkx, or an object from each node to a list of nodes.
    Json,
}

impl EdgeFormat {
    pub(crate) const ALL: [Self; 7] = [Csv, Pairs, Counted, Adjacency, Dot, GraphMl, Json];

    pub(crate) fn name(self) -> &'static str {
        ["csv", "pairs", "counted", "adjacency", "dot", "graphml", "json"][self as usize]
    }

    /// The format that a file's extension stands for.
    pub(super) fn of_path(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("adjlist") => Self::Adjacency,
            Some("dot" | "gv") => Self::Dot,
            Some("graphml") => Self::GraphMl,
            Some("json") => Self::Json,
            // These have lines of two words that are no edges.
            Some("lgl" | "tgf") => {
                return Err(Error::input("LGL and TGF are not read; use GraphML"));
            }
            _ => Self::Csv,
        })
    }

    /// How a message tells the user to choose this format.
    pub(super) fn choice(self) -> String {
        format!("option `edges-format={self}`")
    }
}

impl fmt::Display for EdgeFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for EdgeFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|format| name.eq_ignore_ascii_case(format.name()));
        found.ok_or_else(|| {
            let known = joined(Self::ALL, ", ");
            Error::input(format!("{} is none of the formats {known}", quoted(name)))
        })
    }
}
