//! One version of one file: its text, its globals and its imports.

use super::Workspace;
use super::content::{self, Content};
use super::disk::files::FileId;
use super::global::{Origin, Scope};
use super::lookup::imports::Imports;
use super::lookup::names::Rank;
use crate::code::{GlobalId, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{self, Outline, PrintedTable, Standing, View};
use crate::library;
use crate::lower::{self, Import};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{Expr, Statement};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(pub(super) usize);

pub type Tables = Rc<[Rc<PrintedTable>]>;
pub type Units = IndexSet<UnitId, FxBuildHasher>;

pub struct Unit {
    pub source: Rc<SourceFile>,
    /// A script that is run from text has none.
    pub file: Option<FileId>,
    /// Definitions and then printed tables, in order.
    pub globals: Vec<GlobalId>,
    /// Only printed tables can share a name.
    pub(super) names: FxHashMap<Name, SmallVec<[(GlobalId, Rank); 1]>>,
    pub statements: Vec<TopStatement>,
    pub(super) wanted_imports: Vec<Import>,
    pub(super) imports: Rc<Imports>,
    pub(super) outlines: Vec<Outline>,
    pub(super) tables: OnceCell<Tables>,
    /// Its tables as links see them, by position, view and whether the link brings a total. They are among its globals.
    pub(super) views: FxHashMap<(usize, View, bool), GlobalId>,
    /// What reading it found wrong.
    pub(super) faults: Vec<Diagnostic>,
    run_fault: Option<Diagnostic>,
    has_code: bool,
    is_marked: bool,
    pub(super) untagged: Vec<Span>,
    /// Nothing shows that it was meant for us, so in a folder its faults are not told.
    pub(super) is_stranger: bool,
    /// It has been said that part of it is passed over.
    pub(super) is_reported: bool,
}

#[derive(Clone)]
pub enum TopStatement {
    Define(GlobalId),
    Expr(Rc<Expr>),
}

impl Unit {
    /// A note's tables are read in full when one of them is first used.
    pub(super) fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| shared(document::markdown_tables(&self.source)))
    }

    /// The same, but not kept if they have not been used.
    pub fn glance_at_tables(&self) -> Tables {
        match self.tables.get() {
            None if !self.outlines.is_empty() => shared(document::markdown_tables(&self.source)),
            known => known.cloned().unwrap_or_default(),
        }
    }

    pub fn outlines(&self) -> &[Outline] {
        &self.outlines
    }

    pub fn why_it_cannot_run(&self) -> Option<Diagnostic> {
        self.run_fault.clone().or_else(|| (!self.has_code).then(|| content::no_code(&self.source)))
    }

    /// Whether it has a table or definition, or code that is marked as ours. Any other is an ordinary note.
    pub fn is_ours(&self) -> bool {
        self.is_marked
            || self.globals.len() > self.outlines.iter().filter(|outline| outline.is_incidental).count()
    }

    /// Whether an editor should show this fault in it.
    pub fn is_concerned(&self, fault: &Diagnostic) -> bool {
        let is_here = self.source.span(0..self.source.text.len()).contains(fault.span);
        is_here && (self.is_ours() || !self.untagged.iter().any(|block| block.contains(fault.span)))
    }

    fn give_name(&mut self, name: Name, id: GlobalId, rank: Rank) {
        self.names.entry(name).or_default().push((id, rank));
    }
}

impl Workspace {
    /// Declares what `source` defines. Other files see none of it until it is some file's current unit.
    pub(super) fn add_unit(&mut self, source: Rc<SourceFile>, file: Option<FileId>) -> UnitId {
        let mut content = Content::read(&source, self.options.lint, file.is_none());
        content.faults.extend(lower::slips(&content.statements));
        let id = UnitId(self.units.vacant_key());
        let mut unit = Unit {
            source,
            file,
            globals: Vec::new(),
            names: FxHashMap::default(),
            statements: Vec::new(),
            wanted_imports: Vec::new(),
            imports: self.session.no_imports.clone(),
            outlines: content.outlines,
            tables: content.tables.map_or_else(OnceCell::new, |tables| shared(tables).into()),
            views: FxHashMap::default(),
            faults: content.faults,
            run_fault: content.run_fault,
            has_code: content.has_code,
            is_marked: content.is_marked,
            untagged: content.untagged,
            is_stranger: content.is_stranger,
            is_reported: false,
        };
        self.declare_code(&mut unit, Scope::Unit(id), content.statements);
        self.declare_printed(&mut unit, Scope::Unit(id));
        self.declare_broken(&mut unit, Scope::Unit(id), content.attempted_names);
        self.units.insert(unit);
        self.look_for_faults(id);
        id
    }

    /// Has all that is wrong with a unit join the problems.
    pub(super) fn look_for_faults(&mut self, id: UnitId) {
        let unit = &self.units[id.0];
        self.problems.extend(unit.faults.iter().map(|fault| (Scope::Unit(id), fault.clone())));
        self.unlinked.extend((!unit.wanted_imports.is_empty()).then_some(id));
        // What follows from a syntax error is only noise, except to `check`.
        if self.options.lint || !unit.faults.iter().any(|fault| fault.code.is_syntax()) {
            let defined = unit.statements.iter().filter_map(|statement| match statement {
                TopStatement::Define(id) => Some(*id),
                TopStatement::Expr(_) => None,
            });
            for id in defined.collect::<Vec<GlobalId>>() {
                self.forget_code(id);
                self.unlowered.push(id);
            }
        }
    }

    fn declare_code(&mut self, unit: &mut Unit, scope: Scope, statements: Vec<Statement>) {
        for statement in statements {
            match statement {
                Statement::Import { prefix, path } => unit.wanted_imports.push(Import { prefix, path }),
                Statement::Expr(expr) => unit.statements.push(TopStatement::Expr(Rc::new(expr))),
                Statement::Define(name, expr) => {
                    let id = self.add_global(
                        name.name.clone(),
                        name.span,
                        scope,
                        Origin::code(expr, &unit.source),
                    );
                    unit.names.insert(name.name, [(id, Rank::First)].into());
                    unit.globals.push(id);
                    unit.statements.push(TopStatement::Define(id));
                }
            }
        }
    }

    /// Gives each table all of its names, but for those that code has taken.
    fn declare_printed(&mut self, unit: &mut Unit, scope: Scope) {
        let (mut outlines, first) = (std::mem::take(&mut unit.outlines), unit.globals.len());
        outlines.iter_mut().for_each(add_name_past_library);
        unit.names.reserve(outlines.iter().map(|outline| outline.names.len()).sum());
        for (index, outline) in outlines.iter().enumerate() {
            let id = self.add_global(outline.names[0].0.clone(), outline.span, scope, Origin::Printed(index));
            unit.globals.push(id);
            for (name, standing) in &outline.names {
                let holder = unit.names.get(name).map(|holders| self.global(holders[0].0));
                match holder.filter(|holder| matches!(holder.origin, Origin::Code { .. })) {
                    None => unit.give_name(name.clone(), id, Rank::from(*standing)),
                    Some(code) if self.options.lint && *standing == Standing::Established => {
                        unit.faults.push(hidden_table(name, code.span, outline.span))
                    }
                    Some(_) => {}
                }
            }
        }
        // A message calls a table by a name that is its alone, if it has one.
        for (outline, &id) in outlines.iter().zip(&unit.globals[first..]) {
            let holders = |name: &Name| -> &[(GlobalId, Rank)] { &unit.names[name] };
            let mut own = outline
                .names
                .iter()
                .map(|(name, _)| name)
                .filter(|name| matches!(self.global(holders(name)[0].0).origin, Origin::Printed(_)));
            if let Some(name) = own.clone().find(|name| holders(name).len() == 1).or(own.next()) {
                self.global_mut(id).name = name.clone();
            }
        }
        unit.outlines = outlines;
    }

    /// Using a name that broken code would have defined gives that code's fault.
    fn declare_broken(&mut self, unit: &mut Unit, scope: Scope, attempted: Vec<(String, Span)>) {
        for (name, span) in attempted {
            let errors = || unit.faults.iter().filter(|fault| fault.is_error());
            let fault = errors().find(|fault| fault.span.end >= span.start).or(errors().next_back());
            if let Some(fault) = fault.filter(|_| !unit.names.contains_key(name.as_str())) {
                let id = self.add_global(name.as_str().into(), span, scope, Origin::Broken(fault.clone()));
                unit.give_name(name.into(), id, Rank::Broken);
                unit.globals.push(id);
            }
        }
    }
}

/// A table that yields its best name to the library needs another.
fn add_name_past_library(outline: &mut Outline) {
    let (name, standing) = &outline.names[0];
    let loses_to = |entry: &library::Entry| !entry.yields() || *standing == Standing::Incidental;
    if *standing != Standing::Established && library::find(None, name).is_some_and(loses_to) {
        outline.names.push((format!("table-{name}").into(), *standing));
    }
}

fn shared(tables: Vec<PrintedTable>) -> Tables {
    tables.into_iter().map(Rc::new).collect()
}

fn hidden_table(name: &str, code: Span, table: Span) -> Diagnostic {
    Diagnostic::warning(
        Code::HiddenTable,
        format!("this definition of `{name}` hides the table of that name"),
    )
    .at(code)
    .related(table, "the table")
    .hint("rename one of them")
}
