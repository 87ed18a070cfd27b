//! A definition or printed table at the top of a file or entry.

use super::Workspace;
use super::unit::UnitId;
use crate::code::{Function, GlobalId, Lease, Name, Signature};
use crate::diagnostic::Diagnostic;
use crate::printed::{Outline, PrintedTable};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::Expr;
use crate::{library, lower};
use std::rc::Rc;

/// Where code stands, and so which names it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Entries typed at a prompt, or handed over by a host program.
    Session,
    Unit(UnitId),
    Library,
}

pub struct Global {
    pub name: Name,
    pub span: Span,
    pub scope: Scope,
    pub origin: Origin,
    /// Tells it from other globals that have had its number.
    pub serial: usize,
    /// An entry defined it, though a file may have taken it over since.
    pub is_typed: bool,
    /// It was typed when its name already meant something, and so takes the place of a file's definition.
    pub(super) stands_in: bool,
    /// The code of no arguments that gives its value.
    pub(super) code: Option<Rc<Function>>,
    /// Each global name in that code, and where it stands.
    pub references: Vec<(Name, Span)>,
    pub(super) lease: Option<Lease>,
}

#[derive(Clone)]
pub enum Origin {
    Code {
        expr: Rc<Expr>,
        signature: Option<Rc<Signature>>,
        source: Rc<SourceFile>,
    },
    /// Its position among the printed tables of its unit.
    Printed(usize),
    /// That printed table as a link sees it. It has no name of its own.
    View(GlobalId, Rc<PrintedTable>),
    /// Code with this fault would have defined it.
    Broken(Diagnostic),
}

impl Origin {
    pub fn code(expr: Expr, source: &Rc<SourceFile>) -> Origin {
        Origin::Code { signature: lower::signature_of(&expr), expr: Rc::new(expr), source: source.clone() }
    }
}

impl Global {
    /// That of its file, unless it was typed.
    pub fn unit(&self) -> Option<UnitId> {
        if let Scope::Unit(unit) = self.scope { Some(unit) } else { None }
    }

    /// The whole definition, or the whole printed table.
    pub fn extent(&self) -> Span {
        match &self.origin {
            Origin::Code { expr, .. } => Span::new(self.span.start.min(expr.span.start), expr.span.end),
            _ => self.span,
        }
    }

    pub fn is_table(&self) -> bool {
        match &self.origin {
            Origin::Code { signature, .. } => signature.as_ref().is_some_and(|signature| signature.is_table),
            Origin::Printed(_) => true,
            Origin::View(..) | Origin::Broken(_) => false,
        }
    }

    /// Whether it is defined as something other than a table or function.
    pub fn is_value(&self) -> bool {
        matches!(self.origin, Origin::Code { signature: None, .. })
    }

    /// Whether both are code, and the same but for the margin of a quote or list.
    pub(super) fn is_written_like(&self, other: &Global) -> bool {
        fn lines(global: &Global) -> Option<impl Iterator<Item = &str>> {
            let Origin::Code { source, .. } = &global.origin else { return None };
            Some(source.slice(global.extent()).lines().map(|line| line.trim_start_matches(['>', ' ', '\t'])))
        }
        lines(self).zip(lines(other)).is_some_and(|(own, others)| own.eq(others))
    }
}

impl Workspace {
    pub(super) fn add_global(&mut self, name: Name, span: Span, scope: Scope, origin: Origin) -> GlobalId {
        let (serial, is_typed) = (self.fresh_id(), scope == Scope::Session);
        let global = Global {
            name,
            span,
            scope,
            origin,
            serial,
            is_typed,
            stands_in: false,
            code: None,
            references: Vec::new(),
            lease: None,
        };
        GlobalId(library::COUNT + self.globals.insert(global))
    }

    pub fn outline(&self, id: GlobalId) -> Option<&Outline> {
        match self.global(id) {
            Global { scope: Scope::Unit(unit), origin: Origin::Printed(index), .. } => {
                Some(&self.unit(*unit).outlines()[*index])
            }
            _ => None,
        }
    }

    /// A printed table, which is read in full if it has not been yet.
    pub fn printed(&self, id: GlobalId) -> Option<&PrintedTable> {
        match self.global(id) {
            Global { scope: Scope::Unit(unit), origin: Origin::Printed(index), .. } => {
                Some(self.unit(*unit).table(*index))
            }
            _ => None,
        }
    }

    /// Whether it is a list that nothing marks as a table.
    pub fn is_incidental(&self, id: GlobalId) -> bool {
        self.outline(id).is_some_and(|outline| outline.is_incidental)
    }

    /// Whether a property or a tracker of the same name wins over it.
    pub(in crate::workspace) fn gives_way(&self, id: GlobalId) -> bool {
        self.is_incidental(id)
            || self.global(id).unit().is_some_and(|unit| self.unit(unit).document.yields_names)
    }

    /// Whether it is a table in which a reader keeps code of its own.
    pub fn is_hidden(&self, id: GlobalId) -> bool {
        self.is_incidental(id) && self.global(id).name.starts_with('_')
    }

    pub fn is_section(&self, id: GlobalId) -> bool {
        let global = self.global(id);
        global
            .unit()
            .is_some_and(|unit| self.unit(unit).document.sections.binary_search(&global.span).is_ok())
    }

    pub fn signature(&self, id: GlobalId) -> Option<Rc<Signature>> {
        match &self.global(id).origin {
            Origin::Code { signature, .. } => signature.clone(),
            Origin::View(_, table) => Some(lower::printed_signature(table)),
            _ => self.printed(id).map(lower::printed_signature),
        }
    }
}
