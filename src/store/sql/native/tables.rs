//! The virtual tables, as <https://www.sqlite.org/vtab.html> describes them.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConfig, VTabConnection,
    VTabCursor,
};
use rusqlite::{Connection, ffi};

use crate::base::error::{Error, Result};
use crate::store::sql::interval::Comparison;
use crate::store::sql::{
    Callbacks, Interval, Relation, Scan, ScannedRow, Wanted, integer, numeric, text_argument,
};

/// The hidden column that takes the table's argument.
const RULESET: c_int = 0;
/// The heap or the position.
const KEY: c_int = 1;
const VALUE: c_int = 2;

pub fn register_tables(
    connection: &Connection,
    callbacks: &Arc<Callbacks>,
) -> rusqlite::Result<()> {
    const MODULE: Module<GameTable> = Module::eponymous_only_module();
    Relation::ALL.into_iter().try_for_each(|relation| {
        let shared = (relation, AssertUnwindSafe(Arc::clone(callbacks)));
        connection.create_module(relation.name(), &MODULE, Some(shared))
    })
}

#[repr(C)]
struct GameTable {
    base: ffi::sqlite3_vtab,
    relation: Relation,
    callbacks: Arc<Callbacks>,
}

// SAFETY: only SQLite uses the pointers in `base`, from the one thread that has the connection.
unsafe impl Send for GameTable {}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl VTab for GameTable {
    type Aux = (Relation, AssertUnwindSafe<Arc<Callbacks>>);
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        connection: &mut VTabConnection,
        shared: Option<&Self::Aux>,
        _module: &str,
        _database: &str,
        _table: &str,
        _arguments: &[&str],
    ) -> rusqlite::Result<(Cow<'static, CStr>, Self)> {
        let (relation, callbacks) = shared.expect("each module is registered with its relation");
        connection.config(VTabConfig::DirectOnly)?;
        // SQLite tells by the key which rows two terms of an `OR` have in common. The authorizer
        // sees the key's columns being read, under the name that is declared here.
        let schema = match relation {
            Relation::HeapValues => {
                c"CREATE TABLE heap_values (of_ruleset HIDDEN, heap INTEGER, value INTEGER,
                  PRIMARY KEY (heap, of_ruleset)) WITHOUT ROWID"
            }
            Relation::PositionValues => {
                c"CREATE TABLE position_values (of_ruleset HIDDEN, position TEXT PRIMARY KEY,
                  value INTEGER) WITHOUT ROWID"
            }
            Relation::PPositions => {
                c"CREATE TABLE p_positions (of_ruleset HIDDEN, position TEXT PRIMARY KEY) WITHOUT ROWID"
            }
        };
        let (base, callbacks) = (Default::default(), Arc::clone(callbacks));
        Ok((schema.into(), Self { base, relation: *relation, callbacks }))
    }

    /// The plan's arguments are the ruleset and then what each condition compares with. Its text has
    /// a column's digit and a comparison's byte for each, and its number is 1 under a `LIMIT`.
    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<bool> {
        let has_heaps = self.relation == Relation::HeapValues;
        let (mut ruleset, mut awaits_ruleset, mut has_limit) = (None, false, false);
        let mut conditions = Vec::new();
        for (place, constraint) in info.constraints().enumerate() {
            let operator = constraint.operator();
            has_limit |= operator == IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LIMIT;
            match (constraint.column(), comparison(&operator), constraint.is_usable()) {
                (RULESET, Some(Comparison::Equal), true) => ruleset = Some(place),
                (RULESET, Some(Comparison::Equal), false) => awaits_ruleset = true,
                (column, Some(comparison), true)
                    if column == VALUE || column == KEY && has_heaps =>
                {
                    conditions.push((place, column, comparison));
                }
                _ => {}
            }
        }
        // A plan without any ruleset fails when it is run.
        let Some(ruleset) = ruleset else { return Ok(!awaits_ruleset) };
        let places = [ruleset].into_iter().chain(conditions.iter().map(|&(place, ..)| place));
        for (argument, place) in (1..).zip(places) {
            let mut usage = info.constraint_usage(place);
            usage.set_argv_index(argument);
            usage.set_omit(true);
        }
        let codes = conditions.iter().flat_map(|&(_, column, it)| [digit(column), it as u8]);
        info.set_idx_str(&String::from_iter(codes.map(char::from)))?;

        let is_ordered =
            info.order_bys().all(|by| has_heaps && by.column() == KEY && !by.is_order_by_desc());
        info.set_order_by_consumed(is_ordered);
        info.set_idx_num((has_limit && is_ordered).into());

        // Only a range with an end reaches past the stored heaps, so the planner must prefer one.
        let on_heap = || conditions.iter().filter(|it| it.1 == KEY).map(|it| it.2);
        let count = on_heap().count() as i64;
        let rows: i64 = if on_heap().any(|it| it == Comparison::Equal) {
            1
        } else if on_heap().any(Comparison::bounds_above) {
            100_000 / count
        } else {
            (1 << 50) / (1 + count)
        };
        info.set_estimated_rows(rows);
        info.set_estimated_cost(rows as f64);
        Ok(true)
    }

    fn open(&self) -> rusqlite::Result<Cursor<'_>> {
        let (base, ruleset, scan, values, rows, place) = Default::default();
        Ok(Cursor { base, table: self, ruleset, scan, values, rows, place })
    }
}

fn digit(column: c_int) -> u8 {
    b'0' + column as u8
}

fn comparison(operator: &IndexConstraintOp) -> Option<Comparison> {
    match operator {
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ => Some(Comparison::Equal),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LT => Some(Comparison::Less),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LE => Some(Comparison::AtMost),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GT => Some(Comparison::Greater),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GE => Some(Comparison::AtLeast),
        _ => None,
    }
}

#[repr(C)]
struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    table: &'a GameTable,
    ruleset: String,
    scan: Option<Box<dyn Scan>>,
    /// It is far quicker to drop the rows with other values here than in SQLite.
    values: Option<Interval>,
    /// The rows that the scan gave last. There are none at its end.
    rows: Vec<ScannedRow>,
    place: usize,
}

impl Cursor<'_> {
    fn start(
        &mut self,
        is_limited: bool,
        conditions: &[u8],
        arguments: &Filters<'_>,
    ) -> Result<()> {
        let GameTable { relation, callbacks, .. } = self.table;
        let (name, mut arguments) = (relation.name(), arguments.iter());
        let ruleset = arguments.next().ok_or_else(|| {
            Error::with_example(format!("{name} needs a ruleset"), &format!("{name}('grundy')"))
        })?;
        let mut heaps = Interval::default();
        (self.scan, self.values) = (None, None);
        for (&[column, code], operand) in conditions.as_chunks().0.iter().zip(arguments) {
            let comparison = Comparison::ALL.into_iter().find(|&it| it as u8 == code);
            let numbers =
                if column == digit(KEY) { &mut heaps } else { self.values.get_or_insert_default() };
            numbers.narrow(comparison.expect("the plan has only these codes"), numeric(operand));
        }
        if let Some(ruleset) = text_argument(name, ruleset)? {
            ruleset.clone_into(&mut self.ruleset);
            self.scan =
                Some(callbacks.games.scan(*relation, ruleset, Wanted { heaps, is_limited })?);
        }
        self.read_on()
    }

    fn read_on(&mut self) -> Result<()> {
        self.place = 0;
        self.rows.clear();
        while self.rows.is_empty()
            && let Some(scan) = &mut self.scan
            && scan.read(&mut self.rows)?
        {
            if let Some(values) = self.values {
                self.rows.retain(|(_, value)| value.is_some_and(|value| values.contains(value.0)));
            }
        }
        Ok(())
    }
}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(
        &mut self,
        number: c_int,
        text: Option<&CStr>,
        arguments: &Filters<'_>,
    ) -> rusqlite::Result<()> {
        let started = self.start(number != 0, text.map_or(&[], CStr::to_bytes), arguments);
        self.table.callbacks.report(started)
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        self.place += 1;
        if self.place < self.rows.len() {
            Ok(())
        } else {
            self.table.callbacks.report(self.read_on())
        }
    }

    fn eof(&self) -> bool {
        self.rows.is_empty()
    }

    fn column(&self, cell: &mut Context, column: c_int) -> rusqlite::Result<()> {
        let GameTable { relation, callbacks, .. } = self.table;
        let (Some(&(index, value)), Some(scan)) = (self.rows.get(self.place), &self.scan) else {
            return Ok(());
        };
        match (column, relation) {
            (RULESET, _) => cell.set_result(&self.ruleset),
            (KEY, Relation::HeapValues) => cell.set_result(index.cast_signed()),
            (KEY, _) => cell.set_result(callbacks.report(scan.position(index))?),
            _ => cell.set_result(callbacks.report(value.map(integer).transpose())?),
        }
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        Err(rusqlite::Error::InvalidQuery)
    }
}
