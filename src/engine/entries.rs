//! Expressions and definitions handed over as text.

use super::play::Take;
use super::{Engine, Error, Value, request};
use crate::code::{Body, Function, GlobalId, Name, Node};
use crate::diagnostic::Code;
use crate::diagnostic::{Diagnostic, Remedy, excerpt};
use crate::eval::{Machine, Outcome, SavedGlobals};
use crate::lower::Use;
use crate::source::{self, SourceFile, Span};
use crate::syntax::ast::{How, Kind, Statement};
use crate::syntax::{self, Input};
use crate::value;
use crate::workspace::Scope;
use std::rc::Rc;

/// What messages call the text of an entry.
const ENTRY_NAME: &str = "<entry>";

/// An expression that is ready to be rolled many times by the engine that prepared it.
#[derive(Clone)]
pub struct Expression {
    pub(super) code: Rc<Function>,
    /// It is just the name of a value. Dice that it holds are then rolled afresh.
    is_name: bool,
    /// As it was typed, or the table's name.
    pub(super) title: Name,
    /// It is played in place of the code.
    pub(super) book: Option<Rc<crate::book::Book>>,
    engine: super::Interrupter,
}

impl std::fmt::Debug for Expression {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Expression").field(&self.title).finish()
    }
}

impl Expression {
    pub(super) fn check_engine(&self, machine: &Machine) -> Outcome<()> {
        match std::sync::Arc::ptr_eq(&self.engine.0, &machine.steps.interrupt) {
            true => Ok(()),
            false => Err(Diagnostic::error("this expression was prepared by another engine").into()),
        }
    }

    pub(super) fn evaluate(&self, machine: &mut Machine) -> Outcome<value::Value> {
        self.check_engine(machine)?;
        if let Some(book) = &self.book {
            return book.perform(machine, book.start, &mut Vec::new());
        }
        match machine.run_thunk(&self.code)? {
            value::Value::Dice(dice) if self.is_name => Ok(machine.dice_value(dice.dice.clone(), dice.span)),
            value => Ok(value),
        }
    }

    /// What it calls, if that is all it does and it is not the library's.
    pub(super) fn callee(&self) -> Option<GlobalId> {
        match &self.code.body {
            Body::Node(Node::Call(call)) if let Node::Global(id, _) = call.callee => {
                Some(id).filter(|id| id.library_entry().is_none())
            }
            _ => None,
        }
    }

    pub(super) fn span(&self) -> Span {
        self.code.span
    }
}

/// Independent results of one expression, without end. Dropping it puts back the values that names had.
pub struct Batch<'e> {
    machine: Machine<'e>,
    expression: Expression,
    keeps_entry_values: bool,
    saved: Option<SavedGlobals>,
}

impl Batch<'_> {
    /// See [`Engine::spell_out`].
    pub fn spell_out(&mut self, value: &Value) -> Result<Value, Error> {
        request(&mut self.machine, |machine| machine.freeze(value.0.clone(), true)).map(Value)
    }
}

impl Iterator for Batch<'_> {
    type Item = Result<Value, Error>;

    fn next(&mut self) -> Option<Result<Value, Error>> {
        self.machine.roll_globals_afresh(self.keeps_entry_values);
        let (expression, span) = (&self.expression, self.expression.span());
        Some(shown(&mut self.machine, span, |machine| match expression.code.body {
            Body::Node(Node::Change(_)) => {
                let error =
                    Diagnostic::error("this only changes a tracker, and each of several rolls starts afresh");
                Err(error.at(span).hint("make the whole change in one entry, as in `chaos += 3`").into())
            }
            _ => expression.evaluate(machine),
        }))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if let Some(saved) = self.saved.take() {
            self.machine.memory.restore_globals(saved);
        }
    }
}

impl Engine {
    /// Evaluates an entry. Its definitions stay, and replace earlier ones of the same name, whose values they may use.
    /// The heading of a printed table, as typed, rolls that table. An entry that fails changes no definition.
    ///
    /// There is no result if the entry ends in a definition, or prints something and gives `()`.
    pub fn eval(&mut self, entry: &str) -> Result<Option<Value>, Error> {
        self.eval_into(entry, &mut Take::default())
    }

    pub(super) fn eval_into(&mut self, entry: &str, take: &mut Take) -> Result<Option<Value>, Error> {
        let (file, statements) = self.read_entry(entry)?;
        match statements {
            Ok(statements) if statements.iter().any(|statement| !matches!(statement, Statement::Expr(_))) => {
                self.transaction(|engine| engine.enter(&file, statements, take))
            }
            Ok(statements) if statements.is_empty() => Ok(None),
            statements => {
                let expression = self.expression(&file, statements)?;
                take.book = expression.book;
                self.result(&[], expression.code, take).and_then(|result| self.keep_any_changes(result, take))
            }
        }
    }

    /// Readies an entry for [`Engine::batch`] and [`Engine::odds`]. Definitions before its last expression are its own.
    /// An entry that does not end in an expression is evaluated, as by [`Engine::eval`], and gives `None`.
    pub fn prepare(&mut self, entry: &str) -> Result<Option<Expression>, Error> {
        match self.read_entry(entry)? {
            (file, Ok(statements)) if !matches!(statements.last(), Some(Statement::Expr(_))) => {
                let mut take = Take::default();
                self.transaction(|engine| engine.enter(&file, statements, &mut take))?;
                self.end_turn(entry, None, take, None);
                Ok(None)
            }
            (file, statements) => self.expression(&file, statements).map(Some),
        }
    }

    /// Rolls an expression again and again, as if the files were loaded afresh each time.
    pub fn batch(&mut self, expression: &Expression) -> Batch<'_> {
        let keeps_entry_values = self.keeps_entry_values;
        let machine = self.machine();
        let saved = Some(machine.memory.save_globals());
        Batch { machine, expression: expression.clone(), keeps_entry_values, saved }
    }

    /// Calls a table or function by name.
    pub fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = Value>) -> Result<Value, Error> {
        let id = self.workspace.expect_at_prompt(&source::nfc(name)).map_err(|error| self.error(error))?;
        shown(&mut self.machine(), Span::NONE, |machine| {
            let callee = machine.global(id, Span::NONE)?;
            machine.call(&callee, arguments.into_iter().map(|argument| argument.0))
        })
    }

    /// The value with each stream, range and set inside it made a vector. One that never ends is an error.
    pub fn spell_out(&mut self, value: &Value) -> Result<Value, Error> {
        self.request(|machine| machine.freeze(value.0.clone(), true)).map(Value)
    }

    /// An entry has no result if it gives nothing, but prints something or changes a tracker.
    pub(super) fn result(
        &mut self,
        first: &[Rc<Function>],
        last: Rc<Function>,
        take: &mut Take,
    ) -> Result<Option<Value>, Error> {
        let asks = self.play.asks_for_names && take.tape.is_some();
        let mut machine = self.machine();
        (machine.added, machine.asked) = (Some(Vec::new()), asks.then(Vec::new));
        let value = shown(&mut machine, last.span, |machine| {
            first.iter().try_for_each(|thunk| machine.run_thunk(thunk).map(drop))?;
            take.run(machine, &last)
        });
        take.tape = machine.set_tape(None);
        (take.trackers, take.added) =
            (std::mem::take(&mut machine.trackers), machine.added.take().unwrap_or_default());
        let is_idle = |value: &Value| match value.0 {
            value::Value::Nothing => machine.printed || !take.trackers.is_empty(),
            _ => value.as_str() == Some("") && (!take.trackers.is_empty() || !take.story.is_empty()),
        };
        Ok(Some(value?).filter(|value| !is_idle(value)))
    }

    pub(super) fn read_entry(&mut self, entry: &str) -> Result<(Rc<SourceFile>, Parsed), Error> {
        let text = source::normalize_line_ends(entry.to_owned());
        let file = self.workspace.add_source(ENTRY_NAME, text).map_err(|error| self.error(error))?;
        let statements = syntax::parse(Input::plain(&file.text, file.base()));
        Ok((file, statements))
    }

    /// The entry as a list to roll, a move, or whatever else it is.
    fn expression(&mut self, file: &Rc<SourceFile>, statements: Parsed) -> Result<Expression, Error> {
        let words = file.text.trim();
        if !words.chars().all(|letter| letter.is_alphanumeric() || " '’-:".contains(letter))
            || !words.contains(char::is_alphabetic)
            || crate::dice::scan(words).is_some()
        {
            return self.code_or_heading(file, statements);
        } else if let Some(name) = self.list_named(words) {
            let (file, statements) = self.read_entry(&format!("tables:pick({name})"))?;
            return Ok(Expression { title: words.into(), ..self.code_or_heading(&file, statements)? });
        }
        let expression = self.code_or_heading(file, statements);
        let table = match expression.as_ref().map(Expression::callee) {
            Ok(None) => return expression,
            table => table.ok().flatten(),
        };
        match self.move_named(words, table)? {
            Some(book) => Ok(self.playing(book, words)),
            None => expression,
        }
    }

    /// The entry as code or, if it is not code that can run, as the heading of a table.
    fn code_or_heading(&mut self, file: &Rc<SourceFile>, statements: Parsed) -> Result<Expression, Error> {
        let as_code = statements.map_err(|error| self.error(error)).and_then(|statements| {
            let expr = syntax::sequence(statements, file.span(0..file.text.len()));
            // `gain ground` may be a heading.
            if matches!(expr.kind, Kind::Change(_, How::Gain | How::Lose, _))
                && !self.titled(file.text.trim()).is_empty()
            {
                return Err(self.error(Diagnostic::error("this is a heading")));
            }
            self.workspace.begin();
            let code = self.workspace.expression(Scope::Session, file, &expr, Use::Shown);
            // Only a block's imports can have changed anything.
            self.settle().inspect_err(|_| self.workspace.roll_back())?;
            let is_called = matches!(code.body, Body::Node(Node::Call(_)));
            Ok(Expression {
                code,
                is_name: matches!(expr.bare().kind, Kind::Name(_)) && !is_called,
                title: file.text.trim().into(),
                book: None,
                engine: self.interrupter(),
            })
        });
        as_code.or_else(|error| match self.titled(file.text.trim()).as_slice() {
            [] => Err(self.counted_table(file).or_else(|| self.mistyped_heading(file)).unwrap_or(error)),
            [table] => Ok(self.table_expression(*table)),
            several => Err(self.error(self.workspace.ambiguous(Scope::Session, file.text.trim(), several))),
        })
    }

    /// `3 rumours` asks for three rolls.
    fn counted_table(&self, entry: &SourceFile) -> Option<Error> {
        let (count, words) = entry.text.trim().split_once(' ')?;
        let (count, name): (u32, String) = (count.parse().ok()?, source::slug(words));
        let is_table = |name: &&str| matches!(*self.workspace.meanings_at_prompt(name), [id] if self.workspace.global(id).is_table());
        let plural = format!("{name}s");
        let name = [&name, name.trim_end_matches('s'), &plural].into_iter().find(is_table)?;
        let error = Diagnostic::error("a number before a table's name does not roll it")
            .at(entry.span(0..entry.text.len()));
        Some(
            self.error(
                error.code(Code::Syntax).hint(format!(
                    "write `times({count}, {name})`, or `draw({name}, {count})` for no repeats"
                )),
            ),
        )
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
        let names: Vec<&str> =
            self.table_ids().map(self.workspace.unique_names()).map(|name| &**name).collect();
        let error = Diagnostic::error(format!("there is no table called `{}`", excerpt(entry.text.trim())))
            .code(Code::UnknownName)
            .remedy(Remedy::ListTables)
            .did_you_mean(&source::slug(&entry.text), names.iter().copied());
        (!names.is_empty() && (!words.iter().any(is_code) || entry.text.starts_with(char::is_uppercase)))
            .then(|| self.error(error))
    }

    pub(super) fn table_expression(&mut self, table: GlobalId) -> Expression {
        let code = self.workspace.roll_of(table);
        self.expression_of(code, self.workspace.global(table).name.clone())
    }

    pub(super) fn expression_of(&self, code: Rc<Function>, title: Name) -> Expression {
        Expression { code, is_name: false, title, book: None, engine: self.interrupter() }
    }

    fn enter(
        &mut self,
        file: &Rc<SourceFile>,
        statements: Vec<Statement>,
        take: &mut Take,
    ) -> Result<Option<Value>, Error> {
        let shows_last = matches!(statements.last(), Some(Statement::Expr(_)));
        for statement in &statements {
            if let Statement::Define(name, expr) = statement
                && !matches!(expr.bare().kind, Kind::Function(_))
            {
                self.workspace.check_value_name(name).map_err(|error| self.error(error))?;
            }
        }
        let formers = self.before_defining(&statements, take);
        let statements = self.workspace.enter(file, statements);
        self.watched(|workspace, watch| workspace.settle(watch))?;
        let last_use = if shows_last { Use::Shown } else { Use::Discarded };
        let thunks = self.workspace.statements(Scope::Session, file, &statements, last_use);
        self.settle()?;
        let result = self.with_formers(formers, |engine| match thunks.split_last() {
            Some((last, first)) if shows_last => engine.result(first, last.clone(), take),
            _ => engine.request(|machine| {
                thunks.iter().try_for_each(|thunk| machine.run_thunk(thunk).map(drop))?;
                take.trackers = std::mem::take(&mut machine.trackers);
                Ok(None)
            }),
        })?;
        self.fix_values(take).and_then(|()| self.keep_changes(result, take))
    }
}

fn shown(
    machine: &mut Machine,
    span: Span,
    work: impl FnOnce(&mut Machine) -> Outcome<value::Value>,
) -> Result<Value, Error> {
    request(machine, |machine| {
        let value = work(machine).and_then(|value| machine.check_showable(&value).map(|()| Value(value)));
        value.map_err(|stop| stop.at(span))
    })
}

type Parsed = Result<Vec<Statement>, Diagnostic>;
