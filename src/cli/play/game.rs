//! The dialogue of one game, from the first move to the look back.

use super::players::{Level, Player};
use super::terminal::{Input, show, tell};
use crate::base::error::{Error, Result};
use crate::play::{Advice, Choice, Referee, Review, Tabletop};
use crate::report::words::short_position;
use crate::theory::Play;
use crate::theory::cycles::Verdict;

/// Legal moves that `moves` shows.
const SHOWN_MOVES: usize = 30;
/// A drawn position that comes up this often ends the game, as in chess.
const REPETITIONS: usize = 3;
const COMMANDS: &str = "`hint` names a best move, `moves` lists the legal ones, `undo` takes your \
    last move back, and `quit` ends the game.";

/// A move that has been made.
struct Played {
    player: Player,
    before: Tabletop,
    choice: Choice,
}

pub struct Game {
    referee: Referee,
    tabletop: Tabletop,
    players: [Player; 2],
    history: Vec<Played>,
    random: fastrand::Rng,
    input: Input,
}

impl Game {
    pub fn new(
        referee: Referee,
        tabletop: Tabletop,
        players: [Player; 2],
        random: fastrand::Rng,
    ) -> Result<Self> {
        Ok(Self { referee, tabletop, players, history: Vec::new(), random, input: Input::open()? })
    }

    pub fn run(&mut self) -> Result<()> {
        loop {
            let [mover, other] = [0, 1].map(|turn| self.players[(self.history.len() + turn) % 2]);
            let has_ended = self.referee.has_ended(&self.tabletop)?;
            if has_ended || mover.is_human() || self.history.is_empty() {
                self.show_position()?;
            }
            if has_ended {
                self.review(true)?;
                let winner = if self.referee.play() == Play::Misere { mover } else { other };
                return tell(&format!("No move is left. {}", winner.wins()));
            }
            if mover.is_human() && self.is_repeated_draw()? {
                self.review(true)?;
                return tell(
                    "This position has come up three times, and nobody can force a win. The game is a draw.",
                );
            }
            if let Player::Computer(level) = mover {
                let choice = self.computer_move(level)?;
                self.make(mover, choice)?;
            } else if !self.human_turn(mover)? {
                self.review(false)?;
                return tell("Goodbye.");
            }
        }
    }

    fn show_position(&mut self) -> Result<()> {
        tell("")?;
        tell(&format!("Position: {}", short_position(&self.tabletop.position())))?;
        let board = self.tabletop.lines();
        // A game without a board is shown by its moves.
        if board.is_empty()
            && self.referee.legal_moves(&self.tabletop, SHOWN_MOVES + 1)?.len() <= SHOWN_MOVES
        {
            return self.list_moves();
        }
        show(board)
    }

    fn is_repeated_draw(&mut self) -> Result<bool> {
        let position = self.tabletop.position();
        let own_turns = self.history.iter().rev().skip(1).step_by(2);
        let earlier = own_turns.filter(|played| played.before.position() == position).count();
        Ok(earlier + 1 >= REPETITIONS
            && self.referee.verdict(&self.tabletop)? == Some(Verdict::Draw))
    }

    fn make(&mut self, player: Player, choice: Choice) -> Result<()> {
        tell(&player.plays(&choice))?;
        let after = self.tabletop.after(&choice);
        self.history.push(Played {
            player,
            before: std::mem::replace(&mut self.tabletop, after),
            choice,
        });
        Ok(())
    }

    fn computer_move(&mut self, level: Level) -> Result<Choice> {
        let Self { referee, tabletop, random, .. } = self;
        let choice = match level {
            Level::Perfect => match referee.advise_with_remoteness(tabletop)?.best {
                Ok(best) => Some(best),
                Err(gap) => {
                    gap.iter().try_for_each(|gap| {
                        tell(&format!("The computer has to guess, since {gap}."))
                    })?;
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
        choice.ok_or_else(|| Error::Unknown("no move was found within the limits".into()))
    }

    /// Says whether the game goes on.
    fn human_turn(&mut self, player: Player) -> Result<bool> {
        while let Some(typed) = self.input.ask(&player.prompt())? {
            match typed.trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "resign" => break,
                "help" | "?" => {
                    self.referee.help(&self.tabletop)?.iter().try_for_each(|line| tell(line))?;
                    tell(COMMANDS)?;
                }
                "hint" => self.hint()?,
                "moves" => self.list_moves()?,
                "undo" if self.undo() => return Ok(true),
                "undo" => tell("There is nothing to undo.")?,
                _ => match self.referee.read(&self.tabletop, &typed) {
                    Ok(choice) => return self.make(player, choice).map(|()| true),
                    Err(Error::Input(cause)) => tell(&cause)?,
                    Err(failure) => return Err(failure),
                },
            }
        }
        Ok(false)
    }

    /// Goes back to before the last move of a person, and says whether there was one.
    fn undo(&mut self) -> bool {
        let Some(last) = self.history.iter().rposition(|played| played.player.is_human()) else {
            return false;
        };
        self.tabletop = self.history[last].before.clone();
        self.history.truncate(last);
        true
    }

    fn hint(&mut self) -> Result<()> {
        let Advice { verdict, best } = self.referee.advise_with_remoteness(&self.tabletop)?;
        tell(&match (verdict, best.map(|best| best.words_for_all_places)) {
            (Some(Verdict::Win), Ok(best)) => format!("You can win: {best}."),
            (Some(Verdict::Draw), Ok(best)) => {
                format!("You cannot force a win, but you can draw: {best}.")
            }
            (Some(Verdict::Loss), Ok(best)) => {
                format!("Every move loses against perfect play. To play on, {best}.")
            }
            _ => "No winning move is known within the limits.".into(),
        })
    }

    fn list_moves(&mut self) -> Result<()> {
        let moves = self.referee.legal_moves(&self.tabletop, SHOWN_MOVES + 1)?;
        let more = (moves.len() > SHOWN_MOVES).then(|| "and more".into());
        show(moves.into_iter().take(SHOWN_MOVES).map(|choice| choice.words).chain(more))
    }

    /// Names the first move of a person that threw away a win. After a whole game, it also says if
    /// there was none.
    fn review(&mut self, is_whole_game: bool) -> Result<()> {
        let numbered = (1..).zip(&self.history);
        let human: Vec<(usize, &Played)> =
            numbered.filter(|(_, played)| played.player.is_human()).collect();
        let moves = human.iter().map(|(_, played)| (&played.before, &played.choice));
        match self.referee.review(moves)? {
            Review::Mistake { index, winning } => {
                let (number, Played { player, before, choice }) = human[index];
                tell("")?;
                tell(&format!(
                    "Move {number} threw away a win. The position was {}:",
                    short_position(&before.position())
                ))?;
                show(before.lines())?;
                tell(&format!("{} move was: {}.", player.possessive(), choice.words))?;
                if let Some(winning) = winning {
                    tell(&format!("A winning move was: {}.", winning.words_for_all_places))?;
                }
                tell("")
            }
            _ if !is_whole_game || human.is_empty() => Ok(()),
            Review::Faultless if self.players.contains(&Player::You) => {
                tell("You never threw away a win.")
            }
            Review::Faultless => tell("Nobody threw away a win."),
            Review::NeverWinning => tell("There was never a win to throw away."),
            Review::Unknown => Ok(()),
        }
    }
}
