//! Computes the set of all lost sums of a few heaps, and from it their quotient.
//!
//! The set is found slice by slice (see [`diagram`]). With c copies of the last heap, the lost sums
//! of the other heaps are those of a smaller game, in which some sums are won from the start: the
//! ones where a move in the last heap reaches slice c - 1. So the general problem is to find the
//! lost sums, given sets of sums that are already won. Each slice depends only on the slice before
//! it and on the given sets, so the first repeat of that state proves the cycle. Nothing is guessed,
//! and the recursion ends whenever the quotient is finite.
//!
//! What makes it fast is that an answer rests on only a few of the given sets. It is the answer
//! again whenever those few are given, and no other given set contains one of its sums.
//!
//! The quotient is the monoid of the shifts of the set, as the minimal automaton of a language is
//! made of its derivatives (J. Brzozowski, "Derivatives of regular expressions", 1964).

use rustc_hash::FxHashMap;

use super::diagram::{self, Cycle, Level, Set, Slices};
use super::{Element, Monoid};
use crate::base::budget::{Budget, Stop};
use crate::theory::Outcome;
use crate::theory::misere::meter::{ENTRY_BYTES, Meter};

/// The options of a heap. Each is the ascending levels of the heaps that it leaves.
pub type Options = Vec<Vec<usize>>;

/// The recursion is as deep as there are heaps, and has to fit a thread's stack.
const MAX_HEAPS: usize = 1000;

/// Why the solver ended without a quotient.
#[derive(Clone, Copy, Debug)]
pub enum Unsolved {
    Stopped(Stop),
    /// A sequence of slices grew to the limit without a repeat.
    NoCycle,
}

impl From<Stop> for Unsolved {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A set of lost sums, with the given sets that it rests on.
#[derive(Clone)]
struct Answer {
    lost: Set,
    reasons: Vec<Set>,
}

/// A heap, and what is known of the sums in which it is the last.
struct Stage {
    options: Options,
    /// For a slice, the sets of sums from which a move in this heap reaches it.
    sources: FxHashMap<Set, Vec<Set>>,
    /// Earlier answers, by their first slice.
    answers: FxHashMap<Set, Vec<Answer>>,
    /// The lost sums in misère play, with nothing given.
    lost: Option<Set>,
}

/// Keeps its work, so that a game which begins with the same heaps is solved sooner.
#[derive(Default)]
pub struct Solver {
    levels: Vec<Level>,
    stages: Vec<Stage>,
    max_slices: usize,
    pub meter: Meter,
}

impl Solver {
    /// The quotient of heaps that all have a move, and the image of each.
    pub fn quotient(
        &mut self,
        heaps: Vec<Options>,
        max_slices: usize,
        budget: &Budget,
    ) -> Result<(Monoid, Vec<Element>), Unsolved> {
        if heaps.len() > MAX_HEAPS {
            return Err(Stop::Memory.into());
        }
        self.set_heaps(heaps);
        self.max_slices = max_slices;
        self.meter.renew(budget);
        // In misère play the empty sum is won.
        let mut lost = Set::NOTHING;
        for heap in 0..self.stages.len() {
            lost = match self.stages[heap].lost {
                Some(known) => known,
                None => self.complete(heap, &[], Answer { lost, reasons: Vec::new() })?.lost,
            };
            self.stages[heap].lost = Some(lost);
        }
        let shift = |set, heap| diagram::shift(&mut self.levels, set, heap, &mut self.meter);
        let generated = Monoid::generate(lost, self.stages.len(), shift)?;
        Ok(generated
            .with_outcomes(|set| Outcome::lost_if(diagram::has_empty_sum(&self.levels, set))))
    }

    fn set_heaps(&mut self, heaps: Vec<Options>) {
        let pairs = self.stages.iter().zip(&heaps);
        let unchanged = pairs.take_while(|(stage, options)| stage.options == **options).count();
        let sets =
            |levels: &[Level]| levels.iter().map(Level::set_count).sum::<usize>() as f64 + 1.0;
        self.meter.keep_only(sets(&self.levels[..unchanged]) / sets(&self.levels));
        self.levels.truncate(unchanged);
        self.stages.truncate(unchanged);
        for options in heaps.into_iter().skip(unchanged) {
            let (sources, answers) = Default::default();
            self.levels.push(Level::default());
            self.stages.push(Stage { options, sources, answers, lost: None });
        }
    }

    /// The lost sums of the first `heaps` heaps, if the sums in the ascending sets `won` are won.
    fn solve(&mut self, heaps: usize, won: &[Set]) -> Result<Answer, Unsolved> {
        let Some(last) = heaps.checked_sub(1) else {
            return Ok(if won.contains(&Set::EMPTY_SUM) {
                Answer { lost: Set::NOTHING, reasons: vec![Set::EMPTY_SUM] }
            } else {
                Answer { lost: Set::EMPTY_SUM, reasons: Vec::new() }
            });
        };
        let first = self.solve_slice(last, won, 0, &[])?;
        let first_slice = first.lost;
        if let Some(known) = self.recall(last, won, first_slice)? {
            return Ok(known);
        }
        let answer = self.complete(last, won, first)?;
        self.meter.keep(2 * ENTRY_BYTES + size_of_val(&answer.reasons[..]))?;
        self.stages[last].answers.entry(first_slice).or_default().push(answer.clone());
        Ok(answer)
    }

    /// The slice with `copies` of the last heap, in which the sums in `sources` are won as well.
    fn solve_slice(
        &mut self,
        last: usize,
        won: &[Set],
        copies: usize,
        sources: &[Set],
    ) -> Result<Answer, Unsolved> {
        self.meter.work(4 * (won.len() + sources.len()))?;
        let mut given = Vec::with_capacity(won.len() + sources.len());
        given.extend(won.iter().map(|&set| self.levels[last].slices(set).at(copies)));
        given.extend_from_slice(sources);
        given.sort_unstable();
        given.dedup();
        self.solve(last, &given)
    }

    /// An earlier answer that holds for these given sets too.
    fn recall(&mut self, last: usize, won: &[Set], first: Set) -> Result<Option<Answer>, Stop> {
        let answers = self.stages[last].answers.get(&first).map_or(&[][..], Vec::as_slice);
        self.meter.work(answers.len())?;
        'answers: for answer in answers {
            if !answer.reasons.iter().all(|reason| won.binary_search(reason).is_ok()) {
                continue;
            }
            for &set in won {
                let levels = &mut self.levels[..=last];
                if !diagram::are_disjoint(levels, answer.lost, set, &mut self.meter)? {
                    continue 'answers;
                }
            }
            return Ok(Some(answer.clone()));
        }
        Ok(None)
    }

    /// Finds the slices after the first, until they repeat.
    fn complete(&mut self, last: usize, won: &[Set], first: Answer) -> Result<Answer, Unsolved> {
        let cycles = won.iter().map(|&set| self.levels[last].slices(set).cycle());
        let given_cycle = cycles.fold(Cycle::CONSTANT, Cycle::join);
        let (mut slices, mut reasons) = (Vec::new(), Vec::new());
        let (mut slice, mut sources) = (first, Vec::new());
        loop {
            let own_reasons = slice.reasons.iter().filter(|reason| !sources.contains(*reason));
            for &reason in own_reasons {
                let explains =
                    |set: &Set| self.levels[last].slices(*set).at(slices.len()) == reason;
                if !reasons.iter().any(explains) {
                    reasons.extend(won.iter().copied().find(explains));
                }
            }
            slices.push(slice.lost);
            if let Some(start) = start_of_cycle(&slices, given_cycle) {
                let slices = Slices::new(slices, start);
                let lost = diagram::intern(&mut self.levels[..=last], slices, &mut self.meter)?;
                return Ok(Answer { lost, reasons });
            }
            if slices.len() >= self.max_slices {
                return Err(Unsolved::NoCycle);
            }
            sources = self.sources(last, slice.lost)?;
            slice = self.solve_slice(last, won, slices.len(), &sources)?;
        }
    }

    fn sources(&mut self, last: usize, slice: Set) -> Result<Vec<Set>, Stop> {
        let stage = &mut self.stages[last];
        if let Some(known) = stage.sources.get(&slice) {
            return Ok(known.clone());
        }
        let mut sources = Vec::new();
        for option in &stage.options {
            self.meter.work(option.len())?;
            let shift =
                |set, &heap| diagram::shift(&mut self.levels[..last], set, heap, &mut self.meter);
            sources.push(option.iter().try_fold(slice, shift)?);
        }
        sources.sort_unstable();
        sources.dedup();
        self.meter.keep(ENTRY_BYTES + size_of_val(&sources[..]))?;
        stage.sources.insert(slice, sources.clone());
        Ok(sources)
    }
}

/// The earlier slice that the next one must equal: it follows an equal slice, and the given sets
/// are at the same point of their cycle.
fn start_of_cycle(slices: &[Set], given: Cycle) -> Option<usize> {
    let earlier = (given.start.max(1)..=slices.len()).rev().step_by(given.length);
    earlier.skip(1).find(|&start| slices.last() == Some(&slices[start - 1]))
}
