//! Finding a file whose path was written for another computer.

use super::loader::Loader;
use crate::workspace::Workspace;
use std::path::{Component, Path, PathBuf};

impl Workspace {
    /// Tries `folder` and each one above it, and the `Common` in each: first for the whole path, then for its last part.
    pub(in crate::workspace) fn search(&mut self, folder: &Path, written: &Path) -> Option<PathBuf> {
        let loader = &mut **self.loader.as_mut()?;
        let height = loader.identify(&Path::new(".").join(folder)).iter().count();
        let above = |folder: &PathBuf| match folder.file_name() {
            Some(_) => folder.parent().map(Path::to_owned),
            None => Some(folder.join("..")),
        };
        let folders = || std::iter::successors(Some(folder.to_owned()), above).take(height + 1);
        [written, Path::new(written.file_name()?)].into_iter().find_map(|path| {
            folders().find_map(|folder| {
                in_any_case(loader, &folder, path)
                    .or_else(|| in_any_case(loader, &folder, &Path::new("Common").join(path)))
            })
        })
    }
}

fn in_any_case(loader: &mut dyn Loader, folder: &Path, path: &Path) -> Option<PathBuf> {
    path.components().try_fold(folder.to_owned(), |found, part| {
        let Component::Normal(wanted) = part else { return Some(found.join(part)) };
        let (lower, names) = (wanted.to_string_lossy().to_lowercase(), loader.names(&found));
        let fitting = names.iter().filter(|name| name.to_string_lossy().to_lowercase() == lower);
        fitting.min_by_key(|&name| (name != wanted, name)).map(|name| found.join(name))
    })
}
