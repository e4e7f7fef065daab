//! Questions, and answers that say how much is known and from where.

use std::sync::Arc;

use super::choose::Standing;
use super::{Gap, Judgement, Source, Sources};
use crate::base::budget::{CancelToken, Limits, Work};
use crate::games::Places;
use crate::games::{Move, Position};
use crate::theory::cycles::{SmithValue, Verdict};
use crate::theory::{Nimber, Outcome, Play, Remoteness};

/// Which moves an answer lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveChoice {
    /// No moves.
    None,
    /// One move: a winning or a drawing one, or in a lost position a legal one.
    #[default]
    Best,
    /// Every winning move.
    Winning,
    /// Every legal move.
    All,
}

impl MoveChoice {
    /// The words that a user chooses among.
    #[doc(hidden)]
    pub const NAMED: &[(&str, Self)] = &[
        ("none", Self::None),
        ("best", Self::Best),
        ("winning", Self::Winning),
        ("all", Self::All),
    ];
}

/// The order in which an answer lists moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// By component, and within each as its game lists them.
    #[default]
    Usual,
    /// Winning moves first, then draws, unknown moves and losses, before the limit cuts the list.
    /// With remoteness, the fastest win and the longest resistance lead their groups.
    Best,
}

impl Order {
    /// The words that a user chooses among.
    #[doc(hidden)]
    pub const NAMED: &[(&str, Self)] = &[("usual", Self::Usual), ("best", Self::Best)];
}

/// What to find out about a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Normal or misère.
    pub play: Play,
    /// Which moves to list.
    pub moves: MoveChoice,
    /// The most moves to list: 1000 by default, at least 1, and `None` for no limit.
    pub move_limit: Option<usize>,
    /// The order of the moves.
    pub order: Order,
    /// Where to look.
    pub sources: Sources,
    /// The limits of live search.
    pub limits: Limits,
    /// Whether to find how long the game lasts. The best move is then the fastest win or the
    /// longest resistance.
    pub remoteness: bool,
    /// Whether a [`Report`](crate::Report) shows the work. It then also finds the value of a
    /// position whose outcome did not need it.
    pub explain: bool,
    /// Ends the search of this query alone, from another thread.
    pub cancel: Option<CancelToken>,
    /// A limit besides time and memory, for what is pleasant to know but not needed.
    pub(crate) work: Option<Work>,
    /// Whether the usual best move stays where it lasts as long as the one that remoteness finds.
    pub(crate) keeps_usual_move: bool,
    /// Whether only the outcome matters, so that no table is read for a value's sake.
    pub(crate) outcome_only: bool,
}

impl Default for Query {
    fn default() -> Self {
        let (play, moves, sources, limits) = Default::default();
        Self {
            play,
            moves,
            move_limit: Some(1000),
            sources,
            limits,
            order: Order::Usual,
            remoteness: false,
            explain: false,
            cancel: None,
            work: None,
            keeps_usual_move: false,
            outcome_only: false,
        }
    }
}

/// What is known of a position. `None` means unknown, or not asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins; also `None` in a draw.
    pub outcome: Option<Outcome>,
    /// Whether neither player can force a win, which takes a game with a cycle.
    pub is_draw: bool,
    /// The Grundy value; also `None` if the position has no finite value.
    pub value: Option<Nimber>,
    /// For a position without a finite value, the ascending K of Smith's value ∞(K).
    pub finite_options: Option<Vec<Nimber>>,
    /// How long the game lasts, if the query asked. A draw has none.
    pub remoteness: Option<Remoteness>,
    /// Where the answer came from.
    pub source: Option<Source>,
    /// Whether no move is left.
    pub ended: bool,
    /// One for each component, in the order of the position.
    pub components: Vec<ComponentAnswer>,
    /// The moves that were asked for.
    pub moves: Option<Vec<ListedMove>>,
    /// Whether the list of moves was cut short, or may lack moves that could not be judged.
    pub more_moves: bool,
    /// Why something that was asked for is unknown.
    pub gap: Option<Gap>,
    /// If some component's game has a cycle, the value of each component.
    pub(crate) smith_values: Option<Vec<Option<SmithValue>>>,
}

impl Answer {
    /// A win, a loss or a draw for the player to move; `None` only if that is unknown.
    pub fn verdict(&self) -> Option<Verdict> {
        if self.is_draw { Some(Verdict::Draw) } else { self.outcome.map(Verdict::from) }
    }

    /// The value of the component that has this index, finite or not.
    pub fn component_value(&self, index: usize) -> Option<SmithValue> {
        match &self.smith_values {
            Some(values) => values.get(index)?.clone(),
            None => self.components.get(index)?.value.map(SmithValue::Finite),
        }
    }

    /// The value, finite or not.
    pub fn smith_value(&self) -> Option<SmithValue> {
        let infinite = self.finite_options.as_deref().map(|k| SmithValue::Infinite(k.into()));
        self.value.map(SmithValue::Finite).or(infinite)
    }

    pub(crate) fn first_winning_move(&self) -> Option<&ListedMove> {
        self.moves.iter().flatten().find(|listed| listed.wins == Some(true))
    }

    /// Sets the outcome of a sum that was solved as a whole.
    pub(super) fn set_outcome(&mut self, outcome: Outcome, source: Source) {
        (self.outcome, self.source) = (Some(outcome), Some(source));
        self.components.iter_mut().for_each(|component| component.source = Some(source));
    }

    pub(super) fn unknown(components: usize, ended: bool) -> Self {
        Self {
            outcome: None,
            is_draw: false,
            value: None,
            finite_options: None,
            remoteness: None,
            source: None,
            ended,
            components: vec![ComponentAnswer::default(); components],
            moves: None,
            more_moves: false,
            gap: None,
            smith_values: None,
        }
    }
}

/// What is known of one component.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ComponentAnswer {
    /// Its Grundy value.
    pub value: Option<Nimber>,
    /// Where that, and its moves, came from.
    pub source: Option<Source>,
}

/// A move in a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedMove {
    /// The index of the component that it is made in, from 0.
    pub component: usize,
    /// The move itself.
    pub step: Move,
    /// Whether it leaves the opponent a lost position.
    pub wins: Option<bool>,
    /// The Grundy value of the whole position that it leaves, if that was at hand.
    pub value: Option<Nimber>,
    /// The remoteness of the position that it leaves, if the query asked. A draw has none.
    pub remoteness: Option<Remoteness>,
    /// Whether it leaves a drawn position.
    pub draws: Option<bool>,
    /// The position as it was understood, if it named a rule. `rule(half):6,9` is one component
    /// until the rule is known.
    pub(super) made_in: Option<Arc<Position>>,
}

impl ListedMove {
    pub(crate) fn new(component: usize, step: Move, judgement: Judgement) -> Self {
        let Judgement { wins, draws, value } = judgement;
        Self { component, step, wins, draws, value, remoteness: None, made_in: None }
    }

    /// What best play gives the player who makes this move.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match self.standing() {
            Standing::Wins => Some(Verdict::Win),
            Standing::Draws => Some(Verdict::Draw),
            Standing::Loses => Some(Verdict::Loss),
            Standing::Unknown => None,
        }
    }

    pub(super) fn standing(&self) -> Standing {
        Standing::of(self.wins, self.draws)
    }

    /// Every place where the move can be made, if its game is played on a row.
    ///
    /// ```
    /// use nimbase::{Query, Tablebase};
    ///
    /// let position = "kayles:IXIIIIIIIIIII".parse()?;
    /// let best = &Tablebase::starter()?.query(&position, &Query::default())?.moves.unwrap()[0];
    /// assert_eq!(best.places(&position).unwrap().to_string(), "take pin 6 or pin 10");
    /// assert_eq!(best.result(&position).to_string(), "kayles:IXIIIXIIIIIII");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if `position` is not the one that the move was listed for.
    pub fn places(&self, position: &Position) -> Option<Places> {
        let position = self.made_in.as_deref().unwrap_or(position);
        position.places(self.component, &self.step)
    }

    /// The whole position after this move, made at the first of its [places](Self::places).
    ///
    /// # Panics
    ///
    /// It may, if `position` is not the one that the move was listed for.
    pub fn result(&self, position: &Position) -> Position {
        let position = self.made_in.as_deref().unwrap_or(position);
        position.after(self.component, &self.step, &self.after(position))
    }

    /// What the component becomes.
    ///
    /// # Panics
    ///
    /// It may, if `position` is not the one that the move was listed for.
    pub fn after(&self, position: &Position) -> Position {
        let position = self.made_in.as_deref().unwrap_or(position);
        Position::new(position.components()[self.component].after(&self.step))
    }
}
