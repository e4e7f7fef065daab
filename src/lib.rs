//! A tablebase for impartial games: who wins, and with what move?
//!
//! # Asking about a position
//!
//! A [`Tablebase`] answers from formulas, proved periods and stored tables, and searches when they
//! do not reach. What it cannot find out within its [`Limits`] is `None`, never a guess.
//!
//! ```
//! use nimbase::{Nimber, Position, Query, Tablebase};
//!
//! let tablebase = Tablebase::starter()?;
//! let position: Position = "grundy:5,8,13".parse()?;
//! let answer = tablebase.query(&position, &Query::default())?;
//!
//! assert_eq!(answer.value, Some(Nimber(3)));
//! let best = &answer.moves.unwrap()[0];
//! assert_eq!(best.step.to_string(), "5 -> 2+3");
//! assert_eq!(best.result(&position).to_string(), "grundy:2,3,8,13");
//! # Ok::<(), nimbase::Error>(())
//! ```
//!
//! # Building and sharing tables
//!
//! A [`Database`] does all else that the program does: [`build`](Database::build),
//! [`export`](Database::export), [`info`](Database::info), [`verify`](Database::verify),
//! [`pack`](Database::pack) and [`merge`](Database::merge). Long work takes a [`Job`], which limits
//! it, reports its progress and can cancel it.
//!
//! The program itself is behind the default feature `cli`. Turn that off to compile less.
//!
//! # Solving a game of your own
//!
//! Implement [`ImpartialGame`], and give it to a [`Solver`].
//!
//! ```
//! use nimbase::{ImpartialGame, Nimber, Outcome, Play, Solver};
//!
//! /// Take at least one counter from a heap, and at most half of it.
//! struct AtMostHalf;
//!
//! impl ImpartialGame for AtMostHalf {
//!     type Position = u32;
//!
//!     fn options(&self, heap: &u32) -> impl Iterator<Item = Vec<u32>> {
//!         (1..=heap / 2).map(move |take| vec![heap - take])
//!     }
//! }
//!
//! let mut solver = Solver::new(AtMostHalf);
//! let sum = [6, 9];
//! assert_eq!(solver.value(&6)? + solver.value(&9)?, Nimber(3) + Nimber(2));
//! assert_eq!(solver.outcome(&sum, Play::Normal)?, Outcome::N);
//! assert_eq!(solver.winning_moves(&sum, Play::Normal)?, [(0, vec![4]), (1, vec![6])]);
//! # Ok::<(), nimbase::Error>(())
//! ```

#![cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "the games also word the explanations that only the program shows")
)]

mod base;
#[cfg(feature = "cli")]
mod cli;
mod database;
mod engine;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod input;
mod notation;
mod picture;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod play;
mod report;
#[cfg(feature = "cli")]
mod server;
mod store;
mod tables;
#[cfg(test)]
mod testing;
mod theory;

pub use base::budget::{CancelToken, Limits, Stop};
pub use base::error::{Error, Fault, Result};
pub use base::progress::Progress;
#[doc(hidden)]
pub use base::threads::with_threads;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main as command_line, run_program};
pub use database::{
    Build, BuildReport, Comparison, Count, Database, Depth, Difference, EdgeFile, Export,
    ExportFormat, GraphBuilder, Import, Info, Job, Pack, Removal, Remove, Sample, SqlRows, Survey,
    TableInfo, TableReport, TableRows, Verification,
};
pub use engine::{
    Answer, ComponentAnswer, Gap, ListedMove, MoveChoice, Order, Query, Source, Sources, Tablebase,
};
pub use games::Places;
pub use games::chomp::Bite;
pub use games::graphs::NodeName;
pub use games::heaps::HeapMove;
pub use games::placement::Pick;
pub use games::traits::{Summary, View};
pub use games::wythoff::Pair;
pub use games::{Move, Position, Ruleset};
pub use input::edges::EdgeFormat;
pub use notation::{Bound, Cell};
pub use picture::Picture;
pub use report::Report;
pub use store::About;
pub use store::sql::SqlValue;
pub use theory::counting::Counts;
pub use theory::cycles::{CyclicSolver, SmithValue, Verdict};
pub use theory::{Heap, ImpartialGame, Kind, Nimber, Outcome, Play, Remoteness, Solver};
