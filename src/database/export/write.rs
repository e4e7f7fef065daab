//! Writing the rows of an export, as text or as an SQLite file.

use std::io::{BufWriter, Write};
use std::num::NonZeroU64;
use std::path::Path;

use super::TableRows;
use super::formats::{TextFormat, TextRows};
use crate::base::error::{Error, Result};
use crate::base::text::extension;
use crate::database::Job;
use crate::games::traits::{Rows, Selection};
use crate::notation::Cell;
use crate::store::atomic_file::AtomicFile;
use crate::store::{Credit, PlainRows};
use crate::theory::Play;

/// A way to write rows as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Comma-separated values under a header.
    Csv,
    /// One JSON object a line.
    JsonLines,
    /// An OEIS b-file.
    BFile {
        /// The first index of a list, by default 1. A table of values has its own indices.
        offset: Option<u64>,
    },
    /// The values of a heap game alone, in aligned rows.
    Text {
        /// The values in a row; by default one period, or else 20.
        width: Option<NonZeroU64>,
    },
}

/// The extensions of formats that `export` does not write.
const OTHER_FORMATS: &str = "arrow bin dot dta duckdb feather gif graphml gv h5 hdf5 htm html jpeg \
    jpg json mat md npy npz ods orc parquet pdf pickle pkl png rdata rds sql svg tab tex toml tsv \
    xls xlsb xlsm xlsx xml yaml yml";

impl ExportFormat {
    /// The format that a file's name stands for; `None` for SQLite. It refuses any other format.
    #[doc(hidden)]
    pub fn named_by(path: &Path) -> Result<Option<Self>> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_oeis_name = stem.strip_prefix(['b', 'B']).is_some_and(|number| {
            number.len() >= 6 && number.bytes().take(6).all(|byte| byte.is_ascii_digit())
        });
        Ok(Some(match &extension(path)[..] {
            "jsonl" | "ndjson" => Self::JsonLines,
            "bfile" => Self::BFile { offset: None },
            "txt" | "" if is_oeis_name => Self::BFile { offset: None },
            "sqlite" | "sqlite3" | "db" => return Ok(None),
            other if OTHER_FORMATS.split(' ').any(|format| format == other) => {
                let cause = format!("export cannot write .{other} files; choose a format");
                return Err(Error::with_example(
                    cause,
                    "table.csv, table.jsonl or option `format=jsonl`",
                ));
            }
            _ => Self::Csv,
        }))
    }
}

impl TableRows {
    /// Writes the rows as text.
    ///
    /// # Errors
    ///
    /// Those of [`for_each`](Self::for_each), and [`Error::Input`] for a b-file of no sequence.
    pub fn write(&self, format: ExportFormat, out: impl Write, job: &mut Job<'_>) -> Result<()> {
        self.check_row_memory(job)?;
        let text_format = match format {
            ExportFormat::Csv => TextFormat::Csv,
            ExportFormat::JsonLines => TextFormat::JsonLines,
            ExportFormat::BFile { offset } => self.b_file_format(offset)?,
            ExportFormat::Text { width } => return self.write_grid(width, out, job),
        };
        let mut rows = TextRows::new(out, text_format, self.columns().to_vec());
        let mut push = |cells: &[Cell<'_>]| rows.push(cells).map_err(Error::io("the output"));
        match format {
            ExportFormat::BFile { .. } => self.for_each_term(job, &mut push)?,
            _ => self.for_each(job, push)?,
        }
        rows.finish().map_err(Error::io("the output"))
    }

    /// Visits the rows in the order of the table's b-file.
    pub(crate) fn for_each_term(&self, job: &mut Job<'_>, visit: Rows<'_>) -> Result<()> {
        match self.play {
            Play::Normal => self.stream(job, visit, |ruleset, context, rows| {
                ruleset.exporter()?.terms(&self.selection, context, rows)
            }),
            Play::Misere => self.for_each(job, visit),
        }
    }

    /// Writes the rows to a text file, atomically, and never over one of the databases.
    ///
    /// # Errors
    ///
    /// Those of [`write`](Self::write), and those of writing the file.
    pub fn write_file(
        &self,
        format: ExportFormat,
        path: impl AsRef<Path>,
        job: &mut Job<'_>,
    ) -> Result<()> {
        self.check_row_memory(job)?;
        self.database.check_export_output(path.as_ref())?;
        let file = AtomicFile::create(path.as_ref())?;
        self.write(format, BufWriter::new(file.file()), job)?;
        file.commit()
    }

    /// Writes the rows to a new SQLite file of plain, indexed rows, atomically.
    ///
    /// # Errors
    ///
    /// Those of [`for_each`](Self::for_each), and those of writing the file.
    pub fn write_sqlite(&self, path: impl AsRef<Path>, job: &mut Job<'_>) -> Result<()> {
        self.database.check_export_output(path.as_ref())?;
        let Selection { view, from, to, .. } = self.selection;
        let misere = if self.play == Play::Misere { "misere-" } else { "" };
        let table = format!("{misere}{}", view.name());
        let name = format!("{}_{}", self.ruleset.exporter()?.name(), table.replace('-', "_"));
        let mut about = vec![
            ("ruleset", self.ruleset.canonical()),
            ("table", table),
            ("from", from.to_string()),
            ("to", to.to_string()),
        ];
        about.extend(self.credit()?.about().fields().map(|(name, text)| (name, text.to_owned())));
        let mut rows =
            PlainRows::create(path.as_ref(), &name, self.columns(), self.key_columns(), &about)?;
        self.for_each(job, |cells| rows.push(cells))?;
        rows.finish()
    }

    /// The credit of the files that have tables of the game.
    fn credit(&self) -> Result<Credit> {
        let mut credit = Credit::default();
        for store in self.files.files() {
            if !store.tables_of(&self.ruleset.canonical())?.is_empty() {
                credit.add(store.credit()?);
            }
        }
        Ok(credit)
    }

    fn b_file_format(&self, offset: Option<u64>) -> Result<TextFormat> {
        if !self.ruleset.view(self.selection.view).is_sequence {
            let cause = "this table is not a sequence with a b-file";
            return Err(Error::with_example(cause, "option `format=csv`"));
        }
        if offset.is_some() && self.columns().len() > 1 {
            return Err(Error::input(
                "option `offset` numbers the b-file of a list, such as option `table=p-positions`; \
                 values have their own indices, and heaps start at option `from`",
            ));
        }
        Ok(TextFormat::BFile { next_index: offset.unwrap_or(1) })
    }
}
