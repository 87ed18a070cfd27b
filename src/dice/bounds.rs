//! The lowest and highest results of dice.

use super::distribution::{FIRST_DEPTH, Part};
use super::faces::{Chain, Faces};
use super::formula::{Dice, Divisor, Node, Operator};
use super::meter::{Allowance, Meter, OddsError};
use super::odds::Odds;
use super::series::Series;
use super::term::Term;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use dashu_int::IBig;
use std::ops::Range;

/// About a second, for the few bounds that have no closed form.
const SEARCH_STEPS: u64 = 50_000_000;

/// A number, or the lack of a bound.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Bottomless,
    At(Number),
    Topless,
}

/// Two bounds and all between them.
#[derive(Clone, Debug)]
pub(super) struct Reach {
    pub low: Bound,
    pub high: Bound,
}

impl Bound {
    pub const ZERO: Bound = Bound::At(Number::ZERO);

    pub fn whole(value: i128) -> Bound {
        Bound::At(IBig::from(value).into())
    }

    fn neg(&self) -> Bound {
        match self {
            Bound::Bottomless => Bound::Topless,
            Bound::At(number) => Bound::At(number.neg()),
            Bound::Topless => Bound::Bottomless,
        }
    }

    /// Both bounds must be on the same side.
    fn add(&self, other: &Bound) -> Result<Bound, Diagnostic> {
        match (self, other) {
            (Bound::At(left), Bound::At(right)) => left.add(right).map(Bound::At),
            (Bound::At(_), endless) | (endless, _) => Ok(endless.clone()),
        }
    }

    fn mul(&self, other: &Bound) -> Result<Bound, Diagnostic> {
        Ok(match (self, other) {
            (Bound::At(left), Bound::At(right)) => Bound::At(left.mul(right)?),
            _ if *self == Bound::ZERO || *other == Bound::ZERO => Bound::ZERO,
            _ if (*self < Bound::ZERO) == (*other < Bound::ZERO) => Bound::Topless,
            _ => Bound::Bottomless,
        })
    }

    fn number(self) -> Option<Number> {
        match self {
            Bound::At(number) => Some(number),
            _ => None,
        }
    }
}

impl Reach {
    pub fn point(number: Number) -> Reach {
        Reach { low: Bound::At(number.clone()), high: Bound::At(number) }
    }

    fn around(values: impl Iterator<Item = i128> + Clone) -> Option<Reach> {
        Some(Reach { low: Bound::whole(values.clone().min()?), high: Bound::whole(values.max()?) })
    }

    pub fn join(self, other: Reach) -> Reach {
        Reach { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn neg(&self) -> Reach {
        Reach { low: self.high.neg(), high: self.low.neg() }
    }

    pub fn add(&self, other: &Reach) -> Result<Reach, Diagnostic> {
        Ok(Reach { low: self.low.add(&other.low)?, high: self.high.add(&other.high)? })
    }

    pub fn mul(&self, other: &Reach) -> Result<Reach, Diagnostic> {
        let mut corners: [Bound; 4] = [
            self.low.mul(&other.low)?,
            self.low.mul(&other.high)?,
            self.high.mul(&other.low)?,
            self.high.mul(&other.high)?,
        ];
        corners.sort();
        let [low, _, _, high] = corners;
        Ok(Reach { low, high })
    }

    /// The reach of one over it, if it is finite and stays on one side of zero.
    fn reciprocal(&self) -> Option<Reach> {
        let (Bound::At(low), Bound::At(high)) = (&self.low, &self.high) else { return None };
        let (from, to): (Number, Number) = (Number::ONE.div(high).ok()?, Number::ONE.div(low).ok()?);
        (low.is_negative() == high.is_negative())
            .then_some(Reach { low: Bound::At(from), high: Bound::At(to) })
    }
}

impl Dice {
    /// The lowest result, or `None` if there is no bound.
    pub fn min(&self) -> Result<Option<Number>, Diagnostic> {
        Ok(self.reach()?.low.number())
    }

    /// The highest result, or `None` if there is no bound.
    pub fn max(&self) -> Result<Option<Number>, Diagnostic> {
        Ok(self.reach()?.high.number())
    }

    fn reach(&self) -> Result<Reach, Diagnostic> {
        let meter: &mut dyn Meter = &mut Allowance(SEARCH_STEPS);
        let reach: Result<Reach, OddsError> = self.fold_with_divisors(|node: Node<Reach>, divisor| {
            Ok(match node {
                Node::Term(term) => term.reach(meter)?,
                Node::Operand(number) => Reach::point(number.clone()),
                Node::Neg(reach) => reach.neg(),
                Node::Binary(Operator::Add, left, right) => left.add(&right)?,
                Node::Binary(Operator::Sub, left, right) => left.add(&right.neg())?,
                Node::Binary(Operator::Mul, left, right) => left.mul(&right)?,
                Node::Binary(Operator::Div, left, right) => match right.reciprocal() {
                    Some(inverse) => left.mul(&inverse)?,
                    None => left.mul(&self.inverse_reach(divisor, meter)?)?,
                },
            })
        });
        reach.map_err(|error| match error {
            OddsError::Failed(error) => error,
            OddsError::OverBudget => Diagnostic::limit(format!(
                "finding the lowest and highest results of `{}` passes the limit on work",
                self.excerpt()
            ))
            .hint("use fewer dice or smaller numbers"),
        })
    }

    /// For a divisor on both sides of zero, where what matters is how near to zero it comes.
    fn inverse_reach(&self, divisor: Divisor, meter: &mut dyn Meter) -> Result<Reach, OddsError> {
        let inverse: Part = self.inverse(divisor, meter)?;
        let unattained = || -> Diagnostic {
            Diagnostic::error(format!(
                "`{}` divides by dice that have no bound, so its own bounds are not known",
                self.excerpt()
            ))
            .hint("explode the divisor only once, with `!o`")
        };
        Ok(inverse.reach(true).filter(|_| inverse.gap.is_none()).ok_or_else(unattained)?)
    }

    /// The distribution of one over a divisor, which must never be zero.
    pub(super) fn inverse(
        &self,
        (steps, operands): Divisor,
        meter: &mut dyn Meter,
    ) -> Result<Part, OddsError> {
        let inverse: Part = Part::of(steps, operands, FIRST_DEPTH, meter)?.reciprocal(meter)?;
        if inverse.undefined.is_zero() {
            return Ok(inverse);
        }
        Err(Diagnostic::error(format!("`{}` can divide by zero", self.excerpt()))
            .hint("divide only by dice and numbers that cannot come to 0")
            .into())
    }
}

impl Term {
    fn reach(&self, meter: &mut dyn Meter) -> Result<Reach, OddsError> {
        let multiplier: Reach = Reach::point(self.multiplier.unwrap_or(1).into());
        if let Some(select) = self.select.filter(|_| self.selects_from_grown_pool()) {
            return Ok(self.grown_reach(select, meter)?.mul(&multiplier)?);
        }
        let mut odds: Odds = Odds::new(self, FIRST_DEPTH, meter);
        let one: Reach = if odds.scores_chains() {
            let chain: Series = odds.one_chain()?;
            let scores: Series = odds.scored(chain)?;
            Reach::around(scores.outcomes().map(|(score, _)| odds.direction * score))
                .unwrap_or(Reach::point(Number::ZERO))
        } else {
            self.chain_reach(&odds.chain)?
        };
        // All the dice can come up alike, so the best die makes the best pool.
        let kept: Range<u64> = self.kept(self.size());
        Ok(one.mul(&Reach::point(Number::Small((kept.end - kept.start) as i64)))?.mul(&multiplier)?)
    }

    /// The reach of one die with all its explosions.
    fn chain_reach(&self, chain: &Chain) -> Result<Reach, Diagnostic> {
        let scores = |faces: &Faces| -> Option<Reach> {
            Reach::around(faces.landmarks(self).into_iter().map(|value| self.score(value)))
        };
        let nothing = || -> Reach { Reach::point(Number::ZERO) };
        let stopped: Option<Reach> = scores(&chain.first_stops);
        let Some(first) = scores(&chain.first_triggers) else { return Ok(stopped.unwrap_or_else(nothing)) };
        let any_number: Reach = Reach { low: Bound::ZERO, high: Bound::Topless };
        let middle: Reach = scores(&chain.extra_triggers).unwrap_or_else(nothing).mul(&any_number)?;
        let exploded: Reach = first.add(&middle)?.add(&scores(&chain.extra_stops).unwrap_or_else(nothing))?;
        Ok(stopped.into_iter().fold(exploded, Reach::join))
    }
}
