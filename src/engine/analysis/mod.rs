//! What an editor shows of a file as it is typed. No statement of a script is ever run.

mod about;
mod chances;
mod completion;
mod navigation;
mod rename;
mod tokens;

pub use about::About;
pub use chances::{Rollable, Rows};
pub use completion::Completions;
pub use navigation::{Location, NameKind, Symbol};
pub use rename::Edit;

use super::editor::Highlight;
use super::{Engine, Error, Interrupter, Message};
use crate::eval::Reason;
use crate::source::SourceFile;
use crate::workspace::{Loader, Meaning, Origin, UnitId};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

/// The most work that is spent on one table's chances, or on one roll.
const MOST_STEPS: u64 = 5_000_000;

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
    /// It has tables, code or links to roll. An ordinary note has none.
    pub has_work: bool,
}

impl Analyzer {
    /// The loader gives each file as the editor has it, saved or not.
    pub fn new(loader: impl Loader + 'static) -> Analyzer {
        let mut engine = Engine::new();
        engine.set_loader(loader);
        engine.set_max_steps(Some(MOST_STEPS));
        engine.set_keeps_readings(true);
        Analyzer { engine }
    }

    /// Lets the files of a folder use each other's tables, as `check` on that folder does.
    pub fn add_folder(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.quickly(|engine| engine.load_files([path]))
    }

    /// Takes back [`Analyzer::add_folder`].
    pub fn remove_folder(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.engine.workspace.stop_using(path.as_ref());
        self.quickly(|engine| engine.reload().map(drop))
    }

    /// Catches up with files that have been added, removed or changed, which takes a look at each. Says whether any had.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        self.quickly(|engine| engine.refresh().map(|changed| !changed.is_empty()))
    }

    /// Only the file that is looked into needs reading in full.
    fn quickly<T>(&mut self, load: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        self.engine.workspace.options.lint = false;
        let loaded = load(&mut self.engine);
        self.engine.take_warnings();
        self.engine.workspace.start_linting();
        loaded
    }

    /// A handle that stops the work in hand.
    pub fn interrupter(&self) -> Interrupter {
        self.engine.interrupter()
    }

    /// Reads a file afresh, and no other. The methods that follow tell of a file as it was last read.
    pub fn analyze(&mut self, path: impl AsRef<Path>) -> Result<Analysis, Error> {
        self.engine.workspace.start_linting();
        let (unit, messages) = self.engine.transaction(|engine| {
            let unit = engine.workspace.read_afresh(path.as_ref()).map_err(|error| engine.error(error))?;
            let (faults, books) =
                engine.watched(|workspace, watch| crate::check::check_one(workspace, unit, watch))?;
            let mut faults = engine.all_faults(faults, &books, crate::check::book::Effort::Editor)?;
            faults.retain(|fault| engine.workspace.unit(unit).is_concerned(fault));
            Ok((unit, faults.iter().map(|fault| Message::new(fault, &engine.workspace.sources)).collect()))
        })?;
        let text = self.source(unit).text.clone();
        Ok(Analysis { has_work: self.is_ours(unit) || text.contains("`dice:"), text, messages })
    }

    /// The text of a file that can be read. Its lines end in `\n`.
    pub fn text(&mut self, path: impl AsRef<Path>) -> Option<&str> {
        self.unit(path.as_ref()).ok().map(|unit| self.source(unit).text.as_str())
    }

    /// The bytes to colour, in order and apart.
    pub fn tokens(&mut self, path: impl AsRef<Path>) -> Result<Vec<(Range<usize>, Highlight)>, Error> {
        let unit = self.unit(path.as_ref())?;
        let (mentions, workspace) = (self.mentions(unit), &self.engine.workspace);
        let defined =
            self.shown_globals(unit).filter(|&id| matches!(workspace.global(id).origin, Origin::Code { .. }));
        let names =
            mentions.into_iter().chain(defined.map(|id| (workspace.global(id).span, Meaning::Global(id))));
        let names = names.filter_map(|(span, meaning)| {
            let Meaning::Global(id) = meaning else { return None };
            let kinds = [(NameKind::Table, Highlight::Table), (NameKind::Function, Highlight::Function)];
            Some((self.source(unit).range(span), kinds.iter().find(|(kind, _)| *kind == self.kind_of(id))?.1))
        });
        Ok(tokens::apart(tokens::of(workspace.unit(unit)).into_iter().chain(names).collect()))
    }

    fn unit(&mut self, path: &Path) -> Result<UnitId, Error> {
        let known = |workspace: &mut crate::workspace::Workspace| {
            workspace.loaded_file(path).and_then(|file| workspace.unit_of(file))
        };
        match known(&mut self.engine.workspace) {
            Some(unit) => Ok(unit),
            None => {
                self.analyze(path).map(|_| known(&mut self.engine.workspace).expect("it has just been read"))
            }
        }
    }

    /// Whether it has a table or code, or a list or section that rolls.
    fn is_ours(&self, unit: UnitId) -> bool {
        self.engine.workspace.unit(unit).is_ours()
            || !self.engine.workspace.generators([unit].into_iter()).is_empty()
    }

    fn source(&self, unit: UnitId) -> &Rc<SourceFile> {
        &self.engine.workspace.unit(unit).source
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        match self.interrupter().clear() {
            true => Err(Error::from_stop(Reason::Interrupted.into(), &self.engine.workspace.sources)),
            false => Ok(()),
        }
    }
}

fn line_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    before.rfind('\n').map_or(0, |end| end + 1)..before.len() + after.find('\n').unwrap_or(after.len())
}
