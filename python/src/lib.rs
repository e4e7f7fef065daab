//! The native half of the Python package. `nimbase/_native.pyi` gives its types, and the modules
//! beside that file make an API of it.

mod answer;
mod convert;
mod errors;
mod explore;
mod files;
mod job;
mod nimber;
mod queries;
mod reports;
mod rows;
mod solver;
mod sql;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::{Answer, Component, Move, Record};
    #[pymodule_export]
    use crate::explore::Sum;
    #[pymodule_export]
    use crate::files::Files;
    #[pymodule_export]
    use crate::job::Options;
    #[pymodule_export]
    use crate::nimber::{nim_product, nim_quotient};
    #[pymodule_export]
    use crate::queries::Tablebase;
    #[pymodule_export]
    use crate::reports::Picture;
    #[pymodule_export]
    use crate::solver::Solver;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `nimbase` program, and gives its exit code.
    #[pyfunction]
    fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| nimbase::run_program(arguments))
    }
}
