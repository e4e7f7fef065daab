//! Turnips, by the digits of base 3. Here places count from 0, so coin n is at place n - 1.
//!
//! A place has the k-th odious number as its value if its last digit 2 is the k-th from the right.
//! The places x > y > z of a move have z + x = 2y, which is solved digit by digit.

use std::iter::from_fn;

use itertools::{Itertools, iproduct};

use super::law::odious;
use super::turns::turnip;
use super::{Coin, CoinSets};
use crate::theory::Nimber;

/// 3^40 is past every coin.
const DIGITS: u32 = 40;

/// Which digit is the last 2, counted from 0 at the right; `None` if there is no 2.
type LastTwo = Option<u32>;

fn digit(place: u64, index: u32) -> u64 {
    place / 3_u64.pow(index) % 3
}

fn value_of(last_two: LastTwo) -> Nimber {
    last_two.map_or(Nimber::ZERO, |index| odious(index.into()))
}

/// Each three places are worth a, a and 1.
pub fn up_to(last: Coin) -> Nimber {
    let unpaired = (last % 3 == 1).then(|| (0..DIGITS).find(|&index| digit(last - 1, index) == 2));
    Nimber(last / 3 % 2) + value_of(unpaired.flatten())
}

/// How many places below this one have no digit 2.
fn without_two_below(end: u64) -> u64 {
    let mut count = 0;
    for index in (0..DIGITS).rev() {
        count += digit(end, index) << index;
        if digit(end, index) == 2 {
            break;
        }
    }
    count
}

pub fn histogram(last: Coin) -> Vec<(Nimber, u64)> {
    let count = |index| {
        let unit = 3_u64.pow(index);
        ((last / unit / 3) << index)
            + without_two_below((last % (3 * unit)).saturating_sub(2 * unit))
    };
    let with_two = (0..DIGITS).map(|index| (value_of(Some(index)), count(index)));
    [(Nimber::ZERO, without_two_below(last))].into_iter().chain(with_two).collect()
}

/// Some of the carries -1, 0 and 1, as bits 0, 1 and 2.
type Carries = u8;
const NO_CARRY: Carries = 0b010;

/// One choice of the last 2 in y and in z.
struct Shape {
    last_twos: [LastTwo; 2],
    /// For each digit, the carries into it that the lower digits can give.
    carries: Vec<Carries>,
}

impl Shape {
    /// `None` if no y and z of this shape go with x.
    fn new(x: &[u64], last_twos: [LastTwo; 2]) -> Option<Self> {
        let mut shape = Self { last_twos, carries: vec![NO_CARRY] };
        for index in 0..x.len() {
            let steps = (0..3).flat_map(|y| shape.steps(x, index, y));
            let carries = steps.fold(0, |all, (_, out)| all | out);
            shape.carries.push(Some(carries).filter(|&carries| carries != 0)?);
        }
        Some(shape)
    }

    /// The carries into and out of a digit that go with this digit of y.
    fn steps(&self, x: &[u64], index: usize, y: u64) -> impl Iterator<Item = (Carries, Carries)> {
        let fits = move |digit: u64, last_two: LastTwo| match last_two {
            Some(last) if index as u32 >= last => digit == 2 || index as u32 > last,
            _ => digit < 2,
        };
        iproduct!(0..3, 0..3).filter_map(move |(z, carry)| {
            // The carries are raised by 1, and so the sum is by 3.
            let sum = (z + x[index] + carry + 2).checked_sub(2 * y)?;
            let is_possible = sum.is_multiple_of(3) && self.carries[index] >> carry & 1 == 1;
            (is_possible && fits(y, self.last_twos[0]) && fits(z, self.last_twos[1]))
                .then(|| (1 << carry, 1 << (sum / 3)))
        })
    }
}

/// The moves that end at the head, and whose other two coins are worth `rest` together.
pub fn moves(head: Coin, rest: Nimber) -> CoinSets<'static> {
    let length = head.ilog(3) + 1;
    let x = (0..length).map(|index| digit(head - 1, index)).collect_vec();
    let last_twos = (0..length).map(Some).chain([None]);
    let pairs =
        iproduct!(last_twos.clone(), last_twos).filter(|&(y, z)| value_of(y) + value_of(z) == rest);
    let shapes = pairs.filter_map(|(y, z)| Shape::new(&x, [y, z])).collect_vec();
    // The high digits of y, how many are still open, and for each shape the carries out of those.
    let mut stack = vec![(0, x.len(), vec![NO_CARRY; shapes.len()])];
    let middles = from_fn(move || {
        loop {
            let (high, open, carries) = stack.pop()?;
            let Some(index) = open.checked_sub(1) else { return Some(high + 1) };
            for y in (0..3).rev() {
                let into = |(shape, wanted): (&Shape, &Carries)| {
                    let steps = shape.steps(&x, index, y).filter(|(_, out)| out & wanted != 0);
                    steps.fold(0, |all, (into, _)| all | into)
                };
                let carries = shapes.iter().zip(&carries).map(into).collect_vec();
                if carries.iter().any(|&carries| carries != 0) {
                    stack.push((3 * high + y, index, carries));
                }
            }
        }
    });
    Box::new(
        middles.take_while(move |&middle| middle < head).map(move |middle| turnip(middle, head)),
    )
}
