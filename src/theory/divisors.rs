//! Primes and divisors of 64-bit numbers.

pub use machine_prime::is_prime;

/// Factors below this are found by trial division.
const SMALL: u64 = 1 << 10;

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The divisors of `n`, ascending. Those of 0 are taken to be those of 1.
pub fn divisors(n: u64) -> impl Iterator<Item = u64> {
    let mut divisors = vec![1];
    for equal in prime_factors(n).chunk_by(u64::eq) {
        let multiples =
            |&d: &u64| (0..=equal.len() as u32).map(move |times| d * equal[0].pow(times));
        divisors = divisors.iter().flat_map(multiples).collect();
    }
    divisors.sort_unstable();
    divisors.into_iter()
}

/// The primes whose product is `n`, ascending and with repeats. There are none for 0.
pub fn prime_factors(n: u64) -> Vec<u64> {
    let (mut primes, mut unsplit) = (Vec::new(), Vec::from_iter((n > 1).then_some(n)));
    while let Some(factor) = unsplit.pop() {
        if is_prime(factor) {
            primes.push(factor);
        } else {
            let divisor = proper_divisor(factor);
            unsplit.extend([divisor, factor / divisor]);
        }
    }
    primes.sort_unstable();
    primes
}

/// Some divisor of a composite number, other than 1 and the number. A large one is found by
/// J. M. Pollard's rho method ("A Monte Carlo method for factorization", BIT 15, 1975).
fn proper_divisor(n: u64) -> u64 {
    let rho = |shift: u64| {
        let next = |x: u64| ((u128::from(x).pow(2) + u128::from(shift)) % u128::from(n)) as u64;
        let (mut slow, mut fast, mut divisor) = (2, 2, 1);
        while divisor == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
            divisor = gcd(n, slow.abs_diff(fast));
        }
        (divisor < n).then_some(divisor)
    };
    let small = (2..SMALL).find(|&divisor| n.is_multiple_of(divisor));
    small.or_else(|| (1..).find_map(rho)).expect("some shift splits a composite number")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn is_plainly_prime(n: u64) -> bool {
        n > 1 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
    }

    #[test]
    fn small_numbers_agree_with_trial_division() {
        assert!((0..200_000).all(|n| is_prime(n) == is_plainly_prime(n)));
        for n in 1..2000_u64 {
            assert!(divisors(n).eq((1..=n).filter(|&divisor| n.is_multiple_of(divisor))), "{n}");
        }
    }

    #[test]
    fn hard_numbers_are_factored() {
        // The first is a strong pseudoprime to every prime base up to 31.
        for primes in [
            &[149_491, 747_451, 34_233_211][..],
            &[3_037_000_493, 3_037_000_493],
            &[1093, 1093, 3511, 3511],
            &[1031; 6],
            &[(1 << 61) - 1],
        ] {
            assert_eq!(prime_factors(primes.iter().product()), primes);
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_factors_of_a_product_are_prime(a in 1..1_u64 << 32, b in 1..1_u64 << 31) {
            let primes = prime_factors(a * b);
            prop_assert_eq!(primes.iter().product::<u64>(), a * b);
            prop_assert!(primes.into_iter().all(is_plainly_prime));
        }
    }
}
