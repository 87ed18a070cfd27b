//! The files that the editor has open, laid over those on the disk.

use crate::disk::Disk;
use ls_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tablescript::{Format, Listing, Loader, MemoryLoader};

/// Some editors leave brackets or spaces as they are, which [`Uri`] would refuse.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'%');

pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub text: String,
    /// Tells this text from every other that the file has had.
    serial: u64,
}

/// By the identity of each file. A clone sees every change.
#[derive(Clone, Default)]
pub struct Documents(Rc<RefCell<(HashMap<PathBuf, Document>, u64)>>);

impl Documents {
    /// Gives the path by which it is analysed. One with no known extension takes that of its language.
    pub fn open(&self, uri: &str, language: &str, version: Option<i64>, text: String) -> PathBuf {
        let path =
            path_of(uri).unwrap_or_else(|| utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string().into());
        let path = self.path(uri).unwrap_or_else(|| match Format::of(&path) {
            Some(_) => Disk.identify(&path),
            None => path.with_added_extension(if language == "tablescript" { "tbl" } else { "md" }),
        });
        let (open, changes) = &mut *self.0.borrow_mut();
        *changes += 1;
        open.insert(path.clone(), Document { uri: uri.to_owned(), version, text, serial: *changes });
        path
    }

    pub fn close(&self, path: &Path) {
        self.0.borrow_mut().0.remove(path);
    }

    pub fn path(&self, uri: &str) -> Option<PathBuf> {
        self.0.borrow().0.iter().find(|(_, document)| document.uri == uri).map(|(path, _)| path.clone())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.borrow().0.keys().cloned().collect()
    }

    pub fn look_at<T>(&self, path: &Path, look: impl FnOnce(&Document) -> T) -> Option<T> {
        let open = &self.0.borrow().0;
        // A file is reached by many spellings, but asking the disk which it is would slow the reading of a vault.
        let may_be_open =
            || path.is_symlink() || open.keys().any(|known| known.file_name() == path.file_name());
        open.get(path).or_else(|| may_be_open().then(|| open.get(&Disk.identify(path))).flatten()).map(look)
    }

    /// An open file keeps the spelling that the editor gave it.
    pub fn uri(&self, path: &Path) -> String {
        self.look_at(path, |document| document.uri.clone()).unwrap_or_else(|| {
            // It has no `..`, and its links stay as they are.
            let plain = MemoryLoader::default().identify(path);
            let uri = Uri::from_file_path(plain.to_string_lossy().trim_start_matches(r"\\?\"));
            uri.map(|uri| uri.as_str().to_owned()).unwrap_or_default()
        })
    }
}

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let uri = uri.replacen("file://localhost/", "file:///", 1);
    let (place, parsed) =
        (uri.strip_prefix("file:")?, utf8_percent_encode(&uri, ESCAPED).to_string().parse::<Uri>().ok()?);
    match parsed.authority().map_or("", |authority| authority.host()) {
        "" => parsed.to_file_path().map(Cow::into_owned),
        // A network share, which ls-types would take for a drive.
        _ => Some(percent_decode_str(place).decode_utf8_lossy().as_ref().into()),
    }
}

impl Loader for Documents {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.look_at(path, |document| document.text.clone().into_bytes()).map_or_else(|| Disk.read(path), Ok)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        Disk.identify(path)
    }

    fn is_folder(&mut self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    /// An editor is often opened on a folder that holds other people's packages.
    fn list(&mut self, folder: &Path) -> Listing {
        let mut listing = Disk.list(folder);
        listing.files.retain(|(path, _)| {
            !path.strip_prefix(folder).unwrap_or(path).iter().any(|part| part == "node_modules")
        });
        listing
    }

    fn names(&mut self, folder: &Path) -> Vec<OsString> {
        Disk.names(folder)
    }

    fn version(&mut self, path: &Path) -> Option<u64> {
        self.look_at(path, |document| document.serial).or_else(|| Disk.version(path))
    }
}
