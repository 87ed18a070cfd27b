//! Expressions and definitions handed over as text.

use super::{Engine, Error, Value};
use crate::code::{Function, GlobalId};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::eval::{Machine, Outcome, SavedGlobals};
use crate::resolve::{SESSION, TopStatement, Use};
use crate::source::{self, SourceFile, Span};
use crate::syntax::ast::{Kind, Statement};
use crate::syntax::{self, Input};
use crate::value;
use std::rc::Rc;

/// What messages call the text of an entry.
const ENTRY_NAME: &str = "<entry>";

/// An expression that is ready to be rolled many times by the engine that prepared it.
#[derive(Clone, Debug)]
pub struct Expression {
    code: Rc<Function>,
    /// It is just a name. Dice that it holds are then rolled afresh.
    is_name: bool,
    engine: super::Interrupter,
}

impl Expression {
    pub(super) fn evaluate(&self, machine: &mut Machine) -> Outcome<value::Value> {
        if !std::sync::Arc::ptr_eq(&self.engine.0, &machine.steps.interrupt) {
            return Err(Diagnostic::error("this expression was prepared by another engine").into());
        }
        match machine.run_thunk(&self.code)? {
            value::Value::Dice(dice) if self.is_name => Ok(machine.dice_value(dice.dice.clone(), dice.span)),
            value => Ok(value),
        }
    }

    pub(super) fn span(&self) -> Span {
        self.code.span
    }
}

/// Independent results of one expression, without end. Dropping it puts back the values that names had.
pub struct Batch<'e> {
    engine: &'e mut Engine,
    expression: Expression,
    saved: Option<SavedGlobals>,
}

impl Batch<'_> {
    /// See [`Engine::spell_out`].
    pub fn spell_out(&mut self, value: &Value) -> Result<Value, Error> {
        self.engine.spell_out(value)
    }
}

impl Iterator for Batch<'_> {
    type Item = Result<Value, Error>;

    fn next(&mut self) -> Option<Result<Value, Error>> {
        self.engine.machine.refresh_globals(self.engine.keeps_entry_values);
        Some(self.engine.shown(self.expression.span(), |machine| self.expression.evaluate(machine)))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if let Some(saved) = self.saved.take() {
            self.engine.machine.restore_globals(saved);
        }
    }
}

impl Engine {
    /// Evaluates an entry as the REPL does. Its definitions stay, and replace earlier ones of the same name.
    /// The heading of a printed table, as typed, rolls that table. An entry that fails changes no definition.
    ///
    /// There is no result if the entry ends in a definition, or prints something and gives `()`.
    pub fn eval(&mut self, entry: &str) -> Result<Option<Value>, Error> {
        let (file, statements) = self.read_entry(entry)?;
        self.machine.printed = false;
        let result = match statements {
            Ok(statements) if statements.iter().any(|statement| !matches!(statement, Statement::Expr(_))) => {
                self.transaction(|engine| engine.enter(statements))
            }
            Ok(statements) if statements.is_empty() => Ok(None),
            statements => {
                let result = self.expression(&file, statements).and_then(|expression| {
                    self.shown(expression.span(), |machine| machine.run_thunk(&expression.code))
                });
                self.machine.program.sources.forget(&file);
                result.map(Some)
            }
        };
        Ok(result?.filter(|value| !(self.machine.printed && matches!(value.0, value::Value::Nothing))))
    }

    /// Readies an entry for [`Engine::batch`] and [`Engine::odds`]. Definitions before its last expression are its own.
    /// An entry that does not end in an expression is evaluated, as by [`Engine::eval`], and gives `None`.
    pub fn prepare(&mut self, entry: &str) -> Result<Option<Expression>, Error> {
        match self.read_entry(entry)? {
            (_, Ok(statements)) if !matches!(statements.last(), Some(Statement::Expr(_))) => {
                self.transaction(|engine| engine.enter(statements)).map(|_| None)
            }
            (file, statements) => self.expression(&file, statements).map(Some),
        }
    }

    /// Rolls an expression again and again, as if the files were loaded afresh each time.
    pub fn batch(&mut self, expression: &Expression) -> Batch<'_> {
        Batch { saved: Some(self.machine.save_globals()), expression: expression.clone(), engine: self }
    }

    /// Calls a table or function by name.
    pub fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = Value>) -> Result<Value, Error> {
        let id =
            self.machine.program.expect_in_session(&source::nfc(name)).map_err(|error| self.error(error))?;
        self.shown(Span::NONE, |machine| {
            let callee = machine.global(id, Span::NONE)?;
            machine.call(&callee, arguments.into_iter().map(|argument| argument.0))
        })
    }

    /// The value with each stream, range and set inside it made a vector. One that never ends is an error.
    pub fn spell_out(&mut self, value: &Value) -> Result<Value, Error> {
        self.request(|machine| machine.freeze(value.0.clone(), true)).map(Value)
    }

    fn shown(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Machine) -> Outcome<value::Value>,
    ) -> Result<Value, Error> {
        self.request(|machine| {
            let value = work(machine).and_then(|value| machine.check_showable(&value).map(|()| Value(value)));
            value.map_err(|stop| stop.at(span))
        })
    }

    fn read_entry(&mut self, entry: &str) -> Result<(Rc<SourceFile>, Parsed), Error> {
        let text = source::normalize_line_ends(entry.to_owned());
        let file = self.machine.program.add_source(ENTRY_NAME, text).map_err(|error| self.error(error))?;
        let statements = syntax::parse(Input::plain(&file.text, file.base()));
        Ok((file, statements))
    }

    /// The entry as code or, if it is not code that can run, as the heading of a table.
    fn expression(&mut self, file: &SourceFile, statements: Parsed) -> Result<Expression, Error> {
        let as_code = statements.map_err(|error| self.error(error)).and_then(|statements| {
            let expr = syntax::sequence(statements, file.span(0..file.text.len()));
            let code = self.machine.program.expression(SESSION, &expr, Use::Shown);
            self.problems()?;
            Ok(Expression {
                code,
                is_name: matches!(expr.bare().kind, Kind::Name(_)),
                engine: self.interrupter(),
            })
        });
        as_code.or_else(|error| match self.titled(file.text.trim()).as_slice() {
            [] => Err(self.mistyped_heading(file).unwrap_or(error)),
            [table] => Ok(self.table_expression(*table)),
            several => Err(self.error(self.machine.program.ambiguous(file.text.trim(), several))),
        })
    }

    /// Plain words that are not code were meant as a heading, if there are any tables.
    fn mistyped_heading(&self, entry: &SourceFile) -> Option<Error> {
        let words: Vec<&str> = entry.text.split_whitespace().collect();
        let is_plain =
            |word: &&str| word.chars().all(|letter| letter.is_alphabetic() || "'’-".contains(letter));
        let is_code = |word: &&str| ["table", "and", "or", "not", "in", "mod", "div", "if"].contains(word);
        if words.len() < 2 || !words.iter().all(is_plain) || is_code(&words[0]) {
            return None;
        }
        let names: Vec<String> = self.tables().into_iter().map(|table| table.name).collect();
        let error = Diagnostic::error(format!("there is no table called `{}`", excerpt(entry.text.trim())))
            .code("unknown-name")
            .hint("`tablescript list FILE` shows the names")
            .did_you_mean(&source::slug(&entry.text), names.iter().map(String::as_str));
        (!names.is_empty() && (!words.iter().any(is_code) || entry.text.starts_with(char::is_uppercase)))
            .then(|| self.error(error))
    }

    pub(super) fn table_expression(&mut self, table: GlobalId) -> Expression {
        Expression { code: self.machine.program.roll_of(table), is_name: false, engine: self.interrupter() }
    }

    fn enter(&mut self, statements: Vec<Statement>) -> Result<Option<Value>, Error> {
        let shows_last = matches!(statements.last(), Some(Statement::Expr(_)));
        let statements = self.machine.program.enter(statements);
        let defined = statements
            .iter()
            .filter_map(|statement| if let TopStatement::Define(id) = statement { Some(*id) } else { None });
        self.machine.forget_constants(&defined.collect::<Vec<GlobalId>>());
        let thunks = self.machine.program.statements(SESSION, &statements, shows_last);
        self.problems()?;
        let Some(last) = thunks.last() else { return Ok(None) };
        let run_all = |machine: &mut Machine| {
            thunks.iter().try_fold(value::Value::Nothing, |_, thunk| machine.run_thunk(thunk))
        };
        if shows_last {
            self.shown(last.span, run_all).map(Some)
        } else {
            self.request(run_all).map(|_| None)
        }
    }
}

type Parsed = Result<Vec<Statement>, Diagnostic>;
