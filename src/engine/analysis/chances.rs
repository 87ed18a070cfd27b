//! The chance of each row, as the evaluator counts it.

use super::{Analyzer, Error, Symbol};
use crate::code::{Choice, Function, GlobalId};
use crate::diagnostic::Code;
use crate::engine::{ErrorKind, Method, Number, OddsOptions, Value};
use crate::lower::Use;
use crate::source::Span;
use crate::syntax;
use crate::syntax::ast::{self, Expr, Kind};
use crate::workspace::{Mention, Origin, Scope, TopStatement, UnitId};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

/// A table is tried with each of the texts that it looks for, if there are no more than this.
const MOST_CASES: usize = 12;
/// After so many tables have run out of steps, the rest of a file is left.
const MOST_ABANDONED: usize = 8;

/// The rows of one table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rows {
    /// The start of the table.
    pub start: usize,
    /// Each row's text, and its place in the table's file if it has one.
    pub rows: Vec<(String, Option<Range<usize>>)>,
    /// For each argument that was tried, or for `""`, the exact chance of each row.
    pub cases: Vec<(String, Vec<Number>)>,
    /// The parameters that were left to their defaults or, if there are no cases, that need a value.
    pub parameters: Vec<String>,
    /// Why else there are no cases.
    pub fault: Option<String>,
    /// It is a list in code, whose items are equally likely.
    pub is_even_list: bool,
    ran_out: bool,
}

/// A table that can be rolled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rollable {
    /// The table.
    pub symbol: Symbol,
    /// The parameters that need a value.
    pub needed: Vec<String>,
    /// If only the first does, the texts that the table looks for in it.
    pub choices: Vec<String>,
}

impl Analyzer {
    /// The tables of a file that can be rolled.
    pub fn rollable(&mut self, path: impl AsRef<Path>) -> Result<Vec<Rollable>, Error> {
        let unit = self.unit(path.as_ref())?;
        let tables: Vec<GlobalId> = self.shown_globals(unit).filter(|&id| self.is_rolled(id)).collect();
        Ok(tables.into_iter().filter_map(|id| self.as_rollable(id)).collect())
    }

    /// Rolls an expression that sees the names of a file, with every name rolled afresh.
    pub fn roll(&mut self, path: impl AsRef<Path>, entry: &str) -> Result<Value, Error> {
        let unit = self.unit(path.as_ref())?;
        self.value(Scope::Unit(unit), entry)
    }

    /// The rows of each table that reaches into `bytes`, in print or in code.
    pub fn rows(&mut self, path: impl AsRef<Path>, bytes: Range<usize>) -> Result<Vec<Rows>, Error> {
        let unit = self.unit(path.as_ref())?;
        let wanted = self.source(unit).span(bytes);
        let reaches = |span: Span| span.start <= wanted.end && wanted.start <= span.end;
        let (mentions, code) = (self.mentions(unit), self.code_in(unit));
        let printed = self
            .shown_globals(unit)
            .filter(|&id| self.engine.workspace.outline(id).is_some_and(|outline| reaches(outline.span)));
        let mut tables: Vec<(Option<GlobalId>, Option<&Expr>)> = printed
            .filter(|&id| self.is_rolled(id) && !self.engine.workspace.is_section(id))
            .map(|id| (Some(id), None))
            .collect();
        for (id, whole) in &code {
            whole.walk(&mut |expr| {
                if reaches(expr.span) && table_in(expr).is_some() {
                    tables.push((id.filter(|_| std::ptr::eq(expr, whole.bare())), Some(expr)));
                }
                true
            });
        }
        let (mut found, mut abandoned): (Vec<Rows>, usize) = Default::default();
        for (id, expr) in tables {
            self.check_interrupt()?;
            let alone = expr.map(|expr| self.rows_alone(unit, expr, &mentions)).transpose()?.flatten();
            let rows = match (alone, id) {
                (None, Some(id)) => Some(self.rows_by_calling(id, None)?),
                (alone, _) => alone,
            };
            abandoned += usize::from(rows.as_ref().is_some_and(|rows| rows.ran_out));
            found.extend(rows);
            if abandoned == MOST_ABANDONED {
                break;
            }
        }
        Ok(found)
    }

    /// Each definition and statement at the top of a file.
    pub(super) fn code_in(&self, unit: UnitId) -> Vec<(Option<GlobalId>, Rc<Expr>)> {
        let (workspace, unit) = (&self.engine.workspace, self.engine.workspace.unit(unit));
        let code =
            unit.statements.iter().filter(|_| unit.is_ours()).filter_map(|statement| match statement {
                TopStatement::Expr(expr) => Some((None, expr.clone())),
                TopStatement::Define(id) if let Origin::Code { expr, .. } = &workspace.global(*id).origin => {
                    Some((Some(*id), expr.clone()))
                }
                TopStatement::Define(_) => None,
            });
        code.collect()
    }

    /// `arguments` is code, if they are known.
    pub(super) fn rows_of(&mut self, id: GlobalId, arguments: Option<&str>) -> Result<Rows, Error> {
        let global = self.engine.workspace.global(id);
        if let (Scope::Unit(unit), Origin::Code { expr, .. }) = (global.scope, global.origin.clone()) {
            let mentions = self.mentions(unit);
            if let Some(rows) = self.rows_alone(unit, expr.bare(), &mentions)? {
                return Ok(rows);
            }
        }
        self.rows_by_calling(id, arguments)
    }

    /// A table in code, taken out of its surroundings, if its chances owe nothing to them.
    fn rows_alone(&mut self, unit: UnitId, expr: &Expr, in_place: &[Mention]) -> Result<Option<Rows>, Error> {
        let (Some(table), source) = (table_in(expr), self.source(unit).clone()) else { return Ok(None) };
        let (code, alone) = self
            .engine
            .workspace
            .noting_mentions(|workspace| workspace.bare_table(Scope::Unit(unit), &source, expr.span, table));
        let within = |mentions: &[Mention], part: Span| -> Vec<Mention> {
            let later = &mentions[mentions.partition_point(|(span, _)| span.start < part.start)..];
            later.iter().copied().take_while(|(span, _)| span.start < part.end).collect()
        };
        if deciding_parts(table).into_iter().any(|part| within(in_place, part) != within(&alone, part)) {
            return Ok(None);
        }
        let mut rows = self.without_chances(&code);
        self.add_case(&mut rows, "", code)?;
        Ok(Some(rows))
    }

    fn rows_by_calling(&mut self, id: GlobalId, arguments: Option<&str>) -> Result<Rows, Error> {
        let (code, scope) =
            (self.engine.workspace.lower_global(id).0, self.engine.workspace.global(id).scope);
        let mut rows = self.without_chances(&code);
        let Some(Rollable { symbol, needed, choices }) = self.as_rollable(id) else { return Ok(rows) };
        let all = self.engine.workspace.signature(id).unwrap_or_default().parameters.clone();
        let left_out = all.iter().map(|name| name.to_string()).filter(|name| !needed.contains(name));
        let cases: Vec<(String, String)> = match arguments {
            Some(arguments) => vec![(arguments.to_owned(), arguments.to_owned())],
            None if needed.is_empty() => vec![Default::default()],
            None => choices
                .into_iter()
                .map(|choice| (choice.clone(), format!("{:?}", Value::from(&*choice))))
                .collect(),
        };
        rows.parameters = match arguments {
            Some(_) => Vec::new(),
            None if cases.is_empty() => needed.clone(),
            None => left_out.collect(),
        };
        for (label, arguments) in cases {
            match self.lowered(scope, &format!("{}({arguments})", symbol.name)) {
                Ok(code) => self.add_case(&mut rows, &label, code)?,
                Err(error) => rows.fault = error.messages().first().map(|message| message.text.clone()),
            }
            if rows.ran_out {
                break;
            }
        }
        Ok(rows)
    }

    fn as_rollable(&mut self, id: GlobalId) -> Option<Rollable> {
        let symbol = self.symbol(id)?;
        let mut needed = self.engine.parameters_of(id);
        needed
            .truncate(needed.iter().rposition(|parameter| !parameter.is_optional).map_or(0, |last| last + 1));
        let choices = match &needed[..] {
            [only] if only.choices.len() <= MOST_CASES => only.choices.clone(),
            _ => Vec::new(),
        };
        Some(Rollable {
            symbol,
            choices,
            needed: needed.into_iter().map(|parameter| parameter.name).collect(),
        })
    }

    fn without_chances(&mut self, code: &Function) -> Rows {
        let Some(table) = code.table_made() else { return Rows::default() };
        let Some(file) = self.engine.workspace.sources.file(table.span).cloned() else {
            return Rows::default();
        };
        let machine = self.engine.machine();
        Rows {
            start: file.range(table.span).start,
            rows: table
                .rows
                .iter()
                .map(|row| {
                    (machine.row_text(row), Some(file.range(row.span)).filter(|_| !row.span.is_none()))
                })
                .collect(),
            is_even_list: table.printed.is_none() && matches!(table.choice, Choice::Equal),
            ..Rows::default()
        }
    }

    fn add_case(&mut self, rows: &mut Rows, label: &str, code: Rc<Function>) -> Result<(), Error> {
        let expression = self.engine.expression_of(code, label.into());
        let fault = match self
            .engine
            .odds(&expression, OddsOptions { method: Method::Exact, rows: true, for_wording: false })
        {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => error.messages().first().cloned(),
            // A total with no row leaves the others their chances, so only a roll that always fails is a fault here.
            Ok(odds) if odds.outcomes.iter().all(|row| row.probability.to_i64() == Some(0)) => {
                odds.failures.first().map(|(fault, _)| fault.clone())
            }
            Ok(odds) => {
                if rows.rows.is_empty() {
                    rows.rows = odds.outcomes.iter().map(|row| (row.value.to_string(), None)).collect();
                }
                if rows.rows.len() == odds.outcomes.len() {
                    rows.cases.push((
                        label.to_owned(),
                        odds.outcomes.into_iter().map(|row| row.probability).collect(),
                    ));
                }
                return Ok(());
            }
        };
        rows.ran_out = fault.as_ref().is_some_and(|fault| fault.code == Code::Limit.name());
        rows.fault = fault
            .map(|fault| if rows.ran_out { "they take too long to count".to_owned() } else { fault.text });
        Ok(())
    }

    fn lowered(&mut self, scope: Scope, entry: &str) -> Result<Rc<Function>, Error> {
        let (file, statements) = self.engine.read_entry(entry)?;
        let expr = syntax::sequence(
            statements.map_err(|error| self.engine.error(error))?,
            file.span(0..file.text.len()),
        );
        let code = self.engine.workspace.expression(scope, &file, &expr, Use::Shown);
        let settled = self.engine.settle();
        self.engine.take_warnings();
        settled.map(|()| code)
    }

    pub(super) fn value(&mut self, scope: Scope, entry: &str) -> Result<Value, Error> {
        let code = self.lowered(scope, entry)?;
        let expression = self.engine.expression_of(code, entry.into());
        let mut batch = self.engine.batch(&expression);
        let value = batch.next().expect("a batch has no end")?;
        batch.spell_out(&value)
    }
}

fn table_in(expr: &Expr) -> Option<&ast::Table> {
    match &expr.kind {
        Kind::Roll(table) => Some(table),
        Kind::Function(function) if let ast::Body::Table(table) = &function.body => Some(table),
        _ => None,
    }
}

/// The code that says which row comes up.
fn deciding_parts(table: &ast::Table) -> Vec<Span> {
    let guards = |rows: &[ast::Row]| -> Vec<Span> {
        rows.iter().flat_map(|row| &row.guards).map(|guard| guard.span).collect()
    };
    match table {
        ast::Table::Weighted(rows) => guards(rows),
        ast::Table::Lookup(total, rows) => [vec![total.span], guards(rows)].concat(),
        ast::Table::Equal(items) if matches!(items.bare().kind, Kind::Vector(_)) => Vec::new(),
        ast::Table::Equal(items) => vec![items.span],
    }
}
