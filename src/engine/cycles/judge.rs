//! Which moves win and which draw, and which of them is best.

use bytesize::ByteSize;
use rustc_hash::FxHashSet;

use super::verdict_of;
use crate::engine::choose::Judge;
use crate::error::{Error, Result};
use crate::games::{Component, Move, Oracle, Position};
use crate::ops::gap::{Gap, Remedy};
use crate::store::Kind;
use crate::tables::{Context, Source, Steps, Visit};
use crate::theory::Nimber;
use crate::theory::cycles::{Counter, Descent, Label, LazySum, SmithValue, Verdict};

/// Bytes for one component's value, and for the sum of the others.
const TERM_BYTES: usize = 64;
/// So many lookups are made even when a search has used up the time.
const UNTIMED_STEPS: u64 = 4096;

/// Judges the moves of one position.
pub struct SumJudge<'a, 'v> {
    oracle: &'a mut Oracle,
    context: Context<'a>,
    components: &'a [Component],
    /// For each component, where its value came from; `None` if it is unknown.
    pub sources: Vec<Option<Source>>,
    /// How many components have no known value, and why the first has none.
    pub unknown: usize,
    pub lacks: Option<Gap>,
    /// For each component, the sum of the known values of the others.
    pub others: Vec<LazySum<'v>>,
    /// For each move that was asked whether it wins, whether it draws.
    pub draws: Vec<Option<bool>>,
    move_gap: Option<Gap>,
    steps: u64,
}

impl<'a, 'v> SumJudge<'a, 'v> {
    pub fn new(oracle: &'a mut Oracle, context: Context<'a>, position: &'a Position) -> Self {
        let (sources, lacks, others, draws, move_gap) = Default::default();
        let components = position.components();
        Self {
            oracle,
            context,
            components,
            sources,
            unknown: 0,
            lacks,
            others,
            draws,
            move_gap,
            steps: 0,
        }
    }

    /// The value of each component, where it is known.
    pub fn evaluate(&mut self) -> Result<Vec<Option<SmithValue>>> {
        let (mut values, mut bytes) = (Vec::new(), 0);
        for component in self.components {
            let found = self.label(component).and_then(|(label, source)| {
                bytes += TERM_BYTES + label.value.heap_bytes();
                self.context.budget.fits(ByteSize(bytes as u64))?;
                Ok((label.value, source))
            });
            let (value, source) = match found {
                Ok((value, source)) => (Some(value), Some(source)),
                Err(Error::Stopped(_) | Error::Unknown(_)) if self.lacks.is_some() => (None, None),
                Err(error) => {
                    self.lacks = Some(gap(error, "the value of", component)?);
                    (None, None)
                }
            };
            self.unknown += usize::from(value.is_none());
            values.push(value);
            self.sources.push(source);
        }
        Ok(values)
    }

    /// A winning move that brings the end nearer.
    pub fn win(&mut self, values: &[Option<SmithValue>]) -> Result<Option<(usize, Move)>> {
        let mut best: Option<(usize, Move, Descent)> = None;
        let is_whole = self.for_moves_on_cycles(Verdict::Loss, |index, step, descent| {
            if best.as_ref().is_none_or(|(_, _, best)| descent.is_steeper_than(best)) {
                best = Some((index, step, descent));
            }
            true
        })?;
        match best {
            // One that has not been seen could be steeper, and only the steepest is sure to do.
            _ if !is_whole => Ok(None),
            Some((index, step, descent)) if descent.falls() => Ok(Some((index, step))),
            // Any move in a game without a cycle is progress.
            _ => self.lower_value(values, |others, _| others.finite()),
        }
    }

    /// A move that keeps the draw.
    pub fn draw(&mut self, values: &[Option<SmithValue>]) -> Result<Option<(usize, Move)>> {
        let mut found = None;
        self.for_moves_on_cycles(Verdict::Draw, |index, step, _| {
            found = Some((index, step));
            false
        })?;
        if found.is_some() || self.unknown > 0 {
            self.move_gap = self.move_gap.take().or_else(|| self.lacks.clone());
            return Ok(found);
        }
        // The position is ∞(K) + b with b above the mex of K. Lowering b to that mex draws.
        let finite: Nimber = values.iter().flatten().filter_map(SmithValue::finite).sum();
        let options = values.iter().flatten().find_map(SmithValue::finite_options);
        let mex = Nimber::mex(options.unwrap_or_default().iter().copied());
        self.lower_value(values, |_, own| Some(own + finite + mex))
    }

    /// The first move that lowers a finite value to the target that it is given.
    fn lower_value(
        &mut self,
        values: &[Option<SmithValue>],
        target: impl Fn(LazySum<'_>, Nimber) -> Option<Nimber>,
    ) -> Result<Option<(usize, Move)>> {
        for (index, value) in values.iter().enumerate() {
            let Some(own) = value.as_ref().and_then(SmithValue::finite) else { continue };
            let mut found = None;
            if let Some(target) = target(self.others[index], own).filter(|&target| target < own) {
                self.moves_to(index, target, &mut |step| {
                    found = Some((index, step));
                    false
                })?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Visits the moves in games with cycles that leave this verdict, while `visit` wants more.
    /// Gives whether each move that it came to could be judged.
    fn for_moves_on_cycles(
        &mut self,
        wanted: Verdict,
        mut visit: impl FnMut(usize, Move, Descent) -> bool,
    ) -> Result<bool> {
        let mut seen = FxHashSet::default();
        for (index, component) in self.components.iter().enumerate() {
            // Tokens on one node have the same moves.
            if !self.oracle.has_cycle(self.context, component)? || !seen.insert(component) {
                continue;
            }
            let from = match self.label(component) {
                Ok((label, _)) => label.counter,
                Err(error) => return self.note_gap(error, index).map(|()| false),
            };
            for step in self.oracle.moves(self.context, component)? {
                if let Some((verdict, to)) = self.after(index, &step)?
                    && verdict == wanted
                    && !visit(index, step, Descent { from, to })
                {
                    return Ok(true);
                }
                if self.move_gap.is_some() && self.context.budget.check().is_err() {
                    return Ok(false);
                }
            }
        }
        Ok(self.move_gap.is_none())
    }

    /// The verdict on what a move leaves, and the counters of its new parts; `None` if unknown.
    fn after(&mut self, index: usize, step: &Move) -> Result<Option<(Verdict, Vec<Counter>)>> {
        let parts = self.components[index].after(step);
        let labels = parts.iter().map(|part| Ok(self.label(part)?.0));
        let labels: Vec<Label> = match labels.collect() {
            Ok(labels) => labels,
            Err(error) => return self.note_gap(error, index).map(|()| None),
        };
        let sum = labels.iter().map(|label| &label.value).fold(self.others[index], LazySum::plus);
        let lacks_terms = self.unknown > usize::from(self.sources[index].is_none());
        let Some(verdict) = verdict_of(sum, lacks_terms) else {
            self.move_gap = self.move_gap.take().or_else(|| self.lacks.clone());
            return Ok(None);
        };
        Ok(Some((verdict, labels.iter().map(|label| label.counter).collect())))
    }

    fn label(&mut self, component: &Component) -> Result<(Label, Source)> {
        self.steps += 1;
        if self.steps > UNTIMED_STEPS {
            self.context.budget.check()?;
        }
        self.oracle.label(self.context, component)
    }

    fn moves_to(&mut self, index: usize, target: Nimber, visit: Visit<'_, Move>) -> Result<()> {
        match self.oracle.moves_to(self.context, &self.components[index], target, visit) {
            Ok(source) => self.sources[index] = self.sources[index].max(Some(source)),
            Err(error) => self.note_gap(error, index)?,
        }
        Ok(())
    }

    fn note_gap(&mut self, error: Error, index: usize) -> Result<()> {
        let gap = gap(error, "the result of a move in", &self.components[index])?;
        self.move_gap.get_or_insert(gap);
        Ok(())
    }
}

/// The gap that an error leaves, or the error if it is a failure.
fn gap(error: Error, what: &str, component: &Component) -> Result<Gap> {
    let remedy = Remedy { ruleset: component.ruleset(), kind: Kind::Values, to: component.bound() };
    Ok(Gap::left_by(error, what, component)?.with_remedy(remedy))
}

impl<'a> Judge<'a> for SumJudge<'a, '_> {
    fn moves(&mut self, index: usize) -> Result<Steps<'a, Move>> {
        self.oracle.moves(self.context, &self.components[index])
    }

    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        let verdict = self.after(index, step)?.map(|(verdict, _)| verdict);
        self.draws.push(verdict.map(|verdict| verdict == Verdict::Draw));
        Ok(verdict.map(|verdict| verdict == Verdict::Loss))
    }

    /// Only a finite sum is lost, so no move wins while another component is infinite.
    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        self.others[index].finite().map_or(Ok(()), |target| self.moves_to(index, target, visit))
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.move_gap.take()
    }
}
