//! One caller's connections, searches and unsaved findings.

use std::any::Any;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::evaluator::{Ask, Evaluator};
use super::findings::{Findings, Unsaved, saved_text};
use super::{Context, Effort, Finding, Lookup, MisereSolver, Source, Sources};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::traits::{Game, Question, Visit};
use crate::games::{AnyGame, Component, Member, Move, Position, Ruleset, with_component, wrap};
use crate::store::codec::{MoveRecords, SolvedRecord};
use crate::store::{DatabaseList, Store, Stored};
use crate::tables::Builder;
use crate::theory::cycles::Label;
use crate::theory::{Nimber, Periodicity, Play, TreeSearch};

/// Rulesets whose tables and searches are remembered between queries.
const REMEMBERED_RULESETS: usize = 256;
/// Looking for other processes' commits costs as much as a lookup, so a batch does it only this often.
pub(super) const FRESH_FOR: Duration = Duration::from_millis(1);

pub struct Session {
    pub files: DatabaseList,
    /// The state of the files when they were last looked at, and when that was.
    seen: Option<(Vec<i64>, Instant)>,
    /// The sources that all which it remembers came from.
    sources: Sources,
    /// Each holds the [`Evaluator`] of its ruleset's family.
    evaluators: IndexMap<Ruleset, Remembered, FxBuildHasher>,
    /// The place of the one that was used last.
    current: usize,
    /// The memory that they hold together.
    evaluator_bytes: u64,
    queries: u64,
    pub misere: MisereSolver,
    pub remoteness: TreeSearch<AnyGame>,
    /// What is to be saved; `None` unless that has been asked for.
    pub findings: Option<Findings>,
}

struct Remembered {
    evaluator: Box<dyn Unsaved>,
    last_query: u64,
}

impl Session {
    pub fn new(files: DatabaseList, sources: Sources) -> Self {
        Self {
            files,
            seen: None,
            sources,
            evaluators: IndexMap::default(),
            current: 0,
            evaluator_bytes: 0,
            queries: 0,
            misere: MisereSolver::default(),
            remoteness: TreeSearch::new(AnyGame),
            findings: None,
        }
    }

    /// The files whose values its sources allow.
    pub fn files_to_read(&self) -> Option<DatabaseList> {
        match self.sources {
            Sources::Auto => Some(self.files.clone()),
            Sources::Database => Some(self.files.without_starter()),
            Sources::Search => None,
        }
    }

    /// Gets ready for a query, and says whether the files had to be opened again.
    pub fn begin(&mut self, sources: Sources, budget: &Budget) -> Result<bool> {
        self.queries += 1;
        self.files.limit_by(budget);
        let mut is_reopened = false;
        if self.seen.as_ref().is_none_or(|(_, time)| time.elapsed() > FRESH_FOR) {
            is_reopened = self.files.refresh(budget)?;
            // A file's times may be too coarse to show a commit.
            let versions = self.files.files().iter().map(Store::data_version);
            let versions: Vec<i64> = versions.collect::<Result<_>>()?;
            if is_reopened || self.seen.as_ref().is_some_and(|(old, _)| *old != versions) {
                self.forget();
            }
            self.seen = Some((versions, Instant::now()));
        }
        if std::mem::replace(&mut self.sources, sources) != sources {
            self.forget();
        }
        if self.evaluators.len() + self.misere.ruleset_count() > REMEMBERED_RULESETS {
            self.forget_the_older_half();
        }
        Ok(is_reopened)
    }

    /// The memory that its searches hold.
    pub fn memory(&self) -> ByteSize {
        ByteSize(self.evaluator_bytes) + self.misere.memory() + self.remoteness.memory()
    }

    /// Forgets searches, the oldest first, until the rest take at most this much.
    pub fn shrink_to(&mut self, memory: ByteSize) {
        while self.memory() > memory && self.evaluators.len() > 1 {
            self.forget_the_older_half();
        }
        if self.memory() > memory {
            self.forget();
        }
    }

    /// Forgets all that it has read and searched, except what is still to be saved.
    pub fn forget(&mut self) {
        self.keep_only(0);
    }

    fn forget_the_older_half(&mut self) {
        self.evaluators.sort_by_cached_key(|_, remembered| Reverse(remembered.last_query));
        self.keep_only(self.evaluators.len() / 2);
    }

    fn keep_only(&mut self, count: usize) {
        let evaluators = self.evaluators.drain(count..).map(|(_, remembered)| remembered.evaluator);
        let quotients = std::mem::take(&mut self.misere).into_unsaved();
        let forgotten = evaluators.chain(quotients);
        match &mut self.findings {
            Some(findings) => findings.keep(forgotten),
            None => forgotten.for_each(drop),
        }
        self.remoteness = TreeSearch::new(AnyGame);
        self.evaluator_bytes = self.evaluators.values().map(|it| it.evaluator.memory().0).sum();
    }

    /// Stores the tables that its searches have computed, and then the single positions.
    pub fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let Some(findings) = &mut self.findings else { return Ok(Vec::new()) };
        let evaluators = self.evaluators.values_mut().map(|remembered| &mut *remembered.evaluator);
        findings.save(evaluators.chain(self.misere.unsaved()), builder)
    }

    /// Puts a question to a ruleset's evaluator, within the memory that the others have left.
    #[inline]
    pub(super) fn ask<G: Member, T>(
        &mut self,
        rules: &G,
        context: Context<'_>,
        question: impl FnOnce(&mut Evaluator<G>, Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let current = self.evaluators.get_index(self.current);
        if current.is_none_or(|(ruleset, _)| G::own_ruleset(ruleset) != Some(rules)) {
            self.current = self.place_of(rules, context.budget)?;
        }
        let held_elsewhere = if context.may_search() { self.memory() } else { ByteSize(0) };
        let remembered = &mut self.evaluators[self.current];
        remembered.last_query = self.queries;
        let evaluator: &mut Evaluator<G> = (&mut *remembered.evaluator as &mut dyn Any)
            .downcast_mut()
            .expect("a ruleset has the evaluator of its own family");
        if !context.may_search() {
            return question(evaluator, context);
        }
        let before = evaluator.memory().0;
        let budget = context.budget.less_memory(ByteSize(held_elsewhere.0.saturating_sub(before)));
        let answer = question(evaluator, context.within(&budget));
        self.evaluator_bytes = self.evaluator_bytes.saturating_sub(before) + evaluator.memory().0;
        answer
    }

    fn place_of<G: Member>(&mut self, rules: &G, budget: &Budget) -> Result<usize> {
        let ruleset = rules.clone().into_ruleset();
        if let Some(place) = self.evaluators.get_index_of(&ruleset) {
            return Ok(place);
        }
        let evaluator = Box::new(Evaluator::new(rules, &self.files, self.sources, budget)?);
        self.evaluator_bytes += evaluator.memory().0;
        Ok(self.evaluators.insert_full(ruleset, Remembered { evaluator, last_query: 0 }).0)
    }

    /// The position with the rules that the files hold for it, so that it can list its moves.
    pub fn attach<'a>(
        &mut self,
        context: Context<'_>,
        position: &'a Position,
    ) -> Result<Cow<'a, Position>> {
        if !position.components().iter().any(Component::has_stored_rules) {
            return Ok(Cow::Borrowed(position));
        }
        let attach = |component: &Component| {
            if !component.has_stored_rules() {
                return Ok(vec![component.clone()]);
            }
            with_component!(component, |rules, state| {
                self.ask(rules, context, |Evaluator { rules, .. }, _| {
                    let states = match rules.extras().own_table {
                        Some(table) => vec![table.resolve(state)?],
                        None => rules.regroup(state)?,
                    };
                    Ok(states
                        .into_iter()
                        .map(|state| Clone::clone(rules).into_component(state))
                        .collect())
                })
            })
        };
        position.regrouped(attach).map(Cow::Owned)
    }

    /// What can be found out about a component. It may not answer the question.
    pub fn find(
        &mut self,
        context: Context<'_>,
        of: &Component,
        question: Question,
    ) -> Result<Finding> {
        let finding = with_component!(of, |rules, state| {
            self.ask(rules, context, |evaluator, context| evaluator.find(state, question, context))
        })?;
        self.note(of, finding, None);
        Ok(finding)
    }

    /// The value, if a table or a saved search has it. A formula is not asked.
    pub fn stored_value(&mut self, context: Context<'_>, of: &Component) -> Result<Option<Nimber>> {
        let finding = with_component!(of, |rules, state| {
            self.ask(rules, context.with(Effort::Stored), |evaluator, context| {
                let ask = Ask { state, question: Question::Value, context };
                match evaluator.in_table_or_its_period(ask)? {
                    stored if stored.fact.value().is_some() => Ok(stored),
                    _ => evaluator.in_saved_positions(ask),
                }
            })
        })?;
        self.note(of, finding, None);
        Ok(finding.fact.value())
    }

    /// Visits, in order, the moves that leave this value. If they are unknown, it may still have
    /// visited the first of them.
    pub fn moves_to(
        &mut self,
        context: Context<'_>,
        of: &Component,
        target: Nimber,
        visit: Visit<'_, Move>,
    ) -> Result<Lookup<Source>> {
        let (keeps_moves, mut moves, mut is_whole) = (self.findings.is_some(), Vec::new(), true);
        let mut visit = |step: Move| {
            moves.extend(keeps_moves.then(|| (0, step.to_string())));
            is_whole = visit(step);
            is_whole
        };
        let listed = with_component!(of, |rules, state| {
            self.ask(rules, context, |evaluator, context| {
                evaluator.moves_to(state, target, context, &mut |step| visit(wrap(rules)(step)))
            })
        })?;
        if let Lookup::Found(source) = listed
            && keeps_moves
        {
            let recall = context.without_search();
            let finding = self.find(recall, of, Question::OUTCOME)?;
            let list = MoveRecords { target: target.0, is_whole, moves };
            self.note(of, Finding { source: Some(source), ..finding }, Some(list));
        }
        Ok(listed)
    }

    #[inline]
    fn note(&mut self, of: &Component, finding: Finding, moves: Option<MoveRecords>) {
        if let Some(findings) = &mut self.findings
            && finding.source > Some(Source::Formula)
        {
            findings.note(std::slice::from_ref(of), Play::Normal, finding.fact, moves);
        }
    }

    /// What saved searches say of a sum in misère play.
    pub fn saved_misere(
        &mut self,
        context: Context<'_>,
        sum: &[Component],
    ) -> Result<Option<SolvedRecord>> {
        with_component!(&sum[0], |rules, _| {
            self.ask(rules, context.with(Effort::Stored), |evaluator, _| {
                let Some(saved) = &mut evaluator.saved else { return Ok(None) };
                saved.find(Play::Misere, || saved_text(sum))
            })
        })
    }

    /// Smith's value of any component, with its counter.
    pub fn label(
        &mut self,
        context: Context<'_>,
        of: &Component,
    ) -> Result<Lookup<(Label, Source)>> {
        if let Some(label) = of.label()? {
            let is_stored = self.sources != Sources::Search;
            return Ok(Lookup::Found((
                label,
                if is_stored { Source::Database } else { Source::Search },
            )));
        }
        let finding = self.find(context, of, Question::Value)?;
        Ok(match finding.fact.value().zip(finding.source) {
            Some((value, source)) => Lookup::Found((value.into(), source)),
            None => Lookup::Unknown(finding.stop),
        })
    }

    /// What a search would need, if its game can say.
    pub fn search_cost(
        &mut self,
        context: Context<'_>,
        of: &Component,
        question: Question,
    ) -> Result<Option<Cost>> {
        // Only a search that has just been stopped may go by how far it got.
        let is_fresh = !context.may_search();
        with_component!(of, |rules, state| {
            self.ask(rules, context, |evaluator, _| {
                Ok(evaluator.search_cost(state, question, is_fresh))
            })
        })
    }

    /// Whether the search that gave a component's value has valued its options too.
    pub fn search_values_options(&mut self, context: Context<'_>, of: &Component) -> Result<bool> {
        with_component!(of, |rules, _| {
            self.ask(rules, context, |evaluator, _| Ok(evaluator.searcher().values_options()))
        })
    }

    /// The proved period that gave a component's value.
    pub fn period_behind(
        &mut self,
        context: Context<'_>,
        of: &Component,
    ) -> Result<Option<Periodicity>> {
        with_component!(of, |rules, state| {
            self.ask(rules, context, |evaluator, _| evaluator.period_behind(state))
        })
    }
}
