//! The odds as a source of chance: the evaluator is run once for every way that its draws can fall.
//!
//! `paths` replays the draws in order. `reuse` works out a call's distribution once, so that
//! recursion is not exponential, and `parts` combines independent numbers. Where outcomes never end, this file goes round again, looking
//! further each time, until what is unaccounted for is negligible.

mod choose;
mod globals;
mod pace;
mod parts;
mod paths;
mod reduction;
mod reuse;
pub(super) mod snapshot;
mod spreads;
mod tally;

pub use snapshot::state_of;

use super::{Fault, Machine, Outcome, Reason, Stop};
use crate::code::GlobalId;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Remedy;
use crate::dice::Dice;
use crate::value::{DiceValue, Value};
use dashu_int::UBig;
use indexmap::IndexMap;
use paths::Level;
use reuse::Call;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;
use tally::{Ending, Tally, UNLISTED};

/// In steps: a second or two, and a minute or so.
pub const USUAL_BUDGET: u64 = 80_000_000;
pub const EXACT_BUDGET: u64 = 2_000_000_000;
/// The remainder is at most one part in this many.
const TOLERANCE: u64 = 1_000_000_000;
/// Texts that hold two of themselves square in number with each round. From this many, a larger remainder is allowed.
const MANY_TEXTS: usize = 200;
const ROUGH_TOLERANCE: u64 = 10;
const FIRST_HORIZON: usize = 32;
/// As far as it is worth looking for the end of something whose remainder is negligible already.
const GENEROUS_HORIZON: usize = 1_024;
const LAST_HORIZON: usize = 32_768;

/// Evaluates the expression whose odds are wanted, and gives a frozen value.
pub type Run<'r> = &'r mut dyn FnMut(&mut Machine) -> Outcome<Value>;

/// Ends a replay early.
#[derive(Debug)]
pub enum Signal {
    OverBudget,
    /// Something has been learnt that spoils what was counted so far.
    Restart,
    /// A global that was hoped to need no chance does need it.
    WantsChance,
    /// A reused call needs dice or a global that its caller must settle.
    OuterDice(Rc<DiceValue>),
    OuterGlobal(GlobalId),
    /// A reused call gives back dice of its caller's that are yet to be rolled, or a part gives no number.
    MustBeInPlace,
    /// This path ends as these outcomes do.
    EndsAs(Rc<Tally>),
}

/// Whole-number weights over a common total.
pub struct Explored {
    pub outcomes: Vec<(Value, UBig)>,
    pub failures: Vec<(Fault, UBig)>,
    pub remainder: UBig,
    pub total: UBig,
    pub lower_bounds: bool,
}

/// What survives a restart.
#[derive(Default)]
struct Learnt {
    /// Functions that cannot be reused, because a stream or a closure passes in or out.
    opaque: FxHashSet<usize>,
    /// Globals that reused calls read, whose state is therefore part of each call's key.
    watched: Vec<GlobalId>,
    /// Globals that draw when evaluated.
    random: FxHashSet<GlobalId>,
    /// Rolled dice are rolled again or described, so they are more than their number.
    forms_matter: bool,
    /// Functions, or with `None` the whole expression, whose paths are too many unless parts are combined.
    in_parts: FxHashSet<Option<usize>>,
    /// Globals that cannot be such a part.
    read_twice: FxHashSet<GlobalId>,
}

#[derive(Default)]
pub struct Explorer {
    learnt: Learnt,
    /// The whole expression, then each call being worked out.
    levels: Vec<Level>,
    calls: IndexMap<Box<[u8]>, Call, FxBuildHasher>,
    endings: IndexMap<Box<[u8]>, Ending, FxBuildHasher>,
    world: globals::World,
    pace: pace::Pace,
    totals: FxHashMap<Dice, Rc<choose::Totals>>,
    /// The globals that have been parts on this path.
    spent: Vec<GlobalId>,
    /// One result, a count, and the total of that many.
    last_sum: Option<(spreads::Spread, usize, spreads::Spread)>,
    /// A path is left unlisted past this many draws, or this many calls that each follow a draw.
    horizon: usize,
    /// Endless dice are followed until what is left is 2 to the minus this.
    tail_bits: u32,
    /// A global is being evaluated in the hope that it needs no chance.
    quiet: bool,
    passed_horizon: bool,
    /// A call that is part of its own result has stood on the last round's figures.
    used_last_round: bool,
    lower_bounds: bool,
}

pub fn too_much_work() -> Diagnostic {
    Diagnostic::limit("the exact odds of this are past the limit on work")
        .hint("estimate them by sampling")
        .remedy(Remedy::Sample)
}

/// An error that counts as an outcome. A limit, like any other stop, ends the whole count.
pub fn failure_of(stop: Stop) -> Outcome<Fault> {
    match *stop.0 {
        Reason::Error(fault) if fault.error.code != Code::Limit => Ok(fault),
        other => Err(other.into()),
    }
}

impl Explorer {
    pub fn in_call(&self) -> bool {
        self.levels.len() > 1
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Gives up reusing any of the calls being worked out.
    fn stop_reusing(&mut self) -> Stop {
        self.learnt.opaque.extend(self.levels.iter().filter_map(|level| level.function));
        Signal::Restart.into()
    }

    fn explored(&self, tally: &Tally) -> Explored {
        let mut found = Explored {
            outcomes: Vec::new(),
            failures: Vec::new(),
            remainder: UBig::ZERO,
            total: tally.total.clone(),
            lower_bounds: self.lower_bounds,
        };
        for (ending, weight) in &tally.weights {
            match &self.endings[*ending] {
                Ending::Value { value, .. } => found.outcomes.push((value.clone(), weight.clone())),
                Ending::Failure(fault) => found.failures.push((fault.clone(), weight.clone())),
                Ending::Unlisted | Ending::SameAs(_) => found.remainder += weight,
            }
        }
        found
    }
}

impl Machine<'_> {
    fn explorer(&mut self) -> &mut Explorer {
        self.explorer.as_mut().expect("only the odds call this")
    }

    /// The distribution of `run`. Whatever has been rolled or evaluated already stays as it is.
    pub fn explore(&mut self, run: Run<'_>) -> Outcome<Explored> {
        self.explore_as(run, false)
    }

    /// The same, for someone who will be told the remainder, however large it is.
    pub fn explore_for_report(&mut self, run: Run<'_>) -> Outcome<Explored> {
        self.explore_as(run, true)
    }

    /// The same, unless it changes a tracker or settles a name, dice or a stream, which ties it to whatever else does.
    pub fn explore_alone(&mut self, run: Run<'_>) -> Outcome<Option<Explored>> {
        let mut is_tied = false;
        let found = self.explore(&mut |machine| {
            let value = run(machine);
            let has_settled_any = machine.journal.as_ref().is_some_and(|journal| !journal.is_empty());
            is_tied |= has_settled_any
                || !machine.explorer().learnt.random.is_empty()
                || !machine.trackers.is_empty();
            value
        })?;
        Ok((!is_tied).then_some(found))
    }

    fn explore_as(&mut self, run: Run<'_>, may_be_rough: bool) -> Outcome<Explored> {
        // An inner count reads globals and dice that the outer one cannot see it read.
        self.note_form_is_read()?;
        if let Some(outer) = self.explorer.as_mut().filter(|outer| outer.in_call() && !outer.quiet) {
            return Err(outer.stop_reusing());
        }
        if let Some(&id) = self.explorer.as_ref().and_then(|outer| outer.spent.first()) {
            self.check_not_spent(id)?;
        }
        let (outer, mut learnt) = (self.explorer.take(), Learnt::default());
        let result = loop {
            let mut explorer =
                Explorer { learnt, horizon: FIRST_HORIZON, tail_bits: 40, ..Explorer::default() };
            explorer.endings.insert([].into(), Ending::Unlisted);
            self.explorer = Some(Box::new(explorer));
            match self.rounds(run, may_be_rough) {
                Err(stop) if matches!(*stop.0, Reason::Signal(Signal::Restart)) => {
                    learnt = std::mem::take(&mut self.explorer().learnt)
                }
                result => break result,
            }
        };
        self.explorer = outer;
        result
    }

    /// The odds that a script asks for, which must be whole and right or not at all.
    pub fn explore_or_fail(&mut self, run: Run<'_>) -> Outcome<Explored> {
        let mut odds = self
            .within_budget(4 * USUAL_BUDGET, |machine| machine.explore(run))?
            .ok_or_else(too_much_work)?;
        let failure = odds.failures.drain(..).next();
        failure.map_or(Ok(odds), |(fault, _)| Err(Reason::Error(fault).into()))
    }

    fn rounds(&mut self, run: Run<'_>, may_be_rough: bool) -> Outcome<Explored> {
        let began = self.steps.taken();
        let (mut round, mut listed): (u32, usize) = (1, 0);
        let good_enough = loop {
            let tally = self.whole_expression(run)?;
            if tally.weight_of(UNLISTED) * TOLERANCE <= tally.total {
                break self.explorer().explored(&tally);
            }
            let (explorer, earlier) = (self.explorer(), std::mem::replace(&mut listed, tally.weights.len()));
            let is_text = |(ending, _): &(usize, UBig)| !matches!(&explorer.endings[*ending], Ending::Value { value, .. } if value.is_number());
            let is_squaring = explorer.used_last_round
                && listed >= MANY_TEXTS
                && listed >= earlier * earlier / 2
                && earlier > 1;
            if may_be_rough
                && is_squaring
                && tally.weight_of(UNLISTED) * ROUGH_TOLERANCE <= tally.total
                && tally.weights.iter().all(is_text)
            {
                return Ok(explorer.explored(&tally));
            }
            self.next_round()?;
            let explorer = self.explorer();
            if std::mem::take(&mut explorer.passed_horizon) {
                explorer.horizon = (explorer.horizon * 2).min(LAST_HORIZON);
            }
            if round.is_power_of_two() {
                explorer.tail_bits += 8;
                explorer.totals.retain(|_, totals| totals.unlisted.is_zero());
            }
            round += 1;
        };
        let explorer = self.explorer();
        if good_enough.remainder.is_zero()
            || !explorer.passed_horizon
            || explorer.used_last_round
            || explorer.horizon >= GENEROUS_HORIZON
        {
            return Ok(good_enough);
        }
        // It may only be long, not endless, and then it deserves an answer with no remainder.
        explorer.horizon = GENEROUS_HORIZON;
        let budget = (8 * (self.steps.taken() - began)).max(USUAL_BUDGET / 16).min(self.budget_left() / 2);
        let further = self.within_budget(budget, |machine| {
            machine.next_round().and_then(|()| machine.whole_expression(run))
        })?;
        Ok(further
            .filter(|tally| tally.weight_of(UNLISTED).is_zero())
            .map_or(good_enough, |tally| self.explorer().explored(&tally)))
    }

    /// The dice, if `value` is dice yet to be rolled and nothing has been drawn on the way to it.
    pub fn as_only_chance(&self, value: &Value) -> Option<Dice> {
        let Value::Dice(dice) = value else { return None };
        let is_only = self.explorer.as_ref()?.levels.last()?.position == 0
            && dice.number().is_none()
            && dice.seed.is_none();
        is_only.then(|| dice.dice.clone())
    }
}

impl Explored {
    /// Numbers ascend, and come first. Other values go by falling weight.
    pub fn sort(&mut self) {
        self.outcomes.sort_by(|(left, left_weight), (right, right_weight)| {
            match (left.known_number(), right.known_number()) {
                (Some(left), Some(right)) => left.cmp(&right),
                (left, right) => {
                    left.is_none().cmp(&right.is_none()).then_with(|| right_weight.cmp(left_weight))
                }
            }
        });
    }

    /// Takes outcomes that are numbers below `count`, and gives the weight of each number in turn.
    /// Any other outcome is a roll that was refused, and leaves the total.
    pub fn weights_by_number(&mut self, count: usize) -> Result<Vec<UBig>, Diagnostic> {
        let mut weights = vec![UBig::ZERO; count];
        for (number, weight) in self.outcomes.drain(..) {
            match number {
                Value::Int(number) => weights[number as usize] = weight,
                _ => self.total -= weight,
            }
        }
        if self.total == self.remainder {
            return Err(Diagnostic::error("no roll of this table can satisfy its `except` and `where`")
                .hint("allow at least one of its rows"));
        }
        Ok(weights)
    }
}
