//! Values as text. Showing rolls nothing and runs nothing: what is not yet known shows as it was written.

use super::{Link, Value};
use crate::diagnostic::excerpt;
use crate::stack;
use crate::syntax::is_word;
use std::fmt::Write;

pub const SHOWN_STREAM_ITEMS: usize = 100;

struct Writer<'a> {
    out: &'a mut String,
    /// Writing stops soon after the text passes this length.
    limit: usize,
}

impl Value {
    /// Appends a string as it is and anything else in source form, stopping soon after `limit` bytes.
    pub fn write_text(&self, out: &mut String, limit: usize) {
        match self {
            Value::Text(text) => out.push_str(text.as_str()),
            _ => self.write_source(out, limit),
        }
    }

    pub fn write_source(&self, out: &mut String, limit: usize) {
        Writer { out, limit }.source(self);
    }

    /// The source form, short enough for a message.
    pub fn brief(&self) -> String {
        if matches!(self, Value::Big(big) if crate::number::Number::Big(big.clone()).words() > 64) {
            return "(of many digits)".to_owned();
        }
        let mut out = String::new();
        self.write_source(&mut out, 250);
        excerpt(&out)
    }

    /// The kind and the value, for a message: "the string `"orc"`".
    pub fn described(&self) -> String {
        match self {
            Value::Nothing => "nothing, `()`".to_owned(),
            Value::Closure(closure) if closure.code.name.is_some() => {
                format!("the {} `{}`", self.kind(), closure.code.name())
            }
            Value::Closure(_) | Value::Derived(_) => "a function".to_owned(),
            _ => format!("the {} `{}`", self.kind(), self.brief()),
        }
    }
}

impl Writer<'_> {
    fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    fn source(&mut self, value: &Value) {
        if self.is_full() {
            return;
        }
        match value {
            Value::Nothing | Value::Deferred(_) => self.out.push_str("()"),
            Value::False | Value::True => self.display(matches!(value, Value::True)),
            Value::Int(_) | Value::Big(_) => {
                value.known_number().iter().for_each(|number| self.display(number))
            }
            Value::Dice(dice) => match dice.number() {
                Some(number) => self.display(number),
                None => self.display(&dice.dice),
            },
            Value::Text(text) => self.quoted(text.as_str()),
            Value::Range(range) => {
                self.display(format_args!("{}..", range.low));
                range.high.iter().for_each(|high| self.display(high));
            }
            Value::Closure(closure) if closure.code.name.is_some() => self.out.push_str(closure.code.name()),
            Value::Closure(_) | Value::Derived(_) => self.out.push_str("{…}"),
            Value::Vector(vector) => self.list(["<", ", ", ">"], vector.iter(), Writer::source),
            Value::Set(set) => self.list(["<|", " | ", "|>"], set.members.iter(), Writer::source),
            Value::Record(record) => self.list(["{", ", ", "}"], record.fields(), |writer, (key, value)| {
                if is_word(key) {
                    writer.out.push_str(key)
                } else {
                    writer.quoted(key)
                }
                writer.out.push_str(": ");
                writer.source(value);
            }),
            Value::Dictionary(dictionary) if dictionary.values.len() == 0 => {
                self.out.push_str("dictionary()")
            }
            Value::Dictionary(dictionary) => {
                self.list(["dictionary(< ", ", ", " >)"], dictionary.pairs(), |writer, (key, value)| {
                    writer.list(["<", ", ", ">"], [key, value].into_iter(), Writer::source)
                })
            }
            Value::Stream(stream) => {
                let mut shown: Vec<Option<Value>> = Vec::new();
                let mut cell = stream.clone();
                loop {
                    let next = match &*cell.link.borrow() {
                        Link::End => break,
                        Link::Item(item, rest) if shown.len() < SHOWN_STREAM_ITEMS => {
                            Some((item.clone(), rest.clone()))
                        }
                        _ => None,
                    };
                    shown.push(next.as_ref().map(|(item, _)| item.clone()));
                    let Some((_, rest)) = next else { break };
                    cell = rest;
                }
                self.list(["[", ", ", "]"], shown.iter(), |writer, item| match item {
                    Some(item) => writer.source(item),
                    None => writer.out.push_str("..."),
                });
            }
        }
    }

    fn display(&mut self, shown: impl std::fmt::Display) {
        // Writing to a String cannot fail.
        let _ = write!(self.out, "{shown}");
    }

    fn list<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl Iterator<Item = T>,
        show: impl Fn(&mut Self, T),
    ) {
        self.out.push_str(open);
        stack::with_room(|| {
            for (index, item) in items.enumerate() {
                if self.is_full() {
                    break;
                }
                self.out.push_str(if index == 0 { "" } else { between });
                show(self, item);
            }
        });
        self.out.push_str(close);
    }

    fn quoted(&mut self, text: &str) {
        self.out.push('"');
        for letter in text.chars() {
            match letter {
                _ if self.is_full() => break,
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                '\r' => self.out.push_str("\\r"),
                '"' | '\\' | '{' | '}' => self.out.extend(['\\', letter]),
                _ if letter.is_control() => self.display(format_args!("\\x{:02x}", u32::from(letter))),
                _ => self.out.push(letter),
            }
        }
        self.out.push('"');
    }
}
