//! The tables of one section: a graph, or the saved searches of boards.

use super::section::{Encoded, Section};
use crate::base::budget::{Budget, Stop, Work};
use crate::base::error::{Error, Result};
use crate::games::placement::Placement;
use crate::games::placement::book::Book;
use crate::games::placement::proof::Prover;
use crate::games::placement::search::NimberSearch;
use crate::games::placement::strategy::Task;
use crate::games::placement::vertices::NamedGraph;
use crate::notation::Bound;
use crate::store::codec::SectionSubject;
use crate::store::{Fingerprint, Key, Store, Stored};
use crate::tables::{Buildable, Builder, FindTables};
use crate::theory::Kind;

/// A proof takes several times as long as its search, and the answer on a board can be saved
/// without one.
const OPTIONAL_PROOF_WORK: Work = Work::millis(10_000);

pub fn fingerprint(section: &Encoded) -> String {
    let mut fingerprint = Fingerprint::default();
    section.payloads().for_each(|payload| fingerprint.add(payload));
    fingerprint.finish().to_string()
}

pub fn only_section(stored: &Stored) -> Result<Section> {
    let sections = <[Section; 1]>::try_from(Section::all(stored)?);
    let damage = |_| stored.damage(0..stored.table.extent, "it has several sections");
    sections.map(|[section]| section).map_err(damage)
}

impl Placement {
    /// What this game's table of one section is about. Its graph must have been read.
    pub(super) fn subject(&self) -> SectionSubject {
        let of_graph = |graph: &NamedGraph| SectionSubject::Graph { vertices: graph.vertices() };
        self.loaded.as_deref().map_or(SectionSubject::Searches, of_graph)
    }

    /// This game, on the graph that the table holds, if it is played on one.
    pub(super) fn in_table(&self, stored: &Stored) -> Result<Self> {
        if self.graph_name.is_none() {
            return Ok(self.clone());
        }
        let section = only_section(stored)?;
        let graph = match &section.subject {
            SectionSubject::Graph { vertices } => NamedGraph::new(vertices),
            _ => None,
        };
        let graph = graph.ok_or_else(|| section.damage(stored, "it holds no valid graph"))?;
        Ok(self.with_graph(Some(graph)))
    }

    /// Writes the table, in place of the one that the file has.
    pub fn store_book(&self, book: &Book, store: &Store) -> Result<Stored> {
        let section = Encoded::new(self.subject(), book);
        let key = Key::new(self.ruleset(), Kind::Values, fingerprint(&section));
        let table = super::publish(store, key, Bound::Whole, &[&section])?;
        Ok(Stored { store: store.clone(), table })
    }

    /// Adds a table's facts to a book of the same game, and says whether any was new.
    pub(super) fn add_table(
        &self,
        book: &mut Book,
        stored: &Stored,
        budget: &Budget,
    ) -> Result<bool> {
        let section = only_section(stored)?;
        if section.subject != self.subject() {
            let path = stored.store.path().display();
            return Err(Error::Conflict(format!("{path} has a different {self}")));
        }
        section.add_to(book, stored, budget)
    }

    /// Proves what searches have found, and adds it to the file's table. If a limit stops that, the
    /// proofs that are complete are kept.
    pub(super) fn save_proofs(
        &self,
        found: &Book,
        search: &mut NimberSearch,
        builder: &mut Builder<'_>,
    ) -> Result<Option<Stored>> {
        let (rules, mut book) = (self.rules(), Book::default());
        let held = self.holder(builder.store, Bound::Whole)?;
        if let Some(held) = held.filter(|_| !found.is_empty()) {
            self.add_table(&mut book, &held, builder.budget)?;
        }
        let is_optional = self.loaded.is_none();
        let hurried = builder.budget.at_most(OPTIONAL_PROOF_WORK);
        let budget = if is_optional { &hurried } else { builder.budget };
        let mut prover = Prover::new(&rules, search, &mut book, budget);
        let mut tasks = found.sorted().into_iter().flat_map(|(piece, fact)| {
            let values = fact.value().into_iter().chain(fact.exclusions());
            values.map(move |value| Task::Compare(vec![piece], value))
        });
        let done = tasks.try_for_each(|task| prover.perform(&task));
        let is_worth_saving = prover.has_written();
        let stored = is_worth_saving.then(|| self.store_book(&book, builder.store)).transpose()?;
        match done {
            Err(Error::Stopped(Stop::Time | Stop::Memory)) if is_optional => {
                builder.progress.note("the answer is saved, but not all of the play that follows");
                Ok(stored)
            }
            done => done.map(|()| stored),
        }
    }
}
