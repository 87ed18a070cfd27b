//! The one way to the disk.

use crate::source;
use rustc_hash::{FxHashSet, FxHasher};
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Supplies the files that scripts import.
pub trait Loader {
    /// The bytes of the file at `path`.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// A path that is the same for every spelling of one file, so that it is loaded once.
    fn identify(&mut self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
                _ => plain.push(part),
            }
        }
        plain
    }

    /// Whether `path` is a folder. By default there are none.
    fn is_folder(&mut self, _path: &Path) -> bool {
        false
    }

    /// Every file in a folder and in the folders inside it, but for hidden ones.
    fn list(&mut self, _folder: &Path) -> Listing {
        Listing::default()
    }

    /// The names of the files and folders that are directly in a folder.
    fn names(&mut self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }

    /// A number that changes whenever the file does. Without one, no edit is noticed until a reload.
    fn version(&mut self, _path: &Path) -> Option<u64> {
        None
    }
}

/// What a folder holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// Each file's path, in order, with what [`Loader::identify`] gives for it.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// The folders that could not be looked into.
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

/// A [`Loader`] that reads from the disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileLoader;

#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
impl Loader for FileLoader {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        // Room for most notes, which costs less than asking for the size of each.
        let mut bytes: Vec<u8> = Vec::with_capacity(8 << 10);
        std::fs::File::open(path)?.take(source::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn is_folder(&mut self, path: &Path) -> bool {
        path.is_dir()
    }

    fn names(&mut self, folder: &Path) -> Vec<OsString> {
        Path::new(".")
            .join(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name())
            .collect()
    }

    fn list(&mut self, folder: &Path) -> Listing {
        let mut listing = Listing::default();
        let mut seen: FxHashSet<PathBuf> = FxHashSet::default();
        // The identity of each folder on the way down, which saves asking for every file's.
        let mut above: Vec<PathBuf> = Vec::new();
        let walk = walkdir::WalkDir::new(folder).follow_links(true);
        let mut entries =
            walk.sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str())).into_iter();
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    let identity = self.identify(entry.path());
                    // Links can lead to one folder by countless routes.
                    if (entry.depth() > 0 && is_hidden(entry.path())) || !seen.insert(identity.clone()) {
                        entries.skip_current_dir();
                    }
                    above.truncate(entry.depth());
                    above.push(identity);
                }
                Ok(entry) if entry.file_type().is_file() && !is_hidden(entry.path()) => {
                    let identity = match entry.depth().checked_sub(1).filter(|_| !entry.path_is_symlink()) {
                        Some(depth) => above[depth].join(entry.file_name()),
                        None => self.identify(entry.path()),
                    };
                    listing.files.push((entry.into_path(), identity));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    match error.into_io_error().filter(|_| path == folder || !is_hidden(&path)) {
                        Some(cause) if path.is_dir() => listing.unreadable.push((path, cause)),
                        // A dead link, which fails when it is read.
                        Some(_) => listing.files.push((path.clone(), path)),
                        None => {}
                    }
                }
            }
        }
        listing
    }

    fn version(&mut self, path: &Path) -> Option<u64> {
        let (metadata, mut hasher) = (path.metadata().ok()?, FxHasher::default());
        (metadata.modified().ok(), metadata.len()).hash(&mut hasher);
        // A file that is replaced, or whose permissions are mended, may keep its time and size.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.mode()).hash(&mut hasher);
        }
        Some(hasher.finish())
    }
}
