//! Who plays, and how they are spoken of.

use super::Choice;

/// How well the computer plays.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Level {
    /// It never gives a win away
    Perfect,
    /// Half of its moves are random
    Easy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Player {
    You,
    Computer(Level),
    /// One of two people, by number.
    Person(u8),
}

impl Player {
    pub fn is_human(self) -> bool {
        !matches!(self, Self::Computer(_))
    }

    /// The sentence in which this player does something, given as an order such as "take 2".
    pub fn does(self, order: &str) -> String {
        let (verb, rest) = order.split_at(order.find(' ').unwrap_or(order.len()));
        match self {
            Self::You => format!("You {order}"),
            Self::Computer(_) => format!("The computer {verb}s{rest}"),
            Self::Person(number) => format!("Player {number} {verb}s{rest}"),
        }
    }

    pub fn plays(self, choice: &Choice) -> String {
        self.does(&choice.words) + "."
    }

    pub fn wins(self) -> String {
        self.does("win") + if self.is_human() { "!" } else { "." }
    }

    pub fn possessive(self) -> String {
        match self {
            Self::You => "Your".into(),
            Self::Computer(_) => "The computer's".into(),
            Self::Person(number) => format!("Player {number}'s"),
        }
    }

    pub fn prompt(self) -> String {
        match self {
            Self::Person(number) => format!("Player {number}, your move"),
            Self::You | Self::Computer(_) => "Your move".into(),
        }
    }
}
