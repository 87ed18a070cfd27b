//! Numbers read from and written as text.

use super::{MAX_DIGITS, Number, too_many_digits};
use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use std::fmt;

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Number {
    /// Reads a signed integer, decimal or fraction: `12_500`, `-.5`, `6.25e-2`, `1/3`.
    /// Gives `Ok(None)` for any other text, and an error past the size limit.
    pub fn parse(text: &str) -> Result<Option<Number>, Diagnostic> {
        if let Ok(small) = text.parse::<i64>() {
            return Ok(Some(Number::Small(small)));
        }
        let Some((above, below)) = text.split_once('/') else {
            return Number::parse_decimal(text);
        };
        match (Number::parse_decimal(above.trim_end())?, Number::parse_decimal(below.trim_start())?) {
            (Some(above), Some(below)) if !below.is_zero() => above.div(&below).map(Some),
            _ => Ok(None),
        }
    }

    fn parse_decimal(text: &str) -> Result<Option<Number>, Diagnostic> {
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        if unsigned.starts_with('_') {
            return Ok(None);
        }
        let unsigned = unsigned.replace('_', "");
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((&unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let exponent_digits = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        if [digits.as_str(), exponent_digits].iter().any(|part| part.is_empty() || !all_digits(part)) {
            return Ok(None);
        }
        let exponent = exponent.parse::<i32>().map_err(|_| too_many_digits())?;
        if digits.trim_start_matches('0').len() > MAX_DIGITS {
            return Err(too_many_digits());
        }
        let Ok(digits) = digits.parse::<UBig>() else { return Ok(None) };
        let scale = Number::Small(10).pow_integer(&(IBig::from(exponent) - fraction.len()))?;
        let number = Number::from(digits).mul(&scale)?;
        Ok(Some(if text.starts_with(['-', '−']) { number.neg() } else { number }))
    }

    /// How many decimal places write the number exactly, if any do.
    pub fn decimal_places(&self) -> Option<usize> {
        let Number::Big(big) = self else { return Some(0) };
        let twos = big.denominator().trailing_zeros().unwrap_or(0);
        let odd = big.denominator() >> twos;
        if odd.is_one() {
            return Some(twos);
        }
        if &odd % 5u8 != 0 {
            return None;
        }
        // Only one power of five has this many bits.
        let about = (odd.bit_len() as f64 / 5f64.log2()) as usize;
        let fives = (about.saturating_sub(1)..=about + 1).find(|&fives| UBig::from(5u8).pow(fives) == odd)?;
        Some(twos.max(fives))
    }
}

/// An integer, else a decimal if it ends, else `n/d`.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let big = match self {
            Number::Small(small) => return out.write_str(itoa::Buffer::new().format(*small)),
            Number::Big(big) => big,
        };
        match self.decimal_places() {
            None => write!(out, "{}/{}", big.numerator(), big.denominator()),
            Some(0) => write!(out, "{}", big.numerator()),
            Some(places) => {
                let scaled =
                    big.numerator().unsigned_abs() * UBig::from(10u8).pow(places) / big.denominator();
                let digits = scaled.to_string();
                let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
                let (whole, fraction) = digits.split_at(digits.len() - places);
                write!(out, "{}{whole}.{fraction}", if self.is_negative() { "-" } else { "" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_and_shown_exactly() {
        let pairs = [
            ("12_500", "12500"),
            ("-.5", "-0.5"),
            ("6.25e-2", "0.0625"),
            ("2 / 6", "1/3"),
            ("1/125", "0.008"),
            ("1/15", "1/15"),
        ];
        for (written, shown) in pairs {
            assert_eq!(Number::parse(written).unwrap().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for written in ["", ".", "-", "1,5", "1e", "e5", "1/0", "15 * 2", "_1", "--1"] {
            assert_eq!(Number::parse(written).unwrap(), None, "{written}");
        }
        assert!(Number::parse("1e999999999").is_err());
    }
}
