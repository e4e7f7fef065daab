//! A table in a file, as the solver reads and writes it.

use std::ops::Range;
use std::sync::Arc;

use super::Rank;
use super::solve::{Chunk, Output, Prefix, SharedPrefix};
use crate::error::Result;
use crate::store::{Block, Kind, Stored};
use crate::tables::{Known, Sink, Stretch};

impl Prefix for Known {
    fn end(&self) -> Rank {
        self.end
    }

    fn chunks(&self, wanted: Range<Rank>) -> Result<Vec<Chunk>> {
        let (stored, table) = (&self.stored, &self.stored.table);
        let decode = |block: &Block| {
            if table.key.kind() == Some(Kind::Values) {
                let values = stored.decoded(block, block.values(table))?;
                let values = (0..block.len()).map(|at| values.get(at).0 as u32).collect();
                return Ok(Chunk::Values { start: block.range.start, values });
            }
            let ranks = stored.decoded(block, block.ranks(table))?;
            Ok(Chunk::PPositions { ranks, end: block.range.end })
        };
        stored.run_of_blocks(wanted)?.iter().map(decode).collect()
    }
}

pub fn whole_table(stored: &Stored) -> SharedPrefix {
    Arc::new(Known { stored: stored.clone(), end: stored.table.extent })
}

pub struct FileOutput<'a> {
    sink: &'a mut dyn Sink,
    end: Rank,
}

impl<'a> FileOutput<'a> {
    /// Continues after what the sink has saved.
    pub fn new(sink: &'a mut dyn Sink) -> Result<Self> {
        Ok(Self { end: sink.flush()?.end, sink })
    }
}

impl Output for FileOutput<'_> {
    fn end(&self) -> Rank {
        self.end
    }

    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        self.end = stretch.end();
        self.sink.push(stretch)
    }

    fn flush(&mut self) -> Result<SharedPrefix> {
        Ok(Arc::new(self.sink.flush()?))
    }
}
