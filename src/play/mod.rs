//! A game in progress. Front ends hold a [`Match`], and only read and show.

mod players;
mod referee;
mod review;
mod tabletop;
mod typed_move;

pub use self::players::{Level, Player};
pub use self::referee::{Advice, Referee};
pub use self::review::Review;
pub use self::tabletop::{Choice, Tabletop};
use crate::base::error::{Error, Result};
use crate::games::Position;
use crate::theory::Play;
use crate::theory::cycles::Verdict;

/// A drawn position that comes up this often ends the game, as in chess.
const REPETITIONS: usize = 3;

/// One game between two players, from its start to where it stands.
pub struct Match {
    pub referee: Referee,
    /// In the order in which they move.
    players: [Player; 2],
    tabletop: Tabletop,
    history: Vec<Played>,
}

/// A move that has been made.
pub struct Played {
    pub player: Player,
    pub before: Tabletop,
    pub choice: Choice,
}

impl Match {
    pub fn new(referee: Referee, start: &Position, players: [Player; 2]) -> Result<Self> {
        Ok(Self { tabletop: referee.set_up(start)?, referee, players, history: Vec::new() })
    }

    pub fn tabletop(&self) -> &Tabletop {
        &self.tabletop
    }

    pub fn history(&self) -> &[Played] {
        &self.history
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Player {
        self.players[self.history.len() % 2]
    }

    /// How the game has ended, in words; `None` while it goes on.
    pub fn ending(&self) -> Result<Option<String>> {
        if self.referee.stalling_move(&self.tabletop)?.is_none() {
            let last_mover = self.players[(self.history.len() + 1) % 2];
            let is_misere = self.referee.play() == Play::Misere;
            let winner = if is_misere { self.mover() } else { last_mover };
            return Ok(Some(format!("No move is left. {}", winner.wins())));
        }
        let draw = "This position has come up three times, and nobody can force a win. \
                    The game is a draw.";
        Ok((self.mover().is_human() && self.is_repeated_draw()?).then(|| draw.into()))
    }

    fn is_repeated_draw(&self) -> Result<bool> {
        let position = self.tabletop.position();
        let own_turns = self.history.iter().rev().skip(1).step_by(2);
        let earlier = own_turns.filter(|played| played.before.position() == position).count();
        Ok(earlier + 1 >= REPETITIONS
            && self.referee.verdict(&self.tabletop)? == Some(Verdict::Draw))
    }

    /// The legal move that a player has typed. [`Referee::read`] says how it fails.
    pub fn read(&self, typed: &str) -> Result<Choice> {
        self.referee.read(&self.tabletop, typed)
    }

    /// Makes a move for the player whose turn it is.
    pub fn make(&mut self, choice: Choice) {
        let (player, after) = (self.mover(), self.tabletop.after(&choice));
        let before = std::mem::replace(&mut self.tabletop, after);
        self.history.push(Played { player, before, choice });
    }

    /// How many moves an undo keeps: those before the last move of a person, if there was one.
    pub fn kept_by_undo(&self) -> Option<usize> {
        self.history.iter().rposition(|played| played.player.is_human())
    }

    /// Says whether there was a move to take back.
    pub fn undo(&mut self) -> bool {
        let undone = self.kept_by_undo().and_then(|kept| self.history.drain(kept..).next());
        undone.map(|played| self.tabletop = played.before).is_some()
    }

    /// The move that the computer would make, with a remark if it has to guess.
    pub fn computer_move(
        &self,
        level: Level,
        random: &mut fastrand::Rng,
    ) -> Result<(Choice, Option<String>)> {
        let Self { referee, tabletop, .. } = self;
        let mut remark = None;
        let choice = match level {
            Level::Perfect => match referee.advise_with_remoteness(tabletop)?.best {
                Ok(best) => Some(best),
                Err(gap) => {
                    remark = gap.map(|gap| format!("The computer has to guess, since {gap}."));
                    referee.stalling_move(tabletop)?
                }
            },
            Level::Easy => {
                match random.bool().then(|| referee.advise_briefly(tabletop)).transpose()? {
                    Some(Advice { best: Ok(best), .. }) => Some(best),
                    _ => referee.random_move(tabletop, random)?,
                }
            }
        };
        let none = || Error::Unknown("no move was found within the limits".into());
        Ok((choice.ok_or_else(none)?, remark))
    }

    /// A best move for the player whose turn it is.
    pub fn hint(&self) -> Result<Advice> {
        self.referee.advise_with_remoteness(&self.tabletop)
    }
}
