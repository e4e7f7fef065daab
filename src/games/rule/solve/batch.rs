//! The moves of many states at once, as ranks.
//!
//! Moves do not depend on values, so they can be made ahead, on any thread. Each step of a clause
//! runs over a block of bindings. A block spans states, so few moves cost as little as many.

use std::ops::Range;

use super::block::{Block, Halt};
use super::column::{Bounds, Column, Row, rows_where};
use super::memo::{UNKNOWN, Value};
use super::plan::Match;
use super::ranks::append_ranks;
use super::sieve::Sieve;
use crate::base::budget::{Budget, Stop};
use crate::games::rule::language::{Binary, Clause, Comparison, Program, Sequence, Step};
use crate::games::rule::shape::{Rank, Shape};

/// The rows of a block. A few columns of this length fit in the fastest cache.
const BLOCK: usize = 1024;
/// A loop of this length gets blocks of its own, in which the outer variables are single numbers.
const LONG_LOOP: i64 = 96;
/// A row of a block costs about this part of a step of the plain evaluator.
const ROWS_A_STEP: usize = 8;

pub struct Batch {
    pub ranks: Range<Rank>,
    /// `None` if the plain evaluator must decide, because something may be undefined or the moves
    /// are too many.
    pub lists: Option<Vec<MoveList>>,
    /// The rows that it took to make.
    pub work: usize,
}

/// The moves that one match of one clause gives.
#[derive(Default)]
pub struct MoveList {
    /// Where each state's moves start, and where the last state's end.
    starts: Vec<u32>,
    /// For each part of the result, its rank in each move.
    parts: Vec<Vec<Rank>>,
    count: usize,
}

impl MoveList {
    fn reset(&mut self, states: usize, parts: usize) {
        self.starts.clear();
        self.starts.resize(states + 1, 0);
        self.parts.resize(parts, Vec::new());
        self.parts.iter_mut().for_each(Vec::clear);
        self.count = 0;
    }

    /// The starts and the ranks, if each move leaves one state.
    pub fn simple(&self) -> Option<(&[u32], &[Rank])> {
        let [only] = &self.parts[..] else { return None };
        Some((&self.starts, only))
    }

    #[inline(always)]
    fn moves_of(&self, state: usize) -> Range<usize> {
        self.starts[state] as usize..self.starts[state + 1] as usize
    }

    /// The ranks of all that a state's moves leave.
    pub fn targets(&self, state: usize) -> impl Iterator<Item = Rank> {
        self.parts.iter().flat_map(move |part| &part[self.moves_of(state)]).copied()
    }

    /// Visits the value of each of a state's options, and gives the OR of all that it has read.
    #[inline(always)]
    pub fn visit(&self, state: usize, values: &[Value], mut visit: impl FnMut(Value)) -> Value {
        let (moves, mut all_bits) = (self.moves_of(state), 0);
        let mut value = |rank: Rank| {
            let value = values.get(rank as usize).copied().unwrap_or(UNKNOWN);
            all_bits |= value;
            value
        };
        match &self.parts[..] {
            [only] => only[moves].iter().for_each(|&rank| visit(value(rank))),
            [one, other] => {
                let pairs = one[moves.clone()].iter().zip(&other[moves]);
                pairs.for_each(|(&one, &other)| visit(value(one) ^ value(other)));
            }
            parts => {
                moves.for_each(|at| visit(parts.iter().fold(0, |sum, part| sum ^ value(part[at]))))
            }
        }
        all_bits
    }
}

impl Batch {
    /// It holds at most about `room` ranks. It reuses the memory of a batch that has been solved.
    pub fn new(
        program: &Program,
        matches: &[Match],
        ranks: Range<Rank>,
        spent: Option<Self>,
        room: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (shape, rows) = (program.shape, ranks.len());
        let states = if matches.is_empty() { Vec::new() } else { states(shape, ranks.clone()) };
        let owners = Column::counting(0, rows);
        let mut meter = Meter { budget, unchecked: 0, rows, room };
        let mut spare = spent.and_then(|spent| spent.lists).into_iter().flatten();
        let list = |found: &Match| {
            let clause = &program.clauses[found.clause];
            let mut list = spare.next().unwrap_or_default();
            list.reset(rows, clause.result.len() / shape.numbers());
            let variables = found.order.iter().map(|&place| states[place].clone()).collect();
            let block = Block { rows, owners: owners.clone(), variables };
            Generator { shape, clause, live: &found.live, list, meter: &mut meter }.list(block)
        };
        let lists = match matches.iter().map(list).collect() {
            Ok(lists) => Some(lists),
            Err(Halt::Unsure) => None,
            Err(Halt::Stopped(stop)) => return Err(stop),
        };
        Ok(Self { ranks, lists, work: meter.rows })
    }
}

/// A column for each number of the states.
fn states(shape: Shape, ranks: Range<Rank>) -> Vec<Column> {
    if shape.numbers() == 1 {
        return vec![Column::counting(ranks.start.into(), ranks.len())];
    }
    let mut state = shape.unrank(ranks.start);
    let mut columns = vec![vec![0; ranks.len()]; shape.numbers()];
    for row in 0..ranks.len() {
        columns.iter_mut().zip(&state).for_each(|(column, &number)| column[row] = number);
        shape.advance(&mut state);
    }
    columns.into_iter().map(Column::measured).collect()
}

struct Meter<'a> {
    budget: &'a Budget,
    unchecked: usize,
    rows: usize,
    /// How many more ranks may be stored.
    room: usize,
}

impl Meter<'_> {
    fn count(&mut self, rows: usize) -> Result<(), Halt> {
        self.rows += rows;
        self.unchecked += 4 + rows / ROWS_A_STEP;
        self.budget.check_if_due(&mut self.unchecked).map_err(Halt::Stopped)
    }
}

/// The items of short loops that wait to fill a block, each with the row that it belongs to.
#[derive(Default)]
struct Pending {
    parents: Vec<Row>,
    items: Vec<i64>,
}

struct Generator<'a, 'b> {
    shape: Shape,
    clause: &'a Clause,
    live: &'a [u32],
    list: MoveList,
    meter: &'a mut Meter<'b>,
}

impl Generator<'_, '_> {
    fn list(mut self, block: Block) -> Result<MoveList, Halt> {
        let matches = |block: Block, &(variable, number): &(usize, i64)| {
            let mask = block.variables[variable].compare(
                Comparison::Equal,
                &Column::Same(number),
                block.rows,
            );
            block.filter(&mask, u32::MAX)
        };
        if let Some(block) = self.clause.required.iter().try_fold(block, matches) {
            self.run(0, block)?;
        }
        // A state without moves ends where the one before it does.
        let mut end = 0;
        for start in &mut self.list.starts {
            end = end.max(*start);
            *start = end;
        }
        Ok(self.list)
    }

    fn run(&mut self, first: usize, mut block: Block) -> Result<(), Halt> {
        for (step, kind) in self.clause.steps.iter().enumerate().skip(first) {
            self.meter.count(block.rows * self.clause.weight)?;
            let condition = match kind {
                Step::For(_, sequence) => return self.expand(step, &block, sequence),
                Step::If(condition) => condition,
            };
            let mask = block.mask(condition)?;
            let Some(passed) = block.filter(&mask, self.live[step]) else { return Ok(()) };
            block = passed;
        }
        self.meter.count(block.rows * self.clause.weight)?;
        self.emit(block)
    }

    /// Runs the later steps for each item of each row's sequence.
    fn expand(&mut self, step: usize, block: &Block, sequence: &Sequence) -> Result<(), Halt> {
        let mut pending = Pending::default();
        match sequence {
            Sequence::Range(low, high) => {
                let (low, high) = (block.value(low)?, block.value(high)?);
                if let (&Column::Same(low), &Column::Same(high)) = (&low, &high)
                    && (0..LONG_LOOP).contains(&high.saturating_sub(low))
                {
                    return self.run_list(
                        step,
                        block,
                        &Vec::from_iter((low..=high).map(Column::Same)),
                    );
                }
                let bounds = Some(Bounds { low: low.bounds().low, high: high.bounds().high });
                for row in 0..block.rows {
                    let (low, high) = (low.at(row), high.at(row));
                    let last = high.saturating_sub(low);
                    if last >= LONG_LOOP {
                        self.flush(step, block, &mut pending, bounds)?;
                        self.run_long_loop(step, block, row, Bounds { low, high })?;
                    } else if last >= 0 {
                        pending
                            .items
                            .extend((0..last as usize + 1).map(|at| low.wrapping_add(at as i64)));
                        self.end_row(step, block, row, &mut pending, bounds)?;
                    }
                }
                self.flush(step, block, &mut pending, bounds)
            }
            Sequence::List(items) => self.run_list(step, block, &block.values(items)?),
            Sequence::Of(listing, number) => {
                let number = block.value(number)?;
                let sieve = Sieve::reaching(number.bounds().high);
                for row in 0..block.rows {
                    // Factoring a large number takes long.
                    self.meter.count(if number.at(row) > i32::MAX.into() { 1 << 15 } else { 0 })?;
                    sieve.list(*listing, number.at(row), &mut pending.items).ok_or(Halt::Unsure)?;
                    self.end_row(step, block, row, &mut pending, None)?;
                }
                self.flush(step, block, &mut pending, None)
            }
        }
    }

    /// Every row has the same number of items, so each item is written with a fixed stride.
    fn run_list(&mut self, step: usize, block: &Block, items: &[Column]) -> Result<(), Halt> {
        let ends: Vec<i64> =
            items.iter().flat_map(|it| [it.bounds().low, it.bounds().high]).collect();
        let (bounds, stride, together) =
            (Bounds::of(&ends), items.len(), BLOCK.div_ceil(items.len()));
        for first in (0..block.rows).step_by(together) {
            let rows = first..block.rows.min(first + together);
            let count = rows.len() * stride;
            let spread = |numbers: &mut [i64], offset: usize, column: &Column| {
                let slots = numbers.chunks_exact_mut(stride).map(|items| &mut items[offset]);
                match column {
                    Column::Same(number) => slots.for_each(|slot| *slot = *number),
                    Column::Each(from, _) => {
                        slots.zip(&from[rows.clone()]).for_each(|(slot, from)| *slot = *from)
                    }
                }
            };
            let mut inner = block.derive(count, self.live[step], |column| {
                let Column::Each(_, bounds) = column else { return column.clone() };
                let mut numbers = vec![0; count];
                (0..stride).for_each(|offset| spread(&mut numbers, offset, column));
                Column::each(numbers, *bounds)
            });
            let mut numbers = vec![0; count];
            items.iter().enumerate().for_each(|(offset, item)| spread(&mut numbers, offset, item));
            inner.variables.push(Column::each(numbers, bounds));
            self.run(step + 1, inner)?;
        }
        Ok(())
    }

    fn run_long_loop(
        &mut self,
        step: usize,
        block: &Block,
        row: usize,
        items: Bounds,
    ) -> Result<(), Halt> {
        for start in (items.low..=items.high).step_by(BLOCK) {
            let rows = items.high.saturating_sub(start).min(BLOCK as i64 - 1) as usize + 1;
            let mut inner =
                block.derive(rows, self.live[step], |column| Column::Same(column.at(row)));
            inner.variables.push(Column::counting(start, rows));
            self.run(step + 1, inner)?;
        }
        Ok(())
    }

    #[inline]
    fn end_row(
        &mut self,
        step: usize,
        block: &Block,
        row: usize,
        pending: &mut Pending,
        bounds: Option<Bounds>,
    ) -> Result<(), Halt> {
        pending.parents.resize(pending.items.len(), row as Row);
        if pending.items.len() < BLOCK { Ok(()) } else { self.flush(step, block, pending, bounds) }
    }

    fn flush(
        &mut self,
        step: usize,
        block: &Block,
        pending: &mut Pending,
        bounds: Option<Bounds>,
    ) -> Result<(), Halt> {
        if pending.items.is_empty() {
            return Ok(());
        }
        let mut inner = block.take(&pending.parents, self.live[step]);
        let bounds = bounds.unwrap_or_else(|| Bounds::of(&pending.items));
        inner.variables.push(Column::each(pending.items.clone(), bounds));
        pending.parents.clear();
        pending.items.clear();
        self.run(step + 1, inner)
    }

    /// Adds the results that have no negative number to the list.
    fn emit(&mut self, block: Block) -> Result<(), Halt> {
        let mut results = Block { variables: block.values(&self.clause.result)?, ..block };
        let doubtful = results.variables.iter().filter(|column| column.has_negative()).cloned();
        if let Some(least) = doubtful.reduce(|a, b| a.binary(Binary::Min, &b).unwrap_or(a)) {
            let rows =
                rows_where(&least.compare(Comparison::Less, &Column::Same(0), results.rows), false);
            let variables = results.variables.iter().map(|column| column.take(&rows)).collect();
            results = Block { rows: rows.len(), owners: results.owners.take(&rows), variables };
        }
        let (list, rows) = (&mut self.list, results.rows);
        self.meter.room =
            self.meter.room.checked_sub(rows * list.parts.len().max(1)).ok_or(Halt::Unsure)?;
        match &results.owners {
            Column::Same(owner) => list.starts[*owner as usize + 1] = (list.count + rows) as u32,
            Column::Each(owners, _) => {
                let starts = &mut list.starts[1..];
                (list.count as u32 + 1..)
                    .zip(&owners[..])
                    .for_each(|(end, &owner)| starts[owner as usize] = end);
            }
        }
        list.count += rows;
        for (state, ranks) in results.variables.chunks(self.shape.numbers()).zip(&mut list.parts) {
            append_ranks(self.shape, state, rows, ranks);
        }
        Ok(())
    }
}
