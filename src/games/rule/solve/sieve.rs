//! Primes, divisors and digits in bulk. Small numbers are factored by a table of least factors.

use std::sync::OnceLock;

use crate::games::rule::language::Listing;
use crate::theory::divisors::is_prime;

/// A small table serves until the numbers outgrow it, so that a short job does not wait.
const SIZES: [usize; 3] = [1 << 14, 1 << 18, 1 << 21];
static SIEVES: [OnceLock<Sieve>; 3] = [const { OnceLock::new() }; 3];

/// The least prime factor of each composite number, and 0 for a prime.
pub struct Sieve(Vec<u16>);

impl Sieve {
    /// One that holds this number, or else the largest.
    pub fn reaching(number: i64) -> &'static Self {
        let tier = SIZES.partition_point(|&size| size as i64 <= number).min(SIZES.len() - 1);
        SIEVES[tier].get_or_init(|| Self::new(SIZES[tier]))
    }

    fn new(size: usize) -> Self {
        let mut least = vec![0; size];
        for prime in (2..=size.isqrt()).rev().filter(|&number| is_prime(number as u64)) {
            least.iter_mut().skip(prime * prime).step_by(prime).for_each(|it| *it = prime as u16);
        }
        Self(least)
    }

    #[inline]
    pub fn is_prime(&self, number: i64) -> bool {
        match self.0.get(number.max(0) as usize) {
            Some(&least) => (least == 0) & (number > 1),
            None => is_prime(number as u64),
        }
    }

    /// Appends the items of a listing, in any order. It gives `None` if that is undefined.
    pub fn list(&self, listing: Listing, number: i64, items: &mut Vec<i64>) -> Option<()> {
        if listing == Listing::Digits && number > 0 {
            let rests =
                std::iter::successors(Some(number), |&rest| (rest > 9).then_some(rest / 10));
            items.extend(rests.map(|rest| rest % 10));
            return Some(());
        }
        if !(1..self.0.len() as i64).contains(&number) {
            items.extend(listing.items(number).ok()?);
            return Some(());
        }
        let (start, mut rest, mut previous, mut multiplied) = (items.len(), number as u32, 1, 0);
        items.extend((listing == Listing::Divisors).then_some(1));
        while rest > 1 {
            let prime = match self.0[rest as usize] {
                0 => rest,
                least => least.into(),
            };
            if listing == Listing::Divisors {
                // A repeated prime multiplies only the divisors that it added last.
                multiplied = if prime == previous { multiplied } else { items.len() - start };
                for index in items.len() - multiplied..items.len() {
                    items.push(items[index] * i64::from(prime));
                }
            } else if prime != previous {
                items.push(prime.into());
            }
            (rest, previous) = (rest / prime, prime);
        }
        Some(())
    }
}
