//! Every failure becomes one of the exceptions in `nimbase/errors.py`.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use nimbase::Error;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;

fn raise(class: &str, message: String) -> PyErr {
    Python::attach(|py| {
        let raised =
            py.import("nimbase.errors").and_then(|errors| errors.call_method1(class, (message,)));
        raised.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub fn bad_input(message: impl Into<String>) -> PyErr {
    raise("InputError", message.into())
}

pub fn exception(error: Error) -> PyErr {
    let class = match error {
        Error::Input(_) => "InputError",
        Error::Unknown(_) | Error::Stopped(_) | Error::NoRoom(_) => "LimitError",
        Error::Database { .. } | Error::Conflict(_) => "DatabaseError",
        _ => "Error",
    };
    // `load_graph` has a shorter name for this option.
    raise(class, error.to_string().replace("option `edges-format=", "option `format="))
}

pub fn internal(message: &str) -> PyErr {
    raise("Error", format!("internal error: {message}"))
}

pub fn from_panic(panic: Box<dyn Any + Send>) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    internal(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
}

/// PyO3 would turn a panic into an exception that `except Exception` does not catch.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(from_panic)?
}

/// Converts an argument. One of the wrong type or range is bad input, like any other.
pub fn argument<'py, T: FromPyObjectOwned<'py>>(
    value: &Bound<'py, PyAny>,
    must_be: &str,
) -> PyResult<T> {
    value.extract().map_err(|_| bad_input(format!("{must_be}, not {value:?}")))
}

/// The choice that an argument names.
pub fn choice<T: Copy>(name: &str, value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let text = value.extract::<&str>().unwrap_or_default();
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
        bad_input(format!("`{name}` must be one of {}, not {value:?}", words.join(", ")))
    })
}
