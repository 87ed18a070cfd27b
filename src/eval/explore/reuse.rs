//! Working out a call's distribution once, for every call that is the same in all it can see.
//!
//! A reused call must leave its caller's state alone. If it needs dice or a global that the caller
//! has not settled, it is abandoned, and the caller settles that first or makes the call itself.

use super::paths::Level;
use super::snapshot::{Snapshot, copy};
use super::tally::{Counter, Ending, Tally, UNLISTED};
use super::{Explorer, Signal};
use crate::code::{Body, Function, GlobalId};
use crate::diagnostic::Diagnostic;
use crate::eval::call::invoke::Invocation;
use crate::eval::operators::compare::write_bytes;
use crate::eval::table::retry::unsatisfiable;
use crate::eval::{Frame, Machine, Outcome, Reason, Stop};
use crate::library;
use crate::source::Span;
use crate::stack;
use crate::value::{DiceValue, Options, Value};
use std::rc::Rc;

#[derive(Default)]
pub struct Call {
    verdict: Option<Verdict>,
    /// Its unfinished tally from the round before.
    last_round: Option<Rc<Tally>>,
}

#[derive(Clone)]
pub enum Verdict {
    BeingCounted,
    Counted(Rc<Tally>),
    /// The caller makes this call itself.
    InPlace,
    /// The caller first rolls these dice, by their place among the call's unrolled dice.
    RollFirst(usize),
    EvaluateFirst(GlobalId),
}

impl Explorer {
    fn same_as(&mut self, call: usize) -> usize {
        self.ending(&[b"^".as_slice(), &call.to_le_bytes()].concat(), || Ending::SameAs(call))
    }

    /// A counted call's tally, with the outcomes of any finished call put in place of "the same as" it.
    fn counted(&mut self, call: usize, cost: &mut u64) -> Option<Rc<Tally>> {
        let Some(Verdict::Counted(tally)) = self.calls[call].verdict.clone() else { return None };
        let finished = |explorer: &Explorer, ending: usize| -> Option<usize> {
            let Ending::SameAs(other) = explorer.endings[ending] else { return None };
            (!matches!(explorer.calls[other].verdict, Some(Verdict::BeingCounted))).then_some(other)
        };
        if !tally.is_open || tally.weights.iter().all(|(ending, _)| finished(self, *ending).is_none()) {
            return Some(tally);
        }
        let mut counter = Counter::default();
        for (ending, weight) in &tally.weights {
            match finished(self, *ending) {
                Some(other) => {
                    counter.add_all(&*stack::with_room(|| self.counted(other, cost))?, weight, &tally.total)
                }
                None => counter.add(*ending, weight.clone(), tally.total.clone()),
            }
        }
        *cost += 2 * counter.cost();
        Some(self.record(call, counter.finish(None)))
    }

    fn record(&mut self, call: usize, mut tally: Tally) -> Rc<Tally> {
        if self.used_last_round && !tally.weight_of(UNLISTED).is_zero() {
            tally.coarsen();
        }
        tally.is_open =
            tally.weights.iter().any(|(ending, _)| matches!(self.endings[*ending], Ending::SameAs(_)));
        let tally = Rc::new(tally);
        self.calls[call].verdict = Some(Verdict::Counted(tally.clone()));
        tally
    }
}

impl Machine<'_> {
    /// Stands in for a call whose arguments are in `frame`. `None` lets the call run.
    #[cold]
    #[inline(never)]
    pub fn reuse(
        &mut self,
        frame: &Frame<'_>,
        options: &Options,
        site: Span,
        is_tested: bool,
    ) -> Outcome<Option<Value>> {
        let (invocation, base) =
            (&Invocation { closure: frame.closure.clone(), options: options.clone(), site }, frame.base);
        let (depth, code) = (Some(self.depth), &invocation.closure.code);
        let is_worth_it = !self.outside.is_seeded()
            && !self.reports_rows_here()
            && !self.outlines_here()
            && self.is_reusable(code);
        let has_unrolled = self.stack[base..]
            .iter()
            .any(|argument| matches!(argument, Value::Dice(dice) if dice.number().is_none()));
        let explorer = self.explorer();
        let (is_barred, level) =
            (explorer.quiet || explorer.learnt.opaque.contains(&code.id), explorer.level());
        if std::mem::take(&mut level.entering) {
            (level.own_depth, level.result_depth) = (depth, depth);
            return Ok(None);
        }
        level.own_depth.take_if(|own| Some(*own) == depth);
        level.result_depth.take_if(|result| is_tested && Some(*result) == depth);
        let is_last = level.result_depth == depth;
        // A loop that has drawn nothing goes on as a loop.
        let is_plain_loop = is_last && level.position == 0 && !has_unrolled && invocation.options.is_empty();
        if is_barred || !is_worth_it || is_plain_loop {
            return self.spend(if is_plain_loop { 3 } else { 0 }).map(|()| None);
        }
        match self.tally_of(invocation, base)? {
            None => Ok(None),
            Some(tally) if is_last => Err(Signal::EndsAs(tally).into()),
            Some(tally) => self.choose_ending(&tally).map(Some),
        }
    }

    /// Other natives are no dearer to run than to look up.
    fn is_reusable(&self, code: &Function) -> bool {
        match code.body {
            Body::Native(entry) => entry.number == library::REDUCE_PART.number,
            _ => !code.is_thunk,
        }
    }

    fn tally_of(&mut self, invocation: &Invocation, base: usize) -> Outcome<Option<Rc<Tally>>> {
        loop {
            let Some((call, unrolled)) = self.identify(invocation, base)? else { return Ok(None) };
            let mut cost = 0;
            let explorer = self.explorer();
            let verdict = match (explorer.counted(call, &mut cost), explorer.calls[call].verdict.clone()) {
                (Some(tally), _) => Verdict::Counted(tally),
                (None, None | Some(Verdict::Counted(_))) => {
                    self.count_call(call, invocation, base, &unrolled)?
                }
                (None, Some(verdict)) => verdict,
            };
            self.spend(cost)?;
            match verdict {
                Verdict::Counted(tally) => return Ok(Some(tally)),
                Verdict::BeingCounted => return Ok(Some(Tally::certain(self.explorer().same_as(call)))),
                Verdict::InPlace => return Ok(None),
                Verdict::RollFirst(index) => drop(self.dice_number(&unrolled[index])?),
                Verdict::EvaluateFirst(id) if self.combines_parts() && self.is_lone_part(id) => {
                    return Ok(None);
                }
                Verdict::EvaluateFirst(id) => drop(self.global(id, invocation.site)?),
            }
        }
    }

    /// The number of this call, and the unrolled dice that it can see.
    fn identify(
        &mut self,
        invocation: &Invocation,
        base: usize,
    ) -> Outcome<Option<(usize, Vec<Rc<DiceValue>>)>> {
        if !self.explorer().in_call() && !self.observe_world()? {
            return Ok(None);
        }
        let mut key = Snapshot::new(self.explorer().learnt.forms_matter);
        key.mark(b'w', self.explorer().world.state);
        let written = key.add(&Value::Closure(invocation.closure.clone())).and_then(|()| {
            key.mark(b'p', self.players.len());
            self.players.iter().chain(&self.stack[base..]).try_for_each(|argument| key.add(argument))?;
            invocation.options.iter().try_for_each(|(name, value)| {
                write_bytes(b'-', name.as_bytes(), &mut key.bytes);
                key.add(value)
            })
        });
        self.spend(6 + key.bytes.len() as u64 / 8)?;
        if written.is_none() {
            return Ok(None);
        }
        let explorer = self.explorer();
        let call = explorer.calls.get_index_of(key.bytes.as_slice());
        let call =
            call.unwrap_or_else(|| explorer.calls.insert_full(key.bytes[..].into(), Call::default()).0);
        key.unrolled.extend(explorer.world.unrolled.iter().cloned());
        Ok(Some((call, key.unrolled)))
    }

    fn count_call(
        &mut self,
        call: usize,
        invocation: &Invocation,
        base: usize,
        unrolled: &[Rc<DiceValue>],
    ) -> Outcome<Verdict> {
        let (mut level, arguments) = (Level::default(), self.stack[base..].to_vec());
        (level.call, level.function) = (Some(call), Some(invocation.closure.code.id));
        self.enter_level(level)?;
        self.explorer().calls[call].verdict = Some(Verdict::BeingCounted);
        let counted = self.count_paths(|machine| {
            machine.explorer().level().entering = true;
            let base = machine.stack.len();
            machine.stack.extend(arguments.iter().cloned());
            let value = machine.invoke(&invocation.closure, &invocation.options, invocation.site, base)?;
            machine.value_ending(value)
        });
        let explorer = self.explorer();
        explorer.calls[call].verdict = None;
        let verdict = match explorer.leave_level(counted, unrolled)? {
            Ok(counter) => return Ok(Verdict::Counted(self.conclude(call, counter, invocation))),
            Err(verdict) => verdict,
        };
        explorer.calls[call].verdict = Some(verdict.clone());
        Ok(verdict)
    }

    /// A path that only starts the call again changes no odds, so it is left out.
    fn conclude(&mut self, call: usize, counter: Counter, invocation: &Invocation) -> Rc<Tally> {
        let again = self.explorer().same_as(call);
        let mut tally = counter.finish(Some(again));
        if tally.total.is_zero() {
            let code = &invocation.closure.code;
            let error = match code.table().filter(|_| !invocation.options.is_empty()) {
                Some(table) => unsatisfiable(table),
                None => Diagnostic::error(format!(
                    "`{}` never finishes: every roll leads back to it",
                    code.name()
                ))
                .hint("give it a way to end"),
            };
            tally = Tally::of_one(self.failure_ending(error.at(invocation.site).into()));
        }
        self.explorer().record(call, tally)
    }

    pub(super) fn value_ending(&mut self, value: Value) -> Outcome<usize> {
        let explorer = self.explorer();
        let (mut key, level) = (Snapshot::new(explorer.learnt.forms_matter), explorer.level());
        if key.add(&value).is_none() || key.has_cells {
            let function = level.function;
            explorer.learnt.opaque.extend(function);
            return Err(Signal::Restart.into());
        }
        if key.unrolled.iter().any(|dice| dice.epoch < level.epoch) {
            return Err(Signal::MustBeInPlace.into());
        }
        let kept =
            || -> Value { if key.has_dice { copy(&value, 0, &mut Vec::new()) } else { value.clone() } };
        let ending = explorer
            .ending(&key.bytes, || Ending::Value { value: kept(), unrolled: !key.unrolled.is_empty() });
        self.spend(key.bytes.len() as u64 / 8)?;
        Ok(ending)
    }

    fn choose_ending(&mut self, tally: &Tally) -> Outcome<Value> {
        let chosen =
            self.choose(tally.weights.len(), &tally.total, |option| tally.weights[option].1.clone())?;
        let (epoch, explorer) = (self.memory.epoch, self.explorer());
        let earlier = match &explorer.endings[tally.weights[chosen].0] {
            Ending::Value { value, unrolled: true } => return Ok(copy(value, epoch, &mut Vec::new())),
            Ending::Value { value, .. } => return Ok(value.clone()),
            Ending::Failure(fault) => return Err(Reason::Error(fault.clone()).into()),
            Ending::Unlisted => None,
            Ending::SameAs(call) => {
                explorer.used_last_round = true;
                explorer.calls[*call].last_round.clone()
            }
        };
        earlier.map_or_else(
            || Err(Signal::EndsAs(Tally::certain(UNLISTED)).into()),
            |earlier| self.choose_ending(&earlier),
        )
    }

    /// Keeps the tallies that are complete, and sets the rest aside to be counted again.
    pub(super) fn next_round(&mut self) -> Outcome<()> {
        let explorer = self.explorer();
        let mut cost = explorer.calls.len() as u64;
        let tallies: Vec<Option<Rc<Tally>>> =
            (0..explorer.calls.len()).map(|call| explorer.counted(call, &mut cost)).collect();
        for (call, tally) in explorer.calls.values_mut().zip(tallies) {
            if let Some(tally) = tally.filter(|tally| !tally.weight_of(UNLISTED).is_zero()) {
                *call = Call { verdict: None, last_round: Some(tally) };
            }
        }
        self.spend(cost)
    }

    /// Whether the running table is the very call that the current level counts.
    pub fn is_reused_call(&self) -> bool {
        self.explorer
            .as_ref()
            .and_then(|explorer| explorer.levels.last())
            .is_some_and(|level| level.own_depth == Some(self.depth))
    }

    /// Ends a path of the reused call by making that call again.
    pub fn start_again(&mut self) -> Stop {
        let explorer = self.explorer();
        let again = explorer.level().call.map_or(UNLISTED, |call| explorer.same_as(call));
        Signal::EndsAs(Tally::certain(again)).into()
    }

    /// Notes that the next call's result will be the running table's.
    pub fn pass_result_through(&mut self) {
        let depth = self.depth;
        if let Some(result_depth) =
            self.explorer().level().result_depth.as_mut().filter(|result| **result == depth)
        {
            *result_depth += 1;
        }
    }

    /// Stops a reused call from rolling its caller's dice.
    pub fn check_own_dice(&mut self, dice: &Rc<DiceValue>) -> Outcome<()> {
        match self
            .explorer
            .as_mut()
            .filter(|explorer| explorer.in_call() && !(explorer.quiet && dice.seed.is_some()))
        {
            Some(explorer) if explorer.levels.last().is_some_and(|level| dice.epoch < level.epoch) => {
                Err(Signal::OuterDice(dice.clone()).into())
            }
            _ => Ok(()),
        }
    }

    pub fn note_form_is_read(&mut self) -> Outcome<()> {
        match self
            .explorer
            .as_mut()
            .is_some_and(|explorer| !std::mem::replace(&mut explorer.learnt.forms_matter, true))
        {
            true => Err(Signal::Restart.into()),
            false => Ok(()),
        }
    }
}
