//! States, moves and rankings that several games share.

mod heap_list;
mod pair;

pub use self::heap_list::HeapList;
pub use self::pair::{Pair, SortedPairs};

/// Declares the type of a family with a single ruleset, which displays as its first name.
macro_rules! lone_ruleset {
    ($name:ident) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name;

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(<Self as $crate::games::traits::Notation>::FAMILY.named[0].names[0])
            }
        }
    };
}

pub(crate) use lone_ruleset;
