//! What nearly every game needs, so that its files can start with `use crate::games::prelude::*`.

pub use std::fmt::{self, Display as _};

pub(crate) use super::common::lone_ruleset;
pub use super::traits::{
    Board, Extras, Family, Field, Fields, Formula, Game, Named, Notation, OutcomeCost, Push,
    Ranking, Reason, TableSpec, Visit,
};
pub use crate::base::budget::Budget;
pub use crate::base::error::{Error, Result};
pub use crate::notation::{Bound, Cursor, TypedMove, read_numbers};
pub use crate::picture::Drawing;
pub use crate::theory::{Fact, Heap, Index, Nimber, Outcome};
