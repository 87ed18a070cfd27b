//! The grammar's actions that do more than fill in a node.

use super::ast::*;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    Expr::new(Kind::Binary(operator, Box::new(left), Box::new(right)), span)
}

pub fn function(parameters: Parameters, body: Expr) -> Kind {
    Kind::Function(Box::new(Function { parameters, body: Body::Expr(body) }))
}

/// A lone statement is itself; several are a block.
pub fn sequence(mut statements: Vec<Statement>, span: Span) -> Expr {
    match statements.pop() {
        Some(Statement::Expr(only)) if statements.is_empty() => only,
        last => {
            statements.extend(last);
            Expr::new(Kind::Block(statements), span)
        }
    }
}

pub fn words(words: &[(Name, Span)]) -> Kind {
    Kind::Vector(words.iter().map(|(word, span)| Expr::new(Kind::Text(word.clone()), *span)).collect())
}

pub fn thing((how, name): (How, Name), span: Span) -> Kind {
    Kind::Change(Ident { name, span }, how, Box::new(Expr::new(Kind::Bool(how == How::Gain), span)))
}

/// `{hp, gold}` is `{hp: hp, gold: gold}`.
pub fn field_from_name(key: Ident) -> Result<(Ident, Expr), Diagnostic> {
    if let Some((field, value)) = key.name.split_once(':') {
        let error = Diagnostic::error("a record's field is a key, then `: `, then a value");
        return Err(error.at(key.span).write_instead(format!("{field}: {value}")));
    }
    let value = Expr::new(Kind::Name(key.name.clone()), key.span);
    Ok((key, value))
}

pub fn define(name: Ident, value: Expr) -> Result<Statement, Diagnostic> {
    match (name.name.split_once(':'), &value.kind) {
        (None, _) => Ok(Statement::Define(name, value)),
        (Some(("ns" | "xmlns", prefix)), Kind::Text(path)) => Ok(Statement::Import {
            prefix: Some(Ident { name: prefix.into(), span: name.span }),
            path: Ident { name: path.clone(), span: value.span },
        }),
        (Some(("ns" | "xmlns", _)), _) => Err(Diagnostic::error("a namespace is a file's name in quotes")
            .at(value.span)
            .hint(format!("write `{} := \"monsters.tbl\"`", name.name))),
        (Some((_, plain)), _) => Err(Diagnostic::error("a definition's name has no prefix")
            .at(name.span)
            .write_instead(plain.to_owned())),
    }
}

pub fn define_table(
    name: Ident,
    parameters: Vec<Parameter>,
    total: Option<Expr>,
    mut body: Expr,
    span: Span,
) -> Result<Statement, Diagnostic> {
    let table = match (total, &mut body.kind) {
        (None, Kind::Conditions(rows)) => Table::Weighted(std::mem::take(rows)),
        (Some(total), Kind::Conditions(rows)) => Table::Lookup(total, std::mem::take(rows)),
        (None, Kind::Block(statements)) if ends_in_rows(statements) => {
            let example = format!("{}(…) :> ( w := …; table ( rows ) )", name.name);
            return Err(Diagnostic::error(
                "these rows are inside a block, so their weights would be read as tests",
            )
            .at(body.span)
            .hint(format!("make it a function that ends in a table: `{example}`")));
        }
        (None, _) => Table::Equal(body),
        (Some(_), _) => {
            return Err(Diagnostic::error("a table with `on` needs rows with keys")
                .at(body.span)
                .hint("write `( (1..3) : \"a\" (4..6) : \"b\" )`, or leave out `on …` for equal chances"));
        }
    };
    let function = Function { parameters: Parameters::Named(parameters), body: Body::Table(table) };
    define(name, Expr::new(Kind::Function(Box::new(function)), span))
}

fn ends_in_rows(statements: &[Statement]) -> bool {
    matches!(statements.last(), Some(Statement::Expr(last)) if matches!(last.bare().kind, Kind::Conditions(_)))
}

pub fn rows(rows: Vec<Row>) -> Result<Vec<Row>, Diagnostic> {
    match rows.iter().rev().skip(1).find(|row| row.guards.is_empty()) {
        Some(early) => Err(Diagnostic::error(
            "the `( )` row must be the last, since it takes whatever the others do not",
        )
        .at(early.span)
        .hint("move it to the end, or put a test, weight or key in its brackets")),
        None => Ok(rows),
    }
}
