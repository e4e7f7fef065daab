//! The genus of a game: Berlekamp, Conway and Guy, "Winning Ways", chapter 13.
//!
//! It is the Grundy value, with the misère values of the game plus 0, 1, 2, ... Nim heaps of 2. The
//! genus of a game follows from those of its options. A Nim heap of 2 shifts the sequence and one
//! of 1 flips its lowest bit, so only sums of other parts are searched. Canonical forms show that
//! most small components are made of those two heaps.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::meter::ENTRY_BYTES;
use super::parts::{NextOption, Part, Parts, Sum};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::text::joined;
use crate::theory::{GameTree, Nimber};

/// A genus, written like `4^146`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    value: Nimber,
    /// As few terms as possible. The last two alternate for ever.
    terms: Vec<Nimber>,
}

impl Genus {
    /// The Grundy value in normal play.
    pub fn value(&self) -> Nimber {
        self.value
    }

    /// The one Nim heap that makes the game lost in misère play.
    pub fn misere_value(&self) -> Nimber {
        self.terms[0]
    }

    /// The misère value of the game plus this many Nim heaps of 2.
    pub fn term(&self, twos: usize) -> Nimber {
        let cycle_start = self.terms.len() - 2;
        self.terms[if twos < cycle_start { twos } else { cycle_start + (twos - cycle_start) % 2 }]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.terms.iter().all(|term| term.0 <= 9) {
            write!(f, "{}^{}", self.value, joined(&self.terms, ""))
        } else {
            write!(f, "{}^({})", self.value, joined(&self.terms, ","))
        }
    }
}

/// A genus by its number, plus some Nim heaps of 1 and of 2.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shifted {
    genus: u32,
    ones: u32,
    twos: u32,
}

/// A sum whose options' genera are being collected.
struct Frame {
    sum: Sum,
    cursor: NextOption,
    options: Vec<Shifted>,
}

/// Finds genera, and remembers them.
pub struct GenusSolver<G: GameTree> {
    parts: Parts<G>,
    genera: IndexSet<Genus, FxBuildHasher>,
    /// The genus of each sum without Nim heaps of 1 and 2.
    known: FxHashMap<Sum, u32>,
}

impl<G: GameTree> GenusSolver<G> {
    pub fn new(game: G) -> Self {
        let of_zero = Genus { value: Nimber(0), terms: [1, 2, 0].map(Nimber).into() };
        Self {
            parts: Parts::new(game),
            genera: IndexSet::from_iter([of_zero]),
            known: FxHashMap::from_iter([(Sum::default(), 0)]),
        }
    }

    pub fn genus(&mut self, components: &[G::Node], budget: &Budget) -> Result<Genus> {
        let root = self.parts.start(components, budget)?;
        let shifted = loop {
            match self.recall(&root) {
                Ok(shifted) => break shifted,
                Err(unknown) => self.search(unknown)?,
            }
        };
        let length = self.genera[shifted.genus as usize].terms.len();
        let terms = (0..length).map(|twos| self.term(shifted, twos)).collect();
        Ok(Genus { value: self.value(shifted), terms: shortest(terms) })
    }

    /// The genus of a sum, or else the frame that will find it.
    fn recall(&self, sum: &[Part]) -> Result<Shifted, Frame> {
        let ones = usize::from(sum.first() == Some(&Part::ONE));
        let twos = sum[ones..].iter().take_while(|&&part| part == Part::TWO).count();
        let rest = &sum[ones + twos..];
        match self.known.get(rest) {
            Some(&genus) => Ok(Shifted { genus, ones: ones as u32, twos: twos as u32 }),
            None => {
                Err(Frame { sum: rest.into(), cursor: NextOption::default(), options: Vec::new() })
            }
        }
    }

    fn search(&mut self, root: Frame) -> Result<()> {
        let (mut stack, mut after) = (vec![root], Vec::new());
        while let Some(frame) = stack.last_mut() {
            if self.parts.option_at(&frame.sum, &mut frame.cursor, &mut after)? {
                match self.recall(&after) {
                    Ok(option) => {
                        frame.options.push(option);
                        frame.cursor.advance();
                    }
                    Err(unknown) => {
                        self.parts.meter.keep(ENTRY_BYTES + size_of_val(&after[..]))?;
                        stack.push(unknown);
                    }
                }
            } else if let Some(Frame { sum, options, .. }) = stack.pop() {
                let (genus, is_new) = self.genera.insert_full(self.with_options(options));
                self.known.insert(sum, genus as u32);
                self.parts.meter.keep(if is_new { 2 * ENTRY_BYTES } else { 0 })?;
            }
        }
        Ok(())
    }

    /// The genus of a game that has a move.
    fn with_options(&self, mut options: Vec<Shifted>) -> Genus {
        options.sort_unstable();
        options.dedup();
        let lengths = options.iter().map(|option| self.genera[option.genus as usize].terms.len());
        let all_alternate = lengths.max().unwrap_or(0);
        let mut terms: Vec<Nimber> = Vec::new();
        // Once the options' terms alternate, a term that repeats makes all later ones repeat.
        while terms.len() <= all_alternate || terms.last() != terms.get(terms.len() - 3) {
            let in_game = options.iter().map(|&option| self.term(option, terms.len()));
            let in_a_two = terms.last().into_iter().flat_map(|last| [*last, Nimber(last.0 ^ 1)]);
            terms.push(Nimber::mex(in_game.chain(in_a_two)));
        }
        let value = Nimber::mex(options.iter().map(|&option| self.value(option)));
        Genus { value, terms: shortest(terms) }
    }

    fn value(&self, shifted: Shifted) -> Nimber {
        let small_heaps = shifted.ones ^ (2 * (shifted.twos % 2));
        Nimber(self.genera[shifted.genus as usize].value.0 ^ u64::from(small_heaps))
    }

    fn term(&self, shifted: Shifted, twos: usize) -> Nimber {
        let term = self.genera[shifted.genus as usize].term(shifted.twos as usize + twos);
        Nimber(term.0 ^ u64::from(shifted.ones))
    }
}

/// Drops the terms that only repeat the last two.
fn shortest(mut terms: Vec<Nimber>) -> Vec<Nimber> {
    while let [.., earlier, _, last] = terms[..]
        && earlier == last
    {
        terms.pop();
    }
    terms
}
