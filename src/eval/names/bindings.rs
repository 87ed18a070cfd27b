//! Names that are evaluated when first needed, once: globals, and locals used before their line.

use super::journal::Undo;
use super::memory::{Given, Slot};
use crate::code::{Function, GlobalId, Place};
use crate::diagnostic::Diagnostic;
use crate::eval::{Frame, Machine, Outcome, Stop};
use crate::source::Span;
use crate::syntax::is_pattern;
use crate::value::{Binding, Closure, Deferred, Seed, Value};
use std::cell::RefCell;
use std::rc::Rc;

impl Machine<'_> {
    #[inline(always)]
    pub(in crate::eval) fn constant_closure(&self, id: GlobalId) -> Option<&Rc<Closure>> {
        match self.memory.globals.get(id.0) {
            Some(Slot::Constant(Value::Closure(closure))) => Some(closure),
            _ => None,
        }
    }

    #[inline(never)]
    pub fn global(&mut self, id: GlobalId, span: Span) -> Outcome<Value> {
        match self.memory.globals.get(id.0) {
            Some(Slot::Constant(value)) if !self.memory.is_tracker(id) => return Ok(value.clone()),
            Some(_) => {}
            None => self.memory.globals.resize(id.0 + 1, Slot::Waiting),
        }
        if matches!(self.memory.globals[id.0], Slot::Waiting) && self.definitions.is_tracker(id) {
            self.memory.mark_tracker(id);
        }
        if self.memory.is_tracker(id)
            && let Some(value) = self.changed_value(id)?
        {
            return Ok(value);
        }
        if !self.memory.given.is_empty()
            && let Some(value) = self.given(id)
        {
            return value.map_err(|stop| stop.at(span));
        }
        let value = if self.explorer.is_some() { self.explore_global(id) } else { self.read_global(id) };
        value.map_err(|stop| stop.at(span))
    }

    /// A value from outside: the last result, or the one that a name had before the definition being worked out.
    fn given(&mut self, id: GlobalId) -> Option<Outcome<Value>> {
        // In `<a, b> := <b, a>`, it is the whole that is being worked out.
        let whole = self.forcing.iter().rfind(|code| is_pattern(code.name())).cloned();
        let is_part = whole.is_some_and(|whole| {
            whole.name().split(['<', '>', ',', ' ']).any(|part| part == self.definitions.code(id).name())
        });
        let is_running = is_part || matches!(self.memory.globals[id.0], Slot::Running);
        let position =
            self.memory.given.iter().position(|(known, given)| {
                *known == id && (is_running || matches!(given, Given::Always(_)))
            })?;
        self.memory.made_from_given.extend(self.forcing.iter().filter_map(|code| code.name.clone()));
        Some(match self.memory.given[position].1.clone() {
            Given::Always(value) | Given::Former(value) => Ok(value),
            Given::FormerCode(code) => {
                // It may name itself too.
                self.memory.given.remove(position);
                let former = self.run_thunk(&code);
                former.inspect(|value| self.memory.given.push((id, Given::Former(value.clone()))))
            }
        })
    }

    pub(in crate::eval) fn read_global(&mut self, id: GlobalId) -> Outcome<Value> {
        match &self.memory.globals[id.0] {
            Slot::Constant(value) => return Ok(value.clone()),
            Slot::Volatile(value) => {
                self.outside.note_reliance();
                return Ok(value.clone());
            }
            Slot::Running | Slot::Waiting => {}
        }
        let code = self.definitions.code(id);
        if matches!(std::mem::replace(&mut self.memory.globals[id.0], Slot::Running), Slot::Running) {
            return Err(self.cycle(&code));
        }
        let moment = self.outside.now();
        let result = self.force(Rc::new(Closure { code, captures: [].into() }), None, 0);
        self.memory.globals[id.0] = match &result {
            Err(_) => Slot::Waiting,
            // A call would find a constant function without looking for a change.
            Ok(value)
                if self.outside.is_untouched_since(moment)
                    && !(value.is_function() && self.memory.is_tracker(id)) =>
            {
                self.memory.constants.push(id);
                Slot::Constant(value.clone())
            }
            Ok(value) => {
                match &mut self.journal {
                    Some(journal) => journal.push(Undo::Global(id)),
                    None => self.memory.volatile.push(id),
                }
                Slot::Volatile(value.clone())
            }
        };
        result
    }

    /// A global has no `address`, since it is no part of the result that first needs it.
    fn force(&mut self, thunk: Rc<Closure>, seed: Seed, address: usize) -> Outcome<Value> {
        self.forcing.push(thunk.code.clone());
        let result =
            self.where_made(address, |machine| machine.with_seed(seed, |machine| machine.call_thunk(thunk)));
        self.forcing.pop();
        result
    }

    #[cold]
    fn cycle(&self, code: &Rc<Function>) -> Stop {
        let start = self.forcing.iter().rposition(|running| Rc::ptr_eq(running, code)).unwrap_or(0);
        let mut names: Vec<String> =
            self.forcing[start..].iter().take(12).map(|running| format!("`{}`", running.name())).collect();
        names.extend((self.forcing.len() - start > 12).then(|| "…".to_owned()));
        Diagnostic::error(format!(
            "`{0}` depends on itself: {1} needs `{0}`",
            code.name(),
            names.join(" needs ")
        ))
        .hint("give the new value a new name, or change the old one with `+=` or `-=`")
        .into()
    }

    /// Gives each of a block's early names its cell. The cells come first, since their code may capture them.
    pub(in crate::eval) fn defer(&mut self, names: &[(usize, Rc<Function>)], frame: &Frame<'_>) {
        for (slot, code) in names {
            let cell = Deferred { code: code.clone(), binding: RefCell::default() };
            self.stack[frame.base + slot] = Value::Deferred(Rc::new(cell));
        }
        for (slot, code) in names {
            let waiting = Binding::Waiting(self.closure(code, frame), self.outside.seed_for_deferred_name());
            if let Value::Deferred(cell) = &self.stack[frame.base + slot] {
                cell.binding.replace(waiting);
                self.memory.knots.watch(cell);
                let address = Rc::as_ptr(cell).addr();
                self.on_tape(|tape| tape.note_made(address, code.span));
            }
        }
        self.memory.knots.untie_if_due();
    }

    #[inline(never)]
    pub(in crate::eval) fn deferred(
        &mut self,
        place: Place,
        span: Span,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        let Value::Deferred(cell) = self.read(place, frame) else {
            unreachable!("a block fills its deferred slots first")
        };
        let binding = cell.binding.borrow().clone();
        let (thunk, seed) = match binding {
            Binding::Ready(value) => return Ok(value),
            Binding::Running => return Err(self.cycle(&cell.code).at(span)),
            Binding::Waiting(ref thunk, ref seed) => (thunk.clone(), seed.clone()),
        };
        self.note_change(&seed, || Undo::Deferred(cell.clone(), binding.clone()));
        cell.binding.replace(Binding::Running);
        let result = self.force(thunk, seed, Rc::as_ptr(&cell).addr());
        cell.binding.replace(result.as_ref().map_or(binding, |value| Binding::Ready(value.clone())));
        if let Ok(Value::Stream(_)) = result {
            self.memory.knots.pin(cell);
        }
        result.map_err(|stop| stop.at(span))
    }

    /// Forgets each global that chance had a part in, as though the files were loaded afresh.
    pub fn roll_globals_afresh(&mut self, keeps_typed: bool) {
        if !self.trackers.is_empty() {
            self.trackers.clear();
        }
        self.memory.roll_afresh(|id| keeps_typed && self.definitions.is_typed(id));
    }
}
