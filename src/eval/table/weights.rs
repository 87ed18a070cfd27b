//! Weights as running sums of whole numbers.

use crate::code::{Operand, SimpleWeights};
use crate::diagnostic::Diagnostic;
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

type SmallSums = SmallVec<[u64; 12]>;

#[derive(Clone, Debug)]
pub enum Weights {
    /// The total fits an `i64`.
    Small(SmallSums),
    Big(Vec<UBig>),
}

impl Weights {
    /// Scales the weights by their least common denominator. One below zero is zero.
    pub fn new(weights: &[Number]) -> Result<Weights, Diagnostic> {
        let mut scale = UBig::ONE;
        for weight in weights.iter().filter(|weight| !weight.is_integer() && !weight.is_negative()) {
            let ratio = weight.ratio();
            scale = &scale / (&scale).gcd(ratio.denominator()) * ratio.denominator();
            Number::checked(scale.clone().into())?;
        }
        let mut sum = UBig::ZERO;
        let sums = weights.iter().map(|weight| {
            if !weight.is_negative() {
                sum += weight.ratio().numerator().unsigned_abs() * (&scale / weight.ratio().denominator());
            }
            sum.clone()
        });
        let sums: Vec<UBig> = sums.collect();
        let small: Option<SmallSums> =
            sums.iter().map(|sum| i64::try_from(sum).ok().map(|sum| sum as u64)).collect();
        Ok(small.map_or(Weights::Big(sums), Weights::Small))
    }

    pub fn len(&self) -> usize {
        match self {
            Weights::Small(sums) => sums.len(),
            Weights::Big(sums) => sums.len(),
        }
    }

    /// The sum of the first `rows` weights.
    fn sum(&self, rows: usize) -> UBig {
        match (self, rows.checked_sub(1)) {
            (_, None) => UBig::ZERO,
            (Weights::Small(sums), Some(last)) => sums[last].into(),
            (Weights::Big(sums), Some(last)) => sums[last].clone(),
        }
    }

    pub fn total(&self) -> UBig {
        self.sum(self.len())
    }

    pub fn weight(&self, row: usize) -> UBig {
        self.sum(row + 1) - self.sum(row)
    }

    /// The first row whose running sum reaches `roll`, which is from 1 to the total.
    pub fn row_at(&self, roll: &UBig) -> usize {
        match self {
            Weights::Small(sums) => sums.partition_point(|&sum| UBig::from(sum) < *roll),
            Weights::Big(sums) => sums.partition_point(|sum| sum < roll),
        }
    }
}

impl Machine<'_> {
    /// The draw of `draw_row`, if it needs nothing but the generator.
    #[inline(always)]
    pub(super) fn quick_row(&mut self, weights: &SimpleWeights, frame: &Frame<'_>) -> Option<usize> {
        let sums = weights.sums(|slot| self.local_int(slot, frame))?;
        let [.., total @ (1..)] = sums else { return None };
        let below = self.plain_generator(1)?.below(total as u64) as i16;
        // A search by halves, with no branch to guess wrong.
        let mut row = 0;
        for half in [4, 2, 1] {
            row += half * usize::from(sums[row + half - 1] <= below);
        }
        Some(row)
    }

    /// Evaluates the weights in order, and lends them to `then`.
    #[inline(always)]
    pub fn weigh<T>(
        &mut self,
        written: &[Operand],
        frame: &Frame<'_>,
        then: impl FnOnce(&mut Machine, &Weights) -> Outcome<T>,
    ) -> Outcome<T> {
        self.spend(written.len() as u64 / 4)?;
        let (mut weights, mut sum): (Weights, i64) = (Weights::Small(SmallVec::new()), 0);
        let mut rest = written.iter();
        while let (Some(operand), Weights::Small(sums)) = (rest.next(), &mut weights) {
            let weight = self.number(operand, frame)?;
            match weight.small().and_then(|weight| sum.checked_add(weight.max(0))) {
                Some(more) => sum = more,
                None => {
                    weights = self.weigh_exactly(sums, weight, rest.as_slice(), frame)?;
                    break;
                }
            }
            sums.push(sum as u64);
        }
        then(self, &weights)
    }

    /// Carries on from the first weight that is a fraction or too large.
    #[cold]
    fn weigh_exactly(
        &mut self,
        sums: &[u64],
        weight: Number,
        rest: &[Operand],
        frame: &Frame<'_>,
    ) -> Outcome<Weights> {
        let earlier =
            sums.iter().zip([0].iter().chain(sums)).map(|(sum, before)| Number::Small((sum - before) as i64));
        let mut weights: Vec<Number> = earlier.chain([weight]).collect();
        for operand in rest {
            weights.push(self.number(operand, frame)?);
        }
        self.spend(weights.len() as u64 * 4)?;
        Ok(Weights::new(&weights)?)
    }

    /// One draw from 1 to the total: the row that it picks, and the draw. `None` if every weight is zero.
    #[inline(never)]
    pub fn draw_row_and_total(&mut self, weights: &Weights) -> Outcome<Option<(usize, Number)>> {
        let total = weights.total();
        if total.is_zero() {
            return Ok(None);
        }
        let roll = match self.is_exploring() {
            true => {
                weights.sum(1 + self.choose(weights.row_at(&total) + 1, &total, |row| weights.weight(row))?)
            }
            false => self.draw_between(&IBig::ONE, &total.into())?.unsigned_abs(),
        };
        Ok(Some((weights.row_at(&roll), roll.into())))
    }

    /// The same draw, for its row alone.
    #[inline(always)]
    pub fn draw_row(&mut self, weights: &Weights) -> Outcome<Option<usize>> {
        if let Weights::Small(sums) = weights
            && let Some(&total @ 1..) = sums.last()
            && let Some(generator) = self.plain_generator(1)
        {
            let below = generator.below(total);
            return Ok(Some(sums.partition_point(|&sum| sum <= below)));
        }
        Ok(self.draw_row_and_total(weights)?.map(|(row, _)| row))
    }
}
