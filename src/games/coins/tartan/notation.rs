//! Tartan games and their boards as text.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Crossing, Grid, Tartan};
use crate::base::limits::TARTAN_COINS;
use crate::base::text::{counted, quoted};
use crate::games::coins::coin_set::CoinSet;
use crate::games::coins::notation::{letter, read_letters, ruler, twins};
use crate::games::coins::row::CoinGame;
use crate::games::prelude::*;
use crate::games::traits::{Form, Style};
use crate::notation::{TIMES, eat_keyword, number, open_bracket, read_word};

const EXAMPLE: &str = "'tartan(ruler,twins):HT/TH' or rugs:5x7";

fn refuse<T>(cause: impl fmt::Display) -> Result<T> {
    Err(Error::with_example(cause, EXAMPLE))
}

fn read_game(cursor: &mut Cursor<'_>) -> Result<CoinGame> {
    cursor.rest();
    if let Some(game) = CoinGame::read_ruleset(cursor)? {
        return Ok(game);
    }
    let (start, word) = (*cursor, read_word(cursor));
    match CoinGame::FAMILY.named.iter().find(|named| named.names.contains(&&*word)) {
        Some(named) => Ok((named.ruleset)()),
        None => refuse(format!(
            "{} is not a game on a row of coins",
            quoted(if word.is_empty() { start.word() } else { &word })
        )),
    }
}

fn check_size(rows: u64, columns: u64) -> Result<()> {
    match rows.saturating_mul(columns) {
        0 => refuse("the board has no coins"),
        1..=TARTAN_COINS => Ok(()),
        _ => refuse(format!("the board has more than the limit of {TARTAN_COINS} coins")),
    }
}

impl Grid {
    fn read_all_heads(cursor: &mut Cursor<'_>) -> Result<Self> {
        let rows = number::read(cursor)?;
        if cursor.eat_any(&TIMES).is_none() {
            return refuse("a board is rows of H and T, or ROWSxCOLS for all heads");
        }
        let columns = number::read(cursor)?;
        check_size(rows, columns)?;
        let mut heads = FixedBitSet::with_capacity((rows * columns) as usize);
        heads.insert_range(..);
        Ok(Self { rows, columns, heads })
    }

    fn read_rows(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut grid = Self { rows: 0, columns: 0, heads: FixedBitSet::new() };
        while grid.rows == 0 || cursor.eat_any(&['/', ';']).is_some() {
            let row = grid.rows + 1;
            let coins =
                read_letters(cursor, |column| format!("row {row}, column {column}"), EXAMPLE)?;
            let columns = coins.len() as u64;
            if row > 1 && columns != grid.columns {
                return refuse(format!(
                    "row {row} has {}, but row 1 has {}",
                    counted(columns, "coin"),
                    grid.columns
                ));
            }
            check_size(row, columns)?;
            (grid.rows, grid.columns) = (row, columns);
            let start = grid.heads.len();
            grid.heads.grow(start + coins.len());
            grid.heads
                .extend(coins.into_iter().positions(|is_head| is_head).map(|index| start + index));
        }
        Ok(grid)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.heads.is_full() {
            return write!(f, "{}x{}", self.rows, self.columns);
        }
        let row = |row| {
            String::from_iter((1..=self.columns).map(|column| letter(self.is_head(row, column))))
        };
        f.write_str(&(1..=self.rows).map(row).join("/"))
    }
}

impl fmt::Display for Tartan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => f.write_str(name),
            None => write!(f, "tartan({},{})", self.games[0], self.games[1]),
        }
    }
}

impl Notation for Tartan {
    const FAMILY: Family<Self> = Family {
        named: &[
            Named {
                names: &["turning-corners"],
                example: "TTH/THT/HTH",
                ruleset: || Self {
                    games: [twins(), twins()].into(),
                    name: Some("turning-corners"),
                },
            },
            Named {
                names: &["rugs"],
                example: "5x7",
                ruleset: || Self { games: [ruler(), ruler()].into(), name: Some("rugs") },
            },
        ],
        forms: &[Form {
            keyword: Some("tartan"),
            examples: &["tartan(ruler,twins):HT/TH", "tartan(ruler,twins):5x7"],
            help: "Turn the coins where the rows of a move in the first coin game cross the columns of a\n\
                move in the second. Row 1 is typed first, and 5x7 is all heads.",
        }],
        style: Style { has_named_states: true, ..Style::PLAIN },
        samples: &[
            r"(rugs|tartan\(runs\(2\),mock-turtles\)):(2x2|[HT]{2}/[HT]{2})",
            "turning-corners:[HT]{3}/[HT]{3}",
        ],
    };

    fn in_words(&self) -> String {
        let [down, across] = &*self.games;
        format!(
            "turn the coins where the rows of a move in {down} cross the columns of a move in \
             {across}; the coin in the last of those rows and columns must go from heads to tails"
        )
    }

    fn canonical(&self) -> String {
        format!("tartan({},{})", self.games[0].canonical(), self.games[1].canonical())
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        if !eat_keyword(cursor, "tartan") {
            return Ok(None);
        }
        let wrong =
            || refuse("`tartan` takes two coin games in brackets, with a comma between them");
        let Some(close) = open_bracket(cursor) else { return wrong() };
        let down = read_game(cursor)?;
        if !cursor.eat(',') {
            return wrong();
        }
        let games = [down, read_game(cursor)?].into();
        if close.is_some_and(|close| !cursor.eat(close)) {
            wrong()
        } else {
            Ok(Some(Self { games, name: None }))
        }
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Grid>) -> Result<()> {
        push(if number::starts(*cursor) {
            Grid::read_all_heads(cursor)?
        } else {
            Grid::read_rows(cursor)?
        })
    }

    fn write_move(
        Crossing { rows, columns }: &Crossing,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let plural = |coins: &CoinSet| if coins.count() == 1 { "" } else { "s" };
        write!(f, "turn row{} {rows} by column{} {columns}", plural(rows), plural(columns))
    }

    fn move_fields(Crossing { rows, columns }: &Crossing) -> Fields {
        vec![("rows", rows.field()), ("columns", columns.field())]
    }

    fn read_move(&self, _: &Grid, typed: &TypedMove<'_>) -> Option<Crossing> {
        let text = typed.text.to_lowercase();
        let (rows, columns) =
            ["col", "by", "/", "x"].iter().find_map(|sign| text.split_once(sign))?;
        Some(Crossing { rows: CoinSet::read_typed(rows)?, columns: CoinSet::read_typed(columns)? })
    }

    fn move_help(&self) -> &'static str {
        "Write the rows to turn, then `by`, then the columns."
    }

    fn example_state(&self) -> &'static str {
        "HT/TH"
    }
}
