//! Misère outcomes of any sum: from a quotient where one covers it, and otherwise by search.

use bytesize::ByteSize;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Quotients;
use super::quotients::Covering;
use crate::base::budget::{Budget, Stop, Work};
use crate::base::error::{Error, Result};
use crate::engine::findings::Unsaved;
use crate::engine::{Context, Lookup};
use crate::games::{AnyGame, AnyMisereSearcher, AnyNumbering, Component, Ruleset};
use crate::store::DatabaseList;
use crate::theory::misere::MisereSearch;
use crate::theory::{Heap, Outcome};

/// A quotient may be infinite where the game tree is small, and the other way round. So the two
/// methods take turns, of this length at first and twice as long in each round.
const FIRST_TURN: Work = Work::millis(50);

/// How the outcome of a sum was found.
pub enum Solved {
    Quotient(Covering),
    Search(Outcome),
}

/// Solves sums in misère play, and remembers its work.
#[derive(Default)]
pub struct MisereSolver {
    /// `None` for a ruleset that has no quotients.
    rulesets: IndexMap<Ruleset, Option<Quotients>, FxBuildHasher>,
    search: Option<MisereSearch<AnyGame>>,
    /// The last ruleset that has a search of its own.
    own_search: Option<(Ruleset, Box<dyn AnyMisereSearcher>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Contender {
    Quotient,
    Search,
}

impl MisereSolver {
    pub fn ruleset_count(&self) -> usize {
        self.rulesets.len()
    }

    pub fn memory(&self) -> ByteSize {
        self.quotient_memory() + self.search_memory()
    }

    fn quotient_memory(&self) -> ByteSize {
        ByteSize(self.rulesets.values().flatten().map(|each| each.memory().0).sum())
    }

    fn search_memory(&self) -> ByteSize {
        self.search.as_ref().map_or(ByteSize(0), MisereSearch::memory)
            + self.own_search.as_ref().map_or(ByteSize(0), |(_, search)| search.memory())
    }

    pub(in crate::engine) fn unsaved(&mut self) -> impl Iterator<Item = &mut dyn Unsaved> {
        self.rulesets.values_mut().flatten().map(|quotients| quotients as _)
    }

    pub(in crate::engine) fn into_unsaved(self) -> impl Iterator<Item = Box<dyn Unsaved>> {
        self.rulesets.into_values().flatten().map(|quotients| Box::new(quotients) as _)
    }

    /// `None` for a ruleset that has no quotients. Without `files`, no stored one is used.
    pub fn quotients(
        &mut self,
        ruleset: &Ruleset,
        files: Option<&DatabaseList>,
        budget: &Budget,
    ) -> Result<Option<&mut Quotients>> {
        if !self.rulesets.contains_key(ruleset) {
            self.rulesets.insert(ruleset.clone(), Quotients::of(ruleset, files, budget)?);
        }
        Ok(self.rulesets.get_mut(ruleset).and_then(Option::as_mut))
    }

    /// The numbering of a component whose sum has been solved by a quotient.
    pub fn numbering(&self, component: &Component) -> &dyn AnyNumbering {
        let quotients = self.rulesets.get(&component.ruleset()).and_then(Option::as_ref);
        &*quotients.expect("a ruleset whose quotient gave an answer is remembered").numbering
    }

    pub fn solve(
        &mut self,
        files: Option<&DatabaseList>,
        context: Context<'_>,
        sum: &[Component],
    ) -> Result<Lookup<Solved>> {
        let (mut methods, mut last) = (vec![Contender::Search], Heap(0));
        if sum.iter().all(|component| component.has_same_rules(&sum[0]))
            && let Some(quotients) = self.quotients(&sum[0].ruleset(), files, context.budget)?
        {
            last = quotients.last_heap(sum);
            if let Some(covering) = quotients.find(last, context.budget)? {
                return Ok(Lookup::Found(Solved::Quotient(covering)));
            }
            methods.insert(usize::from(quotients.search_goes_first), Contender::Quotient);
        }
        if !context.may_search() {
            return Ok(Lookup::Unknown(None));
        }
        let mut turn = FIRST_TURN;
        loop {
            for method in methods.clone() {
                let is_alone = methods.len() == 1;
                let budget =
                    if is_alone { context.budget.clone() } else { context.budget.at_most(turn) };
                match self.take_turn(method, context.within(&budget), sum, last) {
                    Err(Error::Stopped(Stop::Time)) if !is_alone => context.budget.check()?,
                    Err(Error::Stopped(Stop::Memory)) if !is_alone => {
                        methods.retain(|&other| other != method);
                        self.search.take_if(|_| method == Contender::Search);
                    }
                    ended => return ended.map(Lookup::Found),
                }
            }
            turn = turn.doubled();
        }
    }

    fn take_turn(
        &mut self,
        method: Contender,
        context: Context<'_>,
        sum: &[Component],
        last: Heap,
    ) -> Result<Solved> {
        context.begin_search()?;
        let budget = context.budget.less_memory(self.search_memory());
        match (method, self.rulesets.get_mut(&sum[0].ruleset()).and_then(Option::as_mut)) {
            (Contender::Quotient, Some(quotients)) => {
                let covering = quotients.covering(last, &budget);
                quotients.search_goes_first = covering.is_err();
                covering.map(Solved::Quotient)
            }
            _ => self.search(context.budget, sum).map(Solved::Search),
        }
    }

    /// Searches the game tree, down to the sums that a quotient of the first ruleset covers.
    pub fn search(&mut self, budget: &Budget, sum: &[Component]) -> Result<Outcome> {
        let budget = budget.less_memory(self.quotient_memory());
        if let Some(outcome) = self.search_in_own_way(&budget, sum)? {
            return Ok(outcome);
        }
        self.own_search = None;
        let mut partial = None;
        if let Some(Some(quotients)) = self.rulesets.get_mut(&sum[0].ruleset()) {
            partial = quotients.largest(&budget)?.zip(Some(&quotients.numbering));
        }
        let known = |components: &[&Component]| {
            let (quotient, numbering) = partial.as_ref()?;
            let heaps = components.iter().map(|component| numbering.number(component));
            quotient.outcome(heaps.collect::<Option<Vec<Heap>>>()?)
        };
        self.search.get_or_insert_with(|| MisereSearch::new(AnyGame)).outcome(sum, known, &budget)
    }

    /// `None` unless the sum is a component whose game has such a search, and one Nim heap.
    fn search_in_own_way(&mut self, budget: &Budget, sum: &[Component]) -> Result<Option<Outcome>> {
        let Ok(component) = sum.iter().filter(|it| it.nim_heap().is_none()).exactly_one() else {
            return Ok(None);
        };
        // Even in misère play, a heap of 1 adds to any other as a nimber does.
        let heaps = sum.iter().filter_map(Component::nim_heap);
        if heaps.clone().filter(|heap| heap.0 > 1).count() > 1 {
            return Ok(None);
        }
        let (heap, ruleset) =
            (Heap(heaps.fold(0, |total, heap| total ^ heap.0)), component.ruleset());
        if self.own_search.as_ref().is_none_or(|(last, _)| *last != ruleset) {
            self.own_search = component.misere_searcher().map(|search| (ruleset, search));
        }
        let Some((_, search)) = &mut self.own_search else { return Ok(None) };
        let general = self.search.as_ref().map_or(ByteSize(0), MisereSearch::memory);
        search.outcome(component, heap, &budget.less_memory(general))
    }
}
