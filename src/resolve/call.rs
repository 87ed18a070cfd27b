//! Calls, and the places where the bare name of a table rolls it.

use super::library::{self, Entry};
use super::scope::{Resolved, Resolver};
use super::{Origin, Program};
use crate::code::{self, Binary, Call, DiceInput, GlobalId, Name, Node, Operand, Partial, Signature, Unary};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, Kind};

fn rolls_bare_tables(entry: &Entry) -> bool {
    entry.namespace == "strings" || (entry.namespace == "cli" && matches!(entry.name, "print" | "write"))
}

/// The position of the argument that a library function rolls afresh, or reads as dice.
fn repeated_argument(entry: &Entry) -> Option<usize> {
    match (entry.namespace, entry.name) {
        ("dice", _) | ("tables", "distribution") => Some(0),
        ("streams", "times") => Some(1),
        _ => None,
    }
}

/// One step in making a collection.
pub enum Stage<'n> {
    /// `times(n, f)`, and its call.
    Times(&'n Call),
    /// Whether it filters, the function, and what it is applied to.
    Each { filters: bool, function: &'n Node, items: &'n Node },
}

impl Program {
    /// The library function that a node calls with no options.
    fn library_callee<'n>(&self, node: &'n Node) -> Option<(&'static Entry, &'n Call)> {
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

impl Resolver<'_> {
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
        let found = self.name(name, expr.span);
        if !found.signature.as_deref().is_some_and(is_called) {
            return found.node;
        }
        match self.check_arguments(name, &found, Some(0), &[]) {
            Ok(()) => Node::Call(Box::new(Call {
                callee: found.node,
                arguments: [].into(),
                options: [].into(),
                span: expr.span,
            })),
            Err(error) => self.fail(error.at(expr.span)),
        }
    }

    pub fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Node {
        let (name, found) = match &callee.bare().kind {
            Kind::Name(name) => (&**name, self.name(name, callee.span)),
            _ => ("", Resolved { node: self.expr(callee), signature: None, global: None }),
        };
        self.call_to(name, found, arguments, span)
    }

    fn library_entry(&self, global: Option<GlobalId>) -> Option<&'static Entry> {
        match self.program.global(global?).origin {
            Origin::Library(_, entry) => Some(entry),
            _ => None,
        }
    }

    /// Whether a call is one like `sum(times(n, f))` or `max(f @ s)`.
    fn is_reduction(&self, entry: Option<&Entry>, call: &Call) -> bool {
        let reduces = entry.is_some_and(|entry| {
            !entry.needs_prefix() && matches!(entry.name, "sum" | "product" | "min" | "max" | "length")
        });
        reduces
            && call.options.is_empty()
            && matches!(&*call.arguments, [items] if self.program.stage(items).is_some())
    }

    fn call_to(&mut self, name: &str, found: Resolved, arguments: &[Argument], span: Span) -> Node {
        let entry = self.library_entry(found.global);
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
                    nodes.push(self.positional(entry, open.len(), value));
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
            false if self.is_reduction(entry, &call) => Node::Reduction(Box::new(call)),
            false => Node::Call(Box::new(call)),
        }
    }

    fn positional(&mut self, entry: Option<&'static Entry>, position: usize, value: &Expr) -> Node {
        let Some(entry) = entry else { return self.expr(value) };
        if let ("random", Kind::Number(count), true) = (entry.name, &value.kind, self.program.lint) {
            let warning = Diagnostic::warning(
                "random-from-zero",
                format!("`random({count})` can give 0, and never gives {count}"),
            );
            self.program.problems.push(
                warning
                    .at(value.span)
                    .hint(format!("write `d{count}` for 1 to {count}, or `z{count}` to start at 0")),
            );
        }
        if rolls_bare_tables(entry) {
            return self.rolled(value);
        }
        let repeated =
            (repeated_argument(entry) == Some(position)).then_some((value.bare().span, entry.name));
        let node = self.lower(value, repeated).finish();
        if let (Node::Dice(dice), true) =
            (&node, self.program.lint && repeated.is_some() && entry.name != "roll")
        {
            self.warn_of_frozen_chance(dice, entry);
        }
        let asks_about_dice =
            entry.needs_prefix() && matches!(entry.name, "min" | "max" | "mean" | "notation");
        match asks_about_dice && self.gives_plain_number(&node) {
            true => Node::Unrolled(Box::new(Operand { node, span: value.span })),
            false => node,
        }
    }

    /// Dice keep their other parts by value, so in `times(5, (d4)d6)` the d4 is rolled only once.
    fn warn_of_frozen_chance(&mut self, dice: &code::Dice, function: &Entry) {
        let parts = dice.inputs.iter().flat_map(|input| match input {
            DiceInput::Number(operand) => [Some(operand), None],
            DiceInput::Computed { count, sides, .. } => [Some(count), sides.as_ref()],
        });
        let draws = |part: &&Operand| match self.program.library_callee(&part.node) {
            Some((entry, _)) => matches!(entry.name, "pick" | "random" | "chance" | "roll"),
            None => matches!(part.node, Node::Dice(_) | Node::Roll(_)),
        };
        if let Some(part) =
            parts.flatten().find(draws).filter(|_| !matches!(function.name, "pool" | "notation"))
        {
            let message =
                format!("this is rolled only once, and `{}` then treats it as fixed", function.usual_name());
            let hint = format!(
                "`times` and `distribution` roll all of it each time if it is in braces: `{{ {} }}`",
                self.source(dice.span)
            );
            self.program.problems.push(Diagnostic::warning("rolled-once", message).at(part.span).hint(hint));
        }
    }

    /// Whether it is arithmetic or mathematics that would roll any dice in it.
    fn gives_plain_number(&self, node: &Node) -> bool {
        match node {
            Node::Arithmetic(..) | Node::Unary(Unary::Negate, _) | Node::Reduction(_) => true,
            Node::Deep(deep) => self.gives_plain_number(&deep.0),
            _ => self
                .program
                .library_callee(node)
                .is_some_and(|(entry, _)| entry.namespace == "math" || entry.name == "roll"),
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
        let defined = found.global.map_or_else(
            || self.local(name).map(|local| self.locals[local].span),
            |id| Some(self.program.global(id).span),
        );
        let Some(defined) = defined.filter(|span| !span.is_none()) else { return Err(error) };
        let kind = if signature.is_table { "table" } else { "function" };
        let error = error.related(defined, format!("the {kind} is defined here"));
        Err(match library::find(None, name) {
            Some(hidden) => error.hint(format!(
                "the {kind} `{name}` hides the library's function; write `{}` for that",
                hidden.full_name()
            )),
            None => error,
        })
    }
}
