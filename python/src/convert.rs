//! A serde format whose output is Python objects. It can make one field and skip the others.

use std::fmt::{self, Display, Write};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::ser::{self, Impossible, Serialize};

use crate::errors::internal;

type Object<'py> = Bound<'py, PyAny>;
type Result<T, E = Failure> = std::result::Result<T, E>;

/// Dicts, lists, strings and ints, as `json.loads` would give them.
pub fn to_python<'py>(py: Python<'py>, value: &(impl Serialize + ?Sized)) -> PyResult<Object<'py>> {
    Ok(value.serialize(Converter { py, only: None })?)
}

/// One field of a struct, if it has that field.
pub fn field<'py>(
    py: Python<'py>,
    value: &impl Serialize,
    name: &str,
) -> PyResult<Option<Object<'py>>> {
    match value.serialize(Converter { py, only: Some(name) }) {
        Err(Failure::Found(field)) => Ok(Some(field.into_bound(py))),
        missing => Ok(missing.map(|_| None)?),
    }
}

#[derive(Debug)]
enum Failure {
    Python(PyErr),
    /// The one field that was wanted. Only an error can end a serialisation early.
    Found(Py<PyAny>),
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Failure {}

impl ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::Python(internal(&message.to_string()))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        if let Failure::Python(error) = failure { error } else { internal(&failure.to_string()) }
    }
}

#[derive(Clone, Copy)]
struct Converter<'a, 'py> {
    py: Python<'py>,
    only: Option<&'a str>,
}

/// Each line gives a method, its arguments, and the value that Python gets.
macro_rules! leaves {
    ($($method:ident($($name:tt: $type:ty),*) => $value:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<Object<'py>> {
            Ok($value.into_bound_py_any(self.py)?)
        }
    )*};
}

impl<'a, 'py> ser::Serializer for Converter<'a, 'py> {
    type Ok = Object<'py>;
    type Error = Failure;
    type SerializeSeq = Items<'py>;
    type SerializeTuple = Items<'py>;
    type SerializeTupleStruct = Impossible<Object<'py>, Failure>;
    type SerializeTupleVariant = Impossible<Object<'py>, Failure>;
    type SerializeMap = Entries<'a, 'py>;
    type SerializeStruct = Entries<'a, 'py>;
    type SerializeStructVariant = Impossible<Object<'py>, Failure>;

    leaves! {
        serialize_bool(truth: bool) => truth;
        serialize_i8(number: i8) => number;
        serialize_i16(number: i16) => number;
        serialize_i32(number: i32) => number;
        serialize_i64(number: i64) => number;
        serialize_u8(number: u8) => number;
        serialize_u16(number: u16) => number;
        serialize_u32(number: u32) => number;
        serialize_u64(number: u64) => number;
        serialize_u128(number: u128) => number;
        serialize_f32(number: f32) => number;
        serialize_f64(number: f64) => number;
        serialize_char(letter: char) => letter;
        serialize_str(text: &str) => text;
        serialize_bytes(bytes: &[u8]) => bytes;
        serialize_none() => None::<bool>;
        serialize_unit() => None::<bool>;
        serialize_unit_struct(_: &str) => None::<bool>;
        serialize_unit_variant(_: &str, _: u32, variant: &str) => variant;
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Object<'py>> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Object<'py>> {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'py>> {
        Ok(Items(PyList::empty(self.py)))
    }

    fn serialize_tuple(self, _: usize) -> Result<Items<'py>> {
        self.serialize_seq(None)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a, 'py>> {
        Ok(Entries { converter: self, key: String::new(), dict: None })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Entries<'a, 'py>> {
        self.serialize_map(None)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self::SerializeTupleStruct> {
        unsupported(name)
    }

    fn serialize_newtype_variant<T: ?Sized>(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: &T,
    ) -> Result<Object<'py>> {
        unsupported(name)
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant> {
        unsupported(name)
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant> {
        unsupported(name)
    }
}

/// No report has a tuple struct or a tagged enum.
fn unsupported<T>(name: &str) -> Result<T> {
    Err(internal(&format!("`{name}` has no form in Python")).into())
}

struct Items<'py>(Bound<'py, PyList>);

macro_rules! items_as {
    ($($kind:ident),*) => {$(
        impl<'py> ser::$kind for Items<'py> {
            type Ok = Object<'py>;
            type Error = Failure;

            fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                Ok(self.0.append(to_python(self.0.py(), item)?)?)
            }

            fn end(self) -> Result<Object<'py>> {
                Ok(self.0.into_any())
            }
        }
    )*};
}

items_as!(SerializeSeq, SerializeTuple);

struct Entries<'a, 'py> {
    converter: Converter<'a, 'py>,
    /// The key whose value comes next.
    key: String,
    /// It is made on first use, which a search for one field never gets to.
    dict: Option<Bound<'py, PyDict>>,
}

impl<'py> Entries<'_, 'py> {
    fn add(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let Converter { py, only } = self.converter;
        match only {
            Some(name) if name == key => Err(Failure::Found(to_python(py, value)?.unbind())),
            Some(_) => Ok(()),
            None => {
                let dict = self.dict.get_or_insert_with(|| PyDict::new(py));
                Ok(dict.set_item(key, to_python(py, value)?)?)
            }
        }
    }
}

impl<'py> ser::SerializeMap for Entries<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key.clear();
        write!(self.key, "{}", fmt::from_fn(|f| key.serialize(f))).map_err(ser::Error::custom)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = std::mem::take(&mut self.key);
        self.add(&key, value).map(|()| self.key = key)
    }

    fn end(self) -> Result<Object<'py>> {
        Ok(self.dict.unwrap_or_else(|| PyDict::new(self.converter.py)).into_any())
    }
}

impl<'py> ser::SerializeStruct for Entries<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        self.add(key, value)
    }

    fn end(self) -> Result<Object<'py>> {
        ser::SerializeMap::end(self)
    }
}
