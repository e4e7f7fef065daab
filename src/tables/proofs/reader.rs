//! Looking pieces up in a table.

use std::sync::{Arc, Mutex};

use super::saved::only_section;
use super::section::{Section, facts_in};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::threads::locked;
use crate::games::placement::book::Book;
use crate::games::placement::rules::Region;
use crate::games::placement::{Placement, Proofs};
use crate::store::codec::{SectionBlock, SectionSubject};
use crate::store::{Block, BlockCache, BlockReader, DatabaseList, Decoded, Stored, Table};
use crate::tables::TableList;
use crate::theory::Fact;

/// The proofs that the files have for one game.
pub struct StoredProofs {
    game: Placement,
    /// The table that the game's graph came from.
    graph_table: Option<Stored>,
    tables: Mutex<TableList<Reader>>,
}

impl StoredProofs {
    pub fn new(game: &Placement, graph_table: Option<Stored>, files: &DatabaseList) -> Self {
        let tables = TableList::new(Box::new(game.clone()), files, Reader::new).into();
        Self { game: game.clone(), graph_table, tables }
    }
}

impl Proofs for StoredProofs {
    fn narrow(&self, piece: Region, known: Fact) -> Result<Fact> {
        let tables = &mut locked(&self.tables);
        tables
            .all()?
            .iter_mut()
            .try_fold(known, |known, table| table.narrow(&self.game, piece, known))
    }

    fn book(&self, budget: &Budget) -> Result<Book> {
        let Some(table) = &self.graph_table else { return Ok(Book::default()) };
        only_section(table)?.book(table, budget)
    }
}

impl Decoded for Vec<(Region, Fact)> {
    fn decode(_: &Table, block: &Block) -> Option<Self> {
        SectionBlock::decode(&block.payload).and_then(facts_in)
    }

    fn bytes(&self, _: &Block) -> usize {
        size_of_val(&self[..])
    }
}

pub struct Reader {
    /// They are read on first use.
    sections: Option<Vec<Section>>,
    blocks: BlockReader<Vec<(Region, Fact)>>,
}

impl Reader {
    pub fn new(stored: Stored, cache: &Arc<BlockCache>) -> Self {
        Self { sections: None, blocks: BlockReader::new(stored, cache) }
    }

    /// Adds what the table says about a piece to what is known of it. Two files may use one name
    /// for different graphs, so the table of another graph says nothing.
    pub fn narrow(&mut self, game: &Placement, piece: Region, mut known: Fact) -> Result<Fact> {
        let sections = match &mut self.sections {
            Some(sections) => sections,
            unread => {
                let (mut sections, subject) = (Section::all(&self.blocks.stored)?, game.subject());
                let is_on_boards = game.loaded.is_none();
                sections
                    .retain(|own| own.subject == subject || is_on_boards && own.board().is_some());
                unread.insert(sections)
            }
        };
        for section in sections.iter() {
            let may_hold = match section.subject {
                SectionSubject::Board { rows, columns, .. } => {
                    (1..=rows).contains(&piece.columns)
                        && piece.grid().height(piece.places) <= columns.into()
                }
                _ => true,
            };
            let is_useful = may_hold && known.value().is_none();
            let Some(index) = section.block_for(piece).filter(|_| is_useful) else { continue };
            let mut lookups = self.blocks.lookups();
            let (_, facts) = lookups.block(index)?;
            if let Ok(place) = facts.binary_search_by_key(&piece, |&(piece, _)| piece) {
                let damage = || section.damage(&self.blocks.stored, "a fact contradicts another");
                known = known.and(facts[place].1).ok_or_else(damage)?;
            }
        }
        Ok(known)
    }
}
