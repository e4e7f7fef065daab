//! `nimbase sample`

use std::io::Write;

use clap::{Args, ValueEnum};

use super::Settings;
use super::output::{print, say};
use crate::base::text::counted;
use crate::notation::{Measure, parse_number};
use crate::{Bound, Error, Outcome, Play, Result, Ruleset, Sample};

#[derive(Args)]
#[command(after_help = super::examples::SAMPLE, allow_negative_numbers = true)]
pub struct Arguments {
    /// The game; `nimbase rulesets` lists them
    ruleset: String,

    /// The largest heap, or ROWSxCOLS for a board
    #[arg(long, value_name = "BOUND")]
    to: Option<String>,

    /// Only positions with this outcome
    #[arg(long, value_enum, ignore_case = true)]
    outcome: Option<Wanted>,

    /// The outcome is that of misère play
    #[arg(long)]
    misere: bool,

    /// How many heaps or boards each position is the sum of
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_number)]
    heaps: u64,

    /// How many positions to draw
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_number)]
    count: u64,

    /// Draw the same positions each time
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "UPPER")]
enum Wanted {
    /// The player to move loses
    P,
    /// The player to move wins
    N,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let ruleset: Ruleset = arguments.ruleset.parse()?;
    let to = match (&arguments.to, ruleset.table_measure()?) {
        (Some(to), _) => ruleset.bound(to)?,
        (None, Measure::Whole) => Bound::Whole,
        (None, measure) => {
            let cause = "--to must say how large the positions may be";
            return Err(Error::with_example(cause, &measure.example()));
        }
    };
    let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    let sample = Sample {
        outcome: arguments.outcome.map(|wanted| Outcome::lost_if(matches!(wanted, Wanted::P))),
        play: if arguments.misere { Play::Misere } else { Play::Normal },
        heaps: size(arguments.heaps),
        count: size(arguments.count),
        seed: arguments.seed,
        ..Sample::new(ruleset, to)
    };
    let positions = settings.database().sample(&sample, &mut settings.job())?;
    print(|out| positions.iter().try_for_each(|position| writeln!(out, "{position}")))?;
    if positions.len() < sample.count {
        say(&format!("the bound holds only {}", counted(positions.len() as u64, "such position")));
    }
    Ok(())
}
