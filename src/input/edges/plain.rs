//! The formats that are lines of words: pairs, counted pairs and adjacency lists.

use super::builder::End;
use super::doubts::{self, is_header};
use super::words::{inside_brackets, name, split_once, unclear_names, words};
use super::{Direction, EdgeFormat, EdgeListBuilder, lookalike};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, quoted};
use crate::input::cells::{before_comment, is_comment, trimmed};
use crate::input::rows::Rows;
use crate::notation::{is_space, parse_number};
use crate::theory::NodeId;

const SPACED_NAME: &str = "a name with a space needs double quotes";

/// Whether a word is like `{'weight': 1}`.
fn is_attributes(word: &str) -> bool {
    word == "{}" || word.starts_with('{') && word.ends_with('}') && word.contains(':')
}

/// The words of a row like `4 3`, `4,3,0.5` or `4 3 {'weight': 1}`, if the names are the first two.
fn pair_words(row: &str) -> Result<Vec<&str>> {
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
    let is_clear = matches!(further, [only] if is_attributes(only))
        || further.iter().all(|word| is_number(word) || is_label(word));
    if is_clear { Ok(words) } else { Err(unclear_names()) }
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

pub fn read_pairs(rows: &mut Rows<'_, 2>, builder: &mut EdgeListBuilder) -> Result<()> {
    let (mut possible_header, mut has_header, mut word_count) = (None, false, None);
    rows.for_each(|_, number, line| {
        // networkx ends a line with the edge's attributes, and writes a `#` in a name as it is.
        let has_attributes = line.rfind('{').is_some_and(|at| is_attributes(trimmed(&line[at..])));
        if is_comment(line) && !has_attributes {
            return doubts::check_comment(line, |row| pair_words(row).is_ok());
        }
        let row = trimmed(if has_attributes { line } else { before_comment(line) });
        lookalike::check(row, &[EdgeFormat::Pairs])?;
        let (pairs, is_printed) = pairs_in(row)?;
        pairs.into_iter().try_for_each(|pair| {
            let mut words = pair_words(pair)?;
            let (from, to) = (name(words[0], is_printed)?, name(words[1], is_printed)?);
            let is_first = word_count.is_none();
            words.pop_if(|last| is_attributes(last));
            if *word_count.get_or_insert(words.len()) != words.len() {
                return Err(unclear_names().at("the lines differ in their number of words"));
            }
            if is_header(&from, &to) && !has_attributes && (is_first || has_header) {
                has_header = true;
                return if is_first { Ok(()) } else { Err(doubts::repeated_header()) };
            } else if is_first && !is_printed && !has_attributes {
                possible_header = Some(number);
            }
            for label in &words[2..] {
                builder.note_direction(Direction::of_attribute("", label));
            }
            let from = builder.node_in_table(&from, End::From)?;
            builder.node_in_table(&to, End::To).and_then(|to| builder.edge(from, &[to]))
        })
    })?;
    let Some(line) = possible_header else { return Ok(()) };
    doubts::check_unknown_header(builder.list()).map_err(rows.at(line))
}

fn two_numbers(row: &str) -> Result<[u64; 2]> {
    lookalike::check(row, &[EdgeFormat::Pairs])?;
    let [first, second] = words(inside_brackets(row).unwrap_or(row))?.0[..] else {
        let example = "`3 2` for 3 nodes and 2 edges, then the lines `1 2` and `2 3`";
        return Err(Error::with_example(format!("{} is not two numbers", quoted(row)), example));
    };
    Ok([parse_number(&name(first, false)?)?, parse_number(&name(second, false)?)?])
}

pub fn read_counted(rows: &mut Rows<'_, 0>, builder: &mut EdgeListBuilder) -> Result<()> {
    let (mut counts, mut pairs, mut first, mut last) = (None::<(_, [_; 2])>, vec![], 1, 0);
    rows.for_each(|_, line, text| {
        if is_comment(text) {
            return Ok(());
        }
        let pair @ [from, to] = two_numbers(before_comment(text))?;
        let Some((_, [nodes, _])) = counts else {
            return builder.expect_nodes(counts.insert((line, pair)).1[0]);
        };
        (first, last) = (from.min(to).min(first), from.max(to).max(last));
        if last - first >= nodes {
            let nodes = counted(nodes, "node");
            let cause =
                format!("there is no node {last} among the {nodes} that count from {first}");
            return Err(Error::input(cause));
        }
        pairs.push(pair.map(|node| node as u32));
        builder.other_bytes = size_of_val(&pairs[..]);
        Ok(builder.step()?)
    })?;
    let (line, [nodes, edges]) = counts.unwrap_or_default();
    if pairs.len() as u64 != edges {
        let cause =
            format!("this counts {}, but there are {}", counted(edges, "edge"), pairs.len());
        return Err(rows.at(line)(Error::input(cause)));
    }
    for number in first..first + nodes {
        builder.node(itoa::Buffer::new().format(number)).map(|id| builder.declare(id))?;
    }
    let mut edges = pairs.iter().map(|pair| pair.map(|number| NodeId(number - first as u32)));
    edges.try_for_each(|[from, to]| builder.edge(from, &[to])).map_err(rows.at(line))
}

pub fn read_adjacency(rows: &mut Rows<'_, 0>, builder: &mut EdgeListBuilder) -> Result<()> {
    // networkx starts with three comments: its command, as in `#write.py`, the time and a name.
    // Then it writes a line for every node, and all names as they are.
    let start = |place: usize| rows.ahead.get(place).and_then(|line| line.text.as_deref().ok());
    let has_command = [0, 1].into_iter().all(|place| start(place).is_some_and(is_comment));
    let is_networkx = start(1).is_some_and(|line| line.starts_with("# GMT "));
    let (mut separator, mut possible_header) = (None, None);
    rows.for_each(|_, number, line| {
        if is_comment(line) && (!is_networkx || number <= 3) {
            return doubts::check_comment(line, |_| number > 1 || !has_command);
        }
        let row = if is_networkx { line } else { before_comment(line) };
        lookalike::check(row, &[EdgeFormat::Adjacency, EdgeFormat::Pairs])?;
        let (names, is_printed) = match split_once(row, ':').filter(|_| !is_networkx) {
            Some((node, list)) => names_around_colon(node, list)?,
            None => {
                let (names, own) = words(row)?;
                if names.len() > 1 && *separator.get_or_insert(own) != own {
                    return Err(unclear_names().at("the lines separate their names differently"));
                } else if builder.list().names.len() == 0 && !is_networkx {
                    possible_header = Some(number);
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
    if is_networkx && let Some(place) = list.declared.iter().position(|is_declared| !is_declared) {
        let name = quoted(list.names.get(NodeId(place as u32)));
        let cause = format!("{SPACED_NAME}: networkx gives each node a line, but {name} has none");
        return Err(Error::input(cause).at(rows.lines.name().display()));
    }
    possible_header.map_or(Ok(()), |line| doubts::check_unknown_header(list).map_err(rows.at(line)))
}

/// The names of a row like `4: 3, 2` or `4: [3, 2]`, and whether they were in brackets.
fn names_around_colon<'a>(node: &'a str, list: &'a str) -> Result<(Vec<&'a str>, bool)> {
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
    Ok((names, inside.is_some()))
}
