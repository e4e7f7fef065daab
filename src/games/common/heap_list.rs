//! A fixed number of heaps that form one component.

use std::sync::Arc;

use crate::base::limits::COMPONENTS;
use crate::base::text::joined;
use crate::games::prelude::*;

/// The heaps of one component, or what a move takes from each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HeapList(pub Arc<[Heap]>);

impl HeapList {
    pub fn read(cursor: &mut Cursor<'_>, example: &str) -> Result<Self> {
        let cause = format_args!("the list has more than the limit of {COMPONENTS} heaps");
        Ok(read_numbers(cursor, 1..=COMPONENTS, cause, example)?.into_iter().collect())
    }

    pub fn sizes(&self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone {
        self.0.iter().map(|heap| heap.0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl FromIterator<u64> for HeapList {
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        Self(sizes.into_iter().map(Heap).collect())
    }
}

impl fmt::Display for HeapList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        joined(&*self.0, ",").fmt(f)
    }
}
