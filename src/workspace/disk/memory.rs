//! Files that are on no disk.

use super::loader::{Listing, Loader};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A [`Loader`] whose files are handed to it. A clone has the same files, and sees each change.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader(Rc<RefCell<Files>>);

#[derive(Debug, Default)]
struct Files {
    /// With the number of the change that wrote each. A folder's files stand together, in the order of a walk.
    by_path: BTreeMap<PathBuf, (Vec<u8>, u64)>,
    changes: u64,
}

impl MemoryLoader {
    /// Adds or replaces a file or, with no bytes, removes it.
    pub fn put(&mut self, path: impl AsRef<Path>, bytes: Option<Vec<u8>>) {
        let path = self.identify(path.as_ref());
        let Files { by_path, changes } = &mut *self.0.borrow_mut();
        *changes += 1;
        match bytes {
            Some(bytes) => by_path.insert(path, (bytes, *changes)),
            None => by_path.remove(&path),
        };
    }

    fn inside(&mut self, folder: &Path, most: usize) -> Vec<PathBuf> {
        let (folder, files) = (self.identify(folder), self.0.borrow());
        let later = files.by_path.range::<Path, _>((Bound::Excluded(&*folder), Bound::Unbounded));
        later.map_while(|(path, _)| Some(path.strip_prefix(&folder).ok()?.to_owned())).take(most).collect()
    }
}

impl Loader for MemoryLoader {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.identify(path);
        self.0
            .borrow()
            .by_path
            .get(&path)
            .map(|(bytes, _)| bytes.clone())
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn is_folder(&mut self, path: &Path) -> bool {
        !self.inside(path, 1).is_empty()
    }

    fn names(&mut self, folder: &Path) -> Vec<OsString> {
        self.inside(folder, usize::MAX)
            .iter()
            .filter_map(|path| Some(path.iter().next()?.to_owned()))
            .collect()
    }

    fn list(&mut self, folder: &Path) -> Listing {
        let is_shown = |path: &PathBuf| !path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let paths = self
            .inside(folder, usize::MAX)
            .into_iter()
            .filter(is_shown)
            .map(|path| self.identify(&folder.join(path)));
        Listing { files: paths.map(|path| (path.clone(), path)).collect(), ..Listing::default() }
    }

    fn version(&mut self, path: &Path) -> Option<u64> {
        let path = self.identify(path);
        self.0.borrow().by_path.get(&path).map(|(_, version)| *version)
    }
}
