//! Entries typed at a prompt, and the files that they can use.

use super::Workspace;
use super::changes::Undo;
use super::disk::files::{FileId, Watch};
use super::global::{Origin, Scope};
use super::lookup::imports::{Imports, Target};
use super::lookup::names::{Claim, Meanings, Place};
use super::lowering::OPENED_FILES;
use super::unit::{TopStatement, UnitId, Units};
use crate::code::{Function, GlobalId, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::{self, Import};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{Ident, Statement};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::path::Path;
use std::rc::Rc;

pub type Typed = IndexMap<Name, GlobalId, FxBuildHasher>;

#[derive(Default)]
pub struct Session {
    pub typed: Typed,
    pub imports: Rc<Imports>,
    /// Shared by every file that imports nothing.
    pub no_imports: Rc<Imports>,
    /// `it` means the last result, wherever it means nothing else.
    pub has_it: bool,
    /// Made when it is first named. The evaluator is given its value.
    pub it: Option<GlobalId>,
    /// A campaign keeps what is typed, so no file takes it over.
    is_kept: bool,
    filled: Option<FileId>,
    /// The typed names whose definitions have changed since this was last taken.
    pub(super) redefined: Vec<Name>,
}

impl Workspace {
    /// The files that entries can use without a prefix.
    pub fn session_units(&self) -> Units {
        self.units_in(&self.session.imports)
    }

    /// The definitions that entries have made, in order.
    pub fn typed(&self) -> impl Iterator<Item = GlobalId> + Clone {
        self.session.typed.values().copied()
    }

    /// Declares an entry's definitions and imports, and gives what is to be run.
    pub fn enter(&mut self, source: &Rc<SourceFile>, statements: Vec<Statement>) -> Vec<TopStatement> {
        self.problems.extend(lower::slips(&statements).into_iter().map(|fault| (Scope::Session, fault)));
        let (mut wanted, mut to_run): (Vec<Import>, Vec<TopStatement>) = Default::default();
        for statement in statements {
            match statement {
                Statement::Import { prefix, path } => wanted.push(Import { prefix, path }),
                Statement::Expr(expr) => to_run.push(TopStatement::Expr(Rc::new(expr))),
                Statement::Define(name, expr) => {
                    to_run.push(TopStatement::Define(self.define(name, Origin::code(expr, source))))
                }
            }
        }
        if !wanted.is_empty() {
            let mut imports = Imports::clone(&self.session.imports);
            let faults = self.import_all(Scope::Session, &wanted, &mut imports);
            self.problems.extend(faults.into_iter().map(|fault| (Scope::Session, fault)));
            self.set_imports(Scope::Session, Rc::new(imports));
        }
        to_run
    }

    pub fn typed_values_naming(&self, name: &str) -> Vec<GlobalId> {
        let users = self.index.users.get(name).into_iter().flatten().copied();
        users
            .filter(|&id| self.global(id).is_value() && self.typed_named(&self.global(id).name) == Some(id))
            .collect()
    }

    pub fn typed_named(&self, name: &str) -> Option<GlobalId> {
        self.session.typed.get(name).copied()
    }

    /// Code that gives what a name means at the prompt now, even once it has been defined again.
    pub fn present_meaning(&mut self, name: &str) -> Option<Rc<Function>> {
        match (self.typed_named(name), &*self.meanings(Place::PROMPT, name)) {
            (Some(typed), _) => Some(self.lower_global(typed).0),
            (None, &[only]) => Some(self.value_of(only)),
            _ => None,
        }
    }

    pub fn keep_typed(&mut self) {
        self.session.is_kept = true;
    }

    pub fn take_redefined(&mut self) -> Vec<Name> {
        std::mem::take(&mut self.session.redefined)
    }

    pub fn allow_it(&mut self) {
        self.session.has_it = true;
    }

    pub fn it(&self) -> Option<GlobalId> {
        self.session.it
    }

    pub(super) fn make_it(&mut self) -> GlobalId {
        let none =
            Diagnostic::error("there is no result yet for `it` to stand for").hint("roll something first");
        let id = self.session.it.unwrap_or_else(|| {
            self.add_global("it".into(), Span::NONE, Scope::Session, Origin::Broken(none))
        });
        *self.session.it.insert(id)
    }

    /// Drops a typed definition, if there is one of this name.
    pub fn undefine(&mut self, name: &Name) {
        if let Some((position, _, typed)) = self.session.typed.shift_remove_full(name) {
            self.history.undo.push(Undo::Dropped(position, typed));
            self.history.for_memory.get_or_insert_default();
            self.note_changed_meaning(name);
        }
    }

    pub fn define(&mut self, name: Ident, origin: Origin) -> GlobalId {
        let stands_in = !self.meanings(Place::PROMPT, &name.name).is_empty();
        // The number stays, so that code which is held elsewhere sees the new definition.
        self.note_changed_meaning(&name.name);
        let id = match self.session.typed.get(&name.name) {
            Some(&id) => {
                let undo = self.redefine(id, name.span, origin);
                self.history.undo.push(undo);
                id
            }
            None => {
                let id = self.add_global(name.name.clone(), name.span, Scope::Session, origin);
                self.session.typed.insert(name.name, id);
                self.history.undo.push(Undo::Defined);
                id
            }
        };
        self.global_mut(id).stands_in = stands_in;
        self.unlowered.push(id);
        id
    }

    /// A typed definition stands in for a file's under all of that one's names.
    pub(super) fn note_changed_meaning(&mut self, name: &Name) {
        let others: Vec<Name> = self
            .imported(&self.session.imports, name)
            .iter()
            .flat_map(|&(id, _)| self.names_of(id))
            .cloned()
            .collect();
        self.session.redefined.push(name.clone());
        self.history.changed_names.extend(others.into_iter().chain([name.clone()]));
    }

    /// The typed definition that stands in for one in a loaded file.
    pub fn replacement(&self, id: GlobalId) -> Option<GlobalId> {
        let unit = self.global(id).unit()?;
        let typed =
            |name: &Name| self.session.typed.get(name).filter(|_| self.defined_in(unit, name) == Some(id));
        let fits = |&typed: &GlobalId| !(self.global(typed).is_value() && self.global(id).is_table());
        let mut typed = self.names_of(id).filter_map(typed).copied().filter(fits);
        if self.reaches(&self.session.imports, unit) {
            return typed.find(|&typed| self.global(typed).stands_in);
        }
        let is_code = matches!(self.global(id).origin, Origin::Code { .. });
        let page = self.session.filled.and_then(|file| self.unit_of(file))?;
        typed.next().filter(|_| is_code && (page == unit || self.reaches(&self.unit(page).imports, unit)))
    }

    /// What is kept stands in for the definitions of a page that is filled in, though entries cannot use that page.
    pub fn start_filling(&mut self, page: UnitId) {
        if self.session.is_kept && self.session.filled != self.unit(page).file {
            self.session.filled = self.unit(page).file;
            self.history.changed_names.extend(self.session.typed.keys().cloned());
        }
    }

    /// The loaded tables that a typed value of this name would hide.
    pub fn tables_named(&self, name: &str) -> Meanings {
        let holders = self.imported(&self.session.imports, name).into_iter();
        holders
            .filter(|&(id, claim)| claim <= Claim::Table && self.global(id).is_table())
            .map(|(id, _)| id)
            .collect()
    }

    /// One that is in a campaign already can still be changed.
    pub fn check_value_name(&self, Ident { name, span }: &Ident) -> Result<(), Diagnostic> {
        if self.tables_named(name).is_empty()
            || self.typed_named(name).is_some_and(|id| self.global(id).is_value())
        {
            return Ok(());
        }
        let error = Diagnostic::error(format!("`{name}` is a table, so a kept value cannot have that name"))
            .at(*span);
        Err(error.hint(format!(
            "choose another, such as `my-{name}`; to replace the table, write `{name}() :> …`"
        )))
    }

    /// For a typed value that has a table's name all the same, since it came first.
    pub fn table_wins(&self, name: &str) -> Option<Diagnostic> {
        self.typed_named(name).filter(|&id| self.global(id).is_value())?;
        let table = *self.tables_named(name).first()?;
        let message = format!(
            "`{name}` rolls this table; to use the value kept under that name, type `my-{name} := {name}`"
        );
        Some(Diagnostic::warning(Code::HiddenValue, message).at(self.global(table).span).brief())
    }

    /// Lets entries use the names in files. Being newer, they win over typed definitions that are not kept.
    pub fn use_in_session<E>(&mut self, targets: &[Target], watch: Watch<'_, E>) -> Result<(), E> {
        self.read_waiting_files(watch)?;
        self.history.changed_names.push(OPENED_FILES.into());
        let mut imports = Imports::clone(&self.session.imports);
        targets.iter().for_each(|&target| imports.add(None, target));
        self.set_imports(Scope::Session, Rc::new(imports));
        if !self.session.typed.is_empty() {
            for file in targets.iter().flat_map(|&target| self.files_in(target)).collect::<Vec<_>>() {
                self.unit_of(file).into_iter().for_each(|unit| self.take_over_typed(unit, None));
            }
        }
        Ok(())
    }

    /// Drops the typed definitions that a file has too, but not those that it had already in its `earlier` unit.
    /// One that is written the same keeps its value.
    pub(super) fn take_over_typed(&mut self, unit: UnitId, earlier: Option<UnitId>) {
        if !self.reaches(&self.session.imports, unit) {
            return;
        }
        for (name, typed) in self.session.typed.clone() {
            let Some(new) = self.defined_in(unit, &name) else { continue };
            let old = earlier.and_then(|earlier| self.defined_in(earlier, &name));
            let is_saved = self.global(typed).is_written_like(self.global(new));
            if !is_saved && old.is_some_and(|old| self.text_of(old) == self.text_of(new)) {
                continue;
            }
            if self.session.is_kept
                && let Some(warning) = self.table_wins(&name)
            {
                self.report(Scope::Session, warning);
                continue;
            }
            if self.session.is_kept {
                self.global_mut(typed).stands_in = true;
                self.note_changed_meaning(&name);
                if !is_saved {
                    let message = format!("the campaign keeps its own `{name}`, which wins over this one");
                    let warning = Diagnostic::warning(Code::Replaced, message).at(self.global(new).span);
                    self.report(Scope::Session, warning.brief());
                }
                continue;
            }
            if is_saved {
                self.hand_over_value(typed, new);
            } else {
                let message = format!("this replaces the `{name}` that you typed");
                self.report(
                    Scope::Session,
                    Diagnostic::warning(Code::Replaced, message).at(self.global(new).span).brief(),
                );
            }
            self.undefine(&name);
        }
    }

    /// What would be lost if `new` took the place of the `old` unit and of the typed definitions.
    pub fn lost_by_saving(&self, new: UnitId, old: Option<UnitId>) -> Option<String> {
        let is_saved = |name: &str, typed: GlobalId| {
            self.defined_in(new, name).is_some_and(|id| self.global(typed).is_written_like(self.global(id)))
        };
        if let Some((name, _)) = self.session.typed.iter().find(|(name, typed)| !is_saved(name, **typed)) {
            return Some(format!("`{name}` would not be read back from it"));
        }
        let tables = |unit: UnitId| self.unit(unit).outlines().len();
        old.filter(|&old| tables(new) < tables(old)).map(|_| "its tables would no longer be read".to_owned())
    }

    pub fn text_of(&self, id: GlobalId) -> &str {
        self.sources.slice(self.global(id).extent())
    }

    /// The imports that typed definitions rely on, each with any prefix.
    pub fn imports_used_in_session(&mut self) -> Vec<(Option<Name>, Target)> {
        let typed: Vec<GlobalId> = self.typed().collect();
        typed.iter().for_each(|&id| _ = self.lower_global(id));
        let names = typed.iter().flat_map(|&id| &self.global(id).references);
        let meanings = names
            .filter(|(_, span)| !self.sources.slice(*span).contains(':'))
            .map(|(name, _)| self.meanings(Place::PROMPT, name));
        let units = meanings
            .flatten()
            .filter(|id| id.library_entry().is_none())
            .filter_map(|id| self.global(id).unit());
        let mut files: Vec<_> = units.filter_map(|unit| self.unit(unit).file).collect();
        files.sort();
        files.dedup();
        let prefixed =
            self.session.imports.prefixes.iter().map(|(prefix, target)| (Some(prefix.clone()), *target));
        files.into_iter().map(|file| (None, Target::File(file))).chain(prefixed).collect()
    }

    /// Where a file or folder is, unless it was given as text.
    pub fn path_of_target(&self, target: Target) -> Option<&Path> {
        match target {
            Target::File(file) => self.path_of(file),
            Target::Folder(folder) => Some(&self.disk.folders[folder.0].path),
            Target::Library(_) => None,
        }
    }
}
