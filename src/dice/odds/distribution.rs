//! The distribution of a whole formula, from those of its terms.

use super::meter::{Meter, OddsError, foresee, pass, product_cost, reduction_cost, room, words};
use super::pool::Odds;
use super::reach::{Bound, Reach};
use super::series::Series;
use crate::diagnostic::Diagnostic;
use crate::dice::formula::{Dice, Node, Operator, Step, fold};
use crate::dice::term::Term;
use crate::number::Number;
use dashu_base::{BitTest, Gcd};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The exact odds of dice.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// Ascending, each with a weight above zero.
    pub outcomes: Vec<(Number, UBig)>,
    /// The common denominator. What the weights and `undefined` leave of it is the remainder.
    pub total: UBig,
    /// The weight of the rolls that divide by zero.
    pub undefined: UBig,
    /// Whether some of the remainder may belong to listed outcomes, as with `d6!-d6!`.
    pub lower_bounds: bool,
}

pub const FIRST_DEPTH: i128 = 32;
const ANYWHERE: Reach = Reach { low: Bound::Bottomless, high: Bound::Topless };

/// The distribution of part of a formula.
pub struct Part {
    pub outcomes: Vec<(Number, UBig)>,
    pub total: UBig,
    pub undefined: UBig,
    /// Where the outcomes that are not accounted for lie, if there are any.
    pub gap: Option<Reach>,
}

impl Dice {
    /// The chance of every outcome. Where they never end, at most 2^-`tail_bits` is left unlisted.
    pub fn distribution(&self, tail_bits: u32, meter: &mut dyn Meter) -> Result<Distribution, OddsError> {
        let mut depth: i128 = FIRST_DEPTH;
        loop {
            let part: Part = Part::of(self.shape.steps(), &self.operands, &[], depth, meter)?;
            if let Some(distribution) = part.finished(tail_bits) {
                return Ok(distribution);
            }
            depth += depth / 2;
            room(meter, depth as u128, 1)?;
        }
    }

    /// The same, with any of `varying` in place of its operand, if every roll has an outcome in a list that ends.
    pub fn whole_distribution(
        &self,
        varying: &[Option<Rc<Distribution>>],
        meter: &mut dyn Meter,
    ) -> Result<Option<Distribution>, OddsError> {
        let part = Part::of(self.shape.steps(), &self.operands, varying, FIRST_DEPTH, meter)?;
        Ok(Some(part)
            .filter(|part| part.gap.is_none() && part.undefined.is_zero())
            .and_then(|part| part.finished(0)))
    }
}

impl Part {
    pub fn of(
        steps: &[Step],
        operands: &[Number],
        varying: &[Option<Rc<Distribution>>],
        depth: i128,
        meter: &mut dyn Meter,
    ) -> Result<Part, OddsError> {
        // Parts that wait for their operator all take memory.
        let (mut held, mut varying): (u128, _) = (0, varying.iter());
        fold(steps, operands, |node: Node<Part>| {
            let part: Part = match node {
                Node::Term(term) => Part::of_term(term, depth, meter)?,
                Node::Operand(number) => match varying.next().and_then(Option::as_deref) {
                    Some(Distribution { outcomes, total, .. }) => {
                        pass(meter, outcomes.len() as u128, words(total.bit_len()))?;
                        Part {
                            outcomes: outcomes.clone(),
                            total: total.clone(),
                            undefined: UBig::ZERO,
                            gap: None,
                        }
                    }
                    None => Part::constant(number.clone()),
                },
                Node::Neg(part) => {
                    held -= part.size();
                    part.combined(Operator::Mul, Part::constant(Number::Small(-1)), meter)?
                }
                Node::Binary(operator, left, right) => {
                    held -= left.size() + right.size();
                    left.combined(operator, right, meter)?
                }
            };
            held += part.size();
            room(meter, held / 8, 1)?;
            Ok(part)
        })
    }

    fn constant(number: Number) -> Part {
        Part { outcomes: vec![(number, UBig::ONE)], total: UBig::ONE, undefined: UBig::ZERO, gap: None }
    }

    pub fn of_term(term: &Term, depth: i128, meter: &mut dyn Meter) -> Result<Part, OddsError> {
        let mut odds: Odds = Odds::new(term, depth, meter);
        let series: Series = odds.series()?;
        let gap: Option<Reach> = match odds.falls_short {
            true => Some(ANYWHERE),
            false => series.cut.map(|cut| Reach { low: Bound::whole(cut), high: Bound::Topless }),
        };
        let scale: i64 = odds.direction as i64 * term.multiplier.unwrap_or(1);
        let part: Part =
            Part { total: series.total.clone(), outcomes: listed(series), undefined: UBig::ZERO, gap };
        if scale == 1 { Ok(part) } else { part.combined(Operator::Mul, Part::constant(scale.into()), meter) }
    }

    fn weight_words(&self) -> u64 {
        words(self.total.bit_len())
    }

    fn number_words(&self) -> u64 {
        self.outcomes.iter().map(|(number, _)| number.words()).max().unwrap_or(1)
    }

    /// Roughly the words of memory that it takes.
    fn size(&self) -> u128 {
        self.outcomes.len() as u128 * u128::from(self.weight_words() + self.number_words() + 4)
    }

    fn remainder(&self) -> UBig {
        &self.total - &self.undefined - self.outcomes.iter().map(|(_, weight)| weight).sum::<UBig>()
    }

    pub fn weight_of_zero(&self) -> UBig {
        self.outcomes
            .iter()
            .find(|(number, _)| number.is_zero())
            .map_or(UBig::ZERO, |(_, weight)| weight.clone())
    }

    pub fn reach(&self, with_zero: bool) -> Option<Reach> {
        let mut numbers =
            self.outcomes.iter().map(|(number, _)| number).filter(|number| with_zero || !number.is_zero());
        let low: &Number = numbers.next()?;
        Some(Reach {
            low: Bound::At(low.clone()),
            high: Bound::At(numbers.next_back().unwrap_or(low).clone()),
        })
    }

    /// Where the unaccounted outcomes of a sum or product lie.
    fn gap_with(&self, other: &Part, operator: Operator) -> Result<Option<Reach>, Diagnostic> {
        let is_sum: bool = operator == Operator::Add;
        let (own, others): (Option<Reach>, Option<Reach>) = (self.reach(is_sum), other.reach(is_sum));
        let mut gaps: Vec<Reach> = Vec::new();
        for pair in [(&self.gap, &others), (&own, &other.gap), (&self.gap, &other.gap)] {
            if let (Some(left), Some(right)) = pair {
                gaps.push(if is_sum { left.add(right)? } else { left.mul(right)? });
            }
        }
        Ok(gaps.into_iter().reduce(Reach::join))
    }

    pub fn reciprocal(mut self, meter: &mut dyn Meter) -> Result<Part, OddsError> {
        pass(meter, self.outcomes.len() as u128, 16 * self.number_words())?;
        self.undefined += self.weight_of_zero();
        let invert = |(number, weight): (Number, UBig)| -> Option<(Number, UBig)> {
            Some((Number::ONE.div(&number).ok()?, weight))
        };
        let mut outcomes: Vec<(Number, UBig)> = self.outcomes.into_iter().filter_map(invert).collect();
        outcomes.sort();
        Ok(Part { outcomes, gap: self.gap.map(|_| ANYWHERE), ..self })
    }

    fn combined(self, operator: Operator, other: Part, meter: &mut dyn Meter) -> Result<Part, OddsError> {
        match operator {
            Operator::Sub => {
                let negated: Part =
                    other.combined(Operator::Mul, Part::constant(Number::Small(-1)), meter)?;
                return self.combined(Operator::Add, negated, meter);
            }
            Operator::Div => return self.combined(Operator::Mul, other.reciprocal(meter)?, meter),
            Operator::Add | Operator::Mul => {}
        }
        meter.spend(20 + 3 * product_cost(self.weight_words(), other.weight_words()))?;
        let total: UBig = &self.total * &other.total;
        let undefined: UBig = &total - (&self.total - &self.undefined) * (&other.total - &other.undefined);
        let gap: Option<Reach> = self.gap_with(&other, operator)?;
        let outcomes = match self.common_stride(&other).filter(|_| operator == Operator::Add) {
            Some(stride) => {
                let lowest = self.outcomes[0].0.add(&other.outcomes[0].0)?;
                let sums =
                    listed(self.series(stride, meter)?.times(&mut other.series(stride, meter)?, meter)?);
                let total = |place: &Number| place.mul(&Number::Small(stride as i64))?.add(&lowest);
                sums.into_iter()
                    .map(|(place, weight)| Ok((total(&place)?, weight)))
                    .collect::<Result<_, Diagnostic>>()?
            }
            None => self.paired(operator, &other, meter)?,
        };
        Ok(Part { outcomes, total, undefined, gap })
    }

    /// How far each outcome is above the lowest, if all are machine integers.
    fn heights(&self) -> Option<Vec<u64>> {
        let low = self.outcomes.first()?.0.small()?;
        self.outcomes.iter().map(|(number, _)| Some(number.small()?.abs_diff(low))).collect()
    }

    /// A step that reaches every outcome of both, if few enough of its steps would fall between them.
    fn common_stride(&self, other: &Part) -> Option<u64> {
        let (own, others) = (self.heights()?, other.heights()?);
        let heights = own.iter().chain(&others).copied().filter(|&height| height > 0);
        let stride = heights.reduce(Gcd::gcd).unwrap_or(1);
        let steps = (own.last()? / stride).checked_add(others.last()? / stride)?;
        let is_dense = steps < 16 * (own.len() + others.len()) as u64
            || steps < own.len() as u64 * others.len() as u64 / 64;
        (is_dense && i64::try_from(stride).is_ok()).then_some(stride)
    }

    fn series(self, stride: u64, meter: &mut dyn Meter) -> Result<Series, OddsError> {
        let heights = self.heights().unwrap_or_default();
        let mut weights =
            vec![UBig::ZERO; pass(meter, u128::from(heights[heights.len() - 1] / stride) + 1, 1)?];
        for (height, (_, weight)) in heights.into_iter().zip(self.outcomes) {
            weights[(height / stride) as usize] = weight;
        }
        Ok(Series::whole(0, weights))
    }

    fn paired(
        &self,
        operator: Operator,
        other: &Part,
        meter: &mut dyn Meter,
    ) -> Result<Vec<(Number, UBig)>, OddsError> {
        let number_words: u64 = self.number_words() + other.number_words();
        let entry_words: u64 = self.weight_words() + other.weight_words() + number_words + 4;
        let is_whole = |part: &Part| -> bool { part.outcomes.iter().all(|(number, _)| number.is_integer()) };
        let arithmetic: u64 = if is_whole(self) && is_whole(other) {
            product_cost(number_words, number_words)
        } else {
            3 * reduction_cost(number_words)
        };
        let cost: u64 = 2 + arithmetic + product_cost(self.weight_words(), other.weight_words());
        foresee(meter, self.outcomes.len() as u128 * other.outcomes.len() as u128, cost)?;
        let mut weights: FxHashMap<Number, UBig> = FxHashMap::default();
        for (left, left_weight) in &self.outcomes {
            for (right, right_weight) in &other.outcomes {
                meter.spend(cost)?;
                room(meter, weights.len() as u128, entry_words)?;
                *weights.entry(operator.apply(left, right)?).or_default() += left_weight * right_weight;
            }
        }
        // Zero times an outcome that is not accounted for is zero all the same.
        let also_zero: UBig =
            self.weight_of_zero() * other.remainder() + other.weight_of_zero() * self.remainder();
        if operator == Operator::Mul && !also_zero.is_zero() {
            *weights.entry(Number::ZERO).or_default() += also_zero;
        }
        meter.spend(weights.len() as u64 * 4 * arithmetic)?;
        let mut outcomes: Vec<(Number, UBig)> = weights.into_iter().collect();
        outcomes.sort_unstable();
        Ok(outcomes)
    }

    /// The distribution, if little enough is missing once the doubtful outcomes are left out.
    fn finished(mut self, tail_bits: u32) -> Option<Distribution> {
        let mut lower_bounds: bool = false;
        if let Some(gap) = self.gap.take() {
            let (rises, falls): (bool, bool) = (gap.high == Bound::Topless, gap.low == Bound::Bottomless);
            lower_bounds = rises == falls;
            let is_sure =
                |number: &Number| -> bool { !(&gap.low..=&gap.high).contains(&&Bound::At(number.clone())) };
            self.outcomes.retain(|(number, _)| lower_bounds || is_sure(number));
            let (allowed, remainder): (UBig, UBig) = (&self.total >> tail_bits as usize, self.remainder());
            let mut spare: UBig = (remainder <= allowed).then(|| allowed - remainder)?;
            // The list should end where the tolerance does, not wherever the search happened to stop.
            let mut fits = |(_, weight): &&(Number, UBig)| -> bool {
                let fits: bool = !lower_bounds && *weight <= spare;
                if fits {
                    spare -= weight;
                }
                fits
            };
            if rises {
                let surplus: usize = self.outcomes.iter().rev().take_while(&mut fits).count();
                self.outcomes.truncate(self.outcomes.len() - surplus);
            } else {
                let surplus: usize = self.outcomes.iter().take_while(&mut fits).count();
                self.outcomes.drain(..surplus);
            }
        }
        Some(Distribution {
            outcomes: self.outcomes,
            total: self.total,
            undefined: self.undefined,
            lower_bounds,
        })
    }
}

fn listed(series: Series) -> Vec<(Number, UBig)> {
    let number = |outcome: i128| -> Number {
        i64::try_from(outcome).map_or_else(|_| IBig::from(outcome).into(), Number::Small)
    };
    (series.low..)
        .zip(series.weights)
        .filter(|(_, weight)| !weight.is_zero())
        .map(|(outcome, weight)| (number(outcome), weight))
        .collect()
}
