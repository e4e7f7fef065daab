//! The lone heads that have no formula, computed one coin after another.

use bytesize::ByteSize;

use super::coin_set::CoinSet;
use super::turns::{Turns, grunt, grunt_thirds, subsets};
use super::{Coin, CoinSets};
use crate::base::budget::{Budget, Cost, Stop};
use crate::games::heaps::solve::{HeapSolver, Values};
use crate::games::heaps::{HeapRules, SubtractionSet};
use crate::theory::value_set::{ValueSet, xor_members};
use crate::theory::{Heap, Nimber};

const WORD: usize = u64::BITS as usize;

pub struct Table {
    turns: Turns,
    /// For each coin from 0, the value of heads at all the coins up to it.
    up_to: Vec<u32>,
    /// Where coins are turned anywhere: the XORs of no earlier coin, of one, of two, and so on.
    layers: Vec<Layer>,
    /// In Grunt, which is Grundy's game in disguise.
    grundy: Option<HeapSolver>,
}

/// The XORs of the values of so many different coins.
#[derive(Default)]
struct Layer {
    members: Vec<u64>,
    /// For each member, the first coin after which it was one.
    since: Vec<u32>,
}

impl Layer {
    fn has_before(&self, Nimber(value): Nimber, coin: Coin) -> bool {
        self.since.get(value as usize).is_some_and(|&since| u64::from(since) < coin)
    }
}

impl Table {
    pub fn new(turns: Turns) -> Self {
        let no_coin = Layer { members: vec![1], since: vec![0] };
        Self { turns, up_to: vec![0], layers: vec![no_coin], grundy: None }
    }

    pub fn last(&self) -> Coin {
        self.up_to.len() as Coin - 1
    }

    pub fn up_to(&self, last: Coin) -> Nimber {
        Nimber(self.up_to[last as usize].into())
    }

    fn value(&self, coin: Coin) -> Nimber {
        self.up_to(coin) + self.up_to(coin - 1)
    }

    pub fn memory(&self) -> ByteSize {
        let layers = self.layers.len() * self.layers[0].members.len() * (8 + 4 * WORD);
        let solver = self.grundy.as_ref().map_or(ByteSize(0), HeapSolver::memory);
        solver + ByteSize((4 * self.up_to.capacity() + layers) as u64)
    }

    pub fn extend_to(&mut self, last: Coin, budget: &Budget) -> Result<(), Stop> {
        let missing = last.saturating_sub(self.last()) as f64;
        budget.affords(Cost::new(12.0 * last as f64, 2e-9 * missing))?;
        let (turns, mut work) = (self.turns.clone(), 0);
        for coin in self.last() + 1..=last {
            let value = match &turns {
                Turns::Anywhere(counts) => self.next_anywhere(counts, budget, &mut work)?,
                Turns::Runs(counts) => {
                    let mut reached = ValueSet::default();
                    for count in counts.takes(Heap(coin)) {
                        reached.insert(
                            self.up_to[coin as usize - 1] ^ self.up_to[(coin - count) as usize],
                        );
                        work += 1;
                    }
                    ValueSet::mex([&reached])
                }
                Turns::Grunt => {
                    let solver = self.grundy.get_or_insert_with(|| {
                        HeapSolver::new(&HeapRules::Grundy, Values::default())
                    });
                    if solver.value(Heap(coin - 1)).is_none() {
                        solver.extend_to(Heap(last - 1), budget)?;
                    }
                    solver.value(Heap(coin - 1)).ok_or(Stop::Time)?.0 as u32
                }
                Turns::Turnips => unreachable!("Turnips has a formula"),
            };
            self.up_to.push(self.up_to[coin as usize - 1] ^ value);
            work += 1;
            budget.check_if_due(&mut work)?;
        }
        Ok(())
    }

    /// The value of the next coin, which is then added to the layers.
    fn next_anywhere(
        &mut self,
        counts: &SubtractionSet,
        budget: &Budget,
        work: &mut usize,
    ) -> Result<u32, Stop> {
        let (coin, words) = (self.last() + 1, self.layers[0].members.len());
        let usable: Vec<&Layer> = counts
            .takes(Heap(self.layers.len() as u64))
            .map(|count| &self.layers[count as usize - 1])
            .collect();
        let reached = |word: usize| usable.iter().fold(0, |all, layer| all | layer.members[word]);
        let gap = (0..words).find(|&word| reached(word) != u64::MAX);
        let value =
            gap.map_or(words * WORD, |word| word * WORD + reached(word).trailing_ones() as usize);

        let words = if gap.is_some() { words } else { 2 * words };
        let is_needed = counts.takes(Heap::MAX).any(|count| count > self.layers.len() as u64);
        let layers = self.layers.len() + usize::from(is_needed);
        budget.fits(ByteSize((12 * coin as usize + layers * words * (16 + 4 * WORD)) as u64))?;
        let (Ok(value), Ok(coin)) = (u32::try_from(value), u32::try_from(coin)) else {
            return Err(Stop::Memory);
        };
        self.layers.resize_with(layers, Layer::default);
        // The first layer has the length that counts, so after a stop the others are only too long.
        for layer in self.layers.iter_mut().rev() {
            layer.members.resize(words, 0);
            layer.since.resize(words * WORD, u32::MAX);
            *work += words;
            budget.check_if_due(work)?;
        }
        for count in (1..layers).rev() {
            let mut shifted = self.layers[count - 1].members.clone();
            xor_members(&mut shifted, value % u64::BITS);
            let Layer { members, since } = &mut self.layers[count];
            for (word, members) in members.iter_mut().enumerate() {
                let mut new = shifted[word ^ (value as usize / WORD)] & !*members;
                *members |= new;
                while new != 0 {
                    since[word * WORD + new.trailing_zeros() as usize] = coin;
                    new &= new - 1;
                }
            }
        }
        *work += layers * words;
        Ok(value)
    }

    /// The moves that end at the head, and whose other coins are worth `rest` together.
    pub fn moves(&self, head: Coin, rest: Nimber) -> CoinSets<'_> {
        match &self.turns {
            Turns::Anywhere(counts) => {
                let lacking = move |coins: &[Coin]| {
                    rest + coins[1..].iter().map(|&coin| self.value(coin)).sum()
                };
                // Whether the coins before this one can finish a move that has so many.
                let can_finish = move |count: u64, lacking: Nimber, before: Coin| {
                    let mut allowed =
                        counts.takes(Heap(head)).skip_while(|&allowed| allowed < count);
                    allowed.any(|allowed| {
                        self.layers[(allowed - count) as usize].has_before(lacking, before)
                    })
                };
                if !can_finish(1, rest, head) {
                    return Box::new(std::iter::empty());
                }
                let is_move =
                    move |coins: &[Coin]| can_finish(coins.len() as u64, lacking(coins), 1);
                let next = move |coins: &[Coin], from: Coin| {
                    let (count, lacking) = (coins.len() as u64 + 1, lacking(coins));
                    (from..*coins.last()?)
                        .find(|&coin| can_finish(count, lacking + self.value(coin), coin))
                };
                Box::new(subsets(head, is_move, next))
            }
            Turns::Runs(counts) => {
                let wanted = self.up_to(head - 1) + rest;
                let counts = counts
                    .takes(Heap(head))
                    .filter(move |count| self.up_to(head - count) == wanted);
                Box::new(counts.map(move |count| CoinSet::run(head + 1 - count..=head)))
            }
            Turns::Grunt => {
                let is_wanted =
                    move |&third: &Coin| self.value(third) + self.value(1 + head - third) == rest;
                Box::new(grunt_thirds(head).filter(is_wanted).map(move |third| grunt(third, head)))
            }
            Turns::Turnips => unreachable!("Turnips has a formula"),
        }
    }
}
