//! Sets and dictionaries: making them, and changing one key of those or of a record or vector.

use super::collections::items_of;
use crate::code::Node;
use crate::diagnostic::Diagnostic;
use crate::eval::{Frame, Machine, Outcome};
use crate::source::Span;
use crate::value::{ByIdentity, Dictionary, Identity, Set, Value, check_items};
use std::rc::Rc;

pub fn missing_key(dictionary: &Dictionary, key: &Value) -> Diagnostic {
    let error = Diagnostic::error(format!("this dictionary has no key `{}`", key.brief()));
    let error =
        error.note(format!("its keys are `{}`", Value::Vector(dictionary.keys.members.clone()).brief()));
    let error = error.hint("`has?(d, key)` asks first, and `get(d, key, default)` allows a miss");
    error.did_you_mean(
        key.as_str().unwrap_or_default(),
        dictionary.keys.members.iter().filter_map(Value::as_str),
    )
}

impl Machine<'_> {
    /// A value as a member or key, with nothing left to settle.
    pub fn key(&mut self, value: Value) -> Outcome<(Identity, Value)> {
        let key = self.freeze(value, false)?;
        Ok((self.identity(&key)?, key))
    }

    pub fn set_of(&mut self, items: impl IntoIterator<Item = Value>) -> Outcome<Value> {
        let mut members = ByIdentity::default();
        for item in items {
            let (identity, member) = self.key(item)?;
            members.entry(identity).or_insert(member);
            check_items(members.len())?;
        }
        Ok(Value::Set(Rc::new(Set::new(members))))
    }

    #[inline(never)]
    pub fn set(&mut self, items: &[Node], span: Span, frame: &Frame<'_>) -> Outcome<Value> {
        let items = self.values(items, frame)?;
        self.set_of(items).map_err(|stop| stop.at(span))
    }

    /// The smaller goes into the larger.
    pub fn unite(&mut self, left: &Set, right: &Set) -> Outcome<Value> {
        self.spend(4 * left.len().min(right.len()) as u64)?;
        let is_left_larger = left.len() >= right.len();
        let mut united = if is_left_larger { left } else { right }.clone();
        match is_left_larger {
            true => right.entries().try_for_each(|(identity, member)| united.push(identity, member))?,
            false => {
                left.entries().rev().try_for_each(|(identity, member)| united.push_front(identity, member))?
            }
        }
        Ok(Value::Set(Rc::new(united)))
    }

    /// The set less its first `count` members.
    pub(super) fn skip_members(&mut self, set: &Set, count: usize) -> Outcome<Value> {
        if count > set.len() / 16 {
            self.spend(set.len() as u64)?;
            return Ok(set.keeping(|index, _| index >= count));
        }
        let mut rest = set.clone();
        for member in set.members.iter().take(count) {
            rest.remove(&self.identity(member)?);
        }
        Ok(Value::Set(Rc::new(rest)))
    }

    /// `subject` with `value` at `key`, or with no `value`, without that key. `name` is the function that asks.
    pub fn put(&mut self, subject: Value, key: Value, value: Option<Value>, name: &str) -> Outcome<Value> {
        self.spend(8)?;
        let mut vector = match subject {
            Value::Dictionary(mut dictionary) => {
                let (identity, key) = self.key(key)?;
                match value {
                    Some(value) => Rc::make_mut(&mut dictionary).put(identity, key, value)?,
                    None if Rc::make_mut(&mut dictionary).remove(&identity) => {}
                    None => return Err(missing_key(&dictionary, &key).into()),
                }
                return Ok(Value::Dictionary(dictionary));
            }
            Value::Record(record) => {
                let key = self.field_name(&key)?;
                return Ok(value
                    .map_or_else(|| record.remove(key.as_str()), |value| record.put(key.as_str(), value))?);
            }
            Value::Vector(vector) => vector,
            Value::Range(_) | Value::Stream(_) => {
                crate::value::Vector::new(self.collect(items_of(subject, name)?)?)
            }
            _ => {
                let message = format!(
                    "`{name}` needs a dictionary, a record or a vector, but is given {}",
                    subject.described()
                );
                return Err(Diagnostic::error(message)
                    .hint(match subject {
                        Value::Text(_) => {
                            "`vector(s)` gives its characters, and `string-join(\"\", v)` joins them again"
                        }
                        Value::Set(_) => "`s <:: x` adds to a set, and `without(s, x)` takes from one",
                        _ => "the thing to change comes first, and then the key or position",
                    })
                    .into());
            }
        };
        let position = self.position(&key)?.small().and_then(|position| usize::try_from(position).ok());
        let Some(position) = position.filter(|position| (1..=vector.len()).contains(position)) else {
            let error = Diagnostic::error(format!(
                "there is no item {} in this vector, whose length is {}",
                key.brief(),
                vector.len()
            ));
            return Err(error.hint("positions start at 1, and `v <:: x` adds an item at the end").into());
        };
        match value {
            Some(value) => vector.replace(position - 1, value),
            None => vector = vector.splice(position - 1, 1, None),
        }
        Ok(Value::Vector(vector))
    }
}
