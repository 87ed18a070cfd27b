//! Roots, powers and logarithms: exact where they can be, else correctly rounded.

use super::float::Float;
use super::rounding::{Decimal, check_accuracy, correctly_rounded, decimal_magnitude, scale_by_ten};
use super::{Number, series, too_many_digits};
use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, SquareRoot, SquareRootRem, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

type Outcome = Result<Number, Diagnostic>;

/// The integer nearest the root, by Newton's method at doubling widths.
/// `UBig::nth_root` works at full width from a rough guess, which is slow for high degrees.
fn nearest_root(value: &UBig, degree: usize) -> Option<UBig> {
    const SPARE_BITS: usize = 64;
    let mut widths: Vec<usize> = Vec::new();
    let mut bits: usize = value.bit_len() / degree + SPARE_BITS;
    while bits > 3 * SPARE_BITS {
        widths.push(bits);
        bits = bits / 2 + SPARE_BITS;
    }
    let mut root: Float = series::exp(&(&series::ln(value, &UBig::ONE, bits) / &Float::whole(degree, bits)))?;
    for bits in widths.into_iter().rev() {
        root = root.with_bits(bits);
        let opposite: Float = &Float::whole(value.clone(), bits) / &root.pow(degree as u64 - 1);
        root = &root + &(&(&opposite - &root) / &Float::whole(degree, bits));
    }
    Some(root.nearest_integer().unsigned_abs())
}

fn whole_root(value: &UBig, degree: &UBig) -> Option<UBig> {
    if *value <= UBig::ONE {
        return Some(value.clone());
    }
    let degree: usize = usize::try_from(degree).ok().filter(|&degree| degree < value.bit_len())?;
    if degree == 2 {
        let (root, rest) = value.sqrt_rem();
        return rest.is_zero().then_some(root);
    }
    nearest_root(value, degree).filter(|root| root.pow(degree) == *value)
}

fn exact_root(above: &UBig, below: &UBig, degree: &UBig) -> Option<Number> {
    Some(Number::from(RBig::from_parts(whole_root(above, degree)?.into(), whole_root(below, degree)?)))
}

impl Number {
    /// Exact when the root that the exponent asks for is, else 15 digits.
    pub fn pow(&self, exponent: &Number) -> Outcome {
        let exponent = exponent.ratio();
        if exponent.is_int() {
            return self.pow_integer(exponent.numerator());
        }
        if self.is_negative() && !exponent.denominator().bit(0) {
            return Err(Diagnostic::error(
                "a negative number has no even root, so it cannot take this power",
            )
            .hint("use `abs` first if the sign does not matter"));
        }
        let (above, below) = self.unsigned_fraction();
        let size: Number = match exact_root(&above, &below, exponent.denominator()) {
            Some(root) => root.pow_integer(exponent.numerator())?,
            None => correctly_rounded(15, |bits| {
                let logarithm: Float =
                    &series::ln(&above, &below, bits) * &Float::from_ratio(&exponent, bits);
                series::exp(&logarithm).ok_or_else(too_many_digits)
            })?,
        };
        Ok(if self.is_negative() && exponent.numerator().bit(0) { size.neg() } else { size })
    }

    /// Exact for a perfect square, whatever `digits` is.
    pub fn sqrt(&self, digits: u32) -> Outcome {
        check_accuracy(digits)?;
        if self.is_negative() {
            return Err(Diagnostic::error("a negative number has no square root")
                .hint("use `abs` first if the sign does not matter"));
        }
        let (above, below) = self.unsigned_fraction();
        if let Some(root) = exact_root(&above, &below, &UBig::from(2u8)) {
            return Ok(root);
        }
        // A root cut off past the last digit wanted rounds as the true one does.
        let magnitude: i64 = decimal_magnitude(above.bit_len() as i64 - below.bit_len() as i64);
        let places: i64 = i64::from(digits) + 3 - magnitude / 2;
        let (above, below) = scale_by_ten(&above, &below, 2 * places);
        let root: Decimal = Decimal::significant(&(above / below).sqrt(), &UBig::ONE, digits);
        root.times_power_of_ten(-places).into_number(false)
    }

    pub fn exp(&self, digits: u32) -> Outcome {
        correctly_rounded(digits, |bits| {
            series::exp(&Float::from_ratio(&self.ratio(), bits)).ok_or_else(too_many_digits)
        })
    }

    pub fn ln(&self, digits: u32) -> Outcome {
        if self.is_negative() || self.is_zero() {
            return Err(Diagnostic::error("only a number above zero has a logarithm"));
        }
        let (above, below) = self.unsigned_fraction();
        correctly_rounded(digits, |bits| Ok(series::ln(&above, &below, bits)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{number, shown};

    #[test]
    fn powers_are_exact_where_the_root_is() {
        let cases: [(&str, &str, &str); 12] = [
            ("8", "1/3", "2"),
            ("-8", "1/3", "-2"),
            ("-8", "-2/3", "0.25"),
            ("1/27", "1/3", "1/3"),
            ("2", "0.5", "1.4142135623731"),
            ("-2", "-1/3", "-0.7937005259841"),
            ("2", "1e-50", "1"),
            ("0", "0.5", "0"),
            ("0", "-0.5", "error"),
            ("-4", "0.5", "error"),
            ("2", "-2", "0.25"),
            ("2", "100000000.5", "limit"),
        ];
        for (base, exponent, expected) in cases {
            assert_eq!(shown(number(base).pow(&number(exponent))), expected, "{base}^{exponent}");
        }
    }

    #[test]
    fn long_roots_are_exact() {
        let root = number(&"1234567".repeat(50));
        for degree in ["2", "3", "101"] {
            let power = root.pow(&number(degree)).unwrap();
            assert_eq!(power.pow(&number(&format!("1/{degree}"))).unwrap(), root);
        }
    }

    #[test]
    fn square_roots_round_by_the_true_value() {
        let cases: [(&str, u32, &str); 6] = [
            ("2", 15, "1.4142135623731"),
            ("1/9", 2, "1/3"),
            ("2.25000000000000000000001", 1, "2"),
            ("2.24999999999999999999999", 1, "1"),
            ("-1", 15, "error"),
            ("2", 16, "error"),
        ];
        for (value, digits, expected) in cases {
            assert_eq!(shown(number(value).sqrt(digits)), expected, "{value}");
        }
    }

    #[test]
    fn exponentials_and_logarithms_reach_past_floats() {
        for (value, expected) in [("0", "1"), ("1", "2.71828182845905"), ("-1e-900", "1"), ("1e7", "limit")] {
            assert_eq!(shown(number(value).exp(15)), expected);
        }
        for (value, expected) in
            [("1", "0"), ("0.5", "-0.693147180559945"), ("1e1000", "2302.58509299405"), ("0", "error")]
        {
            assert_eq!(shown(number(value).ln(15)), expected);
        }
        assert_eq!(number("1e-500").add(&number("1")).unwrap().ln(15).unwrap(), number("1e-500"));
    }
}
