//! Finding a note by name, as Obsidian does.

use super::files::{FileId, Strictness};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::is_note;
use crate::source::nfc;
use crate::workspace::Workspace;
use crate::workspace::unit::UnitId;
use rustc_hash::FxHashMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

/// The paths of a vault's notes, by their folded names.
pub type Notes = FxHashMap<String, Vec<PathBuf>>;

/// The parts of a path as links compare them: in lower case, with no `.`, `..` or extension of Markdown.
fn folded(path: &Path) -> Vec<String> {
    let bare = if is_note(path) { path.with_extension("") } else { path.to_owned() };
    let mut parts: Vec<String> = Vec::new();
    for part in bare.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => _ = parts.pop(),
            _ => parts.push(nfc(&part.as_os_str().to_string_lossy()).to_lowercase()),
        }
    }
    parts
}

fn folded_name(path: &Path) -> String {
    folded(Path::new(path.file_name().unwrap_or_default())).pop().unwrap_or_default()
}

/// A loader needs a name for the current folder.
fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

impl Workspace {
    /// The nearest folder with `.obsidian` in it, or else `folder` itself.
    fn root(&mut self, folder: &Path) -> (PathBuf, bool) {
        let Some(loader) = self.loader.as_mut() else { return (folder.to_owned(), false) };
        let find = || {
            let real = loader.identify(or_here(folder));
            let Some((steps, root)) =
                real.ancestors().enumerate().find(|(_, above)| loader.is_folder(&above.join(".obsidian")))
            else {
                return (folder.to_owned(), false);
            };
            // Messages read better with the path as it was given.
            let mut given = folder.to_owned();
            for _ in 0..steps {
                if given.file_name().is_some() { _ = given.pop() } else { given.push("..") }
            }
            (if loader.identify(or_here(&given)) == root { given } else { root.to_owned() }, true)
        };
        self.disk.roots.entry(folder.to_owned()).or_insert_with(find).clone()
    }

    fn list_notes(&mut self, root: &Path) -> Rc<Notes> {
        let mut notes = Notes::default();
        let files = self.loader.as_mut().map(|loader| loader.list(or_here(root)).files).unwrap_or_default();
        for (path, _) in files.into_iter().filter(|(path, _)| is_note(path)) {
            let path = path
                .strip_prefix(".")
                .ok()
                .filter(|_| root.as_os_str().is_empty())
                .unwrap_or(&path)
                .to_owned();
            notes.entry(folded_name(&path)).or_default().push(path);
        }
        Rc::new(notes)
    }

    pub(in crate::workspace) fn notes(&mut self, root: &Path) -> Rc<Notes> {
        if !self.disk.vaults.contains_key(root) {
            let notes = self.list_notes(root);
            self.disk.vaults.insert(root.to_owned(), notes);
        }
        self.disk.vaults[root].clone()
    }

    /// All those of a note's vault or, outside one, under its folder.
    pub(in crate::workspace) fn notes_near(&mut self, unit: UnitId) -> Vec<PathBuf> {
        let (root, _) = self.root(&self.folder_of(unit));
        self.notes(&root).values().flatten().cloned().collect()
    }

    /// The roots under which a note has come or gone since it was last asked.
    pub(in crate::workspace) fn changed_vaults(&mut self) -> Vec<PathBuf> {
        let mut changed: Vec<PathBuf> = self.disk.vaults.keys().cloned().collect();
        changed.retain(|root| {
            let now = self.list_notes(root);
            self.disk.vaults.insert(root.clone(), now.clone()) != Some(now)
        });
        changed.iter().map(|root| or_here(root).to_owned()).collect()
    }

    /// The notes that are open and whose paths end with `parts`.
    fn open_notes(&self, parts: &[String]) -> Vec<FileId> {
        let name = parts.last().map_or("", String::as_str);
        // Folding each of thousands of paths for every dead link would be slow.
        let may_be_named = |stem: &OsStr| !stem.is_ascii() || stem.eq_ignore_ascii_case(name);
        let is_named = |path: &Path| path.file_stem().is_some_and(may_be_named) && is_note(path);
        let files = self
            .disk
            .files
            .values()
            .enumerate()
            .filter(|(_, file)| file.state.unit.is_some() && is_named(&file.path));
        files
            .filter(|(_, file)| folded(&file.path).ends_with(parts))
            .map(|(index, _)| FileId(index))
            .collect()
    }

    /// A path from the note or from the root comes first, then the shortest that ends so under the note's own folder, then
    /// the shortest in the vault, and last a file that was given from elsewhere.
    pub(in crate::workspace) fn find_note(&mut self, from: UnitId, name: &str) -> Result<UnitId, Diagnostic> {
        let folder = self.folder_of(from);
        let (root, _) = self.root(&folder);
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let written = Path::new(name.trim_start_matches('/'));
        let exact = if is_relative { &folder } else { &root }.join(written);
        let exact = if is_note(&exact) { exact } else { exact.with_added_extension("md") };
        let (parts, notes) = (folded(written), self.notes(&root));
        let same_name =
            notes.get(&folded_name(written)).into_iter().flatten().map(|path| (folded(path), path));
        let (whole, near) = (folded(&exact), folded(&folder));
        let fitting =
            same_name.filter(|(path, _)| *path == whole || (!is_relative && path.ends_with(&parts)));
        let best = fitting.min_by_key(|(path, written)| {
            (*path != whole, !path.starts_with(&near), written.as_os_str().len())
        });
        let file = match best {
            Some((_, path)) => self.open_file(path, Strictness::Lenient)?,
            None => match self.open_notes(&parts)[..] {
                [only] => only,
                // A loader that cannot list may still read. A link never leads out of its vault.
                [] if notes.is_empty()
                    && whole.starts_with(&folded(&root))
                    && !whole[folded(&root).len()..].contains(&"..".to_owned()) =>
                {
                    self.open_file(&exact, Strictness::Lenient).map_err(|_| no_note(name, &root, &notes))?
                }
                [] => return Err(no_note(name, &root, &notes)),
                _ => {
                    let error = Diagnostic::error(format!(
                        "several of the files given are called `{}`",
                        excerpt(name)
                    ));
                    return Err(error
                        .code(Code::DeadLink)
                        .hint("put its folder in front, as in `[[folder/note#^id]]`"));
                }
            },
        };
        self.unit_of(file).ok_or_else(|| no_note(name, &root, &notes))
    }

    /// Outside a vault only the note's own folder is tried, since that may be a whole home folder.
    pub(in crate::workspace) fn note_exists(&mut self, from: UnitId, name: &str) -> bool {
        let folder = self.folder_of(from);
        let is_there = match self.root(&folder) {
            (root, true) => self.notes(&root).contains_key(&name.to_lowercase()),
            _ => self.loader.as_mut().is_some_and(|loader| {
                [name.to_uppercase(), name.to_lowercase()]
                    .iter()
                    .any(|name| loader.read(&folder.join(name).with_added_extension("md")).is_ok())
            }),
        };
        is_there || !self.open_notes(&[name.to_lowercase()]).is_empty()
    }
}

fn no_note(name: &str, root: &Path, notes: &Notes) -> Diagnostic {
    let mut names: Vec<&str> = notes.values().filter_map(|paths| paths[0].file_stem()?.to_str()).collect();
    names.sort_unstable();
    Diagnostic::error(format!(
        "there is no note called `{}` under `{}`",
        excerpt(name),
        or_here(root).display()
    ))
    .code(Code::DeadLink)
    .note("notes are looked for under the nearest folder with `.obsidian` in it, or else beside this one")
    .hint("correct the name, or load that note too")
    .did_you_mean(name, names)
}
