//! Reading a shape: a full board, or the lengths of its rows.

use super::{Run, Shape};
use crate::base::error::{Error, Result};
use crate::base::limits::COMPONENTS;
use crate::base::text::quoted;
use crate::notation::{Cursor, Spelling, TIMES, number, read_list};
use crate::theory::Heap;

const CHOMP_EXAMPLE: &str = "chomp:8x10 or chomp:8,5,1";

pub fn read_shape(cursor: &mut Cursor<'_>) -> Result<Shape> {
    let refuse = |cause: String| Error::with_example(cause, CHOMP_EXAMPLE);
    let mut runs: Vec<Run> = Vec::new();
    let mut total_rows = 0_u64;
    let spelling = read_list(cursor, |cursor| {
        let first = number::read(cursor)?;
        let run = match cursor.eat_any(&TIMES) {
            Some(_) => Run { rows: first, length: number::read(cursor)? },
            None => Run { rows: 1, length: first },
        };
        total_rows += run.rows;
        if run.rows == 0 || total_rows > Heap::MAX.0 || runs.len() == COMPONENTS {
            return Err(refuse(format!(
                "a Chomp shape has 1 to 2^63-1 rows, in at most {COMPONENTS} runs"
            )));
        }
        runs.push(run);
        Ok(())
    })?;
    if let [Run { rows: 1, length: a }, Run { rows: 1, length: b }] = runs[..]
        && spelling == Spelling::Spaced
    {
        let cause = format!("`chomp {a} {b}` is ambiguous: a full board, or two rows?");
        let (long, short) = (a.max(b), a.min(b));
        return Err(Error::with_example(cause, &format!("chomp:{a}x{b} or chomp:{long},{short}")));
    }
    if let Some([above, below]) =
        runs.array_windows().find(|[above, below]| below.length > above.length)
    {
        return Err(refuse(format!(
            "Chomp rows must not grow, but {} follows {}",
            below.length, above.length
        )));
    }
    if cursor.peek() == Some('*') {
        let cause = format!("cannot read {}: `*` starts a Nim heap", quoted(cursor.rest()));
        return Err(Error::with_example(cause, "chomp:8x10 or chomp:8x10 + *3"));
    }
    match runs.first() {
        Some(top) if top.length > 0 => Ok(Shape::from_runs(runs)),
        _ => Err(refuse("a Chomp board has at least its poisoned square".into())),
    }
}
