//! Picking up edits to the files that are loaded.

use super::Session;
use crate::cli::failure::Outcome;
use crate::cli::text::excerpt;
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tablescript::Engine;

/// A file's time and size, or `None` if it is gone.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Stamps {
    known: IndexMap<PathBuf, Stamp>,
    /// The last attempt to reload failed, so a file differs from what is loaded.
    pub is_behind: bool,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Stamps {
    pub fn note_new_files(&mut self, engine: &Engine) {
        for path in engine.files() {
            self.known.entry(path).or_insert_with_key(|path| stamp(path));
        }
    }

    /// The files that have changed since this was last asked.
    fn take_changed(&mut self) -> Vec<String> {
        let mut changed: Vec<String> = Vec::new();
        for (path, known) in &mut self.known {
            if std::mem::replace(known, stamp(path)) != *known {
                changed.push(excerpt(&path.display().to_string()));
            }
        }
        changed
    }
}

impl Session {
    pub(super) fn reload(&mut self) -> Outcome {
        self.stamps.take_changed();
        let reloaded = self.roller.engine.reload();
        self.stamps.is_behind = reloaded.is_err();
        self.roller.console.messages(&self.roller.engine.take_warnings());
        Ok(reloaded?)
    }

    pub(super) fn reload_if_changed(&mut self) {
        let changed: String = self.stamps.take_changed().join(", ");
        if changed.is_empty() {
            return;
        }
        let (reloaded, console) = (self.reload(), &self.roller.console);
        match reloaded {
            Ok(()) => console.tip(&format!("Reloaded {changed}.")),
            Err(failure) => {
                failure.report(console);
                console.note(&format!("Could not reload {changed}, so the earlier definitions stay."));
            }
        }
    }
}
