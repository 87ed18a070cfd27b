//! The lowest and highest results of dice.

use super::faces::{Chain, Faces};
use super::formula::{Dice, Node, Operator, fold};
use super::term::{Burst, Term};
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use dashu_int::IBig;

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
        fold(self.shape.steps(), &self.operands, |node: Node<Reach>| match node {
            Node::Term(term) => term.reach(),
            Node::Operand(number) => Ok(Reach::point(number.clone())),
            Node::Neg(reach) => Ok(reach.neg()),
            Node::Binary(Operator::Add, left, right) => left.add(&right),
            Node::Binary(Operator::Sub, left, right) => left.add(&right.neg()),
            Node::Binary(Operator::Mul, left, right) => left.mul(&right),
            Node::Binary(Operator::Div, left, right) => {
                left.mul(&right.reciprocal().ok_or_else(|| unknown(&self.excerpt()))?)
            }
        })
    }
}

fn unknown(notation: &str) -> Diagnostic {
    Diagnostic::error(format!("the lowest and highest results of `{notation}` are not known exactly"))
}

impl Term {
    fn reach(&self) -> Result<Reach, Diagnostic> {
        let compounds: bool = self.burst() == Some(Burst::Compounding);
        if (self.explodes_first && !compounds) || (compounds && self.tally.is_some()) {
            return Err(unknown(&self.to_string()));
        }
        // All the dice can come up alike, so the best die makes the best pool.
        let kept = self.kept(self.size());
        let scale: Number =
            Number::Small((kept.end - kept.start) as i64).mul(&self.multiplier.unwrap_or(1).into())?;
        self.chain_reach(&Chain::of(self))?.mul(&Reach::point(scale))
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
