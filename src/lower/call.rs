//! Calls, and the places where the bare name of a table rolls it.

use super::Role;
use super::scope::{Lowerer, Resolved};
use crate::code::{Call, GlobalId, Name, Node, Partial, Signature};
use crate::diagnostic::Diagnostic;
use crate::library;
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, Kind};

impl Lowerer<'_> {
    /// An expression in a place where the bare name of a table rolls it.
    pub fn rolled(&mut self, expr: &Expr) -> Node {
        self.called_if(expr, |signature| signature.is_table)
    }

    /// The whole of an entry. A function cannot be shown, so one that needs no arguments is called too.
    pub fn shown(&mut self, expr: &Expr) -> Node {
        self.called_if(expr, |signature| {
            signature.is_table || (signature.required == 0 && !signature.takes_more)
        })
    }

    fn called_if(&mut self, expr: &Expr, is_called: fn(&Signature) -> bool) -> Node {
        let expr = expr.bare();
        let Kind::Name(name) = &expr.kind else { return self.expr(expr) };
        let found = self.name(name, expr.span, Role::Rolled);
        if !found.signature.as_deref().is_some_and(is_called) {
            return found.node;
        }
        match self.check_arguments(name, &found, Some(0), &[]) {
            Ok(()) => Node::call(found.node, [], expr.span),
            Err(error) => self.fail(error.at(expr.span)),
        }
    }

    /// An expression in a place where a heading stands for its table, and not for a roll on it.
    pub(super) fn unrolled_table(&mut self, expr: &Expr) -> Node {
        match &expr.bare().kind {
            Kind::Name(name) if self.as_meant(name).is_some() => {
                self.name(name, expr.bare().span, Role::Value).node
            }
            _ => self.expr(expr),
        }
    }

    /// A function that is handed over to be called on each item.
    pub(super) fn applied(&mut self, function: &Expr) -> Node {
        let Kind::Name(name) = &function.bare().kind else { return self.expr(function) };
        let fits = |signature: &Signature| !signature.parameters.is_empty() || signature.takes_more;
        self.name(name, function.bare().span, Role::Called(&fits)).node
    }

    pub fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Node {
        let span = span.or(self.setting.cell);
        let fits = |signature: &Signature| {
            let count = arguments.iter().filter(|argument| argument.option.is_none()).count();
            let mut options = arguments.iter().filter_map(|argument| argument.option.as_ref());
            signature.check_count("", count).is_ok()
                && options.all(|option| signature.check_option("", &option.name).is_ok())
        };
        let (name, found) = match &callee.bare().kind {
            Kind::Name(name) => (&**name, self.name(name, callee.span, Role::Called(&fits))),
            _ => ("", self.expr(callee).into()),
        };
        self.warn_if_thrown_away(&found, span);
        if let [Argument { option: None, value }] = arguments
            && !matches!(value.kind, Kind::Blank | Kind::Blanks)
            && let Some(node) = self.branch_call(&found, value, span)
        {
            return node;
        }
        self.call_to(name, found, arguments, span)
    }

    fn call_to(&mut self, name: &str, found: Resolved, arguments: &[Argument], span: Span) -> Node {
        let entry = found.global.and_then(GlobalId::library_entry);
        let (mut nodes, mut options, mut open): (Vec<Node>, Vec<(usize, Name)>, Vec<bool>) =
            Default::default();
        let last_positional = arguments.iter().rposition(|argument| argument.option.is_none());
        let mut open_ended = false;
        for (index, Argument { option, value }) in arguments.iter().enumerate() {
            match (option, &value.kind) {
                (Some(option), _) => {
                    if options.iter().any(|(_, earlier)| *earlier == option.name) {
                        self.fail(
                            Diagnostic::error(format!("the option `{}` is given twice", option.name))
                                .at(option.span)
                                .hint("remove one"),
                        );
                    }
                    options.push((nodes.len(), option.name.clone()));
                    nodes.push(self.expr(value));
                }
                (None, Kind::Blanks) if Some(index) == last_positional => open_ended = true,
                (None, Kind::Blank) => open.push(true),
                (None, _) => {
                    let is_printed = found.global.is_some_and(|id| self.outer.printed(id).is_some());
                    nodes.push(if is_printed {
                        self.needed(value).node
                    } else {
                        self.positional(entry, open.len(), value)
                    });
                    open.push(false);
                }
            }
        }
        if let Err(error) =
            self.check_arguments(name, &found, Some(open.len()).filter(|_| !open_ended), arguments)
        {
            return self.fail(error.at(span));
        }
        let call = Call { callee: found.node, arguments: nodes.into(), options: options.into(), span };
        match open_ended || open.contains(&true) {
            true => Node::Partial(Box::new(Partial { call, open: open.into(), open_ended })),
            false if self.is_reduction(entry, &call) => self.reduction(call, &arguments[0].value),
            false => Node::Call(Box::new(call)),
        }
    }

    fn check_arguments(
        &self,
        name: &str,
        found: &Resolved,
        count: Option<usize>,
        arguments: &[Argument],
    ) -> Result<(), Diagnostic> {
        let Some(signature) = &found.signature else { return Ok(()) };
        let mut options = arguments.iter().filter_map(|argument| argument.option.as_ref());
        let checked = options
            .try_for_each(|option| {
                signature.check_option(name, &option.name).map_err(|error| error.at(option.span))
            })
            .and_then(|()| count.map_or(Ok(()), |count| signature.check_count(name, count)));
        let Err(error) = checked else { return Ok(()) };
        if found.defined_at.is_none() {
            return Err(error);
        }
        let kind = if signature.is_table { "table" } else { "function" };
        let error = error.related(found.defined_at, format!("the {kind} is defined here"));
        Err(match library::find(None, name) {
            Some(hidden) => error.hint(format!(
                "the {kind} `{name}` hides the library's function; write `{}` for that",
                hidden.full_name()
            )),
            None => error,
        })
    }
}
