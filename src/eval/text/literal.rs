//! A value as code that gives exactly that value, with no chance left in it.

use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::names::memory::Slot;
use crate::eval::{Machine, Memory, Outcome};
use crate::syntax::is_word;
use crate::value::{Cursor, Value};

const MOST_BYTES: usize = 1 << 20;

fn unstorable(why: &str) -> Diagnostic {
    Diagnostic::error(why).code(Code::Unstorable)
}

/// Is shown each number and dice with its place in the whole, such as `pack.2.damage`. It may give code to stand there.
type Visitor<'v> = &'v mut dyn FnMut(&str, &Value) -> Option<String>;

struct Literal<'v> {
    text: String,
    /// Each step starts with a dot.
    path: String,
    visit: Visitor<'v>,
}

impl Memory {
    /// Gives a global this value until it is defined again. Its slot is in neither list, so nothing else forgets it.
    pub fn pin(&mut self, id: GlobalId, value: Value) {
        self.forget_constants();
        self.volatile.retain(|&rolled| rolled != id);
        self.globals.resize(self.globals.len().max(id.0 + 1), Slot::Waiting);
        self.globals[id.0] = Slot::Constant(value);
    }
}

impl Machine<'_> {
    /// Dice are rolled, and streams worked out to their ends.
    pub fn literal(&mut self, value: &Value, visit: Visitor<'_>) -> Outcome<String> {
        let mut out = Literal { text: String::new(), path: String::new(), visit };
        self.write_literal(value, &mut out).map(|()| out.text)
    }

    fn write_part(&mut self, step: &str, value: &Value, out: &mut Literal<'_>) -> Outcome<()> {
        let length = out.path.len();
        out.path.push('.');
        for letter in step.chars() {
            match letter.is_alphanumeric() || "-_".contains(letter) {
                true => out.path.push(letter),
                false => out.path += &format!("+{:x}+", u32::from(letter)),
            }
        }
        self.with_room(|machine| machine.write_literal(value, out)).map(|()| out.path.truncate(length))
    }

    fn write_literal(&mut self, value: &Value, out: &mut Literal<'_>) -> Outcome<()> {
        self.step()?;
        match value {
            Value::Closure(_) | Value::Derived(_) => {
                return Err(unstorable(&format!("it holds {}", value.described())).into());
            }
            Value::Record(record) => {
                out.text.push('{');
                for (index, (key, value)) in record.fields().enumerate() {
                    out.text.push_str(if index == 0 { "" } else { ", " });
                    if is_word(key) {
                        out.text.push_str(key)
                    } else {
                        Value::text(key).write_source(&mut out.text, MOST_BYTES)
                    }
                    out.text.push_str(": ");
                    self.write_part(key, value, out)?;
                }
                out.text.push('}');
            }
            Value::Vector(vector) => {
                self.write_items(["<", ", ", ">"], Cursor::Vector(vector.clone(), 0), out)?
            }
            Value::Dictionary(dictionary) => {
                let pairs =
                    dictionary.pairs().map(|(key, value)| Value::vector([key.clone(), value.clone()]));
                out.text.push_str("core:dictionary(");
                self.with_room(|machine| machine.write_literal(&Value::vector(pairs), out))?;
                out.text.push(')');
            }
            Value::Set(set) => self.write_items(["<|", " | ", "|>"], Cursor::Set(set.clone(), 0), out)?,
            Value::Stream(stream) => {
                self.write_items(["[", ", ", "]"], Cursor::Stream(stream.clone()), out)?
            }
            _ => match matches!(value, Value::Int(_) | Value::Big(_) | Value::Dice(_))
                .then(|| (out.visit)(out.path.get(1..).unwrap_or(""), value))
                .flatten()
            {
                Some(code) => out.text += &code,
                None => self.settle(value.clone())?.write_source(&mut out.text, MOST_BYTES),
            },
        }
        match out.text.len() > MOST_BYTES {
            true => Err(unstorable("it is longer than the limit of 1 MiB").into()),
            false => Ok(()),
        }
    }

    fn write_items(
        &mut self,
        [open, between, close]: [&str; 3],
        items: Cursor,
        out: &mut Literal<'_>,
    ) -> Outcome<()> {
        if items.is_endless() {
            return Err(unstorable("it holds a stream that never ends").into());
        }
        out.text.push_str(open);
        let (mut count, mut last) = (0_usize, Value::Nothing);
        self.walk(items, |machine, item| {
            // `<<` would open a list of words.
            let is_nested = matches!(item, Value::Vector(_) | Value::Set(_)) && open == "<";
            count += 1;
            out.text.push_str(if count > 1 {
                between
            } else if is_nested {
                " "
            } else {
                ""
            });
            machine.write_part(&count.to_string(), &item, out).map(|()| last = item)
        })?;
        out.text.push_str(match last {
            // As the last item, it would be taken for the rest of the stream.
            Value::Stream(_) | Value::Range(_) if open == "[" => ", []",
            Value::Vector(_) | Value::Set(_) | Value::Range(_) if open != "[" => " ",
            _ => "",
        });
        out.text.push_str(close);
        Ok(())
    }
}
