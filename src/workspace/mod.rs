//! The files and entries that are loaded, and what their names mean.
//!
//! Each version of a file is a `Unit`. Replacing one touches only the code that names what it defines.

mod book;
mod changes;

mod disk;
mod global;
mod identity;
mod lookup;
mod lowering;
mod mentions;
mod needs;
mod page;
mod problems;
mod results;
mod session;
#[cfg(test)]
mod tests;
mod unit;

pub use disk::files::{FileId, Strictness, Watch};

pub use disk::loader::{FileLoader, Listing, Loader};
pub use disk::memory::MemoryLoader;
pub use global::{Global, Origin, Scope};
pub use lookup::imports::Target;

pub use mentions::{Meaning, Mention};
pub use needs::Needs;
pub use unit::{TopStatement, Unit, UnitId, Units};

use crate::code::GlobalId;
use crate::diagnostic::Diagnostic;
use crate::library;
use crate::lower::Options;
use crate::source::{Encoding, SourceFile, Sources, Span};
use rustc_hash::FxHashMap;
use slab::Slab;
use std::rc::Rc;

#[derive(Default)]
pub struct Workspace {
    pub sources: Sources,
    pub loader: Option<Box<dyn Loader>>,
    pub encoding: Encoding,
    pub options: Options,
    /// Where the campaign is, from which a dealt row names its file.
    pub campaign_folder: std::path::PathBuf,

    disk: disk::files::Disk,
    units: Slab<Unit>,
    globals: Slab<Global>,
    /// The library's definitions that have been named.
    library: FxHashMap<GlobalId, lowering::LibraryGlobal>,
    session: session::Session,
    index: lookup::names::Index,
    trackers: lookup::trackers::Trackers,

    /// Work that `settle` has yet to do.
    unread: Vec<FileId>,
    unlinked: Vec<UnitId>,
    unlowered: Vec<GlobalId>,
    /// Errors and warnings found since they were last taken.
    problems: Vec<(Scope, Diagnostic)>,
    /// While there is one, each name that lowering meets is added.
    mentions: Option<Vec<Mention>>,
    history: changes::History,
    next_id: usize,
}

impl Workspace {
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.0]
    }

    fn unit_at(&self, span: Span) -> Option<UnitId> {
        let source = self.sources.file(span)?;
        self.units.iter().find(|(_, unit)| Rc::ptr_eq(&unit.source, source)).map(|(id, _)| UnitId(id))
    }

    /// The library's globals are not among these.
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.0 - library::COUNT]
    }

    /// Whether that number is still the same global's.
    pub fn has_global(&self, id: GlobalId, serial: usize) -> bool {
        self.globals.get(id.0 - library::COUNT).is_some_and(|global| global.serial == serial)
    }

    fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.0 - library::COUNT]
    }

    fn fresh_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub fn add_source(&mut self, name: &str, text: String) -> Result<Rc<SourceFile>, Diagnostic> {
        self.sources
            .add(name, text)
            .ok_or_else(|| Diagnostic::limit("the files read would pass the limit of 4 GiB in all"))
    }

    /// From now on, files are read and lowered for `check`.
    pub fn start_linting(&mut self) {
        self.options.lint = true;
    }

    pub fn set_follow(&mut self, follow: bool) {
        self.options.follow = follow;
        self.lower_printed_tables_again();
    }

    /// Following, for a result that has been shown as it is written.
    pub fn set_following_up(&mut self, follow_up: crate::lower::FollowUp) {
        self.set_follow(follow_up != Default::default());
        self.options.follow_up = follow_up;
    }

    pub fn set_roll_dice(&mut self, roll_dice: bool) {
        self.options.roll_dice = roll_dice;
        self.lower_printed_tables_again();
    }

    /// Reads, links and lowers all that is waiting, so that its errors are known before anything runs.
    /// It is a loop because a chain of imports may be long.
    pub fn settle<E>(&mut self, watch: Watch<'_, E>) -> Result<(), E> {
        loop {
            self.read_waiting_files(watch)?;
            if let Some(unit) = self.unlinked.pop() {
                self.link(unit);
                continue;
            }
            self.follow_changed_names();
            if self.unlowered.is_empty() {
                return Ok(());
            }
            for id in std::mem::take(&mut self.unlowered) {
                watch()?;
                let (scope, faults) = (self.global(id).scope, self.lower_global(id).1);
                self.problems.extend(faults.into_iter().map(|fault| (scope, fault)));
            }
        }
    }
}
