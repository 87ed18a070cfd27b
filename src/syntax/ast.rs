//! The tree as written.

use crate::dice::{Pattern, Term};
use crate::number::Number;
use crate::source::Span;
use crate::stack;
use std::rc::Rc;

pub type Name = Rc<str>;
pub type WordList = Rc<[(Name, Span)]>;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement {
    Expr(Expr),
    /// `x := e`, a function or a table.
    Define(Ident, Expr),
    /// `uses "path"`, or `ns:prefix := "path"`.
    Import {
        prefix: Option<Ident>,
        path: Ident,
    },
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Default)]
pub enum Kind {
    #[default]
    Nothing,
    Bool(bool),
    Number(Number),
    /// A number with a leading zero, which only a lookup key may have.
    Padded(Number),
    Text(Name),
    Template(Vec<Part>),
    Dice(Rc<Term>),
    ComputedDice {
        count: Box<Expr>,
        sides: Option<Box<Expr>>,
        pattern: Rc<Pattern>,
    },
    Name(Name),
    /// `#1`, counted from 1.
    Argument(u32),
    /// `_`
    Blank,
    /// `___`
    Blanks,
    Vector(Vec<Expr>),
    Stream(Vec<Expr>),
    Set(Vec<Expr>),
    Record(Vec<(Ident, Expr)>),
    Range(Option<Box<Expr>>, Option<Box<Expr>>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Zip(Vec<Expr>),
    /// The start if there is one, the function and the items.
    Fold(Vec<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    Field(Box<Expr>, Ident),
    Function(Box<Function>),
    Block(Vec<Statement>),
    Conditions(Vec<Row>),
    /// A table with no name, which rolls at once.
    Roll(Box<Table>),
    /// `{rain^3|snow}`. A row's guard is its weight.
    Choice(Vec<Row>),
    /// `hp -= d4`, or `gain rope`, whose value is true.
    Change(Ident, How, Box<Expr>),
}

/// What is done to a tracker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    Add,
    Take,
    Gain,
    Lose,
    /// `:=` in a hole.
    Set,
}

#[derive(Debug)]
pub enum Part {
    Text(Name),
    Hole(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    NotEmpty,
    Invert,
    Not,
    Head,
    Tail,
    /// A collection of just this many items, as a vector.
    TakeApart(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Arithmetic(Arithmetic),
    Index,
    Compose,
    Map,
    Filter,
    Intersect,
    Unite,
    Prepend,
    Append,
    Join,
    In,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

#[derive(Debug)]
pub struct Argument {
    pub option: Option<Ident>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Parameters,
    pub body: Body,
}

#[derive(Debug)]
pub enum Parameters {
    Named(Vec<Parameter>),
    /// `#1`, `#2`…, with the count if a `/n` gives it.
    Numbered(Option<u32>),
}

#[derive(Debug)]
pub enum Parameter {
    Positional(Ident, Option<Expr>),
    Option(Ident, Expr),
    /// `___`: any number more, which only the library's natives take.
    Rest(Span),
}

#[derive(Debug)]
pub enum Body {
    Expr(Expr),
    Table(Table),
}

#[derive(Debug)]
pub enum Table {
    Weighted(Vec<Row>),
    Lookup(Expr, Vec<Row>),
    Equal(Expr),
}

/// `(guards) : result`. The `( )` row has no guards.
#[derive(Debug)]
pub struct Row {
    pub guards: Vec<Expr>,
    pub result: Expr,
    pub span: Span,
}

/// A chain such as `1 + 1 + …` is as deep as it is long.
impl Drop for Expr {
    fn drop(&mut self) {
        if !matches!(self.kind, Kind::Nothing | Kind::Number(_) | Kind::Text(_) | Kind::Name(_)) {
            stack::drop_nested(std::mem::take(&mut self.kind));
        }
    }
}

impl Statement {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Statement::Expr(expr) | Statement::Define(_, expr) => Some(expr),
            Statement::Import { .. } => None,
        }
    }
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Expr {
        Expr { kind, span }
    }

    /// The expression inside any plain parentheses.
    pub fn bare(&self) -> &Expr {
        let mut inner = self;
        while let Kind::Block(statements) = &inner.kind
            && let [Statement::Expr(only)] = statements.as_slice()
        {
            inner = only;
        }
        inner
    }

    /// Visits this expression and those inside it, passing over the inside of any for which `visit` is false.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr) -> bool) {
        let mut waiting: Vec<&Expr> = vec![self];
        while let Some(expr) = waiting.pop() {
            if visit(expr) {
                expr.push_children(&mut waiting);
            }
        }
    }

    fn push_children<'a>(&'a self, out: &mut Vec<&'a Expr>) {
        match &self.kind {
            Kind::Nothing
            | Kind::Bool(_)
            | Kind::Number(_)
            | Kind::Padded(_)
            | Kind::Text(_)
            | Kind::Dice(_) => {}
            Kind::Name(_) | Kind::Argument(_) | Kind::Blank | Kind::Blanks => {}
            Kind::Template(parts) => out.extend(parts.iter().filter_map(|part| match part {
                Part::Hole(hole) => Some(hole),
                Part::Text(_) => None,
            })),
            Kind::ComputedDice { count, sides, .. } => {
                out.extend([&**count].into_iter().chain(sides.as_deref()))
            }
            Kind::Vector(items)
            | Kind::Stream(items)
            | Kind::Set(items)
            | Kind::Zip(items)
            | Kind::Fold(items) => out.extend(items),
            Kind::Record(fields) => out.extend(fields.iter().map(|(_, value)| value)),
            Kind::Range(low, high) => out.extend(low.as_deref().into_iter().chain(high.as_deref())),
            Kind::Unary(_, inner) | Kind::Field(inner, _) | Kind::Change(_, _, inner) => out.push(inner),
            Kind::Binary(_, left, right) => out.extend([&**left, &**right]),
            Kind::Compare(first, rest) => {
                out.extend([&**first].into_iter().chain(rest.iter().map(|(_, next)| next)))
            }
            Kind::Call(callee, arguments) => {
                out.extend([&**callee].into_iter().chain(arguments.iter().map(|argument| &argument.value)))
            }
            Kind::Block(statements) => out.extend(statements.iter().filter_map(Statement::expr)),
            Kind::Conditions(rows) | Kind::Choice(rows) => push_rows(rows, out),
            Kind::Roll(table) => table.push_children(out),
            Kind::Function(function) => {
                if let Parameters::Named(parameters) = &function.parameters {
                    out.extend(parameters.iter().filter_map(|parameter| match parameter {
                        Parameter::Positional(_, default) => default.as_ref(),
                        Parameter::Option(_, default) => Some(default),
                        Parameter::Rest(_) => None,
                    }));
                }
                match &function.body {
                    Body::Expr(body) => out.push(body),
                    Body::Table(table) => table.push_children(out),
                }
            }
        }
    }
}

impl Table {
    fn push_children<'a>(&'a self, out: &mut Vec<&'a Expr>) {
        match self {
            Table::Weighted(rows) => push_rows(rows, out),
            Table::Lookup(total, rows) => {
                out.push(total);
                push_rows(rows, out);
            }
            Table::Equal(items) => out.push(items),
        }
    }
}

fn push_rows<'a>(rows: &'a [Row], out: &mut Vec<&'a Expr>) {
    out.extend(rows.iter().flat_map(|row| row.guards.iter().chain([&row.result])));
}
