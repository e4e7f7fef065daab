//! Which table to export, and how far.

use std::sync::OnceLock;

use super::{TableRows, misere};
use crate::base::error::{Error, Result};
use crate::base::text::joined;
use crate::database::Database;
use crate::games::Ruleset;
use crate::games::traits::{Selection, View};
use crate::notation::{Bound, Measure};
use crate::store::DatabaseList;
use crate::tables::{FindTables, layout_of};
use crate::theory::{Heap, Kind, Play};

/// A table to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The game.
    pub ruleset: Ruleset,
    /// Which table; by default the game's main one.
    pub view: Option<View>,
    /// The first heap, in a heap game; by default 0.
    pub from: Option<Heap>,
    /// How far to go; by default as far as is stored.
    pub to: Option<Bound>,
    /// Misère play has its own views: P-positions, which is the default, genus and quotient.
    pub play: Play,
}

impl Export {
    fn chosen_view(&self) -> Result<View> {
        let ruleset = &self.ruleset;
        let views: Vec<View> = match self.play {
            Play::Normal => ruleset.exporter()?.views().iter().map(|spec| spec.view).collect(),
            Play::Misere => ruleset.check_misere_tables().map(|()| misere::VIEWS.to_vec())?,
        };
        let view = self.view.unwrap_or(views[0]);
        if views.contains(&view) {
            return Ok(view);
        }
        let (name, names) = (view.name(), joined(views.iter().map(|view| view.name()), ", "));
        Err(Error::input(match (self.play, view) {
            (Play::Normal, View::Genus | View::Quotient) => {
                format!("the table `{name}` is for misère play; add option `misere`")
            }
            (Play::Normal, _) => format!("{ruleset} has no table `{name}`; it has {names}"),
            (Play::Misere, _) => format!("misère play has no table `{name}`; it has {names}"),
        }))
    }

    /// All that is stored of the game's main table.
    pub fn new(ruleset: Ruleset) -> Self {
        Self { ruleset, view: None, from: None, to: None, play: Play::Normal }
    }
}

impl Database {
    /// Prepares to export a table. What the files do not hold will be computed, but not stored.
    ///
    /// ```
    /// use nimbase::{Build, Database, Export, ExportFormat, Job, View};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("grundy", "10")?], &mut Job::default())?;
    ///
    /// let mut export = Export::new("grundy".parse()?);
    /// export.view = Some(View::PPositions);
    /// let mut csv = Vec::new();
    /// database.export(&export)?.write(ExportFormat::Csv, &mut csv, &mut Job::default())?;
    /// assert_eq!(csv, b"heap\n0\n1\n2\n4\n7\n10\n");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the game has no such table, or if the bound is needed and missing.
    pub fn export(&self, export: &Export) -> Result<TableRows> {
        let export = &Export { ruleset: self.look_up(&export.ruleset)?, ..*export };
        let (files, ruleset) = (self.files()?, &export.ruleset);
        let (view, play) = (export.chosen_view()?, export.play);
        if export.from.is_some() && !ruleset.has_sequence() {
            return Err(Error::input("option `from` is for heap games only"));
        }
        let to = match export.to {
            Some(to) => ruleset.check_bound(to)?,
            None if play == Play::Misere => stored_bound(&files, ruleset, Kind::MisereQuotient)?,
            None => stored_bound(&files, ruleset, ruleset.view(view).kind)?,
        };
        let selection = Selection { view, from: export.from.unwrap_or_default(), to };
        if matches!(to, Bound::Heap(last) if last < selection.from) {
            let cause = format!("option `from={}` is past the last heap, {to}", selection.from);
            return Err(Error::input(cause));
        }
        let row_memory = ruleset.exporter()?.row_memory(&selection)?;
        let columns =
            if row_memory.0 > 0 { OnceLock::new() } else { columns(ruleset, &selection)?.into() };
        let (database, ruleset) = (self.clone(), ruleset.clone());
        Ok(TableRows { database, files, ruleset, play, selection, row_memory, columns })
    }
}

/// The bounds that the files reach, none of which holds another.
pub fn stored_bounds(files: &DatabaseList, ruleset: &Ruleset, kind: Kind) -> Result<Vec<Bound>> {
    let measure = ruleset.measure()?;
    if measure == Measure::Whole {
        return Ok(vec![Bound::Whole]);
    }
    let mut bounds: Vec<Bound> = Vec::new();
    if let Some(layout) = layout_of(ruleset, kind) {
        for store in files.files() {
            // Saved searches have no bound of this measure, and no rows to export.
            let stored = layout.tables_in(store)?.into_iter().map(|stored| stored.table.bound);
            for bound in stored.filter(|bound| bound.measure() == measure) {
                if !bounds.iter().any(|larger| larger.holds(bound)) {
                    bounds.retain(|&smaller| !bound.holds(smaller));
                    bounds.push(bound);
                }
            }
        }
    }
    Ok(bounds)
}

/// How far the files reach, if that is one bound.
fn stored_bound(files: &DatabaseList, ruleset: &Ruleset, kind: Kind) -> Result<Bound> {
    let cause = match &stored_bounds(files, ruleset, kind)?[..] {
        [bound] => return Ok(*bound),
        [] => {
            format!("no such table of {ruleset} is stored, so option `to` must say how far to go")
        }
        several => {
            format!("the boxes {} are stored, so option `to` must say which", joined(several, ", "))
        }
    };
    Err(Error::with_example(cause, &ruleset.measure()?.example()))
}

/// The names of all columns, and how many of them, from the first, identify a row.
pub fn columns(ruleset: &Ruleset, selection: &Selection) -> Result<(Vec<String>, usize)> {
    let others: &[&str] = match selection.view {
        View::Histogram => return Ok((vec!["value".into(), "count".into()], 1)),
        View::Values | View::Records => &["value"],
        View::Outcomes => &["outcome"],
        View::Genus => &["value", "misere_value", "genus"],
        View::Quotient => &["element", "outcome"],
        View::PPositions | View::Openings => &[],
    };
    let mut names = ruleset.exporter()?.key_columns(selection)?;
    let keys = names.len();
    names.extend(others.iter().copied().map(String::from));
    Ok((names, keys))
}
