//! Keeps data that is as deep as the input from overflowing the native stack.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// More than any run of calls uses between two checks.
pub const RED_ZONE: usize = 256 << 10;
pub const SEGMENT: usize = 16 << 20;

/// Runs `work`, on a new stretch of stack if this one is nearly full.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    maybe_grow(RED_ZONE, SEGMENT, work)
}

#[cfg(not(target_os = "unknown"))]
mod host {
    pub use stacker::{grow, maybe_grow, remaining_stack};

    /// A gigabyte in all.
    pub const MOST_SEGMENTS: usize = 64;
    pub const LIMIT: &str = "the limit of 1 GiB of stack";
}

/// A browser's own stack can be neither grown nor measured. WebAssembly keeps part of each frame in its memory too, from a
/// fixed address down to zero, and that can be. If the browser's runs out first, the page gives the same message.
#[cfg(target_os = "unknown")]
mod host {
    pub const MOST_SEGMENTS: usize = 0;
    pub const LIMIT: &str = "a browser, though the tablescript program could go on";

    pub fn remaining_stack() -> Option<usize> {
        Some(super::position())
    }

    pub fn grow<T>(_: usize, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn maybe_grow<T>(_: usize, _: usize, work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub use host::*;

#[inline(always)]
pub fn position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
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
