//! A table is a row of sections, each of which holds one closed book. Every block has one index.

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::placement::book::Book;
use crate::games::placement::rules::Region;
use crate::store::codec::{SectionBlock, SectionSubject};
use crate::store::{Stored, TableWriter};
use crate::theory::{Fact, Index, Nimber};

const FACTS_PER_BLOCK: usize = 1024;

/// A section in a file.
#[derive(Clone)]
pub struct Section {
    pub subject: SectionSubject,
    /// The index of its header.
    pub start: Index,
    /// The first piece of each block of facts.
    firsts: Vec<Region>,
}

/// A section that is ready to be written: each payload, with the number of its facts.
pub struct Encoded(Vec<(u64, Vec<u8>)>);

impl Encoded {
    pub fn new(subject: SectionSubject, book: &Book) -> Self {
        let facts = book.sorted();
        let of_one_width = facts.chunk_by(|(one, _), (next, _)| one.columns == next.columns);
        let chunks = of_one_width.flat_map(|facts| facts.chunks(FACTS_PER_BLOCK));
        let keys = chunks.clone().map(|chunk| (width_of(chunk), chunk[0].0.places)).collect();
        let blocks = chunks.map(|chunk| {
            let facts =
                chunk.iter().map(|&(piece, fact)| (piece.places, number_of(fact))).collect();
            (chunk.len() as u64, SectionBlock::Facts { width: width_of(chunk), facts }.encode())
        });
        let header = (0, SectionBlock::Header { subject, keys }.encode());
        Self([header].into_iter().chain(blocks).collect())
    }

    pub fn payloads(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|(_, payload)| &payload[..])
    }

    pub fn write(&self, writer: &mut TableWriter<'_>) {
        for (facts, payload) in &self.0 {
            writer.seal(writer.end() + 1, *facts, payload.clone());
        }
    }
}

/// A piece has no more columns than rows, so its width is small.
fn width_of(facts: &[(Region, Fact)]) -> u8 {
    facts[0].0.columns as u8
}

fn number_of(fact: Fact) -> u128 {
    match fact {
        Fact::Is(value) => u128::from(value.0) << 1 | 1,
        Fact::IsNot(values) => u128::from(values) << 1,
    }
}

fn fact_of(number: u128) -> Option<Fact> {
    if number % 2 == 1 {
        u16::try_from(number >> 1).ok().map(|value| Fact::Is(Nimber(value.into())))
    } else {
        u64::try_from(number >> 1).ok().filter(|&values| values != 0).map(Fact::IsNot)
    }
}

/// The facts of a block; `None` for a header, or if one of them means nothing.
pub fn facts_in(block: SectionBlock) -> Option<Vec<(Region, Fact)>> {
    let SectionBlock::Facts { width, facts } = block else { return None };
    let entry =
        |(places, number)| Some((Region { columns: width.into(), places }, fact_of(number)?));
    facts.into_iter().map(entry).collect()
}

impl Section {
    pub fn all(stored: &Stored) -> Result<Vec<Self>> {
        let (mut sections, mut start) = (Vec::new(), 0);
        while start < stored.table.extent {
            let block = stored.block(start)?;
            let section = Self::of_header(start, &block.payload);
            let section = section.filter(|section| section.end() <= stored.table.extent);
            let section = stored.decoded(&block, section)?;
            start = section.end();
            sections.push(section);
        }
        Ok(sections)
    }

    fn of_header(start: Index, payload: &[u8]) -> Option<Self> {
        let SectionBlock::Header { subject, keys } = SectionBlock::decode(payload)? else {
            return None;
        };
        let firsts: Vec<_> = keys
            .into_iter()
            .map(|(columns, places)| Region { columns: columns.into(), places })
            .collect();
        firsts.is_sorted_by(|one, next| one < next).then_some(Self { subject, start, firsts })
    }

    pub fn end(&self) -> Index {
        self.start + 1 + self.firsts.len() as Index
    }

    /// The index of the only block that can hold the piece.
    pub fn block_for(&self, piece: Region) -> Option<Index> {
        let place = self.firsts.partition_point(|&first| first <= piece).checked_sub(1)?;
        (self.firsts[place].columns == piece.columns).then_some(self.start + 1 + place as Index)
    }

    /// The facts in one of the section's blocks, which must be those that the header leads to.
    pub fn facts(&self, stored: &Stored, index: Index) -> Result<Vec<(Region, Fact)>> {
        let block = stored.block(index)?;
        let leads_here = |entry: Option<&(Region, Fact)>| {
            entry.is_some_and(|&(piece, _)| self.block_for(piece) == Some(index))
        };
        let facts = SectionBlock::decode(&block.payload).and_then(facts_in);
        stored
            .decoded(&block, facts.filter(|all| leads_here(all.first()) && leads_here(all.last())))
    }

    /// Adds all its facts to a book, and says whether any was new.
    pub fn add_to(&self, book: &mut Book, stored: &Stored, budget: &Budget) -> Result<bool> {
        let mut has_grown = false;
        for index in self.start + 1..self.end() {
            budget.check()?;
            budget.fits(book.memory())?;
            for (piece, fact) in self.facts(stored, index)? {
                let before = book.get(piece);
                if !book.add(piece, fact) {
                    return Err(self.damage(stored, "a fact contradicts another"));
                }
                has_grown |= book.get(piece) != before;
            }
        }
        Ok(has_grown)
    }

    pub fn book(&self, stored: &Stored, budget: &Budget) -> Result<Book> {
        let mut book = Book::default();
        self.add_to(&mut book, stored, budget)?;
        Ok(book)
    }

    /// The section as it is, for another table.
    pub fn copy(&self, stored: &Stored, budget: &Budget) -> Result<Encoded> {
        let block = |index| {
            budget.check()?;
            let count = if index == self.start { 0 } else { self.facts(stored, index)?.len() };
            Ok((count as u64, stored.block(index)?.payload))
        };
        (self.start..self.end()).map(block).collect::<Result<_>>().map(Encoded)
    }

    pub fn damage(&self, stored: &Stored, problem: &str) -> Error {
        stored.damage(self.start..self.end(), problem)
    }
}
