//! Constants and power series, to the width of a `Float`.

use super::float::Float;
use dashu_int::{IBig, UBig};
use std::sync::LazyLock;

/// Constants are kept at this width, which is enough for all but near ties and huge angles.
const CACHED_BITS: usize = 512;

/// `atan(1/n)`, or `atanh(1/n)`. Fixed point with small divisors stays quick at great widths.
fn inverse_tangent_of_reciprocal(n: u32, hyperbolic: bool, bits: usize) -> Float {
    let places: usize = bits + 32;
    let mut power: UBig = (UBig::ONE << places) / n;
    let mut total: IBig = IBig::ZERO;
    let mut divisor: u64 = 1;
    while !power.is_zero() {
        let term: IBig = IBig::from(&power / divisor);
        total += if hyperbolic || divisor % 4 == 1 { term } else { -term };
        power /= n * n;
        divisor += 2;
    }
    Float::new(total, -(places as i64), bits)
}

pub fn half_pi(bits: usize) -> Float {
    fn machin(bits: usize) -> Float {
        let fifth: Float = inverse_tangent_of_reciprocal(5, false, bits).times_power_of_two(3);
        &fifth - &inverse_tangent_of_reciprocal(239, false, bits).times_power_of_two(1)
    }
    static CACHED: LazyLock<Float> = LazyLock::new(|| machin(CACHED_BITS));
    if bits <= CACHED_BITS { CACHED.with_bits(bits) } else { machin(bits) }
}

fn ln_two(bits: usize) -> Float {
    fn compute(bits: usize) -> Float {
        inverse_tangent_of_reciprocal(3, true, bits).times_power_of_two(1)
    }
    static CACHED: LazyLock<Float> = LazyLock::new(|| compute(CACHED_BITS));
    if bits <= CACHED_BITS { CACHED.with_bits(bits) } else { compute(bits) }
}

/// Sums terms that shrink, each the one before times `factor` over `divisor` of its position.
fn taylor(first: Float, factor: &Float, divisor: fn(u64) -> u64) -> Float {
    let mut total: Float = first.clone();
    let mut term: Float = first;
    let mut position: u64 = 0;
    while !term.is_negligible_beside(&total) {
        position += 1;
        term = &(&term * factor) / &Float::whole(divisor(position), total.bits);
        total = &total + &term;
    }
    total
}

/// `x + x·factor/3 + x·factor²/5 + …`
fn odd_powers(x: &Float, factor: &Float) -> Float {
    let mut total: Float = x.clone();
    let mut power: Float = x.clone();
    let mut divisor: u64 = 1;
    while !power.is_negligible_beside(&total) {
        divisor += 2;
        power = &power * factor;
        total = &total + &(&power / &Float::whole(divisor, x.bits));
    }
    total
}

/// For angles within an eighth of a turn of zero.
pub fn sin(radians: &Float) -> Float {
    taylor(radians.clone(), &-&(radians * radians), |n| 2 * n * (2 * n + 1))
}

/// For angles within an eighth of a turn of zero.
pub fn cos(radians: &Float) -> Float {
    taylor(Float::whole(1, radians.bits), &-&(radians * radians), |n| 2 * n * (2 * n - 1))
}

/// For slopes of a half or less.
pub fn arc_tan(slope: &Float) -> Float {
    odd_powers(slope, &-&(slope * slope))
}

/// Loses as many bits as `x` has before its point. Gives `None` far past the size limit on numbers.
pub fn exp(x: &Float) -> Option<Float> {
    if !x.is_zero() && x.magnitude() > 22 {
        return None;
    }
    let ln_two: Float = ln_two(x.bits);
    let doublings: i64 = i64::try_from((x / &ln_two).nearest_integer()).ok()?;
    let rest: Float = x - &(&ln_two * &Float::whole(doublings, x.bits));
    Some(taylor(Float::whole(1, x.bits), &rest, |n| n).times_power_of_two(doublings))
}

/// The logarithm of `above / below`, both positive.
pub fn ln(above: &UBig, below: &UBig, bits: usize) -> Float {
    // 181/128 is about √2, so the quotient that is left lies between 0.7 and 1.42.
    let doublings: i64 = Float::quotient(above * 181u8, below * 128u8, bits).magnitude() - 1;
    let above: IBig = IBig::from(above << (-doublings).max(0) as usize);
    let below: IBig = IBig::from(below << doublings.max(0) as usize);
    // Subtracting exactly keeps every digit of a number very near 1.
    let x: Float = Float::quotient(&above - &below, above + below, bits);
    &odd_powers(&x, &(&x * &x)).times_power_of_two(1) + &(&ln_two(bits) * &Float::whole(doublings, bits))
}
