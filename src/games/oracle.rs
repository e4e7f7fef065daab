//! The probes of all rulesets behind one door: any component's value, moves, and moves to a value.

use std::cell::Cell;

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::component::wrap;
use super::dispatch::Member;
use super::misere::MisereSolver;
use super::saved::{Journal, Saved, move_records, replay};
use super::{AllProbes, Component, Move, each_family, with_component};
use crate::budget::{Budget, Cost};
use crate::error::{Error, Result};
use crate::store::codec::SolvedRecord;
use crate::store::{Kind, Stored};
use crate::tables::{Builder, Context, Probe, Reason, Source, Steps, Visit};
use crate::theory::cycles::Label;
use crate::theory::{Fact, Nimber, Outcome, Play};

/// Rulesets whose tables and searches are remembered between queries.
const REMEMBERED_RULESETS: usize = 256;

pub type Probes<F> = FxHashMap<F, Box<dyn Probe<F>>>;

/// What has been read and computed so far.
#[derive(Default)]
pub struct Oracle {
    probes: AllProbes,
    rulesets: usize,
    /// The bytes that all probes hold together.
    memory: u64,
    pub misere: MisereSolver,
    pub saved: Saved,
    /// What is to be saved; `None` unless that has been asked for.
    pub journal: Option<Journal>,
}

impl Oracle {
    /// Forgets everything once it would crowd the next position's search.
    pub fn trim(&mut self, budget: &Budget) {
        let memory = self.memory.saturating_add(self.misere.memory().0);
        let is_crowded = budget.fits(ByteSize(memory.saturating_mul(4))).is_err();
        if self.rulesets + self.misere.ruleset_count() > REMEMBERED_RULESETS || is_crowded {
            self.forget();
        }
    }

    /// Forgets all that it has read and computed, except what is still to be saved.
    pub fn forget(&mut self) {
        *self = Self { journal: self.journal.take(), ..Self::default() };
    }

    /// Puts a question to a ruleset's probe, within the memory that the other probes have left.
    #[inline]
    fn ask<F: Member, T>(
        &mut self,
        rules: &F,
        context: Context<'_>,
        question: impl FnOnce(&mut dyn Probe<F>, Context<'_>) -> T,
    ) -> T {
        let probe = F::probes(&mut self.probes).entry(rules.clone()).or_insert_with(|| {
            self.rulesets += 1;
            rules.probe()
        });
        let others = self.memory.saturating_sub(probe.memory().0);
        let answer = if others > 0 && context.may_search() {
            question(&mut **probe, context.with_budget(&context.budget.beside(ByteSize(others))))
        } else {
            question(&mut **probe, context)
        };
        self.memory = others + probe.memory().0;
        answer
    }

    pub fn value(&mut self, context: Context<'_>, of: &Component) -> Result<(Nimber, Source)> {
        let found = with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| probe.value(context, state))
        });
        let (value, source) =
            self.or_saved(found, context, of, |record| record.value.map(Nimber))?;
        self.note(of, Fact::Value(value), source);
        Ok((value, source))
    }

    pub fn outcome(&mut self, context: Context<'_>, of: &Component) -> Result<(Outcome, Source)> {
        let found = with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| probe.outcome(context, state))
        });
        let (outcome, source) =
            self.or_saved(found, context, of, |record| Some(Outcome::lost_if(record.is_lost)))?;
        self.note(of, outcome.into(), source);
        Ok((outcome, source))
    }

    /// What a probe found or, if it would have had to search, what a saved search says.
    #[inline]
    fn or_saved<T>(
        &mut self,
        found: Result<(T, Source)>,
        context: Context<'_>,
        of: &Component,
        read: impl FnOnce(&SolvedRecord) -> Option<T>,
    ) -> Result<(T, Source)> {
        let Err(Error::Unknown(_)) = found else { return found };
        let record = self.saved.find(context, std::slice::from_ref(of), Play::Normal)?;
        record.as_ref().and_then(read).map_or(found, |saved| Ok((saved, Source::Database)))
    }

    #[inline]
    fn note(&mut self, of: &Component, fact: Fact, source: Source) {
        if let Some(journal) = self.journal.as_mut().filter(|_| source != Source::Formula) {
            journal.note(std::slice::from_ref(of), Play::Normal, fact, None);
        }
    }

    pub fn stored_value(&mut self, context: Context<'_>, of: &Component) -> Result<Option<Nimber>> {
        let stored = with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| probe.stored_value(context, state))
        })?;
        if let Some(value) = stored {
            self.note(of, Fact::Value(value), Source::Database);
            return Ok(stored);
        }
        let record = self.saved.find(context, std::slice::from_ref(of), Play::Normal)?;
        Ok(record.and_then(|record| record.value).map(Nimber))
    }

    /// Whether play can go on for ever in the component's game.
    #[inline]
    pub fn has_cycle(&mut self, context: Context<'_>, of: &Component) -> Result<bool> {
        Ok(of.traits().may_have_cycles
            && with_component!(of, |rules, _| {
                self.ask(rules, context, |probe, context| probe.has_cycle(context))
            })?)
    }

    /// Smith's value of any component, with its counter.
    pub fn label(&mut self, context: Context<'_>, of: &Component) -> Result<(Label, Source)> {
        if !self.has_cycle(context, of)? {
            return self.value(context, of).map(|(value, source)| (value.into(), source));
        }
        with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| probe.label(context, state))
        })
    }

    /// Visits, in order, the moves that leave this value.
    pub fn moves_to(
        &mut self,
        context: Context<'_>,
        of: &Component,
        target: Nimber,
        visit: Visit<'_, Move>,
    ) -> Result<Source> {
        let (keeps_moves, mut moves, mut is_whole) = (self.journal.is_some(), Vec::new(), true);
        let visited = Cell::new(0);
        let mut visit = |step: Move| {
            visited.set(visited.get() + 1_u64);
            moves.extend(keeps_moves.then(|| step.clone()));
            is_whole = visit(step);
            is_whole
        };
        let found = with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| {
                probe.moves_to(context, state, target, &mut |step| visit(wrap(rules)(step)))
            })
        });
        // A probe that has visited some moves cannot hand over, or they would be visited twice.
        let may_replay = visited.get() == 0;
        let replayed = |record: &SolvedRecord| {
            (may_replay && replay(record, of, target, &mut visit)).then_some(())
        };
        let ((), source) =
            self.or_saved(found.map(|source| ((), source)), context, of, replayed)?;
        if keeps_moves
            && source != Source::Formula
            && let Ok((outcome, _)) = self.outcome(context.without_search(), of)
            && let Some(journal) = &mut self.journal
        {
            let list = move_records(target, is_whole, moves.iter().map(|step| (0, step)));
            journal.note(std::slice::from_ref(of), Play::Normal, outcome.into(), Some(list));
        }
        Ok(source)
    }

    /// What a search would take that tells as much as a table of this kind, if its game can say.
    pub fn search_cost(
        &mut self,
        context: Context<'_>,
        of: &Component,
        kind: Kind,
    ) -> Option<Cost> {
        with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, _| probe.search_cost(state, kind))
        })
    }

    /// Stores the tables that searches have computed, and lists them.
    pub fn save_tables(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let mut saved = self.misere.save(builder.store)?;
        each_family!(|F| {
            for probe in F::probes(&mut self.probes).values_mut() {
                saved.extend(probe.save(builder)?);
            }
        });
        Ok(saved)
    }

    /// Every legal move, in order.
    pub fn moves<'a>(
        &mut self,
        context: Context<'_>,
        of: &'a Component,
    ) -> Result<Steps<'a, Move>> {
        with_component!(of, |rules, state| {
            match self.ask(rules, context, |probe, context| probe.stored_moves(context, state))? {
                Some(steps) => Ok(Box::new(steps.into_iter().map(wrap(rules)))),
                None => Ok(of.moves()),
            }
        })
    }

    /// The component with its rules in memory, so that it can list the moves of its whole tree.
    pub fn load(&mut self, context: Context<'_>, of: &Component) -> Result<Component> {
        with_component!(of, |rules, state| {
            let loaded = self.ask(rules, context, |probe, context| probe.load(context, state));
            loaded.map(|(rules, state)| rules.into_component(state))
        })
    }

    pub fn reason(
        &mut self,
        context: Context<'_>,
        of: &Component,
        source: Option<Source>,
        is_alone: bool,
    ) -> Result<Option<Reason>> {
        with_component!(of, |rules, state| {
            self.ask(rules, context, |probe, context| {
                probe.reason(context, state, source, is_alone)
            })
        })
    }

    /// The move of a player who is lost, with the index of its component; `None` if the game is over.
    pub fn stalling_move(
        &mut self,
        context: Context<'_>,
        components: &[Component],
    ) -> Result<Option<(usize, Move)>> {
        for (index, component) in components.iter().enumerate() {
            let step = match component.stalling_move() {
                None => self.moves(context, component)?.next(),
                preferred => preferred,
            };
            if let Some(step) = step {
                return Ok(Some((index, step)));
            }
        }
        Ok(None)
    }
}
