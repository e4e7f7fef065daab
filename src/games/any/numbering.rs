//! The numbering behind the misère quotient of any ruleset.

use super::{Member, Ruleset};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{BoxedNumbering, Game, Misere, Numbered, Visit};
use crate::games::{Component, Move, with_rules};
use crate::theory::Heap;
use crate::theory::misere::{Element, Quotient};

/// The [`Numbering`] of a ruleset of any family.
pub trait AnyNumbering: Send {
    fn game(&self) -> &dyn Numbered;

    /// `None` for a component of another ruleset.
    fn number(&self, component: &Component) -> Option<Heap>;

    fn component(&self, heap: Heap) -> Component;

    /// Visits in order the moves of a component that leave a lost sum beside `others`.
    fn winning_moves(
        &self,
        component: &Component,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, Move>,
    ) -> Result<()>;
}

struct OfFamily<G> {
    rules: G,
    numbering: BoxedNumbering<G>,
}

impl Ruleset {
    /// `None` if it has no quotient. Stored rules must have been attached.
    pub(crate) fn numbering(&self, budget: &Budget) -> Result<Option<Box<dyn AnyNumbering>>> {
        with_rules!(self, |rules| {
            let Misere::ByQuotient(number) = rules.extras().misere else { return Ok(None) };
            let erase =
                |numbering| Box::new(OfFamily { rules: Clone::clone(rules), numbering }) as _;
            Ok(number(rules, budget)?.map(erase))
        })
    }
}

impl<G: Member> AnyNumbering for OfFamily<G> {
    fn game(&self) -> &dyn Numbered {
        &*self.numbering
    }

    fn number(&self, component: &Component) -> Option<Heap> {
        let (_, state) = G::own_component(component).filter(|(rules, _)| **rules == self.rules)?;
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
    ) -> Result<()> {
        let Some((rules, state)) = G::own_component(component) else { return Ok(()) };
        let visit = &mut |step| visit(G::into_move(step));
        self.numbering.winning_moves(rules, state, quotient, others, budget, visit)
    }
}
