//! What a book needs of the workspace: the notes that its links lead to, and its sections as code.

use super::lookup::trackers::BookNames;
use super::{Meaning, Origin, Scope, Strictness, TopStatement, UnitId, Workspace};
use crate::code::{GlobalId, Name};
use crate::diagnostic::Diagnostic;
use crate::formats::{PageLink, is_note};
use crate::printed::PrintedTable;
use crate::syntax::{self, Input, TokenKind};
use rustc_hash::FxHashSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

/// Without any `.`, or any `..` that follows a folder.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

impl Workspace {
    pub fn folder_of(&self, unit: UnitId) -> PathBuf {
        Path::new(&self.unit(unit).source.name).parent().unwrap_or(Path::new("")).to_owned()
    }

    pub fn note_at(&mut self, path: &Path) -> Option<UnitId> {
        self.open_file(path, Strictness::Lenient).ok().and_then(|file| self.unit_of(file))
    }

    pub fn problem_count(&self) -> usize {
        self.problems.len()
    }

    /// Of the problems past that count, it drops those of any unit that is not wanted.
    pub fn keep_problems_since(&mut self, count: usize, is_wanted: impl Fn(UnitId) -> bool) {
        let mut later = self.problems.split_off(count);
        later.retain(|(scope, _)| !matches!(*scope, Scope::Unit(unit) if !is_wanted(unit)));
        self.problems.append(&mut later);
    }

    pub fn has_file(&mut self, path: &Path) -> bool {
        self.loader.as_mut().is_some_and(|loader| loader.read(path).is_ok())
    }

    /// There are none if there are more than `most`.
    pub fn notes_under(&mut self, folder: &Path, most: usize) -> Vec<UnitId> {
        let mut paths: Vec<PathBuf> = self.notes(folder).values().flatten().take(most + 1).cloned().collect();
        paths.sort();
        paths.iter().filter(|_| paths.len() <= most).filter_map(|path| self.note_at(path)).collect()
    }

    /// There is none if it leads to a picture, or to any other file that is not a note. `home` is where the book starts.
    pub fn linked_note(
        &mut self,
        from: UnitId,
        home: UnitId,
        link: &PageLink,
    ) -> Result<Option<UnitId>, Diagnostic> {
        let written = Path::new(&link.note);
        let extension = written.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let name = match extension.as_deref() {
            Some("html" | "htm") => written.with_extension(""),
            Some(other)
                if !is_note(written)
                    && other.len() <= 4
                    && other.starts_with(char::is_alphabetic)
                    && !other.contains(' ') =>
            {
                return Ok(None);
            }
            _ => written.to_owned(),
        };
        let start = self.folder_of(if link.note.starts_with('/') { home } else { from });
        let near = tidied(&start.join(name.strip_prefix("/").unwrap_or(&name)));
        let paths = match is_note(&near) {
            true => vec![near],
            false => vec![near.with_added_extension("md"), near.join("README.md"), near.join("index.md")],
        };
        if let Some(found) = paths.iter().filter(|_| link.is_path).find_map(|path| self.note_at(path)) {
            return Ok(Some(found));
        }
        let name = name.to_string_lossy();
        self.find_note(from, &name).or_else(|error| self.find_note(home, &name).or(Err(error))).map(Some)
    }

    /// The notes in the same folders as these that have a `{when …}`, which no link need lead to.
    pub fn watchers_beside(&mut self, units: &[UnitId]) -> Vec<UnitId> {
        let folders: FxHashSet<PathBuf> = units.iter().map(|&unit| self.folder_of(unit)).collect();
        let mut paths = self.notes_near(units[0]);
        paths.retain(|path| {
            path.parent().is_some_and(|folder| {
                folders.iter().any(|own| {
                    folder.starts_with(own) && folder.components().count() <= own.components().count() + 1
                })
            })
        });
        paths.sort();
        let Some(loader) = &mut self.loader else { return Vec::new() };
        paths.retain(|path| {
            loader.read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"{when").is_some())
        });
        paths.iter().filter_map(|path| self.note_at(path)).collect()
    }

    /// Whether it is prose that is not run as a script, nor meant to be.
    pub fn can_be_book(&self, id: UnitId) -> bool {
        let unit = self.unit(id);
        is_note(&unit.source.name)
            && !unit.statements.iter().any(|statement| matches!(statement, TopStatement::Expr(_)))
            && !unit.globals.iter().any(|&id| matches!(self.global(id).origin, Origin::Broken(_)))
    }

    /// From now on these notes share their properties and these names, and a fence that is not code is no fault.
    pub fn make_book(&mut self, units: Vec<UnitId>, made: FxHashSet<Name>) {
        let is_known = |unit: &UnitId| {
            self.unit(*unit).book.as_ref().is_some_and(|book| book.units == units && book.made == made)
        };
        if units.iter().all(is_known) {
            return;
        }
        let names = Rc::new(BookNames { units, made });
        for &unit in &names.units {
            self.units[unit.0].book = Some(names.clone());
            self.unit(unit).globals.clone().into_iter().for_each(|id| self.forget_code(id));
        }
    }

    /// Each with its global.
    pub fn tables_of(&self, unit: UnitId) -> Vec<(GlobalId, Rc<PrintedTable>)> {
        let table = |&id: &GlobalId| match self.global(id).origin {
            Origin::Printed(index) => Some((id, self.unit(unit).table(index).clone())),
            _ => None,
        };
        self.unit(unit).globals.iter().filter_map(table).collect()
    }

    /// The tables, lists and sections that these names in a note's holes mean, and those that its code names.
    pub fn named_in(&self, unit: UnitId, names: impl Iterator<Item = Name>) -> Vec<GlobalId> {
        let blocks =
            self.unit(unit).document.blocks.iter().filter(|_| !self.unit(unit).statements.is_empty());
        let tokens = blocks.flat_map(|block| syntax::tokens_so_far(Input::plain(&block.text, 0)));
        let in_code =
            tokens.filter_map(|token| if let TokenKind::Name(name) = token.kind { Some(name) } else { None });
        names.chain(in_code).filter_map(|name| self.printed_named(Scope::Unit(unit), &name)).collect()
    }

    /// The globals that a global's own code names.
    pub fn named_by(&mut self, id: GlobalId) -> Vec<GlobalId> {
        let outer = self.mentions.replace(Vec::new());
        self.forget_code(id);
        self.lower_global(id);
        let mentions = std::mem::replace(&mut self.mentions, outer).unwrap_or_default();
        let own =
            |id: GlobalId| if id.library_entry().is_some() { id } else { self.replacement(id).unwrap_or(id) };
        mentions
            .into_iter()
            .filter_map(|(_, meaning)| if let Meaning::Global(id) = meaning { Some(own(id)) } else { None })
            .collect()
    }
}
