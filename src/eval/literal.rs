//! A value as code that gives exactly that value, with no chance left in it.

use super::{Machine, Outcome};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::is_word;
use crate::value::{Cursor, Value};

const MOST_BYTES: usize = 1 << 20;

fn unstorable(why: &str) -> Diagnostic {
    Diagnostic::error(why).code(Code::Unstorable)
}

impl Machine<'_> {
    /// Dice are rolled, and streams worked out to their ends.
    pub fn literal(&mut self, value: &Value) -> Outcome<String> {
        let mut out = String::new();
        self.write_literal(value, &mut out).map(|()| out)
    }

    fn write_literal(&mut self, value: &Value, out: &mut String) -> Outcome<()> {
        self.step()?;
        match value {
            Value::Closure(_) | Value::Derived(_) => {
                return Err(unstorable(&format!("it holds {}", value.described())).into());
            }
            Value::Record(record) => {
                out.push('{');
                for (index, (key, value)) in record.fields().enumerate() {
                    out.push_str(if index == 0 { "" } else { ", " });
                    if is_word(key) {
                        out.push_str(key)
                    } else {
                        Value::text(key).write_source(out, MOST_BYTES)
                    }
                    out.push_str(": ");
                    self.with_room(|machine| machine.write_literal(value, out))?;
                }
                out.push('}');
            }
            Value::Vector(vector) => {
                self.write_items(["<", ", ", ">"], Cursor::Vector(vector.clone(), 0), out)?
            }
            Value::Dictionary(dictionary) => {
                let pairs =
                    dictionary.pairs().map(|(key, value)| Value::vector([key.clone(), value.clone()]));
                out.push_str("core:dictionary(");
                self.with_room(|machine| machine.write_literal(&Value::vector(pairs), out))?;
                out.push(')');
            }
            Value::Set(set) => self.write_items(["<|", " | ", "|>"], Cursor::Set(set.clone(), 0), out)?,
            Value::Stream(stream) => {
                self.write_items(["[", ", ", "]"], Cursor::Stream(stream.clone()), out)?
            }
            _ => self.settle(value.clone())?.write_source(out, MOST_BYTES),
        }
        match out.len() > MOST_BYTES {
            true => Err(unstorable("it is longer than the limit of 1 MiB").into()),
            false => Ok(()),
        }
    }

    fn write_items(
        &mut self,
        [open, between, close]: [&str; 3],
        items: Cursor,
        out: &mut String,
    ) -> Outcome<()> {
        if items.is_endless() {
            return Err(unstorable("it holds a stream that never ends").into());
        }
        out.push_str(open);
        let (mut is_first, mut last) = (true, Value::Nothing);
        self.walk(items, |machine, item| {
            // `<<` would open a list of words.
            let is_nested = matches!(item, Value::Vector(_) | Value::Set(_)) && open == "<";
            out.push_str(if !std::mem::take(&mut is_first) {
                between
            } else if is_nested {
                " "
            } else {
                ""
            });
            machine.with_room(|machine| machine.write_literal(&item, out)).map(|()| last = item)
        })?;
        out.push_str(match last {
            // As the last item, it would be taken for the rest of the stream.
            Value::Stream(_) | Value::Range(_) if open == "[" => ", []",
            Value::Vector(_) | Value::Set(_) | Value::Range(_) if open != "[" => " ",
            _ => "",
        });
        out.push_str(close);
        Ok(())
    }
}
