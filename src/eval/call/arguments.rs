//! The arguments of a native, read with errors that name the function and the parameter.

use crate::code::Function;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::eval::{Machine, Outcome, Stop};
use crate::number::Number;
use crate::source::Span;
use crate::text::Text;
use crate::value::{Cursor, Value};
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub type Native = fn(&mut Machine, &mut Arguments<'_>) -> Outcome<Value>;

/// Parameters, then options, each with its default filled in.
pub struct Arguments<'a> {
    code: &'a Function,
    pub values: SmallVec<[Value; 4]>,
    /// Where the call is, for errors that come later.
    pub site: Span,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub fn new(code: &'a Function, site: Span) -> Arguments<'a> {
        Arguments { code, values: SmallVec::new(), site }
    }

    pub fn name(&self) -> &str {
        self.code.name()
    }

    /// Moves an argument out, so that a stream's head is not held while it is walked.
    pub fn take(&mut self, index: usize) -> Value {
        std::mem::take(&mut self.values[index])
    }

    pub fn wrong(&self, index: usize, wanted: &str) -> Stop {
        let signature = &self.code.signature;
        let parameter = signature.parameters.iter().chain(&signature.options).nth(index);
        let role = parameter.map_or_else(String::new, |name| format!(" for `{name}`"));
        let value = &self.values[index];
        let error = Diagnostic::error(format!(
            "`{}` needs {wanted}{role}, but is given {}",
            self.name(),
            value.described()
        ));
        if matches!(value, Value::Record(_) | Value::Dictionary(_)) && wanted.starts_with("a collection") {
            return error.hint("give its `keys(…)`, `values(…)` or `pairs(…)`").into();
        }
        let converts = value.is_table() || matches!(value, Value::Nothing) || wanted == "a number";
        match crate::eval::text::show::conversion_hint(value).filter(|_| converts) {
            Some(hint) => error.hint(hint).into(),
            None => {
                error.code(Code::Usage).hint(format!("call it as `{}`", signature.usage(self.name()))).into()
            }
        }
    }

    pub fn number(&self, machine: &mut Machine, index: usize) -> Outcome<Number> {
        let number =
            machine.number_if_any(&self.values[index])?.ok_or_else(|| self.wrong(index, "a number"))?;
        machine.spend_on_number(&number)?;
        Ok(number)
    }

    /// A whole number within `range`.
    pub fn integer(&self, machine: &mut Machine, index: usize, range: RangeInclusive<i64>) -> Outcome<i64> {
        let small = self.number(machine, index)?.small().filter(|small| range.contains(small));
        small.ok_or_else(|| {
            self.wrong(index, &format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// A whole number from zero up. One too large for the machine counts as the largest.
    pub fn count(&self, machine: &mut Machine, index: usize) -> Outcome<usize> {
        match self.number(machine, index)? {
            number if number.is_negative() || !number.is_integer() => {
                Err(self.wrong(index, "a whole number from 0 up"))
            }
            number => Ok(number.small().and_then(|small| usize::try_from(small).ok()).unwrap_or(usize::MAX)),
        }
    }

    /// A string, or a number as its digits.
    pub fn text(&self, machine: &mut Machine, index: usize) -> Outcome<Rc<Text>> {
        let text = match &self.values[index] {
            value if value.is_number() || matches!(value, Value::Text(_)) => machine.text_of(value)?,
            _ => return Err(self.wrong(index, "a string")),
        };
        machine.spend_on_bytes(text.bytes())?;
        Ok(text)
    }

    pub fn function(&self, index: usize) -> Outcome<Value> {
        match &self.values[index] {
            function if function.is_function() => Ok(function.clone()),
            _ => Err(self.wrong(index, "a function")),
        }
    }

    pub fn items(&mut self, index: usize) -> Outcome<Cursor> {
        Cursor::over(self.take(index)).map_err(|value| {
            self.values[index] = value;
            self.wrong(index, "a collection such as `<1, 2>`")
        })
    }

    /// Every item of a collection.
    pub fn all_items(&mut self, machine: &mut Machine, index: usize) -> Outcome<Vec<Value>> {
        let items = self.items(index)?;
        machine.collect(items)
    }
}
