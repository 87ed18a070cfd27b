//! One version of one file: its text, its globals and its imports.

use super::Workspace;

use super::disk::files::FileId;
use super::global::{Origin, Scope};
use super::lookup::imports::Imports;
use super::lookup::names::Claim;
use super::lookup::trackers::BookNames;
use crate::code::{GlobalId, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::{self, Depth, Document, Page, Tables};
use crate::lower::{self, Import};
use crate::printed::{Outline, PrintedTable, View};
use crate::source::{SourceFile, Span, slug};
use crate::syntax::ast::{Expr, Statement};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use std::mem::take;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(pub(super) usize);

pub type Units = IndexSet<UnitId, FxBuildHasher>;

pub struct Unit {
    pub source: Rc<SourceFile>,
    /// A script that is run from text has none.
    pub file: Option<FileId>,
    /// Definitions and then printed tables, in order.
    pub globals: Vec<GlobalId>,
    /// Only printed tables can share a name.
    pub(super) names: FxHashMap<Name, SmallVec<[(GlobalId, Claim); 1]>>,
    pub statements: Vec<TopStatement>,
    pub wanted_imports: Vec<Import>,
    pub(super) imports: Rc<Imports>,
    /// Less its statements, which have been declared.
    pub document: Document,
    /// Its tables as links see them, by position, view and whether the link brings a total. They are among its globals.
    pub(super) views: FxHashMap<(usize, View, bool), GlobalId>,
    /// With their values. They are not among its globals, since no other file sees them.
    pub(super) properties: Option<Vec<(GlobalId, serde_json::Value)>>,
    /// Present once it has been read as part of a book.
    pub(super) book: Option<Rc<BookNames>>,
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
    pub(super) fn table(&self, index: usize) -> &Rc<PrintedTable> {
        self.document.table(&self.source, index)
    }

    pub fn glance_at_tables(&self) -> Tables {
        self.document.glance_at_tables(&self.source)
    }

    pub fn page(&self) -> Option<&Rc<Page>> {
        self.document.page(&self.source)
    }

    pub(super) fn globals_and_properties(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.iter().chain(self.properties.iter().flatten().map(|(id, _)| id)).copied()
    }

    pub fn outlines(&self) -> &[Outline] {
        &self.document.outlines
    }

    pub fn why_it_cannot_run(&self) -> Option<Diagnostic> {
        self.document.why_it_cannot_run(&self.source)
    }

    /// Whether it has a table or definition, or code that is marked as ours. Any other is an ordinary note.
    pub fn is_ours(&self) -> bool {
        self.document.blocks.iter().any(|block| block.is_marked)
            || self.globals.len() > self.outlines().iter().filter(|outline| outline.is_incidental).count()
    }

    /// Whether an editor should show this fault in it.
    pub fn is_concerned(&self, fault: &Diagnostic) -> bool {
        let is_here = self.source.span(0..self.source.text.len()).contains(fault.span);
        is_here && (self.is_ours() || !self.document.is_unmarked(&self.source, fault.span))
    }
}

impl Workspace {
    /// Declares what `source` defines. Other files see none of it until it is some file's current unit.
    pub(super) fn add_unit(&mut self, source: Rc<SourceFile>, file: Option<FileId>) -> UnitId {
        let mut document = formats::read(&source, if self.options.lint { Depth::Check } else { Depth::Skim });
        let (statements, attempted) = (take(&mut document.statements), take(&mut document.attempted_names));
        document.faults.extend(lower::slips(&statements));
        let id = UnitId(self.units.vacant_key());
        let mut unit = Unit {
            source,
            file,
            globals: Vec::new(),
            names: FxHashMap::default(),
            statements: Vec::new(),
            wanted_imports: Vec::new(),
            imports: self.session.no_imports.clone(),
            document,
            views: FxHashMap::default(),
            properties: None,
            book: None,
            is_reported: false,
        };
        self.declare_code(&mut unit, Scope::Unit(id), statements);
        self.declare_printed(&mut unit, Scope::Unit(id));
        self.declare_broken(&mut unit, Scope::Unit(id), attempted);
        self.units.insert(unit);
        self.trackers.unsearched.push(id);
        self.look_for_faults(id);
        id
    }

    /// Has all that is wrong with a unit join the problems.
    pub(super) fn look_for_faults(&mut self, id: UnitId) {
        let unit = &self.units[id.0];
        self.problems.extend(unit.document.faults.iter().map(|fault| (Scope::Unit(id), fault.clone())));
        self.unlinked.extend((!unit.wanted_imports.is_empty()).then_some(id));
        // What follows from a syntax error is only noise, except to `check`.
        if self.options.lint || !unit.document.faults.iter().any(|fault| fault.code.is_syntax()) {
            let defined =
                unit.globals.iter().filter(|&&id| matches!(self.global(id).origin, Origin::Code { .. }));
            for id in defined.copied().collect::<Vec<GlobalId>>() {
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
                    let origin = Origin::code(expr, &unit.source);
                    let id = self.add_global(name.name.clone(), name.span, scope, origin);
                    unit.names.insert(name.name, [(id, Claim::Code)].into());
                    unit.globals.push(id);
                    unit.statements.push(TopStatement::Define(id));
                }
            }
        }
    }

    /// Gives each table all of its names, but for those that code has taken.
    fn declare_printed(&mut self, unit: &mut Unit, scope: Scope) {
        let (
            Unit {
                document: Document { outlines, faults, sections, yields_names, .. }, names, globals, ..
            },
            lint,
        ) = (unit, self.options.lint);
        names.reserve(outlines.iter().map(|outline| outline.names.len()).sum());
        for (index, outline) in outlines.iter().enumerate() {
            let id = self.add_global(outline.names[0].clone(), outline.span, scope, Origin::Printed(index));
            globals.push(id);
            for name in &outline.names {
                let claim = match outline.label.as_ref() == Some(name) {
                    is_label if *yields_names && (is_label || outline.is_incidental) => Claim::GuestList,
                    _ if *yields_names => Claim::Guest,
                    true => Claim::Header,
                    false if sections.binary_search(&outline.span).is_ok() => Claim::Section,
                    false if outline.is_incidental => Claim::List,
                    false => Claim::Table,
                };
                let holders = names.entry(name.clone()).or_default();
                match holders[..] {
                    [(code, Claim::Code)] if lint && claim == Claim::Table => {
                        faults.push(hidden_table(name, self.global(code).span, outline.span))
                    }
                    [(_, Claim::Code)] => {}
                    _ => holders.push((id, claim)),
                }
            }
        }
        // `## Town name` is nearer to `town-name` than a `## Name` under `# Town` is.

        for (name, holders) in names.iter_mut().filter(|(_, holders)| holders.len() > 1) {
            let is_titled = |id: GlobalId| match self.global(id).origin {
                Origin::Printed(index) => outlines[index].titles.iter().any(|title| slug(title) == **name),
                _ => false,
            };
            if let Some(claim) = holders.iter().find(|(id, _)| is_titled(*id)).map(|(_, claim)| *claim) {
                holders.retain(|(id, own)| *own != claim || is_titled(*id));
            }
        }
        // A message calls a table by a name that is its alone, if it has one.
        for (outline, &id) in outlines.iter().zip(&globals[globals.len() - outlines.len()..]) {
            let mut own = outline.names.iter().filter(|name| names[*name][0].1 != Claim::Code);
            if let Some(name) = own.clone().find(|name| names[*name].len() == 1).or(own.next()) {
                self.global_mut(id).name = name.clone();
            }
        }
    }

    /// Using a name that broken code would have defined gives that code's fault.
    fn declare_broken(&mut self, unit: &mut Unit, scope: Scope, attempted: Vec<(String, Span)>) {
        for (name, span) in attempted {
            let errors = || unit.document.faults.iter().filter(|fault| fault.is_error());
            let fault = errors().find(|fault| fault.span.end >= span.start).or(errors().next_back());
            if let Some(fault) = fault.filter(|_| !unit.names.contains_key(name.as_str())) {
                let id = self.add_global(name.as_str().into(), span, scope, Origin::Broken(fault.clone()));
                unit.names.insert(name.into(), [(id, Claim::Broken)].into());
                unit.globals.push(id);
            }
        }
    }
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
