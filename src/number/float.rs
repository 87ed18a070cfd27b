//! Binary floating point of a chosen width, on big integers, so every platform agrees.

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// `mantissa × 2^exponent`. An operation keeps the `bits` of its left side and errs in the last one or two.
#[derive(Clone)]
pub struct Float {
    mantissa: IBig,
    exponent: i64,
    pub bits: usize,
}

impl Float {
    pub fn new(mantissa: IBig, exponent: i64, bits: usize) -> Float {
        let excess: usize = mantissa.bit_len().saturating_sub(bits);
        Float { mantissa: mantissa >> excess, exponent: exponent + excess as i64, bits }
    }

    pub fn whole(value: impl Into<IBig>, bits: usize) -> Float {
        Float::new(value.into(), 0, bits)
    }

    pub fn quotient(above: impl Into<IBig>, below: impl Into<IBig>, bits: usize) -> Float {
        &Float::whole(above, bits) / &Float::whole(below, bits)
    }

    pub fn from_ratio(ratio: &RBig, bits: usize) -> Float {
        Float::quotient(ratio.numerator().clone(), ratio.denominator().clone(), bits)
    }

    pub fn with_bits(&self, bits: usize) -> Float {
        Float::new(self.mantissa.clone(), self.exponent, bits)
    }

    pub fn is_zero(&self) -> bool {
        self.mantissa.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.mantissa.sign() == Sign::Negative
    }

    /// The `m` that puts the size between `2^(m-1)` and `2^m`. Meaningless for zero.
    pub fn magnitude(&self) -> i64 {
        self.mantissa.bit_len() as i64 + self.exponent
    }

    /// Whether adding this to `total` would be lost in the rounding.
    pub fn is_negligible_beside(&self, total: &Float) -> bool {
        self.is_zero() || (!total.is_zero() && total.magnitude() - self.magnitude() > self.bits as i64)
    }

    pub fn times_power_of_two(mut self, power: i64) -> Float {
        self.exponent += power;
        self
    }

    pub fn pow(&self, power: u64) -> Float {
        let mut result: Float = Float::whole(1, self.bits);
        for place in (0..u64::BITS - power.leading_zeros()).rev() {
            result = &result * &result;
            if (power >> place) & 1 == 1 {
                result = &result * self;
            }
        }
        result
    }

    /// How many of `2^exponent` this holds, rounded down.
    fn in_units_of(&self, exponent: i64) -> IBig {
        let by: usize = self.exponent.abs_diff(exponent) as usize;
        if self.exponent >= exponent { &self.mantissa << by } else { &self.mantissa >> by }
    }

    pub fn nearest_integer(&self) -> IBig {
        (self.in_units_of(-1) + IBig::ONE) >> 1usize
    }

    /// The size, as a numerator and a denominator.
    pub fn unsigned_fraction(&self) -> (UBig, UBig) {
        let above: UBig = (&self.mantissa).unsigned_abs() << self.exponent.max(0) as usize;
        (above, UBig::ONE << (-self.exponent).max(0) as usize)
    }
}

impl Neg for &Float {
    type Output = Float;

    fn neg(self) -> Float {
        Float { mantissa: -&self.mantissa, ..*self }
    }
}

impl Add for &Float {
    type Output = Float;

    fn add(self, other: &Float) -> Float {
        // Lining up numbers of very different sizes would take megabytes.
        if other.is_negligible_beside(self) {
            return self.clone();
        }
        if self.is_negligible_beside(other) {
            return other.with_bits(self.bits);
        }
        let exponent: i64 = self.exponent.min(other.exponent);
        Float::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent, self.bits)
    }
}

impl Sub for &Float {
    type Output = Float;

    fn sub(self, other: &Float) -> Float {
        self + &-other
    }
}

impl Mul for &Float {
    type Output = Float;

    fn mul(self, other: &Float) -> Float {
        Float::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent, self.bits)
    }
}

impl Div for &Float {
    type Output = Float;

    /// The divisor must not be zero.
    fn div(self, other: &Float) -> Float {
        let room: usize = (self.bits + other.mantissa.bit_len()).saturating_sub(self.mantissa.bit_len());
        let mantissa: IBig = (&self.mantissa << room) / &other.mantissa;
        Float::new(mantissa, self.exponent - other.exponent - room as i64, self.bits)
    }
}
