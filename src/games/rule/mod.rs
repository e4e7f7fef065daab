//! The user's own games, each given by a rule such as `n -> n - k for k in 1..n/2`.
//!
//! The language has no recursion and no access to anything, and all its loops keep the budget. So a
//! rule from a received file is safe to run.

mod export;
mod formula;
mod language;
mod moves;
mod notation;
#[cfg(any(test, fuzzing))]
pub mod plain;
mod search;
mod shape;
mod solve;
mod table;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use self::formula::Fraction;
use self::language::Program;
use self::moves::{DistinctMoves, RuleMove};
pub use self::notation::starts_range_of_takes;
use self::search::RuleSearch;
use super::traits::{Extras, Game};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::shortened;
use crate::notation::typed_name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The ruleset as it is shown: `rule(TEXT)`, `rule(NAME)` or `sub(LOW..HIGH)`.
    shown: Arc<str>,
    is_named: bool,
    /// `None` for a name that has not been looked up.
    definition: Option<Arc<Definition>>,
}

#[derive(Debug)]
struct Definition {
    program: Arc<Program>,
    formula: Option<Fraction>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.program.text == other.program.text
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.program.text.hash(hasher);
    }
}

/// The numbers of a state, ascending if their order does not count. Until a rule's name is looked
/// up, they are all that were typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(SmallVec<[i64; 2]>);

impl Rule {
    pub fn of_text(text: &str) -> Result<Self> {
        let program = Arc::new(language::parse(text)?);
        let shown = format!("rule({})", program.text).into();
        let definition = Definition { formula: Fraction::of(&program), program };
        Ok(Self { shown, is_named: false, definition: Some(definition.into()) })
    }

    fn of_name(name: &str) -> Self {
        let shown = format!("rule({})", typed_name(name)).into();
        Self { shown, is_named: true, definition: None }
    }

    /// The name alone, if the rule has one.
    pub fn name(&self) -> Option<Self> {
        self.is_named.then(|| Self { definition: None, ..self.clone() })
    }

    /// The clauses on one line, unless the rule is only a name.
    pub fn text(&self) -> Option<&str> {
        Some(&self.definition.as_ref()?.program.text)
    }

    /// The rule that has this one's name, and the clauses of the text.
    pub fn defined_as(&self, text: &str) -> Result<Self> {
        Ok(Self { definition: Self::of_text(text)?.definition, ..self.clone() })
    }

    /// The error for a name that no database has.
    pub fn undefined(&self) -> Error {
        let name = shortened(&self.shown, 60);
        Error::input(format!("the database has no {name}; build it with option `define`"))
    }

    fn program(&self) -> Result<&Arc<Program>> {
        self.definition.as_ref().map(|it| &it.program).ok_or_else(|| self.undefined())
    }

    fn formula(&self) -> Option<&Fraction> {
        self.definition.as_ref()?.formula.as_ref()
    }
}

impl Game for Rule {
    type State = State;
    type Move = RuleMove;

    fn moves(&self, state: &State, budget: &Budget) -> impl Iterator<Item = Result<RuleMove>> {
        let mut moves = self.program().ok().map(|it| DistinctMoves::new(it, state, budget));
        let undefined = moves.is_none().then(|| Err(self.undefined()));
        let listed = std::iter::from_fn(move || {
            let next = moves.as_mut()?.next_if(|_| Ok(true)).transpose();
            moves.take_if(|_| matches!(next, Some(Err(_))));
            next
        });
        listed.chain(undefined)
    }

    fn after(&self, _: &State, step: &RuleMove) -> Vec<State> {
        step.to.to_vec()
    }

    fn allows(&self, state: &State, step: &RuleMove) -> Option<bool> {
        self.formula().map(|formula| formula.allows(state, step))
    }

    fn move_bytes(step: &RuleMove) -> usize {
        step.bytes()
    }

    fn clause(&self, step: &RuleMove) -> Option<&str> {
        Some(&self.program().ok()?.clauses.get(step.clause)?.text)
    }

    fn regroup(&self, typed: &State) -> Result<Vec<State>> {
        notation::states_of(self, &typed.0)
    }

    fn extras(&self) -> Extras<'_, Self> {
        let Some(Definition { program, formula }) = self.definition.as_deref() else {
            return Extras { has_stored_rules: true, ..Extras::NONE };
        };
        const DEFINED: &str = "only a rule with clauses has these extras";
        Extras {
            formula: formula.as_ref().map(|formula| formula as _),
            ranking: Some(&**program),
            table_solver: Some(program),
            exporter: Some(|rule| export::exporter(rule).expect(DEFINED)),
            searcher: Some(|rule| Box::new(RuleSearch::new(rule.program().expect(DEFINED)))),
            ..Extras::NONE
        }
    }
}
