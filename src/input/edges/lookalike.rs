//! Telling from a line that a file is in another format than the one it is read as.

use super::EdgeFormat;
use super::words::{inside_brackets, split_once, words};
use crate::error::{Error, Result};
use crate::input::cells::{DELIMITERS, trimmed};

/// The first words of formats that are not read, and their names.
const UNREAD_FORMATS: [(&str, &str); 3] =
    [("graph [", "GML"), ("*vertices ", "Pajek's format"), ("%%matrixmarket", "Matrix Market")];

/// The format that a line seems to belong to, where it is an unlikely row of a CSV file.
pub fn format_of(line: &str) -> Option<EdgeFormat> {
    let line = trimmed(line);
    let starts_with =
        |start: &str| line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    if opens_dot_graph(line) || is_dot_edge(line) {
        Some(EdgeFormat::Dot)
    } else if starts_with("<?xml") || starts_with("<graphml") {
        Some(EdgeFormat::GraphMl)
    } else if opens_json(line) {
        Some(EdgeFormat::Json)
    } else if line.contains(':') && has_one_colon_after_a_name(line) {
        Some(EdgeFormat::Adjacency)
    } else if inside_brackets(line).is_some_and(|inside| inside.contains([',', ' '])) {
        Some(EdgeFormat::Pairs)
    } else {
        None
    }
}

fn opens_json(line: &str) -> bool {
    let mut signs = line.chars().filter(|c| !c.is_whitespace());
    match (signs.next(), signs.next()) {
        (Some('{'), None | Some('"')) | (Some('['), None) => true,
        (Some('['), Some('{')) => matches!(signs.next(), None | Some('"')),
        (Some('['), Some('[')) => inside_brackets(line).is_none(),
        _ => false,
    }
}

fn opens_dot_graph(line: &str) -> bool {
    line.split_once('{').is_some_and(|(head, body)| {
        let keyword = head.split_whitespace().next().unwrap_or_default().to_lowercase();
        // networkx writes an edge from a node `graph` as `graph end {}` or `graph end {'a': 1}`.
        ["digraph", "graph", "strict"].contains(&&*keyword) && !body.starts_with(['}', '\''])
    })
}

fn is_dot_edge(line: &str) -> bool {
    let has_arrow = line.contains("->")
        && split_once(line, '>').is_some_and(|(before, _)| before.ends_with('-'));
    (has_arrow || line.contains(" -- ")) && !line.trim_end_matches(';').contains(DELIMITERS)
}

/// `4: 3, 2` has, but neither `12:30,end` nor `turn: 1,turn: 2`.
fn has_one_colon_after_a_name(line: &str) -> bool {
    split_once(line, ':').is_some_and(|(before, after)| {
        let is_spaced = after.is_empty() || after.starts_with([' ', '\t']);
        words(before).is_ok_and(|(words, _)| words.len() == 1) && is_spaced && !after.contains(':')
    })
}

/// Advice for a line that does not fit its file's format, and seems to be in this one.
pub fn advice(format: EdgeFormat) -> String {
    let looks = match format {
        EdgeFormat::Csv => "rows of a table",
        EdgeFormat::Pairs => "a list of pairs",
        EdgeFormat::Counted => "pairs under their counts `n m`",
        EdgeFormat::Adjacency => "an adjacency list",
        EdgeFormat::Dot => "Graphviz's DOT",
        EdgeFormat::GraphMl => "GraphML",
        EdgeFormat::Json => "JSON",
    };
    format!("the file looks like {looks}, which needs {}", format.choice())
}

pub fn refuse_unread_format(first_line: &str) -> Result<()> {
    let line = first_line.trim_start().to_lowercase();
    match UNREAD_FORMATS.iter().find(|(start, _)| line.starts_with(start)) {
        Some((_, name)) => Err(Error::input(format!(
            "the file looks like {name}, which is not read; save it as GraphML, DOT or CSV"
        ))),
        None => Ok(()),
    }
}
