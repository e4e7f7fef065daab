//! Games that are given as graphs, in a file or in memory.

use std::fmt;
use std::path::PathBuf;

use super::Job;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::EDGE_LIST_BYTES;
use crate::base::text::quoted;
use crate::games::Ruleset;
use crate::input::edges::{EdgeFormat, EdgeListBuilder, read_edges};
use crate::input::{Lines, title_note};
use crate::tables::{OwnFormat, Prepared, own_format};

/// A file that lists the edges of a graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeFile {
    /// The file, or `-` for standard input.
    pub path: PathBuf,
    /// Its format; by default the one that its extension stands for, or else CSV.
    pub format: Option<EdgeFormat>,
    /// Whether play may return to a node, so that endless play is a draw. By default it may not.
    pub cycles: bool,
}

impl EdgeFile {
    /// The file at this path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), format: None, cycles: false }
    }
}

/// A game that has been read and solved, and that [`Database::import`](crate::Database::import)
/// can store.
pub struct Import(pub(super) Prepared);

impl Import {
    /// Reads the graph of a ruleset such as `graph(fib)`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] names the line and the cause if the file is no graph or is ambiguous, and
    /// [`Error::Stopped`] a limit.
    pub fn read(ruleset: &Ruleset, edges: &EdgeFile, job: &mut Job<'_>) -> Result<Self> {
        let format = graph_format(ruleset)?;
        let (budget, lines) = (job.budget(), Lines::open(&edges.path, EDGE_LIST_BYTES)?);
        let file = lines.name().to_owned();
        let list = read_edges(lines, edges.format, &budget)?;
        if let Some(note) = title_note(&list.title) {
            job.progress.note(&note);
        }
        let prepared = format.prepare(list, edges.cycles, &budget, &mut *job.progress);
        prepared.map(Self).map_err(|error| error.at(file.display()))
    }
}

impl fmt::Debug for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Import").finish_non_exhaustive()
    }
}

fn graph_format(ruleset: &Ruleset) -> Result<&dyn OwnFormat> {
    if let Some(format) = own_format(ruleset).filter(|_| ruleset.has_stored_rules()) {
        return Ok(format);
    }
    Err(Error::input("only a graph, such as `graph(fib)`, is built from option `edges`"))
}

/// Collects a graph from nodes and moves that are given in memory. Names are kept exactly.
///
/// ```
/// use nimbase::{Database, GraphBuilder, Job, Nimber, Query};
///
/// let mut job = Job::default();
/// let mut graph = GraphBuilder::new(&job);
/// graph.add_move("start", &["left", "right"])?; // a move into a sum
/// graph.add_move("left", &["right"])?;
/// let solved = graph.solve(&"graph(demo)".parse()?, &mut job)?;
///
/// # let folder = tempfile::tempdir().unwrap();
/// let database = Database::at(folder.path().join("games.db"));
/// database.import(solved, false, &mut job)?;
/// let answer = database.tablebase()?.query(&"graph(demo):left".parse()?, &Query::default())?;
/// assert_eq!(answer.value, Some(Nimber(1)));
/// # Ok::<(), nimbase::Error>(())
/// ```
pub struct GraphBuilder {
    edges: EdgeListBuilder,
    budget: Budget,
    cycles: bool,
}

impl GraphBuilder {
    /// An empty graph. The job's limits hold from now until it is solved.
    pub fn new(job: &Job<'_>) -> Self {
        let budget = job.budget();
        Self { edges: EdgeListBuilder::new(&budget), budget, cycles: false }
    }

    /// Says whether play may return to a node, so that endless play is a draw. By default it may not.
    pub fn allow_cycles(&mut self, allowed: bool) {
        self.cycles = allowed;
    }

    /// Adds a node, unless it is there already. Only one that no move names needs this.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a name that is empty, too long or has a control character, and
    /// [`Error::Stopped`] at a limit.
    pub fn add_node(&mut self, name: &str) -> Result<()> {
        self.node(name).map(drop)
    }

    /// Adds a move to one node, or into the sum of several, and the nodes that are new.
    ///
    /// # Errors
    ///
    /// Those of [`add_node`](Self::add_node), and [`Error::Input`] if `to` is empty.
    pub fn add_move(&mut self, from: &str, to: &[impl AsRef<str>]) -> Result<()> {
        if to.is_empty() {
            let from = quoted(from);
            return Err(Error::input(format!("a move from {from} must lead to at least one node")));
        }
        let from = self.node(from)?;
        let to: Vec<_> = to.iter().map(|name| self.node(name.as_ref())).collect::<Result<_>>()?;
        self.edges.edge(from, &to)
    }

    /// Solves the graph as that of a ruleset such as `graph(fib)`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a graph without nodes or with a cycle that is not allowed, and
    /// [`Error::Stopped`] at a limit.
    pub fn solve(self, ruleset: &Ruleset, job: &mut Job<'_>) -> Result<Import> {
        let format = graph_format(ruleset)?;
        let list = self.edges.finish()?;
        if list.names.len() == 0 {
            return Err(Error::input("the graph has no nodes"));
        }
        format.prepare(list, self.cycles, &self.budget, &mut *job.progress).map(Import)
    }

    /// A program makes no typing mistakes, so each of its nodes counts as declared.
    fn node(&mut self, name: &str) -> Result<crate::theory::NodeId> {
        let id = self.edges.node(name)?;
        self.edges.declare(id);
        Ok(id)
    }
}

impl fmt::Debug for GraphBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphBuilder").field("cycles", &self.cycles).finish_non_exhaustive()
    }
}
