//! Nim arithmetic. `nimbase.Nimber` gives it its operators.

use nimbase::Nimber;
use pyo3::exceptions::PyZeroDivisionError;
use pyo3::prelude::*;

#[pyfunction]
pub fn nim_product(left: u64, right: u64) -> u64 {
    (Nimber(left) * Nimber(right)).0
}

#[pyfunction]
pub fn nim_quotient(left: u64, right: u64) -> PyResult<u64> {
    let quotient = Nimber(left).checked_div(Nimber(right)).map(|quotient| quotient.0);
    quotient.ok_or_else(|| PyZeroDivisionError::new_err("a nimber cannot be divided by 0"))
}
