//! Components and moves of any game. Each method only hands over to the game.

use std::fmt;
use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::{Member, Ruleset};
use crate::base::budget::{Budget, Work};
use crate::base::error::{Error, Result};
use crate::games::heaps::HeapRules;
use crate::games::traits::{
    Extras, Fields, Game, LoneRemoteness, Misere, Notation, OutcomeCost, Reason, Style,
};
use crate::games::{Component, Move, with_component, with_move};
use crate::notation::{Bound, TypedMove};
use crate::picture::{Drawing, game_graph};
use crate::theory::cycles::Label;
use crate::theory::{GameTree, Heap};

const OWN_MOVES: &str = "a component is only given its own moves";
/// A picture of a game's moves may take this much.
const PICTURE_WORK: Work = Work::SECOND;

/// The function that makes a `Move` of one of this ruleset's own moves.
pub fn wrap<G: Member>(_: &G) -> fn(G::Move) -> Move {
    G::into_move
}

/// The move that a text stands for, if it is legal.
pub fn legal_move<G: Notation>(
    rules: &G,
    state: &G::State,
    text: &str,
    budget: &Budget,
) -> Result<Option<G::Move>> {
    let step = rules.read_move(state, &TypedMove::new(text));
    step.map_or(Ok(None), |step| as_listed(rules, state, step, budget))
}

/// The legal move that equals this one. It may know more, such as what it leaves.
fn as_listed<G: Game>(
    rules: &G,
    state: &G::State,
    step: G::Move,
    budget: &Budget,
) -> Result<Option<G::Move>> {
    if let Some(is_legal) = rules.allows(state, &step) {
        return Ok(is_legal.then_some(step));
    }
    for (count, legal) in (0..).zip(rules.moves(state, budget)) {
        budget.check_at(count)?;
        if legal.as_ref().is_ok_and(|legal| *legal != step) {
            continue;
        }
        return legal.map(Some);
    }
    Ok(None)
}

pub fn erase_remoteness<G: Member>(_: &G, own: LoneRemoteness<G::Move>) -> LoneRemoteness<Move> {
    LoneRemoteness {
        remoteness: own.remoteness,
        best: own.best.map(G::into_move),
        after: Box::new(move |step| (own.after)(G::own_move(step).expect(OWN_MOVES))),
    }
}

fn own<'a, G: Member>(_: &G, step: &'a Move) -> &'a G::Move {
    G::own_move(step).expect(OWN_MOVES)
}

impl Component {
    pub fn ruleset(&self) -> Ruleset {
        with_component!(self, |rules, _| Clone::clone(rules).into_ruleset())
    }

    pub fn has_same_rules(&self, other: &Self) -> bool {
        with_component!(self, |rules, _| Member::own_component(other)
            .is_some_and(|it| rules.eq(it.0)))
    }

    /// The part that follows the ruleset's colon.
    pub fn state(&self) -> &dyn Display {
        with_component!(self, |_, state| state)
    }

    /// The memory that its state holds beyond its own size.
    pub fn state_bytes(&self) -> usize {
        fn of<G: Game>(_: &G, state: &G::State) -> usize {
            G::state_bytes(state)
        }
        with_component!(self, |rules, state| of(rules, state))
    }

    pub fn style(&self) -> Style {
        with_component!(self, |rules, _| rules.style())
    }

    pub fn outcome_cost(&self) -> OutcomeCost {
        with_component!(self, |rules, _| rules.extras().outcome_cost)
    }

    pub fn has_stored_rules(&self) -> bool {
        with_component!(self, |rules, _| rules.extras().has_stored_rules)
    }

    /// Whether play can go on for ever in its game.
    pub fn has_cycle(&self) -> bool {
        with_component!(self, |rules, _| rules.extras().own_table.is_some_and(|it| it.has_cycle()))
    }

    /// In a game with a cycle, Smith's value and its counter.
    pub fn label(&self) -> Result<Option<Label>> {
        with_component!(self, |rules, state| {
            rules.extras().own_table.map_or(Ok(None), |table| table.label(state))
        })
    }

    /// The least bound of a table that holds it; `None` if its game has no tables.
    pub fn bound(&self) -> Option<Bound> {
        with_component!(self, |rules, state| {
            let Extras { ranking, own_table, .. } = rules.extras();
            ranking.map(|it| it.bound(state)).or_else(|| Some(own_table?.bound(state)))
        })
    }

    /// Every legal move, in order. Stored rules must have been attached.
    pub fn moves<'a>(&'a self, budget: &'a Budget) -> Box<dyn Iterator<Item = Result<Move>> + 'a> {
        with_component!(self, |rules, state| {
            Box::new(Game::moves(rules, state, budget).map(|step| step.map(wrap(rules))))
        })
    }

    /// What one of this component's legal moves leaves.
    pub fn after(&self, step: &Move) -> Vec<Self> {
        let parts: Vec<Self> = with_component!(self, |rules, state| {
            let parts = Game::after(rules, state, own(rules, step)).into_iter();
            parts.map(|part| Clone::clone(rules).into_component(part)).collect()
        });
        if parts.is_empty() { vec![HeapRules::Nim.into_component(Heap(0))] } else { parts }
    }

    /// The part of the user's own rule that allows one of its moves.
    pub fn clause(&self, step: &Move) -> Option<&str> {
        with_component!(self, |rules, _| rules.clause(own(rules, step)))
    }

    /// Whether its ruleset is only the name of a rule, so that it may yet turn out to be a sum.
    pub fn is_under_a_rule_name(&self) -> bool {
        matches!(self, Self::Rule(..)) && self.has_stored_rules()
    }

    /// The legal move that equals this one, which may be of any game.
    pub fn legal(&self, step: &Move, budget: &Budget) -> Result<Option<Move>> {
        fn of<G: Member>(
            rules: &G,
            state: &G::State,
            step: &Move,
            budget: &Budget,
        ) -> Result<Option<Move>> {
            let Some(step) = G::own_move(step) else { return Ok(None) };
            Ok(as_listed(rules, state, step.clone(), budget)?.map(G::into_move))
        }
        with_component!(self, |rules, state| of(rules, state, step, budget))
    }

    pub fn read_legal_move(&self, text: &str, budget: &Budget) -> Result<Option<Move>> {
        with_component!(self, |rules, state| Ok(
            legal_move(rules, state, text, budget)?.map(wrap(rules))
        ))
    }

    /// A move that gives little away; `None` if there is no move.
    pub fn stalling_move(&self, budget: &Budget) -> Result<Option<Move>> {
        with_component!(self, |rules, state| {
            let first = || Game::moves(rules, state, budget).next();
            Ok(rules.stalling_move(state).map(Ok).or_else(first).transpose()?.map(wrap(rules)))
        })
    }

    pub fn is_empty(&self) -> bool {
        with_component!(self, |rules, state| rules.is_empty(state))
    }

    pub fn some_winning_move(&self) -> Option<Move> {
        with_component!(self, |rules, state| {
            rules.extras().formula?.some_winning_move(state).map(wrap(rules))
        })
    }

    pub fn nim_heap(&self) -> Option<Heap> {
        with_component!(self, |rules, state| rules.extras().formula?.nim_heap(state))
    }

    pub fn reason(&self) -> Option<Reason> {
        with_component!(self, |rules, state| rules.extras().formula?.reason(state))
    }

    pub fn remoteness_by_formula(&self) -> Option<LoneRemoteness<Move>> {
        with_component!(self, |rules, state| {
            Some(erase_remoteness(rules, rules.extras().formula?.remoteness(state)?))
        })
    }

    /// Refuses misère play where it has no meaning.
    pub fn check_misere(&self) -> Result<()> {
        with_component!(self, |rules, _| match rules.extras().misere {
            Misere::Refused(cause) => Err(Error::input(cause)),
            _ => Ok(()),
        })
    }

    pub fn move_help(&self) -> &'static str {
        with_component!(self, |rules, _| rules.move_help())
    }

    /// The move as an order, which reads back when it is typed.
    pub fn move_in_words(&self, step: &Move) -> String {
        let own = with_component!(self, |rules, state| {
            rules.extras().board.and_then(|board| board.move_in_words(state, own(rules, step)))
        });
        let verb = if self.style().move_shows_state { "play " } else { "" };
        own.unwrap_or_else(|| format!("{verb}{step}"))
    }

    pub fn lines(&self) -> Vec<String> {
        with_component!(self, |rules, state| {
            rules.extras().board.map(|board| board.lines(state)).unwrap_or_default()
        })
    }

    pub fn answer_lines(&self, marked: Option<&Move>) -> Vec<String> {
        with_component!(self, |rules, state| {
            let marked = marked.map(|step| own(rules, step));
            rules.extras().board.map(|board| board.answer_lines(state, marked)).unwrap_or_default()
        })
    }

    pub fn picture(&self, marked: Option<&Move>) -> Result<Drawing> {
        with_component!(self, |rules, state| picture(rules, state, marked.map(|it| own(rules, it))))
    }
}

/// A game's own picture, or else the graph of its moves.
fn picture<G: Game>(rules: &G, state: &G::State, marked: Option<&G::Move>) -> Result<Drawing> {
    if let Some(board) = rules.extras().board {
        return board.picture(state, marked);
    }
    let budget = Budget::unlimited().at_most(PICTURE_WORK);
    let options = |state: &G::State| {
        let steps = rules.moves(state, &budget).take(game_graph::MOST_MOVES + 1);
        steps.map(|step| Ok(rules.after(state, &step?))).collect()
    };
    game_graph::draw(state, marked.map(|step| rules.after(state, step)).as_deref(), options)
}

impl Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_component!(self, |rules, _| Display::fmt(rules, f))?;
        f.write_str(":")?;
        self.state().fmt(f)
    }
}

impl Move {
    /// The memory that it holds beyond its own size.
    pub(crate) fn heap_bytes(&self) -> usize {
        with_move!(self, |G, step| G::move_bytes(step))
    }

    pub(crate) fn fields(&self) -> Fields {
        with_move!(self, |G, step| G::move_fields(step))
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_move!(self, |G, step| G::write_move(step, f))
    }
}

/// A move serialises as the fields that its own game gives it in the program's JSON.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields())
    }
}

/// All rulesets as one game, for a search of the whole tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnyGame;

impl GameTree for AnyGame {
    type Node = Component;

    fn branches<'a>(
        &'a self,
        component: &'a Component,
        budget: &'a Budget,
    ) -> impl Iterator<Item = Result<Vec<Component>>> {
        component.moves(budget).map(|step| Ok(component.after(&step?)))
    }

    fn node_bytes(&self, component: &Component) -> usize {
        component.state_bytes()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_family_makes_the_components_of_every_sum_large() {
        assert!(size_of::<super::Component>() <= 80, "put a large state or ruleset in a box");
    }
}
