//! The picture of a heap game's values.

use super::HeapRules;
use super::rows::with_sequence;
use super::sequence::Sequence;
use crate::base::budget::Work;
use crate::base::error::Result;
use crate::base::text::{grouped, shortened};
use crate::games::traits::{ExportContext, Exporter, Selection, View, for_numbers};
use crate::picture::sequence::SequencePlot;
use crate::picture::{Page, Picture};
use crate::theory::{Heap, Periodicity};

/// A period that is not stored is looked for among this many heaps, so that even a plot that ends
/// before the proof does can show it.
const PROOF_HEAPS: [Heap; 2] = [Heap(500), Heap(100_000)];
/// The heap solvers check their budget so often that this is about a second.
const PROOF_WORK: Work = Work::millis(10_000);

pub fn plot(
    exporter: &dyn Exporter,
    name: &str,
    period: impl FnOnce(&ExportContext<'_>, Heap) -> Option<Periodicity>,
    selection: &Selection,
    context: &mut ExportContext<'_>,
) -> Result<Option<Picture>> {
    if selection.view != View::Values {
        return Ok(None);
    }
    let (Heap(first), Heap(last)) = (selection.from, selection.to.last_heap()?);
    let mut plot = SequencePlot::new("heap", first..=last);
    for_numbers(exporter, selection, context, |row| plot.add(row[0], Some(row[1])))?;
    let title = format!(
        "Grundy values of {}, heaps {} to {}",
        shortened(name, 40),
        grouped(first),
        grouped(last)
    );
    Ok(Some(plot.finish(Page::new(title), period(context, Heap(last)))))
}

pub fn proved_period(
    rules: &HeapRules,
    last: Heap,
    context: &ExportContext<'_>,
) -> Option<Periodicity> {
    let ([fewest, most], budget) = (PROOF_HEAPS, context.live.at_most(PROOF_WORK));
    let period = |sequence: Sequence<'_>| Ok(sequence.periodicity());
    with_sequence(rules, last.clamp(fewest, most), context.host, &budget, period).ok()?
}

/// The name of the game in a sentence.
pub fn name(rules: &HeapRules) -> String {
    let typed = rules.to_string();
    let name = match &typed[..] {
        "nim" => "Nim",
        "grundy" => "Grundy's game",
        "kayles" => "Kayles",
        "dawsons-chess" => "Dawson's chess",
        "dawsons-kayles" => "Dawson's Kayles",
        "officers" => "Officers",
        "lasker" => "Lasker's Nim",
        other => other,
    };
    name.into()
}
