//! The tables of misère play.

use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::engine::{Context, Lookup, MisereSolver, Quotients, Solved, Sources};
use crate::games::traits::{ExportContext, Numbered, Rows, Selection, View};
use crate::games::{AnyGame, Component, Ruleset};
use crate::notation::Cell;
use crate::store::DatabaseList;
use crate::theory::misere::{GenusSolver, Quotient};
use crate::theory::{Heap, Outcome};

/// The tables, the default first.
pub const VIEWS: &[View] = &[View::PPositions, View::Genus, View::Quotient];

pub fn export(
    ruleset: &Ruleset,
    files: &DatabaseList,
    selection: &Selection,
    context: &mut ExportContext<'_>,
    rows: Rows<'_>,
) -> Result<()> {
    let lookup = Context::new(Sources::Auto, context.live);
    let mut export =
        MisereExport { solver: MisereSolver::default(), files, lookup, ruleset, selection };
    let last = Heap(export.quotients()?.numbering.game().count_within(selection.to) - 1);
    if selection.view == View::Genus {
        return export.genera(last, context, rows);
    }
    let component = export.component(last)?;
    if selection.view == View::PPositions && component.nim_heap().is_some() {
        // By Bouton's theorem no larger Nim heap is lost.
        return export.lost_by_search(last.min(Heap(1)), context, rows);
    }
    let covering = if selection.view == View::Quotient {
        export.quotients()?.covering(last, lookup.budget)?
    } else if let Lookup::Found(Solved::Quotient(covering)) =
        export.solver.solve(Some(files), lookup, &[component])?
    {
        covering
    } else {
        return export.lost_by_search(last, context, rows);
    };
    if selection.view == View::Quotient {
        export.elements(&covering.quotient, last, context, rows)
    } else {
        export.lost(&covering.quotient, last, context, rows)
    }
}

struct MisereExport<'a> {
    solver: MisereSolver,
    files: &'a DatabaseList,
    lookup: Context<'a>,
    ruleset: &'a Ruleset,
    selection: &'a Selection,
}

impl MisereExport<'_> {
    fn quotients(&mut self) -> Result<&mut Quotients> {
        let quotients =
            self.solver.quotients(self.ruleset, Some(self.files), self.lookup.budget)?;
        quotients.ok_or_else(|| self.ruleset.no_misere_tables())
    }

    fn component(&mut self, heap: Heap) -> Result<Component> {
        Ok(self.quotients()?.numbering.component(heap))
    }

    /// Visits the selected heaps up to `last` in the order of the rows, each with its first cell.
    fn for_rows(
        &mut self,
        last: Heap,
        context: &mut ExportContext<'_>,
        mut visit: impl FnMut(Heap, Cell<'_>) -> Result<()>,
    ) -> Result<()> {
        let first = self.selection.from;
        let game: &dyn Numbered = self.quotients()?.numbering.game();
        context.progress.begin("exporting", 0, (last.0 + 1).saturating_sub(first.0));
        for row in first.0..=last.0 {
            context.tick(row - first.0)?;
            let heap = game.export_order().map_or(Heap(row), |order| order[row as usize]);
            visit(heap, game.name(heap).map_or(Cell::Number(heap.0), Cell::Text))?;
        }
        Ok(())
    }

    /// Computes something of every selected heap, the smallest first.
    fn compute<T>(
        &mut self,
        last: Heap,
        context: &mut ExportContext<'_>,
        mut compute: impl FnMut(&mut MisereSolver, &Budget, Component) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (first, mut results) = (self.selection.from, Vec::new());
        context.progress.begin("searching", 0, (last.0 + 1).saturating_sub(first.0));
        for heap in first.0..=last.0 {
            context.progress.advance(heap - first.0);
            // Each result takes less than this, and is kept until the rows are written.
            let kept = bytesize::ByteSize(128 * (heap - first.0));
            self.lookup.budget.check().and_then(|()| self.lookup.budget.fits(kept))?;
            let (component, budget) =
                (self.component(Heap(heap))?, self.lookup.budget.less_memory(kept));
            results.push(compute(&mut self.solver, &budget, component)?);
        }
        Ok(results)
    }

    fn genera(
        &mut self,
        last: Heap,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let (first, mut solver) = (self.selection.from, GenusSolver::new(AnyGame));
        let genera =
            self.compute(last, context, |_, budget, component| solver.genus(&[component], budget))?;
        self.for_rows(last, context, |heap, key| {
            let genus = &genera[(heap.0 - first.0) as usize];
            let [value, misere] = [genus.value().0, genus.misere_value().0].map(Cell::Number);
            rows(&[key, value, misere, Cell::Text(&genus.to_string())])
        })
    }

    fn lost_by_search(
        &mut self,
        last: Heap,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let first = self.selection.from;
        let outcomes = self.compute(last, context, |solver, budget, component| {
            solver.search(budget, &[component])
        })?;
        self.for_rows(last, context, |heap, key| match outcomes[(heap.0 - first.0) as usize] {
            Outcome::P => rows(&[key]),
            Outcome::N => Ok(()),
        })
    }

    fn lost(
        &mut self,
        quotient: &Quotient,
        mut last: Heap,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let is_lost = |heap| quotient.outcome([heap]) == Some(Outcome::P);
        if let Some(period) = quotient.period()
            && !(period.preperiod.0..period.span()).map(Heap).any(is_lost)
        {
            last = last.min(period.preperiod);
        }
        self.for_rows(last, context, |heap, key| if is_lost(heap) { rows(&[key]) } else { Ok(()) })
    }

    /// The words are those of the quotient of just these heaps, whatever else is stored.
    fn elements(
        &mut self,
        covering: &Quotient,
        last: Heap,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let restricted;
        let quotient = if last.0 + 1 < covering.images().len() as u64 {
            restricted = covering.restricted(last.0 + 1, self.lookup.budget)?;
            &restricted
        } else {
            covering
        };
        let monoid = quotient.monoid();
        let words: Vec<String> =
            monoid.elements().map(|each| monoid.word(each).to_string()).collect();
        self.for_rows(last, context, |heap, key| {
            let Some(image) = quotient.image(heap) else { return Ok(()) };
            rows(&[
                key,
                Cell::Text(&words[image.index()]),
                Cell::Text(monoid.outcome(image).letter()),
            ])
        })
    }
}
