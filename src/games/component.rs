//! Components and moves of any game. Each method only hands over to the family.

use std::fmt::{self, Display};
use std::io;

use serde::{Serialize, Serializer};

use super::dispatch::Member;
use super::{Component, Move, Ruleset, with_component, with_move};
use crate::error::Result;
use crate::notation::{Bound, TypedMove};
use crate::picture::Drawing;
use crate::tables::{Appearance, Context, Family, KnownWin, LoneRemoteness, Steps, Style};
use crate::theory::Heap;

const OWN_MOVES: &str = "a component is only given its own moves";

/// What a family says of itself, whatever the ruleset.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub style: Style,
    pub has_cheap_outcome: bool,
    pub seeks_value_alone: bool,
    pub may_have_cycles: bool,
}

pub(super) fn traits_of<F: Family>(_: &F) -> Traits {
    Traits {
        style: F::STYLE,
        has_cheap_outcome: F::HAS_CHEAP_OUTCOME,
        seeks_value_alone: F::SEEKS_VALUE_ALONE,
        may_have_cycles: F::MAY_HAVE_CYCLES,
    }
}

/// The function that makes a `Move` of one of this ruleset's own moves.
pub(super) fn wrap<F: Member>(_: &F) -> fn(F::Step) -> Move {
    F::into_move
}

impl Component {
    pub fn ruleset(&self) -> Ruleset {
        with_component!(self, |rules, _| rules.clone().into_ruleset())
    }

    pub fn has_same_rules(&self, other: &Self) -> bool {
        with_component!(self, |rules, _| rules.is_ruleset_of(other))
    }

    pub fn traits(&self) -> Traits {
        with_component!(self, |rules, _| traits_of(rules))
    }

    /// The part that follows the ruleset's colon.
    pub fn state(&self) -> &dyn Display {
        with_component!(self, |_, state| state)
    }

    pub fn bound(&self) -> Bound {
        with_component!(self, |rules, state| rules.bound(state))
    }

    /// Every legal move, in order. The rules of a graph must have been
    /// [loaded](super::Oracle::load); [`Oracle::moves`](super::Oracle::moves) serves any component.
    pub fn moves(&self) -> Steps<'_, Move> {
        with_component!(self, |rules, state| Box::new(Family::moves(rules, state).map(wrap(rules))))
    }

    /// What one of this component's legal moves leaves.
    pub fn after(&self, step: &Move) -> Vec<Self> {
        with_component!(self, |rules, state| {
            let step = rules.own_step(step).expect(OWN_MOVES);
            let parts = rules.after(state, step).into_iter();
            parts.map(|part| rules.clone().into_component(part)).collect()
        })
    }

    /// Whether a move is legal, if that can be said without a walk through all moves.
    pub fn allows(&self, step: &Move) -> Option<bool> {
        with_component!(self, |rules, state| {
            rules.own_step(step).map_or(Some(false), |step| Family::allows(rules, state, step))
        })
    }

    pub fn stalling_move(&self) -> Option<Move> {
        with_component!(self, |rules, state| rules.stalling_move(state).map(wrap(rules)))
    }

    pub fn known_win(&self) -> Option<KnownWin<Move>> {
        with_component!(self, |rules, state| {
            rules.known_win(state).map(|win| KnownWin { step: win.step.map(wrap(rules)) })
        })
    }

    pub fn is_empty(&self) -> bool {
        with_component!(self, |rules, state| rules.is_empty(state))
    }

    pub fn nim_heap(&self) -> Option<Heap> {
        with_component!(self, |rules, state| rules.nim_heap(state))
    }

    pub fn lone_remoteness(&self, context: Context<'_>) -> Result<Option<LoneRemoteness<Move>>> {
        with_component!(self, |rules, state| {
            let rules = rules.clone();
            Ok(rules.lone_remoteness(state, context)?.map(|own| LoneRemoteness {
                remoteness: own.remoteness,
                best: own.best.map(wrap(&rules)),
                after: Box::new(move |step| (own.after)(rules.own_step(step).expect(OWN_MOVES))),
                source: own.source,
            }))
        })
    }

    pub fn check_misere(&self) -> Result<()> {
        with_component!(self, |rules, _| rules.check_misere())
    }

    /// The move that the text would be in this component, legal or not.
    pub fn read_move(&self, text: &str) -> Option<Move> {
        let typed = TypedMove::new(text);
        with_component!(self, |rules, state| rules.read_step(state, &typed).map(wrap(rules)))
    }

    pub fn lines(&self) -> Vec<String> {
        with_component!(self, |rules, state| rules.lines(state))
    }

    pub fn move_help(&self) -> &'static str {
        with_component!(self, |rules, _| rules.move_help())
    }

    pub fn move_in_words(&self, step: &Move) -> String {
        with_component!(self, |rules, state| {
            rules.move_in_words(state, rules.own_step(step).expect(OWN_MOVES))
        })
    }

    /// The component must have been [loaded](super::Oracle::load).
    pub fn picture(&self, marked: Option<&Move>) -> Result<Drawing> {
        with_component!(self, |rules, state| {
            rules.picture(state, marked.and_then(|step| rules.own_step(step)))
        })
    }

    pub fn draw(&self, step: Option<&Move>, out: &mut dyn io::Write) -> io::Result<()> {
        with_component!(self, |rules, state| {
            rules.draw(state, step.and_then(|step| rules.own_step(step)), out)
        })
    }
}

impl Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_component!(self, |rules, _| rules.fmt(f))?;
        f.write_str(":")?;
        self.state().fmt(f)
    }
}

impl Move {
    /// The memory that it holds beyond its own size.
    pub(crate) fn heap_bytes(&self) -> usize {
        with_move!(self, |F, step| F::step_bytes(step))
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_move!(self, |F, step| F::write_step(step, f))
    }
}

/// A move serialises as the fields that its own game gives it in the program's JSON.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_move!(self, |F, step| F::step_fields(step).serialize(serializer))
    }
}
