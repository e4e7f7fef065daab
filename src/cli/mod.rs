//! The command line: arguments in, text out. Errors become exit codes here and nowhere else.

mod advice;
mod build;
mod compare;
mod count;
mod examples;
mod export;
mod info;
mod manual;
mod merge;
mod output;
mod pack;
mod play;
mod plot;
mod query;
mod remove;
mod render;
mod rulesets;
mod sample;
mod serve;
mod settings;
mod signals;
mod sql;
mod suggestion;
mod summary;
mod verify;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::settings::Settings;
use crate::base::budget::Stop;
use crate::base::error::{Error, Result};

/// Who wins this impartial game, and with what move?
#[derive(Parser)]
#[command(name = "nimbase", version, after_help = examples::PROGRAM, max_term_width = 100)]
struct Arguments {
    #[command(flatten)]
    settings: Settings,
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's options are set up, since that is much of the time of a stored lookup.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say who wins a position, and with what move
    Query(query::Arguments),
    /// Play against the computer, or against each other
    Play(play::Arguments),
    /// Serve the explorer, a page to play on, and an API over HTTP
    Serve(serve::Arguments),
    /// Compute tables into the database, resuming from stored tables
    Build(build::Arguments),
    /// Write a table for the OEIS, a spreadsheet or a notebook
    Export(export::Arguments),
    /// Run an SQL statement on the stored tables, and on your own
    Sql(sql::Arguments),
    /// Draw a position or a table, as SVG or PNG
    Plot(plot::Arguments),
    /// List what the database covers
    Info(info::Arguments),
    /// Sum up each stored heap game: period, largest value, losing and rare heaps
    Summary(summary::Arguments),
    /// Check a b-file or a CSV file against a stored table
    Compare(compare::Arguments),
    /// Draw random positions, for puzzles and test data
    Sample(sample::Arguments),
    /// Count the won and the lost sums of heaps, exactly
    Count(count::Arguments),
    /// Check the database for damage
    Verify(verify::Arguments),
    /// Write a compact copy of all or part of the database, and print its digests
    Pack(pack::Arguments),
    /// Add the tables of other files to the database. If any table conflicts, nothing is added
    Merge(merge::Arguments),
    /// Delete tables from the database, and give their space back
    Remove(remove::Arguments),
    /// List the games, with their rules and how to write a position
    Rulesets(rulesets::Arguments),
    /// Print a completion script for a shell
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Man),
}

/// How a command ended, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Interrupted,
    Failure,
    BadInput,
    Unknown,
    Done,
}

impl Status {
    fn of(error: &Error) -> Self {
        match error {
            Error::Input(_) => Self::BadInput,
            Error::Stopped(Stop::Interrupted) => Self::Interrupted,
            Error::Unknown(_) | Error::Stopped(_) => Self::Unknown,
            Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => Self::Done,
            _ => Self::Failure,
        }
    }

    fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failure => 1,
            Self::BadInput => 2,
            Self::Unknown => 3,
            Self::Interrupted => 128 + signals::received(),
        }
    }
}

fn run(Arguments { settings, command }: Arguments) -> Result<Status> {
    crate::base::vectors::check_environment()?;
    let done = |()| Status::Done;
    match command {
        Command::Query(arguments) => query::run(&settings, &arguments),
        Command::Verify(arguments) => verify::run(&settings, &arguments),
        Command::Play(arguments) => play::run(&settings, &arguments).map(done),
        Command::Serve(arguments) => serve::run(&settings, arguments).map(done),
        Command::Build(arguments) => build::run(&settings, &arguments),
        Command::Compare(arguments) => compare::run(&settings, &arguments),
        Command::Sample(arguments) => sample::run(&settings, &arguments).map(done),
        Command::Count(arguments) => count::run(&settings, &arguments).map(done),
        Command::Export(arguments) => export::run(&settings, &arguments).map(done),
        Command::Sql(arguments) => sql::run(&settings, &arguments).map(done),
        Command::Plot(arguments) => plot::run(&settings, &arguments).map(done),
        Command::Info(arguments) => info::run(&settings, &arguments).map(done),
        Command::Summary(arguments) => summary::run(&settings, &arguments).map(done),
        Command::Pack(arguments) => pack::run(&settings, arguments).map(done),
        Command::Merge(arguments) => merge::run(&settings, &arguments).map(done),
        Command::Remove(arguments) => remove::run(&settings, arguments).map(done),
        Command::Rulesets(_) => rulesets::run().map(done),
        Command::Completions(arguments) => arguments.run().map(done),
        Command::Man(arguments) => arguments.run().map(done),
    }
}

/// The whole program, on the arguments of the process.
pub fn main() -> ExitCode {
    run_program(std::env::args_os()).into()
}

/// Runs the `nimbase` program on these arguments, the first of which is its name, and gives its
/// exit code. It takes over the process: it handles signals, and exits after `--help` or bad usage.
pub fn run_program(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    signals::survive_file_size_limit();
    crate::store::sql::allocate_on_demand();
    crate::store::report_waits_to(output::say);
    let arguments = Vec::from_iter(arguments);
    let parsed = Arguments::try_parse_from(&arguments)
        .unwrap_or_else(|error| suggestion::with_query_suggested(error, &arguments).exit());
    let status = run(parsed).unwrap_or_else(|error| {
        let status = Status::of(&error);
        if status != Status::Done {
            output::say(&error.to_string());
        }
        status
    });
    signals::die_if_received();
    status.code()
}
