//! The workspace as the code that is being lowered sees it.

use super::OPENED_FILES;
use crate::code::{GlobalId, How, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::{Found, Import, Outer, Possible, Role, Sort, Source};
use crate::printed::{Link, PrintedTable, Reference};
use crate::source::{Sources, Span};
use crate::syntax::ast::Ident;
use crate::workspace::lookup::headings::Uses;
use crate::workspace::lookup::imports::Imports;
use crate::workspace::lookup::names::Place;
use crate::workspace::{Meaning, Origin, Scope, Workspace};
use rustc_hash::FxHashMap;
use std::convert::Infallible;
use std::rc::Rc;

/// Suggestions cost a pass over every name, which a file full of errors cannot afford.
const MOST_SUGGESTIONS: usize = 100;

pub struct Surroundings<'w> {
    workspace: &'w mut Workspace,
    scope: Scope,
    is_cell: bool,
    /// The names that its holes make last for the whole game.
    pub is_in_book: bool,
    inner: Vec<Imports>,
    pub references: Vec<(Name, Span)>,
    unknown_names: usize,
    /// The scope, imports and kind of the code round each table that is being lowered in place.
    left: Vec<(Scope, Vec<Imports>, bool)>,
    names_wanted: FxHashMap<GlobalId, Rc<[Name]>>,
    uses: Uses,
}

impl Surroundings<'_> {
    pub fn new(workspace: &mut Workspace, scope: Scope, is_cell: bool) -> Surroundings<'_> {
        Surroundings {
            workspace,
            scope,
            is_cell,
            is_in_book: false,
            inner: Vec::new(),
            references: Vec::new(),
            unknown_names: 0,
            left: Vec::new(),
            names_wanted: Default::default(),
            uses: Default::default(),
        }
    }
}

impl Outer for Surroundings<'_> {
    fn find(
        &mut self,
        name: &str,
        span: Span,
        role: Role<'_>,
        locals: &dyn Fn() -> Vec<String>,
    ) -> Result<Found, Diagnostic> {
        let is_script = !self.is_cell && !matches!(role, Role::Rolled);
        let place = Place { scope: self.scope, inner: &self.inner, is_script };
        self.references.push((name.rsplit(':').next().unwrap_or(name).into(), span));
        let mut meanings = self.workspace.meanings(place, name);
        if let ([typed], Role::Rolled | Role::Called(_)) = (&meanings[..], role)
            && self.workspace.typed_named(name) == Some(*typed)
            && self.workspace.table_wins(name).is_some()
        {
            meanings = self.workspace.tables_named(name);
        }
        if let Role::Default = role {
            meanings.retain(|id| id.library_entry().is_none() && self.workspace.global(*id).is_value());
        }
        if !matches!(role, Role::Called(_)) {
            meanings = self.workspace.or_tracker(place, name, meanings, !matches!(role, Role::Default));
        }
        if let Role::Called(fits) = role
            && let Some(function) = self.workspace.library_function(place, (name, span), &meanings, fits)
        {
            return Ok(self.workspace.found(function, span));
        }
        match *meanings {
            [only] => Ok(self.workspace.found(only, span)),
            [] if let Role::Default = role => Err(Diagnostic::error("").code(Code::UnknownName)),
            [] if name == "it" && self.scope == Scope::Session && self.workspace.session.has_it => {
                let it = self.workspace.make_it();
                Ok(self.workspace.found(it, span))
            }
            [] => {
                self.unknown_names += 1;
                let is_heard = !self.workspace.options.lint || self.workspace.mentions.is_none();
                let suggests =
                    is_heard && self.workspace.problems.len() + self.unknown_names <= MOST_SUGGESTIONS;
                Err(self.workspace.unknown(place, name, span, suggests.then(locals)))
            }
            ref several => Err(self.workspace.ambiguous(self.scope, name, several)),
        }
    }

    fn note_local(&mut self, span: Span, defined_at: Span) {
        self.workspace.note_mention(span, Meaning::Local(defined_at));
    }

    fn follow(&mut self, link: &Link) -> Result<(Found, Option<Diagnostic>), Diagnostic> {
        self.references.push((OPENED_FILES.into(), link.span));
        let (table, doubt) = self.workspace.follow(self.scope, link)?;
        self.references.push((self.workspace.global(table).name.clone(), link.span));
        Ok((self.workspace.found(table, link.span), doubt))
    }

    fn referred(&mut self, reference: &Reference) -> Result<Option<Found>, Diagnostic> {
        self.references.push((OPENED_FILES.into(), reference.span));
        let Some(table) = self.workspace.referred(self.scope, reference)? else { return Ok(None) };
        self.references.push((self.workspace.global(table).name.clone(), reference.span));
        Ok(Some(self.workspace.found(table, reference.span)))
    }

    fn only_table(&mut self, names: &[String]) -> Option<Found> {
        let place = Place { scope: self.scope, inner: &self.inner, is_script: false };
        self.references.extend(names.iter().map(|name| (name.as_str().into(), Span::NONE)));
        let meanings = names.iter().flat_map(|name| self.workspace.meanings(place, name));
        let mut tables = meanings.filter(|id| {
            id.library_entry().is_none()
                && self.workspace.global(*id).is_table()
                && !self.workspace.is_section(*id)
        });
        let table = tables.next().filter(|first| tables.all(|other| other == *first))?;
        let is_rolled = self.workspace.printed(table).is_none_or(PrintedTable::needs_no_choice);
        Some(self.workspace.found(table, Span::NONE)).filter(|found| {
            is_rolled && found.signature.as_ref().is_some_and(|signature| signature.required == 0)
        })
    }

    fn sort(&mut self, name: &str) -> Sort {
        let place = Place { scope: self.scope, inner: &self.inner, is_script: false };
        self.references.push((name.into(), Span::NONE));
        let meanings = self.workspace.meanings(place, name);
        let meanings = match self.is_in_book {
            true => self.workspace.or_tracker(place, name, meanings, false),
            false => self.workspace.or_property(place, name, meanings),
        };
        match meanings.first().copied().filter(|id| id.library_entry().is_none()) {
            None => Sort::Nothing,
            Some(id) if self.workspace.is_section(id) => Sort::Section,
            Some(id) if self.workspace.is_incidental(id) => Sort::List,
            Some(id) if self.workspace.global(id).is_table() => Sort::Table,
            Some(id) if self.workspace.property_value(id).is_some() => Sort::Property,
            Some(id) if self.workspace.global(id).span.is_none() => Sort::Property,
            Some(id) if self.workspace.global(id).is_value() => Sort::Value,
            Some(_) => Sort::Function,
        }
    }

    fn tracker(&mut self, Ident { name, span }: &Ident, how: How) -> Result<Option<Found>, Diagnostic> {
        let place = Place { scope: self.scope, inner: &self.inner, is_script: !self.is_cell };
        let name = &self.workspace.tracker_spelling(place, name, how);
        self.references.push((name.as_str().into(), *span));
        match *self.workspace.changed_by(place, name, how, self.is_in_book) {
            [] if how == How::Set => Ok(None),
            [] => Err(self.workspace.no_tracker(place, name, *span)),
            [only] => Ok(Some(self.workspace.found(only, *span))),
            ref several => Err(self.workspace.ambiguous(self.scope, name, several)),
        }
    }

    fn tested(&mut self, name: &str, span: Span) -> Option<(Found, Option<Diagnostic>)> {
        let place = Place { scope: self.scope, inner: &self.inner, is_script: false };
        let (id, doubt) = self.workspace.tested(place, name, span)?;
        self.references.push((self.workspace.global(id).name.clone(), span));
        Some((self.workspace.found(id, span), doubt))
    }

    fn printed(&self, id: GlobalId) -> Option<(Name, Rc<PrintedTable>)> {
        let global = self.workspace.global(Some(id).filter(|id| id.library_entry().is_none())?);
        let Origin::Printed(index) = global.origin else { return None };
        Some((global.name.clone(), self.workspace.unit(global.unit()?).table(index).clone()))
    }

    fn names_wanted(&mut self, table: GlobalId) -> Rc<[Name]> {
        self.names_wanted
            .entry(table)
            .or_insert_with(|| self.workspace.names_wanted(table, &mut self.uses).into())
            .clone()
    }

    fn enter_table(&mut self, table: GlobalId) {
        self.left.push((self.scope, std::mem::take(&mut self.inner), self.is_cell));
        (self.scope, self.is_cell) = (self.workspace.global(table).scope, true);
    }

    fn leave_table(&mut self) {
        if let Some(left) = self.left.pop() {
            (self.scope, self.inner, self.is_cell) = left;
        }
    }

    fn visit_results(&self, source: Source, visit: &mut dyn FnMut(Possible<'_>)) {
        self.workspace.visit_results(source, visit);
    }

    fn kept(&self, name: &str) -> Option<Span> {
        let typed = self.workspace.global(self.workspace.typed_named(name)?);
        (self.scope == Scope::Session && typed.is_value()).then_some(typed.span)
    }

    fn has_note(&mut self, name: &str) -> bool {
        self.references.push((OPENED_FILES.into(), Span::NONE));
        self.workspace.has_note(self.scope, name)
    }

    fn first_field(&self, table: GlobalId) -> Option<Name> {
        self.workspace.signature(Some(table).filter(|id| id.library_entry().is_none())?)?.first_field.clone()
    }

    fn enter_block(&mut self, wanted: &[Import]) -> Vec<Diagnostic> {
        let (mut imports, known) = (Imports::default(), self.workspace.problems.len());
        let mut faults = self.workspace.import_all(self.scope, wanted, &mut imports);
        let Ok(()) = self.workspace.read_waiting_files::<Infallible>(&mut || Ok(()));
        faults.extend(self.workspace.take_errors_since(known));
        self.references.push((OPENED_FILES.into(), Span::NONE));
        self.inner.push(imports);
        faults
    }

    fn leave_block(&mut self) {
        self.inner.pop();
    }

    fn sources(&self) -> &Sources {
        &self.workspace.sources
    }

    fn fresh_id(&mut self) -> usize {
        self.workspace.fresh_id()
    }
}
