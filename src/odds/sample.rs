//! Estimating the odds by rolling.

use crate::diagnostic::Diagnostic;
use crate::eval::explore::{Explored, Run, USUAL_BUDGET, failure_of};
use crate::eval::{Fault, Machine, Outcome, Progress};
use crate::source::Span;
use crate::value::{Value, check_items};
use dashu_int::UBig;
use indexmap::IndexMap;
use std::rc::Rc;

const MOST_SAMPLES: u64 = 100_000;
/// These give a margin of two percentage points, and more are not worth a long wait.
const ENOUGH_SAMPLES: u64 = 2_500;
const FEWEST_SAMPLES: u64 = 10;

/// Half the width of a 95% confidence interval, at its widest.
pub fn margin(samples: u64) -> f64 {
    (0.98 / (samples as f64).sqrt()).min(1.0)
}

/// Takes `wanted` samples, or else as many as the usual budget allows.
pub fn sample(machine: &mut Machine, run: Run<'_>, wanted: Option<u64>) -> Outcome<(Explored, Option<u64>)> {
    let mut outcomes: IndexMap<Rc<[u8]>, (Value, u64)> = IndexMap::new();
    let mut failures: IndexMap<(Span, String), (Fault, u64)> = IndexMap::new();
    let (began, most) = (machine.steps.taken(), wanted.unwrap_or(MOST_SAMPLES).max(1));
    let mut taken = 0;
    let budget = |taken: u64| if taken < ENOUGH_SAMPLES { USUAL_BUDGET } else { USUAL_BUDGET / 4 };
    while taken < most
        && (wanted.is_some() || taken < FEWEST_SAMPLES || machine.steps.taken() - began < budget(taken))
    {
        machine.steps.progress = Some(Progress::Sampling { done: taken, of: most });
        machine.spend(4)?;
        match machine.within_budget(USUAL_BUDGET, |machine| machine.trial(&mut *run)) {
            Ok(Some(value)) => outcomes.entry(machine.identity(&value)?).or_insert((value, 0)).1 += 1,
            Ok(None) => {
                let error =
                    Diagnostic::limit("a single roll of this takes too long for its odds to be estimated");
                return Err(error.hint("look for a function or table that may never finish").into());
            }
            Err(stop) => {
                let fault = failure_of(stop)?;
                failures.entry((fault.error.span, fault.error.message.clone())).or_insert((fault, 0)).1 += 1;
            }
        }
        check_items(outcomes.len() + failures.len())?;
        taken += 1;
    }
    let found = Explored {
        outcomes: outcomes.into_values().map(|(value, count)| (value, count.into())).collect(),
        failures: failures.into_values().map(|(fault, count)| (fault, count.into())).collect(),
        remainder: UBig::ZERO,
        total: taken.into(),
        lower_bounds: false,
    };
    Ok((found, Some(taken)))
}
