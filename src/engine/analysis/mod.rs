//! What an editor shows of a file as it is typed. No statement of a script is ever run.

mod tokens;

use super::editor::Highlight;
use super::{Engine, Error, Message};
use crate::workspace::{Loader, UnitId};
use std::ops::Range;
use std::path::Path;

/// A folder of files, of which one at a time is read afresh and looked into.
pub struct Analyzer {
    engine: Engine,
}

/// What was found in one file. Places are bytes of `text`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The file as it was read. Its lines end in `\n`.
    pub text: String,
    /// What [`Engine::check`] would say of it.
    pub messages: Vec<Message>,
    /// What to colour, in order and apart.
    pub tokens: Vec<(Range<usize>, Highlight)>,
}

impl Analyzer {
    /// The loader gives each file as the editor has it, saved or not.
    pub fn new(loader: impl Loader + 'static) -> Analyzer {
        let mut engine = Engine::new();
        engine.set_loader(loader);
        Analyzer { engine }
    }

    /// Lets the files of a folder use each other's tables, as `check` on that folder does.
    pub fn add_folder(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.quickly(|engine| engine.load_files([path]))
    }

    /// Catches up with files that have been added, removed or changed, which takes a look at each.
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.quickly(|engine| engine.refresh().map(drop))
    }

    /// Only the file that is looked into needs reading in full.
    fn quickly(&mut self, load: impl FnOnce(&mut Engine) -> Result<(), Error>) -> Result<(), Error> {
        self.engine.workspace.options.lint = false;
        let loaded = load(&mut self.engine);
        self.engine.take_warnings();
        loaded
    }

    /// Reads a file afresh. The time that this takes depends on that file, and not on the size of the folder.
    pub fn analyze(&mut self, path: impl AsRef<Path>) -> Result<Analysis, Error> {
        self.engine.workspace.start_linting();
        let (unit, messages) = self.engine.transaction(|engine| {
            let unit = engine.workspace.read_afresh(path.as_ref()).map_err(|error| engine.error(error))?;
            let faults =
                engine.watched(|workspace, watch| crate::check::check_one(workspace, unit, watch))?;
            Ok((unit, faults.iter().map(|fault| Message::new(fault, &engine.workspace.sources)).collect()))
        })?;
        Ok(Analysis {
            text: self.text_of(unit).to_owned(),
            messages,
            tokens: tokens::of(self.engine.workspace.unit(unit)),
        })
    }

    fn text_of(&self, unit: UnitId) -> &str {
        &self.engine.workspace.unit(unit).source.text
    }
}
