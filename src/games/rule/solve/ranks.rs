//! The ranks of a column of states.

use std::borrow::Cow;

use super::column::Column;
use crate::games::rule::shape::{Rank, Shape};

/// `state` has a column for each number, and none of them is negative.
pub fn append_ranks(shape: Shape, state: &[Column], rows: usize, ranks: &mut Vec<Rank>) {
    let for_shape = [
        append::<1>,
        append::<2>,
        append::<3>,
        append::<4>,
        append::<5>,
        append::<6>,
        append::<7>,
        append::<8>,
    ][shape.numbers() - 1];
    for_shape(shape, state, rows, ranks);
}

/// With the count of numbers as a constant, the sorting and the ranking have no loops or branches.
fn append<const N: usize>(shape: Shape, state: &[Column], rows: usize, ranks: &mut Vec<Rank>) {
    let columns: [Cow<'_, [i64]>; N] = std::array::from_fn(|at| state[at].numbers(rows));
    if N == 1 && state[0].bounds().high <= i32::MAX.into() {
        return ranks.extend(columns[0].iter().map(|&heap| heap as Rank));
    }
    if let [a, b] = &columns[..]
        && state.iter().all(|column| column.bounds().high <= i16::MAX.into())
    {
        // Every processor can compare and multiply vectors of numbers as short as these.
        let pairs = a.iter().zip(&b[..]).map(|(&a, &b)| (a as i16, b as i16));
        let square = |number: i16| i32::from(number) * i32::from(number);
        if shape.is_unordered() {
            ranks.extend(pairs.map(|(a, b)| {
                ((square(a.max(b)) + i32::from(a.max(b))) / 2 + i32::from(a.min(b))) as Rank
            }));
        } else {
            ranks.extend(pairs.map(|(a, b)| {
                (square(a.max(b)) + i32::from(a) + i32::from(if a < b { 0 } else { b })) as Rank
            }));
        }
        return;
    }
    let columns = columns.each_ref().map(|column| &column[..rows]);
    let numbers = (0..rows).map(move |row| std::array::from_fn::<_, N, _>(|at| columns[at][row]));
    if shape.is_unordered() {
        ranks.extend(numbers.map(move |numbers| shape.rank(&sorted(numbers))));
    } else {
        ranks.extend(numbers.map(move |numbers| shape.rank(&numbers)));
    }
}

#[inline(always)]
fn sorted<const N: usize>(mut numbers: [i64; N]) -> [i64; N] {
    for end in 1..N {
        for at in (0..end).rev() {
            let (a, b) = (numbers[at], numbers[at + 1]);
            (numbers[at], numbers[at + 1]) = (a.min(b), a.max(b));
        }
    }
    numbers
}
