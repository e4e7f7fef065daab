//! The rules and the best moves of a game, asked one tabletop at a time.

use std::fmt;
use std::sync::Arc;

use super::{Choice, Tabletop};
use crate::base::budget::{Budget, CancelToken, Limits, Work};
use crate::base::error::Result;
use crate::engine::{Answer, Gap, Judgement, ListedMove, MoveChoice, Order, Query, Tablebase};
use crate::games::{Move, Position};
use crate::report::Report;
use crate::theory::Play;
use crate::theory::cycles::{SmithValue, Verdict};

/// The most work for what is pleasant to know, but not needed for perfect play.
const BRIEF: Work = Work::millis(500);
/// A random move is one of this many first moves of a component.
const RANDOM_AMONG: usize = 1000;

pub struct Advice {
    /// What best play leads to, if that is known.
    pub verdict: Option<Verdict>,
    /// The best move, or why it is not known.
    pub best: Result<Choice, Option<Gap>>,
}

/// Advice displays as a hint to the player.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.verdict, self.best.as_ref().map(|best| &best.words_for_all_places)) {
            (Some(Verdict::Win), Ok(best)) => write!(f, "You can win: {best}."),
            (Some(Verdict::Draw), Ok(best)) => {
                write!(f, "You cannot force a win, but you can draw: {best}.")
            }
            (Some(Verdict::Loss), Ok(best)) => {
                write!(f, "Every move loses against perfect play. To play on, {best}.")
            }
            _ => f.write_str("No winning move is known within the limits."),
        }
    }
}

/// Knows the rules and the best moves of one game.
pub struct Referee {
    tablebase: Arc<Tablebase>,
    query: Query,
    may_search: bool,
}

impl Referee {
    pub fn new(tablebase: Arc<Tablebase>, play: Play, limits: Limits) -> Self {
        let query = Query { play, limits, outcome_only: true, ..Query::default() };
        Self { tablebase, query, may_search: true }
    }

    pub fn cancelled_by(mut self, token: CancelToken) -> Self {
        self.query.cancel = Some(token);
        self
    }

    /// A referee that may not search fails with `Error::Stopped` where it would have to.
    pub fn searching(self, may_search: bool) -> Self {
        Self { may_search, ..self }
    }

    pub fn play(&self) -> Play {
        self.query.play
    }

    pub fn limits(&self) -> Limits {
        self.query.limits
    }

    fn brief_query(&self) -> Query {
        Query { work: Some(BRIEF), ..self.query.clone() }
    }

    pub fn budget(&self) -> Budget {
        let budget =
            self.query.cancel.iter().fold(Budget::start(self.query.limits), Budget::cancelled_by);
        if self.may_search { budget } else { budget.at_most(BRIEF) }
    }

    fn answer(&self, tabletop: &Tabletop, query: &Query) -> Result<Answer> {
        Ok(self.tablebase.report_if(self.may_search, tabletop.position(), query)?.answer)
    }

    /// The start of a game, with the rules that the database holds for it.
    pub fn set_up(&self, position: &Position) -> Result<Tabletop> {
        self.tablebase.with_session(&self.query, |session, context| {
            Ok(Tabletop { parts: session.attach(context, position)?.boards().collect() })
        })
    }

    /// What best play leads to, if that is quick to find.
    pub fn verdict(&self, tabletop: &Tabletop) -> Result<Option<Verdict>> {
        let query = Query { moves: MoveChoice::None, ..self.brief_query() };
        Ok(self.answer(tabletop, &query)?.verdict())
    }

    /// The Grundy value, if that is quick to find.
    pub fn value(&self, tabletop: &Tabletop) -> Result<Option<SmithValue>> {
        let query = Query { moves: MoveChoice::None, outcome_only: false, ..self.brief_query() };
        Ok(self.answer(tabletop, &query)?.smith_value())
    }

    /// Who wins, and the moves, the best first.
    pub fn analyse(&self, tabletop: &Tabletop, explain: bool) -> Result<Report> {
        let (moves, order) = (MoveChoice::All, Order::Best);
        let query = Query { moves, order, explain, outcome_only: false, ..self.query.clone() };
        self.tablebase.report_if(self.may_search, tabletop.position(), &query)
    }

    /// A best move, found within the limits.
    pub fn advise(&self, tabletop: &Tabletop) -> Result<Advice> {
        self.ask(tabletop, &self.query)
    }

    /// A best move, if one is quick to find.
    pub fn advise_briefly(&self, tabletop: &Tabletop) -> Result<Advice> {
        self.ask(tabletop, &self.brief_query())
    }

    /// The fastest win or the longest resistance, if that is quick to find, or else any best move.
    pub fn advise_with_remoteness(&self, tabletop: &Tabletop) -> Result<Advice> {
        let plain = self.advise(tabletop)?;
        if plain.best.is_err() {
            return Ok(plain);
        }
        let fastest = self.ask(
            tabletop,
            &Query { remoteness: true, keeps_usual_move: true, ..self.brief_query() },
        )?;
        Ok(if fastest.best.is_ok() { fastest } else { plain })
    }

    fn ask(&self, tabletop: &Tabletop, query: &Query) -> Result<Advice> {
        let answer = self.answer(tabletop, query)?;
        let best = answer.moves.iter().flatten().next().map(|best| tabletop.choice(best));
        Ok(Advice { verdict: answer.verdict(), best: best.ok_or(answer.gap) })
    }

    /// A legal move that gives little away; `None` if the game has ended.
    pub fn stalling_move(&self, tabletop: &Tabletop) -> Result<Option<Choice>> {
        let stalling = tabletop.position().stalling_move(&self.budget())?;
        Ok(stalling.map(|(index, step)| {
            tabletop.choice(&ListedMove::new(index, step, Judgement::UNKNOWN))
        }))
    }

    /// The first legal moves, in their usual order.
    pub fn legal_moves(&self, tabletop: &Tabletop, most: usize) -> Result<Vec<Choice>> {
        let position = tabletop.position();
        let mut moves = Vec::new();
        for index in 0..position.components().len() {
            if moves.len() < most {
                moves.extend(self.moves_in(&position, index, most - moves.len())?);
            }
        }
        Ok(moves.iter().flat_map(|listed| tabletop.choices(listed)).take(most).collect())
    }

    /// Any legal move; `None` if the game has ended.
    pub fn random_move(
        &self,
        tabletop: &Tabletop,
        random: &mut fastrand::Rng,
    ) -> Result<Option<Choice>> {
        let position = tabletop.position();
        let mut indices: Vec<usize> = (0..position.components().len()).collect();
        random.shuffle(&mut indices);
        for index in indices {
            if let Some(listed) = random.choice(self.moves_in(&position, index, RANDOM_AMONG)?) {
                return Ok(random.choice(tabletop.choices(&listed)));
            }
        }
        Ok(None)
    }

    pub(super) fn moves_in(
        &self,
        position: &Position,
        index: usize,
        most: usize,
    ) -> Result<Vec<ListedMove>> {
        let listed = |step: Result<Move>| Ok(ListedMove::new(index, step?, Judgement::UNKNOWN));
        position.components()[index].moves(&self.budget()).take(most).map(listed).collect()
    }
}
