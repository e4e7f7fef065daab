//! Replays commands whose standard output and exit code were recorded from nimbase 1.0.0.
//!
//! The transcript never changes. It leaves out what is meant only for people and may be reworded:
//! standard error, help, pictures, the dialogue of `play` and the prose of `--explain`.

use serde_json::Value;

use crate::support::Sandbox;

const TRANSCRIPT: &str = include_str!("../frozen/outputs-1.0.0.txt");

struct Recording<'a> {
    command: &'a str,
    lines: Vec<&'a str>,
    code: i32,
}

/// Reads `$ command`, its output, and `[exit N]` unless it succeeded, under the heading `## name`.
fn recordings(section: &str) -> Vec<Recording<'static>> {
    let (_, text) = TRANSCRIPT.split_once(&format!("## {section}\n")).unwrap();
    let mut recordings: Vec<Recording<'_>> = Vec::new();
    for line in text.lines().take_while(|line| !line.starts_with("## ")) {
        if let Some(command) = line.strip_prefix("$ ") {
            recordings.push(Recording { command, lines: Vec::new(), code: 0 });
        } else if let Some(code) = line.strip_prefix("[exit ") {
            recordings.last_mut().unwrap().code = code.trim_end_matches(']').parse().unwrap();
        } else {
            recordings.last_mut().unwrap().lines.push(line);
        }
    }
    recordings
}

/// JSON objects may gain fields. Nothing else may differ.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

fn line_agrees(new: &str, old: &str) -> bool {
    match (serde_json::from_str(new), serde_json::from_str(old)) {
        (Ok(new), Ok(old @ Value::Object(_))) => extends(&new, &old),
        _ => without_places(new) == without_places(old),
    }
}

/// A move in a row game is followed by its places, in words that are meant for people.
fn without_places(line: &str) -> String {
    let split = line.split_once(" (take pin").or_else(|| line.split_once(" (advance the pawn"));
    match split.and_then(|(before, rest)| Some((before, rest.split_once(')')?.1))) {
        Some((before, after)) => [before, after].concat(),
        None => line.into(),
    }
}

/// Runs the commands of a section in order, in one folder, and reports every difference.
fn replay(section: &str) {
    let sandbox = Sandbox::new();
    let recordings = recordings(section);
    assert!(!recordings.is_empty());
    let mut differences = Vec::new();
    for Recording { command, lines, code } in recordings {
        let run = sandbox.shell(command);
        // That release wrote an earlier format.
        let out = run
            .out
            .replace(": format 3,", ": format 1,")
            .replace("format_version\":3", "format_version\":1");
        let printed: Vec<_> = out.split_terminator('\n').collect();
        let agrees = printed.len() == lines.len()
            && printed.iter().zip(&lines).all(|(new, old)| line_agrees(new, old));
        if !agrees || run.code != Some(code) {
            differences.push(format!(
                "$ {command}\n1.0.0, exit {code}:\n{}\nnow, exit {:?}:\n{}{}",
                lines.join("\n"),
                run.code,
                run.out,
                run.err
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn formulas_and_the_starter_database() {
    replay("formulas and the starter database");
}

#[test]
fn live_search() {
    replay("live search");
}

#[test]
fn misere_play() {
    replay("misere play");
}

#[test]
fn explanations() {
    replay("explanations");
}

#[test]
fn batches() {
    replay("batches");
}

#[test]
fn refusals() {
    replay("refusals");
}

#[test]
fn other_commands() {
    replay("other commands");
}

#[test]
fn tables_are_built_queried_exported_packed_and_merged() {
    replay("tables");
}

#[test]
fn only_a_new_json_field_and_the_words_for_places_are_forgiven() {
    let old = r#"{"moves":[{"wins":true}],"value":null}"#;
    assert!(line_agrees(r#"{"moves":[{"wins":true,"draws":false}],"value":null}"#, old));
    assert!(!line_agrees(r#"{"moves":[{"wins":true}]}"#, old));
    assert!(!line_agrees(r#"{"moves":[{"wins":false}],"value":null}"#, old));
    assert!(!line_agrees(r#"{"moves":[],"value":null}"#, old));
    assert!(!line_agrees("1 ", "1"));
    assert!(line_agrees("3 -> 2 (take pin 1 or pin 3), a", "3 -> 2 (take pin 1), a"));
    assert!(!line_agrees("3 -> 2 (take pin 1 or pin 3), a", "3 -> 2 (take pin 1), b"));
}
