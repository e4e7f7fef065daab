//! The rows that say what a file covers.

use rusqlite::types::Value;
use rusqlite::{Params, params_from_iter};

use super::table::{Digest, TableId};
use super::{Damage, Key, Store, Stored, Table};
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::base::text::{joined, quoted};
use crate::notation::Bound;
use crate::theory::{Heap, Periodicity};

pub const CATALOGUE_COLUMNS: usize = 14;
const COLUMNS: &str = "id, ruleset, kind, scope, reach, extent, entries, preperiod, period, \
    saltus, codec, digest, builder, checksum";

/// The hash of the columns as text, with a line feed after each. NULL is empty.
fn checksum(columns: &[Value]) -> Value {
    let line = |column: &Value| match column {
        Value::Integer(number) => format!("{number}\n"),
        Value::Text(text) => format!("{text}\n"),
        _ => "\n".into(),
    };
    hex::encode(Digest::of([columns.iter().map(line).collect::<String>().as_bytes()]).checksum())
        .into()
}

fn to_row(table: &Table, builder: &str) -> Vec<Value> {
    let text = |text: &str| Value::Text(text.into());
    let number = |number: u64| Value::Integer(number.cast_signed());
    let period =
        table.period.map(|period| [period.preperiod().0, period.length(), period.saltus()]);
    let mut row = vec![table.id.0.into()];
    row.extend(table.key.columns().map(text));
    row.extend([text(&table.reach), number(table.extent), number(table.entries)]);
    row.extend(period.map_or([const { Value::Null }; 3], |period| period.map(number)));
    row.extend([table.codec.into(), text(&table.digest.to_string()), text(builder)]);
    row.push(checksum(&row));
    row
}

/// A row is valid if writing the table that it describes would give that very row.
pub fn from_row(row: &[Value]) -> Option<Table> {
    let text = |column: usize| {
        if let Value::Text(text) = &row[column] { Some(text.clone()) } else { None }
    };
    let number = |column: usize| {
        if let Value::Integer(number) = row[column] { u64::try_from(number).ok() } else { None }
    };
    let (key, reach) = (Key { ruleset: text(1)?, kind: text(2)?, scope: text(3)? }, text(4)?);
    let period = || Some(Periodicity::new(Heap(number(7)?), number(8)?, number(9)?));
    let table = Table {
        id: TableId(number(0)?.cast_signed()),
        label: key.label(),
        codec: number(10)?.cast_signed(),
        key,
        bound: Bound::from_reach(&reach).unwrap_or(Bound::Whole),
        reach,
        extent: number(5)?,
        entries: number(6)?,
        period: period(),
        digest: Digest::parse(&text(11)?)?,
        last_block: None,
    };
    (to_row(&table, &text(12)?) == row).then_some(table)
}

fn row_damage(id: TableId, ruleset: &str) -> Damage {
    format!("catalogue row {} ({}) fails its checks", id.0, quoted(ruleset))
}

impl Store {
    pub(super) fn rows(
        &self,
        filter: &str,
        parameters: impl Params + Copy,
    ) -> Result<Vec<Result<Table, Damage>>> {
        self.run(|connection| {
            let mut select =
                connection.prepare_cached(&format!("SELECT {COLUMNS} FROM catalogue {filter}"))?;
            let rows = select.query_map(parameters, |row| {
                let columns: Vec<Value> = (0..CATALOGUE_COLUMNS)
                    .map(|column| row.get(column).unwrap_or(Value::Null))
                    .collect();
                let id: i64 = row.get(0)?;
                let ruleset = || row.get::<_, String>(1).unwrap_or_default();
                Ok(from_row(&columns).ok_or_else(|| row_damage(TableId(id), &ruleset())))
            })?;
            rows.collect()
        })
    }

    /// The error for a row that has the right checksum but cannot be true of its game.
    pub fn invalid_row(&self, table: &Table) -> Error {
        self.fault(Fault::DamagedTable(row_damage(table.id, &table.key.ruleset)))
    }

    /// The table with this very key.
    pub fn table(&self, key: &Key) -> Result<Option<Table>> {
        Ok(self.tables_of(&key.ruleset)?.into_iter().find(|table| table.key == *key))
    }

    /// The tables of every kind that a ruleset has, the smallest first.
    pub fn tables_of(&self, ruleset: &str) -> Result<Vec<Table>> {
        let rows = self.rows("WHERE ruleset = ?", [ruleset])?.into_iter();
        let tables: Result<Vec<Table>, Damage> = rows.collect();
        let mut tables = tables.map_err(|damage| self.fault(Fault::DamagedTable(damage)))?;
        tables.sort_by_key(|table| table.extent);
        Ok(tables)
    }

    /// Whether another process has changed or removed the table since its row was read.
    pub(super) fn has_changed(&self, table: &Table) -> Result<bool> {
        // A draft has no row, and only the process that holds the write lock reads one.
        if table.is_draft() {
            return Ok(false);
        }
        let rows = self.rows("WHERE id = ?", [table.id.0])?;
        Ok(!matches!(&rows[..], [Ok(now)] if now.digest == table.digest))
    }

    /// Makes a table usable, and removes what it supersedes. Call it within a transaction.
    pub(super) fn publish(&self, table: &Table) -> Result<()> {
        for other in self.tables_of(&table.key.ruleset)? {
            if other.id != table.id && (table.supersedes(&other) || table.outdates(&other)) {
                self.remove(other.id)?;
            }
        }
        for (id, key) in self.checkpoints()? {
            let is_covered = key.same_game_and_kind(&table.key)
                && !key.is_one_of_several()
                && key.scope_box().is_none_or(|scope| table.holds(scope));
            if id != table.id && is_covered {
                self.remove(id)?;
            }
        }
        self.write_row(&to_row(table, env!("CARGO_PKG_VERSION")))?;
        self.run(|connection| {
            connection.execute("DELETE FROM checkpoints WHERE id = ?", [table.id.0])
        })
        .map(drop)
    }

    /// Copies a table from another file, block by checked block, in place of what it supersedes.
    pub fn copy_table(&self, source: &Stored, budget: &Budget) -> Result<()> {
        self.transaction(|| {
            let Table { key, extent, .. } = &source.table;
            // A longer build may have left blocks past the copy's end, which the next one can use.
            let id = if source.table.can_grow() { self.id_for(key)? } else { self.new_id()? };
            self.remove_blocks(id, 0..*extent)?;
            let copy = Table { id, ..source.table.clone() };
            for block in source.blocks() {
                budget.check()?;
                let block = block?;
                if block.range.end > copy.extent {
                    return Err(source.store.fault(Fault::Changed));
                }
                self.insert_block(copy.id, &block)?;
            }
            self.publish(&copy)
        })
    }

    /// An existing row is updated, not replaced, so that it keeps any column that the user added.
    pub(super) fn write_row(&self, row: &[Value]) -> Result<()> {
        let values = joined((1..=CATALOGUE_COLUMNS).map(|place| format!("?{place}")), ", ");
        let insert = format!(
            "INSERT INTO catalogue ({COLUMNS}) VALUES ({values})
             ON CONFLICT DO UPDATE SET ({COLUMNS}) = ({values})"
        );
        self.run(|connection| connection.prepare_cached(&insert)?.execute(params_from_iter(row)))
            .map(drop)
    }

    /// A number that changes when another process commits.
    pub fn data_version(&self) -> Result<i64> {
        self.run(|connection| {
            connection.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))
        })
    }
}
