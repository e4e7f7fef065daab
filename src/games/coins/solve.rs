//! The formula and the searcher of any game whose value follows from lone heads.

use std::sync::Arc;

use bytesize::ByteSize;

use super::Coin;
use super::lone_heads::LoneHeads;
use super::row::CoinGame;
use crate::base::budget::{Limits, Work};
use crate::games::prelude::*;
use crate::games::traits::{Question, Searcher, TableValues};

/// An explanation computes its own tables, if they take no more than this.
const EXPLAINING_WORK: Work = Work::SECOND;
const EXPLAINING_MEMORY: ByteSize = ByteSize::mib(4);

/// A game on coins, with one coin game for each of its dimensions. `lone` has their lone heads.
pub trait Turning: Game {
    fn dimensions(&self) -> &[CoinGame];

    /// How far the state reaches in each dimension.
    fn extent(state: &Self::State) -> Vec<Coin>;

    fn value(lone: &[LoneHeads], state: &Self::State) -> Nimber;

    /// Visits, in order, the moves of this worth.
    fn moves_worth(
        lone: &[LoneHeads],
        state: &Self::State,
        worth: Nimber,
        budget: &Budget,
        visit: Visit<'_, Self::Move>,
    ) -> Result<()>;

    /// How the value comes about, in whole sentences.
    fn argument(&self, lone: &[LoneHeads], state: &Self::State) -> String;
}

pub struct Tables(Vec<LoneHeads>);

impl Tables {
    pub fn new(rules: &impl Turning) -> Self {
        Self(rules.dimensions().iter().map(|game| LoneHeads::new(&game.turns)).collect())
    }

    fn fact<G: Turning>(&self, state: &G::State) -> Fact {
        let is_known = self.0.iter().zip(G::extent(state)).all(|(lone, last)| lone.reaches(last));
        if is_known { Fact::Is(G::value(&self.0, state)) } else { Fact::NOTHING }
    }

    fn extend_to(&mut self, extent: &[Coin], budget: &Budget) -> Result<()> {
        for (dimension, &last) in extent.iter().enumerate() {
            let others = ByteSize(self.bytes().0 - self.0[dimension].memory().0);
            self.0[dimension].extend_to(last, &budget.less_memory(others))?;
        }
        Ok(())
    }

    fn bytes(&self) -> ByteSize {
        ByteSize(self.0.iter().map(|lone| lone.memory().0).sum())
    }

    /// Says whether it knew them.
    fn visit_moves<G: Turning>(
        &self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        let Some(value) = self.fact::<G>(state).value() else { return Ok(false) };
        if value != target {
            G::moves_worth(&self.0, state, value + target, budget, visit)?;
        }
        Ok(true)
    }
}

/// New tables reach every coin if the lone heads have a formula, and otherwise none.
impl<G: Turning> Formula<G> for G {
    fn fact(&self, state: &G::State, _: &Budget) -> Result<Fact> {
        Ok(Tables::new(self).fact::<G>(state))
    }

    fn reason(&self, state: &G::State) -> Option<Reason> {
        let limits = Limits { time: std::time::Duration::MAX, memory: EXPLAINING_MEMORY.0 };
        let mut tables = Tables::new(self);
        Some(
            match tables
                .extend_to(&G::extent(state), &Budget::start(limits).at_most(EXPLAINING_WORK))
            {
                Ok(()) => Reason::Argument(self.argument(&tables.0, state)),
                Err(_) => Reason::Theorem("the XOR of what each head is worth alone"),
            },
        )
    }

    fn moves_to(
        &self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        Tables::new(self).visit_moves::<G>(state, target, budget, visit)
    }
}

impl<G: Turning> Searcher<G> for Tables {
    fn recall(&self, state: &G::State) -> Result<Fact> {
        Ok(self.fact::<G>(state))
    }

    fn search(
        &mut self,
        state: &G::State,
        _: Question,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        self.extend_to(&G::extent(state), budget)?;
        Ok(self.fact::<G>(state))
    }

    fn moves_to(
        &mut self,
        state: &G::State,
        target: Nimber,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        self.extend_to(&G::extent(state), budget)?;
        self.visit_moves::<G>(state, target, budget, visit)
    }

    fn memory(&self) -> ByteSize {
        self.bytes()
    }
}
