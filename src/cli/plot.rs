//! `nimbase plot`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Settings;
use super::export::{job_writing, request};
use super::output::write_to;
use crate::base::text::extension;
use crate::{Error, Job, MoveChoice, Picture, Play, Position, Query, Result, Ruleset, View};

#[derive(Args)]
#[command(after_help = super::examples::PLOT)]
pub struct Arguments {
    /// A position, or a game whose table is to be drawn; `nimbase rulesets` lists them
    #[arg(required = true, value_name = "POSITION|RULESET")]
    subject: Vec<String>,

    /// For a position, which winning moves to mark
    #[arg(long, value_enum, default_value = "none", ignore_case = true)]
    moves: Marked,

    /// For the marked moves: the last player to move loses
    #[arg(long)]
    misere: bool,

    /// For a table, the last heap or ROWSxCOLS [default: all that is stored]
    #[arg(long, value_name = "BOUND")]
    to: Option<String>,

    /// Which table: values, p-positions or openings [default: the game's usual picture]
    #[arg(long, value_enum, ignore_case = true, hide_possible_values = true)]
    table: Option<View>,

    /// The file to write; its extension, .svg or .png, chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Marked {
    None,
    Best,
    Winning,
}

#[derive(Clone, Copy)]
enum Format {
    Svg,
    Png,
}

impl Format {
    /// The format that a file's extension names. It refuses one that `plot` cannot write.
    fn named_by(path: &Path) -> Result<Self> {
        let extension = extension(path);
        match &extension[..] {
            "png" => Ok(Self::Png),
            "avif" | "bmp" | "csv" | "docx" | "emf" | "eps" | "gif" | "jpeg" | "jpg" | "json"
            | "jsonl" | "pdf" | "ps" | "svgz" | "tex" | "tif" | "tiff" | "webp" => {
                let cause = format!("plot cannot write .{extension} files, only SVG and PNG");
                Err(Error::with_example(cause, "-o picture.svg or -o picture.png"))
            }
            _ => Ok(Self::Svg),
        }
    }
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let format = Format::named_by(&arguments.output)?;
    let subject = arguments.subject.join(" ");
    let mut job = job_writing(settings, Some(&arguments.output))?;
    write_to(Some(&arguments.output), |mut out, name| {
        let picture = if subject.parse::<Ruleset>().is_ok() {
            table(settings, arguments, &subject, &mut job)?
        } else {
            position(settings, arguments, &subject.parse()?, &job)?
        };
        let bytes = match format {
            Format::Svg => picture.to_svg().into_bytes(),
            Format::Png => picture.to_png()?,
        };
        out.write_all(&bytes).and_then(|()| out.flush()).map_err(Error::io(name))
    })
}

fn table(
    settings: &Settings,
    arguments: &Arguments,
    ruleset: &str,
    job: &mut Job<'_>,
) -> Result<Picture> {
    if arguments.moves != Marked::None || arguments.misere {
        let cause = "--moves and --misere are for a position, not for a table";
        return Err(Error::with_example(
            cause,
            "nimbase plot nim 3 4 5 --moves winning -o key.svg",
        ));
    }
    settings.database().plot(&request(ruleset, arguments.table, arguments.to.as_deref())?, job)
}

fn position(
    settings: &Settings,
    arguments: &Arguments,
    position: &Position,
    job: &Job<'_>,
) -> Result<Picture> {
    if arguments.to.is_some() || arguments.table.is_some() {
        let cause = "--to and --table are for a game's table, not for a position";
        return Err(Error::with_example(cause, "nimbase plot grundy --to 100 -o grundy.svg"));
    }
    let mut tablebase = settings.database().tablebase()?;
    tablebase.cancel_by(&job.cancel);
    let moves = match arguments.moves {
        Marked::None => return tablebase.picture(position),
        Marked::Best => MoveChoice::Best,
        Marked::Winning => MoveChoice::Winning,
    };
    let play = if arguments.misere { Play::Misere } else { Play::Normal };
    let query = Query { play, moves, limits: settings.live_limits(), ..Query::default() };
    tablebase.answer_picture(position, &query)
}
