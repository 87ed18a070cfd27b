//! Vectors: windows on a shared buffer whose slots are each written once.
//!
//! A tail is a smaller window. Adding an item fills the free slot beside the window if no other
//! vector has claimed it, so building a vector one item at a time takes linear time.

use super::Value;
use crate::diagnostic::Diagnostic;
use crate::stack;
use std::cell::OnceCell;
use std::rc::Rc;

pub const MAX_ITEMS: usize = 20_000_000;

pub fn too_many_items() -> Diagnostic {
    Diagnostic::limit("this collection would pass the limit of 20 million items")
}

pub fn check_items(count: usize) -> Result<(), Diagnostic> {
    if count > MAX_ITEMS { Err(too_many_items()) } else { Ok(()) }
}

pub(super) type Buffer = Rc<[OnceCell<Value>]>;

#[derive(Debug)]
pub struct Vector {
    /// `None` only while dropping.
    buffer: Option<Buffer>,
    start: usize,
    end: usize,
}

impl Drop for Vector {
    fn drop(&mut self) {
        stack::drop_nested(self.buffer.take());
    }
}

impl std::ops::Index<usize> for Vector {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.get(index).expect("the index is within the vector")
    }
}

impl Vector {
    pub fn new(items: impl IntoIterator<Item = Value>) -> Rc<Vector> {
        let buffer: Buffer = items.into_iter().map(OnceCell::from).collect();
        Rc::new(Vector { start: 0, end: buffer.len(), buffer: Some(buffer) })
    }

    pub(super) fn buffer(&self) -> Option<&Buffer> {
        self.buffer.as_ref()
    }

    fn slots(&self) -> &[OnceCell<Value>] {
        self.buffer.as_deref().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    pub fn get(&self, index: usize) -> Option<&Value> {
        self.slots()[self.start..self.end].get(index)?.get()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator {
        self.slots()[self.start..self.end]
            .iter()
            .map(|slot| slot.get().expect("a window holds only filled slots"))
    }

    fn window(&self, start: usize, end: usize) -> Rc<Vector> {
        Rc::new(Vector { buffer: self.buffer.clone(), start, end })
    }

    pub fn skip(&self, count: usize) -> Rc<Vector> {
        self.window(self.start + count.min(self.len()), self.end)
    }

    pub fn append(&self, item: Value) -> Result<Rc<Vector>, Diagnostic> {
        check_items(self.len() + 1)?;
        Ok(match self.claim(Some(self.end), item) {
            Ok(()) => self.window(self.start, self.end + 1),
            Err(item) => self.regrow(None, Some(item)),
        })
    }

    pub fn prepend(&self, item: Value) -> Result<Rc<Vector>, Diagnostic> {
        check_items(self.len() + 1)?;
        Ok(match self.claim(self.start.checked_sub(1), item) {
            Ok(()) => self.window(self.start - 1, self.end),
            Err(item) => self.regrow(Some(item), None),
        })
    }

    fn claim(&self, slot: Option<usize>, item: Value) -> Result<(), Value> {
        match (slot.and_then(|slot| self.slots().get(slot)), self.buffer()) {
            // An item that leads back to this buffer would keep it alive for ever.
            (Some(slot), Some(buffer)) if slot.get().is_none() && !item.may_hold(buffer, self.len()) => {
                slot.set(item)
            }
            _ => Err(item),
        }
    }

    /// Copies into a buffer with room at the end that is growing, and at the other if it had any.
    fn regrow(&self, first: Option<Value>, last: Option<Value>) -> Rc<Vector> {
        let is_free =
            |slot: Option<&OnceCell<Value>>| -> bool { slot.is_some_and(|slot| slot.get().is_none()) };
        let room = |wanted: bool| -> usize { if wanted { self.len() / 2 } else { 0 } };
        let before = room(first.is_some() || is_free(self.slots().first()));
        let after = room(last.is_some() || is_free(self.slots().last()));
        let free = |count: usize| std::iter::repeat_with(OnceCell::new).take(count);
        let items = first.into_iter().chain(self.iter().cloned()).chain(last).map(OnceCell::from);
        let buffer: Buffer = free(before).chain(items).chain(free(after)).collect();
        Rc::new(Vector { buffer: Some(buffer), start: before, end: before + self.len() + 1 })
    }
}
