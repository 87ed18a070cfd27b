//! Loading, running and checking files.

use super::{Engine, Error, Message};
use crate::diagnostic::{Code, Diagnostic, Remedy};

use crate::workspace::{Strictness, Target, UnitId, Workspace};
use std::path::{Path, PathBuf};

impl Engine {
    /// Takes the definitions and tables from text, running nothing. The extension of `name` says how to read it.
    /// It replaces any earlier text of that name.
    pub fn load_source(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.transaction(|engine| {
            let file = engine.workspace.open_text(name, text).map_err(|error| engine.error(error))?;
            engine.use_in_session(&[Target::File(file)])
        })
    }

    /// Takes the definitions and tables from files and folders, running nothing. If a file that is named is broken,
    /// none is loaded. In a folder, what cannot be read is passed over with a [warning](Engine::take_warnings).
    pub fn load_files<P: AsRef<Path>>(&mut self, paths: impl IntoIterator<Item = P>) -> Result<(), Error> {
        self.transaction(|engine| {
            let targets = engine.watched(|workspace, watch| {
                let open =
                    |path: P| watch().and_then(|()| Ok(workspace.open(path.as_ref(), Strictness::Strict)?));
                paths.into_iter().map(open).collect::<Result<Vec<Target>, _>>()
            })?;
            engine.use_in_session(&targets)
        })
    }

    fn use_in_session(&mut self, targets: &[Target]) -> Result<(), Error> {
        self.watched(|workspace, watch| workspace.use_in_session(targets, watch))?;
        self.settle()
    }

    /// Reads every file again, and forgets what their names have rolled. If a file that was named is broken,
    /// the old definitions stay.
    pub fn reload(&mut self) -> Result<(), Error> {
        self.read_again(true)?;
        self.request(|machine| {
            machine.roll_globals_afresh(true);
            Ok(())
        })
    }

    /// Reads the files that have been edited, added or removed since this was last called, and gives their paths.
    /// A name keeps its value unless what it was rolled from has changed. It fails as [`Engine::reload`] does.
    pub fn refresh(&mut self) -> Result<Vec<PathBuf>, Error> {
        let changed = self.workspace.changed_files();
        if !changed.is_empty() {
            self.read_again(false)?;
        }
        Ok(changed)
    }

    fn read_again(&mut self, thorough: bool) -> Result<(), Error> {
        self.transaction(|engine| {
            engine.watched(|workspace, watch| workspace.reload(thorough, watch))?;
            engine.settle()
        })
    }

    /// Every file that has been read, imports included.
    pub fn files(&self) -> Vec<PathBuf> {
        self.workspace.paths().map(Path::to_owned).collect()
    }

    /// Runs a script given as text. The extension of `name` says how to read it.
    pub fn run_source(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.run(|workspace| workspace.open_script(name, text))
    }

    /// Runs a script, or plays a [book](Engine::book).
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        if let Some(book) = self.book(&path)? {
            return self.play_book(&book);
        }
        self.run(|workspace| workspace.open_unit(path.as_ref()))
    }

    /// Every error and warning that can be found in these files and folders without running them, in order.
    pub fn check<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Vec<Message> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let found = self.watched(|workspace, watch| crate::check::check(workspace, &paths, watch));
        match found
            .and_then(|(faults, books)| self.all_faults(faults, &books, crate::check::book::Effort::Full))
        {
            Ok(found) => found.iter().map(|fault| Message::new(fault, &self.workspace.sources)).collect(),
            Err(stopped) => stopped.messages().to_vec(),
        }
    }

    fn run(&mut self, open: impl FnOnce(&mut Workspace) -> Result<UnitId, Diagnostic>) -> Result<(), Error> {
        let (id, code) = self.transaction(|engine| {
            let id = open(&mut engine.workspace).map_err(|error| engine.error(error))?;
            let unit = engine.workspace.unit(id);
            if let Some(error) = unit.why_it_cannot_run() {
                let is_page = error.remedy == Some(Remedy::RollTables) && engine.has_holes(id);
                let error = if is_page { error.remedy(Remedy::Fill) } else { error };
                return Err(engine.error(error));
            }

            engine.watched(|workspace, watch| workspace.settle(watch))?;
            let code = engine.workspace.lower_statements(id);
            engine.settle().map(|()| (id, code))
        })?;
        let outcome = self.request(|machine| {
            machine.roll_globals_afresh(true);
            code.iter().try_for_each(|statement| machine.run_thunk(statement).map(drop))?;
            Ok(machine.printed)
        });
        if outcome == Ok(false) && self.has_holes(id) {
            let source = &self.workspace.unit(id).source;
            let message = format!("`{}` printed nothing, but its prose has holes", source.name);
            let warning =
                Diagnostic::warning(Code::Unfilled, message).at(source.span(0..0)).remedy(Remedy::Fill);
            self.warnings.push(Message::new(&warning, &self.workspace.sources));
        }
        if self.workspace.unit(id).file.is_none() {
            self.workspace.retire(id);
        }
        outcome.map(drop)
    }
}
