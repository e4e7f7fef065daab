//! Times whole processes side by side, and prints the ratios. `docs/performance.md` has results.

mod cases;
mod contender;
mod files;
mod plain;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::Parser;

use self::cases::Case;
use self::contender::{Contender, Measurement};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Compares nimbase with its plain solver, and with any other programs that it is given
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Run only the cases whose names contain one of these
    names: Vec<String>,
    /// How often to run each program; the median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The program of the ogsolve crate
    #[arg(long, value_name = "PROGRAM")]
    ogsolve: Option<String>,
    /// The SQLite shell
    #[arg(long, value_name = "PROGRAM")]
    sqlite3: Option<String>,
    /// Any other program; its time is multiplied by SCALE if it does only that part of the work
    #[arg(long, value_name = "CASE[*SCALE]=COMMAND", value_parser = rival)]
    against: Vec<(String, Contender)>,
    /// Be the plain solver, for a child process
    #[arg(long, hide = true)]
    plain: Option<plain::Work>,
    /// Cargo passes this to a benchmark that is to run
    #[arg(long, hide = true)]
    bench: bool,
}

fn rival(text: &str) -> Result<(String, Contender)> {
    let (case, command) = text.split_once('=').ok_or("write CASE=COMMAND")?;
    let (case, scale) = case.split_once('*').unwrap_or((case, "1"));
    let words = shlex::split(command).filter(|words| !words.is_empty()).ok_or("bad command")?;
    Ok((case.into(), Contender::new(&words[0], &words[1..]).scaled(scale.parse()?)))
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(work) = options.plain {
        return work.solve();
    }
    let mut cases = cases::all(options.ogsolve.as_deref(), options.sqlite3.as_deref())?;
    for (name, rival) in options.against {
        let names = cases.iter().map(|case| case.name).collect::<Vec<_>>().join(", ");
        let case = cases.iter_mut().find(|case| case.name == name);
        case.ok_or(format!("there is no case {name}; there are {names}"))?.rivals.push(rival);
    }
    let is_chosen = |case: &&Case| {
        options.names.is_empty() || options.names.iter().any(|name| case.name.contains(name))
    };
    let folder = tempfile::tempdir_in(PathBuf::from(env!("CARGO_TARGET_TMPDIR")))?;
    for case in cases.iter().filter(is_chosen).filter(|_| options.bench) {
        (case.prepare)(folder.path())?;
        report(case, &medians(case, options.rounds, folder.path())?);
    }
    Ok(())
}

/// The contenders take turns, so that a busy spell on the machine slows them all.
fn medians(case: &Case, rounds: u16, folder: &Path) -> Result<Vec<Measurement>> {
    let contenders: Vec<&Contender> = case.rivals.iter().chain(&case.own).collect();
    let mut runs = vec![Vec::new(); contenders.len()];
    for _ in 0..usize::from(rounds) * case.turns_a_round {
        for (contender, runs) in contenders.iter().zip(&mut runs) {
            runs.push(contender.run(folder)?);
        }
    }
    Ok(runs.into_iter().map(Measurement::median).collect())
}

fn report(case: &Case, measurements: &[Measurement]) {
    let (rivals, own) = measurements.split_at(case.rivals.len());
    let row = |mark: &str, contender: &Contender, Measurement { time, memory, file }| {
        let file = file.map_or_else(String::new, |ByteSize(bytes)| format!(", {bytes} B of file"));
        println!("  {mark:3} {contender}\n        {time:.3?}, {}{file}", memory.display().si());
    };
    println!("{}", case.name);
    for ((number, rival), measurement) in (1..).zip(&case.rivals).zip(rivals) {
        row(&format!("[{number}]"), rival, *measurement);
    }
    for (contender, measurement) in case.own.iter().zip(own) {
        row("", contender, *measurement);
        for (number, rival) in (1..).zip(rivals) {
            let ratio = Duration::div_duration_f64(rival.time, measurement.time);
            println!("        {ratio:.2} times the speed of [{number}]");
        }
    }
}
