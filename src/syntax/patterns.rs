//! `<x, y> := p`, and the same in parameters. The whole gets a name that cannot be typed, and each part a definition.

use super::ast::*;
use super::build;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::Span;
use crate::stack;
use rustc_hash::FxHashSet;

/// A parameter, and the names that take it apart.
pub type Written = (Parameter, Option<Expr>);

/// Whether this is the name of a whole that is taken apart.
pub fn is_pattern(name: &str) -> bool {
    name.starts_with('<')
}

/// The pattern as it is best written.
fn spelt(pattern: &Expr) -> Result<String, Diagnostic> {
    match &pattern.kind {
        Kind::Name(name) if !name.contains(':') => Ok(name.to_string()),
        Kind::Blank => Ok("_".to_owned()),
        Kind::Vector(parts) if !parts.is_empty() => {
            let parts =
                stack::with_room(|| parts.iter().map(spelt).collect::<Result<Vec<String>, Diagnostic>>())?;
            Ok(format!("<{}>", parts.join(", ")))
        }
        _ => Err(Diagnostic::error("only names can take a vector apart")
            .at(pattern.span)
            .hint("write `<x, y> := p`, with `_` for an item that is not needed")),
    }
}

fn name_of(whole: &Ident) -> Expr {
    Expr::new(Kind::Name(whole.name.clone()), whole.span)
}

/// Each definition spans the whole statement, so that an edit to any of it is seen to change them all.
fn take_apart(pattern: &Expr, value: Expr, span: Span, out: &mut Vec<Statement>) -> Result<(), Diagnostic> {
    match &pattern.kind {
        Kind::Name(name) => out.push(Statement::Define(
            Ident { name: name.clone(), span: pattern.span },
            Expr::new(Kind::Block(vec![Statement::Expr(value)]), span),
        )),
        Kind::Vector(parts) => {
            let whole = Ident { name: format!("{} ", spelt(pattern)?).into(), span: pattern.span };
            let items = Kind::Unary(Unary::TakeApart(parts.len() as u32), Box::new(value));
            out.push(Statement::Define(whole.clone(), Expr::new(items, span)));
            for (position, part) in (1..).zip(parts) {
                let item = build::binary(
                    Binary::Index,
                    name_of(&whole),
                    Expr::new(Kind::Number(Number::Small(position)), whole.span),
                );
                stack::with_room(|| take_apart(part, item, span, out))?;
            }
        }
        _ => {}
    }
    Ok(())
}

pub fn define(pattern: Expr, value: Expr) -> Result<Vec<Statement>, Diagnostic> {
    let (mut statements, span) = (Vec::new(), pattern.span.to(value.span));
    take_apart(&pattern, value, span, &mut statements).map(|()| statements)
}

pub fn parameter(pattern: Expr, default: Option<Expr>) -> Result<Written, Diagnostic> {
    Ok((
        Parameter::Positional(Ident { name: spelt(&pattern)?.into(), span: pattern.span }, default),
        Some(pattern),
    ))
}

/// The parameters, and the definitions that take them apart.
fn split(written: Vec<Written>) -> Result<(Vec<Parameter>, Vec<Statement>), Diagnostic> {
    let mut statements = Vec::new();
    for (parameter, pattern) in &written {
        if let (Parameter::Positional(whole, _), Some(pattern)) = (parameter, pattern) {
            take_apart(pattern, name_of(whole), pattern.span, &mut statements)?;
        }
    }
    let parameters: Vec<Parameter> = written.into_iter().map(|(parameter, _)| parameter).collect();
    let plain =
        parameters.iter().filter(|_| !statements.is_empty()).filter_map(|parameter| match parameter {
            Parameter::Positional(name, _) | Parameter::Option(name, _) => Some(&*name.name),
            Parameter::Rest(_) => None,
        });
    let plain: FxHashSet<&str> = plain.collect();
    match statements
        .iter()
        .find(|statement| matches!(statement, Statement::Define(name, _) if plain.contains(&*name.name)))
    {
        Some(Statement::Define(name, _)) => {
            Err(Diagnostic::error(format!("`{}` is a parameter twice", name.name))
                .at(name.span)
                .hint("rename one of them"))
        }
        _ => Ok((parameters, statements)),
    }
}

pub fn function(written: Vec<Written>, body: Expr) -> Result<Kind, Diagnostic> {
    let ((parameters, mut statements), span) = (split(written)?, body.span);
    statements.push(Statement::Expr(body));
    Ok(build::function(Parameters::Named(parameters), build::sequence(statements, span)))
}

/// A table has no block to define the parts in, so they are options whose defaults take the whole apart.
pub fn of_table(written: Vec<Written>) -> Result<Vec<Parameter>, Diagnostic> {
    let (mut parameters, statements) = split(written)?;
    parameters.extend(statements.into_iter().filter_map(|statement| match statement {
        Statement::Define(name, part) => Some(Parameter::Option(name, part)),
        _ => None,
    }));
    Ok(parameters)
}
