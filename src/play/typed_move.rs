//! Finding the move that a player means, or saying patiently why there is none.

use indexmap::IndexMap;

use super::{Choice, Referee, Tabletop};
use crate::base::error::{Error, Result};
use crate::base::text::{joined, quoted};
use crate::games::{Part, PartMove};
use crate::notation::parse_number;

/// A message lists this many of the parts that a move fits.
const LISTED_PARTS: usize = 12;

/// The index of the part that has this number on the screen.
fn index(number: &str) -> Option<usize> {
    usize::try_from(parse_number(number.trim()).ok()?).ok()?.checked_sub(1)
}

/// The index of the part that a move names, as `2: ...` or `... in part 2`, and the rest of it.
fn named_part(typed: &str) -> Option<(usize, &str)> {
    let before = typed.split_once(':').and_then(|(number, rest)| {
        let number = number.trim().trim_start_matches("in ").trim_start_matches("part");
        Some((index(number)?, rest))
    });
    before.or_else(|| {
        let (rest, place) = typed.rsplit_once(" in part ")?;
        // Answers name the part in brackets after its number.
        Some((index(place.split('(').next()?)?, rest))
    })
}

/// The index of the part that a move names in its midst, as `take 2 from heap 1` does, and the rest
/// of the move. A number that no part has is left to be read as a heap's size.
fn numbered_heap(typed: &str, parts: usize) -> Option<(usize, String)> {
    let is_one_of =
        |word: &str, names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    let words: Vec<&str> = typed.split_whitespace().collect();
    let at = words.iter().position(|word| is_one_of(word, &["heap", "pile", "part"]))?;
    let part = index(words.get(at + 1)?.trim_start_matches('#').trim_end_matches([',', ':', '.']))?;
    let before = match &words[..at] {
        [before @ .., last] if is_one_of(last, &["from", "in", "of"]) => before,
        before => before,
    };
    (part < parts).then(|| (part, [before, &words[at + 2..]].concat().join(" ")))
}

impl Referee {
    /// How moves are written: a line for each game that has a move left, with a legal example.
    pub fn help(&self, tabletop: &Tabletop) -> Result<Vec<String>> {
        let (position, mut examples) = (tabletop.position(), IndexMap::new());
        for (index, component) in position.components().iter().enumerate() {
            if !examples.contains_key(component.move_help())
                && let [legal] = &self.moves_in(&position, index, 1)?[..]
            {
                examples.insert(component.move_help(), tabletop.choice(legal).words);
            }
        }
        let mut lines: Vec<String> = examples
            .iter()
            .map(|(help, example)| format!("{help} For example: `{example}`."))
            .collect();
        if tabletop.parts.len() > 1 {
            lines.push("To choose a part, put its number first, as in `1: ...`.".into());
        }
        Ok(lines)
    }

    /// # Errors
    ///
    /// [`Error::Input`], with advice for the player, unless the text means exactly one legal move.
    pub fn read(&self, tabletop: &Tabletop, typed: &str) -> Result<Choice> {
        let typed = typed.trim();
        let (count, mut fitting) = (tabletop.parts.len(), Vec::new());
        let (named, numbered) = (named_part(typed), numbered_heap(typed, count));
        let readings: Vec<(usize, &str)> = match (named, &numbered) {
            (Some(reading), _) => vec![reading],
            // A lone part has no number on the screen, and its game may number heaps of its own.
            (None, Some((_, rest))) if count == 1 => vec![(0, typed), (0, rest)],
            (None, Some((index, rest))) => vec![(*index, rest)],
            (None, None) => (0..count).map(|index| (index, typed)).collect(),
        };
        for (index, text) in readings {
            fitting.extend(self.read_in(tabletop, index, text)?.map(|choice| (index, choice)));
        }
        let Some((first, choice)) = fitting.first() else {
            let help = self.help(tabletop)?.join(" ");
            let cause = format!(
                "{} is not a legal move here. {help} `moves` lists the legal ones.",
                quoted(typed)
            );
            return Err(Error::input(cause));
        };
        // It makes no difference in which of two equal heaps a move is made.
        let is_twin = |index: usize| match (&tabletop.parts[*first], &tabletop.parts[index]) {
            (Part::Single(one), Part::Single(other)) => one == other,
            _ => index == *first,
        };
        if fitting.iter().all(|(index, _)| is_twin(*index)) {
            return Ok(choice.clone());
        }
        let mut numbers: Vec<String> =
            fitting.iter().take(LISTED_PARTS).map(|(index, _)| (index + 1).to_string()).collect();
        let last = if fitting.len() > LISTED_PARTS { Some("more".into()) } else { numbers.pop() };
        Err(Error::input(format!(
            "That fits parts {} and {}. Put the number first, as in {}.",
            joined(&numbers, ", "),
            last.unwrap_or_default(),
            quoted(&format!("{}: {typed}", first + 1))
        )))
    }

    fn read_in(&self, tabletop: &Tabletop, index: usize, text: &str) -> Result<Option<Choice>> {
        match tabletop.parts.get(index) {
            None => Ok(None),
            Some(Part::Row(row)) => Ok(row
                .read_move(text)
                .map(|place| tabletop.choice_in(index, PartMove::Place(place)))),
            Some(Part::Single(component)) => {
                let legal = component.read_legal_move(text, &self.budget())?;
                Ok(legal.map(|step| tabletop.choice_in(index, PartMove::Step(step))))
            }
        }
    }
}
