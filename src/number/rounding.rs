//! Rounding to decimal places and to significant digits. Halves go away from zero.

use super::float::Float;
use super::{MAX_BITS, MAX_DIGITS, Number};
use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

type Outcome = Result<Number, Diagnostic>;

const MOST_DIGITS: u32 = 15;
/// Reducing a longer decimal to lowest terms takes seconds.
const MOST_PLACES: i64 = 100_000;
/// Bits an estimate may get wrong: about 22 in `exp`, 22 in scaling by ten, and a few in each series.
const GUARD_BITS: usize = 48;

/// `digits × 10^exponent`
#[derive(PartialEq)]
pub(super) struct Decimal {
    digits: UBig,
    exponent: i64,
}

/// The decimal exponent of `2^bits`, give or take one.
pub(super) fn decimal_magnitude(bits: i64) -> i64 {
    (bits * 301_029_996).div_euclid(1_000_000_000)
}

/// `above / below × 10^power`, as a fraction that is not reduced.
pub(super) fn scale_by_ten(above: &UBig, below: &UBig, power: i64) -> (UBig, UBig) {
    let scale: UBig = UBig::from(10u8).pow(power.unsigned_abs() as usize);
    if power >= 0 { (above * scale, below.clone()) } else { (above.clone(), below * scale) }
}

fn nearest_quotient(above: UBig, below: UBig) -> UBig {
    ((above << 1) + &below) / (below << 1)
}

impl Decimal {
    /// Rounds the positive `above / below` to exactly `count` digits.
    pub(super) fn significant(above: &UBig, below: &UBig, count: u32) -> Decimal {
        // Start with digits to spare. Dropping them cannot move a value across a half.
        let magnitude: i64 = decimal_magnitude(above.bit_len() as i64 - below.bit_len() as i64);
        let mut exponent: i64 = magnitude - i64::from(count) - 2;
        let (above, below) = scale_by_ten(above, below, -exponent);
        let mut digits: UBig = above / below;
        let too_long: UBig = UBig::from(10u8).pow(count as usize);
        loop {
            let rounded: UBig = (&digits + 5u8) / 10u8;
            exponent += 1;
            if rounded < too_long {
                return Decimal { digits: rounded, exponent };
            }
            digits /= 10u8;
        }
    }

    pub(super) fn times_power_of_ten(mut self, power: i64) -> Decimal {
        self.exponent += power;
        self
    }

    pub(super) fn into_number(self, negative: bool) -> Outcome {
        let size: Number = match self.digits.is_zero() {
            true => Number::ZERO,
            false => Number::from(self.digits).mul(&Number::Small(10).pow_integer(&self.exponent.into())?)?,
        };
        Ok(if negative { size.neg() } else { size })
    }
}

pub(super) fn check_accuracy(digits: u32) -> Result<(), Diagnostic> {
    if (1..=MOST_DIGITS).contains(&digits) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("the accuracy must be from 1 to {MOST_DIGITS} digits, not {digits}")))
}

/// Widens `estimate` until both ends of its error bound round alike.
/// It is given a width in bits, and may be zero only if the true value is.
pub(super) fn correctly_rounded(
    digits: u32,
    estimate: impl Fn(usize) -> Result<Float, Diagnostic>,
) -> Outcome {
    check_accuracy(digits)?;
    for bits in [120, 480, 4000] {
        let value: Float = estimate(bits)?;
        if value.is_zero() {
            return Ok(Number::ZERO);
        }
        let tens: i64 = decimal_magnitude(value.magnitude());
        let scale: Float = Float::whole(10, bits).pow(tens.unsigned_abs());
        let near_one: Float = if tens >= 0 { &value / &scale } else { &value * &scale };
        let error: Float = near_one.clone().times_power_of_two(GUARD_BITS as i64 - bits as i64);
        let [inner, outer]: [Decimal; 2] = [&near_one - &error, &near_one + &error].map(|end| {
            let (above, below) = end.unsigned_fraction();
            Decimal::significant(&above, &below, digits)
        });
        if inner == outer {
            return inner.times_power_of_ten(tens).into_number(value.is_negative());
        }
    }
    Err(Diagnostic::limit("this result is too near halfway between two numbers to round with certainty")
        .hint("ask for a different `accuracy`"))
}

/// Rounds a constant between 1 and 10, given to 18 places.
fn constant(scaled: i64, digits: u32) -> Number {
    let digits: u32 = digits.clamp(1, MOST_DIGITS);
    let dropped: i64 = 10i64.pow(19 - digits);
    let kept: IBig = IBig::from((scaled + dropped / 2) / dropped);
    Number::from(dashu_ratio::RBig::from_parts(kept, UBig::from(10u64.pow(digits - 1))))
}

impl Number {
    /// `digits` is held to 1..=15.
    pub fn pi(digits: u32) -> Number {
        constant(3_141_592_653_589_793_238, digits)
    }

    /// `digits` is held to 1..=15.
    pub fn golden_ratio(digits: u32) -> Number {
        constant(1_618_033_988_749_894_848, digits)
    }

    /// The size, as a numerator and a denominator.
    pub(super) fn unsigned_fraction(&self) -> (UBig, UBig) {
        let ratio = self.ratio();
        (ratio.numerator().unsigned_abs(), ratio.denominator().clone())
    }

    /// Negative `places` round to tens, hundreds and so on.
    pub fn round_places(&self, places: i64) -> Outcome {
        if self.decimal_places().is_some_and(|needed| needed as i64 <= places) {
            return Ok(self.clone());
        }
        if places > MOST_PLACES {
            return Err(Diagnostic::limit("rounding stops at 100,000 decimal places"));
        }
        let (above, below) = self.unsigned_fraction();
        if places < -decimal_magnitude(above.bit_len().min(MAX_BITS) as i64) - 2 {
            return Ok(Number::ZERO);
        }
        let (above, below) = scale_by_ten(&above, &below, places);
        Decimal { digits: nearest_quotient(above, below), exponent: -places }.into_number(self.is_negative())
    }

    /// That many significant digits, at least one, padded with zeros and with no exponent.
    pub fn significant_text(&self, digits: u32) -> String {
        let count: u32 = digits.clamp(1, MAX_DIGITS as u32);
        let (written, exponent): (String, i64) = if self.is_zero() {
            ("0".to_owned(), 1 - i64::from(count))
        } else {
            let (above, below) = self.unsigned_fraction();
            let rounded: Decimal = Decimal::significant(&above, &below, count);
            (rounded.digits.to_string(), rounded.exponent)
        };
        let sign: &str = if self.is_negative() { "-" } else { "" };
        let shift: usize = exponent.unsigned_abs() as usize;
        if exponent >= 0 {
            return format!("{sign}{written}{}", "0".repeat(shift));
        }
        let padded: String = "0".repeat((shift + 1).saturating_sub(written.len())) + &written;
        let (whole, fraction) = padded.split_at(padded.len() - shift);
        format!("{sign}{whole}.{fraction}")
    }

    /// Digits past 9 are lower-case letters.
    pub fn in_base(&self, base: u32) -> Result<String, Diagnostic> {
        match (base, self.integer()) {
            (10, _) => Ok(self.to_string()),
            (2..=36, Some(integer)) => Ok(integer.in_radix(base as _).to_string()),
            (2..=36, None) => {
                Err(Diagnostic::error(format!("only a whole number can be written in base {base}"))
                    .hint("use `round` or `floor` first"))
            }
            _ => Err(Diagnostic::error(format!("the base must be from 2 to 36, not {base}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{number, shown};
    use super::*;

    #[test]
    fn places_round_away_from_zero() {
        let cases: [(&str, i64, &str); 8] = [
            ("1/3", 2, "0.33"),
            ("-2.5", 0, "-3"),
            ("1.005", 2, "1.01"),
            ("1250", -2, "1300"),
            ("5", -1, "10"),
            ("7", i64::MIN, "0"),
            ("0.5", i64::MAX, "0.5"),
            ("1/3", i64::MAX, "limit"),
        ];
        for (value, places, expected) in cases {
            assert_eq!(shown(number(value).round_places(places)), expected, "{value} to {places}");
        }
    }

    #[test]
    fn significant_digits_are_padded() {
        let cases: [(&str, u32, &str); 7] = [
            ("22/7", 5, "3.1429"),
            ("0.34202", 6, "0.342020"),
            ("9.995", 3, "10.0"),
            ("9.949", 2, "9.9"),
            ("-0.00125", 2, "-0.0013"),
            ("123456", 2, "120000"),
            ("0", 3, "0.00"),
        ];
        for (value, digits, expected) in cases {
            assert_eq!(number(value).significant_text(digits), expected);
        }
    }

    #[test]
    fn constants_are_rounded() {
        assert_eq!(Number::pi(8).to_string(), "3.1415927");
        assert_eq!(Number::pi(1), Number::Small(3));
        assert_eq!(Number::golden_ratio(15).to_string(), "1.61803398874989");
    }

    #[test]
    fn other_bases_take_whole_numbers() {
        let cases: [(&str, u32, &str); 5] = [
            ("-255", 16, "-ff"),
            ("35", 36, "z"),
            ("0.5", 10, "0.5"),
            ("0.5", 2, "error"),
            ("1", 37, "error"),
        ];
        for (value, base, expected) in cases {
            assert_eq!(shown(number(value).in_base(base)), expected);
        }
    }
}
