//! Pictures of tables.

use super::{Database, Export, Job};
use crate::base::error::{Error, Result};
use crate::notation::Bound;
use crate::picture::Picture;
use crate::theory::Play;

/// More points than this would take too long to walk.
const MOST_POINTS: u64 = 1 << 32;

impl Database {
    /// Draws a table. Without a view, it draws the game's usual picture.
    ///
    /// ```
    /// use nimbase::{Database, Export, Job};
    ///
    /// let mut export = Export::new("grundy".parse()?);
    /// export.to = Some(export.ruleset.bound("500")?);
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let database = Database::at(folder.path().join("games.db"));
    /// # database.build(&[], &mut Job::default())?;
    /// assert!(database.plot(&export, &mut Job::default())?.to_svg().starts_with("<svg"));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`export`](Self::export), and [`Error::Input`] if the table has no picture.
    pub fn plot(&self, export: &Export, job: &mut Job<'_>) -> Result<Picture> {
        if export.play == Play::Misere {
            return Err(Error::input("the tables of misère play have no pictures"));
        }
        let export = &Export { ruleset: self.look_up(&export.ruleset)?, ..*export };
        let mut rows = self.export(export)?;
        rows.selection.view =
            export.view.unwrap_or(export.ruleset.exporter()?.default_plot(rows.selection.to));
        if matches!(rows.selection.to, Bound::Heap(last) if last.0 >= MOST_POINTS) {
            return Err(Error::with_example(
                "a plot goes to heap 2^32-1 at most",
                "option `to=1e7`",
            ));
        }
        let picture = rows.run(job.budget(), job, |ruleset, context| {
            ruleset.exporter()?.plot(&rows.selection, context)
        })?;
        picture.ok_or_else(|| {
            let (view, to) = (rows.selection.view.name(), rows.selection.to);
            let cause = format!("there is no picture of the {view} of {} to {to}", export.ruleset);
            Error::input(cause)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::Heap;

    #[test]
    fn a_misere_table_is_refused_and_not_drawn_as_in_normal_play() {
        let folder = tempfile::tempdir().unwrap();
        let (database, job) = (Database::at(folder.path().join("games.db")), &mut Job::default());
        database.create(job).unwrap();
        let normal =
            Export { to: Some(Bound::Heap(Heap(20))), ..Export::new("kayles".parse().unwrap()) };
        assert!(database.plot(&normal, job).is_ok());
        let misere = Export { play: Play::Misere, ..normal };
        assert!(matches!(database.plot(&misere, job), Err(Error::Input(_))));
    }
}
