//! Finding the global that a name means. The nearest wins, and at one distance the best `Claim`.

use super::imports::{Imports, Target};
use crate::code::{GlobalId, Name};
use crate::library;
use crate::printed::notation::typeable::typeable;
use crate::source::slug;
use crate::workspace::Workspace;
use crate::workspace::global::{Origin, Scope};
use crate::workspace::unit::{UnitId, Units};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};

/// How something comes to have a name, from the strongest claim down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Code,
    Table,
    /// A result column's header names its table only if no code or table anywhere has that name.
    Header,
    List,
    /// Most headings over prose are not meant as names, so it too yields to any code or table.
    Section,
    /// A table in a file that yields its names, as a saved web page does.
    Guest,
    /// A header or a list in such a file.
    GuestList,
    /// Code would have defined it, but for a fault.
    Broken,
}

type Holders = Meanings<(GlobalId, Claim)>;

/// By name, without any prefix.
#[derive(Default)]
pub struct Index {
    /// What the current units of all files define.
    pub definitions: FxHashMap<Name, Holders>,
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
    /// It is not in a cell or a hole. A script keeps its library, whatever is loaded beside it.
    pub is_script: bool,
}

impl Place<'_> {
    pub const PROMPT: Place<'static> = Place { scope: Scope::Session, inner: &[], is_script: false };
}

impl Workspace {
    /// Everything that `name` could mean here. There is more than one only if it is ambiguous.
    pub(in crate::workspace) fn meanings(&self, place: Place<'_>, name: &str) -> Meanings {
        let in_library = self.in_library(place, name);
        let yields_to_library = place.is_script && in_library.is_some();
        let nearest = |weakest: Claim| -> Option<Holders> {
            let best = |mut holders: Holders| {
                let claim =
                    holders.iter().map(|(_, claim)| *claim).min().filter(|claim| *claim <= weakest)?;
                holders.retain(|(_, own)| *own == claim);
                Some(holders)
            };
            if let Some((prefix, member)) = name.split_once(':') {
                return best(self.prefixed(place, prefix, member));
            }
            (place.inner.iter().rev().find_map(|imports| best(self.imported(imports, name))))
                .or_else(|| best(self.own(place.scope, name)))
                .or_else(|| best(self.imported(self.imports_of(place.scope), name)))
                .or_else(|| best(self.loaded(place.scope, name)).filter(|_| !yields_to_library))
        };
        let found = match nearest(Claim::GuestList) {
            // Broken code hides something only in its own file, since elsewhere it may not even be ours.
            _ if let own @ [(_, Claim::Broken)] = &self.own(place.scope, name)[..] => Some(own.into()),
            // A file that yields its names to others still means its own tables by them.
            Some(found) if found[0].1 >= Claim::Guest && self.global(found[0].0).scope == place.scope => {
                Some(found)
            }
            Some(found)
                if found[0].1 >= Claim::Section
                    && (![Scope::Session, self.global(found[0].0).scope].contains(&place.scope)
                        || self.global(found[0].0).unit().is_some_and(|unit| self.is_bystander(unit)))
                    && in_library.is_some() =>
            {
                nearest(Claim::List)
            }
            Some(found) if found[0].1 == Claim::Header || found[0].1 >= Claim::Section => {
                let is_asked_for = found[0].1 == Claim::Guest && place.scope == Scope::Session;
                nearest(Claim::Table).or(Some(found).filter(|_| is_asked_for || !yields_to_library))
            }
            None if in_library.is_none() => nearest(Claim::Broken),
            found => found,
        };
        found.map_or_else(
            || in_library.into_iter().collect(),
            |found| found.iter().map(|(id, _)| *id).collect(),
        )
    }

    /// How many definitions and tables in files have this name.
    pub fn holders(&self, name: &str) -> usize {
        self.index.definitions.get(name).map_or(0, Meanings::len)
    }

    /// What a name means at the top of a file or entry, or in a cell, if it means just one thing.
    pub fn meaning_at(&self, scope: Scope, is_cell: bool, name: &str) -> Option<GlobalId> {
        Some(self.meanings(Place { scope, is_script: !is_cell, inner: &[] }, name))
            .filter(|all| all.len() == 1)
            .map(|only| only[0])
    }

    /// Everything that `name` could mean in an entry, the library aside.
    pub fn meanings_at_prompt(&self, name: &str) -> Meanings {
        let mut meanings = self.meanings(Place::PROMPT, name);
        meanings.retain(|id| id.library_entry().is_none());
        meanings
    }

    /// The one definition or table that has this name in a unit, by more than a header.
    pub(in crate::workspace) fn defined_in(&self, unit: UnitId, name: &str) -> Option<GlobalId> {
        match self.unit(unit).names.get(name)?[..] {
            [(only, Claim::Code | Claim::Table | Claim::Guest)] => Some(only),
            _ => None,
        }
    }

    fn own(&self, scope: Scope, name: &str) -> Holders {
        match scope {
            Scope::Session => self.session.typed.get(name).map(|&id| (id, Claim::Code)).into_iter().collect(),
            Scope::Unit(unit) => self.unit(unit).names.get(name).cloned().unwrap_or_default(),
            Scope::Library => Holders::new(),
        }
    }

    /// Those in the units that fit.
    fn holders_in(&self, name: &str, fits: impl Fn(UnitId) -> bool) -> Holders {
        let everywhere = self.index.definitions.get(name).into_iter().flatten();
        everywhere.filter(|(id, _)| self.global(*id).unit().is_some_and(&fits)).copied().collect()
    }

    pub(in crate::workspace) fn imported(&self, imports: &Imports, name: &str) -> Holders {
        // Thousands of notes may share a name, or be imported, so the shorter list is searched.
        if imports.folders.is_empty() && imports.uses.len() < self.holders(name) {
            return self
                .units_in(imports)
                .into_iter()
                .flat_map(|unit| self.own(Scope::Unit(unit), name))
                .collect();
        }
        self.holders_in(name, |unit| self.reaches(imports, unit))
    }

    /// What was typed, or else what is in the files that are loaded.
    fn loaded(&self, scope: Scope, name: &str) -> Holders {
        match scope {
            Scope::Library => Holders::new(),
            _ if self.session.typed.contains_key(name) => self.own(Scope::Session, name),
            _ => self.holders_in(name, self.is_loaded(scope)),
        }
    }

    /// A file that only a prefix or a link has opened does not count, unless it is in one folder with this.
    pub(super) fn is_loaded(&self, scope: Scope) -> impl Fn(UnitId) -> bool {
        let own = if let Scope::Unit(unit) = scope { self.unit(unit).file } else { None };
        let imports = LazyCell::new(|| {
            let users =
                self.units.iter().filter(|(id, unit)| unit.file.is_none() || self.is_current(UnitId(*id)));
            let mut all = Imports::default();
            users.flat_map(|(_, unit)| &unit.imports.uses).for_each(|&target| all.add(None, target));
            all
        });
        move |unit| {
            let mut folders = self.disk.folders.values().map(|folder| &folder.files);
            let holds_both =
                |(own, other)| folders.any(|files| files.contains(&own) && files.contains(&other));
            self.reaches(&self.session.imports, unit)
                || own.zip(self.unit(unit).file).is_some_and(holds_both)
                || self.reaches(&imports, unit)
        }
    }

    /// A prefix that is not declared is the name of a loaded file.
    fn prefixed(&self, place: Place<'_>, prefix: &str, member: &str) -> Holders {
        if let Some(target) = self.prefix(place, prefix) {
            return self.imported(&Imports::of(target), member);
        }
        let mut found = self.loaded(place.scope, member);
        found.retain(|(id, _)| self.prefixes_of(*id).any(|own| own == prefix));
        found
    }

    /// For `a/b.md`, these are `b`, `b-md`, `a-b` and `a-b-md`.
    pub(super) fn prefixes_of(&self, id: GlobalId) -> impl Iterator<Item = String> {
        let path = self.global(id).unit().map_or("", |unit| &self.unit(unit).source.name);
        let parts: Vec<_> = Path::new(path).components().collect();
        let endings = (0..parts.len()).rev().map(move |first| parts[first..].iter().collect::<PathBuf>());
        endings
            .flat_map(|path| [path.with_extension(""), path])
            .map(|path| typeable(slug(&path.to_string_lossy())))
    }

    /// The files whose names a prompt can use.
    pub fn units_within_reach(&self) -> Units {
        let is_loaded = self.is_loaded(Scope::Session);
        self.current_units().filter(|&unit| is_loaded(unit)).collect()
    }

    pub(in crate::workspace) fn prefix(&self, place: Place<'_>, prefix: &str) -> Option<Target> {
        let scopes = place.inner.iter().rev().chain([&**self.imports_of(place.scope)]);
        let declared =
            scopes.flat_map(|imports| imports.prefixes.iter().rev()).find(|(name, _)| &**name == prefix);
        declared.map(|(_, target)| *target).or_else(|| library::namespace(prefix).map(Target::Library))
    }

    pub(in crate::workspace) fn in_library(&self, place: Place<'_>, name: &str) -> Option<GlobalId> {
        let entry = match name.split_once(':') {
            None => library::find(None, name),
            Some((prefix, member)) => match self.prefix(place, prefix)? {
                Target::Library(namespace) => library::find(Some(namespace), member),
                _ => None,
            },
        };
        entry.map(GlobalId::of_library)
    }

    /// How far from a prompt a table is, and then whether it is only a list. The least wins.
    pub fn distance_from_prompt(&self, id: GlobalId) -> (bool, bool) {
        (
            self.global(id).unit().is_some_and(|unit| !self.reaches(&self.session.imports, unit)),
            self.is_incidental(id),
        )
    }

    /// Every name of a global, best first.
    pub fn names_of(&self, id: GlobalId) -> impl Iterator<Item = &Name> + Clone {
        let in_code =
            Some(&self.global(id).name).filter(|_| !matches!(self.global(id).origin, Origin::Printed(_)));
        self.outline(id).into_iter().flat_map(|outline| &outline.names).chain(in_code)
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
