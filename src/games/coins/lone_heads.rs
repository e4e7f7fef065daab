//! What each head is worth alone, by a formula or else from a table.

use bytesize::ByteSize;

use super::coin_set::CoinSet;
use super::law::Law;
use super::table::Table;
use super::turns::Turns;
use super::{Coin, CoinSets};
use crate::base::budget::{Budget, Stop};
use crate::theory::Nimber;

/// Its methods take only coins that it [reaches](Self::reaches).
pub enum LoneHeads {
    Law(Law),
    Table(Box<Table>),
}

impl LoneHeads {
    pub fn new(turns: &Turns) -> Self {
        Law::of(turns).map_or_else(|| Self::Table(Table::new(turns.clone()).into()), Self::Law)
    }

    pub fn law(&self) -> Option<Law> {
        if let Self::Law(law) = self { Some(*law) } else { None }
    }

    pub fn reaches(&self, coin: Coin) -> bool {
        !matches!(self, Self::Table(table) if table.last() < coin)
    }

    pub fn extend_to(&mut self, coin: Coin, budget: &Budget) -> Result<(), Stop> {
        match self {
            Self::Table(table) if table.last() < coin => table.extend_to(coin, budget),
            _ => Ok(()),
        }
    }

    pub fn memory(&self) -> ByteSize {
        if let Self::Table(table) = self { table.memory() } else { ByteSize(0) }
    }

    fn up_to(&self, last: Coin) -> Nimber {
        match self {
            Self::Law(law) => law.up_to(last),
            Self::Table(table) => table.up_to(last),
        }
    }

    pub fn value(&self, coin: Coin) -> Nimber {
        self.up_to(coin) + self.up_to(coin - 1)
    }

    pub fn worth(&self, coins: &CoinSet) -> Nimber {
        coins.ends().map(|end| self.up_to(end)).sum()
    }

    /// No move that ends before this coin has this worth, since a formula's values stay below twice
    /// their coins.
    pub fn first_head_worth(&self, worth: Nimber) -> Coin {
        self.law().map_or(1, |_| 1 << worth.0.max(2).ilog2().saturating_sub(1))
    }

    /// The moves of this worth that end at the head. About their cost is added to `work`.
    pub fn moves(&self, head: Coin, worth: Nimber, work: &mut usize) -> CoinSets<'_> {
        let rest = worth + self.value(head);
        *work += match self {
            Self::Law(Law::Turnips) => 256,
            Self::Law(_) => 1,
            Self::Table(_) => head as usize,
        };
        match self {
            Self::Law(law) => law.moves(head, rest),
            Self::Table(table) => table.moves(head, rest),
        }
    }
}
