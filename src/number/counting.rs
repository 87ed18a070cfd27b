//! Functions of whole numbers: common divisors, factorials, binomials and Fibonacci numbers.

use super::primes::primes_through;
use super::{MAX_BITS, Number, too_many_digits};
use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::UBig;
use std::f64::consts::{LN_2, TAU};

type Outcome = Result<Number, Diagnostic>;

/// The last arguments whose results have at most a million digits.
const LAST_FACTORIAL: usize = 205_022;
const LAST_FIBONACCI: usize = 4_784_973;
/// About 200,000 digits. The time to find a common divisor grows with the square of the length.
const MOST_GCD_BITS: usize = 664_400;

fn whole_size(number: &Number, function: &str) -> Result<UBig, Diagnostic> {
    number.integer().map(UnsignedAbs::unsigned_abs).ok_or_else(|| {
        Diagnostic::error(format!("`{function}` takes only whole numbers"))
            .hint("use `round` or `floor` first")
    })
}

fn natural(number: &Number, function: &str) -> Result<UBig, Diagnostic> {
    if number.is_negative() {
        return Err(Diagnostic::error(format!("`{function}` cannot take a negative number")));
    }
    whole_size(number, function)
}

fn at_most(value: &UBig, last: usize) -> Result<usize, Diagnostic> {
    usize::try_from(value).ok().filter(|&value| value <= last).ok_or_else(too_many_digits)
}

fn common_divisor(mut a: UBig, mut b: UBig) -> Result<UBig, Diagnostic> {
    // A few of Euclid's steps settle long numbers that are simply related.
    for _ in 0..8 {
        if a.is_zero() || b.is_zero() {
            return Ok(a + b);
        }
        if a.bit_len().min(b.bit_len()) <= MOST_GCD_BITS {
            return Ok(a.gcd(b));
        }
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    Err(Diagnostic::limit("finding a common divisor stops at numbers of 200,000 digits"))
}

/// Multiplies halves, so that the long multiplications are few and balanced.
fn product(positions: std::ops::Range<usize>, factor: &impl Fn(usize) -> UBig) -> UBig {
    if positions.len() <= 16 {
        return positions.map(factor).product();
    }
    let middle: usize = positions.start + positions.len() / 2;
    product(positions.start..middle, factor) * product(middle..positions.end, factor)
}

fn factorial(n: usize) -> UBig {
    product(1..n + 1, &UBig::from)
}

/// The bits in a binomial, by Stirling's formula, for `k` from 1 to half of `n`.
fn binomial_bits(n: &UBig, k: usize) -> f64 {
    let dropped: usize = n.bit_len().saturating_sub(100);
    let (leading, k): (f64, f64) = ((n >> dropped).to_f64().value(), k as f64);
    let share: f64 = k / leading;
    let chosen: f64 = k * (dropped as f64 - share.log2());
    let left_out: f64 = -(leading - k) * (-share).ln_1p() / LN_2;
    chosen + left_out - (TAU * k * (1.0 - share)).log2() / 2.0
}

/// Cancels `k!` from the factors first, since their product can be ten times as long as the result.
fn binomial_by_cancelling(n: u64, k: usize) -> UBig {
    let mut factors: Vec<u64> = (0..k as u64).map(|below| n - below).collect();
    for prime in primes_through(k) {
        let mut power: usize = prime;
        while power <= k {
            let first: usize = (n % power as u64) as usize;
            for factor in factors[first..].iter_mut().step_by(power).take(k / power) {
                *factor /= prime as u64;
            }
            power = power.saturating_mul(prime);
        }
    }
    product(0..k, &|position| UBig::from(factors[position]))
}

impl Number {
    /// Never negative, and zero only when both are.
    pub fn gcd(&self, other: &Number) -> Outcome {
        common_divisor(whole_size(self, "gcd")?, whole_size(other, "gcd")?).map(Number::from)
    }

    pub fn lcm(&self, other: &Number) -> Outcome {
        let (a, b) = (whole_size(self, "lcm")?, whole_size(other, "lcm")?);
        if a.is_zero() || b.is_zero() {
            return Ok(Number::ZERO);
        }
        let divisor: UBig = common_divisor(a.clone(), b.clone())?;
        Number::checked((a / divisor * b).into())
    }

    pub fn factorial(&self) -> Outcome {
        Number::checked(factorial(at_most(&natural(self, "factorial")?, LAST_FACTORIAL)?).into())
    }

    /// The ways to choose `k` things from this many: none if `k` is negative or too large.
    pub fn binomial(&self, k: &Number) -> Outcome {
        let (n, chosen) = (natural(self, "binomial")?, whole_size(k, "binomial")?);
        if k.is_negative() || chosen > n {
            return Ok(Number::ZERO);
        }
        let k: usize = at_most(&(&n - &chosen).min(chosen), MAX_BITS)?;
        // The margin leaves borderline results to the exact check, so platforms agree.
        if k > 0 && binomial_bits(&n, k) > MAX_BITS as f64 + 8.0 {
            return Err(too_many_digits());
        }
        let ways: UBig = match u64::try_from(&n) {
            Ok(n) => binomial_by_cancelling(n, k),
            Err(_) => product(0..k, &|below| &n - below) / factorial(k),
        };
        Number::checked(ways.into())
    }

    /// Starts 0, 1, 1, 2 from position 0.
    pub fn fibonacci(&self) -> Outcome {
        let n: usize = at_most(&natural(self, "fibonacci")?, LAST_FIBONACCI)?;
        let (mut current, mut next): (UBig, UBig) = (UBig::ZERO, UBig::ONE);
        for place in (0..n.bit_len()).rev() {
            (current, next) = (((&next << 1) - &current) * &current, current.sqr() + next.sqr());
            if n.bit(place) {
                current += &next;
                std::mem::swap(&mut current, &mut next);
            }
        }
        Number::checked(current.into())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{number, shown};
    use super::*;

    #[test]
    fn divisors_and_multiples() {
        let cases: [[&str; 4]; 4] = [
            ["84", "-36", "12", "252"],
            ["0", "5", "5", "0"],
            ["0", "0", "0", "0"],
            ["0.5", "2", "error", "error"],
        ];
        for [a, b, gcd, lcm] in cases {
            assert_eq!([number(a).gcd(&number(b)), number(a).lcm(&number(b))].map(shown), [gcd, lcm]);
        }
    }

    #[test]
    fn factorials_and_fibonacci_numbers() {
        let cases: [[&str; 3]; 6] = [
            ["0", "1", "0"],
            ["12", "479001600", "144"],
            ["22", "1124000727777607680000", "17711"],
            ["-1", "error", "error"],
            ["1.5", "error", "error"],
            ["5e6", "limit", "limit"],
        ];
        for [n, factorial, fibonacci] in cases {
            assert_eq!([number(n).factorial(), number(n).fibonacci()].map(shown), [factorial, fibonacci]);
        }
    }

    #[test]
    fn binomials_agree_with_factorials() {
        for (n, k) in (0..70usize).flat_map(|n| (0..=n).map(move |k| (n, k))) {
            let expected: Number = Number::from(factorial(n) / factorial(k) / factorial(n - k));
            assert_eq!(Number::Small(n as i64).binomial(&Number::Small(k as i64)).unwrap(), expected);
        }
        let cases: [[&str; 3]; 5] = [
            ["3", "5", "0"],
            ["3", "-1", "0"],
            ["-3", "1", "error"],
            ["4e6", "2e6", "limit"],
            ["1e20", "2", "4999999999999999999950000000000000000000"],
        ];
        for [n, k, expected] in cases {
            assert_eq!(shown(number(n).binomial(&number(k))), expected);
        }
    }
}
