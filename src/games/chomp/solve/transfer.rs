//! Turning a tile's slots into the ranks that a table holds, and back.

use super::layout::Slot;
use super::slot_lists::SlotLists;
use super::tiling::{Tile, Tiling};
use crate::base::error::Result;
use crate::games::chomp::Rank;
use crate::games::traits::{Known, Sink, Stretch};
use crate::theory::Kind;

impl Tiling<'_> {
    /// Reads back a tile that lies within the prefix.
    pub fn read(&self, tile: &Tile, prefix: &dyn Known) -> Result<SlotLists> {
        // No value passes the number of bites; only a forged file says otherwise.
        let largest_value = self.ranking.rows() * self.ranking.columns();
        let words = &self.layout.levels[tile.free_rows].word_ranks;
        let slot_of = |rank: Rank| words.slot_of(rank - tile.ranks.start);
        let mut slots_by_value: Vec<Vec<Slot>> = vec![Vec::new()];
        // Rank 0 is the empty board, which is no position.
        prefix.read(tile.ranks.start.max(1)..tile.ranks.end, |stretch| {
            match stretch {
                Stretch::PPositions { ranks, .. } => {
                    slots_by_value[0].extend(ranks.iter().map(|&rank| slot_of(rank)));
                }
                Stretch::Values { start, values } => {
                    for (rank, &value) in (start..).zip(values) {
                        let value = largest_value.min(value as usize);
                        if value >= slots_by_value.len() {
                            slots_by_value.resize(value + 1, Vec::new());
                        }
                        slots_by_value[value].push(slot_of(rank));
                    }
                }
            }
            Ok(())
        })?;
        let mut lists = SlotLists::new(self.layout.slots(self.ranking, tile.free_rows, tile.width));
        slots_by_value.iter().for_each(|slots| lists.push(slots));
        lists.shrink_to_fit();
        Ok(lists)
    }

    /// Gives a solved tile to the output.
    pub fn report(
        &self,
        tile: &Tile,
        lists: &SlotLists,
        kind: Kind,
        output: &mut dyn Sink,
    ) -> Result<()> {
        let words = &self.layout.levels[tile.free_rows].word_ranks;
        let (start, end) = (tile.ranks.start, tile.ranks.end);
        if kind == Kind::PPositions {
            let mut ranks = Vec::with_capacity(lists.bytes() / size_of::<u16>());
            for slots in lists.slots(0) {
                ranks.extend(slots.map(|slot| start + words.rank_of(slot)));
            }
            return output.push(Stretch::PPositions { ranks: &ranks, end });
        }
        let mut values = vec![0; (end - start) as usize];
        for value in 1..lists.count() {
            let slots = lists.slots(value).flatten();
            slots.for_each(|slot| values[words.rank_of(slot) as usize] = value as u32);
        }
        output.push(Stretch::Values { start, values: &values })
    }
}
