//! The server under load, on the loopback address. It needs `wrk`, and Linux for the peak of memory.

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEARCHES: u64 = 40;
const MEMORY_LIMIT: &str = "500MB";
/// Random heaps of the starter's table of Grundy's game.
const LOOKUPS: &str = "request = function()
    return wrk.format('GET', '/api/query?moves=none&position=grundy:' .. math.random(1000000)) end";

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Prints the rate and the 99th percentile of one run of `wrk`, and gives the rate.
fn measure(name: &str, arguments: &[&str]) -> Result<f64> {
    let run =
        Command::new("wrk").args(["-t1", "-c32", "-d8s", "--latency"]).args(arguments).output();
    let report = String::from_utf8(run.map_err(|cause| format!("wrk: {cause}"))?.stdout)?;
    let field =
        |label| report.lines().find_map(|line| line.trim().strip_prefix(label)).map(str::trim);
    let (Some(rate), Some(slow), None, None) =
        (field("Requests/sec:"), field("99%"), field("Non-2xx"), field("Socket errors"))
    else {
        return Err(format!("{name}: some requests failed\n{report}").into());
    };
    println!("{name:<40} {rate:>10} a second, 99% within {slow}");
    Ok(rate.parse()?)
}

/// Asks for one hopeless search after another, and counts those that ran to their limit.
fn search_until(stop: &AtomicBool, address: &str, ended: &AtomicU64) -> std::io::Result<()> {
    while !stop.load(Relaxed) {
        let (mut stream, mut reply) = (TcpStream::connect(address)?, Vec::new());
        stream.write_all(
            b"GET /api/query?position=cram:7x7%2Bnim:1&source=search HTTP/1.0\r\n\r\n",
        )?;
        stream.set_read_timeout(Some(Duration::from_millis(200)))?;
        while stream.read_to_end(&mut reply).is_err() && !stop.load(Relaxed) {}
        ended.fetch_add(reply.starts_with(b"HTTP/1.0 200").into(), Relaxed);
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (database, script) = (folder.path().join("starter.db"), folder.path().join("lookups.lua"));
    fs::write(&database, include_bytes!("../data/starter.db"))?;
    fs::write(&script, LOOKUPS)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimbase"));
    command.args(["serve", "--port", "0", "--memory-limit", MEMORY_LIMIT, "--db"]).arg(database);
    let (mut server, mut line) = (Server(command.stdout(Stdio::piped()).spawn()?), String::new());
    BufReader::new(server.0.stdout.as_mut().ok_or("no output")?).read_line(&mut line)?;
    let url = line.trim_end();
    let lookups = ["-s", script.to_str().ok_or("the temporary folder has a strange name")?, url];

    let constant = measure("a constant reply", &[&format!("{url}icon.svg")])?;
    let stored = measure("stored values", &lookups)?;
    measure("a stored best move", &[&format!("{url}api/query?position=chomp:8x10")])?;
    println!("stored values reach {:.2} of the constant reply's rate", stored / constant);

    let (stop, ended) = (AtomicBool::new(false), AtomicU64::new(0));
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    thread::scope(|scope| {
        for _ in 0..SEARCHES {
            scope.spawn(|| search_until(&stop, address, &ended).expect("the server answers"));
        }
        thread::sleep(Duration::from_secs(1));
        let measured = measure(&format!("stored values, while {SEARCHES} searches wait"), &lookups);
        stop.store(true, Relaxed);
        measured
    })?;
    let status = fs::read_to_string(format!("/proc/{}/status", server.0.id()))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak")?;
    println!(
        "{} searches ended; peak memory {}, limit {MEMORY_LIMIT}",
        ended.into_inner(),
        peak.trim()
    );
    Ok(())
}
