//! Loads files and their imports, and turns each name into a slot.

mod block;
mod call;
mod dice;
mod expr;
mod function;
pub mod library;
mod library_calls;
mod load;
mod names;
mod printed;
mod scope;
mod session;
mod stages;
mod table;

pub use load::{FileLoader, Loader, Purpose};
pub use stages::Stage;

use crate::code::{Call, Function, GlobalId, Name, Node, Signature};
use crate::diagnostic::Diagnostic;
use crate::document::PrintedTable;
use crate::source::{SourceFile, Sources, Span};
use crate::syntax::ast::Expr;
use library::Entry;
use rustc_hash::FxHashMap;
use scope::Resolver;
use smallvec::SmallVec;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(usize);

/// Entries typed at a prompt, or handed over by a host program.
pub const SESSION: ModuleId = ModuleId(0);
const LIBRARY: ModuleId = ModuleId(1);

/// Everything that has been loaded.
pub struct Program {
    pub sources: Sources,
    pub globals: Vec<Global>,
    modules: Vec<Module>,
    by_path: FxHashMap<PathBuf, ModuleId>,
    from_library: FxHashMap<(&'static str, &'static str), GlobalId>,
    /// The natives in use, as `Body::Native` numbers them.
    pub natives: Vec<&'static Entry>,
    /// Modules and globals that have been named but not yet resolved.
    unlinked: Vec<(ModuleId, Vec<load::Import>)>,
    unresolved: Vec<GlobalId>,
    next_id: usize,
    pub loader: Option<Box<dyn Loader>>,
    /// Errors and warnings found since they were last taken.
    pub problems: Vec<Diagnostic>,
    /// Bare dice in printed cells are rolled.
    roll_dice: bool,
    /// Warn of code that is allowed but suspect.
    pub lint: bool,
}

#[derive(Clone)]
pub struct Global {
    pub name: Name,
    pub span: Span,
    pub module: ModuleId,
    /// Known for a function or table.
    pub signature: Option<Rc<Signature>>,
    pub origin: Origin,
    /// A definition typed later that takes this one's place.
    replaced_by: Option<GlobalId>,
    /// The code of no arguments that gives its value.
    thunk: Option<Rc<Function>>,
}

#[derive(Clone)]
pub enum Origin {
    Code(Rc<Expr>),
    Library(Rc<Expr>, &'static Entry),
    Printed(Rc<PrintedTable>),
}

#[derive(Clone, Default)]
pub struct Module {
    pub file: Option<Rc<SourceFile>>,
    /// Where it was read from, if it was.
    pub path: Option<PathBuf>,
    /// Only printed tables can share a name.
    names: FxHashMap<Name, SmallVec<[GlobalId; 1]>>,
    imports: Imports,
    /// Definitions and printed tables, in order.
    pub globals: Vec<GlobalId>,
    pub statements: Vec<TopStatement>,
}

#[derive(Clone)]
pub enum TopStatement {
    Define(GlobalId),
    Expr(Rc<Expr>),
}

#[derive(Clone, Default)]
struct Imports {
    uses: Vec<ModuleId>,
    prefixes: Vec<(Name, Namespace)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Namespace {
    File(ModuleId),
    Library(&'static str),
}

/// What becomes of the value of an expression at the top of a file or entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Discarded,
    /// It is shown, so the bare name of a table rolls.
    Shown,
}

impl Program {
    pub fn new() -> Program {
        Program {
            sources: Sources::default(),
            globals: Vec::new(),
            modules: vec![Module::default(), Module::default()],
            by_path: FxHashMap::default(),
            from_library: FxHashMap::default(),
            natives: Vec::new(),
            unlinked: Vec::new(),
            unresolved: Vec::new(),
            next_id: 0,
            loader: None,
            problems: Vec::new(),
            roll_dice: false,
            lint: false,
        }
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }

    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.0]
    }

    fn fresh_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id - 1
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        let id = GlobalId(self.globals.len());
        // A printed table waits until it is used: a folder of notes holds thousands.
        if !matches!(global.origin, Origin::Printed(_)) {
            self.unresolved.push(id);
        }
        self.globals.push(global);
        id
    }

    /// Resolves all the code that has been named so far, so that its errors are known before it runs.
    pub fn settle(&mut self) {
        while !self.unresolved.is_empty() || !self.unlinked.is_empty() {
            self.link();
            for id in std::mem::take(&mut self.unresolved) {
                self.resolve_global(id);
            }
        }
    }

    fn resolve_global(&mut self, id: GlobalId) -> Rc<Function> {
        let global = self.global(id).clone();
        if let Some(thunk) = global.thunk {
            return thunk;
        }
        let thunk = Resolver::new(self, global.module).global(&global);
        self.globals[id.0].thunk = Some(thunk.clone());
        thunk
    }

    /// The code that gives a global's value, and the faults in a printed table's cells if it is new.
    /// Those faults stay in the code, to be raised when their rows are rolled.
    pub fn thunk(&mut self, id: GlobalId) -> (Rc<Function>, Vec<Diagnostic>) {
        let known = self.problems.len();
        let thunk = self.resolve_global(id);
        self.settle();
        (thunk, self.problems.split_off(known))
    }

    /// Resolves an expression that stands at the top of `module`.
    pub fn expression(&mut self, module: ModuleId, expr: &Expr, purpose: Use) -> Rc<Function> {
        self.link();
        let thunk = Resolver::new(self, module).top_expression(expr, purpose);
        self.settle();
        thunk
    }

    /// The code of each statement in turn. With `shows_last`, the last is an expression whose value is wanted.
    pub fn statements(
        &mut self,
        module: ModuleId,
        statements: &[TopStatement],
        shows_last: bool,
    ) -> Vec<Rc<Function>> {
        let thunks = statements.iter().enumerate().map(|(index, statement)| match statement {
            TopStatement::Define(id) => {
                Resolver::new(self, module).thunk(None, Span::NONE, |_| Node::Global(*id, Span::NONE))
            }
            TopStatement::Expr(expr) if shows_last && index + 1 == statements.len() => {
                self.expression(module, expr, Use::Shown)
            }
            TopStatement::Expr(expr) => self.expression(module, expr, Use::Discarded),
        });
        thunks.collect()
    }

    /// Code that rolls a table with no arguments.
    pub fn roll_of(&mut self, table: GlobalId) -> Rc<Function> {
        let span = self.global(table).span;
        let call = Call {
            callee: Node::Global(table, span),
            arguments: [].into(),
            options: [].into(),
            span: Span::NONE,
        };
        Resolver::new(self, SESSION).thunk(None, span, |_| Node::Call(Box::new(call)))
    }

    pub fn set_roll_dice(&mut self, roll_dice: bool) {
        self.roll_dice = roll_dice;
        self.resolve_again(|_, _| false);
    }
}

impl Global {
    fn new(name: Name, span: Span, module: ModuleId, origin: Origin) -> Global {
        let signature = match &origin {
            Origin::Code(expr) | Origin::Library(expr, _) => function::signature_of(expr),
            Origin::Printed(table) => Some(printed::signature(table)),
        };
        Global { name, span, module, signature, origin, replaced_by: None, thunk: None }
    }

    /// The whole definition, or the whole printed table.
    pub fn extent(&self) -> Span {
        match &self.origin {
            Origin::Code(expr) => Span::new(self.span.start.min(expr.span.start), expr.span.end),
            _ => self.span,
        }
    }

    pub fn is_replaced(&self) -> bool {
        self.replaced_by.is_some()
    }

    pub fn is_table(&self) -> bool {
        self.signature.as_ref().is_some_and(|signature| signature.is_table)
    }
}
