//! The formats that are lines of words: pairs, counted pairs and adjacency lists.

use super::builder::End;
use super::doubts::{self, ADD_HEADER, is_header};
use super::lookalike::{self, advice};
use super::words::{inside_brackets, name, split_once, unclear_names, words};
use super::{Direction, EdgeFormat, EdgeListBuilder};
use crate::error::{Error, Result};
use crate::input::cells::{before_comment, is_comment, is_empty_row, trimmed};
use crate::input::{Line, LineNumber, Lines};
use crate::notation::{is_space, parse_number};
use crate::text::{counted, quoted};
use crate::theory::NodeId;

const SPACED_NAME: &str = "a name with a space needs double quotes";
const COUNTED_EXAMPLE: &str = "`3 2` for 3 nodes and 2 edges, then the lines `1 2` and `2 3`";

/// Gives `read` each line that is not empty.
fn for_each_line(
    lines: &mut Lines<'_>,
    mut read: impl FnMut(LineNumber, &str) -> Result<()>,
) -> Result<()> {
    while let Some(Line { number, text }) = lines.next(&mut || Ok(()))? {
        let read = text.and_then(|text| match trimmed(&text) {
            text if is_empty_row(text) => Ok(()),
            text => read(number, text),
        });
        read.map_err(|error| error.at(lines.place(number)))?;
    }
    Ok(())
}

/// Refuses a row that seems to be in another format. Any of these formats may have brackets.
fn check_format(row: &str, format: EdgeFormat) -> Result<()> {
    let other = lookalike::format_of(row).filter(|&own| own != format && own != EdgeFormat::Pairs);
    other.map_or(Ok(()), |other| Err(Error::input(advice(other))))
}

/// Whether a word is like `{'weight': 1}`.
fn is_attributes(word: &str) -> bool {
    word == "{}" || word.starts_with('{') && word.ends_with('}') && word.contains(':')
}

/// The words of a row like `4 3`, `4,3,0.5` or `4 3 {'weight': 1}`, if the names are the first two.
fn pair_words(row: &str) -> Result<(Vec<&str>, char)> {
    let (words, separator) = words(row)?;
    let [from, to, further @ ..] = &words[..] else {
        return Err(Error::with_example("the line has only one name", "start end"));
    };
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    // After spaces, a label could be the rest of a name.
    let may_have_labels = separator != ' '
        || is_header(from, to)
        || [from, to].into_iter().all(|word| is_number(word) || word.starts_with('"'));
    let is_label = |word: &&str| may_have_labels && *word != "+" && inside_brackets(word).is_none();
    if matches!(further, [only] if is_attributes(only))
        || further.iter().all(|word| is_number(word) || is_label(word))
    {
        return Ok((words, separator));
    }
    Err(unclear_names())
}

/// The pairs of a row, and whether they were in brackets: one, or several as in `[(3, 2), (2, 1)]`.
fn pairs_in(row: &str) -> Result<(Vec<&str>, bool)> {
    let inside = inside_brackets(row);
    let whole = (vec![inside.unwrap_or(row)], inside.is_some());
    if !row.starts_with(['(', '[', '{']) {
        return Ok(whole);
    }
    let (items, separator) = words(whole.0[0])?;
    let pairs = items.iter().map(|item| inside_brackets(item).filter(|_| !is_attributes(item)));
    match pairs.collect::<Option<Vec<_>>>().filter(|_| inside.is_some() || separator == ',') {
        Some(pairs) if pairs.len() != 2 => Ok((pairs, true)),
        Some(_) if inside.is_none() || !row.starts_with('(') => Err(Error::with_example(
            "are these two moves, or one between two tuples? Write one move on a line",
            "`(3, 2)`, or `(1, 1) (0, 1)` between tuples",
        )),
        _ => Ok(whole),
    }
}

pub fn read_pairs(mut lines: Lines<'_>, builder: &mut EdgeListBuilder) -> Result<()> {
    // The first line, if it may be a header of other names, and whether there is a known one.
    let (mut doubtful_line, mut has_header, mut word_count) = (None, false, None);
    for_each_line(&mut lines, |number, line| {
        // networkx ends a line with the edge's attributes, and writes a `#` in a name as it is.
        let has_attributes = line.rfind('{').is_some_and(|at| is_attributes(&line[at..]));
        if is_comment(line) && !has_attributes {
            return doubts::check_comment(line, |row| pair_words(row).is_ok());
        }
        let row = if has_attributes { line } else { trimmed(before_comment(line)) };
        check_format(row, EdgeFormat::Pairs)?;
        let (pairs, is_printed) = pairs_in(row)?;
        for pair in pairs {
            let (words, separator) = pair_words(pair)?;
            let is_counted =
                separator == ' ' && !words.last().is_some_and(|last| is_attributes(last));
            if is_counted && *word_count.get_or_insert(words.len()) != words.len() {
                return Err(unclear_names().at("the lines differ in their number of words"));
            }
            let (from, to) = (name(words[0], is_printed)?, name(words[1], is_printed)?);
            let is_first = builder.list().sources.is_empty() && !has_header;
            if is_header(&from, &to) && !has_attributes && (is_first || has_header) {
                if std::mem::replace(&mut has_header, true) {
                    return Err(doubts::repeated_header());
                }
                continue;
            }
            if is_first && !is_printed && !has_attributes {
                doubtful_line = Some(number);
            }
            for label in &words[2..] {
                builder.note_direction(Direction::of_attribute("", label));
            }
            builder.pair(&from, &to)?;
        }
        Ok(())
    })?;
    let Some(line) = doubtful_line else { return Ok(()) };
    doubts::check_unknown_header(builder.list(), ADD_HEADER)
        .map_err(|error| error.at(lines.place(line)))
}

fn two_numbers(row: &str) -> Result<[u64; 2]> {
    let [first, second] = words(inside_brackets(row).unwrap_or(row))?.0[..] else {
        let cause = format!("{} is not two numbers", quoted(row));
        return Err(Error::with_example(cause, COUNTED_EXAMPLE));
    };
    Ok([parse_number(&name(first, false)?)?, parse_number(&name(second, false)?)?])
}

pub fn read_counted(mut lines: Lines<'_>, builder: &mut EdgeListBuilder) -> Result<()> {
    let (mut counts, mut pairs) = (None::<[u64; 2]>, Vec::new());
    // The first lines that name node 0 and node n. Only one of the two can be a node.
    let (mut lowest, mut highest) = (None, None);
    for_each_line(&mut lines, |line, text| {
        if is_comment(text) {
            return Ok(());
        }
        let row = before_comment(text);
        check_format(row, EdgeFormat::Counted)?;
        let Some([nodes, edges]) = counts else {
            return builder.expect_nodes(counts.insert(two_numbers(row)?)[0]);
        };
        if pairs.len() as u64 == edges {
            let edges = counted(edges, "edge");
            return Err(Error::input(format!(
                "the first line counts {edges}, but more lines follow"
            )));
        }
        let pair = two_numbers(row)?;
        if let Some(node) = pair.iter().find(|&&node| node > nodes) {
            let nodes = counted(nodes, "node");
            return Err(Error::input(format!(
                "there is no node {node}: the first line counts {nodes}"
            )));
        }
        lowest = lowest.or(pair.contains(&0).then_some(line));
        highest = highest.or(pair.contains(&nodes).then_some(line));
        if let (Some(lowest), Some(highest)) = (lowest, highest) {
            return Err(Error::input(format!(
                "line {lowest} names node 0 and line {highest} node {nodes}, but the first line \
                counts only {}",
                counted(nodes, "node")
            )));
        }
        pairs.push(pair.map(|node| node as u32));
        builder.other_bytes = size_of_val(&pairs[..]);
        Ok(builder.step()?)
    })?;
    let [nodes, edges] = counts.unwrap_or_default();
    let at_file = |error: Error| error.at(lines.name().display());
    if pairs.len() as u64 != edges {
        let (edges, found) = (counted(edges, "edge"), pairs.len());
        return Err(at_file(Error::input(format!(
            "the first line counts {edges}, but there are {found}"
        ))));
    }
    let first = u32::from(lowest.is_none());
    for number in first..first + nodes as u32 {
        let id = builder.node(itoa::Buffer::new().format(number))?;
        builder.declare(id);
    }
    let mut edges = pairs.iter().map(|pair| pair.map(|number| NodeId(number - first)));
    edges.try_for_each(|[from, to]| builder.edge(from, &[to])).map_err(at_file)
}

pub fn read_adjacency(mut lines: Lines<'_>, builder: &mut EdgeListBuilder) -> Result<()> {
    // networkx starts with three comments, the second of them the time. Then it writes a line for
    // every node, and all names as they are.
    let (mut is_networkx, mut first_comment) = (false, Ok(()));
    let (mut separator, mut doubtful_line) = (None, None);
    for_each_line(&mut lines, |number, line| {
        if is_comment(line) && (!is_networkx || number == 3) {
            is_networkx |= number == 2 && line.starts_with("# GMT ");
            let checked = doubts::check_comment(line, |_| true);
            // A first line like `#write.py` is in doubt only if no other comment follows.
            if number > 2 {
                return checked;
            }
            first_comment = checked.map_err(|error| (number, error));
            return Ok(());
        }
        let row = if is_networkx { line } else { before_comment(line) };
        check_format(row, EdgeFormat::Adjacency)?;
        let (names, is_printed) = match node_before_colon(row, is_networkx)? {
            Some(names) => names,
            None => {
                let (names, own) = words(row)?;
                if names.len() > 1 && *separator.get_or_insert(own) != own {
                    return Err(unclear_names().at("the lines separate their names differently"));
                }
                if builder.list().names.len() == 0 && !is_networkx {
                    doubtful_line = Some(number);
                }
                (names, false)
            }
        };
        let [from, targets @ ..] = &names[..] else { return Err(unclear_names()) };
        let from = builder.node_in_table(&name(from, is_printed)?, End::From)?;
        builder.declare_once(from).map_err(|error| error.at(SPACED_NAME))?;
        targets.iter().try_for_each(|word| {
            let to = builder.node_in_table(&name(word, is_printed)?, End::To)?;
            builder.edge(from, &[to])
        })
    })?;
    let list = builder.list();
    first_comment.map_err(|(line, error)| error.at(lines.place(line)))?;
    if let Some((name, _)) =
        list.names.iter().zip(&list.declared).find(|(_, is)| is_networkx && !**is)
    {
        let cause = format!(
            "{SPACED_NAME}: networkx writes a line for each node, but {} has none",
            quoted(name)
        );
        return Err(Error::input(cause).at(lines.name().display()));
    }
    let Some(line) = doubtful_line else { return Ok(()) };
    doubts::check_unknown_header(list, "put a colon after its first name")
        .map_err(|error| error.at(lines.place(line)))
}

/// The names of a row like `4: 3, 2` or `4: [3, 2]`, and whether they were in brackets.
fn node_before_colon(row: &str, is_networkx: bool) -> Result<Option<(Vec<&str>, bool)>> {
    let Some((node, list)) = split_once(row, ':').filter(|_| !is_networkx) else { return Ok(None) };
    // Round brackets make a tuple, which is the name of one node.
    let inside = inside_brackets(list).filter(|_| !trimmed(list).starts_with('('));
    let ((mut names, _), (targets, separator)) = (words(node)?, words(inside.unwrap_or(list))?);
    // In `12:30 end`, the colon is more likely part of a name.
    let is_tight = !node.ends_with(is_space) && !list.starts_with(is_space) && inside.is_none();
    let is_in_name = is_tight && separator != ',' && targets.len() > 1;
    if names.len() != 1 || split_once(list, ':').is_some() || is_in_name {
        let cause = "a colon may only follow the first node, with a space after it; a name with \
            one needs double quotes";
        return Err(Error::with_example(cause, "4: 3, 2"));
    }
    names.extend(targets);
    Ok(Some((names, inside.is_some())))
}
