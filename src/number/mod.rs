//! Exact numbers: integers of any size and fractions, with a machine-integer fast path.

mod arithmetic;
mod counting;
mod float;
mod powers;
mod primes;
mod rounding;
mod series;
#[cfg(test)]
mod testing;
mod text;
mod trigonometry;

pub use trigonometry::AngleUnit;

use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

pub const MAX_DIGITS: usize = 1_000_000;
/// The bits in the largest number of `MAX_DIGITS` digits.
pub const MAX_BITS: usize = 3_321_929;

/// `Big` never holds what `Small` could, so equal numbers have equal representations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i64),
    Big(Rc<RBig>),
}

pub fn too_many_digits() -> Diagnostic {
    Diagnostic::limit("this number would pass the limit of a million digits")
}

impl Number {
    pub const ZERO: Number = Number::Small(0);
    pub const ONE: Number = Number::Small(1);

    /// Refuses a number past the size limit.
    pub fn checked(ratio: RBig) -> Result<Number, Diagnostic> {
        let is_too_long = |part: &UBig| -> bool {
            part.bit_len() > MAX_BITS
                || (part.bit_len() == MAX_BITS && *part >= UBig::from(10u8).pow(MAX_DIGITS))
        };
        let is_near_limit: bool = ratio.numerator().bit_len().max(ratio.denominator().bit_len()) >= MAX_BITS;
        if is_near_limit
            && (is_too_long(&ratio.numerator().unsigned_abs()) || is_too_long(ratio.denominator()))
        {
            return Err(too_many_digits());
        }
        Ok(Number::from(ratio))
    }

    pub fn ratio(&self) -> Cow<'_, RBig> {
        match self {
            Number::Small(small) => Cow::Owned(RBig::from(*small)),
            Number::Big(big) => Cow::Borrowed(big),
        }
    }

    pub fn small(&self) -> Option<i64> {
        match self {
            Number::Small(small) => Some(*small),
            Number::Big(_) => None,
        }
    }

    pub fn integer(&self) -> Option<IBig> {
        self.is_integer().then(|| self.ratio().numerator().clone())
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Number::Small(_) => true,
            Number::Big(big) => big.is_int(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Number::Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Number::Small(small) => *small < 0,
            Number::Big(big) => big.sign() == Sign::Negative,
        }
    }

    /// The nearest float, for drawing and estimating. It never reaches a script.
    pub fn to_f64(&self) -> f64 {
        self.ratio().to_f64().value()
    }

    /// Roughly the machine words in the number: what arithmetic on it costs.
    pub fn words(&self) -> u64 {
        match self {
            Number::Small(_) => 1,
            Number::Big(big) => 1 + (big.numerator().bit_len() + big.denominator().bit_len()) as u64 / 64,
        }
    }
}

impl From<i64> for Number {
    fn from(small: i64) -> Number {
        Number::Small(small)
    }
}

impl From<RBig> for Number {
    fn from(ratio: RBig) -> Number {
        match i64::try_from(ratio.numerator()) {
            Ok(small) if ratio.is_int() => Number::Small(small),
            _ => Number::Big(Rc::new(ratio)),
        }
    }
}

impl From<IBig> for Number {
    fn from(integer: IBig) -> Number {
        Number::from(RBig::from(integer))
    }
}

impl From<UBig> for Number {
    fn from(integer: UBig) -> Number {
        Number::from(RBig::from(integer))
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Number::Small(a), Number::Small(b)) => a.cmp(b),
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
