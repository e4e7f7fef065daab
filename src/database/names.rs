//! Rules that have a name in the database.

use std::path::Path;

use super::{Build, BuildReport, Database, Job};
use crate::base::error::{Error, Result};
use crate::base::limits::RULE_BYTES;
use crate::games::Ruleset;
use crate::input::Lines;
use crate::tables::{Builder, Built, DefinitionLayout};

impl Ruleset {
    /// The rule that has this name, such as `rule(half)`, and the clauses of the text. A build of it
    /// stores the name too.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job, Nimber, Query, Ruleset};
    ///
    /// let half = "rule(half)".parse::<Ruleset>()?.defined_as("n -> n - k for k in 1..n/2")?;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::of(half.clone(), half.bound("100")?)], &mut Job::default())?;
    ///
    /// let report = database.tablebase()?.report("rule(half):6,9".parse()?, &Query::default())?;
    /// assert_eq!(report.answer.value, Some(Nimber(1)));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the ruleset is no such name, or if the text has a mistake.
    pub fn defined_as(&self, text: &str) -> Result<Self> {
        DefinitionLayout::new(self).ok_or_else(not_a_name)?.defined_as(text)
    }

    /// Like [`defined_as`](Self::defined_as), with the text of a file. The path `-` is standard input.
    ///
    /// # Errors
    ///
    /// Those of `defined_as`, and [`Error::Io`] if the file cannot be read.
    pub fn defined_in(&self, path: impl AsRef<Path>, job: &Job<'_>) -> Result<Self> {
        DefinitionLayout::new(self).ok_or_else(not_a_name)?;
        // In UTF-16, a text takes up to twice its bytes.
        let mut lines =
            Lines::open(path.as_ref(), 2 * RULE_BYTES as u64 + 2)?.within(&job.budget());
        let mut text = String::new();
        while let Some(line) = lines.next(&mut || Ok(()))? {
            text += &line.text.map_err(|error| error.at(lines.place(line.number)))?;
            text.push('\n');
        }
        self.defined_as(&text).map_err(|error| error.at(lines.name().display()))
    }
}

/// Stores the ruleset's name, if it is a rule that has one.
pub(super) fn store_name(ruleset: &Ruleset, builder: &mut Builder<'_>) -> Result<Option<Built>> {
    DefinitionLayout::new(ruleset).map(|layout| layout.store(ruleset, builder)).transpose()
}

fn not_a_name() -> Error {
    Error::with_example("option `define` needs a name for the rule", "'rule(half)'")
}

impl Database {
    /// Stores the name of a rule that is [defined](Ruleset::defined_as), and builds no table. With
    /// `replace`, it takes the place of a different rule of that name.
    ///
    /// # Errors
    ///
    /// [`Error::Conflict`] if the name is taken and `replace` is false.
    pub fn define(&self, rule: &Ruleset, replace: bool, job: &mut Job<'_>) -> Result<BuildReport> {
        DefinitionLayout::new(rule).ok_or_else(not_a_name)?;
        self.write(&job.budget(), &mut *job.progress, |builder| {
            builder.replace = replace;
            BuildReport::new(store_name(rule, builder)?.ok_or_else(not_a_name)?, None)
        })
    }

    /// The builds with the clauses of the rules that they name.
    pub(super) fn look_up_builds(&self, builds: &[Build]) -> Result<Vec<Build>> {
        builds
            .iter()
            .map(|build| Ok(Build { ruleset: self.look_up(&build.ruleset)?, ..*build }))
            .collect()
    }

    /// The ruleset with its clauses, if it is only the name of a rule.
    pub(crate) fn look_up(&self, ruleset: &Ruleset) -> Result<Ruleset> {
        DefinitionLayout::with_clauses(ruleset, || self.files())
    }
}
