//! Values as bytes that tell all that a reused call could see of them, without rolling anything.

use crate::eval::operators::compare::{write_bytes, write_number};
use crate::value::{Binding, DiceValue, Link, Value};
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

const MOST_BYTES: usize = 1 << 20;
const DEEPEST: usize = 64;
const MOST_SHARED: usize = 2_000;

/// Each method gives `None` for a value with a state that cannot be written down, or one too large to be worth it.
#[derive(Default)]
pub struct Snapshot {
    pub bytes: Vec<u8>,
    /// The dice that are yet to be rolled, in order of first sight.
    pub unrolled: Vec<Rc<DiceValue>>,
    pub has_dice: bool,
    /// It holds a stream, or a function with captures.
    pub has_cells: bool,
    names: Vec<usize>,
    forms_matter: bool,
}

/// Lets a derived `Hash` write a value's whole structure.
impl Hasher for Snapshot {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        0
    }
}

impl Snapshot {
    pub fn new(forms_matter: bool) -> Snapshot {
        Snapshot { bytes: Vec::with_capacity(512), forms_matter, ..Snapshot::default() }
    }

    pub fn mark(&mut self, tag: u8, number: usize) {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(&(number as u32).to_le_bytes());
    }

    pub fn add(&mut self, value: &Value) -> Option<()> {
        self.add_at(value, 0)
    }

    fn add_all<'v>(
        &mut self,
        tag: u8,
        mut values: impl ExactSizeIterator<Item = &'v Value>,
        depth: usize,
    ) -> Option<()> {
        self.mark(tag, values.len());
        values.try_for_each(|value| self.add_at(value, depth + 1))
    }

    fn add_at(&mut self, value: &Value, depth: usize) -> Option<()> {
        if depth > DEEPEST
            || self.bytes.len() > MOST_BYTES
            || self.unrolled.len() + self.names.len() > MOST_SHARED
        {
            return None;
        }
        match value {
            Value::Nothing => self.bytes.push(b'N'),
            Value::False => self.bytes.push(b'F'),
            Value::True => self.bytes.push(b'T'),
            Value::Int(_) | Value::Big(_) => write_number(&value.known_number()?, &mut self.bytes),
            Value::Text(text) if text.bytes() > MOST_BYTES => return None,
            Value::Text(text) => {
                write_bytes(b'"', text.as_str().as_bytes(), &mut self.bytes);
                text.fields().map_or(Some(()), |fields| self.add_all(b'#', [fields].into_iter(), depth))?
            }
            Value::Range(range) => {
                self.mark(b'.', usize::from(range.high.is_some()));
                [&range.low]
                    .into_iter()
                    .chain(&range.high)
                    .for_each(|end| write_number(end, &mut self.bytes));
            }
            Value::Dice(dice) => self.add_dice(dice)?,
            Value::Vector(vector) => self.add_all(b'<', vector.iter(), depth)?,
            Value::Set(set) => self.add_all(b'|', set.members.iter(), depth)?,
            Value::Dictionary(dictionary) => {
                self.add_all(b'D', dictionary.keys.members.iter(), depth)?;
                self.add_all(b'<', dictionary.values.iter(), depth)?;
            }
            Value::Record(record) => {
                record.keys().for_each(|key| write_bytes(b':', key.as_bytes(), &mut self.bytes));
                self.add_all(b'{', record.values(), depth)?;
            }
            Value::Closure(closure) => {
                self.has_cells |= !closure.captures.is_empty();
                self.mark(b'f', closure.code.id);
                self.add_all(b'(', closure.captures.iter(), depth)?;
            }
            Value::Derived(derived) => {
                self.has_cells = true;
                self.bytes.push(b'g');
                derived.form.hash(self);
                self.add_all(b'(', derived.parts.iter(), depth)?;
            }
            Value::Stream(stream) => {
                self.has_cells = true;
                match &*stream.link.borrow() {
                    Link::End => self.bytes.push(b']'),
                    Link::Item(item, rest) => {
                        self.add_all(b'[', [item, &Value::Stream(rest.clone())].into_iter(), depth)?
                    }
                    Link::Waiting(_) | Link::Running => return None,
                }
            }
            Value::Deferred(cell) => {
                let Binding::Ready(inner) = &*cell.binding.borrow() else { return None };
                let address = Rc::as_ptr(cell).addr();
                let seen = self.names.iter().position(|&name| name == address);
                self.mark(b'n', seen.unwrap_or(self.names.len()));
                if seen.is_none() {
                    self.names.push(address);
                    self.add_at(inner, depth + 1)?;
                }
            }
        }
        Some(())
    }

    fn add_dice(&mut self, dice: &Rc<DiceValue>) -> Option<()> {
        self.has_dice = true;
        match dice.number() {
            Some(number) => {
                // Whether dice are bare decides a table's end rows, so it shows even when the rest does not.
                self.bytes.push(if dice.dice.is_bare() { b'R' } else { b'r' });
                write_number(&number, &mut self.bytes);
                if !self.forms_matter {
                    return Some(());
                }
            }
            None if dice.seed.is_some() => return None,
            None => {
                let seen = self.unrolled.iter().position(|other| Rc::ptr_eq(other, dice));
                self.mark(b'd', seen.unwrap_or(self.unrolled.len()));
                self.unrolled.extend(seen.is_none().then(|| dice.clone()));
            }
        }
        dice.dice.hash(self);
        Some(())
    }
}

/// Bytes that are the same only for values that nothing can tell apart. There are none if it has anything left to roll.
pub fn state_of(value: &Value) -> Option<Vec<u8>> {
    let mut snapshot = Snapshot::new(true);
    snapshot.add(value).filter(|()| snapshot.unrolled.is_empty()).map(|()| snapshot.bytes)
}

/// A value with dice of its own, for one that has no cells. Dice that were shared within it stay shared.
pub fn copy(value: &Value, epoch: u64, copies: &mut Vec<(Rc<DiceValue>, Value)>) -> Value {
    match value {
        Value::Dice(dice) => {
            copies.iter().find(|(old, _)| Rc::ptr_eq(old, dice)).map(|(_, new)| new.clone()).unwrap_or_else(
                || {
                    let new = DiceValue {
                        dice: dice.dice.clone(),
                        rolled: RefCell::new(dice.number()),
                        seed: None,
                        span: dice.span,
                        epoch,
                    };
                    let new = Value::Dice(Rc::new(new));
                    copies.extend(dice.number().is_none().then(|| (dice.clone(), new.clone())));
                    new
                },
            )
        }
        Value::Vector(vector) => Value::vector(vector.iter().map(|item| copy(item, epoch, copies))),
        Value::Record(record) => {
            record.with_values(record.values().map(|field| copy(field, epoch, copies)).collect())
        }
        Value::Dictionary(dictionary) => {
            dictionary.with_values(dictionary.values.iter().map(|value| copy(value, epoch, copies)))
        }
        other => other.clone(),
    }
}
