//! Streams: chains of cells, each worked out when first reached and then remembered.

use super::{Closure, SHOWN_STREAM_ITEMS, Seed, Set, Value, Vector};
use crate::number::Number;
use crate::source::Span;
use crate::stack;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Debug)]
pub struct Stream {
    pub link: RefCell<Link>,
}

#[derive(Clone, Debug, Default)]
pub enum Link {
    #[default]
    End,
    Item(Value, Rc<Stream>),
    Waiting(Box<(Thunk, Seed)>),
    /// Being worked out now. To need it again is to depend on itself.
    Running,
}

/// How to work out a cell.
#[derive(Clone, Debug)]
pub enum Thunk {
    /// The last item of `[…]` or the right side of `:::`. Any collection that it gives is the rest if `spread`.
    Code {
        closure: Rc<Closure>,
        spread: bool,
    },
    Items(Cursor),
    /// `walked` marks the operator `@`, which a statement walks to its end.
    Map {
        function: Value,
        items: Cursor,
        span: Span,
        walked: bool,
    },
    Filter {
        test: Value,
        items: Cursor,
        span: Span,
    },
    Zip(Vec<Cursor>),
    Join(Cursor, Rc<Stream>),
}

/// A position in any collection.
#[derive(Clone, Debug)]
pub enum Cursor {
    Vector(Rc<Vector>, usize),
    Set(Rc<Set>, usize),
    Counting { next: Number, last: Option<Number>, down: bool },
    Stream(Rc<Stream>),
}

impl Drop for Stream {
    fn drop(&mut self) {
        stack::drop_nested(self.link.take());
    }
}

impl Stream {
    pub fn new(link: Link) -> Rc<Stream> {
        Rc::new(Stream { link: RefCell::new(link) })
    }

    pub fn of(items: impl DoubleEndedIterator<Item = Value>, rest: Rc<Stream>) -> Rc<Stream> {
        items.rfold(rest, |rest, item| Stream::new(Link::Item(item, rest)))
    }
}

impl Cursor {
    pub fn over(collection: Value) -> Result<Cursor, Value> {
        Ok(match collection {
            Value::Vector(vector) => Cursor::Vector(vector, 0),
            Value::Set(set) => Cursor::Set(set, 0),
            Value::Stream(stream) => Cursor::Stream(stream),
            Value::Range(range) => {
                Cursor::Counting { next: range.low.clone(), last: range.high.clone(), down: false }
            }
            other => return Err(other),
        })
    }

    /// Whether it can be seen, without running anything, that the items never end.
    pub fn is_endless(&self) -> bool {
        self.is_endless_within(32)
    }

    fn is_endless_within(&self, levels: u32) -> bool {
        let mut stream = match self {
            Cursor::Counting { last, .. } => return last.is_none(),
            Cursor::Stream(stream) if levels > 0 => stream.clone(),
            _ => return false,
        };
        // Showing a stream works out this many items, and must not hide its end.
        for _ in 0..=SHOWN_STREAM_ITEMS {
            let rest = if let Link::Item(_, rest) = &*stream.link.borrow() { rest.clone() } else { break };
            stream = rest;
        }
        let endless = |cursor: &Cursor| -> bool { cursor.is_endless_within(levels - 1) };
        match &*stream.link.borrow() {
            Link::Waiting(waiting) => match &waiting.0 {
                Thunk::Items(items) | Thunk::Map { items, .. } | Thunk::Filter { items, .. } => {
                    endless(items)
                }
                Thunk::Join(items, rest) => [items, &Cursor::Stream(rest.clone())]
                    .iter()
                    .any(|part| part.is_endless_within(levels / 2)),
                Thunk::Zip(all) => all.iter().all(|items| items.is_endless_within(levels / 4)),
                Thunk::Code { .. } => false,
            },
            Link::Item(..) | Link::End | Link::Running => false,
        }
    }
}
