//! Changes to trackers, and tests of the things that are gained and lost.

use super::printed::warned;
use super::scope::Lowerer;
use super::{Deed, Found};
use crate::code::{Change, How, Node, ONCE, Operand, Pair, Tracker};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Binary, Expr, Ident, Kind, Unary};

impl Lowerer<'_> {
    pub(super) fn change(&mut self, name: &Ident, how: How, value: &Expr, span: Span) -> Node {
        let value = Operand { node: self.rolled(value), span: value.span };
        let Some(local) = self.local(&name.name).filter(|_| matches!(how, How::Add | How::Take)) else {
            return match self.outer.tracker(name, how) {
                Ok(found) => self.change_of(found.expect("only `:=` makes a name"), name, how, value, span),
                Err(error) => {
                    self.unmade(&name.name, name.span).unwrap_or_else(|| self.fail(error.at(name.span)))
                }
            };
        };
        self.outer.note_local(name.span, self.locals[local].span);
        match self.use_local(local, name.span) {
            Node::Local(slot) if self.locals[local].is_made => {
                self.locals[local].source = None;
                let tracker = Tracker::Local(slot);
                Node::Change(Box::new(Change { tracker, name: name.name.clone(), how, value, span }))
            }
            _ => {
                let error = Diagnostic::error(format!("`{}` cannot be changed from here", name.name))
                    .at(name.span)
                    .related(self.locals[local].span, "it is made here");
                self.fail(error.hint("make it a property of the page, or a name at the top of the file"))
            }
        }
    }

    pub(super) fn change_of(
        &mut self,
        found: Found,
        name: &Ident,
        how: How,
        value: Operand,
        span: Span,
    ) -> Node {
        let tracker = Tracker::Global(found.id);
        self.keeps.leases.borrow_mut().extend(found.lease);
        let is_sure = self.depth == 0 && self.frames.len() == 1 && self.tables_open == 0;
        self.note(if how == How::Set { Deed::Sets { id: found.id, is_sure } } else { Deed::Steps(found.id) });
        Node::Change(Box::new(Change { tracker, name: name.name.clone(), how, value, span }))
    }

    /// A test, in which a name that stands alone may be a thing.
    pub(super) fn truth(&mut self, test: &Expr) -> Operand {
        let span = test.span;
        let node = self.nested(|lowerer| {
            let node = match &test.bare().kind {
                Kind::Unary(Unary::Not, inner) => Node::Unary(Unary::Not, Box::new(lowerer.truth(inner))),
                Kind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                    let (left, right) = (lowerer.truth(left), lowerer.truth(right));
                    Node::Binary(*operator, Box::new(Pair { left, right, span }))
                }
                Kind::Name(name) if let Some(thing) = lowerer.thing(name, test.bare().span) => thing,
                _ => lowerer.needed(test).node,
            };
            node.into()
        });
        Operand { node: node.finish(), span }
    }

    fn thing(&mut self, name: &str, span: Span) -> Option<Node> {
        let (found, doubt) = self.local(name).is_none().then(|| self.outer.tested(name, span))??;
        if let Some(unmade) = doubt.as_ref().and_then(|_| self.unmade(name, span)) {
            return Some(unmade);
        }
        let doubt = doubt.filter(|_| !name.starts_with(ONCE));
        self.faults.extend(doubt.clone().filter(|_| self.options.lint));
        Some(warned(doubt, self.use_global(found, span).node))
    }
}
