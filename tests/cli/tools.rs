//! The examples that need other programs. `.ci/run` installs those, and runs these tests.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{PROGRAM, Sandbox, in_repository, json_lines};

/// Writes the list, and a stand-in for the program. That notes where each job runs, and kills the
/// slowest job's first attempt once it has a file.
fn prepare_survey(sandbox: &Sandbox, rulesets: &[String]) {
    sandbox.write("rulesets.txt", rulesets.join("\n"));
    let (attempts, killed) = (sandbox.path("attempts"), sandbox.path("killed"));
    let killer = format!(
        r#"#!/bin/sh
        [ "$3" = build ] && echo "$4 $PWD" >> {attempts:?}
        [ "$4" = 0.007 ] && [ ! -e {killed:?} ] || exec '{PROGRAM}' "$@"
        '{PROGRAM}' "$@" &
        until [ -e "$2" ]; do sleep 0.01; done
        kill -9 $!; wait $!; echo $? > {killed:?}; exit 137"#
    );
    sandbox.write("nimbase", killer);
    std::fs::set_permissions(sandbox.path("nimbase"), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Runs the survey, holds it to a build in one process, and gives the folder of each attempt.
fn run_survey(sandbox: &Sandbox, rulesets: &[String], options: &str) -> Vec<String> {
    let survey = in_repository("examples/survey.sh");
    sandbox.shell(&format!("PATH=$PWD:$PATH {survey:?} rulesets.txt 1e5 survey.db {options}")).ok();
    assert_eq!(sandbox.read("killed"), b"137\n");

    sandbox.build("alone.db", "--rulesets rulesets.txt --to 1e5");
    assert_eq!(sandbox.tables("survey.db").as_array().unwrap().len(), rulesets.len());
    assert_eq!(sandbox.tables("survey.db"), sandbox.tables("alone.db"));

    let attempts = String::from_utf8(sandbox.read("attempts")).unwrap();
    assert_eq!(attempts.lines().count(), rulesets.len() + 1);
    attempts.lines().map(|line| line.split_once(' ').unwrap().1.into()).collect()
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_survey_with_a_killed_job_equals_a_build_in_one_process() {
    let sandbox = Sandbox::new();
    let codes = (0o60..=0o77).map(|code| format!("0.{code:o}"));
    let rulesets: Vec<_> = codes.chain(["0.007", "grundy", "sub(2,5,7)"].map(Into::into)).collect();
    prepare_survey(&sandbox, &rulesets);
    run_survey(&sandbox, &rulesets, "-j 3");
}

/// An sshd on a free loopback port. It takes only a key made for it, and its home is `remote`.
struct SshServer(Child);

impl SshServer {
    /// Also writes `ssh_config`, under which every host name leads to this server.
    fn start(sandbox: &Sandbox) -> Self {
        let keygen = "ssh-keygen -q -t ed25519 -N '' -f";
        let keys = format!("{keygen} host && {keygen} user && echo survey $(cat host.pub) > hosts");
        sandbox.shell(&format!("mkdir remote && {keys}")).ok();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (port, folder) = (address.port(), sandbox.path("").display().to_string());
        let server = format!(
            r#"ListenAddress {address}
            HostKey {folder}host
            AuthorizedKeysFile {folder}user.pub
            AuthenticationMethods publickey
            PidFile none
            StrictModes no
            SetEnv HOME={folder}remote
            ForceCommand cd && PATH={folder}:$PATH exec sh -c "$SSH_ORIGINAL_COMMAND"
            "#
        );
        let client = format!(
            "HostName 127.0.0.1
            Port {port}
            HostKeyAlias survey
            UserKnownHostsFile {folder}hosts
            IdentityFile {folder}user
            IdentitiesOnly yes
            BatchMode yes
            "
        );
        sandbox.write("sshd_config", server);
        sandbox.write("ssh_config", client);

        let mut sshd = sandbox.command("/usr/sbin/sshd");
        sshd.args(["-D", "-e", "-o", "LogLevel=ERROR", "-f"]).arg(sandbox.path("sshd_config"));
        let mut server = Self(sshd.stderr(Stdio::inherit()).spawn().unwrap());
        while TcpStream::connect(address).is_err() {
            assert_eq!(server.0.try_wait().unwrap(), None, "sshd did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        server
    }
}

impl Drop for SshServer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
#[ignore = "needs GNU parallel, sshd and rsync"]
fn a_survey_over_ssh_with_a_killed_job_equals_a_build_in_one_process() {
    let sandbox = Sandbox::new();
    let rulesets = ["0.77", "0.007", "sub(2,5,7)", "grundy"].map(String::from);
    prepare_survey(&sandbox, &rulesets);
    let _server = SshServer::start(&sandbox);

    // After the first, these are the options that the manual gives.
    let ssh = format!("--ssh 'ssh -F {}'", sandbox.path("ssh_config").display());
    let options = "--sshlogin host1,host2 --workdir ... --return 'job-{#}.db' --cleanup";
    assert!(std::fs::read_to_string(in_repository("docs/surveys.md")).unwrap().contains(options));
    let folders = run_survey(&sandbox, &rulesets, &format!("{ssh} {options}"));
    assert!(folders.iter().all(|folder| folder.contains("/remote/")), "{folders:?}");
    assert_eq!(sandbox.shell("find remote -name 'job-*'").ok(), "");
}

/// A list as people save it. Its third ruleset is on line 6, which `wc -l` does not count.
const UNTIDY_LIST: &str = "\u{feff}# Games\r\n0.77\r\n \r\n\r\n 0.1x # eight\r\nsub(2,5,7)";

#[test]
#[ignore = "needs GNU parallel"]
fn a_survey_takes_an_untidy_list_and_names_what_its_merge_lacks() {
    let (sandbox, survey) = (Sandbox::new(), in_repository("examples/survey.sh"));
    sandbox.write("rulesets.txt", UNTIDY_LIST);
    sandbox.build("alone.db", "--rulesets rulesets.txt --to 2000");
    sandbox.shell(&format!("{survey:?} rulesets.txt 2000 survey.db")).ok();
    assert_eq!(sandbox.tables("survey.db"), sandbox.tables("alone.db"));

    // A job on another host leaves its file there, unless it is told to return it.
    let elsewhere =
        format!("{survey:?} rulesets.txt 2000 lost.db --workdir {:?}", sandbox.path("far"));
    sandbox
        .shell(&elsewhere)
        .fails(1, "lacks sub(2,5,7) to 2000: lost.db.jobs/job-3.db is missing");

    sandbox.write("rulesets.txt", "kayels\n0.77\n");
    let failed = sandbox.shell(&format!("{survey:?} rulesets.txt 2000 part.db"));
    assert!(failed.fails(1, "lacks kayels to 2000: job 1").ends_with("Added 1 table.\n"));
}

#[test]
fn the_tasks_of_a_slurm_array_equal_a_build_in_one_process() {
    let (sandbox, script) = (Sandbox::new(), in_repository("examples/survey.sbatch"));
    sandbox.write("rulesets.txt", UNTIDY_LIST);
    let run_task = |task: u8| {
        let array = format!("SLURM_ARRAY_TASK_ID={task} SLURM_ARRAY_TASK_MAX=5");
        sandbox.shell(&format!("{array} {script:?} rulesets.txt 2000")).ok();
    };
    let merge = |to: u32| sandbox.shell(&format!("{script:?} rulesets.txt {to} survey.db"));
    (1..=4).for_each(run_task);
    merge(2000).fails(1, "--array=5,6\n");
    run_task(5);
    merge(2000).ok();
    sandbox.build("alone.db", "--rulesets rulesets.txt --to 2000");
    assert_eq!(sandbox.tables("survey.db").as_array().unwrap().len(), 10);
    assert_eq!(sandbox.tables("survey.db"), sandbox.tables("alone.db"));

    merge(3000).fails(1, "--array=2,5,6\n");
    std::fs::remove_file(sandbox.path("jobs/2.db")).unwrap();
    merge(2000).fails(1, "lacks 0.77 to 2000");
}

#[test]
#[ignore = "needs python3"]
fn the_python_reader_agrees_with_query() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1907));
    let edges = (1..2000)
        .map(|node| format!("n{node},n{}\nn{node},n{} + n{}\n", node - 1, node / 2, node / 3));
    sandbox.write("moves.csv", edges.collect::<String>());
    sandbox.build(
        "all.db",
        "grundy --to 1e5; kayles --to 999; sub-1..70000 --to 1e5; wythoff --to 300;
         chomp --to 12x12; chomp --to 7x8 --values; graph-g --edges moves.csv",
    );
    let read = |arguments: &str| {
        let reader = in_repository("examples/read_nimbase.py");
        sandbox.shell(&format!("python3 {reader:?} all.db {arguments}")).ok()
    };
    let digests = read("");
    for table in sandbox.tables("all.db").as_array().unwrap() {
        assert!(digests.contains(table["digest"].as_str().unwrap()));
    }

    let mut draw =
        |state: fn(&mut Rng) -> String| (0..200).map(|_| state(&mut rng)).collect::<Vec<_>>();
    let lost_shapes = sandbox.ok("--db all.db export chomp --to 12x12");
    for (ruleset, states) in [
        ("grundy", draw(|rng| rng.u32(..=100_000).to_string())),
        ("0.77", draw(|rng| (rng.u64(..) >> rng.u8(1..64)).to_string())),
        ("sub(1..70000)", draw(|rng| rng.u32(..=100_000).to_string())),
        ("wythoff", draw(|rng| format!("{},{}", rng.u16(..=300), rng.u16(..=300)))),
        ("graph(g)", draw(|rng| format!("n{}", rng.u16(..2000)))),
        ("chomp", draw(shape)),
        ("chomp", lost_shapes.lines().skip(1).step_by(101).map(Into::into).collect()),
    ] {
        let positions: String = states.iter().map(|state| format!("{ruleset}:{state}\n")).collect();
        let query = "--db all.db query --input - --format json --source database --moves none";
        let said = |answer: &Value| match &answer["value"] {
            Value::Null => format!("{}\n", answer["outcome"].as_str().unwrap()),
            value => format!("{value}\n"),
        };
        let expected: String =
            json_lines(&sandbox.pipe(&positions, query).ok()).iter().map(said).collect();
        assert_eq!(read(&format!("'{ruleset}' {}", states.join(" "))), expected, "{ruleset}");
    }
}

fn shape(rng: &mut Rng) -> String {
    let side = rng.u8(3..=12);
    let mut lengths: Vec<u8> = (0..side).map(|_| rng.u8(1..=side)).collect();
    lengths.sort_by(|a, b| b.cmp(a));
    lengths.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}
