//! Loading an undirected graph from a file.

use crate::base::bits::Bits;
use crate::base::budget::{Budget, Stop, Work};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::quoted;
use crate::games::placement::book::Book;
use crate::games::placement::proof::Prover;
use crate::games::placement::search::NimberSearch;
use crate::games::placement::state::State;
use crate::games::placement::vertices::NamedGraph;
use crate::games::placement::{PLACES, Placement, Places, strategy};
use crate::input::edges::{Direction, EdgeList};
use crate::notation::Bound;
use crate::store::{DatabaseList, Stored};
use crate::tables::{Builder, Built, FindTables, Prepared};
use crate::theory::NodeId;

/// A graph may be far too hard to solve and still be worth loading, so it gets only this much.
const SOLVING_WORK: Work = Work::millis(5000);

fn undirected(list: &EdgeList) -> Result<NamedGraph> {
    if list.names.len() > PLACES as usize {
        let count = list.names.len();
        let cause = format!("the graph has {count} vertices, more than the limit of {PLACES}");
        return Err(Error::input(cause));
    }
    let mut vertices: Vec<(String, Places)> =
        list.names.iter().map(|name| (name.into(), Places::EMPTY)).collect();
    for (from, target) in list.edges() {
        let name = |id: NodeId| quoted(list.names.get(id));
        let to = match *target {
            [to] if to != from => to,
            [_] => return Err(Error::input(format!("{} has an edge to itself", name(from)))),
            _ => return Err(Error::input(format!("an edge of {} ends in a sum", name(from)))),
        };
        for (one, other) in [(from, to), (to, from)] {
            let neighbours = &mut vertices[one.index()].1;
            *neighbours = *neighbours | Places::single(other.0);
        }
    }
    NamedGraph::new(&vertices).ok_or_else(|| Error::input("the graph has no vertices"))
}

impl Placement {
    /// The first file's table. Nothing is known of a graph that was never loaded.
    pub(super) fn graph_table(&self, files: &DatabaseList) -> Result<Stored> {
        self.first_holder(files.files(), Bound::Whole)?.ok_or_else(|| {
            let cause = format!(
                "{} has no {self}; build it first, from option `edges=FILE`",
                files.main().path().display()
            );
            Error::input(cause)
        })
    }

    pub(super) fn require_boards(&self) -> Result<()> {
        let cause = format!("{self} is built from option `edges=FILE`");
        if self.graph_name.is_none() { Ok(()) } else { Err(Error::input(cause)) }
    }

    pub(super) fn on_graph(
        &self,
        list: &EdgeList,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        let graph = undirected(list)?;
        if matches!(list.direction, Direction::Directed | Direction::Mixed) {
            progress.note("the directions of the edges are ignored");
        }
        let game = self.with_graph(Some(graph));
        Ok(Box::new(move |builder| game.store_graph(builder)))
    }

    fn store_graph(&self, builder: &mut Builder<'_>) -> Result<Built> {
        if let Some(stored) = self.holder(builder.store, Bound::Whole)?
            && !builder.replace
        {
            // A damaged table keeps its name for as long as its graph can be read.
            match self.in_table(&stored) {
                Ok(held) if held.subject() != self.subject() => {
                    return Err(builder.name_is_taken(self));
                }
                Ok(_) => {}
                Err(error) => drop(error.into_damage()?),
            }
            if builder.is_undamaged(self, &stored)? {
                return Ok(Built { stored, was_held: true });
            }
        }
        let book = match self.solve(&builder.budget.at_most(SOLVING_WORK)) {
            Err(Error::Stopped(Stop::Time | Stop::Memory)) => {
                builder.budget.check()?;
                let advice = "a query with option `save` keeps what a search finds";
                builder
                    .progress
                    .note(&format!("{self} is too hard to solve while loading; {advice}"));
                Book::default()
            }
            book => book?,
        };
        Ok(Built { stored: self.store_book(&book, builder.store)?, was_held: false })
    }

    fn solve(&self, budget: &Budget) -> Result<Book> {
        let (rules, all) = (self.rules(), self.region(&State::AllVertices)?);
        let (mut search, mut book) = (NimberSearch::new(rules.clone()), Book::default());
        let mut prover = Prover::new(&rules, &mut search, &mut book, budget);
        let value = prover.find_value(all)?;
        strategy::tasks(&rules, all, value, budget)?
            .iter()
            .try_for_each(|task| prover.perform(task))?;
        Ok(book)
    }
}
