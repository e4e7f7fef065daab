//! The closed enums over all games, and the one place where they are taken apart.

use super::Ruleset;
use crate::games::traits::Notation;
use crate::games::{Component, Move};

/// A game's place in the closed enums.
pub trait Member: Notation {
    fn into_ruleset(self) -> Ruleset;

    fn into_component(self, state: Self::State) -> Component;

    fn into_move(step: Self::Move) -> Move;

    /// The ruleset, if it is one of this family's.
    fn own_ruleset(ruleset: &Ruleset) -> Option<&Self>;

    fn own_component(component: &Component) -> Option<(&Self, &Self::State)>;

    fn own_move(step: &Move) -> Option<&Self::Move>;
}

/// Defines `Rules`, `Component` and `Move` with a variant for each family, and these macros, each
/// of which expands its last argument once for each family:
///
/// - `with_rules!(ruleset, |rules| ...)` and `with_component!(component, |rules, state| ...)`
///   evaluate it for the family that the value belongs to;
/// - `with_move!(step, |G, own| ...)` does the same with the family's type;
/// - `each_family!(|G| ...)` makes an array of its values for all families.
macro_rules! families {
    ($($(#[$doc:meta])* $module:ident :: $family:ident => $variant:ident,)*) => {
        // A macro cannot write a `$` for the macros that it defines, so it is passed in.
        families! { ($) $($(#[$doc])* $module::$family => $variant,)* }
    };
    (($d:tt) $($(#[$doc:meta])* $module:ident :: $family:ident => $variant:ident,)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Rules {
            $($family($module::$family),)*
        }

        /// One independent part of a position.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Component {
            $($family($module::$family, <$module::$family as traits::Game>::State),)*
        }

        /// A move in one component.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Move {
            $($(#[$doc])* $variant(<$module::$family as traits::Game>::Move),)*
        }

        $(impl Member for $module::$family {
            fn into_ruleset(self) -> Ruleset {
                Ruleset(Rules::$family(self))
            }

            fn into_component(self, state: Self::State) -> Component {
                Component::$family(self, state)
            }

            fn into_move(step: Self::Move) -> Move {
                Move::$variant(step)
            }

            fn own_ruleset(ruleset: &Ruleset) -> Option<&Self> {
                if let Rules::$family(rules) = &ruleset.0 { Some(rules) } else { None }
            }

            fn own_component(component: &Component) -> Option<(&Self, &Self::State)> {
                if let Component::$family(rules, state) = component {
                    Some((rules, state))
                } else {
                    None
                }
            }

            fn own_move(step: &Move) -> Option<&Self::Move> {
                if let Move::$variant(own) = step { Some(own) } else { None }
            }
        })*

        macro_rules! with_rules {
            ($d ruleset:expr, |$d own:ident| $d body:expr) => {
                match &$d ruleset.0 {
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
            ($d step:expr, |$d G:ident, $d own:ident| $d body:expr) => {
                match $d step {
                    $($crate::games::Move::$variant($d own) => {
                        type $d G = $crate::games::$module::$family;
                        $d body
                    })*
                }
            };
        }

        macro_rules! each_family {
            (|$d G:ident| $d body:expr) => {
                [$({
                    type $d G = $crate::games::$module::$family;
                    $d body
                },)*]
            };
        }

        pub(crate) use {each_family, with_component, with_move, with_rules};
    };
}
