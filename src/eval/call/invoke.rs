//! Running a function whose arguments are on the stack. A call in tail position takes over its caller's
//! frame, so loops use no stack.

use crate::code::{Body, Call, Function, Node};
use crate::diagnostic::Diagnostic;
use crate::eval::tape::running::{enter_call, given};
use crate::eval::text::show::truth;
use crate::eval::{Arguments, Frame, MAX_DEPTH, Machine, Outcome, Stop};
use crate::library::Entry;
use crate::source::Span;
use crate::value::{Closure, Options, Value};
use std::rc::Rc;

/// How far `tail` got.
pub enum Next<'n> {
    Done(Value),
    Call(&'n Call),
}

/// A call whose arguments are on the stack.
#[derive(Clone)]
pub struct Invocation {
    pub closure: Rc<Closure>,
    pub options: Options,
    pub site: Span,
}

/// A call that `run` has left to be made in its place.
pub struct TailCall {
    next: Invocation,
    /// It stands here, right of `and` or `or`, and so must give a boolean.
    tested_at: Option<Span>,
}

impl Machine<'_> {
    /// Runs a call to its end, and clears its frame.
    #[inline(never)]
    pub fn invoke(
        &mut self,
        closure: &Rc<Closure>,
        options: &Options,
        site: Span,
        base: usize,
    ) -> Outcome<Value> {
        if self.needs_care() {
            return self.invoke_with_care(closure, options, site, base);
        }
        self.run_to_end(closure, &site, base, |machine, frame| machine.run(frame, options, site, false))
    }

    #[inline(always)]
    fn needs_care(&self) -> bool {
        self.stack_is_low() || self.depth >= MAX_DEPTH || self.tape.is_some()
    }

    /// Whether a call has all its arguments, and nothing to do but run.
    #[inline(always)]
    pub(super) fn is_plain(&self, call: &Call, callee: &Closure) -> bool {
        callee.code.plain_arity.contains(&call.arguments.len())
            && self.explorer.is_none()
            && !self.needs_care()
    }

    /// `invoke`, for a call that `is_plain`.
    #[inline(always)]
    pub(super) fn invoke_plain(&mut self, closure: &Rc<Closure>, call: &Call, base: usize) -> Outcome<Value> {
        self.run_to_end(closure, &call.span, base, |machine, frame| {
            machine.step()?;
            machine.add_slots(frame);
            machine.run_body(frame, Options::NONE, &call.span)
        })
    }

    /// The site is borrowed, so that it is read only if something fails.
    #[inline(always)]
    fn run_to_end(
        &mut self,
        closure: &Rc<Closure>,
        site: &Span,
        base: usize,
        run: impl FnOnce(&mut Machine, &Frame<'_>) -> Outcome<Value>,
    ) -> Outcome<Value> {
        self.depth += 1;
        let result = match run(self, &Frame { base, closure }) {
            Err(stop) => Err(stop.through(&closure.code, *site)),
            Ok(value) if self.tail_call.is_none() => Ok(value),
            Ok(_) => self.follow_tail_calls(closure, *site, base),
        };
        self.depth -= 1;
        self.pop_to(base);
        result
    }

    #[cold]
    #[inline(never)]
    fn invoke_with_care(
        &mut self,
        closure: &Rc<Closure>,
        options: &Options,
        site: Span,
        base: usize,
    ) -> Outcome<Value> {
        let result = match self.depth {
            MAX_DEPTH.. => Err(too_deep(&closure.code).through(&closure.code, site)),
            _ if self.stack_is_low() => {
                self.find_room(|machine| machine.invoke(closure, options, site, base))
            }
            _ => self.within(
                |tape| enter_call(tape, &closure.code, site),
                |machine| {
                    machine.run_to_end(closure, &site, base, |machine, frame| {
                        machine.run(frame, options, site, false)
                    })
                },
                given,
            ),
        };
        self.stack.truncate(base);
        result.map_err(|stop| stop.at(site))
    }

    /// Runs one function. If it sets `tail_call`, its value means nothing.
    #[inline(always)]
    fn run(&mut self, frame: &Frame<'_>, options: &Options, site: Span, is_tested: bool) -> Outcome<Value> {
        if self.explorer.is_some()
            && let Some(value) = self.reuse(frame, options, site, is_tested)?
        {
            return Ok(value);
        }
        self.begin(frame, options)?;
        self.run_body(frame, options, &site)
    }

    #[inline(always)]
    fn run_body(&mut self, frame: &Frame<'_>, options: &Options, site: &Span) -> Outcome<Value> {
        let body = match &frame.closure.code.body {
            Body::Node(body) => body,
            Body::Table(table) => return self.roll_table(table, options, frame),
            Body::Native(entry) => return self.call_native(entry, frame, *site),
        };
        // Only the commonest endings are compiled in here, since each makes every call keep more on the native stack.
        let node = if let Node::Conditions(rows) = body { self.first_true(rows, frame)? } else { body };
        match node {
            Node::Arithmetic(operator, pair) => self.any_arithmetic(*operator, pair, frame),
            Node::Local(slot) => Ok(self.local(*slot, frame)),
            Node::Call(call) if !self.is_loop(call, frame) => self.hand_over(call, frame, *site, None),
            _ => self.run_from(node, body, frame, *site),
        }
    }

    /// Runs a function from `node` on, and again from the top of its `body` each time that it loops.
    #[inline(never)]
    fn run_from<'n>(
        &mut self,
        mut node: &'n Node,
        body: &'n Node,
        frame: &Frame<'_>,
        site: Span,
    ) -> Outcome<Value> {
        let mut tested_at: Option<Span> = None;
        loop {
            match self.tail(node, frame, &mut tested_at)? {
                Next::Done(value) => return tested(value, tested_at),
                Next::Call(call) if self.is_loop(call, frame) => self.restart(call, frame)?,
                Next::Call(call) => return self.hand_over(call, frame, site, tested_at),
            }
            node = if let Node::Conditions(rows) = body { self.first_true(rows, frame)? } else { body };
        }
    }

    /// Makes the arguments into a whole frame.
    #[inline(always)]
    fn begin(&mut self, frame: &Frame<'_>, options: &Options) -> Outcome<()> {
        let code: &Function = &frame.closure.code;
        self.step()?;
        if !code.plain_arity.contains(&(self.stack.len() - frame.base)) || !options.is_empty() {
            self.bind(options, frame)?;
        }
        self.add_slots(frame);
        Ok(())
    }

    #[inline(always)]
    fn add_slots(&mut self, frame: &Frame<'_>) {
        #[inline(never)]
        fn lengthen(stack: &mut Vec<Value>, length: usize) {
            stack.resize_with(length, Value::default);
        }
        let length = frame.base + frame.closure.code.slots;
        if self.stack.len() < length {
            lengthen(&mut self.stack, length);
        }
    }

    #[inline(always)]
    fn pop_to(&mut self, length: usize) {
        while self.stack.len() > length
            && let Some(value) = self.stack.pop()
        {
            value.release();
        }
    }

    /// Whether a tail call only runs the same function again with new arguments.
    #[inline(always)]
    fn is_loop(&self, call: &Call, frame: &Frame<'_>) -> bool {
        self.known_callee(call, frame).is_some_and(|callee| Rc::ptr_eq(callee, frame.closure))
            && call.arguments.len() == frame.closure.code.plain_arity.start
            && self.explorer.is_none()
            && self.tape.is_none()
    }

    #[inline(always)]
    fn restart(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<()> {
        let (top, count) = (self.stack.len(), call.arguments.len());
        if let [first, second] = &*call.arguments {
            // A count and a result so far need not pass through the stack.
            let first = self.value(first, frame)?;
            let second = if let Node::Dice(dice) = second {
                self.dice_here(dice, frame)
            } else {
                self.value(second, frame)
            }?;
            std::mem::replace(&mut self.stack[frame.base + 1], second).release();
            std::mem::replace(&mut self.stack[frame.base], first).release();
        } else {
            self.push_all(&call.arguments, frame)?;
            for slot in (frame.base..frame.base + count).rev() {
                let argument = self.stack.pop().unwrap_or_default();
                std::mem::replace(&mut self.stack[slot], argument).release();
            }
        }
        if top > frame.base + count {
            self.stack[frame.base + count..].fill(Value::Nothing);
        }
        self.step()
    }

    /// Puts a tail call's arguments in place of this frame.
    #[inline(never)]
    fn hand_over(
        &mut self,
        call: &Call,
        frame: &Frame<'_>,
        site: Span,
        tested_at: Option<Span>,
    ) -> Outcome<Value> {
        if let Some(callee) = self.known_callee(call, frame)
            && let Body::Native(entry) = callee.code.body
            && callee.code.plain_arity.contains(&call.arguments.len())
            && self.explorer.is_none()
            && self.tape.is_none()
            && tested_at.is_none()
        {
            return self.end_with_native(entry, &callee.code.clone(), call, frame, call.span.or(site));
        }
        self.hand_over_any(call, frame, site, tested_at)
    }

    /// A native has no use for a frame, so its arguments go straight to it.
    #[inline(always)]
    fn end_with_native(
        &mut self,
        entry: &Entry,
        code: &Rc<Function>,
        call: &Call,
        frame: &Frame<'_>,
        site: Span,
    ) -> Outcome<Value> {
        let mut arguments = Arguments::new(code, site);
        for argument in &call.arguments {
            arguments.values.push(self.value(argument, frame)?);
        }
        self.pop_to(frame.base);
        let result = self.step().and_then(|()| self.memory.native(entry)(self, &mut arguments));
        result.map_err(|stop| stop.through(code, site))
    }

    #[inline(never)]
    fn hand_over_any(
        &mut self,
        call: &Call,
        frame: &Frame<'_>,
        site: Span,
        tested_at: Option<Span>,
    ) -> Outcome<Value> {
        let top = self.stack.len();
        let next = match self.prepare(call, frame)? {
            Prepared::Ready(next) => next,
            Prepared::Done(value) => return tested(value, tested_at),
        };
        if self.tape.is_some() {
            self.on_tape(|tape| enter_call(tape, &next.closure.code, call.span));
        }
        let count = self.stack.len() - top;
        for offset in 0..count {
            let argument = std::mem::take(&mut self.stack[top + offset]);
            std::mem::replace(&mut self.stack[frame.base + offset], argument).release();
        }
        self.pop_to(frame.base + count);
        // Natives and tables make no tail calls of their own, so the caller need not be troubled with them.
        if !matches!(next.closure.code.body, Body::Node(_)) && self.explorer.is_none() && tested_at.is_none()
        {
            let (site, frame) = (next.site.or(site), &Frame { base: frame.base, closure: &next.closure });
            let result =
                self.begin(frame, &next.options).and_then(|()| self.run_body(frame, &next.options, &site));
            return result.map_err(|stop| stop.through(&next.closure.code, site));
        }
        self.tail_call = Some(TailCall { next, tested_at });
        Ok(Value::Nothing)
    }

    #[inline(never)]
    fn follow_tail_calls(&mut self, first: &Rc<Closure>, site: Span, base: usize) -> Outcome<Value> {
        let mut running = Invocation { closure: first.clone(), options: Options::default(), site };
        let (replaced, mut tested_at) = (self.replaced_calls.len(), None);
        let mut result: Outcome<Value> = Ok(Value::Nothing);
        while let Some(call) = self.tail_call.take() {
            tested_at = call.tested_at.or(tested_at);
            self.replace_call(&mut running, call.next, replaced);
            let frame = Frame { base, closure: &running.closure };
            result = self.run(&frame, &running.options, running.site, tested_at.is_some());
        }
        let result = result.and_then(|value| tested(value, tested_at)).map_err(|stop| {
            let earlier = self.replaced_calls[replaced..].iter().rev();
            earlier.fold(stop.through(&running.closure.code, running.site), |stop, (code, site)| {
                stop.through(code, *site)
            })
        });
        self.replaced_calls.truncate(replaced);
        result
    }

    /// Keeps the first and the latest few of the calls that a frame has been through, for messages.
    #[inline(always)]
    fn replace_call(&mut self, running: &mut Invocation, next: Invocation, replaced: usize) {
        const MOST_KEPT: usize = 6;
        if Rc::ptr_eq(&next.closure, &running.closure) {
            running.options = next.options;
            return;
        }
        let old = std::mem::replace(running, next);
        running.site = running.site.or(old.site);
        if old.closure.code.name.is_some() {
            if self.replaced_calls.len() - replaced == MOST_KEPT {
                self.replaced_calls.remove(replaced + 1);
            }
            self.replaced_calls.push((old.closure.code.clone(), old.site));
        }
    }

    /// Checks the arguments, and fills in defaults and options.
    #[inline(never)]
    pub fn bind(&mut self, options: &Options, frame: &Frame<'_>) -> Outcome<()> {
        let code = &frame.closure.code;
        let (signature, given) = (&code.signature, self.stack.len() - frame.base);
        signature.check_count(code.name(), given)?;
        options.iter().try_for_each(|(name, _)| signature.check_option(code.name(), name))?;
        if code.defaults.is_empty() {
            return Ok(());
        }
        self.stack.resize(frame.base + code.slots.max(given), Value::Nothing);
        for (slot, default) in (signature.required..).zip(&code.defaults).filter(|(slot, _)| *slot >= given) {
            let option = slot
                .checked_sub(signature.parameters.len())
                .and_then(|index| options.get(&signature.options[index]));
            self.stack[frame.base + slot] = match option {
                Some(value) => value.clone(),
                None => self.eval(default, frame)?,
            };
        }
        Ok(())
    }

    #[inline(never)]
    fn call_native(&mut self, entry: &Entry, frame: &Frame<'_>, site: Span) -> Outcome<Value> {
        let mut arguments = Arguments::new(&frame.closure.code, site);
        for slot in &mut self.stack[frame.base..] {
            arguments.values.push(std::mem::take(slot));
        }
        self.memory.native(entry)(self, &mut arguments)
    }
}

#[inline(always)]
fn tested(value: Value, tested_at: Option<Span>) -> Outcome<Value> {
    match tested_at {
        None => Ok(value),
        Some(span) => Ok(truth(&value).map_err(|error| error.at(span))?.into()),
    }
}

#[cold]
fn too_deep(code: &Function) -> Stop {
    let place = code.name.as_ref().map_or_else(String::new, |name| format!(", in `{name}`"));
    let error = Diagnostic::limit(format!("calls nest deeper than the limit of 100,000{place}"));
    error
        .hint("give the recursion a way to end; a function whose last act is the call can loop without limit")
        .into()
}

pub enum Prepared {
    Ready(Invocation),
    Done(Value),
}
