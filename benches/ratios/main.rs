//! Times whole processes side by side, and prints the ratios. `docs/performance.md` has results.

mod cases;
mod contender;
mod files;
mod lookups;
mod plain;

use std::error::Error;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::Parser;

use self::cases::Case;
use self::contender::{Contender, Measurement};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The cases whose speeds are averaged: the start of their names, the index of the rival, and what
/// they are.
const GROUPS: [(&str, usize, &str); 4] = [
    (cases::heaps::OPEN_GAME, 0, "open games"),
    (cases::boards::CRAM_BOARD, 0, "Cram boards"),
    (cases::own_rules::OWN_RULE, 0, "rules against Python"),
    (cases::own_rules::OWN_RULE, 1, "rules against C"),
];

/// Compares nimbase with its plain solver, and with any other programs that it is given
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Run only these cases; a word that is no case's name chooses all the names that contain it
    names: Vec<String>,
    /// Print the names of the cases, and run none
    #[arg(long)]
    list: bool,
    /// Limit nimbase to this instruction set, such as avx2
    #[arg(long, value_name = "NAME")]
    simd: Option<String>,
    /// How often to run each program; the median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The program of the ogsolve crate
    #[arg(long, value_name = "PROGRAM")]
    ogsolve: Option<String>,
    /// The program of the igsolve crate
    #[arg(long, value_name = "PROGRAM")]
    igsolve: Option<String>,
    /// The SQLite shell
    #[arg(long, value_name = "PROGRAM")]
    sqlite3: Option<String>,
    /// Another nimbase, such as the last release, which runs each case's commands too
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// Any other program; its time is multiplied by SCALE if it does only that part of the work
    #[arg(long, value_name = "CASE[*SCALE]=COMMAND", value_parser = rival)]
    against: Vec<(String, Contender)>,
    /// Be the plain solver, for a child process
    #[arg(long, hide = true)]
    plain: Option<plain::Work>,
    /// Look positions up on this many threads, for a child process
    #[arg(long, hide = true)]
    lookups: Option<usize>,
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
    if let Some(threads) = options.lookups {
        return lookups::run(threads);
    }
    let mut cases = cases::all(options.ogsolve.as_deref(), options.sqlite3.as_deref())?;
    cases.extend(cases::boards::cases(options.igsolve.as_deref()));
    for (name, rival) in options.against {
        let case = cases.iter_mut().find(|case| case.name == name);
        case.ok_or_else(|| no_such_case(&name))?.rivals.push(rival);
    }
    let mut cases = chosen(cases, &options.names)?;
    if options.list {
        cases.iter().for_each(|case| println!("{}", case.name));
    }
    if options.list || !options.bench {
        return Ok(());
    }
    if let Some(simd) = &options.simd {
        let own = cases.iter_mut().flat_map(|case| &mut case.own);
        own.for_each(|contender| contender.set_variable("NIMBASE_SIMD", simd));
    }
    if let Some(baseline) = &options.baseline {
        let baseline = files::BASELINE.get_or_init(|| baseline.clone());
        for case in &mut cases {
            case.rivals = case.own.iter().filter_map(|own| own.with_nimbase(baseline)).collect();
        }
    }
    let folder = tempfile::tempdir_in(PathBuf::from(env!("CARGO_TARGET_TMPDIR")))?;
    let mut groups = GROUPS.map(|(prefix, rival, title)| (prefix, rival, title, Vec::new()));
    for case in &cases {
        (case.prepare)(folder.path())?;
        let measurements = medians(case, options.rounds, folder.path())?;
        report(case, &measurements);
        for (prefix, rival, _, speeds) in &mut groups {
            if case.name.starts_with(*prefix)
                && options.baseline.is_none()
                && let [ref rivals @ .., one_thread, all_threads] = measurements[..]
                && let Some(&rival) = rivals.get(*rival)
            {
                speeds.push([one_thread, all_threads].map(|own| own.speed_against(rival)));
            }
        }
    }
    groups.iter().for_each(|(.., title, speeds)| report_means(title, speeds));
    Ok(())
}

fn no_such_case(name: &str) -> String {
    format!("there is no case {name}; --list shows the names")
}

fn chosen(mut cases: Vec<Case>, words: &[String]) -> Result<Vec<Case>> {
    let mut names = Vec::new();
    for word in words {
        let matching = cases.iter().map(|case| &case.name).filter(|name| name.contains(word));
        let matching: Vec<String> = matching.cloned().collect();
        if matching.is_empty() {
            return Err(no_such_case(word).into());
        }
        names.extend(if matching.contains(word) { vec![word.clone()] } else { matching });
    }
    cases.retain(|case| words.is_empty() || names.contains(&case.name));
    Ok(cases)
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
            let ratio = measurement.speed_against(*rival);
            println!("        {ratio:.2} times the speed of [{number}]");
        }
    }
}

/// Sums up a group of cases, from each one's speed on one thread and on all.
fn report_means(title: &str, speeds: &[[f64; 2]]) {
    if speeds.len() < 2 {
        return;
    }
    for (column, threads) in ["one thread", "all threads"].into_iter().enumerate() {
        let column = || speeds.iter().map(|speeds| speeds[column]);
        let mean = column().product::<f64>().powf(1.0 / speeds.len() as f64);
        let least = column().fold(f64::INFINITY, f64::min);
        println!(
            "{} {title} on {threads}: geometric mean {mean:.2}, least {least:.2}",
            speeds.len()
        );
    }
}
