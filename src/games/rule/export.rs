//! The rows and plots of a rule. With one number, they are those of any heap game.

use super::shape::{Numbers, Shape};
use super::{Rule, State};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::heaps::HeapTable;
use crate::games::traits::{
    ExportContext, Exporter, Formula, Notation, RankedExporter, Rows, Selection, View,
};
use crate::notation::Cell;
use crate::picture::Picture;
use crate::theory::{Heap, Kind, Nimber};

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
        let (mut values, mut cells) = (table.values(), Vec::new());
        let mut state: Numbers = self.shape.unrank(0);
        context.progress.begin("exporting", 0, self.shape.count_below(last + 1));
        for done in 0.. {
            context.tick(done)?;
            let value = values.value(self.shape.rank(&state).into())?;
            if selection.view == View::Values || value == Nimber::ZERO {
                cells.clear();
                cells.extend(state.iter().map(|number| Cell::Number(number.cast_unsigned())));
                cells.extend((selection.view == View::Values).then_some(Cell::Number(value.0)));
                rows(&cells)?;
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
