//! What a family of games implements. Everything else in nimbase is written against these traits.
//!
//! | Trait | What it says |
//! |---|---|
//! | [`Family`] | The notation and the rules |
//! | [`Probe`] | How values are found: formulas, tables and search |
//! | [`Appearance`] | How positions are drawn, and how moves are said |
//! | [`Tables`] | What can be built, exported and plotted |
//! | [`Layout`] | How one kind of table is made and checked |
//! | [`Ranked`] | How positions are numbered, from which a whole `Layout` follows |
//! | [`Numbering`] | How components are ordered, from which misère quotients follow |

mod appearance;
mod builder;
mod context;
mod export;
mod layout;
mod misere;
mod probe;
mod ranked;
mod remoteness;
mod room;
mod rules;
mod search;
mod summary;
mod tables;

pub use self::appearance::Appearance;
pub use self::builder::{Builder, Built, Prepared};
pub use self::context::{Context, Source, Sources, TableCache};
pub use self::export::{
    ExportContext, Histogram, Rows, Selection, View, export_by_rank, for_numbers,
};
pub use self::layout::{Estimate, Layout, RankedStates};
pub use self::misere::{
    Covering, Numbered, Numbering, QuotientLayout, QuotientProbe, no_misere_tables,
};
pub use self::probe::{Probe, Reason, Visit, walk_moves_to};
pub use self::ranked::{Known, Ranked, RankedLayout, Sink, StoredValues, Stretch, store_solved};
pub use self::remoteness::LoneRemoteness;
pub use self::room::{check_room, shortage};
pub use self::rules::{Family, Form, KnownWin, Named, Steps, Style};
pub use self::summary::{Summariser, Summary};
pub use self::tables::Tables;
