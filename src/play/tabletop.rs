//! A position as its players see it: some numbered parts, each with its board.

use crate::base::error::Result;
use crate::base::text::shortened;
use crate::engine::ListedMove;
use crate::games::{Move, Part, PartMove, Position};
use crate::picture::Drawing;

/// The boards of a longer sum would scroll off the screen.
const SHOWN_PARTS: usize = 24;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tabletop {
    pub(super) parts: Vec<Part>,
}

/// A legal move on a tabletop.
#[derive(Clone)]
pub struct Choice {
    /// The move as an order, such as "take 2 from 5". It reads back when it is typed.
    pub words: String,
    /// The same, with every other place where the move can be made.
    pub words_for_all_places: String,
    /// The order in full, without its part.
    pub order: String,
    part: usize,
    made: PartMove,
}

impl Choice {
    /// The text that reads back as just this move, even where two parts are equal.
    pub fn typed(&self) -> String {
        format!("{}: {}", self.part + 1, self.order)
    }
}

impl Tabletop {
    pub fn position(&self) -> Position {
        Position::of_boards(self.parts.iter().cloned())
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// Each part as a tabletop of its own.
    pub fn each_part(&self) -> impl Iterator<Item = Self> {
        self.parts.iter().map(|part| Self { parts: vec![part.clone()] })
    }

    /// The board of the part that a move is made in, with that move marked, or else the first board.
    pub fn picture(&self, marked: Option<&Choice>) -> Result<Drawing> {
        self.parts[marked.map_or(0, |choice| choice.part)].picture(marked.map(|it| &it.made))
    }

    pub fn after(&self, choice: &Choice) -> Self {
        self.after_in(choice.part, choice)
    }

    /// Makes a move in the part with this index. The move may have been found on that part alone.
    pub fn after_in(&self, part: usize, choice: &Choice) -> Self {
        let mut parts = self.parts.clone();
        parts.splice(part..=part, self.parts[part].after(&choice.made));
        let first = parts[0].clone();
        parts.retain(|part| !matches!(part, Part::Single(component) if component.is_empty()));
        if parts.is_empty() {
            parts.push(first);
        }
        Self { parts }
    }

    /// The boards as text. In a sum, each has its number and its name.
    pub fn lines(&self) -> Vec<String> {
        if let [lone] = &self.parts[..] {
            return lone.lines();
        }
        let shown = self.parts.iter().take(SHOWN_PARTS);
        let label = |(number, part): (usize, &Part)| {
            let name = Position::of_boards([part.clone()]).to_string();
            format!("{number}: {}", shortened(&name, 40))
        };
        let labels: Vec<String> = (1..).zip(shown).map(label).collect();
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        let mut lines = Vec::new();
        for (label, part) in labels.into_iter().zip(&self.parts) {
            match &part.lines()[..] {
                [line] => lines.push(format!("{label:<width$}  {line}")),
                board => {
                    lines.push(label);
                    lines.extend(board.iter().map(|line| format!("   {line}")));
                }
            }
        }
        if self.parts.len() > SHOWN_PARTS {
            lines.push(format!("and {} more", self.parts.len() - SHOWN_PARTS));
        }
        lines
    }

    /// The choices that a move of [`position`](Self::position) stands for: one for each of its
    /// places in a row, and otherwise just one.
    pub fn choices(&self, listed: &ListedMove) -> Vec<Choice> {
        let (part, component) = Part::locate(&self.parts, listed.component);
        let ways = self.parts[part].ways_to_make(component, &listed.step).into_iter();
        let mut choices: Vec<Choice> = ways.map(|made| self.choice_in(part, made)).collect();
        if let (Part::Row(row), Move::Heap(step)) = (&self.parts[part], &listed.step) {
            let words = format!("{}{}", row.places(component, step), self.place_of(part));
            choices.iter_mut().for_each(|choice| choice.words_for_all_places.clone_from(&words));
        }
        choices
    }

    /// The first of those.
    pub(super) fn choice(&self, listed: &ListedMove) -> Choice {
        self.choices(listed).swap_remove(0)
    }

    pub(super) fn choice_in(&self, part: usize, made: PartMove) -> Choice {
        let order = self.parts[part].move_in_words(&made);
        let mut words = shortened(&order, 200).into_owned();
        // Among heaps of one game, the move's own size says which heap it is.
        let is_alike = |other: &Part| match (&self.parts[part], other) {
            (Part::Single(own), Part::Single(other)) => {
                own.style().move_shows_state && own.has_same_rules(other)
            }
            _ => false,
        };
        if !self.parts.iter().all(is_alike) {
            words += &self.place_of(part);
        }
        Choice { words_for_all_places: words.clone(), words, order, part, made }
    }

    fn place_of(&self, part: usize) -> String {
        if self.parts.len() > 1 { format!(" in part {}", part + 1) } else { String::new() }
    }
}
