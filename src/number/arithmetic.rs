//! The exact operations. Each tries machine integers first.

use super::{MAX_BITS, Number, too_many_digits};
use crate::diagnostic::Diagnostic;
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

type Outcome = Result<Number, Diagnostic>;

fn division_by_zero() -> Diagnostic {
    Diagnostic::error("cannot divide by zero")
}

impl Number {
    #[inline(always)]
    fn combine(
        &self,
        other: &Number,
        small: fn(i64, i64) -> Option<i64>,
        big: fn(&RBig, &RBig) -> RBig,
    ) -> Outcome {
        if let (Number::Small(a), Number::Small(b)) = (self, other)
            && let Some(result) = small(*a, *b)
        {
            return Ok(Number::Small(result));
        }
        self.combine_big(other, big)
    }

    #[inline(never)]
    fn combine_big(&self, other: &Number, big: fn(&RBig, &RBig) -> RBig) -> Outcome {
        Number::checked(big(&self.ratio(), &other.ratio()))
    }

    #[inline]
    pub fn add(&self, other: &Number) -> Outcome {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    #[inline]
    pub fn sub(&self, other: &Number) -> Outcome {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    #[inline]
    pub fn mul(&self, other: &Number) -> Outcome {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    pub fn div(&self, other: &Number) -> Outcome {
        if other.is_zero() {
            return Err(division_by_zero());
        }
        self.combine(other, |a, b| (a.checked_rem(b)? == 0).then(|| a / b), |a, b| a / b)
    }

    /// The remainder, with the divisor's sign.
    pub fn modulo(&self, other: &Number) -> Outcome {
        if other.is_zero() {
            return Err(division_by_zero());
        }
        let small = |a: i64, b: i64| -> Option<i64> {
            let rest = a.checked_rem(b)?;
            Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
        };
        self.combine(other, small, |a, b| {
            let (left, right) = (a.numerator() * b.denominator(), b.numerator() * a.denominator());
            let mut rest = left % &right;
            if !rest.is_zero() && rest.sign() != right.sign() {
                rest += right;
            }
            RBig::from_parts(rest, a.denominator() * b.denominator())
        })
    }

    pub fn neg(&self) -> Number {
        match self.small().and_then(i64::checked_neg) {
            Some(small) => Number::Small(small),
            None => Number::from(-self.ratio().into_owned()),
        }
    }

    pub fn abs(&self) -> Number {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// Raises to a whole power, refusing a huge result before computing it.
    pub fn pow_integer(&self, exponent: &IBig) -> Outcome {
        let base = match *exponent < IBig::ZERO {
            true => Number::ONE.div(self)?,
            false => self.clone(),
        };
        let exponent = exponent.unsigned_abs();
        match base {
            _ if exponent.is_zero() => return Ok(Number::ONE),
            Number::Small(-1) if !exponent.bit(0) => return Ok(Number::ONE),
            Number::Small(-1..=1) => return Ok(base),
            _ => {}
        }
        let ratio = base.ratio();
        let bits = ratio.numerator().unsigned_abs().bit_len().max(ratio.denominator().bit_len());
        match usize::try_from(&exponent) {
            Ok(exponent) if exponent.saturating_mul(bits - 1) <= MAX_BITS => {
                Number::checked(ratio.pow(exponent as isize))
            }
            _ => Err(too_many_digits()),
        }
    }

    fn whole(&self, rounding: fn(&RBig) -> IBig) -> Number {
        match self {
            Number::Small(_) => self.clone(),
            Number::Big(big) => Number::from(rounding(big)),
        }
    }

    pub fn floor(&self) -> Number {
        self.whole(RBig::floor)
    }

    pub fn ceil(&self) -> Number {
        self.whole(RBig::ceil)
    }

    pub fn trunc(&self) -> Number {
        self.whole(RBig::trunc)
    }
}
