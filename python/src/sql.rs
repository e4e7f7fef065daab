//! The parameters and the rows of an SQL statement.

use std::collections::HashMap;

use nimbase::{Database, Error, Job, SqlValue, Stop};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat};

/// About what a cell takes, here and then as an item of a dict.
const CELL_BYTES: u64 = 150;

/// A value that owns its text. `None` is NULL.
#[derive(FromPyObject, IntoPyObject)]
pub enum Value {
    Integer(i64),
    Real(#[pyo3(from_py_with = only_float)] f64),
    Text(String),
    Blob(#[pyo3(from_py_with = only_bytes)] Vec<u8>),
}

/// An integer that is too large for SQLite must not be rounded.
fn only_float(value: &Bound<'_, PyAny>) -> PyResult<f64> {
    Ok(value.cast::<PyFloat>()?.value())
}

/// A list of small numbers must not pass for bytes.
fn only_bytes(value: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    Ok(value.cast::<PyBytes>()?.as_bytes().to_vec())
}

#[derive(FromPyObject)]
pub enum Parameters {
    ByName(HashMap<String, Option<Value>>),
    InOrder(Vec<Option<Value>>),
}

/// The names of the columns, and the rows.
pub type Selected = (Vec<String>, Vec<Vec<Option<Value>>>);

fn borrowed(value: &Option<Value>) -> SqlValue<'_> {
    match value {
        None => SqlValue::Null,
        Some(Value::Integer(number)) => SqlValue::Integer(*number),
        Some(Value::Real(number)) => SqlValue::Real(*number),
        Some(Value::Text(text)) => SqlValue::Text(text),
        Some(Value::Blob(bytes)) => SqlValue::Blob(bytes),
    }
}

/// The value, and the length of its text or bytes.
fn owned(value: SqlValue<'_>) -> (Option<Value>, usize) {
    match value {
        SqlValue::Null => (None, 0),
        SqlValue::Integer(number) => (Some(Value::Integer(number)), 0),
        SqlValue::Real(number) => (Some(Value::Real(number)), 0),
        SqlValue::Text(text) => (Some(Value::Text(text.into())), text.len()),
        SqlValue::Blob(bytes) => (Some(Value::Blob(bytes.into())), bytes.len()),
    }
}

/// Runs a statement, and keeps its rows within this many bytes.
pub fn select(
    database: &Database,
    statement: &str,
    parameters: &Parameters,
    mut bytes_left: u64,
    job: &mut Job<'_>,
) -> nimbase::Result<Selected> {
    let prepared = database.sql(statement, job)?;
    let values = match parameters {
        Parameters::InOrder(values) => values.iter().map(borrowed).collect(),
        Parameters::ByName(values) => {
            let value = |name: &Option<String>| {
                let name = name.as_deref().unwrap_or("?");
                let missing = || Error::Input(format!("the parameter {name} has no value"));
                values.get(&name[1..]).map(borrowed).ok_or_else(missing)
            };
            prepared.parameters().iter().map(value).collect::<nimbase::Result<Vec<_>>>()?
        }
    };
    let (columns, mut rows) = (prepared.keys(), Vec::new());
    prepared.for_each(&values, |cells| {
        let mut row = Vec::with_capacity(cells.len());
        for (value, length) in cells.iter().copied().map(owned) {
            let bytes = CELL_BYTES + 2 * length as u64;
            bytes_left = bytes_left.checked_sub(bytes).ok_or(Stop::Memory)?;
            row.push(value);
        }
        rows.push(row);
        Ok(())
    })?;
    Ok((columns, rows))
}
