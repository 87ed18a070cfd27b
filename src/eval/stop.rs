//! Why evaluation stopped early.

use super::explore::Signal;
use crate::code::{Body, Function, Name};
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::library;
use crate::source::{Sources, Span};
use std::io;

pub type Outcome<T> = Result<T, Stop>;

/// Boxed, so that an `Outcome<Value>` is no larger than a value.
#[derive(Debug)]
pub struct Stop(pub Box<Reason>);

#[derive(Debug)]
pub enum Reason {
    Error(Fault),
    Exit(u8),
    Interrupted,
    InputEnded,
    Io(io::Error),
    /// Caught by the odds, never seen outside them.
    Signal(Signal),
}

/// An error with the calls that led to it, innermost first.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Diagnostic,
    calls: Vec<Caller>,
    unlisted: usize,
    /// The code that a game gave to `exit` inside `with-answers`, which catches this.
    pub exit: Option<u8>,
    /// How to call the outermost library function in whose own code it arose.
    library_call: Option<String>,
}

#[derive(Clone, Debug)]
struct Caller {
    name: Name,
    site: Span,
    times: usize,
}

impl From<Reason> for Stop {
    #[cold]
    fn from(reason: Reason) -> Stop {
        Stop(Box::new(reason))
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Fault {
        Fault { error, calls: Vec::new(), unlisted: 0, exit: None, library_call: None }
    }
}

impl From<Diagnostic> for Stop {
    #[cold]
    fn from(error: Diagnostic) -> Stop {
        Reason::Error(error.into()).into()
    }
}

impl From<Signal> for Stop {
    fn from(signal: Signal) -> Stop {
        Reason::Signal(signal).into()
    }
}

impl Stop {
    pub fn code(&self) -> Option<Code> {
        if let Reason::Error(fault) = &*self.0 { Some(fault.error.code) } else { None }
    }

    /// Sets an error's place, unless a closer one is known already.
    #[cold]
    pub fn at(mut self, span: Span) -> Stop {
        if let Reason::Error(fault) = &mut *self.0 {
            fault.error.span = fault.error.span.or(span);
        }
        self
    }

    /// Notes that an error came out of a call to `function`.
    #[cold]
    pub fn through(mut self, function: &Function, site: Span) -> Stop {
        const MOST_LISTED: usize = 12;
        // The library's insides mean nothing to a user, whose call to it is the place of the error.
        if let Reason::Error(fault) = &mut *self.0
            && fault.error.span.is_none()
            && function.span.is_none()
            && matches!(function.body, Body::Node(_))
            && library::find(None, function.name()).is_some()
        {
            fault.library_call = Some(function.signature.usage(function.name()));
        }
        if let (Reason::Error(fault), Some(name), false) =
            (&mut *self.0, &function.name, function.span.is_none())
        {
            let full = fault.calls.len() == MOST_LISTED;
            match fault.calls.iter_mut().find(|caller| caller.site == site && caller.name == *name) {
                Some(caller) => caller.times += 1,
                None if full => fault.unlisted += 1,
                None => fault.calls.push(Caller { name: name.clone(), site, times: 1 }),
            }
        }
        self.at(site)
    }
}

impl Fault {
    /// The error, with a note for each call.
    pub fn explained(self, sources: &Sources) -> Diagnostic {
        let mut error = self.error;
        if let Some(usage) = self.library_call {
            // That hint would be about a function that the user did not call.
            if matches!(error.code, Code::Usage | Code::Count | Code::NotCallable) {
                error.hint = None;
            }
            // Nor did the user write the operator that wanted a collection.
            if let (Code::NotACollection, Some((_, given))) =
                (error.code, error.message.split_once(", but this is "))
            {
                error.message = format!(
                    "`{}` needs a collection, but is given {given}",
                    usage.split('(').next().unwrap_or(&usage)
                );
                error.hint = Some(format!("call it as `{usage}`, with a collection such as `<1, 2>`"));
            }
            error = error.note(format!("in the library's `{usage}`"));
        }
        for Caller { name, site, times } in self.calls {
            let place = sources.place(site).map_or_else(String::new, |place| format!(", called at {place}"));
            let times = if times > 1 { format!(" ({times} times)") } else { String::new() };
            error = error.note(format!("in `{name}`{place}{times}"));
        }
        if self.unlisted > 0 {
            error = error.note(format!("and {} more calls", self.unlisted));
        }
        error
    }
}
