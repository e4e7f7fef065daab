//! The closed enums over all families, and the one place where they are taken apart.

use super::oracle::Probes;
use super::{Component, Move, Ruleset};
use crate::tables::Appearance;

/// A family's place in the closed enums.
pub trait Member: Appearance {
    fn into_ruleset(self) -> Ruleset;

    fn into_component(self, state: Self::State) -> Component;

    fn into_move(step: Self::Step) -> Move;

    fn is_ruleset_of(&self, component: &Component) -> bool;

    /// The ruleset and the state of a component, if it is one of this family's.
    fn own_component(component: &Component) -> Option<(&Self, &Self::State)>;

    /// The move, if it is one of this family's.
    fn own_step<'a>(&self, step: &'a Move) -> Option<&'a Self::Step>;

    fn probes(all: &mut super::AllProbes) -> &mut Probes<Self>;
}

/// Defines `Rules`, `Component`, `Move` and `AllProbes` with a variant or field for each family,
/// and these macros, each of which expands its last argument once for each family:
///
/// - `with_rules!(rules, |family| ...)` and `with_component!(component, |family, state| ...)`
///   evaluate it for the family that the value belongs to;
/// - `with_move!(step, |F, own| ...)` does the same with the family's type;
/// - `each_family!(|F| ...)` makes an array of its values for all families.
macro_rules! families {
    ($($(#[$doc:meta])* $module:ident :: $family:ident => $variant:ident($step:ty),)*) => {
        // A macro cannot write a `$` for the macros that it defines, so it is passed in.
        families! { ($) $($(#[$doc])* $module::$family => $variant($step),)* }
    };
    (($d:tt) $($(#[$doc:meta])* $module:ident :: $family:ident => $variant:ident($step:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        enum Rules {
            $($family($module::$family),)*
        }

        /// One independent part of a position.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Component {
            $($family($module::$family, <$module::$family as $crate::tables::Family>::State),)*
        }

        /// A move in one component.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Move {
            $($(#[$doc])* $variant($step),)*
        }

        #[derive(Default)]
        pub struct AllProbes {
            $($module: oracle::Probes<$module::$family>,)*
        }

        $(impl dispatch::Member for $module::$family {
            fn into_ruleset(self) -> Ruleset {
                Ruleset(Rules::$family(self))
            }

            fn into_component(self, state: Self::State) -> Component {
                Component::$family(self, state)
            }

            fn into_move(step: Self::Step) -> Move {
                Move::$variant(step)
            }

            fn is_ruleset_of(&self, component: &Component) -> bool {
                matches!(component, Component::$family(rules, _) if rules == self)
            }

            fn own_component(component: &Component) -> Option<(&Self, &Self::State)> {
                if let Component::$family(rules, state) = component {
                    Some((rules, state))
                } else {
                    None
                }
            }

            fn own_step<'a>(&self, step: &'a Move) -> Option<&'a Self::Step> {
                if let Move::$variant(own) = step { Some(own) } else { None }
            }

            fn probes(all: &mut AllProbes) -> &mut oracle::Probes<Self> {
                &mut all.$module
            }
        })*

        macro_rules! with_rules {
            ($d rules:expr, |$d own:ident| $d body:expr) => {
                match $d rules {
                    $($crate::games::Rules::$family($d own) => $d body,)*
                }
            };
        }

        macro_rules! with_component {
            ($d component:expr, |$d own:pat_param, $d state:pat_param| $d body:expr) => {
                match $d component {
                    $($crate::games::Component::$family($d own, $d state) => $d body,)*
                }
            };
        }

        macro_rules! with_move {
            ($d step:expr, |$d F:ident, $d own:ident| $d body:expr) => {
                match $d step {
                    $($crate::games::Move::$variant($d own) => {
                        type $d F = $crate::games::$module::$family;
                        $d body
                    })*
                }
            };
        }

        macro_rules! each_family {
            (|$d F:ident| $d body:expr) => {
                [$({
                    type $d F = $crate::games::$module::$family;
                    $d body
                },)*]
            };
        }

        use {each_family, with_component, with_move, with_rules};
    };
}
