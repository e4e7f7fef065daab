//! The games on one row of coins.

use itertools::Itertools;

use super::Coin;
use super::coin_set::CoinSet;
use super::lone_heads::LoneHeads;
use super::solve::{Tables, Turning};
use super::turns::Turns;
use crate::base::text::grouped;
use crate::games::prelude::*;

const SHOWN_HEADS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CoinGame {
    pub(super) turns: Turns,
    /// The name that it was typed by, if any.
    pub(super) name: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub(super) heads: CoinSet,
    /// How many coins it has, if it is written in letters.
    pub(super) letters: Option<u64>,
}

impl Row {
    /// A row without heads cannot be written as a list of them.
    pub(super) fn new(heads: CoinSet, letters: Option<u64>) -> Self {
        Self { letters: letters.or((heads.last() == 0).then_some(1)), heads }
    }
}

impl Game for CoinGame {
    type State = Row;
    type Move = CoinSet;

    fn moves(&self, row: &Row, _: &Budget) -> impl Iterator<Item = Result<CoinSet>> {
        let heads = row.heads.iter_from(self.turns.first_head());
        heads.flat_map(|head| self.turns.ending_at(head)).map(Ok)
    }

    fn after(&self, row: &Row, coins: &CoinSet) -> Vec<Row> {
        vec![Row::new(row.heads.turned(coins), row.letters)]
    }

    fn allows(&self, row: &Row, coins: &CoinSet) -> Option<bool> {
        Some(row.heads.contains(coins.last()) && self.turns.allows(coins))
    }

    fn state_bytes(row: &Row) -> usize {
        row.heads.bytes()
    }

    fn move_bytes(coins: &CoinSet) -> usize {
        coins.bytes()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            formula: Some(self),
            searcher: Some(|rules| Box::new(Tables::new(rules))),
            exporter: Some(|rules| Box::new(rules.clone())),
            board: Some(self),
            ..Extras::NONE
        }
    }
}

impl Turning for CoinGame {
    fn dimensions(&self) -> &[Self] {
        std::slice::from_ref(self)
    }

    fn extent(row: &Row) -> Vec<Coin> {
        vec![row.heads.last()]
    }

    fn value(lone: &[LoneHeads], row: &Row) -> Nimber {
        lone[0].worth(&row.heads)
    }

    fn moves_worth(
        lone: &[LoneHeads],
        row: &Row,
        worth: Nimber,
        budget: &Budget,
        visit: Visit<'_, CoinSet>,
    ) -> Result<()> {
        let mut work = 0;
        for head in row.heads.iter_from(lone[0].first_head_worth(worth)) {
            if !lone[0].moves(head, worth, &mut work).all(&mut *visit) {
                break;
            }
            budget.check_if_due(&mut work)?;
        }
        Ok(())
    }

    fn argument(&self, lone: &[LoneHeads], row: &Row) -> String {
        let (lone, heads) = (&lone[0], row.heads.iter().take(SHOWN_HEADS).collect_vec());
        let law = lone.law().map_or("the mex of its moves".into(), |law| law.in_words());
        let mut text = format!(
            "A row is worth the XOR of what its heads are worth alone.\nA lone head at coin n is worth {law}.\n"
        );
        let cells = heads
            .iter()
            .map(|&head| [head.to_string(), lone.value(head).to_string()])
            .collect_vec();
        for (line, label) in ["head ", "value"].into_iter().enumerate() {
            let cell = |cell: &[String; 2]| {
                format!("  {:>1$}", cell[line], cell[0].len().max(cell[1].len()))
            };
            text += &format!("  {label}{}\n", cells.iter().map(cell).collect::<String>());
        }
        if let hidden @ 1.. = row.heads.count() - heads.len() as u64 {
            text += &format!("  and {} more\n", grouped(hidden));
        }
        text + &format!("The XOR of these is {}.", lone.worth(&row.heads))
    }
}
