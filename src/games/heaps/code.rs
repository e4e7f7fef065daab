//! Codes of take-and-break games, with hexadecimal or generalised digits.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Counts, GeneralDigit, Sizes};
use crate::base::text::joined;
use crate::theory::Heap;
use crate::theory::divisors::gcd;

/// One digit of a code. Bit k says that a move may leave k non-empty heaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digit(pub u8);

impl Digit {
    pub const NONE: Self = Self(0);
    /// Take, leaving one heap or none.
    pub const TAKE: Self = Self(3);
    /// Leave two heaps.
    pub const SPLIT: Self = Self(4);

    pub fn leaves(self, heaps: usize) -> bool {
        self.0 >> heaps & 1 == 1
    }
}

/// A kind of digit. Its default allows no move.
pub trait CodeDigit: Copy + Default + Eq + Hash + fmt::Display + Into<GeneralDigit> {}

impl CodeDigit for Digit {}
impl CodeDigit for GeneralDigit {}

/// A take-and-break code. The digit at place k says what may be left after taking k counters.
#[derive(Clone, Debug)]
pub struct Code<D = Digit> {
    /// From place 0, before the point.
    fixed: Vec<D>,
    /// Repeats for ever after the fixed digits.
    cycle: Vec<D>,
    name: Option<&'static str>,
}

impl<D: CodeDigit> Code<D> {
    /// The shortest spelling of the code, so that equal games compare equal.
    pub fn new(whole: D, fraction: &[D], cycle: &[D]) -> Self {
        let mut cycle = if cycle.is_empty() { vec![D::default()] } else { cycle.to_vec() };
        let repeats = |unit: &usize| cycle.chunks(*unit).all(|chunk| chunk == &cycle[..*unit]);
        cycle.truncate((1..cycle.len()).find(repeats).unwrap_or(cycle.len()));
        let backwards = fraction.iter().rev().zip(cycle.iter().rev().cycle());
        let absorbed = backwards.take_while(|(fixed, repeating)| fixed == repeating).count();
        let turns = absorbed % cycle.len();
        cycle.rotate_right(turns);
        if cycle == [D::default()] {
            cycle.clear();
        }
        let fixed = [&[whole], &fraction[..fraction.len() - absorbed]].concat();
        Self { fixed, cycle, name: None }
    }

    /// The same code, shown by a name.
    pub fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    pub fn fixed(&self) -> &[D] {
        &self.fixed
    }

    pub fn cycle(&self) -> &[D] {
        &self.cycle
    }

    /// Everything that some move may leave.
    pub fn any_digit(&self) -> GeneralDigit {
        let digits = self.fixed.iter().chain(&self.cycle);
        digits.fold(GeneralDigit::default(), |any, &digit| any | digit.into())
    }

    /// The same code, with its digits in their general form.
    pub fn generalised(&self) -> Code<GeneralDigit> {
        let general = |digits: &[D]| digits.iter().map(|&digit| digit.into()).collect();
        Code { fixed: general(&self.fixed), cycle: general(&self.cycle), name: self.name }
    }

    pub fn digit(&self, take: u64) -> D {
        match take.checked_sub(self.fixed.len() as u64) {
            None => self.fixed[take as usize],
            Some(past) => past
                .checked_rem(self.cycle.len() as u64)
                .map_or(D::default(), |place| self.cycle[place as usize]),
        }
    }

    /// The numbers that can be taken from `heap`, ascending, each with its digit.
    pub fn takes(&self, heap: Heap) -> impl Iterator<Item = (u64, D)> + '_ {
        let start = self.fixed.len() as u64;
        // If the cycle can only take the whole heap, there is no need to walk up to it.
        let only_whole = !(start..).zip(&self.cycle).any(|(take, &digit)| {
            digit != D::default()
                && can_leave_counters(digit.into(), heap.0.abs_diff(take), self.cycle.len() as u64)
        });
        let first = if only_whole { start.max(heap.0) } else { start };
        let takes = (0..start.min(heap.0 + 1)).chain(first..=heap.0);
        takes.map(|take| (take, self.digit(take))).filter(|(_, digit)| *digit != D::default())
    }

    pub fn in_words(&self) -> String {
        let mut clauses = Vec::new();
        let mut take = 0;
        let runs = self.fixed[..1].chunks(1).chain(self.fixed[1..].chunk_by(D::eq));
        // A long run of equal digits is told as one range.
        for run in runs.flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 })) {
            let left = run[0].into().in_words();
            match (take, run.len()) {
                _ if run[0] == D::default() => {}
                (0, _) => clauses.push(format!("split a heap into {left}")),
                (_, 1) => clauses.push(format!("take {take} and leave {left}")),
                (_, length) => {
                    clauses.push(format!("take {take} to {} and leave {left}", take + length - 1));
                }
            }
            take += run.len();
        }
        for (take, &digit) in (take..).zip(&self.cycle).filter(|(_, digit)| **digit != D::default())
        {
            let takes = joined([0, 1, 2].map(|round| take + round * self.cycle.len()), ", ");
            clauses.push(format!("take {takes}, ... and leave {}", digit.into().in_words()));
        }
        if clauses.is_empty() { "no move is allowed".into() } else { clauses.join("; or ") }
    }
}

/// Whether a digit allows some large number of counters to be left that is `rest` modulo `step`.
fn can_leave_counters(digit: GeneralDigit, rest: u64, step: u64) -> bool {
    let divides_some = |count| digit.equal.contains(count) && rest.is_multiple_of(gcd(count, step));
    digit.leaves(1)
        || digit.distinct.least_above(1).is_some()
        || digit.equal.is_endless()
        || (2..digit.equal.settled_from()).any(divides_some)
}

impl Code {
    /// The most heaps that one move can leave, and at least 1.
    pub fn most_heaps_left(&self) -> usize {
        let any = self.any_digit();
        (2..=3).rfind(|&heaps| any.leaves(heaps)).unwrap_or(1)
    }

    /// Whether every move takes neighbouring pins out of a row, and some can split it.
    pub fn is_row_game(&self) -> bool {
        self.fixed[0] == Digit::NONE && self.most_heaps_left() == 2
    }
}

impl Code<GeneralDigit> {
    /// Grundy's game, `4!.0`.
    pub fn grundy() -> Self {
        Self::new(GeneralDigit::new(Counts::exactly(2), Sizes::Distinct), &[], &[])
    }

    /// The same code in hexadecimal digits, if they can say it.
    pub fn ordinary(&self) -> Option<Code> {
        let ordinary = |digits: &[GeneralDigit]| -> Option<Vec<Digit>> {
            digits.iter().map(|digit| digit.ordinary()).collect()
        };
        Some(Code { fixed: ordinary(&self.fixed)?, cycle: ordinary(&self.cycle)?, name: self.name })
    }
}

impl<D: CodeDigit> PartialEq for Code<D> {
    fn eq(&self, other: &Self) -> bool {
        (&self.fixed, &self.cycle) == (&other.fixed, &other.cycle)
    }
}

impl<D: CodeDigit> Eq for Code<D> {}

/// Hashes the ends only, so that looking up each heap that a move leaves does not walk a long code.
impl<D: CodeDigit> Hash for Code<D> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for digits in [&self.fixed, &self.cycle] {
            (digits.len(), &digits[..digits.len().min(8)], digits.last()).hash(state);
        }
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}", self.0)
    }
}

impl<D: CodeDigit> fmt::Display for Code<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.fixed[0], joined(&self.fixed[1..], ""))?;
        match (self.fixed.len(), self.cycle.len()) {
            (1, 0) => f.write_str("0"),
            (_, 0) => Ok(()),
            _ => write!(f, "[{}]", joined(&self.cycle, "")),
        }
    }
}
