//! The operations on a database's files. Rulesets and bounds come as the program would read them.

use std::path::PathBuf;

use nimbase::{
    Build, Database, Depth, EdgeFile, Export, ExportFormat, GraphBuilder, Heap, Import, Outcome,
    Pack, Remove, Ruleset, Sample, View,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{argument, bad_input, choice, exception, guarded};
use crate::explore::{Allowance, Explorer, StateId};
use crate::job::Options;
use crate::reports::{Compared, Contents, Picture, Table, Verdict, summary_row, tables};
use crate::solver::play;
use crate::{rows, sql};

/// The keys of a dict that selects a table.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Selection<'py> {
    ruleset: String,
    table: Option<Bound<'py, PyAny>>,
    start: Option<Bound<'py, PyAny>>,
    to: Option<String>,
    misere: bool,
}

impl Selection<'_> {
    fn export(&self) -> PyResult<Export> {
        let mut export = Export::new(self.ruleset.parse().map_err(exception)?);
        let views: Vec<_> = View::ALL.iter().map(|&view| (view.name(), view)).collect();
        export.view =
            self.table.as_ref().map(|table| choice("table", table, &views)).transpose()?;
        let start = self.start.as_ref().map(|start| argument(start, "`start` must be a heap"));
        export.from = start.transpose()?.map(Heap);
        export.to =
            self.to.as_ref().map(|to| export.ruleset.bound(to)).transpose().map_err(exception)?;
        export.play = play(self.misere);
        Ok(export)
    }
}

/// A dict with the text of a rule, or with the path of its file.
#[derive(FromPyObject)]
enum Clauses {
    Text {
        #[pyo3(item)]
        text: String,
    },
    File {
        #[pyo3(item)]
        path: PathBuf,
    },
}

#[pyclass(frozen, module = "nimbase._native")]
pub struct Files(pub Database);

#[pymethods]
impl Files {
    #[new]
    fn new(path: Option<PathBuf>, also: Vec<PathBuf>) -> Self {
        let main = path.map_or_else(Database::from_environment, Database::at);
        Self(also.into_iter().fold(main, Database::also).also_from_environment())
    }

    fn path(&self) -> Option<PathBuf> {
        self.0.path()
    }

    fn create(&self, py: Python<'_>, options: &Options) -> PyResult<()> {
        options.run(py, |job| self.0.create(job))
    }

    fn info(&self, py: Python<'_>, options: &Options) -> PyResult<Contents> {
        options.run(py, |_| self.0.info().map(Contents::from))
    }

    /// Gives the tables, and a message for each game of a survey that failed.
    fn build(
        &self,
        py: Python<'_>,
        patterns: Vec<String>,
        to: Option<String>,
        flags: (bool, bool, bool),
        options: &Options,
    ) -> PyResult<(Vec<Table>, Vec<String>)> {
        let (values, misere, replace) = flags;
        options.run(py, |job| {
            let mut builds = Vec::new();
            for ruleset in Ruleset::matching_any(&patterns)? {
                let to = to.as_ref().map_or(Ok(nimbase::Bound::Whole), |to| ruleset.bound(to))?;
                let mut build = Build::of(ruleset, to);
                (build.values, build.play, build.replace) = (values, play(misere), replace);
                builds.push(build);
            }
            let (built, failed) = if builds.len() == 1 {
                (self.0.build(&builds, job)?, Vec::new())
            } else {
                self.0.survey(&builds, job).map(|survey| (survey.built, survey.failed))?
            };
            let failed = failed.iter().map(|(ruleset, error)| format!("{ruleset}: {error}"));
            Ok((tables(built.into_iter().map(|built| built.table)), failed.collect()))
        })
    }

    fn define(
        &self,
        py: Python<'_>,
        name: &str,
        clauses: Clauses,
        replace: bool,
        options: &Options,
    ) -> PyResult<Table> {
        options.run(py, |job| {
            let name: Ruleset = name.parse()?;
            let rule = match &clauses {
                Clauses::Text { text } => name.defined_as(text)?,
                Clauses::File { path } => name.defined_in(path, job)?,
            };
            Ok(self.0.define(&rule, replace, job)?.table.into())
        })
    }

    fn load_graph(
        &self,
        ruleset: &str,
        path: PathBuf,
        format: &Bound<'_, PyAny>,
        flags: (bool, bool),
        options: &Options,
    ) -> PyResult<Table> {
        let (cycles, replace) = flags;
        let mut edges = EdgeFile::new(path);
        let name: Option<String> = argument(format, "`format` must be the name of a format")?;
        edges.format = name.map(|name| name.parse()).transpose().map_err(exception)?;
        edges.cycles = cycles;
        options.run(format.py(), |job| {
            let graph = Import::read(&ruleset.parse()?, &edges, job)?;
            Ok(self.0.import(graph, replace, job)?.table.into())
        })
    }

    /// `game` has the roots, the function that gives the moves, and the one that names a state.
    fn build_graph(
        &self,
        ruleset: &str,
        game: [Bound<'_, PyAny>; 3],
        flags: (bool, bool),
        options: &Options,
    ) -> PyResult<Table> {
        let (cycles, replace) = flags;
        let ([roots, moves, name], ruleset) = (game, ruleset.parse().map_err(exception)?);
        let (py, mut explorer) = (roots.py(), Explorer::new(moves, cycles)?);
        let mut allowance = Allowance::new(options.time_limit(), options.limits().memory);
        guarded(|| explorer.explore(&roots, &mut allowance))?;
        let names = node_names(&explorer, &name)?;
        options.run(py, |job| {
            let (mut graph, lists) = (GraphBuilder::new(job), explorer.explored.lists());
            graph.allow_cycles(cycles);
            names.iter().try_for_each(|name| graph.add_node(name))?;
            for (from, name) in (0..).map(StateId).zip(&names) {
                for parts in lists.moves(from) {
                    let to: Vec<&String> = parts.iter().map(|part| &names[part.index()]).collect();
                    graph.add_move(name, &to)?;
                }
            }
            let solved = graph.solve(&ruleset, job)?;
            Ok(self.0.import(solved, replace, job)?.table.into())
        })
    }

    /// The table's columns, by name. With `last_only`, there is only the last.
    fn columns<'py>(
        &self,
        py: Python<'py>,
        selection: Selection<'_>,
        last_only: bool,
        options: &Options,
    ) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
        let (export, most_bytes) = (selection.export()?, options.limits().memory);
        let columns = options.run(py, |job| {
            let table = self.0.export(&export)?;
            let is_sequence = table.columns().len() == 2 && table.columns()[0] == "heap";
            let first = usize::from(last_only && is_sequence);
            let columns = rows::read(&table, first, most_bytes, job)?;
            Ok(table.columns()[first..].iter().cloned().zip(columns).collect::<Vec<_>>())
        })?;
        columns.into_iter().map(|(name, column)| Ok((name, column.into_python(py)?))).collect()
    }

    fn export(
        &self,
        selection: Selection<'_>,
        path: PathBuf,
        format: &Bound<'_, PyAny>,
        width: &Bound<'_, PyAny>,
        options: &Options,
    ) -> PyResult<()> {
        let width = argument(width, "`width` must be a whole number from 1")?;
        let formats = [
            ("csv", Some(ExportFormat::Csv)),
            ("jsonl", Some(ExportFormat::JsonLines)),
            ("bfile", Some(ExportFormat::BFile { offset: None })),
            ("sqlite", None),
            ("text", Some(ExportFormat::Text { width })),
        ];
        let text_format = if format.is_none() {
            ExportFormat::named_by(&path).map_err(exception)?
        } else {
            choice("format", format, &formats)?
        };
        if width.is_some() && text_format != Some(ExportFormat::Text { width }) {
            return Err(bad_input("`width` needs format='text'"));
        }
        let export = selection.export()?;
        options.run(format.py(), |job| match text_format {
            Some(format) => self.0.export(&export)?.write_file(format, path, job),
            None => self.0.export(&export)?.write_sqlite(path, job),
        })
    }

    fn plot(
        &self,
        py: Python<'_>,
        selection: Selection<'_>,
        options: &Options,
    ) -> PyResult<Picture> {
        let export = selection.export()?;
        options.run(py, |job| self.0.plot(&export, job).map(Picture))
    }

    fn compare(
        &self,
        py: Python<'_>,
        selection: Selection<'_>,
        path: PathBuf,
        options: &Options,
    ) -> PyResult<Compared> {
        let export = selection.export()?;
        options.run(py, |job| self.0.compare(&export, path, job).map(Compared::from))
    }

    fn summary<'py>(
        &self,
        py: Python<'py>,
        patterns: Vec<String>,
        options: &Options,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let summaries =
            options.run(py, |job| self.0.summary(&Ruleset::matching_any(&patterns)?, job))?;
        summaries.iter().map(|summary| summary_row(py, summary)).collect()
    }

    /// `numbers` has how many heaps each position has, how many positions to draw, and the seed.
    fn sample(
        &self,
        ruleset: &str,
        to: &str,
        outcome: &Bound<'_, PyAny>,
        numbers: &Bound<'_, PyAny>,
        misere: bool,
        options: &Options,
    ) -> PyResult<Vec<String>> {
        let ruleset: Ruleset = ruleset.parse().map_err(exception)?;
        let mut sample = Sample::new(ruleset.clone(), ruleset.bound(to).map_err(exception)?);
        let outcomes = [("P", Outcome::P), ("N", Outcome::N)];
        sample.outcome =
            (!outcome.is_none()).then(|| choice("outcome", outcome, &outcomes)).transpose()?;
        (sample.heaps, sample.count, sample.seed) =
            argument(numbers, "`heaps`, `count` and `seed` must be whole numbers from 0")?;
        sample.play = play(misere);
        let drawn = options.run(outcome.py(), |job| self.0.sample(&sample, job))?;
        Ok(drawn.iter().map(ToString::to_string).collect())
    }

    /// `numbers` has the first and the last heap, and how many a sum has. It gives the won and the
    /// lost sums in hexadecimal, since Python refuses to read long decimals.
    fn count(
        &self,
        ruleset: &str,
        numbers: &Bound<'_, PyAny>,
        unordered: bool,
        options: &Options,
    ) -> PyResult<[String; 2]> {
        let (from, to, heaps): (u64, String, u64) =
            argument(numbers, "`start` and `heaps` must be whole numbers from 0")?;
        options.run(numbers.py(), |job| {
            let ruleset: Ruleset = ruleset.parse()?;
            let mut count = nimbase::Count::new(ruleset.clone(), ruleset.bound(&to)?, heaps);
            (count.from, count.unordered) = (nimbase::Heap(from), unordered);
            let counts = self.0.count(&count, job)?;
            Ok([counts.won, counts.lost].map(|count| format!("{count:x}")))
        })
    }

    fn sql(
        &self,
        statement: &Bound<'_, PyAny>,
        parameters: &Bound<'_, PyAny>,
        options: &Options,
    ) -> PyResult<sql::Selected> {
        let text: String = argument(statement, "a statement must be text")?;
        let must_be = "`parameters` must be a list or a dict of text, bytes, floats, None and 64-bit integers";
        let (parameters, memory) = (argument(parameters, must_be)?, options.limits().memory);
        options.run(statement.py(), |job| sql::select(&self.0, &text, &parameters, memory, job))
    }

    fn verify(
        &self,
        py: Python<'_>,
        deep: bool,
        expect: Option<PathBuf>,
        options: &Options,
    ) -> PyResult<Verdict> {
        let depth = if deep { Depth::Deep } else { Depth::Checksums };
        let report = options.run(py, |job| match expect {
            Some(digests) => self.0.verify_expecting(digests, depth, job),
            None => self.0.verify(depth, job),
        });
        report.map(Verdict::from)
    }

    /// `credit` has the title, the author, the licence and the citation.
    fn pack(
        &self,
        output: PathBuf,
        names: Vec<String>,
        to: Option<String>,
        credit: &Bound<'_, PyAny>,
        options: &Options,
    ) -> PyResult<Vec<Table>> {
        let mut pack = Pack::default();
        let about = &mut pack.about;
        (about.title, about.author, about.license, about.citation) =
            argument(credit, "`title`, `author`, `license` and `citation` must be text")?;
        options.run(credit.py(), |job| {
            pack.rulesets = Ruleset::matching_any(&names)?;
            pack.to = pack
                .rulesets
                .first()
                .zip(to)
                .map(|(ruleset, to)| ruleset.bound(&to))
                .transpose()?;
            self.0.pack(&pack, output, job).map(tables)
        })
    }

    fn merge(
        &self,
        py: Python<'_>,
        files: Vec<PathBuf>,
        options: &Options,
    ) -> PyResult<Vec<Table>> {
        options.run(py, |job| self.0.merge(&files, job).map(tables))
    }

    fn remove(
        &self,
        py: Python<'_>,
        ruleset: String,
        kind: Option<String>,
        to: Option<String>,
        options: &Options,
    ) -> PyResult<Vec<Table>> {
        let mut remove = Remove::new(ruleset);
        (remove.kind, remove.to) = (kind, to);
        options.run(py, |job| Ok(tables(self.0.remove(&remove, job)?.tables)))
    }
}

/// The name of each state. Two states with one name would become one node, so that is refused.
fn node_names(explorer: &Explorer, name: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let (py, mut names) = (name.py(), Vec::new());
    let owners = PyDict::new(py);
    for state in &explorer.states {
        let text = name.call1((state,))?;
        names.push(argument(&text, "the name of a state must be text")?);
        if let Some(other) = owners.get_item(&text)? {
            let state = state.bind(py);
            return Err(bad_input(format!(
                "the states {other:?} and {state:?} are both named {text:?}; pass node_name=repr"
            )));
        }
        owners.set_item(text, state)?;
        py.check_signals()?;
    }
    Ok(names)
}
