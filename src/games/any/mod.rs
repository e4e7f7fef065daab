//! The types that stand for any game: rulesets, components, moves and positions.

#[macro_use]
mod dispatch;
mod component;
mod misere_search;
mod numbering;
mod parse;
mod part;
mod position;
mod ruleset;

pub use self::component::{AnyGame, erase_remoteness, legal_move, wrap};
pub use self::dispatch::Member;
pub use self::misere_search::AnyMisereSearcher;
pub use self::numbering::AnyNumbering;
pub use self::parse::parse_position;
#[cfg(feature = "cli")]
pub use self::parse::{forms, named_rulesets};
pub use self::part::{Part, PartMove};
pub use self::position::Position;
pub use self::ruleset::Ruleset;
