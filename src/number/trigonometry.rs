//! Sines, cosines, tangents and the angle of a point.

use super::float::Float;
use super::rounding::{check_accuracy, correctly_rounded};
use super::{Number, series};
use crate::diagnostic::Diagnostic;
use dashu_base::RemEuclid;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

type Outcome = Result<Number, Diagnostic>;

/// Enough of pi for angles of 10,000 digits.
const MOST_BITS_OF_PI: usize = 40_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AngleUnit {
    Degrees,
    Radians,
    Gradians,
}

impl AngleUnit {
    /// The size of a right angle, where that is a whole number.
    fn right_angle(self) -> Option<u8> {
        match self {
            AngleUnit::Degrees => Some(90),
            AngleUnit::Gradians => Some(100),
            AngleUnit::Radians => None,
        }
    }
}

/// An angle as whole right angles, and radians within half a right angle either way.
struct Reduced {
    right_angles: u8,
    rest: Float,
}

impl Reduced {
    fn new(right_angles: IBig, rest: Float) -> Reduced {
        Reduced { right_angles: right_angles.rem_euclid(IBig::from(4)) % 4u8, rest }
    }

    fn exactly(angle: &RBig, right_angle: u8, bits: usize) -> Reduced {
        let step: IBig = IBig::from(angle.denominator() * right_angle);
        let right_angles: IBig = (angle.numerator() + angle.numerator().signum() * (&step >> 1)) / &step;
        let share: Float = Float::quotient(angle.numerator() - &right_angles * &step, step, bits);
        Reduced::new(right_angles, &share * &series::half_pi(bits))
    }

    /// Taking away multiples of pi cancels leading bits, so this widens until `bits` are left.
    fn from_radians(angle: &RBig, bits: usize) -> Result<Reduced, Diagnostic> {
        let rough: Float = Float::from_ratio(angle, bits);
        if rough.is_zero() || rough.magnitude() < 0 {
            return Ok(Reduced::new(IBig::ZERO, rough));
        }
        let mut spare: usize = 32;
        loop {
            let wide: usize = bits + rough.magnitude() as usize + spare;
            if wide > MOST_BITS_OF_PI {
                return Err(Diagnostic::limit(
                    "this angle in radians passes the limit of about 10,000 digits",
                ));
            }
            let (radians, half_pi) = (Float::from_ratio(angle, wide), series::half_pi(wide));
            let right_angles: IBig = (&radians / &half_pi).nearest_integer();
            let rest: Float = &radians - &(&half_pi * &Float::whole(right_angles.clone(), wide));
            if !rest.is_zero() && rest.magnitude() > -(spare as i64) {
                return Ok(Reduced::new(right_angles, rest.with_bits(bits)));
            }
            spare *= 4;
        }
    }

    fn sin_after(&self, more_right_angles: u8) -> Float {
        match (self.right_angles + more_right_angles) % 4 {
            0 => series::sin(&self.rest),
            1 => series::cos(&self.rest),
            2 => -&series::sin(&self.rest),
            _ => -&series::cos(&self.rest),
        }
    }
}

/// The angle of a point with no negative coordinate, in radians.
fn first_quadrant_angle(rise: &UBig, run: &UBig, bits: usize) -> Float {
    if rise > run {
        return &series::half_pi(bits) - &first_quadrant_angle(run, rise, bits);
    }
    if rise * 12u8 <= run * 5u8 {
        return series::arc_tan(&Float::quotient(rise.clone(), run.clone(), bits));
    }
    // The series crawls near a slope of 1, so measure from the diagonal.
    let from_diagonal: Float = series::arc_tan(&Float::quotient(run - rise, run + rise, bits));
    &series::half_pi(bits).times_power_of_two(-1) - &from_diagonal
}

impl Number {
    fn reduced(&self, unit: AngleUnit, bits: usize) -> Result<Reduced, Diagnostic> {
        match unit.right_angle() {
            Some(right_angle) => Ok(Reduced::exactly(&self.ratio(), right_angle, bits)),
            None => Reduced::from_radians(&self.ratio(), bits),
        }
    }

    pub fn sin(&self, unit: AngleUnit, digits: u32) -> Outcome {
        correctly_rounded(digits, |bits| Ok(self.reduced(unit, bits)?.sin_after(0)))
    }

    pub fn cos(&self, unit: AngleUnit, digits: u32) -> Outcome {
        correctly_rounded(digits, |bits| Ok(self.reduced(unit, bits)?.sin_after(1)))
    }

    pub fn tan(&self, unit: AngleUnit, digits: u32) -> Outcome {
        correctly_rounded(digits, |bits| {
            let angle: Reduced = self.reduced(unit, bits)?;
            let cosine: Float = angle.sin_after(1);
            if cosine.is_zero() {
                return Err(Diagnostic::error("this angle has no tangent: it points straight up or down"));
            }
            Ok(&angle.sin_after(0) / &cosine)
        })
    }

    /// The angle of the point (`x`, `self`), within half a turn either way.
    /// Axes and diagonals are exact in degrees and gradians.
    pub fn arc_tan(&self, x: &Number, unit: AngleUnit, digits: u32) -> Outcome {
        check_accuracy(digits)?;
        if self.is_zero() && x.is_zero() {
            return Err(Diagnostic::error("the point (0, 0) has no angle"));
        }
        let ((y_above, y_below), (x_above, x_below)) = (self.unsigned_fraction(), x.unsigned_fraction());
        let (rise, run): (UBig, UBig) = (y_above * x_below, x_above * y_below);
        let size: Number = match unit.right_angle() {
            Some(right_angle) if rise.is_zero() || run.is_zero() || rise == run => {
                let eighths: i64 = 1 + rise.cmp(&run) as i64;
                let eighths: i64 = if x.is_negative() { 4 - eighths } else { eighths };
                Number::Small(eighths * i64::from(right_angle) / 2)
            }
            right_angle => correctly_rounded(digits, |bits| {
                let mut radians: Float = first_quadrant_angle(&rise, &run, bits);
                if x.is_negative() {
                    radians = &series::half_pi(bits).times_power_of_two(1) - &radians;
                }
                Ok(match right_angle {
                    Some(size) => &(&radians * &Float::whole(size, bits)) / &series::half_pi(bits),
                    None => radians,
                })
            })?,
        };
        Ok(if self.is_negative() { size.neg() } else { size })
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{number, shown};
    use super::AngleUnit::{self, Degrees, Gradians, Radians};

    #[test]
    fn sines_cosines_and_tangents() {
        let cases: [(&str, AngleUnit, [&str; 3]); 8] = [
            ("180", Degrees, ["0", "-1", "0"]),
            ("-90", Degrees, ["-1", "0", "error"]),
            ("390", Degrees, ["0.5", "0.866025403784439", "0.577350269189626"]),
            ("36e500", Degrees, ["0", "1", "0"]),
            ("-50", Gradians, ["-0.707106781186548", "0.707106781186548", "-1"]),
            ("0", Radians, ["0", "1", "0"]),
            ("1e22", Radians, ["-0.852200849767189", "0.523214785395139", "-1.6287782256069"]),
            ("1e20000", Radians, ["limit", "limit", "limit"]),
        ];
        for (angle, unit, expected) in cases {
            let value = number(angle);
            let found: [String; 3] =
                [value.sin(unit, 15), value.cos(unit, 15), value.tan(unit, 15)].map(shown);
            assert_eq!(found, expected, "{angle}");
        }
    }

    #[test]
    fn points_have_angles_in_every_quadrant() {
        let cases: [(&str, &str, AngleUnit, &str); 7] = [
            ("1", "-1", Degrees, "135"),
            ("0", "-1", Degrees, "180"),
            ("-2", "0", Gradians, "-100"),
            ("-4", "-3", Degrees, "-126.869897645844"),
            ("0", "-1", Radians, "3.14159265358979"),
            ("0", "1", Radians, "0"),
            ("0", "0", Degrees, "error"),
        ];
        for (y, x, unit, expected) in cases {
            assert_eq!(shown(number(y).arc_tan(&number(x), unit, 15)), expected, "({x}, {y})");
        }
    }
}
