//! What a game is. A game knows no file: it gives its rules, and the engine does the rest.
//!
//! Every game implements [`Game`] and [`Notation`]. That gives it queries, sums, misère play, play
//! and saving, by memoised search. All else is optional, and [`Extras`] lists what a game has.

mod board;
mod export;
mod formula;
mod game;
mod known;
mod misere;
mod notation;
mod ranked_export;
mod ranking;
mod search;
mod summary;

pub use self::board::Board;
pub use self::export::{
    ExportContext, ExportHost, Exporter, Histogram, Rows, Selection, View, ViewSpec, for_numbers,
};
pub use self::formula::{Formula, LoneRemoteness, Reason};
pub use self::game::{Extras, Game, OutcomeCost, OwnTable, Visit};
pub use self::known::{
    Chunk, Entries, Entry, InOrder, Known, SAVED_AT_ONCE, SharedKnown, Sink, Stretch, TableValues,
    Values, nothing_known,
};
pub use self::misere::{BoxedNumbering, Misere, MisereSearcher, Numbered, Numbering};
pub use self::notation::{Family, Field, Fields, Form, Named, Notation, Push, Style};
pub use self::ranked_export::RankedExporter;
pub use self::ranking::{Estimate, RankedStates, Ranking, Ranks, TableSolver, TableSpec};
pub use self::search::{Question, Searcher, SolvedTable, plain_searcher};
pub use self::summary::Summary;
