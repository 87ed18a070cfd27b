//! Walking any collection, and working out the cells of streams.

use super::names::journal::Undo;
use super::{Frame, Machine, Outcome};
use crate::code;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::value::{Cursor, Link, Range, Seed, Stream, Thunk, Value, check_items, too_many_items};
use std::rc::Rc;

pub fn endless() -> Diagnostic {
    Diagnostic::limit("this collection never ends, so it cannot be used whole")
        .hint("give the range an end, or use `take(s, 10)`")
}

/// What running a thunk gave.
enum Worked {
    Link(Link),
    /// The cell is the same as another.
    Same(Rc<Stream>),
}

impl Machine<'_> {
    pub fn lazy(&mut self, thunk: Thunk) -> Rc<Stream> {
        let waiting = Box::new((thunk, self.outside.seed_for_later()));
        if self.tape.is_some() {
            self.on_tape(|tape| tape.note_made((&raw const *waiting).addr(), "stream"));
        }
        Stream::new(Link::Waiting(waiting))
    }

    pub fn stream_of(&mut self, items: Cursor) -> Rc<Stream> {
        match items {
            Cursor::Stream(stream) => stream,
            _ => self.lazy(Thunk::Items(items)),
        }
    }

    #[inline(never)]
    pub(super) fn stream(&mut self, written: &code::Stream, frame: &Frame<'_>) -> Outcome<Value> {
        let items = self.values(&written.items, frame)?;
        let rest = match &written.last {
            Some((code, spread)) => {
                self.lazy(Thunk::Code { closure: self.closure(code, frame), spread: *spread })
            }
            None => Stream::new(Link::End),
        };
        Ok(Value::Stream(Stream::of(items.into_iter(), rest)))
    }

    /// The item at the cursor, which stays where it is.
    pub fn peek(&mut self, cursor: &Cursor) -> Outcome<Option<Value>> {
        self.step()?;
        Ok(match cursor {
            Cursor::Vector(vector, index) => vector.get(*index).cloned(),
            Cursor::Set(set, index) => set.members.get(*index).cloned(),
            Cursor::Counting { next, last, down } => last
                .as_ref()
                .is_none_or(|last| if *down { next >= last } else { next <= last })
                .then(|| next.clone().into()),
            Cursor::Stream(cell) => loop {
                match &*cell.link.borrow() {
                    Link::End => break None,
                    Link::Item(item, _) => break Some(item.clone()),
                    Link::Waiting(_) | Link::Running => {}
                }
                self.with_room(|machine| machine.work_out(cell))?;
            },
        })
    }

    #[inline]
    pub fn next(&mut self, cursor: &mut Cursor) -> Outcome<Option<Value>> {
        if let Cursor::Counting { next: Number::Small(next), last: Some(Number::Small(last)), down: false } =
            cursor
            && next < last
        {
            self.step()?;
            *next += 1;
            return Ok(Some(Value::Int(*next - 1)));
        }
        let item = self.peek(cursor)?;
        if item.is_some() {
            advance(cursor)?;
        }
        Ok(item)
    }

    /// Visits every item for a result. A stream that may never end is stopped at the limit for a collection.
    pub fn walk(
        &mut self,
        items: Cursor,
        mut visit: impl FnMut(&mut Machine, Value) -> Outcome<()>,
    ) -> Outcome<()> {
        let (is_stream, mut streamed) = (matches!(items, Cursor::Stream(_)), 0);
        self.walk_without_limit(items, |machine, item| {
            streamed += usize::from(is_stream);
            check_items(streamed)?;
            visit(machine, item)
        })
    }

    pub fn walk_without_limit(
        &mut self,
        mut items: Cursor,
        mut visit: impl FnMut(&mut Machine, Value) -> Outcome<()>,
    ) -> Outcome<()> {
        if items.is_endless() {
            return Err(endless().into());
        }
        while let Some(item) = self.next(&mut items)? {
            visit(self, item)?;
        }
        Ok(())
    }

    pub fn collect(&mut self, items: Cursor) -> Outcome<Vec<Value>> {
        let mut all: Vec<Value> = Vec::with_capacity(known_length(&items)?.unwrap_or(0));
        self.walk(items, |_, item| {
            all.push(item);
            Ok(())
        })?;
        Ok(all)
    }

    /// Lets go of a statement's value. A lazy `f @ s` is walked, or it would silently do nothing.
    #[inline]
    pub fn discard(&mut self, value: Value) -> Outcome<()> {
        let Value::Stream(stream) = value else { return Ok(()) };
        if matches!(&*stream.link.borrow(), Link::Waiting(waiting) if matches!(waiting.0, Thunk::Map { walked: true, .. }))
        {
            return self.walk_without_limit(Cursor::Stream(stream), |_, _| Ok(()));
        }
        Ok(())
    }

    fn work_out(&mut self, cell: &Rc<Stream>) -> Outcome<()> {
        let Link::Waiting(mut waiting) = cell.link.replace(Link::Running) else {
            let error = Diagnostic::error("this stream's next item depends on itself");
            return Err(error.hint("an item can be worked out only from those before it").into());
        };
        self.note_change(&waiting.1, || Undo::Stream(cell.clone(), Link::Waiting(waiting.clone())));
        // After an error the thunk is put back, so the stream can be tried again.
        let (link, outcome) = match self.run_to_link(&mut waiting) {
            Ok(link) => (link, Ok(())),
            Err(stop) => (Link::Waiting(waiting), Err(stop)),
        };
        cell.link.replace(link);
        outcome
    }

    fn run_to_link(&mut self, waiting: &mut Box<(Thunk, Seed)>) -> Outcome<Link> {
        loop {
            let (address, (thunk, seed)) = ((&raw const **waiting).addr(), &mut **waiting);
            let run = |machine: &mut Machine| {
                machine.with_seed(seed.clone(), |machine| machine.run_stream_thunk(thunk))
            };
            let other = match self.where_made(address, run)? {
                Worked::Link(link) => return Ok(link),
                Worked::Same(other) => other,
            };
            if Rc::strong_count(&other) > 1 {
                self.peek(&Cursor::Stream(other.clone()))?;
                return Ok(other.link.borrow().clone());
            }
            // Nothing else can see the other cell, so its work is taken over and no stack is used.
            match other.link.take() {
                Link::Waiting(next) => *waiting = next,
                link => return Ok(link),
            }
        }
    }

    /// Runs a thunk. It is changed only as far as it has safely got.
    fn run_stream_thunk(&mut self, thunk: &mut Thunk) -> Outcome<Worked> {
        let item = match thunk {
            Thunk::Code { closure, spread } => {
                let value = self.call_thunk(closure.clone())?;
                if !*spread && !matches!(value, Value::Stream(_) | Value::Range(_)) {
                    return Ok(Worked::Link(Link::Item(value, Stream::new(Link::End))));
                }
                let rest = super::operators::collections::items_of(value, "the rest of a stream must be")
                    .map_err(|stop| stop.at(closure.code.span))?;
                return Ok(Worked::Same(self.stream_of(rest)));
            }
            Thunk::Items(items) => self.next(items)?,
            Thunk::Join(items, rest) => match self.next_of_join(items, rest)? {
                // Given away whole if it is not shared, so that it can be taken over.
                None if Rc::strong_count(rest) == 1 => {
                    return Ok(Worked::Same(std::mem::replace(rest, Stream::new(Link::End))));
                }
                None => return Ok(Worked::Same(rest.clone())),
                item => item,
            },
            Thunk::Map { function, items, span, .. } => match self.peek(items)? {
                None => None,
                Some(item) => {
                    let mapped = self.call(function, [item]).map_err(|stop| stop.at(*span))?;
                    advance(items)?;
                    Some(mapped)
                }
            },
            Thunk::Filter { test, items, span } => loop {
                let Some(item) = self.peek(items)? else { break None };
                let wanted = self.call_test(test, item.clone()).map_err(|stop| stop.at(*span))?;
                advance(items)?;
                if wanted {
                    break Some(item);
                }
            },
            Thunk::Zip(all) => self.next_of_each(all)?,
        };
        Ok(Worked::Link(item.map_or(Link::End, |item| Link::Item(item, self.lazy(thunk.clone())))))
    }

    /// Turns `(a ::: b) ::: c` into `a ::: (b ::: c)` first, or each item would pass through every join.
    fn next_of_join(&mut self, items: &mut Cursor, rest: &mut Rc<Stream>) -> Outcome<Option<Value>> {
        while let Cursor::Stream(cell) = items
            && let Some(Link::Waiting(waiting)) = Rc::get_mut(cell).map(|cell| cell.link.get_mut())
            && let Thunk::Join(first, second) = &waiting.0
        {
            *rest = self.lazy(Thunk::Join(Cursor::Stream(second.clone()), rest.clone()));
            *items = first.clone();
        }
        self.next(items)
    }

    /// One item of a zip.
    pub(super) fn next_of_each(&mut self, all: &mut [Cursor]) -> Outcome<Option<Value>> {
        let mut items: Vec<Value> = Vec::with_capacity(all.len());
        for cursor in all.iter() {
            let Some(item) = self.peek(cursor)? else { return Ok(None) };
            items.push(item);
        }
        all.iter_mut().try_for_each(advance)?;
        Ok(Some(Value::vector(items)))
    }
}

/// Moves past the item that `peek` has just given.
fn advance(cursor: &mut Cursor) -> Result<(), Diagnostic> {
    match cursor {
        Cursor::Vector(_, index) | Cursor::Set(_, index) => *index += 1,
        Cursor::Counting { next, down, .. } => {
            *next = next.add(&Number::Small(if *down { -1 } else { 1 }))?
        }
        Cursor::Stream(cell) => {
            let rest = match &*cell.link.borrow() {
                Link::Item(_, rest) => rest.clone(),
                _ => return Ok(()),
            };
            *cell = rest;
        }
    }
    Ok(())
}

/// How many items are left, if that is known. Too many to spell out is an error at once.
pub fn known_length(items: &Cursor) -> Result<Option<usize>, Diagnostic> {
    Ok(match items {
        Cursor::Vector(vector, index) => Some(vector.len() - index),
        Cursor::Set(set, index) => Some(set.members.len() - index),
        Cursor::Counting { next, last: Some(last), down: false } => {
            let length = Range { low: next.clone(), high: Some(last.clone()) }.length()?;
            let length =
                length.and_then(|length| usize::try_from(length.small()?).ok()).ok_or_else(too_many_items)?;
            check_items(length)?;
            Some(length)
        }
        Cursor::Counting { .. } | Cursor::Stream(_) => None,
    })
}
