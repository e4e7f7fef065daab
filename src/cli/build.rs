//! `nimbase build`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::output::{Meter, print, say};
use super::{Settings, Status};
use crate::notation::Measure;
use crate::{
    Bound, Build, BuildReport, EdgeFile, EdgeFormat, Error, Import, Play, Result, Ruleset, Stop,
    Survey,
};

#[derive(Args)]
#[command(after_help = super::examples::BUILD, allow_negative_numbers = true)]
pub struct Arguments {
    /// The games; `nimbase rulesets` lists them, and x in a code is any octal digit
    #[arg(value_name = "RULESET", group = "games")]
    ruleset: Vec<String>,

    /// A file that lists games, one a line (- for standard input)
    #[arg(long, value_name = "FILE", group = "games", conflicts_with_all = ["edges", "plan"])]
    rulesets: Option<PathBuf>,

    /// The last heap, or ROWSxCOLS for a board
    #[arg(long, value_name = "BOUND", requires = "games")]
    to: Option<String>,

    /// Store a board's Grundy values as well as its P-positions
    #[arg(long, requires = "games", conflicts_with = "plan")]
    values: bool,

    /// Store the misère quotient of a heap game, or of a graph that has been loaded
    #[arg(long, conflicts_with_all = ["values", "edges", "plan"], requires = "games")]
    misere: bool,

    /// A graph's moves: rows of from,to, or another format (- for standard input)
    #[arg(long, value_name = "FILE", requires = "ruleset", conflicts_with_all = ["to", "plan"])]
    edges: Option<PathBuf>,

    /// The format of --edges [default: by the file's extension, else csv]
    #[arg(long, value_name = "FORMAT", value_enum, requires = "edges", conflicts_with_all = ["to", "plan"], ignore_case = true)]
    edges_format: Option<EdgeFormat>,

    /// Allow a graph to have cycles; endless play is then a draw
    #[arg(long, requires = "edges", conflicts_with_all = ["to", "plan"])]
    cycles: bool,

    /// The text of a rule, to be stored under the name in rule(NAME) (- for standard input)
    #[arg(long, value_name = "FILE", requires = "ruleset", conflicts_with_all = ["edges", "plan"])]
    define: Option<PathBuf>,

    /// A TOML file that lists tables to build
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ruleset", "to"])]
    plan: Option<PathBuf>,

    /// Compute the table again, or replace a different graph or rule of the same name
    #[arg(long)]
    replace: bool,

    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    let mut rulesets = match &arguments.rulesets {
        Some(list) => Ruleset::read_list(list, &mut Meter::default())?,
        None => Vec::new(),
    };
    rulesets.extend(Ruleset::matching_any(&arguments.ruleset)?);
    let is_survey = rulesets.len() > 1;
    if let Some(edges) = &arguments.edges {
        let [ruleset] = &rulesets[..] else {
            let example = "nimbase build 'graph(fib)' --edges moves.csv";
            return Err(Error::with_example("--edges is the file of one game", example));
        };
        return import(settings, arguments, ruleset, edges).map(|()| Status::Done);
    }
    if let Some(text) = &arguments.define {
        let [name] = &mut rulesets[..] else {
            let example = "nimbase build 'rule(half)' --define half.txt --to 1e6";
            return Err(Error::with_example("--define is the file of one rule", example));
        };
        *name = name.defined_in(text, &settings.job())?;
        if arguments.to.is_none() {
            let defined = settings.database().define(name, arguments.replace, &mut settings.job());
            return defined.and_then(report).map(|()| Status::Done);
        }
    }
    let mut builds = match &arguments.plan {
        Some(plan) => Build::read_plan(plan)?,
        None if rulesets.is_empty() => Build::standard_plan(),
        None => Vec::new(),
    };
    for ruleset in rulesets {
        let name = |error: Error| if is_survey { error.at(&ruleset) } else { error };
        builds.push(one_build(ruleset.clone(), arguments).map_err(name)?);
    }
    builds.iter_mut().for_each(|build| build.replace = arguments.replace);
    crate::base::threads::start_with_this_thread(arguments.threads.map(usize::from));
    let (database, mut job) = (settings.database(), settings.interruptible_job());
    let built = if is_survey {
        database.survey(&builds, &mut job).and_then(|survey| report_survey(survey, builds.len()))
    } else {
        database.build_each(&builds, &mut job, report).map(|()| Status::Done)
    };
    let advice = if arguments.replace {
        "no table is lost, but --replace will start from the beginning"
    } else {
        "the work so far is saved, and the same command resumes from there"
    };
    built.map_err(|error| if_stopped(error, advice))
}

/// Tells the user what a build that was stopped has left.
fn if_stopped(error: Error, outcome: &str) -> Error {
    match error {
        Error::Stopped(Stop::Interrupted) => say(outcome),
        Error::Stopped(stop) => {
            return Error::Unknown(format!("the build stopped, since {stop}; {outcome}"));
        }
        _ => {}
    }
    error
}

/// Each failure has been named already, when it happened.
fn report_survey(survey: Survey, games: usize) -> Result<Status> {
    survey.built.into_iter().try_for_each(report)?;
    let worst = survey.failed.iter().map(|(_, error)| Status::of(error)).min();
    if worst.is_some() {
        say(&format!("{} of the {games} games could not be built", survey.failed.len()));
    }
    Ok(worst.unwrap_or(Status::Done))
}

impl ValueEnum for EdgeFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

fn import(
    settings: &Settings,
    arguments: &Arguments,
    ruleset: &Ruleset,
    path: &Path,
) -> Result<()> {
    let edges = EdgeFile {
        format: arguments.edges_format,
        cycles: arguments.cycles,
        ..EdgeFile::new(path)
    };
    let start = Instant::now();
    let built = Import::read(ruleset, &edges, &mut settings.job()).and_then(|game| {
        // One time limit holds for both steps.
        let mut job = settings.interruptible_job();
        job.time_limit = job.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
        settings.database().import(game, arguments.replace, &mut job)
    });
    let outcome = "nothing was stored, because a graph is stored only as a whole";
    report(built.map_err(|error| if_stopped(error, outcome))?)
}

fn one_build(ruleset: Ruleset, arguments: &Arguments) -> Result<Build> {
    let to = match (ruleset.table_measure()?, &arguments.to) {
        (Measure::Whole, None) if arguments.misere => Bound::Whole,
        (Measure::Whole, Some(to)) if arguments.misere => ruleset.bound(to)?,
        (Measure::Whole, _) => {
            let example = "nimbase build 'graph(fib)' --edges moves.csv";
            return Err(Error::with_example("a graph is built from --edges", example));
        }
        (_, Some(to)) => ruleset.bound(to)?,
        (measure, None) => {
            let cause = format!("--to must say how far to build {ruleset}");
            return Err(Error::with_example(cause, &measure.example()));
        }
    };
    let play = if arguments.misere { Play::Misere } else { Play::Normal };
    Ok(Build { values: arguments.values, play, ..Build::of(ruleset, to) })
}

fn report(built: BuildReport) -> Result<()> {
    let verb = if built.was_stored { "Already stored" } else { "Built" };
    match print(|out| writeln!(out, "{verb}: {}", built.table)) {
        // The tables are the result. Losing the reader of this line must not cut a plan short.
        Err(error) if Status::of(&error) == Status::Done => Ok(()),
        printed => printed,
    }
}
