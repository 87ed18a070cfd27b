//! Counting steps, hearing Ctrl-C, and keeping recursion within the native stack.

use super::explore::Signal;
use super::{Machine, Outcome, Progress, Reason, Stop};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Remedy;
use crate::dice::{Meter, OddsError, OverBudget};
use crate::stack::{self, RED_ZONE, SEGMENT};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A little over the 100,000 that is promised, which leaves room for the calls round the recursion.
pub const MAX_DEPTH: usize = 101_000;
const STEPS_BETWEEN_CHECKS: u64 = 8_192;

/// A step is a call, an item of a collection, a die, or as much of a native's work.
pub struct Steps {
    /// Counts down to the next check.
    fuel: i64,
    /// The steps taken by the time the fuel reaches zero.
    at_next_check: u64,
    /// The most steps allowed for one request from the host.
    most: Option<u64>,
    request_began: u64,
    /// The count at which the odds give up.
    budget_ends: Option<u64>,
    pub progress: Option<Progress>,
    last_progress: u64,
    pub interrupt: Arc<AtomicBool>,
}

impl Steps {
    pub fn new(most: Option<u64>, interrupt: Arc<AtomicBool>) -> Steps {
        Steps {
            fuel: 0,
            at_next_check: 0,
            most,
            request_began: 0,
            budget_ends: None,
            progress: None,
            last_progress: 0,
            interrupt,
        }
    }

    pub fn taken(&self) -> u64 {
        self.at_next_check.saturating_add_signed(-self.fuel)
    }

    /// Counts work, and leaves it to the next step to notice a limit.
    #[inline(always)]
    pub fn owe(&mut self, steps: u64) {
        self.fuel -= steps as i64;
    }

    /// Makes the next step check the limits, after one of them has changed.
    fn check_soon(&mut self) {
        (self.at_next_check, self.fuel) = (self.taken(), 0);
    }

    fn left(&self) -> u64 {
        let ends = self
            .most
            .map(|most| self.request_began.saturating_add(most))
            .into_iter()
            .chain(self.budget_ends)
            .min();
        ends.map_or(u64::MAX, |ends| ends.saturating_sub(self.taken()))
    }
}

#[derive(Default)]
pub struct NativeStack {
    /// Below this address, the stack must be measured before going deeper.
    floor: usize,
    segments: usize,
}

impl Machine<'_> {
    /// Called whenever the host hands over control.
    pub fn begin_request(&mut self) {
        self.steps.request_began = self.steps.taken();
        self.steps.check_soon();
        // Measuring the stack is slow on a main thread, so shallow work never does.
        self.native_stack.floor = stack::position().saturating_sub(RED_ZONE / 8);
    }

    #[inline(always)]
    pub fn step(&mut self) -> Outcome<()> {
        self.steps.fuel -= 1;
        if self.steps.fuel < 0 { self.check_limits() } else { Ok(()) }
    }

    /// Counts work that is worth `steps` steps.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.steps.fuel -= steps.min(1 << 40) as i64;
        if self.steps.fuel < 0 { self.check_limits() } else { Ok(()) }
    }

    /// Counts the work of reading or writing this many bytes.
    #[inline]
    pub fn spend_on_bytes(&mut self, bytes: usize) -> Outcome<()> {
        self.spend(bytes as u64 / 32)
    }

    #[cold]
    fn check_limits(&mut self) -> Outcome<()> {
        self.steps.check_soon();
        let taken = self.steps.taken();
        if self.steps.interrupt.load(Ordering::Relaxed) {
            self.steps.interrupt.store(false, Ordering::Relaxed);
            return Err(Reason::Interrupted.into());
        }
        if let Some(most) = self.steps.most.filter(|&most| taken - self.steps.request_began > most) {
            let error = Diagnostic::limit(format!("stopped after {most} steps, which is the limit"))
                .remedy(Remedy::RaiseStepLimit);
            return Err(error
                .hint("raise the limit, or look for a function that never stops calling itself")
                .into());
        }
        if self.steps.budget_ends.is_some_and(|ends| taken > ends) {
            return Err(Signal::OverBudget.into());
        }
        if taken - self.steps.last_progress >= STEPS_BETWEEN_CHECKS {
            self.steps.last_progress = taken;
            let progress = match self.steps.progress {
                Some(Progress::Counting { of, .. }) => {
                    Progress::Counting { done: taken - self.steps.request_began, of }
                }
                other => other.unwrap_or(Progress::Running),
            };
            self.outside.progress(progress).map_err(Diagnostic::limit)?;
        }
        let fuel = self.steps.left().min(STEPS_BETWEEN_CHECKS);
        (self.steps.at_next_check, self.steps.fuel) = (taken + fuel, fuel as i64);
        Ok(())
    }

    /// Runs `work` with at most `steps` more steps, and gives `None` if they were not enough.
    pub fn within_budget<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let (outer, ends) = (self.steps.budget_ends, self.steps.taken().saturating_add(steps));
        let outer_is_tighter = outer.is_some_and(|outer| outer < ends);
        self.steps.budget_ends = if outer_is_tighter { outer } else { Some(ends) };
        self.steps.check_soon();
        let result = work(self);
        self.steps.budget_ends = outer;
        self.steps.check_soon();
        match result {
            Err(stop) if matches!(*stop.0, Reason::Signal(Signal::OverBudget)) && !outer_is_tighter => {
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Lends the step counter to the mathematics of dice.
    pub fn metered<T>(&mut self, work: impl FnOnce(&mut dyn Meter) -> Result<T, OddsError>) -> Outcome<T> {
        let mut meter = StepMeter { machine: self, stopped: None };
        work(&mut meter).map_err(|error| match error {
            OddsError::Failed(error) => error.into(),
            OddsError::OverBudget => meter.stopped.unwrap_or_else(|| Signal::OverBudget.into()),
        })
    }

    /// The steps that the odds may still take.
    pub(super) fn budget_left(&self) -> u64 {
        self.steps.budget_ends.map_or(u64::MAX, |ends| ends.saturating_sub(self.steps.taken()))
    }

    #[inline(always)]
    pub(super) fn stack_is_low(&self) -> bool {
        stack::position() < self.native_stack.floor
    }

    /// Runs `work`, on a new stretch of native stack if this one is nearly full.
    #[inline]
    pub fn with_room<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        if self.stack_is_low() { self.find_room(work) } else { work(self) }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn find_room<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        let spare = stack::remaining_stack().unwrap_or(0).saturating_sub(RED_ZONE);
        if spare > RED_ZONE / 8 {
            self.native_stack.floor = stack::position().saturating_sub(spare);
            return work(self);
        }
        if self.native_stack.segments == stack::MOST_SEGMENTS {
            let error = Diagnostic::limit(format!("this nests too deeply for {}", stack::LIMIT));
            return Err(error.hint("a function whose last act is the call can loop without limit").into());
        }
        let floor = self.native_stack.floor;
        self.native_stack.segments += 1;
        let result = stack::grow(SEGMENT, || {
            self.native_stack.floor = stack::position().saturating_sub(SEGMENT - RED_ZONE);
            work(self)
        });
        self.native_stack.segments -= 1;
        self.native_stack.floor = floor;
        result
    }
}

struct StepMeter<'m, 'e> {
    machine: &'m mut Machine<'e>,
    stopped: Option<Stop>,
}

impl Meter for StepMeter<'_, '_> {
    fn spend(&mut self, steps: u64) -> Result<(), OverBudget> {
        self.machine.spend(steps).map_err(|stop| {
            self.stopped = Some(stop);
            OverBudget
        })
    }

    fn can_afford(&self, steps: u64) -> bool {
        steps <= self.machine.budget_left()
    }
}
