//! The dialogue of one game, from the first move to the look back.

use super::terminal::{Input, show, tell};
use crate::base::error::{Error, Result};
use crate::play::{Choice, Match, Player, Review};
use crate::report::words::short_position;

/// Legal moves that `moves` shows.
const SHOWN_MOVES: usize = 30;
const COMMANDS: &str = "`hint` names a best move, `moves` lists the legal ones, `undo` takes your \
    last move back, and `quit` ends the game.";

pub fn run(game: &mut Match, random: &mut fastrand::Rng) -> Result<()> {
    let mut input = Input::open()?;
    loop {
        let ending = game.ending()?;
        if ending.is_some() || game.mover().is_human() || game.history().is_empty() {
            show_position(game)?;
        }
        if let Some(ending) = ending {
            review(game, true)?;
            return tell(&ending);
        }
        if let Player::Computer(level) = game.mover() {
            let (choice, remark) = game.computer_move(level, random)?;
            remark.iter().try_for_each(|remark| tell(remark))?;
            make(game, choice)?;
        } else if !human_turn(game, &mut input)? {
            review(game, false)?;
            return tell("Goodbye.");
        }
    }
}

fn show_position(game: &Match) -> Result<()> {
    tell("")?;
    tell(&format!("Position: {}", short_position(&game.tabletop().position())))?;
    let board = game.tabletop().lines();
    // A game without a board is shown by its moves.
    if board.is_empty() {
        let moves = listed_moves(game)?;
        if moves.len() <= SHOWN_MOVES {
            return show(moves);
        }
    }
    show(board)
}

fn listed_moves(game: &Match) -> Result<Vec<String>> {
    let moves = game.referee.legal_moves(game.tabletop(), SHOWN_MOVES + 1)?;
    let more = (moves.len() > SHOWN_MOVES).then(|| "and more".into());
    Ok(moves.into_iter().take(SHOWN_MOVES).map(|choice| choice.words).chain(more).collect())
}

fn make(game: &mut Match, choice: Choice) -> Result<()> {
    tell(&game.mover().plays(&choice))?;
    game.make(choice);
    Ok(())
}

/// Says whether the game goes on.
fn human_turn(game: &mut Match, input: &mut Input) -> Result<bool> {
    while let Some(typed) = input.ask(&format!("{}:", game.mover().prompt()))? {
        match typed.trim().to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" | "resign" => break,
            "help" | "?" => {
                game.referee.help(game.tabletop())?.iter().try_for_each(|line| tell(line))?;
                tell(COMMANDS)?;
            }
            "hint" => tell(&game.hint()?.to_string())?,
            "moves" => show(listed_moves(game)?)?,
            "undo" if game.undo() => return Ok(true),
            "undo" => tell("There is nothing to undo.")?,
            _ => match game.read(&typed) {
                Ok(choice) => return make(game, choice).map(|()| true),
                Err(Error::Input(cause)) => tell(&cause)?,
                Err(failure) => return Err(failure),
            },
        }
    }
    Ok(false)
}

/// Shows the first mistake. After a whole game, it also says if there was none.
fn review(game: &Match, is_whole_game: bool) -> Result<()> {
    match game.review()? {
        Review::Mistake(mistake) => {
            tell("")?;
            tell(&mistake.heading())?;
            show(mistake.played.before.lines())?;
            mistake.sentences().try_for_each(|sentence| tell(&sentence))?;
            tell("")
        }
        Review::Faultless(sentence) if is_whole_game => tell(sentence),
        Review::Faultless(_) | Review::Unknown => Ok(()),
    }
}
