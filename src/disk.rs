//! The disk, and a message for the damaged workbooks that make calamine panic.
//!
//! The library catches such a panic, but a release build cannot unwind, since that slows every roll.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use tablescript::present::visible;
use tablescript::{FileLoader, Listing, Loader};

thread_local! {
    static LAST_READ: RefCell<PathBuf> = RefCell::default();
}

/// A [`FileLoader`] that notes what it last read.
pub struct Disk;

impl Loader for Disk {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        LAST_READ.set(path.to_owned());
        FileLoader.read(path)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        FileLoader.identify(path)
    }

    fn is_folder(&mut self, path: &Path) -> bool {
        FileLoader.is_folder(path)
    }

    fn list(&mut self, folder: &Path) -> Listing {
        FileLoader.list(folder)
    }

    fn names(&mut self, folder: &Path) -> Vec<OsString> {
        FileLoader.names(folder)
    }

    fn version(&mut self, path: &Path) -> Option<u64> {
        FileLoader.version(path)
    }
}

pub fn report_workbook_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("calamine")) {
            report(panic);
        } else if cfg!(panic = "abort") {
            let name = visible(&LAST_READ.take().to_string_lossy());
            eprintln!(
                "error: cannot read `{name}`: it is damaged; open it in a spreadsheet program and save it again"
            );
            std::process::exit(1);
        }
    }));
}
