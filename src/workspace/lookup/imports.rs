//! `uses` and `ns:`, and the files that they bring into scope.

use crate::code::Name;
use crate::diagnostic::{Code, Diagnostic, excerpt, quoted_list};
use crate::formats::{self, Format};
use crate::library;
use crate::lower::Import;
use crate::source::Span;
use crate::workspace::disk::files::{FileId, FolderId, Strictness};
use crate::workspace::global::Scope;
use crate::workspace::unit::{UnitId, Units};
use crate::workspace::{Meaning, Workspace};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    File(FileId),
    Folder(FolderId),
    Library(&'static str),
}

#[derive(Clone, Default, PartialEq)]
pub struct Imports {
    pub uses: IndexSet<Target, FxBuildHasher>,
    /// The folders among `uses`, which may also hold thousands of files.
    pub folders: Vec<FolderId>,
    pub prefixes: Vec<(Name, Target)>,
}

impl Imports {
    pub fn of(target: Target) -> Imports {
        let mut imports = Imports::default();
        imports.add(None, target);
        imports
    }

    pub fn add(&mut self, prefix: Option<Name>, target: Target) {
        match (prefix, target) {
            (Some(prefix), _) => self.prefixes.push((prefix, target)),
            (None, Target::Library(_)) => {}
            (None, _) => {
                if let (true, Target::Folder(folder)) = (self.uses.insert(target), target) {
                    self.folders.push(folder);
                }
            }
        }
    }
}

impl Workspace {
    pub(in crate::workspace) fn imports_of(&self, scope: Scope) -> &Rc<Imports> {
        match scope {
            Scope::Session => &self.session.imports,
            Scope::Unit(unit) => &self.unit(unit).imports,
            Scope::Library => &self.session.no_imports,
        }
    }

    pub fn files_in(&self, target: Target) -> Vec<FileId> {
        match target {
            Target::File(file) => vec![file],
            Target::Folder(folder) => self.disk.folders[folder.0].files.iter().copied().collect(),
            Target::Library(_) => Vec::new(),
        }
    }

    /// The units whose names need no prefix, in order.
    pub(in crate::workspace) fn units_in(&self, imports: &Imports) -> Units {
        let files = imports.uses.iter().flat_map(|&target| self.files_in(target));
        files.filter_map(|file| self.unit_of(file)).collect()
    }

    /// Whether a unit's names need no prefix through `imports`.
    pub(in crate::workspace) fn reaches(&self, imports: &Imports, unit: UnitId) -> bool {
        self.unit(unit).file.is_some_and(|file| {
            imports.uses.contains(&Target::File(file))
                || imports.folders.iter().any(|folder| self.disk.folders[folder.0].files.contains(&file))
        })
    }

    /// Entries can no longer use what was loaded from this path. The next reload closes it.
    pub fn stop_using(&mut self, path: &Path) {
        let mut imports = Imports { prefixes: self.session.imports.prefixes.clone(), ..Imports::default() };
        let others =
            self.session.imports.uses.iter().filter(|&&target| self.path_of_target(target) != Some(path));
        others.for_each(|&target| imports.add(None, target));
        self.set_imports(Scope::Session, Rc::new(imports));
    }

    /// Opens what a unit imports.
    pub(in crate::workspace) fn link(&mut self, id: UnitId) {
        let (scope, mut imports) = (Scope::Unit(id), Imports::default());
        let faults = self.import_all(scope, &self.unit(id).wanted_imports.clone(), &mut imports);
        self.problems.extend(faults.into_iter().map(|fault| (scope, fault)));
        if imports != *self.unit(id).imports {
            self.set_imports(scope, Rc::new(imports));
        }
        let lacking = self.lacking(scope).filter(|_| self.options.lint).map(|(path, span)| {
            let error = Diagnostic::error(format!("cannot find `{}`", excerpt(path))).code(Code::File);
            (scope, error.at(span).hint("put it beside this file, or take this line out"))
        });
        self.problems.extend(lacking.collect::<Vec<(Scope, Diagnostic)>>());
    }

    /// The paths of the imports that a file has had to do without.
    pub(super) fn lacking(&self, scope: Scope) -> impl Iterator<Item = (&str, Span)> {
        let unit = if let Scope::Unit(id) = scope { Some(self.unit(id)) } else { None };
        unit.into_iter().flat_map(|unit| {
            unit.wanted_imports.iter().filter_map(|Import { prefix, path }| {
                let written = path.name.strip_prefix(formats::IF_FOUND)?;
                let own = (prefix.as_ref()?.name.clone(), Target::File(unit.file?));
                unit.imports.prefixes.contains(&own).then_some((written, path.span))
            })
        })
    }

    /// What each of a unit's imports leads to, by the place of its path.
    pub fn import_targets(&mut self, id: UnitId) -> Vec<(Span, Target)> {
        let wanted = self.unit(id).wanted_imports.clone();
        wanted
            .iter()
            .filter_map(|Import { path, .. }| {
                Some((path.span, self.target(Scope::Unit(id), &path.name).ok()?))
            })
            .collect()
    }

    /// In a reload, follows the imports of a file that is itself unchanged.
    pub(in crate::workspace) fn link_again(&mut self, id: UnitId) {
        self.unlinked.extend((!self.unit(id).wanted_imports.is_empty()).then_some(id));
    }

    /// Gives the faults of those that fail.
    pub(in crate::workspace) fn import_all(
        &mut self,
        scope: Scope,
        wanted: &[Import],
        imports: &mut Imports,
    ) -> Vec<Diagnostic> {
        let faults = wanted.iter().filter_map(|Import { prefix, path }| {
            let target = self.target(scope, &path.name);
            if let Ok(Target::File(file)) = target {
                self.note_mention(path.span, Meaning::File(file));
            }
            let added =
                target.map(|target| imports.add(prefix.as_ref().map(|prefix| prefix.name.clone()), target));
            added.err().map(|fault| fault.at(path.span))
        });
        faults.collect()
    }

    pub(in crate::workspace) fn strictness(&self, scope: Scope) -> Strictness {
        match scope {
            Scope::Unit(unit) if let Some(file) = self.unit(unit).file => self.file(file).state.strictness,
            _ => Strictness::Strict,
        }
    }

    fn target(&mut self, scope: Scope, written: &str) -> Result<Target, Diagnostic> {
        if let Some((_, address)) = written.split_once("://") {
            return library_at(written, address).map(Target::Library);
        }
        let importer = if let Scope::Unit(unit) = scope { self.unit(unit).source.name.as_str() } else { "" };
        let folder = Path::new(importer).parent().unwrap_or(Path::new("")).to_owned();
        if let (Some(written), Scope::Unit(unit)) = (written.strip_prefix(formats::IF_FOUND), scope)
            && let Some(own) = self.unit(unit).file
        {
            let found = self.search(&folder, Path::new(written));
            return found.map_or(Ok(Target::File(own)), |found| self.open(&found, self.strictness(scope)));
        }
        let path = folder.join(written);
        if formats::is_searched_for(written) {
            let found = self.search(&folder, Path::new(written));
            return self.open(&found.unwrap_or(path), self.strictness(scope));
        }
        if Format::of(written).is_none() && (written.is_empty() || !self.is_folder(&path)) {
            let hint = match library::namespace(written) {
                Some(_) => "the library needs no import, so leave this line out".to_owned(),
                None => format!("give the file's whole name, such as `{}.tbl`", excerpt(written)),
            };
            let message = format!("only folders and {} files can be imported", formats::known_extensions());
            return Err(Diagnostic::error(message).hint(hint));
        }
        self.open(&path, self.strictness(scope))
    }
}

fn library_at(written: &str, address: &str) -> Result<&'static str, Diagnostic> {
    let name = address.strip_prefix("www.dallycot.net/ns/").and_then(|rest| rest.strip_suffix("/1.0#"));
    name.and_then(library::namespace).ok_or_else(|| {
        Diagnostic::error(format!(
            "`{}` is not a built-in library, and nothing is ever fetched",
            excerpt(written)
        ))
        .hint("save the file beside this one, and give its name")
        .note(format!("the built-in libraries are {}", quoted_list(library::NAMESPACES)))
    })
}
