//! How a book ends: for a player who picks at random, and for one who plays best.

mod advice;
mod equations;
mod solver;
mod states;

pub use advice::Advice;
pub use solver::Solver;
pub use states::{Point, States};

use super::{Book, Settings};
use crate::eval::explore::{EXACT_BUDGET, Explored, USUAL_BUDGET, too_much_work};
use crate::eval::{Machine, Outcome, Progress};
use crate::odds::{Method, Report};
use crate::source::Span;
use crate::value::Value;
use dashu_int::UBig;
use solver::Ends;

const USUAL_STATES: usize = 1_500_000;
const USUAL_VALUES: usize = 10_000;
const EXACT_STATES: usize = 6_000_000;
/// A sampled game that has taken so many steps is counted as going on for ever.
const LONGEST_GAME: usize = 20_000;
const ENDLESS: &str = "(goes on for ever)";

#[derive(Clone, Copy)]
pub struct Wanted {
    pub method: Method,
    pub random: bool,
    pub best: bool,
    pub advice: bool,
}

#[derive(Default)]
pub struct Solution {
    pub random: Option<Report>,
    /// It is never an estimate.
    pub best: Option<Report>,
    pub advice: Vec<Advice>,
}

impl Book {
    pub fn odds(&self, machine: &mut Machine, settings: &Settings, wanted: Wanted) -> Outcome<Solution> {
        let (budget, most) = if wanted.method == Method::Exact {
            (EXACT_BUDGET, EXACT_STATES)
        } else {
            (USUAL_BUDGET, USUAL_STATES)
        };
        let mut solution = Solution::default();
        if !matches!(wanted.method, Method::Sample(_)) {
            machine.steps.progress = Some(Progress::Counting { done: 0, of: budget });
            let counted = machine
                .within_budget(budget, |machine| self.count(machine, settings, wanted, most, &mut solution));
            machine.steps.progress = None;
            if counted? != Some(true) && wanted.method == Method::Exact {
                return Err(too_much_work().into());
            }
        }
        if wanted.random && solution.random.is_none() {
            let mut wander = |machine: &mut Machine| {
                Ok(self.ending_name(self.wander(machine, settings, LONGEST_GAME, &mut |_| {})?))
            };
            let samples = if let Method::Sample(count) = wanted.method { Some(count) } else { None };
            solution.random = Some(crate::odds::estimate(machine, &mut wander, samples)?);
        }
        Ok(solution)
    }

    /// Says whether there were few enough states.
    fn count(
        &self,
        machine: &mut Machine,
        settings: &Settings,
        wanted: Wanted,
        most: usize,
        solution: &mut Solution,
    ) -> Outcome<bool> {
        let mut states = States::new(self);
        states.find(machine, settings, most)?;
        if !states.is_whole() {
            return Ok(false);
        }
        let solver = Solver::new(&states);
        // This goes first, since only random play can be estimated if the work runs out.
        if wanted.best {
            let policy = solver.best_policy(machine)?;
            solution.best = Some(self.report(&states, solver.ends(machine, Some(&policy))?));
            solution
                .advice
                .extend(wanted.advice.then(|| advice::advice(&states, &policy)).into_iter().flatten());
        }
        if wanted.random {
            solution.random = Some(self.report(&states, solver.ends(machine, None)?));
        }
        Ok(true)
    }

    fn ending_name(&self, ending: Option<usize>) -> Value {
        ending.map_or_else(|| Value::text(ENDLESS), |index| Value::text(self.name_of_ending(index)))
    }

    /// Endings that share a name are told apart by their order.
    pub(super) fn name_of_ending(&self, index: usize) -> String {
        let title = &self.sections[index].title;
        match self.sections[..index]
            .iter()
            .filter(|other| other.ending.is_some() && other.title == *title)
            .count()
        {
            0 => title.clone(),
            earlier => format!("{title} ({})", earlier + 1),
        }
    }

    fn report(&self, states: &States<'_>, Ends { weights, total }: Ends) -> Report {
        let mut found = Explored {
            outcomes: Vec::new(),
            failures: Vec::new(),
            remainder: UBig::ZERO,
            total,
            lower_bounds: false,
        };
        let mut weights: Vec<_> =
            weights.into_iter().map(|(end, weight)| (end.map(|end| states.point(end)), weight)).collect();
        weights.sort_by_key(|(end, _)| {
            if let Some(Point::End(section)) = end {
                self.sections[*section].heading
            } else {
                Span::new(u32::MAX, 0)
            }
        });
        for (end, weight) in weights {
            match end {
                Some(Point::End(section)) => found.outcomes.push((self.ending_name(Some(*section)), weight)),
                Some(Point::Failure(index)) => found.failures.push((states.failures[*index].clone(), weight)),
                Some(_) => (found.remainder, found.lower_bounds) = (weight, true),
                None => found.outcomes.push((self.ending_name(None), weight)),
            }
        }
        found.sort();
        Report::of(found, None)
    }
}
