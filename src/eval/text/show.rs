//! Values on their way to text: holes, `::>` and output.

use crate::code::{Node, Operand, Part};
use crate::diagnostic::Diagnostic;
use crate::eval::operators::plain_int;
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use crate::source::Span;
use crate::text::{MAX_TEXT_BYTES, SHORT_TEXT_BYTES, ShortText, Text, check_length};
use crate::value::{Cursor, Dictionary, SHOWN_STREAM_ITEMS, Value, Vector, check_items};
use std::rc::Rc;

/// How to get a usable value from one that stands where a number or text should.
pub fn conversion_hint(value: &Value) -> Option<String> {
    Some(match value {
        Value::Closure(closure) if closure.code.name.is_some() => {
            let (verb, required) = (if value.is_table() { "roll" } else { "call" }, closure.code.signature.required);
            format!("to {verb} it, write `{}({})`", closure.code.name(), closure.code.signature.parameters[..required].join(", "))
        }
        Value::Closure(_) | Value::Derived(_) => "to call it, put `(…)` after it".to_owned(),
        Value::Nothing => "a condition list gives `()` when no test is true, so give it a last row: `( ) : \"\"` for a blank".to_owned(),
        Value::Text(text) if text.bytes() < 100 && crate::dice::parse(text.as_str()).is_ok_and(|dice| dice.terms().next().is_some()) => {
            "this is only the text of some dice; `dice:parse(s)` makes it dice".to_owned()
        }
        Value::Dictionary(_) => "take what it has for a key, as in `d[\"lamp\"]`".to_owned(),
        Value::Text(_) => "`parse-number(s)` reads a number from text; to join text, write `\"{a}{b}\"` or `a ::> b`".to_owned(),
        Value::Record(_) => "take one of its fields, as in `orc.hp`".to_owned(),
        _ if value.is_collection() => "take one item with `[1]` or `pick(…)`, add them with `sum(…)`, or join collections with `:::`".to_owned(),
        _ => return None,
    })
}

/// The error for a function, a table or nothing, where a result should be.
#[cold]
pub fn unusable(value: &Value, purpose: &str) -> Diagnostic {
    Diagnostic::error(format!("{} cannot be {purpose}", value.described()))
        .hint(conversion_hint(value).unwrap_or_default())
}

fn not_text(value: &Value) -> Diagnostic {
    unusable(value, "shown as text")
}

#[inline(always)]
fn push_integer(out: &mut ShortText, integer: i64) -> Option<()> {
    let digit = |digit: u8| -> char { char::from(b'0' | (digit & 15)) };
    // Most numbers in a game are this small, and two pushes cost less than one copy.
    match integer {
        0..10 => out.try_push(digit(integer as u8)).ok(),
        10..100 if out.remaining_capacity() >= 2 => {
            out.try_push(digit(integer as u8 / 10)).ok()?;
            out.try_push(digit(integer as u8 % 10)).ok()
        }
        _ => out.try_push_str(itoa::Buffer::new().format(integer)).ok(),
    }
}

/// Adds a part that needs nothing to be run, if there is room for the whole of it.
#[inline(always)]
fn push_ready_part(out: &mut ShortText, part: &Part, locals: &[Value]) -> Option<()> {
    match part {
        Part::Text(text) => out.try_push_str(text).ok(),
        Part::Hole(Operand { node: Node::Local(slot), .. })
            if let Some(Value::Text(text)) = locals.get(*slot) =>
        {
            out.try_push_str(text.short()?).ok()
        }
        Part::Hole(hole) => push_integer(out, plain_int(&hole.node, locals)?),
    }
}

impl Machine<'_> {
    /// Rolls and works out all that showing the value will need, from left to right.
    #[inline]
    pub fn force_for_showing(&mut self, value: &Value) -> Outcome<()> {
        match value {
            Value::Text(_) | Value::Int(_) => Ok(()),
            _ => self.force_inside(value, &mut 0),
        }
    }

    /// Readies a value that the host will show, and makes sure that it will not be cut short.
    #[inline]
    pub fn check_showable(&mut self, value: &Value) -> Outcome<()> {
        match value {
            Value::Text(_) | Value::Int(_) | Value::Dice(_) => self.force_for_showing(value),
            _ => self.shown(value).map(drop),
        }
    }

    fn force_inside(&mut self, value: &Value, bytes: &mut usize) -> Outcome<()> {
        // Shared parts can make a small value stand for an enormous text, at three bytes or more a part.
        *bytes += if let Value::Text(text) = value { 3 + text.bytes() } else { 3 };
        check_length(*bytes)?;
        self.step()?;
        let mut each = |machine: &mut Machine, items: &mut dyn Iterator<Item = &Value>| -> Outcome<()> {
            machine.with_room(|machine| {
                items.map(|item| machine.force_inside(item, bytes)).find(Result::is_err).unwrap_or(Ok(()))
            })
        };
        match value {
            Value::Dice(dice) => self.dice_number(dice).map(drop),
            Value::Big(big) => self.spend_on_number(&Number::Big(big.clone())),
            Value::Vector(vector) => each(self, &mut vector.iter()),
            Value::Record(record) => each(self, &mut record.values()),
            Value::Set(set) => each(self, &mut set.members.iter()),
            Value::Dictionary(dictionary) => {
                each(self, &mut dictionary.pairs().flat_map(|(key, value)| [key, value]))
            }
            Value::Stream(stream) => {
                let mut items = Cursor::Stream(stream.clone());
                for _ in 0..SHOWN_STREAM_ITEMS {
                    let Some(item) = self.next(&mut items)? else { break };
                    each(self, &mut std::iter::once(&item))?;
                }
                self.peek(&items).map(drop)
            }
            Value::Closure(_) | Value::Derived(_) => Err(not_text(value).into()),
            _ => Ok(()),
        }
    }

    /// A value as `print` shows it.
    pub fn shown(&mut self, value: &Value) -> Outcome<Rc<Text>> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(small) => Ok(Text::new(itoa::Buffer::new().format(*small))),
            Value::Dice(dice) => self.dice_number(dice).and_then(|number| self.shown(&number.into())),
            _ => {
                let mut out = String::new();
                self.force_for_showing(value)?;
                value.write_text(&mut out, MAX_TEXT_BYTES);
                check_length(out.len())?;
                self.spend_on_bytes(out.len()).map(|()| Text::new(out))
            }
        }
    }

    /// A value as a hole shows it, where nothing would be a silent blank.
    pub fn text_of(&mut self, value: &Value) -> Outcome<Rc<Text>> {
        match value {
            Value::Nothing => Err(not_text(value).into()),
            _ => self.shown(value),
        }
    }

    /// Tells `use_text` where the unfinished text that `write` adds starts, and then takes that off again.
    #[inline(always)]
    fn with_text<T>(
        &mut self,
        write: impl FnOnce(&mut Machine) -> Outcome<()>,
        use_text: impl FnOnce(&mut Machine, usize) -> Outcome<T>,
    ) -> Outcome<T> {
        const MOST_KEPT_BYTES: usize = 64 << 10;
        let start = self.unfinished_text.len();
        let result = match write(self).and_then(|()| self.spend_on_bytes(self.unfinished_text.len() - start))
        {
            Ok(()) => use_text(self, start),
            Err(stop) => Err(stop),
        };
        self.unfinished_text.truncate(start);
        if self.unfinished_text.capacity() > MOST_KEPT_BYTES && start == 0 {
            self.unfinished_text = String::new();
        }
        result
    }

    /// Prints the values side by side, and then `end`.
    #[inline(always)]
    pub fn print(&mut self, values: &[Value], end: Option<char>) -> Outcome<()> {
        if let ([Value::Text(text)], Some(end), "") = (values, end, &*self.unfinished_text)
            && let Some(short) = text.short()
        {
            self.unfinished_text.push_str(short);
            self.unfinished_text.push(end);
            self.steps.owe(self.unfinished_text.len() as u64 / 32);
            let written = self.write_unfinished_text(0);
            self.unfinished_text.clear();
            return written;
        }
        let write = |machine: &mut Machine| -> Outcome<()> {
            for value in values {
                match value {
                    Value::Text(text) => machine.add_text(text)?,
                    other => machine.shown(other).and_then(|text| machine.add_text(&text))?,
                }
            }
            if let Some(end) = end {
                machine.unfinished_text.push(end);
            }
            Ok(())
        };
        self.with_text(write, |machine, start| machine.write_unfinished_text(start))
    }

    #[inline(never)]
    pub(in crate::eval) fn template(
        &mut self,
        parts: &[Part],
        span: Span,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if self.keeps_readings && !self.is_trial() {
            return self.template_with_reading(parts, span, frame);
        }
        let (out, locals) = (Text::recycle(&mut self.spare_text), &self.stack[frame.base..]);
        let mut rest = parts;
        while let [part, later @ ..] = rest {
            if push_ready_part(out, part, locals).is_none() {
                return self.finish_template(rest, span, frame);
            }
            rest = later;
        }
        let bytes = out.len();
        self.spend_on_bytes(bytes).map(|()| Value::Text(self.spare_text.clone()))
    }

    /// Carries on from what the spare text holds.
    #[inline(never)]
    fn finish_template(&mut self, rest: &[Part], span: Span, frame: &Frame<'_>) -> Outcome<Value> {
        self.with_text(
            |machine| {
                machine.unfinished_text.push_str(machine.spare_text.as_str());
                machine.add_parts(rest, span, frame)
            },
            |machine, start| {
                let text = &machine.unfinished_text[start..];
                if text.len() > SHORT_TEXT_BYTES {
                    return Ok(Value::text(text));
                }
                Text::recycle(&mut machine.spare_text).push_str(text);
                Ok(Value::Text(machine.spare_text.clone()))
            },
        )
    }

    #[cold]
    fn template_with_reading(&mut self, parts: &[Part], span: Span, frame: &Frame<'_>) -> Outcome<Value> {
        /// Past this, nobody is reading.
        const LONGEST_READING: usize = 64 << 10;
        let (mut text, mut reading) = (String::new(), String::new());
        for part in parts {
            match part {
                Part::Text(words) => {
                    [&mut text, &mut reading].into_iter().for_each(|out| out.push_str(words))
                }
                Part::Hole(hole) => {
                    let value = self.eval(&hole.node, frame)?;
                    let shown = self.text_of(&value).map_err(|stop| stop.at(hole.span))?;
                    check_length(text.len() + shown.bytes()).map_err(|error| error.at(hole.span))?;
                    text.push_str(shown.as_str());
                    reading.extend((text.len() <= LONGEST_READING).then(|| value.in_words()));
                }
            }
        }
        check_length(text.len()).map_err(|error| error.at(span))?;
        self.spend_on_bytes(text.len())?;
        let is_short = text.len().max(reading.len()) <= LONGEST_READING;
        Ok(Value::Text(if is_short { Text::with_reading(&text, &reading) } else { Text::new(text) }))
    }

    #[inline(always)]
    fn add_parts(&mut self, parts: &[Part], span: Span, frame: &Frame<'_>) -> Outcome<()> {
        for part in parts {
            match part {
                Part::Text(text) => self.unfinished_text.push_str(text),
                Part::Hole(hole) => match self.call_or_value(&hole.node, frame)?.into_int() {
                    Ok(small) => self.unfinished_text.push_str(itoa::Buffer::new().format(small)),
                    Err(other) => {
                        let text =
                            if let Value::Text(text) = other { Ok(text) } else { self.text_of(&other) };
                        text.and_then(|text| self.add_text(&text)).map_err(|stop| stop.at(hole.span))?
                    }
                },
            }
        }
        Ok(check_length(self.unfinished_text.len()).map_err(|error| error.at(span))?)
    }

    #[inline(always)]
    fn add_text(&mut self, text: &Text) -> Outcome<()> {
        check_length(self.unfinished_text.len() + text.bytes())?;
        self.unfinished_text.push_str(text.as_str());
        Ok(())
    }

    /// A copy with nothing left to settle: dice become numbers and streams vectors. With `spell_all`, so do ranges and sets.
    pub fn freeze(&mut self, value: Value, spell_all: bool) -> Outcome<Value> {
        self.freeze_inside(value, spell_all, &mut 0)
    }

    fn freeze_inside(&mut self, value: Value, spell_all: bool, seen: &mut usize) -> Outcome<Value> {
        *seen += 1;
        check_items(*seen - 1)?;
        let mut all = |machine: &mut Machine, items: Vec<Value>| -> Outcome<Vec<Value>> {
            machine.with_room(|machine| {
                items.into_iter().map(|item| machine.freeze_inside(item, spell_all, seen)).collect()
            })
        };
        match value {
            Value::Record(record) => Ok(record.with_values(all(self, record.values().cloned().collect())?)),
            Value::Dictionary(dictionary) => {
                let mut dictionary = Dictionary::clone(&dictionary);
                if spell_all {
                    dictionary.keys.members =
                        Vector::new(all(self, dictionary.keys.members.iter().cloned().collect())?);
                }
                Ok(dictionary.with_values(all(self, dictionary.values.iter().cloned().collect())?))
            }
            Value::Range(_) | Value::Set(_) if !spell_all => Ok(value),
            Value::Closure(_) | Value::Derived(_) => Err(not_text(&value).into()),
            _ => match Cursor::over(value) {
                Ok(items) => self.collect(items).and_then(|items| all(self, items)).map(Value::vector),
                Err(single) => self.settle(single),
            },
        }
    }
}

pub fn truth(value: &Value) -> Result<bool, Diagnostic> {
    let hint = match value {
        Value::False | Value::True => return Ok(matches!(value, Value::True)),
        _ if value.is_number() => {
            "compare it, as in `n > 0`; if these rows have weights, put `table` before them"
        }
        _ if value.is_function() => "call it, with `(…)` after its name",
        _ => "compare it with `=`, or put `?` before it to ask whether it has anything in it",
    };
    Err(Diagnostic::error(format!("a test must be true or false, but this is {}", value.described()))
        .hint(hint))
}

pub fn item_text(item: &Value) -> String {
    let mut text = String::new();
    item.write_text(&mut text, 10_000);
    text
}
