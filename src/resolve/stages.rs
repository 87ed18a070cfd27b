//! Seeing how a resolved expression makes its collection, so that the odds can take it an item at a time.

use super::library::Entry;
use super::{Origin, Program};
use crate::code::{Binary, Call, Node};

/// One step in making a collection.
pub enum Stage<'n> {
    /// `times(n, f)`, and its call.
    Times(&'n Call),
    /// Whether it filters, the function, and what it is applied to.
    Each { filters: bool, function: &'n Node, items: &'n Node },
}

impl Program {
    /// The library function that a node calls with no options.
    pub(super) fn library_callee<'n>(&self, node: &'n Node) -> Option<(&'static Entry, &'n Call)> {
        let Node::Call(call) = node else { return None };
        let Node::Global(id, _) = call.callee else { return None };
        match self.global(id).origin {
            Origin::Library(_, entry) if call.options.is_empty() => Some((entry, call)),
            _ => None,
        }
    }

    pub fn stage<'n>(&self, node: &'n Node) -> Option<Stage<'n>> {
        if let Node::Binary(operator @ (Binary::Map | Binary::Filter), pair) = node {
            let (function, items) = (&pair.left.node, &pair.right.node);
            return Some(Stage::Each { filters: *operator == Binary::Filter, function, items });
        }
        let (entry, call) = self.library_callee(node)?;
        match (entry.name, &*call.arguments) {
            ("times", [_, _]) => Some(Stage::Times(call)),
            ("map" | "filter", [function, items]) => {
                Some(Stage::Each { filters: entry.name == "filter", function, items })
            }
            _ => None,
        }
    }
}
