//! Pairing a table's rows with those of a file, whatever their order.

use std::ops::Range;

use super::field::Field;
use super::file::SentRows;
use super::{Comparison, Difference, TableRows};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::text::joined;
use crate::games::traits::View;
use crate::notation::Cell;

pub struct Matching<'a> {
    sent: SentRows,
    view: View,
    names: Vec<&'a str>,
    /// The index of the table's first row, if the file is the b-file of a list.
    first_index: Option<u64>,
    /// How many columns, from the first, identify a row.
    key_columns: usize,
    /// The file's rows by their keys, and equal ones by their lines.
    sorted: Vec<usize>,
    /// For each of those, whether the table has its key.
    is_met: Vec<bool>,
    /// Where in `sorted` the next row of the table probably is.
    next: usize,
    /// The table's current row, and how many came before it.
    row: Vec<Field>,
    rows_read: u64,
    found: Comparison,
    first_key: Vec<Field>,
}

impl<'a> Matching<'a> {
    /// With `is_indexed`, each of the file's rows ends with its index in the list.
    pub fn new(sent: SentRows, table: &'a TableRows, is_indexed: bool) -> Self {
        let columns = table.columns().iter().map(String::as_str);
        let names: Vec<_> = columns.chain(is_indexed.then_some("index")).collect();
        let mut indices = sent.fields.iter().skip(1).step_by(2);
        let first_index = is_indexed.then(|| indices.all(|&index| index != Field::ZERO).into());
        let (key_columns, count) = (table.key_columns(), sent.lines.len());
        let mut sorted: Vec<usize> = (0..count).collect();
        sorted.sort_unstable_by_key(|&row| (&sent.fields[row * names.len()..][..key_columns], row));
        Self {
            sent,
            view: table.selection.view,
            names,
            first_index,
            key_columns,
            sorted,
            is_met: vec![false; count],
            next: 0,
            row: Vec::new(),
            rows_read: 0,
            found: Comparison::default(),
            first_key: Vec::new(),
        }
    }

    fn sent_row(&self, place: usize) -> &[Field] {
        &self.sent.fields[self.sorted[place] * self.names.len()..][..self.names.len()]
    }

    fn key(&self, place: usize) -> &[Field] {
        &self.sent_row(place)[..self.key_columns]
    }

    fn numbers_in_key(&self, place: usize) -> Vec<u64> {
        self.key(place).iter().filter_map(|field| field.number()).collect()
    }

    /// The numbers in the key of each of the file's rows, ascending.
    pub fn keys(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        (0..self.sorted.len()).map(|place| self.numbers_in_key(place))
    }

    /// A list says something by leaving a row out, and a table with a row for everything does not.
    pub fn may_skip_rows(&self) -> bool {
        self.names.len() > self.key_columns
            && self.first_index.is_none()
            && !matches!(self.view, View::Records | View::Histogram)
    }

    /// The places of the file's rows that start with these fields.
    fn starting_with(&self, start: &[Field]) -> Range<usize> {
        let (width, count) = (self.names.len(), self.sorted.len());
        let is_before = |row: &usize| &self.sent.fields[row * width..][..start.len()] < start;
        let is_next = (self.next == 0 || is_before(&self.sorted[self.next - 1]))
            && self.sorted.get(self.next).is_none_or(|row| !is_before(row));
        let first = if is_next { self.next } else { self.sorted.partition_point(is_before) };
        first
            ..first + (first..count).take_while(|&place| self.key(place).starts_with(start)).count()
    }

    /// Takes the next row of the table.
    pub fn meet(&mut self, cells: &[Cell<'_>], budget: &Budget) -> Result<()> {
        self.rows_read += 1;
        budget.check_at(self.rows_read)?;
        let mut row = std::mem::take(&mut self.row);
        row.clear();
        let index = self.first_index.map(|first| Cell::Number(first + self.rows_read - 1));
        row.extend(cells.iter().copied().chain(index).map(|cell| self.sent.texts.field(cell)));
        let places = self.starting_with(&row[..self.key_columns]);
        self.next = places.end;
        if places.is_empty() && self.is_expected(&row[..self.key_columns]) {
            self.differ(None, Some(&row));
        }
        for place in places {
            self.is_met[place] = true;
            if self.sent_row(place) != row {
                self.differ(Some(place), Some(&row));
            }
        }
        self.row = row;
        Ok(())
    }

    /// Whether the file should have listed the row with this key.
    fn is_expected(&self, key: &[Field]) -> bool {
        let is_listed = |start: &[Field]| !self.starting_with(start).is_empty();
        let is_in_range = (self.key(0)..=self.key(self.sorted.len() - 1)).contains(&key);
        match *key {
            _ if self.may_skip_rows() => false,
            // The file chooses the boards, and must have all the openings of each.
            [rows, columns, ..] if self.view == View::Openings => is_listed(&[rows, columns]),
            // Names have no order, and a histogram has no part.
            [only] if only.number().is_none() || self.view == View::Histogram => true,
            // A list of pairs may give each in one order only.
            [one, other] if is_listed(&[other, one]) => false,
            _ => is_in_range,
        }
    }

    /// Counts the rows that the table does not have. `is_reached` says whether it would have.
    pub fn finish(mut self, is_reached: impl Fn(&[u64]) -> bool) -> Comparison {
        for place in 0..self.sorted.len() {
            if self.is_met[place] {
                continue;
            }
            if !is_reached(&self.numbers_in_key(place)) {
                self.found.unreached += 1;
            } else if self.view != View::Histogram || self.sent_row(place)[1] != Field::ZERO {
                self.differ(Some(place), None);
            }
        }
        self.found.compared = self.sorted.len() as u64 - self.found.unreached;
        self.found
    }

    /// Records a difference between the file's row at a place and a row of the table.
    fn differ(&mut self, place: Option<usize>, in_table: Option<&[Field]>) {
        self.found.differences += 1;
        let in_file = place.map(|place| self.sent_row(place));
        let Some(key) = in_file.or(in_table).map(|row| &row[..self.key_columns]) else { return };
        if self.found.first.is_some() && *key >= *self.first_key {
            return;
        }
        let words = |fields: &[Field], first: usize| {
            let named = |(name, &field)| format!("{name} {}", self.sent.texts.show(field));
            joined(self.names[first..].iter().zip(fields).map(named), ", ").to_string()
        };
        let rest = |row: &[Field]| words(&row[self.key_columns..], self.key_columns);
        let first = Difference {
            line: place.map(|place| self.sent.lines[self.sorted[place]]),
            row: words(key, 0),
            in_file: in_file.map(rest),
            in_table: in_table.map(rest),
        };
        (self.first_key, self.found.first) = (key.to_vec(), Some(first));
    }
}
