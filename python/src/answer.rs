//! Answers. Their attributes are the fields of the library's report, made when they are read.

use std::sync::Arc;

use nimbase::Report;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};

use crate::convert::{field, to_python};
use crate::errors::guarded;

type Object<'py> = Bound<'py, PyAny>;

enum Fields {
    Report(Arc<Report>),
    /// The report's move that has this index.
    Move(Arc<Report>, usize),
    /// All the fields, already converted.
    Dict(Py<PyDict>),
}

impl Fields {
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Object<'py>>> {
        match (self, name) {
            (Self::Dict(dict), _) => dict.bind(py).get_item(name),
            (Self::Report(report), "moves") if let Some(moves) = &report.answer.moves => {
                let listed =
                    |index| Bound::new(py, record(Move, Self::Move(report.clone(), index)));
                let moves = (0..moves.len()).map(listed).collect::<PyResult<Vec<_>>>()?;
                moves.into_bound_py_any(py).map(Some)
            }
            (Self::Report(report), "components") => {
                let dicts: Vec<Py<PyDict>> =
                    field(py, &**report, name)?.into_bound_py_any(py)?.extract()?;
                let component = |dict| Bound::new(py, Component::new(dict));
                let components = dicts.into_iter().map(component).collect::<PyResult<Vec<_>>>()?;
                components.into_bound_py_any(py).map(Some)
            }
            (Self::Report(report), _) => field(py, &**report, name),
            (Self::Move(report, index), "fields") => {
                to_python(py, &report.reported_move(*index).map(|it| it.game_fields())).map(Some)
            }
            (Self::Move(report, index), _) => field(py, &report.reported_move(*index), name),
        }
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (plain, special) = match self {
            Self::Dict(dict) => return dict.bind(py).copy(),
            Self::Report(report) => (to_python(py, &**report)?, &["moves", "components"][..]),
            Self::Move(report, index) => {
                (to_python(py, &report.reported_move(*index))?, &["fields"][..])
            }
        };
        for name in special {
            plain.set_item(name, self.get(py, name)?)?;
        }
        Ok(plain.cast_into()?)
    }
}

/// An object whose attributes are named like the program's JSON fields.
#[pyclass(frozen, subclass, module = "nimbase._native")]
pub struct Record(Fields);

fn record<T>(class: T, fields: Fields) -> PyClassInitializer<T>
where
    T: pyo3::PyClass<BaseType = Record>,
{
    PyClassInitializer::from(Record(fields)).add_subclass(class)
}

#[pymethods]
impl Record {
    // `__getattr__` would cost an exception for each field that is read.
    fn __getattribute__<'py>(
        this: &Bound<'py, Self>,
        name: &Bound<'py, PyString>,
    ) -> PyResult<Object<'py>> {
        let py = this.py();
        match guarded(|| this.get().0.get(py, name.to_str()?))? {
            Some(value) => Ok(value),
            None => py.get_type::<PyAny>().call_method1("__getattribute__", (this, name)),
        }
    }

    fn __dir__<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.get_type().dir()?.add(this.get().0.to_dict(this.py())?.keys())
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyDict>,))> {
        Ok((this.get_type(), (this.get().0.to_dict(this.py())?,)))
    }
}

/// What is known of a position. `None` means unknown, or not asked for.
///
/// Its attributes are the fields of `nimbase query --format json`, and `dir` lists them.
#[pyclass(frozen, extends = Record, module = "nimbase")]
pub struct Answer;

impl Answer {
    pub fn of(py: Python<'_>, report: Report) -> PyResult<Bound<'_, Self>> {
        Bound::new(py, record(Self, Fields::Report(report.into())))
    }
}

/// What is known of one part of a sum.
#[pyclass(frozen, extends = Record, module = "nimbase")]
pub struct Component;

/// A move. Some of its attributes are its own game's, and the dict `fields` has just those.
#[pyclass(frozen, extends = Record, module = "nimbase")]
pub struct Move;

/// Each class is unpickled from a dict, and `nimbase/reprs.py` words it.
macro_rules! methods {
    ($($class:ident: $repr:literal),*) => {$(
        #[pymethods]
        impl $class {
            #[new]
            fn new(fields: Py<PyDict>) -> PyClassInitializer<Self> {
                record(Self, Fields::Dict(fields))
            }

            fn __repr__<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
                this.py().import("nimbase.reprs")?.call_method1($repr, (this,))
            }
        }
    )*};
}

methods!(Answer: "of_answer", Component: "of_component", Move: "of_move");
