//! What a database covers.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::Database;
use crate::base::error::Result;
use crate::base::text::{JsonNumber, natural_order};
use crate::store::{About, Stored};
use crate::tables::catalogue::Listed;
use crate::tables::{Layout, catalogue};
use crate::theory::Heap;

/// What a database holds. It serialises as the JSON of `nimbase info --format json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// The file, or words for the starter database.
    pub path: PathBuf,
    /// The version of the file's format.
    pub format_version: u32,
    /// Its credit.
    pub about: About,
    /// Its tables, by ruleset in natural order.
    pub tables: Vec<TableInfo>,
    /// The names of the tables that an interrupted build left, and that a build can resume.
    pub unfinished: Vec<String>,
}

/// What one table covers. It displays as a line of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// The game's canonical spelling.
    pub ruleset: String,
    /// The [name of its kind](crate::Kind::name).
    pub kind: String,
    /// How far it reaches: a heap, a box, or `all`.
    pub to: String,
    /// How many entries it stores.
    pub entries: u64,
    /// The length of its proved period.
    pub period: Option<u64>,
    /// The first heap from which that period holds.
    pub preperiod: Option<Heap>,
    /// What each period adds to a value.
    pub saltus: Option<u64>,
    /// The SHA-256 digest of its contents, in hexadecimal.
    pub digest: String,
    /// Further numbers that its kind has, by name.
    pub details: Vec<(&'static str, u64)>,
    /// False for a table from a later release, which is kept but answers nothing.
    pub is_readable: bool,
    summary: String,
}

impl TableInfo {
    pub(super) fn new(stored: &Stored, layout: Option<&dyn Layout>) -> Result<Self> {
        let table = &stored.table;
        let summary = match layout {
            Some(layout) => {
                format!("{} {}", table.key.title(&layout.name()), layout.describe(table))
            }
            None => format!("{}: from a later release; kept, but not read", table.key),
        };
        Ok(Self {
            ruleset: table.key.ruleset.clone(),
            kind: table.key.kind.clone(),
            to: table.reach.clone(),
            entries: table.entries,
            period: table.period.map(|period| period.length()),
            preperiod: table.period.map(|period| period.preperiod()),
            saltus: table.period.map(|period| period.saltus()),
            digest: table.digest.to_string(),
            details: layout.map_or(Ok(Vec::new()), |layout| layout.details(stored))?,
            is_readable: layout.is_some(),
            summary: crate::base::text::printable(&summary).into_owned(),
        })
    }

    pub(super) fn of(listed: &Listed) -> Result<Self> {
        Self::new(&listed.stored, listed.layout.as_deref())
    }
}

impl fmt::Display for TableInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

#[derive(Serialize)]
struct JsonInfo<'a> {
    format_version: u32,
    tables: Vec<JsonTable<'a>>,
    about: &'a About,
}

#[derive(Serialize)]
struct JsonTable<'a> {
    ruleset: &'a str,
    kind: &'a str,
    to: &'a str,
    entries: JsonNumber,
    period: Option<JsonNumber>,
    preperiod: Option<JsonNumber>,
    saltus: Option<JsonNumber>,
    digest: &'a str,
    #[serde(flatten)]
    details: BTreeMap<&'static str, JsonNumber>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    later_release: bool,
}

impl Serialize for Info {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tables = self.tables.iter().map(|table| JsonTable {
            ruleset: &table.ruleset,
            kind: &table.kind,
            to: &table.to,
            entries: JsonNumber(table.entries),
            period: table.period.map(JsonNumber),
            preperiod: table.preperiod.map(|heap| JsonNumber(heap.0)),
            saltus: table.saltus.map(JsonNumber),
            digest: &table.digest,
            details: table
                .details
                .iter()
                .map(|&(name, number)| (name, JsonNumber(number)))
                .collect(),
            later_release: !table.is_readable,
        });
        let object = JsonInfo {
            format_version: self.format_version,
            tables: tables.collect(),
            about: &self.about,
        };
        object.serialize(serializer)
    }
}

impl Database {
    /// Lists the tables of the main file.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("kayles", "1000")?], &mut Job::default())?;
    ///
    /// let kayles = &database.info()?.tables[0];
    /// assert_eq!((&kayles.ruleset[..], kayles.period), ("0.77", Some(12)));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Database`](crate::Error::Database) if the file is missing or its catalogue damaged.
    pub fn info(&self) -> Result<Info> {
        let store = self.open()?;
        store.snapshot(|| {
            let mut tables: Vec<TableInfo> =
                catalogue::all(&store)?.iter().map(TableInfo::of).collect::<Result<_>>()?;
            tables.sort_by_cached_key(|table| natural_order(&table.ruleset));
            Ok(Info {
                path: store.path().to_owned(),
                format_version: store.format_version()?,
                about: store.credit()?.about(),
                tables,
                unfinished: store.unfinished()?.iter().map(ToString::to_string).collect(),
            })
        })
    }
}
