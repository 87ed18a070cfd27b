//! `:save`

use super::Session;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files;
use crate::cli::text::excerpt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

impl Session {
    pub(super) fn save(&mut self, path: &Path) -> Outcome {
        let name: String = excerpt(&path.display().to_string());
        if path
            .extension()
            .is_some_and(|extension| ["csv", "tsv"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
        {
            return Err(Failure::new(
                "a spreadsheet cannot hold definitions",
                "use a name that ends in `.tbl` or `.md`",
            ));
        }
        let Some(text) = self.roller.engine.text_to_save(path) else {
            let hint: &str = "define something first, such as `table mood :> <<calm wary>>`";
            return Err(Failure::new("there are no typed definitions that are not saved already", hint));
        };
        let written: io::Result<()> = if path.symlink_metadata().is_err() {
            File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()))
        } else if self.may_change(path, &name)? {
            replace(path, &text)
        } else {
            self.roller.console.note("Nothing was saved.");
            return Ok(());
        };
        written.map_err(|error| {
            Failure::new(format!("cannot write `{name}`: {}", files::why(&error)), "try another name")
        })?;
        // From now on the file holds these definitions, so that editing it changes them.
        if self.is_loaded(path) {
            self.reload()?;
        }
        files::load(&mut self.roller.engine, &[path.to_owned()], &self.roller.console)?;
        self.roller.console.tip(&format!("Saved to {name}. Edit that file, and the changes show here."));
        Ok(())
    }

    fn is_loaded(&self, path: &Path) -> bool {
        let real: Option<PathBuf> = path.canonicalize().ok();
        self.roller.engine.files().iter().any(|file| real.is_some() && file.canonicalize().ok() == real)
    }

    fn may_change(&self, path: &Path, name: &str) -> Outcome<bool> {
        if !self.is_interactive || !path.is_file() {
            return Err(Failure::new(format!("`{name}` already exists"), "save under another name"));
        }
        let question: String = match self.is_loaded(path) {
            true if self.stamps.is_behind => {
                return Err(Failure::new(
                    "a loaded file has changes that could not be read",
                    "mend it, or save under another name",
                ));
            }
            true => format!("Put your definitions into {name}? [y/N] "),
            false => format!("{name} already exists. Replace all that is in it? [y/N] "),
        };
        let answer: String = self.roller.console.ask(&question)?.unwrap_or_default();
        Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
    }
}

/// Writes beside the file and then renames, so that a full disk cannot lose what the file held.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path: PathBuf = path.canonicalize()?;
    let permissions: fs::Permissions = File::options().append(true).open(&path)?.metadata()?.permissions();
    let draft: PathBuf = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.set_permissions(permissions));
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
