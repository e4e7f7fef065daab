//! `nimbase query`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::output::{Stdout, say, stdout, stdout_error, uses_colour};
use super::render::{self, Reply};
use super::{Settings, Status};
use crate::Job;
use crate::engine::PositionList;
use crate::engine::{MoveChoice, Query, Tablebase};
use crate::error::{Error, Result};
use crate::games::parse_position;
use crate::games::{Position, Ruleset};
use crate::input::{LineNumber, Lines, title_note};
use crate::notation::parse_number;
use crate::tables::Sources;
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
    #[arg(long, value_enum, default_value = "best", ignore_case = true)]
    moves: Moves,

    /// The most moves to list; 0 for no limit
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_number)]
    limit: u64,

    /// How to print the answer
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,

    /// Where to look: `database` never searches, and `search` ignores what is stored
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    source: Where,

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

#[derive(Clone, Copy, ValueEnum)]
enum Moves {
    None,
    Best,
    Winning,
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Outcome,
}

#[derive(Clone, Copy, ValueEnum)]
enum Where {
    Auto,
    Database,
    Search,
}

impl Arguments {
    fn query(&self, settings: &Settings) -> Query {
        let outcome_only = self.format == Format::Outcome;
        Query {
            play: if self.misere { Play::Misere } else { Play::Normal },
            moves: match self.moves {
                _ if outcome_only => MoveChoice::None,
                Moves::None => MoveChoice::None,
                Moves::Best => MoveChoice::Best,
                Moves::Winning => MoveChoice::Winning,
                Moves::All => MoveChoice::All,
            },
            move_limit: usize::try_from(self.limit).ok().filter(|&limit| limit > 0),
            sources: match self.source {
                Where::Auto => Sources::Auto,
                Where::Database => Sources::Database,
                Where::Search => Sources::Search,
            },
            limits: settings.live_limits(),
            remoteness: self.remoteness,
            keeps_usual_move: false,
            outcome_only,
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
    let reply = responder.ask(position)?;
    let gap = responder.write(1, Ok(&reply))?;
    responder.save()?;
    gap.map_or(Ok(Status::Done), |gap| Err(Error::Unknown(gap)))
}

impl Responder<'_> {
    fn ask(&mut self, position: Position) -> Result<Reply> {
        let mut answer = self.tablebase.query(&position, &self.query)?;
        self.has_searched |= answer.source == Some(crate::Source::Search);
        let explains = self.arguments.explain && !self.query.outcome_only;
        let explanation = explains
            .then(|| self.tablebase.explain(&position, &self.query, &mut answer))
            .transpose()?;
        Ok(Reply {
            position,
            play: self.query.play,
            choice: self.query.moves,
            has_remoteness: self.query.remoteness,
            answer,
            explanation,
        })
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
            let reply = position.and_then(|position| self.ask(position));
            if let Some(message) = self.write(line, reply.as_ref())? {
                status = status.min(reply.as_ref().map_or_else(Status::of, |_| Status::Unknown));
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

    /// Prints one reply, and gives the message if it is not a whole answer.
    fn write(&mut self, line: LineNumber, reply: Result<&Reply, &Error>) -> Result<Option<String>> {
        let message = match reply {
            Ok(reply) => reply.answer.gap.as_ref().map(|gap| self.settings.database().advise(gap)),
            Err(error) => Some(crate::text::printable(&error.to_string()).into_owned()),
        };
        let (out, is_first, problem) =
            (&mut self.out, self.replies == 0, message.as_deref().unwrap_or_default());
        self.replies += 1;
        let written = match (self.arguments.format, reply.ok()) {
            (Format::Outcome, reply) => render::letter::line(out, reply),
            (Format::Json, Some(reply)) => render::json::answer(out, reply),
            (Format::Json, None) => render::json::bad_line(out, line, problem),
            (Format::Csv, reply) => is_first
                .then(|| render::csv::header(out, self.query.remoteness))
                .transpose()
                .and_then(|_| render::csv::rows(out, line, reply, problem, self.query.remoteness)),
            (Format::Text, reply) => {
                out.write_all(if is_first { b"" } else { b"\n" }).and_then(|()| match reply {
                    Some(reply) => render::text::answer(out, reply, self.colour),
                    None => writeln!(out, "? (line {line} has no answer)"),
                })
            }
        };
        written.map_err(stdout_error).map(|()| message)
    }
}
