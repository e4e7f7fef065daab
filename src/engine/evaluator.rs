//! The methods that `order.rs` tries on one ruleset, and all that they remember.

use std::sync::Arc;
use std::time::Instant;

use bytesize::ByteSize;

use super::{Context, Effort, Finding, Lookup, Source, Sources};
use crate::base::budget::{Budget, Cost, Stop};
use crate::base::error::{Error, Result};
use crate::base::text::shortened;
use crate::games::traits::{Game, Question, Searcher, TableValues, Visit, plain_searcher};
use crate::games::{Member, legal_move};
use crate::store::codec::SolvedRecord;
use crate::store::{DatabaseList, Stored};
use crate::tables;
use crate::tables::{Builder, RankedTables, SavedPositions};
use crate::theory::{Fact, Nimber, Periodicity, Play};

pub struct Evaluator<G: Game> {
    /// With any rules and table of its own that the files hold.
    pub rules: G,
    /// Both are `None` if stored values are to be ignored.
    tables: Option<RankedTables<G>>,
    pub saved: Option<SavedPositions>,
    /// It is made on first use, since a stored lookup needs none.
    searcher: Option<Box<dyn Searcher<G>>>,
    seconds_searched: f64,
}

/// A question about one state, and what may be used to answer it.
#[derive(Clone)]
pub struct Ask<'a, G: Game> {
    pub state: &'a G::State,
    pub question: Question,
    pub context: Context<'a>,
}

impl<G: Game> Copy for Ask<'_, G> {}

impl<G: Member> Evaluator<G> {
    pub fn new(rules: &G, files: &DatabaseList, sources: Sources, budget: &Budget) -> Result<Self> {
        let files = if sources == Sources::Auto { files.clone() } else { files.without_starter() };
        let (ruleset, reads_values) = (rules.clone().into_ruleset(), sources != Sources::Search);
        let attached = tables::attach(&ruleset, &files, reads_values, budget)?;
        let rules = G::own_ruleset(&attached).unwrap_or(rules).clone();
        Ok(Self {
            tables: RankedTables::new(&rules, &files).filter(|_| reads_values),
            saved: reads_values.then(|| SavedPositions::new(ruleset, &files)),
            searcher: None,
            seconds_searched: 0.0,
            rules,
        })
    }

    pub fn memory(&self) -> ByteSize {
        let own = self.rules.extras().own_table.map_or(ByteSize(0), |table| table.memory());
        own + self.searcher.as_ref().map_or(ByteSize(0), |searcher| searcher.memory())
    }

    pub fn searcher(&mut self) -> &mut dyn Searcher<G> {
        &mut **self.searcher.get_or_insert_with(|| new_searcher(&self.rules))
    }

    /// Stores the tables that its searches have computed.
    pub fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let Some(searcher) = &mut self.searcher else { return Ok(Vec::new()) };
        tables::save_search(&self.rules, &mut **searcher, builder)
    }

    /// What a search would need. With `is_fresh`, it is as if nothing had been searched yet.
    pub fn search_cost(
        &mut self,
        state: &G::State,
        question: Question,
        is_fresh: bool,
    ) -> Option<Cost> {
        if is_fresh {
            return new_searcher(&self.rules).cost(state, question, 0.0);
        }
        let seconds = self.seconds_searched;
        self.searcher().cost(state, question, seconds)
    }

    /// The proved period that gives the state's value.
    pub fn period_behind(&mut self, state: &G::State) -> Result<Option<Periodicity>> {
        let stored = self.tables.as_mut().map(|tables| tables.period(state)).transpose()?;
        Ok(stored.flatten().or_else(|| self.searcher.as_ref()?.period_behind(state)))
    }

    /// The source of a table that is attached to the rules. It was solved again if it is ignored.
    pub fn own_source(&self) -> Source {
        if self.saved.is_some() { Source::Database } else { Source::Search }
    }

    pub(super) fn contradiction(&self, state: &G::State) -> Error {
        let component = format!("{}:{state}", self.rules);
        let component = shortened(&component, 100);
        Error::Conflict(format!("the databases and the rules disagree on {component}"))
    }

    pub(super) fn by_formula(&mut self, ask: Ask<'_, G>) -> Result<Finding> {
        let Some(formula) = self.rules.extras().formula else { return Ok(Finding::default()) };
        Ok(Finding::new(formula.fact(ask.state, ask.context.budget)?, Source::Formula))
    }

    pub(super) fn in_table_or_its_period(&mut self, ask: Ask<'_, G>) -> Result<Finding> {
        if let Some(table) = self.rules.extras().own_table {
            return Ok(Finding::new(table.fact(ask.state)?, self.own_source()));
        }
        let Some(tables) = &mut self.tables else { return Ok(Finding::default()) };
        let (fact, is_by_period) = tables.fact(ask.state, ask.question)?;
        Ok(Finding::new(fact, Source::of_table(is_by_period)))
    }

    pub(super) fn in_saved_positions(&mut self, ask: Ask<'_, G>) -> Result<Finding> {
        let fact = self.saved_record(ask.state)?.map(|record| record.fact());
        Ok(Finding::new(fact.unwrap_or_default(), Source::Database))
    }

    pub(super) fn by_a_known_winning_move(&mut self, ask: Ask<'_, G>) -> Result<Finding> {
        let step =
            self.rules.extras().formula.and_then(|formula| formula.some_winning_move(ask.state));
        Ok(step.map(|_| Finding::new(Fact::WON, Source::Formula)).unwrap_or_default())
    }

    pub(super) fn by_search(&mut self, ask: Ask<'_, G>) -> Result<Finding> {
        if ask.context.effort == Effort::Stored {
            return Ok(Finding::default());
        }
        let mut fact = self.searcher().recall(ask.state)?;
        if ask.context.may_search() && !ask.question.is_answered_by(fact) {
            ask.context.begin_search()?;
            fact = self.search(|searcher, stored| {
                searcher.search(ask.state, ask.question, stored, ask.context.budget)
            })?;
        }
        Ok(Finding { is_searched: true, ..Finding::new(fact, self.search_source(ask.state)) })
    }

    /// A search that a limit has stopped may still have found something, such as who wins.
    pub(super) fn salvage(
        &mut self,
        ask: Ask<'_, G>,
        finding: Finding,
        stop: Stop,
    ) -> Result<Finding> {
        let recall = ask.context.without_search();
        let found = Lookup::within_limits(self.by_search(Ask { context: recall, ..ask }))?.found();
        let finding = found.and_then(|found| finding.and(found)).unwrap_or(finding);
        Ok(Finding { stop: Some(stop), is_searched: false, ..finding })
    }

    pub(super) fn moves_by_formula(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Option<Source>> {
        let Some(formula) = self.rules.extras().formula else { return Ok(None) };
        Ok(formula.moves_to(state, target, context.budget, visit)?.then_some(Source::Formula))
    }

    pub(super) fn moves_in_table(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Option<Source>> {
        if let Some(table) = self.rules.extras().own_table {
            return Ok(table
                .moves_to(state, target, context.budget, visit)?
                .then_some(self.own_source()));
        }
        let Some(tables) = &mut self.tables else { return Ok(None) };
        Ok(tables.moves_to(state, target, context.budget, visit)?.map(Source::of_table))
    }

    pub(super) fn moves_in_saved_positions(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Option<Source>> {
        let record = self.saved_record(state)?;
        let lists = record.iter().flat_map(|record| &record.lists);
        for list in lists.filter(|list| list.target == target.0) {
            for (_, text) in &list.moves {
                match legal_move(&self.rules, state, text, context.budget)? {
                    None => return Ok(None),
                    Some(step) if !visit(step.clone()) => return Ok(Some(Source::Database)),
                    Some(_) => {}
                }
            }
            if list.is_whole {
                return Ok(Some(Source::Database));
            }
        }
        Ok(None)
    }

    pub(super) fn moves_by_search(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Option<Source>> {
        if !context.may_search()
            || context.budget.is_instant
                && !Question::Equals(target).is_answered_by(self.searcher().recall(state)?)
        {
            return Ok(None);
        }
        let is_listed = self.search(|searcher, stored| {
            searcher.moves_to(state, target, stored, context.budget, visit)
        })?;
        Ok(is_listed.then(|| self.search_source(state)))
    }

    /// Finds the moves to a value by asking about each option. It ends at one that is unknown.
    pub(super) fn try_each_move(
        &mut self,
        state: &G::State,
        target: Nimber,
        context: Context<'_>,
        visit: Visit<'_, G::Move>,
    ) -> Result<Lookup<Source>> {
        let (rules, mut source) = (self.rules.clone(), Source::Formula);
        for (count, step) in (0..).zip(rules.moves(state, context.budget)) {
            let step = match context.budget.check_at(count).map_err(Error::from).and(step) {
                Ok(step) => step,
                Err(error) => return Lookup::stopped_by(error),
            };
            let parts = rules.after(state, &step);
            let question =
                if parts.len() == 1 { Question::Equals(target) } else { Question::Value };
            let mut option = Fact::LOST;
            for part in &parts {
                let finding = self.find(part, question, context)?;
                if !question.is_answered_by(finding.fact) {
                    return Ok(Lookup::Unknown(finding.stop));
                }
                (option, source) =
                    (option + finding.fact, finding.source.map_or(source, |it| it.max(source)));
            }
            if option == Fact::Is(target) && !visit(step) {
                break;
            }
        }
        Ok(Lookup::Found(source))
    }

    fn saved_record(&mut self, state: &G::State) -> Result<Option<SolvedRecord>> {
        let Some(saved) = &mut self.saved else { return Ok(None) };
        saved.find(Play::Normal, || Some(state.to_string()))
    }

    fn search<T>(
        &mut self,
        search: impl FnOnce(&mut dyn Searcher<G>, &[Arc<dyn TableValues>]) -> Result<T>,
    ) -> Result<T> {
        let stored = self.tables.as_mut().map(RankedTables::all).transpose()?.unwrap_or_default();
        // The time only tells how much more a search would need, once the time limit has stopped it.
        let started = Instant::now();
        let found = search(self.searcher(), &stored);
        self.seconds_searched += started.elapsed().as_secs_f64();
        found
    }

    fn search_source(&mut self, state: &G::State) -> Source {
        self.searcher().period_behind(state).map_or(Source::Search, |_| Source::Period)
    }
}

/// Passes each move on once, though several methods may start on the same list.
pub struct Resuming<'a, Move> {
    visit: Visit<'a, Move>,
    passed: u64,
}

impl<'a, Move> Resuming<'a, Move> {
    pub fn new(visit: Visit<'a, Move>) -> Self {
        Self { visit, passed: 0 }
    }

    /// A visitor for a list that starts again from its first move.
    pub fn again(&mut self) -> impl FnMut(Move) -> bool {
        let mut seen = 0;
        move |step| {
            seen += 1;
            seen <= self.passed || {
                self.passed = seen;
                (self.visit)(step)
            }
        }
    }
}

fn new_searcher<G: Game>(rules: &G) -> Box<dyn Searcher<G>> {
    rules.extras().searcher.unwrap_or(plain_searcher)(rules)
}
