//! Nim multiplication, which makes a field of the numbers below 2, 4, 16, 256, and so on to 2^64.
//!
//! If F is one of those Fermat powers, then F times a smaller number is the ordinary product, and F
//! times itself is F + F/2 (J. H. Conway, On Numbers and Games, chapter 6).

use std::iter::Product;
use std::ops::{Div, Mul};

use super::Nimber;

/// Half the bits of the least field that holds the number, which is at least 2.
fn half_width(number: u64) -> u32 {
    (number.ilog2() + 1).next_power_of_two() / 2
}

fn halves(number: u64, width: u32) -> (u64, u64) {
    (number >> width, number & ((1 << width) - 1))
}

fn product(a: u64, b: u64) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let width = half_width(a | b);
    let ((a_high, a_low), (b_high, b_low)) = (halves(a, width), halves(b, width));
    let (low, high) = (product(a_low, b_low), product(a_high, b_high));
    let crossed = product(a_low ^ a_high, b_low ^ b_high) ^ low;
    crossed << width | (low ^ product(high, 1 << (width - 1)))
}

/// A number times its conjugate lies in the next smaller field.
fn inverse(number: u64) -> u64 {
    if number < 2 {
        return number;
    }
    let conjugate = number ^ number >> half_width(number);
    product(conjugate, inverse(product(number, conjugate)))
}

impl Nimber {
    /// The nim quotient; `None` if the divisor is 0.
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        (divisor != Self::ZERO).then(|| self * Self(inverse(divisor.0)))
    }
}

/// The nim product.
///
/// ```
/// use nimbase::Nimber;
///
/// assert_eq!(Nimber(24) * Nimber(17), Nimber(128));
/// assert_eq!(Nimber(128) / Nimber(17), Nimber(24));
/// ```
impl Mul for Nimber {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(product(self.0, other.0))
    }
}

/// The nim quotient. Like that of integers, it panics if the divisor is 0.
impl Div for Nimber {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        self.checked_div(divisor).expect("a nimber cannot be divided by 0")
    }
}

impl Product for Nimber {
    fn product<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self(1), Mul::mul)
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_product_follows_its_definition() {
        let mut table = [[Nimber::ZERO; 24]; 24];
        for (a, b) in iproduct!(0..24, 0..24) {
            let options =
                iproduct!(0..a, 0..b).map(|(x, y)| table[x][b] + table[a][y] + table[x][y]);
            table[a][b] = Nimber::mex(options);
            assert_eq!(Nimber(a as u64) * Nimber(b as u64), table[a][b]);
        }
        for fermat in [1 << 8, 1 << 16, 1 << 32] {
            assert_eq!(Nimber(fermat) * Nimber(fermat), Nimber(fermat / 2 * 3));
            assert_eq!(Nimber(fermat) * Nimber(fermat - 1), Nimber(fermat * (fermat - 1)));
        }
        assert_eq!(Nimber(5).checked_div(Nimber::ZERO), None);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_nimbers_form_a_field(numbers: [u64; 3], shift in 0..64_u32) {
            let [a, b, c] = numbers.map(|number: u64| Nimber((number >> shift).max(1)));
            prop_assert_eq!(a * (b + c), a * b + c * a);
            prop_assert_eq!([a, b, c].into_iter().product::<Nimber>(), a * (b * c));
            prop_assert_eq!(a * b / b, a);
        }
    }
}
