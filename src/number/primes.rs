//! Prime numbers.

use super::Number;
use crate::diagnostic::Diagnostic;

const MOST_PRIMES: u64 = 2_000_000;
const LARGEST_PRIME: u64 = u64::MAX - 58;
/// As Miller–Rabin witnesses, these decide every 64-bit number.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The primes up to and including `last`, by a sieve of the odd numbers.
pub(super) fn primes_through(last: usize) -> impl Iterator<Item = usize> {
    let mut composite: Vec<bool> = vec![false; last.div_ceil(2)];
    for odd in (3..=last.isqrt()).step_by(2) {
        if !composite[odd / 2] {
            composite[odd * odd / 2..].iter_mut().step_by(odd).for_each(|mark| *mark = true);
        }
    }
    let odd_primes = (1..composite.len()).filter(move |&half| !composite[half]).map(|half| 2 * half + 1);
    (last >= 2).then_some(2).into_iter().chain(odd_primes)
}

fn multiply_modulo(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

fn passes_miller_rabin(candidate: u64, witness: u64) -> bool {
    let twos: u32 = (candidate - 1).trailing_zeros();
    let odd: u64 = (candidate - 1) >> twos;
    let mut power: u64 = 1;
    for place in (0..=odd.ilog2()).rev() {
        power = multiply_modulo(power, power, candidate);
        if (odd >> place) & 1 == 1 {
            power = multiply_modulo(power, witness, candidate);
        }
    }
    let squares = std::iter::successors(Some(power), |&last| Some(multiply_modulo(last, last, candidate)));
    power == 1 || squares.take(twos as usize).any(|square| square == candidate - 1)
}

fn is_prime(candidate: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| candidate.is_multiple_of(prime)) {
        return candidate == factor;
    }
    let witnesses: &[u64] = match candidate {
        1 => return false,
        ..1_681 => &[],
        1_681..4_759_123_141 => &[2, 7, 61],
        _ => &SMALL_PRIMES,
    };
    witnesses.iter().all(|&witness| passes_miller_rabin(candidate, witness))
}

impl Number {
    /// The first prime above `after`. Stays at the largest 64-bit prime, which stepping never reaches.
    pub fn next_prime(after: u64) -> u64 {
        (after.saturating_add(1)..LARGEST_PRIME)
            .find(|&candidate| is_prime(candidate))
            .unwrap_or(LARGEST_PRIME)
    }

    /// The first is 2.
    pub fn nth_prime(n: u64) -> Result<u64, Diagnostic> {
        let too_far = || Diagnostic::limit("primes can be looked up only as far as the 2,000,000th");
        if n == 0 {
            return Err(Diagnostic::error("primes are counted from 1").hint("`prime(1)` is 2"));
        }
        if n > MOST_PRIMES {
            return Err(too_far());
        }
        // From the sixth on, the nth prime is below n (ln n + ln ln n).
        let count: f64 = n.max(6) as f64;
        let bound: usize = (count * (count.ln() + count.ln().ln())) as usize + 1;
        primes_through(bound).nth(n as usize - 1).map(|prime| prime as u64).ok_or_else(too_far)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::shown;
    use super::*;

    #[test]
    fn stepping_agrees_with_the_sieve() {
        let mut last: u64 = 0;
        for prime in primes_through(100_000) {
            last = Number::next_prime(last);
            assert_eq!(last, prime as u64);
        }
        assert!(!is_prime(4_759_123_141) && !is_prime(3_825_123_056_546_413_051) && is_prime(LARGEST_PRIME));
    }

    #[test]
    fn primes_are_counted_from_one() {
        for (n, expected) in [(0, "error"), (1, "2"), (6, "13"), (10_000, "104729"), (u64::MAX, "limit")] {
            assert_eq!(shown(Number::nth_prime(n)), expected);
        }
    }
}
