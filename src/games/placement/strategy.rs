//! What must be proved so that a game can be played perfectly from its book.

use indexmap::IndexSet;

use super::formula::{formula, is_path};
use super::rules::{Region, Rules, narrowest};
use crate::base::budget::{Budget, Stop};
use crate::theory::{Fact, Nimber};

/// If a game has no more pieces than this, the values of all of them are proved.
const FEW_PIECES: usize = 20_000;

/// One step of a proof. It adds nothing to a book in which it has been done.
pub enum Task {
    /// Prove the value of the sum of these pieces.
    Value(Vec<Region>),
    /// Prove whether the sum of these pieces has this value.
    Compare(Vec<Region>, Nimber),
}

impl Task {
    /// `known` says what a book knows of a sum of pieces.
    pub fn is_done(&self, known: impl Fn(&[Region]) -> Fact) -> bool {
        match self {
            Self::Value(pieces) => known(pieces).value().is_some(),
            Self::Compare(pieces, value) => known(pieces).equals(*value).is_some(),
        }
    }
}

/// Proves the value of a position and the outcome of each move in it, in many small steps, between
/// which the work can be saved. Whoever can win after any first move then finds a winning move in
/// the book at every turn.
pub fn tasks(
    rules: &Rules,
    start: Region,
    value: Nimber,
    budget: &Budget,
) -> Result<Vec<Task>, Stop> {
    let pieces = rules.pieces(start);
    // All that can arise from a path are paths, which have a formula.
    if pieces.iter().all(|&piece| is_path(rules, piece)) {
        return Ok(Vec::new());
    }
    if let Some(pieces) = reachable(rules, start, budget)? {
        let batches = pieces.rchunks(1000).map(|batch| Task::Value(batch.to_vec()));
        return Ok(batches.collect());
    }
    if pieces.iter().all(|&piece| formula(rules, piece).value() == Some(Nimber::ZERO)) {
        return Ok(Vec::new());
    }
    let comparisons = IndexSet::from([Nimber::ZERO, value])
        .into_iter()
        .flat_map(|value| rules.options(start).map(move |option| Task::Compare(option, value)));
    Ok(comparisons.chain([Task::Value(pieces)]).collect())
}

/// Every piece that can arise, roughly from large to small; `None` if there are many.
fn reachable(rules: &Rules, start: Region, budget: &Budget) -> Result<Option<Vec<Region>>, Stop> {
    let mut pieces: IndexSet<Region> = rules.parts(start).collect();
    let mut next = 0;
    while let Some(&piece) = pieces.get_index(next) {
        narrowest!(piece, {
            let options = rules.moves(piece).map(|choice| rules.after(piece, choice));
            pieces.extend(options.flat_map(|option| rules.parts(option)));
        });
        if pieces.len() > FEW_PIECES {
            return Ok(None);
        }
        budget.check()?;
        next += 1;
    }
    Ok(Some(pieces.into_iter().collect()))
}
