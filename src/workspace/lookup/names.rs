//! Finding the global that a name means.

use super::imports::{Imports, Target};
use crate::code::{GlobalId, Name};
use crate::document::Standing;
use crate::library;
use crate::workspace::Workspace;
use crate::workspace::global::{Origin, Scope};
use crate::workspace::unit::{UnitId, Units};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A name is looked for at each rank in turn, everywhere that is in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It wins over the library.
    First,
    /// It gives way to all of those and to the library, so that learning to read more never changes a meaning.
    Yielding,
    /// A list that nothing marks as a table gives way to those too.
    Incidental,
    /// Code in another file would have defined it, but for a fault.
    Broken,
}

impl From<Standing> for Rank {
    fn from(standing: Standing) -> Rank {
        match standing {
            Standing::Established => Rank::First,
            Standing::Newer => Rank::Yielding,
            Standing::Incidental => Rank::Incidental,
        }
    }
}

/// By name, without any prefix.
#[derive(Default)]
pub struct Index {
    /// What the current units of all files define.
    pub definitions: FxHashMap<Name, Meanings<(GlobalId, Rank)>>,
    /// The globals whose code has the name in it. Each knows the places.
    pub users: FxHashMap<Name, FxHashSet<GlobalId>>,
}

pub type Meanings<T = GlobalId> = SmallVec<[T; 1]>;

/// Where a name is written.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub scope: Scope,
    /// The imports of the enclosing blocks, outermost first.
    pub inner: &'p [Imports],
    /// A printed cell may also use the other files that were loaded with its own.
    pub is_cell: bool,
}

impl Place<'_> {
    pub const PROMPT: Place<'static> = Place { scope: Scope::Session, inner: &[], is_cell: false };
}

impl Workspace {
    /// Everything that `name` could mean here. There is more than one only if it is ambiguous.
    pub(in crate::workspace) fn meanings(&self, place: Place<'_>, name: &str) -> Meanings {
        let in_library = |yields: bool| -> Option<Meanings> {
            let found = self.in_library(place, name);
            found
                .filter(|id| id.library_entry().is_some_and(|entry| entry.yields() == yields))
                .map(|id| [id].into())
        };
        let at_rank = |rank: Rank| -> Option<Meanings> {
            some(self.in_scope(place, name, rank))
                .or_else(|| in_library(false).filter(|_| rank == Rank::First))
                .or_else(|| place.is_cell.then(|| self.in_scope(Place::PROMPT, name, rank)).and_then(some))
                .or_else(|| (rank > Rank::First).then(|| self.further_off(place, name, rank)).and_then(some))
        };
        let firm = [Rank::First, Rank::Yielding].into_iter().find_map(at_rank);
        let others = || [Rank::Incidental, Rank::Broken].into_iter().find_map(at_rank);
        firm.or_else(|| in_library(true)).or_else(others).unwrap_or_default()
    }

    /// How many definitions and tables in files have this name.
    pub fn holders(&self, name: &str) -> usize {
        self.index.definitions.get(name).map_or(0, Meanings::len)
    }

    /// What a name means in code at the top of a file or entry, if it means just one thing.
    pub fn meaning_in(&self, scope: Scope, name: &str) -> Option<GlobalId> {
        self.meaning_at(scope, false, name)
    }

    /// The same, or what it means in a cell of that file.
    pub fn meaning_at(&self, scope: Scope, is_cell: bool, name: &str) -> Option<GlobalId> {
        Some(self.meanings(Place { scope, is_cell, inner: &[] }, name))
            .filter(|all| all.len() == 1)
            .map(|only| only[0])
    }

    /// Everything that `name` could mean in an entry, the library aside.
    pub fn meanings_at_prompt(&self, name: &str) -> Meanings {
        let mut meanings = self.meanings(Place::PROMPT, name);
        meanings.retain(|id| id.library_entry().is_none());
        meanings
    }

    fn in_scope(&self, place: Place<'_>, name: &str, rank: Rank) -> Meanings {
        if let Some((prefix, member)) = name.split_once(':') {
            let target = self.prefix(place, prefix);
            return target
                .map(|target| self.imported(&Imports::of(target), member, rank))
                .unwrap_or_default();
        }
        (place.inner.iter().rev().find_map(|imports| some(self.imported(imports, name, rank))))
            .or_else(|| some(self.own(place.scope, name, rank)))
            .unwrap_or_else(|| self.imported(self.imports_of(place.scope), name, rank))
    }

    pub(in crate::workspace) fn own(&self, scope: Scope, name: &str, rank: Rank) -> Meanings {
        match scope {
            Scope::Session if rank == Rank::First => {
                self.session.typed.get(name).copied().into_iter().collect()
            }
            Scope::Unit(unit) => {
                // In its own file, a broken definition hides what a sound one would.
                let fits = |own: Rank| rank == if own == Rank::Broken { Rank::First } else { own };
                let holders = self.unit(unit).names.get(name).into_iter().flatten();
                holders.filter(|(_, own)| fits(*own)).map(|(id, _)| *id).collect()
            }
            _ => Meanings::new(),
        }
    }

    pub(in crate::workspace) fn imported(&self, imports: &Imports, name: &str, rank: Rank) -> Meanings {
        let everywhere = self.index.definitions.get(name).map_or(&[][..], |holders| holders);
        let is_reached = |&&(id, own): &&(GlobalId, Rank)| -> bool {
            let Scope::Unit(unit) = self.global(id).scope else { return false };
            let through_file = self.unit(unit).file.and_then(|file| self.rank_of(file, imports));
            through_file.is_some_and(|through_file| through_file.max(own) == rank)
        };
        // Thousands of notes may share a name, or be imported, so the shorter list is searched.
        if imports.folders.is_empty() && imports.uses.len() < everywhere.len() {
            let holders =
                self.units_in(imports).into_iter().filter_map(|unit| self.unit(unit).names.get(name));
            return holders.flatten().filter(is_reached).map(|(id, _)| *id).collect();
        }
        everywhere.iter().filter(is_reached).map(|(id, _)| *id).collect()
    }

    /// The tables that a prompt has at second hand, or that a cell has in the rest of its folder.
    fn further_off(&self, place: Place<'_>, name: &str, rank: Rank) -> Meanings {
        let everywhere = self.index.definitions.get(name).into_iter().flatten();
        let everywhere: Vec<&(GlobalId, Rank)> =
            everywhere.filter(|(_, own)| (*own).max(Rank::Yielding) == rank).collect();
        if everywhere.is_empty() {
            return Meanings::new();
        }
        let units = match place.scope {
            Scope::Session => self.units_within_reach(),
            Scope::Unit(unit) if place.is_cell => self.neighbours(unit),
            _ => return Meanings::new(),
        };
        let is_near =
            |id: GlobalId| matches!(self.global(id).scope, Scope::Unit(unit) if units.contains(&unit));
        let tables = everywhere.iter().filter(|(id, _)| self.global(*id).is_table() && is_near(*id));
        let best = tables.clone().map(|(_, rank)| *rank).min();
        tables.filter(|(_, rank)| Some(*rank) == best).map(|(id, _)| *id).collect()
    }

    /// The files that a prompt uses, those that they use, and so on.
    pub fn units_within_reach(&self) -> Units {
        let mut units = self.units_in(&self.session.imports);
        let mut followed: FxHashSet<Target> = FxHashSet::default();
        let mut next = 0;
        while let Some(&unit) = units.get_index(next) {
            for &target in self.unit(unit).imports.uses.iter().filter(|&&target| followed.insert(target)) {
                units.extend(self.files_in(target).into_iter().filter_map(|file| self.unit_of(file)));
            }
            next += 1;
        }
        units
    }

    fn neighbours(&self, unit: UnitId) -> Units {
        let folders = self.disk.folders.values().map(|folder| &folder.files);
        let own = folders.filter(|files| self.unit(unit).file.is_some_and(|file| files.contains_key(&file)));
        own.flat_map(|files| files.keys()).filter_map(|&file| self.unit_of(file)).collect()
    }

    pub(in crate::workspace) fn prefix(&self, place: Place<'_>, prefix: &str) -> Option<Target> {
        let scopes = place.inner.iter().rev().chain([&**self.imports_of(place.scope)]);
        let declared =
            scopes.flat_map(|imports| imports.prefixes.iter().rev()).find(|(name, _)| &**name == prefix);
        declared.map(|(_, target)| *target).or_else(|| library::namespace(prefix).map(Target::Library))
    }

    fn in_library(&self, place: Place<'_>, name: &str) -> Option<GlobalId> {
        let entry = match name.split_once(':') {
            None => library::find(None, name),
            Some((prefix, member)) => match self.prefix(place, prefix)? {
                Target::Library(namespace) => library::find(Some(namespace), member),
                _ => None,
            },
        };
        entry.map(GlobalId::of_library)
    }

    /// How readily a prompt takes a table that it can reach.
    pub fn rank_at_prompt(&self, id: GlobalId) -> Rank {
        let Scope::Unit(unit) = self.global(id).scope else { return Rank::First };
        let through_file = self.unit(unit).file.and_then(|file| self.rank_of(file, &self.session.imports));
        through_file
            .unwrap_or(Rank::Yielding)
            .max(self.outline(id).map_or(Rank::First, |outline| outline.standing.into()))
    }

    /// Those of the best rank.
    pub fn nearest_to_prompt(&self, mut tables: Vec<GlobalId>) -> Vec<GlobalId> {
        let best = tables.iter().map(|&id| self.rank_at_prompt(id)).min();
        tables.retain(|&id| Some(self.rank_at_prompt(id)) == best);
        tables
    }

    /// Every name of a global, best first.
    pub fn names_of(&self, id: GlobalId) -> impl Iterator<Item = &Name> + Clone {
        let in_code =
            Some(&self.global(id).name).filter(|_| !matches!(self.global(id).origin, Origin::Printed(_)));
        self.outline(id).into_iter().flat_map(|outline| &outline.names).map(|(name, _)| name).chain(in_code)
    }

    /// A way to find the first name that reaches a global, and only it, from a prompt.
    pub fn unique_names<'w>(&'w self) -> impl FnMut(GlobalId) -> &'w Name {
        // Asking afresh for each of many tables with one name would take quadratic time.
        let mut reached: FxHashMap<&str, Option<GlobalId>> = FxHashMap::default();
        move |id| {
            let only = |name: &str| {
                Some(self.meanings(Place::PROMPT, name)).filter(|all| all.len() == 1).map(|all| all[0])
            };
            let mut names = self.names_of(id);
            let unique = names.find(|name| *reached.entry(name).or_insert_with(|| only(name)) == Some(id));
            unique.unwrap_or(&self.global(id).name)
        }
    }
}

fn some(meanings: Meanings) -> Option<Meanings> {
    (!meanings.is_empty()).then_some(meanings)
}
