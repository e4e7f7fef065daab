//! An empty folder and an empty home to run the program in.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use nimbase::{CancelToken, Error, Job, Progress, Stop};
use rlimit::Resource;
use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_nimbase");

/// The size of SQLite's pages.
pub const PAGE: usize = 4096;

const LARGEST_FILE: u64 = 3 << 30;

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    /// As a shell gives it: 128 more than the signal, if the program died of one.
    pub code: Option<i32>,
    pub signal: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        let signal = output.status.signal();
        Self { code: output.status.code().or(signal.map(|signal| 128 + signal)), signal, out, err }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    /// Gives what was printed in spite of the failure.
    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) -> String {
        assert!(self.code == Some(code) && self.err.contains(cause), "{code} {cause}: {self:?}");
        self.out
    }
}

impl Sandbox {
    pub fn new() -> Self {
        // The programs inherit this limit, so that a test that goes wrong cannot fill the disk.
        let (soft, hard) = Resource::FSIZE.get().unwrap();
        Resource::FSIZE.set(soft.min(LARGEST_FILE), hard).unwrap();
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, self.read(from));
    }

    pub fn files(&self) -> Vec<String> {
        let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
        let mut names: Vec<_> = fs::read_dir(&self.0).unwrap().flat_map(name).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let folder = Path::new(PROGRAM).parent().unwrap().display();
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.0)
            .env("HOME", self.0.path())
            .env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()))
            .env_remove("XDG_DATA_HOME")
            .env_remove("NIMBASE_DB")
            .env_remove("NIMBASE_PATH")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(PROGRAM).args(shlex::split(arguments).unwrap()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        finish(self.start(arguments))
    }

    pub fn shell(&self, script: &str) -> Run {
        finish(self.command("sh").args(["-c", script]).spawn().unwrap())
    }

    /// Runs with some text coming down a pipe.
    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        self.write("piped", input);
        self.shell(&format!("cat piped | nimbase {arguments}"))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).ok()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// Runs `build` for each of the orders, which stand between semicolons.
    #[track_caller]
    pub fn build(&self, database: &str, orders: &str) {
        for order in orders.split(';') {
            self.ok(&format!("--db {database} build {order}"));
        }
    }

    /// What a database covers, with the digests.
    #[track_caller]
    pub fn tables(&self, database: &str) -> Value {
        self.json(&format!("--db {database} info"))["tables"].take()
    }

    pub fn sqlite(&self, database: &str) -> Connection {
        Connection::open(self.path(database)).unwrap()
    }

    #[track_caller]
    pub fn execute(&self, database: &str, sql: &str) {
        self.sqlite(database).execute_batch(sql).unwrap();
    }

    /// Fills the first page of an SQL table or index with zeros.
    pub fn overwrite_root_page(&self, database: &str, name: &str) {
        let select = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
        let root: u32 = self.sqlite(database).query_row(select, [name], |row| row.get(0)).unwrap();
        let mut bytes = self.read(database);
        bytes[(root as usize - 1) * PAGE..][..PAGE].fill(0);
        self.write(database, bytes);
    }

    /// How many blocks a database has, even while a build is writing it.
    pub fn block_count(&self, database: &str) -> u32 {
        let connection = self.sqlite(database);
        connection.busy_timeout(Duration::from_secs(600)).unwrap();
        connection.query_row("SELECT count(*) FROM blocks", [], |row| row.get(0)).unwrap()
    }

    /// A build of many minutes into `games.db`, once it has saved something.
    pub fn long_build(&self, command: &str) -> Child {
        self.build("games.db", "kayles --to 999");
        let saved = self.block_count("games.db");
        let mut child = self.command("sh").args(["-c", command]).spawn().unwrap();
        while self.block_count("games.db") == saved {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", finish(child));
            std::thread::sleep(Duration::from_millis(50));
        }
        child
    }

    pub fn signal(&self, child: &Child, name: &str) {
        self.shell(&format!("kill -{name} {}", child.id())).ok();
    }

    /// Runs a program as an ordinary user, even if the tests run as root.
    pub fn run_unprivileged(&self, arguments: &str) -> Run {
        let copy = self.path("nimbase");
        if !copy.exists() {
            self.shell(&format!("cp '{PROGRAM}' .")).ok();
        }
        let mut command = self.command(&copy);
        if copy.metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        finish(command.args(arguments.split(' ')).spawn().unwrap())
    }
}

/// Cancels a job at the first report of a task's steps that `is_due` accepts.
struct Canceller<F> {
    is_due: F,
    task: String,
    cancel: CancelToken,
}

impl<F: FnMut(&str, u64) -> bool> Progress for Canceller<F> {
    fn begin(&mut self, task: &str, _done: u64, _total: u64) {
        self.task = task.into();
    }

    fn advance(&mut self, done: u64) {
        if (self.is_due)(&self.task, done) {
            self.cancel.cancel();
        }
    }
}

/// A job that is interrupted by how far it has come, and not by the clock.
pub fn job_until<'a>(is_due: impl FnMut(&str, u64) -> bool + 'a) -> Job<'a> {
    let cancel = CancelToken::default();
    let mut job =
        Job::reporting_to(Canceller { is_due, task: String::new(), cancel: cancel.clone() });
    job.cancel = cancel;
    job
}

#[track_caller]
pub fn assert_interrupted<T: std::fmt::Debug>(result: Result<T, Error>) {
    assert!(matches!(result, Err(Error::Stopped(Stop::Interrupted))), "{result:?}");
}

pub fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

/// The listed moves of a JSON answer, in words.
pub fn moves(answer: &Value) -> Vec<&str> {
    answer["moves"].as_array().unwrap().iter().map(|step| step["text"].as_str().unwrap()).collect()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
