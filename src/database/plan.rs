//! Build plans: TOML files that list tables.

use std::path::Path;

use toml::{Table, Value};

use super::Build;
use crate::base::error::{Error, Result};
use crate::base::limits::PLAN_BYTES;
use crate::base::text::quoted;
use crate::input::Lines;
use crate::notation::is_space;
use crate::theory::Play;

const EXAMPLE: &str = "[[table]] on one line, then ruleset = \"grundy\" and to = \"1e6\"";

const STANDARD: &str = include_str!("../../data/standard.toml");

impl Build {
    /// The standard plan, which takes about a minute.
    pub fn standard_plan() -> Vec<Self> {
        parse_plan(STANDARD).expect("the standard plan is valid")
    }

    /// Reads a TOML file that lists tables to build, or standard input for `-`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] names the place and the cause of a fault in it.
    pub fn read_plan(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        read_plan(Lines::open(path.as_ref(), PLAN_BYTES)?)
    }
}

pub fn read_plan(mut lines: Lines<'_>) -> Result<Vec<Build>> {
    let mut text = String::new();
    while let Some(line) = lines.next(&mut || Ok(()))? {
        let line = line.text.map_err(|error| error.at(lines.place(line.number)))?;
        // Keywords have any letter case, and so has all else in a plan.
        text += &line.to_lowercase().replace(is_space, " ");
        text.push('\n');
    }
    parse_plan(&text).map_err(|error| error.at(lines.name().display()))
}

pub fn parse_plan(text: &str) -> Result<Vec<Build>> {
    let mut plan: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        Error::with_example(
            format!("line {}: {}", before.split('\n').count(), error.message()),
            EXAMPLE,
        )
    })?;
    let tables = plan.remove("table");
    refuse_unknown_keys(&plan)?;
    let Some(Value::Array(tables)) = tables else {
        return Err(Error::with_example("the plan lists no table", EXAMPLE));
    };
    let numbered =
        |(number, table)| build(table).map_err(|error| error.at(format!("table {number}")));
    (1..).zip(tables).map(numbered).collect()
}

fn build(table: Value) -> Result<Build> {
    let Value::Table(mut table) = table else {
        return Err(Error::with_example("this is no table", EXAMPLE));
    };
    let [ruleset, to, values, misere] =
        ["ruleset", "to", "values", "misere"].map(|key| table.remove(key));
    refuse_unknown_keys(&table)?;
    // As a number, the code 0.1e3 would be 100, and a large bound could be rounded.
    let Some(Value::String(ruleset)) = ruleset else {
        return Err(Error::with_example("`ruleset` must be given, in quotes", EXAMPLE));
    };
    let to = match to {
        Some(Value::String(to)) => to,
        Some(Value::Integer(to)) => to.to_string(),
        Some(Value::Float(to)) if to < 1e15 => to.to_string(),
        _ => return Err(Error::with_example("`to` must be given, in quotes", EXAMPLE)),
    };
    let play = if flag("misere", misere)? { Play::Misere } else { Play::Normal };
    Ok(Build { values: flag("values", values)?, play, ..Build::new(&ruleset, &to)? })
}

fn flag(key: &str, value: Option<Value>) -> Result<bool> {
    match value {
        None => Ok(false),
        Some(Value::Boolean(is_set)) => Ok(is_set),
        Some(_) => Err(Error::input(format!("`{key}` must be true or false, without quotes"))),
    }
}

fn refuse_unknown_keys(rest: &Table) -> Result<()> {
    rest.keys().next().map_or(Ok(()), |key| {
        Err(Error::with_example(format!("unknown key {}", quoted(key)), EXAMPLE))
    })
}
