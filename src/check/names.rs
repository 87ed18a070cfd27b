//! Warnings that follow a name from its definition to its uses: dice that roll only once, and typed text taken for a number.

use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::source::{Sources, Span};
use crate::syntax::ast::{Binary, Body, Expr, Function, Kind, Parameter, Parameters, Statement, Unary};
use rustc_hash::{FxHashMap, FxHashSet};

/// A statement's expression, with its name if it is a definition.
pub type Line<'a> = (Option<&'a str>, &'a Expr);

/// Checks a file's statements, and every block in them.
pub fn check(lines: &[Line<'_>], sources: &Sources, found: &mut Vec<Diagnostic>) {
    check_block(lines, sources, found);
    for (_, whole) in lines {
        whole.walk(&mut |expr| {
            if let Kind::Block(statements) = &expr.kind {
                check_block(&lines_of(statements), sources, found);
            }
            check_comparison(expr, &is_typed_text, found);
            true
        });
    }
}

fn lines_of(statements: &[Statement]) -> Vec<Line<'_>> {
    let lines = statements.iter().filter_map(|statement| match statement {
        Statement::Define(name, value) => Some((Some(&*name.name), value)),
        _ => Some((None, statement.expr()?)),
    });
    lines.collect()
}

fn check_block(lines: &[Line<'_>], sources: &Sources, found: &mut Vec<Diagnostic>) {
    let (mut dice, mut typed): (FxHashMap<String, Span>, FxHashSet<&str>) = Default::default();
    for &(name, value) in lines {
        let Some(name) = name else { continue };
        note_dice(name.to_owned(), value, &mut dice);
        typed.extend(is_typed_text(value).then_some(name));
    }
    if dice.is_empty() && typed.is_empty() {
        return;
    }
    // A name that is defined again further in may mean something else.
    let (mut blows, mut fixed, mut hidden): (Vec<(String, Span)>, FxHashSet<String>, FxHashSet<&str>) =
        Default::default();
    lines.iter().for_each(|(_, expr)| note_inner_names(expr, &mut hidden));
    for (_, whole) in lines {
        note_uses(whole, &mut blows, &mut fixed);
        let is_typed = |side: &Expr| matches!(&side.bare().kind, Kind::Name(name) if typed.contains(&**name) && !hidden.contains(&**name));
        whole.walk(&mut |expr| {
            check_comparison(expr, &is_typed, found);
            true
        });
    }
    for (path, span) in blows.into_iter().filter(|(path, _)| !fixed.contains(path)) {
        if let Some(&stored) =
            dice.get(&path).filter(|_| !hidden.contains(path.split('.').next().unwrap_or(&path)))
        {
            let hint = format!(
                "write `roll({path})` here for a new roll, or `roll({})` there if one is meant",
                excerpt(sources.slice(stored))
            );
            let warning = Diagnostic::warning(
                Code::RolledOnce,
                format!("`{path}` is rolled only once, so it is the same on every call"),
            );
            found.push(warning.at(span).related(stored, "these dice keep their first roll").hint(hint));
        }
    }
}

fn note_dice(path: String, value: &Expr, dice: &mut FxHashMap<String, Span>) {
    let (mut has_dice, mut has_more) = (false, false);
    value.walk(&mut |part| {
        match part.bare().kind {
            Kind::Dice(_) => has_dice = true,
            Kind::Number(_) | Kind::Binary(Binary::Arithmetic(_), ..) | Kind::Unary(Unary::Negate, _) => {}
            _ => has_more = true,
        }
        !has_more
    });
    match &value.bare().kind {
        Kind::Record(fields) if path.len() < 200 => {
            fields.iter().for_each(|(key, field)| note_dice(format!("{path}.{}", key.name), field, dice))
        }
        _ if has_dice && !has_more => _ = dice.insert(path, value.span),
        _ => {}
    }
}

/// `sword.damage`
fn path_of(expr: &Expr) -> Option<String> {
    let (mut expr, mut fields) = (expr.bare(), Vec::new());
    while let Kind::Field(record, field) = &expr.kind {
        fields.push(&*field.name);
        expr = record;
    }
    let Kind::Name(name) = &expr.kind else { return None };
    Some([&**name].into_iter().chain(fields.into_iter().rev()).collect::<Vec<&str>>().join("."))
}

fn note_inner_names<'a>(whole: &'a Expr, names: &mut FxHashSet<&'a str>) {
    whole.walk(&mut |expr| {
        match &expr.kind {
            Kind::Block(statements) => {
                names.extend(lines_of(statements).into_iter().filter_map(|(name, _)| name))
            }
            Kind::Function(function) if let Parameters::Named(parameters) = &function.parameters => {
                names.extend(parameters.iter().filter_map(|parameter| match parameter {
                    Parameter::Positional(name, _) | Parameter::Option(name, _) => Some(&*name.name),
                    Parameter::Rest(_) => None,
                }));
            }
            _ => {}
        }
        true
    });
}

/// `blows` are used in arithmetic inside a function. What is compared, or is used outside any function, is `fixed`:
/// a hit point total or a secret number is meant to be rolled once.
fn note_uses(whole: &Expr, blows: &mut Vec<(String, Span)>, fixed: &mut FxHashSet<String>) {
    whole.walk(&mut |outer| match &outer.kind {
        Kind::Function(function) => {
            let is_table = matches!(**function, Function { body: Body::Table(_), .. });
            outer.walk(&mut |expr| {
                match &expr.kind {
                    Kind::Binary(Binary::Arithmetic(_), left, right) if !is_table => blows.extend(
                        [left, right].into_iter().filter_map(|side| Some((path_of(side)?, side.span))),
                    ),
                    Kind::Compare(first, rest) => fixed.extend(
                        [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).filter_map(path_of),
                    ),
                    _ => {}
                }
                true
            });
            false
        }
        _ => path_of(outer).map(|path| fixed.insert(path)).is_none(),
    });
}

fn is_typed_text(expr: &Expr) -> bool {
    let Kind::Call(callee, _) = &expr.bare().kind else { return false };
    matches!(&callee.kind, Kind::Name(name) if matches!(name.trim_start_matches("cli:"), "input-string" | "input-key"))
}

fn check_comparison(expr: &Expr, is_typed: &dyn Fn(&Expr) -> bool, found: &mut Vec<Diagnostic>) {
    let is_number = |side: &Expr| matches!(side.bare().kind, Kind::Number(_) | Kind::Dice(_));
    let (left, right): (&Expr, &Expr) = match &expr.kind {
        Kind::Compare(first, rest) => (first, &rest[0].1),
        Kind::Binary(Binary::In, item, items) => match &items.bare().kind {
            Kind::Vector(items) | Kind::Set(items) if !items.is_empty() && items.iter().all(is_number) => {
                (item, &items[0])
            }
            _ => return,
        },
        _ => return,
    };
    if (is_typed(left) && is_number(right)) || (is_number(left) && is_typed(right)) {
        let warning = Diagnostic::warning(
            Code::TextAndNumber,
            "what was typed is text, so it is never equal to a number",
        );
        found.push(
            warning.at(expr.span).hint("ask with `input(…)` for a number, or put the number in quotes"),
        );
    }
}
