//! Entries typed at a prompt: redefining names, reloading files, and taking back what failed.

use super::load::{Import, Purpose};
use super::{Global, Module, ModuleId, Namespace, Origin, Program, SESSION, TopStatement, block, library};
use crate::code::{GlobalId, Name};
use crate::syntax::ast::{Expr, Ident, Kind, Statement};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Enough to put the definitions back as they were.
pub struct Checkpoint {
    globals: Vec<Global>,
    session: Module,
    by_path: FxHashMap<PathBuf, ModuleId>,
}

impl Program {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            globals: self.globals.clone(),
            session: self.module(SESSION).clone(),
            by_path: self.by_path.clone(),
        }
    }

    /// Globals made since the checkpoint stay, out of reach, because their numbers may be in use.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.globals.splice(..checkpoint.globals.len(), checkpoint.globals);
        self.modules[SESSION.0] = checkpoint.session;
        self.by_path = checkpoint.by_path;
    }

    /// The files that entries can use without a prefix.
    pub fn session_files(&self) -> &[ModuleId] {
        &self.module(SESSION).imports.uses
    }

    /// Every file that has been read, in the order of reading.
    pub fn loaded_files(&self) -> Vec<ModuleId> {
        let mut modules: Vec<ModuleId> = self.by_path.values().copied().collect();
        modules.sort_by_key(|module| module.0);
        modules
    }

    /// Declares an entry's definitions and imports, and gives what is to be run.
    pub fn enter(&mut self, statements: Vec<Statement>) -> Vec<TopStatement> {
        self.problems.extend(block::slips(&statements));
        let (mut imports, mut to_run): (Vec<Import>, Vec<TopStatement>) = Default::default();
        let mut changed: FxHashSet<Name> = FxHashSet::default();
        for statement in statements {
            match statement {
                Statement::Import { prefix, path } => imports.push(Import { prefix, path }),
                Statement::Expr(expr) => to_run.push(TopStatement::Expr(Rc::new(expr))),
                Statement::Define(name, expr) => {
                    if !self.candidates(SESSION, &[], &name.name).is_empty()
                        || library::find(None, &name.name).is_some()
                    {
                        changed.insert(name.name.clone());
                    }
                    to_run.push(TopStatement::Define(self.define(name, expr)));
                }
            }
        }
        self.unlinked.push((SESSION, imports));
        self.link();
        if !changed.is_empty() {
            self.apply_replacements();
        }
        self.settle();
        if !changed.is_empty() {
            self.resolve_again(|_, expr| mentions(expr, &changed));
        }
        to_run
    }

    fn define(&mut self, name: Ident, expr: Expr) -> GlobalId {
        let global = Global::new(name.name.clone(), name.span, SESSION, Origin::Code(Rc::new(expr)));
        if let Some(id) = self.module(SESSION).names.get(&name.name).map(|ids| ids[0]) {
            self.globals[id.0] = global;
            self.unresolved.push(id);
            return id;
        }
        let id = self.add_global(global);
        self.modules[SESSION.0].names.insert(name.name, [id].into());
        self.modules[SESSION.0].globals.push(id);
        id
    }

    /// Makes a typed definition stand in for the one of the same name in a loaded file.
    fn apply_replacements(&mut self) {
        let session = &self.modules[SESSION.0];
        for (name, typed) in &session.names {
            for file in &session.imports.uses {
                if let Some([only]) = self.modules[file.0].names.get(name).map(|ids| ids.as_slice()) {
                    self.globals[only.0].replaced_by = Some(typed[0]);
                }
            }
        }
    }

    /// Resolves code again after a name has changed its meaning. Code that no longer fits fails when it runs.
    pub(super) fn resolve_again(&mut self, affected: impl Fn(&Global, &Expr) -> bool) {
        for index in 0..self.globals.len() {
            let stale = match &self.globals[index].origin {
                Origin::Code(expr) => affected(&self.globals[index], expr),
                Origin::Printed(_) => true,
                Origin::Library(..) => false,
            };
            if stale {
                self.globals[index].thunk = None;
            }
        }
    }

    /// Lets entries use a file's names. Being newer, they win over typed definitions.
    pub fn use_in_session(&mut self, modules: &[ModuleId]) {
        let has_typed = !self.module(SESSION).names.is_empty();
        let mut used: FxHashSet<ModuleId> = self.session_files().iter().copied().collect();
        for &module in modules {
            if used.insert(module) {
                self.forget_earlier_text(module);
                self.modules[SESSION.0].imports.uses.push(module);
            }
            if has_typed {
                self.drop_typed_definitions_in(module);
            }
        }
        self.resolve_again(|global, _| {
            has_typed && (global.module == SESSION || modules.contains(&global.module))
        });
    }

    /// Text that is loaded under the name of earlier text takes its place.
    fn forget_earlier_text(&mut self, new: ModuleId) {
        let name = |module: ModuleId| -> Option<&str> {
            self.module(module)
                .file
                .as_ref()
                .filter(|_| self.module(module).path.is_none())
                .map(|file| file.name.as_str())
        };
        if let Some(earlier) =
            name(new).and_then(|new| self.session_files().iter().position(|&old| name(old) == Some(new)))
        {
            self.modules[SESSION.0].imports.uses.remove(earlier);
        }
    }

    pub fn loaded_module(&mut self, path: &Path) -> Option<ModuleId> {
        self.by_path.get(&self.loader.as_mut()?.identify(path)).copied()
    }

    /// The imports that typed definitions rely on: any prefix, and the file or else the built-in library.
    pub fn imports_used_in_session(&self) -> Vec<(Option<Name>, Result<ModuleId, &'static str>)> {
        let session = self.module(SESSION);
        let is_used = |file: ModuleId| -> bool {
            let offered = self
                .module(file)
                .names
                .keys()
                .filter(|name| !session.names.contains_key(*name))
                .cloned()
                .collect();
            session
                .globals
                .iter()
                .any(|&id| matches!(&self.global(id).origin, Origin::Code(expr) if mentions(expr, &offered)))
        };
        let files = session.imports.uses.iter().filter(|&&file| is_used(file)).map(|&file| (None, Ok(file)));
        let prefixed = session.imports.prefixes.iter().map(|(prefix, namespace)| match *namespace {
            Namespace::File(file) => (Some(prefix.clone()), Ok(file)),
            Namespace::Library(library) => (Some(prefix.clone()), Err(library)),
        });
        files.chain(prefixed).collect()
    }

    fn drop_typed_definitions_in(&mut self, module: ModuleId) {
        let file = self.module(module).clone();
        let session = &mut self.modules[SESSION.0];
        session.names.retain(|name, _| !file.names.contains_key(name));
        session.globals.retain(|id| !file.names.contains_key(&self.globals[id.0].name));
        for id in file.globals {
            self.globals[id.0].replaced_by = None;
        }
    }

    /// Reads every file again, as new modules. Values made from the old ones keep working.
    pub fn reload(&mut self) {
        self.by_path.clear();
        let mut imports = self.module(SESSION).imports.clone();
        for module in &mut imports.uses {
            *module = self.reload_module(*module);
        }
        for (_, namespace) in &mut imports.prefixes {
            if let Namespace::File(module) = namespace {
                *module = self.reload_module(*module);
            }
        }
        self.modules[SESSION.0].imports = imports;
        self.apply_replacements();
        self.settle();
        self.resolve_again(|global, _| global.module == SESSION);
    }

    fn reload_module(&mut self, old: ModuleId) -> ModuleId {
        let Some(path) = self.module(old).path.clone() else { return old };
        let new = self.load(Path::new(&path), Purpose::Definitions).unwrap_or_else(|error| {
            self.problems.push(error);
            old
        });
        let text = |module: ModuleId| -> Option<&str> {
            self.module(module).file.as_ref().map(|file| file.text.as_str())
        };
        if text(old) != text(new) && self.session_files().contains(&old) {
            self.drop_typed_definitions_in(new);
        }
        new
    }
}

fn mentions(expr: &Expr, names: &FxHashSet<Name>) -> bool {
    let mut found = false;
    expr.walk(&mut |inner| {
        found |= matches!(&inner.kind, Kind::Name(name) if names.contains(name));
        !found
    });
    found
}
