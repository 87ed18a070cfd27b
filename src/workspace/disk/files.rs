//! Opening files and folders, each of them once however it is reached.

use super::vault::Notes;
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::formats::{self, Format};
use crate::source::{self, Decoded};
use crate::workspace::Workspace;
use crate::workspace::changes::Undo;
use crate::workspace::global::Scope;
use crate::workspace::lookup::imports::Target;

use crate::workspace::unit::UnitId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Called between one piece of work and the next. An error stops the loading.
pub type Watch<'w, E> = &'w mut dyn FnMut() -> Result<(), E>;

/// It stays the same through every version of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(in crate::workspace) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FolderId(pub(in crate::workspace) usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    /// It was only found in a folder, so what cannot be read is passed over.
    #[default]
    Lenient,
    /// It was asked for by name, so any fault stops the loading.
    Strict,
}

#[derive(Default)]
pub struct Disk {
    pub files: IndexMap<Key, File, FxBuildHasher>,
    /// By identity.
    pub folders: IndexMap<PathBuf, Folder, FxBuildHasher>,
    /// The notes under each root that a link has been looked for in.
    pub vaults: IndexMap<PathBuf, Rc<Notes>, FxBuildHasher>,
    /// The root of each folder that holds a link, and whether Obsidian has marked it.
    pub roots: FxHashMap<PathBuf, (PathBuf, bool)>,
    /// During a reload, a file is read again even if its version is the same.
    pub distrusts_versions: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Identity(OsString),
    /// Text that a host program gave under this name.
    Given(String),
}

pub struct File {
    pub path: PathBuf,
    pub is_on_disk: bool,
    pub state: FileState,
    pub freshness: Freshness,
    /// Its version when it was last looked at, whether or not it could be loaded.
    pub seen: Option<u64>,
}

/// The part that a failed change puts back.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FileState {
    /// There is none if it is closed, or could not be read.
    pub unit: Option<UnitId>,
    /// The version that was read.
    pub version: Option<u64>,
    pub strictness: Strictness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Closed,
    /// It was part of a change that was taken back. It is watched, since mending it may let that change be made.
    Failed,
    /// It was open before the reload in hand, which has not reached it yet.
    Unchecked,
    Open,
}

/// The files of known formats, in order.
pub type FolderFiles = Rc<IndexSet<FileId, FxBuildHasher>>;

pub struct Folder {
    pub path: PathBuf,
    pub files: FolderFiles,
    /// Its files when it was last looked at, whether or not they could be loaded.
    pub seen: FolderFiles,
    pub freshness: Freshness,
}

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {why}", path.display())).code(Code::File)
}

fn io_fault(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => unreadable(path, "there is no such file"),
        io::ErrorKind::IsADirectory => unreadable(path, "it is a folder"),
        io::ErrorKind::PermissionDenied => unreadable(path, "you do not have permission"),
        _ => unreadable(path, &error.to_string()),
    }
}

impl Workspace {
    pub(in crate::workspace) fn file(&self, id: FileId) -> &File {
        &self.disk.files[id.0]
    }

    pub fn unit_of(&self, file: FileId) -> Option<UnitId> {
        self.file(file).state.unit
    }

    /// Where a file is, unless it was given as text.
    pub fn path_of(&self, file: FileId) -> Option<&Path> {
        Some(self.file(file)).filter(|file| file.is_on_disk).map(|file| file.path.as_path())
    }

    /// Every file that has been read from the disk, in the order of finding.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let read = self.disk.files.values().filter(|file| file.is_on_disk && file.state.unit.is_some());
        read.map(|file| file.path.as_path())
    }

    pub fn current_units(&self) -> impl Iterator<Item = UnitId> {
        self.disk.files.values().filter_map(|file| file.state.unit)
    }

    pub fn loaded_file(&mut self, path: &Path) -> Option<FileId> {
        let key = Key::Identity(self.loader.as_mut()?.identify(path).into());
        self.disk.files.get_index_of(&key).map(FileId).filter(|&file| self.unit_of(file).is_some())
    }

    pub fn is_folder(&mut self, path: &Path) -> bool {
        self.loader.as_mut().is_some_and(|loader| loader.is_folder(path))
    }

    /// Opens a file or a folder. Faults inside join the problems, and a folder's files are read by `settle`.
    pub fn open(&mut self, path: &Path, strictness: Strictness) -> Result<Target, Diagnostic> {
        if !self.is_folder(path) {
            return self.open_file(path, strictness).map(Target::File);
        }
        let folder = self.open_folder(path);
        if self.disk.folders[folder.0].files.is_empty() {
            if let Some(fault) = self.list_folder(path).1.pop() {
                return Err(fault);
            }
            let error = Diagnostic::error(format!("the folder `{}` has no files of tables", path.display()));
            let hint = format!("only files whose names end in {} are read", formats::known_extensions());
            return Err(error.code(Code::File).hint(hint));
        }
        Ok(Target::Folder(folder))
    }

    pub fn open_file(&mut self, path: &Path, strictness: Strictness) -> Result<FileId, Diagnostic> {
        let loader = self.loader.as_mut().ok_or_else(|| unreadable(path, "imports are not allowed here"))?;
        let key = Key::Identity(loader.identify(path).into());
        let id = self.file_id(key, path.to_owned());
        self.reopen(id, strictness).map(|()| id)
    }

    /// Reads a file as if it had never been read, and no other. It is no more strictly judged than if found in a folder.
    pub fn read_afresh(&mut self, path: &Path) -> Result<UnitId, Diagnostic> {
        if let Some(file) = self.loaded_file(path) {
            self.set_state(file, FileState::default());
        }
        let file = self.open_file(path, Strictness::Lenient)?;
        self.unit_of(file).ok_or_else(|| unreadable(path, "imports are not allowed here"))
    }

    /// The unit of a file that is asked for by name.
    pub fn open_unit(&mut self, path: &Path) -> Result<UnitId, Diagnostic> {
        let file = self.open_file(path, Strictness::Strict)?;
        self.unit_of(file).ok_or_else(|| unreadable(path, "imports are not allowed here"))
    }

    pub(in crate::workspace) fn reopen(
        &mut self,
        id: FileId,
        strictness: Strictness,
    ) -> Result<(), Diagnostic> {
        let before = self.file(id).state;
        if self.file(id).freshness != Freshness::Open || before.unit.is_none() {
            self.read_file(id)?;
        }
        let state = self.file(id).state;
        if strictness > state.strictness {
            self.set_state(id, FileState { strictness, ..state });
            if let Some(unit) = state.unit.filter(|_| state.unit == before.unit) {
                self.look_for_faults(unit);
            }
        }
        Ok(())
    }

    /// As though it had only been found in a folder.
    pub fn make_lenient(&mut self, unit: UnitId) {
        if let Some(id) = self.unit(unit).file {
            self.set_state(id, FileState { strictness: Strictness::Lenient, ..self.file(id).state });
        }
    }

    /// Takes text as though it were the file called `name`, in place of any earlier text of that name.
    pub fn open_text(&mut self, name: &str, text: &str) -> Result<FileId, Diagnostic> {
        let id = self.file_id(Key::Given(name.to_owned()), name.into());
        self.disk.files[id.0].freshness = Freshness::Open;
        let source = self.add_source(name, source::normalize_line_ends(text.to_owned()))?;
        let unit = Some(self.add_unit(source, Some(id)));
        self.set_state(id, FileState { unit, version: None, strictness: Strictness::Strict });
        Ok(id)
    }

    /// A script that nothing can import. It is freed once it is released and no value needs it.
    pub fn open_script(&mut self, name: &str, text: &str) -> Result<UnitId, Diagnostic> {
        let source = self.add_source(name, source::normalize_line_ends(text.to_owned()))?;
        let unit = self.add_unit(source, None);
        self.history.undo.push(Undo::Script(unit));
        Ok(unit)
    }

    pub(in crate::workspace) fn file_id(&mut self, key: Key, path: PathBuf) -> FileId {
        let is_on_disk = matches!(key, Key::Identity(_));
        let closed =
            File { path, is_on_disk, state: FileState::default(), freshness: Freshness::Closed, seen: None };
        let entry = self.disk.files.entry(key);
        let id = FileId(entry.index());
        match entry {
            indexmap::map::Entry::Occupied(known) if known.get().freshness != Freshness::Closed => {}
            entry => _ = entry.insert_entry(closed),
        }
        id
    }

    /// The files of known formats in a folder, and a fault for each folder inside that cannot be read.
    pub(in crate::workspace) fn list_folder(&mut self, path: &Path) -> (FolderFiles, Vec<Diagnostic>) {
        let listing = self.loader.as_mut().map(|loader| loader.list(path)).unwrap_or_default();
        let mut faults: Vec<Diagnostic> =
            listing.unreadable.iter().map(|(path, error)| io_fault(path, error)).collect();
        faults.extend(listing.files.iter().filter_map(|(path, _)| packed_compendium(path)));
        let is_read = formats::read_in_folder(listing.files.iter().map(|(path, _)| path.as_path()));
        let known = listing.files.into_iter().filter(|(path, _)| is_read(path));
        let known = known.map(|(path, identity)| self.file_id(Key::Identity(identity.into()), path));
        (Rc::new(known.collect()), faults)
    }

    pub(in crate::workspace) fn open_folder(&mut self, path: &Path) -> FolderId {
        let identity = self.loader.as_mut().map_or_else(|| path.to_owned(), |loader| loader.identify(path));
        let entry = self.disk.folders.entry(identity);
        let id = FolderId(entry.index());
        let folder = entry.or_insert_with(|| Folder {
            path: path.to_owned(),
            files: Rc::default(),
            seen: Rc::default(),
            freshness: Freshness::Closed,
        });
        let was = std::mem::replace(&mut folder.freshness, Freshness::Open);
        if was == Freshness::Open {
            return id;
        }
        let (files, faults) = self.list_folder(path);
        faults.into_iter().filter(|_| was == Freshness::Closed).for_each(|fault| self.pass_over_file(fault));
        self.unread.extend(files.iter().rev());
        self.disk.folders[id.0].seen = files.clone();
        self.set_folder_files(id, files, was);
        id
    }

    pub(in crate::workspace) fn read_waiting_files<E>(&mut self, watch: Watch<'_, E>) -> Result<(), E> {
        while let Some(id) = self.unread.pop() {
            watch()?;
            let File { freshness, state: before, .. } = *self.file(id);
            if freshness != Freshness::Open
                && let Err(fault) = self.read_file(id)
            {
                let version = self.file(id).seen;
                let is_news =
                    freshness != Freshness::Unchecked || before.unit.is_some() || before.version != version;
                if is_news && (before.unit.is_some() || Format::is_surely_file(&self.file(id).path)) {
                    self.pass_over_file(fault);
                }
                self.set_state(id, FileState { unit: None, version, ..before });
            }
        }
        Ok(())
    }

    /// Gives the file a new unit, unless its text is the same as before.
    fn read_file(&mut self, id: FileId) -> Result<(), Diagnostic> {
        let (Some(loader), file) = (self.loader.as_mut(), &mut self.disk.files[id.0]) else { return Ok(()) };
        // Asked first, so that an edit during the read is noticed later.
        let (version, before) = (loader.version(&file.path), file.state);
        self.history.undo.extend(
            matches!(file.freshness, Freshness::Closed | Freshness::Failed).then_some(Undo::Opened(id)),
        );
        (file.freshness, file.seen) = (Freshness::Open, version);
        if let Some(unit) = before
            .unit
            .filter(|_| version.is_some() && version == before.version && !self.disk.distrusts_versions)
        {
            self.link_again(unit);
            return Ok(());
        }
        let bytes = loader.read(&file.path).map_err(|error| io_fault(&file.path, &error))?;
        let decoded = formats::decode(&file.path, &bytes, self.encoding);
        let Decoded { text, is_assumed } = decoded.map_err(|why| unreadable(&file.path, &why))?;
        let name = file.path.display().to_string();
        drop(bytes);
        let unit = match before.unit.filter(|&unit| self.unit(unit).source.text == text) {
            Some(same) => {
                self.link_again(same);
                same
            }
            None => {
                let (source, earlier) = (self.add_source(&name, text)?, self.problems.len());
                let unit = self.add_unit(source, Some(id));
                if is_assumed {
                    let scope =
                        if self.unit(unit).document.is_stranger { Scope::Unit(unit) } else { Scope::Session };
                    self.problems.insert(earlier, (scope, assumed_encoding(&name)));
                }
                unit
            }
        };
        self.set_state(id, FileState { unit: Some(unit), version, ..before });
        Ok(())
    }
}

/// The fault of a LevelDB folder, told by its manifest.
fn packed_compendium(file: &Path) -> Option<Diagnostic> {
    let number = file.file_name()?.to_str()?.strip_prefix("MANIFEST-")?;
    let why = "it is a packed Foundry compendium; `fvtt package unpack` turns it into files that can be read";
    number.parse::<u64>().ok().and(file.parent()).map(|folder| unreadable(folder, why).code(Code::PassedOver))
}

fn assumed_encoding(name: &str) -> Diagnostic {
    let message = format!("`{name}` is not UTF-8, so it was read as Windows-1252");
    Diagnostic::warning(Code::Encoding, message).remedy(Remedy::NameEncoding).brief()
}
