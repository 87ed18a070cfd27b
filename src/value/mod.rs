//! What expressions evaluate to. Values never change, though dice and streams settle as they are used.

mod dice;
mod function;
mod range;
mod record;
mod set;
mod show;
mod stream;
mod vector;
mod walk;
mod words;

pub use dice::{DiceValue, Seed};
pub use function::{Binding, Closure, Deferred, Derived, Form, Options};
pub use range::Range;
pub use record::Record;
pub use set::{ByIdentity, Dictionary, Identity, Set};
pub use show::SHOWN_STREAM_ITEMS;
pub use stream::{Cursor, Link, Stream, Thunk};
pub use vector::{MAX_ITEMS, Vector, check_items, too_many_items};
pub use walk::Holder;

use crate::number::Number;
use crate::text::Text;
use dashu_ratio::RBig;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Nothing,
    /// Two variants, so that every payload is one word and a value moves in two registers.
    False,
    True,
    Int(i64),
    /// A fraction, or an integer too large for `Int`.
    Big(Rc<RBig>),
    Text(Rc<Text>),
    Dice(Rc<DiceValue>),
    Vector(Rc<Vector>),
    Stream(Rc<Stream>),
    Range(Rc<Range>),
    Set(Rc<Set>),
    Record(Rc<Record>),
    Dictionary(Rc<Dictionary>),
    /// A function or table.
    Closure(Rc<Closure>),
    /// A function made from others.
    Derived(Rc<Derived>),
    /// Only ever in a slot: a name whose line may not have run yet.
    Deferred(Rc<Deferred>),
}

const _: () = assert!(size_of::<Value>() <= 16);

impl Value {
    #[inline]
    pub fn text(text: impl AsRef<str> + Into<Box<str>>) -> Value {
        Value::Text(Text::new(text))
    }

    pub fn vector(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Vector(Vector::new(items))
    }

    pub fn count(count: usize) -> Value {
        Value::Int(count as i64)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text.as_str()) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        matches!(self, Value::False | Value::True).then_some(matches!(self, Value::True))
    }

    /// Takes out a machine integer, without the cost of asking whether there is anything to drop.
    #[inline(always)]
    pub fn into_int(self) -> Result<i64, Value> {
        let Value::Int(small) = self else { return Err(self) };
        std::mem::forget(self);
        Ok(small)
    }

    /// `drop`, with no call for a value that owns nothing.
    #[inline(always)]
    pub fn release(self) {
        #[inline(never)]
        fn drop_owner(value: Value) {
            match value {
                Value::Text(text) => drop(text),
                Value::Dice(dice) => drop(dice),
                other => drop(other),
            }
        }
        match self {
            Value::Nothing | Value::False | Value::True | Value::Int(_) => std::mem::forget(self),
            _ => drop_owner(self),
        }
    }

    /// The number, if it is one already. Dice give theirs only once rolled, and a text only if it is a modifier.
    pub fn known_number(&self) -> Option<Number> {
        match self {
            Value::Int(small) => Some(Number::Small(*small)),
            Value::Big(big) => Some(Number::Big(big.clone())),
            Value::Dice(dice) => dice.number(),
            Value::Text(text) => text.modifier(),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        match self {
            Value::Text(text) => text.modifier().is_some(),
            _ => matches!(self, Value::Int(_) | Value::Big(_) | Value::Dice(_)),
        }
    }

    /// Vectors, streams and ranges, which compare by their items.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Value::Vector(_) | Value::Stream(_) | Value::Range(_))
    }

    pub fn is_collection(&self) -> bool {
        self.is_sequence() || matches!(self, Value::Set(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Closure(_) | Value::Derived(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Value::Closure(closure) if closure.code.signature.is_table)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Value::Nothing | Value::Deferred(_) => "nothing",
            Value::False | Value::True => "boolean",
            Value::Int(_) | Value::Big(_) => "number",
            Value::Text(_) => "string",
            Value::Dice(_) => "dice",
            Value::Vector(_) => "vector",
            Value::Stream(_) => "stream",
            Value::Range(_) => "range",
            Value::Set(_) => "set",
            Value::Record(_) => "record",
            Value::Dictionary(_) => "dictionary",
            Value::Closure(_) if self.is_table() => "table",
            Value::Closure(_) | Value::Derived(_) => "function",
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        if truth { Value::True } else { Value::False }
    }
}

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Value {
        match number {
            Number::Small(small) => Value::Int(small),
            Number::Big(big) => Value::Big(big),
        }
    }
}
