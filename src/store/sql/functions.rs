//! The functions that a statement can call.

use std::sync::Arc;

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, ToSql};

use super::{Callbacks, Games, SqlValue, integer, numeric, text_argument};
use crate::base::error::{Error, Result};
use crate::base::text::LARGEST_JSON_NUMBER;
use crate::theory::cycles::Verdict;

/// Only the statement itself may call them, and nothing in a file's schema.
const FLAGS: FunctionFlags = FunctionFlags::SQLITE_UTF8
    .union(FunctionFlags::SQLITE_DETERMINISTIC)
    .union(FunctionFlags::SQLITE_DIRECTONLY);

pub fn register(connection: &Connection, callbacks: &Arc<Callbacks>) -> rusqlite::Result<()> {
    of_position(connection, callbacks, "outcome", |games, position| {
        Ok(games.outcome(position)?.map(Verdict::letter))
    })?;
    of_position(connection, callbacks, "grundy", |games, position| {
        games.value(position)?.map(integer).transpose()
    })?;
    of_position(connection, callbacks, "best_move", |games, position| games.best_move(position))?;
    let callbacks = Arc::clone(callbacks);
    connection.create_scalar_function("xor", -1, FLAGS, move |call| callbacks.report(xor(call)))
}

fn of_position<T: ToSql + 'static>(
    connection: &Connection,
    callbacks: &Arc<Callbacks>,
    name: &'static str,
    answer: fn(&dyn Games, &str) -> Result<Option<T>>,
) -> rusqlite::Result<()> {
    let callbacks = Arc::clone(callbacks);
    connection.create_scalar_function(name, 1, FLAGS, move |call| {
        let answer = |position| answer(&*callbacks.games, position);
        let position = text_argument(name, call.get_raw(0));
        callbacks.report(position.and_then(|position| position.map_or(Ok(None), answer)))
    })
}

fn xor(call: &Context<'_>) -> Result<Option<i64>> {
    let mut sum = 0;
    for argument in 0..call.len() {
        sum ^= match numeric(call.get_raw(argument)) {
            SqlValue::Null => return Ok(None),
            SqlValue::Integer(number) if number >= 0 => number,
            // A larger float may have been rounded.
            SqlValue::Real(number)
                if number.fract() == 0.0
                    && (0.0..=LARGEST_JSON_NUMBER as f64).contains(&number) =>
            {
                number as i64
            }
            _ => return Err(Error::input("xor() takes exact whole numbers that are not negative")),
        };
    }
    Ok(Some(sum))
}
