//! Coin-turning games: turn some coins of a row, of which the rightmost goes from heads to tails.
//!
//! A row is worth the XOR of what its heads are worth alone, so a move changes the value by the XOR
//! over the coins that it turns: its *worth* (Winning Ways, chapter 14).

mod board;
mod coin_set;
mod export;
mod law;
mod lone_heads;
mod notation;
mod row;
mod solve;
mod table;
mod tartan;
#[cfg(test)]
mod tests;
mod turnips;
mod turns;

pub use self::row::CoinGame;
pub use self::tartan::Tartan;

/// A place in a row, counted from 1.
type Coin = u64;

/// Sets of coins, by the rightmost first.
type CoinSets<'a> = Box<dyn Iterator<Item = coin_set::CoinSet> + 'a>;
