//! A compact copy of all or part of a database.

use std::path::Path;

use super::{Database, Job, TableInfo};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::games::Ruleset;
use crate::notation::Bound;
use crate::store::{About, NewFile, Store, Table, WriteLock};
use crate::tables::catalogue::Listed;
use crate::tables::{Buildable, DefinitionLayout, FindTables, catalogue};
use crate::theory::Kind;

/// Which tables to pack. The default is all of them, whole.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pack {
    /// The games to copy; all, if this is empty.
    pub rulesets: Vec<Ruleset>,
    /// How far to copy each of those games.
    pub to: Option<Bound>,
    /// The credit. A field that is `None` stays as the file has it, and an empty text clears it.
    pub about: About,
}

impl Database {
    /// Writes a compact copy of the main file's tables to `output`, atomically, and lists them.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job, Pack};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// let build = Build::new("grundy", "1e4")?;
    /// database.build(&[build.clone()], &mut Job::default())?;
    ///
    /// let mut pack = Pack::default();
    /// pack.to = Some(build.ruleset.bound("100")?);
    /// pack.rulesets.push(build.ruleset);
    /// let packed = database.pack(&pack, folder.path().join("class.db"), &mut Job::default())?;
    /// assert_eq!(packed[0].entries, 101);
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if the file does not hold what is asked for, and [`Error::Database`] if
    /// that is damaged.
    pub fn pack(
        &self,
        pack: &Pack,
        output: impl AsRef<Path>,
        job: &mut Job<'_>,
    ) -> Result<Vec<TableInfo>> {
        let (budget, output) = (job.budget(), output.as_ref());
        self.check_output(output)?;
        let packed = catalogue::retry_if_changed(|| {
            let source = self.open_within(&budget)?;
            let tables = self.tables_to_pack(&source, pack, &mut *job.progress)?;
            let mut credit = source.credit()?;
            credit.replace(&pack.about);
            let lock = WriteLock::acquire(output, &budget, &mut *job.progress)?;
            Store::create(lock.database(), NewFile::Empty, &budget, |copy| {
                copy.write_credit(&credit)?;
                // Each block is read twice: to check its table, and to copy it.
                let blocks = 2 * source.count_blocks(tables.iter().map(Listed::table));
                source.report_reading("packing", blocks, &mut *job.progress, || {
                    tables.iter().try_for_each(|table| copy_within(table, pack.to, copy, &budget))
                })?;
                catalogue::all(copy)?.iter().map(TableInfo::of).collect()
            })
        });
        job.progress.end();
        packed
    }

    fn tables_to_pack(
        &self,
        source: &Store,
        pack: &Pack,
        progress: &mut dyn Progress,
    ) -> Result<Vec<Listed>> {
        if pack.rulesets.is_empty() {
            return match pack.to {
                Some(_) => Err(Error::input("a bound needs the ruleset that it is for")),
                None => source.report_structure_check(progress, || catalogue::checked(source)),
            };
        }
        let (mut rest, mut listed) = (catalogue::all(source)?, Vec::new());
        let mut distinct = indexmap::IndexMap::new();
        for ruleset in &pack.rulesets {
            if let Some(name) = DefinitionLayout::new(ruleset).map(|layout| layout.ruleset()) {
                listed.extend(rest.extract_if(.., |listed| listed.table().key.ruleset == name));
            }
            let ruleset = self.look_up(ruleset)?;
            distinct.insert(ruleset.canonical(), ruleset);
        }
        for (name, ruleset) in distinct {
            let to = pack.to.map(|to| ruleset.check_bound(to)).transpose()?;
            let tables: Vec<Listed> =
                rest.extract_if(.., |listed| listed.table().key.ruleset == name).collect();
            // Saved positions have no bound, but they cover none either.
            let covers =
                |table: &Table, to| table.key.kind() != Some(Kind::Positions) && table.holds(to);
            let is_name_enough = to.is_none() && DefinitionLayout::new(&ruleset).is_some();
            if !is_name_enough
                && !tables.iter().any(|listed| to.is_none_or(|to| covers(listed.table(), to)))
            {
                return Err(Self::not_held(source, &ruleset, to));
            }
            listed.extend(tables);
        }
        Ok(listed)
    }

    fn not_held(source: &Store, ruleset: &Ruleset, to: Option<Bound>) -> Error {
        let option = match to {
            Some(to) => format!("to={to}"),
            None if ruleset.has_stored_rules() => "edges=FILE".into(),
            None => "to=BOUND".into(),
        };
        let to = to.map_or_else(String::new, |to| format!(" to {to}"));
        Error::Unknown(format!(
            "{} does not hold {ruleset}{to}; a `build` of it with option `{option}` would store it",
            source.path().display()
        ))
    }
}

/// Copies a table, or its part within a bound.
fn copy_within(listed: &Listed, to: Option<Bound>, copy: &Store, budget: &Budget) -> Result<()> {
    listed.require_undamaged(budget)?;
    let own = listed.table().bound;
    let Some((layout, part)) = listed.layout.as_ref().zip(to.and_then(|to| own.overlap(to))) else {
        return listed.copy_to(copy, budget);
    };
    // Cut to one bound, a box can fall within another.
    if layout.holder(copy, part)?.is_some() {
        Ok(())
    } else if part == own {
        listed.copy_to(copy, budget)
    } else {
        layout.copy_part(&listed.stored, part, copy, budget)
    }
}
