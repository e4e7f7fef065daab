//! Misère outcomes of any sum: from a quotient where one covers it, and otherwise by search.

mod quotients;

use std::time::Duration;

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use self::quotients::AnyNumbering;
pub use self::quotients::Quotients;
use super::{AnyGame, Component, Ruleset, with_rules};
use crate::budget::Stop;
use crate::error::{Error, Result};
use crate::store::{Kind, Store, Stored};
use crate::tables::{Context, Covering};
use crate::theory::misere::{Element, Quotient, Search};
use crate::theory::{Heap, Outcome};

/// A quotient may be infinite where the game tree is small, and the other way round. So the two
/// methods take turns, of this length at first and twice as long in each round.
const FIRST_TURN: Duration = Duration::from_millis(50);

/// How the outcome of a sum was found.
pub enum Solved {
    Quotient(Covering),
    Search(Outcome),
}

/// Solves sums in misère play, and remembers its work. All components must be
/// [loaded](super::Oracle::load).
#[derive(Default)]
pub struct MisereSolver {
    rulesets: FxHashMap<Ruleset, Option<Quotients>>,
    search: Option<Search<AnyGame>>,
}

impl MisereSolver {
    pub fn ruleset_count(&self) -> usize {
        self.rulesets.len()
    }

    pub fn memory(&self) -> ByteSize {
        self.quotient_memory() + self.search_memory()
    }

    fn quotient_memory(&self) -> ByteSize {
        ByteSize(self.rulesets.values().flatten().map(|each| each.probe.memory().0).sum())
    }

    fn search_memory(&self) -> ByteSize {
        self.search.as_ref().map_or(ByteSize(0), Search::memory)
    }

    /// Stores the quotients that have been computed, and lists them.
    pub fn save(&self, store: &Store) -> Result<Vec<Stored>> {
        let mut saved = Vec::new();
        for (ruleset, quotients) in &self.rulesets {
            let layout = ruleset.tables().layout(Kind::MisereQuotient);
            if let Some((layout, Quotients { probe, numbering, .. })) =
                layout.zip(quotients.as_ref())
            {
                saved.extend(probe.save(&*layout, numbering.game(), store)?);
            }
        }
        Ok(saved)
    }

    /// `None` for a ruleset that has no quotients.
    pub fn quotients(
        &mut self,
        context: Context<'_>,
        ruleset: &Ruleset,
    ) -> Result<Option<&mut Quotients>> {
        if !self.rulesets.contains_key(ruleset) {
            let quotients = with_rules!(&ruleset.0, |rules| Quotients::of(rules, context))?;
            self.rulesets.insert(ruleset.clone(), quotients);
        }
        Ok(self.rulesets.get_mut(ruleset).and_then(Option::as_mut))
    }

    /// The numbering of a component whose sum has been solved by a quotient.
    pub fn numbering(&self, component: &Component) -> &dyn AnyNumbering {
        let quotients = self.rulesets.get(&component.ruleset()).and_then(Option::as_ref);
        &*quotients.expect("a ruleset whose quotient gave an answer is remembered").numbering
    }

    /// The images of the components of a sum that the quotient has solved, or of what a move leaves.
    pub fn images(&self, quotient: &Quotient, sum: &[Component]) -> Vec<Element> {
        let numbering = self.numbering(&sum[0]);
        let image = |component| quotient.image(numbering.number(component)?);
        sum.iter().map(image).collect::<Option<_>>().expect("the quotient covers the sum")
    }

    pub fn solve(&mut self, context: Context<'_>, sum: &[Component]) -> Result<Solved> {
        let ruleset = sum[0].ruleset();
        let has_one_ruleset = sum.iter().all(|component| component.has_same_rules(&sum[0]));
        let quotients = if has_one_ruleset { self.quotients(context, &ruleset)? } else { None };
        let Some(quotients) = quotients else {
            return self.search(context, sum).map(Solved::Search);
        };
        let heaps = sum.iter().filter_map(|component| quotients.numbering.number(component));
        let last = heaps.max().unwrap_or_default();
        if let Some(covering) = quotients.probe.find(context, last)? {
            return Ok(Solved::Quotient(covering));
        }
        context.allow_search()?;
        let mut methods = vec![Method::Quotient, Method::Search];
        if quotients.search_goes_first {
            methods.reverse();
        }
        let mut turn = FIRST_TURN;
        loop {
            for method in methods.clone() {
                let is_alone = methods.len() == 1;
                let budget =
                    if is_alone { context.budget.clone() } else { context.budget.at_most(turn) };
                match self.take_turn(method, context.with_budget(&budget), sum, last) {
                    Err(Error::Stopped(Stop::Time)) if !is_alone => context.budget.check()?,
                    Err(Error::Stopped(Stop::Memory)) if !is_alone => {
                        methods.retain(|&other| other != method);
                        self.search.take_if(|_| method == Method::Search);
                    }
                    ended => return ended,
                }
            }
            turn = turn.saturating_mul(2);
        }
    }

    fn take_turn(
        &mut self,
        method: Method,
        context: Context<'_>,
        sum: &[Component],
        last: Heap,
    ) -> Result<Solved> {
        let search_memory = self.search_memory();
        let quotients = self.rulesets.get_mut(&sum[0].ruleset()).and_then(Option::as_mut);
        match (method, quotients) {
            (Method::Quotient, Some(quotients)) => {
                let budget = context.budget.beside(search_memory);
                let covering = quotients.covering(context.with_budget(&budget), last);
                quotients.search_goes_first = covering.is_err();
                covering.map(Solved::Quotient)
            }
            _ => self.search(context, sum).map(Solved::Search),
        }
    }

    /// Searches the game tree, down to the sums that a quotient of the first ruleset covers.
    pub fn search(&mut self, context: Context<'_>, sum: &[Component]) -> Result<Outcome> {
        context.allow_search()?;
        let budget = context.budget.beside(self.quotient_memory());
        let mut partial = None;
        if let Some(Some(quotients)) = self.rulesets.get_mut(&sum[0].ruleset()) {
            partial = quotients.probe.largest(&budget)?.zip(Some(&quotients.numbering));
        }
        let known = |components: &[&Component]| {
            let (quotient, numbering) = partial.as_ref()?;
            let heaps = components.iter().map(|component| numbering.number(component));
            quotient.outcome(heaps.collect::<Option<Vec<Heap>>>()?)
        };
        Ok(self.search.get_or_insert_with(|| Search::new(AnyGame)).outcome(sum, known, &budget)?)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Quotient,
    Search,
}
