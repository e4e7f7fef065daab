//! What operations report, as the dicts from which `nimbase/reports.py` makes its classes.

use std::path::PathBuf;

use nimbase::{Comparison, Info, Summary, TableInfo, Verification};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};

use crate::errors::{exception, guarded};

#[derive(IntoPyObject)]
pub struct Table {
    ruleset: String,
    kind: String,
    to: String,
    entries: u64,
    period: Option<u64>,
    preperiod: Option<u64>,
    saltus: Option<u64>,
    digest: String,
    details: std::collections::BTreeMap<&'static str, u64>,
    description: String,
}

impl From<TableInfo> for Table {
    fn from(table: TableInfo) -> Self {
        Self {
            description: table.to_string(),
            ruleset: table.ruleset,
            kind: table.kind,
            to: table.to,
            entries: table.entries,
            period: table.period,
            preperiod: table.preperiod.map(|heap| heap.0),
            saltus: table.saltus,
            digest: table.digest,
            details: table.details.into_iter().collect(),
        }
    }
}

pub fn tables(tables: impl IntoIterator<Item = TableInfo>) -> Vec<Table> {
    tables.into_iter().map(Table::from).collect()
}

#[derive(IntoPyObject)]
pub struct Contents {
    path: PathBuf,
    format_version: u32,
    tables: Vec<Table>,
    unfinished: Vec<String>,
    about: Credit,
}

#[derive(IntoPyObject)]
struct Credit {
    title: Option<String>,
    author: Option<String>,
    license: Option<String>,
    citation: Option<String>,
}

impl From<Info> for Contents {
    fn from(info: Info) -> Self {
        let Info { path, format_version, unfinished, .. } = info;
        let nimbase::About { title, author, license, citation, .. } = info.about;
        let about = Credit { title, author, license, citation };
        Self { path, format_version, tables: tables(info.tables), unfinished, about }
    }
}

#[derive(IntoPyObject)]
pub struct Verdict {
    damage: Vec<String>,
    undamaged: Vec<Table>,
    mismatches: Vec<String>,
}

impl From<Verification> for Verdict {
    fn from(report: Verification) -> Self {
        let (mut damage, mut undamaged) = (report.damage, Vec::new());
        for checked in report.tables {
            undamaged.extend(checked.damage.is_empty().then(|| checked.table.into()));
            damage.extend(checked.damage);
        }
        Self { damage, undamaged, mismatches: report.mismatches }
    }
}

#[derive(IntoPyObject)]
pub struct Compared {
    compared: u64,
    differences: u64,
    first_difference: Option<String>,
    unreached: u64,
}

impl From<Comparison> for Compared {
    fn from(Comparison { compared, differences, first, unreached, .. }: Comparison) -> Self {
        Self {
            compared,
            differences,
            first_difference: first.map(|first| first.to_string()),
            unreached,
        }
    }
}

pub fn summary_row<'py>(py: Python<'py>, summary: &Summary) -> PyResult<Bound<'py, PyDict>> {
    let row = [("ruleset", &summary.ruleset)].into_py_dict(py)?;
    summary.columns().into_iter().try_for_each(|(name, number)| row.set_item(name, number))?;
    Ok(row)
}

#[pyclass(frozen, module = "nimbase._native")]
pub struct Picture(pub nimbase::Picture);

#[pymethods]
impl Picture {
    fn svg(&self) -> PyResult<String> {
        guarded(|| Ok(self.0.to_svg()))
    }

    fn png<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        guarded(|| Ok(PyBytes::new(py, &py.detach(|| self.0.to_png()).map_err(exception)?)))
    }
}
