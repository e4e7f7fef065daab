//! The rows and plots of a rule. With one number, they are those of any heap game.

use super::shape::{Numbers, Rank, Shape};
use super::{Rule, State};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::heaps::HeapTable;
use crate::games::traits::{
    ExportContext, Exporter, Formula, InOrder, Notation, RankedExporter, Rows, Selection,
    TableValues, Values, View,
};
use crate::notation::Cell;
use crate::picture::Picture;
use crate::theory::{Heap, Index, Kind, Nimber};

/// More lost states than this are not sorted, since nothing could interrupt that.
const MOST_SORTED: usize = 1 << 21;

pub fn exporter(rule: &Rule) -> Option<Box<dyn Exporter>> {
    let shape = rule.program().ok()?.shape;
    Some(match shape.numbers() {
        1 => {
            let formula = rule.formula().map(|&formula| {
                Box::new(move |Heap(heap), budget: &Budget| {
                    formula.fact(&State([heap.cast_signed()][..].into()), budget)
                }) as _
            });
            Box::new(HeapTable { name: rule.to_string(), canonical: rule.canonical(), formula })
        }
        _ => Box::new(StateExporter { shape, by_rank: RankedExporter::new(rule)? }),
    })
}

/// Lists states of several numbers in lexicographic order, which is not that of their ranks.
struct StateExporter {
    shape: Shape,
    by_rank: RankedExporter<Rule>,
}

impl StateExporter {
    /// The lost states of the ranks below `end`, sorted, unless they are many. That reads each block
    /// once, where a walk in lexicographic order would come back to it for each first number.
    fn few_lost_states(
        &self,
        table: &dyn TableValues,
        end: Index,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Vec<Numbers>>> {
        let room = (context.streaming.memory().0 / 4) as usize / size_of::<Numbers>();
        let (mut values, mut lost) = (InOrder::new(table), Vec::new());
        for rank in 0..end {
            context.tick(rank)?;
            if values.value(rank)? == Nimber::ZERO {
                if lost.len() == MOST_SORTED.min(room) {
                    return Ok(None);
                }
                lost.push(self.shape.unrank(rank as Rank));
            }
        }
        lost.sort_unstable();
        Ok(Some(lost))
    }
}

impl Exporter for StateExporter {
    fn name(&self) -> &'static str {
        self.by_rank.name()
    }

    fn key_columns(&self, selection: &Selection) -> Result<Vec<String>> {
        self.by_rank.key_columns(selection)
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        if selection.view == View::Histogram {
            return self.by_rank.rows(selection, context, rows);
        }
        let (table, last) =
            (context.table(Kind::Values, selection.to)?, selection.to.last_heap()?.0);
        let (end, mut cells) = (self.shape.count_below(last + 1), Vec::new());
        let mut row = |state: &[i64], value: Nimber| {
            cells.clear();
            cells.extend(state.iter().map(|number| Cell::Number(number.cast_unsigned())));
            cells.extend((selection.view == View::Values).then_some(Cell::Number(value.0)));
            rows(&cells)
        };
        context.progress.begin("exporting", 0, end);
        if selection.view == View::PPositions
            && let Some(lost) = self.few_lost_states(&*table, end, context)?
        {
            return lost.iter().try_for_each(|state| row(state, Nimber::ZERO));
        }
        let (mut values, mut state) = (table.values(), self.shape.unrank(0));
        for done in 0.. {
            context.tick(done)?;
            let value = values.value(self.shape.rank(&state).into())?;
            if selection.view == View::Values || value == Nimber::ZERO {
                row(&state, value)?;
            }
            if !self.shape.advance_in_box(&mut state, last.cast_signed()) {
                break;
            }
        }
        Ok(())
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        self.by_rank.plot(selection, context)
    }
}
