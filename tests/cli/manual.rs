//! The manual is true: its `console` examples are run, and so are those of `--help`.

use std::fs;
use std::path::PathBuf;

use crate::support::{Sandbox, in_repository};

/// The commands that `--help` lists.
fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.ok("--help");
    let list = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).map(From::from).collect();
    assert!(names.len() > 12);
    names
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([in_repository("README.md")])
        .collect()
}

/// A line `...` stands for any lines.
fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [first, later @ ..]) => line == first && matches(rest, later),
        _ => expected.is_empty() && printed.is_empty(),
    }
}

/// Runs a page's blocks of this kind in one folder, and gives the number of commands.
fn run_examples(page: &PathBuf, fence: &str) -> usize {
    let (text, sandbox) = (fs::read_to_string(page).unwrap(), Sandbox::new());
    std::os::unix::fs::symlink(in_repository("examples"), sandbox.path("examples")).unwrap();
    let blocks =
        text.split(fence).skip(1).map(|rest| format!("\n{}", rest.split_once("```").unwrap().0));
    let mut count = 0;
    for block in blocks {
        for example in block.split("\n$ ").skip(1) {
            let lines: Vec<&str> = example.lines().collect();
            let printed = sandbox.shell(&format!("exec 2>&1; {}", lines[0])).out;
            let printed_lines: Vec<&str> = printed.lines().collect();
            assert!(
                matches(&lines[1..], &printed_lines),
                "{}: {}\n{printed}",
                page.display(),
                lines[0]
            );
            count += 1;
        }
    }
    count
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    assert!(pages().iter().map(|page| run_examples(page, "```console\n")).sum::<usize>() > 20);
}

#[test]
#[ignore = "needs sqlite3 and python3"]
fn the_examples_with_other_programs_print_what_the_manual_shows() {
    assert!(pages().iter().map(|page| run_examples(page, "```console tools\n")).sum::<usize>() > 3);
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let is_there =
                target.starts_with("http") || page.parent().unwrap().join(target).exists();
            assert!(is_there, "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_pictures_are_what_their_commands_draw() {
    let (readme, sandbox) =
        (fs::read_to_string(in_repository("README.md")).unwrap(), Sandbox::new());
    let commands: Vec<_> =
        readme.lines().filter_map(|line| line.strip_prefix("$ nimbase plot ")).collect();
    assert!(!commands.is_empty());
    for arguments in commands {
        sandbox.ok(&format!("plot {arguments}"));
        let name = arguments.rsplit(' ').next().unwrap();
        assert!(
            sandbox.read(name) == fs::read(in_repository("docs").join(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn every_command_has_examples_that_work_and_is_in_the_man_page_and_completions() {
    let sandbox = Sandbox::new();
    let (man, completions) = (sandbox.ok("man"), sandbox.ok("completions bash"));
    sandbox.shell("echo 1 2 > games.txt; echo a,b > moves.csv; mkdir jobs").ok();
    ["games.db", "received.db", "survey.db", "jobs/1.db"]
        .iter()
        .for_each(|file| sandbox.build(file, "kayles --to 9"));
    for command in &commands(&sandbox) {
        assert!(
            man.contains(&format!("NIMBASE {}", command.to_uppercase()))
                && completions.contains(command)
        );
        let help = sandbox.ok(&format!("{command} --help"));
        let examples = help.split_once("Examples:\n").unwrap().1.lines();
        for example in examples.take_while(|line| !line.is_empty()) {
            // A server never ends, and a test must not open a browser or a port to the network.
            if command == "serve" {
                sandbox.shell(&format!("{example} --help")).ok();
                continue;
            }
            // The time limit cuts long builds short, once their arguments have been accepted.
            let limit = if command == "build" { "--time-limit 0.3" } else { "" };
            let run = sandbox.shell(&example.replacen("nimbase", &format!("nimbase {limit}"), 1));
            assert!(
                run.code == Some(0) || run.err.contains("the build stopped"),
                "{example}: {run:?}"
            );
        }
    }
}

#[test]
fn every_listed_ruleset_has_an_example_that_answers() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("rulesets");
    let headings = list.lines().filter(|line| !line.starts_with(' ') && line.contains(':'));
    let examples: Vec<_> =
        headings.flat_map(|line| line.split("  (also").next().unwrap().split(", ")).collect();
    assert!(examples.len() > 10 && examples.iter().any(|example| example.starts_with("grundy")));
    sandbox.write("moves.csv", "start,a\na,b\nb,c\nc,1\n1,2\n2,4\n");
    for example in examples {
        // A game on a graph has no position until its graph is loaded.
        if sandbox.run(&format!("query '{example}'")).err.contains("--edges") {
            sandbox
                .ok(&format!("build '{}' --edges moves.csv", example.split(':').next().unwrap()));
        }
        assert!(sandbox.ok(&format!("query '{example}'")).contains("The player to move"));
    }
}
