//! Sums of small components in misère play, each with a number that equal sums share.

use bytesize::ByteSize;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::meter::ENTRY_BYTES;
use super::parts::{NextOption, Part, Parts, Sum, normalise};
use crate::base::budget::Budget;
use crate::theory::ImpartialGame;

const UNLIMITED: &str = "the game lists its options without fail, and nothing limits the work";

/// A sum, with its heap of 1 kept apart. The empty sum has the number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberedSum {
    pub number: u32,
    pub is_odd: bool,
}

/// The components must be so small that the work on one needs no limit.
pub struct Sums<G: ImpartialGame> {
    parts: Parts<G>,
    sums: IndexSet<Sum, FxBuildHasher>,
    /// The options of each sum, once they are listed.
    options: Vec<Option<Box<[NumberedSum]>>>,
    of_components: FxHashMap<G::Position, NumberedSum>,
    totals: FxHashMap<[u32; 2], NumberedSum>,
    bytes: usize,
}

impl<G: ImpartialGame> Sums<G> {
    pub fn new(game: G) -> Self {
        let (sums, options, of_components, totals, bytes) = Default::default();
        let mut all = Self { parts: Parts::new(game), sums, options, of_components, totals, bytes };
        all.parts.meter.renew(&Budget::endless());
        all.number(&[]);
        all
    }

    pub fn memory(&self) -> ByteSize {
        let entries = self.of_components.len() + self.totals.len();
        self.parts.meter.used() + ByteSize((self.bytes + entries * ENTRY_BYTES / 2) as u64)
    }

    #[inline]
    pub fn add(&mut self, sum: NumberedSum, component: G::Position) -> NumberedSum {
        let added = match self.of_components.get(&component) {
            Some(&known) => known,
            None => self.learn(component),
        };
        let total = match [sum.number, added.number] {
            [0, number] | [number, 0] => NumberedSum { number, is_odd: false },
            pair => self.totals.get(&pair).copied().unwrap_or_else(|| self.learn_total(pair)),
        };
        NumberedSum { is_odd: total.is_odd ^ sum.is_odd ^ added.is_odd, ..total }
    }

    pub fn options(&mut self, number: u32) -> &[NumberedSum] {
        if self.options[number as usize].is_none() {
            let sum = self.sums[number as usize].clone();
            let (mut cursor, mut after, mut options) =
                (NextOption::default(), Vec::new(), Vec::new());
            while self.parts.option_at(&sum, &mut cursor, &mut after).expect(UNLIMITED) {
                options.push(self.number(&after));
                cursor.advance();
            }
            self.bytes += size_of_val(&options[..]);
            self.options[number as usize] = Some(options.into());
        }
        self.options[number as usize].as_deref().unwrap_or_default()
    }

    #[cold]
    fn learn(&mut self, component: G::Position) -> NumberedSum {
        let parts = self.parts.start(std::slice::from_ref(&component), &Budget::endless());
        let sum = self.number(&parts.expect(UNLIMITED));
        self.of_components.insert(component, sum);
        sum
    }

    #[cold]
    fn learn_total(&mut self, pair: [u32; 2]) -> NumberedSum {
        let mut parts = pair.map(|number| &self.sums[number as usize][..]).concat();
        normalise(&mut parts);
        let total = self.number(&parts);
        self.totals.insert(pair, total);
        total
    }

    fn number(&mut self, parts: &[Part]) -> NumberedSum {
        let others = parts.strip_prefix(&[Part::ONE]);
        let (number, is_new) = self.sums.insert_full(others.unwrap_or(parts).into());
        if is_new {
            self.options.push(None);
            self.bytes += ENTRY_BYTES + size_of_val(parts);
        }
        NumberedSum { number: number as u32, is_odd: others.is_some() }
    }
}
