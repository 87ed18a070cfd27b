//! Keeps data that is as deep as the input from overflowing the native stack.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// More than any run of calls uses between two checks.
pub const RED_ZONE: usize = 256 << 10;
pub const SEGMENT: usize = 16 << 20;

/// Runs `work`, on a new stretch of stack if this one is nearly full.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, work)
}

thread_local! {
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static ANY_PUT_OFF: Cell<bool> = const { Cell::new(false) };
    static PUT_OFF: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Drops a container's contents. Past a few levels they wait for the outermost drop's loop.
#[inline]
pub fn drop_nested<T: 'static>(contents: T) {
    const DEEPEST: u32 = 24;
    let depth = DROP_DEPTH.get();
    if depth >= DEEPEST {
        return put_off(Box::new(contents));
    }
    DROP_DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && ANY_PUT_OFF.get() {
        drop_put_off();
    }
    DROP_DEPTH.set(depth);
}

#[cold]
fn put_off(contents: Box<dyn Any>) {
    ANY_PUT_OFF.set(true);
    // While the thread ends the list is gone, and the contents drop here instead.
    let _ = PUT_OFF.try_with(|list| list.borrow_mut().push(contents));
}

#[cold]
fn drop_put_off() {
    while let Ok(Some(contents)) = PUT_OFF.try_with(|list| list.borrow_mut().pop()) {
        drop(contents);
    }
    ANY_PUT_OFF.set(false);
}
