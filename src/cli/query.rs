//! `nimbase query`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::advice::{with_commands, with_flags};
use super::output::{Stdout, say, stdout, stdout_error, uses_colour};
use super::render::{self};
use super::{Settings, Status};
use crate::Job;
use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::database::position_list::PositionList;
use crate::engine::{MoveChoice, Order, Query, Source, Sources, Tablebase};
use crate::games::{Position, Ruleset, parse_position};
use crate::input::{LineNumber, Lines, title_note};
use crate::notation::parse_number;
use crate::report::Report;
use crate::theory::Play;

/// A list that is answered with `--save` saves this often, and at this many findings.
const SAVE_AFTER: Duration = Duration::from_secs(10);
const MOST_UNSAVED: usize = 200_000;

#[derive(Args)]
#[command(after_help = super::examples::QUERY, allow_negative_numbers = true)]
pub struct Arguments {
    /// RULESET:STATE, or several joined by +; `nimbase rulesets` shows the forms
    #[arg(conflicts_with = "input")]
    position: Vec<String>,

    /// Read one position a line from a file (- for standard input)
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Each line of --input starts with the number of heaps that follow
    #[arg(long, requires = "input", conflicts_with = "position")]
    counted: bool,

    /// The ruleset of positions that name none, such as `5 7 2 5`
    #[arg(long, value_name = "RULESET")]
    game: Option<String>,

    /// Which moves to list
    #[arg(long, value_parser = one_of(MoveChoice::NAMED), default_value = "best", ignore_case = true)]
    moves: MoveChoice,

    /// The most moves to list; 0 for no limit
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_number)]
    limit: u64,

    /// The order of the moves: `best` lists wins, draws, unknown moves and losses in turn
    #[arg(long, value_parser = one_of(Order::NAMED), default_value = "usual", ignore_case = true)]
    order: Order,

    /// How to print the answer
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,

    /// Where to look: `database` never searches, and `search` ignores what is stored
    #[arg(long, value_parser = one_of(Sources::NAMED), default_value = "auto", ignore_case = true)]
    source: Sources,

    /// The last player to move loses
    #[arg(long)]
    misere: bool,

    /// Say how many moves the game lasts, and make the best move the fastest win
    #[arg(long)]
    remoteness: bool,

    /// Show the work, and compute the value of a position whose outcome did not need it
    #[arg(long)]
    explain: bool,

    /// Store what live search finds in the database
    #[arg(long)]
    save: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Outcome,
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).try_map(move |typed| {
        let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&typed));
        found.map(|(_, choice)| *choice).ok_or("no such choice")
    })
}

impl Arguments {
    fn query(&self, settings: &Settings) -> Query {
        let outcome_only = self.format == Format::Outcome;
        Query {
            play: if self.misere { Play::Misere } else { Play::Normal },
            moves: if outcome_only { MoveChoice::None } else { self.moves },
            move_limit: usize::try_from(self.limit).ok().filter(|&limit| limit > 0),
            sources: self.source,
            limits: settings.live_limits(),
            remoteness: self.remoteness,
            order: self.order,
            explain: self.explain && !outcome_only,
            outcome_only,
            ..Query::default()
        }
    }
}

struct Responder<'a> {
    settings: &'a Settings,
    arguments: &'a Arguments,
    query: Query,
    tablebase: Tablebase,
    out: Stdout,
    colour: bool,
    replies: u64,
    saved_at: Instant,
    /// Whether an answer since the last save needed a search.
    has_searched: bool,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    let game: Option<Ruleset> = arguments.game.as_deref().map(str::parse).transpose()?;
    let start = || {
        if arguments.save {
            settings.database().create(&mut settings.job())?;
        }
        let mut tablebase = settings.database().tablebase()?;
        if arguments.save {
            tablebase.keep_findings();
        }
        let query = arguments.query(settings);
        Ok::<_, Error>(Responder {
            settings,
            arguments,
            query,
            tablebase,
            out: stdout(),
            colour: uses_colour(),
            replies: 0,
            saved_at: Instant::now(),
            has_searched: false,
        })
    };
    if let Some(input) = &arguments.input {
        return start()?.answer_list(input, game);
    }
    let position = parse_position(&arguments.position.join(" "), game.as_ref())?;
    let mut responder = start()?;
    let report = responder.ask(position)?;
    let gap = responder.write(1, Ok(&report))?;
    responder.save()?;
    gap.map_or(Ok(Status::Done), |gap| Err(Error::Unknown(gap)))
}

impl Responder<'_> {
    fn ask(&mut self, position: Position) -> Result<Report> {
        let report = self.tablebase.report(position, &self.query)?;
        self.has_searched |= report.answer.source == Some(Source::Search);
        Ok(report)
    }

    fn answer_list(&mut self, input: &Path, game: Option<Ruleset>) -> Result<Status> {
        let mut list =
            PositionList::new(Lines::open(input, u64::MAX)?, game, self.arguments.counted)?;
        if let Some(note) = title_note(&list.title) {
            say(&note);
        }
        let mut status = Status::Done;
        while let Some((line, position)) =
            list.next(&mut || self.out.flush().map_err(stdout_error))?
        {
            let report = position.and_then(|position| self.ask(position));
            if let Some(message) = self.write(line, report.as_ref())? {
                status = status.min(report.as_ref().map_or_else(Status::of, |_| Status::Unknown));
                self.out.flush().map_err(stdout_error)?;
                say(&format!("{}: {message}", list.place(line)));
            }
            if self.is_save_due() {
                self.save()?;
            }
        }
        if self.replies == 0 {
            say(&format!("{} has no positions", list.name().display()));
            if self.arguments.format == Format::Csv {
                render::csv::header(&mut self.out, self.query.remoteness).map_err(stdout_error)?;
            }
        }
        self.save().map(|()| status)
    }

    fn is_save_due(&self) -> bool {
        let unsaved = self.tablebase.unsaved_findings();
        // Most of the memory is left to the searches.
        unsaved > MOST_UNSAVED
            || self.tablebase.unsaved_memory().0 > self.query.limits.memory / 4
            || unsaved > 0 && self.saved_at.elapsed() > SAVE_AFTER
    }

    /// Sends the replies so far on their way, and then stores the findings that `--save` has kept.
    fn save(&mut self) -> Result<()> {
        self.out.flush().map_err(stdout_error)?;
        self.saved_at = Instant::now();
        if self.tablebase.unsaved_findings() > 0 {
            // The time limit is that of a search, which may have used all of it.
            let mut job = Job { time_limit: None, ..self.settings.job() };
            let tables = self.settings.database().save(&mut self.tablebase, &mut job)?;
            tables.iter().for_each(|table| say(&format!("saved {table}")));
            if std::mem::take(&mut self.has_searched) && tables.is_empty() {
                say("the search found nothing more that the database can keep");
            }
        }
        Ok(())
    }

    /// Prints one report, and gives the message if it is not a whole answer.
    fn write(
        &mut self,
        line: LineNumber,
        report: Result<&Report, &Error>,
    ) -> Result<Option<String>> {
        let message = match report {
            Ok(report) => report
                .advice
                .as_ref()
                .map(|advice| with_commands(advice, &self.settings.database())),
            Err(error) => Some(printable(&with_flags(&error.to_string())).into_owned()),
        };
        let (out, is_first, problem) =
            (&mut self.out, self.replies == 0, message.as_deref().unwrap_or_default());
        self.replies += 1;
        let written = match (self.arguments.format, report.ok()) {
            (Format::Outcome, report) => render::letter::line(out, report),
            (Format::Json, Some(report)) => render::json::line(out, report),
            (Format::Json, None) => render::json::bad_line(out, line, problem),
            (Format::Csv, report) => is_first
                .then(|| render::csv::header(out, self.query.remoteness))
                .transpose()
                .and_then(|_| render::csv::rows(out, line, report, problem, self.query.remoteness)),
            (Format::Text, report) => {
                out.write_all(if is_first { b"" } else { b"\n" }).and_then(|()| match report {
                    Some(report) => render::text::answer(out, report, self.colour),
                    None => writeln!(out, "? (line {line} has no answer)"),
                })
            }
        };
        written.map_err(stdout_error).map(|()| message)
    }
}
