//! Replaying an evaluation until every path through its draws has been taken.

use super::pace::Pace;
use super::reuse::Verdict;
use super::spreads::{Finding, Spread};
use super::tally::{Counter, Ending, Tally, UNLISTED};
use super::{Explorer, Run, Signal, failure_of};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Remedy;
use crate::dice::Step;
use crate::eval::{Machine, Outcome, Reason, Stop};
use crate::text::Text;
use crate::value::DiceValue;
use dashu_base::BitTest;
use dashu_int::UBig;
use std::rc::Rc;

/// What a replay costs beyond the steps that it takes.
const STEPS_PER_PATH: u64 = 12;
/// Combining parts costs more than it saves, until there have been so many paths, or so many steps since the first.
const PATHS_BEFORE_PARTS: u64 = 10_000;
const STEPS_BEFORE_PARTS: u64 = 5_000_000;
const PATHS_BETWEEN_ESTIMATES: u64 = 100_000;
/// The estimate is rough, so counting stops early only if it needs this many times the steps that are left.
const HOPELESS: f64 = 20.0;
/// Bounds the memory that endings and calls take.
pub const MOST_KEPT: usize = 3_000_000;

/// One expression or call whose paths are being taken in turn.
#[derive(Default)]
pub struct Level {
    /// The draws of the current path.
    trail: Vec<Fork>,
    /// How many of them this replay has made.
    pub position: usize,
    /// Dice from before this belong to the caller.
    pub epoch: u64,
    /// The call, and the id of its function.
    pub call: Option<usize>,
    pub function: Option<usize>,
    /// The levels above this one that had drawn before they made their call.
    pub draws_above: usize,
    /// The next call is the level's own, so it must run and not be looked up.
    pub entering: bool,
    /// The depth of the level's own call, until a tail call replaces it.
    pub own_depth: Option<usize>,
    /// The depth whose result will be this level's result.
    pub result_depth: Option<usize>,
    pub combines_parts: bool,
    /// What has been found of parts along the trail, each with the number of draws before it.
    pub findings: Vec<(usize, Finding)>,
    pub findings_passed: usize,
    /// What local names hold in place of parts, on this replay.
    pub tokens: Vec<(Rc<Text>, Spread)>,
}

struct Fork {
    taken: usize,
    options: usize,
    /// The probability of the path up to and including this fork, once worked out.
    chance: Option<(UBig, UBig)>,
}

impl Level {
    pub fn of_part(function: usize) -> Level {
        Level { function: Some(function), combines_parts: true, ..Level::default() }
    }

    fn chance(&self, forks: usize) -> (UBig, UBig) {
        forks
            .checked_sub(1)
            .and_then(|last| self.trail[last].chance.clone())
            .unwrap_or((UBig::ONE, UBig::ONE))
    }

    pub fn options_left(&self) -> impl Iterator<Item = usize> {
        self.trail[..self.position].iter().map(|fork| fork.options - fork.taken)
    }

    fn has_trail_ahead(&self) -> bool {
        self.position < self.trail.len()
    }

    /// The fewest steps in all, if each option of the forks that have not yet moved leads to as many paths as have been taken.
    /// One such fork may only have singled out a long case.
    fn estimated_steps(&self, taken: u64) -> f64 {
        let unmoved = self.trail.iter().take_while(|fork| fork.taken == 0).map(|fork| fork.options as f64);
        unmoved.clone().product::<f64>() / unmoved.fold(1.0, f64::max) * (taken * STEPS_PER_PATH) as f64
    }

    /// Moves to the next path, if there is one.
    fn advance(&mut self) -> bool {
        while self.trail.pop_if(|fork| fork.taken + 1 == fork.options).is_some() {}
        while self.findings.pop_if(|(draws, _)| *draws >= self.trail.len()).is_some() {}
        (self.position, self.findings_passed) = (0, 0);
        self.tokens.clear();
        self.trail.last_mut().map(|fork| (fork.taken, fork.chance) = (fork.taken + 1, None)).is_some()
    }
}

impl Explorer {
    pub(super) fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("the odds evaluate inside a level")
    }

    /// The number of an ending, which is made if it is new.
    pub(super) fn ending(&mut self, key: &[u8], make: impl FnOnce() -> Ending) -> usize {
        self.endings.get_index_of(key).unwrap_or_else(|| self.endings.insert_full(key.into(), make()).0)
    }

    /// Gives the count, or else what must be done before there can be one. `unrolled` are the dice that the level could see.
    pub(super) fn leave_level(
        &mut self,
        counted: Outcome<Counter>,
        unrolled: &[Rc<DiceValue>],
    ) -> Outcome<Result<Counter, Verdict>> {
        let had_drawn = self.levels.pop().is_some_and(|level| level.position > 0);
        Ok(Err(match counted.map_err(|stop| *stop.0) {
            Ok(counter) => return Ok(Ok(counter)),
            Err(Reason::Signal(Signal::OuterGlobal(id))) if !had_drawn => Verdict::EvaluateFirst(id),
            Err(Reason::Signal(Signal::OuterGlobal(_) | Signal::MustBeInPlace)) => Verdict::InPlace,
            Err(Reason::Signal(Signal::OuterDice(dice))) => {
                // Rolling dice that only some paths need is harmless, but doing so for many would multiply the paths.
                let is_cheap = unrolled.len() <= 2 && !dice.dice.shape.steps().contains(&Step::Div);
                let index = unrolled.iter().position(|other| Rc::ptr_eq(other, &dice));
                index.filter(|_| !had_drawn || is_cheap).map_or(Verdict::InPlace, Verdict::RollFirst)
            }
            Err(other) => return Err(other.into()),
        }))
    }

    pub(super) fn past_horizon(&mut self) -> Stop {
        self.passed_horizon = true;
        Signal::EndsAs(Tally::certain(UNLISTED)).into()
    }
}

/// A replay that strayed from its trail would give wrong odds, so it gives none.
pub fn strayed() -> Stop {
    Diagnostic::limit("the odds of this cannot be counted, because it does not repeat itself")
        .hint("estimate them by sampling")
        .remedy(Remedy::Sample)
        .into()
}

impl Machine<'_> {
    /// Answers a draw among `options`, the last of which has some weight.
    pub fn choose(&mut self, options: usize, total: &UBig, weight: impl Fn(usize) -> UBig) -> Outcome<usize> {
        self.outside.note_reliance();
        self.spend(2)?;
        let explorer = self.explorer();
        if explorer.quiet {
            return Err(Signal::WantsChance.into());
        }
        if options == 1 {
            return Ok(0);
        }
        let (horizon, level) = (explorer.horizon, explorer.level());
        let position = level.position;
        if position == level.trail.len() {
            if position >= horizon {
                return Err(explorer.past_horizon());
            }
            level.trail.push(Fork { taken: 0, options, chance: None });
        }
        if level.trail[position].options != options {
            return Err(strayed());
        }
        if level.trail[position].chance.is_none() {
            let (numerator, denominator) = level.chance(position);
            let fork = &mut level.trail[position];
            let mut weights = (fork.taken..options).map(|option| (option, weight(option)));
            let (taken, weight) = weights.find(|(_, weight)| !weight.is_zero()).ok_or_else(strayed)?;
            (fork.taken, fork.chance) = (taken, Some((numerator * weight, denominator * total)));
        }
        level.position += 1;
        Ok(level.trail[position].taken)
    }

    /// Gives up at once if the next draws can fall in more ways than there are steps for.
    pub fn expect_paths(&mut self, paths: u64) -> Outcome<()> {
        let affordable = paths.saturating_mul(STEPS_PER_PATH) <= self.budget_left()
            || self.explorer().level().has_trail_ahead();
        if affordable { Ok(()) } else { Err(Signal::OverBudget.into()) }
    }

    pub fn choose_equally(&mut self, options: u64) -> Outcome<u64> {
        self.expect_paths(options)?;
        let options = usize::try_from(options).map_err(|_| Signal::OverBudget)?;
        Ok(self.choose(options, &options.into(), |_| UBig::ONE)? as u64)
    }

    pub(super) fn enter_level(&mut self, mut level: Level) -> Outcome<()> {
        self.memory.epoch += 1;
        level.epoch = self.memory.epoch;
        let explorer = self.explorer();
        level.draws_above = explorer.level().draws_above + usize::from(explorer.level().position > 0);
        if level.draws_above > explorer.horizon {
            return Err(explorer.past_horizon());
        }
        explorer.levels.push(level);
        Ok(())
    }

    pub(super) fn whole_expression(&mut self, run: Run<'_>) -> Outcome<Tally> {
        self.explorer().levels = vec![Level::default()];
        self.explorer().pace = Pace::new(self.steps.taken(), self.budget_left());
        let counter = self.count_paths(|machine| {
            machine.explorer().spent.clear();
            let value = machine.trial(&mut *run)?;
            let key = [b"=", &*machine.identity(&value)?].concat();
            Ok(machine.explorer().ending(&key, || Ending::Value { value, unrolled: false }))
        })?;
        Ok(counter.finish(None))
    }

    /// Replays `path`, which gives the number of its ending, for every way that the current level's draws can fall.
    pub(super) fn count_paths(
        &mut self,
        mut path: impl FnMut(&mut Machine) -> Outcome<usize>,
    ) -> Outcome<Counter> {
        let (mut counter, mut paths, mut began): (Counter, u64, u64) = Default::default();
        let explorer = self.explorer();
        let function = explorer.level().function;
        explorer.level().combines_parts |= explorer.learnt.in_parts.contains(&function);
        loop {
            paths += 1;
            began = if paths <= 2 { self.steps.taken() } else { began };
            let is_long = paths == PATHS_BEFORE_PARTS || self.steps.taken() - began > STEPS_BEFORE_PARTS;
            if is_long && !self.explorer().level().combines_parts {
                let explorer = self.explorer();
                explorer.learnt.in_parts.insert(function);
                let level = explorer.level();
                (level.trail, level.findings, level.combines_parts) = (Vec::new(), Vec::new(), true);
                counter = Counter::default();
            }
            if paths.is_multiple_of(PATHS_BETWEEN_ESTIMATES)
                && self.explorer().level().estimated_steps(paths) > HOPELESS * self.budget_left() as f64
            {
                return Err(Signal::OverBudget.into());
            }
            let ended = match path(self).map_err(|stop| *stop.0) {
                Ok(ending) => Ok(ending),
                Err(Reason::Signal(Signal::EndsAs(tally))) => Err(tally),
                Err(other) => Ok(self.failure_ending(failure_of(other.into())?)),
            };
            let (steps, explorer) = (self.steps.taken(), self.explorer());
            if explorer.endings.len() + explorer.calls.len() > MOST_KEPT
                || explorer.pace.is_hopeless(steps, &explorer.levels)
            {
                return Err(Signal::OverBudget.into());
            }
            let level = explorer.level();
            if level.has_trail_ahead() {
                return Err(strayed());
            }
            let (numerator, denominator) = level.chance(level.position);
            let mut cost = STEPS_PER_PATH + denominator.bit_len() as u64 / 64;
            match ended {
                Ok(ending) => counter.add(ending, numerator, denominator),
                Err(tally) => cost += counter.add_path(tally, numerator, denominator),
            }
            let is_finished = !level.advance();
            self.spend(if is_finished { cost + counter.cost() } else { cost })?;
            if is_finished {
                return Ok(counter);
            }
        }
    }

    pub(super) fn failure_ending(&mut self, fault: crate::eval::Fault) -> usize {
        let key = format!("!{:?}{}", fault.error.span, fault.error.message);
        self.explorer().ending(key.as_bytes(), || Ending::Failure(fault))
    }
}
