//! Lowering code against the workspace, and what the evaluator sees of it.

mod surroundings;

use super::disk::files::Strictness;
use super::global::{Origin, Scope};
use super::lookup::names::Place;
use super::unit::{TopStatement, UnitId};
use super::{Meaning, Workspace};
use crate::code::{Card, Changes, Deck, Definitions, Function, GlobalId, Lease, Name, Node, Signature};
use crate::diagnostic::{Code, Diagnostic};
use crate::library::Entry;
use crate::lower::{self, Deed, Found, InBook, Lowerer, PageBit, Use, Ways};
use crate::printed::Cell;
use crate::source::{SourceFile, Sources, Span};
use crate::syntax::ast::{self, Expr, Statement};
use crate::syntax::{self, Input};
use std::convert::Infallible;
use std::rc::Rc;
use surroundings::Surroundings;

/// Stands among a global's references for the files that it opens itself, which any change of files may affect.
pub const OPENED_FILES: &str = "";

pub struct LibraryGlobal {
    expr: Rc<Expr>,
    signature: Option<Rc<Signature>>,
    code: Option<Rc<Function>>,
}

struct Lowered {
    code: Rc<Function>,
    faults: Vec<Diagnostic>,
    references: Vec<(Name, Span)>,
}

impl Workspace {
    fn lower(
        &mut self,
        scope: Scope,
        source: Option<Rc<SourceFile>>,
        is_cell: bool,
        work: impl FnOnce(&mut Lowerer<'_>) -> Rc<Function>,
    ) -> Lowered {
        let options = self.options.clone();
        let mut outer = Surroundings::new(self, scope, is_cell);
        let mut lowerer = Lowerer::new(&mut outer, source, options);
        let code = work(&mut lowerer);
        Lowered { code, faults: lowerer.faults, references: outer.references }
    }

    fn library_global(&mut self, entry: &'static Entry) -> &mut LibraryGlobal {
        self.library.entry(GlobalId::of_library(entry)).or_insert_with(|| {
            match syntax::parse(Input::plain(entry.source, 0)).map(|mut statements| statements.pop()) {
                Ok(Some(Statement::Define(_, expr))) => {
                    LibraryGlobal { signature: lower::signature_of(&expr), expr: Rc::new(expr), code: None }
                }
                other => unreachable!(
                    "the tests load every library definition, yet {} gives {other:?}",
                    entry.name
                ),
            }
        })
    }

    /// Whether any code has named this part of the library.
    pub fn has_named(&self, entry: &Entry) -> bool {
        self.library.contains_key(&GlobalId::of_library(entry))
    }

    fn lease(&mut self, id: GlobalId) -> Lease {
        self.global_mut(id).lease.get_or_insert_default().clone()
    }

    /// That of any global, the library's included.
    pub fn any_signature(&mut self, id: GlobalId) -> Option<Rc<Signature>> {
        match id.library_entry() {
            Some(entry) => self.library_global(entry).signature.clone(),
            None => self.signature(id),
        }
    }

    fn found(&mut self, id: GlobalId, span: Span) -> Found {
        self.note_mention(span, Meaning::Global(id));
        if let Some(entry) = id.library_entry() {
            let signature = self.library_global(entry).signature.clone();
            return Found { id, signature, defined_at: Span::NONE, lease: None };
        }
        let id = self.replacement(id).unwrap_or(id);
        Found {
            id,
            signature: self.signature(id),
            defined_at: self.global(id).span,
            lease: Some(self.lease(id)),
        }
    }

    /// No heading breaks a call to the library. The call is to the table only if it fits that and not the function.
    fn library_function(
        &mut self,
        place: Place<'_>,
        (name, span): (&str, Span),
        tables: &[GlobalId],
        fits: &dyn Fn(&Signature) -> bool,
    ) -> Option<GlobalId> {
        tables.first().filter(|id| id.library_entry().is_none()).and_then(|&id| self.outline(id))?;
        let function = self.in_library(place, name)?;
        let fits_function = fits(&*self.any_signature(function)?);
        let fits_table = tables.len() == 1 && self.signature(tables[0]).is_some_and(|table| fits(&table));
        if fits_function
            && fits_table
            && !self.is_incidental(tables[0])
            && self.global(tables[0]).scope == place.scope
        {
            let message = format!("this calls the library's `{name}`, not the table of that name");
            let hint = format!(
                "for the table, give it an `^id` and call that; for the function, write `{}`",
                function.library_entry()?.full_name()
            );
            self.report(place.scope, Diagnostic::warning(Code::HiddenTable, message).at(span).hint(hint));
        }
        (fits_function || !fits_table).then_some(function)
    }

    /// What `name` means in an entry.
    pub fn expect_at_prompt(&mut self, name: &str) -> Result<GlobalId, Diagnostic> {
        match *self.meanings(Place::PROMPT, name) {
            [only] => Ok(self.found(only, Span::NONE).id),
            [] => Err(self.unknown(Place::PROMPT, name, Span::NONE, Some(Vec::new()))),
            ref several => Err(self.ambiguous(Scope::Session, name, several)),
        }
    }

    /// The code that gives a global's value, and its faults if it is new.
    /// Those of a printed table's cells stay in the code too, to be raised when their rows are rolled.
    pub fn lower_global(&mut self, id: GlobalId) -> (Rc<Function>, Vec<Diagnostic>) {
        let global = self.global(id);
        if let Some(code) = &global.code {
            return (code.clone(), Vec::new());
        }
        let (name, span, scope, origin) =
            (global.name.clone(), global.span, global.scope, global.origin.clone());
        let unit = global.unit().map(|unit| self.unit(unit));
        let (source, table) = match &origin {
            Origin::Code { source, .. } => (Some(source.clone()), None),
            Origin::Printed(index) => {
                unit.map(|unit| (unit.source.clone(), unit.table(*index).clone())).unzip()
            }
            _ => (unit.map(|unit| unit.source.clone()), None),
        };
        let is_cell = unit.is_some() && !matches!(origin, Origin::Code { .. });
        let mut lowered = self.lower(scope, source.clone(), is_cell, |lowerer| match &origin {
            Origin::Code { expr, .. } => lowerer.global(&name, span, expr),
            Origin::Printed(_) => lowerer.printed_global(&name, table.as_ref().expect("it is in a file")),
            Origin::View(_, table) => lowerer.printed_global(&name, table),
            Origin::Broken(fault) => lowerer.failing_global(&name, span, fault.clone()),
        });
        if let Some(fault) = self.fault_that_spoils(id, &lowered.faults) {
            lowered.code =
                self.lower(scope, source, false, |lowerer| lowerer.failing_global(&name, span, fault)).code;
        }
        self.set_references(id, lowered.references);
        self.global_mut(id).code = Some(lowered.code.clone());
        (lowered.code, lowered.faults)
    }

    /// A faulty definition that was let in from a folder fails as a whole, since not every fault has a place in its code.
    fn fault_that_spoils(&self, id: GlobalId, own: &[Diagnostic]) -> Option<Diagnostic> {
        let global = self.global(id);
        let (Scope::Unit(unit), Origin::Code { .. }, Strictness::Lenient) =
            (global.scope, &global.origin, self.strictness(global.scope))
        else {
            return None;
        };
        let in_reading = self
            .unit(unit)
            .document
            .faults
            .iter()
            .filter(|fault| !fault.code.is_syntax() && global.extent().contains(fault.span));
        own.iter().chain(in_reading).find(|fault| fault.is_error()).cloned()
    }

    /// Lowers an expression that stands at the top of a file or entry. Its faults join the problems.
    pub fn expression(
        &mut self,
        scope: Scope,
        source: &Rc<SourceFile>,
        expr: &Expr,
        purpose: Use,
    ) -> Rc<Function> {
        let lowered =
            self.lower(scope, Some(source.clone()), false, |lowerer| lowerer.top_expression(expr, purpose));
        self.problems.extend(lowered.faults.into_iter().map(|fault| (scope, fault)));
        lowered.code
    }

    /// The code of a hole in a page's prose, with its errors. A whole record is spelt out there, so no warning matters.
    pub fn hole(&mut self, id: UnitId, hole: &Cell) -> (Rc<Function>, Vec<Diagnostic>) {
        let source = Some(self.unit(id).source.clone());
        let Lowered { code, faults, .. } =
            self.lower(Scope::Unit(id), source, true, |lowerer| lowerer.hole(hole));
        (code, faults.into_iter().filter(Diagnostic::is_error).collect())
    }

    pub(super) fn page_code(
        &mut self,
        id: UnitId,
        bits: Vec<PageBit<'_>>,
    ) -> (Rc<Function>, Vec<Diagnostic>) {
        let source = self.unit(id).source.clone();
        let span = source.span(0..source.text.len());
        let Lowered { code, faults, .. } =
            self.lower(Scope::Unit(id), Some(source), true, |lowerer| lowerer.page(bits, span));
        (code, faults)
    }

    /// The code that fills in a line of Markdown that was typed, and its faults.
    pub fn lower_note(&mut self, source: &Rc<SourceFile>) -> (Rc<Function>, Vec<Diagnostic>) {
        let (holes, mut bits, mut done) = (crate::formats::holes_in_prose(source), Vec::new(), 0);
        for hole in &holes {
            let bytes = source.range(hole.span);
            bits.extend([
                PageBit::Markdown(&source.text[std::mem::replace(&mut done, bytes.end)..bytes.start]),
                PageBit::Hole(hole),
            ]);
        }
        bits.push(PageBit::Markdown(&source.text[done..]));
        let span = source.span(0..source.text.len());
        let Lowered { code, faults, .. } =
            self.lower(Scope::Session, Some(source.clone()), true, |lowerer| lowerer.page(bits, span));
        (code, faults)
    }

    /// A part of a book, with what it does and its faults.
    pub fn lower_in_book(
        &mut self,
        id: UnitId,
        ways: &Rc<Ways>,
        work: impl FnOnce(&mut Lowerer<'_>) -> Rc<Function>,
    ) -> (Rc<Function>, Vec<Deed>, Vec<Diagnostic>) {
        let (source, options) = (self.unit(id).source.clone(), self.options.clone());
        let mut outer = Surroundings::new(self, Scope::Unit(id), true);
        outer.is_in_book = true;
        let mut lowerer = Lowerer::new(&mut outer, Some(source), options);
        lowerer.book = Some(InBook { ways: ways.clone(), deeds: Vec::new() });
        let code = work(&mut lowerer);
        (code, lowerer.book.map(|book| book.deeds).unwrap_or_default(), lowerer.faults)
    }

    /// Its faults, though it has been lowered before.
    pub fn lower_afresh(&mut self, id: GlobalId) -> Vec<Diagnostic> {
        self.forget_code(id);
        self.lower_global(id).1
    }

    /// Code that rolls a table as though it stood alone at the top of its file.
    pub fn bare_table(
        &mut self,
        scope: Scope,
        source: &Rc<SourceFile>,
        span: Span,
        table: &ast::Table,
    ) -> Rc<Function> {
        let roll = |lowerer: &mut Lowerer<'_>| Node::Roll(lowerer.table(None, span, table));
        self.lower(scope, Some(source.clone()), false, |lowerer| lowerer.thunk(None, span, roll)).code
    }

    /// The code of each statement in turn. `last` says what becomes of the last one's value.
    pub fn statements(
        &mut self,
        scope: Scope,
        source: &Rc<SourceFile>,
        statements: &[TopStatement],
        last: Use,
    ) -> Vec<Rc<Function>> {
        let lowered = statements.iter().enumerate().map(|(index, statement)| match statement {
            TopStatement::Define(id) => self.value_of(*id),
            TopStatement::Expr(expr) if index + 1 == statements.len() => {
                self.expression(scope, source, expr, last)
            }
            TopStatement::Expr(expr) => self.expression(scope, source, expr, Use::Discarded),
        });
        lowered.collect()
    }

    pub(super) fn value_of(&mut self, id: GlobalId) -> Rc<Function> {
        self.lower(Scope::Session, None, false, |lowerer| lowerer.value_of(id)).code
    }

    /// Code that rolls a table with no arguments.
    pub fn roll_of(&mut self, table: GlobalId) -> Rc<Function> {
        let (span, lease) = (self.global(table).span, self.lease(table));
        self.lower(Scope::Session, None, false, |lowerer| lowerer.roll_of(table, span, lease)).code
    }

    /// Code that is lowered while running may have opened files, whose own code is lowered when it is needed.
    pub(super) fn link_opened_files(&mut self) {
        while let Some(unit) = self.unlinked.pop() {
            self.link(unit);
            let Ok(()) = self.read_waiting_files::<Infallible>(&mut || Ok(()));
        }
        self.unlowered.clear();
        self.take_errors_since(0);
    }

    fn library_code(&mut self, entry: &'static Entry) -> Rc<Function> {
        let LibraryGlobal { expr, code, .. } = self.library_global(entry);
        if let Some(code) = code {
            return code.clone();
        }
        let expr = expr.clone();
        let code =
            self.lower(Scope::Library, None, false, |lowerer| lowerer.library_global(entry, &expr)).code;
        self.library_global(entry).code.insert(code).clone()
    }
}

impl Definitions for Workspace {
    fn code(&mut self, id: GlobalId) -> Rc<Function> {
        if let Some(entry) = id.library_entry() {
            return self.library_code(entry);
        }
        let (code, _) = self.lower_global(id);
        self.link_opened_files();
        code
    }

    fn passage(&mut self, site: Span, heading: &str, names: &[Name]) -> Result<Rc<Function>, Diagnostic> {
        let unit = self.unit_at(site).and_then(|id| Some((id, self.unit(id).page()?.clone())));
        let Some((unit, page)) = unit else {
            let error = Diagnostic::error(
                "`passage` reads the Markdown page that it is called from, and this call is not in one",
            );
            return Err(
                error.hint("call it in a code block of the page, as in `text(heading) :> passage(heading)`")
            );
        };
        let source = self.unit(unit).source.clone();
        let stretches = page.passage(&source, heading)?;
        let lowered =
            self.lower(Scope::Unit(unit), Some(source), true, |lowerer| lowerer.passage(&stretches, names));
        self.link_opened_files();
        lowered.faults.into_iter().find(Diagnostic::is_error).map_or(Ok(lowered.code), Err)
    }

    fn answer(&mut self, typed: &str) -> Option<Rc<Function>> {
        let source = self.add_source("<answer>", typed.to_owned()).ok()?;
        let statements = syntax::parse(Input::plain(&source.text, source.base())).ok()?;
        let [Statement::Expr(expr)] = &statements[..] else { return None };
        // A word such as `last` is an answer of its own, and not the library's function.
        if matches!(&expr.kind, ast::Kind::Name(name) if self.meaning_at(Scope::Session, true, name).is_some_and(|id| id.library_entry().is_some()))
        {
            return None;
        }
        let lowered = self.lower(Scope::Session, Some(source.clone()), false, |lowerer| {
            lowerer.top_expression(expr, Use::Shown)
        });
        (!lowered.faults.iter().any(Diagnostic::is_error)).then_some(lowered.code)
    }

    fn deck(&mut self, name: &Name, span: Span, dealt: &[Card]) -> Deck {
        self.deck_at(name, span, dealt)
    }

    fn is_typed(&self, id: GlobalId) -> bool {
        id.library_entry().is_none() && self.global(id).is_typed
    }

    fn is_tracker(&mut self, id: GlobalId) -> bool {
        id.library_entry().is_none()
            && (self.is_made(id)
                || self.global(id).is_value() && self.is_changed(&self.global(id).name.clone()))
    }

    fn sources(&self) -> &Sources {
        &self.sources
    }

    fn take_changes(&mut self) -> Option<Changes> {
        self.history.for_memory.take()
    }
}
