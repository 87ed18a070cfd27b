//! Expressions, kind by kind.

use super::Role;
use super::dice::Lowered;
use super::scope::Lowerer;
use crate::code::{self, Name, Node, Operand, Pair};
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::Span;
use crate::stack;
use crate::syntax::ast::{Binary, Comparison, Expr, Ident, Kind, Row, Unary};
use crate::text::Text;
use rustc_hash::FxHashMap;

/// Levels of the tree between one check on the native stack and the next.
const LEVELS_PER_CHECK: usize = 16;

#[derive(Clone, Copy)]
pub enum RangeUse {
    Value,
    Key,
    /// It follows `in`, after the expression with this span.
    Test(Span),
}

pub fn number(number: &Number) -> Node {
    number.small().map_or_else(|| Node::Number(number.clone()), Node::Int)
}

/// The value of a number written out, with or without a minus.
pub fn literal(expr: &Expr) -> Option<Number> {
    match &expr.kind {
        Kind::Number(number) | Kind::Padded(number) => Some(number.clone()),
        Kind::Unary(Unary::Negate, inner) => match &inner.kind {
            Kind::Number(number) => Some(number.neg()),
            _ => None,
        },
        _ => None,
    }
}

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Node {
        self.lower(expr, None).finish()
    }

    pub fn operand(&mut self, expr: &Expr) -> Operand {
        Operand { node: self.expr(expr), span: expr.span }
    }

    fn all(&mut self, exprs: &[Expr]) -> Box<[Node]> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Goes one level deeper into the tree.
    pub fn nested(&mut self, inside: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        self.depth += 1;
        let lowered = match self.depth % LEVELS_PER_CHECK {
            0 => stack::with_room(|| inside(self)).deep(),
            _ => inside(self),
        };
        self.depth -= 1;
        lowered
    }

    /// Everything but arithmetic and dice, which `lower` deals with.
    pub fn plain(&mut self, expr: &Expr) -> Node {
        let span = expr.span;
        match &expr.kind {
            Kind::Nothing => Node::Nothing,
            Kind::Bool(truth) => Node::Bool(*truth),
            Kind::Number(value) => number(value),
            Kind::Padded(value) => self.fail(
                Diagnostic::error(format!("`{}` starts with a zero", self.source(span)))
                    .at(span)
                    .hint(format!("write `{value}`, or quote it as text; a comma separates items, so a thousand is `1000` or `1_000`")),
            ),
            Kind::Text(text) => Node::Text(Text::new(&**text)),
                        Kind::Template(parts) => self.template(parts, span, false),
            Kind::Choice(rows) => self.choice(rows, span),
            Kind::Change(name, how, value) => self.change(name, *how, value, span),
            Kind::Name(name) if self.as_meant(name).is_some() => self.rolled(expr),
Kind::Name(name) => {
                let found = self.name(name, span, Role::Value);
                self.warn_if_uncalled(name, &found, span);
                found.node
            }
            Kind::Argument(position) => self.argument(*position, span),
            Kind::Blank | Kind::Blanks => self.fail(
                Diagnostic::error(format!("`{}` only leaves a call's arguments open", self.source(span)))
                    .at(span)
                    .hint("write `f(_, 2)` or `f(1, ___)`; a small function is `{ # + 1 }`, and the row for anything else is `( )`"),
            ),
            Kind::Vector(items) => self.vector(items, span),
            Kind::Set(items) => Node::Set(self.all(items), span),
            Kind::Stream(items) => self.stream(items),
            Kind::Record(fields) => self.record(fields),
            Kind::Range(Some(low), high) => self.range(low, high.as_deref(), span, RangeUse::Value),
            Kind::Range(None, _) => self.fail(Diagnostic::error("only a lookup table's key can leave out its start").at(span).hint("write `table name on dice :> ( rows )`")),
            Kind::Unary(operator, inner) => Node::Unary(*operator, Box::new(self.operand(inner))),
            Kind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Kind::Compare(first, rest) => self.comparison(first, rest, span),
            Kind::Zip(all) => Node::Zip(all.iter().map(|items| self.operand(items)).collect(), span),
            Kind::Fold(parts) => Node::Fold(self.all(parts), span),
            Kind::Call(callee, arguments) => self.call(callee, arguments, span),
            Kind::Field(record, field) => Node::Field(Box::new(self.needed(record).node), field.name.clone(), field.span),
            Kind::Function(function) => self.function(None, span, function, None),
            Kind::Block(statements) => self.block(statements, Lowerer::expr),
            Kind::Conditions(rows) => self.conditions(rows),
            Kind::Roll(table) => Node::Roll(self.table(None, span, table)),
            Kind::Dice(_) | Kind::ComputedDice { .. } => self.expr(expr),
        }
    }

    /// `<<rope, lamp>>` is a vector in a vector, unless its words are no names.
    fn vector(&mut self, items: &[Expr], span: Span) -> Node {
        let (known, nodes) = (self.faults.len(), self.all(items));
        let is_words = matches!(items, [Expr { kind: Kind::Vector(words), .. }] if words.iter().all(|word| matches!(word.kind, Kind::Name(_))));
        if is_words && self.faults.len() > known && self.outer.sources().slice(span).starts_with("<<") {
            self.faults.truncate(known);
            return self.fail(crate::syntax::commas_in_word_list(span));
        }
        Node::Vector(nodes)
    }

    fn stream(&mut self, items: &[Expr]) -> Node {
        let is_literal =
            |item: &Expr| -> bool { matches!(item.kind, Kind::Number(_) | Kind::Text(_) | Kind::Bool(_)) };
        let stream = match items.split_last() {
            Some((last, earlier)) if !earlier.is_empty() && !is_literal(last) => {
                let items = self.all(earlier);
                let spread = matches!(last.bare().kind, Kind::Unary(Unary::Tail, _));
                code::Stream {
                    items,
                    last: Some((self.thunk(None, last.span, |lowerer| lowerer.expr(last)), spread)),
                }
            }
            _ => code::Stream { items: self.all(items), last: None },
        };
        Node::Stream(Box::new(stream))
    }

    fn record(&mut self, fields: &[(Ident, Expr)]) -> Node {
        let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
        for (key, _) in fields {
            if let Some(first) = seen.insert(&key.name, key.span) {
                let error =
                    Diagnostic::error(format!("the field `{}` is given twice", key.name)).at(key.span);
                self.fail(error.related(first, "first given here").hint("remove one, or rename it"));
            }
        }
        let keys: Vec<Name> = fields.iter().map(|(key, _)| key.name.clone()).collect();
        Node::Record(keys.into(), fields.iter().map(|(_, value)| self.expr(value)).collect())
    }

    pub fn range(&mut self, low: &Expr, high: Option<&Expr>, span: Span, purpose: RangeUse) -> Node {
        let end = if matches!(purpose, RangeUse::Key) { Lowerer::key_value } else { Lowerer::operand };
        let errors = self.faults.len();
        let ends = (end(self, low), high.map(|high| end(self, high)));
        match (literal(low), high.and_then(literal)) {
            (Some(low), Some(high)) if high < low && errors == self.faults.len() => self.fail(
                Diagnostic::error(format!("`{low}..{high}` is empty, because a range counts up"))
                    .at(span)
                    .hint(match purpose {
                    RangeUse::Value => format!("write `{high}..{low}`, or `range({low}, {high})` to count down"),
                    RangeUse::Key => format!("to go round, as hours do past midnight, write `({low}.., ..{high})`; for those between, `({high}..{low})`"),
                    RangeUse::Test(tested) => {
                        let name = self.source(tested);
                        format!("to go round, as hours do past midnight, write `{name} >= {low} or {name} <= {high}`")
                    }
                }),
            ),
            _ => Node::Range(Box::new(ends)),
        }
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr, span: Span) -> Node {
        if operator == Binary::In {
            self.note_tested_words(left, right);
        }
        let (tested, left) = match operator {
            Binary::Map | Binary::Filter => (left, Operand { node: self.applied(left), span: left.span }),
            Binary::Index => (left, Operand { node: self.unrolled_table(left), span: left.span }),
            Binary::In => (left, self.needed(left)),
            _ => (left, self.operand(left)),
        };
        if operator == Binary::In && !matches!(right.bare().kind, Kind::Text(_)) {
            self.warn_of_near_misses(tested, &left.node, right);
        }
        let node = match operator {
            Binary::In
                if let Kind::Range(Some(low), Some(high)) = &right.bare().kind
                    && literal(high).is_some()
                    && literal(low).is_some() =>
            {
                self.range(low, Some(high), right.span, RangeUse::Test(left.span))
            }
            Binary::Join => Node::Closure(self.thunk(None, right.span, |lowerer| lowerer.expr(right))),
            _ => self.expr(right),
        };
        Node::Binary(operator, Box::new(Pair { left, right: Operand { node, span: right.span }, span }))
    }

    fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)], span: Span) -> Node {
        let left = self.needed(first);
        match rest {
            [(comparison, second)] => {
                let right = self.needed(second);
                if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                    for (tested, node, words) in [(first, &left.node, second), (second, &right.node, first)] {
                        self.note_tested_words(tested, words);
                        self.warn_of_near_misses(tested, node, words);
                    }
                }
                Node::Compare(*comparison, Box::new(Pair { left, right, span }))
            }
            _ => Node::Chain(
                Box::new(left),
                rest.iter().map(|(comparison, next)| (*comparison, self.operand(next))).collect(),
            ),
        }
    }

    fn conditions(&mut self, rows: &[Row]) -> Node {
        let (mut tested, mut otherwise) = (Vec::new(), Node::Nothing);
        for row in rows {
            let is_key = |guard: &Expr| -> bool {
                literal(guard).is_some() || matches!(guard.kind, Kind::Range(..) | Kind::Text(_))
            };
            match row.guards.as_slice() {
                [] => otherwise = self.expr(&row.result),
                [test] if !is_key(test) => tested.push((self.operand(test).into(), self.expr(&row.result))),
                _ => {
                    let error =
                        Diagnostic::error("a condition list needs a test here, something true or false")
                            .at(row.span);
                    return self.fail(
                        error.hint(
                            "for weights write `table ( rows )`, and for keys `table on value ( rows )`",
                        ),
                    );
                }
            }
        }
        Node::Conditions(Box::new(code::Conditions { rows: tested.into(), otherwise }))
    }
}
