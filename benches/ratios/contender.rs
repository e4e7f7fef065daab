//! One command to time, from the start of its process to the end.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use wait4::Wait4;

use crate::Result;

/// What a timed build writes. It is removed after each run, so that the next starts from nothing.
pub const FRESH_FILE: &str = "fresh.db";

#[derive(Clone)]
pub struct Contender {
    program: PathBuf,
    arguments: Vec<String>,
    input: Option<&'static str>,
    variables: Vec<(&'static str, String)>,
    scale: f64,
}

#[derive(Clone, Copy)]
pub struct Measurement {
    pub time: Duration,
    pub memory: ByteSize,
    pub file: Option<ByteSize>,
}

impl Measurement {
    pub fn speed_against(self, rival: Self) -> f64 {
        rival.time.div_duration_f64(self.time)
    }

    /// The median time, with the most memory of any run.
    pub fn median(mut runs: Vec<Self>) -> Self {
        runs.sort_by_key(|run| run.time);
        let memory = runs.iter().map(|run| run.memory).max().unwrap_or_default();
        Self { memory, ..runs[runs.len() / 2] }
    }
}

impl Contender {
    pub fn new(program: impl AsRef<Path>, arguments: &[impl ToString]) -> Self {
        // Commands run in a scratch folder, where a relative path would mean nothing.
        let named = Some(program.as_ref()).filter(|path| path.components().count() > 1);
        let program = named
            .and_then(|path| std::path::absolute(path).ok())
            .unwrap_or(program.as_ref().into());
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Self { program, arguments, input: None, variables: Vec::new(), scale: 1.0 }
    }

    pub fn reading(self, input: &'static str) -> Self {
        Self { input: Some(input), ..self }
    }

    pub fn scaled(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// The same command with another nimbase; `None` if it is not one of nimbase.
    pub fn with_nimbase(&self, other: &Path) -> Option<Self> {
        let program = Self::new(other, &self.arguments).program;
        (self.program == Path::new(env!("CARGO_BIN_EXE_nimbase")))
            .then(|| Self { program, ..self.clone() })
    }

    pub fn set_variable(&mut self, name: &'static str, value: &str) {
        self.variables.push((name, value.into()));
    }

    pub fn run(&self, folder: &Path) -> Result<Measurement> {
        let input = self.input.map(|name| File::open(folder.join(name))).transpose()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(self.variables.clone()).current_dir(folder);
        command.stdin(input.map_or(Stdio::null(), Stdio::from));
        command.stdout(Stdio::null()).stderr(File::create(folder.join("messages"))?);

        let start = Instant::now();
        let ended = command.spawn().map_err(|error| format!("{self}: {error}"))?.wait4()?;
        let time = start.elapsed().mul_f64(self.scale);
        if !ended.status.success() {
            let messages = fs::read_to_string(folder.join("messages"))?;
            return Err(format!("{self}: {}: {messages}", ended.status).into());
        }
        let file = fs::metadata(folder.join(FRESH_FILE)).ok().map(|file| ByteSize(file.len()));
        if file.is_some() {
            fs::remove_file(folder.join(FRESH_FILE))?;
        }
        Ok(Measurement { time, memory: ByteSize(ended.rusage.maxrss), file })
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.program.file_name().unwrap_or_default().display();
        write!(f, "{name} {}", self.arguments.join(" "))?;
        self.input.iter().try_for_each(|input| write!(f, " < {input}"))?;
        if self.scale == 1.0 { Ok(()) } else { write!(f, " (its time x {})", self.scale) }
    }
}
