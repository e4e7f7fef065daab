//! The coin games and their rows as text.

use std::sync::Arc;

use super::coin_set::CoinSet;
use super::row::{CoinGame, Row};
use super::turns::Turns;
use crate::base::limits::COINS_TURNED;
use crate::base::text::quoted;
use crate::games::heaps::{SetWording, Span, SubtractionSet, read_set};
use crate::games::prelude::*;
use crate::games::traits::{Form, Style};
use crate::notation::{eat_keyword, is_space};

const EXAMPLE: &str = "mock-turtles:TTHTHHTTH or mock-turtles:3,5,6,9";
const SET: SetWording =
    SetWording { noun: "set", example: "'coins(1..9):HTH' or 'runs(squares):3,7'" };

fn named(name: &'static str, turns: Turns) -> CoinGame {
    CoinGame { turns, name: Some(name) }
}

fn anywhere(name: &'static str, first: u64, last: u64) -> CoinGame {
    named(name, Turns::Anywhere(Arc::new(SubtractionSet::finite(vec![Span { first, last }]))))
}

pub fn twins() -> CoinGame {
    anywhere("twins", 2, 2)
}

pub fn ruler() -> CoinGame {
    named("ruler", Turns::Runs(Arc::new(SubtractionSet::open_ended(Vec::new(), 1))))
}

const NAMED: &[Named<CoinGame>] = &[
    Named {
        names: &["turning-turtles"],
        example: "THHTH",
        ruleset: || anywhere("turning-turtles", 1, 2),
    },
    Named { names: &["twins"], example: "THHTH", ruleset: twins },
    Named { names: &["triplets"], example: "THHTH", ruleset: || anywhere("triplets", 3, 3) },
    Named {
        names: &["mock-turtles"],
        example: "TTHTHHTTH",
        ruleset: || anywhere("mock-turtles", 1, 3),
    },
    Named { names: &["moebius"], example: "3,7,9", ruleset: || anywhere("moebius", 1, 5) },
    Named { names: &["mogul"], example: "2,5,9", ruleset: || anywhere("mogul", 1, 7) },
    Named { names: &["ruler"], example: "THHTH", ruleset: ruler },
    Named { names: &["turnips"], example: "3,7,9", ruleset: || named("turnips", Turns::Turnips) },
    Named { names: &["grunt"], example: "4,9", ruleset: || named("grunt", Turns::Grunt) },
];

fn read_counts(cursor: &mut Cursor<'_>) -> Result<Arc<SubtractionSet>> {
    match read_set(cursor, SET)? {
        SubtractionSet::ProperDivisors => {
            Err(Error::with_example("`proper-divisors` is a set for heaps only", SET.example))
        }
        counts => Ok(Arc::new(counts)),
    }
}

/// A move is listed coin by coin, so the first that has a new count must not be huge.
fn check_counts(counts: &SubtractionSet) -> Result<()> {
    let last_start = match counts {
        SubtractionSet::Finite(spans) => spans.last().map(|span| span.first),
        SubtractionSet::Cofinite { excluded, .. } => excluded.last().map(|span| span.last + 1),
        _ => None,
    };
    match last_start.filter(|&start| start > COINS_TURNED) {
        Some(start) => Err(Error::input(format!(
            "a move of {start} coins is past the limit of {COINS_TURNED}"
        ))),
        None => Ok(()),
    }
}

/// Reads letters, perhaps with spaces or commas between them, as whether each coin is a head.
pub fn read_letters(
    cursor: &mut Cursor<'_>,
    place: impl Fn(usize) -> String,
    example: &str,
) -> Result<Vec<bool>> {
    let letters = cursor.take_while(|c| !"+/;".contains(c));
    let coin = |(index, letter): (usize, char)| match letter {
        'H' | 'h' => Ok(true),
        'T' | 't' => Ok(false),
        _ => {
            let (letter, place) = (quoted(&letter.to_string()), place(index + 1));
            Err(Error::with_example(format!("{letter} at {place} is neither H nor T"), example))
        }
    };
    letters.chars().filter(|&c| !is_space(c) && c != ',').enumerate().map(coin).collect()
}

pub fn letter(is_head: bool) -> char {
    if is_head { 'H' } else { 'T' }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(count) = self.letters else { return self.heads.fmt(f) };
        let mut letters = vec!['T'; count as usize];
        self.heads.iter().for_each(|head| letters[head as usize - 1] = 'H');
        f.write_str(&String::from_iter(letters))
    }
}

impl fmt::Display for CoinGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.map_or_else(|| self.canonical(), String::from))
    }
}

impl Notation for CoinGame {
    const FAMILY: Family<Self> = Family {
        named: NAMED,
        forms: &[
            Form {
                keyword: Some("coins"),
                examples: &["coins(1..9):HTHH", "coins(2,3):4,7"],
                help: "Turn that many coins, anywhere; the rightmost goes from heads to tails. A row is typed\n\
                    as H and T, or as the places of its heads, from 1.",
            },
            Form {
                keyword: Some("runs"),
                examples: &["runs(1..5):HTHH", "runs(squares):4,7"],
                help: "Turn that many coins in a row.",
            },
        ],
        style: Style { has_named_states: true, ..Style::PLAIN },
        samples: &[
            r"(turning-turtles|twins|triplets|mock-turtles|moebius|ruler|coins\(2,[34]\)|runs\(([12],3|squares)\)):[HT]{1,4}",
            "(turnips|grunt):([12],)?[3-6]",
        ],
    };

    fn in_words(&self) -> String {
        let counts = |counts: &SubtractionSet, place| match counts {
            SubtractionSet::Cofinite { excluded, .. } if excluded.is_empty() => {
                format!("any number of coins{place}")
            }
            _ => format!("a number of coins in {{{}}}{place}", counts.contents()),
        };
        let coins = match &self.turns {
            Turns::Anywhere(set) => counts(set, ", anywhere"),
            Turns::Runs(set) => counts(set, ", side by side"),
            Turns::Turnips => "three equally spaced coins".into(),
            Turns::Grunt => "coin 1 and three others, placed symmetrically".into(),
        };
        format!("turn {coins}; the rightmost must go from heads to tails")
    }

    fn canonical(&self) -> String {
        match &self.turns {
            Turns::Anywhere(counts) => format!("coins({})", counts.contents()),
            Turns::Runs(counts) => format!("runs({})", counts.contents()),
            Turns::Turnips => "turnips".into(),
            Turns::Grunt => "grunt".into(),
        }
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        let turns = if eat_keyword(cursor, "coins") {
            let counts = read_counts(cursor)?;
            check_counts(&counts)?;
            Turns::Anywhere(counts)
        } else if eat_keyword(cursor, "runs") {
            Turns::Runs(read_counts(cursor)?)
        } else {
            return Ok(None);
        };
        Ok(Some(Self { turns, name: None }))
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Row>) -> Result<()> {
        if !cursor.peek().is_some_and(char::is_alphabetic) {
            let digits = { *cursor }.take_while(|c| c.is_ascii_digit());
            if digits.len() > 1 && digits.starts_with('0') {
                let cause = format!("{} is ambiguous: is it a row, or one coin?", quoted(digits));
                return Err(Error::with_example(cause, EXAMPLE));
            }
            return push(Row::new(CoinSet::read(cursor, EXAMPLE)?, None));
        }
        let coins = read_letters(cursor, |coin| format!("coin {coin}"), EXAMPLE)?;
        let heads = (1..).zip(&coins).filter_map(|(coin, is_head)| is_head.then_some(coin));
        push(Row::new(heads.collect(), Some(coins.len() as u64)))
    }

    fn write_move(coins: &CoinSet, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "turn {} {coins}", if coins.count() == 1 { "coin" } else { "coins" })
    }

    fn move_fields(coins: &CoinSet) -> Fields {
        vec![("coins", coins.field())]
    }

    fn read_move(&self, _: &Row, typed: &TypedMove<'_>) -> Option<CoinSet> {
        CoinSet::read_typed(typed.text)
    }

    fn move_help(&self) -> &'static str {
        "Write the places of the coins to turn, or a run as `FIRST..LAST`."
    }

    fn example_state(&self) -> &'static str {
        "THHTH"
    }
}
