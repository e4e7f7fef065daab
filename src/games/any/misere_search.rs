//! A game's own search for misère play, whatever the game.

use bytesize::ByteSize;

use super::Member;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Game, Misere, MisereSearcher};
use crate::games::{Component, with_component};
use crate::theory::{Heap, Outcome};

pub trait AnyMisereSearcher: Send {
    /// The component has the rules that the searcher was made for.
    fn outcome(
        &mut self,
        component: &Component,
        heap: Heap,
        budget: &Budget,
    ) -> Result<Option<Outcome>>;

    fn memory(&self) -> ByteSize;
}

impl<G: Member> AnyMisereSearcher for Box<dyn MisereSearcher<G>> {
    fn outcome(
        &mut self,
        component: &Component,
        heap: Heap,
        budget: &Budget,
    ) -> Result<Option<Outcome>> {
        let Some((_, state)) = G::own_component(component) else { return Ok(None) };
        (**self).outcome(state, heap, budget)
    }

    fn memory(&self) -> ByteSize {
        (**self).memory()
    }
}

impl Component {
    pub fn misere_searcher(&self) -> Option<Box<dyn AnyMisereSearcher>> {
        with_component!(self, |rules, _| match rules.extras().misere {
            Misere::ByOwnSearch(new) => Some(Box::new(new(rules))),
            _ => None,
        })
    }
}
