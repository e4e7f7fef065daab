//! Which moves win and which draw, and which of them is best.

use bytesize::ByteSize;
use rustc_hash::FxHashSet;

use super::verdict_of;
use crate::base::budget::Stop;
use crate::base::error::Result;
use crate::engine::choose::Judge;
use crate::engine::{Context, Gap, Judgement, Lookup, Remedy, Session, Source};
use crate::games::traits::Visit;
use crate::games::{Component, Move, Position};
use crate::theory::cycles::{Counter, Descent, Label, LazySum, SmithValue, Verdict};
use crate::theory::{Kind, Nimber};

/// Bytes for one component's value, and for the sum of the others.
const TERM_BYTES: usize = 64;
/// So many lookups are made even when a search has used up the time.
const UNTIMED_STEPS: u64 = 4096;

/// What a move leaves.
struct After {
    verdict: Verdict,
    value: Option<Nimber>,
    /// Those of its new parts.
    counters: Vec<Counter>,
}

/// Judges the moves of one position.
pub struct SumJudge<'a, 'v> {
    session: &'a mut Session,
    context: Context<'a>,
    components: &'a [Component],
    /// For each component, where its value came from; `None` if it is unknown.
    pub sources: Vec<Option<Source>>,
    /// How many components have no known value, and why the first has none.
    pub unknown: usize,
    pub lacks: Option<Gap>,
    /// For each component, the sum of the known values of the others.
    pub others: Vec<LazySum<'v>>,
    move_gap: Option<Gap>,
    steps: u64,
}

impl<'a, 'v> SumJudge<'a, 'v> {
    pub fn new(session: &'a mut Session, context: Context<'a>, position: &'a Position) -> Self {
        let (sources, lacks, others, move_gap) = Default::default();
        let components = position.components();
        Self {
            session,
            context,
            components,
            sources,
            unknown: 0,
            lacks,
            others,
            move_gap,
            steps: 0,
        }
    }

    /// The value of each component, where it is known.
    pub fn evaluate(&mut self) -> Result<Vec<Option<SmithValue>>> {
        let (mut values, mut bytes) = (Vec::new(), 0);
        for component in self.components {
            let mut found = self.label(component)?;
            if let Lookup::Found((label, _)) = &found {
                bytes += TERM_BYTES + label.value.heap_bytes();
                if let Err(stop) = self.context.budget.fits(ByteSize(bytes as u64)) {
                    found = Lookup::Unknown(Some(stop));
                }
            }
            if let Lookup::Unknown(stop) = found {
                self.lacks.get_or_insert_with(|| gap("the value of", component, stop));
            }
            let (value, source) =
                found.found().map(|(label, source)| (label.value, source)).unzip();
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
            if !component.has_cycle() || !seen.insert(component) {
                continue;
            }
            let found = self.label(component)?;
            let Some((Label { counter: from, .. }, _)) = self.unless_unknown(found, index) else {
                return Ok(false);
            };
            for step in component.moves(self.context.budget) {
                let step = step?;
                if let Some(After { verdict, counters: to, .. }) = self.after(index, &step)?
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

    /// `None` if the verdict is unknown.
    fn after(&mut self, index: usize, step: &Move) -> Result<Option<After>> {
        let mut labels = Vec::new();
        for part in self.components[index].after(step) {
            let found = self.label(&part)?;
            let Some((label, _)) = self.unless_unknown(found, index) else { return Ok(None) };
            labels.push(label);
        }
        let sum = labels.iter().map(|label| &label.value).fold(self.others[index], LazySum::plus);
        let lacks_terms = self.unknown > usize::from(self.sources[index].is_none());
        let Some(verdict) = verdict_of(sum, lacks_terms) else {
            self.move_gap = self.move_gap.take().or_else(|| self.lacks.clone());
            return Ok(None);
        };
        let counters = labels.iter().map(|label| label.counter).collect();
        Ok(Some(After { verdict, value: sum.finite().filter(|_| !lacks_terms), counters }))
    }

    fn label(&mut self, component: &Component) -> Result<Lookup<(Label, Source)>> {
        self.steps += 1;
        if self.steps > UNTIMED_STEPS
            && let Err(stop) = self.context.budget.check_limits()
        {
            return Ok(Lookup::Unknown(Some(stop)));
        }
        self.session.label(self.context, component)
    }

    fn moves_to(&mut self, index: usize, target: Nimber, visit: Visit<'_, Move>) -> Result<()> {
        let listed = self.session.moves_to(self.context, &self.components[index], target, visit)?;
        self.sources[index] = self.unless_unknown(listed, index).max(self.sources[index]);
        Ok(())
    }

    /// Notes the gap if something about a move in this component is unknown.
    fn unless_unknown<T>(&mut self, lookup: Lookup<T>, index: usize) -> Option<T> {
        if let Lookup::Unknown(stop) = lookup {
            let component = &self.components[index];
            self.move_gap.get_or_insert_with(|| gap("the result of a move in", component, stop));
        }
        lookup.found()
    }
}

fn gap(what: &str, component: &Component, stop: Option<Stop>) -> Gap {
    Gap::about(what, component, stop).with_remedy(Remedy::for_component(component, Kind::Values))
}

impl Judge for SumJudge<'_, '_> {
    fn judge(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        let after = self.after(index, step)?;
        let leaves = |verdict| after.as_ref().map(|after| after.verdict == verdict);
        let value = after.as_ref().and_then(|after| after.value);
        Ok(Judgement { wins: leaves(Verdict::Loss), draws: leaves(Verdict::Draw), value })
    }

    fn judge_losing(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        let gap = self.move_gap.take();
        let value = self.judge(index, step)?.value;
        self.move_gap = gap;
        Ok(Judgement { value, ..Judgement::LOSES })
    }

    /// Only a finite sum is lost, so no move wins while another component is infinite.
    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        self.others[index].finite().map_or(Ok(()), |target| self.moves_to(index, target, visit))
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.move_gap.take()
    }
}
