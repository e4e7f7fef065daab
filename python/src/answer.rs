//! Answers, whose attributes are named like the program's JSON fields and made when they are read.

use std::sync::Arc;

use nimbase::{ListedMove, Nimber, Play, Position, SmithValue};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::Value;

use crate::errors::internal;
use crate::solver::letter;

pub struct Reply {
    pub position: Position,
    pub play: Play,
    pub answer: nimbase::Answer,
    /// Why something is unknown, and what would find it.
    pub unknown: Option<String>,
}

fn numbers(values: &[Nimber]) -> Vec<u64> {
    values.iter().map(|value| value.0).collect()
}

/// What is known of a position. `None` means unknown, or not asked for.
#[pyclass(frozen, module = "nimbase")]
pub struct Answer(pub Arc<Reply>);

#[pymethods]
impl Answer {
    /// The position as it was understood.
    #[getter]
    fn position(&self) -> String {
        self.0.position.to_string()
    }

    /// "normal" or "misere".
    #[getter]
    fn play(&self) -> &'static str {
        if self.0.play == Play::Misere { "misere" } else { "normal" }
    }

    /// "N" if the player to move wins, "P" if that player loses, and "D" for a draw.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.0.answer.verdict().map(letter)
    }

    /// The Grundy value.
    #[getter]
    fn value(&self) -> Option<u64> {
        self.0.answer.value.map(|value| value.0)
    }

    /// For a position without a finite value, the finite values of its options.
    #[getter]
    fn finite_options(&self) -> Option<Vec<u64>> {
        self.0.answer.finite_options.as_deref().map(numbers)
    }

    /// How many moves the game lasts when the winner hurries and the loser delays.
    #[getter]
    fn remoteness(&self) -> Option<u128> {
        self.0.answer.remoteness.map(|remoteness| remoteness.0)
    }

    /// "formula", "period", "database" or "search": the last of these that any part needed.
    #[getter]
    fn source(&self) -> Option<&'static str> {
        self.0.answer.source.map(|source| source.name())
    }

    /// Whether no move is left.
    #[getter]
    fn ended(&self) -> bool {
        self.0.answer.ended
    }

    /// The parts of the sum.
    #[getter]
    fn components(&self) -> Vec<Component> {
        let answer = &self.0.answer;
        let component = |(index, part): (usize, Position)| {
            let value = answer.component_value(index);
            Component {
                position: part.to_string(),
                value: answer.components[index].value.map(|value| value.0),
                finite_options: value.as_ref().and_then(SmithValue::finite_options).map(numbers),
                source: answer.components[index].source.map(|source| source.name()),
            }
        };
        self.0.position.parts().enumerate().map(component).collect()
    }

    /// The moves that were asked for.
    #[getter]
    fn moves(&self) -> Option<Vec<Move>> {
        let count = self.0.answer.moves.as_ref()?.len();
        Some((0..count).map(|index| Move { reply: Arc::clone(&self.0), index }).collect())
    }

    /// Whether the list of moves was cut short, or may lack a move.
    #[getter]
    fn more_moves(&self) -> bool {
        self.0.answer.more_moves
    }

    /// Why something that was asked for is unknown, and what would find it.
    #[getter]
    fn unknown(&self) -> Option<&str> {
        self.0.unknown.as_deref()
    }

    fn __repr__(&self) -> String {
        let mut facts = vec![self.outcome().unwrap_or("unknown").to_owned()];
        facts.extend(self.value().map(|value| format!("value {value}")));
        facts.extend(self.remoteness().map(|moves| format!("remoteness {moves}")));
        let moves = self.0.answer.moves.as_deref().unwrap_or_default();
        facts.extend(moves.iter().take(3).map(|listed| format!("'{}'", listed.step)));
        facts.extend((moves.len() > 3).then(|| format!("and {} more", moves.len() - 3)));
        format!("<Answer {:.200}: {}>", self.position(), facts.join(", "))
    }
}

/// What is known of one part of a sum.
#[pyclass(frozen, get_all, module = "nimbase")]
pub struct Component {
    /// The part as a position of its own.
    position: String,
    /// Its Grundy value.
    value: Option<u64>,
    /// If it has no finite value, the finite values of its options.
    finite_options: Option<Vec<u64>>,
    /// Where that came from.
    source: Option<&'static str>,
}

#[pymethods]
impl Component {
    fn __repr__(&self) -> String {
        let value = self.value.map_or("no known value".into(), |value| format!("value {value}"));
        format!("<Component {:.200}: {value}>", self.position)
    }
}

/// A move. It also has its own game's fields, such as `take`, `leave` and `places`, or `row` and `column`.
#[pyclass(frozen, module = "nimbase")]
pub struct Move {
    reply: Arc<Reply>,
    index: usize,
}

impl Move {
    fn listed(&self) -> &ListedMove {
        &self.reply.answer.moves.as_deref().unwrap_or_default()[self.index]
    }
}

#[pymethods]
impl Move {
    /// The part of the sum that it is made in, from 1.
    #[getter]
    fn component(&self) -> usize {
        self.listed().component + 1
    }

    /// Whether it leaves the opponent a lost position.
    #[getter]
    fn wins(&self) -> Option<bool> {
        self.listed().wins
    }

    /// Whether it leaves a drawn position.
    #[getter]
    fn draws(&self) -> Option<bool> {
        self.listed().draws
    }

    /// The remoteness of the position that it leaves.
    #[getter]
    fn remoteness(&self) -> Option<u128> {
        self.listed().remoteness.map(|remoteness| remoteness.0)
    }

    /// The move in words.
    #[getter]
    fn text(&self) -> String {
        self.listed().step.to_string()
    }

    /// What its part of the sum becomes.
    #[getter]
    fn after(&self) -> String {
        format!("{:#}", self.listed().after(&self.reply.position))
    }

    /// The whole position afterwards.
    #[getter]
    fn result(&self) -> String {
        format!("{:#}", self.listed().result(&self.reply.position))
    }

    /// Its own game's fields, by name.
    #[getter]
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        use nimbase::Move::{Bite, FibonacciNim, Heap, Wythoff};
        let step = &self.listed().step;
        let mut fields =
            serde_json::to_value(step).map_err(|error| internal(&error.to_string()))?;
        if let Some(places) = self.listed().places(&self.reply.position) {
            fields["places"] = serde_json::json!(places);
        }
        // JSON writes a large number as a string. In other games, a string is a name.
        to_python(py, &fields, matches!(step, Heap(_) | Bite(_) | Wythoff(_) | FibonacciNim(_)))
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let missing = |_| PyAttributeError::new_err(format!("this move has no field {name:?}"));
        self.fields(py)?.get_item(name).map_err(missing)
    }

    fn __repr__(&self) -> String {
        let verdict = match (self.wins(), self.draws()) {
            (Some(true), _) => ", wins",
            (_, Some(true)) => ", draws",
            (Some(false), _) => ", loses",
            (None, _) => "",
        };
        format!("<Move '{}' in part {}{verdict}>", self.text(), self.component())
    }
}

fn to_python<'py>(
    py: Python<'py>,
    value: &Value,
    has_only_numbers: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let convert = |inner| to_python(py, inner, has_only_numbers);
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Number(number) => number.as_u64().into_bound_py_any(py),
        Value::String(digits) if has_only_numbers => {
            digits.parse::<u64>().ok().into_bound_py_any(py)
        }
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(convert).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            for (name, field) in fields {
                dict.set_item(name, convert(field)?)?;
            }
            Ok(dict.into_any())
        }
    }
}
