//! The graph of references between values, for finding cycles that would leak.

use super::vector::Buffer;
use super::{Binding, Cursor, Link, Thunk, Value};
use std::rc::Rc;

/// A counted allocation that may refer to others.
#[derive(Clone)]
pub enum Holder {
    Value(Value),
    Buffer(Buffer),
}

fn counted<T: ?Sized>(shared: &Rc<T>) -> Option<(usize, usize)> {
    Some((Rc::as_ptr(shared).addr(), Rc::strong_count(shared)))
}

impl Value {
    /// The address and reference count of a value that can hold others.
    pub fn allocation(&self) -> Option<(usize, usize)> {
        match self {
            Value::Vector(shared) => counted(shared),
            Value::Stream(shared) => counted(shared),
            Value::Set(shared) => counted(shared),
            Value::Record(shared) => counted(shared),
            Value::Dictionary(shared) => counted(shared),
            Value::Closure(shared) => counted(shared),
            Value::Derived(shared) => counted(shared),
            Value::Deferred(shared) => counted(shared),
            _ => None,
        }
    }

    /// False only if a search of up to `budget` steps shows that this value cannot reach `buffer`.
    pub(super) fn may_hold(&self, buffer: &Buffer, mut budget: usize) -> bool {
        if self.allocation().is_none() {
            return false;
        }
        let mut waiting: Vec<Holder> = vec![Holder::Value(self.clone())];
        while let Some(holder) = waiting.pop() {
            if matches!(&holder, Holder::Buffer(found) if Rc::ptr_eq(found, buffer)) {
                return true;
            }
            let Some(left) = budget.checked_sub(holder.size()) else { return true };
            budget = left;
            holder.push_held(&mut waiting);
        }
        false
    }
}

impl Holder {
    pub fn allocation(&self) -> Option<(usize, usize)> {
        match self {
            Holder::Value(value) => value.allocation(),
            Holder::Buffer(buffer) => counted(buffer),
        }
    }

    /// What it costs to look through.
    pub fn size(&self) -> usize {
        1 + match self {
            Holder::Buffer(buffer) => buffer.len(),
            Holder::Value(_) => 0,
        }
    }

    /// Adds one entry for each reference that this allocation owns.
    pub fn push_held(&self, out: &mut Vec<Holder>) {
        let mut hold = |value: &Value| {
            if value.allocation().is_some() {
                out.push(Holder::Value(value.clone()));
            }
        };
        match self {
            Holder::Buffer(buffer) => buffer.iter().filter_map(|slot| slot.get()).for_each(hold),
            Holder::Value(Value::Vector(vector)) => {
                vector.halves().into_iter().flatten().for_each(|half| hold(&Value::Vector(half.clone())));
                out.extend(vector.buffer().cloned().map(Holder::Buffer))
            }
            Holder::Value(Value::Set(set)) => hold(&Value::Vector(set.members.clone())),
            Holder::Value(Value::Dictionary(dictionary)) => [&dictionary.keys.members, &dictionary.values]
                .map(|items| Value::Vector(items.clone()))
                .iter()
                .for_each(hold),
            Holder::Value(Value::Record(record)) => {
                let wide = record.wide.get().map(|wide| Value::Dictionary(wide.fields.clone()));
                record.values.iter().chain(&wide).for_each(hold)
            }
            Holder::Value(Value::Closure(closure)) => closure.captures.iter().for_each(hold),
            Holder::Value(Value::Derived(derived)) => derived.parts.iter().for_each(hold),
            Holder::Value(Value::Deferred(deferred)) => match &*deferred.binding.borrow() {
                Binding::Waiting(closure, _) => hold(&Value::Closure(closure.clone())),
                Binding::Ready(value) => hold(value),
                Binding::Running => {}
            },
            Holder::Value(Value::Stream(stream)) => match &*stream.link.borrow() {
                Link::Item(item, rest) => [item, &Value::Stream(rest.clone())].into_iter().for_each(hold),
                Link::Waiting(waiting) => held_by_thunk(&waiting.0).iter().for_each(hold),
                Link::End | Link::Running => {}
            },
            Holder::Value(_) => {}
        }
    }
}

fn held_by_thunk(thunk: &Thunk) -> Vec<Value> {
    let collection = |cursor: &Cursor| -> Value {
        match cursor {
            Cursor::Vector(vector, _) => Value::Vector(vector.clone()),
            Cursor::Set(set, _) => Value::Set(set.clone()),
            Cursor::Stream(stream) => Value::Stream(stream.clone()),
            Cursor::Counting { .. } => Value::Nothing,
        }
    };
    match thunk {
        Thunk::Code { closure, .. } => vec![Value::Closure(closure.clone())],
        Thunk::Items(items) => vec![collection(items)],
        Thunk::Map { function, items, .. } | Thunk::Filter { test: function, items, .. } => {
            vec![function.clone(), collection(items)]
        }
        Thunk::Zip(all) => all.iter().map(collection).collect(),
        Thunk::Join(items, rest) => vec![collection(items), Value::Stream(rest.clone())],
    }
}
