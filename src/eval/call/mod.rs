//! Making a call: finding what is called, and putting its arguments on the stack.

pub mod arguments;
pub mod invoke;

use self::invoke::{Invocation, Prepared};
use super::text::show::truth;
use super::{Frame, Machine, Outcome};
use crate::code::{Call, Name, Node, Partial};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::value::{Closure, Derived, Form, Options, Value};
use std::rc::Rc;

impl Machine<'_> {
    /// Calls any function or table.
    #[inline]
    pub fn call(&mut self, callee: &Value, arguments: impl IntoIterator<Item = Value>) -> Outcome<Value> {
        let base = self.stack.len();
        for argument in arguments {
            self.stack.push(argument);
        }
        match callee {
            Value::Closure(closure) => self.invoke(closure, Options::NONE, Span::NONE, base),
            _ => self.call_with(callee.clone(), base, Options::default(), Span::NONE),
        }
    }

    pub fn call_test(&mut self, test: &Value, item: Value) -> Outcome<bool> {
        Ok(truth(&self.call(test, [item])?)?)
    }

    pub(super) fn call_thunk(&mut self, closure: Rc<Closure>) -> Outcome<Value> {
        self.invoke(&closure, Options::NONE, Span::NONE, self.stack.len())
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
        let plain = self.known_callee(call, frame).filter(|callee| self.is_plain(call, callee));
        let Some(closure) = plain.cloned() else { return self.call_any(call, frame) };
        let base = self.stack.len();
        if let Err(stop) = self.push_all(&call.arguments, frame) {
            self.stack.truncate(base);
            return Err(stop);
        }
        self.invoke_plain(&closure, call, base)
    }

    #[inline(never)]
    fn call_any(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Value> {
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
            Ok(Prepared::Ready(Invocation { closure, options, site })) => {
                return self.invoke(&closure, &options, site, base);
            }
            Ok(Prepared::Done(value)) => Ok(value),
            Err(stop) => Err(stop),
        };
        self.stack.truncate(base);
        result
    }

    /// The function that a call with no options names, if it takes no work to find.
    #[inline(always)]
    pub(super) fn known_callee<'a>(&'a self, call: &Call, frame: &Frame<'a>) -> Option<&'a Rc<Closure>> {
        match &call.callee {
            _ if !call.options.is_empty() => None,
            Node::Global(id, _) => self.constant_closure(*id),
            Node::Own => Some(frame.closure),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn push_all(&mut self, arguments: &[Node], frame: &Frame<'_>) -> Outcome<()> {
        for argument in arguments {
            let value = self.value(argument, frame)?;
            self.stack.push(value);
        }
        Ok(())
    }

    /// Evaluates the callee, and pushes the arguments.
    #[inline(always)]
    pub(super) fn prepare(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Prepared> {
        let Some(closure) = self.known_callee(call, frame).cloned() else {
            return self.prepare_any(call, frame);
        };
        self.push_all(&call.arguments, frame)?;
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
                    return Ok(Prepared::Done(Value::from(!truth(&inner(self, &derived.parts[0])?)?)));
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
}

fn not_callable(value: &Value) -> Diagnostic {
    Diagnostic::error(format!("{} is not a function or table, so it cannot be called", value.described()))
        .code(Code::NotCallable)
        .hint(match value {
            Value::Dice(_) => "roll dice again with `roll(dice)`; to multiply, write `*`",
            _ if value.is_number() => "to multiply, write `*` before the `(`",
            _ if value.is_collection() => "take an item with `[1]`, or a random one with `pick(…)`",
            _ => "leave out the `(…)`, or put `;` before it",
        })
}
