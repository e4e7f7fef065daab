//! The quotients of a ruleset of any family.

use crate::budget::{Budget, Stop};
use crate::error::Result;
use crate::games::component::wrap;
use crate::games::dispatch::Member;
use crate::games::{Component, Move};
use crate::store::Kind;
use crate::tables::{Context, Covering, Numbered, Numbering, QuotientProbe, Visit};
use crate::theory::Heap;
use crate::theory::misere::{Element, Quotient};

/// The [`Numbering`] of a ruleset of any family.
pub trait AnyNumbering: Send {
    fn game(&self) -> &dyn Numbered;

    /// `None` for a component of another ruleset.
    fn number(&self, component: &Component) -> Option<Heap>;

    fn component(&self, heap: Heap) -> Component;

    /// Visits in order the moves of a loaded component that leave a lost sum beside `others`.
    fn winning_moves(
        &self,
        component: &Component,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, Move>,
    ) -> Result<(), Stop>;
}

struct OfFamily<F> {
    rules: F,
    numbering: Box<dyn Numbering<F>>,
}

impl<F: Member> AnyNumbering for OfFamily<F> {
    fn game(&self) -> &dyn Numbered {
        &*self.numbering
    }

    fn number(&self, component: &Component) -> Option<Heap> {
        let (_, state) = F::own_component(component).filter(|(rules, _)| **rules == self.rules)?;
        self.numbering.number(state)
    }

    fn component(&self, heap: Heap) -> Component {
        self.rules.clone().into_component(self.numbering.state(heap))
    }

    fn winning_moves(
        &self,
        component: &Component,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, Move>,
    ) -> Result<(), Stop> {
        let Some((rules, state)) = F::own_component(component) else { return Ok(()) };
        let visit = &mut |step| visit(wrap(rules)(step));
        self.numbering.winning_moves(rules, state, quotient, others, budget, visit)
    }
}

/// A ruleset that has quotients.
pub struct Quotients {
    pub numbering: Box<dyn AnyNumbering>,
    pub(super) probe: QuotientProbe,
    /// Whether the search has beaten the quotient, so that it gets the first turn from now on.
    pub(super) search_goes_first: bool,
}

impl Quotients {
    pub(super) fn of<F: Member>(rules: &F, context: Context<'_>) -> Result<Option<Self>> {
        let numbering = rules.numbering(context.shelf.files(), context.budget)?;
        let Some((numbering, layout)) = numbering.zip(rules.layout(Kind::MisereQuotient)) else {
            return Ok(None);
        };
        let probe = QuotientProbe::new(layout, &*numbering);
        let numbering = Box::new(OfFamily { rules: rules.clone(), numbering });
        Ok(Some(Self { numbering, probe, search_goes_first: false }))
    }

    /// A quotient that covers the heaps up to `last`: a stored one, or else one computed now.
    pub fn covering(&mut self, context: Context<'_>, last: Heap) -> Result<Covering> {
        loop {
            if let Some(covering) = self.probe.find(context, last)? {
                return Ok(covering);
            }
            context.allow_search()?;
            self.probe.grow(self.numbering.game(), last, context.budget)?;
        }
    }
}
