//! Finding a table's columns in a file: by their names, and otherwise by their order.

use super::file::SentFile;
use super::smallest_bound;
use crate::base::error::{Error, Result};
use crate::base::text::joined;
use crate::database::{Database, Export, Job, TableRows};
use crate::notation::Measure;

/// Where a file has the columns of a table.
pub enum Places {
    /// The place of each column.
    Columns(Vec<usize>),
    /// It is a b-file whose index stands for all the key columns.
    IndexAndTerm([usize; 2]),
    /// It is the b-file of a list, whose index says where in the list each term stands.
    TermAndIndex([usize; 2]),
}

impl Database {
    /// A part of the table that has the file's columns, and where the file has them.
    pub(super) fn match_columns(
        &self,
        table: &Export,
        file: &SentFile,
        job: &mut Job<'_>,
    ) -> Result<(TableRows, Places)> {
        let measure = table.ruleset.measure()?;
        // The number of columns may depend on the rows of the box.
        let most_rows = if measure == Measure::Box { file.filled.len().min(1000) } else { 1 };
        let parts = || {
            (1..=most_rows as u64)
                .rev()
                .map(|rows| self.part(table, None, smallest_bound(measure, rows)))
        };
        let header = file.header.as_deref().unwrap_or_default();
        let place_of = |name: &String| header.iter().position(|own| own == name);
        for part in parts() {
            let part = part?;
            if let Some(places) = part.columns().iter().map(place_of).collect::<Option<Vec<_>>>() {
                let is_repeated = |&&place: &&usize| header[place + 1..].contains(&header[place]);
                if let Some(&place) = places.iter().find(is_repeated) {
                    let cause = format!("the header has two columns named `{}`", header[place]);
                    return Err(Error::input(cause).at(file.name().display()));
                }
                return Ok((part, Places::Columns(places)));
            }
        }
        for part in parts() {
            let part = part?;
            let names = part.columns();
            let mut unnamed: Vec<usize> = file.filled.clone();
            unnamed.retain(|&place| header.get(place).is_none_or(|own| !names.contains(own)));
            if let ([_], &[index, term]) = (names, &unnamed[..])
                && table.ruleset.view(part.selection.view).is_sequence
            {
                return Ok((part, Places::TermAndIndex([term, index])));
            }
            let mut unnamed = unnamed.into_iter();
            let places = names.iter().map(|name| place_of(name).or_else(|| unnamed.next()));
            if let Some(places) = places.collect::<Option<Vec<_>>>().filter(|_| unnamed.len() == 0)
            {
                if !header.is_empty() {
                    let own = joined(places.iter().map(|&place| &header[place]), ", ");
                    job.progress
                        .note(&format!("the columns {own} were read as {}", names.join(", ")));
                }
                return Ok((part, Places::Columns(places)));
            }
        }
        let part = self.part(table, None, smallest_bound(measure, 1))?;
        let names_a_key =
            part.columns()[..part.key_columns()].iter().any(|name| header.contains(name));
        if let [index, term] = file.filled[..]
            && !names_a_key
            && table.ruleset.exporter()?.key_of_term(part.selection.view, 0).is_some()
        {
            return Ok((part, Places::IndexAndTerm([index, term])));
        }
        let cause = format!(
            "the file does not have the columns of the table `{}`, which are {}; name them in a header, or \
             choose another with option `table`",
            part.selection.view.name(),
            part.columns().join(", "),
        );
        Err(Error::input(cause).at(file.name().display()))
    }
}
