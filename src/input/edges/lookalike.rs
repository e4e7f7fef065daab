//! Telling from a line that a file is in another format than the one it is read as.

use super::EdgeFormat;
use super::words::{inside_brackets, split_once, words};
use crate::base::error::{Error, Result};
use crate::input::cells::{DELIMITERS, trimmed};

/// Refuses a row that seems to be in another format than those that may have it.
pub fn check(row: &str, allowed: &[EdgeFormat]) -> Result<()> {
    let row = trimmed(row);
    if ["graph [", "*vertices ", "%%matrixmarket"].iter().any(|start| starts_with(row, start)) {
        let cause = "GML, Pajek's format and Matrix Market are not read; save the graph as GraphML";
        return Err(Error::input(cause));
    }
    match format_of(row).filter(|format| !allowed.contains(format)) {
        Some(format) => Err(Error::input(format!(
            "the file looks like another format, which needs {}; CSV may need a header `from,to`",
            format.choice()
        ))),
        None => Ok(()),
    }
}

fn starts_with(line: &str, start: &str) -> bool {
    line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// The format that a line seems to belong to, where it is an unlikely row of a CSV file.
fn format_of(line: &str) -> Option<EdgeFormat> {
    if opens_dot_graph(line) || is_dot_edge(line) {
        Some(EdgeFormat::Dot)
    } else if starts_with(line, "<?xml") || starts_with(line, "<graphml") {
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
