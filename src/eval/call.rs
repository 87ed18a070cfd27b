//! Calls. A call in tail position takes over its caller's frame, so loops use no stack.

use super::node::truth;
use super::{Arguments, Frame, MAX_DEPTH, Machine, Outcome, Stop};
use crate::code::{Body, Call, Name, Node, Partial};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::value::{Closure, Derived, Form, Options, Value};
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

enum Prepared {
    Ready(Invocation),
    Done(Value),
}

impl Machine {
    /// Calls any function or table.
    pub fn call(&mut self, callee: &Value, arguments: impl IntoIterator<Item = Value>) -> Outcome<Value> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        self.call_with(callee.clone(), base, Options::default(), Span::NONE)
    }

    pub fn call_test(&mut self, test: &Value, item: Value) -> Outcome<bool> {
        Ok(truth(&self.call(test, [item])?)?)
    }

    pub(super) fn call_thunk(&mut self, closure: Rc<Closure>) -> Outcome<Value> {
        self.invoke(Invocation { closure, options: Options::default(), site: Span::NONE }, self.stack.len())
    }

    /// Calls with the arguments that are on the stack from `base`.
    pub(super) fn call_with(
        &mut self,
        callee: Value,
        base: usize,
        options: Options,
        site: Span,
    ) -> Outcome<Value> {
        let prepared = self.unwrap_callee(callee, base, options, site);
        self.complete(prepared, base)
    }

    #[inline(never)]
    pub(super) fn call_node(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Value> {
        let base = self.stack.len();
        let prepared = self.prepare(call, frame);
        self.complete(prepared, base)
    }

    /// A call whose result will be the running table's, which the odds can make use of.
    pub(super) fn call_last(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Value> {
        let base = self.stack.len();
        let prepared = self.prepare(call, frame);
        if matches!(prepared, Ok(Prepared::Ready(_))) {
            self.pass_result_through();
        }
        self.complete(prepared, base)
    }

    #[inline(always)]
    fn complete(&mut self, prepared: Outcome<Prepared>, base: usize) -> Outcome<Value> {
        let result = match prepared {
            Ok(Prepared::Ready(invocation)) => return self.invoke(invocation, base),
            Ok(Prepared::Done(value)) => Ok(value),
            Err(stop) => Err(stop),
        };
        self.stack.truncate(base);
        result
    }

    /// Evaluates the callee, and pushes the arguments.
    #[inline(always)]
    fn prepare(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Prepared> {
        let known = match &call.callee {
            Node::Global(id, _) => self.constant_closure(*id),
            Node::Own => Some(frame.closure),
            _ => None,
        };
        let Some(closure) = known.filter(|_| call.options.is_empty()).cloned() else {
            return self.prepare_any(call, frame);
        };
        for argument in &call.arguments {
            let value = self.value(argument, frame)?;
            self.stack.push(value);
        }
        Ok(Prepared::Ready(Invocation { closure, options: Options::default(), site: call.span }))
    }

    #[inline(never)]
    fn prepare_any(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Prepared> {
        let base = self.stack.len();
        let (callee, options) = self.push_arguments(call, frame)?;
        self.unwrap_callee(callee, base, options, call.span).map_err(|stop| stop.at(call.span))
    }

    fn push_arguments(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<(Value, Options)> {
        let callee = self.eval(&call.callee, frame)?;
        let (mut options, mut named) = (Options::default(), call.options.iter().peekable());
        for (position, argument) in call.arguments.iter().enumerate() {
            let value = self.value(argument, frame)?;
            match named.next_if(|(at, _)| *at == position) {
                Some((_, name)) => options.set(name.clone(), value),
                None => self.stack.push(value),
            }
        }
        Ok((callee, options))
    }

    /// Works through partial calls, compositions and the like, down to a closure.
    fn unwrap_callee(
        &mut self,
        mut callee: Value,
        base: usize,
        mut options: Options,
        site: Span,
    ) -> Outcome<Prepared> {
        loop {
            let derived = match callee {
                Value::Closure(closure) => return Ok(Prepared::Ready(Invocation { closure, options, site })),
                Value::Derived(derived) => derived,
                other => return Err(not_callable(&other).into()),
            };
            self.step()?;
            let mut inner = |machine: &mut Machine, function: &Value| -> Outcome<Value> {
                machine.with_room(|machine| {
                    machine.call_with(function.clone(), base, std::mem::take(&mut options), site)
                })
            };
            match &derived.form {
                Form::Partial { .. } => self.fill_open_arguments(&derived, base, &mut options)?,
                Form::Compose => {
                    let value = inner(self, &derived.parts[1])?;
                    self.stack.push(value);
                }
                Form::Invert => {
                    return Ok(Prepared::Done(Value::Bool(!truth(&inner(self, &derived.parts[0])?)?)));
                }
                Form::MapPipeline | Form::FilterPipeline => {
                    if self.stack.len() != base + 1 || !options.is_empty() {
                        return Err(Diagnostic::error(
                            "a pipeline takes one argument, the collection to run through it",
                        )
                        .into());
                    }
                    let items = self.stack.pop().unwrap_or_default();
                    return self.run_pipeline(&derived, items, site).map(Prepared::Done);
                }
            }
            callee = derived.parts[0].clone();
        }
    }

    fn fill_open_arguments(&mut self, partial: &Derived, base: usize, options: &mut Options) -> Outcome<()> {
        let Form::Partial { open, open_ended, options: names } = &partial.form else { return Ok(()) };
        let (wanted, given) = (open.iter().filter(|&&open| open).count(), self.stack.len() - base);
        if given < wanted || (given > wanted && !open_ended) {
            let error = Diagnostic::error(format!(
                "this function has {wanted} of its arguments open, but is given {given}"
            ));
            return Err(error.hint("each `_` takes one argument, and a final `___` any number").into());
        }
        let mut late = self.stack.split_off(base).into_iter();
        let mut early = partial.parts[1..].iter().cloned();
        self.stack.extend(open.iter().filter_map(|&open| if open { late.next() } else { early.next() }));
        self.stack.extend(late);
        for (name, value) in names.iter().zip(early) {
            if options.get(name).is_none() {
                options.set(name.clone(), value);
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn partial(&mut self, partial: &Partial, frame: &Frame<'_>) -> Outcome<Value> {
        let base = self.stack.len();
        let pushed = self.push_arguments(&partial.call, frame);
        let given = self.stack.split_off(base);
        let (callee, options) = pushed?;
        if !callee.is_function() {
            return Err(not_callable(&callee).at(partial.call.span).into());
        }
        let (names, values): (Vec<Name>, Vec<Value>) = options.iter().cloned().unzip();
        let form = Form::Partial {
            open: partial.open.clone(),
            open_ended: partial.open_ended,
            options: names.into(),
        };
        Ok(Derived::of(form, [callee].into_iter().chain(given).chain(values).collect()))
    }

    /// Runs a call to its end, and clears its frame.
    pub(super) fn invoke(&mut self, mut invocation: Invocation, base: usize) -> Outcome<Value> {
        if self.stack_is_low() {
            return self.invoke_with_room(invocation, base);
        }
        let replaced = self.replaced_calls.len();
        self.depth += 1;
        let mut result = self.run(&mut invocation, base, replaced);
        self.depth -= 1;
        self.pop_to(base);
        if result.is_err() || self.replaced_calls.len() > replaced {
            result = self.unwind(result, &invocation, replaced);
        }
        result
    }

    #[cold]
    #[inline(never)]
    fn invoke_with_room(&mut self, invocation: Invocation, base: usize) -> Outcome<Value> {
        let site = invocation.site;
        let result = self.find_room(|machine| machine.invoke(invocation, base));
        self.stack.truncate(base);
        result.map_err(|stop| stop.at(site))
    }

    /// `truncate`, without a call to drop each integer.
    #[inline(always)]
    fn pop_to(&mut self, length: usize) {
        while self.stack.len() > length {
            match self.stack.pop() {
                Some(plain @ (Value::Int(_) | Value::Nothing)) => std::mem::forget(plain),
                other => drop(other),
            }
        }
    }

    #[inline(never)]
    fn unwind(&mut self, result: Outcome<Value>, last: &Invocation, replaced: usize) -> Outcome<Value> {
        let earlier = self.replaced_calls.drain(replaced..).rev();
        result.map_err(|stop| {
            earlier.fold(stop.through(&last.closure.code, last.site), |stop, (code, site)| {
                stop.through(&code, site)
            })
        })
    }

    #[inline(always)]
    fn run(&mut self, invocation: &mut Invocation, base: usize, replaced: usize) -> Outcome<Value> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep(invocation));
        }
        let mut boolean: Option<Span> = None;
        let value = loop {
            self.step()?;
            if self.explorer.is_some()
                && let Some(value) = self.reuse(invocation, base, boolean.is_some())?
            {
                break value;
            }
            let frame = Frame { base, closure: &invocation.closure };
            let code = &*invocation.closure.code;
            if self.stack.len() - base != code.exact_arity || !invocation.options.is_empty() {
                self.bind(&invocation.options, &frame)?;
            }
            while self.stack.len() < base + code.slots {
                self.stack.push(Value::Nothing);
            }
            let call = match &code.body {
                Body::Node(node) => match self.tail(node, &frame, &mut boolean)? {
                    Next::Done(value) => break value,
                    Next::Call(call) => call,
                },
                Body::Table(table) => break self.roll_table(table, &invocation.options, &frame)?,
                Body::Native(index) => break self.call_native(*index, &frame, invocation.site)?,
            };
            let top = self.stack.len();
            let next = match self.prepare(call, &frame)? {
                Prepared::Ready(next) => next,
                Prepared::Done(value) => break value,
            };
            let count = self.stack.len() - top;
            for offset in 0..count {
                self.stack.swap(base + offset, top + offset);
            }
            self.pop_to(base + count);
            if Rc::ptr_eq(&next.closure, &invocation.closure) {
                invocation.options = next.options;
            } else {
                self.replace_call(invocation, next, replaced);
            }
        };
        match boolean {
            None => Ok(value),
            Some(span) => Ok(Value::Bool(truth(&value).map_err(|error| error.at(span))?)),
        }
    }

    /// Keeps the first and the latest few of the calls that a frame has been through.
    fn replace_call(&mut self, invocation: &mut Invocation, next: Invocation, replaced: usize) {
        const MOST_KEPT: usize = 6;
        let old = std::mem::replace(invocation, next);
        invocation.site = invocation.site.or(old.site);
        if old.closure.code.name.is_some() {
            if self.replaced_calls.len() - replaced == MOST_KEPT {
                self.replaced_calls.remove(replaced + 1);
            }
            self.replaced_calls.push((old.closure.code.clone(), old.site));
        }
    }

    /// Checks the arguments, and fills in defaults and options.
    #[inline(never)]
    pub(super) fn bind(&mut self, options: &Options, frame: &Frame<'_>) -> Outcome<()> {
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
    fn call_native(&mut self, index: usize, frame: &Frame<'_>, site: Span) -> Outcome<Value> {
        while self.natives.len() <= index {
            self.natives.push((self.find_native)(self.program.natives[self.natives.len()]));
        }
        let mut arguments = Arguments::new(&frame.closure.code, self.stack.drain(frame.base..), site);
        self.natives[index](self, &mut arguments)
    }
}

fn not_callable(value: &Value) -> Diagnostic {
    Diagnostic::error(format!("{} is not a function or table, so it cannot be called", value.described()))
        .hint(match value {
            Value::Dice(_) => "roll dice again with `roll(dice)`; to multiply, write `*`",
            _ if value.is_number() => "to multiply, write `*` before the `(`",
            _ if value.is_collection() => "take an item with `[1]`, or a random one with `pick(…)`",
            _ => "leave out the `(…)`, or put `;` before it",
        })
}

#[cold]
fn too_deep(invocation: &Invocation) -> Stop {
    let code = &invocation.closure.code;
    let place = code.name.as_ref().map_or_else(String::new, |name| format!(", in `{name}`"));
    let error = Diagnostic::limit(format!("calls nest deeper than the limit of 100,000{place}"));
    error
        .hint("give the recursion a way to end; a function whose last act is the call can loop without limit")
        .into()
}
