//! The figures by which surveys compare sequences of values.

use serde::Serialize;

/// What a table of heaps shows, in the columns of Achim Flammenkamp's survey of octal games.
///
/// The figures describe the stored heaps, from heap 0. A table with a proved period stores only its
/// preperiod and one period.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The game's canonical spelling.
    pub ruleset: String,
    /// The last stored heap.
    pub to: u64,
    /// The length of the proved period.
    pub period: Option<u64>,
    /// The first heap from which that period holds.
    pub preperiod: Option<u64>,
    /// What each period adds to a value: 0 if the values repeat exactly.
    pub saltus: Option<u64>,
    /// The largest value.
    pub largest: u64,
    /// The first heap that has the largest value.
    pub largest_at: u64,
    /// How many heaps have value 0.
    pub losing: u64,
    /// The last of them.
    pub last_losing: u64,
    /// The mask that leaves the fewest rare heaps, for games whose moves leave up to two heaps. A
    /// heap is rare if its value has an even number of the mask's bits.
    pub mask: Option<u64>,
    /// 0 or 1, if for even or for odd heaps that rule is reversed.
    pub mask_parity: Option<u64>,
    /// How many heaps are rare.
    pub rare: Option<u64>,
    /// The last of them.
    pub last_rare: Option<u64>,
    /// A period that the last values follow, where none is proved. It is only a conjecture.
    pub apparent_period: Option<u64>,
    /// The first heap from which the stored values follow it.
    pub apparent_preperiod: Option<u64>,
    /// What it adds to a value.
    pub apparent_saltus: Option<u64>,
}

impl Summary {
    /// The name and the figure of each column after the ruleset, in the order of the CSV.
    pub fn columns(&self) -> Vec<(&'static str, Option<u64>)> {
        vec![
            ("to", Some(self.to)),
            ("period", self.period),
            ("preperiod", self.preperiod),
            ("saltus", self.saltus),
            ("largest", Some(self.largest)),
            ("largest_at", Some(self.largest_at)),
            ("losing", Some(self.losing)),
            ("last_losing", Some(self.last_losing)),
            ("mask", self.mask),
            ("rare", self.rare),
            ("last_rare", self.last_rare),
            ("apparent_period", self.apparent_period),
            ("apparent_preperiod", self.apparent_preperiod),
            ("apparent_saltus", self.apparent_saltus),
        ]
    }
}
