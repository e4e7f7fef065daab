//! Reading a table that someone sent: a b-file, or CSV with or without a header.

use std::collections::VecDeque;
use std::path::Path;

use bytesize::ByteSize;

use super::field::{Field, Texts};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::{counted, joined};
use crate::input::cells::{BadRow, before_comment, is_comment, is_empty_row, split};
use crate::input::{LineNumber, Lines};
use crate::notation::spreadsheet::{Commas, csv_text, is_delimiter_hint, refuse_doubtful_numbers};
use crate::notation::{Cell, is_space, parse_number};

/// Lines of title and header that may stand above the data.
const LEADING_LINES: usize = 21;
/// Line breaks that the quoted cells of one row may hold.
const BREAKS_IN_ROW: usize = 50;

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Delimiter(char),
    Spaces,
}

impl Separator {
    fn of(line: &str) -> Self {
        let splits = |&mark: &char| matches!(split(line, mark), Ok(cells) if cells.len() > 1);
        // A tab may also be the space of a b-file, and then spaces may stand for it further on.
        let is_bfile = line.split(is_space).all(|word| word.chars().all(|c| c.is_ascii_digit()));
        let delimiter = ['\t', ';', ','].into_iter().find(splits).filter(|_| !is_bfile);
        delimiter.map_or(Self::Spaces, Self::Delimiter)
    }

    fn cells(self, line: &str) -> Result<Vec<String>, BadRow> {
        let (line, delimiter) = match self {
            Self::Delimiter(delimiter) => (line.to_owned(), delimiter),
            Self::Spaces => (line.replace(is_space, " "), ' '),
        };
        let is_kept = |cell: &String| self != Self::Spaces || !cell.is_empty();
        let cells = split(before_comment(&line), delimiter)?;
        Ok(cells.into_iter().map(|cell| cell.text.into_owned()).filter(is_kept).collect())
    }
}

/// A file whose title and header have been read.
pub struct SentFile {
    lines: Lines<'static>,
    ahead: VecDeque<(LineNumber, String)>,
    separator: Separator,
    /// The names of the columns in lower case, if it has a header.
    pub header: Option<Vec<String>>,
    /// The columns that have something in the header or in the first row.
    pub filled: Vec<usize>,
}

/// The wanted columns of every row.
pub struct SentRows {
    pub fields: Vec<Field>,
    pub lines: Vec<LineNumber>,
    pub texts: Texts,
}

impl SentRows {
    /// Turns rows of an index and a term into rows of a key and that term.
    pub fn replace_indices(&mut self, key_of: impl Fn(u64) -> Option<Vec<u64>>) {
        let pairs = std::mem::take(&mut self.fields);
        for &[index, term] in pairs.as_chunks::<2>().0 {
            let key = index.number().and_then(&key_of).expect("every index has a key");
            for number in key {
                self.fields.push(self.texts.field(Cell::Number(number)));
            }
            self.fields.push(term);
        }
    }
}

impl SentFile {
    /// The header is a line with the name of the table's first column, or else the line above the
    /// first row of numbers.
    pub fn open(
        path: &Path,
        first_name: &str,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Self> {
        let (lines, ahead) = (Lines::open(path, u64::MAX)?.within(budget), VecDeque::new());
        let mut file =
            Self { lines, ahead, separator: Separator::Spaces, header: None, filled: vec![] };
        let mut leading: Vec<(LineNumber, String)> = Vec::new();
        let cells = |line: &str, separator: Separator| separator.cells(line).unwrap_or_default();
        let first_row = loop {
            let line = file.next_line()?.filter(|_| leading.len() <= LEADING_LINES);
            let Some((number, line)) = line else {
                let cause =
                    format!("no row of numbers was found, and no header with `{first_name}`");
                return Err(Error::input(cause).at(file.lines.name().display()));
            };
            file.separator = Separator::of(before_comment(&line));
            let own = cells(&line, file.separator);
            if own.iter().any(|cell| cell.eq_ignore_ascii_case(first_name))
                && (file.separator != Separator::Spaces || own.len() <= 2)
            {
                // A header of one column shows no delimiter, and its rows may hold spaces.
                if own.len() == 1 {
                    file.separator = Separator::Delimiter(',');
                }
                file.refuse_rows_among(&leading, own.len())?;
                file.header = Some(own.clone());
                break own;
            }
            if own
                .iter()
                .find(|cell| !cell.is_empty())
                .is_some_and(|cell| parse_number(cell).is_ok())
            {
                let is_header =
                    |(_, above): &mut (_, String)| cells(above, file.separator).len() == own.len();
                file.refuse_rows_among(&leading, own.len())?;
                file.header =
                    leading.pop_if(is_header).map(|(_, above)| cells(&above, file.separator));
                file.ahead.push_back((number, line));
                break own;
            }
            leading.push((number, line));
        };
        file.header.iter_mut().flatten().for_each(|name| *name = name.to_lowercase());
        let named = file.header.as_ref().unwrap_or(&first_row);
        file.filled = (0..named.len()).filter(|&place| !named[place].is_empty()).collect();
        leading.retain(|(_, line)| !is_delimiter_hint(line));
        if !leading.is_empty() {
            let lines = joined(leading.iter().map(|(number, _)| number), ", ");
            progress.note(&format!("read as a title above the table: line {lines}"));
        }
        Ok(file)
    }

    /// A line with the cells of a row and a number among them is never passed over as a title.
    fn refuse_rows_among(&self, leading: &[(LineNumber, String)], width: usize) -> Result<()> {
        let is_row = |cells: Vec<String>| {
            cells.len() == width && cells.iter().any(|cell| parse_number(cell).is_ok())
        };
        let row = leading.iter().find(|(_, line)| self.separator.cells(line).is_ok_and(is_row));
        let cause =
            "is this a title or a row? Put `# ` before a title, and a header above the rows";
        row.map_or(Ok(()), |&(line, _)| Err(Error::input(cause).at(self.lines.place(line))))
    }

    pub fn name(&self) -> &Path {
        self.lines.name()
    }

    /// The next line that is neither empty nor a comment.
    fn next_line(&mut self) -> Result<Option<(LineNumber, String)>> {
        while let Some((number, text)) = self.next_raw_line()? {
            if !is_empty_row(&text) && (!is_comment(&text) || self.could_be_row(&text)) {
                return Ok(Some((number, text)));
            }
        }
        Ok(None)
    }

    /// Whether a line like `#N/A,3` has all the cells of a row, and so must not pass as a comment.
    fn could_be_row(&self, line: &str) -> bool {
        let has_all_cells =
            |cells: Vec<String>| cells.len() > 1 && cells.len() >= self.filled.len();
        !self.filled.is_empty()
            && self.separator != Separator::Spaces
            && !line.trim_start().trim_start_matches('#').starts_with(is_space)
            && self.separator.cells(line).is_ok_and(has_all_cells)
    }

    fn next_raw_line(&mut self) -> Result<Option<(LineNumber, String)>> {
        if let Some(line) = self.ahead.pop_front() {
            return Ok(Some(line));
        }
        let Some(line) = self.lines.next(&mut || Ok(()))? else { return Ok(None) };
        let text = line.text.map_err(|error| error.at(self.lines.place(line.number)))?;
        Ok(Some((line.number, text)))
    }

    /// Reads the columns at these places. The first `numeric` of them must hold numbers.
    pub fn read(mut self, places: &[usize], numeric: usize, budget: &Budget) -> Result<SentRows> {
        let mut rows = SentRows { fields: Vec::new(), lines: Vec::new(), texts: Texts::default() };
        while let Some((number, line)) = self.next_line()? {
            let cells = self.cells(line);
            cells
                .and_then(|cells| self.push(&cells, places, numeric, &mut rows))
                .map_err(|error| error.at(self.lines.place(number)))?;
            rows.lines.push(number);
            budget.check_at(rows.lines.len() as u64)?;
            // The comparison adds a place in the sorted order and a mark to each row.
            let bytes = size_of_val(&rows.fields[..]) + 17 * rows.lines.len() + rows.texts.bytes;
            budget.fits(ByteSize(bytes as u64))?;
        }
        if rows.lines.is_empty() {
            return Err(Error::input("the file has no rows").at(self.name().display()));
        }
        Ok(rows)
    }

    fn cells(&mut self, mut row: String) -> Result<Vec<String>> {
        for _ in 0..=BREAKS_IN_ROW {
            match self.separator.cells(&row) {
                Err(BadRow::OpenQuote) => {}
                cells => return Ok(cells?),
            }
            let Some((_, more)) = self.next_raw_line()? else { break };
            row = format!("{row}\n{more}");
        }
        Err(BadRow::OpenQuote.into())
    }

    fn push(
        &self,
        cells: &[String],
        places: &[usize],
        numeric: usize,
        rows: &mut SentRows,
    ) -> Result<()> {
        let width = self.filled.last().map_or(0, |last| last + 1);
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if used > width || places.iter().any(|&place| place >= cells.len()) {
            return Err(Error::input(format!(
                "the row has {}, not {width}",
                counted(used as u64, "cell")
            )));
        }
        for (column, &place) in places.iter().enumerate() {
            let cell = self.value(&cells[place], column < numeric)?;
            rows.fields.push(rows.texts.field(cell));
        }
        Ok(())
    }

    fn value<'a>(&self, text: &'a str, is_numeric: bool) -> Result<Cell<'a>> {
        if is_numeric && text.is_empty() {
            return Err(Error::input("a cell is empty, where a number must stand"));
        }
        if is_numeric {
            refuse_doubtful_numbers(text, Commas::DecimalMarks)?;
            return parse_number(text).map(Cell::Number);
        }
        // An export puts an apostrophe before a name that a spreadsheet would run as a formula.
        let unguarded = text
            .strip_prefix('\'')
            .filter(|rest| csv_text(rest).trim_start_matches('"').starts_with('\''));
        Ok(Cell::Text(unguarded.unwrap_or(text)))
    }
}
