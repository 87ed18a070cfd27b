//! Every change to what names mean: making it, following it, taking it back, and freeing what it leaves.

use super::Workspace;
use super::disk::files::{FileId, FileState, FolderFiles, FolderId, Freshness};
use super::global::{Origin, Scope};
use super::lookup::imports::{Imports, Target};

use super::unit::UnitId;
use crate::code::{Changes, GlobalId, Lease, Name};
use crate::library;
use crate::source::Span;
use rustc_hash::FxHashSet;
use std::mem;
use std::rc::Rc;

#[derive(Default)]
pub struct History {
    /// How to take back each step of the change in hand.
    pub undo: Vec<Undo>,
    /// Code that uses these must be lowered again.
    pub changed_names: Vec<Name>,
    /// Their definitions were edited, so values that were rolled from them must be rolled again.
    edited_names: Vec<Name>,
    /// A file has changed, so the files that use it are checked at once.
    pub rechecks_users: bool,
    pub for_memory: Option<Changes>,
    /// What has been replaced, and is freed when no code holds a lease on it.
    retired_units: Vec<UnitId>,
    retired_typed: Vec<GlobalId>,
}

pub enum Undo {
    File(FileId, FileState),
    Opened(FileId),
    Folder(FolderId, FolderFiles, Freshness),
    Imports(Scope, Rc<Imports>),
    Script(UnitId),
    /// The last typed definition is new.
    Defined,
    Redefined(GlobalId, Span, Origin),
    /// A typed definition, from this position.
    Dropped(usize, GlobalId),
}

/// A change that has been neither kept nor taken back.
pub struct SetAside(Vec<Undo>);

impl Workspace {
    pub(super) fn set_state(&mut self, file: FileId, state: FileState) {
        let old = self.swap_state(file, state);
        self.history.undo.push(Undo::File(file, old));
        if old.unit == state.unit {
            return;
        }
        if let Some(old) = old.unit {
            self.compare_versions(old, state.unit);
        }
        if let Some(new) = state.unit.filter(|_| old.unit.is_some() && !self.session.typed.is_empty()) {
            self.take_over_typed(new, old.unit);
        }
    }

    fn swap_state(&mut self, file: FileId, state: FileState) -> FileState {
        let old = mem::replace(&mut self.disk.files[file.0].state, state);
        if old.unit == state.unit {
            return old;
        }
        for (name, holders) in old.unit.iter().flat_map(|unit| &self.units[unit.0].names) {
            if let Some(everywhere) = self.index.definitions.get_mut(name) {
                everywhere.retain(|holder| !holders.contains(holder));
                if everywhere.is_empty() {
                    self.index.definitions.remove(name);
                }
            }
        }
        for (name, holders) in state.unit.iter().flat_map(|unit| &self.units[unit.0].names) {
            self.index.definitions.entry(name.clone()).or_default().extend_from_slice(holders);
        }
        [old.unit, state.unit].into_iter().flatten().for_each(|unit| self.note_changed_unit(unit));
        old
    }

    fn note_changed_unit(&mut self, unit: UnitId) {
        let names = self.units[unit.0].names.keys().filter(|name| self.index.users.contains_key(*name));
        self.history.changed_names.extend(names.cloned());
    }

    /// A definition that an edit leaves alone keeps its value.
    fn compare_versions(&mut self, old: UnitId, new: Option<UnitId>) {
        for id in self.properties(old).collect::<Vec<GlobalId>>() {
            new.into_iter().for_each(|new| self.declare_properties(new));
            let is_same = |other| self.text_of(other) == self.text_of(id);
            if !new.is_some_and(|new| self.properties(new).any(is_same)) {
                self.history.edited_names.push(self.global(id).name.clone());
            }
        }
        for id in self.unit(old).globals.clone() {
            let name = &self.global(id).name;
            let successor = new.and_then(|new| self.defined_in(new, name));
            match successor.filter(|&successor| self.global(id).is_written_like(self.global(successor))) {
                Some(successor) => self.hand_over_value(id, successor),
                None => {
                    let names: Vec<Name> = self.names_of(id).cloned().collect();
                    self.history.edited_names.extend(names);
                }
            }
        }
    }

    pub(super) fn hand_over_value(&mut self, old: GlobalId, new: GlobalId) {
        self.global_mut(new).is_typed = self.global(old).is_typed;
        self.history.for_memory.get_or_insert_default().moved.push((old, new));
    }

    pub(super) fn set_folder_files(&mut self, id: FolderId, files: FolderFiles, freshness_before: Freshness) {
        let old = self.swap_folder_files(id, files);
        self.history.undo.push(Undo::Folder(id, old, freshness_before));
    }

    fn swap_folder_files(&mut self, id: FolderId, files: FolderFiles) -> FolderFiles {
        let old = mem::replace(&mut self.disk.folders[id.0].files, files.clone());
        let added = files.difference(&old);
        for &file in added.chain(old.difference(&files)) {
            self.unit_of(file).into_iter().for_each(|unit| self.note_changed_unit(unit));
        }
        old
    }

    pub(super) fn set_imports(&mut self, scope: Scope, imports: Rc<Imports>) {
        let old = self.swap_imports(scope, imports);
        self.history.undo.push(Undo::Imports(scope, old));
    }

    fn swap_imports(&mut self, scope: Scope, imports: Rc<Imports>) -> Rc<Imports> {
        let old = match scope {
            Scope::Unit(unit) => mem::replace(&mut self.units[unit.0].imports, imports.clone()),
            _ => mem::replace(&mut self.session.imports, imports.clone()),
        };
        let differing = old.uses.symmetric_difference(&imports.uses).copied();
        let prefixed =
            old.prefixes.iter().chain(&imports.prefixes).filter(|_| old.prefixes != imports.prefixes);
        for target in differing.chain(prefixed.map(|(_, target)| *target)).collect::<Vec<Target>>() {
            for file in self.files_in(target) {
                self.unit_of(file).into_iter().for_each(|unit| self.note_changed_unit(unit));
            }
        }
        old
    }

    /// Gives the way back.
    pub(super) fn redefine(&mut self, id: GlobalId, span: Span, origin: Origin) -> Undo {
        self.forget_code(id);
        self.history.for_memory.get_or_insert_default().forgotten.push(id);
        self.history.changed_names.push(self.global(id).name.clone());
        self.session.redefined.push(self.global(id).name.clone());
        let global = self.global_mut(id);
        Undo::Redefined(id, mem::replace(&mut global.span, span), mem::replace(&mut global.origin, origin))
    }

    pub(super) fn set_references(&mut self, id: GlobalId, references: Vec<(Name, Span)>) {
        for (name, _) in mem::take(&mut self.global_mut(id).references) {
            if self.index.users.get_mut(&name).is_some_and(|users| users.remove(&id) && users.is_empty()) {
                self.index.users.remove(&name);
            }
        }
        for (name, _) in &references {
            self.index.users.entry(name.clone()).or_default().insert(id);
        }
        self.global_mut(id).references = references;
    }

    pub(super) fn forget_code(&mut self, id: GlobalId) {
        if self.global_mut(id).code.take().is_some() {
            self.history.for_memory.get_or_insert_default();
        }
    }

    pub(super) fn lower_printed_tables_again(&mut self) {
        let printed = self
            .globals
            .iter_mut()
            .filter(|(_, global)| matches!(global.origin, Origin::Printed(_) | Origin::View(..)));
        printed.for_each(|(_, global)| global.code = None);
        self.history.for_memory.get_or_insert_default();
    }

    fn users_of(&self, name: &str) -> Vec<GlobalId> {
        self.index.users.get(name).into_iter().flatten().copied().collect()
    }

    pub(super) fn is_current(&self, unit: UnitId) -> bool {
        self.unit(unit).file.is_some_and(|file| self.unit_of(file) == Some(unit))
    }

    /// Forgets the code that used a name whose meaning has changed. What no longer fits fails when it runs.
    pub(super) fn follow_changed_names(&mut self) {
        let mut followed: FxHashSet<Name> = FxHashSet::default();
        for name in mem::take(&mut self.history.changed_names) {
            for id in if followed.insert(name.clone()) { self.users_of(&name) } else { Vec::new() } {
                let global = self.global(id);
                let is_in_file = matches!(global.scope, Scope::Unit(unit) if self.is_current(unit));
                if self.history.rechecks_users && is_in_file && matches!(global.origin, Origin::Code { .. }) {
                    self.unlowered.push(id);
                }
                self.forget_code(id);
            }
        }
        let mut forgotten: FxHashSet<GlobalId> = FxHashSet::default();
        while let Some(name) = self.history.edited_names.pop() {
            for id in
                self.users_of(&name).into_iter().filter(|&id| !self.global(id).is_typed).collect::<Vec<_>>()
            {
                if forgotten.insert(id) {
                    let names: Vec<Name> = self.names_of(id).cloned().collect();
                    self.history.edited_names.extend(names);
                }
            }
        }
        if !forgotten.is_empty() {
            let changes = self.history.for_memory.get_or_insert_default();
            changes.moved.retain(|(old, _)| !forgotten.contains(old));
            changes.forgotten.extend(forgotten);
        }
    }

    /// Starts a change that may be taken back. Files that running code has opened are no part of it.
    pub fn begin(&mut self) {
        self.history.undo.clear();
    }

    /// Leaves the change in hand in force while others are made. Those must define nothing.
    pub fn set_aside(&mut self) -> SetAside {
        SetAside(mem::take(&mut self.history.undo))
    }

    pub fn take_back(&mut self, SetAside(undo): SetAside) {
        self.history.undo = undo;
        self.roll_back();
    }

    /// Keeps the change in hand.
    pub fn commit(&mut self) {
        for undo in mem::take(&mut self.history.undo) {
            match undo {
                Undo::File(_, FileState { unit: Some(old), .. }) if !self.is_current(old) => self.retire(old),
                Undo::Dropped(_, id) => self.history.retired_typed.push(id),
                _ => {}
            }
        }
        self.end_change();
    }

    /// Puts every definition back as it was before the change in hand.
    pub fn roll_back(&mut self) {
        (self.unread, self.unlinked, self.unlowered, self.problems) = Default::default();
        self.history.edited_names.clear();
        self.history.for_memory.get_or_insert_default().moved.clear();
        while let Some(undo) = self.history.undo.pop() {
            match undo {
                Undo::File(file, state) => {
                    let undone = self.swap_state(file, state).unit;
                    undone
                        .filter(|&unit| state.unit != Some(unit))
                        .into_iter()
                        .for_each(|unit| self.retire(unit));
                }
                Undo::Opened(file) => self.disk.files[file.0].freshness = Freshness::Failed,
                Undo::Folder(folder, files, freshness) => {
                    self.swap_folder_files(folder, files);
                    self.disk.folders[folder.0].freshness = freshness;
                }
                Undo::Imports(scope, imports) => _ = self.swap_imports(scope, imports),
                Undo::Script(unit) => self.retire(unit),
                Undo::Defined => {
                    if let Some((name, id)) = self.session.typed.pop() {
                        self.history.retired_typed.push(id);
                        self.note_changed_meaning(&name);
                    }
                }
                Undo::Redefined(id, span, origin) => _ = self.redefine(id, span, origin),
                Undo::Dropped(position, id) => {
                    let name = self.global(id).name.clone();
                    self.note_changed_meaning(&name);
                    self.session.typed.shift_insert(position, name, id);
                }
            }
        }
        self.abandon_reload();
        self.end_change();
    }

    fn end_change(&mut self) {
        self.history.rechecks_users = false;
        self.follow_changed_names();
        for id in self.retired_globals() {
            self.global_mut(id).code = None;
            self.history.for_memory.get_or_insert_default().forgotten.push(id);
        }
    }

    /// Lets a unit be freed once no value needs it.
    pub fn retire(&mut self, unit: UnitId) {
        self.history.retired_units.push(unit);
    }

    fn retired_globals(&self) -> Vec<GlobalId> {
        let in_units =
            self.history.retired_units.iter().flat_map(|&unit| self.unit(unit).globals_and_properties());
        in_units.chain(self.history.retired_typed.iter().copied()).collect()
    }

    /// Frees what has been replaced and is no longer needed. The evaluator must have let go of it first.
    pub fn sweep(&mut self) {
        let is_needed = |workspace: &Workspace, id: GlobalId| {
            workspace.global(id).lease.as_ref().is_some_and(Lease::is_held)
        };
        let mut unneeded: Vec<GlobalId> = Vec::new();
        let mut units: Vec<UnitId> = mem::take(&mut self.history.retired_units);
        units.sort_by_key(|unit| unit.0);
        units.dedup();
        for unit in units {
            let is_held = self.unit(unit).globals_and_properties().any(|id| is_needed(self, id));
            match is_held {
                true => self.history.retired_units.push(unit),
                false => unneeded.extend(self.units.remove(unit.0).globals_and_properties()),
            }
        }
        for id in mem::take(&mut self.history.retired_typed) {
            if is_needed(self, id) { self.history.retired_typed.push(id) } else { unneeded.push(id) }
        }
        for &id in &unneeded {
            self.set_references(id, Vec::new());
            self.globals.remove(id.0 - library::COUNT);
        }
        if !unneeded.is_empty() {
            self.sources.sweep();
        }
    }
}
