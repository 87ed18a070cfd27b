//! The odds as they are reported: counted if that fits the budget, else sampled and said to be.

mod sample;

pub use sample::margin;

use crate::diagnostic::Diagnostic;
use crate::dice::Dice;
use crate::eval::explore::{EXACT_BUDGET, Explored, Run, USUAL_BUDGET, too_much_work};
use crate::eval::{Fault, Machine, Outcome, Progress, Reason};
use crate::number::Number;
use crate::source::Span;
use crate::value::Value;
use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// How odds are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Count every outcome if that takes only a second or two, and otherwise sample.
    #[default]
    Automatic,
    /// Count with a far larger budget, and fail past it.
    Exact,
    /// Take this many samples.
    Sample(u64),
}

/// How the rows of a table are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    AsWritten,
    CodeInBraces,
}

pub struct Report {
    pub outcomes: Vec<(Value, Number)>,
    pub failures: Vec<(Fault, Number)>,
    pub remainder: Number,
    pub lower_bounds: bool,
    pub samples: Option<u64>,
    pub mean: Option<Number>,
}

pub fn report(
    machine: &mut Machine,
    run: Run<'_>,
    method: Method,
    rows: Option<Rows>,
    span: Span,
) -> Outcome<Report> {
    let mut only_dice: Option<Dice> = None;
    let mut measure = |machine: &mut Machine, run: Run<'_>| -> Outcome<(Explored, Option<u64>)> {
        let measured = count_or_sample(machine, method, &mut |machine| {
            let value = run(machine).map_err(|stop| stop.at(span))?;
            only_dice = machine.as_only_chance(&value);
            machine.freeze(value, false).map_err(|stop| stop.at(span))
        });
        machine.steps.progress = None;
        measured.map_err(|stop| stop.at(span))
    };
    if let Some(rows) = rows {
        let ((found, samples), texts) = machine.with_row_numbers(run, rows == Rows::CodeInBraces, measure)?;
        return Ok(Report::of(by_row(found, texts).map_err(|error| error.at(span))?, samples));
    }
    let (mut found, samples) = measure(machine, run)?;
    found.sort();
    found.lower_bounds |= !found.remainder.is_zero() && only_dice.is_none();
    let mean = match only_dice {
        _ if found.remainder.is_zero() && found.failures.is_empty() => {
            machine.within_budget(USUAL_BUDGET, |machine| mean(machine, &found))?.flatten()
        }
        Some(dice) if found.failures.is_empty() => mean_of_dice(machine, &dice)?,
        _ => None,
    };
    Ok(Report { mean, ..Report::of(found, samples) })
}

/// From so many samples, or else from as many as are quick to take.
pub fn estimate(machine: &mut Machine, run: Run<'_>, wanted: Option<u64>) -> Outcome<Report> {
    let sampled = sample::sample(machine, run, wanted);
    machine.steps.progress = None;
    let (mut found, samples) = sampled?;
    found.sort();
    Ok(Report::of(found, samples))
}

fn count_or_sample(machine: &mut Machine, method: Method, run: Run<'_>) -> Outcome<(Explored, Option<u64>)> {
    let budget = match method {
        Method::Sample(samples) => return sample::sample(machine, run, Some(samples)),
        Method::Automatic => USUAL_BUDGET,
        Method::Exact => EXACT_BUDGET,
    };
    machine.steps.progress = Some(Progress::Counting { done: 0, of: budget });
    match machine.within_budget(budget, |machine| machine.explore_for_report(run))? {
        Some(found) => Ok((found, None)),
        None if method == Method::Exact => Err(too_much_work().into()),
        None => sample::sample(machine, run, None),
    }
}

/// Lists every row, in order, in place of the numbers of those that came up.
fn by_row(mut found: Explored, texts: Vec<String>) -> Result<Explored, Diagnostic> {
    let weights = found.weights_by_number(texts.len())?;
    found.lower_bounds |= !found.remainder.is_zero();
    found.outcomes = texts.into_iter().map(Value::text).zip(weights).collect();
    Ok(found)
}

/// Many different fractions can have a sum too long to be worth finding, so this counts its steps.
fn mean(machine: &mut Machine, found: &Explored) -> Outcome<Option<Number>> {
    let (mut whole, mut fractional) = (IBig::ZERO, RBig::ZERO);
    for (value, weight) in &found.outcomes {
        let Some(number) = value.known_number() else { return Ok(None) };
        machine.spend(fractional.denominator().bit_len() as u64 / 64)?;
        match number.integer() {
            Some(integer) => whole += integer * weight,
            None => fractional += &*number.ratio() * weight,
        }
    }
    Ok(Some(((fractional + whole) / &found.total).into()))
}

/// Endless dice have outcomes that are not listed, but often an exact mean all the same.
fn mean_of_dice(machine: &mut Machine, dice: &Dice) -> Outcome<Option<Number>> {
    match machine.within_budget(USUAL_BUDGET, |machine| machine.metered(|meter| dice.mean(meter))) {
        Err(stop) if matches!(*stop.0, Reason::Error(_)) => Ok(None),
        mean => mean,
    }
}

impl Report {
    pub fn of(found: Explored, samples: Option<u64>) -> Report {
        let share = |weight: UBig| -> Number { RBig::from_parts(weight.into(), found.total.clone()).into() };
        Report {
            outcomes: found.outcomes.into_iter().map(|(value, weight)| (value, share(weight))).collect(),
            failures: found.failures.into_iter().map(|(fault, weight)| (fault, share(weight))).collect(),
            remainder: share(found.remainder),
            lower_bounds: found.lower_bounds,
            samples,
            mean: None,
        }
    }

    /// Each value and its probability, if every value is a number.
    fn as_floats(&self) -> Option<Vec<(f64, f64)>> {
        self.outcomes
            .iter()
            .map(|(value, probability)| Some((value.known_number()?.to_f64(), probability.to_f64())))
            .collect()
    }

    /// For each outcome, the chance of that much or more. Empty unless they are all numbers.
    pub fn at_least(&self) -> Vec<f64> {
        let from_the_top = self.as_floats().unwrap_or_default().into_iter().rev().scan(
            0.0,
            |sum: &mut f64, (_, probability)| {
                *sum += probability;
                Some(sum.min(1.0))
            },
        );
        let mut sums: Vec<f64> = from_the_top.collect();
        sums.reverse();
        sums
    }

    /// Left out with the mean, since an unlisted tail could make it anything.
    pub fn standard_deviation(&self) -> Option<f64> {
        let mean = self.mean.as_ref()?;
        let rough_mean = mean.to_f64();
        let squares = self.outcomes.iter().map(|(value, probability)| {
            let number = value.known_number()?;
            // Floats lose the difference between numbers that are very close for their size.
            let distance = match number.to_f64() - rough_mean {
                rough if rough.abs() > rough_mean.abs() * 1e-6 => rough,
                _ => number.sub(mean).ok()?.to_f64(),
            };
            Some(distance * distance * probability.to_f64())
        });
        squares.sum::<Option<f64>>().map(f64::sqrt).filter(|deviation| deviation.is_finite())
    }
}
