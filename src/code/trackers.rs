//! Code that changes what a name means, or offers a way on in a book. Both give an empty text.

use super::{Function, GlobalId, How, Name, Node, Operand};
use crate::source::Span;
use std::rc::Rc;

/// The names of the things that record a `{once}` start so.
pub const ONCE: &str = "once-in-";

#[derive(Clone, Copy, Debug)]
pub enum Tracker {
    Global(GlobalId),
    /// A name that a hole has made, by its slot.
    Local(usize),
}

#[derive(Debug)]
pub struct Change {
    pub tracker: Tracker,
    pub name: Name,
    pub how: How,
    pub value: Operand,
    pub span: Span,
}

#[derive(Debug)]
pub struct Offer {
    /// Its position among the book's links.
    pub way: usize,
    pub label: Node,
}

/// A `{when …}`.
#[derive(Debug)]
pub struct Watch {
    pub section: usize,
    pub test: Rc<Function>,
    /// The trackers that the test can read.
    pub reads: Vec<GlobalId>,
    /// Play cannot go on while the test holds, so it need not have been false before.
    pub ends_play: bool,
}
