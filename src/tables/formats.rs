//! Which format each ruleset's tables have.

use std::any::Any;

use super::quotient::QuotientLayout;
use super::ranked::RankedLayout;
use super::{Builder, DefinitionLayout, Layout, PositionsLayout, Prepared};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::games::traits::Searcher;
use crate::games::{Member, Rules, Ruleset, with_rules};
use crate::input::edges::EdgeList;
use crate::store::{DatabaseList, Stored};
use crate::theory::Kind;

/// The table of values of a game that has a format of its own. It can hold the game's rules too.
pub trait OwnFormat {
    fn layout(&self) -> Box<dyn Layout>;

    /// The ruleset with the rules that the files hold for it, and if `reads_values` with its table.
    fn attach(&self, files: &DatabaseList, reads_values: bool, budget: &Budget) -> Result<Ruleset>;

    /// Makes the game of that graph, and solves it.
    fn prepare(
        &self,
        edges: EdgeList,
        allows_cycles: bool,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared>;

    /// Adds to the table what the game's own searcher has found.
    fn save_search(
        &self,
        _searcher: &mut dyn Any,
        _builder: &mut Builder<'_>,
    ) -> Result<Option<Stored>> {
        Ok(None)
    }
}

pub fn own_format(ruleset: &Ruleset) -> Option<&dyn OwnFormat> {
    match &ruleset.0 {
        Rules::GraphRules(graph) => Some(graph),
        Rules::Placement(placement) => Some(placement),
        _ => None,
    }
}

/// The layout of one kind of table of a ruleset, if it has that kind.
pub fn layout_of(ruleset: &Ruleset, kind: Kind) -> Option<Box<dyn Layout>> {
    match (kind, own_format(ruleset)) {
        (Kind::Positions, _) => Some(Box::new(PositionsLayout(ruleset.clone()))),
        (Kind::Definition, _) => DefinitionLayout::new(ruleset).map(|layout| Box::new(layout) as _),
        (Kind::MisereQuotient, _) => {
            ruleset.has_quotients().then(|| Box::new(QuotientLayout(ruleset.clone())) as _)
        }
        (_, Some(own)) => (kind == Kind::Values).then(|| own.layout()),
        (_, None) => with_rules!(ruleset, |rules| Some(Box::new(RankedLayout::new(rules, kind)?))),
    }
}

/// The ruleset with all that the files hold of its rules, and with any table of its own format.
pub fn attach(
    ruleset: &Ruleset,
    files: &DatabaseList,
    reads_values: bool,
    budget: &Budget,
) -> Result<Ruleset> {
    if let Some(name) = DefinitionLayout::new(ruleset).filter(|_| ruleset.has_stored_rules()) {
        return Ok(name.look_up(files)?.into_ruleset());
    }
    own_format(ruleset)
        .map_or_else(|| Ok(ruleset.clone()), |own| own.attach(files, reads_values, budget))
}

/// Stores the tables that a searcher has computed, unless the file has as much, and lists them.
pub fn save_search<G: Member>(
    rules: &G,
    searcher: &mut dyn Searcher<G>,
    builder: &mut Builder<'_>,
) -> Result<Vec<Stored>> {
    let mut saved = Vec::new();
    for table in searcher.tables() {
        if let Some(layout) = RankedLayout::new(rules, table.kind) {
            saved.extend(layout.store(&table, builder)?);
        }
    }
    if let Some(own) = own_format(&rules.clone().into_ruleset()) {
        saved.extend(own.save_search(searcher, builder)?);
    }
    Ok(saved)
}
