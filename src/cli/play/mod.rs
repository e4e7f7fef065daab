//! `nimbase play`

mod dialogue;
mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use self::terminal::tell;
use super::Settings;
use super::export::job_writing;
use super::output::write_to;
use crate::base::budget::Stop;
use crate::base::error::{Error, Result};
use crate::games::Position;
use crate::notation::parse_number;
use crate::play::{Level, Match, Player, Referee};
use crate::report::words::rules;
use crate::server::game_as_page;
use crate::theory::Play;

#[derive(Args)]
#[command(after_help = super::examples::PLAY, allow_negative_numbers = true)]
pub struct Arguments {
    /// The position to start from
    #[arg(required = true)]
    position: Vec<String>,

    /// Who moves first
    #[arg(long, value_enum, default_value = "you", ignore_case = true)]
    first: First,

    /// How well the computer plays
    #[arg(long, value_enum, default_value = "perfect", ignore_case = true)]
    level: Level,

    /// 1 against the computer, or 2 people at one keyboard
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=2))]
    players: u8,

    /// Makes the random moves of the easy level the same in every game
    #[arg(long, value_name = "S", value_parser = parse_number)]
    seed: Option<u64>,

    /// The last player to move loses
    #[arg(long)]
    misere: bool,

    /// Write the game as one file that plays in any browser, and do not play it here
    #[arg(short, long, value_name = "FILE.html", conflicts_with_all = ["first", "level", "players", "seed"])]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum First {
    #[value(alias = "me", alias = "human")]
    You,
    #[value(alias = "nimbase")]
    Computer,
}

impl Arguments {
    /// The players, in the order in which they move.
    fn players(&self) -> Result<[Player; 2]> {
        match (self.players, self.first, self.level) {
            (1, First::You, level) => Ok([Player::You, Player::Computer(level)]),
            (1, First::Computer, level) => Ok([Player::Computer(level), Player::You]),
            (_, First::You, Level::Perfect) => Ok([Player::Person(1), Player::Person(2)]),
            _ => Err(Error::with_example(
                "with two players the computer does not play, so --first and --level do not apply",
                "nimbase play nim 3 4 5 --players 2",
            )),
        }
    }
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let (players, position): (_, Position) =
        (arguments.players()?, arguments.position.join(" ").parse()?);
    let play = if arguments.misere { Play::Misere } else { Play::Normal };
    let referee =
        Referee::new(settings.database().tablebase()?.into(), play, settings.live_limits());
    if let Some(output) = &arguments.output {
        return write_page(settings, referee, &position, output);
    }
    let mut game = Match::new(referee, &position, players)?;
    if !players.contains(&Player::Computer(Level::Perfect)) {
        // The answer is not needed, but a position that cannot be asked is refused here.
        game.referee.verdict(game.tabletop())?;
    } else if let Err(Some(gap)) = game.referee.advise(game.tabletop())?.best {
        let cause = settings.advise(&gap);
        return Err(Error::Unknown(format!(
            "perfect play is out of reach: {cause}; --level easy needs none"
        )));
    }
    rules(&game.tabletop().position(), play)
        .iter()
        .flat_map(|rules| rules.lines())
        .try_for_each(tell)?;
    tell("Type a move, or: hint, moves, undo, help, quit.")?;
    let mut random = arguments.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    dialogue::run(&mut game, &mut random)
}

fn write_page(settings: &Settings, referee: Referee, start: &Position, path: &Path) -> Result<()> {
    let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
    if extension.is_some_and(|extension| extension != "html" && extension != "htm") {
        return Err(Error::with_example("play writes only web pages", "-o game.html"));
    }
    let job = job_writing(settings, Some(path))?;
    let referee = referee.cancelled_by(job.cancel.clone());
    write_to(Some(path), |mut out, name| {
        let page = game_as_page(&referee, start, &job.budget()).map_err(|error| match error {
            Error::Stopped(stop) if stop != Stop::Interrupted => {
                Error::Unknown(format!("the page was not written, since {stop}"))
            }
            other => other,
        })?;
        out.write_all(page.as_bytes()).and_then(|()| out.flush()).map_err(Error::io(name))
    })
}
