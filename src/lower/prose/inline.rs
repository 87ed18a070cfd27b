//! A printed table lowered where it is used: to see the names made there, or to be rolled on one of its branches.

use super::Setting;
use crate::code::{Body, Branch, GlobalId, Name, Node, Operand, Signature};
use crate::diagnostic::{Code, Diagnostic, excerpt, quoted_list};
use crate::lower::Possible;
use crate::lower::function::Header;
use crate::lower::scope::{Lowerer, Resolved};
use crate::printed::PrintedTable;
use crate::source::{Span, slug};
use crate::syntax::ast::Expr;
use std::rc::Rc;

const MOST_INLINED: usize = 20_000;
const DEEPEST: usize = 100;

impl Lowerer<'_> {
    /// The table afresh, if it or any that it rolls has a use for a name that a hole has made here, or if it holds choices.
    pub(in crate::lower) fn seeing_made_names(&mut self, id: GlobalId, span: Span) -> Option<Node> {
        let (name, table) = (self.has_made_names || self.book.is_some())
            .then(|| self.outer.printed(id))
            .flatten()
            .filter(|(_, table)| table.columns_apart().is_none())?;
        let wanted = self.outer.names_wanted(id);
        let is_made = |name: &Name| self.local(name).is_some_and(|local| self.locals[local].is_made);
        (wanted.iter().any(is_made) || self.has_ways_in(table.span)).then(|| {
            self.inlined(id, "##table", span, |lowerer, own| lowerer.printed(&name, &table, Some(own)))
        })
    }

    /// `Names(ancestry)`, where the table takes no arguments of its own.
    pub(in crate::lower) fn branch_call(
        &mut self,
        callee: &Resolved,
        key: &Expr,
        span: Span,
    ) -> Option<Node> {
        let id = callee
            .global
            .filter(|_| callee.signature.as_ref().is_some_and(|signature| signature.parameters.is_empty()))?;
        let (name, table) = self.outer.printed(id)?;
        let branches = Some(table.branches()).filter(|branches| !branches.is_empty())?;
        let subject = format!("`{}`", self.source(span).split('(').next().unwrap_or(&name));
        let argument = self.rolled(key);
        self.warn_of_missing_branch(&subject, &branches, key, &argument);
        let function = self.inlined(id, "##branches", span, |lowerer, own| {
            let signature =
                Signature { parameters: vec!["kind".into()], required: 1, ..Signature::default() };
            let header = Header {
                name: Some(name.clone()),
                span: table.span,
                signature: Some(Rc::new(signature)),
                own: Some(own),
            };
            Node::Closure(lowerer.in_function(header, |lowerer| {
                let key = Operand {
                    node: Node::Local(lowerer.declare("#kind".into(), Span::NONE).slot),
                    span: key.span,
                };
                let arm = |(label, table): &(String, Rc<PrintedTable>)| {
                    (label.as_str().into(), lowerer.roll_in_place(&name, table))
                };
                let arms = branches.iter().map(arm).collect();
                (Vec::new(), Body::Node(Node::Branch(Box::new(Branch { key, arms, subject }))))
            }))
        });
        Some(Node::call(function, [argument], span))
    }

    /// `function` is given the local by which it reaches itself. Its faults are told where it stands, not here.
    fn inlined(
        &mut self,
        id: GlobalId,
        purpose: &str,
        span: Span,
        function: impl FnOnce(&mut Self, usize) -> Node,
    ) -> Node {
        let name = format!("{purpose}{}", id.0);
        if let Some(own) = self.local(&name) {
            return self.use_local(own, span);
        }
        self.inlined_count += 1;
        if self.inlined_count > MOST_INLINED || self.inlined_depth >= DEEPEST {
            let error = Diagnostic::limit(format!(
                "made names are handed on to lists past the limit of {MOST_INLINED} times, or {DEEPEST} deep"
            ));
            return self
                .fail(error.at(span).hint("split the page, or let fewer lists use names from outside them"));
        }
        let (own, known) = (self.locals.len(), self.faults.len());
        self.declare(name.into(), Span::NONE);
        let setting = std::mem::replace(&mut self.setting, Setting { barrier: own, ..Setting::default() });
        let outer = (self.printed_signature.take(), self.tested_words.take());
        self.outer.enter_table(id);
        self.inlined_depth += 1;
        let node = crate::stack::with_room(|| function(self, own));
        self.inlined_depth -= 1;
        self.outer.leave_table();
        (self.setting, (self.printed_signature, self.tested_words)) = (setting, outer);
        let later = self.faults.split_off(known);
        self.faults.extend(later.into_iter().find(|fault| fault.code == Code::Limit));
        self.release(own);
        Node::Deep(Box::new(crate::code::Deep(node)))
    }

    fn warn_of_missing_branch(
        &mut self,
        subject: &str,
        branches: &[(String, Rc<PrintedTable>)],
        key: &Expr,
        node: &Node,
    ) {
        let Some(source) = self.source_of(key, node) else { return };
        let (labels, mut missing) =
            (branches.iter().map(|(label, _)| slug(label)).collect::<Vec<String>>(), None);
        self.outer.visit_results(source, &mut |possible| match possible {
            Possible::Text(text, span) if missing.is_none() && !labels.contains(&slug(text)) => {
                missing = Some((excerpt(text), span))
            }
            _ => {}
        });
        if let Some((text, row)) = missing {
            let message =
                format!("`{}` can be \"{text}\", which {subject} has nothing for", self.source(key.span));
            let hint = format!(
                "add `{text}` to {subject}, which has {}",
                quoted_list(branches.iter().map(|(label, _)| label))
            );
            self.faults.push(
                Diagnostic::warning(Code::Gap, message)
                    .at(key.span)
                    .related(row, "it comes from here")
                    .hint(hint),
            );
        }
    }
}
